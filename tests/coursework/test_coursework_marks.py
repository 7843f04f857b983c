"""Whole notebooks, tidy and untidy, marked as a lecturer or Gradescope would."""

import ast
import copy
import json
import os
import shutil
import subprocess
import sys
from functools import cache

import nbformat
import pandas as pd
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from submissions import edited, hand_in, mark_from_a_console, with_cell

from coursework._assign import NAMES, assign, write_autograder
from coursework._cells import readable
from coursework._gradescope import results
from coursework._limits import Limits, Platform, run_limited
from coursework._marking import run_notebook
from coursework.masters.checks import Wrong, expect

FULL = {f"q{number}": 16 for number in range(1, 6)}
FIRST, IMPORTS, LAST = "# Run this cell first", "import numpy", "## What to hand in"


@pytest.fixture(scope="module")
def made():
    """Build an assignment once, and not with the default seed."""
    return cache(lambda name="01-metrics": assign(name, 2718))


def unpacked(assignment, notebook, root):
    """Lay out an autograder and a submission as Gradescope does."""
    write_autograder(assignment.scheme, root / "autograder.zip")
    shutil.unpack_archive(root / "autograder.zip", root / "source")
    (root / "submission").mkdir()
    (root / "results").mkdir()
    nbformat.write(notebook, root / "submission" / "Li Na.ipynb")
    return root / "submission" / "Li Na.ipynb"


def marked(assignment, notebook):
    """Return the points by question, the notes, and the feedback of the checks."""
    findings = run_notebook(nbformat.writes(notebook), assignment.scheme, Limits())
    last = {f["question"]: f["results"] for f in findings if "question" in f}
    return (
        {question: sum(r["points"] for r in last[question]) for question in last},
        [f"{f['status']}: {f['note']}" for f in findings if "note" in f],
        "\n".join(r["hint"] or "" for question in last for r in last[question]),
    )


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_earns_everything_and_a_blank_nothing(name, made):
    full = {q: each.possible for q, each in made(name).scheme.questions.items()}
    assert sum(full.values()) == (20 if name == "capstone" else 80)
    solution, blank = (
        with_cell(notebook, "pass  # so that every demonstration is run", LAST)
        for notebook in (made(name).solution, made(name).student)
    )
    assert marked(made(name), solution)[:2] == (full, [])
    assert marked(made(name), blank)[:2] == (dict.fromkeys(full, 0), [])


def test_closing_demonstrations_run_only_if_a_students_own_cell_follows(made):
    notebook = with_cell(made().solution, "del datasets", 'grader.check("q5")')
    assert marked(made(), notebook)[:2] == (FULL, [])
    points, notes, _ = marked(made(), with_cell(notebook, "pass", LAST))
    assert points == FULL
    assert "name 'datasets' is not defined" in notes[0]


@pytest.mark.parametrize("cell", [FIRST, IMPORTS])
def test_a_failed_import_costs_nothing_that_does_not_use_it(cell, made):
    notebook = copy.deepcopy(made().solution)
    (first,) = [c for c in notebook.cells if c.source.startswith(cell)]
    first.source = "import not_installed, math\n" + first.source
    notebook = edited(notebook, "margins**0.5", "math.sqrt(margins)")
    notebook = edited(notebook, "np.empty(", "not_installed.empty(")
    points, notes, feedback = marked(made(), notebook)
    assert points == FULL | {"q4": 0}
    assert "No module named 'not_installed'" in notes[0]
    assert "Did its import fail" in feedback
    assert "It stopped at: dealt = not_installed.empty(len(y), dtype=int)" in feedback


def test_answers_and_helpers_count_wherever_they_are_written(made):
    def answer(start):
        return next(
            c.source for c in made().solution.cells if c.source.startswith(start)
        )

    notebook = with_cell(made().student, answer("def count_cells"), IMPORTS)
    notebook = with_cell(notebook, "%%time\n" + answer("def report"), "def report")
    for start, after in [
        ("def possible_matrices", 'grader.check("q3")'),
        ("def stratified_folds", LAST),
        ("def audit", "def audit"),
    ]:
        notebook = with_cell(notebook, answer(start), after)
    notebook = edited(notebook, "np.mean(y_true)", "helper(y_true)")
    notebook = with_cell(notebook, "helper = np.mean", 'grader.check("q5")')
    assert marked(made(), notebook)[:2] == (FULL, [])


def test_a_notebook_with_no_set_up_and_no_checks_is_marked(made):
    notebook = copy.deepcopy(made().solution)
    notebook.cells = [c for c in notebook.cells if "grader" not in c.source]
    assert marked(made(), notebook)[:2] == (FULL, [])


def test_the_last_definition_counts_but_a_reused_name_loses_nothing(made):
    later = """report = report(dict(tp=1, fp=1, fn=1, tn=1))
def stratified_folds(y, k): return np.zeros(len(y), dtype=int)
grader.check("q9")"""
    notebook = with_cell(made().solution, later, LAST)
    assert marked(made(), notebook)[:2] == (FULL | {"q4": 0}, [])


@pytest.mark.parametrize("future", ["from __future__ import annotations\n", ""])
def test_a_name_that_only_annotations_use_need_not_exist(made, future):
    imports = f"""{future}from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from numpy.typing import ArrayLike"""
    notebook = with_cell(made().solution, imports, IMPORTS)
    notebook = edited(notebook, "count_cells(y_true,", "count_cells(y_true: ArrayLike,")
    assert marked(made(), notebook)[:2] == (FULL, [])


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads the line")
def test_a_line_for_a_later_python_costs_nothing_and_is_noted(made):
    line = 'print(f"{count_cells([1], [1], 1)["tp"]}")'
    old = "~referred].sum(),\n    }\n"
    points, (note,), _ = marked(made(), edited(made().solution, old, f"{old}{line}\n"))
    assert points == FULL
    assert "SyntaxError: Python 3.11 cannot read" in note


SOUND = [
    "@cache\ndef f(x):\n    y = x\n# at the margin\n\n    return y\n",
    'text = """\nx = 1\n"""\n',
    "try:\n    a = [\n1,\n]\nexcept OSError:\n    pass\nelse:\n    b = 2\n",
    "%matplotlib inline\n",
]
BROKEN = [
    "print 'x'\n",
    "print(1\n",
    "x = 'open\n",
    "def g(:\n    return 1\n",
    "def g():\n        a = 1\n    return a\n",
    "for row in rows:\n",
    "Here I don't know.\n",
]


@pytest.mark.parametrize("broken", BROKEN)
@pytest.mark.parametrize("place", range(len(SOUND) + 1))
def test_a_syntax_error_loses_its_own_statement_and_no_other(broken, place):
    to_python = TransformerManager().transform_cell
    cell = "".join([*SOUND[:place], broken, *SOUND[place:]])
    kept = "".join(readable(cell, to_python))
    assert ast.dump(ast.parse(kept)) == ast.dump(ast.parse(to_python("".join(SOUND))))


def test_right_counts_under_other_keys_are_told_about_the_keys(made):
    notebook = edited(made().solution, '"fp": weights', '"FP": weights')
    notebook = edited(notebook, '"fn": weights', '"FN": weights')
    points, _, feedback = marked(made(), notebook)
    assert points["q1"] == 8
    assert feedback.startswith(
        "The keys ['fp', 'fn'] are missing from yours, ['tp', 'F"
    )


TABLE = pd.DataFrame({"recall": [0.5]}, index=["old"])


@pytest.mark.parametrize(
    ("got", "want", "hint"),
    [
        ((1, 2), {"tp": 1, "fp": 2}, "Return a dict with the keys ['tp', 'fp']."),
        (TABLE.rename(columns=str.title), TABLE, "The columns ['recall'] are missing"),
        (TABLE.reset_index(), TABLE, "The rows ['old'] are missing"),
        (2 * TABLE, TABLE, "The usual hint."),
    ],
)
def test_a_hint_tells_wrong_names_from_wrong_values(got, want, hint):
    with pytest.raises(Wrong) as failure:
        expect(got, want, "The usual hint.")
    assert str(failure.value).startswith(hint)


def test_what_kills_python_costs_only_what_needs_it(made):
    notebook = with_cell(made().solution, "import os\nos._exit(7)", IMPORTS)
    notebook = edited(
        notebook, "    dealt = ", "    if len(set(y)) > 2: os._exit(8)\n    dealt = "
    )
    points, notes, feedback = marked(made(), notebook)
    assert points == FULL | {"q4": 10}
    assert notes == [f"crashed: Python stopped with exit code {n}." for n in (7, 8)]
    assert "This check stopped Python" in feedback


def test_a_student_can_print_when_the_lecturer_has_a_windows_console(made, tmp_path):
    capstone = made("capstone")
    chatty = edited(
        capstone.solution, "    without = ", "    print('张三')\n    without = "
    )
    job = (nbformat.writes(chatty), capstone.scheme, tmp_path, 30, set())
    outcome = run_limited(mark_from_a_console, job, Limits(), Platform())
    assert outcome.finished
    last = outcome.findings[-1]
    assert [result["points"] for result in last["results"]] == [2, 4, 4]


@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope runs Linux")
class TestGradescope:
    def test_the_zip_gives_the_same_points_by_itself(self, made, tmp_path):
        notebook = edited(made().solution, "whole else np.nan", "whole else 0")
        unpacked(made(), notebook, tmp_path)
        (tmp_path / "venv").symlink_to(sys.prefix)  # in place of setup.sh
        script = shutil.copy(tmp_path / "source/run_autograder", tmp_path)
        subprocess.run(["bash", script], env={"PATH": os.environ["PATH"]}, check=True)
        tests = json.loads((tmp_path / "results/results.json").read_text())["tests"]
        scores = {q: sum(t["score"] for t in tests if t["name"][:2] == q) for q in FULL}
        assert scores == marked(made(), notebook)[0] != FULL
        assert sum(test["max_score"] for test in tests) == 80
        shown = [test["max_score"] for test in tests if test["visibility"] == "visible"]
        assert shown == [4] * 5

    @pytest.mark.slow  # waits for a time limit
    def test_an_endless_loop_keeps_the_points_already_earned(self, made, tmp_path):
        """This one swallows the alarm in a bare `except`, and has to be killed."""
        deaf = "import time\nwhile True:\n  try: time.sleep(60)\n  except: pass"
        capstone = made("capstone")
        notebook = with_cell(capstone.solution, deaf, 'grader.check("q1")')
        unpacked(capstone, notebook, tmp_path)
        found = results(tmp_path, Limits(seconds=6))
        assert [test["score"] for test in found["tests"]] == [2, 4, 4, 0, 0, 0]
        assert found["output"] == "Stopped after 6 seconds."

    @pytest.mark.parametrize("name", ["work.ipynb.json", "week 1/work.txt"])
    def test_a_notebook_is_marked_under_any_name(self, made, tmp_path, name):
        capstone = made("capstone")
        notebook = with_cell(capstone.solution, "(lambda: 0)(1)", IMPORTS)
        path = unpacked(capstone, notebook, tmp_path)
        hand_in(path.parent, {name: path.read_bytes(), "__MACOSX/a.ipynb": b""})
        path.unlink()
        found = results(tmp_path, Limits())
        assert sum(test["score"] for test in found["tests"]) == 20
        assert "<lambda>() takes 0" in found["output"]
        assert found["output_format"] == found["test_output_format"] == "text"

    @pytest.mark.parametrize(
        ("files", "told"),
        [
            (["a.pdf"], "Hand in the .ipynb file"),
            (["a.pdf", "b.pdf"], "one .ipynb file, not 0"),
            (["a.ipynb", "b.ipynb.json"], "one .ipynb file, not 2"),
        ],
    )
    def test_anything_but_one_notebook_is_told_so(self, made, tmp_path, files, told):
        path = unpacked(made(), made().student, tmp_path)
        path.unlink()
        hand_in(path.parent, dict.fromkeys(files, b"%PDF-1.7\n\xff"))
        found = results(tmp_path, Limits())
        assert told in found["output"]
        assert found.get("score") == 0 or {t["score"] for t in found["tests"]} == {0}
