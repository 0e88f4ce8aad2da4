"""The notebooks are committed with their outputs, so that they can be read as they are."""

import pytest

from manasci.classroom import has_tag, lessons_in
from tests.lessons.refresh import COMMAND, README_FIGURES, ROOT, checksum, readme_figure

LESSONS = lessons_in(ROOT / "notebooks")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_the_outputs_are_those_of_the_present_code(lesson):
    notebook = lesson.read()
    stale = f"Its outputs are stale. Run `{COMMAND} {lesson.number}`."
    assert notebook.metadata.manasci.get("checksum") == checksum(lesson, notebook), stale
    if lesson.number in README_FIGURES:
        path, figure = readme_figure(lesson, notebook)
        assert path.read_bytes() == figure, stale
    for cell in notebook.cells:
        if has_tag(cell, "check"):
            assert cell.outputs[-1].data["text/plain"].startswith("Right."), cell.id
        for output in cell.get("outputs", ()):
            assert "Warning" not in output.get("text", ""), cell.id
            if "image/png" in output.get("data", ()):
                assert output.metadata["image/png"]["alt"] == output.data["text/plain"], cell.id


def test_a_change_to_code_or_to_an_output_is_noticed():
    lesson = LESSONS[0]
    for key, changed in [("source", "1 + 1"), ("outputs", [])]:
        notebook = lesson.read()
        next(cell for cell in notebook.cells if cell.get("outputs"))[key] = changed
        assert checksum(lesson, notebook) != notebook.metadata.manasci.checksum


def test_they_are_small_enough_to_clone_and_to_show():
    assert sum(lesson.path.stat().st_size for lesson in LESSONS) < 8_000_000
