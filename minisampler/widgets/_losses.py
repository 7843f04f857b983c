"""Change the loss of a logistic regression, and watch its boundary slide or turn."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit
from sklearn.preprocessing import StandardScaler

import minisampler as ms
from minisampler.plots import ACCENT, MAJORITY, MINORITY
from minisampler.widgets.kit._controls import (
    Choice,
    Control,
    Numbers,
    Slider,
)
from minisampler.widgets.kit._data import (
    Cloud,
    blobs,
    given,
    own_cloud,
)
from minisampler.widgets.kit._experiment import Experiment
from minisampler.widgets.kit._own import (
    fitted,
    own_object,
    scores_of,
)
from minisampler.widgets.kit._plot import INK, Axis, Plot, grid
from minisampler.widgets.kit._view import View

_WEIGHTS, _FOCUSES = (1, 2, 5, 10, 20, 50), (0, 1, 2, 5)
_MINORITIES: dict[str, list[tuple[float, ...]]] = {
    "one cloud": [(100, 6.2, 4.6, 1)],
    "two clouds": [(75, 7.4, 3.2, 0.6), (25, 3.4, 5.4, 0.6)],
}


def losses(
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    pos_label: Any = None,
    classifier: Any = None,
) -> Experiment:
    """Weight the minority or focus on hard rows, and compare with a plain shift.

    The controls are ``weight``, which multiplies each positive row's loss, ``focus``,
    the exponent of the focal loss, and ``shape``, which chooses the built-in rows.
    The rival is the unweighted fit with ``log(weight)`` added to its intercept.

    Parameters
    ----------
    X : array-like of shape (n, 2), optional
        Two numeric columns of your own.
    y : array-like of shape (n,), optional
        Their labels.
    pos_label : label, optional
        The positive class, as for `minisampler.confusion`.
    classifier : scikit-learn classifier, optional
        Takes the place of the logistic regression, and of ``focus``: it has a loss of
        its own. If its ``fit`` takes no weights, positive rows are repeated.

    Examples
    --------
    >>> from minisampler import widgets
    >>> round(widgets.losses().numbers(weight=1)["Mean probability"], 3)
    0.05
    """
    own_object(classifier, "classifier")
    if given(X=X, y=y):
        clouds = {"own": own_cloud(X, y, pos_label, resampled=False)}
    else:
        majority = [(1900, 4, 3.4, 1)]
        clouds = {name: blobs(majority, rows) for name, rows in _MINORITIES.items()}

    @lru_cache(64)
    def scores(shape: str, weight: float, focus: float) -> list[np.ndarray]:
        if classifier is None:
            return _logits(clouds[shape], weight, focus)
        return _own_logits(clouds[shape], weight, classifier)

    def draw(weight: float, focus: float = 0, shape: str = "own") -> View:
        cloud = clouds[shape]
        z, field = scores(shape, weight, focus)
        shifted, shifted_field = (s + np.log(weight) for s in scores(shape, 1, 0))
        alt = "Two classes, the fitted boundary, and the plain boundary after a shift."
        plot = Plot("Where the model says yes", *cloud.axes, alt=alt)
        rival = f"{'log loss' if classifier is None else 'no weight'}, then shifted"
        cloud.scatter(plot, size=10, opacity=0.6)
        plot.region(field, 0, ACCENT, "this loss", width=3)
        plot.region(shifted_field, 0, INK, rival, opacity=0)
        numbers = {
            "Recall": ms.confusion(cloud.y, z >= 0).recall,
            "Rows flagged": int(np.sum(z >= 0)),
            "Rows in dispute": int(np.sum((z >= 0) != (shifted >= 0))),
            "Mean probability": float(expit(z).mean()),
            "ROC AUC": ms.roc_auc(cloud.y, z),
        }
        note = (
            f"Measured on the {len(z):,} training rows, of which {cloud.y.mean():.1%} "
            "are positive. A row is in dispute if it lies between the two boundaries."
        )
        gradients = [_gradients(weight, focus)] if classifier is None else []
        return View([plot, *gradients], numbers, note)

    weights, focuses = Numbers(above=0, at_most=1000), Numbers(at_least=0, at_most=10)
    controls: list[Control] = [
        Slider("weight", "Weight of a positive row", _WEIGHTS, start=1, takes=weights)
    ]
    if classifier is None:
        label = "Focus on hard rows, γ"
        controls.append(Slider("focus", label, _FOCUSES, start=0, takes=focuses))
    if len(clouds) > 1:
        controls.append(Choice("shape", "The minority", clouds, start="one cloud"))
    return Experiment("What a loss does to a boundary", controls, draw)


def _focal(margin: np.ndarray, focus: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the loss, and how fast it falls, at each logit of the right answer."""
    right, wrong, surprise = expit(margin), expit(-margin), -log_expit(margin)
    return wrong**focus * surprise, wrong**focus * (wrong + focus * right * surprise)


def _logits(cloud: Cloud, weight: float, focus: float) -> list[np.ndarray]:
    """Fit a line, and return its logits for the rows and for a grid over the axes."""
    scaler = StandardScaler().fit(cloud.X)
    rows, field = (
        np.insert(scaler.transform(points), 0, 1, axis=1)
        for points in (cloud.X, grid(*cloud.axes, side=2))
    )
    signed = rows * (2 * cloud.y - 1)[:, None]
    weights = np.where(cloud.y, weight, 1)

    def total(beta: np.ndarray) -> tuple[float, np.ndarray]:
        loss, fall = _focal(signed @ beta, focus)
        return weights @ loss, -(weights * fall) @ signed

    beta = minimize(total, np.zeros(3), jac=True).x
    return [rows @ beta, field @ beta]


def _own_logits(cloud: Cloud, weight: float, classifier: Any) -> list[np.ndarray]:
    """Do the same for the reader's classifier. A margin stands in for a logit."""
    model = fitted(classifier, cloud.X, cloud.y, np.where(cloud.y, weight, 1.0))
    scores = [scores_of(model, points) for points in (cloud.X, grid(*cloud.axes))]
    if hasattr(model, "predict_proba"):
        return [logit(p.clip(1e-12, 1 - 1e-12)) for p in scores]
    return scores


def _gradients(weight: float, focus: float) -> Plot:
    """Draw the size of each class's gradient, in units of a positive's weight."""
    p = np.linspace(0.002, 0.998, 84)
    z = np.log(p / (1 - p))
    top = 1.5 / min(weight, 1)
    axes = Axis("the model's probability"), Axis("size ÷ weight of a positive", 0, top)
    alt = "The size of the loss's gradient for a positive row and for a negative one."
    plot = Plot("The gradient of one row", *axes, alt=alt)
    plot.line(p, _focal(z, focus)[1], MINORITY, "a positive row")
    down = _focal(-z, focus)[1] / weight
    plot.line(p, down, MAJORITY, "a negative row", dashed=True)
    return plot
