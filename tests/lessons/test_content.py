import re
from typing import get_args

import pytest

from regress_core import InputError
from regress_lab.lessons.content import Start, Step, ViewName, lesson_files, read_lesson
from regress_lab.lessons.quantities import ANSWERS, WORDS, Case
from regress_lab.locations import APP_FOLDER
from regress_lab.studies.layers import ALL_LAYERS

GUIDE = (APP_FOLDER / "docs" / "writing-lessons.md").read_text(encoding="utf-8")
LESSON = re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1]
STEP = LESSON[LESSON.index("[[step]]") :]


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setenv("REGRESS_LAB_COURSE", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("number", [1, 2])
def test_every_step_has_all_its_parts(number):
    for step in read_lesson(lesson_files()[number]).steps:
        assert step.idea and step.guess and step.views and step.shows and step.exercises


def test_the_guide_names_everything_that_a_file_can():
    names = [*WORDS, *ANSWERS, *Case.model_fields, *Start.model_fields, *get_args(ViewName)]
    names += [*ALL_LAYERS, *Step.model_fields.keys() - {"exercises"}]
    assert [name for name in names if f"`{name}`" not in GUIDE] == []


def test_the_courses_files_replace_and_add_lessons(course):
    (course / "lesson1.toml").write_bytes(LESSON.replace("\n", "\r\n").encode("utf-8-sig"))
    (course / "lesson3.toml").write_text(LESSON, encoding="utf-8")
    titles = [read_lesson(path).title for path in lesson_files().values()]
    assert titles == ["Mine", "Locally weighted regression", "Mine"]


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("hint =", "hnit =", "step 1 (large-k), exercise 1, hnit"),
        ('["knn"]', '["kNN"]', "step 1 (large-k), views 1: Input should be 'scatter'"),
        ('["knn"]', '["knn", "lwr"]', "(large-k): the views “knn” and “lwr” need a step each"),
        ("{ k = 30 }", "{ k = 0 }", "step 1 (large-k), start, k"),
        ("{{variable}}", "{{varaible}}", "question: there is no quantity “varaible”"),
        ("error k=30", "error k=many", "step 1 (large-k), exercise 1, answer: in “"),
        ("error k=30", "error n=30", "n: Extra inputs"),
        ('"validation_error k=30"', '"target"', "quoted, but not asked for"),
        ("answer =", "right =", "exercise 1: give either"),
        ('"concrete"', '"cement"', "data: there is no dataset “cement”"),
        ('title = "Mine"', "title = Mine", "line 1"),
        ("[[step]]", "[step]", "step: Input should be"),
        (STEP, "", "step: Field required"),
        (STEP, STEP + STEP, "steps 1 and 2 have the same id"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_names_its_place(course, good, bad, message):
    path = course / "lesson1.toml"
    path.write_text(LESSON.replace(good, bad, 1), encoding="utf-8")
    with pytest.raises(InputError, match=f"^lesson1.toml.*{re.escape(message)}"):
        read_lesson(path)


def test_another_encoding_is_named(course):
    (course / "lesson1.toml").write_text(LESSON, encoding="utf-16")
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_lesson(course / "lesson1.toml")
