"""Everything in a stored chapter that a slide can show, and how a name finds it."""

import ast
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

from tools import folds, markup


class Exhibit(NamedTuple):
    kind: str
    name: str  # wins a tie, and is offered to an author
    context: str  # any piece of this finds it too
    body: str  # HTML, but for code and for what was printed
    plain: bool = False


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def catalogue(notebook: NotebookNode) -> list[Exhibit]:
    found = []
    for cell in folds.opened(notebook.cells):
        for each in _of_code(cell) if cell.cell_type == "code" else _of_prose(cell):
            name, context = _squeezed(each.name), _squeezed(each.context)
            found.append(each._replace(name=name, context=f"{name} {context}"))
    return found


def find(exhibits: list[Exhibit], kind: str, name: str, nth: int = 0) -> Exhibit:
    """Give the one exhibit of a kind that has this name, or else that holds it."""
    every = [each for each in exhibits if each.kind == kind]
    name = _squeezed(name)
    found = [each for each in every if each.name == name] or [
        each for each in every if name in each.context
    ]
    if 0 < nth <= len(found) or (len(found) == 1 and not nth):
        return found[nth - 1]
    listed = "".join(f"\n    {each.name[:76]}" for each in (found or every)[:20])
    raise ValueError(
        f"{name!r} names {len(found)} of the chapter's things of kind {kind}. "
        f"Give a piece of just one of these:{listed}"
    )


def _of_prose(cell: NotebookNode) -> Iterator[Exhibit]:
    page = markup.soup(cell.source)
    for link in page.select("a"):  # a deck stands alone
        link.unwrap()
    if "quiz" in cell.metadata.get("tags", []):
        page.select("p > strong")[0].extract()  # "Question 1."
        yield Exhibit("quiz", page.select("p")[0].text, cell.source, str(page))
        return
    for table in page.select("table"):
        yield Exhibit("table", table.select("tr")[0].text, _cells(table), str(table))
    for formula in page.select("div.math"):
        alone = re.sub(r"[.,;]\s*(?=(\\end\{\w+\}\s*)?\\\])", "", str(formula))
        yield Exhibit("formula", formula.text.strip()[2:-2], "", alone)
    for words in page.select("p, li:not(:has(p))"):
        yield Exhibit("text", words.text, "", f"<p>{words.decode_contents()}</p>")


def _cells(table: Tag) -> str:
    """Read a table as words, and as it is typed in Markdown."""
    cells = [cell.text for cell in table.select("th, td")]
    return " ".join(cells) + " " + " | ".join(cells)


def _of_code(cell: NotebookNode) -> Iterator[Exhibit]:
    code = cell.source
    last = next(line for line in code.splitlines()[::-1] if re.search(r"\w", line))
    hidden = {"check", "hide-input"} & set(cell.metadata.get("tags", []))
    if not hidden and "show_source(" not in code:
        yield from _of_listing(code)
    for output in cell.outputs:
        data = output.get("data", {})
        if html := data.get("text/html"):
            yield from _of_html(html, last, code)
        elif text := data.get("text/markdown"):
            if listing := re.fullmatch(r"(?s)````python\n(.*)\n````", text):
                yield from _of_listing(listing[1])
            else:
                yield Exhibit("output", last, code + text, str(markup.soup(text)))
                yield from _of_html(str(markup.soup(text)), last, code, whole=False)
        else:
            text = (output.get("text") or data["text/plain"]).rstrip()
            yield Exhibit("output", last, f"{code} {text}", text, plain=True)


def _of_html(html: str, last: str, code: str, whole: bool = True) -> Iterator[Exhibit]:
    if html.startswith("<div class='ms-widget"):
        yield Exhibit("widget", last, code, html)
        return
    page = BeautifulSoup(html, "html.parser")
    if page.select(".ms-widget"):  # the still picture of a live widget
        return
    if figure := page.select_one("figure.book-figure"):
        yield Exhibit("figure", figure.text, code, html)
        return
    if whole:
        yield Exhibit("output", last, f"{code} {page.text}", html)
    if page.iframe:  # a saved report
        page = BeautifulSoup(str(page.iframe["srcdoc"]), "html.parser")
    for table in page.select("table"):
        yield Exhibit("table", last, f"{code} {_cells(table)}", str(table))


def _of_listing(code: str) -> Iterator[Exhibit]:
    """Offer a listing whole, and each definition in it by its name, less docstrings."""
    tree, lines = ast.parse(code), dict(enumerate(code.split("\n"), 1))
    kinds = ast.FunctionDef | ast.ClassDef
    definitions = [node for node in ast.walk(tree) if isinstance(node, kinds)]
    for doc in (node.body[0] for node in definitions if ast.get_docstring(node)):
        for number in range(doc.lineno, (doc.end_lineno or 0) + 1):
            del lines[number]
    whole = "\n".join(lines.values())
    alone = len(tree.body) == 1 and tree.body[0] in definitions
    if not alone:
        yield Exhibit("code", whole.partition("\n")[0], whole, whole, plain=True)
    for node in definitions:
        span = range(node.lineno, (node.end_lineno or 0) + 1)
        part = textwrap.dedent("\n".join(lines[n] for n in span if n in lines))
        context = whole if alone and node is tree.body[0] else ""
        yield Exhibit("code", node.name, context, part, plain=True)
