"""Starting a lesson's second sitting in a new kernel."""

import contextlib
import io
from typing import Any

from manasci._errors import InputError
from manasci.classroom._course.data import lesson_folders
from manasci.classroom._course.lessons import (
    Lesson,
    choose_lessons,
    has_tag,
    lessons_in,
    shipped_notebooks,
)

_EXERCISE_TAGS = ("solution", "answer", "check")


def catch_up(lesson: int | str, variables: dict[str, Any]) -> None:
    """Quietly run the code of a lesson's first sitting, without its figures and exercises.

    The first sitting ends at the cell that is tagged `second-sitting`. The code comes from the
    package's own copy of the lesson. If the package has no such lesson in two sittings, it comes
    from the notebook's folder or its workspace.

    Args:
        lesson: The lesson's number or name.
        variables: The notebook's variables, from `globals()`, to which the sitting's are added.

    Raises:
        InputError: If no lesson in two sittings matches, or if several do.
    """
    for cell in _in_two_sittings(str(lesson)).read().cells:
        if has_tag(cell, "second-sitting"):
            return
        is_exercise = any(has_tag(cell, tag) for tag in _EXERCISE_TAGS)
        is_figure = "alt" in cell.metadata.get("manasci", {})
        if cell.cell_type == "code" and not is_exercise and not is_figure:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(cell.source, variables)


def _in_two_sittings(wanted: str) -> Lesson:
    for folder in (shipped_notebooks(), *lesson_folders()):
        try:
            matches = choose_lessons(lessons_in(folder), [wanted])
        except InputError:  # The lesson may be in the next folder.
            continue
        found = [
            lesson
            for lesson in matches
            if any(has_tag(cell, "second-sitting") for cell in lesson.read().cells)
        ]
        if len(found) > 1:
            names = ", ".join(lesson.name for lesson in found)
            raise InputError(f"More than one lesson matches {wanted!r}. Name one of: {names}.")
        if found:
            return found[0]
    raise InputError(
        f"Found no lesson {wanted!r} with a cell tagged `second-sitting`. "
        "Run the cells above this one instead."
    )
