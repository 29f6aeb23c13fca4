"""How a link names an uploaded table and its reading, without a word of its contents."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter

from regress_lab.settings import Reading
from regress_lab.tables.read import File
from regress_lab.tables.table import Table

_READING_KEYS = {each.name: f"read_{each.name}" for each in fields(Reading)}
TABLE_KEYS = ("table", *_READING_KEYS.values())
_READING = TypeAdapter(Reading)


@dataclass(frozen=True, eq=False)
class Offer:
    """Files and how to read them. The bytes are kept, so that they can be read another way."""

    files: Sequence[File]
    test_file: File | None = None
    reading: Reading = field(default_factory=Reading)

    @property
    def all_files(self) -> list[File]:
        return [*self.files, *filter(None, [self.test_file])]

    @cached_property
    def digests(self) -> list[str]:
        """Of the files but the test file, whatever their names and their order."""
        return sorted(_digest(data) for _, data in self.files)


class Mark(NamedTuple):
    """Short digests, which tell tables apart and are too short to give anything away."""

    columns: str
    contents: str

    @classmethod
    def of(cls, offer: Offer, table: Table) -> Self:
        test = offer.test_file and _digest(offer.test_file[1])
        contents = offer.digests, test, sorted(_overrides(offer.reading).items())
        return cls(_short(table.frame.columns), _short(contents))

    @classmethod
    def in_link(cls, link: Mapping[str, str]) -> Self | None:
        columns, _, contents = link.get("table", "").strip().casefold().partition("-")
        return cls(columns, contents) if columns else None


def link_to(mark: Mark, reading: Reading, sheets: Sequence[str]) -> dict[str, str]:
    """A sheet is named by its position, as a column is."""
    given = _overrides(reading)
    if given.pop("sheet", None) in sheets:
        given["sheet"] = sheets.index(reading.sheet) + 1
    return {"table": "-".join(mark)} | {
        _READING_KEYS[name]: value if isinstance(value, str) else json.dumps(value)
        for name, value in given.items()
    }


def reading_in(link: Mapping[str, str], sheets: Sequence[str]) -> Reading:
    """A reading that a link garbles is left to the reader: the mark then tells if it mattered."""
    given: dict[str, Any] = {name: link[key] for name, key in _READING_KEYS.items() if key in link}
    positions = {str(position): sheet for position, sheet in enumerate(sheets, 1)}
    given["sheet"] = positions.get(given.get("sheet", ""))
    try:
        lists = {name: json.loads(text) for name, text in given.items() if str(text)[:1] == "["}
        return _READING.validate_python(given | lists)
    except ValueError:
        return Reading()


def _overrides(reading: Reading) -> dict[str, Any]:
    usual = vars(Reading())
    return {name: value for name, value in vars(reading).items() if value != usual[name]}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _short(parts: Iterable[Any]) -> str:
    return _digest(json.dumps(list(parts)).encode())[:6]
