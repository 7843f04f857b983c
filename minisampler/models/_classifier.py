"""A sampler and a classifier as one estimator, so that only training rows resample."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from minisampler.models._kit.resampled import (
    follow_weights,
    inherit_weight_requests,
    resample,
    rows_that_count,
    warn_of_inner_validation,
    weight_name,
)


def _classifier_has(method: str) -> Callable[[Any], bool]:
    return lambda self: hasattr(getattr(self, "classifier_", self.classifier), method)


class ResampledClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """A classifier that resamples the rows it is fitted on, and no others.

    Cross-validation calls `fit` with training rows alone, so nothing made from a
    test row can reach the classifier. It works wherever scikit-learn takes a
    classifier; a grid search reaches inside with names such as
    ``sampler__k_neighbors`` and ``classifier__max_depth``.

    Parameters
    ----------
    sampler : object with ``fit_resample``, or None
        Applied in `fit`. None leaves the rows as they are, which gives a grid
        search its baseline.
    classifier : scikit-learn classifier
        Fitted on the sampler's output.
    scaler : scikit-learn scaler, optional
        Scales the numbers for the sampler's distances alone. It is undone afterwards,
        so the classifier learns, and predicts, in the table's own units.

    Attributes
    ----------
    sampler_, classifier_
        The fitted copies. ``sampler_.provenance_`` traces the training rows, by their
        positions among those whose weight is not zero.
    classes_ : ndarray
        The labels, in the order of the columns of `predict_proba`.

    Notes
    -----
    Resampling changes the prevalence that the classifier sees, and so inflates its
    probabilities for the minority: see `correct_prior`.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from minisampler import RandomOverSampler, ResampledClassifier
    >>> X, y = [[0], [1], [2], [3], [4], [5]], [0, 0, 0, 0, 0, 1]
    >>> model = ResampledClassifier(RandomOverSampler(), LogisticRegression())
    >>> model.fit(X, y).predict([[1], [5]]).tolist()
    [0, 1]
    """

    scaler: Any = None

    def __init__(self, sampler: Any, classifier: Any, *, scaler: Any = None) -> None:
        self.sampler = sampler
        self.classifier = classifier
        self.scaler = scaler

    def fit(self, X: Any, y: Any, sample_weight: Any = None, **others: Any) -> Self:
        """Resample the rows, then fit the classifier.

        A ``sample_weight`` follows its rows: a kept row keeps its weight, and a new
        row's is interpolated as its values are. A row of weight zero is dropped first.
        """
        X, y, weights = self._check(X, y, sample_weight, others)
        X, y, weights = self._resample(X, y, weights)  # the sampler runs here alone
        self.classifier_ = clone(self.classifier).fit(X, y, **self._named(weights))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Predict a label for every row. Nothing is resampled."""
        return self._fitted().predict(X)

    @available_if(_classifier_has("predict_proba"))
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the classifier's probabilities, a column for each class."""
        return self._fitted().predict_proba(X)

    @available_if(_classifier_has("decision_function"))
    def decision_function(self, X: Any) -> np.ndarray:
        """Return the classifier's raw scores."""
        return self._fitted().decision_function(X)

    @property
    def classes_(self) -> np.ndarray:
        """The labels seen in `fit`."""
        return self._fitted().classes_

    @property
    def n_features_in_(self) -> int:
        """The number of columns seen in `fit`."""
        return self._fitted().n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The names of the columns seen in `fit`, if they had names."""
        return self._fitted().feature_names_in_

    def get_metadata_routing(self) -> Any:
        """Ask for ``sample_weight`` as the classifier does, unless told otherwise."""
        return inherit_weight_requests(super().get_metadata_routing(), self.classifier)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if isinstance(self.classifier, BaseEstimator):
            inner = get_tags(self.classifier).input_tags
            tags.input_tags.sparse = inner.sparse
            tags.input_tags.allow_nan = inner.allow_nan
        return tags

    def _fitted(self) -> Any:
        check_is_fitted(self, "classifier_")
        return self.classifier_

    def _resample(self, X: Any, y: Any, weights: Any) -> tuple[Any, Any, Any]:
        self.sampler_ = clone(self.sampler, safe=False)
        if self.sampler_ is None:
            return X, y, weights
        before = len(y)
        X, y = resample(self.sampler_, X, y, self.scaler)
        weights = follow_weights(weights, self.sampler_)
        warn_of_inner_validation(self.classifier, self.sampler_, before, len(y))
        return X, y, weights

    def _named(self, weights: Any) -> dict[str, Any]:
        return {} if weights is None else {weight_name(self.classifier): weights}

    def _check(self, X: Any, y: Any, weights: Any, others: dict) -> tuple[Any, ...]:
        if given := [name for name, value in others.items() if value is not None]:
            raise ValueError(
                f"ResampledClassifier.fit does not take {', '.join(given)}: the "
                "sampler adds and removes rows, and only sample_weight can follow them."
            )
        if isinstance(self.sampler, type):
            raise ValueError(
                f"sampler is a class. Add its brackets: {self.sampler.__name__}()."
            )
        if self.sampler is not None and not hasattr(self.sampler, "fit_resample"):
            raise ValueError(
                f"sampler={self.sampler!r} has no fit_resample method. The sampler "
                "comes first: ResampledClassifier(SMOTE(), RandomForestClassifier())."
            )
        if weights is None:
            return X, y, None
        return rows_that_count(X, y, weights, self.sampler, self.classifier)
