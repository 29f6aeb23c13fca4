"""The view of /smooth: a curve through all the rows, with its bands, following the smoothness."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from regress_core import InputError
from regress_lab.charts.smooth import MOST_DRAWN, slope_scene, smooth_scene
from regress_lab.player.chart import Chart
from regress_lab.player.figure import LiveFigure, Note, Part, Slider
from regress_lab.player.markup import plain
from regress_lab.player.text import code, sentence, words
from regress_lab.smoothing.groups import MOST_GROUPS, Groups, smooth_groups
from regress_lab.smoothing.job import Smooth
from regress_lab.studies.columns import opening_variable
from regress_lab.studies.study import Study, remembered
from regress_lab.views.blocks import Control, Controls, View
from regress_lab.views.comments import caption
from regress_lab.views.knob import stop_of
from regress_lab.views.link import Link, column_spellings
from regress_lab.wording import counted, exactly

STEPS = [float(f"{2 ** (step / 4):.2g}") for step in range(-16, 17)]
BEST = STEPS.index(1)
SMOOTHNESS = Slider(
    "smoothness", "Smoothness (validation chooses 1)", STEPS, list(map(exactly, STEPS)), 1.0
)
_COMMENTS = (
    "**Rougher than validation suggests.** The curve follows some of the noise.",
    "**Close to the best smoothness.** The 95% band shows how far the curve might move with "
    "another sample of rows.",
    "**Smoother than validation suggests.** Real bends may be lost, so the true curve may lie "
    "outside the band.",
)


@dataclass(frozen=True)
class Smoothing:
    """What a link chooses. The groups are fitted only when asked for."""

    controls: Controls
    groups: Callable[[], Groups]
    prediction: bool
    slope: bool

    def at(self, link: Link) -> Smooth:
        stop = stop_of(link, SMOOTHNESS)
        return Smooth(self.groups(), STEPS[stop], self.prediction, self.slope)


def about_all_rows(study: Study) -> str:
    table = study.source.table
    return f"**{plain(table.name)}**: {counted(len(table.frame), 'row')}, all used for the curve"


def smooth_view(link: Link, study: Study) -> View:
    chosen = choose_smoothing(link, study)
    yield chosen.controls
    key = (
        _draw,
        *(each.choice.value for each in (*chosen.controls.shown, *chosen.controls.options)),
    )
    yield study.remember(key, partial(_draw, chosen), "Smoothing")


def choose_smoothing(link: Link, study: Study) -> Smoothing:
    spell, (numbers, axes, few_valued) = column_spellings(study.source), _columns(study)
    y = link.one_of(
        "y", numbers, study.dataset.target if study.dataset.target in numbers else numbers[0], spell
    )
    others = [name for name in axes if name != y.value]
    if not others:
        raise InputError(
            "A smooth needs a second column of numbers or dates. Choose another table."
        )
    usual = [name for name in (opening_variable(study), *study.names, *others) if name in others]
    x = link.one_of("x", others, usual[0], spell)
    groupings = [None, *(name for name in few_valued if name not in (x.value, y.value))]
    by = link.one_of("group", groupings, None, spell)
    resist, prediction, slope = (
        link.flag("resist", True),
        link.flag("prediction"),
        link.flag("slope"),
    )
    shown = [
        Control("list", y, "Smooth", resets=["smoothness"]),
        Control("list", x, "Against", resets=["smoothness"]),
        Control(
            "list",
            by,
            "A curve for each",
            lambda name: name or "None",
            resets=["smoothness"],
            help=f"A column with at most {MOST_GROUPS} different values.",
        ),
    ]
    options = [
        Control(
            "toggle", prediction, "Prediction band", help="About 95% of new rows should fall in it."
        ),
        Control("toggle", slope, "Slope", help="How fast the curve rises, with its own band."),
        Control(
            "toggle",
            resist,
            "Resist outliers",
            help="Give no weight to rows that lie far outside the noise around them.",
        ),
    ]
    groups = cache(partial(_groups, study, x.value, y.value, by.value, resist.value))
    return Smoothing(Controls(shown, options), groups, prediction.value, slope.value)


@remembered("Looking at the columns")
def _columns(study: Study) -> tuple[list[str], list[str], list[str]]:
    """Those that can be y, x and the groups."""
    frame = study.source.table.frame
    kinds = {name: dtype.kind for name, dtype in frame.dtypes.items()}
    return (
        [name for name in kinds if kinds[name] in "biuf"],
        [name for name in kinds if kinds[name] in "biufM"],
        [
            name
            for name, column in frame.items()
            if column[:1000].nunique() <= MOST_GROUPS and 0 < column.nunique() <= MOST_GROUPS
        ],
    )


@remembered("Smoothing")
def _groups(study: Study, x: str, y: str, by: str | None, robust: bool) -> Groups:
    return smooth_groups(study.source.table, x, y, by, robust, study.dataset.settings.logged)


def _draw(chosen: Smoothing) -> LiveFigure:
    groups = chosen.groups()
    paths = [each.bands_path(groups.grid(each), STEPS) for _, each in groups.smoothed]
    scene = smooth_scene(groups, paths, BEST, chosen.prediction)
    parts: list[Part] = [SMOOTHNESS, Chart.of("smooth_fit", scene, "The smooth, over its rows")]
    if chosen.slope:
        parts.append(Chart.of("smooth_slope", slope_scene(groups, paths, BEST), "The slope"))
    methods = [Smooth(groups, step, chosen.prediction, chosen.slope).method for step in STEPS]
    parts += [
        sentence(_COMMENTS, [(step > 0.65) + (step > 1.3) for step in STEPS]),
        *caption(*map(plain, groups.notes), *_notes(groups)),
        Note("The method, to paste", "header"),
        code("{method}", method=words(methods)),
    ]
    return LiveFigure(parts, SMOOTHNESS)


def _notes(groups: Groups) -> list[str]:
    notes = []
    if count := sum(int(group.discounted.sum()) for group in groups.each):
        notes.append(
            f"Crosses mark {counted(count, 'row')} that the smooth treats as outliers. "
            "Any beyond the axis are drawn at its edge."
        )
    if sum(len(group.rows) for group in groups.each) > MOST_DRAWN:
        notes.append(f"About {MOST_DRAWN:,} rows are drawn here. The curve and the files use all.")
    return notes
