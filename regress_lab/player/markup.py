"""Markdown, which the app shows through Streamlit and the player as HTML."""

import re

from markdown_it import MarkdownIt

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji and arrows in the text that is left after unescaping.
_STARTS_MARKUP = re.compile(r"(\\[:@<>~-]|www)(?=\S)")
_BREAK = ":small[]"  # shows nothing


def plain(text: object) -> str:
    """Text that Markdown shows as typed."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", " ".join(str(text).split()))
    return _STARTS_MARKUP.sub(rf"\1{_BREAK}", escaped)


def markdown_parser() -> MarkdownIt:
    """It takes no raw HTML and no images, so a page loads nothing from another host."""
    return MarkdownIt("js-default").disable("image")


_PARSER = markdown_parser()


def to_html(markdown: str, parser: MarkdownIt = _PARSER) -> str:
    """
    >>> to_html(f"**{plain('<b>www.a:b')}**")
    '<p><strong>&lt;b&gt;www.a:b</strong></p>\\n'
    """
    return parser.render(markdown.replace(_BREAK, ""))
