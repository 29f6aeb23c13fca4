"""Quantities in a lesson's text, such as {{test_error k=9}}: checked, computed and filled in."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from regress_core import InputError
from regress_lab.lessons.quantities import ANSWERS, WORDS
from regress_lab.lessons.solver import Case, Solver, Unavailable
from regress_lab.wording import quoted

Escape = Callable[[object], str]
_PLACEHOLDER = re.compile(r"\{\{\s*([a-z]\w+[^{}]*)\}\}")


@lru_cache(maxsize=1024)
def parse(quantity: str) -> tuple[str, Case]:
    """Split a text such as "test_error k=9 variable=all"."""
    name, *pairs = re.sub(r"\s*([=,])\s*", r"\1", quantity).split() or [""]
    if name not in WORDS | ANSWERS:
        known = ", ".join(WORDS | ANSWERS)
        raise ValueError(f"there is no quantity {quoted(name)}. Choose from {known}")
    options: dict[str, Any] = dict(pair.partition("=")[::2] for pair in pairs)
    if "among" in options:
        options["among"] = options["among"].split(",")
    try:
        return name, Case(**options)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"in {quoted(quantity)}, {first['loc'][0]}: {first['msg']}") from error


def compute(quantity: str, solver: Solver) -> Any:
    name, case = parse(quantity)
    try:
        return (WORDS.get(name) or ANSWERS[name])(solver, case)
    except InputError as error:  # the rest of the step can still be read
        raise Unavailable(str(error)) from error


def fill(text: str, solver: Solver, escape: Escape = str) -> str:
    """Put values in the placeholders. Raises Unavailable."""
    return _PLACEHOLDER.sub(lambda match: escape(compute(match[1], solver)), text)


def fill_paragraphs(text: str, solver: Solver, escape: Escape = str) -> str:
    """Leave out each paragraph that quotes a value which this data cannot give."""
    kept = []
    for paragraph in text.split("\n\n"):
        try:
            kept.append(fill(paragraph, solver, escape))
        except Unavailable:
            continue
    return "\n\n".join(kept).strip()


def pattern(text: str) -> str:
    """A regular expression for the text on one line, whatever values fill it."""
    return ".*".join(map(re.escape, _PLACEHOLDER.split(" ".join(text.split()))[::2]))


def checked_text(text: str) -> str:
    for quantity in _PLACEHOLDER.findall(text):
        parse(quantity)
    return text.strip()


def checked_answer(quantity: str) -> str:
    if parse(quantity)[0] in WORDS:
        raise ValueError(f"{quoted(quantity)} can be quoted, but not asked for")
    return quantity
