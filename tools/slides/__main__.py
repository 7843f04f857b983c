"""Make the decks in _build/slides, from book/slides and the stored notebooks."""

import argparse
import sys
from pathlib import Path

from tools.chapters import BOOK
from tools.rendering import ROOT, chromium
from tools.slides import look
from tools.slides.build import build
from tools.slides.deck import Deck

FOLDER = ROOT / "_build/slides"


def print_names(deck: Deck) -> None:
    for exhibit in deck.exhibits:
        if exhibit.kind != "text":
            print(f"@{exhibit.kind} {exhibit.name[:100]}")
    for blank, places in deck.numbers.quoted.items():
        print(blank, "is", " or ".join(dict(places)))


def inspect(texts: list[Path], shots: Path, only: list[int]) -> list[str]:
    shots.mkdir(parents=True, exist_ok=True)
    faults = []
    with chromium() as browser:
        page = browser.new_page(viewport=look.SCREEN)
        for text in texts:
            look.open_deck(page, FOLDER / f"{text.stem}.html")
            look.photograph(page, shots / text.stem[:2], only)
            faults += [f"{text.stem}, {fault}" for fault in look.faults(page)]
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.slides", description=__doc__)
    add = parser.add_argument
    add("chapters", nargs="*", type=int, help="their numbers; default: all")
    add("--names", action="store_true", help="only list what a slide can show")
    add("--look", type=Path, metavar="FOLDER", help="find faults, and save screenshots")
    add("--only", nargs="+", type=int, default=[], help="the slides to photograph")
    args = parser.parse_args()
    every = {
        int(p.stem[:2]): BOOK / f"slides/{p.stem}.md" for p in BOOK.glob("*.ipynb")
    }
    if unknown := set(args.chapters) - set(every):
        parser.error(f"There is no chapter {min(unknown)}.")
    texts = [every[n] for n in args.chapters] or sorted(BOOK.glob("slides/*.md"))
    if args.names:
        for text in texts:
            print_names(Deck(text))
        return
    try:
        build(texts, FOLDER)
    except (ValueError, FileNotFoundError) as error:
        sys.exit(str(error))
    print("Wrote the decks. Open _build/slides/index.html")
    if args.look:
        if faults := inspect(texts, args.look, args.only):
            sys.exit("\n".join(faults))
        print("Every slide fits, and can be read.")


if __name__ == "__main__":
    main()
