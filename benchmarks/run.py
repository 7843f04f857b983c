"""Time minisampler beside scikit-learn and imbalanced-learn: python -m benchmarks.run.

Prints Markdown tables, and exits with an error if any answers disagree.
"""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable
from importlib.metadata import version
from itertools import chain
from typing import Any

from benchmarks.jobs import METRIC_ROWS, SHAPES, Job, metric_jobs, sampler_jobs


def seconds(call: Callable[[], Any], budget: float) -> list[float]:
    """Time a call at least once, and again until the budget is spent."""
    time.sleep(min(budget, 0.3))  # the last library's threads spin a while when idle
    times: list[float] = []
    while not times or sum(times) < budget:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return times


def traced(call: Callable[[], Any]) -> tuple[Any, float]:
    """Return a call's result, and the most MB that Python and NumPy held for it."""
    tracemalloc.start()
    result = call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return result, peak / 1e6


def measure(job: Job, budget: float) -> tuple[str, bool]:
    """Return the job's table row, and whether the two answers agree."""
    (ours, our_mb), (peer, peer_mb) = traced(job.ours), traced(job.peer)
    agree = job.agree(ours, peer)
    calls = [job.ours, job.peer] + ([job.plain] if job.plain else [])
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(3):  # in turn, so that the machine's moods fall on all alike
        for call, found in zip(calls, times, strict=True):
            found += seconds(call, budget)
    our_time, *others = map(statistics.median, times)
    cells = [
        *(job.work, job.size, f"{1e3 * our_time:,.0f}"),
        f"{min(others) / our_time:.1f}×",
        f"{our_mb:.0f} : {peer_mb:.0f}",
    ]
    return f"| {' | '.join(cells)} |" + ("" if agree else " ANSWERS DISAGREE"), agree


def main(arguments: list[str] | None = None) -> None:
    """Run the timings, then the growth of memory with the rows."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", default="", help="time only work with this in its name"
    )
    parser.add_argument(
        "--budget", type=float, default=0.4, help="seconds for each turn"
    )
    options = parser.parse_args(arguments)
    warnings.filterwarnings("ignore", "The dense majority has no")  # IS is idle here
    packages = ["numpy", "scipy", "scikit-learn", "imbalanced-learn"]
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, ", end="")
    print(", ".join(f"{name} {version(name)}" for name in packages), end="\n\n")
    print("| Work | Size | Milliseconds | Speed-up | Peak MB, ours : peer's |")
    print("| --- | --- |" + " ---: |" * 3)
    wrong = []
    for job in chain(metric_jobs(METRIC_ROWS), *(sampler_jobs(*s) for s in SHAPES)):
        if options.only.lower() in job.work.lower():
            row, agree = measure(job, options.budget)
            print(row, flush=True)
            wrong += [] if agree else [f"{job.work} at {job.size}"]
    if wrong:
        sys.exit(f"The answers disagree for {', '.join(wrong)}.")
    if not options.only:
        print(flush=True)
        subprocess.run([sys.executable, "-m", "benchmarks.memory"], check=True)


if __name__ == "__main__":
    main()
