import ast
import base64
import io
import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from bs4 import BeautifulSoup
from PIL import Image

import minisampler as ms
from minisampler import plots


@pytest.fixture
def shown(monkeypatch):
    """What would have reached the notebook."""
    outputs = []
    monkeypatch.setattr(plots, "display", outputs.append)
    plt.close("all")
    return outputs


def as_html(output):
    return BeautifulSoup(output._repr_mimebundle_()["text/html"], "html.parser")


@pytest.mark.parametrize("text", ["<b>x</b>", "$a_$", '" width="1', "少数类 & more"])
def test_caption_and_alt_stay_text(shown, text):
    plt.plot([0, 1])
    plots.show(text, alt=text)
    figure = as_html(shown[0]).figure
    assert figure.figcaption.string == figure.img["alt"] == text
    assert "mathjax_ignore" in figure["class"]


def test_picture_has_double_density_true_colours_and_a_white_ground(shown):
    with plt.style.context("dark_background"):
        plots.use_style()
        plt.bar([0], [1], color=plots.MINORITY)
        plots.show("A bar.", alt="One bar.")
    tag = as_html(shown[0]).img
    picture = Image.open(io.BytesIO(base64.b64decode(tag["src"].split(",")[1])))
    assert picture.width == pytest.approx(2 * int(tag["width"]), rel=0.05)
    assert picture.getpixel((0, 0))[:3] == (255, 255, 255)
    centre = picture.width // 2, picture.height // 2
    assert picture.getpixel(centre)[:3] == (0xD5, 0x5E, 0x00)


def test_only_the_shown_figure_is_closed(shown):
    first, second = plt.figure(), plt.figure()
    plots.show("First.", alt="Blank.", figure=first)
    assert plt.get_fignums() == [second.number]


def test_a_missing_figure_or_description_is_refused(shown):
    with pytest.raises(ValueError, match="no figure"):
        plots.show("Nothing.", alt="Nothing.")
    plt.plot([0, 1])
    with pytest.raises(ValueError, match="alt text"):
        plots.show("A line.", alt=" ")
    assert plt.get_fignums() and not shown


class Sample:
    @property
    def answer(self):
        """The first line.

        The rest.
        """
        return 42  # a comment


def test_source_keeps_decorators_and_comments_but_cuts_docstrings(shown):
    plots.show_source(Sample, "Sample.answer")
    code = (
        "@property\n"
        "def answer(self):\n"
        '    """The first line."""\n'
        "    return 42  # a comment"
    )
    assert repr(shown[0]) == code
    assert f"python\n{code}\n" in shown[0]._repr_mimebundle_()["text/markdown"]


def test_an_unknown_name_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match=r"'count_sells' is not.*count_cells"):
        plots.show_source(ms.confusion, "count_sells")


def total(
    rows: list[int],  # a remark: about rows
    *,
    unit: str = "kg",
) -> dict[str, int]:
    found: dict[str, int] = {unit: 0}
    for row in rows:
        found[unit] += max(
            row,
            0,
        )
    return found


def test_a_few_lines_are_shown_without_types_and_in_whole_statements(shown):
    plots.show_source(total, stop="found")
    plots.show_source(total, start="for row", stop="max(")
    plots.show_source(total, start="return")
    assert list(map(repr, shown)) == [
        'def total(rows, *, unit="kg"):\n    found = {unit: 0}',
        "for row in rows:\n    found[unit] += max(\n        row,\n        0,\n    )",
        "return found",
    ]


@pytest.mark.parametrize(
    ("cut", "fault"),
    [
        ({"start": "while"}, "No line holds 'while'"),
        ({"start": "return", "stop": "for row"}, "No line holds 'for row'"),
        ({"start": "max(", "stop": "return"}, "not whole statements"),
    ],
)
def test_lines_that_cannot_be_cut_out_are_refused(cut, fault):
    with pytest.raises(ValueError, match=fault):
        plots.show_source(total, **cut)


def test_dropping_the_types_changes_nothing_else_in_the_package():
    def bare(code):
        tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.arg | ast.FunctionDef):
                node.annotation = node.returns = None
        return re.sub(r"(?m)^( +\w+): .+? = ", r"\1 = ", ast.unparse(tree))

    paths = list(Path(ms.__file__).parent.glob("samplers/*.py"))
    assert paths
    for code in (path.read_text("utf-8") for path in paths):
        assert " -> " not in plots._untyped(code)
        assert bare(plots._untyped(code)) == bare(code)
