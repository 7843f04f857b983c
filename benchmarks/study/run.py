"""Run the study of book/protocol.md. Stop it at any time: it carries on from there."""

import argparse
from pathlib import Path

import pandas as pd
from joblib import Parallel, delayed, parallel_config
from tqdm import tqdm

from benchmarks.study.fits import CELLS, LEARNERS, score_table
from benchmarks.study.tables import TABLES

KEY = ["source", "table", "fold", "learner", "method"]


def plan() -> list[tuple[str, int]]:
    """List each repeat of each table, with every first repeat before any second."""
    return [
        (table, repeat)
        for repeat in range(max(entry.repeats for entry in TABLES.values()))
        for table, entry in TABLES.items()
        if repeat < entry.repeats
    ]


def run(
    out: Path, turns: list[tuple[str, int]], cells: list[tuple[str, str]], jobs: int
) -> None:
    """Score what `out` does not hold yet, and save it after every table."""
    saved = [pd.read_csv(out)] if out.exists() else []
    if saved and not {*KEY, "part", "seed"} <= {*saved[0]}:
        raise ValueError(f"{out} is not a file of this study's. Name another.")
    held = ["table", "seed", "learner", "method"]
    done = {tuple(row) for part in saved for row in part[held].to_numpy()}
    tasks = [
        delayed(score_table)(*turn, missing)
        for turn in turns
        if (missing := [cell for cell in cells if (*turn, *cell) not in done])
    ]
    out.parent.mkdir(parents=True, exist_ok=True)
    draft = out.with_name(f"draft-{out.name}")
    running = Parallel(jobs, return_as="generator_unordered", batch_size=1)(tasks)
    ready = len(turns) - len(tasks)
    for results in tqdm(running, "study", len(turns), initial=ready, unit="table"):
        saved = [pd.concat([*saved, results]).sort_values(KEY)]
        saved[0].to_csv(draft, index=False)
        draft.replace(out)  # in one step, so that a kill cannot leave half a file


def main(arguments: list[str] | None = None) -> None:
    """Read the command line, and run."""
    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    option("--out", type=Path, default=Path("_build/study.csv"), help="%(default)s")
    option("--jobs", type=int, default=-1, help="cores to use; by default, all")
    option("--dask", metavar="ADDRESS", help="of a Dask scheduler")
    option("--tables", nargs="+", choices=sorted(TABLES), metavar="TABLE")
    option("--learners", nargs="+", choices=LEARNERS, default=LEARNERS)
    given = parser.parse_args(arguments)
    turns = [turn for turn in plan() if turn[0] in (given.tables or TABLES)]
    cells = [cell for cell in CELLS if cell[0] in given.learners]
    if given.dask:
        from distributed import Client

        with Client(given.dask), parallel_config(backend="dask"):
            run(given.out, turns, cells, given.jobs)
    else:
        run(given.out, turns, cells, given.jobs)
    print(f"The results are in {given.out}.")


if __name__ == "__main__":
    main()
