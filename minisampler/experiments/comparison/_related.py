"""Find the rows that must not meet across a split, when the reader has named none."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy.sparse import coo_array, issparse
from scipy.sparse.csgraph import connected_components

from minisampler._support.types import Floats, Rows
from minisampler.experiments._groups import as_groups
from minisampler.experiments.comparison._rows import Facts, as_times

_DATE_AS_TEXT = (
    r"\d{4}([-/.])\d\d?\1\d\d?\b|\d\d?([-/.])\d\d?\2\d{4}\b|\d\d?/\d\d?/\d\d\b"
)
_BEYOND_CHANCE = 10  # rows are copies if chance would give a tenth as many, or fewer
_CROWD = 10  # rows
_A_FOLD = 0.2  # the share of the rows beyond which a group is too large to hold out


def related_rows(index: Any, table: Any, y: np.ndarray) -> tuple[Facts, dict[str, str]]:
    """Return any time and groups that a table shows, and what to call each.

    Dates in the index give the time. Its other levels that repeat give the groups,
    and exact copies share a group.
    """
    facts, names, groups, found = Facts(), dict[str, str](), None, list[str]()
    levels = [] if index is None else map(index.get_level_values, range(index.nlevels))
    for level in sorted(levels, key=pd.Index.nunique, reverse=True):
        name = "the index" if level.name is None else repr(level.name)
        if _holds_dates(level):
            if names:
                raise ValueError(
                    f"X has dates in both {names['time']} and {name}. Name the one at "
                    "which a prediction would be made, with time=."
                )
            facts["time"], names["time"] = _times(level, name), name
        elif 1 < level.nunique() < level.notna().sum():
            joined = _joined(as_groups(level), groups)
            # A visit's number, beside the patient's, would join everybody up.
            if groups is None or np.bincount(joined).max() <= _A_FOLD * len(y):
                groups, found = joined, [*found, f"rows that share {name}"]
    if (copies := copy_groups(table, y)) is not None:
        groups, found = _joined(copies, groups), [*found, "exact copies"]
    if groups is not None:
        facts["groups"], names["groups"] = groups, " and ".join(found)
    return facts, names


def copy_groups(table: Any, y: np.ndarray) -> Rows | None:
    """Give the copies of a row one number, or return None if no row has a copy.

    Rows of a few coarse columns match by chance, and new rows will too. So identical
    rows are copies only if they are far more than chance would give. A crowd of them
    with both labels is a common profile, and no one record.
    """
    if issparse(table):
        keys = table @ np.random.RandomState(0).random(table.shape[1])
    else:
        frame = pd.DataFrame(table).copy(deep=False)
        for place in np.flatnonzero(frame.dtypes == "object"):  # a cell may be a list
            frame.isetitem(place, frame.iloc[:, place].map(repr))
        keys = pd.util.hash_pandas_object(frame, index=False)
    same, distinct = pd.factorize(keys)
    if len(distinct) == len(y):
        return None
    chance = 0 if table.ndim == 1 else _chance(table if issparse(table) else frame)
    size, labels = np.bincount(same)[same], pd.Series(pd.factorize(y)[0])
    profile = (size > _CROWD) & (
        labels.groupby(same).transform("nunique") > 1
    ).to_numpy()
    copied = (size > 1) & ~profile & (size >= _BEYOND_CHANCE * len(y) * chance)
    return np.where(copied, same, len(y) + np.arange(len(y))) if copied.any() else None


def _chance(table: Any) -> Floats:
    """Return the probability of each row's values, were the columns independent."""
    rows = table.shape[0]
    if issparse(table):
        cells, logs = pd.factorize(table.data + 1j * table.indices)[0], table.copy()
        logs.data = np.log(np.bincount(cells)[cells] / rows)
        chance = np.exp(logs.sum(axis=1))  # zeros are taken to be certain
        levels = 1 + np.bincount(table.indices[np.unique(cells, return_index=True)[1]])
    else:
        codes = [pd.factorize(c, use_na_sentinel=False)[0] for _, c in table.items()]
        chance = np.prod([np.bincount(c)[c] / rows for c in codes], axis=0)
        levels = np.array([c.max() + 1 for c in codes])
    # Columns that can spell few rows must repeat them, independent or not.
    return (
        np.ones(rows)
        if np.log(levels).sum() < np.log(_BEYOND_CHANCE * rows)
        else chance
    )


def _holds_dates(level: pd.Index) -> bool:
    values = pd.Index(np.asarray(level.dropna()[:100]))
    if (kind := infer_dtype(values)) == "string":
        return len(values) > 0 and bool(values.str.match(_DATE_AS_TEXT).all())
    return kind.startswith(("date", "period"))


def _times(level: pd.Index, name: str) -> np.ndarray:
    try:
        return as_times(level)
    except ValueError as error:
        raise ValueError(
            f"X has dates in {name}, so its folds go in time order, but {error} If "
            "time does not matter, pass X.reset_index(drop=True)."
        ) from error


def _joined(first: Rows, second: Rows | None) -> Rows:
    """Put two rows in one group if either grouping does."""
    if second is None:
        return first
    size = first.max() + second.max() + 2
    links = coo_array(
        (np.ones(len(first)), (first, first.max() + 1 + second)), (size, size)
    )
    return connected_components(links, directed=False)[1][first]
