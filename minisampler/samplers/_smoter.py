"""SMOTER (Torgo et al., 2013): SMOTE for the rare values of a numeric target."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState
from scipy.sparse import issparse
from sklearn.preprocessing import OneHotEncoder

from minisampler._support.checks import as_numbers
from minisampler._support.messages import check_range
from minisampler._support.tables import as_matrix, as_table
from minisampler._support.types import Floats, Mask, Matrix, Rows, Seed
from minisampler.metrics._relevance import Relevance, relevance, relevance_of_rows
from minisampler.samplers._kit.categories import (
    Mixed,
    as_codes,
    as_one_hot,
    find_categories,
    split_columns,
)
from minisampler.samplers._kit.output import interpolated
from minisampler.samplers._kit.plan import NO_ROWS, Plan, Segments
from minisampler.samplers._kit.settings import check_neighbours
from minisampler.samplers._smote import interpolate, smote
from minisampler.samplers._smotenc import MixedInterpolator, mixed_space


def smoter(
    X: Matrix, y: Floats, rare: Mask, k: int, rng: RandomState
) -> list[Segments]:
    """Plan new rows among those marked `rare`, whose relevance is high enough."""
    tails = split_tails(y, rare)
    n_common = int(np.sum(~rare))
    # Each new row gets a seed, a partner and a gap, which place both its X and its y.
    return [smote(X, rows, n_common - len(rows), k, rng) for rows in tails]


def split_tails(y: Floats, rare: Mask) -> list[Rows]:
    """Group the rare rows, so that no common target lies between two of a group."""
    common_below = np.searchsorted(np.sort(y[~rare]), y)
    return [
        np.flatnonzero(rare & (common_below == count))
        for count in np.unique(common_below[rare])
    ]


def inherit_categories(new: Segments, n_categorical: int) -> Segments:
    """Give each new row all the categories of the parent that it lies nearer to."""
    nearer = np.where(new.gap < 0.5, new.source, new.partner)
    return new._replace(donors=np.tile(nearer[:, None], n_categorical))


@dataclass(kw_only=True, eq=False, repr=False)
class SMOTER(MixedInterpolator):
    """Make rows between those whose numeric targets are rare and relevant.

    Each tail of rare rows grows to the number of common rows, and a new row's target
    is interpolated with the same gap as its columns. Unlike the method of Torgo et
    al., this removes no common row. Distances use the numbers as they are, so scale
    them first. A column of categories, text or booleans is not interpolated: a new
    row takes the value of its nearer parent, and a difference counts as a distance
    of 1. The columns of a sparse matrix are all numbers.

    Parameters
    ----------
    relevance : callable or array-like of shape (n,), optional
        As for `sera`. By default ``relevance(y)``, under which high targets matter.
    threshold : float, default 0.8
        A row is rare if its relevance is at least this.
    k_neighbors : int, default 5
        How many of a seed's nearest rows in the same tail may be its partner.
    random_state : int, RandomState or Generator, optional
        The same integer gives the same rows.

    Attributes
    ----------
    categorical_features_ : ndarray of int
        The positions of the columns that were not interpolated.

    Examples
    --------
    >>> from minisampler import SMOTER
    >>> X, y = [[0], [1], [2], [10], [20]], [1, 2, 1, 100, 200]
    >>> sampler = SMOTER(relevance=lambda y: y > 50, k_neighbors=1, random_state=0)
    >>> X_new, y_new = sampler.fit_resample(X, y)
    >>> round(X_new[-1][0], 1), round(y_new[-1])
    (14.1, 141)
    >>> sampler.stages_.loc["SMOTER"].to_dict()
    {'common': 3, 'rare': 3}
    """

    relevance: Relevance | None = None
    threshold: float = 0.8
    k_neighbors: int = 5
    random_state: Seed = None

    _two_classes_only = True  # rare and common

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Return the input rows and then the new ones, in the containers given."""
        X, _ = super().fit_resample(X, y)
        # The target goes through the same steps as X, as a table of one column.
        given = y.to_frame() if hasattr(y, "to_frame") else y
        given = given if hasattr(given, "columns") else np.reshape(y, (-1, 1))
        table = as_table(given)
        out = interpolated(given, table, as_matrix(table), self._ledger, interpolate)
        if isinstance(y, pd.Series):
            return X, out.iloc[:, 0].rename(y.name)
        if hasattr(y, "columns"):
            return X, out
        return X, out[:, 0].tolist() if isinstance(y, list | tuple) else out[:, 0]

    def _numbers(self, table: Any) -> Mixed:
        if issparse(table) or not (chosen := find_categories(table)).any():
            self.categorical_features_ = NO_ROWS
            return Mixed(as_matrix(table), np.empty((table.shape[0], 0)))
        self.categorical_features_ = np.flatnonzero(chosen)
        return split_columns(table, chosen)

    def _plan(self, X: Mixed, y: Rows, rng: RandomState) -> Plan:
        space, n_categorical = X.numbers, X.values.shape[1]
        if n_categorical:
            one_hot = as_one_hot(OneHotEncoder(), as_codes(X.values))
            space = mixed_space(space, one_hot, penalty=1)
        tails = smoter(space, self._y, y == 1, self.k_neighbors, rng)
        return {"SMOTER": [inherit_categories(new, n_categorical) for new in tails]}

    def _read(self, X: Any, y: Any) -> tuple[Any, Any, Rows]:
        self.__dict__.pop("_ledger", None)
        check_range("threshold", self.threshold, 0, 1)
        self._y = targets = as_numbers(y, "y")
        given = relevance(targets) if self.relevance is None else self.relevance
        rare = relevance_of_rows(given, targets, X=as_table(X), y=y) >= self.threshold
        found = (
            f"threshold={self.threshold} makes {rare.sum()} of {len(rare)} rows rare"
        )
        if rare.mean() > 0.5:
            raise ValueError(f"{found}, which is most. Raise it, or change relevance.")
        tails = [targets[rows] for rows in split_tails(targets, rare)]
        if len(least := min(tails, key=len, default=targets[:0])) < 2:
            raise ValueError(
                found
                + (f", with 1 alone at y={least[0]:g}" if len(tails) > 1 else "")
                + ", and a new row needs two to lie between. Lower the threshold, or "
                "pass a relevance that marks other rows."
            )
        name = f"y from {least.min():g} to {least.max():g}"
        check_neighbours("k_neighbors", self.k_neighbors, {name: len(least)})
        return super()._read(X, np.where(rare, "rare", "common"))
