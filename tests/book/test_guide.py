"""Every figure typed in the one-page guide comes from the study's file."""

import re
from functools import partial

import pytest
from figures import (
    AP,
    every_pair,
    faults,
    lead,
    remedies,
    scores,
    spelt,
    study_rows,
    tuning,
    usi_over_smote,
)

import minisampler as ms
from tools.rendering import ROOT

GUIDE = (ROOT / "book/guide.md").read_text("utf-8")


@pytest.fixture(scope="module")
def phrases():
    small, large, extreme = (study_rows(p) for p in ("small", "large", "extreme"))
    seconds = large.query("learner == 'forest'").pivot_table(
        "seconds", "source", "method"
    )
    auc = scores("extreme")["roc_auc"].mean().xs("none", level="method")
    skill = scores("large").median()

    def gain(part, measure, learner, method, places=3):
        return spelt(remedies(part, measure, learner).loc[method], places)

    def bound(part, learner):
        return f"{remedies(part, AP, f'tuned {learner}')['high'].max():.3f}"

    def highest(m):
        return f"{every_pair(f'{m}_tuned', 'tuned ')['high'].max():.3f}"

    def moved(m):
        first, second = ((name, "forest", "none") for name in (f"{m}_tuned", m))
        return spelt(lead("large", first, second), 2)

    return [
        f"{len(scores('small'))} small sources and {len(scores('large'))} large ones",
        "with 95% intervals",
        f"at most {small['rows'].max():,} rows",
        f"from {large['rows'].min():,} to {large['rows'].max():,}",
        f"{extreme['minority'].max()} positives at 500 to 1",
        f"interval reaches above {bound('small', 'logistic')}",
        f"interval reaches above {bound('small', 'forest')}",
        f"SMOTE gained {gain('small', AP, 'tuned boosting', 'SMOTE')}",
        f"RU's gain was {gain('small', AP, 'tuned boosting', 'RU')}",
        f"interval reaches above {bound('large', 'logistic')}.",
        f"Tuning gained {spelt(tuning('large', AP, 'forest'))}",
        f"After it, no remedy's interval reaches above {bound('large', 'forest')}",
        f"gained {gain('large', 'roc_auc', 'forest', 'balanced forest')} of ROC AUC",
        f"only {gain('large', AP, 'forest', 'balanced forest')} of AP",
        f"SMOTE's gain was {gain('large', AP, 'tuned boosting', 'SMOTE')}",
        f"ROC AUC was {auc['logistic']:.2f}, against {auc['forest']:.2f} for the "
        f"default forest and {auc['boosting']:.2f} for",
        f"gained {gain('extreme', 'roc_auc', 'forest', 'balanced forest', 2)} of ROC",
        f"{gain('extreme', 'roc_auc', 'tuned forest', 'balanced forest', 2)} over a",
        f"Tuning gained {spelt(tuning('extreme', 'roc_auc', 'boosting'), 2)} of ROC",
        f"SMOTE instead {gain('extreme', 'roc_auc', 'boosting', 'SMOTE', 2)}",
        f"{moved('g_mean')} of G-mean and {moved('f1')} of F1",
        f"reaches above {highest('g_mean')} of G-mean or {highest('f1')} of F1",
        f"{gain('large', 'g_mean', 'forest', 'balanced forest', 2)} of G-mean",
        f"gained it {gain('large', 'f1', 'forest', 'class weights', 2)} of F1",
        f"from {skill['skill', 'tuned boosting', 'none']:.2f} to "
        f"−{-skill['skill', 'tuned boosting', 'class weights']:.2f}, and recalibration "
        f"back to {skill['skill_calibrated', 'tuned boosting', 'class weights']:.2f}",
        f"in {(seconds['RU'] / seconds['none']).median():.0%} of the time",
        f"gain in AP of {gain('large', AP, 'forest', 'RU')}",
        f"over SMOTE in F1 was {spelt(usi_over_smote())}",
    ]


def test_every_figure_is_the_studys(phrases):
    assert faults(GUIDE, phrases) == []


@pytest.mark.parametrize(
    ("old", "new"), [("0.030", "0.040"), ("29 small", "129 small"), ("Take", "Take 12")]
)
def test_a_changed_or_added_figure_is_caught(phrases, old, new):
    assert faults(GUIDE.replace(old, new, 1), phrases)


def test_the_verdicts_that_it_gives_in_words():
    for measure in AP, "f1_tuned", "g_mean_tuned", "skill_calibrated":
        assert "better" not in set(every_pair(measure, "tuned ")["verdict"])
    for part, learner, method in [
        ("small", "tuned boosting", "SMOTE"),
        ("small", "tuned boosting", "USI"),
        ("large", "tuned boosting", "RU"),
        ("extreme", "forest", "balanced forest"),
    ]:
        assert remedies(part, AP, learner)["verdict"][method] == "could not tell"
    for learner in "tuned logistic", "tuned boosting":
        verdicts = remedies("extreme", "roc_auc", learner)["verdict"]
        assert set(verdicts) == {"could not tell"}
    usi, smote = (("f1", "forest", method) for method in ("USI", "SMOTE"))
    assert lead("large", usi, smote)["verdict"] == "could not tell"
    boosting = scores("small")[AP, "tuned boosting"].drop("poker").mean()
    assert boosting["SMOTE"] == pytest.approx(boosting["none"], abs=0.001)


def test_the_example_runs(capsys, monkeypatch):
    monkeypatch.setattr(ms, "compare", partial(ms.compare, cv=2))  # to save time
    exec(re.search(r"(?s)```python\n(.*?)```", GUIDE)[1], {})
    assert "SMOTE" in capsys.readouterr().out
