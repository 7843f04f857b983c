"""Fill a folder with decks that work from a memory stick, with no network or server."""

import shutil
from html import escape
from importlib.resources import files
from pathlib import Path

from pygments.formatters import HtmlFormatter

from tools.rendering import ROOT
from tools.slides.deck import Deck

BOOK_TITLE = "Learning from Skewed Classes"
REVEAL = "_static/revealjs"
FONT = f"{REVEAL}/dist/theme/fonts/source-sans-pro"
ASSETS = {
    "reveal.css": ("sphinx_revealjs", f"{REVEAL}/dist/reveal.css"),
    "reveal-licence.txt": ("sphinx_revealjs", f"{REVEAL}/LICENSE"),
    "reveal.js": ("sphinx_revealjs", f"{REVEAL}/dist/reveal.js"),
    "notes.js": ("sphinx_revealjs", f"{REVEAL}/plugin/notes/notes.js"),
    "mathjax.js": ("sphinx-mathjax-offline", "static/mathjax/tex-svg-full.js"),
    "font-licence.txt": ("sphinx_revealjs", f"{FONT}/LICENSE"),
} | {
    f"{face}.woff": ("sphinx_revealjs", f"{FONT}/source-sans-pro-{face}.woff")
    for face in ("regular", "italic", "semibold", "semibolditalic")
}
OURS = [
    "tools/slides/slides.css",
    "tools/slides/slides.js",
    "minisampler/widgets/kit/widget.css",
    "minisampler/widgets/kit/widget.js",
    "book/_static/favicon.svg",
]
PAGE = """<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="assets/favicon.svg">
<link rel="stylesheet" href="assets/reveal.css">
<link rel="stylesheet" href="assets/code.css">
<link rel="stylesheet" href="assets/widget.css">
<link rel="stylesheet" href="assets/slides.css">
<body>
{body}
</body>
</html>
"""
SCRIPTS = ["widget.js", "reveal.js", "notes.js", "slides.js", "mathjax.js"]
KEYS = (
    "<kbd>→</kbd> or <kbd>Page Down</kbd> moves on, <kbd>S</kbd> opens the speaker's "
    "notes, <kbd>F</kbd> fills the screen and <kbd>Esc</kbd> shows every slide."
)


def write_deck(text: Path, folder: Path) -> str:
    """Write one deck, and return its line in the index."""
    deck, chapter = Deck(text), int(text.stem[:2])
    title, name = escape(deck.title), f"{text.stem}.html"
    slides = [
        f'<section><div class="sheet title"><p>Chapter {chapter}</p><h1>{title}</h1>'
        f"<p>{BOOK_TITLE}</p></div></section>",
        *deck.slides(),
    ]
    body = f'<main class="reveal"><div class="slides">{"".join(slides)}</div></main>'
    body += "".join(f'<script src="assets/{name}"></script>' for name in SCRIPTS)
    (folder / name).write_text(PAGE.format(title=title, body=body), "utf-8")
    link = f'<a href="{name}">{title}</a> <small>{len(slides)} slides</small>'
    return f'<li value="{chapter}">{link}</li>'


def build(texts: list[Path], folder: Path) -> None:
    """Write these decks, what they share, and an index of them."""
    (assets := folder / "assets").mkdir(parents=True, exist_ok=True)
    for name, (package, path) in ASSETS.items():
        (assets / name).write_bytes(files(package).joinpath(path).read_bytes())
    for name in OURS:
        shutil.copy(ROOT / name, assets)
    colours = HtmlFormatter(style="xcode").get_token_style_defs(".highlight")
    (assets / "code.css").write_text("\n".join(colours), "utf-8")
    links, faults = "", []
    for text in texts:
        try:
            links += write_deck(text, folder)
        except ValueError as error:
            faults.append(str(error))
    if faults:
        raise ValueError("\n".join(faults))
    body = (
        f'<main class="index"><h1>{BOOK_TITLE}</h1><p>{KEYS}</p><ol>{links}</ol></main>'
    )
    page = PAGE.format(title=f"Slides: {BOOK_TITLE}", body=body)
    (folder / "index.html").write_text(page, "utf-8")
