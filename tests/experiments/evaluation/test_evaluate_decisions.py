"""Weights, subgroups, rivals, rules, calibration and net benefit in `evaluate`."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import special

import minisampler as ms


def scored(seed, rows=600):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(rows) < rows // 8)
    scores, rival = special.expit(rng.normal(1.5 * y - 2, size=(2, rows))).round(3)
    return y, scores, rival, rng.lognormal(2, 1, rows), rng.integers(4, size=rows)


def tables(result):
    parts = "table", "calibration", "net_benefit", "difference", "by"
    return [getattr(result, part) for part in parts]


@pytest.mark.parametrize("seed", range(3))
def test_weights_estimate_as_repeated_rows_do_but_are_no_evidence(seed):
    y, scores, rival, amounts, times = scored(seed)

    def evaluated(rows, weights=None):
        more = {"against": rival[rows], "by": rows % 2, "sample_weight": weights}
        costs = {"fp_cost": 1, "fn_cost": amounts[rows]}
        return tables(ms.evaluate(y[rows], scores[rows], threshold=0.2, **more | costs))

    once = np.arange(len(y))
    found = evaluated(once, times), evaluated(once, 1e3 * times)
    for weighted, scaled, repeated in zip(
        *found, evaluated(once.repeat(times)), strict=True
    ):
        np.testing.assert_allclose(weighted["estimate"], repeated["estimate"], 1e-5)
        np.testing.assert_allclose(weighted, scaled, 1e-5)
        assert (weighted.eval("high - low") > repeated.eval("high - low")).all()


def test_negatives_kept_one_in_twenty_give_the_populations_precision():
    y, flagged = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [70, 30, 30, 470], axis=1)
    plain, weighted = (
        ms.evaluate(y, flagged, threshold=1, sample_weight=weights).table
        for weights in (None, np.where(y, 1, 20))
    )
    assert weighted.loc["precision", "estimate"] == pytest.approx(70 / 670)
    within_a_class = ["recall", "specificity", "roc_auc"]
    np.testing.assert_allclose(weighted.loc[within_a_class], plain.loc[within_a_class])


def test_a_miss_that_a_sample_of_unflagged_rows_lacks_would_weigh_as_they_do():
    y, flagged = np.repeat([[1, 0, 0], [1, 1, 0]], [50, 50, 200], axis=1)
    result = ms.evaluate(
        y, flagged, threshold=1, sample_weight=np.where(flagged, 1, 20)
    )
    assert result.table.loc["recall", "low"] < 0.5  # three misses would stand for 60


@pytest.mark.parametrize("seed", range(3))
def test_a_subgroups_table_is_that_of_its_own_rows(seed):
    y, scores, _, amounts, region = scored(seed)
    more = {"groups": np.arange(600) // 3, "fn_cost": amounts}
    more["sample_weight"] = np.arange(600) % 3
    by = ms.evaluate(y, scores, threshold=0.2, by=region, fp_cost=1, **more).by
    assert by.index.names == ["subgroup", "metric"]
    for name in range(4):
        own = region == name
        given = {key: values[own] for key, values in more.items()}
        alone = ms.evaluate(y[own], scores[own], threshold=0.2, fp_cost=1, **given)
        np.testing.assert_allclose(by.loc[name], alone.table, atol=1e-12)


def test_what_is_undefined_in_a_subgroup_is_nan():
    y, scores = [1, 0, 0, 0, 1, 1], [0.9, 0.1, 0.2, 0.3, 0.8, 0.1]
    order = ["whole", "healthy", "absent", " "]
    by = pd.Categorical(["whole", "whole", "healthy", "healthy", None, " "], order)
    table = ms.evaluate(y, scores, threshold=0.5, by=by).by
    assert list(table.index.unique("subgroup")) == ["whole", "healthy", "(blank)"]
    defined = {
        name: " ".join(table.loc[name].dropna().index) for name, _ in table.index
    }
    assert defined["healthy"] == "specificity brier"
    assert defined["(blank)"] == "precision recall f1 brier"
    assert table.loc["whole"].notna().all(axis=None)


def test_a_subgroup_may_be_named_by_a_pair(tmp_path):
    y, scores, *_, region = scored(0)
    pairs = pd.Series([(number % 2, "north") for number in region])
    result = ms.evaluate(y, scores, threshold=0.2, by=pairs)
    plain = ms.evaluate(y, scores, threshold=0.2, by=region % 2)
    np.testing.assert_array_equal(result.by, plain.by)
    result.save(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text("utf-8").count("north") == 2


def test_a_difference_is_ours_less_theirs_and_shared_luck_cancels():
    y, scores, noise, amounts, _ = scored(0, rows=4000)
    rival, costs = 10 * scores + noise, {"fp_cost": 1, "fn_cost": amounts}
    ours = ms.evaluate(
        y, scores, threshold=0.2, against=rival, against_threshold=2.2, **costs
    )
    theirs = ms.evaluate(y, rival, threshold=2.2, **costs).table
    gaps = ours.table["estimate"] - theirs["estimate"]
    np.testing.assert_allclose(ours.difference["estimate"], gaps)
    widths = ours.difference.eval("high - low") / theirs.eval("high - low")
    assert widths.drop("brier").between(0.01, 0.9).all()


@pytest.mark.parametrize(("only_ours", "only_theirs", "shown"), [(7, 0, 1), (12, 5, 0)])
def test_a_difference_in_recall_agrees_with_mcnemar(only_ours, only_theirs, shown):
    sizes = [only_ours, only_theirs, 40 - only_ours - only_theirs, 100]
    y, ours, theirs = np.repeat([[1, 1, 1, 0], [1, 0, 1, 0], [0, 1, 1, 0]], sizes, 1)
    gaps = ms.evaluate(y, ours, threshold=1, against=theirs).difference
    assert (gaps.loc["recall", "low"] > 0) == shown
    assert gaps.loc["specificity", "low"] < 0  # a tie in 100 rows proves no tie


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_calibration_is_statsmodels(seed, grouped):
    y, scores, *_ = scored(seed, rows=2000)
    groups = np.arange(2000) // 4 if grouped else None
    found = ms.evaluate(y, scores, threshold=0.2, groups=groups).calibration
    logits, ones = special.logit(scores), np.ones(2000)
    models = {
        "intercept": sm.GLM(y * 1, ones, sm.families.Binomial(), offset=logits),
        "slope": sm.GLM(y * 1, np.c_[ones, logits], sm.families.Binomial()),
    }
    for name, model in models.items():
        fits = [model.fit(), model.fit(cov_type="HC0")]
        if grouped:
            fits.append(model.fit(cov_type="cluster", cov_kwds={"groups": groups}))
        estimate, low, high = found.loc[name]
        assert estimate == pytest.approx(fits[0].params[-1], abs=1e-6)
        widest = max(np.ptp(fit.conf_int()[-1]) for fit in fits)
        assert high - low == pytest.approx(widest, rel=0.01)


def test_calibration_copes_with_a_forests_zeros_and_says_what_it_cannot_know():
    y, scores, *_ = scored(0)

    def estimates(scores):
        return ms.evaluate(y, scores, threshold=0).calibration["estimate"]

    np.testing.assert_allclose(estimates(scores.round(1)), estimates(scores), atol=0.2)
    assert estimates(9 * scores).isna().all() and estimates(y * 1).isna().all()
    assert estimates(np.where(y, 0.9, 0.1)).isna().tolist() == [False, True]
    tiny = estimates(special.expit(special.logit(scores) - 40))
    np.testing.assert_allclose(tiny, estimates(scores) + np.array([40, 0]), atol=1e-4)


def test_net_benefit_is_the_decision_curve_at_the_threshold():
    y, scores, rival, _, weights = scored(0)
    result = ms.evaluate(y, scores, threshold=0.2, against=rival, sample_weight=weights)
    rules = {"model": scores, "rival": rival, "flag everybody": np.ones(600)}
    for name, p in rules.items():
        expected = ms.net_benefit(y, p, 0.2, sample_weight=weights)[0]
        assert result.net_benefit.loc[name, "estimate"] == pytest.approx(expected)
    assert ms.evaluate(y, 9 * scores, threshold=0.2).net_benefit.isna().all(axis=None)


def test_a_rivals_net_benefit_is_priced_by_our_threshold_whatever_its_scale():
    y, scores, *_ = scored(0)
    more = {"against": 8 * scores, "against_threshold": 2}
    benefit = ms.evaluate(y, scores, threshold=0.25, **more).net_benefit
    np.testing.assert_allclose(benefit.loc["rival"], benefit.loc["model"])


def test_expected_cost_flags_each_row_where_that_is_cheaper():
    y, scores, _, amounts, fees = scored(0)
    amounts[:50] = 0
    rule = {"threshold": "expected cost", "fp_cost": fees}
    flagged = [
        p * miss >= (1 - p) * fee and miss + fee > 0
        for p, miss, fee in zip(scores, amounts, fees, strict=True)
    ]
    result = ms.evaluate(y, scores, fn_cost=amounts, **rule)
    assert result.counts == ms.confusion(y, flagged)
    assert "threshold by expected cost" in repr(result)
    flat = ms.evaluate(y, scores, **rule | {"fp_cost": 1, "fn_cost": 4})
    assert flat.counts == ms.confusion(y, scores >= 0.2)


@pytest.mark.parametrize("threshold", [0.7, np.float32(0.7), np.float64(0.7), 1e99])
@pytest.mark.filterwarnings("ignore")
def test_float32_scores_are_flagged_as_numpy_flags_them(threshold):
    y, scores = [1, 0, 1, 0], np.float32([0.7, 0.7, 0.9, 0.1])
    result = ms.evaluate(y, scores, threshold=threshold, against=pd.Series(scores))
    assert result.counts == ms.confusion(y, scores >= threshold)
    assert result.difference.loc["recall", "estimate"] == 0


@pytest.mark.parametrize(
    "limit",
    [
        {"min_precision": 0.4},
        {"min_specificity": 0.9},
        {"max_flagged": 0.1},
        {"max_flagged": 90},
    ],
)
def test_a_limit_is_kept_just_as_far_as_best_threshold_goes(limit):
    y, scores, _, _, weights = scored(0)
    given = limit | {"sample_weight": weights}
    cut = ms.best_threshold(y, scores, metric="recall", **given)
    lower = scores[y & (scores < cut) & (weights > 0)].max()
    kept = [
        ms.evaluate(y, scores, threshold=t, **given).limits["kept"].item()
        for t in (cut, lower)
    ]
    assert kept == [True, False]
