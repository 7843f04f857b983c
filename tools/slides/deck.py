"""Read a deck's text, whose format CONTRIBUTING.md gives, and write its slides."""

import re
from pathlib import Path

import nbformat

from tools import chapters, markup
from tools.slides.catalogue import catalogue
from tools.slides.exhibits import shown
from tools.slides.numbers import Numbers

Lines = list[tuple[int, str]]


def _split(lines: Lines, mark: str) -> list[Lines]:
    parts: list[Lines] = [[]]
    for number, line in lines:
        if line == mark:
            parts.append([])
        else:
            parts[-1].append((number, line))
    return parts


def _rendered(markdown: str) -> str:
    """Let a typed table, formula or listing shrink to fit, as the chapter's do."""
    page = markup.soup(re.sub(r"(?m)^\$\$.*\$\$$", r"\n\g<0>\n", markdown))
    kinds = {"table": "table", "div": "formula", "pre": "code"}
    for tag in page.find_all(list(kinds), recursive=False):
        tag.wrap(page.new_tag("div", attrs={"class": f"fit {kinds[tag.name]}"}))
    return str(page)


class Deck:
    """A text in a folder slides/, beside the chapter's notebook and its chapters/."""

    def __init__(self, path: Path) -> None:
        self.path, notebook = path, path.parents[1] / f"{path.stem}.ipynb"
        stored = nbformat.read(notebook, 4)
        self.title = markup.soup(stored.cells[0].source).select("h1")[0].text
        self.exhibits = catalogue(stored)
        self.numbers = Numbers(chapters.read(chapters.source_of(notebook)), stored)
        self._faults: list[str] = []
        self._notes: list[str] = []

    def slides(self) -> list[str]:
        """Write each slide as HTML, or raise one error that lists every fault."""
        slides: list[Lines] = []
        self._faults, fenced = [], False
        for number, line in enumerate(self.path.read_text("utf-8-sig").split("\n"), 1):
            fenced ^= line.startswith("```")
            if line.startswith("# ") and not fenced:
                slides.append([])
            if slides:
                slides[-1].append((number, line.rstrip()))
            elif line.strip():
                self._faults.append(f"{self.path}:{number}: Begin with '# Headline'.")
        written = [self._slide(lines) for lines in slides]
        if self._faults:
            raise ValueError("\n".join(self._faults))
        return written

    def _slide(self, lines: Lines) -> str:
        headline = self._html(lines[:1]).replace("h1>", "h2>")
        body: Lines = []
        for number, line in lines[1:]:  # the notes may begin on their label's line
            label, said = re.split("(?<=^Notes:) *|$", line, maxsplit=1)
            body += [(number, label)] + [(number, said)] * bool(said)
        body, *spoken = _split(body, "Notes:")
        self._notes, rows, step = [], "", 0
        for row in _split(body, "==="):
            # Each column begins with its row, and their pauses are taken in turn.
            columns, first = [], step
            for column in _split(row, "|||"):
                start, *later = _split(column, "...")
                html = self._step(start, first)
                for part in later:
                    html += self._step(part, step := step + 1)
                columns += [f'<div class="column">{html}</div>'] * bool(html)
            rows += f'<div class="row">{"".join(columns)}</div>' * bool(columns)
        notes = "".join([*map(self._html, spoken), *self._notes])
        return (
            f'<section><div class="sheet">{headline}<div class="room">{rows}</div>'
            f'</div><aside class="notes">{notes}</aside></section>'
        )

    def _step(self, lines: Lines, step: int) -> str:
        if not (html := self._html(lines)):
            return ""
        later = f' fragment" data-fragment-index="{step}' if step else ""
        return f'<div class="step{later}">{html}</div>'

    def _html(self, lines: Lines) -> str:
        html, prose = "", ""
        for number, line in lines:
            try:
                if line.startswith("@"):
                    exhibit, note = shown(line, self.exhibits)
                    html, prose = html + _rendered(prose) + exhibit, ""
                    self._notes.append(note)
                else:
                    prose += self.numbers.fill(line) + "\n"
            except ValueError as error:
                self._faults.append(f"{self.path}:{number}: {error}")
        return html + _rendered(prose)
