"""Where a formula in a sentence may break."""

import pytest
from docutils import nodes

from book._ext.formulas import pieces, split_formulas


@pytest.mark.parametrize(
    "marked",
    [
        "x + y = z",
        r"F_1 = |2\,TP / (2\,TP + |FN + |FP) \approx |-0.5",
        r"\frac{a + b}{c - d} \times |10^{n - 1} \le |1",
        r"\left( a + b \right)^2 = |\{a + |b\} \rightarrow c",
        r"\begin{matrix} a + b \end{matrix} - |\text{this - that}",
    ],
)
def test_a_long_formula_breaks_after_operators_outside_groups(marked):
    assert pieces(marked.replace("|", "")) == marked.replace("|", "{}|").split("|")


@pytest.mark.parametrize("mark, rest", [("),", " and so"), (".", ""), ("", " is")])
def test_punctuation_stays_with_its_formula(mark, rest):
    sentence = nodes.paragraph("", "So ", nodes.math("", "x"), nodes.Text(mark + rest))
    split_formulas(None, sentence, "")
    assert [part.astext() for part in sentence] == ["So ", f"x{mark}", rest]
