"""One fold of a comparison: learn from the training rows, and score the rest."""

import warnings
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from minisampler._support.tables import take
from minisampler.experiments.comparison._columns import NEW_CATEGORY
from minisampler.experiments.comparison._prepare import way_to_learner
from minisampler.experiments.comparison._rows import COSTS, Facts, facts_of
from minisampler.experiments.comparison._scoring import Goal, measure
from minisampler.experiments.comparison._splits import Split

#: Classifiers whose `predict` is known to give the class with the highest score.
_PREDICT_THE_LIKELIEST = {
    *("Pipeline", "ResampledClassifier", "LogisticRegression"),
    *("RandomForestClassifier", "HistGradientBoostingClassifier", "LGBMClassifier"),
}


class FoldScores(NamedTuple):
    """A method's scores on one fold, each from a model that did not see the row.

    `Comparison` describes the fields.
    """

    test: pd.Series | pd.DataFrame | None
    tuning: pd.Series | None
    threshold: float | None
    seconds: float


def run_fold(
    model: Any, X: Any, y: np.ndarray, facts: Facts, split: Split, goal: Goal
) -> dict[str, Any]:
    """Fit one method on a fold's training rows, and mark it on the test rows."""
    train, test = split
    # 1. A fresh copy prepares, resamples, fits and tunes, on the training rows alone.
    model, start = clone(model), perf_counter()
    model.fit(take(X, train, keep_index=True), y[train], **facts_of(facts, train))
    seconds = perf_counter() - start
    # 2. Only then does it see the test rows, and never their labels.
    known = facts_of(facts, test)
    predicted, scores = answers(model, take(X, test, keep_index=True), known)
    # 3. Mark its answers.
    marks = measure(model, y[test], predicted, scores, known, goal)
    return marks | {"fit_time": seconds, "held_out": kept(model, scores, split, goal)}


def answers(model: Any, X: Any, facts: Facts) -> tuple[np.ndarray, Any]:
    """Return a model's label for each row, and its scores if it gives any."""
    scored = hasattr(model, "predict_proba") or hasattr(model, "decision_function")
    scores: Any = model.class_scores(X) if scored else None
    parts = {type(part).__name__ for _, part in way_to_learner(model[-1])}
    if model.threshold is None and parts <= _PREDICT_THE_LIKELIEST:
        return model.classes_[scores.argmax(axis=1)], scores  # no need to ask twice
    return model.predict(X, **{n: facts[n] for n in COSTS if n in facts}), scores


def kept(model: Any, scores: Any, split: Split, goal: Goal) -> FoldScores:
    """Label the scores by their rows' positions in the whole table."""
    (train, test), method = split, model[-1]
    if scores is not None:
        scores = pd.DataFrame(scores, test, model.classes_.tolist())
        if goal.positive is not None:
            scores = scores.iloc[:, list(model.classes_).index(goal.positive)].copy()
    tuning = getattr(method, "tuning_scores_", None)
    tuning = tuning if tuning is None else pd.Series(tuning, train).dropna()
    threshold = getattr(method, "best_threshold_", None)
    return FoldScores(scores, tuning, threshold, model.fit_seconds_)


def try_fold(*arguments: Any) -> dict[str, Any]:
    """Call `run_fold`, but note any error and warnings, so that the run goes on."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        warnings.filterwarnings("ignore", NEW_CATEGORY)  # a fold is bound to meet some
        try:
            result = run_fold(*arguments)
        except Exception as error:
            result = {"failure": f"{type(error).__name__}: {error}"}
    return result | {"warning": list(dict.fromkeys(str(w.message) for w in caught))}
