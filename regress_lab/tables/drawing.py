"""Points drawn by hand, and the short text in which a link holds them.

The text is the number of points, a dash, and three digits of base 36 for each point, which count
its place on a grid. The last change may follow: a dash and the point that it took away, then a
dash and the point that it put down. Links are stored by users, so this format keeps its meaning.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from regress_core import InputError

Point = tuple[float, float]

SIDE, STEPS_A_UNIT = 10, 20  # x and y run from 0 to 10, in steps of 0.05
FEWEST_POINTS, MOST_POINTS = 3, 200
AXIS = [-0.3, SIDE + 0.3]
_PLACES = SIDE * STEPS_A_UNIT + 1  # along one axis


@dataclass(frozen=True)
class Drawing:
    points: tuple[Point, ...]
    before: tuple[Point, ...] = ()  # the points before the last change, if it was of one point

    @classmethod
    def of(cls, points: Iterable[Sequence[float]], before: Iterable[Sequence[float]] = ()) -> Self:
        """On the grid, and in order, so that equal drawings have one text."""
        now, then = (Counter(map(_on_grid, each)) for each in (points, before))
        is_one_change = max((now - then).total(), (then - now).total()) == 1
        earlier = tuple(sorted(then.elements()))
        return cls(tuple(sorted(now.elements())), earlier if is_one_change else ())

    @property
    def text(self) -> str:
        """
        >>> Drawing.of([(0, 0), (0, 0.5), (10, 10)], before=[(0, 0), (10, 10)]).text
        '3-00000av68--00a'
        """
        now, then = Counter(self.points), Counter(self.before)
        parts = [now, then - now, now - then] if self.before else [now]
        return "-".join([str(now.total()), *("".join(map(_code, p.elements())) for p in parts)])

    @property
    def has_a_curve(self) -> bool:
        return len(self.points) >= FEWEST_POINTS and len({x for x, _ in self.points}) > 1


def read_drawing(text: str) -> tuple[Drawing, int]:
    """A shape by its name, or all that can be read of a text, and how many points could not be."""
    if text in SHAPES:
        return SHAPES[text][1], 0
    count, codes, taken, put, *_ = *text.split("-"), "", "", ""
    points = _points(codes)
    if not re.fullmatch(r"[0-9]{1,6}", count) or not points:
        raise InputError("The link's drawing is damaged, and none of its points can be read.")
    if len(points) > MOST_POINTS:
        raise InputError(
            f"The link's drawing has {len(points):,} points, and the most is {MOST_POINTS}."
        )
    before = Counter(points + _points(taken)) - Counter(_points(put))
    drawing, lost = Drawing.of(points, before.elements()), max(int(count) - len(points), 0)
    if not drawing.has_a_curve:
        raise InputError(
            f"The link's drawing gives no curve. That needs {FEWEST_POINTS} points or more, "
            "which do not all have the same x."
        )
    return drawing, lost


def _on_grid(point: Sequence[float]) -> Point:
    x, y = (round(min(max(each, 0), SIDE) * STEPS_A_UNIT) / STEPS_A_UNIT for each in point)
    return x, y


def _code(point: Point) -> str:
    x, y = (round(each * STEPS_A_UNIT) for each in point)
    return np.base_repr(x * _PLACES + y, 36).lower().zfill(3)


def _points(codes: str) -> list[Point]:
    threes = (codes[at : at + 3] for at in range(0, len(codes), 3))
    places = (
        divmod(int(code, 36), _PLACES) for code in threes if re.fullmatch("[0-9a-z]{3}", code)
    )
    return [(x / STEPS_A_UNIT, y / STEPS_A_UNIT) for x, y in places if x < _PLACES]


def _shapes() -> dict[str, tuple[str, Drawing]]:
    # The scatter is written out, since a link that names a shape must always get the same points.
    x = np.array([4, 9, 12, 17, 20, 23, 29, 32, 37, 40, 44, 47, 50, 53, 57, 61, 64, 69, 72, 77, 80,
                  83, 89, 92, 96]) / 10  # fmt: skip
    scatter = np.array([2, -5, 4, -1, 7, -6, 1, -3, 6, -7, 3, -2, 0, 5, -4, -6, 4, 7, -3, 1, -7, 5,
                        -1, -4, 4]) / 10  # fmt: skip
    hill = np.c_[x, 0.5 + 4.2 * np.sin(x / 3.3) + scatter / 2]
    with_outlier = np.where(x[:, None] == 5, [5, 9.5], hill)
    return {
        "wave": ("A wave", Drawing.of(np.c_[x, 5 + 3 * np.sin(0.8 * x) + 1.5 * scatter])),
        "line": ("A straight line", Drawing.of(np.c_[x, 1.5 + 0.7 * x + scatter])),
        "step": ("A step", Drawing.of(np.c_[x, np.where(x < 5.1, 2.5, 7.5) + scatter])),
        "outlier": ("One outlier", Drawing.of(with_outlier, before=hill[x != 5])),
    }


SHAPES = _shapes()  # each one's label and points, by its name in a link
