"""A constant classifier against a real one, as the positives become rare."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

import minisampler as ms
from minisampler.plots import ACCENT, MINORITY, PALETTE
from minisampler.widgets.kit._controls import Numbers, Slider, prevalence_slider
from minisampler.widgets.kit._data import (
    Cloud,
    given,
    own_cloud,
    weights_for,
)
from minisampler.widgets.kit._experiment import Experiment
from minisampler.widgets.kit._own import (
    fitted,
    own_object,
)
from minisampler.widgets.kit._panels import Bars, metrics
from minisampler.widgets.kit._plot import Axis, Plot, grid
from minisampler.widgets.kit._view import View

_PREVALENCES = (0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005)
_COLOURS = {"accuracy": PALETTE[3], "recall": MINORITY, "G-mean": ACCENT}
_ROWS_DRAWN = 400


def imbalance(
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    pos_label: Any = None,
    classifier: Any = None,
) -> Experiment:
    """Make the positives rarer, and race a constant against a logistic regression.

    The controls are ``prevalence`` and ``separation``, the distance between two
    normal clouds in standard deviations. The model is fitted on half of the rows
    and scored on the other half, both weighted to the chosen prevalence.

    Parameters
    ----------
    X : array-like of shape (n, 2), optional
        Two numeric columns of your own. They take the place of ``separation``.
    y : array-like of shape (n,), optional
        Their labels.
    pos_label : label, optional
        The positive class, as for `minisampler.confusion`.
    classifier : scikit-learn classifier, optional
        Races in place of the logistic regression. It is fitted on a sample of the
        training half that has the chosen prevalence.

    Examples
    --------
    >>> from minisampler import widgets
    >>> rare = widgets.imbalance().numbers(prevalence=0.01)
    >>> round(rare["Constant accuracy"], 2), rare["Constant recall"]
    (0.99, 0.0)
    """
    own_object(classifier, "classifier")
    own = own_cloud(X, y, pos_label, resampled=False) if given(X=X, y=y) else None
    controls = [prevalence_slider(_PREVALENCES)]
    if own is None:
        controls.append(
            Slider(
                "separation",
                "Separation",
                (1, 2, 3, 4),
                start=2,
                takes=Numbers(at_least=0, at_most=100),
            )
        )

    @lru_cache(16)
    def halves(separation: float) -> tuple[Cloud, Cloud]:
        return (own or two_clouds(separation)).split(0.5)

    def draw(prevalence: float, separation: float = 0) -> View:
        train, test = halves(separation)
        if classifier is None:
            model, kind = _logistic(train, prevalence), "logistic regression"
            margin = model.decision_function(grid(*test.axes, side=2))
        else:
            rows = _sample(train.y, prevalence, len(train.y))
            model = fitted(classifier, train.X[rows], train.y[rows])
            kind, margin = type(model).__name__, model.predict(grid(*test.axes)) - 0.5
        guesses = {"Constant": np.zeros_like(test.y), "Model": model.predict(test.X)}
        weights = weights_for(test.y, prevalence)
        numbers, colours = {}, {}
        for label, colour in _COLOURS.items():
            for name, guess in guesses.items():
                counts = ms.confusion(test.y, guess, sample_weight=weights)
                numbers[f"{name} {label}"] = metrics(counts, label)[label]
                colours[f"{name} {label}"] = colour
        alt = "Two clouds of rows, and the side of a line on which the model says yes."
        plot = Plot("A sample of the test rows", *test.axes, alt=alt, size="large")
        plot.region(margin, 0, MINORITY, "the model says positive", opacity=0.12)
        test.scatter(
            plot, _sample(test.y, prevalence, _ROWS_DRAWN), size=14, opacity=0.85
        )
        note = (
            f"The constant always says negative. The model is a {kind}, "
            "fitted afresh at each prevalence."
        )
        return View([plot, Bars("Test scores", numbers, colours=colours)], note=note)

    return Experiment("When accuracy stops meaning much", controls, draw)


def two_clouds(separation: float) -> Cloud:
    """Draw 5,000 rows of each class from normal clouds this far apart."""
    y = np.arange(10_000) % 2
    X = np.random.default_rng(0).normal(size=(len(y), 2))
    X += separation * np.outer(y, (0.8, 0.6))
    more = max(separation - 4, 0)
    axes = Axis("feature 1", -3.5, 6.5 + more), Axis("feature 2", -3, 5 + more)
    return Cloud(X, y, axes)


def _logistic(train: Cloud, prevalence: float) -> Pipeline:
    model = make_pipeline(
        StandardScaler(), LogisticRegression(solver="newton-cholesky")
    )
    weights = weights_for(train.y, prevalence)
    return model.fit(train.X, train.y, logisticregression__sample_weight=weights)


def _sample(y: np.ndarray, prevalence: float, most: int) -> np.ndarray:
    """Mark the first rows of each class, in the numbers that the prevalence implies."""
    shares = np.array([1 - prevalence, prevalence])
    rows = min(most, *(np.bincount(y) / shares))
    place_in_class = np.where(y, np.cumsum(y), np.cumsum(1 - y))
    return place_in_class <= np.maximum(np.rint(rows * shares), 1)[y]
