"""Making a workspace, or putting back what one has lost."""

import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import nbformat

from manasci._errors import InputError
from manasci._files import user_path, write_files
from manasci.classroom._course.edition import older_lessons
from manasci.classroom._course.lessons import (
    is_lesson,
    lessons_in,
    shipped_notebooks,
    without_outputs,
)
from manasci.classroom._course.student import student_copy
from manasci.classroom._course.workspace import FORMAT, MARKER, Workspace, workspace_at


@dataclass(frozen=True)
class Setup:
    """A workspace, with the files that were just written and those that were there already."""

    workspace: Workspace
    written: list[Path]
    kept: list[Path]
    older: str | None  # What to do about lessons of an older edition, if it holds any.
    other_tables: list[Path]  # Kept, but unlike those that the newly written lessons came with.


def make_workspace(folder: Path, *, student: bool = False) -> Setup:
    """Add the lessons and the data to a folder. A file that is there already is never touched.

    A workspace with lessons of an older edition gets no new ones, so that the two never mix.

    Args:
        folder: The workspace's top folder, which is made if it is missing.
        student: Whether to write student copies, and no truth file.

    Returns:
        The workspace, with the files that were written and those that were kept.
    """
    try:
        workspace = _workspace_for(user_path(folder).resolve(), student)
        had_data = workspace.has_data()
        older = older_lessons(workspace.notebooks)
        contents = _starter_files(workspace) | ({} if older else _lessons(workspace))
        kept = [path for path in contents if path.exists() or path.is_symlink()]
        written = [path for path in contents if path not in kept]
        other_tables = [
            path
            for path in kept
            if _is_table_of(path, written) and path.read_bytes() != contents[path]
        ]
    except OSError as error:
        raise InputError(f"Cannot use {folder}: {error.strerror}. Name another folder.") from error
    write_files({path: contents[path] for path in written})
    had_truth = workspace.truth.exists()
    workspace.ensure_data()
    (kept if had_data else written).extend(workspace.data_files)
    if workspace.truth.exists():
        (kept if had_truth else written).append(workspace.truth)
    return Setup(workspace, written, kept, older, other_tables)


def _is_table_of(path: Path, written: list[Path]) -> bool:
    """Whether `path` is a small file that has the number of a lesson among `written`."""
    numbers = {file.name.partition("-")[0] for file in written if is_lesson(file)}
    return path.suffix != ".ipynb" and path.name.partition("-")[0] in numbers and path.is_file()


def _workspace_for(root: Path, student: bool) -> Workspace:
    if root.exists() and not root.is_dir():
        raise InputError(f"{root} is a file. Name a folder for the workspace.")
    existing = workspace_at(root)
    if existing and existing.is_clone:
        raise InputError(f"{root} is manasci's source, a workspace already. Name another folder.")
    if existing and existing.student:
        # A student who forgets the flag when restoring a lesson must not get its solutions.
        return existing
    if student and (existing or (root / "data" / "spoilers").exists()):
        raise InputError(
            f"{root} already holds solutions or the truth. Name another folder for the students."
        )
    return Workspace(root, student)


def _starter_files(workspace: Workspace) -> dict[Path, str | bytes]:
    starter = files(__package__) / "starter"
    settings = {"format": FORMAT, "student": workspace.student}
    return {
        workspace.root / MARKER: json.dumps(settings, indent=2) + "\n",
        workspace.root / "README.md": (starter / "workspace.md").read_bytes(),
        workspace.data / "README.md": (starter / "data.md").read_bytes(),
    }


def _lessons(workspace: Workspace) -> dict[Path, str | bytes]:
    shipped, copy = shipped_notebooks(), student_copy if workspace.student else without_outputs
    contents: dict[Path, str | bytes] = {
        workspace.notebooks / lesson.path.name: nbformat.writes(copy(lesson.read())) + "\n"
        for lesson in lessons_in(shipped)
        if lesson.is_for_students or not workspace.student
    }
    # The small files that lessons read are numbered as the lessons are.
    for path in sorted(shipped.glob("[0-9]*")):
        if path.is_file() and path.suffix != ".ipynb":
            contents[workspace.notebooks / path.name] = path.read_bytes()
    return contents
