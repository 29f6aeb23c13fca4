"""How far a long computation has come, told to whoever is watching: a page, a terminal or none."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

from regress_core.engine import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")
# Given what is being done, a watcher is open while that lasts, and takes the fraction done.
Watcher = Callable[[str], contextlib.AbstractContextManager[Progress]]

_bar: ContextVar[Progress] = ContextVar("bar")


def unwatched(doing: str) -> contextlib.AbstractContextManager[Progress]:
    return contextlib.nullcontext(lambda fraction: None)


@contextlib.contextmanager
def watched(watcher: Watcher, doing: str) -> Iterator[None]:
    """A step inside another reports to that one's bar."""
    outer = _bar.get(None)
    with contextlib.nullcontext(outer) if outer else watcher(doing) as bar:
        token = _bar.set(bar)
        try:
            yield
        finally:
            _bar.reset(token)


def report(fraction: float) -> None:
    _bar.get(lambda fraction: None)(fraction)


def in_shares(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` on each item, which gets an equal share of the bar."""
    whole, results = _bar.get(), list[Result]()
    token = _bar.set(lambda fraction: whole((len(results) + fraction) / len(items)))
    try:
        for item in items:
            report(0)
            results.append(work(item))
    finally:
        _bar.reset(token)
    return results
