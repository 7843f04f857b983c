"""`evaluate` against scikit-learn and SciPy, and on input that trips people up."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import metrics
from sklearn.exceptions import UndefinedMetricWarning

import minisampler as ms

ROWS = ["precision", "recall", "specificity", "f1", "g_mean", "roc_auc"]
ROWS += ["average_precision", "brier"]


def scored(seed, rows=400, decimals=6):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(rows) < rows // 12)
    scores = stats.norm.cdf(rng.normal(size=rows) + 2 * y - 1.5).round(decimals)
    return y, scores, rng.lognormal(3, 1, rows)


@pytest.mark.parametrize("seed", range(12))
def test_estimates_are_scikit_learns_and_lie_in_their_intervals(seed):
    y, scores, amounts = scored(seed, decimals=[1, 2, 6][seed % 3])
    groups = np.arange(len(y)) // 3 if seed % 2 else None
    table = ms.evaluate(
        y, scores, threshold=0.4, groups=groups, fp_cost=2, fn_cost=amounts
    ).table
    flagged = scores >= 0.4
    recall, specificity = metrics.recall_score(y, flagged, average=None)[::-1]
    expected = [
        *(metrics.precision_score(y, flagged), recall, specificity),
        *(metrics.f1_score(y, flagged), np.sqrt(recall * specificity)),
        metrics.roc_auc_score(y, scores),
        metrics.average_precision_score(y, scores),
        metrics.brier_score_loss(y, scores),
        (2 * np.sum(flagged & ~y) + amounts[y & ~flagged].sum()) / len(y),
    ]
    assert list(table.index) == [*ROWS, "cost"]
    assert list(table.columns) == ["estimate", "low", "high"]
    np.testing.assert_allclose(table["estimate"], expected)
    assert table.eval("0 <= low <= estimate <= high and low < high").all()


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
def test_shares_get_clopper_and_pearsons_interval(level):
    y, scores, _ = scored(0)
    result = ms.evaluate(y, scores, threshold=0.5, level=level)
    c = result.counts
    pairs = [(c.tp, c.fp), (c.tp, c.fn), (c.tn, c.fp)]
    for name, (right, wrong) in zip(ROWS, pairs, strict=False):
        exact = stats.binomtest(right, right + wrong).proportion_ci(level)
        np.testing.assert_allclose(result.table.loc[name, "low":], exact)
    assert list(result.table.index) == ROWS


def test_ten_positives_all_found_leave_room_for_doubt():
    y = np.arange(1000) < 10
    table = ms.evaluate(y, y * 1.0, threshold=0.5, fp_cost=1, fn_cost=20).table
    assert table.loc["recall"].tolist() == pytest.approx([1, 0.025**0.1, 1])
    assert table.loc[:"average_precision", "low"].between(0.45, 0.999).all()
    assert table.loc["cost", "high"] == pytest.approx(20 * (1 - 0.025**0.001))


def test_repeated_rows_are_no_surer_once_their_groups_are_named():
    y, scores, amounts = scored(1)

    def widths(rows, groups=None):
        costs = {"fp_cost": 2, "fn_cost": amounts[rows]}
        result = ms.evaluate(
            y[rows], scores[rows], threshold=0.5, groups=groups, **costs
        )
        return result.table.eval("high - low")

    once = np.arange(len(y))
    repeated = np.random.default_rng(0).permutation(np.repeat(once, 20))
    names = [f"customer {row}" for row in repeated]
    np.testing.assert_allclose(widths(repeated, names), widths(once), rtol=0.12)
    assert (widths(repeated) < widths(once) / 3).all()
    pd.testing.assert_series_equal(widths(once, once), widths(once))


@pytest.mark.parametrize("groups", [60, 300])
def test_groups_that_mean_nothing_change_little(groups):
    rng, y = np.random.default_rng(0), np.arange(6000) < 300
    scores = special.expit(rng.normal(2.66 * y) - 3)  # a ROC AUC of 0.97
    plain, grouped = (
        ms.evaluate(y, scores, threshold=0.2, groups=each).table.eval("high - low")
        for each in (None, rng.integers(groups, size=6000))
    )
    assert (grouped / plain).between(1, 1.3).all()


@pytest.mark.parametrize("nobody", [None, np.nan, "", " \t"])
def test_a_row_with_no_group_is_a_group_of_its_own(nobody):
    y, scores, _ = scored(0)
    named = np.where(np.arange(400) < 80, -np.arange(1, 401), np.arange(400) // 4)
    blank = [nobody if name < 0 else f"customer {name}" for name in named]
    a, b = (ms.evaluate(y, scores, threshold=0.5, groups=g) for g in (named, blank))
    pd.testing.assert_frame_equal(a.table, b.table)


def delong(y, scores):
    """Give each positive's and each negative's share of pairs in the right order."""
    gaps = scores[y][:, None] - scores[~y]
    wins = (gaps > 0) + (gaps == 0) / 2
    return wins.mean(axis=1), wins.mean(axis=0)


def margin_of(of_positives, of_negatives):
    variance = sum(v.var(ddof=1) / len(v) for v in (of_positives, of_negatives))
    return stats.t.ppf(0.975, len(of_positives) - 1) * np.sqrt(variance)


@pytest.mark.parametrize("seed", range(3))
def test_roc_auc_has_delongs_interval_alone_and_paired(seed):
    y, scores, _ = scored(seed, rows=2400, decimals=2)
    rival = (scores + np.random.default_rng(seed).random(len(y)) / 3).clip(0, 1)
    result = ms.evaluate(y, scores, threshold=0.5, against=rival)
    (a, b), (c, d) = delong(y, scores), delong(y, rival)
    reach = margin_of(a, b) / (a.mean() * (1 - a.mean())) * np.array([0, -1, 1])
    expected = special.expit(special.logit(a.mean()) + reach)
    np.testing.assert_allclose(result.table.loc["roc_auc"], expected)
    paired = np.mean(a - c) + margin_of(a - c, b - d) * np.array([0, -1, 1])
    np.testing.assert_allclose(result.difference.loc["roc_auc"], paired)


def test_a_high_roc_auc_from_forty_positives_is_not_much_wider_than_delongs():
    rng, y, ratios = np.random.default_rng(0), np.arange(800) < 40, []
    for _ in range(21):
        scores = rng.normal(2.9 * y)  # a ROC AUC of 0.98
        area, low, high = ms.evaluate(y, scores, threshold=1).table.loc["roc_auc"]
        reach = margin_of(*delong(y, scores)) / (area * (1 - area))
        ends = special.expit(special.logit(area) + np.array([-reach, reach]))
        ratios.append((high - low) / np.ptp(ends))
    assert 1 <= np.median(ratios) < 1.4


def test_intervals_are_near_a_cluster_bootstraps():
    rng, groups = np.random.default_rng(0), np.arange(6000) // 100
    y = rng.random(6000) < special.expit(rng.normal(-3, 1, 60))[groups]
    scores = rng.normal(y + rng.normal(0, 0.7, 60)[groups])
    table = ms.evaluate(y, scores, threshold=1, groups=groups).table
    draws = []
    for _ in range(300):
        weights = {"sample_weight": rng.multinomial(60, [1 / 60] * 60)[groups]}
        c = ms.confusion(y, scores >= 1, **weights)
        areas = [f(y, scores, **weights) for f in (ms.roc_auc, ms.average_precision)]
        draws.append([c.precision, c.recall, c.specificity, c.f1, c.g_mean, *areas])
    widths = np.ptp(np.quantile(draws, [0.025, 0.975], axis=0), axis=0)
    assert (table.eval("high - low")[:7] / widths).between(0.85, 1.35).all()


def test_costs_scale_with_their_unit():
    y, scores, amounts = scored(0)
    pounds, pence = (
        ms.evaluate(y, scores, threshold=0.5, fp_cost=unit, fn_cost=unit * amounts)
        for unit in (1, 100)
    )
    np.testing.assert_allclose(100 * pounds.table.loc["cost"], pence.table.loc["cost"])


def test_scores_that_are_not_probabilities_have_no_brier_score():
    y, scores, _ = scored(0)
    plain = ms.evaluate(y, scores, threshold=0.5).table
    scaled = ms.evaluate(y, 8 * scores - 4, threshold=0).table
    assert scaled.loc["brier"].isna().all()
    pd.testing.assert_frame_equal(scaled.drop("brier"), plain.drop("brier"))


def test_a_threshold_may_flag_no_row_or_every_row():
    y, scores, _ = scored(0)
    with pytest.warns(UndefinedMetricWarning, match="no row is predicted positive"):
        table = ms.evaluate(y, scores, threshold=np.inf).table
    assert table.loc["precision"].tolist() == [0, 0, 1]
    table = ms.evaluate(y, scores, threshold=-np.inf).table
    assert table.loc["precision", "estimate"] == y.mean() and table.notna().all(
        axis=None
    )


def test_the_result_keeps_its_own_rows_and_can_be_pickled(tmp_path):
    y, scores, _ = scored(0)
    result = ms.evaluate(y, scores, threshold=0.5, by=y, against=scores / 2)
    result.save(tmp_path / "before.html")
    scores[:] = 0
    assert b"minisampler." not in pickle.dumps(result)  # it names no private module
    pickle.loads(pickle.dumps(result)).save(tmp_path / "after.html")
    before, after = (tmp_path / f"{name}.html" for name in ("before", "after"))
    assert before.read_bytes() == after.read_bytes()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"threshold": np.nan}, "must be one number"),
        ({"threshold": "0.5"}, "must be one number"),
        ({"level": 95}, "from 0.5 to 0.999"),
        ({"level": 0.05}, "from 0.5 to 0.999"),
        ({"threshold": "expected cost"}, "Pass both costs"),
        ({"against": [1, 2]}, "differ in length"),
        ({"against": [9, 7, 4, 1]}, "Pass against_threshold"),
        ({"against": [1, 0, 1, None]}, "against is missing"),
        ({"against_threshold": 0.5}, "needs against"),
        ({"by": np.ones((4, 2))}, "one value per row"),
        ({"by": pd.Series([1, 1, 2, 2], [3, 2, 1, 0])}, "another order"),
        ({"sample_weight": [1, -1, 1, 1]}, "negative"),
        ({"min_recall": 80}, "from 0 to 1"),
        ({"max_flagged": 2.0}, "means a share"),
        ({"groups": [1, 2]}, "differ in length"),
        ({"groups": "customer"}, "one entry per row"),
        ({"groups": [1, 1, 1, 1]}, "same group"),
        ({"groups": pd.Series([1, 1, 2, 2], [3, 2, 1, 0])}, "another order"),
        ({"fp_cost": 1, "fn_cost": pd.Series(1, [3, 2, 1, 0])}, "another order"),
        ({"fp_cost": 1}, "fn_cost is missing"),
        ({"fp_cost": 1, "fn_cost": [1, -1, 1, 1]}, "negative"),
        ({"y_true": [0, 0, 0, 0]}, "no positive rows"),
        ({"y_true": list("abab")}, "pos_label"),
    ],
)
def test_bad_input_is_refused(change, message):
    given = {"y_true": [1, 0, 1, 0], "y_score": pd.Series([0.9, 0.7, 0.4, 0.1])}
    with pytest.raises(ValueError, match=message):
        ms.evaluate(**given | {"threshold": 0.5} | change)
