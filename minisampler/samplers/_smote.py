"""SMOTE (Chawla et al., 2002): new rows on the segments between neighbours."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from minisampler._support.types import Floats, Matrix, Rows, Seed
from minisampler.samplers._base import Sampler
from minisampler.samplers._kit.neighbours import Neighbours
from minisampler.samplers._kit.output import interpolated
from minisampler.samplers._kit.plan import Plan, Segments
from minisampler.samplers._kit.settings import check_neighbours, neighbour_count


def smote(X: Matrix, rows: Rows, n_new: int, k: int, rng: RandomState) -> Segments:
    """Plan `n_new` rows, each between one of `rows` and a neighbour among them."""
    # Find each seed's k nearest neighbours in its own class.
    near = Neighbours(X, among=rows).nearest(rows, k)
    # Decide how many new rows each seed makes.
    counts = spread_evenly(n_new, len(rows), rng)
    # Give each new row a partner and a gap.
    return draw_segments(rows, near, counts, rng)


def spread_evenly(n_new: int, n_seeds: int, rng: RandomState) -> Rows:
    """Count the new rows that each seed makes; the remainder is shared at random."""
    counts = np.full(n_seeds, n_new // n_seeds)
    counts[rng.choice(n_seeds, n_new % n_seeds, replace=False)] += 1
    return counts


def draw_segments(seeds: Rows, near: Rows, counts: Rows, rng: RandomState) -> Segments:
    """Give each new row a seed, one of that seed's neighbours, and a gap in [0, 1)."""
    turns = np.repeat(np.arange(len(seeds)), counts)  # counts 2, 1 give turns 0, 0, 1
    n_new, k = len(turns), near.shape[1]
    partner = near[turns, rng.randint(k, size=n_new)]
    return Segments(source=seeds[turns], partner=partner, gap=rng.random(n_new))


def interpolate(x: Matrix, z: Matrix, gap: Floats) -> Matrix:
    """Go a share `gap` of the way from each seed in `x` to its partner in `z`."""
    return x + gap[:, None] * (z - x)


class Interpolator(Sampler):
    """A sampler whose new rows are placed by `interpolate`."""

    def _output(self, X: Any, table: Any, numbers: Any) -> Any:
        return interpolated(X, table, numbers, self._ledger, interpolate)


@dataclass(kw_only=True, eq=False, repr=False)
class SMOTE(Interpolator):
    """Make minority rows between each minority row and its nearest neighbours.

    Every row of a class seeds the same number of new rows, give or take one.
    Distances use the columns as they are, so scale them first.

    Parameters
    ----------
    sampling_strategy : str, float, dict or callable, default "auto"
        Which classes grow to the size of the largest: "not majority" (the same as
        "auto"), "minority", "not minority" or "all". Or the ratio of minority to
        majority rows to end with, a dict of the rows to end with in each class,
        or a function of y that returns such a dict.
    random_state : int, RandomState or Generator, optional
        The same integer gives the same rows.
    k_neighbors : int or NearestNeighbors, default 5
        How many of a seed's nearest classmates may be its partner. An object sets
        the distance too, and its ``n_neighbors`` counts the seed itself.

    Examples
    --------
    >>> from minisampler import SMOTE
    >>> X, y = [[0], [1], [2], [10], [20]], [0, 0, 0, 1, 1]
    >>> sampler = SMOTE(k_neighbors=1, random_state=0)
    >>> X_new, y_new = sampler.fit_resample(X, y)
    >>> y_new, 10 <= X_new[-1][0] <= 20
    ([0, 0, 0, 1, 1, 1], True)
    >>> sampler.provenance_["partner"].tolist()
    [-1, -1, -1, -1, -1, 3]
    """

    sampling_strategy: Any = "auto"
    random_state: Seed = None
    k_neighbors: Any = 5

    def _check(self, y: Rows) -> None:
        k = neighbour_count(self.k_neighbors)
        check_neighbours("k_neighbors", k, self._each_class(y))

    def _plan(self, X: Any, y: Rows, rng: RandomState) -> Plan:
        new = [
            smote(X, np.flatnonzero(y == label), n_new, self.k_neighbors, rng)
            for label, n_new in self._targets.items()
        ]
        return {"SMOTE": new}
