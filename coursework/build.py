"""Write the student notebooks and the autograders from the masters.

Set MINISAMPLER_ADDRESS to the book's web address, to make the notebooks' links
absolute, and MINISAMPLER_REPOSITORY to the project's, for them to install it from.
"""

import argparse
import os
import re
from pathlib import Path

import nbformat

from coursework._assign import (
    AUTOGRADERS,
    HERE,
    NAMES,
    assign,
    saved_seed,
    write_autograder,
)

STUDENT_COPIES = HERE.parent / "book" / "assignments"


def _address(variable: str) -> str:
    address = os.environ.get(variable, "").strip().rstrip("/")
    if address and not re.fullmatch(r"https?://[\w.:/%+-]+(~[\w./-]+)?", address):
        raise ValueError(
            f"{variable} is {address!r}. Give an address that starts with https:// "
            "and has no spaces, query or password, or leave it unset."
        )
    return address


def build(seed: int | None, students: Path, autograders: Path) -> None:
    """Build every assignment. Without a seed, keep that of the last build."""
    if seed is None:
        seed = saved_seed(autograders)
    site, repository = map(_address, ["MINISAMPLER_ADDRESS", "MINISAMPLER_REPOSITORY"])
    students.mkdir(parents=True, exist_ok=True)
    autograders.mkdir(parents=True, exist_ok=True)
    for name in NAMES:
        made = assign(name, seed, site, repository)
        nbformat.write(made.student, students / f"{name}.ipynb")
        nbformat.write(made.solution, autograders / f"{name}-solution.ipynb")
        write_autograder(made.scheme, autograders / f"{name}.zip")
        print(f"Built {name}")
    (autograders / "seed.txt").write_text(f"{seed}\n")
    print(f"For students: {students}")
    print(f"For you alone, with cohort seed {seed}: {autograders}")


def main() -> None:
    """Run `python -m coursework.build`."""
    parser = argparse.ArgumentParser("python -m coursework.build", description=__doc__)
    parser.add_argument(
        "--seed",
        type=int,
        help="the cohort seed for the hidden checks, kept until you give another",
    )
    seed = parser.parse_args().seed
    if seed is not None and seed < 0:
        parser.error(f"the seed is {seed}. Give a whole number, zero or more.")
    try:
        build(seed, STUDENT_COPIES, AUTOGRADERS)
    except ValueError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
