"""Files as people save them: the clean file's result, or a cure that works."""

import gzip
import io
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal, assert_series_equal

from minisampler import datasets

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = """\
age,amount,town,status
31,1250.5,Köln,ok
45,80.25,Bad Ems,fraud
28,,Köln,ok
52,7.0,Köln,ok
"""
SEMICOLONS = CLEAN.replace(",", ";")
HEADER, *ROWS = CLEAN.splitlines()
X_CLEAN = pd.DataFrame(
    {
        "age": [31, 45, 28, 52],
        "amount": [1250.5, 80.25, np.nan, 7.0],
        "town": pd.Categorical(["Köln", "Bad Ems", "Köln", "Köln"]),
    }
)
Y_CLEAN = pd.Series([0, 1, 0, 0], name="status")


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("我的 data (1)") / "claims.CSV"

    def load(content, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return datasets.load_csv(
            path, **{"target": "status", "positive": "fraud"} | options
        )

    return load


def assert_clean(result):
    assert_frame_equal(result[0], X_CLEAN)
    assert_series_equal(result[1], Y_CLEAN)


def each_line(change):
    return "\n".join(map(change, CLEAN.splitlines()))


def with_column(name, values):
    """Return a file with one column of interest."""
    status = ["fraud"] + ["ok"] * (len(values) - 1)
    table = pd.DataFrame({name: values, "x": 1.5, "status": status})
    return table.to_csv(index=False)


SAME = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "BOM": "\ufeff" + CLEAN,
    "BOM and quotes": "\ufeff" + each_line(lambda s: '"' + s.replace(",", '";"') + '"'),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "lines of spaces": CLEAN.replace("fraud\n", "fraud\n   \n"),
    "bare separators below": CLEAN + ",,,\n, ,\u00a0,\n",
    "bare separators above": ";;;\n;;;\n" + SEMICOLONS,
    "spaces round separators": CLEAN.replace(",", " , "),
    "a spare separator on every line": each_line(lambda line: line + ","),
    "a spare separator below the header": HEADER + "\n" + ",\n".join(ROWS) + ",",
    "an empty first column": each_line(lambda line: "," + line),
    "target's name": CLEAN.replace("status", " STATUS "),
    "labels": CLEAN.replace("fraud", " Fraud ").replace("ok", "OK ", 1),
    "no-break spaces": CLEAN.replace(" ", "\u00a0").replace("45", "45\u00a0"),
    "a decomposed accent": CLEAN.replace("ö", "o\u0308", 1),
    "whole numbers with a point": CLEAN.replace("31", "31.0"),
    "exponents": CLEAN.replace("1250.5", "1.2505E3"),
    "full-width digits": CLEAN.replace("80.25", "８０．２５"),
    "n/a": CLEAN.replace("28,", "28,n/a"),
}


@pytest.mark.parametrize("name", SAME)
def test_harmless_differences_give_the_clean_result(load, name):
    assert_clean(load(SAME[name]))


COMMAS = SEMICOLONS.replace(".", ",")
CURES = {
    "decimal commas": (COMMAS, 'amount.*decimal="," for 12,5', {"decimal": ","}),
    "thousands commas": (
        CLEAN.replace("1250.5", '"1,250.5"'),
        'like .1,250.5.*thousands="," for 1,250.5',
        {"thousands": ","},
    ),
    "thousands points": (
        COMMAS.replace("1250", "1.250"),
        'like .1.250,5.*decimal=",", thousands="." for 1.250,5',
        {"decimal": ",", "thousands": "."},
    ),
    "thousands spaces": (
        COMMAS.replace("1250", "1\u00a0250"),
        'like .1 250,5.*decimal=",".*thousands=" "',
        {"decimal": ",", "thousands": " "},
    ),
    "title": ("Claims, 2024\n\n" + CLEAN, "title.*skiprows=1", {"skiprows": 1}),
    "padded title": (
        "Status;;;\n;;;\n" + SEMICOLONS,
        "title.*skiprows",
        {"skiprows": 2},
    ),
    "Excel's sep line": ("sep=;\n" + SEMICOLONS, "skiprows=1", {"skiprows": 1}),
    "Windows text": (
        CLEAN.encode("cp1252"),
        'encoding="cp1252"',
        {"encoding": "cp1252"},
    ),
    "Chinese text": (CLEAN.encode("gb18030"), "gb18030", {"encoding": "gb18030"}),
    "Excel's Unicode text": (
        CLEAN.replace(",", "\t").encode("utf-16"),
        "not UTF-8.*utf-16",
        {"encoding": "utf-16"},
    ),
    "no label": (
        CLEAN + "60,1.5,Ulm,\n",
        'missing in 1 of 5 rows, first in data row 5.*unlabelled="skip"',
        {"unlabelled": "skip"},
    ),
    "a label of ?": (CLEAN + "60,1.5,Ulm, ?\n", "missing", {"unlabelled": "skip"}),
    "a row of totals": (CLEAN + "Total,1337.75\n", "missing", {"unlabelled": "skip"}),
    "None as a label": (
        CLEAN.replace("ok", "None"),
        "keep_default_na=False",
        {"keep_default_na": False},
    ),
    "a marker": (
        CLEAN.replace("28,", "28,?"),
        r"'amount': numbers mixed.*na_values=\['\?'\]",
        {"na_values": ["?"]},
    ),
    "a marker among decimal commas": (
        COMMAS.replace("28;", "28;?"),
        r"decimal=\",\".*na_values=\['\?'\]",
        {"decimal": ",", "na_values": ["?"]},
    ),
    "a spreadsheet error": (
        CLEAN.replace("28,", "28,#DIV/0!"),
        r"na_values=\['#DIV/0!'\]",
        {"na_values": ["#DIV/0!"]},
    ),
    "infinity": (
        CLEAN.replace("28,", "28,inf"),
        "infinite.*na_values",
        {"na_values": ["inf"]},
    ),
    "a currency sign": (
        CLEAN.replace(",1250", ",$1250").replace(",80", ",$80").replace(",7", ",$7"),
        "unit or sign.*converters",
        {"converters": {"amount": lambda text: text.strip("$% kg")}},
    ),
    "bars": (CLEAN.replace(",", "|"), "pass sep", {"sep": "|"}),
    "no header": (
        "\n".join(ROWS),
        "names for a file without",
        {"names": HEADER.split(",")},
    ),
    "a long row": (
        CLEAN + "1,2,Ulm, Donau,ok\n",
        "more fields.*skiprows",
        {"skiprows": [5]},
    ),
    "a long first row": (
        CLEAN.replace("status\n", "status\n1,2,Ulm, Donau,ok\n"),
        "more fields",
        {"skiprows": [1]},
    ),
    "an open quote": (CLEAN + '1,2,"Ulm,ok\n', "quote", {"skiprows": [5]}),
    "the target twice": (
        each_line(lambda line: line + "," + line.split(",")[-1]),
        "More than one column.*usecols",
        {"usecols": range(4)},
    ),
}


@pytest.mark.parametrize("name", CURES)
def test_the_message_names_a_cure_that_works(load, name):
    content, message, cure = CURES[name]
    with pytest.raises(ValueError, match=message):
        load(content)
    assert_clean(load(content, **cure))


@pytest.mark.parametrize(
    ("name", "pattern", "cause"),
    [
        ("claim", "C{:04}", "identifiers"),
        ("claim", "{}e7-ab", "identifiers|unit"),
        ("Patient ID", "{}", "identifier"),
        ("customerId", "{}", "identifier"),
        ("seen", "2024-03-{:02}", "dates"),
        ("seen", "2024-03-{:02}T10:00:00Z", "dates"),
        ("seen", "{}.3.2024", "dates"),
        ("seen", "3/{}/24", "dates"),
        ("seen", "{} March 2024", "dates"),
        ("seen", "Mar {}, 2024", "dates"),
        ("seen", "2024年3月{}日", "dates"),
        ("seen", "10:{:02}", "times"),
    ],
)
def test_identifiers_and_dates_are_set_aside(load, name, pattern, cause):
    content = with_column(name, [pattern.format(day) for day in range(1, 29)])
    with pytest.raises(ValueError, match=cause):
        load(content)
    X, y = load(content, index_col=name)
    assert list(X) == ["x"]
    assert X.index.name == name
    assert X.index.equals(y.index)
    assert str(X.index[0]) == pattern.format(1)
    assert load(content, dtype={name: "category"})[0][name].dtype == "category"


def test_parsed_dates_are_no_feature_either(load):
    content = with_column("seen", ["2024-03-01", "2024-03-02"])
    with pytest.raises(ValueError, match="dates"):
        load(content, parse_dates=["seen"])
    X, _ = load(content, parse_dates=["seen"], index_col="seen")
    assert X.index.day.tolist() == [1, 2]


def test_one_message_lists_every_faulty_column(load):
    content = "id,seen,a,b,c,status\n" + "".join(
        f"{i},2024-01-0{i},{a},{a},{i}%,{label}\n"
        for i, a, label in [(1, 5, "ok"), (2, "?", "fraud"), (3, 6, "ok")]
    )
    with pytest.raises(ValueError, match="neither") as error:
        load(content, index_col="id")
    for part in [
        "'seen': dates or times such as '2024-01-01'. Add it to index_col",
        "'a', 'b': numbers mixed",
        "'c': numbers with",
    ]:
        assert part in str(error.value)


def test_columns_with_one_cure_share_a_line(load):
    with pytest.raises(ValueError, match="- 'a', 'b': numbers written like '1,5'"):
        load("a;b;status\n1,5;2,5;ok\n3;4;fraud\n")


def test_an_index_saved_by_pandas_is_noticed(load):
    content = X_CLEAN.assign(status=Y_CLEAN).to_csv()
    with pytest.raises(ValueError, match=r"'Unnamed: 0'.*index_col"):
        load(content, positive=1)
    assert list(load(content, positive=1, index_col=0)[0]) == list(X_CLEAN)


def test_a_row_number_under_any_name_gets_a_warning_at_the_callers_line(load):
    content = with_column("case", range(100, 130))
    with pytest.warns(UserWarning, match="row number.*index_col") as caught:
        load(content)
    assert caught[0].filename == __file__
    assert load(content, dtype={"case": float})[0]["case"].dtype == float


@pytest.mark.parametrize(
    "pattern",
    [
        "{}%",
        "{} kg",
        "{}kg",
        "{} m2",
        "€ {}",
        "({})",
        "<{}",
        "Rs. {}",
        "RM {}",
        "about {}",
        "Price {}.50",
        "{} mg / dl",
        "{},5",
        "'{}",
    ],
)
def test_dressed_numbers_never_become_categories(load, pattern):
    with pytest.raises(ValueError, match=r"'v': numbers"):
        load(with_column("v", [pattern.format(i % 15) for i in range(90)]))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    numbers=st.lists(st.integers(-99, 99), min_size=1, max_size=30),
    marker=st.sampled_from(["?", "-", ".", "missing", "x", "<5", "n.d.", "1O", "1..2"]),
    repeats=st.integers(1, 60),
)
def test_no_share_of_markers_turns_numbers_into_categories(
    load, numbers, marker, repeats
):
    content = with_column("v", [marker] * repeats + numbers)
    with pytest.raises(ValueError, match="'v': numbers") as error:
        load(content)
    assert repr(marker) in str(error.value)
    assert load(content, na_values=[marker])[0]["v"].dropna().tolist() == numbers


def test_decimal_commas_are_noticed_among_many_markers(load):
    with pytest.raises(ValueError, match='decimal=","'):
        load(with_column("v", ["1,5", "?", "-", "n.d."]))


def test_a_marker_far_down_a_long_file_is_found(load):
    content = "a;status\n1,5;fraud\n" + "2,5;ok\n" * 300_000 + "?;ok\n"
    with pytest.raises(ValueError, match=r"mixed with text\. If '\?' means"):
        load(content, decimal=",")


def test_a_point_is_not_accepted_where_commas_are_decimal(load):
    with pytest.raises(ValueError, match=r"'1\.250'"):
        load(COMMAS.replace("1250,5", "1.250"), decimal=",")


def test_points_that_may_mark_thousands_get_a_warning(load):
    content = "a;status\n1.250;ok\n980;fraud\n"
    with pytest.warns(UserWarning, match=r"as in 1\.250.*thousands"):
        load(content)
    assert load(content, decimal=".")[0]["a"].tolist() == [1.25, 980]
    assert load(content, decimal=",", thousands=".")[0]["a"].tolist() == [1250, 980]


@pytest.mark.parametrize(
    "values",
    [
        ["A11", "A12", "A410"],
        ["18-25", "26-35", "over 35"],
        ["<b>x</b>", "$a_$", "=1+1"],
        ["是", "否"],
        [True, False],
        ["Ulm, Donau", "a;b", 'say "no"'],
    ],
)
def test_real_categories_stay_as_they_are(load, values):
    X, _ = load(with_column("has_id" if len(values) == 2 else "v", values * 5))
    assert X.iloc[:, 0].dtype == "category"
    assert X.iloc[:, 0].tolist() == values * 5


@pytest.mark.parametrize(
    "values",
    [
        ["1st", "2nd", "3rd"],
        ["1st class", "2nd class", "Crew"],
        ["9th", "10th", "11th", "12th", "21st", "22nd"],
        ["1:10", "1:20"],
        ["1:1", "1:100", "16:9"],
        ["1-2", "2-3"],
        ["Rm 1", "Rm 2", "Rm 12"],
        *(
            [pattern.format(i) for i in range(15)]
            for pattern in ["Store {}", "Ward {}B", "Line {} North", "No. {}", "#{}"]
        ),
    ],
    ids=lambda values: values[0],
)
def test_names_that_hold_a_number_are_categories(load, values):
    column = load(with_column("v", values * 5))[0]["v"]
    assert column.dtype == "category"
    assert column.tolist() == values * 5


@pytest.mark.parametrize("name", ["id_ratio", "ID score", "match_id", "faceId"])
@pytest.mark.parametrize("values", [[0.5, 0.25, 1.0], ["passport", "card", "licence"]])
def test_a_name_alone_makes_no_identifier(load, name, values):
    assert load(with_column(name, values))[0][name].tolist() == values


NEW_ROWS = {"target": None, "positive": None}


@pytest.mark.parametrize("like", [None, X_CLEAN.head(0)], ids=["alone", "like"])
@pytest.mark.parametrize("name", SAME)
def test_new_rows_get_the_same_cleaning(load, name, like):
    content = SAME[name]
    for label in ["status", "STATUS", "fraud", "Fraud", "ok", "OK"]:
        content = content.replace(label, "")
    assert_frame_equal(load(content, like=like, **NEW_ROWS), X_CLEAN)


def test_new_rows_get_the_columns_and_spelling_of_the_training_file(load):
    content = "note;TOWN ;ref;amount;Age\nhi;KÖLN;b;;30\n;Ulm ;a;;41\n;;c;;\n"
    with pytest.warns(UserWarning, match="'KÖLN' counted as 'Köln'"):
        new = load(content, like=X_CLEAN, index_col="ref", **NEW_ROWS)
    assert (list(new), list(new.index)) == (list(X_CLEAN), ["b", "a", "c"])
    assert new["town"].dropna().tolist() == ["Köln", "Ulm"]
    assert new["amount"].dtype == float


@pytest.mark.parametrize(
    "levels",
    [["1", "2", "3+"], ["01", "02", "X"], ["true", "false", "?"], ["AA", "Aa", "aa"]],
)
def test_a_few_new_rows_keep_the_levels_of_the_training_file(load, levels):
    X, _ = load(with_column("v", levels), dtype={"v": "category"})
    new = load(with_column("v", levels[:2]), like=X, **NEW_ROWS)
    assert new["v"].tolist() == levels[:2]
    assert new["v"].dtype == X["v"].dtype


def test_a_total_is_not_silently_a_new_row(load):
    content = "ref,age,amount\na,30,1.5\nb,40,2.25\nc,50,\nTotal,,3.75\n"
    with pytest.warns(UserWarning, match="total, pass nrows"):
        load(content, index_col="ref", **NEW_ROWS)
    assert len(load(content, index_col="ref", nrows=3, **NEW_ROWS)) == 3


def test_names_that_list_an_absent_target_do_not_shift_columns_in_silence(load):
    like = X_CLEAN[["age", "amount"]]
    with pytest.warns(UserWarning, match="still list the target"):
        load("30,1.5\n", names=["status", "age", "amount"], like=like, **NEW_ROWS)
    new = load("30,1.5\n", names=["age", "amount", "status"], like=like, **NEW_ROWS)
    assert new.to_numpy().tolist() == [[30, 1.5]]


def test_a_column_set_aside_twice_is_set_aside_once(load):
    assert load(CLEAN, index_col=["Town", "age", 2])[0].index.names == ["town", "age"]


def test_the_training_options_serve_for_new_rows(load):
    options = {"usecols": ["age", "status"], "dtype": {"status": str, "age": float}}
    new = load("town,age\nUlm,3\n", **options, **NEW_ROWS)
    assert_frame_equal(new, pd.DataFrame({"age": [3.0]}))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("age,town\n3,Ulm\n", {}, "no column 'amount'"),
        ("age,amount,town\n3,?,Ulm\n", {}, "'amount': numbers mixed.*na_values"),
        ("age,amount,town\nTrue,1,Ulm\n", {}, "'age': numbers mixed"),
        (CLEAN, {"like": ["age"]}, "like must be"),
        (CLEAN, {"target": "status"}, "both target and positive"),
    ],
)
def test_refusals_of_new_rows(load, content, options, message):
    with pytest.raises(ValueError, match=message):
        load(content, **NEW_ROWS | {"like": X_CLEAN} | options)


@pytest.mark.parametrize(
    "ids", [["007", "7", "0120"], [12, 7, 12], [2**62 + 1, 2**62], [1.5, 2.0]]
)
def test_rows_keep_their_ids(load, ids):
    content = with_column("ref", ids) + ",,\n"
    assert load(content, index_col="ref")[0].index.tolist() == ids
    assert load(content, index_col="ref", **NEW_ROWS).index.tolist() == ids


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs a path to a pipe")
def test_the_file_is_read_once():
    source, sink = os.pipe()  # a second reading would find it empty
    os.write(sink, CLEAN.encode())
    os.close(sink)
    path = f"/dev/fd/{source}"
    assert_clean(datasets.load_csv(path, target="status", positive="fraud"))
    os.close(source)


def test_a_compressed_file(tmp_path):
    path = tmp_path / "claims.csv.gz"
    path.write_bytes(gzip.compress(SEMICOLONS.encode()))
    assert_clean(datasets.load_csv(path, target="status", positive="fraud"))


def test_true_and_false_survive_a_gap(load):
    X, _ = load("v,status\nTRUE,ok\n,ok\nfalse,fraud\n")
    assert X["v"].cat.codes.tolist() == [1, -1, 0]


def test_categories_that_differ_in_case_are_merged_aloud(load):
    with pytest.warns(UserWarning, match="'KÖLN' counted as 'Köln'.*dtype"):
        assert_clean(load(CLEAN.replace("Köln", "KÖLN", 1)))
    X, _ = load(with_column("gene", ["AA", "Aa", "aa"]), dtype={"gene": "category"})
    assert X["gene"].nunique() == 3


@pytest.mark.parametrize(
    ("yes", "no", "positive"),
    [
        ("1", "0", 1),
        ("1", "0", "1"),
        ("1.0", "0", True),
        ("TRUE", "false", 1),
        ("True ", "False", "true"),
        ("-1", "1", -1),
        ("+", "-", "+"),
        ("欺诈", "正常", "欺诈"),
        ("fraud", "ok", " FRAUD"),
    ],
)
def test_labels_of_every_type(load, yes, no, positive):
    content = CLEAN.replace("fraud", yes).replace("ok", no) + ",,,\n"
    assert_clean(load(content, positive=positive))


def test_a_third_label_is_never_silently_negative(load):
    content = CLEAN + "60,1.5,Ulm,fraud.\n"
    with pytest.warns(UserWarning, match=r"negative: 'fraud\.', 'ok'"):
        assert load(content)[1].tolist() == [0, 1, 0, 0, 0]
    assert load(content, positive=["fraud", "fraud."])[1].tolist() == [0, 1, 0, 0, 1]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        (HEADER, {}, "no rows"),
        (CLEAN, {"target": "state"}, "'age', 'amount', 'town', 'status'"),
        (CLEAN, {"positive": "yes"}, "Choose from 'fraud', 'ok'"),
        (CLEAN, {"positive": []}, "Choose from"),
        (CLEAN.replace("ok", "fraud"), {}, "both classes"),
        ("a,status\n1,\n", {"unlabelled": "skip"}, "no labels"),
        ("status\nok\nfraud\n", {}, "at least one feature"),
        (CLEAN, {"usecols": ["age"]}, "no column 'status'"),
        (CLEAN, {"index_col": "id"}, "no column 'id'"),
        (CLEAN, {"index_col": ["age", "amount", "town"]}, "Expected features"),
        (CLEAN.replace("amount", "age "), {}, "distinct names"),
        (CLEAN, {"unlabelled": "drop"}, "skip"),
    ],
)
def test_refusals(load, content, options, message):
    with pytest.raises(ValueError, match=message):
        load(content, **options)


def test_only_a_path_is_accepted():
    with pytest.raises(ValueError, match="path of a file, not a StringIO"):
        datasets.load_csv(io.StringIO(CLEAN), target="status", positive="fraud")


@pytest.mark.parametrize(("named", "declared"), [(2, 2), (0, 1)])
def test_a_number_in_dtype_is_a_name_before_it_is_a_place(load, named, declared):
    names, text = [1, 2, 3, "status"], "5,6,7,ok\n6,7,8,fraud\n"
    X, _ = load(text, names=names, dtype={named: "category"})
    assert list(X.select_dtypes("category")) == [declared]


@pytest.mark.parametrize("marks", [{}, {"thousands": ".", "decimal": ","}])
@pytest.mark.parametrize(
    "options",
    [
        {"parse_dates": True, "dayfirst": True},
        {"parse_dates": ["day"], "dayfirst": True},
        {"parse_dates": ["day"], "date_format": "%d.%m.%Y"},
        {"date_format": "%d.%m.%Y"},
    ],
)
def test_pandas_may_parse_the_dates_of_the_index(load, options, marks):
    text = "day;x;status\n02.01.2024;5;ok\n03.02.2024;6;fraud\n"
    X, _ = load(text, index_col="day", **options, **marks)
    assert X.index.strftime("%Y %b %d").tolist() == ["2024 Jan 02", "2024 Feb 03"]


def test_other_options_reach_pandas(load):
    assert_clean(load(CLEAN + "60,1.5,Ulm,ok\n", nrows=4))
    assert_clean(load("# made today\n" + SEMICOLONS, comment="#", delimiter=";"))
    assert_clean(load(SEMICOLONS + "end\n", skipfooter=1, engine="python"))
    assert_clean(load(CLEAN, dtype=str))
    assert_clean(load(CLEAN, memory_map=True))
    X, y = load("\n".join(ROWS), header=None, target=3)
    assert (list(X), y.tolist()) == ([0, 1, 2], [0, 1, 0, 0])


@pytest.mark.parametrize("sep", [",", ";", "\t"])
@pytest.mark.parametrize("name", ["credit", "german", "hypothyroid", "page", "wine"])
def test_the_shipped_sets_survive_a_round_trip(load, name, sep):
    X, y = datasets.load(name)
    content = X.assign(**{y.name: y}).to_csv(index=False, sep=sep)
    X_again, y_again = load(content, target=y.name, positive=1)
    assert_frame_equal(X_again, X, check_dtype=False)
    assert (X_again.dtypes == "category").equals(X.dtypes == "category")
    assert_series_equal(y_again, y)
