"""One screen's sliders and charts, as one file that works offline."""

from collections.abc import Callable
from typing import Any

from regress_core import InputError
from regress_lab.lessons.content import lesson_files, read_lesson
from regress_lab.site.page import render_page, shared_files
from regress_lab.site.parcels import Parcels
from regress_lab.studies.study import Source, Study
from regress_lab.views.blocks import Block, Controls, Panel, controls_in, open_panels
from regress_lab.views.data_choices import visit_of
from regress_lab.views.link import Link
from regress_lab.views.screens import EXPORTED_PAGES, SCREENS, about_rows, screen_of
from regress_lab.views.steps import open_step, step_choice, step_view, uses_the_data
from regress_lab.wording import listed, quoted


def export_page(page: str, link: Link, source: Source) -> str:
    blocks: list[Block]
    about: Callable[[Study], str] = about_rows
    if page == "lessons":
        files = lesson_files()
        lesson = read_lesson(files[link.one_of("lesson", list(files), 1).value])
        step = next(each for each in lesson.steps if each.id == step_choice(link, lesson).value)
        visit = open_step(link, source, step)
        title, names_data = step.title, uses_the_data(step)
        blocks = list(step_view(link, visit, step))
    elif page in SCREENS:
        visit, shown = visit_of(link, source), screen_of(page, link)
        title, about, blocks = shown.title, shown.about, list(shown.view(link, visit))
        names_data = bool(about(visit.study))
    else:
        pages = listed([f"/{name}" for name in EXPORTED_PAGES], len(EXPORTED_PAGES))
        raise InputError(
            f"The page {quoted(page)} cannot be exported; {pages} can. For Predict, download its "
            "report, or run `regress-lab fit` with --report."
        )
    # Without the controls, a reader has to be told what they were set to.
    settings = [each.setting for each in controls_in(blocks) if each.choice.key in link.chosen]
    opened = open_panels(link).value
    blocks = [block for block in blocks if not isinstance(block, Controls)]
    blocks = [block for block in blocks if not isinstance(block, Panel) or block.name in opened]
    values: dict[str, Any] = {"title": title, "blocks": blocks, "settings": settings}
    values |= {"about_rows": about, "study": names_data and visit.study}
    parcels = Parcels()
    screen = parcels.add_screen("screen.html", link, **values)
    plan = {"groups": [{"variants": [{"settings": {}, "screen": screen}]}]}
    return render_page("export.html", title, plan, files=shared_files(), parcels=parcels.scripts)
