"""Columns' names: made distinct, and matched as people mean them."""

import unicodedata
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from regress_core import InputError
from regress_lab.wording import named, quoted, split_unit

ROW_LABELS = "row label"  # the name that the reader gives to pandas' and R's unnamed first column


def folded(text: str) -> str:
    """Text without the differences that people do not mean: case, spaces, a full stop.

    >>> folded(" Fly  Ash") == folded("fly_ash")
    True
    """
    words = unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split()
    return " ".join(words).removesuffix(".")


def find_column(name: str, columns: Collection[str]) -> str | None:
    """The column of this name; failing that, the only one that is spelt much like it."""
    if name in columns:
        return name
    alike = [column for column in columns if folded(str(column)) == folded(name)]
    return alike[0] if len(alike) == 1 else None


def default_name(position: int) -> str:
    return f"column {position + 1}"


def distinct_names(names: Sequence[str], notes: list[str]) -> list[str]:
    """Number the blank names and the repeated ones, and add a note on the latter."""
    wanted = [" ".join(name.split()) or default_name(at) for at, name in enumerate(names)]
    distinct: dict[str, str] = {}
    taken = set(wanted)
    for name in wanted:
        unique, copy = name, 1
        while unique in distinct or (copy > 1 and unique in taken):
            copy += 1
            unique = f"{name} ({copy})"
        distinct[unique] = name
    if renamed := [unique for unique, name in distinct.items() if unique != name]:
        notes.append(f"Repeated names became {named(renamed)}.")
    return list(distinct)


def named_column(name: str, columns: Collection[str]) -> str:
    """The column that a user means, who may leave out its unit.

    >>> named_column("Age", ["age (days)", "strength (MPa)"])
    'age (days)'
    """
    if (found := find_column(name, columns)) is not None:
        return found
    shorts = {column: folded(split_unit(str(column))[0]) for column in columns}
    if len(alike := [column for column in columns if shorts[column] == folded(name)]) == 1:
        return alike[0]
    nearest = get_close_matches(folded(name), shorts.values(), 1)
    offered = sorted(columns, key=lambda column: shorts[column] not in nearest)
    raise InputError(f"There is no column {quoted(name)}. Choose from {named(offered)}.")
