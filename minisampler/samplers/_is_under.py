"""IS: delete the majority's noise, and its border rows that others can stand in for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from minisampler._support.messages import check_choice, warn
from minisampler._support.types import Mask, Rows, Seed
from minisampler.samplers._base import Picker, minority_of
from minisampler.samplers._borderline import label_rows
from minisampler.samplers._kit.neighbours import Neighbours
from minisampler.samplers._kit.plan import Plan
from minisampler.samplers._kit.settings import check_neighbours, check_switch
from minisampler.samplers._usmote import measured

BALL_RULES = "majority", "minority", "all"


def is_undersample(
    search: Neighbours,
    minority: Mask,
    part: Mask,
    near: Rows,
    ball_size: int,
    ball_rule: str,
    drop_safe: bool,
    rng: RandomState,
) -> Plan:
    """Thin the majority within `part`, given every row's m nearest in `near`."""
    rows, target = np.flatnonzero(part & ~minority), int(np.sum(part & minority))
    near, m = near[rows], near.shape[1]
    gone, was_noise = np.zeros((2, len(minority)), dtype=bool)
    while len(rows) > target:
        size = min(ball_size, np.sum(~gone) - 1)
        noise, border = one_pass(rows, near, minority, search, gone, size, ball_rule)
        noise = at_most(noise, len(rows) - target, rng)
        border = at_most(border, len(rows) - target - len(noise), rng)
        gone[noise] = gone[border] = was_noise[noise] = True
        rows, near = rows[~gone[rows]], near[~gone[rows]]
        if len(noise) + len(border) == 0 or np.sum(~gone) <= m:
            break
        stale = gone[near].any(axis=1)  # only these rows need new neighbours
        near[stale] = search.nearest(rows[stale], m, gone)

    safe, excess = rows[label_rows(minority[near]) == "safe"], len(rows) - target
    if excess > 0 and len(safe) == len(rows) and not gone.any() and not drop_safe:
        whose = "The majority" if part.all() else "The dense majority"
        warn(
            f"{whose} has no noise or border row, so IS removes nothing. "
            "Pass drop_safe=True to drop safe rows."
        )
    return {
        "IS noise": np.flatnonzero(was_noise),
        "IS border": np.flatnonzero(gone & ~was_noise),
        "IS safe": at_most(safe, max(excess, 0) if drop_safe else 0, rng),
    }


def one_pass(
    rows: Rows,
    near: Rows,
    minority: Mask,
    search: Neighbours,
    gone: Mask,
    ball_size: int,
    ball_rule: str,
) -> tuple[Rows, Rows]:
    """Return the noise rows and the border rows to delete, of the majority `rows`."""
    kinds = label_rows(minority[near])
    noise, border = rows[kinds == "noise"], rows[kinds == "border"]
    balls = search.nearest(border, ball_size, gone)  # skips the rows that are gone
    share = minority[balls].mean(axis=1)  # the minority's share of each ball
    delete = {"majority": share <= 0.5, "minority": share >= 0.5, "all": share >= 0}
    return noise, border[delete[ball_rule]]


def at_most(rows: Rows, limit: int, rng: RandomState) -> Rows:
    """Return the rows, or as many of them as the limit allows, chosen by lot."""
    return rows if len(rows) <= limit else rng.choice(rows, limit, replace=False)


@dataclass(kw_only=True, eq=False, repr=False)
class ISUnderSampler(Picker):
    """Delete the majority's noise rows and its redundant border rows.

    This is the undersampling half of `USI`, run on the whole table. It repeats,
    relabelling the rows that are left, until the classes are level or a pass
    deletes nothing. Safe rows stay, so the classes seldom end level: see
    ``stages_``. For two classes only.

    Parameters
    ----------
    m_neighbors : int, default 5
        How many neighbours label a row as noise, border or safe.
    ball_size : int, default 10
        How many neighbours make up a border row's ball.
    ball_rule : {"majority", "minority", "all"}, default "majority"
        Delete a border row if at least half its ball is majority, if at least half
        is minority, or always.
    drop_safe : bool, default False
        Finish by dropping safe rows at random until the classes are level.
    scale, random_state
        As for `USMOTE`.

    Attributes
    ----------
    row_kind_ : ndarray of str
        "noise", "border" or "safe" for each majority row on the first pass; "" for
        the others.

    Examples
    --------
    >>> from minisampler import ISUnderSampler, datasets
    >>> sampler = ISUnderSampler(drop_safe=True, random_state=0)
    >>> X_new, y_new = sampler.fit_resample(*datasets.load("ecoli"))
    >>> sampler.stages_.loc["IS safe"].tolist()
    [77, 77]
    """

    m_neighbors: int = 5
    ball_size: int = 10
    ball_rule: str = "majority"
    drop_safe: bool = False
    scale: bool = True
    random_state: Seed = None

    _sampling_type = "under-sampling"
    _two_classes_only = True
    _takes_sparse = False

    def _check(self, y: Rows) -> None:
        check_neighbours("m_neighbors", self.m_neighbors, self._whole_table(y))
        check_neighbours("ball_size", self.ball_size, self._whole_table(y))
        check_choice("ball_rule", self.ball_rule, BALL_RULES)
        check_switch("drop_safe", self.drop_safe)

    def _plan(self, X: Any, y: Rows, rng: RandomState) -> Plan:
        X = measured(X, self.scale)
        self._warn_of_ties(X, y, self.m_neighbors)
        search, minority = Neighbours(X), minority_of(y)
        near = search.nearest(np.arange(len(y)), self.m_neighbors)
        self.row_kind_ = np.where(minority, "", label_rows(minority[near]))
        everyone = np.ones(len(y), dtype=bool)
        settings = self.ball_size, self.ball_rule, self.drop_safe
        return is_undersample(search, minority, everyone, near, *settings, rng)
