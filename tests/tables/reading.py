"""Reading a few lines of text, and checking what came of them."""

import pandas as pd

from regress_lab import read_table
from regress_lab.settings import Reading


def read(text, keep_all=False, **overrides):
    return read_table(text.encode(), Reading(**overrides), keep_all=keep_all)


def assert_holds(table, columns):
    pd.testing.assert_frame_equal(
        table.frame, pd.DataFrame(columns), check_dtype=False, check_exact=True
    )


def column(*cells, separator=";", **overrides):
    lines = "".join(f"{cell}{separator}{row}\n" for row, cell in enumerate(cells))
    return read(f"a{separator}b\n{lines}", **overrides)
