"""What the build does not check about the built-in lessons."""

import runpy
from itertools import pairwise

import pytest

from solverlab_site.lessons.course import BUILT_IN, lesson_files, read_course
from solverlab_site.lessons.markup import is_fence
from solverlab_site.lessons.mistakes import Mistakes

LESSONS = read_course(None, Mistakes()).lessons
PROGRAMS = [
    pytest.param(code.content, after, id=name)
    for name, lesson in LESSONS.items()
    for code, after in pairwise(node for block in lesson.blocks for node in block.walk())
    if is_fence(code, "python")
]


def test_every_lesson_is_in_the_course():
    assert LESSONS.keys() == lesson_files(BUILT_IN).keys()


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_a_question_a_prediction_and_two_or_three_exercises(name):
    lesson = LESSONS[name]
    boxes = [block.info.split()[0] for block in lesson.blocks if block.type == "container_box"]
    assert lesson.summary.children[0].content.endswith("?")
    assert "predict" in boxes
    assert boxes.count("exercise") in {2, 3}


@pytest.mark.parametrize(("program", "output"), PROGRAMS)
def test_a_program_prints_what_its_lesson_says(program, output, tmp_path, capsys):
    (tmp_path / "program.py").write_text(program)
    runpy.run_path(str(tmp_path / "program.py"))
    assert is_fence(output, "text")
    assert capsys.readouterr().out == output.content
