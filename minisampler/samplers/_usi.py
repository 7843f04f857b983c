"""USI (Zhang, Hu and Wu): USMOTE where density is uneven, IS where it is even."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from minisampler._support.messages import check_choice, check_range
from minisampler._support.types import Floats, Mask, Rows, Seed
from minisampler.samplers._base import minority_of
from minisampler.samplers._borderline import label_rows
from minisampler.samplers._is_under import BALL_RULES, is_undersample
from minisampler.samplers._kit.neighbours import Neighbours, distance
from minisampler.samplers._kit.plan import Plan
from minisampler.samplers._kit.settings import check_neighbours, check_switch
from minisampler.samplers._smote import Interpolator
from minisampler.samplers._usmote import measured, usmote


def usi(
    X: Floats, minority: Mask, settings: "USI", rng: RandomState
) -> tuple[Plan, dict[str, Any]]:
    """Plan what to add and remove, and report what was found on the way."""
    k, m = settings.k_neighbors, settings.m_neighbors
    search = Neighbours(X)
    near = search.nearest(np.arange(len(X)), max(k, m))  # each row's, nearest first

    # Steps 1 and 2. Each row's density, and how much its neighbours' densities vary.
    densities = density(distances_to(X, near[:, :k]))
    v = variation(densities, near[:, :k])

    # Step 3. A row is sparse if its V is above the cut, and dense otherwise.
    # The cut is cv_threshold ("cv" is V) or else a quantile: by default, the median.
    given = settings.cv_threshold
    cut = float(np.quantile(v, settings.cv_quantile) if given is None else given)
    sparse = v > cut

    # Step 4. Noise, border or safe, by the other class's share of the m nearest.
    other_class = minority[near[:, :m]] != minority[:, None]
    examined = (sparse & minority) | (~sparse & ~minority)  # the rest get no label
    kinds = np.where(examined, label_rows(other_class), "")

    # Steps 5 and 6. In the sparse part, USMOTE adds minority rows and cleans up.
    alpha, clean = settings.alpha, settings.clean
    sparse_plan = usmote(X, minority, sparse, kinds, k, alpha, clean, rng)

    # Step 7. In the dense part, IS removes majority rows, labelling afresh each pass.
    size, rule, drop_safe = settings.ball_size, settings.ball_rule, settings.drop_safe
    dense_plan = is_undersample(
        search, minority, ~sparse, near[:, :m], size, rule, drop_safe, rng
    )

    # Step 8. Note the findings, and join the two plans. The caller trains the forest.
    found = dict(
        density_=densities, cv_=v, cv_threshold_=cut, sparse_=sparse, row_kind_=kinds
    )
    return sparse_plan | dense_plan, found


def distances_to(X: Floats, near: Rows) -> Floats:
    """Return a line for each row, with its distance to each of its neighbours."""
    rows = np.arange(len(X))
    return np.array([distance(X, rows, neighbour) for neighbour in near.T]).T


def density(distances: Floats) -> Floats:
    """Return 1 / the mean distance from each row to its neighbours."""
    mean = distances.mean(axis=1)  # a line for each row, with its k distances
    # A repeated row can have a mean of zero. It gets the smallest of the other means.
    smallest = min(mean[mean > 0], default=1.0)
    return 1 / np.maximum(mean, smallest)


def variation(densities: Floats, near: Rows) -> Floats:
    """Return V: the standard deviation over the mean of the neighbours' densities."""
    around = densities[near]  # a line for each row, with its k neighbours' densities
    v = around.std(axis=1) / around.mean(axis=1)
    return v.round(12)  # so that rounding error cannot split equal values


@dataclass(kw_only=True, eq=False, repr=False)  # writes __init__, and no more
class USI(Interpolator):
    """Split the rows by unevenness of density; oversample one part, thin the other.

    A row is *sparse* if V, the coefficient of variation of its neighbours'
    densities, is above a cut, and *dense* otherwise. `USMOTE` runs on the sparse
    rows and `ISUnderSampler` on the dense rows. No minority row is removed, and
    the classes seldom end level: see ``stages_``. For two classes only. In the names
    below, "cv" is V, and has nothing to do with cross-validation.

    Parameters
    ----------
    k_neighbors : int, default 5
        How many neighbours give a row its density and its V, and how many in each
        class may be a seed's partner.
    m_neighbors, alpha, clean, scale, random_state
        As for `USMOTE`, which is steps 4 to 6.
    ball_size, ball_rule, drop_safe
        As for `ISUnderSampler`, which is step 7.
    cv_quantile : float, default 0.5
        The cut is this quantile of V.
    cv_threshold : float, optional
        The cut itself, in place of the quantile.

    Attributes
    ----------
    density_, cv_ : ndarray of float
        Each input row's density, and its V.
    cv_threshold_ : float
        The cut that was used.
    sparse_ : ndarray of bool
        Whether each input row is sparse.
    row_kind_ : ndarray of str
        "noise", "border" or "safe" for sparse minority and dense majority rows; ""
        for the others.

    Examples
    --------
    >>> from minisampler import USI, datasets
    >>> sampler = USI(random_state=0)
    >>> X_new, y_new = sampler.fit_resample(*datasets.load("ecoli"))
    >>> sampler.stages_.index.tolist()
    ['input', 'USMOTE', 'cleaning', 'IS noise', 'IS border', 'IS safe']
    >>> int(sampler.sparse_.sum())
    168
    """

    k_neighbors: int = 5
    m_neighbors: int = 5
    cv_quantile: float = 0.5
    cv_threshold: float | None = None
    alpha: float = 0.7
    clean: bool = True
    ball_size: int = 10
    ball_rule: str = "majority"
    drop_safe: bool = False
    scale: bool = True
    random_state: Seed = None

    _two_classes_only = True
    _takes_sparse = False  # SciPy's sparse matrices, which are not our sparse rows

    def _check(self, y: Rows) -> None:
        check_neighbours("k_neighbors", self.k_neighbors, self._each_class(y))
        check_neighbours("m_neighbors", self.m_neighbors, self._whole_table(y))
        check_neighbours("ball_size", self.ball_size, self._whole_table(y))
        check_range("cv_quantile", self.cv_quantile, 0, 1)
        if self.cv_threshold is not None:
            check_range("cv_threshold", self.cv_threshold, -np.inf, np.inf)
        check_range("alpha", self.alpha, 0, 1)
        check_choice("ball_rule", self.ball_rule, BALL_RULES)
        check_switch("clean", self.clean)
        check_switch("drop_safe", self.drop_safe)

    def _plan(self, X: Any, y: Rows, rng: RandomState) -> Plan:
        X = measured(X, self.scale)
        self._warn_of_ties(X, y, self.m_neighbors)
        plan, found = usi(X, minority_of(y), self, rng)
        for name, value in found.items():
            setattr(self, name, value)  # self.density_, self.sparse_ and the rest
        return plan
