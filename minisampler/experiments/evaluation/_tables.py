"""The numbers in an `Evaluation`: which interval each metric gets, and from what."""

import math
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from minisampler._support.types import Floats, Mask
from minisampler.experiments.evaluation._areas import margin, precision_area, roc_area
from minisampler.experiments.evaluation._held_out import (
    UNDEFINED,
    Estimate,
    HeldOut,
    typical,
)
from minisampler.metrics._goals import meets
from minisampler.metrics._intervals import Pair

_FEW = 30  # rows, which are likely to lack their class's dearest mistakes


def table_of(estimates: dict[str, Estimate]) -> pd.DataFrame:
    """Make a table in which every interval reaches its estimate."""
    estimate, low, high = np.array([each[:3] for each in estimates.values()], float).T
    values = np.c_[estimate, np.minimum(low, estimate), np.maximum(high, estimate)]
    return pd.DataFrame(values, list(estimates), ["estimate", "low", "high"])


def metrics_of(rows: HeldOut) -> dict[str, Estimate]:
    """Estimate every row of `Evaluation.table`."""
    actual, flagged = rows.actual, rows.flagged
    tp, fn, fp, tn = (
        rows.weight_in(a, f) for a in (True, False) for f in (True, False)
    )
    recall = rows.share(flagged, actual, fn, tp)
    specificity = rows.share(~flagged, ~actual, fp, tn)
    found = {
        "precision": rows.share(actual, flagged, fp, tp),
        "recall": recall,
        "specificity": specificity,
        "f1": _f1(rows.share(actual & flagged, actual | flagged, max(fp, fn), tp)),
        "g_mean": _g_mean(rows, recall, specificity),
        "roc_auc": roc_area(rows),
        "average_precision": precision_area(rows),
        "brier": UNDEFINED,
    }
    if rows.are_probabilities:
        errors = (rows.scores - actual) ** 2
        found["brier"] = _loss(rows, errors, (1, fn), (typical(errors[~actual]), fp))
    if rows.prices is not None:
        wrong = rows.prices * (actual != flagged)
        found["cost"] = _loss(rows, wrong, *_mistakes(rows, rows.prices))
    return found


def costs_of(rows: HeldOut, prices: Floats) -> dict[str, Estimate]:
    """Price flagging ``none`` and flagging ``all``, and the model's saving on each."""
    actual, flagged, everyone = rows.actual, rows.flagged, rows.everyone
    miss, alarm = _mistakes(rows, prices)
    gains = np.where(actual, prices, -prices)  # from flagging each row
    find = miss[0], rows.weight_in(True, True)
    spared = alarm[0], rows.weight_in(False, False)
    return {
        "none": _loss(rows, prices * actual, miss),
        "all": _loss(rows, prices * ~actual, spared),
        "on none": rows.mean(gains * flagged, everyone, (-alarm[0], alarm[1]), find),
        "on all": rows.mean(-gains * ~flagged, everyone, (-miss[0], miss[1]), spared),
    }


def net_benefit_of(rows: HeldOut, t: float) -> Estimate:
    """Net benefit is the saving on flagging nobody, if a miss costs 1."""
    return costs_of(rows, np.where(rows.actual, 1, t / (1 - t)))["on none"]


def net_benefits(models: dict[str, HeldOut], t: float) -> pd.DataFrame:
    """Tabulate each model's net benefit at a threshold, and flagging everybody's."""
    rows = models["model"]
    models = models | {"flag everybody": replace(rows, flagged=rows.everyone)}
    if not (rows.are_probabilities and 0 <= t < 1):
        return table_of(dict.fromkeys(models, UNDEFINED))
    return table_of({name: net_benefit_of(each, t) for name, each in models.items()})


def limits_of(
    rows: HeldOut, metrics: dict[str, Estimate], limits: dict[str, Any]
) -> pd.DataFrame | None:
    """Set each limit that was given beside what the test rows reached."""
    if not (limits := {k: v for k, v in limits.items() if v is not None}):
        return None
    weights = rows.weight_in(False, False), rows.weight_in(False, True)
    flags = rows.share(rows.flagged, rows.everyone, *weights)
    if isinstance(limits.get("max_flagged"), Integral):
        flags = Estimate(*np.multiply(flags[:3], rows.weights.sum()))
    table = table_of(
        {name: (metrics | {"flagged": flags})[name[4:]] for name in limits}
    )
    table["kept"] = [meets(k, v, table.at[k, "estimate"]) for k, v in limits.items()]
    plain = {
        k: int(v) if isinstance(v, Integral) else float(v) for k, v in limits.items()
    }
    table.insert(0, "limit", pd.Series(plain, dtype=object))
    return table


def difference(rows: HeldOut, ours: Estimate, theirs: Estimate) -> Estimate:
    """Subtract influence values row by row, to cancel the luck that models share."""
    gap, influence = ours.estimate - theirs.estimate, ours.influence - theirs.influence
    if math.isnan(gap):
        return UNDEFINED
    reach = math.hypot(margin(rows, influence), max(ours.step, theirs.step))
    # Whatever the pairing, the two intervals bound it; and the reach may be zero.
    low, high = ours.low - theirs.high, ours.high - theirs.low
    if reach > 1e-12:
        low, high = max(low, gap - reach), min(high, gap + reach)
    return Estimate(gap, low, high)


def _f1(overlap: Estimate) -> Estimate:
    """F1 is 2J / (1 + J), where J is the share TP / (TP + FP + FN)."""
    f1, low, high = (2 * j / (1 + j) for j in overlap[:3])
    slope = 2 / (1 + overlap.estimate) ** 2
    return Estimate(f1, low, high, slope * overlap.influence, slope * overlap.step)


def _g_mean(rows: HeldOut, a: Estimate, b: Estimate) -> Estimate:
    """Combine two intervals on the log scale, by recovering their variances."""
    g = math.sqrt(a.estimate * b.estimate)
    if not g > 0:
        return Estimate(g, 0, math.sqrt(a.high * b.high), a.influence * math.nan)
    r = rows.correlation(a.influence, b.influence)
    ends = np.array([[a.low, a.high], [b.low, b.high]]).clip(1e-300)
    x, y = np.log(ends / [[a.estimate], [b.estimate]])
    down, up = np.sqrt(abs(x**2 + y**2 + 2 * r * x * y))
    influence = g / 2 * (a.influence / a.estimate + b.influence / b.estimate)
    step = g / 2 * math.hypot(a.step / a.estimate, b.step / b.estimate)
    return Estimate(
        g, g * np.exp(-down / 2), min(g * np.exp(up / 2), 1), influence, step
    )


def _mistakes(rows: HeldOut, prices: Floats) -> tuple[Pair, Pair]:
    """Give the price and the weight of one more miss, and of one more false alarm."""
    miss, alarm = (_dear(rows, prices, own) for own in (rows.actual, ~rows.actual))
    return (miss, rows.weight_in(True, False)), (alarm, rows.weight_in(False, True))


def _dear(rows: HeldOut, prices: Floats, own: Mask) -> float:
    """Give a class's typical price; or, from few rows, one nearer its highest."""
    usual, high = typical(prices[own]), typical(prices[own] ** 2) ** 0.5
    return usual + (high - usual) * min(1, _FEW / max(rows.sources(own), 1))


def _loss(rows: HeldOut, losses: Floats, *mistakes: Pair) -> Estimate:
    """Bound a mean loss. As Fay and Feuer's, the high end adds the worst mistake."""
    worst = max(mistakes, key=math.prod)
    return rows.mean(losses, rows.everyone, (0, rows.weight_in(False, False)), worst)
