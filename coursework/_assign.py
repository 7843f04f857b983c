"""Turn one master into a student notebook, a solution notebook and an autograder."""

import json
import re
import sys
import tomllib
import zipfile
from dataclasses import asdict, dataclass
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path
from urllib.parse import urljoin

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from coursework._marking import Scheme
from coursework._masters import Master, read_master
from coursework.masters.checks import Question

HERE = Path(__file__).parent
MASTERS = HERE / "masters"
AUTOGRADERS = HERE / "autograders"
NAMES = sorted(master.stem for master in MASTERS.glob("*.md"))
# What runs beside a notebook, in a sandbox or on Gradescope. It holds no answer.
MARKER = [
    f"coursework/{module}.py"
    for module in [
        "__init__",
        "_cells",
        "_gradescope",
        "_limits",
        "_marking",
        "_submissions",
        "_usage",
        "_worker",
        "masters/checks",
    ]
]

# Carrying the checks in a cell lets a student rename the notebook and keep it anywhere.
SET_UP = """\
# Run this cell first: it looks for minisampler, and sets up grader.check.
import importlib.util
import sys
import tempfile
from pathlib import Path

if not importlib.util.find_spec("minisampler"):
    {install}

_checks = r'''
{checks}'''
_public = {{}}
{public}
_folder = tempfile.mkdtemp()
Path(_folder, "checks.py").write_text(_checks, encoding="utf-8")
sys.path.insert(0, _folder)
importlib.invalidate_caches()
grader = importlib.import_module("checks").Grader(_public, globals())"""
NO_SOURCE = """\
raise ModuleNotFoundError(
        "This notebook needs minisampler. Run `%pip install FOLDER` with the folder "
        "of your copy of the project, or ask your lecturer where to get one."
    )"""
HANDING_IN = """\
## What to hand in

Restart the kernel, run every cell, and save. Hand in **this notebook as an `.ipynb` \
file**, with your written answers in it. On Colab that is **File → Download → \
Download .ipynb**; on Binder, which keeps nothing, **File → Download**.

The notebook is run afresh from the top, and your functions are marked under the names \
that the questions give them, in whichever cell you wrote them. A cell that fails \
costs only the questions that need it."""

# Gradescope's Ubuntu may have too old a Python, so uv fetches the one in use here.
SETUP_SH = """\
#!/usr/bin/env bash
set -euo pipefail
apt-get update
apt-get install -y python3-venv
python3 -m venv /autograder/uv
cd /autograder/source
../uv/bin/pip install uv
../uv/bin/uv venv --python {python} ../venv
../uv/bin/uv pip install --python ../venv --compile-bytecode -r requirements.txt
"""
RUN_AUTOGRADER = """\
#!/usr/bin/env bash
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
cd "$(dirname "$0")/source"
exec ../venv/bin/python -m coursework._gradescope
"""


@dataclass(frozen=True)
class Assignment:
    """Everything made from one master."""

    name: str
    student: nbformat.NotebookNode
    solution: nbformat.NotebookNode
    scheme: Scheme


def saved_seed(autograders: Path = AUTOGRADERS) -> int:
    """Return the cohort seed of the last build, or 0 before the first."""
    file = autograders / "seed.txt"
    return int(file.read_text()) if file.exists() else 0


def assign(name: str, seed: int, site: str = "", repository: str = "") -> Assignment:
    """Build an assignment for the cohort with this seed.

    Links lead to the book at `site`, and the package is installed from `repository`.
    """
    master = read_master(MASTERS / f"{name}.md")
    set_up = _set_up_cell(master.questions, repository)
    student, solution = (
        _finish(name, cells, set_up, site)
        for cells in (master.student, master.solution)
    )
    return Assignment(name, student, solution, _scheme(name, seed, master))


def _scheme(name: str, seed: int, master: Master) -> Scheme:
    code = [cell.source for cell in master.student if cell.cell_type == "code"]
    closing = takewhile(lambda source: not source.startswith("grader."), code[::-1])
    cohort = (MASTERS / "cohort.py").read_text("utf-8")
    seeded = re.sub(r"(?m)^SEED = .*", f"SEED = {seed}", cohort)
    return Scheme(name, master.questions, list(closing), seeded)


def _needs() -> list[str]:
    """Name the libraries that the package depends on."""
    project = tomllib.loads((HERE.parent / "pyproject.toml").read_text("utf-8"))
    return [re.split(r"[^\w-]", n)[0] for n in project["project"]["dependencies"]]


def write_autograder(scheme: Scheme, path: Path) -> None:
    """Write Gradescope's zip file. It cannot fetch the package, so that goes in too."""
    needs = [*_needs(), "imbalanced-learn", "nbformat", "psutil"]
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    texts = {
        "setup.sh": SETUP_SH.format(python=python),
        "run_autograder": RUN_AUTOGRADER,
        "requirements.txt": "".join(f"{need}=={version(need)}\n" for need in needs),
        "scheme.json": json.dumps(asdict(scheme)),
    }
    files = [HERE.parent / file for file in MARKER]
    files += sorted((HERE.parent / "minisampler").rglob("*.*"))
    with zipfile.ZipFile(path, "w") as archive:
        for file, text in texts.items():
            entry = zipfile.ZipInfo(file)
            entry.external_attr = 0o100755 << 16  # a file that may be run
            archive.writestr(entry, text)
        for source in files:
            if "__pycache__" not in source.parts:
                entry = zipfile.ZipInfo(source.relative_to(HERE.parent).as_posix())
                archive.writestr(entry, source.read_bytes())


def _set_up_cell(questions: dict[str, Question], repository: str) -> str:
    """Pack the installer and the public checks into one cell's source."""
    lines = []
    for name, question in questions.items():
        sources = [case.source for case in question.test_cases if not case.hidden]
        if any("'''" in source for source in sources):
            raise ValueError(f"A public check of {name} holds '''. Reword it.")
        for number, source in enumerate(sources, start=1):
            lines.append(f"_public[\"{name}\", {number}] = r'''\n{source}\n'''")
    fetch = f"%pip install --quiet git+{repository}"
    return SET_UP.format(
        install=fetch if repository else NO_SOURCE,
        checks=(MASTERS / "checks.py").read_text("utf-8"),
        public="\n".join(lines),
    )


def _finish(
    name: str, cells: list[nbformat.NotebookNode], set_up: str, site: str
) -> nbformat.NotebookNode:
    """Add the first and last cells, and make the file the same on every build."""

    def absolute(link: re.Match[str]) -> str:
        page = urljoin(f"{site.rstrip('/')}/book/assignments/", link[1])
        return f"]({page}.html"

    folded = {"tags": ["remove-cell"], "jupyter": {"source_hidden": True}}
    cells = [*cells, new_markdown_cell(HANDING_IN)]
    first_code = [cell.cell_type for cell in cells].index("code")
    cells.insert(first_code, new_code_cell(set_up, metadata=folded))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
        if site and cell.cell_type == "markdown":
            cell.source = re.sub(r"\]\(([\w./-]+)\.(?:ipynb|md)", absolute, cell.source)
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {
        "kernelspec": kernel,
        "language_info": {"name": "python"},
        "mystnb": {"execution_mode": "off"},
        "otter": {"assignment_name": name},  # where every release has kept the name
    }
    return new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))
