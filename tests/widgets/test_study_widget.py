"""The study's analysis and its widget, against pencil and paper and plain loops."""

import re
from collections import defaultdict
from statistics import mean

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from minisampler import datasets, widgets
from minisampler.experiments.study import MARGINS, by_source, effects


def test_a_sources_folds_are_averaged_and_a_failure_gains_nothing():
    folds = [("A", 0, 0.5, 0.9), ("A", 1, 0.3, np.nan), ("B", 0, 0.8, 0.7)]
    wide = pd.DataFrame(folds, columns=["source", "fold", "none", "SMOTE"])
    long = wide.melt(["source", "fold"], var_name="method").assign(table="t")
    scores = by_source(
        long.assign(learner="x", **dict.fromkeys(MARGINS, long["value"]))
    )
    gains = scores.xs("SMOTE", axis=1, level=2) - scores.xs("none", axis=1, level=2)
    assert gains["f1", "x"].to_dict() == pytest.approx({"A": 0.2, "B": -0.1})
    assert gains["brier", "x"].to_dict() == pytest.approx({"A": -0.2, "B": 0.1})


def test_the_interval_is_scipys():
    gains = np.random.default_rng(1).exponential(size=14)
    found = effects(pd.DataFrame(gains), 0.02).loc[0, ["low", "high"]]
    expected = stats.ttest_1samp(gains, 0).confidence_interval()
    assert found.tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.005, 0.015, "no gain that matters"),  # above zero, but under the margin
        (-0.05, 0.005, "no gain that matters"),
        (0.005, 0.05, "better"),
        (-0.05, -0.005, "worse"),
        (-0.005, 0.05, "could not tell"),
    ],
)
def test_each_interval_gets_the_protocols_verdict(low, high, verdict):
    middle, step = (low + high) / 2, (high - low) / 2 / 12.7062  # t for two sources
    found = effects(pd.DataFrame([middle - step, middle + step]), 0.02).loc[0]
    assert found[["low", "high"]].tolist() == pytest.approx([low, high], abs=1e-6)
    assert found["verdict"] == verdict


@pytest.mark.parametrize(
    ("state", "ours", "theirs"),
    [
        (("small", "forest", "g_mean", "half", "skewed"), "g_mean", "g_mean"),
        (("large", "tuned boosting", "f1", "tuned", "severe"), "f1_tuned", "f1_tuned"),
        (("small", "logistic", "f1", "untreated tuned", "mild"), "f1", "f1_tuned"),
        (("large", "tuned forest", "brier", "tuned", "mild"), "brier", "brier"),
    ],
)
def test_the_widgets_numbers_are_those_of_a_loop(state, ours, theirs):
    size, learner, _, threshold, skew = state
    least, beyond = {"skewed": (0, 999), "mild": (0, 10), "severe": (10, 999)}[skew]
    rows = [
        row
        for row in datasets.study_results().to_dict("records")
        if (row["part"], row["learner"]) == (size, learner)
        and least <= row["rows"] / row["minority"] - 1 < beyond
    ]
    untreated = {(r["table"], r["fold"]): r for r in rows if r["method"] == "none"}
    gains = defaultdict(lambda: defaultdict(list))
    for row in rows:
        base = untreated[row["table"], row["fold"]]
        if row is not base:
            gain = (base if np.isnan(row[ours]) else row)[ours] - base[theirs]
            gain *= -1 if ours == "brier" else 1
            gains[row["method"]][row["source"]].append(gain)
        elif threshold == "half":
            gain = row[f"{ours}_tuned"] - row[ours]
            gains["tuned threshold"][row["source"]].append(gain)
    expected = {name: mean(map(mean, each.values())) for name, each in gains.items()}
    experiment = widgets.study()
    shown = experiment.numbers(**dict(zip(experiment.controls, state, strict=True)))
    assert shown == pytest.approx({"Sources": len(gains["RU"]), **expected})


def test_the_table_gives_the_ends_of_each_interval():
    state = {"size": "large", "metric": "average_precision"}
    _, table = widgets.study()._view(state).panels
    rows = {name: [gain, low, high] for name, (_, gain), low, high in table.rows[1:]}
    results = datasets.study_results().query("part == 'large' and learner == 'forest'")
    scores = results.pivot_table("average_precision", "source", "method")
    gains = scores["balanced forest"] - scores["none"]
    expected = [gains.mean(), *stats.ttest_1samp(gains, 0).confidence_interval()]
    assert list(map(float, rows["balanced forest"])) == pytest.approx(
        expected, abs=5e-4
    )


def test_a_learner_lists_only_its_own_methods_and_small_gains_are_decimals():
    view = widgets.study()._view({"learner": "logistic", "metric": "roc_auc"})
    plot, _ = view.panels
    assert [*plot.y.ticks.values(), "Sources"] == list(view.all_numbers())
    assert not re.search(r"\de-\d", "".join(view.pieces()))
