"""Delimited and aligned text, one habit of people and programs at a time."""

import numpy as np
import pandas as pd
import pytest

from regress_core import InputError
from regress_lab import read_table
from regress_lab.settings import Reading
from tests.tables.reading import assert_holds, column, read

GAP = np.nan
XY = {"x": [1.5, 2.5, 4.0], "y": [10, 30, 25]}
BODY = "1.5,10\n2.5,30\n4,25\n"
TOWNS = {"town": ["Ayr", "New Town", "Ely"], "price": [1.5, 2.5, 4.25]}
TOWN_LINES = "town,price\nAyr,1.5\nNew Town,2.5\nEly,4.25\n"


@pytest.mark.parametrize(
    "text",
    [
        "x,y\r1.5,10\r2.5,30\r4,25",
        "x,y\r\r\n1.5,10\r\r\n2.5,30\r\r\n4,25\r\r\n",
        "\n\nx,y\n\n1.5,10\n\n2.5,30\n  \n4,25\n",
        "x,y\n1.5,10,\n2.5,30,\n4,25,\n",
        "x,y,\n" + BODY,
        ",,\n,x,y\n,1.5,10\n,2.5,30\n,4,25\n",
        "# x y\n1.5 10\n2.5 30\n4 25\n",
        "# made today\n# x,y\n" + BODY,
        "% run 4\nx\ty\n1.5\t10\n2.5\t30\n4\t25\n",
        "x\t\ty\n1.5\t\t10\n2.5\t30\n4\t\t\t25\n",
        " x   y \n1.5  10 \n2.5 \t30\n4    25\n",
        "| x | y |\n|---|---:|\n| 1.5 | 10 |\n| 2.5 | 30 |\n| 4 | 25 |\n",
        "x    y\n---- ----\n1.5  10\n2.5  30\n4    25\n",
        "```csv\nx,y\n" + BODY + "```\n",
        "Operator:,Ann\nRate:,100\nx,y\n" + BODY,
        "Date,2024-03-01\nRate,100\n\nx,y\n" + BODY,
        "Run 7, second try\n\nx,y\n" + BODY,
        "Input,Output\nx,y\n" + BODY,
        "2024\nx,y\n" + BODY,
        'The 5" pipe\nx,y\n' + BODY,
        '"A title\nof two lines"\nx,y\n' + BODY,
        "x,y\n(s),(m)\n" + BODY,
        "x,y\n-,kg\n" + BODY,
        "x,y\n1.5,10\n# lamp changed, twice, at 3\n2.5,30\n4,25\n",
        "x,y\n1.5,10\nx,y\n2.5,30\n4,25\n",
        "x,y\n1.5,10\nAfternoon,\n2.5,30\n4,25\n",
        "x,y\n" + BODY + "Source: Ann, Bob, and others, 2024\n",
        "x,y\n" + BODY + "\nMeasured by hand\nand checked\nand checked again\n",
        "x,y\n" + BODY + "Total,65\n",
        "x,y\n" + BODY + "8,65\n",
        "x,y\n" + BODY + ",65\n",
        "x,y\n" + BODY + "\nMean,21.67\nMax,30\n",
        "x,y\n" + BODY + "\x1a",
        "x y\n1.5 10\n2.5 30\n4 25\nend of the run\n",
        "Trial; second, of 3\nx;y\n1,5;10\n2,5;30\n4,0;25\n",
        "x y\n1,5 10\n2,5 30\n4,0 25\n",
    ],
)
def test_the_same_table_in_other_layouts(text):
    assert_holds(read(text), XY)


@pytest.mark.parametrize(
    "text",
    [
        TOWN_LINES + "Grand total,8.25\n",
        TOWN_LINES + "Average,2.75\n",
        TOWN_LINES + "\nPrices in thousands\n",
        TOWN_LINES + "* provisional,\n",
        "town,price\nAyr,1.5\nNew Town,2.5\nSubtotal,4\nEly,4.25\nSubtotal,4.25\nTotal,8.25\n",
        "town,price\nTotal,8.25\nAyr,1.5\nNew Town,2.5\nEly,4.25\n",
        "town      price\nAyr         1.5\nNew Town    2.5\nEly        4.25\n",
        'town price\nAyr 1.5\n"New Town" 2.5\nEly 4.25\n',
        "Operator:,Ann\n" + TOWN_LINES,
    ],
)
def test_the_same_towns_in_other_layouts(text):
    assert_holds(read(text), TOWNS)


@pytest.mark.parametrize(
    "last", ["Max,3", "Total Wines,3", "Mean Street,9", "#12,3", "Hull,NA", "Hull,", "Hull,8.25"]
)
def test_a_row_that_only_resembles_an_extra_stays(last):
    assert len(read(TOWN_LINES + last).frame) == 4


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1 234,5", "12\u202f345,25", "1\u00a0000"], [1234.5, 12345.25, 1000]),
        (["1'234.5", "2’000"], [1234.5, 2000]),
        (["1,23,456.5", "999.5"], [123456.5, 999.5]),
        (["(1.5)", "2.5-", "−3", "+4", "($5.00)"], [-1.5, -2.5, -3, 4, -5]),
        (["12,5 €", "€ 3", "-1.200,00 EUR"], [12.5, 3, -1200]),
        (["1.5D+02", "1e-3", ".5", "5."], [150, 0.001, 0.5, 5]),
        (["1,5E+02", "2,5"], [150, 2.5]),
        (["1.5", "2,5", "3.25"], [1.5, 2.5, 3.25]),
        (["１２.５", "3"], [12.5, 3]),
        (["12.5 kg", "3 kg", "4kg"], [12.5, 3, 4]),
        (["1.200", "980", "2.750"], [1200, 980, 2750]),
        (["1,200", "0,980"], [1.2, 0.98]),
        (["Inf", "-inf", "1"], [np.inf, -np.inf, 1]),
        (["1", "None", "#VALUE!", "n.a.", "NULL", "2"], [1, GAP, GAP, GAP, GAP, 2]),
        (["00:30:00", "1:15", "26:00:00"], [0.5, 1.25, 26]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    np.testing.assert_array_equal(column(*cells).frame["a"], numbers)


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2", "4+", "1", "2", "4+", "2", "1"],
        ["1st", "2nd", "3rd"],
        ["12 kg", "500 g", "3 kg"],
        ["1.2.3", "1.2.4", "10.0.0.1"],
        ["None", "Some", "None"],
        ["True", "False", "True"],
        ["10-20", "20-30", "10-20"],
    ],
)
def test_text_that_resembles_numbers_stays_as_typed(cells):
    assert column(*cells).frame["a"].tolist() == cells


@pytest.mark.parametrize(
    "cells",
    [
        ["2024/3/8", "2024/12/25"],
        ["08/03/2024", "25/12/2024"],
        ["3/8/24", "12/25/24"],
        ["8-Mar-24", "25-Dec-24"],
        ["March 8, 2024", "Dec 25, 2024"],
        ["8. 3. 2024 00:00", "25. 12. 2024 00:00"],
        ["3/8/2024 12:00:00 AM", "12/25/2024 12:00 AM"],
        ["2024-03-08T01:00:00+01:00", "2024-12-25 00:00:00 UTC"],
    ],
)
def test_dates_as_people_write_them(cells):
    assert column(*cells).frame["a"].tolist() == list(pd.to_datetime(["2024-03-08", "2024-12-25"]))


def test_a_doubtful_date_or_number_is_named_and_can_be_overridden():
    dates = "01/02/2024", "02/02/2024", "03/02/2024"
    assert "day first" in " ".join(column(*dates).notes)
    assert column(*dates).frame["a"].dt.month.tolist() == [2, 2, 2]
    assert column(*dates, day_first=False).frame["a"].dt.month.tolist() == [1, 2, 3]
    assert "“1,200”, read as 1200" in " ".join(column("1,200", "3,400", separator="\t").notes)
    assert column("1,200", "3,400", separator="\t", decimal=",").frame["a"].tolist() == [1.2, 3.4]


@pytest.mark.parametrize("row", [0, 2, 700])
@pytest.mark.parametrize("first", ["{}", "town {}"])
def test_a_stray_word_is_named_with_its_row(row, first):
    lines = [f"{first.format(i)},{'oops' if i == row else i + 0.5}" for i in range(900)]
    table = read("\n".join(["a,b", *lines]))
    assert table.frame["b"].isna().tolist() == [i == row for i in range(900)]
    assert f"“oops” in row {row + 2}" in table.notes[0]


def test_a_decimal_comma_that_first_shows_far_down():
    table = read("a;b\n" + "1;2\n" * 1000 + "1,5;1.200,5\n")
    assert table.frame.iloc[-1].tolist() == [1.5, 1200.5]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("price\n118,4\n131,9\n", {"price": [118.4, 131.9]}),
        ("118,4\n72\n1,5\n", {"column 1": [118.4, 72, 1.5]}),
        ("floor area\n1.5\nNA\n2\n", {"floor area": [1.5, GAP, 2]}),
        ("1,2\n3,4\n", {"column 1": [1, 3], "column 2": [2, 4]}),
        ("0,1\n0.5,1.5\n2.5,3.0\n", {"0": [0.5, 2.5], "1": [1.5, 3]}),
        ("0,1\n1,2.5\n", {"column 1": [0, 1], "column 2": [1, 2.5]}),
        ("Ayr,1.5\nEly,2\n", {"column 1": ["Ayr", "Ely"], "column 2": [1.5, 2]}),
        ("at,10m,20m\n1,2,3\n4,5,6\n", {"at": [1, 4], "10m": [2, 5], "20m": [3, 6]}),
        ("y,400,410\n1,2,3\n4,5,6\n", {"y": [1, 4], "400": [2, 5], "410": [3, 6]}),
        ("town,2024\nAyr,1.5\nEly,2\n", {"town": ["Ayr", "Ely"], "2024": [1.5, 2]}),
        ("town,2024-01\nAyr,1\nEly,2\n", {"town": ["Ayr", "Ely"], "2024-01": [1, 2]}),
        ("a,1\nb,2\nc,3\nx,y,z\n1,2,3\n4,5,6\n", {"x": [1, 4], "y": [2, 5], "z": [3, 6]}),
        ("t,a,b\nAyr,1,2\nBy Ann,,\n", {"t": ["Ayr"], "a": [1], "b": [2]}),
        ("t,y\nEly,soon\nAyr,1\nAyr,2\n", {"t": ["Ely", "Ayr", "Ayr"], "y": [GAP, 1, 2]}),
        ("'a' 'b'\n1 2\n", {"a": [1], "b": [2]}),
        (",town\n0,Ayr\n1,Ely\n", {"row label": [0, 1], "town": ["Ayr", "Ely"]}),
        ("#,a\n1,2\n2,3\n", {"#": [1, 2], "a": [2, 3]}),
        ("% fat,a\n1,2\n2,3\n", {"% fat": [1, 2], "a": [2, 3]}),
        ("a,b\n#N/A,2\n2,3\n", {"a": [GAP, 2], "b": [2, 3]}),
        ("a,b,c\n1,2,3\n4,5\n", {"a": [1, 4], "b": [2, 5], "c": [3, GAP]}),
        ("a,b\n1,2", {"a": [1], "b": [2]}),
        ("a,a,a (2)\n1,2,3", {"a": [1], "a (3)": [2], "a (2)": [3]}),
    ],
)
def test_headers_and_single_columns(text, columns):
    assert_holds(read(text), columns)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a b c\n1 2 3\n4 5\n6 7 8\n", "Line 3 has 2 fields, 3 expected"),
        ("a,b\n1,5,2\n3,4\n5,6\n", "Line 2 has 3 fields, 2 expected"),
        ("a,b\n" + "1,2\n" * 900 + "1,2,3\n", "Line 902 has 3 fields"),
        ("a,b\nAyr,1\nEly, Cambs,2\nHull,3\nYork,4\n", "Line 3 has 3 fields"),
        ("a,b\nAyr,1\nHull,3\nYork,4\nEly, Cambs,2\n", "Line 5 has 3 fields"),
        ('a,b\n1,2\n3,4\n5,"6\n7,8\n', "line 4 is never closed"),
        ("a,b,\n1,2,\n3,5,4,\n5,6,\n", "Line 3 has 4 fields"),
        ("a,b\n1,2,5\n2,3,5\n", "Line 2 has 3 fields"),
        ("<html><table><tr><td>1</td></tr></table>", "HTML"),
        ("\0\1\2" * 50, "neither a workbook"),
        (" \n\n", "empty"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_overrides_win_and_are_checked():
    assert_holds(read("x:y\n1.5:10\n2.5:30\n4:25", separator=":"), XY)
    assert list(read("7,9\n" + BODY, header_row=1).frame) == ["7", "9"]
    assert len(read("x,y\n" + BODY, header_row=0).frame) == 4
    polish = "długość,y\n1,2\n".encode("cp1250")
    assert read_table(polish, Reading(encoding="cp1250")).frame.columns[0] == "długość"
    for override in {"separator": "ab"}, {"header_row": 99}, {"encoding": "klingon"}:
        with pytest.raises(InputError):
            read("x,y\n" + BODY, **override)


def test_the_settled_reading_reads_the_same_table():
    text = "Title\n\nday;y\n01.02.2024;1,5\n02.02.2024;1.200\n".encode("utf-16")
    table = read_table(text)
    assert table.reading == Reading(";", ",", 3, "utf_16", day_first=True)
    assert read_table(text, table.reading).frame.equals(table.frame)


def test_new_rows_are_all_kept():
    table = read("code,town,x\n007,Ayr,1\n,,\n012,Ely,2\n020,Total,3\n", keep_all=True)
    assert table.written["code"].fillna("").tolist() == ["007", "", "012", "020"]
    assert_holds(read("town,size\nAyr,big", keep_all=True), {"town": ["Ayr"], "size": ["big"]})
    assert read("a,b,c\n1,,\n2,,", keep_all=True).frame.shape == (2, 3)


def test_small_blocks_give_the_same_table(monkeypatch):
    rows = [f'"note {i},\nsecond line",{i + 0.5},{i % 7}\n' for i in range(500)]
    rows[450:452] = ["# lamp changed\n", "late,oops,3\n"]
    text = "note,x,y\n" + "".join(rows) + "\nSource: a, b, c, d\n"
    whole = read(text)
    monkeypatch.setattr("regress_lab.tables.reading.blocks.BLOCK_BYTES", 100)
    assert read(text).frame.equals(whole.frame)
    assert read(text).notes == whole.notes
    assert whole.frame.shape == (499, 3) and "“oops” in row 453" in whole.notes[-1]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("row", [0, 209_713, 249_999])
def test_one_accent_anywhere_in_a_large_file(encoding, row):
    text = "t,x\n" + "ab,1\n" * row + "é,2\n" + "ab,1\n" * (249_999 - row)
    assert read_table(text.encode(encoding)).frame["t"][row] == "é"


def test_rows_to_predict_keep_text_that_spells_a_gap():
    table = read_table(b"country,x\nZA,1.5\nNA,2.5\n-,3.5\n", keep_all=True)
    assert table.written["country"].tolist() == ["ZA", "NA", "-"]
