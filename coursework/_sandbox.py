"""Mark notebooks inside bubblewrap, which shows them Python and nothing of the user's.

A sandbox has no network and starts with no files. It is given the system's programs
and libraries, Python, the package and the marker, all read-only. It can write only to
folders in memory, so notebooks go in, and findings come out, through a pipe.
"""

import contextlib
import json
import os
import shutil
import site
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from coursework._assign import HERE, MARKER
from coursework._limits import Findings, Limits
from coursework._marking import Scheme
from coursework._worker import READY, WRITABLE

SYSTEM = ["/etc/alternatives", "/etc/ld.so.cache", "/usr/share/zoneinfo"]
# A prefix may be the home folder, or hold the project, so only these parts are shown.
PARTS = ["bin", "lib", "lib64", "pyvenv.cfg"]
ENVIRONMENT = {
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
    "PYTHONHASHSEED": "0",
    "PYTHONPATH": "/marker",
}
NOT_LINUX = """\
Students' code is isolated with bubblewrap, which runs only on Linux. Mark in a Linux \
virtual machine (on Windows, WSL 2), or on Gradescope."""
MISSING = """\
Students' code is isolated with bubblewrap, which is not installed. Install it with \
`sudo apt install bubblewrap`, or the same with dnf, pacman or zypper."""
BROKEN = """\
Students' code is isolated with bubblewrap, which could not start Python here:

{}

It needs user namespaces, which containers and Ubuntu 24.04 restrict. See "Isolation" \
in book/instructors.md."""
WITHOUT = """\
To go on without isolation, add ISOLATE=no to make grade, or --no-isolation to python \
-m coursework.grade. A notebook can then read, send or delete whatever you can."""


class Unavailable(ValueError):
    """There is no sandbox to be had on this machine."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}\n\n{WITHOUT}")


class Sandboxes:
    """As many sandboxes as there are notebooks being marked at once."""

    def __init__(self) -> None:
        """Start the first, so that a machine which cannot is found out at once."""
        self._command, self._closed = _command(), False
        self._started: list[subprocess.Popen] = []
        self._lock = threading.Lock()
        self._idle = [self._start()]

    def run(self, text: str, scheme: Scheme, limits: Limits) -> Findings:
        """Do as `run_notebook` does, in a sandbox that holds no other notebook."""
        with self._lock:
            sandbox = self._idle.pop() if self._idle else None
        sandbox = sandbox or self._start()
        assert sandbox.stdin and sandbox.stdout
        job = {"text": text, "scheme": asdict(scheme), "limits": asdict(limits)}
        with contextlib.suppress(BrokenPipeError):
            print(json.dumps(job), file=sandbox.stdin, flush=True)
        reply = sandbox.stdout.readline()
        if sandbox.stdout.readline() == f"{READY}\n":
            self._idle.append(sandbox)
        else:
            _end(sandbox)
        if not reply.endswith("\n"):
            return [{"status": "crashed", "note": "The notebook stopped the marker."}]
        return json.loads(reply)

    def close(self) -> None:
        """End every sandbox, with any notebook that is running in it."""
        with self._lock:
            self._closed = True
        for sandbox in self._started:
            sandbox.kill()
            sandbox.wait()
        while self._idle:
            _end(self._idle.pop())

    def _start(self) -> subprocess.Popen:
        with self._lock:
            if self._closed:
                raise ValueError("The sandboxes are closed.")
            sandbox = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=ENVIRONMENT | {"PYTHONUSERBASE": site.getuserbase()},
                encoding="utf-8",
                errors="replace",
                start_new_session=True,  # so that Ctrl-C is not taken for a crash
            )
            self._started.append(sandbox)
        said = []
        for line in sandbox.stdout or ():
            if line == f"{READY}\n":
                return sandbox
            said.append(f"    {line}")
        _end(sandbox)
        raise Unavailable(BROKEN.format("".join(said[-3:]).rstrip()))


def _end(sandbox: subprocess.Popen) -> None:
    with contextlib.suppress(BrokenPipeError), sandbox:
        sandbox.kill()


def _command() -> list[str]:
    if sys.platform != "linux":
        raise Unavailable(NOT_LINUX)
    if not (bwrap := shutil.which("bwrap")):
        raise Unavailable(MISSING)
    command = [bwrap, "--unshare-all", "--cap-drop", "ALL", "--new-session"]
    command += ["--die-with-parent", "--as-pid-1", "--proc", "/proc", "--dev", "/dev"]
    for folder in WRITABLE:
        command += ["--tmpfs", folder]
    command += _python()
    for name in "minisampler", *MARKER:
        command += ["--ro-bind", str(HERE.parent / name), f"/marker/{name}"]
    command += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]
    return [*command, sys.executable, "-m", "coursework._worker"]


def _python() -> Iterator[str]:
    """Yield the options that put Python and its libraries where they are outside."""
    prefixes = ["/", "/usr", "/usr/local", sys.prefix, sys.base_prefix]
    paths = {Path(prefix, part) for prefix in prefixes for part in PARTS}
    paths |= {Path(entry) for entry in sys.path if entry.endswith("-packages")}
    # A venv's python is a link, and with uv or pyenv it may lead to further links.
    paths.add(link := Path(sys.executable))
    while link.is_symlink():
        link = Path(os.path.normpath(link.parent.resolve() / link.readlink()))
        paths.add(link)
    paths |= set(map(Path, SYSTEM))
    paths |= {path.resolve() for path in paths}
    for path in sorted(paths):
        if paths.isdisjoint(path.parents) and path.exists():
            if path.is_symlink() and path.is_file():
                yield from ("--symlink", str(path.resolve()), str(path))
            else:
                yield from ("--ro-bind", str(path), str(path))
