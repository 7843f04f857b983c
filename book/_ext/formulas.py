"""Let a long formula in a sentence break after an operator, as it would in TeX.

MathJax sets each formula as one unbreakable box, which a phone's line may not hold.
"""

import re

from docutils import nodes
from sphinx.application import Sphinx

SHORT = 24  # characters of TeX that fit any line
TOKEN = re.compile(
    r"(?P<operator> (?:[-+=<>]|\\(?:approx|times|cdot|[lgn]eq?)) )"
    r"|(?P<opens>\{|\\(?:left|begin)\b)"
    r"|(?P<closes>\}|\\(?:right|end)\b)"
    r"|\\."
)


def pieces(tex: str) -> list[str]:
    """Cut after each spaced operator that is inside no group."""
    found, start, depth = [], 0, 0
    for token in TOKEN.finditer(tex if len(tex) > SHORT else ""):
        depth += bool(token["opens"]) - bool(token["closes"])
        if token["operator"] and depth == 0:
            found.append(tex[start : token.end()] + "{}")  # keeps the space after it
            start = token.end()
    return [*found, tex[start:]]


def split_formulas(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Put each formula's pieces in its place, the last tied to any punctuation."""
    for formula in list(doctree.findall(nodes.math)):
        *parts, last = (nodes.math(tex, tex) for tex in pieces(formula.astext()))
        end = nodes.inline("", "", last, classes=["unbroken"])
        parent, place = formula.parent, formula.parent.index(formula)
        for after in parent.children[place + 1 : place + 2]:
            if isinstance(after, nodes.Text):
                rest = after.lstrip(".,;:?!)")
                end += nodes.Text(after.removesuffix(rest))
                parent[place + 1] = nodes.Text(rest)
        formula.replace_self([*parts, end])


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", split_formulas, priority=900)  # after passages.py
    return {"parallel_read_safe": True}
