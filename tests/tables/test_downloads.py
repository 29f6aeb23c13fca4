"""What people download: agencies' and instruments' text, and the codes and marks inside it."""

import numpy as np
import pandas as pd
import pytest

from regress_lab.settings import Settings
from regress_lab.tables.build import build_dataset
from regress_lab.tables.table import Table
from tests.tables.reading import assert_holds, column, read

GAP = np.nan
USUAL = [12.5, 14, 9.5, 20, 17, 11]
STATION = """\
# -----------------------------------------
# USE OF THESE DATA
#
# Readings from March 1961 to April 1974 were taken 21 miles north, at 3,400 m.
# File made: Thu Oct  5 03:55:24 2023
#
#            decimal       monthly   #days  st.dev  unc. of
#             date         average          of days  mon mean
""" + "".join(
    f" 1961 {month:4}   {1961 + month / 13:9.4f}   {300 + month**2 / 7:9.2f}"
    + (
        "     -1   -9.99   -0.99\n"
        if month < 4
        else f"{month + 9:7}{month / 9:8.2f}{month / 20:8.2f}\n"
    )
    for month in range(1, 13)
)
REFERENCE = """\
Reference set
Name:          Springs (springs.dat)

File format:   ASCII
               Starting values   (lines 11 to 12)
               Data              (lines 21 to 23)

Data:          1 Response Variable  (y = length)
               1 Predictor Variable (x = load)
               3 Observations

          Start 1     Start 2           Parameter     Standard Deviation
  b1 =   500         250           2.3894212918E+02  2.7070075241E+00
  b2 =     0.0001      0.0005      5.5015643181E-04  7.2668688436E-06

Residual Sum of Squares:                    1.2455138894E-01
Regression    1   40.7   40.7   298.6

Data:   y               x
      10.07E0      77.6E0
      14.73E0     114.9E0
      17.94E0     141.1E0
"""
BUOY = """\
#YY  MM DD hh WSPD  WVHT   PRES
#yr  mo dy hr m/s      m    hPa
""" + "".join(
    f"2024 01 01 {h:02} {h / 2 + 1:4} {99 if h % 3 else h / 9:5.2f} {1000.5 + h}\n"
    for h in range(12)
)


def test_headings_that_cover_some_columns_name_those_below_them():
    table = read(STATION)
    assert list(table.frame) == [
        *("column 1", "column 2", "decimal date", "monthly average"),
        *("#days", "st.dev of days", "unc. of mon mean"),
    ]
    assert table.frame.isna().sum().tolist() == [0, 0, 0, 0, 3, 3, 3]
    assert build_dataset(table, Settings()).target == "monthly average"


def test_a_short_table_below_a_long_description():
    assert_holds(read(REFERENCE), {"y": [10.07, 14.73, 17.94], "x": [77.6, 114.9, 141.1]})


def test_commented_names_above_commented_units():
    frame = read(BUOY).frame
    assert list(frame)[1:] == ["MM", "DD", "hh", "WSPD", "WVHT", "PRES"]
    assert (len(frame), frame["WVHT"].count()) == (12, 4)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("mass (kg) y\n1 2\n3 5\n", {"mass (kg)": [1, 3], "y": [2, 5]}),
        ("Results of the second run\n1 2\n3 5\n", {"column 1": [1, 3], "column 2": [2, 5]}),
        ("# 2 runs, at 20 C\n1 2\n3 5\n", {"column 1": [1, 3], "column 2": [2, 5]}),
        ("# remark\n" * 900 + "x,y\n1,2\n3,5\n", {"x": [1, 3], "y": [2, 5]}),
        (
            "Scans: 10\nGain: 2\n>>>Begin<<<\n1\t2\n3\t5\n>>>End<<<\n",
            {"column 1": [1, 3], "column 2": [2, 5]},
        ),
        ("[Setup]\nrate=100\n[Data]\nx;y\n1;2\n3;5\n", {"x": [1, 3], "y": [2, 5]}),
        (
            "year a b\n2021 1 2\n2022 3 5\n2023 4\n",
            {"year": [2021, 2022, 2023], "a": [1, 3, 4], "b": [2, 5, GAP]},
        ),
        (
            "x y\n1 2\n3 5\n\nFitted to 2 rows:\nslope is 1.5\nall well\n",
            {"x": [1, 3], "y": [2, 5]},
        ),
        ("x y\n1 2\n3 5# Provisional\n4 6\n", {"x": [1, 3, 4], "y": [2, 5, 6]}),
        (
            "t,x,y\nSt Ives,1,2\nNew Town,,\n",
            {"t": ["St Ives", "New Town"], "x": [1, GAP], "y": [2, GAP]},
        ),
        ("x,y\n1,2\n#2.5,9\n3,5\n", {"x": [1, 3], "y": [2, 5]}),
        ("n,y\n1,2\n# 2,9\n3,5\n", {"n": [1, GAP, 3], "y": [2, 9, 5]}),
        ("at y\n# 7 2\n# 9 5\n", {"at": ["# 7", "# 9"], "y": [2, 5]}),
    ],
)
def test_text_around_the_block(text, columns):
    assert_holds(read(text), columns)


@pytest.mark.parametrize(
    "codes", [[-999], [-9999.0], [-99.99], [-99], [-200, -200], [999.9, 999.9], [9999], [99, 99]]
)
def test_a_code_far_from_the_values_is_a_gap_unless_undone(codes):
    table = column(*USUAL, *codes, separator=",")
    np.testing.assert_array_equal(table.frame["a"], USUAL + [GAP] * len(codes))
    assert "set the missing codes to none" in table.notes[0]
    kept = column(*USUAL, *codes, separator=",", missing_codes=())
    assert (kept.frame["a"].tolist(), kept.notes) == (USUAL + codes, ())


@pytest.mark.parametrize(
    "values",
    [
        [-1, 0, 1, -1, 1, 0],
        [199, 299, 499, 999, 999, 799],
        [-999, -870, -400, 20, 600, 950],
        [61, 75, 80, 99, 99, 43],
        [-200, -200, 150, 30, -20, 400],
        [-1, -1, 0, 3, 4, 7],
        [*USUAL, 1750],
        [*USUAL, -200],
    ],
)
def test_a_value_that_only_resembles_a_code_stays(values):
    assert column(*values, separator=",").frame["a"].tolist() == values


def test_a_code_that_one_column_shows_holds_in_those_that_lie_clear_of_it():
    rows = zip(
        [*USUAL, -200, -200],
        [2, 900, 1400, 55, 7, 80, -200, 9],
        [-250, 9, 40, -200] * 2,
        strict=True,
    )
    frame = read("a,b,c\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows)).frame
    assert frame.isna().sum().tolist() == [2, 1, 0]


def test_codes_can_be_named():
    assert column(*USUAL, 0, missing_codes=(0, 14)).frame["a"].isna().sum() == 2


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.1%", "-3 %", "0.2", "(2%)", "5‰"], [0.011, -0.03, 0.2, -0.02, 0.005]),
        (["12.5k", "900", "1.1M", "2bn"], [12_500, 900, 1_100_000, 2e9]),
        (["$1.5m", "$2m"], [1.5e6, 2e6]),
        (["1.5m", "2 m"], [1.5, 2]),
        (["300 K", "280 K"], [300, 280]),
        (["512 MB", "64 MB", "128", "2 MB"], [512, 64, 128, 2]),
        (["12*", "3.5†", "7[1]", "8 [a]", "9 (p)", "4²"], [12, 3.5, 7, 8, 9, 4]),
        (["12 b", "7", "9 ep", ":", "4"], [12, 7, 9, GAP, 4]),
        (["<1", "<1", "<1", "2", "2", "> 9"], [GAP, GAP, GAP, 2, 2, GAP]),
        (["$5", "USD 7", "6"], [5, 7, 6]),
        (["Rs.500", "Rs. 1,20,000"], [500, 120_000]),
        (["1 day", "2 days", "1.5 ± 0.2 days"], [1, 2, 1.5]),
        (["55 m²", "70.5 m²"], [55, 70.5]),
        (["59:50", "1:00:12", "45:00"], [3590 / 3600, 3612 / 3600, 0.75]),
        (["1:23.4", "1:30"], [83.4 / 3600, 0.025]),
        (["12:30 am", "12:30 PM", "6:15\u202fp.m.", "18:00"], [0.5, 12.5, 18.25, 18]),
        (["10:30", "9:15:00", "22:45"], [10.5, 9.25, 22.75]),
    ],
)
def test_numbers_with_signs_and_words_around_them(cells, numbers):
    np.testing.assert_array_equal(column(*cells).frame["a"], numbers)


@pytest.mark.parametrize(
    "cells",
    [
        ["+", "-", "-", "+"],
        ["NA", "EU", "NA", "APAC"],
        ["NA"] * 500 + ["EU"],
        ["Na", "K", "Ca"],
        ["$5", "¥700", "€6", "$8"],
        ["5 GB", "512 MB", "2 GB"],
        ["5-Jan", "6-Jan"],
        ["12A", "14B", "3C"],
        ["2010-11", "2011-12", "2012-13", "2013-14", "2009-10"],
        ["none", "unknown", "none"],
    ],
)
def test_levels_that_resemble_gaps_or_numbers_stay(cells):
    assert column(*cells).frame["a"].tolist() == cells


def test_blanks_and_na_among_words_are_gaps():
    assert column("yes", "", "yes", "NA", "n/a").frame["a"].isna().tolist() == [0, 1, 0, 1, 1]


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["6/15/60", "6/15/99", "6/15/05"], ["1960-06-15", "1999-06-15", "2005-06-15"]),
        (
            ["15-Jan-25", "15-Jan-60", "15-Jan-99", "15-Jan-80", "15-Jan-40"],
            [f"19{y}-01-15" for y in (25, 60, 99, 80, 40)],
        ),
        (
            ["2018Q1", "Q2 2018", "3Q18", "2018 q4"],
            ["2018-01-01", "2018-04-01", "2018-07-01", "2018-10-01"],
        ),
        (
            ["2020M01", "2020-02", "Mar 2020", "2020 APR", "5/2020"],
            [f"2020-0{m}-01" for m in range(1, 6)],
        ),
        (["2021-W01", "2020-W53"], ["2021-01-04", "2020-12-28"]),
        (["20221229", "20230101"], ["2022-12-29", "2023-01-01"]),
        (["202212291830", "202301010000"], ["2022-12-29 18:30", "2023-01-01 00:00"]),
        (
            ["01JAN2020", "3. März 2020", "Friday, May 1st, 2020"],
            ["2020-01-01", "2020-03-03", "2020-05-01"],
        ),
        (
            ["2024-03-13 4:15 PM EST", "2024/03/13 16:15 GMT+5:30"],
            ["2024-03-13 21:15", "2024-03-13 10:45"],
        ),
        (
            ["Wed Mar 13 16:15:00 CET 2024", "Wed, 13 Mar 2024 16:15:00 -0100"],
            ["2024-03-13 15:15", "2024-03-13 17:15"],
        ),
        (["2024-02-29", "2023-02-29", "2024-03-01"], ["2024-02-29", None, "2024-03-01"]),
    ],
)
def test_dates_as_agencies_write_them(cells, dates):
    assert column(*cells).frame["a"].tolist() == [pd.Timestamp(each) for each in dates]


@pytest.mark.parametrize("cells", [[20221229, 20221232], [201001, 201005, 201011], [1999, 2001]])
def test_numbers_that_only_resemble_dates_stay(cells):
    assert column(*cells).frame["a"].tolist() == cells


@pytest.mark.parametrize("level", ["N", "Max", "All", "Average", "Total", "Mean", "SD", "Count"])
def test_no_row_goes_for_the_name_of_its_level(level):
    rng = np.random.default_rng(0)
    for rows in range(6, 30, 3):
        kinds = [*rng.choice(["Y", level], rows - 1), level]
        lines = [f"{kind},{rng.integers(4)},{rng.integers(100, 900)}\n" for kind in kinds]
        assert len(read("kind,children,cost\n" + "".join(lines)).frame) == rows


@pytest.mark.parametrize(
    "last",
    ["std error", "y_err", "zip code", "iso_num", "StatusFlag", "CI 95 upper", "latitude", "year"],
)
def test_the_guessed_target_is_no_code_or_uncertainty(last):
    values = np.random.default_rng(0).normal(size=(20, 3))
    table = Table(pd.DataFrame(values, columns=["dose", "growth", last]))
    assert build_dataset(table, Settings()).target == "growth"
