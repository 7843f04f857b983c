"""As positives become rare, ROC holds still and precision-recall collapses."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import norm

import minisampler as ms
from minisampler.plots import ACCENT, MINORITY, REMOVED
from minisampler.widgets.kit._controls import Numbers, Slider, prevalence_slider
from minisampler.widgets.kit._curves import (
    Points,
    pr_plot,
    pr_points,
    roc_plot,
    roc_points,
)
from minisampler.widgets.kit._data import (
    given,
    own_scores,
    weights_for,
)
from minisampler.widgets.kit._experiment import Experiment
from minisampler.widgets.kit._view import View

_PREVALENCES = (0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001)
_SEPARATIONS = (0, 0.5, 1, 1.5, 2, 2.5, 3, 4)


def prevalence(
    y_true: ArrayLike | None = None,
    y_score: ArrayLike | None = None,
    *,
    pos_label: Any = None,
) -> Experiment:
    """Make the positives rarer, and compare what ROC and precision-recall do.

    The controls are ``prevalence`` and ``separation``. The built-in scores are
    normal in each class, with means ``separation`` standard deviations apart.
    Prevalence is set by weighting the classes, so the scores never change.

    Parameters
    ----------
    y_true, y_score : array-like of shape (n,), optional
        Your own labels and scores. They take the place of ``separation``.
    pos_label : label, optional
        The positive class, as for `minisampler.confusion`.

    Examples
    --------
    >>> from minisampler import widgets
    >>> rare = widgets.prevalence().numbers(prevalence=0.01)
    >>> round(rare["ROC AUC"], 2), round(rare["Average precision"], 2)
    (0.92, 0.27)
    """
    controls = [prevalence_slider(_PREVALENCES)]
    own = None
    if given(y_true=y_true, y_score=y_score):
        own = own_scores(y_true, y_score, pos_label)
    else:
        controls.append(
            Slider("separation", "Separation", _SEPARATIONS, start=2, takes=Numbers())
        )

    @lru_cache(16)
    def balanced(separation: float) -> tuple[np.ndarray, np.ndarray, Points, Points]:
        y, scores = own or normal_scores(separation)
        even = weights_for(y, 0.5)
        return y, scores, roc_points(y, scores), pr_points(y, scores, even)

    def draw(prevalence: float, separation: float = 0) -> View:
        y, scores, roc_line, pr_at_half = balanced(separation)
        weights = weights_for(y, prevalence)
        cut = np.sort(scores[y])[y.sum() // 5]  # the highest that finds 80% or more
        counts = ms.confusion(y, scores >= cut, sample_weight=weights)
        roc, pr = roc_plot(), pr_plot(prevalence)
        roc.line(*roc_line, MINORITY, "now", width=2.5)
        pr.line(*pr_at_half, REMOVED, "at 50%", width=1.5)
        pr.line(*pr_points(y, scores, weights), MINORITY, "now", width=2.5)
        roc.points(counts.fpr, counts.recall, ACCENT, "80% recall", size=36)
        pr.points(counts.recall, counts.precision, ACCENT, "80% recall", size=36)
        numbers = {
            "ROC AUC": ms.roc_auc(y, scores, sample_weight=weights),
            "FPR at 80% recall": counts.fpr,
            "Average precision": ms.average_precision(y, scores, sample_weight=weights),
            "Precision at 80% recall": counts.precision,
        }
        note = (
            f"The green dot is one threshold. It raises {counts.fp / counts.tp:,.2f} "
            "false alarms for each positive that it finds."
        )
        return View([roc, pr], numbers, note)

    return Experiment("The same scores at any prevalence", controls, draw)


def normal_scores(separation: float) -> tuple[np.ndarray, np.ndarray]:
    """Use evenly spaced quantiles as scores: normal, with no luck of the draw."""
    positives, negatives = (norm.ppf((np.arange(n) + 0.5) / n) for n in (2_000, 20_000))
    y = np.arange(22_000) < 2_000
    return y, np.append(positives + separation, negatives)
