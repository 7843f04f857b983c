"""Every method's gain over doing nothing, source by source, from the study's file."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from minisampler import datasets
from minisampler.experiments.study import MARGINS, by_source, effects
from minisampler.plots import ACCENT, PALETTE, REMOVED
from minisampler.widgets.kit._controls import Choice
from minisampler.widgets.kit._experiment import Experiment
from minisampler.widgets.kit._panels import Table
from minisampler.widgets.kit._plot import INK, Axis, Plot
from minisampler.widgets.kit._view import View

_LEARNERS = {
    "logistic": "Logistic regression",
    "forest": "Forest",
    "boosting": "Boosting",
}
_LEARNERS |= {f"tuned {key}": f"{name}, tuned" for key, name in _LEARNERS.items()}
_METRICS = {
    "g_mean": "G-mean",
    "f1": "F1",
    "roc_auc": "ROC AUC",
    "average_precision": "Average precision",
    "brier": "Brier score",
    "skill_calibrated": "Brier skill, recalibrated",
}
_THRESHOLDS = {
    "half": "0.5 for all",
    "tuned": "Tuned for all",
    "untreated tuned": "Tuned for no treatment only",
}
_SIZES = {"small": "Small", "large": "Large"}
_SKEWS = {"skewed": "Any", "mild": "Under 10 to 1", "severe": "10 to 1 or more"}
_METHODS = ["class weights", "RU", "SMOTE", "USI", "balanced forest"]
_MARKS = {
    "better": (ACCENT, "diamond"),
    "no gain that matters": (PALETTE[5], "dot"),
    "worse": (PALETTE[3], "diamond"),
    "could not tell": (INK, "ring"),
}


def study() -> Experiment:
    """Show each method's gain over no treatment, with a dot for each source of data.

    The controls are ``size`` ("small" or "large"), ``learner`` ("logistic", "forest"
    or "boosting", or one of them after "tuned "), ``metric`` ("g_mean", "f1",
    "roc_auc", "average_precision", "brier" or "skill_calibrated"), ``threshold``
    ("half", "tuned" or "untreated tuned") and ``skew`` ("skewed", "mild" or "severe").
    The scores are those of `minisampler.datasets.study_results`. Where the threshold
    is 0.5 for all, tuning it is shown as one more remedy.

    Examples
    --------
    >>> from minisampler import widgets
    >>> widgets.study().numbers(size="large", learner="tuned boosting")["Sources"]
    14
    """
    controls = [
        Choice(name, label, options, start=start, text=options.__getitem__)
        for name, label, options, start in [
            ("size", "Tables", _SIZES, "small"),
            ("learner", "Learner", _LEARNERS, "forest"),
            ("metric", "Metric", _METRICS, "g_mean"),
            ("threshold", "Threshold", _THRESHOLDS, "half"),
            ("skew", "Skew", _SKEWS, "skewed"),
        ]
    ]
    return Experiment("What each remedy gains, source by source", controls, _draw)


@cache
def _scores(size: str, skew: str) -> pd.DataFrame:
    results = datasets.study_results().query("part == @size")
    severe = results["rows"] - results["minority"] >= 10 * results["minority"]
    chosen = {"skewed": results, "mild": results[~severe], "severe": results[severe]}
    return by_source(chosen[skew])


def _draw(size: str, learner: str, metric: str, threshold: str, skew: str) -> View:
    scores = _scores(size, skew)
    tuned = f"{metric}_tuned" if f"{metric}_tuned" in MARGINS else metric
    treated = scores[tuned if threshold == "tuned" else metric][learner]
    untreated = scores[metric if threshold == "half" else tuned][learner]["none"]
    gains = treated.filter(_METHODS).sub(untreated, axis=0)
    if threshold == "half" and tuned != metric:
        gains["tuned threshold"] = scores[tuned][learner]["none"] - untreated
    found = effects(gains, MARGINS[metric])
    notes = [
        f"{verdict.capitalize()}: {', '.join(names)}."
        for verdict in _MARKS
        if (names := list(found.index[found["verdict"] == verdict]))
    ]
    if tuned == metric:
        notes.append("This metric uses no threshold.")
    if metric == "brier":
        notes.append("A gain is a fall in the score.")
    rows: list[list[str | tuple[str, str]]] = [
        [str(name), (str(name), f"{gain:z.3f}"), f"{low:z.3f}", f"{high:z.3f}"]
        for name, gain, low, high in found[["effect", "low", "high"]].itertuples()
    ]
    header = ["Method", "Gain", "From", "To"]
    table = Table(
        "Mean gain, and its interval", [header, *rows], found["effect"].to_dict()
    )
    panels = _plot(gains, found, MARGINS[metric]), table
    return View(panels, {"Sources": len(gains)}, " ".join(notes))


def _stretched(gain: ArrayLike) -> np.ndarray:
    """Take a signed square root, so that one axis can show 0.005 beside 0.5."""
    return np.sign(gain) * np.sqrt(np.abs(gain))


def _plot(gains: pd.DataFrame, found: pd.DataFrame, margin: float) -> Plot:
    ticks = {-0.5: "−0.5", -0.1: "−0.1", 0: "0", 0.1: "0.1", 0.5: "0.5", 1: "1"}
    stretched = {float(_stretched(gain)): text for gain, text in ticks.items()}
    x = Axis("gain (stretched near 0)", -1, 1, ticks=stretched)
    names = dict(enumerate(found.index))
    y = Axis("method", len(names) - 0.5, -0.5, ticks=names)
    alt = "For each method, a dot for each source, and their mean with its interval."
    plot = Plot("Gain over no treatment", x, y, alt=alt, size="large")
    edge, ends = _stretched(margin), [y.low, y.high]
    plot.area(
        [-edge, -edge, edge, edge], ends + ends[::-1], REMOVED, "too small to matter"
    )
    plot.line([0, 0], ends, REMOVED, width=1)
    rows = np.arange(len(found))
    dots = _stretched(gains.to_numpy()).ravel(), np.tile(rows - 0.17, len(gains))
    plot.points(*dots, REMOVED, "one source", size=13)
    for verdict, (colour, shape) in _MARKS.items():
        chosen = (found["verdict"] == verdict).to_numpy()
        mean, low, high = (
            np.column_stack([_stretched(found[column].to_numpy()), rows + 0.15])[chosen]
            for column in ("effect", "low", "high")
        )
        plot.segments(low, high, colour, width=2.5)
        plot.points(mean[:, 0], mean[:, 1], colour, verdict, shape=shape, size=26)
    return plot
