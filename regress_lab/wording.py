"""Numbers, units, lists and the user's own text, as pages, reports and errors write them."""

import math
import re
from collections.abc import Sequence


def figures(value: float | None, digits: int = 4) -> str:
    """
    >>> figures(44.14341), figures(1234567.8), figures(float("nan"))
    ('44.14', '1,234,568', '–')
    """
    if value is None or math.isnan(value):
        return "–"
    return f"{value:,.0f}" if 10**digits <= abs(value) < 1e10 else f"{value:.{digits}g}"


def exactly(value: float) -> str:
    """
    >>> exactly(2.0), exactly(0.1234567)
    ('2', '0.1234567')
    """
    return repr(float(value)).removesuffix(".0")


def split_unit(name: str) -> tuple[str, str]:
    """
    >>> split_unit("age (days)"), split_unit("age")
    (('age', 'days'), ('age', ''))
    """
    match = re.fullmatch(r"(.+?) [(\[]([^()\[\]]{1,14})[)\]]", name)
    return (match[1], match[2]) if match else (name, "")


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
