"""Screens and figures as small scripts, which a page can load even from a folder.

A parcel is named by its contents, so screens share their figures and no cache goes stale.
"""

import base64
import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import jinja2
from plotly.io.json import to_json_plotly

from regress_lab.charts.style import HEIGHT
from regress_lab.lessons.checking import REFUSALS
from regress_lab.player.figure import LiveFigure
from regress_lab.site.formulas import markdown
from regress_lab.views.blocks import Control, open_panels
from regress_lab.views.knob import position_of
from regress_lab.views.link import Link
from regress_lab.views.screens import about_rows

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {"markdown": markdown, "kind": lambda part: type(part).__name__}
TEMPLATES.globals |= {"refusals": REFUSALS, "usual_height": HEIGHT, "position_of": position_of}
TEMPLATES.globals["about_rows"] = about_rows


class Parcels:
    def __init__(self) -> None:
        self.scripts: dict[str, str] = {}

    def add(self, contents: Any) -> str:
        """Returns the parcel's name. Plotly's JSON escapes all that could end a script."""
        text = to_json_plotly(contents)
        name = hashlib.sha256(text.encode()).hexdigest()[:16]
        self.scripts[name] = f'regressLabParcel("{name}", {text});'
        return name

    def add_figure(self, figure: LiveFigure) -> str:
        """It holds no position, which is the screen's to give."""
        charts = {chart.key: figure.spec(chart, (0, 0)) for chart in figure.charts}
        return self.add({"charts": charts, "frames": base64.b64encode(figure.frames).decode()})

    def add_screen(
        self,
        template: str,
        link: Link,
        options_of: Callable[[Control], Iterable[Any]] = lambda control: (),
        **values: Any,
    ) -> str:
        """`options_of` gives those of a control's options that lead to a screen."""
        html = TEMPLATES.get_template(template).render(
            link=link, parcels=self, options_of=options_of, opened=open_panels(link).value, **values
        )
        return self.add(html)
