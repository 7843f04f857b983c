"""Check the arguments that only `evaluate` takes."""

import math
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from minisampler._support.checks import FROM_PROBA, as_numbers
from minisampler._support.types import Mask, Rows
from minisampler.experiments._groups import as_column, as_groups
from minisampler.metrics._goals import as_compared

EXPECTED_COST = "expected cost"


def decided(
    y_score: Any, name: str, threshold: Any, costs: list[Any], kept: Mask
) -> tuple[dict[str, Any], float]:
    """Apply a rule to the scores. Return a HeldOut's fields, and any one threshold."""
    scores = as_numbers(y_score, name, FROM_PROBA)[kept]
    are_probabilities = bool(scores.min() >= 0 and scores.max() <= 1)
    argument = "threshold" if name == "y_score" else "against_threshold"
    if isinstance(threshold, str) and threshold == EXPECTED_COST:
        if not (costs and are_probabilities):
            raise ValueError(
                f"{argument}={EXPECTED_COST!r} flags a row from a chance of fp_cost / "
                f"(fp_cost + fn_cost). Pass both costs, and probabilities as {name}."
            )
        with np.errstate(invalid="ignore"):  # a row with nothing at stake is left alone
            threshold = np.nan_to_num(costs[0] / (costs[0] + costs[1]), nan=np.inf)
    elif not isinstance(threshold, Real) or math.isnan(threshold):
        raise ValueError(
            f"{argument}={threshold!r} must be one number, on the scale of the scores, "
            f"or {EXPECTED_COST!r}. best_threshold can choose it, from validation rows."
        )
    by_row = np.ndim(threshold) > 0
    flagged = scores >= (threshold if by_row else as_compared(threshold, y_score))
    fields = dict(scores=scores, flagged=flagged, are_probabilities=are_probabilities)
    return fields, math.nan if by_row else float(threshold)


def shared_groups(groups: ArrayLike | None, kept: Mask) -> Rows | None:
    """Number the groups of the kept rows, unless no two rows share one."""
    if groups is None:
        return None
    numbers = as_groups(as_column(groups, "groups")[kept])
    if not numbers.any():
        raise ValueError(
            "Every row is in the same group, and one group cannot show how groups "
            "differ. Test on more groups, or leave groups out to judge this one alone."
        )
    return None if numbers.max() + 1 == len(numbers) else numbers


def subgroups(by: ArrayLike, kept: Mask) -> dict[Any, Rows]:
    """Give the rows of each subgroup, in order. Blanks are one more, the last."""
    numbers, names = pd.factorize(as_column(by, "by")[kept], sort=True)
    rows = pd.Series(numbers).groupby(numbers).indices
    found = {name: rows[number] for number, name in enumerate(names)}
    return found | ({"(blank)": rows[-1]} if -1 in rows else {})
