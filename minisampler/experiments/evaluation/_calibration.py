"""Can the scores be read as chances? A logistic regression on their logit says."""

import numpy as np
from scipy import optimize, special

from minisampler._support.types import Floats
from minisampler.experiments.evaluation._areas import margin
from minisampler.experiments.evaluation._held_out import UNDEFINED, Estimate, HeldOut


def calibration_of(rows: HeldOut) -> dict[str, Estimate]:
    """Give the intercept with the slope held at 1, and the slope with both free."""
    found = {"intercept": UNDEFINED, "slope": UNDEFINED}
    inside = rows.scores[(rows.scores > 0) & (rows.scores < 1)]
    if not (rows.are_probabilities and len(inside)):
        return found
    # 0 and 1 have no logit. They count as half way from there to the nearest score.
    least, most = inside.min() / 2, (1 + inside.max()) / 2
    logits = special.logit(rows.scores.clip(max(least, 1e-300), min(most, 1 - 2e-16)))
    ones = np.ones((len(logits), 1))
    found["intercept"] = _last_coefficient(rows, ones, logits)
    positives, negatives = logits[rows.actual], logits[~rows.actual]
    # If the classes do not overlap, a steeper slope always fits better.
    if positives.min() < negatives.max() and negatives.min() < positives.max():
        found["slope"] = _last_coefficient(rows, np.c_[ones, logits], 0 * logits)
    return found


def _last_coefficient(rows: HeldOut, X: Floats, offset: Floats) -> Estimate:
    """Fit by maximum likelihood. The interval is Wald's."""
    y, weights = rows.actual, rows.weights / rows.weights.sum()

    def loss_and_slope(beta: Floats) -> tuple[float, Floats]:
        z = X @ beta + offset
        loss = weights @ (np.logaddexp(0, z) - y * z)
        return loss, (weights * (special.expit(z) - y)) @ X

    def curvature(beta: Floats) -> Floats:
        p = special.expit(X @ beta + offset)
        return (X.T * (weights * p * (1 - p))) @ X

    beta = optimize.minimize(
        loss_and_slope,
        np.zeros(X.shape[1]),
        method="trust-exact",
        jac=True,
        hess=curvature,
        tol=1e-10,
    ).x
    inverse = np.linalg.pinv(curvature(beta))
    by_model = -special.ndtri(rows.tail) * np.sqrt(inverse[-1, -1] * weights.min())
    p = special.expit(X @ beta + offset)
    leverage = weights * p * (1 - p) * np.sum(X @ inverse * X, axis=1)
    # A fit bends towards its weightiest rows, which hides part of their errors (HC3).
    influence = weights * (y - p) * (X @ inverse[-1]) / np.maximum(1 - leverage, 1e-6)
    reach = max(by_model, margin(rows, influence))  # the sandwich suits a wrong model
    return Estimate(beta[-1], beta[-1] - reach, beta[-1] + reach)
