"""Text and progress on a terminal."""

import contextlib
import re
import sys
from collections.abc import Callable, Iterator

import click


def echo(text: str) -> None:
    """A cell must not steer the terminal, nor fail in one that lacks its characters."""
    harmless = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text)
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(harmless.encode(encoding, "replace").decode(encoding))


@contextlib.contextmanager
def on_the_terminal(doing: str) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
        task = bars.add_task(doing, total=None)
        yield lambda fraction: bars.update(task, total=1, completed=fraction)
