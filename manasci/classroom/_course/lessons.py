"""The lesson notebooks in a folder, and the ones that ship with the package."""

from __future__ import annotations

import copy
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from manasci._errors import InputError
from manasci._files import explain
from manasci.classroom._course.workspace import workspace_at

if TYPE_CHECKING:
    from nbformat import NotebookNode

# JupyterLab's "Duplicate" adds -Copy1. Such a notebook is scratch work, not another lesson.
_LESSON_NAME = re.compile(r"(?!.*-Copy\d+$)([0-9]+)-[\w-]+")
_CODE_PROMPT = "# Your answer goes here."


@dataclass(frozen=True, order=True)
class Lesson:
    """A lesson's notebook on disk.

    Args:
        number: The lesson's place in the course.
        path: The notebook's file.
    """

    number: int
    path: Path

    @property
    def name(self) -> str:
        """The file's name without its ending, such as 01-first-look."""
        return self.path.stem

    @property
    def is_for_students(self) -> bool:
        """False for notebook 0, the whole solution, which has no student's copy."""
        return self.number > 0

    def read(self) -> NotebookNode:
        """Read the notebook, and refuse a damaged one.

        Returns:
            The notebook, in format 4. In a student's workspace, prompts replace any solutions.
        """
        notebook, folder = read_notebook(self.path), self.path.parent
        workspace = workspace_at(folder.parent)
        if workspace and workspace.student and folder == workspace.notebooks:
            return without_solutions(notebook)
        return notebook


def read_notebook(path: Path) -> NotebookNode:
    """The notebook at `path`, in format 4. A damaged one is refused."""
    import nbformat  # It is slow to load, and every lesson imports this module.

    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.convert(
                nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4
            )
            nbformat.validate(notebook, relax_add_props=True)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {explain(error, path)}") from error
    except Exception as error:  # nbformat raises many kinds, by where the damage lies.
        raise InputError(
            f"{path} is not a valid notebook. Restore it from a copy, or move it away "
            "and run `manasci init` on the workspace to get a fresh one."
        ) from error
    return notebook


def has_tag(cell: NotebookNode, tag: str) -> bool:
    """Tell whether a cell carries a tag.

    Args:
        cell: A notebook's cell.
        tag: A tag, such as "solution".

    Returns:
        True if the cell's metadata lists it, in any letter case.
    """
    return tag.casefold() in (own.strip().casefold() for own in cell.metadata.get("tags", ()))


def without_outputs(notebook: NotebookNode) -> NotebookNode:
    """A copy of the notebook as it was before any cell had run."""
    bare = copy.deepcopy(notebook)
    bare.metadata.pop("widgets", None)
    bare.metadata.get("manasci", {}).pop("checksum", None)
    for cell in bare.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return bare


def without_solutions(notebook: NotebookNode) -> NotebookNode:
    """A copy of a notebook with a prompt in place of each `solution` cell.

    Every notebook that a student gets passes through here. All outputs are removed too, since a
    later cell may show what a solution worked out.
    """
    bare = without_outputs(notebook)
    bare.cells = [
        _prompt_for(cell) if has_tag(cell, "solution") else cell
        for cell in bare.cells
        if not (has_tag(cell, "solution") and has_tag(cell, "verify"))
    ]
    return bare


def _prompt_for(solution: NotebookNode) -> NotebookNode:
    """Make the cell that replaces a solution. It is new, so no attachment or metadata leaks."""
    from nbformat.v4 import new_code_cell

    settings = solution.metadata.get("manasci")
    prompt = settings.get("prompt") if isinstance(settings, dict) else None
    if not isinstance(prompt, str):
        prompt = None
    if solution.cell_type == "code":
        cell = new_code_cell(_CODE_PROMPT if prompt is None else prompt)
        cell.metadata.tags = ["answer"]
    else:
        cell = writing_cell(prompt or "Your answer")
    if "id" in solution:
        cell.id = solution.id
    else:
        del cell["id"]
    return cell


def writing_cell(question: str) -> NotebookNode:
    """A cell in which a student answers in words.

    It is raw, so it takes typing after one click and is never run. In a rendered Markdown cell
    keys are shortcuts, and in a code cell some text is always an error.
    """
    from nbformat.v4 import new_raw_cell

    return new_raw_cell(f"{question} (type below this line)\n\n", metadata={"tags": ["answer"]})


def with_cell_ids(notebook: NotebookNode) -> NotebookNode:
    """A copy in the newest format. Older ones forbid the ids that new cells have."""
    from nbformat.v4 import upgrade

    return upgrade(copy.deepcopy(notebook), 4, notebook.nbformat_minor)


def is_lesson(path: Path) -> bool:
    """Whether a notebook is named as a lesson is."""
    return _LESSON_NAME.fullmatch(path.stem) is not None


def lessons_in(folder: Path) -> list[Lesson]:
    """List a folder's lessons, and refuse a folder that has none.

    Args:
        folder: Where to look for notebooks named like 01-first-look.ipynb.

    Returns:
        The lessons, in order.
    """
    lessons = sorted(
        Lesson(int(name[1]), path)
        for path in folder.glob("*.ipynb")
        if (name := _LESSON_NAME.fullmatch(path.stem))
    )
    if not lessons:
        raise InputError(
            f"{folder} holds no lessons. Run `manasci init` on the workspace to put them back."
        )
    return lessons


def choose_lessons(lessons: Sequence[Lesson], wanted: Sequence[str]) -> list[Lesson]:
    """Pick out the lessons that a user asked for.

    Args:
        lessons: The lessons to choose from.
        wanted: Numbers, file names or unique parts of names. A number chooses every lesson that
            has it, since an instructor's own lesson may share one with the course's.

    Returns:
        The chosen lessons, in order, each once.
    """
    chosen: set[Lesson] = set()
    for text in wanted:
        key = Path(text.strip()).name.removesuffix(".ipynb").casefold()
        if key.isdecimal():
            found = [lesson for lesson in lessons if str(lesson.number) == (key.lstrip("0") or "0")]
        else:
            found = [lesson for lesson in lessons if key == lesson.name.casefold()]
            found = found or [lesson for lesson in lessons if key in lesson.name.casefold()]
        if not found or (len(found) > 1 and not key.isdecimal()):
            cause = "More than one lesson matches" if found else "There is no lesson"
            names = ", ".join(lesson.name for lesson in found or lessons)
            raise InputError(f"{cause} {text!r}. Give the number or name of one of: {names}.")
        chosen.update(found)
    return sorted(chosen)


def shipped_notebooks() -> Path:
    """The package's own notebooks: inside it in a wheel, beside it in an editable install."""
    package = Path(str(files("manasci")))
    for folder in (package / "_notebooks", package.parent / "notebooks"):
        if any(folder.glob("*.ipynb")):
            return folder
    raise InputError("This install of manasci has no notebooks. Install it again.")
