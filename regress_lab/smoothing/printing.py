"""The figure for a paper, drawn by matplotlib."""

import io
import threading
import warnings
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from regress_core import InputError
from regress_core.engine import Bands, check_choice
from regress_lab.smoothing import look
from regress_lab.smoothing.groups import Groups
from regress_lab.smoothing.method import slope_label

FORMATS = ("svg", "png", "pdf")
SIZES = 5.0, 50.0  # cm
DPI = 300
MOST_VECTOR_ROWS = 5000  # more become one picture inside the file, which otherwise opens slowly
_FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Microsoft YaHei", "Hiragino Sans", "Malgun Gothic")
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a name is a dollar
    "svg.fonttype": "none",  # text stays editable
    "svg.hashsalt": "regress-lab",
    "pdf.fonttype": 42,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "date.converter": "concise",
}
_drawing = threading.Lock()  # matplotlib's settings are shared by all threads


@dataclass(frozen=True)
class PageLayout:
    """A label of None is the column's name. Sizes are in centimetres."""

    title: str = ""
    x_label: str | None = None
    y_label: str | None = None
    width: float = 16.0
    height: float = 10.0

    def __post_init__(self) -> None:
        for name, size in ("width", self.width), ("height", self.height):
            if not isinstance(size, Real) or not SIZES[0] <= size <= SIZES[1]:
                raise InputError(
                    f"The {name} is {size!r}. Choose from {SIZES[0]:g} to {SIZES[1]:g} cm."
                )


def print_figure(
    groups: Groups, bands: list[Bands], prediction: bool, slope: bool, kind: str, layout: PageLayout
) -> bytes:
    check_choice(kind, "The figure's format", FORMATS)
    from matplotlib import font_manager, style
    from matplotlib.figure import Figure

    installed = set(font_manager.get_font_names())
    fonts = {"font.family": [*(name for name in _FONTS if name in installed), "sans-serif"]}
    with _drawing, style.context(["default", _STYLE | fonts]), warnings.catch_warnings():
        if kind == "svg":  # its viewer brings the fonts
            warnings.filterwarnings("ignore", "Glyph")
        figure = Figure((layout.width / 2.54, layout.height / 2.54), layout="constrained")
        panels = figure.subplots(
            1 + slope, sharex=True, squeeze=False, height_ratios=[2, 1][: 1 + slope]
        )[:, 0]
        handles = _draw(panels, groups, bands, prediction)
        _label(panels, groups, layout)
        _legend(figure, handles, groups.by)
        undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
        figure.savefig(file := io.BytesIO(), format=kind, dpi=DPI, metadata=undated)
    return file.getvalue()


def _draw(panels: Any, groups: Groups, bands: list[Bands], prediction: bool) -> list[Any]:
    """Returns the legend's entries, as pairs of a handle and a label."""
    main, across, up = panels[0], groups.x.to_user, groups.y.to_user
    limits, curves = look.y_limits(groups, bands, prediction), iter(bands)
    count = sum(len(group.rows) for group in groups.each)
    thinning = min(1, (400 / count) ** 0.25)
    dots = {"ms": 3.2 * thinning, "mew": 0, "alpha": 0.5 * thinning}
    flat = {"ls": "", "rasterized": count > MOST_VECTOR_ROWS}
    entries = []
    for place, group in enumerate(groups.each):
        colour, out = look.colour(place), group.discounted
        x, y = across(group.x), group.y
        handle = main.plot(x[~out], up(y[~out]), marker="o", color=colour, **dots, **flat)
        marked = up(look.within(y, limits))
        sides = {"^": y > limits[1], "v": y < limits[0], "x": (limits[0] <= y) & (y <= limits[1])}
        for marker, side in sides.items():
            main.plot(
                x[out & side],
                marked[out & side],
                marker=marker,
                color=colour,
                ms=5,
                mfc="none",
                **flat,
            )
        if group.smoother:
            curve = next(curves)
            at, shade = across(curve.x), {"color": colour, "lw": 0, "zorder": 2.5}
            line = {
                "color": colour,
                "lw": 1.6,
                "ls": "--" if look.is_dashed(place) else "-",
                "zorder": 3,
            }
            if prediction:
                low, high = up(curve.prediction_low), up(curve.prediction_high)
                main.fill_between(at, low, high, alpha=0.09, **shade)
            main.fill_between(at, up(curve.low), up(curve.high), alpha=0.25, **shade)
            handle = main.plot(at, up(curve.fit), **line)
            for panel in panels[1:]:
                panel.fill_between(at, curve.slope_low, curve.slope_high, alpha=0.25, **shade)
                panel.plot(at, curve.slope, **line)
        entries += [(handle[0], group.name)] * bool(groups.by)
    heights = np.concatenate([group.y[group.discounted] for group in groups.each])
    beyond = f"{look.DISCOUNTED}, off the scale"
    for marker, label, is_used in (
        ("x", look.DISCOUNTED, (limits[0] <= heights) & (heights <= limits[1])),
        ("^", beyond, heights > limits[1]),
        ("v", beyond, heights < limits[0]),
    ):
        if is_used.any():
            entries.append((main.plot([], [], marker, color="0.3", ms=5, mfc="none")[0], label))
    for axis, variable, scale in (
        (main.xaxis, groups.x, main.set_xscale),
        (main.yaxis, groups.y, main.set_yscale),
    ):
        if variable.log:
            scale("log")
            _plain_log_ticks(axis)
    main.set_ylim(up(limits))
    for panel in panels[1:]:
        panel.axhline(0, color="0.4", lw=0.6)
        panel.set_ylim(look.slope_limits(bands))
    return entries


def _plain_log_ticks(axis: Any) -> None:
    """The usual labels are formulas, which are turned off."""
    from matplotlib.ticker import LogFormatter

    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 0.5)))


def _label(panels: Any, groups: Groups, layout: PageLayout) -> None:
    x_label = groups.x.name if layout.x_label is None else layout.x_label
    y_label = groups.y.name if layout.y_label is None else layout.y_label
    panels[0].set_title(_printable(layout.title), loc="left", wrap=True)
    panels[0].set_ylabel(_printable(y_label), wrap=True)
    panels[-1].set_xlabel(_printable(x_label), wrap=True)
    for panel in panels[1:]:
        panel.set_ylabel(_printable(slope_label(groups).replace(", ", ",\n", 1), 40))


def _legend(figure: Any, entries: list[Any], title: str | None) -> None:
    """Below the chart, where it hides no row, in as many columns as fit."""
    handles, labels = [each[0] for each in entries], [_printable(each[1], 40) for each in entries]
    for columns in range(len(entries), 0, -1):
        legend = figure.legend(
            handles,
            labels,
            title=title and _printable(title, 40),
            loc="outside lower center",
            ncols=columns,
            frameon=False,
            columnspacing=1.2,
            handlelength=1.6,
        )
        if columns == 1 or legend.get_window_extent().width < figure.bbox.width:
            return
        legend.remove()


def _printable(text: object, most: int = 200) -> str:
    """XML cannot hold control characters."""
    shown = "".join(each if each.isprintable() or each == "\n" else " " for each in str(text))
    return shown if len(shown) <= most else shown[: most - 1] + "…"
