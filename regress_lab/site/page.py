"""The HTML around the screens, and the scripts and style that it needs."""

import base64
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from plotly.offline import get_plotlyjs

from regress_lab.player import assets
from regress_lab.player.chart import CONFIG
from regress_lab.site.parcels import TEMPLATES
from regress_lab.views import step_text

_HERE = Path(__file__).parent


@cache
def shared_files() -> dict[str, str]:
    scripts = "../lessons/sheet.js", "exercises.js", "site.js"
    own = [(_HERE / name).read_text(encoding="utf-8") for name in scripts]
    style = (_HERE / "site.css").read_text(encoding="utf-8")
    return {
        "site.css": _font() + assets.STYLE + style + step_text.STYLE,
        "plotly.js": get_plotlyjs(),
        "site.js": "\n".join([assets.SCRIPT, *own]),
    }


def _font() -> str:
    """The app's own, Source Sans, which is under the SIL Open Font License."""
    (path,) = Path(str(files("streamlit"))).rglob("SourceSansVF-Upright*.woff2")
    source = f"url(data:font/woff2;base64,{base64.b64encode(path.read_bytes()).decode()})"
    return f'@font-face {{ font-family: "Source Sans"; font-weight: 200 900; src: {source}; }}\n'


def render_page(template: str, title: str, plan: dict[str, Any], **values: Any) -> str:
    """`plan` tells site.js which screens the page has."""
    logo = base64.b64encode((_HERE.parent / "ui" / "logo.svg").read_bytes()).decode()
    return TEMPLATES.get_template(template).render(
        title=title,
        plan=plan | {"config": CONFIG},
        logo=f"data:image/svg+xml;base64,{logo}",
        **values,
    )
