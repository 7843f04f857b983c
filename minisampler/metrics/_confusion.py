"""The confusion matrix, and the metrics that are ratios of its four counts."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import UndefinedMetricWarning

from minisampler._support.checks import as_weights, check_aligned, positive_masks
from minisampler._support.messages import check_range, warn
from minisampler._support.types import Floats, Mask


def count_rows(actual: Mask, flagged: Mask) -> "Confusion":
    """Count the true positives, and get the other three cells by subtraction."""
    tp = int(np.count_nonzero(actual & flagged))
    fp = int(np.count_nonzero(flagged)) - tp
    fn = int(np.count_nonzero(actual)) - tp
    tn = len(actual) - tp - fp - fn
    return Confusion(tp=tp, fp=fp, fn=fn, tn=tn)


def count_cells(actual: Mask, flagged: Mask, weights: Floats | None) -> "Confusion":
    """Count the rows, or add up their weights, in each cell of the matrix."""
    if weights is None:
        return count_rows(actual, flagged)
    cell = 2 * actual + flagged  # 0, 1, 2, 3 for TN, FP, FN, TP
    tn, fp, fn, tp = np.bincount(cell, weights, minlength=4).tolist()
    return Confusion(tp=tp, fp=fp, fn=fn, tn=tn)


def ratio(top: float, bottom: float, name: str, cause: str) -> float:
    """Divide, reporting 0/0 as 0.0 with a warning that gives the cause."""
    if bottom == 0:
        warn(f"{name} is 0/0 because {cause}; reporting 0.0.", UndefinedMetricWarning)
        return 0.0
    return float(top / bottom)


@dataclass(frozen=True, kw_only=True)
class Confusion:
    """The four counts of a two-class confusion matrix, and the metrics they give.

    Get one from labels with `confusion`, or write the counts down yourself. A
    notebook shows it as a table with the truth in rows and the prediction in
    columns. A ratio of 0/0 is reported as 0.0 with an ``UndefinedMetricWarning``.

    Parameters
    ----------
    tp, fp, fn, tn : int or float
        True positives, false positives, false negatives and true negatives.
        They are passed by name, since texts disagree on their order.

    Examples
    --------
    >>> from minisampler import Confusion
    >>> c = Confusion(tp=3, fp=2, fn=1, tn=14)
    >>> c.accuracy, c.precision, c.recall
    (0.85, 0.6, 0.75)
    """

    tp: float
    fp: float
    fn: float
    tn: float

    def __post_init__(self) -> None:
        for name in ("tp", "fp", "fn", "tn"):
            count = getattr(self, name)
            if isinstance(count, np.generic):  # NumPy's integers overflow in products
                count = count.item()
                object.__setattr__(self, name, count)
            if not (isinstance(count, int | float) and 0 <= count < math.inf):
                raise ValueError(
                    f"{name}={count!r} is not a count. Pass a finite number, "
                    "zero or more."
                )

    @property
    def accuracy(self) -> float:
        """The share of all rows predicted correctly."""
        rows = self.tp + self.fp + self.fn + self.tn
        return ratio(self.tp + self.tn, rows, "Accuracy", "there are no rows")

    @property
    def precision(self) -> float:
        """The share of predicted positives that are positive: TP / (TP + FP)."""
        flagged = self.tp + self.fp
        return ratio(self.tp, flagged, "Precision", "no row is predicted positive")

    @property
    def recall(self) -> float:
        """The share of positives found, or true positive rate: TP / (TP + FN)."""
        return ratio(self.tp, self.tp + self.fn, "Recall", "no row is positive")

    @property
    def specificity(self) -> float:
        """The share of negatives cleared, or true negative rate: TN / (TN + FP)."""
        return ratio(self.tn, self.tn + self.fp, "Specificity", "no row is negative")

    @property
    def fpr(self) -> float:
        """The false positive rate: FP / (FP + TN)."""
        return ratio(self.fp, self.fp + self.tn, "FPR", "no row is negative")

    @property
    def fnr(self) -> float:
        """The false negative rate: FN / (TP + FN)."""
        return ratio(self.fn, self.tp + self.fn, "FNR", "no row is positive")

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return self.f_value(1)

    def f_value(self, beta: float = 1) -> float:
        """Return F-beta, in which a miss weighs as much as beta**2 false alarms."""
        check_range("beta", beta)
        weight = float(beta) ** 2
        hits = (1 + weight) * self.tp
        errors = weight * self.fn + self.fp
        return ratio(hits, hits + errors, "F-value", "no row is predicted positive")

    @property
    def g_mean(self) -> float:
        """The geometric mean of recall and specificity."""
        return math.sqrt(self.recall * self.specificity)

    @property
    def balanced_accuracy(self) -> float:
        """The arithmetic mean of recall and specificity."""
        return (self.recall + self.specificity) / 2

    @property
    def mcc(self) -> float:
        """Matthews' correlation between truth and prediction, from -1 to 1."""
        tp, fp, fn, tn = self.tp, self.fp, self.fn, self.tn
        margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
        cause = "the truth or the prediction has one class only"
        return ratio(tp * tn - fp * fn, math.sqrt(margins), "MCC", cause)

    def _repr_html_(self) -> str:
        tp, fp, fn, tn = (
            f"{count:,.10g}" for count in (self.tp, self.fp, self.fn, self.tn)
        )
        return (
            '<table class="dataframe"><thead><tr><td></td>'
            '<th scope="col">predicted positive</th>'
            '<th scope="col">predicted negative</th></tr></thead><tbody>'
            '<tr><th scope="row">actually positive</th>'
            f"<td>TP = {tp}</td><td>FN = {fn}</td></tr>"
            '<tr><th scope="row">actually negative</th>'
            f"<td>FP = {fp}</td><td>TN = {tn}</td></tr></tbody></table>"
        )


def confusion(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> Confusion:
    """Count the four ways in which two-class predictions meet the truth.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (n,)
        True and predicted labels, paired by position.
    pos_label : label, optional
        The positive class. Needed unless the labels are 0 and 1, -1 and 1, or
        booleans.
    sample_weight : array-like of shape (n,), optional
        How many times each row counts.

    Returns
    -------
    Confusion
        The counts, with every metric as an attribute.

    Examples
    --------
    >>> from minisampler import confusion
    >>> confusion([1, 1, 0, 0, 0], [1, 0, 1, 0, 0])
    Confusion(tp=1, fp=1, fn=1, tn=2)
    >>> confusion(["fraud", "ok"], ["fraud", "fraud"], pos_label="fraud").precision
    0.5
    """
    check_aligned(y_true=y_true, y_pred=y_pred, sample_weight=sample_weight)
    actual, flagged = positive_masks(y_true, y_pred, pos_label)
    return count_cells(actual, flagged, as_weights(sample_weight))


def g_mean(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Return the geometric mean of recall and specificity.

    Parameters
    ----------
    y_true, y_pred, pos_label, sample_weight
        As for `confusion`.

    Returns
    -------
    float
        From 0, when either class is missed entirely, to 1.

    Examples
    --------
    >>> from minisampler import g_mean
    >>> g_mean([1, 0, 0, 0, 0], [1, 1, 1, 1, 0])
    0.5
    """
    counts = confusion(y_true, y_pred, pos_label=pos_label, sample_weight=sample_weight)
    return counts.g_mean


def f_value(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float = 1,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Return F-beta, the weighted harmonic mean of precision and recall.

    Parameters
    ----------
    y_true, y_pred, pos_label, sample_weight
        As for `confusion`.
    beta : float, default 1
        Above 1 favours recall, and below 1 precision.

    Returns
    -------
    float
        From 0, when no positive is found, to 1.

    Examples
    --------
    >>> from minisampler import f_value
    >>> f_value([1, 0, 0, 0], [1, 1, 1, 0])
    0.5
    >>> round(f_value([1, 0, 0, 0], [1, 1, 1, 0], beta=2), 3)
    0.714
    """
    counts = confusion(y_true, y_pred, pos_label=pos_label, sample_weight=sample_weight)
    return counts.f_value(beta)
