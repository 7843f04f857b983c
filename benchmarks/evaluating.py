"""Time `evaluate` and `best_threshold`, and measure how often the intervals are right.

Run `python -m benchmarks.evaluating`. Times are CPU times, in one process.
"""

import argparse
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn import metrics
from sklearn.exceptions import UndefinedMetricWarning

import minisampler as ms

DRAWS = 1000  # of SciPy's bootstrap
PREVALENCE = 0.05


class Population(NamedTuple):
    """Where test sets come from, and how."""

    apart: float = 2  # the distance between the classes' scores
    recall: float = 0.75  # at the threshold
    size: int = 1  # the rows in a group
    hidden: float = 0  # the share of positives that look just like negatives
    one_in: int = 1  # a test set keeps one negative in so many, weighted to match


POPULATIONS = {
    "weak model": Population(apart=1, recall=0.5),
    "good model": Population(),
    "recall 0.98": Population(apart=4, recall=0.98),
    "a tenth hidden": Population(apart=3, hidden=0.1),
    "negatives 1 in 10": Population(one_in=10),
    "groups of 5": Population(size=5),
    "both": Population(size=5, one_in=10),
}


def scored(
    groups: int, prevalence: float = PREVALENCE, name: str = "good model"
) -> list[np.ndarray]:
    """Make labels, probabilities, prices of a miss and a rival's probabilities.

    Each has a group in each row.
    """
    kind = POPULATIONS[name]
    rng, apart = np.random.default_rng(0), kind.apart
    y = np.repeat(rng.random((groups, 1)) < prevalence, kind.size, axis=1)
    shared, own = rng.normal(size=(groups, 1)), rng.normal(size=y.shape)
    x = apart * y * (rng.random((groups, 1)) >= kind.hidden) + (shared + own) / 2**0.5
    blurred = x + rng.normal(scale=0.5, size=y.shape)
    scores, rival = (
        special.expit(apart * (each - apart / 2) + special.logit(prevalence))
        for each in (x, blurred)
    )
    return [y, scores, rng.lognormal(3, 1, y.shape), rival]


def peer_metrics(y: np.ndarray, scores: np.ndarray, threshold: float) -> np.ndarray:
    """Compute the rows of `evaluate`'s table with scikit-learn, in few calls."""
    precision, (specificity, recall), f1, _ = metrics.precision_recall_fscore_support(
        y, scores >= threshold
    )
    return np.array(
        [
            *(precision[1], recall, specificity, f1[1], np.sqrt(recall * specificity)),
            metrics.roc_auc_score(y, scores),
            metrics.average_precision_score(y, scores),
            metrics.brier_score_loss(y, scores),
        ]
    )


def cpu_seconds(call: Callable[[], Any], turns: int = 5) -> float:
    """Return the median CPU time of a call."""
    times = []
    for _ in range(turns):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return max(statistics.median(times), 1e-6)  # a coarse clock can read zero


def time_intervals(rows: int, resamples: int) -> None:
    """Print `evaluate` beside SciPy's bootstrap, whose time is scaled to 1,000."""
    print(f"\n{DRAWS:,} resamples of {rows:,} rows; SciPy's timed on {resamples:,}.\n")
    print("| Positives | `evaluate`, s | `scipy.stats.bootstrap`, s | Speed-up |")
    print("| ---: " * 4 + "|")
    for prevalence in 0.01, 0.1, 0.5:
        y, scores, *_ = map(np.ravel, scored(rows, prevalence))
        ours = partial(ms.evaluate, y, scores, threshold=0.2)
        statistic = partial(peer_metrics, threshold=0.2)
        if not np.allclose(ours().table["estimate"], statistic(y, scores)):
            sys.exit("The estimates disagree with scikit-learn's.")
        peer = partial(stats.bootstrap, (y, scores), statistic, n_resamples=resamples)
        peer = partial(peer, paired=True, vectorized=False, method="percentile")
        a, b = cpu_seconds(ours), cpu_seconds(peer, 1) * DRAWS / resamples
        print(f"| {prevalence:.0%} | {a:.3f} | {b:.1f} | {b / a:,.0f}× |", flush=True)


def time_thresholds(rows: int) -> None:
    """Print the time to find the cheapest threshold."""
    print(f"\nThe cheapest threshold among {rows:,} distinct scores.\n")
    print("| Positives | Costs by row | ms |\n| ---: | --- | ---: |")
    for prevalence, by_row in (0.01, False), (0.5, True):
        y, scores, price, _ = map(np.ravel, scored(rows, prevalence))
        fp, fn = (price / 20, price) if by_row else (1, 20)
        ours = partial(ms.best_threshold, y, scores, fp_cost=fp, fn_cost=fn)
        print(f"| {prevalence:.0%} | {by_row} | {1e3 * cpu_seconds(ours):.0f} |")


def intervals(result: ms.Evaluation) -> pd.DataFrame:
    """Put all of an evaluation's intervals in one table."""
    more = pd.concat([result.calibration, result.net_benefit.loc[["model"]]])
    more = more.rename({"model": "net_benefit"})
    return pd.concat(
        {"table": result.table, "difference": result.difference, "more": more}
    )


def coverage(name: str, sizes: list[int], tests: int, groups: int) -> pd.DataFrame:
    """Find the share of test sets whose intervals hold the population's values.

    A size is the mean number of positive groups in a test set. An interval that is
    NaN, as a slope's is if the classes do not overlap, is not counted.
    """
    kind = POPULATIONS[name]
    y, scores, price, rival = scored(groups, name=name)
    threshold = np.quantile(scores[y], 1 - kind.recall)

    def evaluated(drawn: np.ndarray, one_in: int) -> pd.DataFrame:
        result = ms.evaluate(
            y[drawn].ravel(),
            scores[drawn].ravel(),
            threshold=threshold,
            groups=np.arange(len(drawn)).repeat(kind.size),
            sample_weight=np.where(y[drawn], 1, one_in).ravel(),
            against=rival[drawn].ravel(),
            fp_cost=1,
            fn_cost=price[drawn].ravel(),
        )
        return intervals(result)

    truth = evaluated(np.arange(groups), 1)["estimate"]
    rng, shares = np.random.default_rng(0), {}
    for positives in sizes:
        held: list[np.ndarray] = []
        while len(held) < tests:
            drawn = rng.integers(groups, size=round(positives / PREVALENCE))
            drawn = drawn[y[drawn, 0] | (rng.random(len(drawn)) < 1 / kind.one_in)]
            if y[drawn].any():
                _, low, high = evaluated(drawn, kind.one_in).to_numpy().T
                inside = (low <= truth.to_numpy()) & (truth.to_numpy() <= high)
                held.append(np.where(np.isnan(low), np.nan, inside))
        shares[positives] = pd.DataFrame(held, columns=truth.index).mean()
    return pd.DataFrame(shares).T


def print_coverage(sizes: list[int], tests: int, groups: int) -> None:
    """Print the coverage of every interval in every population."""
    with warnings.catch_warnings(action="ignore", category=UndefinedMetricWarning):
        found = pd.concat({n: coverage(n, sizes, tests, groups) for n in POPULATIONS})
    print(f"\nPer cent of {tests:,} test sets whose 95% interval held the truth.")
    for part in found.columns.unique(0):
        table = found[part]
        print(f"\n| Population: {part} | Positives | {' | '.join(table.columns)} |")
        print("| --- |" + " ---: |" * (1 + table.shape[1]))
        for (name, positives), shares in table.iterrows():
            cells = " | ".join(f"{100 * share:.1f}" for share in shares)
            print(f"| {name} | {positives} | {cells} |")


def main(arguments: list[str] | None = None) -> None:
    """Print the three tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = partial(parser.add_argument, type=int)
    add("--rows", default=100_000, help="rows to evaluate; 0 skips the table")
    add("--resamples", default=DRAWS, help="how many of SciPy's to time")
    add("--scores", default=1_000_000, help="rows to cut; 0 skips the table")
    add("--tests", default=1000, help="test sets for each line; 0 skips the table")
    add("--positives", default=[10, 30, 300], nargs="+", help="in a test set")
    add("--population", default=400_000, help="groups to draw test sets from")
    options = parser.parse_args(arguments)
    if options.rows:
        time_intervals(options.rows, options.resamples)
    if options.scores:
        time_thresholds(options.scores)
    if options.tests:
        print_coverage(options.positives, options.tests, options.population)


if __name__ == "__main__":
    main()
