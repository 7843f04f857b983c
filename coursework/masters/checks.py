"""Call a student's function, compare its answer, and say what went wrong."""

import ast
import copy
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

LIBRARIES = ("minisampler", "sklearn", "imblearn")
USUAL_CAUSES = {
    NameError: "A name is not defined. Did its import fail, or is its cell missing?",
    ImportError: "The grader has only the libraries that the assignment names.",
    ZeroDivisionError: "A divisor can be zero. See what the question asks for then.",
    IndexError: "A position is out of range. Look at the ends, and at empty arrays.",
    KeyError: "A key or a label is missing. Check its spelling, and index by position.",
}


@dataclass
class Attempt:
    """What the running check has seen so far."""

    call: tuple[Any, tuple] | None = None  # the latest function, and its arguments
    answer: Any = None
    parts: dict[Any, bool] = field(default_factory=dict)  # right on every input?
    complaints: list[str] = field(default_factory=list)

    def report(self, hint: str, *want: Any, got: Any) -> str:
        """Give the likely slip, what was tried, and what came of it."""
        lines = [hint]
        if self.call:
            function, args = self.call
            lines.append(f"Tried:    {shown(function)}({', '.join(map(shown, args))})")
        lines += [f"Expected: {shown(each)}" for each in want]
        return "\n".join([*lines, f"Got:      {shown(got)}"])


class Wrong(AssertionError):
    """A failure whose message is complete."""


running: list[Attempt] = []  # empty when a master calls a check directly


def own(function: Any, banned: tuple[str, ...] = LIBRARIES) -> Callable[..., Any]:
    """Wrap a function so that it fails if a banned library does any of its work."""

    def watched(*args: Any) -> Any:
        data = (list, dict, np.ndarray, pd.Series, pd.DataFrame)
        copies = [copy.deepcopy(a) if isinstance(a, data) else a for a in args]
        attempt = running[-1] if running else Attempt()
        attempt.call = function, args
        entered = set()

        def note(frame: Any, *_: Any) -> None:
            entered.add(frame.f_globals.get("__name__"))

        previous = sys.gettrace()
        sys.settrace(note if banned else previous)
        try:
            attempt.answer = function(*copies)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise Wrong(attempt.report(_cause(error, function), got=error)) from error
        finally:
            sys.settrace(previous)
        used = sorted({str(name).split(".")[0] for name in entered} & set(banned))
        assert not used, f"Write this one yourself: it calls {' and '.join(used)}."
        assert attempt.answer is not None, "The function returns nothing yet."
        return attempt.answer

    return watched


def free(function: Any) -> Callable[..., Any]:
    """Wrap a function that may use any library."""
    return own(function, banned=())


def _cause(error: BaseException, function: Any) -> str:
    """Guess why a function raised an error, and quote the student's own line."""
    causes = (text for kind, text in USUAL_CAUSES.items() if isinstance(error, kind))
    cause = next(causes, "The function cannot handle this input.")
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    for frame, step in reversed(
        list(zip(frames, traceback.extract_tb(error.__traceback__), strict=True))
    ):
        if frame.f_globals is getattr(function, "__globals__", None) and step.line:
            return f"{cause} It stopped at: {step.line}"
    return cause


def same(got: Any, want: Any) -> bool:
    """Compare numbers to six figures. NaN equals NaN, and extra keys do no harm."""
    if parts := _parts(got, want):
        return all(parts.values())
    try:
        if isinstance(want, pd.Series):
            return len(got) == len(want) and same(got.loc[want.index], want.tolist())
        got, want = np.asarray(got), np.asarray(want)
        if got.size == want.size == 0:
            return True
        if got.shape != want.shape:
            return False
        if want.dtype.kind == "U":
            return bool((got == want).all())
        return np.allclose(got.astype(float), want, 1e-6, 1e-9, equal_nan=True)
    except (AttributeError, LookupError, TypeError, ValueError):
        return False


def _parts(got: Any, want: Any) -> dict[Any, bool]:
    """Judge each key of a dict, column of a table or item of a tuple by itself."""
    if isinstance(want, tuple):
        want = dict(enumerate(want))
        got = dict(enumerate(got)) if np.iterable(got) else {}
        got = got if len(got) == len(want) else {}
    if not isinstance(want, Mapping | pd.DataFrame):
        return {}
    keyed = isinstance(got, Mapping | pd.DataFrame | pd.Series)
    return {key: keyed and key in got and same(got[key], want[key]) for key in want}


def _misnamed(got: Any, want: Any) -> str | None:
    """Say which keys, columns or rows are absent, since their values may be right."""
    table = isinstance(want, pd.DataFrame)
    if not (table or isinstance(want, Mapping)):
        return None
    kind, part = ("DataFrame", "columns") if table else ("dict", "keys")
    if not isinstance(got, Mapping | pd.DataFrame | pd.Series):
        return f"Return a {kind} with the {part} {shown(list(want))}."
    wanted, given = list(want), list(got.keys())
    if table and isinstance(got, pd.DataFrame) and set(wanted) <= set(given):
        part, wanted, given = "rows", list(want.index), list(got.index)
    if absent := [name for name in wanted if name not in given]:
        return (
            f"The {part} {shown(absent)} are missing from yours, {shown(given)}. "
            "Name them exactly as the question does, capitals included."
        )
    return None


def expect(got: Any, want: Any, hint: str, slips: dict[str, Any] | None = None) -> None:
    """Fail unless the answer is right. `slips` maps advice to known wrong answers.

    If only some keys, columns or items are wrong, the check goes on for the others.
    """
    attempt, parts = running[-1] if running else Attempt(), _parts(got, want)
    wrong = [key for key, right in parts.items() if not right]
    news = any(attempt.parts.get(key, True) for key in wrong)
    for key, right in parts.items():
        attempt.parts[key] = right and attempt.parts.get(key, True)
    if (not wrong) if parts else same(got, want):
        return
    likely = (text for text, slip in (slips or {}).items() if same(got, slip))
    message = attempt.report(next(likely, _misnamed(got, want) or hint), want, got=got)
    if len(wrong) == len(parts) or not running:
        raise Wrong(message)
    if news:
        names = (f"item {k + 1}" if isinstance(want, tuple) else k for k in wrong)
        attempt.complaints.append(f"{message}\nWrong:    {', '.join(map(str, names))}")


def shown(value: Any) -> str:
    """Write a value as a student would type it, and cut a long one short."""
    if isinstance(value, BaseException):
        return f"{type(value).__name__}: {value!s:.400}"
    if isinstance(value, pd.DataFrame):
        return "\n" + value.to_string(max_rows=10, max_cols=12)
    short: Any = {"float_kind": "{:.7g}".format}
    # The legacy style gives 3 in place of np.int64(3).
    with np.printoptions(legacy="1.25", threshold=40, linewidth=10**6):
        if isinstance(value, np.ndarray):
            text = " ".join(
                np.array2string(value, separator=", ", formatter=short).split()
            )
        else:
            text = getattr(value, "__name__", None) or repr(value)
    return text if len(text) <= 400 else f"{text:.400} ..."


@dataclass(frozen=True)
class Case:
    """One check: a function whose parameters name what it needs from the notebook."""

    source: str
    points: int = 1
    hidden: bool = False

    @property
    def _definition(self) -> ast.FunctionDef:
        body = ast.parse(self.source).body
        return next(each for each in body if isinstance(each, ast.FunctionDef))

    @property
    def title(self) -> str:
        return ast.get_docstring(self._definition) or self._definition.name

    @property
    def needs(self) -> list[str]:
        return [parameter.arg for parameter in self._definition.args.args]

    def run(self, notebook: Mapping[str, Any]) -> tuple[int, str | None]:
        """Return the points earned and, unless all is well, the feedback."""
        for name in self.needs:
            if not callable(notebook.get(name)):
                return 0, (
                    f"There is no function `{name}`. Run its cell, keep its name, "
                    "and do not use that name for anything else."
                )
        scope: dict[str, Any] = {}
        exec(self.source, scope)
        running.append(attempt := Attempt())
        try:
            scope[self._definition.name](*(notebook[name] for name in self.needs))
        except MemoryError:
            raise
        except Wrong as error:
            failure = str(error)
        except AssertionError as error:
            failure = attempt.report(str(error), got=attempt.answer)
        except Exception as error:
            hint = f"The answer is not in the form asked for ({shown(error)})."
            failure = attempt.report(hint, got=attempt.answer)
        else:
            if not attempt.complaints:
                return self.points, None
            earned = self.points * sum(attempt.parts.values()) // len(attempt.parts)
            return earned, "\n".join(attempt.complaints)
        finally:
            running.pop()
        return 0, "\n".join([*attempt.complaints, failure])


@dataclass(frozen=True)
class Question:
    """The checks of one question, in the master's order."""

    test_cases: list[Case]

    @property
    def possible(self) -> int:
        return sum(case.points for case in self.test_cases)


class Grader:
    """The public checks, as a student's notebook runs them."""

    def __init__(self, sources: dict[tuple[str, int], str], notebook: dict) -> None:
        self.sources, self.notebook = sources, notebook

    def check(self, question: str) -> None:
        """Print how the notebook's answer fares."""
        cases = [Case(text) for (q, _), text in self.sources.items() if q == question]
        if not cases:
            raise ValueError(f'There is no public check of {question!r}. Try "q1".')
        for case in cases:
            _, failure = case.run(self.notebook)
            print(f"{question} {'failed' if failure else 'passed'}: {case.title}")
            if failure:
                print(failure)
