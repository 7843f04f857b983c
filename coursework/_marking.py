"""Run one submission and mark what it defines, in a process of its own.

A question is marked where the notebook calls `grader.check`, so that its points survive
a later crash. It is marked again at the end, unless it has full marks and its function
is unchanged. Each finding goes to the log at once.
"""

import __future__

import ast
import contextlib
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import Mock

import matplotlib
import nbformat
from IPython.core.interactiveshell import InteractiveShell
from threadpoolctl import threadpool_limits
from traitlets.config import Config

from coursework import _cells
from coursework._limits import Findings, Limits, Log, Platform, TooSlow, run_limited
from coursework.masters import checks
from coursework.masters.checks import Case, Question

RUNS = 3  # of a notebook, if its cells keep killing Python
NOT_A_NOTEBOOK = {
    "status": "not a notebook",
    "note": "Hand in the .ipynb file as Jupyter saved it, and not in an archive.",
}
# Annotations are never evaluated, so a name that only they use need not exist.
FLAGS = __future__.annotations.compiler_flag


@dataclass(frozen=True)
class Scheme:
    """All that it takes to mark one assignment for one cohort."""

    name: str
    questions: dict[str, Question]
    demonstrations: list[str]  # the closing cells, as they were handed out
    cohort: str  # the source of cohort.py, with its seed

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Scheme":
        """Undo `dataclasses.asdict`."""
        questions = {
            label: Question([Case(**case) for case in question["test_cases"]])
            for label, question in saved["questions"].items()
        }
        return cls(saved["name"], questions, saved["demonstrations"], saved["cohort"])


class Shell(InteractiveShell):
    """IPython with no screen, and no `!command` or `%pip` to alter the machine."""

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"

    def system(self, cmd: str) -> None:
        pass

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        pass


def run_notebook(
    text: str, scheme: Scheme, limits: Limits, platform: Platform | None = None
) -> Findings:
    """Mark a notebook within the limits, and return the findings in order.

    If a step kills Python, the notebook is run again without that step.
    """
    findings: Findings = []
    fatal: set[str | None] = set()
    left = limits
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory(
            prefix="marking-", ignore_cleanup_errors=True
        ) as scratch:
            job = (text, scheme, Path(scratch), limits.seconds / 4, fatal)
            outcome = run_limited(mark, job, left, platform or Platform())
        for finding in outcome.findings:
            if "question" in finding or finding not in findings:
                findings.append(finding)
        fatal.add(outcome.step)
        left = replace(limits, seconds=round(left.seconds - outcome.seconds))
        if outcome.finished or left.seconds <= 0:
            break
    return findings


Runner = Callable[[str, Scheme, Limits], Findings]


def examine(file: Path, scheme: Scheme, limits: Limits, run: Runner) -> Findings:
    """Read a file and have `run` mark it, or say why it cannot be read."""
    try:
        if file.stat().st_size > limits.megabytes * 1e6 / 4:  # it is copied on the way
            note = "The file is too large. Clear its outputs."
            return [{"status": "out of memory", "note": note}]
        text = file.read_text("utf-8-sig")
    except OSError as error:
        return [{"status": "unreadable", "note": f"{error.strerror}."}]
    except UnicodeDecodeError:
        return [NOT_A_NOTEBOOK]
    return run(text, scheme, limits)


def mark(
    log: Log, text: str, scheme: Scheme, scratch: Path, seconds: float, fatal: set[str]
) -> None:
    """Mark a notebook, allowing each step `seconds`, and leaving out the `fatal`."""
    fall_silent()
    try:
        notebook = nbformat.reads(text, as_version=4)
        cells = [(cell.cell_type, str(cell.source)) for cell in notebook.cells]
        claimed = notebook.metadata.get("otter", {}).get("assignment_name", scheme.name)
    except Exception:  # nbformat has no one exception for a file of another kind
        return log.write(**NOT_A_NOTEBOOK)
    if claimed != scheme.name:
        return log.write(status="wrong assignment", note=f"This notebook is {claimed}.")
    log.write(prose=[source for kind, source in cells if kind != "code"])

    marker = Marker(log, scheme, _start_shell(scratch), seconds, fatal)
    code = [source for kind, source in cells if kind == "code"]
    # The closing demonstrations take most of the time, and as given they earn nothing.
    while code and code[-1].strip() in ["", *scheme.demonstrations]:
        code.pop()
    for number, source in enumerate(code, start=1):
        marker.run_cell(f"Code cell {number}", source)
    for question in sorted(marker.questions, key=marker.earned.__contains__):
        marker.check(question)


class Marker:
    """One run of a notebook."""

    def __init__(
        self, log: Log, scheme: Scheme, shell: Shell, seconds: float, fatal: set[str]
    ) -> None:
        self.log, self.shell, self.seconds, self.fatal = log, shell, seconds, fatal
        self.questions, self.names = scheme.questions, shell.user_ns
        self.earned: dict[str, int] = {}
        self.marked: dict[str, list[Any]] = {}  # the functions that earned it
        self.asked: list[str] = []  # by the running cell's calls of grader.check
        # The first cell makes its grader from `checks`, or in older copies from Otter.
        self.names["grader"] = grader = Mock(check=self.asked.append)
        sys.modules["checks"] = checks
        vars(checks)["Grader"] = make = Mock(return_value=grader)
        sys.modules["otter"] = Mock(Notebook=make)
        sys.modules["cohort"] = cohort = ModuleType("cohort")
        exec(scheme.cohort, vars(cohort))

    def run_cell(self, label: str, cell: str) -> None:
        """Run each statement by itself."""
        for number, (file, statement) in enumerate(self._read(label, cell)):
            step = f"{label}, {number}"
            if _cells.is_blank(statement) and vars(statement)["name"] in self.names:
                continue  # the answer is in an earlier cell
            if step not in self.fatal:
                with self._step(label, step):
                    module = ast.Module([statement], [])
                    exec(compile(module, file, "exec", FLAGS), self.names)
            while self.asked:
                if (question := self.asked.pop()) in list(self.questions):
                    self.check(question)

    def _read(self, label: str, cell: str) -> list[tuple[str, ast.stmt]]:
        """List the statements that parse, with the file under which each is quoted."""
        found: list[tuple[str, ast.stmt]] = []

        def add(code: str) -> None:
            file = self.shell.compile.cache(code)
            found.extend((file, each) for each in _cells.statements(code))

        cell = re.sub(r"\A\s*%%(time|capture)\b.*", "", cell)
        with self._step(label, label):
            try:
                add(self.shell.transform_cell(cell))
            except SyntaxError as error:
                for code in _cells.readable(cell, self.shell.transform_cell):
                    add(code)
                python = "Python {}.{}".format(*sys.version_info)
                raise SyntaxError(
                    f"{python} cannot read `{(error.text or '').strip():.80}` "
                    f"({error.msg}). The cell's other statements were run."
                ) from None
        return found

    def check(self, question: str) -> None:
        """Mark a question. Points once earned go only if its function is rewritten."""
        cases = self.questions[question].test_cases
        functions = [self.names.get(name) for case in cases for name in case.needs]
        rewritten = any(
            new is not old and getattr(new, "__globals__", None) is self.names
            for new, old in zip(functions, self.marked.get(question, []), strict=False)
        )
        before = self.earned.get(question)
        if before == self.questions[question].possible and not rewritten:
            return
        results: list[dict[str, Any]] = []
        for number, case in enumerate(cases):
            hint: str | None = "This check stopped Python, or took too much memory."
            points, step = 0, f"{question}, {number}"
            with self._step(f"The check of {question}", step) as failures:
                if step not in self.fatal:
                    points, hint = case.run(self.names)
            results.append({"points": points, "hint": next(iter(failures), hint)})
            if before is None:
                self.log.write(question=question, results=results)
        total = sum(result["points"] for result in results)
        if before is None or rewritten or total > before:
            self.earned[question], self.marked[question] = total, functions
            self.log.write(question=question, results=results)

    @contextlib.contextmanager
    def _step(self, label: str, step: str) -> Iterator[list[str]]:
        """Time a block. If it fails, log that, and add the note to the list given."""
        notes: list[str] = []
        try:
            with self.log.step(step, self.seconds):
                yield notes
            return
        except TooSlow:
            status = "out of time"
            note = f"{label} was stopped after {self.seconds:.3g} seconds."
            notes.append(f"{note} Does a loop never end?")
            # An endless function is met many times, and must leave time for others.
            self.seconds = max(self.seconds / 2, min(self.seconds, 2))
        except BaseException as error:
            status = (
                "out of memory" if isinstance(error, MemoryError) else "cell errors"
            )
            note = f"{label}: {type(error).__name__}: {error!s:.1500}".removesuffix(
                ": "
            )
            notes.append(note)
        self.log.write(status=status, note=note)


def _start_shell(scratch: Path) -> Shell:
    """Start IPython in a folder whose parent is the scratch folder, and its home."""
    (work := scratch / "work").mkdir()
    os.chdir(work)
    sys.path.insert(0, str(work))
    tempfile.tempdir = str(scratch)
    os.environ.update(dict.fromkeys(["HOME", "IPYTHONDIR", "TMPDIR"], str(scratch)))
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # or n_jobs=-1 might pass the memory limit
    threadpool_limits(1)  # the other cores are marking other notebooks
    matplotlib.use("agg")
    return Shell.instance(config=Config(HistoryManager={"enabled": False}))


def fall_silent() -> None:
    """Send all output nowhere, and give no input.

    A Windows console's streams fail once their descriptors lead elsewhere, and others
    may not encode what a student prints, so the streams are replaced too.
    """
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number, stream in enumerate(["stdin", "stdout", "stderr"]):
        os.dup2(nowhere, number)
        mode = "w" if number else "r"
        file = os.fdopen(
            number, mode, encoding="utf-8", errors="replace", closefd=False
        )
        setattr(sys, stream, file)
