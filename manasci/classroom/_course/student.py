"""Student copies, derived from the lessons so that there is one source."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from manasci.classroom._course.lessons import (
    has_tag,
    with_cell_ids,
    without_solutions,
    writing_cell,
)

# JupyterLab shows only the first line of a collapsed cell, and Colab only its @title.
_COLLAPSED_TITLE = "# @title Run this cell like any other. Its code would give an answer away."
_FOLDED = (
    "<details><summary>Read on, once you have worked through the cells above</summary>"
    "\n\n{}\n\n</details>"
)
_HOW_TO = (
    "*Run the cells in order, with Shift+Enter. Conclusions are folded under “Read on”. They are "
    "part of the lesson, so open each one after you have read the result for yourself. The "
    "figures' titles are left for you to write.*"
)
_FIGURE_TITLE = re.compile(r'(?<=\.suptitle\()(\s*f?"[^"\n]*")+')
_BLANK_TITLE = '"Your title: what does this figure show?"'


def student_copy(lesson: NotebookNode) -> NotebookNode:
    """Make a copy of a lesson that keeps its secrets.

    Outputs, the text of each `suptitle` and cells tagged `verify` are left out. A `solution` is
    replaced by its prompt, a `finding` is collapsed, a `reveal` is folded, and a `guess` gains a
    cell to write in.

    Args:
        lesson: The master copy, which is not changed.

    Returns:
        The student's notebook. The cells that are theirs to fill in are tagged `answer`.
    """
    notebook = without_solutions(with_cell_ids(lesson))
    cells = []
    for cell in notebook.cells:
        if has_tag(cell, "verify"):
            continue
        if cell.cell_type == "code":
            _prepare_code(cell)
        elif has_tag(cell, "reveal"):
            cell.source = _FOLDED.format(cell.source)
        cells.append(cell)
        if has_tag(cell, "guess"):
            cells.append(writing_cell("Your guess"))
            cells[-1].id = f"{cell.id[:59]}-mine"  # An id has at most 64 characters.
    if any(has_tag(cell, "reveal") for cell in cells):
        # The tag keeps it off web pages, where nothing can be run.
        cells.insert(1, new_markdown_cell(_HOW_TO, id="how-to-use", metadata={"tags": ["widget"]}))
    notebook.cells = cells
    return notebook


def _prepare_code(cell: NotebookNode) -> None:
    if has_tag(cell, "answer"):
        return
    cell.source = _FIGURE_TITLE.sub(_BLANK_TITLE, cell.source)
    if has_tag(cell, "finding"):
        cell.source = f"{_COLLAPSED_TITLE}\n{cell.source}"
        cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")
