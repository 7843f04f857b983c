"""Notebooks as students might hand them in, and a way to read their grades back."""

import copy
import csv
import io
import re
import sys

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from coursework._assign import MASTERS
from coursework._marking import mark
from coursework._masters import read_cells


def master_cells(name):
    return read_cells(MASTERS / f"{name}.md")


IMPORTS = "import numpy as np"
HEALTH, SAVING = (
    c.source for c in master_cells("capstone") if "    # BEGIN SOLUTION" in c.source
)


def notebook(*code, **metadata):
    cells = [*map(new_code_cell, code), new_markdown_cell("我的答案 <b>x</b>")]
    cells.append(new_raw_cell("Typed in a raw cell."))
    return nbformat.writes(new_notebook(cells=cells, metadata=metadata)).encode()


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def edited(notebook, old, new):
    """Replace text that stands exactly once in the student's own code."""
    notebook = copy.deepcopy(notebook)
    (cell,) = [
        c for c in notebook.cells if old in c.source and "BEGIN SOLUTION" in c.source
    ]
    assert cell.source.count(old) == 1
    cell.source = cell.source.replace(old, new)
    return notebook


def with_cell(notebook, source, after):
    """Add a code cell below the one cell that starts with `after`."""
    notebook = copy.deepcopy(notebook)
    (place,) = [n for n, c in enumerate(notebook.cells) if c.source.startswith(after)]
    notebook.cells.insert(place + 1, new_code_cell(source))
    return notebook


class Console(io.StringIO):
    """Like a Windows console's stream, once its descriptor leads somewhere else."""

    def write(self, text):
        raise OSError(6, "The handle is invalid")


def mark_from_a_console(*job):
    sys.stdout = sys.stderr = Console()
    mark(*job)


def read_grades(results):
    with (results / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def points(row):
    return {key: int(row[key]) for key in row if re.fullmatch(r"q\d", key)}
