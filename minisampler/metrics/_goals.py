"""Check what a threshold is chosen for: a metric or costs, and any limits."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np

from minisampler._support.checks import as_numbers, as_weights, check_aligned
from minisampler._support.messages import check_range
from minisampler._support.types import Floats, Mask

Objective = Callable[[Any], float]  # scores a Confusion; higher is better

SUCCESSES = (
    *("f1", "g_mean", "mcc", "balanced_accuracy", "accuracy"),
    *("precision", "recall", "specificity", "tp", "tn"),
)
FAULTS = ("fpr", "fnr", "fp", "fn")
_SLACK = 1e-12  # 0.29 * 100 falls just short of 29


def as_objective(metric: Any, with_costs: bool = False) -> Objective:
    """Turn a name, or the caller's function, into a function to maximise."""

    def checked(counts: Any) -> float:
        try:
            value = metric(counts)
        except TypeError as error:
            raise ValueError(
                f"metric failed: {error}. It must take one argument, a Confusion, as "
                'lambda c: c.f_value(2) does, or be a name such as "g_mean".'
            ) from error
        if not isinstance(value, Real | np.bool_) or math.isnan(value):
            raise ValueError(
                f"metric returned {value!r} for {counts}. Return a number for every "
                "Confusion, including the one that flags no row."
            )
        return float(value)

    if with_costs and metric != "f1":
        raise ValueError("A threshold serves one goal. Pass metric or costs, not both.")
    if callable(metric):
        return checked
    if metric not in SUCCESSES + FAULTS:
        raise ValueError(
            f"metric={metric!r} is not known. Choose from "
            f"{', '.join(SUCCESSES + FAULTS)}, or pass a function such as "
            "lambda c: c.f_value(2)."
        )
    return lambda counts: getattr(counts, metric) * (-1 if metric in FAULTS else 1)


def as_costs(
    fp_cost: Any, fn_cost: Any, y_true: Any, sample_weight: Any = None
) -> list[Any]:
    """Return no costs, or the two, each one float or a float for every row.

    Weights are multiplied in, and rows of weight zero left out, as `check_scores` does.
    """
    if fp_cost is None and fn_cost is None:
        return []
    costs: list[Any] = []
    for name, cost in {"fp_cost": fp_cost, "fn_cost": fn_cost}.items():
        if cost is None:
            raise ValueError(f"{name} is missing. Pass both fp_cost and fn_cost.")
        if np.isscalar(cost):
            check_range(name, cost)
        else:
            check_aligned(y_true=y_true, sample_weight=sample_weight, **{name: cost})
            cost = as_numbers(cost, name)
            if negative := np.count_nonzero(cost < 0):
                raise ValueError(
                    f"{name} is negative in {negative} of {len(cost)} rows. Pass what "
                    "the error costs beyond the right decision: zero or more."
                )
        costs.append(np.asarray(cost, float))
    check_some_cost(*costs)
    weights = as_weights(sample_weight)
    return costs if weights is None else [(c * weights)[weights > 0] for c in costs]


def check_some_cost(fp_cost: Any, fn_cost: Any) -> None:
    """Refuse costs under which no error matters."""
    if not (np.any(fp_cost) or np.any(fn_cost)):
        raise ValueError(
            "fp_cost and fn_cost are both zero, so every threshold is as good as "
            "any other. Give at least one error a cost."
        )


def as_compared(threshold: Any, y_score: Any) -> float:
    """Give the float64 that ``y_score >= threshold`` really compares the scores with.

    Beside float32 scores NumPy rounds 0.7 to float32, so a score of 0.7 reaches it.
    """
    kind = np.asarray(y_score).dtype
    if kind.kind != "f" or isinstance(threshold, np.float64):
        return float(threshold)
    with np.errstate(over="ignore"):
        return float(kind.type(threshold))


def meets(name: str, limit: Any, reached: Any) -> Any:
    """Check one limit, and say whether what was reached keeps to it."""
    if name != "max_flagged":
        check_range(name, limit, 0, 1)
        return reached >= (1 - _SLACK) * limit
    check_range(name, limit)
    if not isinstance(limit, Integral) and limit > 1:
        raise ValueError(
            f"max_flagged={limit} is a float, which means a share of the rows. "
            "Pass a share up to 1, or an int for a count."
        )
    return reached <= (1 + _SLACK) * limit


def within_limits(
    tp: Floats,
    fp: Floats,
    min_precision: Any,
    min_recall: Any,
    min_specificity: Any,
    max_flagged: Any,
) -> Mask:
    """Mark the thresholds that meet every limit. The last only counts every row."""
    flagged, count = tp + fp, isinstance(max_flagged, Integral)
    precision = np.divide(tp, flagged, out=np.zeros(len(tp)), where=flagged > 0)
    limits = {  # each limit, what the thresholds reach, and which way is safe
        "min_precision": (min_precision, precision, 1),
        "min_recall": (min_recall, tp / tp[-1], 1),
        "min_specificity": (min_specificity, (fp[-1] - fp) / fp[-1], 1),
        "max_flagged": (max_flagged, flagged if count else flagged / flagged[-1], -1),
    }
    real, met = np.arange(len(tp)) < len(tp) - 1, {}
    for name, (limit, reached, _) in limits.items():
        if limit is not None:
            met[name] = meets(name, limit, reached)
    if (allowed := np.all([real, *met.values()], axis=0)).any():
        return allowed

    def nearest(name: str, among: Mask) -> str:
        _, reached, sign = limits[name]  # round towards the side that can be met
        best = sign * math.floor(1e4 * (sign * reached[among]).max() + 1e-9) / 1e4
        return f"{name}={math.ceil(best) if count and sign < 0 else best}"

    rest = {n: np.all([real, *(met[m] for m in met if m != n)], axis=0) for n in met}
    one_change = [nearest(name, rest[name]) for name in met if rest[name].any()]
    asked = " and ".join(f"{name}={limits[name][0]}" for name in met)
    raise ValueError(
        f"No threshold meets {asked}. The nearest that can be met is "
        + (" or ".join(one_change) or f"{nearest(next(iter(met)), real)} on its own")
        + ", with the rest unchanged" * bool(one_change and len(met) > 1)
        + "."
    )
