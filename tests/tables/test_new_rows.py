"""New rows are read as their table was, and come back as they were written."""

import csv
import io
from datetime import date, datetime, time, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regress_lab import read_table
from regress_lab.analysis.job import analyse
from regress_lab.settings import Reading, Settings
from regress_lab.tables.new_rows import read_new_rows, with_columns, write_rows
from regress_lab.tables.read import read_files
from regress_lab.tables.table import Table
from tests.tables.saving import xlsx

HEADER = "day;born;area;rate;size;lap;region;wind;version;sold;y\n"


def line(i):
    cells = [
        f"{i % 28 + 1:02}/{i % 11 + 1:02}/2023",
        f"1.2.{40 + i}",
        ["2.701", "980", "1.200,5"][i % 3],
        f"{i},5%",
        ["12k", "900", "1,5M"][i % 3] if i else "7 kg",
        ["59:50", "1:00:12"][i % 2],
        ["NA", "EU"][i % 2],
        str(-999 if i % 7 == 3 else i % 9),
        ["1.10", "1.1", "beta", "rc", "final"][i % 5],
        f"2022{i % 12 + 1:02}15",
        f"{i * i % 17},25",
    ]
    return ";".join(cells) + "\n"


LINES = [line(i) for i in range(40)]
GERMAN = read_table((HEADER + "".join(LINES)).encode())
PLAIN = read_table(b"x,y\n1.5,2\n2.5,5\n4,6\n5,9\n7,12\n8,12\n")


@pytest.fixture(scope="module")
def german():
    return analyse(GERMAN, Settings(model="line", folds=2, split="random"))


@pytest.fixture(scope="module")
def plain():
    return analyse(PLAIN, Settings(model="line", folds=2, test_share=0))


def written(data, table=PLAIN, suffix=None):
    rows = read_new_rows(table, data)
    return write_rows(rows, pd.DataFrame({"p": [0.5] * len(rows.frame)}), suffix)


def test_the_table_has_a_column_of_each_style():
    assert GERMAN.frame.iloc[3].fillna("gap").tolist() == [
        *(pd.Timestamp("2023-04-04"), pd.Timestamp("1943-02-01"), 2701, 0.035, 12_000, 3612 / 3600),
        *("EU", "gap", "rc", pd.Timestamp("2022-04-15"), 9.25),
    ]


@settings(max_examples=25)
@given(st.lists(st.integers(0, 39), min_size=1, max_size=4), st.sampled_from(["file", "frame"]))
def test_any_of_a_tables_own_rows_predict_the_same_as_new_rows(german, chosen, source):
    data = (HEADER + "".join(LINES[at] for at in chosen)).encode()
    if source == "frame":
        data = pd.read_csv(io.BytesIO(data), sep=";", dtype="str", keep_default_na=False)
    new, own = german.predict(data), GERMAN.frame.iloc[chosen].reset_index(drop=True)
    pd.testing.assert_frame_equal(new.rows.frame, own, check_dtype=False, check_exact=True)
    pd.testing.assert_frame_equal(new.added, german.predict(Table(own)).added)


CELLS = st.sampled_from(
    [
        *("900000000000000001", "01393", "+447700900123", "12E3", "1.10", "# 1004", "NA", "-", ""),
        *("Total", "x", "-$5", "1,5", "TRUE", "1/2/03", "%", "---", "5 kg", "2.50", "nan"),
    ]
) | st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=8).filter(
    lambda cell: not cell.lstrip().startswith(tuple("=+-@")) and not cell.startswith(("\t", "\r"))
)


@settings(max_examples=100)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_text_passes_through_a_prediction_unchanged(plain, cells, separator):
    rows = [["a", "x", "b"], *([a, str(at), b] for at, (a, b) in enumerate(cells))]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    data = plain.predict(text.getvalue().encode()).file().data
    back = list(csv.reader(io.StringIO(data.decode(), newline=""), delimiter=separator))
    assert [row[:3] for row in back] == rows
    assert all(row[3] for row in back)


def test_a_code_that_first_shows_far_down_keeps_its_zero():
    data = b"zip,x\n" + b"41393,1\n" * 3000 + b"01393,1\n,2\n"
    assert written(data).data.endswith(b"01393,1,0.5\n,2,0.5\n")
    frame = with_columns(read_new_rows(PLAIN, data), pd.DataFrame(index=range(3002)))
    assert (frame["zip"][3000], frame["x"].sum()) == ("01393", 3003)


@pytest.mark.parametrize(
    ("text", "encoding", "expected", "suffix"),
    [
        ("ort;x\r\nKöln;1,50\r\n", "cp1252", "ort;x;p\r\nKöln;1,50;0,5\r\n", ".csv"),
        ("ort\tx\r\nKöln\t1.5\r\n", "utf-16", "ort\tx\tp\r\nKöln\t1.5\t0.5\r\n", ".tsv"),
        ("ort,x\nKöln,1\n", "utf-8-sig", "ort,x,p\nKöln,1,0.5\n", ".csv"),
        ("sep=;\nx;x\n1.5;2\n", "utf-8", "sep=;\nx;x;p\n1.5;2;0.5\n", ".csv"),
        ("x\n1,5\n", "utf-8", "x;p\n1,5;0,5\n", ".csv"),
        ('ort x\n"New Town" 1\n', "utf-8", 'ort x p\n"New Town" 1 0.5\n', ".txt"),
        (",x\n0,=1+1\n", "utf-8", ",x,p\n0,'=1+1,0.5\n", ".csv"),
        (
            "x,t\n1,a\n# stop, look\n2,b\n",
            "utf-8",
            "x,t,p\n1,a,0.5\n# stop, look,0.5\n2,b,0.5\n",
            ".csv",
        ),
    ],
)
def test_the_file_comes_back_in_its_dialect(text, encoding, expected, suffix):
    assert written(text.encode(encoding)) == (expected.encode(encoding), suffix)


def test_a_point_that_groups_thousands_is_given_back_as_text():
    rows = read_new_rows(GERMAN, b"area;wind\n2.701;3\n")
    assert with_columns(rows, pd.DataFrame(index=[0])).iloc[0].tolist() == ["2.701", 3]


def test_a_workbook_comes_back_as_one():
    cells = ["01393", 1.5, datetime(2024, 3, 8, 12), time(6, 30), timedelta(hours=26), True, "#N/A"]
    book = xlsx(Notes=[[1, 2]] * 20, New=[["zip", "x", *"abcde"], cells])
    data, suffix = written(book)
    sheet = openpyxl.load_workbook(io.BytesIO(data))["New"]
    assert (suffix, list(sheet.values)[1]) == (".xlsx", (*cells, 0.5))
    assert written(book, suffix=".csv").data.decode().split()[1].startswith("01393,1.5,2024-03-08")


def test_text_is_no_formula_in_a_workbook():
    data = written(b"t,x\n=1+1,2\n007,3\n", suffix=".xlsx").data
    rows = openpyxl.load_workbook(io.BytesIO(data)).active["A2:B3"]
    assert [(cell.value, cell.data_type) for row in rows for cell in row] == [
        *(("=1+1", "s"), (2, "n"), ("007", "s"), (3, "n"))
    ]


@pytest.mark.parametrize(
    "rows",
    [
        {"area": "2.701", "day": "01/11/2023"},
        {"AREA": 2701, "day": date(2023, 11, 1)},
        pd.Series({"area": 2701.0, "day": "2023-11-01"}),
        pd.DataFrame({"area": ["2.701"], "day": ["01/11/2023"]}, index=["first"]),
        b"area,day\n2.701,01/11/2023\n",
        xlsx(A=[["area", "day"], ["2.701", "01/11/2023"]]),
    ],
    ids=["text", "values", "series", "frame", "file", "workbook"],
)
def test_doubts_are_settled_as_in_the_table(rows):
    assert read_new_rows(GERMAN, rows).frame.iloc[0].tolist() == [2701, pd.Timestamp("2023-11-01")]


def test_cells_can_prove_otherwise_and_a_choice_wins():
    frame = read_new_rows(GERMAN, b"area,y,day\n2.701,1.25,01/11/2023\n1,2,01/25/2023\n").frame
    assert frame.iloc[0].tolist() == [2.701, 1.25, pd.Timestamp("2023-01-11")]
    chosen = read_new_rows(
        GERMAN, b"area;day\n2.701;01/11/2023\n", Reading(decimal=".", day_first=False)
    )
    assert chosen.frame.iloc[0].tolist() == [2.701, pd.Timestamp("2023-01-11")]


def test_another_unit_or_currency_is_a_gap_with_a_note():
    table = read_table(b"mass,price\n12 kg,$5\n3 kg,$7\n")
    rows = read_new_rows(table, "mass,price\n500 g,€6\n4,6\n".encode())
    np.testing.assert_array_equal(rows.frame, [[np.nan, np.nan], [4, 6]])
    assert "not a number in “kg”" in rows.notes[0] and "“€6” in row 2" in rows.notes[1]


def test_odd_rows_are_kept_and_a_units_row_is_not():
    table = read_table(b"town,x,y\nAyr,1,2\nEly,0,3\n")
    for rows, expected in [
        (b"town,x\nAyr,m\nEly,3\n", [np.nan, 3]),
        (b"x,y\nm,kg\n3,4\n", [3]),
        (b"Ayr,4,5\n", [4]),
        ({"town": None, "x": None}, [np.nan]),
        ({"x": True}, [1]),
    ]:
        np.testing.assert_array_equal(read_new_rows(table, rows).frame["x"], expected)


def test_the_tables_separator_holds():
    table = read_files(
        [("a", b"x:y\n1:2\n")], Reading(separator=":"), test_file=("b", b"x:y\n3:4\n")
    )
    assert table.frame["y"].tolist() == [2, 4]


def test_the_tables_encoding_holds():
    table = read_table("długość,y\n1,2\n".encode("cp1250"), Reading(encoding="cp1250"))
    for encoding in "cp1250", "utf-8":
        assert list(read_new_rows(table, "długość\n3\n".encode(encoding)).frame) == ["długość"]


@pytest.mark.parametrize("names", [("a.csv", "a_test.csv"), ("dataTest.csv", "latest.csv")])
def test_test_rows_are_read_as_the_table_was(names):
    texts = b"area;y\n1.200,5;1\n980;2\n", b"area;y\n2.701;3\n"
    files = list(
        zip(sorted(names, key=lambda name: name[:2] not in ("a.", "la")), texts, strict=True)
    )
    for table in read_files(files[::-1]), read_files(files[:1], test_file=files[1]):
        assert table.frame["area"].tolist() == [1200.5, 980, 2701]


def test_a_workbook_and_its_csv_give_the_same_numbers():
    cells = [[0.011, 1234.5, date(2024, 3, 25), time(13, 30), timedelta(minutes=1590), -999]]
    cells += [
        [0.045, -20, date(2024, 3, 1), time(0, 15), timedelta(minutes=45), k] for k in (3, 4, 6)
    ]
    text = '1.1%,"$1,234.50",3/25/2024,1:30:00 PM,26:30:00,-999\n'
    text += "".join(f"4.5%,($20.00),3/1/2024,12:15:00 AM,0:45:00,{k}\n" for k in (3, 4, 6))
    pd.testing.assert_frame_equal(
        read_table(xlsx(A=[list("abcdef"), *cells])).frame,
        read_table(f"a,b,c,d,e,f\n{text}".encode()).frame,
        check_exact=True,
    )
