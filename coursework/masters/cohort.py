"""Random inputs for the hidden checks. Students never receive this file."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtri

SEED = 0  # each autograder gets a copy with the cohort's seed in this line


def draws(check: str, count: int = 25) -> list[np.random.Generator]:
    """Give a check its own generators, one for each input that it tries."""
    return np.random.default_rng([SEED, *check.encode()]).spawn(count)


def fixed(check: str) -> np.random.Generator:
    """Give the same generator to every cohort, for a check that has a tolerance.

    Such a check has no answer to copy, and a draw could only move its line.
    """
    return np.random.default_rng(list(check.encode()))


def labels(rng: np.random.Generator, rows: int, share: float = 0.25) -> np.ndarray:
    """Shuffle zeros and ones, with the given share of ones and at least one."""
    return rng.permutation(np.arange(rows) < max(1, share * rows)).astype(int)


def scored(rng: np.random.Generator, ties: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return labels, and scores that tend to be higher for the positives."""
    y = labels(rng, int(rng.integers(30, 80)))
    scores = rng.normal(1.2 * y)
    return y, np.round(2 * scores) / 2 if ties else scores


def spaced(rng: np.random.Generator, ties: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return distances between rows, and labels. With ties, some rows repeat."""
    y = labels(rng, int(rng.integers(40, 60)), 0.35)
    X = rng.normal(0.6 * y[:, None], size=(len(y), 2))
    X = np.round(1.5 * X) if ties else X
    return cdist(X, X, "cityblock"), y


def nearest(D: np.ndarray, row: int, k: int) -> list[int]:
    """List a row's k nearest other rows; of equal distances, the earlier first."""
    others = [other for other in range(len(D)) if other != row]
    return sorted(others, key=lambda other: D[row, other])[:k]


def signalled(
    rng: np.random.Generator, rows: int, columns: int = 30, share: float = 0.25
) -> tuple[np.ndarray, np.ndarray]:
    """Return a table and labels. The class means differ in ten columns: one is down."""
    y, X = labels(rng, rows, share), rng.normal(size=(rows, columns))
    for label in (0, 1):
        X[y == label] -= X[y == label].mean(axis=0)
    return X + np.outer(y, rng.permutation([-1] + [1] * 9 + [0] * (columns - 10))), y


def graded(
    rng: np.random.Generator,
    positives: int,
    negatives: int,
    apart: float,
    every: int = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """Return twelve multiples of one bell-shaped measurement, and labels.

    It has few distinct values, so that trying each as a threshold is quick. One
    positive in `every` is moved `apart`. Infinitely far apart, it is the label itself.
    """
    y = rng.permutation(np.repeat([1, 0], [positives, negatives]))
    x = y.astype(float)
    if np.isfinite(apart):
        for label, count in (1, positives), (0, negatives):
            rank = rng.permutation(count)
            shift = label * apart * (rank % every == 0)
            x[y == label] = np.round(5 * (ndtri((rank + 0.5) / count) + shift))
    return np.outer(x, rng.uniform(0.1, 0.3, 12)), y
