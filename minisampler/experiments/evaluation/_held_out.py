"""The test rows, and how their weights and groups bear on any interval.

A row's *influence value* is how far an estimate would move, to first order, were the
row counted twice: the empirical influence function, divided by the number of rows. The
squares of these values add up to the estimate's variance. Where rows come in groups,
the values within each group are added first.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from minisampler._support.types import Floats, Mask, Rows
from minisampler.metrics._intervals import Pair, share_interval


class Estimate(NamedTuple):
    """A metric, its interval, and what a comparison with another model needs."""

    estimate: float
    low: float
    high: float
    influence: Any = math.nan
    step: float = 0  # how far rows that the test lacks could move a difference


UNDEFINED = Estimate(math.nan, math.nan, math.nan)


def typical(values: np.ndarray) -> float:
    """Average the values, each counting for its own size, as it does in a total."""
    return float(values @ values / values.sum()) if values.any() else 0.0


@dataclass(frozen=True, kw_only=True)
class HeldOut:
    """One model's test rows. Every array has an entry for each of them."""

    actual: Mask
    scores: Floats
    flagged: Mask
    weights: Floats
    groups: Rows | None
    prices: Floats | None  # of getting each row wrong
    are_probabilities: bool
    level: float

    def only(self, rows: Rows) -> "HeldOut":
        """Keep some of the rows."""
        arrays = {k: v[rows] for k, v in vars(self).items() if np.ndim(v)}
        if self.groups is not None:
            arrays["groups"] = np.unique(arrays["groups"], return_inverse=True)[1]
        return HeldOut(**vars(self) | arrays)

    @property
    def tail(self) -> float:
        """The chance that an interval leaves out at each end."""
        return (1 - self.level) / 2

    @property
    def everyone(self) -> Mask:
        """Mark every row."""
        return np.ones(len(self.actual), bool)

    def sources(self, among: Mask) -> int:
        """Count the independent sources of some rows: their groups, or themselves."""
        found = among if self.groups is None else np.bincount(self.groups[among])
        return int(np.count_nonzero(found))

    def student(self, *classes: Mask) -> float:
        """Give Student's t, for the sources of whichever class has the fewest."""
        fewest = min(map(self.sources, classes))
        return float(-special.stdtrit(max(fewest - 1, 1), self.tail))

    def variance(self, influence: Floats) -> float:
        """Add up the squared influence values, by group if that gives more."""
        by_group = (
            influence if self.groups is None else np.bincount(self.groups, influence)
        )
        return float(max(influence @ influence, by_group @ by_group))

    def correlation(self, influence: Floats, others: Floats) -> float:
        """Say how far two estimates from different rows move with their groups."""
        scale = math.sqrt(self.variance(influence) * self.variance(others))
        if self.groups is None or scale < 1e-24:
            return 0
        a, b = (np.bincount(self.groups, each) for each in (influence, others))
        return float(a @ b / scale)

    def design_effect(self, influence: Floats, among: Mask) -> float:
        """Say how many of these rows are worth one row from a group of its own."""
        if self.groups is None or not among.any():
            return 1
        alone = influence @ influence
        if alone < 1e-24:  # no sign of how alike they are: assume the worst
            return typical(np.bincount(self.groups[among]))
        return float(self.variance(influence) / alone)

    def weight_in(self, actual: bool, flagged: bool) -> float:
        """Give the weight of a further row in one cell of the confusion matrix."""

        def weight(actual: bool, flagged: bool) -> float:
            cell = (self.actual == actual) & (self.flagged == flagged)
            return typical(self.weights[cell])

        if seen := weight(actual, flagged):
            return seen
        # Rows may have been sampled by class, by flag or by both: the rest show how.
        same_class, same_flag = weight(actual, not flagged), weight(not actual, flagged)
        if same_class and same_flag and (neither := weight(not actual, not flagged)):
            return same_class * same_flag / neither
        return same_class or typical(self.weights)

    def mean(self, values: Any, among: Mask, worse: Pair, better: Pair) -> Estimate:
        """Estimate a mean, given a further row (value, weight) for either end."""
        if not among.any():
            return UNDEFINED
        values, weights = values[among].astype(float), self.weights[among]
        estimate, total = np.average(values, weights=weights), weights.sum()
        influence = np.zeros(len(among))
        influence[among] = weights * (values - estimate) / total
        design = self.design_effect(influence, among)
        # A further row in favour of each of two models.
        shift = design * max(abs(worse[0]), better[0]) * better[1] / total
        step = -special.ndtri(self.tail) * math.sqrt(2) * shift
        if self.groups is not None:  # few groups show their own variance only roughly
            design *= (self.student(among) / special.ndtri(self.tail)) ** 2
        least = min(values.min(), worse[0])
        span = (max(values.max(), better[0]) - least) or 1
        further = [((value - least) / span, w) for value, w in (worse, better)]
        hits = (values - least) / span
        ends = share_interval(hits, weights, self.tail, further[0], further[1], design)
        low, high = (least + span * end for end in ends)
        return Estimate(estimate, low, high, influence, step)

    def share(self, hits: Mask, among: Mask, worse: float, better: float) -> Estimate:
        """Estimate a share, given the weights of a further failure and success."""
        return self.mean(hits, among, (0, worse), (1, better))
