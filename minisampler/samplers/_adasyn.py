"""ADASYN (He et al., 2008): the harder a row is to learn, the more it seeds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from minisampler._support.messages import warn
from minisampler._support.types import Mask, Matrix, Rows, Seed
from minisampler.samplers._kit.neighbours import Neighbours
from minisampler.samplers._kit.plan import Plan, Segments
from minisampler.samplers._kit.settings import check_neighbours, neighbour_count
from minisampler.samplers._smote import Interpolator, draw_segments, spread_evenly


def adasyn(
    X: Matrix, own: Mask, n_new: int, k: int, rng: RandomState, whose: str = "The class"
) -> Segments:
    """Plan about `n_new` rows of the class `own`, most where it is hardest to learn."""
    rows = np.flatnonzero(own)
    # 1. See which of each row's k nearest belong to other classes.
    other_class = ~own[Neighbours(X).nearest(rows, k)]
    # 2. Share the new rows out in proportion.
    shares = share_by_hardness(n_new, other_class)
    if not shares.any():
        cause = "has no border with another class"
        if other_class.any():
            cause = "is so near its target that every share rounds to zero"
        warn(f"{whose} {cause}, so all its rows seed evenly.")
        shares = spread_evenly(n_new, len(rows), rng)
    # 3. Go on as SMOTE does.
    near = Neighbours(X, among=rows).nearest(rows, k)
    return draw_segments(rows, near, shares, rng)


def share_by_hardness(n_new: int, other_class: Mask) -> Rows:
    """Share out new rows in proportion to each seed's neighbours of other classes."""
    hardness = other_class.mean(axis=1)
    return np.rint(hardness / (hardness.sum() or 1) * n_new).astype(int)


@dataclass(kw_only=True, eq=False, repr=False)
class ADASYN(Interpolator):
    """SMOTE in which rows with more neighbours of other classes seed more rows.

    Each seed's share is rounded, so the classes end only roughly level. If every
    share is zero, the rows are spread evenly as in `SMOTE`, with a warning.

    Parameters
    ----------
    sampling_strategy, random_state
        As for `SMOTE`.
    n_neighbors : int or NearestNeighbors, default 5
        How many neighbours measure a row's hardness, and how many classmates may
        be its partner.

    Examples
    --------
    >>> from minisampler import ADASYN
    >>> X = [[0], [1], [2], [3], [4], [5], [7], [8]]
    >>> sampler = ADASYN(n_neighbors=2, random_state=0)
    >>> X_new, y_new = sampler.fit_resample(X, [0, 0, 0, 0, 0, 1, 1, 1])
    >>> sampler.provenance_.query("synthetic")["source"].tolist()
    [5, 5]
    """

    sampling_strategy: Any = "auto"
    random_state: Seed = None
    n_neighbors: Any = 5

    def _check(self, y: Rows) -> None:
        k = neighbour_count(self.n_neighbors)
        check_neighbours("n_neighbors", k, self._each_class(y))

    def _plan(self, X: Any, y: Rows, rng: RandomState) -> Plan:
        self._warn_of_ties(X, y, self.n_neighbors)
        k, names = self.n_neighbors, self._classes
        new = [
            adasyn(X, y == label, n_new, k, rng, f"Class {names[label]!r}")
            for label, n_new in self._targets.items()
        ]
        return {"ADASYN": new}
