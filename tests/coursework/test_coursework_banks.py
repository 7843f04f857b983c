"""Right answers earn full marks, and wrong ones and mutants do not.

coursework/banks/NAME.toml holds the answers to coursework/masters/NAME.md.
COHORT_SEEDS="5 6 7" makes a slow test try them against those cohorts' inputs.
"""

import copy
import itertools
import os
import signal
import sys
import tomllib
from functools import cache

import numpy as np
import pandas as pd
import pytest
from mutants import mutants
from threadpoolctl import threadpool_limits

from coursework._assign import HERE, MASTERS, NAMES
from coursework._limits import TooSlow
from coursework._masters import read_master
from coursework.masters import checks, cohort

pytestmark = pytest.mark.filterwarnings("ignore")

MASTER = {name: read_master(MASTERS / f"{name}.md") for name in NAMES}
QUESTIONS = [(name, label) for name in NAMES for label in MASTER[name].questions]
SEEDS = [int(seed) for seed in os.environ.get("COHORT_SEEDS", "0 1 4").split()]


@pytest.fixture(autouse=True, scope="module")
def as_in_an_autograder():
    with pytest.MonkeyPatch.context() as patch, threadpool_limits(1):
        patch.setitem(sys.modules, "checks", checks)
        patch.setitem(sys.modules, "cohort", cohort)
        patch.setattr(cohort, "SEED", 2718)
        yield


@cache
def bank(name):
    return tomllib.loads((HERE / f"banks/{name}.toml").read_text("utf-8"))


@cache
def solutions(name):
    """The imports, and for each question the solution cells since the last check."""
    code = [cell.source for cell in MASTER[name].solution if cell.cell_type == "code"]
    by_question, cells = {}, []
    for source in code:
        if "# BEGIN SOLUTION" in source:
            cells.append(source)
        elif source.startswith("grader.check"):
            by_question[source.split('"')[1]], cells = "\n\n".join(cells), []
    return code[0], by_question


def notebook(name, answer=""):
    """Define the whole solution, and then an answer over the top of it."""
    imports, by_question = solutions(name)
    names = {"__name__": "__main__"}
    exec("\n".join([imports, *by_question.values()]), names)
    exec(answer, names)
    return names


def answers(name, label, kind):
    """Yield (title, source, claims). A list is pairs of old and new solution text."""
    for title, entry in bank(name)[label][kind].items():
        entry = entry if isinstance(entry, dict) else {"answer": entry}
        source = edits = entry["answer"]
        if isinstance(edits, list):
            source = solutions(name)[1][label]
            for old, new in zip(edits[::2], edits[1::2], strict=True):
                assert source.count(old) == 1, f"{title}: {old!r} must occur once"
                source = source.replace(old, new)
        yield title, source, entry


def marked(name, label, source):
    names = notebook(name, source)
    results = [case.run(names) for case in MASTER[name].questions[label].test_cases]
    return sum(points for points, _ in results), [hint for _, hint in results if hint]


@pytest.mark.parametrize(("name", "label"), QUESTIONS)
def test_right_answers_earn_full_marks(name, label):
    listed = answers(name, label, "right")
    right = {title: source for title, source, claims in listed if "slow" not in claims}
    assert len(right) >= 2
    for title, source in {"the solution": "", **right}.items():
        points, hints = marked(name, label, source)
        assert not hints, f"{title}: {hints[0]}"
        assert points == MASTER[name].questions[label].possible


@pytest.mark.parametrize(("name", "label"), QUESTIONS)
def test_wrong_answers_lose_marks_and_are_told_why(name, label):
    possible = MASTER[name].questions[label].possible
    wrong, faults = list(answers(name, label, "wrong")), []
    assert len(wrong) >= 3
    for title, source, claims in wrong:
        points, hints = marked(name, label, source)
        least, most = claims.get("points", [0, possible - 1])
        if not least <= points <= most:
            faults.append(f"{title}: {points} points. {hints[:1]}")
        elif claims.get("says", "") not in "".join(hints):
            faults.append(f"{title}: {hints}")
        elif "NameError" in "".join(hints):  # the bank's slip, and no student's
            faults.append(f"{title}: {hints[0]}")
        assert all("\nTried:  " in hint and "\nGot:  " in hint for hint in hints)
    assert not faults, "\n".join(faults)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "label"), QUESTIONS)
def test_every_cohort_gives_an_answer_the_same_marks(name, label, monkeypatch):
    question = MASTER[name].questions[label]
    drawn = [case for case in question.test_cases if "draws" in case.source]
    alike = [case for case in question.test_cases if case not in drawn]
    for kind in "right", "wrong":
        for title, source, _ in answers(name, label, kind):
            names, marks = notebook(name, source), {}
            always = sum(case.run(names)[0] for case in alike)
            for seed in SEEDS:
                monkeypatch.setattr(cohort, "SEED", seed)
                marks[seed] = always + sum(case.run(names)[0] for case in drawn)
            assert len(set(marks.values())) == 1, f"{title}: {marks}"
            assert (marks[seed] == question.possible) == (kind == "right"), title


def keeps_full_marks(question, names):
    """An endless mutant is stopped by processor time, which other work cannot use."""

    def ring(*_):
        raise TooSlow

    signal.signal(signal.SIGPROF, ring)
    signal.setitimer(signal.ITIMER_PROF, 2)
    try:
        return not any(case.run(names)[1] for case in question.test_cases)
    except (TooSlow, MemoryError):
        return False
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def flat(value):
    """List the numbers in an answer, with none of the checks' own comparing."""
    if isinstance(value, dict | pd.DataFrame):
        return [number for key in sorted(value) for number in flat(value[key])]
    if isinstance(value, pd.Series):
        return flat(value.sort_index().tolist())
    if np.iterable(value):
        return [len(value), *(number for item in value for number in flat(item))]
    return [float(value)]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer signal")
@pytest.mark.parametrize(("name", "label"), QUESTIONS)
def test_a_mutant_keeps_full_marks_only_if_it_behaves_as_the_solution(name, label):
    """Survivors meet the solution on the bank's inputs, which no check has seen."""
    question, entry = MASTER[name].questions[label], bank(name)[label]
    function = question.test_cases[0].needs[0]
    tools = notebook(name, "def meaning(answer, *inputs): return answer")
    exec(entry["inputs"], tools)
    rngs = np.random.default_rng(0).spawn(entry.get("trials", 200))
    trials = [tools["inputs"](rng) for rng in rngs]

    def behaviour(names):
        for inputs in trials:
            answer = names[function](*copy.deepcopy(inputs))
            yield flat(tools["meaning"](answer, *inputs))

    assert not any(case.run(tools)[1] for case in question.test_cases)
    expected, caught, escaped = list(behaviour(tools)), 0, []
    for change, source in mutants(solutions(name)[1][label]):
        names = notebook(name, source)
        if not keeps_full_marks(question, names):
            caught += 1
            continue
        try:
            for got, want in zip(behaviour(names), expected, strict=True):
                np.testing.assert_allclose(got, want, rtol=1e-9, atol=1e-12)
        except Exception as error:
            escaped.append(f"{change} ({type(error).__name__})")
        else:
            print("equivalent:", change)
    print(f"{name} {label}: {caught} caught")
    assert caught
    assert not escaped, "\n".join(escaped)


@pytest.mark.parametrize(("name", "label"), QUESTIONS)
def test_repeating_the_public_answers_earns_half_at_most(name, label):
    question, seen = MASTER[name].questions[label], []
    function = question.test_cases[0].needs[0]
    solution = notebook(name)[function]

    def recording(*inputs):
        seen.append(solution(*inputs))
        return seen[-1]

    public = [case for case in question.test_cases if not case.hidden]
    earned = sum(case.run({function: recording})[0] for case in public)
    replies = itertools.cycle(seen)
    for case in question.test_cases:
        if case.hidden:
            earned += case.run({function: lambda *_: next(replies)})[0]
    assert 0 < earned <= question.possible / 2
