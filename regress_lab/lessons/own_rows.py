"""A student's own rows of a table, drawn from their ID alone, so that nothing has to be stored.

A homework is marked by drawing them again, perhaps by a later release. The draw must not change.
"""

import hashlib
import unicodedata
from dataclasses import dataclass, replace

import numpy as np

from regress_core import InputError
from regress_core.engine import Floats
from regress_lab.settings import Settings
from regress_lab.studies.study import Source
from regress_lab.tables.drawing import SIDE, STEPS_A_UNIT, Drawing, read_drawing
from regress_lab.tables.generators import Recipe
from regress_lab.tables.table import Table

LONGEST_ID = 64
_FEWEST_ROWS = 10


def student_key(typed: str) -> str:
    """What all spellings of one ID share. Spreadsheets and people both drop leading zeros.

    >>> student_key(" AB 012"), student_key("00731"), student_key("000")
    ('ab012', '731', '0')
    """
    text = unicodedata.normalize("NFKC", typed).casefold()
    key = "".join(each for each in text if each.isprintable() and each != " ")
    if not any(map(str.isalnum, key)) or len(typed) > LONGEST_ID:
        raise InputError(f"Type your student ID, in up to {LONGEST_ID} letters and digits.")
    return key.lstrip("0") or "0"


@dataclass(frozen=True, eq=False, kw_only=True)
class OwnRows(Source):
    whole: Source
    seed: bytes


def own_rows(source: Source, seed: bytes) -> OwnRows:
    """From 40% to 70% of the rows, in their order, so that even their number is the student's."""
    settings = source.defaults
    if source.sample and source.sample.drawn_in and source.recipe:
        recipe = Recipe(points=_moved(read_drawing(source.recipe.points)[0], seed).text)
        moved = Source.of_sample(replace(source.sample, recipe=recipe), source.watcher)
        own = replace(moved, defaults=settings, key=(moved.key, seed))
    else:
        key = source.key, settings, seed
        table = source.cache.get((key, own_rows), lambda: _drawn(source.table, settings, seed))
        own = replace(source, table=table, defaults=replace(settings, rows_left_out=()), key=key)
    return OwnRows(**vars(own), whole=source, seed=seed)


def _uniform(seed: bytes, count: int) -> Floats:
    """By a hash, since NumPy does not promise the same random numbers in every version."""
    return np.frombuffer(hashlib.shake_256(seed).digest(4 * count), "<u4") / 2**32


def _drawn(table: Table, settings: Settings, seed: bytes) -> Table:
    rows = np.delete(np.arange(len(table.frame)), [each - 1 for each in settings.rows_left_out])
    numbers = _uniform(seed, 1 + len(rows))
    count = max(round(len(rows) * (0.4 + 0.3 * numbers[0])), _FEWEST_ROWS)
    kept = np.sort(rows[np.argsort(numbers[1:], kind="stable")[:count]])
    drawn = replace(
        table,
        frame=table.frame.iloc[kept].reset_index(drop=True),
        name=f"{table.name} (your rows)",
        is_test=None if table.is_test is None else table.is_test[kept],
    )
    vars(drawn)["suggestions"] = table.suggestions  # every student has the same variables
    return drawn


def _moved(drawing: Drawing, seed: bytes) -> Drawing:
    """Each drawn point is there for a reason, so all are kept, and move up or down together."""
    heights = [y for _, y in drawing.points + drawing.before]
    by = round(_uniform(seed, 1)[0] * (SIDE - np.ptp(heights)) * STEPS_A_UNIT) / STEPS_A_UNIT
    by -= min(heights)
    return Drawing.of(
        *([(x, y + by) for x, y in each] for each in (drawing.points, drawing.before))
    )
