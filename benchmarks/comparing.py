"""Time compare beside its peers, in one process: python -m benchmarks.comparing.

With one method the peer is scikit-learn's cross_validate, and with five it is an
imbalanced-learn pipeline for each. Both sides use the same five folds and metrics.
"""

import argparse
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from imblearn.metrics import geometric_mean_score
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import (
    StratifiedKFold,
    TunedThresholdClassifierCV,
    cross_validate,
)
from sklearn.preprocessing import StandardScaler

import minisampler as ms
from benchmarks.jobs import skewed_table
from benchmarks.run import seconds, traced

METHODS = ["none", "class weights", "tuned threshold", "RU", "SMOTE"]
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
LEARNERS = {
    "logistic regression": LogisticRegression(),
    "forest of 10 trees": RandomForestClassifier(10, random_state=0),
    "histogram boosting": HistGradientBoostingClassifier(random_state=0),
}


def with_categories(rows: int, levels: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Add three columns of categories to the numbers; the last has so many levels."""
    X, y = skewed_table(rows, 9)
    table, rng = pd.DataFrame(X).rename(columns=str), np.random.default_rng(0)
    for name, count in {"few": 3, "some": 16, "many": levels}.items():
        table[name] = pd.Categorical([f"c{n}" for n in rng.integers(count, size=rows)])
    return table, y


def ours(X: Any, y: np.ndarray, learner: Any, methods: int) -> pd.DataFrame:
    """Return each method's mean scores, from compare with its own choice of folds."""
    options: dict[str, Any] = {"cv": 5, "random_state": 0, "progress": False}
    return ms.compare(X, y, METHODS[:methods], classifier=learner, **options).means()


def peer(X: Any, y: np.ndarray, learner: Any, methods: int) -> pd.DataFrame:
    """Return the same from cross_validate. Only logistic regression is prepared for."""
    g_mean = make_scorer(geometric_mean_score)
    inner = StratifiedKFold(3, shuffle=True, random_state=0)
    linear = isinstance(learner, LogisticRegression)
    steps = [SimpleImputer(strategy="median"), StandardScaler()] * linear
    models = [
        make_pipeline(*steps, learner),
        make_pipeline(*steps, clone(learner).set_params(class_weight="balanced")),
        TunedThresholdClassifierCV(
            make_pipeline(*steps, learner), scoring=g_mean, cv=inner
        ),
        make_pipeline(*steps, RandomUnderSampler(random_state=0), learner),
        make_pipeline(*steps, SMOTE(random_state=0), learner),
    ]
    names = ["f1", "precision", "recall", "roc_auc", "average_precision"]
    scoring = {"g_mean": g_mean, "brier": "neg_brier_score"} | {n: n for n in names}
    if methods == 1:  # the least that a reader would ask for
        scoring = {"roc_auc": "roc_auc"}
    means = []
    for model in models[:methods]:
        found = cross_validate(model, X, y, cv=FOLDS, scoring=scoring)
        means.append({name: abs(found[f"test_{name}"].mean()) for name in scoring})
    return pd.DataFrame(means, METHODS[:methods])


def race(name: str, rows: int, methods: int, turns: int) -> str:
    """Time both sides, and see how far they differ on methods that draw no rows."""
    mixed = name == "histogram boosting"  # the one that takes categories as they are
    X, y = with_categories(rows, 100) if mixed else skewed_table(rows, 12)
    calls = [partial(side, X, y, LEARNERS[name], methods) for side in (ours, peer)]
    gap = (calls[0]() - calls[1]()).loc[METHODS[:methods][:2]].abs().max(axis=None)
    times = [[seconds(call, 0)[0] for call in calls] for _ in range(turns)]
    a, b = map(median, zip(*times, strict=True))
    name += ", 3 columns of categories" * mixed
    return f"| {name} | {rows:,} | {methods} | {a:.2f} | {b:.2f} | {gap:.0e} |"


def growth(name: str, rows: int) -> str:
    """Measure a table with a category for every ten rows, and one a tenth the size."""
    cells = []
    for size in rows // 10, rows:
        call = partial(ours, *with_categories(size, size // 10), LEARNERS[name], 1)
        cells.append(f"{seconds(call, 0)[0]:.2f} s, {traced(call)[1]:.0f} MB")
    return f"| {name} | {' | '.join(cells)} |"


def main(arguments: list[str] | None = None) -> None:
    """Print the times, and then their growth with the rows."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000, help="with one method")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument(
        "--only", default="", help="only learners with this in the name"
    )
    options = parser.parse_args(arguments)
    names = [name for name in LEARNERS if options.only in name]
    print("| Learner | Rows | Methods | `compare`, s | Peer, s | Largest gap |")
    print("| --- |" + " ---: |" * 5)
    for name in names:
        rows = options.rows // 10 if "forest" in name else options.rows
        print(race(name, rows, 1, options.turns), flush=True)
    for name in [name for name in names if "boosting" not in name]:
        print(race(name, max(1000, options.rows // 50), 5, options.turns), flush=True)
    rows = max(options.rows * 3 // 10, 10_000)
    print(f"\n| Learner | {rows // 10:,} rows | {rows:,} rows |\n| --- | ---: | ---: |")
    for name in names:
        print(growth(name, rows), flush=True)


if __name__ == "__main__":
    main()
