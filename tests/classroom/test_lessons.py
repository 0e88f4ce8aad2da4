import pytest

from manasci import InputError
from manasci.classroom import Lesson, choose_lessons, lessons_in


@pytest.fixture
def lessons(tmp_path):
    for name in ("10-last", "02-second-look", "01-first-look", "01-first-look-Copy1", "Untitled"):
        (tmp_path / f"{name}.ipynb").touch()
    return lessons_in(tmp_path)


def test_scratch_notebooks_are_not_lessons(lessons):
    assert [lesson.name for lesson in lessons] == ["01-first-look", "02-second-look", "10-last"]


@pytest.mark.parametrize(
    "text", ["2", "02", " 2", "Second", "02-second-look", "notebooks/02-second-look.ipynb"]
)
def test_chosen_by_number_or_name(lessons, text):
    assert choose_lessons(lessons, [text, text]) == [lessons[1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [("3", "no lesson '3'"), ("0", "no lesson"), ("x", "no lesson"), ("look", "More than one")],
)
def test_a_bad_choice_lists_the_lessons(lessons, text, message):
    with pytest.raises(InputError, match=f"{message}.*01-first-look, 02-second-look"):
        choose_lessons(lessons, [text])


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b'{"cells": [', b"\xff\xfe", b'{"nbformat": 4, "metadata": {}, "cells": [{}]}'],
)
def test_a_damaged_notebook_is_named(tmp_path, content):
    (path := tmp_path / "01-x.ipynb").write_bytes(content)
    with pytest.raises(InputError, match=r"01-x\.ipynb is not a valid notebook"):
        Lesson(1, path).read()
