"""Cut a source into the study's tables, and a table into blocks of rows.

A model trains on some blocks, has its settings, threshold and calibration chosen on
others, and is tested on one that took no part in either.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, StratifiedKFold

from benchmarks.study.sources import LARGE, SMALL, Source, read

SMALL_ROWS, SMALL_MINORITY = 2000, 30
BLOCK_ROWS = 10_000
# The grid's minority rows to train on, and its majority rows to each of them.
GRID = [(30, 5), (30, 50), (30, 500), (300, 5), (300, 50), (3000, 5)]
GRID_SOURCES = [
    "credit",
    "diamonds",
    "drinking",
    "films",
    "flights",
    "part-time",
    "store cards",
]

Blocks = frozenset[int]


class Fold(NamedTuple):
    """The blocks to train and to test on, and the inner pairs that make the choices."""

    train: Blocks
    test: int
    inner: list[tuple[Blocks, int]]


class Table(NamedTuple):
    """Rows, each with its block and its weight in a score, and the folds to run."""

    X: pd.DataFrame
    y: np.ndarray
    block: np.ndarray
    weight: np.ndarray
    folds: list[Fold]


class Entry(NamedTuple):
    """Where a table comes from, and how often it is drawn and split afresh."""

    part: str
    source: str
    repeats: int
    cell: tuple[int, int] = (0, 0)


TABLES = {source: Entry("large", source, 1) for source in LARGE}
TABLES |= {table: Entry("small", source, 2) for source, table in SMALL.items()}
TABLES |= {
    f"{source} {rows}x{skew}": Entry(
        "grid", source, 2 if rows == 30 else 1, (rows, skew)
    )
    for source in GRID_SOURCES
    for rows, skew in GRID
}


def load(table: str, repeat: int) -> Table:
    """Return one repeat of a table. The repeat's number is the seed of its split."""
    part, name, _, cell = TABLES[table]
    if part == "grid":
        return grid(read(name), *cell, seed=repeat)
    return {"small": small, "large": large}[part](read(name), repeat)


def small(source: Source, seed: int) -> Table:
    """Drop copies, cut down, and cross-validate both outside and inside."""
    order = np.random.default_rng(0).permutation(len(source.y))
    order = order[~source.X.iloc[order].duplicated().to_numpy()]
    y = source.y.to_numpy(int)[order]
    share = min(1, max(SMALL_ROWS / len(y), SMALL_MINORITY / y.sum()))
    classes = [order[y == label] for label in (0, 1)]
    rows = np.concatenate([each[: round(share * len(each))] for each in classes])
    source = Source(source.X.iloc[rows], source.y.iloc[rows])
    folds = []
    for test in range(4):
        rest = frozenset(range(4)) - {test}
        folds.append(Fold(rest, test, [(rest - {v}, v) for v in sorted(rest)]))
    return _table(source, np.arange(len(rows)), _blocks(source, 4, seed), folds)


def large(source: Source, seed: int) -> Table:
    """Train on two blocks, choose on a third, and test on a fourth."""
    if source.time is None:
        turns = [(0, 1, 2, 3), (0, 1, 3, 2), (2, 3, 0, 1), (2, 3, 1, 0)]
    else:
        turns = [(0, 1, 2, 3), (1, 2, 3, 4)]
    count = int(np.max(turns)) + 1
    block, rng = _blocks(source, count, seed), np.random.default_rng(seed)
    rows = [_draw(block == b, BLOCK_ROWS, rng) for b in range(count)]
    folds = [_held_out({a, b}, choose, test) for a, b, choose, test in turns]
    return _table(source, np.concatenate(rows), block, folds)


def grid(source: Source, minority: int, skew: int, seed: int) -> Table:
    """Draw training rows to order, and weight the held-out rows to the same skew."""
    block = np.maximum(_blocks(source, 8, seed) - 5, 0)  # six eighths become block 0
    y, rng = source.y.to_numpy(bool), np.random.default_rng(seed)
    wanted = {True: minority, False: minority * skew}
    rows = [_draw((block == 0) & (y == label), n, rng) for label, n in wanted.items()]
    if [len(drawn) for drawn in rows] != list(wanted.values()):
        raise ValueError(f"There are too few rows for {minority} at {skew} to 1.")
    rows += [_draw(block == b, BLOCK_ROWS, rng) for b in (1, 2)]
    table = _table(source, np.concatenate(rows), block, [_held_out({0}, 1, 2)])
    for b in (1, 2):
        rare, common = ((table.block == b) & (table.y == label) for label in (1, 0))
        table.weight[common] = skew * rare.sum() / common.sum()
    return table


def _blocks(source: Source, count: int, seed: int) -> np.ndarray:
    """Number the rows' blocks: in order of time, by whole groups, or stratified."""
    if source.time is not None:
        earlier = source.time.rank(method="min").to_numpy(int) - 1
        return earlier * count // len(earlier)
    kind = StratifiedKFold if source.groups is None else GroupKFold
    splits = kind(count, shuffle=True, random_state=seed).split(*source[:3])
    block = np.empty(len(source.y), int)
    for number, (_, rows) in enumerate(splits):
        block[rows] = number
    return block


def _draw(among: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    return rng.permutation(np.flatnonzero(among))[:most]


def _held_out(train: set[int], choose: int, test: int) -> Fold:
    return Fold(frozenset(train), test, [(frozenset(train), choose)])


def _table(
    source: Source, rows: np.ndarray, block: np.ndarray, folds: list[Fold]
) -> Table:
    y = source.y.to_numpy(int)[rows]
    return Table(source.X.iloc[rows], y, block[rows], np.ones(len(rows)), folds)
