"""Curves, areas and thresholds, against hand cases, plain loops and scikit-learn."""

from fractions import Fraction
from operator import attrgetter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

import minisampler as ms

pytestmark = pytest.mark.filterwarnings("error")

# Each metric in exact arithmetic, up to a rising function; higher is better.
EXACT = {
    "f1": lambda tp, fp, fn, tn: Fraction(2 * tp, 2 * tp + fp + fn),
    "g_mean": lambda tp, fp, fn, tn: tp * tn,
    "balanced_accuracy": lambda tp, fp, fn, tn: tp * (tn + fp) + tn * (tp + fn),
    "mcc": lambda tp, fp, fn, tn: Fraction(
        max(tp * tn - fp * fn, 0) ** 2, (tp + fp) * (tn + fn) or 1
    ),
    "accuracy": lambda tp, fp, fn, tn: tp + tn,
    "precision": lambda tp, fp, fn, tn: Fraction(tp, tp + fp or 1),
    **dict.fromkeys(["recall", "tp", "fnr", "fn"], lambda tp, fp, fn, tn: tp),
    **dict.fromkeys(["specificity", "tn", "fpr", "fp"], lambda tp, fp, fn, tn: tn),
}


def assert_close(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=1e-12)


def draw(seed, sizes=(2, 6, 40, 2000)):
    """Labels, scores with few or many ties, and no, real or whole weights."""
    rng = np.random.default_rng(seed)
    n = rng.choice(sizes)
    y = (rng.random(n) < rng.choice([0.02, 0.3, 0.9])).astype(int)
    y[:2] = 0, 1
    scores = rng.normal(y * rng.uniform(-1, 3)).round(rng.choice([0, 1, 12]))
    weights = [None, rng.lognormal(0, 2, n), rng.integers(0, 4, n)][seed % 3]
    if weights is not None:
        weights[:2] = 1
    return y, scores, weights


def test_five_rows_with_a_tie_by_hand():
    y, scores = [0, 1, 0, 1, 0], [0.1, 0.5, 0.5, 0.9, 0.7]
    fpr, tpr, thresholds = ms.roc_curve(y, scores)
    assert_array_equal(thresholds, [np.inf, 0.9, 0.7, 0.5, 0.1])
    assert_close(fpr, [0, 0, 1 / 3, 2 / 3, 1])
    assert_close(tpr, [0, 1 / 2, 1 / 2, 1, 1])
    precision, recall, thresholds = ms.pr_curve(y, scores)
    assert_array_equal(thresholds, [0.9, 0.7, 0.5, 0.1])
    assert_close(precision, [1, 1 / 2, 1 / 2, 2 / 5])
    assert_close(recall, [1 / 2, 1 / 2, 1, 1])
    assert_close(ms.roc_auc(y, scores), 4.5 / 6)
    assert_close(ms.average_precision(y, scores), 3 / 4)


def test_equal_scores_earn_the_prevalence_and_a_half():
    assert ms.average_precision([1, 0, 0, 0], [0.3] * 4) == 0.25
    assert ms.roc_auc([1, 0, 0, 0], [0.3] * 4) == 0.5


@pytest.mark.parametrize("seed", range(150))
def test_agrees_with_scikit_learn(seed):
    y, scores, weights = draw(seed)
    rows, weighted = (y, scores), {"sample_weight": weights}
    assert_close(
        ms.roc_curve(*rows, **weighted),
        metrics.roc_curve(*rows, drop_intermediate=False, **weighted),
    )
    precision, recall, thresholds = metrics.precision_recall_curve(*rows, **weighted)
    assert_close(
        ms.pr_curve(*rows, **weighted),
        (precision[-2::-1], recall[-2::-1], thresholds[::-1]),
    )
    assert_close(
        ms.roc_auc(*rows, **weighted), metrics.roc_auc_score(*rows, **weighted)
    )
    assert_close(
        ms.average_precision(*rows, **weighted),
        metrics.average_precision_score(*rows, **weighted),
    )


@pytest.mark.parametrize("seed", range(0, 60, 3))
def test_auc_is_the_share_of_pairs_in_the_right_order(seed):
    y, scores, _ = draw(seed)
    signs = np.sign(scores[y == 1, None] - scores[y == 0])
    assert_close(ms.roc_auc(y, scores), (signs.mean() + 1) / 2)


@pytest.mark.parametrize("seed", range(30))
def test_a_perfect_ranking_scores_exactly_one_and_its_reverse_zero(seed):
    y, scores, weights = draw(seed)
    perfect = scores + 100 * y
    assert ms.roc_auc(y, perfect, sample_weight=weights) == 1
    assert ms.average_precision(y, perfect, sample_weight=weights) == 1
    assert ms.roc_auc(y, -perfect, sample_weight=weights) == 0


def test_roc_auc_works_with_make_scorer():
    X, y = make_classification(200, weights=[0.8], flip_y=0.2, random_state=0)
    ours = metrics.make_scorer(ms.roc_auc, response_method="predict_proba")
    assert_close(
        cross_val_score(LogisticRegression(), X, y, scoring=ours),
        cross_val_score(LogisticRegression(), X, y, scoring="roc_auc"),
    )


def highest_best_threshold(y, scores, weights, objective):
    def objective_at(t):
        flagged = scores >= t
        cells = [y * flagged, (1 - y) * flagged, y * ~flagged, (1 - y) * ~flagged]
        return objective(*(int(weights @ cell) for cell in cells))

    return max([np.inf, *sorted(scores, reverse=True)], key=objective_at)


@pytest.mark.parametrize("metric", EXACT)
def test_best_threshold_is_the_highest_of_the_best(metric):
    for seed in range(2, 600, 3):
        y, scores, weights = draw(seed, sizes=(6, 12, 20))
        expected = highest_best_threshold(y, scores, weights, EXACT[metric])
        found = ms.best_threshold(y, scores, metric=metric, sample_weight=weights)
        assert found == expected, seed


@pytest.mark.parametrize("seed", range(0, 60, 3))
def test_best_threshold_minimises_a_cost(seed):
    y, scores, _ = draw(seed, sizes=(6, 40))
    expected = highest_best_threshold(
        y, scores, np.ones(len(y)), lambda tp, fp, fn, tn: -(fp + 3 * fn)
    )
    found = ms.best_threshold(y, scores, metric=lambda c: -(0.1 * c.fp + 0.3 * c.fn))
    assert found == expected


@pytest.mark.parametrize(
    ("metric", "y"),
    [
        ("g_mean", [0, 0, 1, 1, 0, 1, 0, 0, 1]),
        ("balanced_accuracy", [0, 0, 1, 0, 0, 0, 1, 0]),
        ("mcc", [0, 0, 1, 1, 1, 0, 0, 1, 0, 0]),
    ],
)
def test_rounding_does_not_break_a_tie(metric, y):
    assert ms.best_threshold(y, np.arange(len(y), 0, -1), metric=metric) == 6


def test_best_threshold_under_a_constraint():
    def precision_if_all_found(c):
        return c.precision if c.fn == 0 else -np.inf

    y, scores = [1, 0, 1, 0], [4, 3, 2, 1]
    assert ms.best_threshold(y, scores, metric=precision_if_all_found) == 2
    assert ms.best_threshold(y, scores, metric=lambda c: c.fp >= 2) == 1
    assert ms.best_threshold(y, scores, metric=attrgetter("f1")) == 2
    assert ms.best_threshold(y, scores, metric=ms.Confusion.f_value) == 2


def test_it_can_be_best_to_flag_nothing():
    assert ms.best_threshold([0, 0, 1], [3, 2, 1], metric="accuracy") == np.inf


def test_a_float32_threshold_flags_its_own_row():
    scores = np.array([0.1, 0.7, 0.9], dtype=np.float32)
    threshold = ms.best_threshold([0, 1, 1], scores)
    assert (scores >= threshold).tolist() == [False, True, True]


@pytest.mark.parametrize("metric", ["auc", "f_value", "F1", None, 2])
def test_an_unknown_metric_is_refused_with_the_choices(metric):
    with pytest.raises(ValueError, match=r"not known\. Choose from f1, g_mean"):
        ms.best_threshold([0, 1], [0.1, 0.9], metric=metric)


@pytest.mark.parametrize("metric", [lambda c: None, lambda c: np.nan, lambda c: "1"])
def test_a_metric_must_return_a_number(metric):
    with pytest.raises(ValueError, match="Return a number"):
        ms.best_threshold([0, 1], [0.1, 0.9], metric=metric)


@pytest.mark.parametrize("metric", [ms.g_mean, ms.f_value, metrics.f1_score])
def test_a_function_of_labels_is_refused_as_a_metric(metric):
    with pytest.raises(ValueError, match="one argument, a Confusion"):
        ms.best_threshold([0, 1], [0.1, 0.9], metric=metric)
