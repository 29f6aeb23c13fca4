"""Open a page under AppTest, as a link would."""

import html
import json
import re
from urllib.parse import parse_qsl, urlsplit

from streamlit.testing.v1 import AppTest

from regress_lab.locations import APP_FOLDER


def open_link(link):
    parts = urlsplit(link)
    app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=120)
    app.query_params.update(parse_qsl(parts.query))
    return go_to(app, parts.path.strip("/") or "home")


def go_to(app, page):
    return rerun(app.switch_page(f"pages/{page}.py"))


def rerun(app_or_widget):
    app = app_or_widget.run()
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace])
    return app


def upload(app, *files):
    """Drop (name, bytes) pairs on the page's first uploader."""
    return rerun(app.file_uploader[0].set_value([(*file, "text/csv") for file in files]))


def text_of(app):
    kinds = ("title", "markdown", "caption", "warning", "error", "info", "success", "code")
    shown = [element.value for kind in kinds for element in getattr(app, kind)]
    shown += [f"{m.label}: {m.value} {m.proto.delta_description}" for m in app.metric]
    shown += map(_as_markdown, live_html(app))
    return "\n".join(shown).replace(":small[]", "").replace("\\", "").replace("\u00a0", " ")


def live_html(app):
    """The numbers and sentences that follow the sliders."""
    return [each.proto.body for each in app.get("html") if "data-text" in each.proto.body]


def _as_markdown(markup):
    for tags, text in ("</?strong>", "**"), ("</dt>", ": "), ("</dd>", " "), ("<[^>]*>", ""):
        markup = re.sub(tags, text, markup)
    return html.unescape(markup)


def figures_of(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def address_of(app):
    return {
        key: value if isinstance(value, str) else value[-1]
        for key, value in app.query_params.items()
    }
