"""The book in JupyterLab, started as `make lab` and as Binder start it."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

import minisampler as ms
from tools.lab import PATIENCE, server_in
from tools.plain_pages import plain
from tools.rendering import ROOT

PAGES = [*sorted(ROOT.glob("book/*.md")), ROOT / "book/assignments/index.md"]
WAIT = {"timeout": 1000 * PATIENCE}
SHOWN = ".jp-MainAreaWidget:not(.lm-mod-hidden)"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_has_no_myst_left(page):
    assert not re.findall(r"(?m)^```\{.*|^:::.*|\{[\w:]+\}`.*", plain(page))


def test_links_to_a_place_on_a_page_have_their_anchors():
    texts = {page: plain(page) for page in PAGES}
    chapters = {
        ROOT / "book" / path.name: path.read_text("utf-8")
        for path in ROOT.glob("book/chapters/*.md")
    }
    links = {
        ((source.parent / file).resolve() if file else source, anchor)
        for source, text in (texts | chapters).items()
        for file, anchor in re.findall(r"\]\(([\w./-]+\.md)?#([^)]+)\)", text)
        if file or source in texts
    }
    assert len(links) > 40
    assert not [link for link in links if f'id="{link[1]}"' not in texts[link[0]]]


def test_pages_hold_what_they_include():
    assert ms.USI.__doc__.splitlines()[0] in plain(ROOT / "book/api.md")
    assert ms.Confusion.precision.__doc__ in plain(ROOT / "book/api.md")
    assert ms.datasets.card("wine").splitlines()[2] in plain(ROOT / "book/datasets.md")
    assert "def surely_inside(" in plain(ROOT / "book/speed.md")


@pytest.fixture
def clone(tmp_path):
    """A copy of the project, since JupyterLab saves what it opens."""
    for name in "book", "tools", "minisampler", ".binder":
        shutil.copytree(ROOT / name, tmp_path / name)
    return tmp_path


def test_make_lab_opens_the_front_page_and_a_citation_its_entry(
    browser, clone, monkeypatch
):
    recipe = re.search(
        r"(\w+)=(\S+) \S+ -m jupyterlab (\w+)", (ROOT / "Makefile").read_text("utf-8")
    )
    monkeypatch.setenv(recipe[1], recipe[2])
    # A whole chapter takes long to draw.
    cell = nbformat.v4.new_markdown_cell("[Chawla](bibliography.md#chawla-2002)")
    chapter = nbformat.read(clone / "book/01-skewed-classes.ipynb", 4)
    chapter.cells = [cell]
    nbformat.write(chapter, clone / "book/01-skewed-classes.ipynb")

    with server_in(clone, recipe[3]) as server, browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(WAIT["timeout"])
        page.goto(f"{server['url']}?token={server['token']}")
        shown = page.locator(SHOWN)
        expect(shown.locator("h1")).to_contain_text("Skewed Classes", **WAIT)
        expect(shown.get_by_alt_text("Ninety-nine blue dots")).to_be_visible(**WAIT)

        shown.get_by_role("link", name="Start with Chapter 1").click()
        shown.get_by_role("link", name="Chawla").click()
        entry = shown.get_by_role("heading", name="Chawla 2002")
        expect(entry).to_be_in_viewport(**WAIT)
        assert not page.evaluate(
            "jupyterapp.shell.currentWidget.context.contentsModel.writable"
        )


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_binder_opens_the_front_page(browser, clone, monkeypatch):
    monkeypatch.setenv("JUPYTERLAB_WORKSPACES_DIR", str(clone / "workspaces"))
    last_step = (clone / ".binder/postBuild").read_text("utf-8").splitlines()[-1]
    arguments = last_step.partition("#")[0].removeprefix("jupyter lab").split()
    subprocess.run(
        [sys.executable, "-m", "jupyterlab", *arguments], cwd=clone, check=True
    )
    start = [".binder/start", "printenv", "JUPYTER_CONFIG_PATH"]
    folder = subprocess.check_output(start, cwd=clone, text=True).strip()
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", folder)

    with server_in(clone) as server, browser.new_context() as context:
        page = context.new_page()
        opened = page.goto(f"{server['url']}?token={server['token']}", **WAIT).url
        assert (clone / opened.partition("/tree/")[2].partition("?")[0]).exists()
        picture = page.locator(SHOWN).get_by_alt_text("Ninety-nine blue dots")
        expect(picture).to_be_visible(**WAIT)
