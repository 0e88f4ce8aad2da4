"""How a notebook finds its files: in a workspace, from another working folder, or opened alone."""

from __future__ import annotations

import atexit
import base64
import contextlib
import io
import os
import re
import shutil
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from manasci._errors import InputError
from manasci._files import user_path
from manasci.classroom._course.lessons import is_lesson, shipped_notebooks
from manasci.classroom._course.origin import TRUTH, is_course_log, other_world
from manasci.classroom._course.workspace import NoWorkspace, Workspace, find_workspace, workspace_at

if TYPE_CHECKING:
    import pandas as pd
    from nbformat import NotebookNode

    from manasci.puzzle import World
    from manasci.records import Scenario

HOMEWORK_NOTEBOOK = "homework.ipynb"
PUZZLE_FILES = ("duels.csv", "scenario.json")
# A longer cell makes a notebook slow to open and save. This holds about 200,000 duels.
MAX_PACKED_CHARACTERS = 2_000_000

_homework_is_open = False


def lesson_data() -> tuple[pd.DataFrame, Scenario]:
    """Load the course's log of duels, and today's scenario.

    In a workspace they come from its `data` folder, and are made first if they are missing. If
    that folder holds another log of the same puzzle, the notebook says so.
    Anywhere else the same data is made afresh, and no file is left behind.

    Returns:
        The log, with a row for each duel, and the scenario.

    Raises:
        InputError: In a homework notebook, which has a log of its own, and if the workspace's data
            is from a variant or a twist.
    """
    _refuse_in_homework()
    if workspace := _workspace():
        duels, scenario = workspace.read_data()
        if not is_course_log(duels):
            from manasci.plots import say

            say(
                "**This is not the course's log.** The code runs on your data, but the prose "
                "describes the course's, so its figures and conclusions may not hold here."
            )
        return duels, scenario
    with tempfile.TemporaryDirectory() as folder:
        duels, scenario = Workspace(user_path(folder), student=True).read_data()
    print(f"Made the course's log of {len(duels):,} duels, the same for everyone.")
    return duels, scenario


def world_here() -> tuple[World, Path | None]:
    """Find the world that the data at hand came from.

    That data is the nearest `duels.csv` in the working folder or above it, or in the `data` folder
    of the working folder or of its workspace.

    Returns:
        The world and its truth file. For data of the published puzzle, or no data, they are
        `PUBLISHED` and None.

    Raises:
        InputError: If the data cannot be read, or is from another world whose truth is not with it.
    """
    from manasci.puzzle import PUBLISHED, PUBLISHED_RULES, mismatch
    from manasci.records import read_duels, read_json, read_scenario

    folder = _nearest_data(Path.cwd())
    if folder is None:
        return PUBLISHED, None
    remedy = (
        "Give that puzzle's truth file with --truth, if you have it. To score the published "
        "puzzle, run this in a folder away from that data."
    )
    try:
        duels, scenario = read_duels(folder / "duels.csv"), read_scenario(folder / "scenario.json")
        # That note is written only in place of a truth file, so any that is there is left over.
        is_noted = read_json(folder / "scenario.json").get(PUBLISHED_RULES) is False
        if not is_noted and (world := other_world(folder, duels, scenario)):
            return world, folder / TRUTH
    except InputError as error:
        raise InputError(f"Cannot tell which puzzle is in {folder}: {error} {remedy}") from None
    noted = "scenario.json says that the log was made under other rules" if is_noted else None
    if difference := noted or mismatch(duels, scenario, PUBLISHED):
        raise InputError(
            f"The data in {folder} is not from the published puzzle: {difference}. "
            f"No truth file there matches it. {remedy}"
        )
    return PUBLISHED, None


def lesson_file(name: str) -> Path:
    """Find a small file that comes with a lesson, such as a table of results.

    Args:
        name: The file's name in the `notebooks` folder.

    Returns:
        The copy beside the notebook or in its workspace, or else the package's own.

    >>> lesson_file("07-study.csv").is_file()
    True
    """
    for folder in (*lesson_folders(), shipped_notebooks()):
        if (folder / name).is_file():
            return folder / name
    raise InputError(f"No lesson comes with a file named {name!r}.")


def lesson_folders() -> list[Path]:
    """Where the running notebook's neighbours may be, the likeliest folder first."""
    workspace = _workspace()
    return _nearby_folders() + ([workspace.notebooks] if workspace else [])


def data_folder() -> Path:
    """Say where a lesson's downloads belong.

    Returns:
        The workspace's `data` folder or, with no workspace, `data` in the working folder. It may
        not exist yet.
    """
    workspace = _workspace()
    return workspace.data if workspace else Path.cwd() / "data"


def homework_folder(packed: str = "") -> Path:
    """Find the files of a student's own puzzle. From then on, `lesson_data` refuses to run.

    Args:
        packed: The copy of those files that a homework notebook carries in its first cell.

    Returns:
        The notebook's folder if it holds exactly those files, or else a temporary folder that does.
    """
    global _homework_is_open
    _homework_is_open = True
    contents = _unpack(packed) if packed else {}
    for folder in _nearby_folders():
        if holds_a_puzzle(folder) and all(
            (folder / name).is_file() and (folder / name).read_bytes() == content
            for name, content in contents.items()
        ):
            return folder
    if not contents:
        raise InputError(
            f"This notebook carries no copy of its data. Put the other files of your homework "
            f"folder, such as duels.csv, in {Path.cwd()}, and run this cell again."
        )
    folder = Path(tempfile.mkdtemp(prefix="manasci-homework-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    return folder


def homework_data_cell(contents: Mapping[str, bytes]) -> dict[str, Any]:
    """A folded notebook cell that carries these files, by name, and sets `folder` to their home."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, content in contents.items():
            # A ZipInfo has a fixed date, so the same files give the same cell.
            zipped.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_BZIP2, compresslevel=1)
    packed = base64.b64encode(archive.getvalue()).decode()
    if len(packed) > MAX_PACKED_CHARACTERS:
        packed = ""
    return {
        "cell_type": "code",
        "id": "your-data",
        "execution_count": None,
        # JupyterLab and VS Code fold the cell by the first key, and Colab by the second.
        "metadata": {"jupyter": {"source_hidden": True}, "cellView": "form"},
        "outputs": [],
        "source": [
            "# @title Run this cell. It finds your data.\n",
            "from manasci.classroom import homework_folder\n",
            "\n",
            f'folder = homework_folder("{packed}")',
        ],
    }


def carries_its_data(notebook: NotebookNode) -> bool:
    """Whether a homework notebook has its files packed in a cell."""
    return any(re.search(r'homework_folder\("[^"]', cell.source) for cell in notebook.cells)


def holds_a_puzzle(folder: Path) -> bool:
    """Whether a log and its scenario lie directly in `folder`, as in a student's homework."""
    return all((folder / name).is_file() for name in PUZZLE_FILES)


def _nearest_data(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        is_top = workspace_at(folder) is not None
        # Outside a workspace, `generate` writes to `data` in the working folder.
        for place in (folder, folder / "data") if is_top or folder == start else (folder,):
            if (place / "duels.csv").is_file():
                return place
        if is_top:
            break
    return None


def _unpack(packed: str) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as zipped:
            return {Path(name).name: zipped.read(name) for name in zipped.namelist()}
    except (ValueError, OSError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            "The copy of your data in this cell has been changed. Undo the edit, or take the cell "
            "from a fresh copy of the notebook."
        ) from error


def _running_notebook() -> Path | None:
    """The notebook's path, where the editor tells it: VS Code and JupyterLab do."""
    in_vs_code = getattr(sys.modules["__main__"], "__vsc_ipynb_file__", None)
    name = in_vs_code or os.environ.get("JPY_SESSION_NAME", "")
    return Path(name).absolute() if name.endswith(".ipynb") else None


def _nearby_folders() -> list[Path]:
    notebook = _running_notebook()
    return [notebook.parent, Path.cwd()] if notebook else [Path.cwd()]


def _workspace() -> Workspace | None:
    for folder in _nearby_folders():
        with contextlib.suppress(NoWorkspace):
            return find_workspace(folder)
    return None


def _is_homework(notebook: Path) -> bool:
    """Whether a notebook is a homework, by its usual name or by the cell that finds its data.

    The word in a name is no sign, as a student may save a lesson as "homework 2".
    """
    try:
        return notebook.name == HOMEWORK_NOTEBOOK or b"homework_folder(" in notebook.read_bytes()
    except OSError:
        return False


def _refuse_in_homework() -> None:
    """Stop `lesson_data` in a homework notebook, where the course's log would be the wrong one."""
    notebook, workspace = _running_notebook(), _workspace()
    refusal = InputError(
        "lesson_data() loads the course's log, but your homework has a log of its own. Delete "
        "this line, and use the `duels` and `scenario` from the top of the homework notebook."
    )
    if _homework_is_open or (notebook and _is_homework(notebook)):
        raise refusal
    if notebook and is_lesson(notebook):
        return
    # Where the notebook is unknown, or is from the first release, its folder is the clue.
    folder = _nearby_folders()[0]
    if not holds_a_puzzle(folder) or (workspace and folder == workspace.data):
        return
    if not any(is_lesson(path) for path in folder.glob("*.ipynb")):
        raise refusal
    warnings.warn(
        f"lesson_data() loads the course's log, not {folder / 'duels.csv'}. "
        "Do not use it in your homework.",
        stacklevel=3,
    )
