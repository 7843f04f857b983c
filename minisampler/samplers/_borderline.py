"""Borderline-SMOTE (Han et al., 2005): seed only from rows near the other class."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from minisampler._support.messages import check_choice, warn
from minisampler._support.types import Mask, Matrix, Rows, Seed
from minisampler.samplers._kit.neighbours import Neighbours
from minisampler.samplers._kit.plan import NO_SEGMENTS, Plan, Segments
from minisampler.samplers._kit.settings import check_neighbours, neighbour_count
from minisampler.samplers._smote import Interpolator, draw_segments, spread_evenly


def borderline_smote(
    X: Matrix,
    own: Mask,
    n_new: int,
    k: int,
    m: int,
    any_partner: bool,
    rng: RandomState,
    whose: str = "The minority",  # what a warning calls these rows
) -> tuple[Segments, np.ndarray]:
    """Plan `n_new` rows from the border of the class `own`; give its labels too."""
    rows, everyone = np.flatnonzero(own), Neighbours(X)
    # 1. Label each row by its m nearest rows of any class.
    kinds = label_rows(~own[everyone.nearest(rows, m)])
    # 2. Only border rows seed.
    seeds = choose_seeds(rows, kinds, whose)
    if len(seeds) == 0:
        return NO_SEGMENTS, kinds
    # 3. Go on as SMOTE does. Borderline-2 takes a partner from any class...
    near = (everyone if any_partner else Neighbours(X, among=rows)).nearest(seeds, k)
    new = draw_segments(seeds, near, spread_evenly(n_new, len(seeds), rng), rng)
    new.gap[~own[new.partner]] /= 2  # ...but goes under halfway to another class.
    return new, kinds


def label_rows(other_class: Mask) -> np.ndarray:
    """Label each row by how many of its m neighbours belong to another class."""
    count, m = other_class.sum(axis=1), other_class.shape[1]
    return np.where(count == m, "noise", np.where(count >= m / 2, "border", "safe"))


def choose_seeds(rows: Rows, kinds: np.ndarray, whose: str) -> Rows:
    """Return the border rows; failing those, warn and return the safe rows."""
    border, safe = rows[kinds == "border"], rows[kinds == "safe"]
    if len(border):
        return border
    outcome = (
        "so its safe rows seed the new ones"
        if len(safe)
        else "and no safe row either, so nothing is added"
    )
    warn(f"{whose} has no border row, {outcome}.")
    return safe


@dataclass(kw_only=True, eq=False, repr=False)
class BorderlineSMOTE(Interpolator):
    """SMOTE from the minority rows on the border between the classes.

    A row is *noise* if all its m nearest rows belong to other classes, *border*
    if at least half do, and *safe* otherwise. A class with no border row is seeded
    from its safe rows, and one that is all noise is left alone; both warn.

    Parameters
    ----------
    sampling_strategy, random_state, k_neighbors
        As for `SMOTE`.
    m_neighbors : int or NearestNeighbors, default 10
        How many neighbours decide a row's label.
    kind : {"borderline-1", "borderline-2"}, default "borderline-1"
        The first picks partners among the k nearest classmates. The second picks
        among the k nearest rows of any class, and stops short of halfway to a row
        of another class.

    Attributes
    ----------
    row_kind_ : ndarray of str
        "noise", "border" or "safe" for each input row; "" if its class did not grow.
    in_danger_indices : dict
        The input positions of each growing class's border rows.

    Examples
    --------
    >>> from minisampler import BorderlineSMOTE
    >>> X = [[0], [1], [2], [3], [4], [5], [7], [8]]
    >>> y = [0, 0, 0, 0, 0, 1, 1, 1]
    >>> sampler = BorderlineSMOTE(k_neighbors=1, m_neighbors=3, random_state=0)
    >>> X_new, y_new = sampler.fit_resample(X, y)
    >>> sampler.row_kind_[5:].tolist()
    ['border', 'safe', 'safe']
    """

    sampling_strategy: Any = "auto"
    random_state: Seed = None
    k_neighbors: Any = 5
    m_neighbors: Any = 10
    kind: str = "borderline-1"

    def _check(self, y: Rows) -> None:
        check_choice("kind", self.kind, ["borderline-1", "borderline-2"])
        k, m = neighbour_count(self.k_neighbors), neighbour_count(self.m_neighbors)
        check_neighbours("k_neighbors", k, self._each_class(y))
        check_neighbours("m_neighbors", m, self._whole_table(y))

    def _plan(self, X: Any, y: Rows, rng: RandomState) -> Plan:
        self._warn_of_ties(X, y, self.m_neighbors)
        settings = self.k_neighbors, self.m_neighbors, self.kind == "borderline-2"
        self.row_kind_, self.in_danger_indices, new = np.zeros(len(y), "U6"), {}, []
        for label, n_new in self._targets.items():
            name, own = self._classes[label], y == label
            made, kinds = borderline_smote(
                X, own, n_new, *settings, rng, f"Class {name!r}"
            )
            self.row_kind_[own] = kinds
            self.in_danger_indices[name] = np.flatnonzero(own)[kinds == "border"]
            new.append(made)
        return {"Borderline-SMOTE": new}
