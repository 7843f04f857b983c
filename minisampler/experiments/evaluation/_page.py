"""An `Evaluation` as one web page. The words are in the template, `_page.html`."""

import base64
import io
import math
import unicodedata
from decimal import ROUND_FLOOR, Context
from functools import partial

import jinja2
import numpy as np

from minisampler.experiments._trivial import rules_to_beat
from minisampler.experiments.evaluation import _figures as figures
from minisampler.experiments.evaluation._findings import Findings


def page(result: Findings, title: str | None, unit: str, date: str) -> str:
    """Fill in the template."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "whole": "{:,.0f}".format,
        "decimal": "{:z.3f}".format,
        "percent": _percent,
        "amount": _amount,
        "money": partial(_money, unit=unit),
    }
    templates.tests["nan"] = math.isnan
    rows = result._held_out()
    return templates.get_template("_page.html").render(
        {name.removeprefix("_"): value for name, value in vars(result).items()},
        title=title,
        unit=unit,
        date=date,
        rows=rows,
        population=rows.weights.sum(),
        weighted=(rows.weights != 1).any(),
        rules={model: _rule(result, model) for model in result._rows},
        rules_to_beat=rules_to_beat,
        names=figures.NAMES,
        choices=figures.CHOICES,
        picture=partial(_picture, result),
    )


def _rule(result: Findings, model: str) -> str:
    """State a threshold in few digits, but enough to flag the very same rows."""
    rows, threshold = result._held_out(model), result._cuts[model]
    if math.isnan(threshold):
        return (
            "Flag a row when that is the cheaper bet: when its score is at least its "
            "own price of a false alarm, divided by the sum of its two prices."
        )
    if math.isinf(threshold):
        return "Flag no row." if threshold > 0 else "Flag every row."
    for digits in range(4, 18):
        cut = float(Context(digits, ROUND_FLOOR).create_decimal(repr(threshold)))
        if np.array_equal(rows.scores >= cut, rows.flagged):
            break
    return f"Flag a row when its score is {str(cut).removesuffix('.0')} or more."


def _picture(result: Findings, panel: str) -> str:
    """Draw a panel, whatever the reader's own style, as an address that holds it."""
    import matplotlib.style  # here, so that importing the package stays light
    from matplotlib.figure import Figure

    picture = io.BytesIO()
    with matplotlib.style.context(["default", {"svg.hashsalt": "the same each time"}]):
        figure = Figure(figsize=(3.7, 3.2), layout="constrained")
        getattr(figures, panel)(result, figure.add_subplot())
        figure.savefig(picture, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(picture.getvalue()).decode()}"


def _percent(share: float) -> str:
    """Write a share, with enough decimals that only none is 0% and only all 100%."""
    gap = 100 * min(share, 1 - share)
    decimals = 1 - math.floor(math.log10(gap)) if 1e-9 < gap < 10 else 0
    return f"{100 * share:.{decimals}f}%"


def _amount(value: float) -> str:
    """Write three significant figures, or the whole number if it has more."""
    if abs(value) < 1e-12:
        return "0"
    return f"{value:,.{min(9, max(0, 2 - math.floor(math.log10(abs(value)))))}f}"


def _money(value: float, unit: str, exact: bool = False) -> str:
    """Put a currency's symbol before an amount, and any other unit after it."""
    sign = "-" * int(value < 0)
    value, symbol = abs(value), unit and unicodedata.category(unit[-1]) == "Sc"
    digits = f"{value:,.10g}" if exact else _amount(value)
    if symbol and digits[-2:-1] == ".":  # pence take two places
        digits = f"{value:,.2f}"
    return f"{sign}{unit}{digits}" if symbol else f"{sign}{digits} {unit}".strip()
