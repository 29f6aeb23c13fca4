"""The player's script and style, for the pages that hold it."""

from pathlib import Path

_HERE = Path(__file__).parent

SCRIPT = "\n".join(
    (_HERE / name).read_text(encoding="utf-8") for name in ("frames.js", "charts.js", "player.js")
)
STYLE = (_HERE / "player.css").read_text(encoding="utf-8")
