"""Score a model's test rows by every measure of the study."""

from typing import NamedTuple

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

import minisampler as ms

MEASURES = ["roc_auc", "average_precision", "brier", "skill", "skill_calibrated"]
MEASURES += ["f1", "f1_tuned", "g_mean", "g_mean_tuned"]


class Scored(NamedTuple):
    """Held-out rows: their labels, their scores and their weights."""

    y: np.ndarray
    p: np.ndarray
    weight: np.ndarray


def measure(inner: Scored, test: Scored) -> dict[str, float]:
    """Choose the thresholds and the calibration on `inner`, and score `test`."""
    y, p, weight = test
    prevalence = np.average(y, weights=weight)
    brier, calibrated = (
        np.average((y - q) ** 2, weights=weight) for q in (p, _platt(inner, p))
    )
    found = {
        "roc_auc": ms.roc_auc(y, p, sample_weight=weight),
        "average_precision": ms.average_precision(y, p, sample_weight=weight),
        "brier": brier,
        "skill": 1 - brier / (prevalence * (1 - prevalence)),
        "skill_calibrated": 1 - calibrated / (prevalence * (1 - prevalence)),
    }
    for metric in ("f1", "g_mean"):
        best = ms.best_threshold(*inner[:2], metric=metric, sample_weight=inner.weight)
        for name, cut in {metric: 0.5, f"{metric}_tuned": best}.items():
            counts = ms.confusion(y, p >= cut, sample_weight=weight)
            found[name] = getattr(counts, metric)
    return found


def _platt(inner: Scored, p: np.ndarray) -> np.ndarray:
    """Recalibrate `p` by a logistic regression on the logit of the inner scores."""
    seen, new = (logit(q.clip(0.001, 0.999))[:, None] for q in (inner.p, p))
    model = LogisticRegression(tol=1e-8, max_iter=1000)
    return model.fit(seen, inner.y, sample_weight=inner.weight).predict_proba(new)[:, 1]
