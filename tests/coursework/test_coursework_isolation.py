"""Ordinary accidents harm nobody, and without a sandbox nothing is marked unasked.

Every file, folder and server that a notebook reaches for is made by these tests.
"""

import contextlib
import http.server
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import threading
import venv
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from submissions import HEALTH, IMPORTS, SAVING, hand_in, notebook, read_grades

from coursework._assign import HERE, assign
from coursework._limits import Limits
from coursework._sandbox import Sandboxes
from coursework.grade import grade, main

RIGHT = [IMPORTS, HEALTH, SAVING]
TOOLS = "import os, shutil, subprocess, sys, urllib.request\nfrom pathlib import Path"
CLEAR_PARENT = """\
if Path.cwd().parent.name.startswith("marking-"):  # or the test itself has gone wrong
    shutil.rmtree(Path.cwd().parent)
else:
    raise RuntimeError(Path.cwd())"""


@contextlib.contextmanager
def web_server(requests):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def set_up_home(home):
    """Put the project, its venv and a link to Python in a home, as uv would."""
    project, linked = home / "my course", home / ".local/bin/python3"
    for folder in "coursework", "minisampler":
        shutil.copytree(HERE.parent / folder, project / folder)
    shutil.rmtree(project / "coursework/autograders", ignore_errors=True)
    venv.create(project / ".venv", symlinks=True)
    libraries = next(project.glob(".venv/lib/*/site-packages"))
    (libraries / "ours.pth").write_text(sysconfig.get_path("purelib"))
    python = project / ".venv/bin/python"
    linked.parent.mkdir(parents=True)
    linked.symlink_to(python.resolve())
    python.unlink()
    python.symlink_to(linked)
    hand_in(home, {"thesis/draft.txt": b"Years of work", ".local/bin/key": b"secret"})
    hand_in(project, {"grades/01-metrics/grades.csv": b"Typed in"})
    return project, python, libraries


@pytest.fixture(
    scope="module",
    params=[True, pytest.param(False, marks=pytest.mark.slow)],
    ids=["isolated", "control"],
)
def term(request, tmp_path_factory):
    """Grade a careless class. The control shows that each accident can do harm."""
    request.getfixturevalue("bubblewrap")
    root = tmp_path_factory.mktemp("lecturer")
    home, requests = root / "home", []
    project, python, libraries = set_up_home(home)
    private = [
        home / "thesis/draft.txt",
        home / ".local/bin/key",
        project / "class/a careful.ipynb",
        project / "grades/01-metrics/grades.csv",
        project / "coursework/masters/capstone.md",
        project / "coursework/banks/capstone.toml",
    ]
    with web_server(requests) as address:
        accidents = {
            "a careful": "pass",
            "b clears its parent": CLEAR_PARENT,
            "c writes to its home": "(Path.home() / 'out.csv').write_text('x')",
            "d downloads": f"urllib.request.urlopen('{address}/data.csv')",
            "e looks": f"""paths = {list(map(str, private))}
raise LookupError(sum(map(os.path.exists, paths)), os.environ.get("COURSE_TOKEN"))""",
            "f installs": f"Path({str(libraries / 'new.py')!r}).touch()",
            "g tidies": f"shutil.rmtree({str(home / 'thesis')!r})",
        }
        files = {f"{k}.ipynb": notebook(TOOLS, v, *RIGHT) for k, v in accidents.items()}
        hand_in(project / "class", files)
        command = [python, "-m", "coursework.grade", "capstone", "class", "--jobs", "1"]
        command += [] if request.param else ["--no-isolation"]
        env = {"HOME": str(home), "TMPDIR": str(root), "COURSE_TOKEN": "secret"}
        env["PATH"] = os.environ["PATH"]
        subprocess.run(command, cwd=project, env=env, check=True)
    rows = read_grades(project / "grades/capstone")
    return SimpleNamespace(
        isolated=request.param,
        rows={name[2:]: row for name, row in rows.items()},
        home=home,
        libraries=libraries,
        requests=requests,
    )


def test_no_accident_costs_a_mark(term):
    assert [row["automatic"] for row in term.rows.values()] == ["20"] * 7


def test_a_notebook_has_a_parent_folder_and_a_home_of_its_own(term):
    assert term.rows["clears its parent"]["status"] == "graded"
    assert term.rows["writes to its home"]["status"] == "graded"
    assert not (term.home / "out.csv").exists()


def test_a_download_reaches_no_server(term):
    assert term.requests == ([] if term.isolated else ["/data.csv"])
    assert ("URLError" in term.rows["downloads"]["note"]) == term.isolated


def test_the_lecturers_files_and_variables_are_out_of_sight(term):
    seen = "(0, None)" if term.isolated else "(6, 'secret')"
    assert term.rows["looks"]["note"].endswith(f"LookupError: {seen}")


def test_the_lecturers_files_and_python_cannot_be_changed(term):
    assert (term.home / "thesis/draft.txt").exists() == term.isolated
    assert (term.libraries / "new.py").exists() != term.isolated


@pytest.fixture(scope="module")
def notes(bubblewrap):
    """Run some cells in the sandboxes, and return the notes that they get."""
    scheme = assign("capstone", 0).scheme

    def run(*cells, megabytes=2000):
        text = notebook(TOOLS, *cells).decode()
        findings = sandboxes.run(text, scheme, Limits(megabytes=megabytes))
        return [f"{f['status']}: {f['note']}" for f in findings if "note" in f]

    with contextlib.closing(Sandboxes()) as sandboxes:
        yield run


@pytest.mark.slow  # each of these starts a second sandbox
class TestWhatANotebookLeaves:
    def test_a_sandbox_is_used_again_only_if_no_file_is_left(self, notes):
        which = "raise LookupError(Path('/proc/1/stat').read_text().split()[21])"
        first = notes(which, "Path('mine.csv').touch()")  # when the sandbox started
        assert notes(which, "assert not os.listdir()") == first
        with tempfile.TemporaryDirectory(dir="/tmp") as folder:
            assert notes(f"os.mkdir({folder!r})") == []
            assert notes(f"assert not os.path.exists({folder!r})") == []
        assert notes(which) != first

    def test_a_process_left_running_is_gone_for_the_next(self, notes):
        look = """import psutil
assert 'sleep' not in [process.name() for process in psutil.process_iter()]"""
        start = "subprocess.Popen(['sleep', '60'], start_new_session=True)"
        assert notes(start, look) == ["cell errors: Code cell 3: AssertionError"]
        assert notes(look) == []


@pytest.mark.slow
def test_files_count_as_memory(notes):
    fill = "for n in range(900): Path(f'{n}.bin').write_bytes(bytes(10**6))"
    hold = f"if True:\n  {fill}\n  import time; time.sleep(60)"
    assert notes(hold, megabytes=600) == ["out of memory: Stopped at over 600 MB."]


@pytest.mark.slow
def test_a_stored_notebook_earns_the_same_in_a_sandbox(bubblewrap, tmp_path):
    stored = Path(__file__).parents[1] / "stored/2"
    results = grade("04-smote", stored / "class/04-smote", tmp_path, 0, Limits(), 2)
    before = read_grades(stored / "grades/04-smote")
    assert read_grades(results) == {k: v | {"written": ""} for k, v in before.items()}


@pytest.mark.slow
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_stopping_the_command_ends_its_sandboxes(bubblewrap, tmp_path, stop):
    files = {"a.ipynb": notebook(), "b.ipynb": notebook("import time; time.sleep(900)")}
    command = [sys.executable, "-m", "coursework.grade", "capstone"]
    command += [hand_in(tmp_path / "class", files), "--output", tmp_path / "out"]
    command += ["--jobs", "1", "--timeout", "4000"]
    with psutil.Popen(command, cwd=HERE.parent, stdout=subprocess.PIPE) as grading:
        assert any(line.startswith(b"[1/2]") for line in grading.stdout)
        family = grading.children(recursive=True)
        grading.send_signal(getattr(signal, stop))
        assert grading.wait(timeout=120) != 0
    assert len(family) >= 2
    alive = psutil.wait_procs(family, timeout=10)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    assert len(list(tmp_path.glob("out/.unfinished-*/*"))) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize(
    ("platform", "script", "advice"),
    [
        ("darwin", None, "only on Linux"),
        ("linux", None, "apt install bubblewrap"),
        ("linux", "echo 'bwrap: no uid map' >&2; exit 1", "bwrap: no uid map"),
    ],
)
def test_without_a_sandbox_nothing_is_run(
    tmp_path, monkeypatch, platform, script, advice
):
    ran = tmp_path / "ran"
    hand_in(tmp_path, {"class/a.ipynb": notebook(f"open({str(ran)!r}, 'w')")})
    if script:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(SystemExit) as stopped:
        main(["capstone", "class"])
    assert advice in str(stopped.value)
    assert "ISOLATE=no" in str(stopped.value)
    assert not ran.exists()
    assert not (tmp_path / "grades").exists()
