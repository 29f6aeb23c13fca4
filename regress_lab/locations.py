"""Where files are: the app's own, in the checkout or inside a wheel, and a course's."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# An editable install leaves a stale bundle behind, so the checkout comes first.
APP_FOLDER = _PACKAGE.parent if (_PACKAGE.parent / "sample_data").is_dir() else _PACKAGE / "bundled"


def course_folder() -> Path | None:
    """Where a host keeps its own datasets and lessons."""
    return Path(name) if (name := os.environ.get("REGRESS_LAB_COURSE")) else None
