"""Random tables in random dialects come back as written; random bytes never crash."""

import csv
import io
from contextlib import suppress
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regress_core import InputError
from regress_lab import read_table
from regress_lab.settings import Reading, Settings
from regress_lab.tables.build import build_dataset
from regress_lab.tables.new_rows import read_new_rows, write_rows

CASES = sorted((Path(__file__).parents[1] / "cases" / "tables").glob("*.[ct]*"))
NAMES = ["area", "Größe (m²)", "price, net", 'a "b"', "x;y", "€ rate", "<a href=x>", "$a$", "%{y}"]
WORDS = ["Ayr", "São Paulo", "a, b", "c; d", 'say "hi"', "unit #4", "two\nlines", "é"]
KINDS = {
    "whole": st.integers(-(10**7), 10**7),
    "decimal": st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
    "text": st.sampled_from(WORDS),
    "date": st.dates(date(1950, 1, 1), date(2060, 1, 1)),
}


@st.composite
def tables(draw):
    rows = draw(st.integers(3, 12))
    kinds = draw(st.lists(st.sampled_from(list(KINDS)), min_size=1, max_size=4))
    kinds.insert(draw(st.integers(0, len(kinds))), "decimal")
    columns = {}
    for name, kind in zip(draw(st.permutations(NAMES)), kinds, strict=False):
        # Distinct numbers keep the last row from being a sum of the others by accident.
        columns[name] = draw(
            st.lists(KINDS[kind], min_size=rows, max_size=rows, unique=kind == "decimal")
        )
    gappy = draw(st.sampled_from(list(columns)))
    columns[gappy][draw(st.integers(0, rows - 2))] = None
    return columns


@st.composite
def saved(draw, columns):
    separator = draw(st.sampled_from(",;\t|"))
    point, group = draw(st.sampled_from([(".", ""), (",", ""), (".", ","), (",", "."), (",", " ")]))
    dates = draw(st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%Y/%m/%d"]))
    gap = draw(st.sampled_from(["", "NA", "#N/A", "?", "-", "null"]))

    def written(value):
        if isinstance(value, int | float):
            number = format(value, ",d" if isinstance(value, int) else ",.2f")
            return number.translate({ord(","): group, ord("."): point})
        return value.strftime(dates) if isinstance(value, date) else value or gap

    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=separator,
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        lineterminator=draw(st.sampled_from(["\n", "\r\n"])),
    )
    trailing = draw(st.sampled_from([[], [""]]))
    writer.writerows(draw(st.sampled_from([[], [["A title"], []], [["# made by hand"]]])))
    writer.writerow([*columns, *trailing])
    for row in zip(*columns.values(), strict=True):
        writer.writerow([*map(written, row), *trailing])
    writer.writerows(draw(st.sampled_from([[], [[]], [[], ["Source: the shop"]]])))
    return text.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))


@settings(max_examples=150)
@given(st.data())
def test_any_dialect_gives_the_values_back(data):
    columns = data.draw(tables())
    # A drawn 9999999 is no code for a gap.
    frame = read_table(data.draw(saved(columns)), Reading(missing_codes=())).frame
    assert list(frame) == list(columns)
    for name, values in columns.items():
        found = frame[name].dt.date if frame[name].dtype.kind == "M" else frame[name]
        assert [None if pd.isna(value) else value for value in found] == values


def read_and_build(data):
    for keep_all in False, True:
        with suppress(InputError):
            table = read_table(data, keep_all=keep_all)
            assert table.frame.columns.is_unique
            assert all(kind.kind in "ifM" or kind == "str" for kind in table.frame.dtypes)
            rows = read_new_rows(table, data)
            write_rows(rows, pd.DataFrame({"p": range(len(rows.frame))}))
            dataset = build_dataset(table, Settings())
            assert len(dataset.cv()) > 1


PIECES = [*',,;;\t\n\n\n\r "#%-.:120', "1.5", "1e999", "9" * 25, "NA", "x", "Total", "2024-01-31"]
PIECES += ["-999", "1:30", "k", "$", "20240131", "1/2/03", "<", "Mean"]


@settings(max_examples=150)
@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join).map(str.encode))
def test_random_bytes_raise_input_errors_only(data):
    read_and_build(data)


@pytest.mark.slow
@settings(max_examples=100)
@given(st.sampled_from(CASES), st.integers(0, 200), st.integers(0, 9), st.sampled_from(PIECES))
def test_damaged_files_raise_input_errors_only(path, at, cut, piece):
    data = path.read_bytes()
    read_and_build(data[:at] + piece.encode() + data[at + cut :])
