"""CSV that a spreadsheet opens without running any of it."""

import pandas as pd

from regress_lab.notation import exactly

# A leading sign is harmless on a plain number, such as "-4.5" in a column of text.
_FORMULA = r"^(?![+-]?[\d.,]*(?:[eE][+-]?\d+)? ?%?\Z)(?=\s*[=+\-@]|[\t\r])"


def to_csv(frame: pd.DataFrame) -> bytes:
    """An apostrophe goes before any text that would start a formula. The BOM is for Excel.

    >>> to_csv(pd.DataFrame({"=a": ["=1+1", "-2"], "b": [-1, 2]})).decode("utf-8-sig").split()
    ["'=a,b", "'=1+1,-1", '-2,2']
    """
    safe = frame.apply(_as_text).set_axis(_as_text(frame.columns.to_series()), axis=1)
    text = safe.to_csv(index=False, lineterminator="\r\n", float_format=exactly)
    return text.encode("utf-8-sig")


def _as_text(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "biufM":
        return column
    return column.astype("str").astype(object).replace(_FORMULA, "'", regex=True)
