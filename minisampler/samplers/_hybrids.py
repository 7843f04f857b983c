"""Hybrids that chain two simpler samplers."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.random import RandomState
from sklearn.base import clone

from minisampler._support.types import Mask, Matrix, Rows, Seed
from minisampler.samplers._base import Picker, minority_of
from minisampler.samplers._cleaning import EditedNearestNeighbours, TomekLinks
from minisampler.samplers._kit.plan import Kept, Plan
from minisampler.samplers._kit.settings import check_neighbours
from minisampler.samplers._random import undersample
from minisampler.samplers._smote import SMOTE, Interpolator, smote


def ru_smote(X: Matrix, minority: Mask, k: int, rng: RandomState) -> Plan:
    """Undersample the majority and SMOTE the minority until they meet halfway."""
    rows, halfway = np.flatnonzero(minority), len(minority) // 2
    kept = undersample(np.flatnonzero(~minority), halfway, rng)
    return {
        "undersampling": Kept(np.append(rows, kept)),
        "SMOTE": smote(X, rows, halfway - len(rows), k, rng),
    }


def smote_then_clean(X: Matrix, y: np.ndarray, grower: SMOTE, cleaner: Picker) -> Plan:
    """Clean SMOTE's output, in which the new rows follow the old, as in a plan."""
    cleaner.fit_resample(*grower.fit_resample(X, y))
    return {"SMOTE": grower._ledger.new, **cleaner._ledger.gone}


@dataclass(kw_only=True, eq=False, repr=False)
class RUSMOTE(Interpolator):
    """Undersample the majority at random, then SMOTE the minority up to meet it.

    The classes meet halfway, so the table keeps its size. For two classes only.

    Parameters
    ----------
    k_neighbors : int, default 5
        How many of a seed's nearest minority rows may be its partner.
    random_state : int, RandomState or Generator, optional
        The same integer gives the same rows.

    Examples
    --------
    >>> from minisampler import RUSMOTE, datasets
    >>> sampler = RUSMOTE(random_state=0)
    >>> X_new, y_new = sampler.fit_resample(*datasets.load("ecoli"))
    >>> sampler.stages_.to_numpy().tolist()
    [[259, 77], [168, 77], [168, 168]]
    """

    k_neighbors: int = 5
    random_state: Seed = None

    _two_classes_only = True

    def _check(self, y: Rows) -> None:
        check_neighbours("k_neighbors", self.k_neighbors, self._each_class(y))

    def _plan(self, X: Any, y: Rows, rng: RandomState) -> Plan:
        return ru_smote(X, minority_of(y), self.k_neighbors, rng)


@dataclass(kw_only=True, eq=False, repr=False)
class _SmoteThenClean(Interpolator):
    sampling_strategy: Any = "auto"
    random_state: Seed = None
    smote: SMOTE | None = None

    _cleaner: ClassVar[tuple[str, Any]]  # the second stage's parameter, and its class

    def _plan(self, X: Any, y: Rows, rng: RandomState) -> Plan:
        name, kind = self._cleaner
        defaults = {
            "smote": SMOTE(
                sampling_strategy=self.sampling_strategy, random_state=self.random_state
            ),
            name: kind(sampling_strategy="all", n_jobs=self.get_params()["n_jobs"]),
        }
        for stage, default in defaults.items():
            if not isinstance(given := getattr(self, stage), type(default) | None):
                raise ValueError(
                    f"{stage}={given!r} cannot be used here. Pass minisampler's "
                    f"{type(default).__name__}, or None."
                )
            setattr(self, f"{stage}_", default if given is None else clone(given))
        labels = pd.Index(self._classes).to_numpy()[y]
        return smote_then_clean(X, labels, *(getattr(self, f"{s}_") for s in defaults))


@dataclass(kw_only=True, eq=False, repr=False)
class SMOTEENN(_SmoteThenClean):
    """SMOTE, then edited nearest neighbours on every class, new rows included.

    ``removed_`` lists input rows only. New rows that editing deletes are counted in
    ``stages_``.

    Parameters
    ----------
    sampling_strategy, random_state
        As for `SMOTE`. They are ignored if `smote` is given.
    smote : SMOTE, optional
        The first stage.
    enn : EditedNearestNeighbours, optional
        The second stage; by default with ``sampling_strategy="all"``.
    n_jobs : int, optional
        As for `TomekLinks`. It is ignored if `enn` is given.

    Attributes
    ----------
    smote_, enn_
        The two stages, as fitted.

    Examples
    --------
    >>> from minisampler import SMOTEENN, datasets
    >>> sampler = SMOTEENN(random_state=0)
    >>> X_new, y_new = sampler.fit_resample(*datasets.load("ecoli"))
    >>> sampler.stages_.index.tolist()
    ['input', 'SMOTE', 'edited neighbours']
    """

    enn: EditedNearestNeighbours | None = None
    n_jobs: int | None = None

    _cleaner = "enn", EditedNearestNeighbours


@dataclass(kw_only=True, eq=False, repr=False)
class SMOTETomek(_SmoteThenClean):
    """SMOTE, then remove both ends of every Tomek link, new rows included.

    Parameters
    ----------
    sampling_strategy, random_state, smote, n_jobs
        As for `SMOTEENN`.
    tomek : TomekLinks, optional
        The second stage; by default with ``sampling_strategy="all"``.

    Attributes
    ----------
    smote_, tomek_
        The two stages, as fitted.

    Examples
    --------
    >>> from minisampler import SMOTETomek, datasets
    >>> sampler = SMOTETomek(random_state=0)
    >>> X_new, y_new = sampler.fit_resample(*datasets.load("ecoli"))
    >>> sampler.stages_.index.tolist()
    ['input', 'SMOTE', 'Tomek link']
    """

    tomek: TomekLinks | None = None
    n_jobs: int | None = None

    _cleaner = "tomek", TomekLinks
