"""Archives as Moodle, Canvas and Blackboard lay them out, and those to be refused."""

import zipfile

import pytest

from coursework import _archive
from coursework._submissions import find_submissions
from coursework.grade import _unpacked, main


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in files:
            archive.writestr(name, files[name] if isinstance(files, dict) else "{}")
    return path


def students(tmp_path, files):
    folder = _unpacked(zipped(tmp_path / "class.zip", files), tmp_path / "class")
    return find_submissions(folder, "01-metrics")


@pytest.mark.parametrize("joint", ["/", "_/", "_"], ids=["new", "old", "flat"])
@pytest.mark.parametrize("wrapper", ["", "week 1/"])
def test_moodle(tmp_path, joint, wrapper):
    files = [
        f"Ada O'Neil-Obi_1207_assignsubmission_file{joint}work_2_3_final.ipynb",
        f"Ada O'Neil-Obi_1207_assignsubmission_file{joint}report.pdf",
        f"Ada O'Neil-Obi_1207_assignsubmission_onlinetext{joint}onlinetext.html",
        f"张伟_1208_assignsubmission_file{joint}01-metrics.ipynb",
        f"张伟_1209_assignsubmission_file{joint}作业.docx",
        "by email.ipynb",
    ]
    found = students(tmp_path, [wrapper + file for file in files])
    assert [(s.student, s.id, s.files, len(s.others)) for s in found] == [
        ("Ada O'Neil-Obi", "Participant 1207", [files[0]], 2),
        ("张伟", "Participant 1208", [files[3]], 0),
        ("张伟", "Participant 1209", [files[4]], 0),
        ("by email", "", [files[5]], 0),
    ]


def test_canvas(tmp_path):
    files = [
        "obiada_4512_880341_lab_1_2_final.ipynb",
        "obiada_LATE_4512_880399_01-metrics-1.ipynb",
        "张三_77_880350_作业 (1).ipynb",
        "张三_77_880351_data.csv",
        "de_la_cruzeva_9_text.html",
        "LATE_anon_x7Kp2_880360_work.ipynb",
    ]
    found = {s.student: (s.id, s.late, s.files) for s in students(tmp_path, files)}
    assert found == {
        "obiada": ("4512", True, [files[1]]),
        "张三": ("77", False, [files[2]]),
        "de_la_cruzeva": ("9", False, [files[4]]),
        "anon_x7Kp2": ("anon_x7Kp2", True, [files[5]]),
    }


@pytest.mark.parametrize("name", ["สมศักดิ์ใจดี", "शर्माप्रिया", "nguye\u0302\u0303nan"])
def test_a_canvas_name_may_have_combining_marks(tmp_path, name):
    files = [f"{name}_LATE_77_880350_work.ipynb", "obiada_4512_880341_work.ipynb"]
    found = {s.student: (s.id, s.late) for s in students(tmp_path, files)}
    assert found == {name: ("77", True), "obiada": ("4512", False)}


@pytest.mark.parametrize("joint", ["/", "_"])
def test_moodles_default_group_has_no_number(tmp_path, joint):
    files = [
        f"Default group_assignsubmission_file{joint}work_2.ipynb",
        f"Default group_assignsubmission_file{joint}report.pdf",
        f"Group 2_31_assignsubmission_file{joint}work.ipynb",
    ]
    assert [(s.student, s.id, s.files) for s in students(tmp_path, files)] == [
        ("Default group", "", [files[0]]),
        ("Group 2", "Participant 31", [files[2]]),
    ]


def test_blackboard(tmp_path):
    ada = "Lab_1_a_obi_attempt_2025-10-0{}-16-20-05{}".format
    files = {
        ada(1, ".txt"): "Name: Ada (Addy) Obi (a_obi)\r\nAssignment: Lab_1\r\n",
        ada(1, "_work.ipynb"): "",
        ada(2, "_mended.ipynb"): "",
        ada(3, "_forgot this.pdf"): "",
        "Lab_1_0042_attempt_2025-10-01-08-00-00.txt": "姓名：张三 (0042)\n",
    }
    three, obi = students(tmp_path, files)
    assert (three.student, three.id) == ("张三", "0042")
    assert (obi.student, obi.id) == ("Ada (Addy) Obi", "a_obi")
    assert (obi.files, obi.submitted) == (
        [ada(2, "_mended.ipynb")],
        "2025-10-02 16:20:05",
    )
    assert obi.others == [ada(1, "_work.ipynb"), ada(3, "_forgot this.pdf")]


@pytest.mark.parametrize(
    "names",
    [
        ["ada_2025_1_final", "bo", "cy"],
        ["ada_20231234_1_lab", "bo_20231235_1_lab"],
        ["lab_1_20231234_ada", "lab_1_20231235_bo"],
        ["ada_20231234_01_metrics"],
    ],
)
def test_names_that_students_chose_are_not_taken_for_canvas(tmp_path, names):
    found = students(tmp_path, [f"{name}.ipynb" for name in names])
    assert [(s.student, s.id) for s in found] == [(name, "") for name in names]


def test_chinese_names_need_no_flag_in_the_archive(tmp_path):
    archive = zipped(tmp_path / "class.zip", ["XXXXXX.ipynb"])
    archive.write_bytes(archive.read_bytes().replace(b"XXXXXX", "张三".encode()))
    folder = _unpacked(archive, tmp_path / "class")
    assert [path.name for path in folder.iterdir()] == ["张三.ipynb"]


def refusal(archive, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["1", str(archive), "--output", str(archive.parent / "grades")])
    assert list(archive.parent.iterdir()) == [archive]
    return capsys.readouterr().err


@pytest.mark.parametrize("name", ["../a", "b/../../a", "..\\a", "{}/a", "C:\\a"])
def test_a_path_that_leaves_the_folder_is_refused(tmp_path, name):
    archive = zipped(tmp_path / "class.zip", ["fine.ipynb", name.format(tmp_path)])
    with pytest.raises(ValueError, match="leaves its folder"):
        _archive.unpack(archive, tmp_path / "class")
    assert list(tmp_path.iterdir()) == [archive]


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MEGABYTES", 0.001, "is over 0.001 MB"),
        ("MEGABYTES", 1, "unpacks to over 1 MB"),
        ("FILES", 1, "holds over 1 files"),
    ],
)
def test_a_large_archive_is_refused(tmp_path, monkeypatch, capsys, limit, value, cause):
    monkeypatch.setattr(_archive, limit, value)
    archive = zipped(tmp_path / "class.zip", dict.fromkeys("ab", "0" * 600_000))
    assert cause in refusal(archive, capsys)


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("files", "spoil", "cause"),
    [
        (["a.ipynb"], lambda data: data[:-30], "whole zip file"),
        (["XXXX"], lambda data: data.replace(b"XXXX", "张三".encode("gbk")), "UTF-8"),
        (["a.ipynb", "a.ipynb"], bytes, "twice"),
        ([], bytes, "is empty"),
    ],
)
def test_a_faulty_archive_is_explained(tmp_path, capsys, files, spoil, cause):
    archive = zipped(tmp_path / "class.zip", files)
    archive.write_bytes(spoil(archive.read_bytes()))
    assert cause in refusal(archive, capsys)
