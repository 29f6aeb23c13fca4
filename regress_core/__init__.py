"""Local regression in numpy: arrays in, arrays and frozen results out."""

from regress_core.checks import InputError

__all__ = ["InputError"]
