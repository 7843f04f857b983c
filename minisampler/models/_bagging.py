"""Bagging in which every member is fitted on balanced rows of its own."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.random import RandomState
from sklearn.base import clone
from sklearn.metrics import accuracy_score
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import check_is_fitted, validate_data

from minisampler._support.messages import check_choice, listing, warn
from minisampler._support.tables import take
from minisampler._support.types import Floats, Rows
from minisampler.models._classifier import ResampledClassifier
from minisampler.models._kit.ensemble import (
    Ensemble,
    bag_size,
    grow_all,
    seeded,
    tree_fitter,
)
from minisampler.samplers._random import RandomUnderSampler


def draw_bag(rows_of: dict, sizes: dict, replace: bool, rng: RandomState) -> Rows:
    """Draw one member's rows, class by class."""
    bag = []
    for label, rows in rows_of.items():  # each class, with its row numbers
        if label in sizes:  # a class that is given no size is taken whole
            rows = rng.choice(rows, sizes[label], replace)
        bag.append(rows)
    return np.sort(np.concatenate(bag))


def class_sizes(rows_of: dict, strategy: Any) -> dict:
    """Say how many rows `RandomUnderSampler` would keep of each class it shrinks."""
    y = np.repeat(list(rows_of), [len(rows) for rows in rows_of.values()])
    sampler = RandomUnderSampler(sampling_strategy=strategy).fit(y[:, None], y)
    return sampler.sampling_strategy_


def grow_member(
    X: Any, y: Any, weights: Any, draw: Callable, model: Any, rng: RandomState
) -> tuple[Any, Rows]:
    """Fit one member of balanced bagging. `model` is a ResampledClassifier."""
    bag = draw(rng)  # 1. Bootstrap each class.
    extra = {} if weights is None else {"sample_weight": weights[bag]}
    model = seeded(model, rng).fit(take(X, bag), y[bag], **extra)  # 2. Balance. 3. Fit.
    return model.classifier_, bag


def grow_tree(
    weights: Floats, draw: Callable, fit_tree: Callable, rng: RandomState
) -> tuple[Any, Rows]:
    """Fit one tree of a balanced forest, which touches only its own rows."""
    bag = draw(rng)  # 1. Draw as many rows of each class as the smallest has.
    rows, times = np.unique(bag, return_counts=True)  # 2. Turn repeats into weights.
    return fit_tree(rows, times * weights[rows], rng), bag  # 3. Fit.


def vote(member: Any, X: Any, classes: np.ndarray) -> Floats:
    """Return a member's probability for each class, or failing that its verdict."""
    if not hasattr(member, "predict_proba"):
        return 1.0 * (member.predict(X)[:, None] == classes)
    return member.predict_proba(X) @ (member.classes_[:, None] == classes)


def out_of_bag(members: list, bags: list[Rows], X: Any, classes: np.ndarray) -> Floats:
    """Average each row's votes over the members whose bag did not hold it."""
    n_rows = X.shape[0]
    votes, voters = np.zeros((n_rows, len(classes))), np.zeros((n_rows, 1))
    for member, bag in zip(members, bags, strict=True):
        unseen = np.delete(np.arange(n_rows), bag)
        if len(unseen):
            votes[unseen] += vote(member, take(X, unseen), classes)
            voters[unseen] += 1
    return votes / np.where(voters > 0, voters, np.nan)  # a row in every bag gets NaN


class _Bagging(Ensemble):
    """Members that are fitted apart, and vote. A subclass says how one is grown."""

    oob_score: bool | Callable
    n_jobs: int | None
    random_state: Any

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the members. Rows carry their weights in; one of 0 is never drawn."""
        X, y, weights, rows_of = self._read(X, y, sample_weight)
        check_choice("bootstrap", self.bootstrap, [False, True])
        grow = self._grower(X, y, weights, rows_of)
        grown = grow_all(grow, self.n_estimators, self.random_state, self.n_jobs)
        self.estimators_, self.estimators_samples_ = map(list, zip(*grown, strict=True))
        if self.oob_score:
            self._score_out_of_bag(X, y)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Return the members' mean vote for each class; balancing inflates the rare."""
        X = self._table(X)
        threads = Parallel(self.n_jobs, require="sharedmem", return_as="generator")
        votes = threads(delayed(vote)(m, X, self.classes_) for m in self.estimators_)
        return sum(votes, np.zeros(1)) / len(self.estimators_)

    def _score_out_of_bag(self, X: Any, y: np.ndarray) -> None:
        votes = out_of_bag(self.estimators_, self.estimators_samples_, X, self.classes_)
        judged = ~np.isnan(votes[:, 0])
        lost = np.setdiff1d(self.classes_, y[judged]).tolist()
        metric = self.oob_score if callable(self.oob_score) else accuracy_score
        predicted = self.classes_[votes[judged].argmax(axis=1)]
        self.oob_decision_function_ = votes
        self.oob_score_ = np.nan if lost else metric(y[judged], predicted)
        if not judged.all():
            warn(
                f"{np.sum(~judged)} of {len(y)} rows were in every bag, so are NaN "
                "in oob_decision_function_"
                + (
                    f". So is oob_score_: no row of class {listing(lost)} is judged. "
                    "Set bootstrap=True, or cross-validate if the class is tiny."
                    if lost
                    else " and left out of oob_score_. Raise n_estimators."
                )
            )


@dataclass(repr=False, eq=False)
class BalancedBaggingClassifier(_Bagging):
    """Bagging in which a sampler balances each member's bootstrap sample.

    Parameters
    ----------
    estimator : scikit-learn classifier, optional
        What each member is. By default, a fully grown decision tree.
    n_estimators : int, default 10
        The number of members.
    max_samples : float or int, default 1.0
        The size of a bag before it is balanced: a share of the rows, or a number.
    bootstrap : bool, default True
        Whether a bag is drawn with replacement.
    oob_score : bool or callable, default False
        Whether to score each row by the members whose bag did not hold it. A
        function of ``(y_true, y_pred)``, such as `g_mean`, replaces accuracy.
    sampling_strategy, replacement
        As for `RandomUnderSampler`. A `sampler` uses its own, and a
        `sampling_strategy` other than "auto" replaces the sampler's.
    n_jobs : int, optional
        The number of threads. It does not change the result.
    random_state : int or RandomState, optional
        Seeds the bags, and each member's sampler and classifier.
    sampler : object with ``fit_resample``, optional
        Balances each bag. By default, `RandomUnderSampler`.

    Attributes
    ----------
    estimators_, estimators_samples_ : list
        The fitted classifiers, and the rows in each one's bag before balancing.
    oob_decision_function_ : ndarray of shape (n, classes)
        Out-of-bag votes. The sampler runs after the bag is drawn, so no judge has
        seen anything made from the row. A row that was in every bag has NaN.
    oob_score_ : float
        The accuracy of those votes, or NaN if some class has none.

    Notes
    -----
    Bags are drawn class by class, so none lacks the minority. imbalanced-learn's
    ``max_features``, ``bootstrap_features``, ``warm_start`` and ``verbose`` are left
    out; for random columns, set ``max_features`` on the tree.

    Examples
    --------
    >>> from minisampler import BalancedBaggingClassifier
    >>> X, y = [[0], [1], [2], [3], [8], [9]], [0, 0, 0, 0, 1, 1]
    >>> BalancedBaggingClassifier(random_state=0).fit(X, y).predict([[1], [7]]).tolist()
    [0, 1]
    """

    estimator: Any = None
    n_estimators: int = 10
    _: KW_ONLY
    max_samples: float = 1.0
    bootstrap: bool = True
    oob_score: bool | Callable = False
    sampling_strategy: Any = "auto"
    replacement: bool = False
    n_jobs: int | None = None
    random_state: Any = None
    sampler: Any = None

    def _learner(self) -> Any:
        return DecisionTreeClassifier() if self.estimator is None else self.estimator

    def _grower(self, X: Any, y: Any, weights: Any, rows_of: dict) -> Callable:
        share = bag_size(self.max_samples, len(y)) / len(y)
        sizes = {c: max(1, round(share * len(r))) for c, r in rows_of.items()}
        draw = partial(draw_bag, rows_of, sizes, self.bootstrap)
        sampler = self.sampler
        if sampler is None:
            sampler = RandomUnderSampler(replacement=self.replacement)
        model = clone(ResampledClassifier(sampler, self._learner()))
        if self.sampling_strategy != "auto":
            model.set_params(sampler__sampling_strategy=self.sampling_strategy)
        return partial(grow_member, X, y, weights, draw, model)


@dataclass(repr=False, eq=False)
class BalancedRandomForestClassifier(_Bagging):
    """A random forest in which each tree draws equally from every class.

    Parameters
    ----------
    n_estimators : int, default 100
        The number of trees.
    criterion, max_depth, min_samples_split, min_samples_leaf, max_features
        As for scikit-learn's ``RandomForestClassifier``. As there, a row that is
        drawn twice counts as one row of twice the weight.
    min_weight_fraction_leaf, max_leaf_nodes, min_impurity_decrease, ccp_alpha
        Likewise.
    monotonic_cst
        Likewise.
    sampling_strategy, replacement : default "all" and True
        Each tree's draw, as for `RandomUnderSampler`. By default it is a bootstrap
        sample of each class, of the size of the smallest.
    bootstrap : bool, default False
        Whether to take a further bootstrap sample from that draw.
    max_samples : float or int, optional
        The size of that further sample: a share of the draw, or a number of rows.
    oob_score, n_jobs, random_state
        As for `BalancedBaggingClassifier`. The default draw leaves out rows of every
        class, so `oob_score` does not need `bootstrap`.

    Attributes
    ----------
    estimators_, estimators_samples_, oob_decision_function_, oob_score_
        As for `BalancedBaggingClassifier`.

    Notes
    -----
    imbalanced-learn's ``class_weight``, ``warm_start`` and ``verbose`` are left out;
    to favour a class, use `sampling_strategy` or ``sample_weight``.

    Examples
    --------
    >>> from minisampler import BalancedRandomForestClassifier
    >>> X, y = [[0], [1], [2], [3], [8], [9]], [0, 0, 0, 0, 1, 1]
    >>> forest = BalancedRandomForestClassifier(random_state=0).fit(X, y)
    >>> forest.predict([[1], [7]]).tolist(), len(forest.estimators_samples_[0])
    ([0, 1], 4)
    """

    n_estimators: int = 100
    _: KW_ONLY
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: float = 1
    min_weight_fraction_leaf: float = 0.0
    max_features: Any = "sqrt"
    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    bootstrap: bool = False
    oob_score: bool | Callable = False
    sampling_strategy: Any = "all"
    replacement: bool = True
    n_jobs: int | None = None
    random_state: Any = None
    ccp_alpha: float = 0.0
    max_samples: float | None = None
    monotonic_cst: Any = None

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the trees' fall in impurity, on balanced rows."""
        check_is_fitted(self, "estimators_")
        total = np.sum([tree.feature_importances_ for tree in self.estimators_], axis=0)
        return total / (total.sum() or 1)

    def apply(self, X: Any) -> Rows:
        """Return the leaf that each row reaches, in a column for each tree."""
        X = self._table(X)
        return np.column_stack([tree.apply(X) for tree in self.estimators_])

    def _learner(self) -> Any:
        names = DecisionTreeClassifier().get_params().keys() & vars(self)
        return DecisionTreeClassifier(**{name: getattr(self, name) for name in names})

    def _table(self, X: Any, reset: bool = False) -> Any:
        if not reset:
            check_is_fitted(self, "estimators_")
        trees_take = {"dtype": np.float32, "ensure_all_finite": "allow-nan"}
        return validate_data(self, X, reset=reset, accept_sparse="csr", **trees_take)

    def _grower(self, X: Any, y: Any, weights: Any, rows_of: dict) -> Callable:
        if self.max_samples is not None and not self.bootstrap:
            raise ValueError("max_samples sizes a bootstrap. Set bootstrap=True too.")
        weights = np.ones(len(y)) if weights is None else weights
        sizes = class_sizes(rows_of, self.sampling_strategy)
        share = 1.0 if self.max_samples is None else self.max_samples

        def draw(rng: RandomState) -> Rows:
            bag = draw_bag(rows_of, sizes, self.replacement, rng)
            size = max(1, round(bag_size(share, len(bag))))
            return rng.choice(bag, size) if self.bootstrap else bag

        return partial(grow_tree, weights, draw, tree_fitter(self._learner(), X, y))
