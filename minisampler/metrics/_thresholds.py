"""Choosing a threshold: for a metric or for the lowest cost, within limits."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import UndefinedMetricWarning

from minisampler._support.checks import check_scores
from minisampler._support.types import Floats, Mask
from minisampler.metrics._confusion import Confusion
from minisampler.metrics._curves import count_flagged
from minisampler.metrics._goals import Objective, as_costs, as_objective, within_limits


def metric_at_each(tp: np.ndarray, fp: np.ndarray, metric: Objective) -> Floats:
    """Apply the metric to each threshold's confusion matrix."""
    fn = tp[-1] - tp  # the last threshold flags every row
    tn = fp[-1] - fp
    values = []
    for k in range(len(tp)):
        counts = Confusion(tp=tp[k], fp=fp[k], fn=fn[k], tn=tn[k])
        values.append(metric(counts))
    return np.array(values)


def cost_of_flagged(
    rows: Mask, scores: Floats, thresholds: Floats, cost: Any, counts: np.ndarray
) -> Floats:
    """Add up the cost of the chosen rows that each threshold flags."""
    if np.ndim(cost) == 0:  # one price for all, and the rows are counted already
        return cost * counts
    return count_flagged(rows, scores, thresholds, weights=cost)


def first_of_the_best(thresholds: Floats, values: Floats) -> float:
    """Return the first of the thresholds that have the highest value."""
    # Equal values can differ in their last digit, as 0.1 + 0.2 and 0.3 do.
    best = np.isclose(values, values.max(), rtol=1e-14, atol=0)
    return float(thresholds[best][0])


def best_threshold(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    metric: str | Objective = "f1",
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    min_precision: float | None = None,
    min_recall: float | None = None,
    min_specificity: float | None = None,
    max_flagged: float | None = None,
    fp_cost: ArrayLike | None = None,
    fn_cost: ArrayLike | None = None,
) -> float:
    """Find the threshold at which a metric is best, or the total cost lowest.

    Choosing a threshold is fitting: use validation rows, never the test rows.

    Parameters
    ----------
    y_true, y_score, pos_label, sample_weight
        As for `roc_curve`.
    metric : str or callable, default "f1"
        The name of a `Confusion` attribute, or a function of a `Confusion`, to
        maximise. The names of errors (``"fp"``, ``"fn"``, ``"fpr"`` and ``"fnr"``)
        are minimised.
    min_precision, min_recall, min_specificity : float, optional
        Consider only thresholds that reach these.
    max_flagged : int or float, optional
        Consider only thresholds that flag at most this many rows (an int) or this
        share of the rows (a float). Rows with one score are flagged together or
        not at all. Limits that cannot be met are refused, with the nearest that can.
    fp_cost, fn_cost : float or array-like of shape (n,), optional
        What a false alarm and a miss cost, for all rows or for each. Give both, in
        place of `metric`.

    Returns
    -------
    float
        One of the scores, to be used as ``y_score >= threshold``, or ``inf`` if it
        is best to flag no row. Of equally good thresholds, the highest.

    Examples
    --------
    >>> from minisampler import best_threshold
    >>> y, scores = [1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1]
    >>> best_threshold(y, scores)
    0.4
    >>> best_threshold(y, scores, metric="recall", max_flagged=2)
    0.9
    >>> best_threshold(y, scores, fp_cost=5, fn_cost=[20, 0, 3, 0])
    0.9
    """
    actual, scores, weights = check_scores(y_true, y_score, pos_label, sample_weight)
    costs = as_costs(fp_cost, fn_cost, y_true, sample_weight)
    objective = as_objective(metric, with_costs=bool(costs))

    # 1. List the candidates. No named metric or cost gains by flagging only negatives.
    candidates = scores if callable(metric) else scores[actual]
    thresholds = np.r_[np.inf, np.unique(candidates)[::-1], -np.inf]
    # 2. Count what each one flags. The last is there only to count every row.
    tp = count_flagged(actual, scores, thresholds, weights)
    fp = count_flagged(~actual, scores, thresholds, weights)
    # 3. Say how good each one is.
    if costs:
        alarms = cost_of_flagged(~actual, scores, thresholds, costs[0], fp)
        saved = cost_of_flagged(actual, scores, thresholds, costs[1], tp)
        values = -(alarms + (saved[-1] - saved))
    else:
        with warnings.catch_warnings(action="ignore", category=UndefinedMetricWarning):
            values = metric_at_each(tp, fp, objective)
    # 4. Take the best of those that are allowed.
    limits = min_precision, min_recall, min_specificity, max_flagged
    allowed = within_limits(tp, fp, *limits)
    return first_of_the_best(thresholds[allowed], values[allowed])
