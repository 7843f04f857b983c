"""What students receive is current, works alone, and gives nothing away."""

import html
import importlib.util
import json
import re
import subprocess
import sys
import zipfile
from unittest.mock import Mock

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient
from pygments import formatters, highlight, lexers
from submissions import edited, master_cells

from coursework._assign import (
    AUTOGRADERS,
    HERE,
    MASTERS,
    NAMES,
    assign,
    saved_seed,
    write_autograder,
)
from coursework._masters import read_master
from coursework.build import STUDENT_COPIES, build


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coursework")
    build(31, folder / "students", folder / "autograders")
    return folder


def test_the_student_copies_are_not_stale(built):
    def contents(folder):
        return {p.name: json.loads(p.read_bytes()) for p in folder.glob("*.ipynb")}

    assert len(NAMES) >= 7
    fresh = contents(built / "students")
    assert contents(STUDENT_COPIES) == fresh, "Run `make coursework` and commit."


def test_the_seed_changes_the_hidden_inputs_and_is_remembered(built, tmp_path):
    def first_draw(autograder):
        cohort = {}
        with zipfile.ZipFile(autograder) as archive:
            exec(json.loads(archive.read("scheme.json"))["cohort"], cohort)
        return cohort["draws"]("q1.1")[0].random()

    autograders = built / "autograders"
    with_31 = first_draw(autograders / "capstone.zip")
    write_autograder(assign("capstone", 32).scheme, tmp_path / "32.zip")
    assert first_draw(tmp_path / "32.zip") != with_31
    build(None, tmp_path / "students", autograders)
    assert saved_seed(autograders) == 31
    assert first_draw(autograders / "capstone.zip") == with_31


def test_gradescope_installs_the_libraries_that_the_questions_allow(built):
    with zipfile.ZipFile(built / "autograders" / "06-leaks.zip") as archive:
        pinned = set(
            re.findall(r"([\w-]+)==", archive.read("requirements.txt").decode())
        )
    assert {"numpy", "pandas", "scipy", "scikit-learn", "imbalanced-learn"} <= pinned


@pytest.mark.skipif(not (HERE.parent / ".git").exists(), reason="needs a git checkout")
def test_git_ignores_the_autograders_and_the_grades():
    for path in (AUTOGRADERS / "01-metrics.zip", "grades/01-metrics/grades.csv"):
        subprocess.run(["git", "check-ignore", "-q", path], cwd=HERE.parent, check=True)


def test_a_renamed_download_checks_itself_and_hints(built, tmp_path):
    solved = nbformat.read(built / "autograders/02-curves-solution.ipynb", as_version=4)
    student = nbformat.read(STUDENT_COPIES / "02-curves.ipynb", as_version=4)
    attempt = edited(solved, "scores[None, :] >=", "scores[None, :] >")
    for cell, answer in zip(student.cells, attempt.cells, strict=False):
        if cell.source.startswith(("def counts_at", "def threshold_for")):
            cell.source = answer.source
    last = [cell.source for cell in student.cells].index('grader.check("q3")')
    student.cells = student.cells[: last + 1]
    for name in ("张三 (1).ipynb", "another.ipynb"):
        nbformat.write(student, tmp_path / name)

    NotebookClient(student, resources={"metadata": {"path": tmp_path}}).execute()

    wrong, right, blank = (
        "".join(output.text for output in cell.outputs)
        for cell in student.cells
        if cell.source.startswith("grader.check")
    )
    assert "A score equal to the threshold is flagged too." in wrong
    assert "counts_at([1, 0, 1, 0, 0, 1], [0.9, 0.6, 0.6, 0.3, 0.1, nan], " in wrong
    assert "Expected: ([2, 2, 1], [1, 2, 0])\nGot:      (array([1, 2, 1]), " in wrong
    assert right.startswith("q2 passed")
    assert "The function returns nothing yet." in blank


def installed_by_first_cell(notebook, present, monkeypatch):
    """Run the set-up cell with or without the package, and list its magic commands."""
    cell = next(cell for cell in notebook.cells if cell.cell_type == "code")
    shell = Mock()
    with monkeypatch.context() as patch:
        patch.setattr(importlib.util, "find_spec", lambda name: present)
        patch.setattr(sys, "path", list(sys.path))
        source = TransformerManager().transform_cell(cell.source)
        exec(source, {"get_ipython": lambda: shell})
        del sys.modules["checks"]
    return [" ".join(call.args) for call in shell.run_line_magic.call_args_list]


def test_the_first_cell_installs_the_package_if_it_is_missing(monkeypatch):
    address = "https://github.com/owner/name"
    student = assign("capstone", 0, repository=address).student
    assert installed_by_first_cell(student, True, monkeypatch) == []
    assert installed_by_first_cell(student, False, monkeypatch) == [
        f"pip install --quiet git+{address}"
    ]
    nowhere = assign("01-metrics", 0).student
    with pytest.raises(ModuleNotFoundError, match="your copy of the project"):
        installed_by_first_cell(nowhere, False, monkeypatch)


def test_with_an_address_every_link_leads_to_a_page_of_the_book(tmp_path, monkeypatch):
    monkeypatch.setenv("MINISAMPLER_ADDRESS", "https://example.org/~me/course/")
    build(0, tmp_path / "students", tmp_path / "autograders")
    for name in NAMES:
        cells = nbformat.read(tmp_path / f"students/{name}.ipynb", as_version=4).cells
        prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
        links = re.findall(r"\]\((.*?)\)", prose)
        assert links
        for link in links:
            page = re.match(r"https://example.org/~me/course/(.*)\.html", link)[1]
            assert any(
                (HERE.parent / f"{page}.{end}").exists() for end in ("md", "ipynb")
            )
        assert cells[-1].source.startswith("## What to hand in")
    monkeypatch.setenv("MINISAMPLER_ADDRESS", "my course")
    with pytest.raises(ValueError, match="MINISAMPLER_ADDRESS is 'my course'"):
        build(0, tmp_path / "students", tmp_path / "autograders")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("points: [2, 4, 4]", "points: [2, 8]", "one for each of its 3 checks"),
        ("points: [2, 4, 4]", "points: 10", "a list of whole numbers"),
        ("    # END SOLUTION", "", "would give this cell away"),
        ("    # BEGIN SOLUTION", "    # SOLUTION", "would give this cell away"),
        ("# BEGIN TESTS", "", "would give this cell away"),
        ("# END TESTS", "", "has no partner"),
    ],
)
def test_a_master_with_a_slip_is_refused(old, new, cause, tmp_path):
    text = (MASTERS / "capstone.md").read_text("utf-8")
    (tmp_path / "master.md").write_text(text.replace(old, new), "utf-8")
    with pytest.raises(ValueError, match=cause):
        read_master(tmp_path / "master.md")


@pytest.mark.parametrize("name", NAMES)
def test_stated_points_and_rules_are_those_that_are_applied(name):
    whole = "\n".join(cell.source for cell in master_cells(name))
    assert "**Learning goals.**" in whole
    assert "datasets.load" in whole
    total = 0
    for question in re.findall(r"(?s)# BEGIN QUESTION.*?# END QUESTION", whole):
        stated = int(re.search(r"## Question .* \((\d+) points\)", question)[1])
        applied = re.findall(r"\d+", re.search(r"points: .*", question)[0])
        assert sum(map(int, applied)) == stated
        total += stated
        if "manual: true" in question:
            assert sum(map(int, re.findall(r"(?m)^\| (\d+) \|", question))) == stated
        else:
            wrapper = "free" if "may use any library" in question else "own"
            assert set(re.findall(r"\b(own|free)\(", question)) == {wrapper}
    assert total == 100


def squeezed(text):
    """Keep letters and digits only, so that wrapping and quoting hide nothing."""
    return re.sub(r"[\W_]+", "", text)


def secrets():
    """Passages that students must not see, each too long to occur by chance."""
    private, public = [(MASTERS / "cohort.py").read_text()], []
    solution = re.compile(r"(?s)# BEGIN SOLUTION\n(.*?)# END SOLUTION")
    for name in NAMES:
        for cell in master_cells(name):
            if cell.source.startswith(("# HIDDEN", "**Notes for the marker")):
                private.append(cell.source)
            else:
                private += solution.findall(cell.source)
                public.append(solution.sub("", cell.source))
    given = squeezed("".join(public))
    passages = {"BEGINSOLUTION", "defhiddenq"}
    for text in private:
        lines = [line for line in text.splitlines() if "import " not in line]
        runs = {squeezed("".join(lines[i : i + 4])) for i in range(len(lines))}
        own = {run for run in runs if len(run) >= 60 and run not in given}
        assert own, f"Nothing here is long enough to search for:\n{text}"
        passages |= own
    return passages


def leaks(folder):
    """Name the files that hold a secret, as a page, a notebook or an archive."""
    found, passages = [], secrets()
    for path in folder.rglob("*"):
        if path.suffix in (".html", ".ipynb", ".md", ".py", ".txt"):
            text = path.read_text("utf-8", errors="ignore")
            if path.suffix == ".html":
                text = html.unescape(re.sub(r"<[^>]*>", "", text))
            text = squeezed(text.replace("\\n", ""))
            if any(passage in text for passage in passages):
                found.append(path.name)
        elif path.suffix == ".zip":
            found.append(path.name)
    return sorted(found)


def test_the_search_for_secrets_finds_planted_ones(built, tmp_path):

    code = [cell.source for cell in master_cells("04-smote")]
    solution = next(s for s in code if s.startswith("def between"))
    hidden = next(s for s in code if s.startswith("# HIDDEN"))
    unmarked = re.sub(r" *# \w+ SOLUTION\n?", "", solution)
    page = highlight(unmarked, lexers.PythonLexer(), formatters.HtmlFormatter())
    (tmp_path / "page.html").write_text(page)
    cell = nbformat.v4.new_code_cell(hidden.replace("hidden_q", "check"))
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "copy.ipynb")
    assert leaks(tmp_path) == ["copy.ipynb", "page.html"]
    assert len(leaks(built / "autograders")) == 2 * len(NAMES)
    assert leaks(built / "students") == []


def test_the_site_offers_each_assignment_and_no_solution_or_hidden_check(site):
    for name in NAMES:
        page = (site / f"book/assignments/{name}.html").read_text("utf-8")
        download = f"_sources/book/assignments/{name}.ipynb"
        assert "Learning goals" in page
        assert download in page
        offered = json.loads((site / download).read_bytes())
        assert offered == json.loads((STUDENT_COPIES / f"{name}.ipynb").read_bytes())
    assert leaks(site) == []
