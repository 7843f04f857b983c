"""Time the grading of a class, from the command's start to its CSV file.

Run `python -m benchmarks.grading`, or add the names of the assignments to time.
`python -m benchmarks.grading 06-leaks --students 300` times one large class.
Every student hands in the full solution, so every cell and check runs to its end,
and the class comes as a zip file in Moodle's layout. Processor time includes the
sandboxes', and is the figure to trust on a busy machine.
"""

import argparse
import contextlib
import csv
import os
import platform
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import nbformat
import psutil

from coursework._assign import HERE, NAMES, assign
from coursework.grade import find_assignment


def run(command: list[str]) -> tuple[float, float]:
    """Return the seconds that a command takes, on the clock and of processor time.

    A sandbox is killed and not waited for, so its time is read while it runs.
    """
    start, used = time.perf_counter(), 0.0
    with psutil.Popen(command, cwd=HERE.parent, stdout=subprocess.DEVNULL) as top:
        while top.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [top, *top.children(recursive=True)]
                used = max(used, sum(sum(each.cpu_times()[:4]) for each in family))
            time.sleep(0.1)
    if top.returncode:
        sys.exit(top.returncode)
    return time.perf_counter() - start, used


def time_class(name: str, students: int, scratch: Path, isolate: bool) -> str:
    """Time one run, and check that it gave full marks."""
    solution = nbformat.writes(assign(name, 0).solution)
    download = scratch / "class.zip"
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for n in range(students):
            entry = f"Student {n}_{n}_assignsubmission_file/{name}.ipynb"
            archive.writestr(entry, solution)
    command = [sys.executable, "-m", "coursework.grade", name, str(download)]
    command += ["--output", str(scratch / "grades")]
    clock, processor = run(command if isolate else [*command, "--no-isolation"])
    with (scratch / "grades" / name / "grades.csv").open(encoding="utf-8-sig") as file:
        marks = [(row["status"], row["automatic"]) for row in csv.DictReader(file)]
    if marks != [("graded", "20" if name == "capstone" else "80")] * students:
        sys.exit(f"{name}: the solution did not earn full marks: {set(marks)}")
    return f"{name:14}{clock:6.1f} s, and {processor:6.1f} s of processor time"


def main() -> None:
    """Print a line for each assignment."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", type=find_assignment, help="default: all")
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--no-isolation", action="store_false", dest="isolate")
    args = parser.parse_args()
    print(f"{args.students} students; {platform.machine()}, {os.cpu_count()} cores")
    for name in args.names or NAMES:
        with tempfile.TemporaryDirectory() as scratch:
            line = time_class(name, args.students, Path(scratch), args.isolate)
        print(line, flush=True)


if __name__ == "__main__":
    main()
