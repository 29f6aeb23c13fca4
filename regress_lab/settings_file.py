"""Settings as a small, versioned JSON file."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from regress_core import InputError
from regress_lab.settings import Settings


class _Stored(BaseModel):
    # A mistyped name must not silently fall back to a default.
    model_config = ConfigDict(extra="forbid", strict=True)

    regress_lab_settings: Literal[1, 2]
    settings: Settings


def write_settings(settings: Settings) -> str:
    return _Stored(regress_lab_settings=2, settings=settings).model_dump_json(indent=2) + "\n"


def read_settings(data: bytes) -> Settings:
    try:
        stored = _Stored.model_validate_json(data.decode("utf-8-sig", errors="replace"))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(
            f"These are not Regress Lab settings in format 1 or 2 ({place}: {first['msg']}). "
            "Correct the file, or download the settings again from the Predict page."
        ) from error
    settings = stored.settings
    if stored.regress_lab_settings == 1 and settings.split == "time":
        # In format 1, no column meant the order of the rows; now it means the table's own time.
        return replace(settings, split_column=settings.split_column or "")
    return settings
