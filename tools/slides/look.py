"""Open a deck in a browser, find what cannot be read, and photograph its slides."""

from itertools import islice
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, ViewportSize

WIDTH, HEIGHT = 1280, 720
SCREEN = ViewportSize(width=WIDTH, height=HEIGHT)
TOUR = Path(__file__).with_name("tour.js").read_text("utf-8")


def open_deck(page: Page, deck: Path) -> None:
    page.goto(deck.resolve().as_uri(), timeout=180_000)
    page.wait_for_selector(".reveal.ready", timeout=180_000)


def faults(page: Page) -> list[str]:
    """List what overflows or is too small, in any state of any slide."""
    return list(page.evaluate(TOUR))


def photograph(page: Page, stem: Path, only: list[int]) -> None:
    """Save each slide with all its steps shown, and then sheets of four slides."""
    shots = []
    for number in only or range(2, page.evaluate("Reveal.getTotalSlides()") + 1):
        page.evaluate("place => Reveal.slide(place, 0, 99)", number - 1)
        shots.append(f"{stem}-{number:02}.png")
        page.screenshot(path=shots[-1], animations="disabled")
    for old in stem.parent.glob(f"{stem.name}-sheet-*.png"):
        old.unlink()
    for first in range(0, len(shots), 4):
        sheet = Image.new("RGB", (2 * WIDTH + 8, 2 * HEIGHT + 8), "grey")
        for place, shot in enumerate(islice(shots, first, first + 4)):
            corner = place % 2 * (WIDTH + 8), place // 2 * (HEIGHT + 8)
            sheet.paste(Image.open(shot), corner)
        sheet.save(path := f"{stem}-sheet-{first // 4 + 1}.png", compress_level=2)
        print(path)
