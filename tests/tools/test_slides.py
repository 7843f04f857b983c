"""The decks: they show what their chapters do, and can be read from the back row."""

import base64
import io
import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect

from tools import chapters
from tools.slides import look, tables
from tools.slides.build import build
from tools.slides.deck import Deck

TEXTS = sorted(chapters.BOOK.glob("slides/*.md"))
each_deck = pytest.mark.parametrize("text", TEXTS, ids=lambda path: path.stem)
CHAPTER = '''# A <small> chapter

```{code-cell} ipython3
import matplotlib.pyplot as plt
import pandas as pd

from minisampler import plots, widgets


def share(part, whole):
    """Divide."""
    ratio = part / whole
    return ratio


found, recall, pair = 3, share(-5, 8), "1, 2"
widgets.confusion_counts()
```

Of 250 rows we find {{ found:words }}. At first recall is {{ recall:.2f }}.

{{ chr(10).join("ab") }}

Either {{ pair }}, {{ found + 1 }}.

| Row | Score |
| --- | --- |
| first | {{ found / 7:.3f }} |
| second | none |

$$F = {{ found }} x.$$

```{code-cell} ipython3
recall = 0.5
print("one\\ntwo <b>\\nthree")
pd.DataFrame({"ours": [17, 18], "theirs": [27, 28]}, index=["up", "down"])
```

In the end recall is {{ recall:.2f }}.

```{code-cell} ipython3
:tags: [hide-input]

plt.figure(figsize=(4, 9.75)).add_subplot()
plots.show("A tall picture.", alt="Empty axes.")
```

+++ {"tags": ["quiz"]}

Which is rare?

- [ ] The majority.
  It is common.
- [x] The minority.
  So it is.
- [ ] Neither.
  One is.
'''


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    """Run a small chapter, and give a function that writes its deck's text."""
    book = tmp_path_factory.mktemp("book")
    for folder in "chapters", "slides":
        (book / folder).mkdir()
    (source := book / "chapters/01-small.md").write_text(CHAPTER, "utf-8")
    nbformat.write(chapters.run(source), book / "01-small.ipynb")

    def write(text):
        (path := book / "slides/01-small.md").write_bytes(text.encode())
        return path

    return write


def parsed(html):
    return BeautifulSoup(html, "html.parser")


@pytest.fixture
def slide(write):
    return lambda text: parsed(Deck(write(f"# Headline\n{text}")).slides()[0])


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("{{ found }}, {{ found:words }}, {{ found:Words }}", "3, three, Three"),
        ("{{ recall:.2f @ At first }}, {{ recall:.2f @ the end }}", "−0.62, 0.50"),
        ("{{ found / 7:.3f }} and {{ 3 / 12:.0% }}", "0.429 and 25%"),
        ("F1 of 12 in 250, as in Chapter 14", "F1 of 12 in 250, as in Chapter 14"),
        ("@text In the end", "In the end recall is 0.50."),
        ("@formula F =", r"\[F = 3 x\]"),
        ("@table Score | rows: first", "Row Score first 0.429"),
        ("@table theirs | columns: ours", "ours up 17 down 18"),
        ("@output three | nth: 1 | from: two | to: two", "two <b>"),
    ],
)
def test_a_slide_shows_the_chapters_own(slide, typed, shown):
    assert " ".join(slide(typed).select_one(".room").get_text(" ").split()) == shown


def test_a_function_is_shown_without_its_docstring_and_with_its_marks(slide):
    code = slide("@code share | mark: part /").pre
    assert code.text.splitlines() == [
        "def share(part, whole):",
        "    ratio = part / whole",
        "    return ratio",
    ]
    assert [line.text.strip() for line in code.select(".hll")] == [
        "ratio = part / whole"
    ]


def test_a_figure_can_be_cropped_and_its_caption_is_in_the_notes(slide):
    def pixels(page):
        data = base64.b64decode(page.img["src"].partition(",")[2])
        return np.array(Image.open(io.BytesIO(data)))

    whole, part = slide("@figure tall"), slide("@figure tall | crop: 0-100; 50-100")
    height = len(pixels(part))
    assert abs(height - len(pixels(whole)) / 2) < 1
    assert np.array_equal(pixels(part), pixels(whole)[-height:])
    assert whole.aside.text == "A tall picture." and not whole.figcaption


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ("Recall is 0.62.", "does not type 0.62"),
        ("We find 41, or 5%.", "does not type 41, 5%"),
        (r"$\frac{41}{250}$", "does not type 41,"),
        ("It is 9.75 inches.", "does not type 9.75"),
        ("{{ recall:.3f }}", r"has no .*recall:\.3f.*it has: .*recall:\.2f"),
        ("{{ recall:.2f }}", "has 2 values"),
        ("{{ pair }}", "has no"),  # "1, 2, 4" can be read in two ways
        ('{{ chr(10).join("ab") }}', "has no"),  # not its first line alone
        ("@figure A short picture", r"(?s)names 0 .*A tall picture"),
        ("@text recall is", r"(?s)names 2 .*Of 250.*In the end"),
        ("@picture tall", "no @picture"),
        ("@figure tall | rows: a", "not rows"),
        ("@figure tall | crop: half", "Crop by per cent"),
        ("@table theirs | rows: left", "no 'left'. Choose from: up; down"),
        ("@code share | from: while", "No line holds 'while'"),
        ("@widget | set: fn=-1", "no fn=-1"),
        ("@widget | panels: ROC", r"(?s)no panel 'ROC'.*Confusion matrix"),
    ],
)
def test_what_could_drift_or_is_not_there_is_refused_by_line(slide, typed, fault):
    with pytest.raises(ValueError, match=fault) as refusal:
        slide(typed)
    assert "01-small.md:2: " in str(refusal.value)


def test_pauses_are_taken_in_turn_and_a_column_begins_with_its_row(slide):
    page = slide("a\n...\nb\n|||\nc\n...\nd\n===\ne\nNotes: f\ng")
    steps = {s.text.strip(): s.get("data-fragment-index") for s in page.select(".step")}
    assert steps == {"a": None, "b": "1", "c": None, "d": "2", "e": "2"}
    assert [len(row.select(".column")) for row in page.select(".row")] == [2, 1]
    assert page.aside.text.split() == ["f", "g"]


def test_a_deck_saved_by_notepad_is_the_same_deck(write):
    text = "# One\n- a\n...\n@text In the end\n# Two\nb\n"
    clean = Deck(write(text)).slides()
    assert len(clean) == 2
    assert Deck(write("\ufeff" + text.replace("\n", " \r\n"))).slides() == clean


@pytest.mark.parametrize("seed", range(10))
def test_a_cut_table_holds_what_pandas_selects(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        rng.permutation(36).reshape(6, 6),
        pd.MultiIndex.from_product([["a", "b"], ["p", "q", "r"]], names=["i", "j"]),
        pd.MultiIndex.from_product([["c", "d", "e"], ["s", "t"]]),
    )
    rows, columns = (np.sort(rng.choice(6, 3, replace=False)) for _ in range(2))
    part = frame.iloc[rows, columns]
    labels = [[" / ".join(pair) for pair in axis] for axis in part.axes]
    page = parsed(tables.cut(frame.to_html(), *labels, labels[0][-1:]))
    assert [int(cell.text) for cell in page.select("td")] == list(part.to_numpy().flat)
    assert [int(cell.text) for cell in page.select("td.marked")] == list(part.iloc[-1])
    outer = [row.th.text or np.nan for row in page.select("tbody tr")]
    assert list(pd.Series(outer).ffill()) == list(part.index.get_level_values(0))
    spread = [
        cell.text for cell in page.tr("th") for _ in range(int(cell.get("colspan", 1)))
    ]
    assert spread[2:] == list(part.columns.get_level_values(0))


def test_every_chapter_has_a_deck():
    notebooks = sorted(chapters.BOOK.glob("*.ipynb"))
    assert [text.stem for text in TEXTS] == [notebook.stem for notebook in notebooks]


@each_deck
def test_a_deck_is_a_lecture(text):
    """Making the slides refuses any unknown name or typed result."""
    slides = [parsed(html) for html in Deck(text).slides()]
    assert 15 <= len(slides) <= 26
    headlines = [slide.h2.text for slide in slides]
    assert len(set(headlines)) == len(headlines)
    assert all(slide.select(".step") for slide in slides)
    for part in ".ms-widget", ".quiz":
        assert any(slide.select_one(part) for slide in slides), f"it has no {part}"


@pytest.fixture
def show(browser, tmp_path):
    """Open a deck from the disk. Afterwards, see that it asked for nothing else."""
    asked, errors = [], []
    with browser.new_context(viewport=look.SCREEN) as context:
        context.set_default_timeout(180_000)
        context.on("request", lambda request: asked.append(request.url))
        context.route(re.compile("^https?:"), lambda route: route.abort())
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))

        def show(text):
            build([text], tmp_path)
            link = parsed((tmp_path / "index.html").read_text("utf-8")).a["href"]
            look.open_deck(page, tmp_path / link)
            return page

        yield show
    ours = tmp_path.as_uri(), "data:"
    assert not [url for url in asked if not url.startswith(ours)]
    assert not errors


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # 500 slides
@each_deck
def test_every_slide_fits_and_can_be_read(text, show):
    assert look.faults(show(text)) == []


def test_each_kind_of_fault_is_noticed(write, show):
    bodies = {
        "overflows": "- A line\n" * 20,
        "code in print of": f"```\n{'wide ' * 30}\n```",
        "a figure with labels of": "@figure tall",
        "a bad formula": r"$\frac{1}$",
        "": "@widget",
    }
    faults = look.faults(show(write("".join(f"# A\n{b}\n" for b in bodies.values()))))
    assert [re.sub(r" [\d.]+ px.*", "", fault) for fault in faults] == [
        f"slide {number}: {fault}" for number, fault in enumerate(bodies, 2) if fault
    ]


def test_a_fault_in_one_state_of_a_widget_is_noticed(write, show, tmp_path):
    page = show(write("# A\n@widget"))
    html = (deck := tmp_path / "01-small.html").read_text("utf-8")
    long = '"<p>' + "Many words. " * 400 + '</p>"],"states"'
    last = len(
        page.evaluate("JSON.parse(all(document, '[type$=json]')[0].text).pieces")
    )
    html = html.replace('],"states"', "," + long).replace("]]}<", f",{last}]]}}<")
    deck.write_text(html, "utf-8")
    look.open_deck(page, deck)
    assert look.faults(page) == ["slide 2: overflows"]


def test_a_lecturer_can_give_the_talk_by_keyboard(write, show):
    page = show(
        write(
            "# A\nFirst\n...\nSecond\n@text In the end\nNotes: Speak up.\n"
            "# B\n@widget | set: fn=20 | panels: Confusion matrix\n# C\n@quiz"
        )
    )
    press, slide = page.keyboard.press, page.locator("section.present")
    press("PageDown")
    expect(slide.get_by_text("Second")).to_be_hidden()
    press("PageDown")
    expect(slide.get_by_text("Second")).to_be_visible()

    press("PageDown")
    misses = slide.locator("[data-number=FN]")
    expect(misses).to_have_text("20")
    slide.locator("[data-control=fn]").press("ArrowRight")
    expect(misses).not_to_have_text("20")
    expect(slide.locator(".ms-title")).to_have_text(["Confusion matrix"])

    press("PageDown")
    slide.locator(".wrong summary").first.press("Space")
    expect(slide.locator("blockquote:visible")).to_contain_text("It is common.")
    press("PageDown")
    expect(slide.locator("blockquote:visible")).to_contain_text("Right.")

    page.evaluate("Reveal.slide(1)")
    with page.expect_popup() as popup:
        press("s")
    popup.value.locator(".speaker-controls-notes").get_by_text("Speak up.").wait_for()
