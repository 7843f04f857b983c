"""The numbers on a slide: taken from the chapter's blanks, and never typed."""

import difflib
import json
import re
from collections import defaultdict

from nbformat import NotebookNode

from tools import chapters, folds
from tools.markup import BLANK

# Not a digit of a name, such as F1. In a formula, 1{,}484 is one number.
NUMBER = re.compile(
    r"(?<![\d.])(?<!\b[A-Za-z])(?<![A-Z_])\d+(?:[,_]\d{3}\b)*(?:\.\d+)?%?"
)
REFERENCE = re.compile(r"[Cc]hapters? \d+((, | and | to )\d+)*")
ARITHMETIC = re.compile(r"[\d. ()]+([-+*/]+[\d. ()]+)+")


def numbers_in(text: str) -> list[str]:
    text = REFERENCE.sub("", BLANK.sub(" ", text))
    text = text.replace("{,}", ",").replace(r"\%", "%")
    text = re.sub(r"\\t?frac(\d)(\d)", r"\1 \2", text)
    return [re.sub("[,_]", "", number) for number in NUMBER.findall(text)]


def _key(expression: str, spec: str) -> str:
    """A count is the same number in figures and in words."""
    spec = "" if spec.lower() in ("words", "d") else spec
    return f"{{{{ {expression}{':' * bool(spec)}{spec} }}}}"


def _paired(text: str, filled: str, gap: str) -> list[tuple[str, str]]:
    """Pair the parts of a text with those made from it, unless a blank added some."""
    parts = text.split(gap), filled.split(gap)
    return list(zip(*parts, strict=True)) if len(parts[0]) == len(parts[1]) else []


class Numbers:
    """What a chapter's blanks were filled with, and what its author typed."""

    def __init__(self, text: NotebookNode, stored: NotebookNode) -> None:
        self.quoted: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.typed = {str(number) for number in range(len(chapters.WORDS))}
        filled = {cell.id: cell.source for cell in folds.opened(stored.cells)}
        for cell in folds.opened(text.cells):
            if not {"check", "hide-input"} & set(cell.metadata.get("tags", [])):
                self.typed.update(numbers_in(cell.source))
            if cell.cell_type == "markdown" and cell.id in filled:
                for paragraph in _paired(cell.source, filled[cell.id], "\n\n"):
                    for line, made in _paired(*paragraph, "\n"):
                        self._read(line, made)

    def _read(self, line: str, made: str) -> None:
        """Find each value between the fixed words, unless there are two readings."""
        fixed = [re.escape(words) for words in BLANK.split(line)[::3]]
        least, most = (re.fullmatch(gap.join(fixed), made) for gap in ("(.*?)", "(.*)"))
        if not (least and most):
            return
        for place, (expression, spec) in enumerate(BLANK.findall(line), 1):
            if (value := least[place]) == most[place]:
                if spec.lower() == "words" and value.lower() in chapters.WORDS:
                    value = str(chapters.WORDS.index(value.lower()))
                self.quoted[_key(expression, spec)].append((value, made))

    def fill(self, line: str) -> str:
        """Fill a line's blanks, and refuse a number that could drift."""
        if typed := [n for n in numbers_in(line) if n not in self.typed]:
            raise ValueError(
                f"The chapter does not type {', '.join(typed)}, so a slide may not. "
                "Quote one of its {{ blanks }}, or show a table."
            )
        return BLANK.sub(lambda blank: self._value(blank[0][3:-3]), line)

    def _value(self, inside: str) -> str:
        near = ""
        if f"{{{{ {inside} }}}}" not in self.quoted:  # @ also multiplies matrices
            inside, _, near = inside.partition(" @ ")
        blank = f"{{{{ {inside} }}}}"
        ((expression, spec),) = BLANK.findall(blank)
        if ARITHMETIC.fullmatch(expression):
            value = format(eval(expression), "d" if spec.lower() == "words" else spec)
            return chapters.fill(blank, json.dumps([value]))
        if (key := _key(expression, spec)) not in self.quoted:
            close = difflib.get_close_matches(key, self.quoted, cutoff=0.5)
            raise ValueError(
                f"The chapter's prose has no {key}. Quote it there and refresh the "
                f"notebook, or use one that it has: {', '.join(close)}"
            )
        found = {value: line for value, line in self.quoted[key] if near in line}
        if len(found) != 1:
            places = "".join(f"\n    {v}: {line[:70]}" for v, line in self.quoted[key])
            raise ValueError(
                f"{key} has {len(found)} values here. After ' @ ', give some words "
                f"from the paragraph that you mean:{places}"
            )
        (value,) = found
        in_words = spec.lower() == "words"
        return chapters.fill(blank, json.dumps([value])) if in_words else value
