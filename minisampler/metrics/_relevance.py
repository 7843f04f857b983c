"""How much each value of a numeric target matters, and an error that heeds it."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from minisampler._support.checks import as_numbers, check_aligned, check_targets
from minisampler._support.messages import check_choice
from minisampler._support.types import Floats

Relevance: TypeAlias = Callable[[Floats], ArrayLike] | ArrayLike


def relevance(
    y: ArrayLike, *, extremes: Literal["high", "low", "both"] = "high"
) -> Callable[[ArrayLike], Any]:
    """Make a function that rises from 0 at the median to 1 at a box plot's fence.

    The fences lie 1.5 interquartile ranges beyond the quartiles. Ribeiro and Moniz
    (2020) adjust them for skew and draw a cubic; these are plain, and the line is
    straight, so the values differ from those of their software.

    Parameters
    ----------
    y : array-like of shape (n,)
        Training targets. Its quartiles must differ.
    extremes : {"high", "low", "both"}, default "high"
        Which end matters. At an end that does not, the relevance is 0.

    Returns
    -------
    callable
        From target values to relevances between 0 and 1.

    Examples
    --------
    >>> from minisampler import relevance
    >>> matters = relevance([0, 2, 4, 6, 40])
    >>> matters([0, 4, 6, 12, 40]).tolist()
    [0.0, 0.0, 0.25, 1.0, 1.0]
    """
    check_choice("extremes", extremes, ["high", "low", "both"])
    lower, median, upper = np.quantile(as_numbers(y, "y"), [0.25, 0.5, 0.75])
    if np.isclose(lower, upper, rtol=1e-12, atol=0):
        raise _no_box(median)
    reach = 1.5 * (upper - lower)
    corners = [lower - reach, median, upper + reach]
    heights = {"high": [0, 0, 1], "low": [1, 0, 0], "both": [1, 0, 1]}[extremes]
    return partial(np.interp, xp=corners, fp=heights)


def sera(y_true: ArrayLike, y_pred: ArrayLike, *, relevance: Relevance) -> float:
    """Return the squared error-relevance area (Ribeiro and Moniz, 2020).

    Sum the squared errors of the rows whose relevance is at least t. The area under
    that sum, as t runs from 0 to 1, counts each squared error by its row's relevance.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (n,)
        Targets and predictions, paired by position.
    relevance : callable or array-like of shape (n,)
        A function of an array of true targets, such as `relevance` makes, or one
        value for each row. Values run from 0 to 1.

    Returns
    -------
    float
        In the target's units squared. It is a sum: compare it only on the same rows.

    Examples
    --------
    >>> from minisampler import sera
    >>> sera([0, 6, 40], [5, 8, 30], relevance=[0, 0.25, 1])
    101.0
    """
    y, predicted, _ = check_targets(y_true, y_pred, None)
    weights = relevance_of_rows(relevance, y, y_true=y_true, y_pred=y_pred)
    return float(np.sum(weights * (y - predicted) ** 2))


def relevance_of_rows(given: Relevance, targets: Floats, **paired: object) -> Floats:
    """Return each row's relevance, checked against the arguments `paired` with it."""
    try:
        values = given(targets.copy()) if callable(given) else given
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"relevance failed: {error} It is given all the targets as one array; "
            "numpy.vectorize adapts a function that takes one number."
        ) from error
    if callable(values) or not np.iterable(values) or isinstance(values, str):
        raise ValueError(
            "relevance must give one value for each row. Pass those values, or a "
            'function such as minisampler.relevance(y, extremes="high") returns.'
        )
    check_aligned(**paired, relevance=values)
    weights = as_numbers(values, "relevance")
    if weights.min() < 0 or weights.max() > 1:
        raise ValueError(
            f"relevance runs from {weights.min():g} to {weights.max():g}, but must "
            "lie between 0 and 1. Rescale it, or use numpy.clip."
        )
    return weights


def _no_box(usual: float) -> ValueError:
    return ValueError(
        f"The middle half of y is all {usual:g}, so its quartiles coincide and mark "
        "nothing as extreme. Say which values matter: pass relevance=lambda y: "
        f"numpy.interp(y, [{usual:g}, large], [0, 1]), with a value of your own for "
        "large, or make the function from the other rows alone."
    )
