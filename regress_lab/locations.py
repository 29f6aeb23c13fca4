"""Where the app's own files are: in the checkout, or bundled inside an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# An editable install leaves a stale bundle behind, so the checkout comes first.
APP_FOLDER = _PACKAGE.parent if (_PACKAGE.parent / "sample_data").is_dir() else _PACKAGE / "bundled"
