"""What a comparison is for, and how a method's answers are marked."""

import warnings
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from joblib import wrap_non_picklable_objects
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import UndefinedMetricWarning

from minisampler._support.checks import positive_mask
from minisampler._support.messages import check_choice, warn
from minisampler._support.spelling import key
from minisampler._support.types import Floats
from minisampler.experiments._trivial import rules_to_beat
from minisampler.experiments.comparison._rows import Facts
from minisampler.metrics import (
    average_precision,
    best_threshold,
    confusion,
    confusion_matrix,
    roc_auc,
)
from minisampler.metrics._goals import as_objective

OF_DECISIONS = ("g_mean", "f1", "precision", "recall")
OF_SCORES = ("roc_auc", "average_precision", "brier")
_OF_ALL_CLASSES = ("g_mean", "accuracy", "balanced_accuracy", "mcc")
_AVERAGED = ("f1", "precision", "recall", "specificity", "fpr", "fnr")
_MOST_CLASSES = 20  # more whole numbers than this, some of them lone, are amounts


class Goal(NamedTuple):
    """What the methods are ranked by, and what a threshold is chosen for."""

    metric: Any  # "cost", a metric's name, or a function
    positive: Any  # None if there are many classes
    tuning: dict[str, Any]  # the metric and limits to give `best_threshold`

    @property
    def column(self) -> str:
        """The column of scores that holds the metric."""
        return "metric" if callable(self.metric) else self.metric

    @property
    def columns(self) -> list[str]:
        """Every column of scores; a limit, such as max_flagged, adds its own."""
        limited = [name[4:] for name in self.tuning if name != "metric"]
        cost = (
            ["cost"]
            if self.positive is not None and "metric" not in self.tuning
            else []
        )
        return list(
            dict.fromkeys([*OF_DECISIONS, *OF_SCORES, self.column, *cost, *limited])
        )


def choose_goal(
    y: np.ndarray, pos_label: Any, metric: Any, limits: dict[str, Any], facts: Facts
) -> Goal:
    """Check the labels, the metric and the limits, and find the positive class."""
    priced, of_scores = (
        "fp_cost" in facts,
        isinstance(metric, str) and metric in OF_SCORES,
    )
    if priced and not (metric is None or of_scores):
        raise ValueError("A threshold serves one goal. Pass metric or costs, not both.")
    if not (metric is None or of_scores):
        as_objective(metric)
    counts = pd.Series(y).value_counts()
    _check_classes(counts)
    if len(counts) > 2 and pos_label is None and not priced and not limits:
        if not (metric is None or callable(metric)):
            known = _OF_ALL_CLASSES + _AVERAGED + OF_SCORES
            check_choice("With many classes, metric", metric, known)
        return Goal("balanced_accuracy" if metric is None else metric, None, {})

    actual = positive_mask(y, pos_label)
    if actual.all() or not actual.any():
        raise ValueError(
            f"Every row of y is {y[:1].tolist()[0]!r}, and a comparison needs "
            "two classes. Check how the target was made."
        )
    if limits:  # refuse those that even a perfect order of the rows could not meet
        weights = facts.get("sample_weight", np.ones(len(y)))
        perfect = actual + np.linspace(0, 0.5, len(y))
        best_threshold(actual, perfect, metric="tp", sample_weight=weights, **limits)
        if isinstance(count := limits.get("max_flagged"), Integral):
            limits = limits | {"max_flagged": float(min(1, count / weights.sum()))}
    usual = "precision" if "min_recall" in limits else "recall" if limits else "g_mean"
    aim = usual if metric is None or of_scores else metric
    aim = wrap_non_picklable_objects(aim) if callable(aim) else aim  # saves a lambda
    metric = ("cost" if priced else usual) if metric is None else metric
    return Goal(
        metric, y[actual][:1].tolist()[0], limits | ({} if priced else {"metric": aim})
    )


def trivial_rule(y: np.ndarray, facts: Facts, goal: Goal) -> tuple[str, Any]:
    """Name and make the cheaper rule that needs no model, of those the limits allow."""
    actual, weights = y == goal.positive, facts.get("sample_weight", 1)
    misses, alarms = actual * facts["fn_cost"], ~actual * facts["fp_cost"]
    costs = np.sum(weights * misses), np.sum(weights * alarms)
    everybody = rules_to_beat(*costs, goal.tuning)[0] == "all"
    label = y[actual == everybody][:1]
    name = "flag everybody" if everybody else "flag nobody"
    return name, DummyClassifier(strategy="constant", constant=label.tolist())


def measure(
    model: Any,
    y: np.ndarray,
    predicted: np.ndarray,
    scores: Floats | None,
    facts: Facts,
    goal: Goal,
) -> dict[str, Any]:
    """Mark a model's labels and scores, by every metric that its output allows."""
    weights, many = facts.get("sample_weight"), goal.positive is None
    counts: Any = (
        confusion_matrix(y, predicted, sample_weight=weights)
        if many
        else confusion(y, predicted, pos_label=goal.positive, sample_weight=weights)
    )
    found = {}
    if "fp_cost" in facts:
        price = np.where(y == goal.positive, facts["fn_cost"], facts["fp_cost"])
        found["cost"] = np.average(price * (predicted != y), weights=weights)
    with warnings.catch_warnings(action="ignore", category=UndefinedMetricWarning):
        for name in set(goal.columns) - {*OF_SCORES, "cost"}:  # 0/0 counts as 0
            if name == "flagged":
                found[name] = np.average(predicted == goal.positive, weights=weights)
            elif name == "metric":
                found[name] = as_objective(goal.metric)(counts)
            else:
                averaged = many and name in _AVERAGED
                found[name] = (
                    counts.average(name) if averaged else getattr(counts, name)
                )
    if scores is None:
        return found
    if (scores == scores[0]).all() and not isinstance(model[-1], DummyClassifier):
        warn(
            "Every test row got the same score, so the model ranks nothing. It may "
            "have had too few rows to learn from, as boosting can after undersampling."
        )

    pairs = [  # each class against the rest, or the positive class alone
        (y == label, score)
        for label, score in zip(model.classes_, scores.T, strict=True)
        if many or label == goal.positive
    ]
    for area in roc_auc, average_precision:
        found[area.__name__] = np.mean([area(*p, sample_weight=weights) for p in pairs])
    if hasattr(model, "predict_proba"):
        squares = sum((score - actual) ** 2 for actual, score in pairs)
        found["brier"] = np.average(squares, weights=weights)
    return found


def _check_classes(counts: pd.Series) -> None:
    """Refuse amounts, and a class that a stray space or capital has split in two."""
    labels = counts.index
    if labels.dtype.kind in "iuf" and len(labels) > 2:
        scattered = len(labels) > _MOST_CLASSES and (counts == 1).any()
        if scattered or (labels % 1 != 0).any():
            raise ValueError(
                f"y is a number, with {len(labels):,} values from {labels.min():g} to "
                f"{labels.max():g}, and compare is for classes. Cut it, as in y >= "
                "limit, or see chapter 19 on rare values of a numeric target."
            )
    seen: dict[Any, Any] = {}
    for label in sorted(labels, key=str) if len(labels) > 2 else ():
        if (other := seen.setdefault(key(label), label)) is not label:
            raise ValueError(
                f"y holds both {other!r} and {label!r}. Spell each class one way; if "
                "they are two classes, rename one."
            )
