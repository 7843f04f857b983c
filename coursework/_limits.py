"""Call a function in a process of its own, under a time limit and a memory limit."""

import contextlib
import json
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any

import psutil

from coursework._usage import Usage

# Importing these takes longer than grading a notebook, so one server process imports
# them and each submission starts as a fresh copy of it.
PRELOAD = [
    "coursework._marking",
    "matplotlib.pyplot",
    "minisampler",
    "scipy.stats",
    "sklearn.ensemble",
    "sklearn.impute",
]
TICK = 0.05  # seconds between readings

Findings = list[dict[str, Any]]


class TooSlow(BaseException):
    """A step has used its time. `except Exception` in a student's loop misses this."""


@dataclass(frozen=True)
class Limits:
    """What one submission may use, together with any processes that it starts."""

    seconds: float = 120
    megabytes: float = 2000


@dataclass(frozen=True)
class Platform:
    """How processes start here, and which folders are held in memory."""

    start: str = "spawn" if sys.platform == "win32" else "forkserver"
    folders: tuple[str, ...] = ()


@dataclass
class Outcome:
    """What a call reported. If it did not finish, the last finding says why."""

    findings: Findings = field(default_factory=list)
    finished: bool = False
    step: str | None = None  # that it was in
    seconds: float = 0


class Log:
    """The call's line to its watcher. A notebook that deletes files cannot harm it."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def write(self, **finding: Any) -> None:
        self._pipe.send_bytes(json.dumps(finding).encode())

    @contextlib.contextmanager
    def step(self, name: str, seconds: float) -> Iterator[None]:
        """Name a block, and raise TooSlow in it if the watcher finds it overdue."""
        began = time.monotonic()

        def stop(*_: Any) -> None:
            if time.monotonic() - began >= seconds:  # or it was meant for the last step
                _on_signal(signal.SIG_IGN)
                raise TooSlow

        self.write(step=name, seconds=seconds)
        _on_signal(stop)
        try:
            yield
        finally:
            _on_signal(signal.SIG_IGN)
            self.write(step=None, seconds=math.inf)


def run_limited(
    function: Callable[..., None], args: tuple, limits: Limits, platform: Platform
) -> Outcome:
    """Call `function(log, *args)`, and leave none of its processes running."""
    context: Any = multiprocessing.get_context(platform.start)
    if platform.start == "forkserver":
        context.set_forkserver_preload(PRELOAD)
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_child, args=(function, args, theirs))
    with ours:
        with theirs:
            process.start()
        usage = Usage(process.pid, platform.folders)
        try:
            return _watch(process, ours, usage, limits)
        finally:
            usage.update()  # it may have started a process since the last reading
            _kill_group(process.pid)
            for member in usage.family:  # some may have left the group
                with contextlib.suppress(psutil.Error):
                    member.kill()
            process.kill()
            process.join()


def _watch(
    process: multiprocessing.Process, pipe: Connection, usage: Usage, limits: Limits
) -> Outcome:
    outcome, due = Outcome(), math.inf
    while True:
        alive = process.is_alive()
        usage.update()
        outcome.seconds = usage.seconds
        for message in _messages(pipe):
            if "finished" in message:
                outcome.finished = True
                return outcome
            if "step" in message:
                outcome.step, due = message["step"], usage.seconds + message["seconds"]
            else:
                outcome.findings.append(message)
        if not alive:
            stop = "crashed", f"Python stopped with exit code {process.exitcode}."
        elif usage.bytes > limits.megabytes * 1e6:
            stop = "out of memory", f"Stopped at over {limits.megabytes:g} MB."
        elif usage.seconds > limits.seconds:
            stop = "out of time", f"Stopped after {limits.seconds:g} seconds."
        else:
            if usage.seconds > due and sys.platform != "win32":
                with contextlib.suppress(ProcessLookupError):
                    os.kill(usage.pid, signal.SIGUSR1)
            time.sleep(TICK)
            continue
        outcome.findings.append({"status": stop[0], "note": stop[1]})
        return outcome


def _messages(pipe: Connection) -> Iterator[dict[str, Any]]:
    with contextlib.suppress(EOFError, OSError):  # the writer has died
        while pipe.poll():
            yield json.loads(pipe.recv_bytes())


def _child(function: Callable[..., None], args: tuple, pipe: Connection) -> None:
    """Make the call, then wait to be killed along with whatever it left running."""
    if sys.platform != "win32":
        os.setsid()
    _on_signal(signal.SIG_IGN)
    guard = threading.Thread(target=_die_with_parent, daemon=True)
    guard.start()
    function(log := Log(pipe), *args)
    log.write(finished=True)
    guard.join()


def _on_signal(handler: Any) -> None:
    if sys.platform != "win32":  # which has no signal to spare
        signal.signal(signal.SIGUSR1, handler)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    _kill_group(os.getpid())
    os._exit(1)


def _kill_group(pid: int) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
