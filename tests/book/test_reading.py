"""Finding one's way on the site: from a name to its code, by search, and on a phone."""

import re
from urllib.parse import urlsplit

import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import Locator, expect

import minisampler as ms

expect.set_options(timeout=60_000)
PHONE = {"width": 375, "height": 700}


def parse(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def test_a_name_leads_to_its_entry_and_the_entry_to_its_source(tab, site_url):
    tab.goto(f"{site_url}/book/08-usi.html")
    tab.locator("pre a[href$='.USI']").locator("visible=true").first.click()
    entry = tab.locator("dt:target")
    expect(entry).to_contain_text("minisampler.USI(")
    entry.get_by_role("link", name="source").click()
    expect(tab.locator("pre :target")).to_contain_text("class USI(")
    expect(tab.locator("pre :target")).to_be_in_viewport()


def test_every_name_in_a_chapter_is_linked_to_its_own_entry(site):
    public = re.compile(rf"(?<![\w.])ms\.({'|'.join(ms.__all__)})\b")
    places = set()
    for path in site.glob("book/[0-9]*.html"):
        for code in parse(path).select(".cell_input pre, p code"):
            links = [code.parent] if code.name == "code" else code.select("a")
            targets = [link.get("href", "") for link in links]
            for name in public.findall(code.text):
                assert any(
                    t.startswith(f"api.html#minisampler.{name}") for t in targets
                )
                places.add(code.name)
    assert places == {"pre", "code"}


def test_every_entry_leads_to_the_line_that_defines_it(site):
    entries = parse(site / "book/api.html").select("dt.sig")
    assert len(entries) > len(ms.__all__)
    pages = {}
    for entry in entries:
        url = urlsplit(entry.select_one("a:has(.viewcode-link)")["href"])
        if url.path not in pages:
            pages[url.path] = parse(site / "book" / url.path)
        line = pages[url.path].find(id=url.fragment).text
        name = entry.select_one(".sig-name").text
        assert re.match(rf"\s*(def |class )?{name}\b", line), entry["id"]


def results(tab, site_url, query):
    tab.goto(f"{site_url}/search.html?q={query}")
    expect(tab.locator("#search-results > p")).to_contain_text(query)
    return tab.locator("#search-results li")


def test_search_finds_other_spellings_and_shows_prose(tab, site_url):
    for query, pages in {
        "gmean": {"api", "02-confusion-matrix"},
        "混淆": {"glossary", "02-confusion-matrix"},
    }.items():
        found = results(tab, site_url, query)
        links = found.locator("a").evaluate_all("links => links.map(a => a.pathname)")
        assert {f"/book/{page}.html" for page in pages} <= set(links[:6])
        snippets = " ".join(found.locator("p:not(:has(code))").all_inner_texts())
        assert len(snippets) > 200
        assert not re.findall(r"\\\w+|\\\(|\.pdf|Contents", snippets)
    assert results(tab, site_url, "<i>qzx</i>").count() == 0


SPELLINGS = {
    "08-usi": ["IS", "is", "What is IS?", "IS undersampling"],
    "04-roc-versus-pr": [
        "AUC-ROC",
        "auroc",
        "roc_auc_score",
        "PR-AUC",
        "AUPRC",
        "precision-recall curve",
    ],
    "02-confusion-matrix": ["F-measure", "F1-score", "f1_score", "F1值", "g mean"],
    "01-skewed-classes": [
        "类别不平衡",
        "什么是类别不平衡",
        "不平衡",
        "class imbalance",
    ],
    "06-forests-and-random-sampling": ["over-sampling", "upsampling"],
    "07-smote": ["WHAT IS SMOTE", "SMOTE算法"],
    "09-relatives": ["edited neighbors", "SMOTE-NC", "Tomek-links-cleaning"],
    "10-leakage": ["cross validation", "crossvalidation", "data leakage"],
}


@pytest.mark.parametrize("chapter", SPELLINGS)
def test_what_students_type_leads_to_the_chapter_that_teaches_it(
    chapter, tab, site_url
):
    for query in SPELLINGS[chapter]:
        found = results(tab, site_url, query).locator("a")
        links = found.evaluate_all("links => links.map(a => a.pathname)")
        assert f"/book/{chapter}.html" in links[:6], query


def test_another_name_for_a_term_shows_the_books_name_first(tab, site_url):
    for query in "F1-score", "F-measure", "F值":
        found = results(tab, site_url, query)
        expect(found.first).to_contain_text(re.compile("^Glossary.*F-value.*F-measure"))
        section = found.locator("a[href*='02-confusion']").first
        expect(section).to_contain_text("F-value")


def test_the_sampler_is_is_not_the_verb(tab, site_url):
    found = results(tab, site_url, "IS")
    assert set(found.locator("mark").all_inner_texts()) == {"IS"}


def test_a_result_opens_at_the_match_even_inside_a_fold(tab, site, site_url):
    page = parse(site / "book/03-thresholds.html")
    folded = page.select("details.solution p[id]:not(:has(.math, code))")
    passage = max(folded, key=lambda p: len(p.text))
    query = " ".join(re.findall(r"\b[a-z]{5,}\b", passage.text)[:8])
    results(tab, site_url, query).locator("a[href*='03-thresholds']").first.click()
    match = tab.locator(f"details.solution #{passage['id']} mark").first
    expect(match).to_be_visible()
    expect(match).to_be_in_viewport()


def test_a_tap_or_enter_opens_a_figure_large(browser, site_url):
    with browser.new_context(viewport=PHONE, has_touch=True) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(address := f"{site_url}/book/01-skewed-classes.html")
        small = page.locator("figure.book-figure button").first
        large = page.get_by_role("dialog").get_by_role("img")
        # Playwright sends no touches to Firefox.
        touch = (
            Locator.tap if browser.browser_type.name == "chromium" else Locator.click
        )
        touch(small)
        drawn_at = int(small.locator("img").get_attribute("width"))
        assert large.bounding_box()["width"] >= drawn_at > PHONE["width"]
        touch(page.get_by_role("button", name="Close"))
        expect(large).to_be_hidden()

        small.press("Enter")
        page.keyboard.press("ArrowRight")  # elsewhere, this turns the page
        page.wait_for_function(
            "document.querySelector('dialog[open] > div').scrollLeft"
        )
        page.keyboard.press("Escape")
        expect(small).to_be_focused()
        assert page.url == address


# Scroll each thing that is wider than the phone, and say where its right edge ends up.
SCROLL_RIGHT = """things => things.filter(t => t.offsetWidth > 375).map(thing => {
    for (let box = thing; !box.matches('article'); box = box.parentElement)
        if (getComputedStyle(box).overflowX === 'auto') box.scrollLeft = 1e5;
    return thing.getBoundingClientRect().right;
})"""
ADD_FORMULAS = """async markup => {
    await MathJax.startup.promise;
    document.querySelector('article section').insertAdjacentHTML('beforeend', markup);
    await MathJax.typesetPromise();
}"""


def test_wide_tables_and_formulas_scroll_and_nothing_floats_over_them(tab, site_url):
    tab.set_viewport_size(PHONE)
    tab.goto(f"{site_url}/book/11-usi-rerun.html")
    long = "x + " * 40 + "x"
    sentence = rf'<p>So <span class="math">\({long}\)</span></p>'
    display = rf'<div class="math">\[{long}\]</div>'
    tab.evaluate(ADD_FORMULAS, f"{display}{sentence}<ol><li>{sentence}</li></ol>")
    if tab.evaluate("CSS.supports('animation-timeline: scroll()')"):
        formula = tab.locator("article span.math mjx-container").last
        expect(formula).to_have_css("mask-image", re.compile("gradient"))
    for wide in "table", "mjx-math":
        edges = tab.locator(f"article {wide}").evaluate_all(SCROLL_RIGHT)
        assert edges and max(edges) <= 375
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert tab.get_by_text("Back to top").count() == 0


def test_a_table_of_sentences_is_stacked_on_a_phone_alone(tab, site_url):
    tab.goto(f"{site_url}/book/imbalanced-learn.html")
    table = tab.locator("#deliberate-differences table").first
    cells = table.locator("tbody tr").last.locator("td")
    lefts = "cells => new Set(cells.map(cell => cell.offsetLeft)).size"
    assert cells.evaluate_all(lefts) == cells.count() > 2
    tab.set_viewport_size(PHONE)
    assert cells.evaluate_all(lefts) == 1
    expect(cells.last).to_have_attribute("data-column", "In imbalanced-learn")


# The colour of each piece of text in an element, and the colour that lies behind it.
COLOURS = """element => [element, ...element.querySelectorAll('*')]
    .filter(e => !e.matches('.headerlink'))
    .filter(e => [...e.childNodes].some(n => n instanceof Text && n.data.trim()))
    .map(e => [getComputedStyle(e).color, getComputedStyle(element).backgroundColor])"""


def luminance(colour):
    shares = np.array(re.findall(r"\d+", colour)[:3], dtype=float) / 255
    linear = np.where(
        shares < 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4
    )
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_what_a_link_opens_has_the_contrast_that_wcag_asks(theme, tab, site_url):
    def check(selector):
        tab.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        pairs = tab.locator(selector).evaluate(COLOURS)
        assert pairs
        for pair in pairs:
            dark, light = sorted(map(luminance, pair))
            assert (light + 0.05) / (dark + 0.05) >= 4.5, pair

    tab.goto(f"{site_url}/book/bibliography.html#chawla-2002")
    check(":target > h3")
    tab.goto(f"{site_url}/book/api.html#minisampler.USI")
    check("dt:target")
    tab.locator("dt:target").get_by_role("link", name="source").click()
    tab.wait_for_selector("pre :target")
    check("pre :target")
