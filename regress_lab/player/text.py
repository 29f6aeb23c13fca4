"""Numbers and sentences, written out for every position of the sliders.

A sentence is a form with slots, as in "It predicts {prediction}". Each distinct form and filling
is written once, and a table says which belongs to which position.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regress_lab.charts.scene import Position, row_at
from regress_lab.player.markup import to_html

_SLOT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True, eq=False)
class Words:
    """`table` is shaped as in a `Move`, and holds positions in `texts`, which are HTML."""

    texts: np.ndarray
    table: NDArray[np.unsignedinteger]

    def at(self, position: Position) -> str:
        return self.texts[row_at(self.table, position).item()]


def words(values: ArrayLike, write: Callable[[Any], str] = str) -> Words:
    """Plain text for one value, for one a knob value, or for a table of (knob values, queries)."""
    return _tabled(values, write, escape)


def _tabled(
    values: ArrayLike, write: Callable[[Any], str], as_html: Callable[[str], str] = str
) -> Words:
    array = np.atleast_1d(values)
    distinct, places = np.unique(array, return_inverse=True)
    texts: dict[str, int] = {}
    codes = [texts.setdefault(write(value), len(texts)) for value in distinct.tolist()]
    table = np.array(codes, np.min_scalar_type(len(texts)))[places]
    html = np.array(list(map(as_html, texts)), np.dtypes.StringDType())
    return Words(html, table.reshape(len(array), -1, 1))


@dataclass(frozen=True, eq=False)
class Text:
    kind: str  # its class in player.css
    forms: Words
    slots: Mapping[str, Words]

    def at(self, position: Position) -> str:
        return _SLOT.sub(lambda slot: self.slots[slot[1]].at(position), self.forms.at(position))


def sentence(forms: Sequence[str], which: ArrayLike | None = None, **slots: Words) -> Text:
    """Markdown forms: one for all, one a knob value, or as the table `which` picks them.

    Users' text belongs in the slots, where it stays as typed.

    >>> sentence(["**{name}** has k = {k}"], name=words("<{k}>"), k=words([3, 5])).at((1, 0))
    '<p><strong>&lt;{k}&gt;</strong> has k = 5</p>\\n'
    """
    which = np.arange(len(forms)) if which is None else which
    return Text("sentence", _tabled(which, forms.__getitem__, to_html), slots)


def code(form: str, **slots: Words) -> Text:
    html = f'<pre><code>{escape(form)}</code></pre><button class="copy">Copy</button>'
    return Text("code", _tabled(html, str), slots)


@dataclass(frozen=True)
class Readout:
    label: str
    value: Words
    remark: Words | None = None
    help: str = ""


def readouts(numbers: Sequence[Readout]) -> Text:
    """Large numbers, side by side."""
    slots: dict[str, Words] = {}
    html = ""
    for index, each in enumerate(numbers):
        parts = {"label": words(each.label), "value": each.value, "help": words(each.help)}
        parts["remark"] = each.remark or words("")
        slots |= {f"{name}{index}": part for name, part in parts.items()}
        label, value, tip, remark = (f"{{{name}{index}}}" for name in parts)
        tip = f'<span class="help" role="note" tabindex="0" aria-label="{tip}"></span>'
        html += f"<div><dt>{label}{tip if each.help else ''}</dt><dd>{value}</dd>"
        html += f"<dd>{remark}</dd></div>"
    return Text("readouts", _tabled(f"<dl>{html}</dl>", str), slots)


def keyed_table(heads: Sequence[str], rows: Sequence[tuple[str, Sequence[Words]]]) -> Text:
    """Each row has the colour of its line in a chart, then a name and its numbers."""
    slots: dict[str, Words] = {}
    html = "".join(f'<th scope="col">{escape(head)}</th>' for head in heads)
    html = f"<tr>{html}</tr>"
    for index, (colour, cells) in enumerate(rows):
        named = {f"cell{index}_{column}": cell for column, cell in enumerate(cells)}
        name, *numbers = (f"{{{slot}}}" for slot in named)
        html += f'<tr><th scope="row"><i style="background:{colour}"></i>{name}</th>'
        html += "".join(f"<td>{number}</td>" for number in numbers) + "</tr>"
        slots |= named
    return Text("table", _tabled(f"<table>{html}</table>", str), slots)
