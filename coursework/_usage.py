"""Measure the time and memory that a process and its descendants use."""

import contextlib
import shutil
import sys
import time
from collections.abc import Sequence

import psutil

SPELL = 0.5  # seconds, long enough for the system's count of processor time to move
STIRRING = 0.02  # the share of a spell that a loop around time.sleep may use


class Usage:
    """Counts processor time and time asleep, but no time in a processor's queue.

    So a notebook is charged the same on a busy machine as on an idle one, and one that
    waits for ever is still stopped. `folders` are held in memory, and count towards it.
    """

    def __init__(self, pid: int, folders: Sequence[str] = ()) -> None:
        self.pid, self.folders = pid, folders
        self.family: dict[psutil.Process, float] = {}  # with their processor time
        self.bytes, self._stored_before = 0, self._stored()
        self._asleep, self._spell = 0.0, (time.monotonic(), 0.0)

    @property
    def seconds(self) -> float:
        return sum(self.family.values()) + self._asleep

    def update(self) -> None:
        """Take new readings."""
        with contextlib.suppress(psutil.Error):
            head = psutil.Process(self.pid)
            for member in head, *head.children(recursive=True):
                self.family.setdefault(member, 0.0)
        self.bytes = self._stored() - self._stored_before
        for member in self.family:
            with contextlib.suppress(psutil.Error):
                self.family[member] = sum(member.cpu_times()[:2])
                self.bytes += member.memory_info().rss
        now, worked = time.monotonic(), sum(self.family.values())
        began, worked_before = self._spell
        if now - began >= SPELL:
            still = worked - worked_before <= STIRRING * (now - began)
            if still and not any(map(_is_queuing, self.family)):
                self._asleep += now - began
            self._spell = now, worked

    def _stored(self) -> int:
        return sum(shutil.disk_usage(folder).used for folder in self.folders)


def _is_queuing(process: psutil.Process) -> bool:
    """Tell whether a thread waits for a processor or a disk. Only Linux shows it."""
    with contextlib.suppress(psutil.Error):
        return sys.platform == "linux" and any(
            psutil.Process(thread.id).status()
            in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            for thread in process.threads()
        )
    return False
