"""Markdown with its formulas drawn as SVG, which needs no script and no font."""

from functools import lru_cache
from typing import Any

import ziamath
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from regress_core import InputError
from regress_lab.player.markup import markdown_parser, to_html
from regress_lab.wording import quoted

_SIZE = 100  # of the formula's letters, in the drawing's own units
ziamath.config.svg2 = False  # its shared glyphs have ids, which would clash within one page
ziamath.config.precision = 1


@lru_cache(maxsize=256)
def _drawn(tex: str, display: bool) -> str:
    try:
        # ziamath reads past \textstyle.
        formula = ziamath.Latex(tex, size=_SIZE, inline=not display or r"\textstyle" in tex)
        svg = formula.svg()
    except Exception as error:  # its parser's errors share no other class
        raise InputError(
            f"The formula {quoted(tex)} cannot be drawn. Correct it in the lesson's file, or "
            "write a dollar sign that starts no formula as \\$."
        ) from error
    width, drop = (length / _SIZE for length in (formula.getsize()[0], formula.getyofst()))
    style = f"width:{width:.2f}em;vertical-align:{drop:.2f}em"
    return svg.replace("<svg ", f'<svg role="img" aria-label="{escape(tex)}" style="{style}" ', 1)


def _render(tex: str, options: dict[str, Any]) -> str:
    return _drawn(tex, options["display_mode"])


_PARSER = markdown_parser().use(
    dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_render
)


def markdown(text: str) -> Markup:
    return Markup(to_html(text, _PARSER))
