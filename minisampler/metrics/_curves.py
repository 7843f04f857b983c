"""What happens as the threshold moves: the ROC and PR curves, and their areas."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from minisampler._support.checks import check_scores
from minisampler._support.types import Floats, Mask


def count_at_least(scores: Floats, thresholds: Floats) -> np.ndarray:
    """Count the scores that reach each threshold."""
    below = np.searchsorted(np.sort(scores), thresholds)
    return len(scores) - below


def count_flagged(
    rows: Mask, scores: Floats, thresholds: Floats, weights: Floats | None = None
) -> np.ndarray:
    """Count the chosen rows with score >= each threshold, or add up their weights."""
    scores = scores[rows]
    if weights is None:
        return count_at_least(scores, thresholds)
    order = np.argsort(scores)
    from_the_top = np.append(0, np.cumsum(weights[rows][order][::-1]))
    return from_the_top[len(scores) - np.searchsorted(scores[order], thresholds)]


def area_under_roc(positives: Floats, negatives: Floats) -> float:
    """The share of (positive, negative) pairs in the right order; a tie is half."""
    positives, negatives = np.sort(positives), np.sort(negatives)
    beaten = np.searchsorted(negatives, positives, "left")
    tied = np.searchsorted(negatives, positives, "right") - beaten
    return float((beaten + tied / 2).mean() / len(negatives))


def area_under_pr(tp: np.ndarray, fp: np.ndarray) -> float:
    """Average the precisions, each weighted by the positives gained there."""
    precision = tp / (tp + fp)
    gained = np.diff(tp, prepend=0)
    return float(np.average(precision, weights=gained))


def weighted_area_under_roc(actual: Mask, scores: Floats, weights: Floats) -> float:
    """The same share, when a pair counts for the product of its two weights."""
    t, which = np.unique(scores[actual], return_inverse=True)
    thresholds = np.r_[t, np.nextafter(t, np.inf), -np.inf]  # at, just above, and all
    counts = count_flagged(~actual, scores, thresholds, weights)
    at_least, above = np.split(counts[:-1] / counts[-1], 2)
    lost = (at_least + above)[which] / 2
    return float(1 - np.average(lost, weights=weights[actual]))


def placements(scores: Floats, others: Floats, weights: Floats) -> Floats:
    """The share of the other class that each score beats; a tie is half."""
    order = np.argsort(others)
    below = np.append(0, np.cumsum(weights[order]))
    beaten = below[np.searchsorted(others[order], scores, "left")]
    beaten_or_tied = below[np.searchsorted(others[order], scores, "right")]
    return (beaten + beaten_or_tied) / 2 / below[-1]


class RocCurve(NamedTuple):
    """The points of a ROC curve, from (0, 0) to (1, 1)."""

    fpr: Floats
    tpr: Floats
    thresholds: Floats


class PrCurve(NamedTuple):
    """The points of a precision-recall curve, from the highest threshold down."""

    precision: Floats
    recall: Floats
    thresholds: Floats


def roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> RocCurve:
    """Trace the false and true positive rates as the threshold falls.

    Parameters
    ----------
    y_true : array-like of shape (n,)
        True labels. Both classes must be present.
    y_score : array-like of shape (n,)
        Finite scores. A row is predicted positive when ``score >= threshold``.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0 and 1, -1 and 1, or
        booleans.
    sample_weight : array-like of shape (n,), optional
        How many times each row counts. Rows of weight zero are left out.

    Returns
    -------
    fpr, tpr, thresholds : ndarray
        A named tuple: (0, 0) at threshold ``inf``, then a point per distinct score.

    Examples
    --------
    >>> from minisampler import roc_curve
    >>> curve = roc_curve([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1])
    >>> curve.fpr.tolist(), curve.tpr.tolist()
    ([0.0, 0.0, 0.5, 0.5, 1.0], [0.0, 0.5, 0.5, 1.0, 1.0])
    """
    actual, scores, weights = check_scores(y_true, y_score, pos_label, sample_weight)
    thresholds = np.append(np.inf, np.unique(scores)[::-1])
    tp = count_flagged(actual, scores, thresholds, weights)
    fp = count_flagged(~actual, scores, thresholds, weights)
    return RocCurve(fp / fp[-1], tp / tp[-1], thresholds)


def pr_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> PrCurve:
    """Trace precision and recall as the threshold falls.

    Parameters
    ----------
    y_true, y_score, pos_label, sample_weight
        As for `roc_curve`.

    Returns
    -------
    precision, recall, thresholds : ndarray
        A named tuple of equal lengths, with a point per distinct score. Unlike
        scikit-learn's, it has no extra point at recall 0, where precision is 0/0.

    Examples
    --------
    >>> from minisampler import pr_curve
    >>> curve = pr_curve([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1])
    >>> curve.precision.round(2).tolist(), curve.recall.tolist()
    ([1.0, 0.5, 0.67, 0.5], [0.5, 0.5, 1.0, 1.0])
    """
    actual, scores, weights = check_scores(y_true, y_score, pos_label, sample_weight)
    thresholds = np.unique(scores)[::-1]
    tp = count_flagged(actual, scores, thresholds, weights)
    fp = count_flagged(~actual, scores, thresholds, weights)
    return PrCurve(tp / (tp + fp), tp / tp[-1], thresholds)


def roc_auc(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Return the area under the ROC curve.

    Parameters
    ----------
    y_true, y_score, pos_label, sample_weight
        As for `roc_curve`.

    Returns
    -------
    float
        The probability that a random positive outscores a random negative, with a
        tie counting as half.

    Examples
    --------
    >>> from minisampler import roc_auc
    >>> roc_auc([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1])
    0.75
    """
    actual, scores, weights = check_scores(y_true, y_score, pos_label, sample_weight)
    if weights is not None:
        return weighted_area_under_roc(actual, scores, weights)
    return area_under_roc(scores[actual], scores[~actual])


def average_precision(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Return the step-wise area under the precision-recall curve.

    Parameters
    ----------
    y_true, y_score, pos_label, sample_weight
        As for `roc_curve`.

    Returns
    -------
    float
        The sum of each rise in recall times the precision there. Scores that are
        all equal earn the prevalence.

    Examples
    --------
    >>> from minisampler import average_precision
    >>> round(average_precision([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1]), 3)
    0.833
    """
    actual, scores, weights = check_scores(y_true, y_score, pos_label, sample_weight)
    thresholds = np.unique(scores[actual])[::-1]  # recall rises only at these
    tp = count_flagged(actual, scores, thresholds, weights)
    fp = count_flagged(~actual, scores, thresholds, weights)
    return area_under_pr(tp, fp)
