"""The README's results, limits and counts of lines agree with their sources."""

import math
import re

import nbformat
import pytest
from figures import (
    AP,
    every_pair,
    faults,
    remedies,
    scores,
    spelt,
    tuning,
    usi_over_smote,
)

from benchmarks.study.tables import BLOCK_ROWS
from tools.rendering import ROOT

README = (ROOT / "README.md").read_text("utf-8")
LENGTH = re.compile(r"`(?:minisampler/)?(\w+)/`\s+\(about\s+([\d,]+)(?:\s+lines)?\)")


def results_and_limits(readme):
    sections = re.findall(r"(?ms)^## (?:Results|Limits)\n.*?(?=^## )", readme)
    assert len(sections) == 2
    return LENGTH.sub("", "".join(sections))


def from_the_study():
    ranking = every_pair(AP, "tuned ")
    assert "better" not in {*ranking["verdict"], *every_pair(AP)["verdict"]}
    assert set(every_pair("g_mean", "tuned ")["verdict"]) == {"better"}
    assert every_pair("g_mean_tuned", "tuned ")["high"].max() < 0.02
    extreme = remedies("extreme", "roc_auc", "forest").loc["balanced forest"]
    return [
        f"{len(scores('small'))} small and {len(scores('large'))} large sources",
        f"no interval reaches above {ranking['high'].max():.3f}",
        f"leaves gains {spelt(tuning('large', AP, 'forest'))}",
        "threshold of 0.5",
        "G-mean is under 0.02",
        f"30 positives at 500 to 1, a balanced forest gains {spelt(extreme, 2)}",
        f"its lead in F1 is {spelt(usi_over_smote())}",
        f"at most {2 * BLOCK_ROWS:,} rows",
    ]


def from_chapter_10():
    """The chapter asserts these on every run, so the README quotes its assertions."""
    cells = nbformat.read(ROOT / "book/10-leakage.ipynb", as_version=4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    leaky = re.search(r"(?m)^assert .*leaky_auc > ([\d.]+)", code)[1]
    honest = re.search(r'(?m)^assert .*abs\(means\["roc_auc"\] - ([\d.]+)\) <', code)[1]
    return [f"pure noise a ROC AUC above {leaky}", f"near {honest} for every method"]


def from_the_speed_page():
    page = (ROOT / "book/speed.md").read_text("utf-8")
    table = re.search(r"(?m)^\| Against imbalanced-learn .*\n(\|.*\n)+", page)[0]
    sentence = re.search(r"(?s)Against scikit-learn.*?\n\n", page)[0]
    samplers, metrics = (
        [float(ratio) for ratio in re.findall(r"([\d.]+)×", text)]
        for text in (table, sentence)
    )
    share = re.search(r"with a (\d+%) minority", page)[1]
    return [
        f"At {share} minority",
        f"{math.floor(min(metrics))} to {math.floor(max(metrics))} times as fast",
        f"at least {min(samplers)} times as fast",
    ]


@pytest.fixture(scope="module")
def phrases():
    return [*from_the_study(), *from_chapter_10(), *from_the_speed_page()]


def test_every_figure_is_its_sources(phrases):
    assert faults(results_and_limits(README), phrases) == []


def test_a_change_to_any_digit_or_an_added_figure_is_caught(phrases):
    text = re.sub(r"\]\(.*?\)|Chapter \d+|F1", "", results_and_limits(README))
    known = faults(text, phrases)
    for digit in re.finditer(r"\d", text):
        other = (int(digit[0]) + 1) % 10
        changed = f"{text[: digit.start()]}{other}{text[digit.end() :]}"
        assert faults(changed, phrases) != known
    assert faults(f"{text} It is 7 times better.", phrases) == [*known, "7"]


def wrong_lengths(text):
    """Give the true length of each folder whose stated one is over a tenth out."""
    wrong = {}
    for folder, stated in LENGTH.findall(text):
        files = (ROOT / "minisampler" / folder).glob("*.py")
        lines = sum(len(file.read_text("utf-8").splitlines()) for file in files)
        if abs(int(stated.replace(",", "")) - lines) > lines / 10:
            wrong[folder] = lines
    return wrong


def test_the_folders_that_students_read_are_as_long_as_it_says():
    assert {"metrics", "samplers", "models"} <= set(dict(LENGTH.findall(README)))
    assert wrong_lengths(README) == {}


def test_a_wrong_length_is_caught():
    assert list(wrong_lengths("`metrics/` (about\n90,000 lines)")) == ["metrics"]
