"""Text and progress on a terminal."""

import contextlib
import io
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import click

from regress_core import InputError
from regress_core.engine import one_blas_thread


class Commands(click.Group):
    """Bad input and failed output end in one line on standard error, never in a traceback."""

    def main(self, *args: Any, **options: Any) -> Any:
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                # A terminal knows its own characters; a file or a pipe gets UTF-8.
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        try:
            with one_blas_thread():
                return super().main(*args, **options)
        except InputError as error:
            message = str(error)
        except OSError as error:
            message = f"Cannot write the output: {error.strerror}. Choose another place."
            sys.stdout = None  # or Python would try again as it exits
        click.echo(f"Error: {message}", err=True)
        sys.exit(1)


def echo(text: str, *, err: bool = False) -> None:
    """A cell must not steer the terminal."""
    click.echo(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text), err=err)


@contextlib.contextmanager
def on_the_terminal(doing: str) -> Iterator[Callable[[float], None]]:
    if not sys.stderr.isatty():
        yield lambda fraction: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bars:
        task = bars.add_task(doing, total=None)
        yield lambda fraction: bars.update(task, total=1, completed=fraction)
