"""Workbooks, MATLAB files, pairs of files, and the command that prints them."""

import io
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from click.testing import CliRunner

from regress_core import InputError
from regress_lab import read_table
from regress_lab.cli import main
from regress_lab.settings import Reading, Settings
from regress_lab.tables.build import build_dataset
from regress_lab.tables.read import load, read_files
from tests.tables.saving import mat, ods, xlsx

X = np.arange(12.0).reshape(6, 2) ** 2
Y = np.array([3.0, 1, 4, 1, 5, 9])


def test_a_sheet_with_every_kind_of_cell():
    rows = [
        [],
        [None, "Sales"],
        [None, "day", "code", "size", "price"],
        [None, date(2024, 3, 8), 7, "1,5", 1.234],
        [None, datetime(2024, 3, 9, 12), "B", 2, "#DIV/0!"],
        [None, "2024-03-10", "C", "big", 2],
        [None, date(2024, 3, 11), "D", 4, 3],
        [None, "Total", None, None, 6.234],
    ]
    table = read_table(xlsx(Cover=[["Made in", 2024]], Data=rows))
    assert (table.sheets, table.reading.sheet, table.reading.header_row) == (
        ("Cover", "Data"),
        "Data",
        3,
    )
    assert table.frame["day"].dt.strftime("%d %H").tolist() == ["08 00", "09 12", "10 00", "11 00"]
    assert table.frame["code"].tolist() == ["7", "B", "C", "D"]
    np.testing.assert_array_equal(table.frame["size"], [1.5, 2, np.nan, 4])
    np.testing.assert_array_equal(table.frame["price"], [1.234, np.nan, 2, 3])
    assert "“big” in row 6" in " ".join(table.notes)


def test_a_sheet_can_be_chosen():
    book = xlsx(A=[["x"], [1]], B=[["y"], [2]], Empty=[])
    assert list(read_table(book, Reading(sheet="B")).frame) == ["y"]
    for sheet, cause in ("C", "Choose from “A”"), ("Empty", "is empty"):
        with pytest.raises(InputError, match=cause):
            read_table(book, Reading(sheet=sheet))


def test_ods():
    frame = read_table(ods([["x", "y"], [1.5, 2], [3, 4]])).frame
    assert frame.to_dict("list") == {"x": [1.5, 3], "y": [2, 4]}


@pytest.mark.parametrize(
    "variables",
    [
        {"y": Y, "X": X},
        {"X": X.T, "y": Y},
        {"price": Y, "features": X},
        {"X": scipy.sparse.csc_array(X), "y": Y},
        {"X": X.astype(np.uint8), "y": Y, "rate": 0.5, "about": "a test", "w": [1, 2, 3]},
        {"data": np.c_[X, Y]},
        {"run": {"inner": {"a": X[:, 0], "b": X[:, 1]}, "y": Y}},
        {"rows": np.array(list(map(tuple, np.c_[X, Y])), dtype=[(n, "O") for n in "aby"])},
        {"cells": np.array([["a", "b", "y"], *np.c_[X, Y].tolist()], dtype=object)},
        {"version": "4", "X": X, "y": Y},
    ],
    ids=lambda variables: "-".join(variables),
)
def test_matlab_layouts(variables):
    np.testing.assert_array_equal(read_table(mat(**variables)).frame, np.c_[X, Y])


@pytest.mark.parametrize("pattern", ["{}_{}", "{1}_{0}", "{}{}"])
def test_a_matlab_split_is_recognised(pattern):
    parts = {"Train": slice(0, 3), "Test": slice(3, 5), "Val": slice(3, 6)}
    arrays = {
        pattern.format(name, part): values[rows]
        for part, rows in parts.items()
        for name, values in (("x", X), ("y", Y))
    }
    table = read_table(mat(**arrays))
    np.testing.assert_array_equal(table.frame, np.c_[X, Y][:5])
    assert (table.target, table.is_test.tolist()) == ("y", [False] * 3 + [True] * 2)
    assert "3 validation rows" in table.notes[-1]


@pytest.mark.parametrize("whole", [mat(X=X, y=Y), xlsx(A=X.tolist())], ids=["mat", "xlsx"])
def test_a_cut_off_file_is_refused(whole):
    with pytest.raises(InputError, match="damaged"):
        read_table(whole[:-40])


@pytest.mark.parametrize(
    ("names", "sizes"),
    [
        (["stock.mat"], (380, 190, 9)),
        (["concrete.mat"], (824, 206, 8)),
        (["Concrete_Data.xls"], (824, 206, 8)),
        (["Advertising.csv"], (160, 40, 3)),
        (["weightedY.csv", "weightedX.csv"], (80, 20, 1)),
        (["linearX.csv", "linearY.csv"], (80, 20, 1)),
    ],
)
def test_the_lessons_files(data_file, names, sizes):
    dataset = build_dataset(read_files([load(data_file(name)) for name in names]), Settings())
    assert (len(dataset.train), len(dataset.test), len(dataset.variables)) == sizes


@pytest.mark.parametrize(
    "names", [("myX.csv", "myY.csv"), ("X_train", "y_train"), ("history.txt", "targets.txt")]
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_pair_in_either_order(names, order):
    table = read_files(list(zip(names, (b"1\n2\n3\n", b"5\n7\n6\n"), strict=True))[::order])
    assert (table.frame.to_dict("list"), table.target) == ({"x": [1, 2, 3], "y": [5, 7, 6]}, "y")


@pytest.mark.parametrize(
    ("x", "y", "rows"),
    [
        (b"1\n\n3\n4\n", b"5\n6\n\n8\n", [[1, 5], [np.nan, 6], [3, np.nan], [4, 8]]),
        (b"1\n\n3\n4\n", b"5\n6\n8\n", [[1, 5], [3, 6], [4, 8]]),
        (b"1,5\n2,5\n", b"3,5\n4,25\n", [[1.5, 3.5], [2.5, 4.25]]),
    ],
)
def test_a_pair_stays_row_for_row(x, y, rows):
    np.testing.assert_array_equal(read_files([("x", x), ("y", y)]).frame, rows)


def test_a_pair_of_unequal_lengths_is_refused():
    with pytest.raises(InputError, match="lengths 3 and 2"):
        read_files([("x", b"1\n2\n3\n"), ("y", b"1\n2\n")])


def test_a_test_file_matches_by_name():
    train = ("a.csv", b"Day,kind,y\n25/01/2024,A,1\n26/01/2024,B,2\n")
    table = read_files([train], test_file=("b.csv", b"Y;KIND;more;day\n3,5;7;0;2/1/2024\n"))
    assert table.frame.iloc[-1].tolist() == [pd.Timestamp("2024-01-02"), "7", 3.5]
    assert table.is_test.tolist() == [False, False, True]
    with pytest.raises(InputError, match="lack “y”"):
        read_files([train], test_file=("b.csv", b"day,kind\n2/1/2024,A\n"))


def test_the_command_prints_what_was_read(tmp_path):
    (file := tmp_path / "a.csv").write_text("id:area\x1b[2J:y\n1:2,5:3\n2:4:5\n")
    printed = CliRunner().invoke(main, ["table", str(file), "--separator", ":"]).output
    assert printed.startswith("a.csv: 2 rows, 3 columns")
    assert "named like an ID" in printed and "2.5" in printed and "\x1b" not in printed


def test_an_open_file_and_standard_input(tmp_path):
    (file := tmp_path / "a.csv").write_text("größe,y\n1,2\n3,5\n", encoding="utf-8")
    with file.open("rb") as binary, file.open(encoding="utf-8") as text:
        tables = [read_table(each) for each in (binary, text, io.BytesIO(file.read_bytes()))]
    assert [table.name for table in tables] == ["a.csv", "a.csv", ""]
    assert all(table.frame.to_dict("list") == {"größe": [1, 3], "y": [2, 5]} for table in tables)
    printed = CliRunner().invoke(main, ["table", "-"], input=file.read_bytes()).output
    assert printed.startswith("standard input: 2 rows, 2 columns")


def test_the_command_takes_missing_codes():
    def gaps(*options):
        text = "x\n1\n2\n4\n-999\n"
        return CliRunner().invoke(main, ["table", "-", *options], input=text).output

    assert "numbers, 1 gap" in gaps() and "gap" not in gaps("--missing-codes", "none")
    assert "numbers, 2 gaps" in gaps("--missing-codes", "-999,4")
    assert "Give numbers" in gaps("--missing-codes", "few")


def test_the_command_gives_an_error_in_one_line(tmp_path):
    result = CliRunner().invoke(main, ["table", str(tmp_path / "absent.csv")])
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: Cannot open") and result.stderr.count("\n") == 1


def test_a_stray_first_cell_in_one_of_a_pair_is_named():
    files = [("x.csv", b"1\n2\n3\n4\n"), ("y.csv", b"oops\n5\n7\n6\n")]
    with pytest.raises(InputError, match=r"“oops” in .* was read as a name"):
        read_files(files)
    assert read_files(files, Reading(header_row=0)).frame["y"].tolist()[1:] == [5, 7, 6]
