"""Turn a chapter's text, book/chapters/NAME.md, into the notebook book/NAME.ipynb.

Prose quotes a result as ``{{ expression }}`` or ``{{ expression:format }}``. It is
filled in once the code above it, and any `check` cells directly below it, have run.
"""

import hashlib
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from tools import folds, quiz
from tools.markup import BLANK, heading_lines

BOOK = Path(__file__).resolve().parents[1] / "book"
METADATA = {
    "kernelspec": {
        "display_name": "Python 3 (ipykernel)",
        "language": "python",
        "name": "python3",
    },
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
ASSET = re.compile(r"(?s)(<(style|script) data-asset='([\w.]+)'>).*?(</\2>)")
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_WORDS = "no one two three four five six seven eight nine ten eleven twelve"
WORDS = _WORDS.split()


def source_of(notebook: Path) -> Path:
    """Find the text of a chapter, given that text or its notebook."""
    if notebook.suffix == ".md":
        return notebook
    return notebook.parent / "chapters" / f"{notebook.stem}.md"


def read(source: Path) -> NotebookNode:
    """Read the cells as a reader gets them, with the blanks still to be filled."""
    cells = list(_cut_at_folds(jupytext.read(source, fmt="md:myst").cells))
    _name(cells)
    for number, cell in enumerate(tagged(cells, "quiz"), 1):
        cell.source = quiz.as_folds(quiz.parse(cell.source), number)
    for cell in cells:
        if cell.cell_type == "markdown" and re.search(r"(?m)^- \[[ x]\] ", cell.source):
            raise ValueError(f"Options outside a `quiz` cell: {cell.source[:60]!r}")
    folds.close(cells)
    return nbformat.v4.new_notebook(cells=cells, metadata=nbformat.from_dict(METADATA))


def tagged(cells: list[NotebookNode], tag: str) -> list[NotebookNode]:
    return [cell for cell in cells if tag in cell.metadata.get("tags", [])]


def _cut_at_folds(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    """A notebook folds whole cells, so a fold's heading and its end each need a cut."""
    folded = False
    for cell in cells:
        if cell.cell_type != "markdown":
            yield cell
            continue
        lines, cuts = cell.source.splitlines(), [0]
        for line in heading_lines(cell.source):
            ends, folded = folded, lines[line].strip() in folds.HEADINGS
            cuts += [line, line + 1] if folded else [line] if ends else []
        for start, stop in zip(cuts, [*cuts[1:], None], strict=True):
            if text := "\n".join(lines[start:stop]).strip():
                yield nbformat.v4.new_markdown_cell(text, metadata=dict(cell.metadata))


def _name(cells: list[NotebookNode]) -> None:
    """Name each cell after its text, so that no other edit renames it."""
    ids, above = set(), ""
    for cell in cells:
        cell.id = "fold" if cell.source in folds.HEADINGS else ""
        while len(cell.id) < 8 or cell.id in ids:  # the cell above tells repeats apart
            text = cell.id + above if cell.id else cell.source
            cell.id = hashlib.sha256(text.encode()).hexdigest()[:8]
        ids.add(cell.id)
        above = cell.source


def prose_due(cells: list[NotebookNode]) -> dict[str, list[NotebookNode]]:
    """Map a code cell's id to the prose that is filled in just after it has run."""
    due, last_code = defaultdict(list), None
    for place, cell in enumerate(cells):
        if cell.cell_type == "code":
            last_code = cell
        elif BLANK.search(cell.source):
            after = last_code
            for below in cells[place + 1 :]:
                if "check" in below.metadata.get("tags", []):
                    after = below
                elif below.cell_type == "code" or not re.match("###? ", below.source):
                    break  # but not at the heading that was cut from the end of a fold
            if after is None:
                raise ValueError(f"No code has run before: {cell.source[:60]}")
            due[after.id].append(cell)
    return due


def question(prose: str) -> str:
    """Write the code that prints what belongs in each blank."""
    values = [
        f"format(({expression}), {'d' if spec.lower() == 'words' else spec!r})"
        for expression, spec in BLANK.findall(prose)
    ]
    return f"print(__import__('json').dumps([{', '.join(values)}]))"


def fill(prose: str, answer: str) -> str:
    """Put what `question` printed into the blanks."""
    values = iter(json.loads(answer))

    def text(blank: re.Match[str]) -> str:
        value = next(values)
        if re.fullmatch(r"nan%?|-?\d+\.\d{7,}", value):
            raise ValueError(f"{blank[0]} gives {value}. Mend it, or give it a format.")
        if blank[2] in ("words", "Words") and 0 <= int(value) < len(WORDS):
            value = WORDS[int(value)]
        return value.title() if blank[2] == "Words" else re.sub(r"^-", "−", value)

    return BLANK.sub(text, prose)


def run(source: Path) -> NotebookNode:
    """Run a chapter in an empty folder, as a downloaded notebook would be run."""
    notebook = read(source)
    cells, due = notebook.cells, prose_due(notebook.cells)
    metadata = nbformat.from_dict(notebook.metadata)  # a copy: the kernel adds to it
    notebook.cells, asked = [], []
    for cell in cells:
        notebook.cells.append(cell)
        for prose in due.get(cell.id, []):
            notebook.cells.append(nbformat.v4.new_code_cell(question(prose.source)))
            asked.append((prose, notebook.cells[-1]))
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook,
            coalesce_streams=True,
            record_timing=False,
            resources={"metadata": {"path": folder}},
        )
        client.widget_registry = {}  # so what `interact` prints lands in its cell
        client.execute()
    for prose, cell in asked:
        printed = [out.text for out in cell.outputs if out.get("name") == "stdout"]
        prose.source = fill(prose.source, printed[0])
    notebook.cells, notebook.metadata = cells, metadata
    for cell in cells:
        if cell.cell_type == "code":
            _normalise(cell)
    return notebook


def _normalise(cell: NotebookNode) -> None:
    """Drop whatever would change when this cell has not."""
    cell.execution_count = 0  # nbval does not compare a cell whose count is None
    cell.outputs = without_kernel(cell.outputs)
    for output in cell.outputs:
        if "execution_count" in output:
            output.execution_count = 0
        data = output.get("data", {})
        if "text/html" in data:  # the site puts a widget's style and script back
            data["text/html"] = ASSET.sub(r"\1\4", data["text/html"])


def without_kernel(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Drop each live widget, and its name from the still picture that stands in."""
    kept = [out for out in outputs if WIDGET_VIEW not in out.get("data", {})]
    for data in (output.get("data", {}) for output in kept):
        if "text/html" in data:
            data["text/html"] = re.sub(r" data-live='\w+'", "", data["text/html"])
    return kept


def with_assets(html: str) -> str:
    """Put back the style and the script that a stored widget leaves out."""
    folder = files("minisampler.widgets.kit")
    return ASSET.sub(lambda m: m[1] + (folder / m[3]).read_text("utf-8") + m[4], html)
