"""What is known of each row besides its features: group, time, weight and costs."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_scalar

from minisampler._support.checks import as_vector, as_weights, check_aligned
from minisampler._support.messages import listing
from minisampler._support.spelling import find
from minisampler._support.types import Rows
from minisampler.experiments._groups import as_groups
from minisampler.metrics._goals import as_costs

#: An array for each that was given of groups, time, sample_weight, fp_cost, fn_cost.
Facts: TypeAlias = dict[str, np.ndarray]
COSTS = ("fp_cost", "fn_cost")
FACTS = ("groups", "time", "sample_weight", *COSTS)


def read_facts(table: Any, y: Any, given: dict[str, Any]) -> Facts:
    """Check the arguments named in FACTS, and look up those that name a column."""
    given = {
        name: _column(table, value, name) if names_a_column(name, value) else value
        for name, value in given.items()
        if value is not None
    }
    rows = table if isinstance(table, pd.DataFrame) else range(table.shape[0])
    check_aligned(X=rows, y=y, **{k: v for k, v in given.items() if not is_scalar(v)})
    readers: dict[str, Any] = {
        "groups": as_groups,
        "time": as_times,
        "sample_weight": as_weights,
    }
    facts = {name: readers[name](given[name]) for name in readers if name in given}
    costs = as_costs(given.get("fp_cost"), given.get("fn_cost"), rows)
    return facts | {
        n: np.full(len(rows), c) for n, c in zip(COSTS, costs, strict=False)
    }


def names_a_column(argument: str, value: Any) -> bool:
    """Tell a column's name from a value for each row, and from one cost for all."""
    if argument in COSTS:
        return isinstance(value, str)
    return value is not None and is_scalar(value)


def facts_of(facts: Facts, rows: Rows) -> Facts:
    """Keep what is known of the chosen rows."""
    return {name: values[rows] for name, values in facts.items()}


def as_labels(y: Any) -> np.ndarray:
    """Return the labels as an array that scikit-learn takes."""
    return pd.Series(as_vector(y, "y")).infer_objects().to_numpy()


def as_times(time: Any) -> np.ndarray:
    """Return numbers, or else dates as NumPy's."""
    dtype = getattr(time, "dtype", None)
    if isinstance(dtype, pd.DatetimeTZDtype):  # as objects, they would take seconds
        time = pd.DatetimeIndex(time).tz_convert(None)
    values: Any = as_vector(time, "time")
    if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        return pd.Categorical(time).codes
    if (kind := infer_dtype(values)) == "period":
        return pd.PeriodIndex(values).to_timestamp().to_numpy()
    if kind in ("string", "date", "datetime"):  # 01/02/2024 could be either of two days
        dates = pd.to_datetime(values, format="ISO8601", utc=True, errors="coerce")
        if not dates.hasnans:
            return dates.tz_convert(None).to_numpy()
        values = values[dates.isna()]
    elif kind not in ("mixed", "mixed-integer", "bytes"):
        return pd.Series(values).infer_objects().to_numpy()
    raise ValueError(
        f"time holds {listing(pd.unique(values).tolist(), 3)}, whose order is not "
        "plain. Pass numbers, dates, or text such as '2024-03-31'; "
        "pandas.to_datetime(time, format=...) converts other text."
    )


def _column(X: Any, name: Any, argument: str) -> Any:
    """Return the column, or else the level of the index, that has this name."""
    table = X if isinstance(X, pd.DataFrame) else pd.DataFrame()
    if len(places := find(name, table.columns)) == 1:
        return table.iloc[:, places[0]]
    if len(places := find(name, table.index.names)) == 1:
        return table.index.get_level_values(table.index.names[places[0]])
    names = [n for n in [*table.index.names, *table.columns] if n is not None]
    raise ValueError(
        f"{argument}={name!r} does not name one column or index level of X, which has "
        f"[{listing(names, 40)}]. Pass one of those, or a value for each row."
    )
