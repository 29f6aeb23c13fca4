"""CSV and workbooks that a spreadsheet opens without running any of them."""

import io
import math
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

import pandas as pd

from regress_core import InputError
from regress_lab.wording import exactly

# A leading sign is harmless on a plain number, such as "-4.5" or "-$3" in a column of text.
_NUMBER = r"[+-]?[$€£¥]?[\d., '\xa0]*(?:\d[eE][+-]?\d+|\d ?[a-z]{1,3})? ?(?:[%$€£¥]|°[CF]?)?"
_FORMULA = rf"^(?!(?:{_NUMBER}|-+)\Z)(?=\s*[=+\-@]|[\t\r])"
_SHEET_ROWS = 1_048_575  # below the header
_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


@dataclass(frozen=True)
class Dialect:
    """The defaults are what Excel opens best."""

    separator: str = ","
    decimal: str = "."
    encoding: str = "utf_8_sig"
    line_end: str = "\r\n"
    is_declared: bool = False  # by a first line such as sep=;


def to_csv(frame: pd.DataFrame, dialect: Dialect | None = None) -> bytes:
    """An apostrophe goes before any text that would start a formula.

    >>> to_csv(pd.DataFrame({"=a": ["=1+1", "-2"], "b": [-1, 2]})).decode("utf-8-sig").split()
    ["'=a,b", "'=1+1,-1", '-2,2']
    """
    dialect = dialect or Dialect()
    columns = [_as_text(column, dialect.decimal).array for _, column in frame.items()]
    names = _as_text(frame.columns.to_series().astype("str"), dialect.decimal)
    # Python quotes a cell for the characters of the line end alone.
    has_return = any(
        each.dtype == "str" and pd.Series(each).str.contains("\r").any() for each in columns
    )
    line_end = "\r\n" if has_return else dialect.line_end
    text = pd.DataFrame(dict(enumerate(columns))).to_csv(
        index=False,
        header=list(names),
        sep=dialect.separator,
        lineterminator=line_end,
        na_rep="NA" if dialect.separator == " " else "",
        float_format=lambda number: exactly(number).replace(".", dialect.decimal),
    )
    declaration = f"sep={dialect.separator}{line_end}" * dialect.is_declared
    return (declaration + text).encode(dialect.encoding, errors="replace")


def to_workbook(frame: pd.DataFrame, sheet_name: str | None = None) -> bytes:
    """Each cell keeps its type, and text stays text. Nothing touches the disk."""
    import xlsxwriter

    if len(frame) > _SHEET_ROWS:
        raise InputError(f"A sheet holds {_SHEET_ROWS:,} rows, not {len(frame):,}. Ask for CSV.")
    options = {"in_memory": True, "remove_timezone": True}
    with xlsxwriter.Workbook(file := io.BytesIO(), options) as book:
        sheet = book.add_worksheet(_sheet_name(sheet_name or ""))
        formats = {kind: book.add_format({"num_format": form}) for kind, form in _FORMATS.items()}
        for at, (name, column) in enumerate(frame.items()):
            sheet.set_column(at, at, max(19, len(str(name)) + 2))
            for row, cell in enumerate([name, *column.astype(object).where(column.notna(), "")]):
                if kind := next((kind for kind in formats if isinstance(cell, kind)), None):
                    sheet.write_datetime(row, at, cell, formats[kind])
                elif isinstance(cell, int | float) and math.isfinite(cell) and _fits(cell):
                    sheet.write(row, at, cell)
                elif cell != "":
                    sheet.write_string(row, at, str(cell))
    return file.getvalue()


def _fits(number: float) -> bool:
    """A spreadsheet keeps 15 digits, so a longer whole number goes in as text."""
    return isinstance(number, float) or abs(number) < 10**15


def _sheet_name(name: str) -> str:
    return name.translate(dict.fromkeys(map(ord, "[]:*?/\\'")))[:31] or "Predictions"


def _as_text(column: pd.Series, decimal: str) -> pd.Series:
    if column.dtype.kind in "biufM":
        return column
    if column.dtype == object:  # a sheet's numbers, among its text
        column = column.map(
            lambda cell: exactly(cell).replace(".", decimal) if isinstance(cell, float) else cell,
            na_action="ignore",
        )
    text = column.astype("str")
    is_risky = text.str.match(r"[^0-9A-Za-z]")
    guarded = text[is_risky].astype(object).replace(_FORMULA, "'", regex=True)
    text[is_risky.to_numpy()] = guarded.to_numpy()
    return text
