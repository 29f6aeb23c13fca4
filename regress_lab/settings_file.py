"""Settings as a small, versioned JSON file."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from regress_core import InputError
from regress_lab.settings import Settings


class _Stored(BaseModel):
    # A mistyped name must not silently fall back to a default.
    model_config = ConfigDict(extra="forbid", strict=True)

    regress_lab_settings: Literal[1, 2]  # 2 only adds keys, so 1 needs no migration
    settings: Settings


def write_settings(settings: Settings) -> str:
    return _Stored(regress_lab_settings=2, settings=settings).model_dump_json(indent=2) + "\n"


def read_settings(data: bytes) -> Settings:
    try:
        return _Stored.model_validate_json(data.decode("utf-8-sig", errors="replace")).settings
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(
            f"These are not Regress Lab settings in format 1 or 2 ({place}: {first['msg']}). "
            "Correct the file, or download the settings again from the Predict page."
        ) from error
