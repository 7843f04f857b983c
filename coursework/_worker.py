"""Mark notebooks one after another, as the first process of a sandbox.

Starting Python takes longer than marking, so a sandbox is used again, but only if the
last notebook left no file and no process behind. Otherwise this process ends, and all
that the sandbox holds goes with it.

It prints READY, reads a job as a line of JSON, and prints the findings as another.
"""

import ctypes
import importlib
import json
import os
import sys
from pathlib import Path

from coursework._limits import PRELOAD, Limits, Platform
from coursework._marking import Scheme, run_notebook

READY = "ready"
WRITABLE = ("/tmp", "/dev/shm")
PR_SET_DUMPABLE = 4


def serve() -> None:
    """Hand each job to a copy of this process, which itself never sees a notebook."""
    for module in PRELOAD:
        importlib.import_module(module)
    ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0)  # no notebook may look into this one
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    clean = _files()
    while _alone() and _files() == clean:
        print(READY, flush=True)
        if not (copy := os.fork()):
            job = json.loads(sys.stdin.readline())
            scheme, limits = Scheme.from_dict(job["scheme"]), Limits(**job["limits"])
            found = run_notebook(
                job["text"], scheme, limits, Platform("fork", WRITABLE)
            )
            print(json.dumps(found), flush=True)
            os._exit(0)
        if os.waitpid(copy, os.WUNTRACED)[1]:
            return


def _alone() -> bool:
    """Tell whether no process is left. The first process inherits every orphan."""
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return True
    return False


def _files() -> list[tuple[Path, int, int]]:
    """List all that a notebook could have written or changed."""
    files, paths = [], list(map(Path, WRITABLE))
    for path in paths:
        stat, folder = path.lstat(), path.is_dir() and not path.is_symlink()
        files.append((path, stat.st_mode, 0 if folder else stat.st_ctime_ns))
        if folder:  # a mount below it is Python's own folder, and read-only
            paths += sorted(each for each in path.iterdir() if not each.is_mount())
    return files


if __name__ == "__main__":
    serve()
