"""Turn a line such as `@code smote | mark: gap` into HTML, from the chapter."""

import base64
import io
import json
import re
import textwrap

from bs4 import BeautifulSoup
from PIL import Image
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, TextLexer

from tools.slides import tables
from tools.slides.catalogue import Exhibit, find

OPTIONS = {
    "figure": ["caption", "crop"],
    "table": ["rows", "columns", "mark"],
    "code": ["from", "to", "mark"],
    "output": ["from", "to", "mark"],
    "formula": [],
    "text": [],
    "widget": ["set", "panels"],
    "quiz": [],
}
Options = dict[str, str]


def shown(line: str, exhibits: list[Exhibit]) -> tuple[str, str]:
    """Give what goes on the slide, and what goes in its notes."""
    head, *rest = re.split(r" +\| +([a-z]+): *", line.removeprefix("@"))
    kind, _, name = head.partition(" ")
    options = dict(zip(rest[::2], rest[1::2], strict=True))
    if kind not in OPTIONS:
        raise ValueError(f"There is no @{kind}. Choose from: {', '.join(OPTIONS)}.")
    if unknown := set(options) - set(allowed := [*OPTIONS[kind], "nth"]):
        raise ValueError(f"@{kind} takes {', '.join(allowed)}, not {min(unknown)}.")
    exhibit = find(exhibits, kind, name, int(options.pop("nth", 0)))
    html = exhibit.body
    if kind == "figure":
        return _figure(html, options)
    if kind == "widget":
        return _widget(html, *(_several(options, n) for n in OPTIONS[kind])), ""
    if kind in ("text", "quiz"):
        return html, ""
    if kind == "table":
        html = tables.cut(html, *(_several(options, name) for name in OPTIONS[kind]))
    elif exhibit.plain:
        html = _lines(html, options, python=kind == "code")
    elif options:
        raise ValueError("Only printed text can be cut or marked. Try @table.")
    return f'<div class="fit {kind}">{html}</div>', ""


def _several(options: Options, name: str) -> list[str]:
    return [value.strip() for value in options.get(name, "").split(";") if value]


def _figure(html: str, options: Options) -> tuple[str, str]:
    page = BeautifulSoup(html, "html.parser")
    image, caption = page.select("img")[0], page.select("figcaption")[0]
    del image["width"]
    if "crop" in options:
        spans = re.fullmatch(r"(\d+)-(\d+); *(\d+)-(\d+)", options["crop"])
        left, right, top, bottom = map(int, spans.groups() if spans else "0000")
        if not (left < right <= 100 and top < bottom <= 100):
            raise ValueError("Crop by per cent, across and then down: 0-100; 0-50.")
        opening, _, data = str(image["src"]).partition(",")
        whole, part = Image.open(io.BytesIO(base64.b64decode(data))), io.BytesIO()
        x, y = whole.width / 100, whole.height / 100
        box = left * x, top * y, right * x, bottom * y
        whole.crop(box).save(part, "webp", lossless=True)
        image["src"] = f"{opening},{base64.b64encode(part.getvalue()).decode()}"
    if options.get("caption", "no") != "no":
        return str(page), ""
    note = caption.extract().decode_contents()
    return str(page), f'<p class="mathjax_ignore">{note}</p>'


def _lines(text: str, options: Options, *, python: bool) -> str:
    lines = text.split("\n")

    def holding(piece: str) -> list[int]:
        if found := [number for number, line in enumerate(lines) if piece in line]:
            return found
        raise ValueError(f"No line holds {piece!r}:\n" + "\n".join(lines))

    if "from" in options:
        lines = lines[holding(options["from"])[0] :]
    if "to" in options:
        lines = lines[: holding(options["to"])[0] + 1]
    marked = [n + 1 for piece in _several(options, "mark") for n in holding(piece)]
    lexer = PythonLexer if python else TextLexer
    text = textwrap.dedent("\n".join(lines))
    return highlight(text, lexer(stripnl=False), HtmlFormatter(hl_lines=marked))


def _widget(html: str, settings: list[str], panels: list[str]) -> str:
    page = BeautifulSoup(html, "html.parser")
    # A long title holds invisible spaces, where it may break.
    titles = [t.text.replace("\u200b", "") for t in page.select(".ms-title")]
    if unknown := set(panels) - set(titles):
        listed = "".join(f"\n    {title}" for title in titles)
        raise ValueError(f"The widget has no panel {min(unknown)!r}. It has:{listed}")
    if panels:
        page.select(".ms-widget")[0]["data-panels"] = str([*map(titles.index, panels)])
    texts = json.loads(page.select("script[type]")[0].text)["texts"]
    fields = page.select("[data-control]")
    offered = {str(f["data-control"]): t for f, t in zip(fields, texts, strict=True)}
    for name, _, value in (setting.partition("=") for setting in settings):
        if value not in offered.get(name, []):
            listed = "".join(f"\n    {n}={' or '.join(t)}" for n, t in offered.items())
            raise ValueError(f"The widget has no {name}={value}. It has:{listed}")
        field, position = fields[list(offered).index(name)], offered[name].index(value)
        field["value"] = str(position)
        for option in field.select("option"):
            option.attrs.pop("selected", None)
            if option["value"] == str(position):
                option["selected"] = ""
    return str(page)
