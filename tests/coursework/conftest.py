"""Tests of the sandbox are skipped where there can be none, except in CI."""

import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def bubblewrap():
    """Ask the tool itself, so that a fault in our use of it is never a skip."""
    command = [
        "bwrap",
        "--unshare-all",
        "--ro-bind",
        "/",
        "/",
        "--proc",
        "/proc",
        "true",
    ]
    try:
        subprocess.run(command, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"bubblewrap is missing or cannot work here: {error}")
