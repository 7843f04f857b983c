"""USMOTE: oversample border rows towards both classes, then clean up after them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState
from sklearn.preprocessing import minmax_scale

from minisampler._support.messages import check_range
from minisampler._support.types import Floats, Mask, Rows, Seed
from minisampler.samplers._base import minority_of
from minisampler.samplers._borderline import choose_seeds, label_rows
from minisampler.samplers._kit.neighbours import Neighbours
from minisampler.samplers._kit.plan import NO_ROWS, NO_SEGMENTS, Plan, Segments
from minisampler.samplers._kit.settings import check_neighbours, check_switch
from minisampler.samplers._smote import (
    Interpolator,
    draw_segments,
    interpolate,
    spread_evenly,
)


def usmote(
    X: Floats,
    minority: Mask,
    part: Mask,
    kinds: np.ndarray,
    k: int,
    alpha: float,
    clean: bool,
    rng: RandomState,
) -> Plan:
    """Level the classes within `part`, given each minority row's label in `kinds`."""
    # Step 5. The border rows seed as many new rows as the minority is short of.
    rows = np.flatnonzero(part & minority)
    n_new, new = int(np.sum(part & ~minority)) - len(rows), NO_SEGMENTS
    whose = "The minority" if part.all() else "The sparse minority"
    if n_new > 0 and len(seeds := choose_seeds(rows, kinds[rows], whose)):
        new = grow(X, minority, seeds, n_new, k, alpha, rng)
    if not clean or np.sum(part) + len(new.source) < 3:  # a row needs two neighbours
        return {"USMOTE": new, "cleaning": NO_ROWS}
    # Step 6. Clean among the part's rows and the new ones.
    together = np.vstack([X[part], interpolate(X[new.source], X[new.partner], new.gap)])
    sources = np.append(np.flatnonzero(part), new.source)
    return {"USMOTE": new, "cleaning": sources[to_clean(together, minority[sources])]}


def grow(
    X: Floats,
    minority: Mask,
    seeds: Rows,
    n_new: int,
    k: int,
    alpha: float,
    rng: RandomState,
) -> Segments:
    """Plan new rows: a share alpha towards minority rows, the rest towards majority."""
    near_minority = Neighbours(X, among=np.flatnonzero(minority)).nearest(seeds, k)
    near_majority = Neighbours(X, among=np.flatnonzero(~minority)).nearest(seeds, k)
    # Draw a segment of each kind for every new row...
    counts = spread_evenly(n_new, len(seeds), rng)
    inward = draw_segments(seeds, near_minority, counts, rng)
    outward = draw_segments(seeds, near_majority, counts, rng)
    # ...and use the inward one for a random share alpha of them.
    goes_in = rng.permutation(n_new) < round(alpha * n_new)
    partner = np.where(goes_in, inward.partner, outward.partner)
    gap = np.where(goes_in, inward.gap, outward.gap / 2)
    return Segments(inward.source, partner, gap)


def to_clean(X: Floats, minority: Mask) -> Rows:
    """Return the majority rows that the two cleaning rules remove, all at once."""
    near = Neighbours(X).nearest(np.arange(len(X)), 2)
    # A row is surrounded if both of its neighbours are of the other class.
    surrounded = (minority[near] != minority[:, None]).all(axis=1)
    by_rule_1 = np.flatnonzero(surrounded & ~minority)  # the row itself
    by_rule_2 = near[surrounded & minority]  # its two neighbours
    return np.union1d(by_rule_1, by_rule_2)


def measured(X: Floats, scale: bool) -> Floats:
    """Return X in double precision, with each column scaled to [0, 1] if asked."""
    check_switch("scale", scale)
    X = X.astype(float, copy=False)
    return np.asarray(minmax_scale(X)) if scale else X


@dataclass(kw_only=True, eq=False, repr=False)
class USMOTE(Interpolator):
    """Oversample the minority's border rows towards both classes, then clean.

    This is the oversampling half of `USI`, run on the whole table. With no border
    row the safe rows seed, and with neither nothing is added; both cases warn. No
    minority row is removed. For two classes only.

    Parameters
    ----------
    k_neighbors : int, default 5
        How many of a seed's nearest rows, in each class, may be its partner.
    m_neighbors : int, default 5
        How many neighbours label a row as noise, border or safe.
    alpha : float, default 0.7
        The share of new rows that lie towards a minority row. The rest go less
        than halfway towards a majority row.
    clean : bool, default True
        Remove each majority row whose two nearest rows are minority, and both
        nearest rows of a minority row if they are majority.
    scale : bool, default True
        Measure distances on columns scaled to [0, 1]. The output keeps X's units.
    random_state : int, RandomState or Generator, optional
        The same integer gives the same rows.

    Attributes
    ----------
    row_kind_ : ndarray of str
        "noise", "border" or "safe" for each minority row; "" for the others.

    Examples
    --------
    >>> from minisampler import USMOTE, datasets
    >>> sampler = USMOTE(random_state=0)
    >>> X_new, y_new = sampler.fit_resample(*datasets.load("ecoli"))
    >>> sampler.stages_.loc["USMOTE"].tolist()
    [259, 259]
    """

    k_neighbors: int = 5
    m_neighbors: int = 5
    alpha: float = 0.7
    clean: bool = True
    scale: bool = True
    random_state: Seed = None

    _two_classes_only = True
    _takes_sparse = False

    def _check(self, y: Rows) -> None:
        check_neighbours("k_neighbors", self.k_neighbors, self._each_class(y))
        check_neighbours("m_neighbors", self.m_neighbors, self._whole_table(y))
        check_range("alpha", self.alpha, 0, 1)
        check_switch("clean", self.clean)

    def _plan(self, X: Any, y: Rows, rng: RandomState) -> Plan:
        X = measured(X, self.scale)
        self._warn_of_ties(X, y, self.m_neighbors)
        minority, everyone = minority_of(y), np.ones(len(y), dtype=bool)
        near = Neighbours(X).nearest(np.flatnonzero(minority), self.m_neighbors)
        self.row_kind_ = np.zeros(len(y), "U6")
        self.row_kind_[minority] = label_rows(~minority[near])
        settings = self.k_neighbors, self.alpha, self.clean
        return usmote(X, minority, everyone, self.row_kind_, *settings, rng)
