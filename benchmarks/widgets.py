"""Measure each widget's weight, and how soon it answers, with a kernel and without.

Run `python -m benchmarks.widgets [NAME ...]`. Each widget is shown in JupyterLab, in
Chromium, and each control is moved by keyboard through its positions, in at most 6
moves. The clock runs in the browser, from the key's event until the frame that shows
the answer has been painted. The way back meets the same states again.
"""

import statistics
import sys

from nbformat.v4 import new_code_cell
from playwright.sync_api import Locator, Page

from minisampler import widgets
from tools.lab import command, notebook_in_lab
from tools.rendering import chromium

MOST_MOVES = 6

# A field's position, its last position, and the keys that step up and down.
POSITION = """field => field.options
    ? [field.selectedIndex, field.length - 1, ['ArrowDown', 'ArrowUp']]
    : [+(field.value ?? field.ariaValueNow), +(field.max ?? field.ariaValueMax),
        ['ArrowRight', 'ArrowLeft']]"""

START_CLOCK = """view => {
    window.answer = new Promise(resolve => {
        setTimeout(() => resolve(null), 5000);  // this move left the picture as it was
        let start;
        const options = {capture: true, once: true};
        addEventListener('keydown', event => { start = event.timeStamp }, options);
        const observer = new MutationObserver(() => {
            observer.disconnect();
            const stop = () => resolve(performance.now() - start);
            requestAnimationFrame(() => setTimeout(stop));
        });
        observer.observe(view, {childList: true, subtree: true});
    });
}"""


def show(page: Page, code: str, selector: str) -> Locator:
    """Run one line as the notebook's only cell, and wait for its widget."""
    command(page, "notebook:clear-all-cell-outputs")
    page.evaluate(
        "code => jupyterapp.shell.currentWidget.content.activeCell"
        ".model.sharedModel.setSource(code)",
        f"from minisampler import datasets, widgets\n{code}",
    )
    command(page, "notebook:run-cell")
    widget = page.locator(selector)
    widget.locator(".ms-panels").wait_for()
    return widget


def time_moves(page: Page, widget: Locator) -> tuple[list[float], list[float]]:
    """Step each control to new positions, then back; time both in milliseconds."""
    fresh: list[float] = []
    again: list[float] = []
    for field in widget.locator("input[type=range], select, [role=slider]").all():
        at, last, keys = field.evaluate(POSITION)
        away, back = keys if at <= last / 2 else reversed(keys)
        for times, key in (fresh, away), (again, back):
            for _ in range(min(max(at, last - at), MOST_MOVES)):
                widget.locator(".ms-view").evaluate(START_CLOCK)
                field.press(key)
                times += filter(None, [page.evaluate("window.answer")])
    return fresh, again


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ({max(times):.0f})"


def without_a_kernel(page: Page, name: str) -> list[str]:
    markup = getattr(widgets, name)()._repr_mimebundle_()["text/html"].encode()
    fresh, again = time_moves(page, show(page, f"widgets.{name}()", ".ms-widget"))
    return [f"{len(markup) / 1e3:.0f}", spread(fresh + again)]


def main(names: list[str]) -> None:
    print(
        "| Widget | Adds to its page, kB "
        "| No kernel: median (slowest), ms | Live, a new state | Live, a state again |"
        "\n| --- | ---: | ---: | ---: | ---: |"
    )
    with chromium() as browser, notebook_in_lab(browser, [new_code_cell()]) as page:
        for name in names:
            if name == "explore":
                cells, code = [""] * 2, "widgets.explore(*datasets.load('yeast'))"
            else:
                cells, code = without_a_kernel(page, name), f"widgets.{name}().live()"
                if name == "usi":  # at its first stage, no other control shows
                    code = "widgets.usi().live(stage='result')"
            cells += map(spread, time_moves(page, show(page, code, ".ms-live")))
            print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or widgets.__all__)
