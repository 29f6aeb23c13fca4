"""Counts, lists and the user's own text, as notes and errors put them."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: object) -> str:
    line = " ".join(str(text)[:200].split())
    return f"“{line if len(line) <= 60 else line[:59] + '…'}”"


def listed(items: Sequence[object], most: int = 5) -> str:
    """
    >>> listed([1, 2, 3]), listed([1, 2, 3], most=1)
    ('1, 2 and 3', '1 and 2 more')
    """
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named(names: Sequence[object], most: int = 5) -> str:
    return listed([quoted(name) for name in names], most)
