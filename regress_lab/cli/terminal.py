"""Printing text that came from a user's file."""

import re
import sys

import click


def echo(text: str) -> None:
    """A cell must not steer the terminal, nor fail in one that lacks its characters."""
    harmless = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text)
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(harmless.encode(encoding, "replace").decode(encoding))
