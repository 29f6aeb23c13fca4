"""What the user is told about the columns: assumptions, stray cells and codes for a gap."""

from collections.abc import Mapping

from regress_lab.tables.reading.column import Column
from regress_lab.wording import counted, exactly, listed, named, quoted

_MOST_NOTES = 6


def about_columns(columns: Mapping[str, Column]) -> list[str]:
    """Columns of which the same is said share a note."""
    sentences: dict[str, list[str]] = {}
    for name, column in columns.items():
        for sentence in column.assumed:
            sentences.setdefault(sentence, []).append(name)
    notes = [
        f"{'Each of ' * (len(names) > 1)}{named(names)} {sentence}"
        for sentence, names in sentences.items()
    ]
    notes += [
        _about_strays(name, column)
        for name, column in columns.items()
        if column.style.kind != "text" and len(column.words)
    ]
    if len(notes) > _MOST_NOTES + 1:
        notes[_MOST_NOTES:] = [f"{len(notes) - _MOST_NOTES:,} more such notes apply."]
    return notes


def about_codes(columns: Mapping[str, Column], *, are_guessed: bool) -> list[str]:
    places: dict[float, dict[str, int]] = {}
    for name, column in columns.items():
        for code in column.style.codes:
            if count := int((column.values == code).sum()):
                places.setdefault(code, {})[name] = count
    return [
        f"{exactly(code)} {'looks like' if are_guessed else 'is'} a code for a missing value, and "
        f"became a gap in {counted(sum(counts.values()), 'cell')} of {named(list(counts))}."
        + " To keep it, set the missing codes to none."
        * are_guessed
        for code, counts in places.items()
    ]


def _about_strays(name: str, column: Column) -> str:
    first = column.words.sort_index().iloc[:3]
    cells = [f"{quoted(word)} in row {row:,}" for row, word in first.items()]
    if len(column.words) > len(cells):
        cells.append(f"{len(column.words) - len(cells):,} more")
    kind = "date" if column.style.kind == "date" else "number"
    if scale := column.style.units.currency or column.style.units.unit:
        kind += f" in {quoted(scale)}"
    return f"In {quoted(name)}, what is not a {kind} became a gap: {listed(cells)}."
