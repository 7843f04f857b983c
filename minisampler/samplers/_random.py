"""Random sampling: drop majority rows, or copy minority rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from minisampler._support.messages import check_range
from minisampler._support.types import Floats, Rows, Seed
from minisampler.samplers._base import Picker
from minisampler.samplers._kit.output import interpolated
from minisampler.samplers._kit.plan import Kept, Plan, copies
from minisampler.samplers._kit.settings import check_switch
from minisampler.samplers._smote import interpolate


def undersample(
    rows: Rows, n_keep: int, rng: RandomState, replace: bool = False
) -> Rows:
    """Choose which of a class's rows to keep."""
    return rng.choice(rows, n_keep, replace=replace)


def oversample(rows: Rows, n_new: int, rng: RandomState) -> Rows:
    """Choose which of a class's rows to copy; a row may be chosen many times."""
    return rng.choice(rows, n_new, replace=True)


def bandwidth(X: Floats, rows: Rows) -> Floats:
    """Return Silverman's kernel width for each column, from one class's spread."""
    n, d = X.shape
    return (4 / ((d + 2) * n)) ** (1 / (d + 4)) * X[rows].std(axis=0)


@dataclass(kw_only=True, eq=False, repr=False)
class RandomUnderSampler(Picker):
    """Drop rows of the larger classes at random.

    Parameters
    ----------
    sampling_strategy : str, float, dict or callable, default "auto"
        Which classes shrink to the size of the smallest: "not minority" (the same
        as "auto"), "majority", "not majority" or "all". Or the ratio of minority
        to majority rows to end with, a dict of the rows to end with in each
        class, or a function of y that returns such a dict.
    random_state : int, RandomState or Generator, optional
        The same integer gives the same rows.
    replacement : bool, default False
        Whether a row may be drawn more than once.

    Examples
    --------
    >>> from minisampler import RandomUnderSampler
    >>> X, y = [["a"], ["b"], ["c"], ["d"]], [0, 0, 0, 1]
    >>> RandomUnderSampler(random_state=0).fit_resample(X, y)
    ([['c'], ['d']], [0, 1])
    """

    sampling_strategy: Any = "auto"
    random_state: Seed = None
    replacement: bool = False

    _sampling_type = "under-sampling"
    _needs_numbers = False

    def _check(self, y: Rows) -> None:
        check_switch("replacement", self.replacement)

    def _plan(self, X: Any, y: Rows, rng: RandomState) -> Plan:
        kept = [np.flatnonzero(~np.isin(y, list(self._targets)))]
        for label, n_keep in self._targets.items():
            rows = np.flatnonzero(y == label)
            kept.append(undersample(rows, n_keep, rng, self.replacement))
        return {"undersampling": Kept(np.concatenate(kept))}


@dataclass(kw_only=True, eq=False, repr=False)
class RandomOverSampler(Picker):
    """Copy rows of the smaller classes at random.

    Parameters
    ----------
    sampling_strategy, random_state
        As for `SMOTE`.
    shrinkage : float or dict, optional
        Blur each copy with Gaussian noise: this many times Silverman's bandwidth
        for its class. A dict gives a value for each class. X must then be numeric,
        and ``provenance_`` names the row that was blurred.

    Examples
    --------
    >>> from minisampler import RandomOverSampler
    >>> RandomOverSampler().fit_resample([["a"], ["b"], ["c"]], [0, 0, 1])
    ([['a'], ['b'], ['c'], ['c']], [0, 0, 1, 1])
    """

    sampling_strategy: Any = "auto"
    random_state: Seed = None
    shrinkage: Any = None

    @property
    def _needs_numbers(self) -> bool:
        return self.shrinkage is not None

    @property
    def _takes_sparse(self) -> bool:
        return self.shrinkage is None

    def _read(self, X: Any, y: Any) -> tuple[Any, Any, Rows]:
        read, self.shrinkage_ = super()._read(X, y), self.shrinkage
        if self.shrinkage is not None:
            if not isinstance(self.shrinkage, Mapping):
                self.shrinkage_ = dict.fromkeys(self.sampling_strategy_, self.shrinkage)
            for label in self.sampling_strategy_:
                check_range(f"shrinkage[{label!r}]", self.shrinkage_.get(label))
        return read

    def _plan(self, X: Any, y: Rows, rng: RandomState) -> Plan:
        new = []
        for label, n_new in self._targets.items():
            rows = np.flatnonzero(y == label)
            new.append(copies(oversample(rows, n_new, rng)))
            if self.shrinkage is not None:
                width = self.shrinkage_[self._classes[label]] * bandwidth(X, rows)
                noise = rng.normal(0, width, (n_new, len(width)))
                new[-1] = new[-1]._replace(noise=noise)
        return {"oversampling": new}

    def _output(self, X: Any, table: Any, numbers: Any) -> Any:
        if self.shrinkage is None:
            return super()._output(X, table, numbers)
        # A blurred copy is a new row with a gap of zero, and noise.
        return interpolated(X, table, numbers, self._ledger, interpolate)
