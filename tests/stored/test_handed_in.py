"""Notebooks from each release are marked as they were, and its grade files open whole.

pin_coursework.py made the files of format 2.
"""

import csv
import shutil
from pathlib import Path

import pytest

from coursework._limits import Limits
from coursework.grade import grade
from coursework.gradebook import gradebook

HERE = Path(__file__).parent
CLASSES = {"1/04-smote": (HERE / "1/class", HERE / "1/grades.csv")} | {
    f"2/{work.name}": (work, HERE / "2/grades" / work.name / "grades.csv")
    for work in sorted(HERE.glob("2/class/*"))
}


def rows(file):
    with file.open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet))


@pytest.mark.parametrize("name", CLASSES)
def test_handed_in_notebooks_earn_the_same_marks(name, tmp_path):
    work, grades = CLASSES[name]
    results = grade(Path(name).name, work, tmp_path, 0, Limits(), 1, isolate=False)
    unwritten = [row | {"written": ""} for row in rows(grades)]
    assert rows(results / "grades.csv") == unwritten


def test_the_grades_of_format_1_open_whole(tmp_path):
    (tmp_path / "04-smote").mkdir()
    shutil.copy(HERE / "1/grades.csv", tmp_path / "04-smote")
    (row,) = rows(gradebook(tmp_path))
    assert (row["student"], row["04-smote automatic"]) == ("04-smote", "80")


def test_the_grades_of_format_2_give_the_same_gradebook(tmp_path):
    stored = HERE / "2/grades"
    grades = shutil.copytree(stored, tmp_path / "grades")
    (grades / "gradebook.csv").unlink()
    sheet = rows(gradebook(grades, HERE / "2/roster.csv"))
    assert sheet == rows(stored / "gradebook.csv")
    assert [row["total"] for row in sheet] == ["281.5", "152", "0"]
