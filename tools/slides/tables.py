"""Cut a table down to some of its rows and columns, and tint those that matter."""

import copy
from itertools import groupby

from bs4 import BeautifulSoup, Tag

Grid = list[list[Tag]]


def cut(html: str, rows: list[str], columns: list[str], marks: list[str]) -> str:
    """Labels are whole cells. "a / b" is the row or column that has both labels."""
    table = BeautifulSoup(html, "html.parser").select("table")[0]
    grid, top = _grid(table), len(table.select("thead tr"))
    side = max(1, sum(cell.name == "th" for cell in grid[-1]))
    if top > 1 and not any(_texts(grid[top - 1][side:] + grid[top - 2][:side])):
        top -= 1  # pandas gives the names of the index a row of their own
        grid[top - 1][:side] = grid.pop(top)[:side]
    down = {r: grid[r][:side] for r in range(top, len(grid))}
    across = {c: [row[c] for row in grid[:top]] for c in range(side, len(grid[0]))}
    for labels, places in (rows, [down]), (columns, [across]), (marks, [down, across]):
        for label in labels:
            if not any(_labelled(place, [label]) for place in places):
                known = [_texts(cells) for place in places for cells in place.values()]
                listed = "; ".join(" / ".join(filter(None, texts)) for texts in known)
                raise ValueError(f"The table has no {label!r}. Choose from: {listed}")
    kept_rows = [*range(top), *(_labelled(down, rows) if rows else down)]
    kept_columns = [*range(side), *(_labelled(across, columns) if columns else across)]
    tinted = _labelled(down, marks), _labelled(across, marks)
    written = []
    for above, r in zip([None, *kept_rows], kept_rows, strict=False):
        written.append("<tr>")
        for _, run in groupby(kept_columns, key=lambda c, r=r: id(grid[r][c])):  # type: ignore[misc]
            c, *others = run
            cell = copy.copy(grid[r][c])
            cell.attrs = {"colspan": str(1 + len(others))} if others else {}
            if style := grid[r][c].get("style"):
                cell["style"] = style
            if above is not None and grid[above][c] is grid[r][c]:
                cell.clear()
            if r in tinted[0] or c in tinted[1]:
                cell["class"] = "marked"
            written.append(str(cell))
        written.append("</tr>" + "</thead><tbody>" * (r == top - 1))
    kind = " ".join(table.get_attribute_list("class", ["prose"]))  # type: ignore[arg-type]
    return f'<table class="{kind}">{"<thead>" * bool(top)}{"".join(written)}</table>'


def _grid(table: Tag) -> Grid:
    """Put a cell that spans several places in each of them."""
    rows = table.select("tr")
    places: list[dict[int, Tag]] = [{} for _ in rows]
    for r, row in enumerate(rows):
        for cell in row.select("th, td"):
            c = min(set(range(len(places[r]) + 1)) - set(places[r]))
            height, width = (int(str(cell.get(s, "1"))) for s in ("rowspan", "colspan"))
            for below in places[r : r + height]:
                below.update(dict.fromkeys(range(c, c + width), cell))
    return [[row[c] for c in sorted(row)] for row in places]


def _texts(cells: list[Tag]) -> list[str]:
    """Read labels as they are typed, with dollar signs round a formula."""
    texts = (" ".join(cell.text.split()) for cell in cells)
    return [text.replace(r"\(", "$").replace(r"\)", "$") for text in texts]


def _labelled(places: dict[int, list[Tag]], labels: list[str]) -> list[int]:
    return [
        place
        for place, texts in zip(places, map(_texts, places.values()), strict=True)
        if any(name in texts or {*name.split(" / ")} <= {*texts} for name in labels)
    ]
