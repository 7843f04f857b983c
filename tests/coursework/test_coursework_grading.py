"""The grading command, on untidy folders and on notebooks that misbehave."""

import contextlib
import csv
import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from functools import partial

import psutil
import pytest
from submissions import HEALTH, IMPORTS, SAVING, hand_in, notebook, points, read_grades

from coursework import _limits
from coursework._assign import HERE
from coursework._limits import Limits
from coursework._sheets import as_text
from coursework.grade import find_assignment, main
from coursework.grade import grade as grade_isolated

grade = partial(grade_isolated, isolate=False)  # as any machine can
EARN_TEN = [IMPORTS, HEALTH, "import otter\notter.Notebook().check('q1')"]


def snapshot(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


def grade_alone(tmp_path, code, limits):
    folder = hand_in(tmp_path / "class", {"a.ipynb": notebook(*code)})
    return read_grades(grade("capstone", folder, tmp_path / "out", 0, limits))["a"]


GOOD = notebook(IMPORTS, HEALTH, SAVING)
# File, content, and the student, status and total that its row must show.
CLASS = [
    ("Ada Obi.IPYNB", GOOD, "Ada Obi", "graded", 20),
    ("张 三.ipynb", b"\xef\xbb\xbf" + GOOD, "张 三", "graded", 20),
    ("=1+1.ipynb", GOOD, "'=1+1", "graded", 20),
    ("00417.ipynb", GOOD, "'00417", "graded", 20),
    ('Li, "Na"/capstone.ipynb', GOOD, 'Li, "Na"', "graded", 20),
    ("group/week 7/Bo.ipynb", GOOD, "group/week 7/Bo", "graded", 20),
    ("saved.ipynb.json", GOOD, "saved.ipynb.json", "graded", 20),
    (
        "magics.ipynb",
        notebook(
            f"%matplotlib inline\n%pip --version\n!exit 1\n{IMPORTS}",
            f"%%time\n{HEALTH}",
            f"{SAVING}\nprint('x' * 10**6)\nopen('out.csv', 'w').close()",
        ),
        "magics",
        "graded",
        20,
    ),
    (
        "errors.ipynb",
        notebook(IMPORTS, "def (", "input()", "import sys; sys.exit(3)", SAVING),
        "errors",
        "cell errors",
        10,
    ),
    (
        "dies.ipynb",
        notebook(*EARN_TEN, "import os; os._exit(7)"),
        "dies",
        "crashed",
        10,
    ),
    ("huge.ipynb", notebook(*EARN_TEN, "np.ones(10**17)"), "huge", "out of memory", 10),
    ("empty.ipynb", b"", "empty", "not a notebook", 0),
    ("cut.ipynb", GOOD[:200], "cut", "not a notebook", 0),
    ("list.ipynb", b"[1, 2]", "list", "not a notebook", 0),
    ("Ada Obi.pdf", b"%PDF-1.7\n\xff\xfe", "Ada Obi.pdf", "not a notebook", 0),
    (
        "other.ipynb",
        notebook(IMPORTS, otter={"assignment_name": "04-smote"}),
        "other",
        "wrong assignment",
        0,
    ),
]
CLUTTER = [".DS_Store", "__MACOSX/._a.ipynb", "group/.ipynb_checkpoints/Bo.ipynb"]


@pytest.mark.parametrize("isolate", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_mixed_class_gets_a_row_and_feedback_for_every_file(
    tmp_path, capfd, request, isolate
):
    if isolate:
        request.getfixturevalue("bubblewrap")
    files = {file: content for file, content, *_ in CLASS}
    folder = hand_in(tmp_path / "week 1 作业", files | dict.fromkeys(CLUTTER, GOOD))
    (folder / "absent").mkdir()
    before = snapshot(folder)

    options = ["--output", str(tmp_path / "grades")] + ["--no-isolation"] * (
        not isolate
    )
    main(["capstone", str(folder), *options])

    results = tmp_path / "grades" / "capstone"
    rows = read_grades(results)
    assert {who: (r["status"], int(r["automatic"])) for who, r in rows.items()} == {
        "absent": ("nothing handed in", 0),
        **{student: (status, total) for _, _, student, status, total in CLASS},
    }
    assert rows["errors"]["note"].startswith("Code cell 2: SyntaxError")
    assert "exit code 7" in rows["dies"]["note"]
    assert rows["'=1+1"]["file"] == "'=1+1.ipynb"
    assert (results / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    for file, _, _, status, total in CLASS:
        text = (results / "feedback" / f"{file}.txt").read_text("utf-8")
        assert f"Automatic points: {total} of 20" in text
        assert f"Status: {status}" in text
    answers = (results / "written-answers.txt").read_text("utf-8")
    assert "===== 张 三 =====\n\n我的答案 <b>x</b>\n\nTyped in a raw cell." in answers
    assert snapshot(folder) == before
    shown = capfd.readouterr().out
    assert "] 张 三.ipynb: graded, 20 points" in shown
    assert f"[{len(rows)}/{len(rows)}] " in shown
    assert "xxxx" not in shown


@pytest.mark.slow  # waits for a time limit
def test_an_endless_function_costs_its_own_question_only(tmp_path):
    endless = """def health(X, y):
    while True:
        try: pass
        except Exception: pass"""
    row = grade_alone(tmp_path, [IMPORTS, endless, SAVING], Limits(seconds=8))
    assert row["status"] == "out of time"
    assert points(row) == {"q1": 0, "q2": 10}


@pytest.mark.slow  # waits for a time limit
def test_a_notebook_that_cannot_be_interrupted_is_stopped(tmp_path):
    deaf = """import time
while True:
    try: time.sleep(60)
    except BaseException: pass"""
    row = grade_alone(tmp_path, [deaf], Limits(seconds=4))
    assert (row["status"], row["note"]) == ("out of time", "Stopped after 4 seconds.")


@pytest.mark.slow  # waits for a time limit
def test_a_statement_that_sleeps_for_ever_costs_nothing_else(tmp_path):
    wait = "import time\nwhile True: time.sleep(0.05)"
    row = grade_alone(tmp_path, [wait, IMPORTS, HEALTH, SAVING], Limits(seconds=8))
    assert row["note"] == "Code cell 1 was stopped after 2 seconds."
    assert row["automatic"] == "20"


@pytest.mark.slow  # keeps a core busy
@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to a core")
def test_waiting_for_a_busy_processor_is_not_charged(tmp_path):
    """With an eighth of a core, a step outlasts the whole notebook's allowance."""
    core = min(os.sched_getaffinity(0))
    pin = f"import os, time\nos.sched_setaffinity(0, [{core}])\n"
    crawl = f"""{pin}start = time.monotonic()
while time.monotonic() < start + 7: pass"""
    grade_alone(tmp_path / "warm", ["pass"], Limits())  # before the rivals start
    command = [sys.executable, "-S", "-c", pin + "while time.process_time() < 9: pass"]
    rivals = [subprocess.Popen(command, start_new_session=True) for _ in range(7)]
    try:
        row = grade_alone(tmp_path, [*EARN_TEN, crawl], Limits(seconds=6))
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert (row["status"], row["automatic"]) == ("graded", "10")


# One statement takes the memory and holds it, so that a second run skips both.
HOG = "import time; kept = b'x' * 900_000_000, time.sleep(600)"


def test_memory_hogs_are_stopped_and_the_rest_are_graded(tmp_path):
    child = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {HOG!r}])"
    files = {"a.ipynb": notebook(*EARN_TEN, HOG), "b.ipynb": notebook(child)}
    folder = hand_in(tmp_path / "class", files | {"c.ipynb": GOOD})
    rows = read_grades(grade("capstone", folder, tmp_path / "out", 0, Limits(120, 800)))
    assert [(row["status"], row["automatic"]) for row in rows.values()] == [
        ("out of memory", "10"),
        ("out of memory", "0"),
        ("graded", "20"),
    ]


@pytest.mark.parametrize(
    ("detached", "ending"), [(True, "pass"), (False, "import os; os._exit(1)")]
)
def test_processes_that_a_notebook_starts_do_not_outlive_it(
    tmp_path, monkeypatch, detached, ending
):
    messages = _limits._messages

    def late(pipe):  # the notebook runs whole after the watcher's first reading
        found = list(messages(pipe))
        with contextlib.suppress(EOFError):
            while not any("finished" in message for message in found):
                found.append(json.loads(pipe.recv_bytes()))
        return found

    monkeypatch.setattr(_limits, "_messages", late)
    start = f"""import pathlib, subprocess, sys
command = [sys.executable, "-c", "import time; time.sleep(90)"]
child = subprocess.Popen(command, start_new_session={detached})
pathlib.Path({str(tmp_path / "pid")!r}).write_text(str(child.pid))"""
    grade_alone(tmp_path, [start, ending], Limits())
    try:
        child = psutil.Process(int((tmp_path / "pid").read_text()))
        if child.status() != psutil.STATUS_ZOMBIE:
            psutil.wait_procs([child], timeout=5)
        assert child.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        pass


def test_grading_again_leaves_edited_grades_alone(tmp_path, capsys):
    folder = hand_in(tmp_path / "class", {"a.ipynb": GOOD})
    first = grade("capstone", folder, tmp_path / "out", 0, Limits())
    with (first / "grades.csv").open("a", newline="") as file:
        csv.writer(file).writerow(["a late student, typed in"])
    before = snapshot(first)
    second = grade("capstone", folder, tmp_path / "out", 0, Limits())
    assert snapshot(first) == before
    assert read_grades(second)["a"]["automatic"] == "20"
    assert f"This run goes to {second}" in capsys.readouterr().out


def test_a_platforms_archive_gets_one_row_for_each_student(tmp_path):
    half = notebook(IMPORTS, HEALTH)
    first, second = (f"Lab_007_attempt_2025-10-0{day}-09-00-00" for day in (1, 2))
    other = "Lab_bo_attempt_2025-10-01-10-00-00"
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr(f"{first}.txt", "Name: 张三 (007)\n")
        archive.writestr(f"{first}_work.ipynb", GOOD)
        archive.writestr(f"{second}_work.ipynb", half)
        archive.writestr(f"{other}_a draft.ipynb", half)
        archive.writestr(f"{other}_final.ipynb", GOOD)
    results = grade("capstone", tmp_path / "class.zip", tmp_path / "out", 0, Limits())
    rows = read_grades(results)
    assert [
        (who, r["id"], r["submitted"], r["automatic"]) for who, r in rows.items()
    ] == [
        ("张三", "'007", "2025-10-02 09:00:00", "10"),
        ("bo", "bo", "2025-10-01 10:00:00", "20"),
    ]
    assert rows["张三"]["note"] == f"Also handed in: {first}_work.ipynb"
    assert rows["bo"]["file"] == f"{other}_final.ipynb"
    feedback = results / "feedback" / f"{second}_work.ipynb.txt"
    assert "feedback for 张三" in feedback.read_text("utf-8")
    assert "= 张三 (007) =" in (results / "written-answers.txt").read_text("utf-8")


def test_two_notebooks_run_at_once(tmp_path):
    def meeting(me, other):
        return notebook(
            f"import os, time\nos.mkdir({str(tmp_path / me)!r})\n"
            f"while not os.path.exists({str(tmp_path / other)!r}): time.sleep(0.05)"
        )

    files = {"a.ipynb": meeting("a", "b"), "b.ipynb": meeting("b", "a")}
    folder = hand_in(tmp_path / "class", files)
    rows = read_grades(grade("capstone", folder, tmp_path / "out", 0, Limits(), 2))
    assert [row["status"] for row in rows.values()] == ["graded", "graded"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_carries_on_even_in_a_western_console(tmp_path, stop):
    ran, gate = tmp_path / "ran", tmp_path / "gate"

    def student(letter, *code):
        sign = f"with open({str(ran)!r}, 'a') as f: f.write({letter!r})"
        return notebook(sign, IMPORTS, *code)

    wait = f"import os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.05)"
    files = {
        "a 张三.ipynb": student("a", HEALTH, SAVING),
        "b.ipynb": student("b"),
        "c.ipynb": student("c", wait, HEALTH),
        "张三.ipynb": student("d", HEALTH, SAVING),
    }
    folder, output = hand_in(tmp_path / "class", files), tmp_path / "out"
    command = [sys.executable, "-m", "coursework.grade", "capstone", folder]
    command += [
        "--output",
        output,
        "--jobs",
        "1",
        "--timeout",
        "4000",
        "--no-isolation",
    ]
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    options = {"cwd": HERE.parent, "env": env, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **options) as first:
        assert any(line.startswith(b"[2/4]") for line in first.stdout)
        while "c" not in ran.read_text() and first.poll() is None:
            time.sleep(0.05)
        first.send_signal(getattr(signal, stop))
        assert first.wait(timeout=120) != 0
    assert not (output / "capstone").exists()

    gate.touch()
    (folder / "b.ipynb").write_bytes(student("B", SAVING))
    shown = subprocess.run(command, check=True, **options).stdout
    assert b"Carrying on: 1 marked already" in shown
    assert ran.read_text() == "abc" + "Bcd"
    rows = read_grades(output / "capstone")
    assert {who: row["automatic"] for who, row in rows.items()} == {
        "a 张三": "20",
        "b": "10",
        "c": "10",
        "张三": "20",
    }
    assert [path.name for path in output.iterdir()] == ["capstone"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["", ""], "make grade ASSIGNMENT=1 SUBMISSIONS=folder"),
        (["99", "class"], "no assignment '99'. Use 01-metrics, "),
        (["1", "missing"], "is not a folder"),
        (["1", "class/a.ipynb"], "is not a folder"),
        (["1", "empty"], "is empty"),
        (["1", "."], "would land among the submissions"),
        (["1", "class", "--timeout", "0"], "timeout in seconds"),
        (["1", "class", "--jobs", "0"], "number of jobs"),
        (["1", "class", "--memory", "2"], "in megabytes"),
    ],
)
def test_a_mistaken_command_is_explained(
    arguments, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(
        hand_in(tmp_path, {"class/a.ipynb": GOOD, "empty/.DS_Store": b""})
    )
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "grades").exists()


@pytest.mark.parametrize("typed", ["4", "04", "SMOTE", "04-smote", "04-smote.ipynb"])
def test_an_assignment_is_found_however_it_is_typed(typed):
    assert find_assignment(typed) == "04-smote"


def test_only_text_that_a_spreadsheet_would_alter_gets_an_apostrophe():
    altered = [
        "=A1",
        "+1",
        "-x",
        "@x",
        " =1",
        "007",
        "202312345678901234",
        "3-4",
        "1e5",
    ]
    assert [as_text(text) for text in altered] == [f"'{text}" for text in altered]
    plain = ["Li Na", "20231234", "a=b", "张三", ""]
    assert [as_text(text) for text in plain] == plain
