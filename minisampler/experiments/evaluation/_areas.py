"""ROC AUC and average precision, with intervals on the logit scale.

A variance shows only the mistakes that the test set holds, and a small one may lack the
worst. So each low end also allows for a mistake of a kind that the test did not meet.
"""

import numpy as np

from minisampler._support.types import Floats
from minisampler.experiments.evaluation._held_out import UNDEFINED, Estimate, HeldOut
from minisampler.metrics._curves import placements
from minisampler.metrics._intervals import logit_interval

_UNSHARED = 1 / 3  # of such mistakes, for a rival would make most of them too


def roc_area(rows: HeldOut) -> Estimate:
    """DeLong's interval: a row's influence is its placement less the mean."""
    actual, scores, weights = rows.actual, rows.scores, rows.weights
    if actual.all() or not actual.any():
        return UNDEFINED
    influence = np.zeros(len(actual))
    for own, sign in (~actual, -1), (actual, 1):
        placed = placements(sign * scores[own], sign * scores[~own], weights[~own])
        area = float(np.average(placed, weights=weights[own]))
        n = rows.sources(own)
        influence[own] = weights[own] * (placed - area) / weights[own].sum()
        influence[own] *= np.sqrt(n / max(n - 1, 1))  # as a sample's variance has n - 1
    low, high = logit_interval(area, margin(rows, influence))
    # The rule of three: n rows may lack a kind that makes up 3/n of their class.
    # About such rows the model may only be guessing.
    unmet = 1 - (2 * rows.tail) ** (1 / _rarer(rows, influence))
    guessed = area + unmet * (0.5 - area)
    beyond = max(low - guessed, guessed - high, 0) * _UNSHARED
    return Estimate(area, min(low, guessed), max(high, guessed), influence, beyond)


def precision_area(rows: HeldOut) -> Estimate:
    """The logit interval for average precision, its variance by the delta method."""
    actual, weights = rows.actual, rows.weights
    if actual.all() or not actual.any():
        return UNDEFINED
    cuts = np.unique(rows.scores[actual])  # recall rises only at these
    reached = np.searchsorted(cuts, rows.scores, "right")  # how many each row reaches
    found = np.bincount(reached, weights * actual)[1:]
    tp = np.cumsum(found[::-1])[::-1]
    flags = np.cumsum(np.bincount(reached, weights)[:0:-1])[::-1]
    rises, precision = found / tp[0], tp / flags
    area = float(np.average(precision, weights=found))

    # A row moves the precision at each cut that it reaches; a positive adds its own.
    gain = np.append(0, np.cumsum(rises * (1 - precision) / flags))
    gain[1:] += (precision - area) / tp[0]
    loss = np.append(0, np.cumsum(rises * precision / flags))
    influence = weights * np.where(actual, gain[reached], -loss[reached])
    low, high = logit_interval(area, margin(rows, influence))
    if low == high:  # every positive is ahead of every negative
        low = area * (2 * rows.tail) ** (1 / _rarer(rows, influence))
    # One more negative, above every positive.
    alarm = rows.weight_in(False, True) * rows.design_effect(influence, actual)
    fall = area - rises @ (tp / (flags + alarm))
    low = max(area - np.hypot(area - low, fall), 0)
    return Estimate(area, low, high, influence, fall * _UNSHARED)


def margin(rows: HeldOut, influence: Floats) -> float:
    """Multiply a standard error by Student's t, for the rarer class."""
    return rows.student(rows.actual, ~rows.actual) * np.sqrt(rows.variance(influence))


def _rarer(rows: HeldOut, influence: Floats) -> float:
    """Count the independent rows of equal weight that the rarer class is worth."""
    sizes = []
    for own in rows.actual, ~rows.actual:
        weights = rows.weights[own]
        design = rows.design_effect(influence * own, own)
        sizes.append(weights.sum() ** 2 / (weights @ weights) / design)
    return float(min(sizes))
