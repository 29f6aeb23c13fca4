"""Numbers and units, as the pages, the report and the command line write them."""

import math
import re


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
