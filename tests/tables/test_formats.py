"""Packed files, statistics packages' files, and the formats that are refused by name."""

import bz2
import gzip
import io
import lzma
import pickle
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata
import xlsxwriter

from regress_core import InputError
from regress_lab import read_table
from regress_lab.settings import Reading
from tests.tables.saving import xlsx

FRAME = pd.DataFrame({"site": ["Ayr", "Ely", "Ayr"], "dose": [1.5, np.nan, 4], "y": [2.0, 5, 6]})
FACTORS = FRAME.astype({"site": "category"})
CSV = FRAME.to_csv(index=False).encode()
ARFF = b"""% made by hand
@RELATION rig
@attribute site string
@attribute 'dose' integer
@attribute y real
@data
'Ayr',1.5,2
Ely,?,5
{0 Ayr, 1 4, 2 6}
"""


def zipped(**files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


WRITERS = {
    "gzip": lambda path: path.write_bytes(gzip.compress(CSV)),
    "bzip2": lambda path: path.write_bytes(bz2.compress(CSV)),
    "xz": lambda path: path.write_bytes(lzma.compress(CSV)),
    "zip": lambda path: path.write_bytes(zipped(README=b"About it. " * 99, table=CSV)),
    "Parquet": lambda path: FACTORS.set_index("site").to_parquet(path),
    "Feather": FRAME.to_feather,
    "Stata 114": lambda path: FACTORS.to_stata(path, write_index=False),
    "Stata 118": lambda path: FRAME.to_stata(path, write_index=False, version=118),
    "SPSS": lambda path: pyreadstat.write_sav(
        FRAME.fillna(-8),
        path,
        missing_ranges={"dose": [-8]},
        variable_value_labels={"y": {2: "low"}},
    ),
    "SAS transport": lambda path: pyreadstat.write_xport(FRAME, path),
    "rds": lambda path: rdata.write_rds(path, FACTORS),
    "RData": lambda path: rdata.write_rda(path, {"small": FRAME[["y"]], "rig": FACTORS}),
    "ARFF": lambda path: path.write_bytes(ARFF),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", WRITERS)
def test_each_format_gives_the_same_table_and_is_refused_when_cut_off(kind, tmp_path):
    WRITERS[kind](path := tmp_path / "download")
    pd.testing.assert_frame_equal(read_table(path).frame, FRAME, check_dtype=False)
    with pytest.raises(InputError):
        read_table(path.read_bytes()[:50])


def test_the_files_of_a_zip_are_its_sheets():
    data = zipped(**{"a.csv": CSV, "b.csv": b"x\n1\n", "__MACOSX/._a.csv": b"\0" * 999})
    assert read_table(data).sheets == ("a.csv", "b.csv")
    assert list(read_table(data, Reading(sheet="b.csv")).frame) == ["x"]
    with pytest.raises(InputError, match="Choose from “a"):
        read_table(data, Reading(sheet="c.csv"))
    book = zipped(book=xlsx(A=[["x"], [1]], B=[["y"], [2]]))
    assert list(read_table(book, Reading(sheet="B")).frame) == ["y"]


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"+1 3:1 11:1\n-1 5:1 7:1\n", "LIBSVM"),
        (b"# name: x\n# type: scalar\n1\n", "Octave"),
        (b"SQLite format 3\0", "SQLite"),
        (pickle.dumps([1, 2]), "pickle"),
        (b'[{"x": 1}]', "JSON"),
        (b"%PDF-1.7", "PDF"),
        (gzip.compress(b"a.csv".ljust(257, b"\0") + b"ustar\0"), "tar"),
        (gzip.compress(gzip.compress(gzip.compress(CSV))), "packed several times"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_format_that_is_not_read_is_named(data, name):
    with pytest.raises(InputError, match=name):
        read_table(data)


def test_clock_times_are_no_libsvm():
    assert read_table(b"1 1:30 10:45\n2 1:15 11:00\n").frame.iloc[0].tolist() == [1, 1.5, 10.75]


def test_a_merged_cell_holds_its_value_in_every_row():
    book = openpyxl.load_workbook(
        io.BytesIO(xlsx(A=[["Trial"], list("aby"), ["p", 1, 2], [None, None, 3]]))
    )
    for cells in "A1:C1", "A3:A4", "B3:B4":
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    assert read_table(file.getvalue()).frame.to_dict("list") == {
        "a": ["p", "p"],
        "b": [1, 1],
        "y": [2, 3],
    }


@pytest.mark.parametrize(("value", "is_saved"), [(0, False), (4, True)])
def test_a_formula_with_no_saved_value_is_noted(value, is_saved):
    assert "save the file again" in read_table(xlsx(A=[["x", "y"], [2, "=A2*2"]])).notes[0]
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", 2])
        sheet.write_formula(2, 0, "=A2*2", value=value)
    assert (read_table(file.getvalue()).notes == ()) == is_saved
