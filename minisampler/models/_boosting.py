"""RUSBoost: AdaBoost in which every round learns from an undersample of its own."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.random import RandomState
from scipy.special import softmax
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from minisampler._support.messages import check_choice, check_range
from minisampler._support.tables import take
from minisampler._support.types import Floats, Mask
from minisampler.models._bagging import class_sizes, draw_bag
from minisampler.models._kit.ensemble import Ensemble, seeded


def weighted_error(wrong: Mask, weights: Floats, chances: Floats) -> float:
    """Count a member's mistakes by their weights and their chances of being drawn."""
    return np.average(wrong, weights=weights * chances)


def vote_weight(error: float, n_classes: int, learning_rate: float) -> float:
    """Return a member's alpha, which is 0 if it does no better than chance."""
    odds = (n_classes - 1) * (1 - error) / error
    return learning_rate * np.log(max(odds, 1))


def shift_weights(weights: Floats, wrong: Mask, alpha: float) -> Floats:
    """Make each mistake count exp(alpha) times as much, by shrinking the other rows."""
    shifted = np.where(wrong, weights, weights * np.exp(-alpha))
    return shifted.clip(1e-300)  # so that rounding never leaves a row with no weight


def rusboost(
    X: Any,
    y: Any,
    weights: Floats,
    draw: Callable,
    chances: Floats,
    learner: Any,
    settings: "RUSBoostClassifier",
    rng: RandomState,
) -> list[tuple[Any, float, float]]:
    """Return each member that beat chance, with its vote weight and its error."""
    members: list = []
    n_classes = len(np.unique(y))
    for _ in range(settings.n_estimators):
        weights = weights / weights.sum()
        bag = draw(rng)  # 1. Undersample, ignoring the weights.
        member = seeded(learner, rng)  # 2. Fit, heeding them.
        member.fit(take(X, bag), y[bag], sample_weight=weights[bag])
        wrong = member.predict(X) != y  # 3. Judge it on every row.
        error = weighted_error(wrong, weights, chances)
        if error == 0:
            return [*members, (member, 1.0, 0.0)]
        alpha = vote_weight(error, n_classes, settings.learning_rate)
        if alpha > 0:  # 4. Keep it, and turn the next member to its mistakes.
            members.append((member, alpha, error))
            weights = shift_weights(weights, wrong, alpha)
        elif members and settings.algorithm == "SAMME":  # no better than chance
            break
    return members


@dataclass(repr=False, eq=False)
class RUSBoostClassifier(Ensemble):
    """AdaBoost in which each member is fitted on a new random undersample.

    Parameters
    ----------
    estimator : scikit-learn classifier, optional
        What each member is; it must take ``sample_weight``. By default, a tree with
        one cut.
    n_estimators : int, default 50
        The number of rounds. A member that is no better than chance is dropped, and
        one that makes no mistake is the last: see ``len(estimators_)``.
    learning_rate : float, default 1.0
        Multiplies each member's weight in the vote.
    algorithm : {"balanced", "SAMME"}, default "balanced"
        How a member's error is measured. "balanced" counts each row by its weight
        times its chance of being drawn, so the classes count as they did when the
        member was fitted. "SAMME" is imbalanced-learn's rule: it counts by weight
        alone, and stops at a member that is no better than chance, which on skewed
        classes often comes within five rounds.
    sampling_strategy, replacement
        As for `RandomUnderSampler`.
    random_state : int or RandomState, optional
        Seeds each round's undersample and classifier.

    Attributes
    ----------
    estimators_, estimator_weights_, estimator_errors_
        The fitted classifiers, the weight of each in the vote, and its error.

    Notes
    -----
    Both rules weight the members as SAMME does, and both are AdaBoost if no row is
    dropped. The paper boosts with AdaBoost.M2, and counts rows by weight alone.
    imbalanced-learn's ``staged_`` methods are left out.

    Examples
    --------
    >>> from minisampler import RUSBoostClassifier
    >>> X, y = [[0], [1], [2], [3], [8], [9]], [0, 0, 0, 0, 1, 1]
    >>> RUSBoostClassifier(random_state=0).fit(X, y).predict([[1], [7]]).tolist()
    [0, 1]
    """

    estimator: Any = None
    _: KW_ONLY
    n_estimators: int = 50
    learning_rate: float = 1.0
    algorithm: str = "balanced"
    sampling_strategy: Any = "auto"
    replacement: bool = False
    random_state: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Boost. Weights are the first round's; a row of weight 0 is never drawn."""
        X, y, weights, rows_of = self._read(X, y, sample_weight)
        check_range("learning_rate", self.learning_rate, low=1e-12, high=1e12)
        check_choice("algorithm", self.algorithm, ["balanced", "SAMME"])
        if not has_fit_parameter(learner := self._learner(), "sample_weight"):
            raise ValueError(
                f"{type(learner).__name__} takes no sample_weight, which boosting "
                "needs. Choose another estimator, or use BalancedBaggingClassifier."
            )
        sizes = class_sizes(rows_of, self.sampling_strategy)
        draw = partial(draw_bag, rows_of, sizes, self.replacement)
        chances = np.ones(len(y))
        if self.algorithm == "balanced":
            for label, size in sizes.items():
                chances[y == label] = size / len(rows_of[label])
        weights = np.ones(len(y)) if weights is None else weights
        rng = check_random_state(self.random_state)
        if not (rounds := rusboost(X, y, weights, draw, chances, learner, self, rng)):
            raise ValueError(
                "No member did better than chance, so there is nothing to boost. Use "
                "a stronger estimator, such as DecisionTreeClassifier(max_depth=3)."
            )
        self.estimators_, alphas, errors = map(list, zip(*rounds, strict=True))
        self.estimator_weights_, self.estimator_errors_ = np.array([alphas, errors])
        return self

    @property
    def feature_importances_(self) -> Floats:
        """The members' importances, averaged with their weights in the vote."""
        check_is_fitted(self, "estimators_")
        each = [member.feature_importances_ for member in self.estimators_]
        return np.average(each, axis=0, weights=self.estimator_weights_)

    def decision_function(self, X: Any) -> Floats:
        """Return the weighted vote; with two classes, above 0 means the second."""
        votes = self._votes(X)
        return votes[:, 1] - votes[:, 0] if len(self.classes_) == 2 else votes

    def predict_proba(self, X: Any) -> Floats:
        """Return the vote squeezed into [0, 1]: a ranking, not true probabilities."""
        return softmax(self._votes(X) / (len(self.classes_) - 1), axis=1)

    def _votes(self, X: Any) -> Floats:
        """Add each member's weight to its class, and take it evenly from the rest."""
        X, against = self._table(X), -1 / (len(self.classes_) - 1)
        verdicts = (m.predict(X)[:, None] == self.classes_ for m in self.estimators_)
        alphas = self.estimator_weights_ / self.estimator_weights_.sum()
        pairs = zip(alphas, verdicts, strict=True)
        return sum((a * np.where(v, 1, against) for a, v in pairs), np.zeros(1))

    def _learner(self) -> Any:
        stump = DecisionTreeClassifier(max_depth=1)
        return stump if self.estimator is None else self.estimator
