"""Peak memory at one size and at ten times the rows: python -m benchmarks.memory.

Each call gets a fresh process, whose resident memory is sampled from outside, so
that SciPy's trees are counted too.
"""

import multiprocessing
import time
from typing import Any

import psutil

import minisampler as ms
from benchmarks.jobs import skewed_table

SAMPLERS = [
    "SMOTE",
    "BorderlineSMOTE",
    "ADASYN",
    "TomekLinks",
    "EditedNearestNeighbours",
    "USI",
]
ROWS = [100_000, 1_000_000]


def resample(name: str, rows: int, pipe: Any) -> None:
    """Report the resident memory before there is any data, then the seconds taken."""
    sampler = getattr(ms, name)()
    pipe.send(psutil.Process().memory_info().rss)
    X, y = skewed_table(rows, 6)
    start = time.perf_counter()
    sampler.fit_resample(X, y)
    pipe.send(time.perf_counter() - start)
    pipe.recv()


def measure(name: str, rows: int) -> tuple[float, float]:
    """Return the most MB that the table and the call add, and the seconds."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=resample, args=(name, rows, theirs))
    child.start()
    theirs.close()
    watched = psutil.Process(child.pid)
    peak = before = ours.recv()
    while not ours.poll(0.001):
        peak = max(peak, watched.memory_info().rss)
    seconds = ours.recv()
    ours.send("done")
    child.join()
    return (peak - before) / 1e6, seconds


def main() -> None:
    """Print the MB that the table and the call add to the process."""
    small, large = (f"{rows:,} rows" for rows in ROWS)
    print(f"| Sampler | {small}, MB | {large}, MB | {large}, seconds |")
    print("| --- |" + " ---: |" * 3)
    for name in SAMPLERS:
        (first, _), (second, seconds) = (measure(name, rows) for rows in ROWS)
        print(f"| {name} | {first:.0f} | {second:.0f} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
