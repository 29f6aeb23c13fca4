"""Names from headings that are lined up above some of the columns, as in agencies' tables."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from regress_lab.tables.names import default_name
from regress_lab.tables.reading.layout import Layout, about_skipped


def with_lined_up_names(layout: Layout, lines: Sequence[str]) -> Layout:
    """Where no line has a word for each column, a column takes the words that stand above it."""
    above = [at for at in range(layout.start) if re.search(r"\w", lines[at])][-3:]
    texts = {at: re.sub(r"^[#%]+ ", "  ", lines[at].expandtabs()) for at in above}
    heading = list(takewhile(lambda at: _is_lined_up(texts[at]), reversed(above)))[::-1]
    spans = [cell.span() for cell in re.finditer(r"\S+", lines[layout.start].expandtabs())]
    if not heading or len(spans) != len(layout.names):
        return layout
    starts, ends = np.transpose(spans)
    words: list[list[str]] = [[] for _ in spans]
    for at in heading:
        for word in re.finditer(r"\S+", texts[at]):
            overlaps = np.minimum(ends, word.end()) - np.maximum(starts, word.start())
            words[overlaps.argmax()].append(word[0])
    if sum(map(bool, words)) < 2:
        return layout
    names = [" ".join(each) or default_name(at) for at, each in enumerate(words)]
    skipped = about_skipped([line.split() for line in lines[: heading[0]]])
    return Layout(names, heading[-1] + 1, layout.start, skipped)


def _is_lined_up(line: str) -> bool:
    return bool(re.search(r"^ {5}|\S  +\S", line)) and not re.search("[:=]", line)
