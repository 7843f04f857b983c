"""Hold the boosting libraries to what Chapter 17 says of their class weights."""

import warnings
from functools import partial

import numpy as np
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from xgboost import XGBClassifier

W = 20
y = np.repeat([0, 1], [100 * W, 100])
X = np.random.default_rng(0).normal(y[:, None], size=(len(y), 3))
X = X.round()  # so few values that row weights cannot move XGBoost's bins

# Each starts from a probability of a half and uses every row, so that two ways of
# spelling a weight can be compared tree for tree.
xgboost = partial(XGBClassifier, n_estimators=5, base_score=0.5)
lightgbm = partial(LGBMClassifier, n_estimators=5, boost_from_average=False, verbose=-1)
catboost = partial(
    CatBoostClassifier,
    iterations=5,
    bootstrap_type="No",
    verbose=False,
    allow_writing_files=False,
)


def weighs_positives(library, weight, **options):
    """Say whether the options give the model that row weights give."""
    spelt = library(**options).fit(X, y)
    by_row = library().fit(X, y, sample_weight=np.where(y, weight, 1))
    return np.allclose(spelt.predict_proba(X), by_row.predict_proba(X), atol=1e-4)


for library in xgboost, lightgbm, catboost:
    assert weighs_positives(library, W, scale_pos_weight=W), library
    assert not weighs_positives(library, 1, scale_pos_weight=W), library
assert weighs_positives(lightgbm, W, is_unbalance=True)
assert weighs_positives(catboost, W, class_weights=[1, W])
assert weighs_positives(catboost, W, auto_class_weights="Balanced")

# The two traps.
with warnings.catch_warnings(record=True, action="always") as caught:
    assert weighs_positives(xgboost, 1, class_weight={0: 1, 1: W})
assert any("class_weight" in str(warning.message) for warning in caught)
assert weighs_positives(lightgbm, W * W, class_weight={0: 1, 1: W}, scale_pos_weight=W)
