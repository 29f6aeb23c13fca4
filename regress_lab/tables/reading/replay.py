"""What a table lends to further rows: its columns' names and styles."""

from dataclasses import replace

from regress_lab.tables.names import find_column
from regress_lab.tables.reading.column import own_mark
from regress_lab.tables.reading.dates import Calendar
from regress_lab.tables.reading.grid import Grid
from regress_lab.tables.reading.numerals import Mark
from regress_lab.tables.table import Style, Table


def lent_names(grid: Grid, like: Table) -> list[str]:
    """Rows without a header have their table's columns, if they are as wide; otherwise none."""
    names = [str(name) for name in like.frame.columns]
    widths = {len(names)}
    if like.reading.header_row == 0 and like.target:  # it was a pair of files, and these are one
        widths.add(len(names) - 1)
    fits = grid.reading.header_row == 0 and len(grid.names) in widths
    return names[: len(grid.names)] if fits else []


def lent_styles(grid: Grid, names: list[str], like: Table) -> tuple[list[Style], list[bool]]:
    """A style for each column, and whether it is that of a column of the table.

    The decimal mark is the table's, unless most of the columns that prove one prove the other.
    """
    by_name = {find_column(str(name), names): like.style(name) for name in like.frame.columns}
    known = [by_name.get(name) for name in names]
    usual: Mark | None = "," if like.reading.decimal == "," else None
    proofs = [
        (mark, style.mark or usual)
        for style, pieces in zip(known, grid.columns, strict=True)
        if style and style.kind == "number" and pieces[-1].dtype == "str"
        if (mark := own_mark(pieces[-1].iloc[:1000].dropna().str.strip())[0])
    ]
    against = [mark for mark, expected in proofs if mark != expected]
    proven = against[0] if len(against) > len(proofs) / 2 else None
    other = Style(mark=grid.mark or usual, calendar=Calendar(like.reading.day_first))
    styles = [replace(each, mark=proven or each.mark or usual) if each else other for each in known]
    return styles, [each is not None for each in known]
