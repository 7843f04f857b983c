"""Open a real JupyterLab on loopback, for tests."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Page

PATIENCE = 120  # seconds; a busy machine is slow to start a server and a kernel


@contextlib.contextmanager
def notebook_in_lab(
    browser: Browser, cells: list[nbformat.NotebookNode]
) -> Iterator[Page]:
    """Open the cells as a notebook, in a server with none of the user's settings."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        nbformat.write(notebook, folder / "widgets.ipynb")
        with server_in(folder) as server, browser.new_context() as context:
            page = context.new_page()
            page.set_default_timeout(1000 * PATIENCE)
            page.goto(f"{server['url']}lab/tree/widgets.ipynb?token={server['token']}")
            page.wait_for_function(
                "() => window.jupyterapp?.shell.currentWidget?.sessionContext"
                "?.session?.kernel?.status === 'idle'"
            )
            yield page


def command(page: Page, name: str, **arguments: str) -> None:
    """Run one of JupyterLab's commands, as its menus would."""
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


@contextlib.contextmanager
def server_in(folder: Path, *arguments: str) -> Iterator[dict[str, str]]:
    """Run `jupyter lab ARGUMENTS` in a folder, and give its address and token."""
    homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
    environment = os.environ | dict.fromkeys(
        [*homes, "IPYTHONDIR"], str(folder / "home")
    )
    options = [
        *("--ip=127.0.0.1", "--port=0", "--no-browser", "--allow-root"),
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",  # these three would go online
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    launch = [sys.executable, "-m", "jupyterlab", *arguments, *options]
    log = folder / "server.log"
    with (
        log.open("wb") as errors,
        subprocess.Popen(launch, cwd=folder, env=environment, stderr=errors) as process,
    ):
        try:
            deadline = time.monotonic() + PATIENCE
            # The server writes this page once it has written its address and token.
            while not list(folder.glob("home/jpserver-*-open.html")):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield json.loads(next(folder.glob("home/jpserver-*.json")).read_bytes())
        finally:
            process.terminate()
            # Stopped while a kernel is starting, the server can wait for ever.
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(timeout=20)
            process.kill()
