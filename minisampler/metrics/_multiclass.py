"""The confusion matrix of any number of classes, and the ways to sum it up."""

import warnings
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.exceptions import UndefinedMetricWarning

from minisampler._support.checks import as_numbers, as_vector, as_weights, check_aligned
from minisampler._support.messages import check_choice, listing, warn
from minisampler._support.types import Floats, Rows
from minisampler.metrics._confusion import Confusion, ratio

_METRICS = (
    *("precision", "recall", "specificity", "f1", "fpr", "fnr"),
    *("accuracy", "balanced_accuracy", "g_mean", "mcc"),
)
_MOST_CLASSES = 10_000  # 800 MB of counts


def count_pairs(
    actual: Rows, predicted: Rows, k: int, weights: Floats | None
) -> np.ndarray:
    """Count the rows in each cell, with the classes numbered from 0 to k - 1."""
    cell = k * actual + predicted  # the cells, numbered row by row
    return np.bincount(cell, weights, minlength=k * k).reshape(k, k)


def against_the_rest(counts: np.ndarray) -> np.ndarray:
    """Return a row of TP, FP, FN and TN for each class."""
    tp = counts.diagonal()
    fp = counts.sum(axis=0) - tp  # the rest of its column
    fn = counts.sum(axis=1) - tp  # the rest of its row
    negatives = (tp + fn).sum() - (tp + fn)
    tn = np.maximum(negatives - fp, 0)  # weights can round to just below zero
    return np.column_stack([tp, fp, fn, tn])


def correlation(counts: np.ndarray) -> float:
    """Return Matthews' correlation: accuracy above chance, over its spread."""
    actual, predicted = counts.sum(axis=1), counts.sum(axis=0)
    pi, s = actual / actual.sum(), predicted / predicted.sum()
    above_chance = counts.trace() / counts.sum() - pi @ s
    spread = np.sqrt((1 - pi @ pi) * (1 - s @ s))
    cause = "the truth or the prediction has one class only"
    return ratio(above_chance, spread, "MCC", cause)


class ConfusionMatrix:
    """The counts of a K by K confusion matrix, and the metrics they give.

    Get one from labels with `confusion_matrix`, or write the counts down yourself.
    ``matrix[label]`` is that class's `Confusion` against all the rest. A ratio of
    0/0 counts as 0.0, with an ``UndefinedMetricWarning`` that names the class.

    Parameters
    ----------
    counts : array-like of shape (K, K)
        The truth is in rows and the prediction in columns.
    labels : sequence of K labels
        The classes, in the order of the rows and of the columns.

    Examples
    --------
    >>> from minisampler import ConfusionMatrix
    >>> matrix = ConfusionMatrix([[8, 0, 0], [3, 1, 0], [1, 0, 3]], ["a", "b", "c"])
    >>> matrix["b"]
    Confusion(tp=1, fp=0, fn=3, tn=12)
    >>> matrix.accuracy, round(matrix.average("recall"), 3)
    (0.75, 0.667)
    """

    def __init__(self, counts: ArrayLike, labels: ArrayLike) -> None:
        self.counts, self.labels = np.array(counts), _as_labels(labels)
        k = len(self.labels)
        if self.counts.shape != (k, k):
            raise ValueError(
                f"counts has shape {self.counts.shape}, but there are {k} labels. "
                "Pass a row and a column for each."
            )
        cells = as_numbers(self.counts.ravel(), "counts")
        if cells.min() < 0 or not cells.any():
            raise ValueError("counts must be zero or more, and not all of them zero.")
        whole = np.issubdtype(self.counts.dtype, np.integer)
        self.counts = self.counts.astype(np.int64 if whole else float, copy=False)

    def __getitem__(self, label: Any) -> Confusion:
        check_choice("label", label, self.labels)
        return _confusion(against_the_rest(self.counts)[self.labels.index(label)])

    def __iter__(self) -> Iterator[Any]:
        return iter(self.labels)

    def average(self, name: str, how: str = "macro") -> float:
        """Average a two-class metric, such as "f1", over the classes.

        With ``how="macro"`` every class counts alike, and with "weighted" by its
        number of true rows. "micro" adds up the classes' counts before dividing.
        """
        check_choice("name", name, _METRICS)
        check_choice("how", how, ["macro", "micro", "weighted"])
        if how == "micro":
            pooled = against_the_rest(self.counts).sum(axis=0)
            return getattr(_confusion(pooled), name)
        sizes = self.counts.sum(axis=1) if how == "weighted" else None
        return float(np.average(self._each(name), weights=sizes))

    @property
    def accuracy(self) -> float:
        """The share of all rows predicted correctly."""
        return float(self.counts.trace() / self.counts.sum())

    @property
    def balanced_accuracy(self) -> float:
        """The arithmetic mean of the recalls of the classes that have true rows."""
        sizes = self.counts.sum(axis=1)
        return float(np.mean(self.counts.diagonal()[sizes > 0] / sizes[sizes > 0]))

    @property
    def g_mean(self) -> float:
        """The geometric mean of all K recalls: 0 if any class is never found."""
        return float(np.prod(self._each("recall") ** (1 / len(self.labels))))

    @property
    def mcc(self) -> float:
        """Matthews' correlation between truth and prediction, at most 1."""
        return correlation(self.counts)

    def _each(self, name: str) -> Floats:
        """Return a metric for every class, with one warning for all that are 0/0."""
        values, undefined = [], []
        for label, row in zip(self.labels, against_the_rest(self.counts), strict=True):
            with warnings.catch_warnings(record=True, action="always") as caught:
                values.append(getattr(_confusion(row), name))
            undefined += [label] * bool(caught)
        if undefined:
            warn(
                f"{name} is 0/0 for {listing(undefined)}, which no row (or every row) "
                "is, or is predicted to be; counting it as 0.0.",
                UndefinedMetricWarning,
            )
        return np.array(values)

    def __repr__(self) -> str:
        return f"ConfusionMatrix(\n{self.counts},\nlabels={self.labels})"

    def _repr_html_(self) -> str:
        # MathJax leaves alone what is inside <code>, so a label may hold a dollar.
        names = [f"<code>{escape(str(label))}</code>" for label in self.labels]
        table = pd.DataFrame(self.counts, names, names)
        table = table.rename_axis(index="actually", columns="predicted")
        number = "{:,.10g}".format
        with pd.option_context("display.max_colwidth", None):
            return table.to_html(
                escape=False, border=0, max_rows=30, max_cols=30, float_format=number
            )


def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> ConfusionMatrix:
    """Count how often each class is predicted as each class.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (n,)
        True and predicted labels, paired by position.
    labels : sequence, optional
        The classes, in the order wanted. It may add classes that no row has, but
        not leave any out. By default, all that are true or predicted, sorted.
    sample_weight : array-like of shape (n,), optional
        How many times each row counts.

    Returns
    -------
    ConfusionMatrix
        The counts, with the truth in rows, and the metrics that they give.

    Examples
    --------
    >>> from minisampler import confusion_matrix
    >>> matrix = confusion_matrix(["cat", "cat", "dog", "fox"], ["cat"] * 3 + ["fox"])
    >>> matrix.counts.tolist()
    [[2, 0, 0], [1, 0, 0], [0, 0, 1]]
    >>> matrix["dog"].recall, matrix.average("f1", "micro")
    (0.0, 0.75)
    """
    check_aligned(y_true=y_true, y_pred=y_pred, sample_weight=sample_weight)
    hint = "Pass one label a row: model.classes_[proba.argmax(axis=1)] gives them."
    actual, true_labels = pd.factorize(as_vector(y_true, "y_true", hint))
    predicted, predicted_labels = pd.factorize(as_vector(y_pred, "y_pred", hint))
    seen = {"y_true": true_labels.tolist(), "y_pred": predicted_labels.tolist()}
    classes = _sorted_labels(seen) if labels is None else _as_labels(labels)
    place = {label: i for i, label in enumerate(classes)}
    for name, found in seen.items():
        if strays := [label for label in found if label not in place]:
            raise ValueError(
                f"{name} holds {listing(strays)}, which labels leaves out. List "
                "every class; to look at one of them, use matrix[label]."
            )
    rows, columns = (np.array([place[x] for x in found]) for found in seen.values())
    weights = as_weights(sample_weight)
    counts = count_pairs(rows[actual], columns[predicted], len(classes), weights)
    return ConfusionMatrix(counts, classes)


def _confusion(row: np.ndarray) -> Confusion:
    return Confusion(tp=row[0], fp=row[1], fn=row[2], tn=row[3])


def _sorted_labels(seen: dict[str, list[Any]]) -> list[Any]:
    """Sort the labels that were seen, if they are labels and all of one kind."""
    for name, found in seen.items():
        if scores := [x for x in found if isinstance(x, float | np.floating) and x % 1]:
            raise ValueError(
                f"{name} holds scores or amounts ({listing(scores)}), not labels. Use "
                "predict, not predict_proba; if these are classes, list them in labels."
            )
    try:
        return _as_labels(sorted({*seen["y_true"], *seen["y_pred"]}))
    except TypeError as error:
        raise ValueError(
            f"The labels are of different kinds: {listing(seen['y_true'])} in y_true "
            f"and {listing(seen['y_pred'])} in y_pred. Spell each class one way; "
            "model.classes_[columns] turns column numbers into labels."
        ) from error


def _as_labels(labels: ArrayLike) -> list[Any]:
    classes = as_vector(labels, "labels").tolist()
    if len(set(classes)) < len(classes):
        raise ValueError(f"labels repeats a class: {listing(classes)}. List each once.")
    if len(classes) > _MOST_CLASSES:
        raise ValueError(
            f"{len(classes):,} classes are too many for a table of every pair; the "
            f"most is {_MOST_CLASSES:,}. Pass labels, not identifiers or amounts."
        )
    return classes
