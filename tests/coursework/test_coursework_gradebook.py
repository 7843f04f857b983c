"""The term's sheet, from grades and rosters as people save them."""

import csv

import pytest

from coursework.gradebook import gradebook, main

PLAIN = """\
student,status,q1,q2,automatic,written,note,file
'00417,graded,10,2,12,60.5,,00417.ipynb
'202312345678901234,graded,10,10,20,70,,202312345678901234.ipynb
'=Li,graded,4,0,4,,,'=Li.ipynb
张三,not a notebook,0,0,0,,,张三.ipynb
"""
BY_EXCEL = """\
\ufeffsep=;\r
Marks for the capstone;;;;;;;;\r
Student ;Status;Q1;Q2;Automatic;Written;Note;File;\r
张三;not a notebook;0;0;0;;;张三.ipynb;\r
417;graded;10;2;12,00;60,5;;00417.ipynb;\r
;;;;;;;;\r
2,02312E+17;graded;10;10;2,0E+01; ７０ ;"two\r
lines";202312345678901234.ipynb;\r
#NAME?;graded;4;0;4;;;'=Li.ipynb;\r
Average;;6;3;9;65,25\r
"""


def term(folder, roster=None, **tables):
    """Save each table as that folder's grades, and return the gradebook's rows."""
    for name, text in tables.items():
        (folder / name).mkdir(parents=True)
        (folder / name / "grades.csv").write_bytes(text.encode())
    if roster:
        (folder / "roster.csv").write_bytes(roster.encode())
    path = gradebook(folder, roster and folder / "roster.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def short(*rows):
    return "\n".join(["student,id,automatic,written", *rows])


def columns(sheet, *names):
    return [tuple(row[name] for name in names) for row in sheet]


def test_marks_are_added_and_names_stay_text(tmp_path, capsys):
    assert columns(term(tmp_path, capstone=PLAIN), "student", "total", "notes") == [
        ("'00417", "72.5", ""),
        ("'202312345678901234", "90", ""),
        ("'=Li", "4", "capstone: no written mark yet"),
        ("张三", "0", "capstone: not a notebook"),
    ]
    assert "hardest first: q2 40%, q1 80%, written 82%" in capsys.readouterr().out


@pytest.mark.parametrize("separator", ";\t")
def test_grades_saved_again_by_excel_give_the_same_sheet(tmp_path, separator):
    saved = BY_EXCEL.replace(";", separator)
    assert term(tmp_path / "a", capstone=saved) == term(tmp_path / "b", capstone=PLAIN)


def test_a_roster_joins_every_way_of_naming_a_student(tmp_path, capsys):
    roster = "First name;Last name;ID number\nAda;Obi;00417\n三;张;20\nEva;Cruz;30"
    tables = {
        "01-metrics": short("obiada,4512,80,20", "张三,77,40,10", "Visitor,5,1,1"),
        "02-curves": short("00417_final,,70,15", "00417.pdf,,0,"),
        "03-errors": short("OBI Ada,Participant 9,60,5", "Zhang San,020,30,0"),
    }
    sheet = term(tmp_path, roster, **tables)
    assert columns(sheet, "student", "id", "total", "nothing handed in") == [
        ("Ada Obi", "'00417", "250", ""),
        ("三 张", "20", "80", "02-curves"),
        ("Eva Cruz", "30", "0", "01-metrics, 02-curves, 03-errors"),
        ("Visitor", "5", "2", "02-curves, 03-errors"),
    ]
    assert sheet[3]["notes"] == "not on the roster"
    assert "02-curves: 1 of 4 handed in\n  Nothing from: 三 张; Eva Cruz; Visitor" in (
        capsys.readouterr().out
    )


def test_moodles_numbers_do_not_join_students_and_namesakes_stay_apart(tmp_path):
    one = short(
        "Ada,Participant 1,1,0", "张伟,Participant 2,2,0", "张伟,Participant 3,4,0"
    )
    two = short("Ada,Participant 2,8,0", "张伟,Participant 7,16,0")
    sheet = term(tmp_path, **{"01-metrics": one, "02-curves": two})
    assert [row["total"] for row in sheet] == ["9", "2", "4", "16"]
    assert all("more than one student" in row["notes"] for row in sheet[1:])


@pytest.mark.parametrize("roster", [None, "姓名,学号\n张伟,1\n张伟,2"])
def test_ids_tell_namesakes_apart(tmp_path, roster):
    one, two = short("张伟,1,1,0", "张伟,2,2,0"), short("张伟,2,4,0")
    sheet = term(tmp_path, roster, **{"01-metrics": one, "02-curves": two})
    assert columns(sheet, "id", "total", "notes") == [("1", "1", ""), ("2", "6", "")]


NAMESAKES = {
    "Moodle": ("张伟", "Participant {n}", "张伟_{n}_assignsubmission_file/{run}.ipynb"),
    "Canvas": ("张伟", "{n}", "张伟_{n}_88{n}{run}_work.ipynb"),
    "a folder": ("{n}/张伟", "", "{n}/张伟.ipynb"),
}


@pytest.mark.parametrize("settled", [1, 2])
@pytest.mark.parametrize("layout", NAMESAKES)
def test_namesakes_settled_in_one_run_are_settled_in_all(tmp_path, layout, settled):
    def table(run, marks):
        lines = ["student,id,file,automatic,written"]
        for n, typed, mark in zip([71, 72], "12", marks, strict=True):
            name, id, file = (part.format(n=n, run=run) for part in NAMESAKES[layout])
            lines.append(f"{name},{typed if run == settled else id},{file},{mark}")
        return "\n".join(lines)

    runs = {"capstone": table(1, ["4,50", "8,60"])}
    runs["capstone-run-2"] = table(2, ["14,", "18,"])
    sheet = term(tmp_path, "name,id\n张伟,1\n张伟,2", **runs)
    assert columns(sheet, "id", "total") == [("1", "64"), ("2", "78")]
    assert "4 points in run 1 not counted" in sheet[0]["notes"]


@pytest.mark.parametrize(
    ("others", "totals"),
    [("Bo,Bo.ipynb,2,0", ["8", "2"]), ("", ["1", "2", "8"])],
    ids=["the class again", "a latecomer"],
)
def test_a_typed_name_follows_its_file_only_in_a_regrade(tmp_path, others, totals):
    head = "student,file,automatic,written\n"
    runs = {"capstone": head + "Ada,work.ipynb,1,0\nBo,Bo.ipynb,2,0"}
    runs["capstone-run-2"] = head + "work,work.ipynb,8,0\n" + others
    assert [row["total"] for row in term(tmp_path, **runs)] == totals


def test_one_students_id_with_anothers_name_goes_to_neither(tmp_path):
    sheet = term(tmp_path, "name,id\nAda,1\nBo,2", capstone=short("Ada,2,20,50"))
    assert [row["total"] for row in sheet] == ["0", "0", "70"]


def test_files_of_one_name_in_two_folders_are_two_students(tmp_path):
    table = short("work,,1,0", "Ada/work,,2,0", "Bo/work,,4,0", "J.Li,,8,0", "J,,16,0")
    assert len(term(tmp_path, capstone=table)) == 5


def test_a_file_beside_a_notebook_is_no_second_student(tmp_path):
    extras = "00417.pdf,not a notebook,0,0,0\n00417/data.csv,not a notebook,0,0,0"
    sheet = term(tmp_path / "a", capstone=PLAIN + extras)
    assert sheet == term(tmp_path / "b", capstone=PLAIN)


def test_a_later_run_counts_and_keeps_the_written_marks(tmp_path):
    runs = {
        "capstone": short("Ada,,20,50", "Bo,,10,40"),
        "capstone-run-2": short("Ada,,15,"),
        "capstone-run-10": short("Ada,,12,", "Cy,,5,300"),
    }
    ada, bo, cy = term(tmp_path, **runs)
    assert [row["total"] for row in (ada, bo, cy)] == ["62", "50", "305"]
    assert "20 points in run 1 not counted" in ada["notes"]
    assert "written mark taken from run 1" in ada["notes"]
    assert "outside 0 to 80" in cy["notes"]


def test_a_sheet_that_was_typed_in_is_left_alone(tmp_path, capsys):
    term(tmp_path, capstone=PLAIN)
    first = gradebook(tmp_path)
    assert first.name == "gradebook.csv"
    first.write_text("typed in")
    (tmp_path / "capstone" / "grades.xlsx").touch()
    assert gradebook(tmp_path).name == "gradebook-2.csv"
    assert first.read_text() == "typed in"
    assert "grades.xlsx are not read" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("grades", "roster", "cause"),
    [
        (PLAIN.encode("gbk"), b"id\n1", 'choose "CSV UTF-8"'),
        (PLAIN.replace("60.5", "12-May").encode(), b"id\n1", "line 2: written is '12-"),
        (PLAIN.replace("60.5", "60,5").encode(), b"id\n1", "line 2 has more cells"),
        (PLAIN.replace("written", "essay").encode(), b"id\n1", "no row of headings"),
        (PLAIN.replace("note", "written").encode(), b"id\n1", "two columns headed"),
        (PLAIN.encode() + b",,8,4,12", b"id\n1", "line 6 needs a student"),
        (short("2.1E+17,,1,1").encode(), b"id\n1", "into 2.1E+17"),
        (short('"Ada,,1,1', "Bo,,2,2").encode(), b"id\n1", "line 3"),
        (short().encode(), b"id\n1", "holds no grades"),
        (PLAIN.encode(), b"Ada,1\nBo,2", 'headings with "name" or "id"'),
        (PLAIN.encode(), b"name,id\nAda,2.02E+17", "line 2: a spreadsheet has turned"),
        (PLAIN.encode(), b"name,id\n", "lists no students"),
    ],
)
def test_a_faulty_file_is_explained(tmp_path, capsys, grades, roster, cause):
    (tmp_path / "capstone").mkdir()
    (tmp_path / "capstone" / "grades.csv").write_bytes(grades)
    (tmp_path / "roster.csv").write_bytes(roster)
    with pytest.raises(SystemExit, match="2"):
        main(["--grades", str(tmp_path), "--roster", str(tmp_path / "roster.csv")])
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "gradebook.csv").exists()
