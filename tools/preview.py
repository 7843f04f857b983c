"""Build one page alone, from its stored outputs, and save screenshots of it."""

import argparse
import math
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from tools.rendering import build, chromium, copy_for_one_page, serve

SLICE_HEIGHT = 1800


def photograph(page: Page, stem: Path) -> None:
    """Save the article in slices short enough to read."""
    for old in stem.parent.glob(f"{stem.name}-[0-9][0-9].png"):
        old.unlink()
    # A screenshot resizes the page for a moment, which sets the sidebar sliding.
    page.add_style_tag(content="* { transition: none !important; }")
    box = page.locator("article.bd-article").bounding_box()
    assert box, "the page has no article"
    for number in range(math.ceil(box["height"] / SLICE_HEIGHT)):
        top = number * SLICE_HEIGHT
        height = min(SLICE_HEIGHT, box["height"] - top)
        path = f"{stem}-{number + 1:02}.png"
        clip = box.copy()
        clip["y"], clip["height"] = box["y"] + top, height
        page.screenshot(path=path, clip=clip, full_page=True)
        print(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="a notebook or Markdown file in book/")
    parser.add_argument("folder", type=Path, help="where the screenshots go")
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    parser.add_argument("--phone", action="store_true", help="375 pixels wide")
    parser.add_argument("--folded", action="store_true", help="leave solutions shut")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as name:
        source = Path(name)
        copy = copy_for_one_page(args.page, source)
        site = build(source, source, strict=False)
        with serve(site) as url, chromium() as browser:
            page = browser.new_page(
                viewport={"width": 375 if args.phone else 1400, "height": 900},
                color_scheme="dark" if args.dark else "light",
            )
            page.on("pageerror", lambda error: print("Script error:", error))
            path = copy.relative_to(source).with_suffix(".html").as_posix()
            page.goto(f"{url}/{path}", timeout=120_000)
            page.evaluate("window.MathJax?.startup?.promise")
            if not args.folded:
                page.locator("details.solution").evaluate_all(
                    "folds => folds.forEach(fold => fold.open = true)"
                )
            page.evaluate("document.fonts.ready")
            photograph(page, args.folder / args.page.stem)


if __name__ == "__main__":
    main()
