"""What a student was asked to do: which lesson, on which data, and whether as homework.

A homework link packs all its settings into one value, `homework`, so that no control changes them.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import parse_qsl, urlencode

from regress_core import InputError
from regress_lab.lessons.content import Lesson, Step, lesson_files, read_lesson
from regress_lab.lessons.own_rows import own_rows, student_key
from regress_lab.lessons.record import Row, record_rows
from regress_lab.lessons.sheet import Sheet
from regress_lab.studies.progress import Watcher, unwatched
from regress_lab.studies.study import Source, Study
from regress_lab.tables.samples import catalogue
from regress_lab.views.data_choices import open_sample, visit_of
from regress_lab.views.link import Link
from regress_lab.wording import quoted

# The settings that decide the rows. Steps set the folds, so those are not among them.
ROW_KEYS = (
    *("data", "rows", "noise", "points", "outlier_points", "seed", "target", "drop"),
    *("categories", "log", "split", "by", "test", "typos", "without"),
)
# `show` comes last, so a link that was cut short is known by the lack of it.
_HOMEWORK_KEYS = ("name", "lesson", "steps", *ROW_KEYS, "show")


@dataclass(frozen=True)
class Assignment:
    """Practice is on the rows that everyone has, and homework on each student's own."""

    settings: Mapping[str, str]
    is_homework: bool = False

    @classmethod
    def of(cls, chosen: Mapping[str, str]) -> Self:
        if "homework" in chosen:
            return cls(dict(parse_qsl(chosen["homework"])), True)
        settings = {key: chosen[key] for key in ("lesson", *ROW_KEYS) if key in chosen}
        sample = catalogue().get(settings.get("data", ""))
        for key in {"points", "outlier_points"} - {sample and sample.drawn_in}:
            settings.pop(key, None)  # a drawing stays in the link while other data is in use
        return cls({"lesson": "1"} | settings)

    def as_homework(self, name: str, steps: list[str], shows_answers: bool) -> Self:
        given = {"name": name.strip(), "steps": ",".join(steps), "show": str(int(shows_answers))}
        settings = {**self.settings, **given}
        return type(self)({key: settings[key] for key in _HOMEWORK_KEYS if settings.get(key)}, True)

    def address(self, student: str = "") -> str:
        settings = {"homework": urlencode(self.settings)} if self.is_homework else self.settings
        return "/lessons?" + urlencode({**settings, **({"student": student} if student else {})})

    @property
    def name(self) -> str:
        return self.settings.get("name", "Homework")

    @property
    def shows_answers(self) -> bool:
        return not self.is_homework or self.settings.get("show") == "1"

    @property
    def number(self) -> int:
        numbers = {str(number): number for number in lesson_files()}
        if (wanted := self.settings.get("lesson", "").strip()) not in numbers:
            raise self._misfit(f"There is no lesson {quoted(wanted)}.")
        return numbers[wanted]

    @property
    def lesson(self) -> Lesson:
        return read_lesson(lesson_files()[self.number])

    @property
    def data(self) -> str:
        return self.settings.get("data", self.lesson.data).strip().casefold()

    @property
    def steps(self) -> list[Step]:
        steps = self.lesson.steps
        wanted = self.settings["steps"].split(",") if "steps" in self.settings else []
        if lacking := {*wanted} - {step.id for step in steps}:
            raise self._misfit(f"Lesson {self.number} has no step {quoted(min(lacking))}.")
        return [step for step in steps if step.id in wanted or not wanted]

    def source(self, student: str = "", watcher: Watcher = unwatched) -> Source:
        """The table, opening on the assignment's settings."""
        if self.is_homework and self.settings.get("show") not in ("0", "1"):
            raise self._misfit("Its end is missing.")
        link, samples = Link(), catalogue()
        link.follow({key: text for key, text in self.settings.items() if key in ROW_KEYS})
        if self.data not in samples:
            raise self._misfit(f"There is no dataset {quoted(self.data)} here.")
        source = open_sample(link, samples[self.data], watcher)
        source = replace(source, defaults=visit_of(link, source).choices.settings)
        if link.notices:
            raise self._misfit(link.notices[0].partition(" The usual")[0])
        if not student:
            return source
        # Every setting counts, so a link that shows the answers shows them for other rows.
        seed = urlencode([*sorted(self.settings.items()), ("student", student_key(student))])
        return own_rows(source, hashlib.sha256(seed.encode()).digest())

    def study(self, student: str = "") -> Study:
        return visit_of(Link(), self.source(student)).study

    def record(self, sheet: Sheet, own: Study, student: str = "") -> list[Row]:
        """The link holds the ID too, where a spreadsheet will not rewrite it as a number."""
        whose = {"student": student, "link": self.address(student)}
        rows = record_rows(sheet, own, self.number, self.lesson, self.steps)
        return [row | whose for row in rows]

    def file_name(self, student: str = "") -> str:
        name = f"{self.name} {student}" if self.is_homework else f"lesson {self.number}"
        return re.sub(r"\W+", "-", f"{name} answers").strip("-") + ".csv"

    def _misfit(self, cause: str) -> InputError:
        return InputError(
            f"The {'homework ' * self.is_homework}link cannot be used. {cause} Check that the "
            "link is whole, and that the course folder is as it was when the link was made."
        )
