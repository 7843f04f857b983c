"""Time the balanced forest beside imbalanced-learn's: python -m benchmarks.forests."""

import argparse
import statistics
from functools import partial

from imblearn import ensemble
from sklearn.metrics import roc_auc_score

import minisampler as ms
from benchmarks.jobs import skewed_table
from benchmarks.run import seconds

FORESTS = ms.BalancedRandomForestClassifier, ensemble.BalancedRandomForestClassifier


def main(arguments: list[str] | None = None) -> None:
    """Print the median time to fit, and the ROC AUC on as many held-out rows."""
    parser = argparse.ArgumentParser(description=__doc__)
    for name, size in {
        "rows": 100_000,
        "columns": 20,
        "trees": 100,
        "turns": 11,
    }.items():
        parser.add_argument(f"--{name}", type=int, default=size)
    options = parser.parse_args(arguments)
    rows = options.rows
    X, y = skewed_table(2 * rows, options.columns)
    print("| Work | Size | Milliseconds | Speed-up | Test ROC AUC |")
    print("| --- | --- |" + " ---: |" * 3)
    for n_jobs, cores in {1: "one core", -1: "all cores"}.items():
        pair = [kind(options.trees, n_jobs=n_jobs, random_state=0) for kind in FORESTS]
        fits = [partial(forest.fit, X[:rows], y[:rows]) for forest in pair]
        turns = [[seconds(fit, 0)[0] for fit in fits] for _ in range(options.turns)]
        ours, peer = map(statistics.median, zip(*turns, strict=True))
        areas = [roc_auc_score(y[rows:], f.predict_proba(X[rows:])[:, 1]) for f in pair]
        print(
            f"| balanced forest, {cores} | {rows:,} × {options.columns} "
            f"| {1e3 * ours:,.0f} : {1e3 * peer:,.0f} | {peer / ours:.1f}× "
            f"| {areas[0]:.4f} : {areas[1]:.4f} |"
        )


if __name__ == "__main__":
    main()
