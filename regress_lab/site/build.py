"""The lessons and the explorers as a folder of files that any web server can hold."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from regress_core import InputError
from regress_lab.lessons.content import Lesson, Step, lesson_files, read_lesson
from regress_lab.lessons.placeholders import pattern
from regress_lab.lessons.record import COLUMNS, record_rows
from regress_lab.lessons.sheet import Sheet, fingerprint
from regress_lab.site.page import render_page, shared_files
from regress_lab.site.parcels import Parcels
from regress_lab.site.variants import Drawn, variants
from regress_lab.studies.progress import unwatched
from regress_lab.studies.study import Source
from regress_lab.tables.samples import catalogue
from regress_lab.views.data_choices import CURVE_SAMPLE, SHORTCUTS, open_sample, visit_of
from regress_lab.views.hero import HEADLINE, INVITATION
from regress_lab.views.homework import Assignment
from regress_lab.views.link import Link
from regress_lab.views.screens import SCREENS, TOPICS
from regress_lab.views.step_text import Question, step_text
from regress_lab.views.steps import open_step, step_view, uses_the_data
from regress_lab.wording import listed

_EXPLORERS = {"knn": "k-NN", "lwr": "LWR"}


class Site:
    """`fixed` are a link's settings that hold on every screen. `tell` hears of what is left out."""

    def __init__(self, fixed: Mapping[str, str], tell: Callable[[str], None]) -> None:
        self._fixed, self._tell, self._parcels = fixed, tell, Parcels()
        self._lessons = {number: read_lesson(path) for number, path in lesson_files().items()}
        self._sources: dict[str, Source] = {}
        for name, sample in catalogue().items():
            if name == "drawn":  # each new point needs a new fit, and so a server
                continue
            try:
                self._sources[name] = open_sample(Link(dict(fixed)), sample, unwatched)
            except InputError as error:
                tell(f"{sample.title} is left out. {error}")

    @property
    def _first(self) -> Source:
        return next(iter(self._sources.values()))

    @property
    def _opening(self) -> str:
        """The dataset that the menu leads to. A link that names none keeps meaning the first."""
        return CURVE_SAMPLE if CURVE_SAMPLE in self._sources else next(iter(self._sources))

    @property
    def datasets(self) -> str:
        return listed([source.table.name for source in self._sources.values()], len(self._sources))

    def pages(self) -> dict[str, Callable[[], str]]:
        """Each page's file, and the work that gives its HTML."""
        lessons = {f"lesson-{n}.html": partial(self._lesson, n) for n in self._lessons}
        explorers = {f"{name}.html": partial(self._explorer, name) for name in _EXPLORERS}
        return {"index.html": self._home, **lessons, **explorers, "validation.html": self._topics}

    def assets(self) -> dict[str, str]:
        """The files that the pages made so far need."""
        parcels = {f"{name}.js": script for name, script in self._parcels.scripts.items()}
        return {f"assets/{name}": text for name, text in (shared_files() | parcels).items()}

    def _page(self, file: str, title: str, plan: dict[str, Any]) -> str:
        menu = {f"lesson-{number}.html": f"Lesson {number}" for number in self._lessons}
        menu |= {f"{name}.html?data={self._opening}": label for name, label in _EXPLORERS.items()}
        menu["validation.html"] = "Validation"
        return render_page("site.html", title, plan, menu=menu, current=file)

    def _home(self) -> str:
        link = Link(dict(self._fixed))
        blocks = list(SCREENS["home"].view(link, visit_of(link, self._first)))
        values: dict[str, Any] = {
            "title": HEADLINE,
            "invitation": INVITATION,
            "lessons": self._lessons,
            "data": self._opening,
        }
        screen = self._parcels.add_screen("home.html", link, blocks=blocks, **values)
        plan = {"groups": [{"variants": [{"settings": {}, "screen": screen}]}]}
        return self._page("index.html", "Home", plan)

    def _explorer(self, page: str) -> str:
        titles = {name: source.table.name for name, source in self._sources.items()}
        shortcuts = {name: titles[name] for name in SHORTCUTS if name in titles}

        def draw(name: str, link: Link) -> Drawn:
            visit, screen = visit_of(link, self._sources[name]), SCREENS[page]
            values = {"title": screen.title, "study": visit.study, "group": name}
            values |= {"datasets": titles, "shortcuts": shortcuts}
            return Drawn(list(screen.view(link, visit)), values)

        groups = []
        for name, title in titles.items():
            try:
                screens = variants(self._parcels, "screen.html", self._fixed, partial(draw, name))
                groups.append({"name": name, "variants": screens})
            except InputError as error:
                self._tell(f"{title} is left out of {page}.html. {error}")
        return self._page(f"{page}.html", _EXPLORERS[page], {"by": "data", "groups": groups})

    def _topics(self) -> str:
        labels = {name: label for name, (label, _) in TOPICS.items() if name != "all"}

        def draw(name: str, link: Link) -> Drawn:
            visit, screen = visit_of(link, self._sources[self._opening]), TOPICS[name][1]
            study = visit.study if screen.about(visit.study) else None
            values = {"title": screen.title, "study": study, "group": name, "topics": labels}
            return Drawn(list(screen.view(link, visit)), values)

        groups = [
            {
                "name": name,
                "variants": variants(
                    self._parcels, "screen.html", self._fixed, partial(draw, name)
                ),
            }
            for name in labels
        ]
        return self._page("validation.html", "Validation", {"by": "topic", "groups": groups})

    def _lesson(self, number: int) -> str:
        lesson = self._lessons[number]
        source = self._sources.get(lesson.data)
        if source is None:
            source = self._first
            self._tell(f"Lesson {number} uses {source.table.name} in place of its own data.")
        steps, has_one = [], len(source.study().names) == 1
        for step in lesson.steps:
            needed = step.data or (step.data_if_one_variable if has_one else None)
            if needed is None or needed in self._sources:
                steps.append(step)
            else:
                self._tell(f"Lesson {number} lacks its step “{step.title}”, which needs {needed}.")
        groups = [
            {
                "name": step.id,
                "number": lesson.steps.index(step) + 1,
                "variants": variants(
                    self._parcels,
                    "step.html",
                    self._fixed,
                    partial(self._step, number, source, steps, step),
                ),
            }
            for step in steps
        ]
        plan = {"by": "step", "groups": groups, "sheet": self._sheet(number, lesson, source)}
        return self._page(f"lesson-{number}.html", f"Lesson {number}", plan)

    def _step(
        self, number: int, source: Source, steps: list[Step], step: Step, link: Link
    ) -> Drawn:
        visit = open_step(link, source, step)
        text = step_text(step, visit.study, source)
        blocks = list(step_view(link, visit, step))
        values = {
            "title": step.title,
            "study": visit.study if uses_the_data(step) else None,
            "text": text,
            "lesson": self._lessons[number],
            "next_lesson": number + 1 if number + 1 in self._lessons else None,
            "steps": steps,
            "step": step,
        }
        sliders = [each.sliders for each in text.questions if isinstance(each, Question)]
        return Drawn(blocks, values, list(filter(None, sliders)))

    def _sheet(self, number: int, lesson: Lesson, source: Source) -> dict[str, Any]:
        """The answer record, blank, and what exercises.js needs to fill it in."""
        name = next(name for name, each in self._sources.items() if each is source)
        practice = Assignment.of({**self._fixed, "lesson": str(number), "data": name})
        own = visit_of(Link(dict(self._fixed)), source).study
        rows = record_rows(Sheet(), own, number, lesson, lesson.steps)
        return {
            "fingerprint": fingerprint(own),
            "file": f"lesson-{number}-answers.csv",
            "columns": COLUMNS,
            "rows": [
                row | {"student": "", "link": practice.address(), "saved": ""} for row in rows
            ],
            "guesses": [step.code() for step in lesson.steps],
            "firstKey": f"{source.table.name} {self._fixed.get('seed', '')} {number}",
            "patterns": {
                step.code(each): pattern(each.question)
                for step in lesson.steps
                for each in step.exercises
            },
        }
