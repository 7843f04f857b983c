"""The book's colours and figure style, and how it shows figures and source code."""

import ast
import base64
import contextlib
import html
import inspect
import io
import re
import textwrap
from types import ModuleType
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.figure import Figure

from minisampler._support.public import home_of

__all__ = [
    "ACCENT",
    "MAJORITY",
    "MINORITY",
    "PALETTE",
    "REMOVED",
    "SYNTHETIC",
    "show",
    "show_source",
    "use_style",
]

#: Blue, for rows of the majority class.
MAJORITY = "#0072B2"
#: Vermilion, for rows of the minority class.
MINORITY = "#D55E00"
#: Orange, for rows that a sampler made.
SYNTHETIC = "#E69F00"
#: Grey, for rows that a sampler removed.
REMOVED = "#999999"
#: Green, for whatever a figure points at.
ACCENT = "#009E73"
#: Nine colours for methods or curves, most from the colour-blind-safe Okabe-Ito set.
PALETTE = [
    MAJORITY,
    MINORITY,
    ACCENT,
    "#CC79A7",
    SYNTHETIC,
    "#56B4E9",
    "#000000",
    REMOVED,
    "#882255",
]

_PIXELS_PER_INCH = 100
_LINE_LENGTH = 88


def use_style() -> None:
    """Give every later matplotlib figure the book's look.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from minisampler import plots
    >>> with plt.rc_context():
    ...     plots.use_style()
    ...     print(plt.rcParams["axes.spines.top"])
    False
    """
    # A notebook's backend resets the figure size as it starts, so start it first.
    plt.get_backend()
    plt.style.use(
        {
            "figure.figsize": (6.4, 3.8),
            "figure.dpi": _PIXELS_PER_INCH,
            "figure.facecolor": "white",
            "figure.constrained_layout.use": True,
            "figure.constrained_layout.h_pad": 0.08,
            "figure.constrained_layout.w_pad": 0.08,
            "font.size": 10.5,
            "axes.prop_cycle": plt.cycler(color=PALETTE),
            "axes.titlesize": 11,
            "axes.edgecolor": "#555555",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "grid.color": "#E5E5E5",
            "xtick.labelsize": 9.5,
            "ytick.labelsize": 9.5,
            "lines.linewidth": 2,
            "legend.fontsize": 9.5,
            "legend.edgecolor": "#CCCCCC",
            "legend.framealpha": 0.85,
        }
    )


def show(caption: str, *, alt: str, figure: Figure | None = None) -> None:
    """Show a figure in a notebook, with its caption and alt text, and close it.

    Parameters
    ----------
    caption : str
        Plain text to print under the figure.
    alt : str
        Plain text for a reader who cannot see the figure.
    figure : matplotlib.figure.Figure, optional
        By default, the current figure.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from minisampler import plots
    >>> bars = plt.bar(["healthy", "ill"], [3012, 151])
    >>> plots.show("Rows in each class.", alt="One bar is twenty times the other.")
    Figure: Rows in each class.
    """
    if not caption.strip() or not alt.strip():
        raise ValueError("A figure needs both a caption and alt text: give each one.")
    if figure is None:
        if not plt.get_fignums():
            raise ValueError(
                "There is no figure to show. Draw one in the same cell, "
                "and call plots.show() in place of plt.show()."
            )
        figure = plt.gcf()
    picture = io.BytesIO()
    figure.savefig(
        picture,
        format="webp",
        dpi=2 * _PIXELS_PER_INCH,  # sharp on dense screens and on paper
        bbox_inches="tight",
        facecolor="white",  # dark ink stays legible on a dark page
        pil_kwargs={"lossless": True},
    )
    plt.close(figure)
    markup = (
        '<figure class="book-figure tex2jax_ignore mathjax_ignore">'
        f'<img alt="{html.escape(alt)}" '
        f'width="{figure.get_figwidth() * _PIXELS_PER_INCH:.0f}" '
        f'src="data:image/webp;base64,{base64.b64encode(picture.getvalue()).decode()}">'
        f"<figcaption>{html.escape(caption)}</figcaption></figure>"
    )
    display(_Output(f"Figure: {caption}", {"text/html": markup}))


def show_source(obj: Any, *names: str, start: str = "", stop: str = "") -> None:
    """Show the package's real code in a notebook, without its type annotations.

    Docstrings are cut to their first line.

    Parameters
    ----------
    obj : function or class
        Anything defined in the file to read.
    *names : str
        The functions, classes or ``"Class.method"`` to show, which that file
        defines or imports.
        By default, ``obj`` itself.
    start, stop : str, optional
        Show only a few lines: from the first that holds the text ``start``, to the
        end of the next statement that holds the text ``stop``.

    Examples
    --------
    >>> import minisampler as ms
    >>> from minisampler import plots
    >>> plots.show_source(ms.mae)  # doctest: +ELLIPSIS
    def mae(...
    """
    module = home_of(obj)
    code = "\n\n\n".join(_excerpt(module, name) for name in names or [obj.__qualname__])
    if start or stop:
        code = _between(code, start, stop)
    display(_Output(code, {"text/markdown": f"````python\n{code}\n````"}))


class _Output:
    """Something that a notebook shows richly, and a terminal as plain text."""

    def __init__(self, text: str, rich: dict[str, str]) -> None:
        self.text, self.rich = text, rich

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self.rich


_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def _excerpt(module: ModuleType, name: str) -> str:
    """Cut one definition, found by its dotted name, out of the file that holds it."""
    if inspect.isfunction(imported := getattr(module, name, None)):
        module = home_of(imported)
    source = inspect.getsource(module)
    node: Any = ast.parse(source)
    for part in name.split("."):
        defined = {n.name: n for n in node.body if isinstance(n, _DEFINITIONS)}
        if part not in defined:
            raise ValueError(
                f"{name!r} is not defined there. Choose from: {', '.join(defined)}."
            )
        node = defined[part]

    lines = dict(enumerate(source.split("\n"), start=1))
    for inner in ast.walk(node):
        if isinstance(inner, _DEFINITIONS) and (doc := ast.get_docstring(inner)):
            text: Any = inner.body[0]
            for number in range(text.lineno + 1, text.end_lineno + 1):
                del lines[number]
            lines[text.lineno] = f'{" " * text.col_offset}"""{doc.splitlines()[0]}"""'
    first = min(n.lineno for n in [node, *node.decorator_list])
    kept = [line for n, line in lines.items() if first <= n <= node.end_lineno]
    return _untyped(textwrap.dedent("\n".join(kept)))


def _untyped(code: str) -> str:
    """Take the annotations out of functions. A dataclass needs those of its fields."""
    lines = code.split("\n")
    functions = [n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.FunctionDef)]
    nodes: list[Any] = list({n: 0 for f in functions for n in ast.walk(f)})
    for node in sorted(nodes, key=lambda n: -getattr(n, "lineno", 0)):
        if isinstance(node, ast.AnnAssign):
            line = lines[node.lineno - 1]
            lines[node.lineno - 1] = re.sub(r": .+? = ", " = ", line, count=1)
        elif isinstance(node, ast.FunctionDef):
            last = node.lineno - 1
            while not lines[last].partition("  #")[0].endswith(":"):
                last += 1
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            indent, given = " " * node.col_offset, ast.unparse(node.args)
            if len(f"{indent}def {node.name}({given}):") > _LINE_LENGTH:
                inner = textwrap.wrap(given, _LINE_LENGTH - len(indent) - 4)
                given = "".join(f"\n{indent}    {t}" for t in inner) + f"\n{indent}"
            header = f"{indent}def {node.name}({given}):".replace("'", '"')
            lines[node.lineno - 1 : last + 1] = [header]
    return "\n".join(lines)


def _between(code: str, start: str, stop: str) -> str:
    """Cut out whole statements, from a line that holds `start` to one with `stop`."""
    lines = code.split("\n")
    while lines and start not in lines[0]:
        del lines[0]
    ends = [n for n, line in enumerate(lines, 1) if stop in line]
    if not ends:
        raise ValueError(
            f"No line holds {stop if lines else start!r}. Give a piece of the first "
            "line to show as start, and of the last as stop."
        )
    for end in range(ends[0] if stop else len(lines), len(lines) + 1):
        part = textwrap.dedent("\n".join(lines[:end]))
        with contextlib.suppress(SyntaxError):
            ast.parse(part)
            return part
    raise ValueError(
        f"The lines from {start!r} are not whole statements. Start where a statement "
        "does, and stop within its block."
    )
