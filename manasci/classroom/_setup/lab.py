"""JupyterLab on a lesson or a homework, in the running interpreter."""

from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote

from manasci._errors import InputError
from manasci._files import user_path
from manasci.classroom._course.data import HOMEWORK_NOTEBOOK, holds_a_puzzle
from manasci.classroom._course.edition import older_lessons
from manasci.classroom._course.lessons import (
    choose_lessons,
    is_lesson,
    lessons_in,
    shipped_notebooks,
)
from manasci.classroom._course.workspace import NoWorkspace, Workspace, find_workspace


def open_lab(
    wanted: str | None = None,
    options: Sequence[str] = (),
    progress: Callable[[str], None] = lambda message: None,
) -> None:
    """Serve JupyterLab until the user stops it.

    Args:
        wanted: A lesson's number or name, or the path of a notebook, a homework folder or a
            workspace. By default, the working folder's homework, or else lesson 1, or in a
            clone notebook 0. Of two lessons with one number, the user's own is opened.
        options: JupyterLab's own options, such as `--no-browser`.
        progress: Called with each message for the user.
    """
    notebook = _choose_notebook(wanted, progress)
    try:
        workspace = find_workspace(notebook.parent)
    except NoWorkspace:
        root = notebook.parent
    else:
        root = workspace.root
        if older := older_lessons(workspace.notebooks):
            progress(f"Note: {older}")
        if is_lesson(notebook):
            workspace.ensure_data(progress)
            try:
                workspace.read_data()
            except InputError as error:  # JupyterLab still opens, so that work can be read.
                progress(f"Warning: {error}")
    try:
        from jupyterlab.labapp import LabApp

        from manasci.classroom._setup.kernel import OwnKernelOnly
    except ImportError as error:
        raise InputError(f"JupyterLab does not load ({error}). Run `manasci doctor`.") from error

    progress(f"Opening {notebook.name} in JupyterLab. Press Ctrl+C twice here to stop it.")
    page = quote(notebook.relative_to(root).as_posix())
    kernels = f"{OwnKernelOnly.__module__}.{OwnKernelOnly.__name__}"
    settings = {
        # The user's own Jupyter config may name other folders, under any of these names.
        "ServerApp.root_dir": root,
        "ServerApp.preferred_dir": root,
        "FileContentsManager.root_dir": root,
        "FileContentsManager.preferred_dir": "/",
        "ServerApp.kernel_spec_manager_class": kernels,
        "LabApp.default_url": f"/lab/tree/{page}",
        "ServerApp.default_url": f"/lab/tree/{page}",
        # A browser in a sandbox, or outside WSL, cannot read Jupyter's hidden start page.
        "ServerApp.use_redirect_file": False,
    }
    # Jupyter refuses a setting that is given twice.
    typed = {option.partition("=")[0].removeprefix("--") for option in options}
    ours = [f"--{name}={value}" for name, value in settings.items() if name not in typed]
    LabApp.launch_instance([*ours, *options])


def _choose_notebook(wanted: str | None, progress: Callable[[str], None]) -> Path:
    path = user_path(wanted or ".")
    try:
        is_notebook, is_folder = path.suffix == ".ipynb" and path.is_file(), path.is_dir()
    except OSError:  # The text is too long to be a path, and will not match a lesson either.
        is_notebook = is_folder = False
    if is_notebook:
        return path.parent.resolve() / path.name
    if is_folder and not (wanted or "").isdecimal():
        folder = path.resolve()
        return _homework_in(folder) or _first_lesson(find_workspace(folder))
    found = choose_lessons(lessons_in(find_workspace().notebooks), [wanted or ""])
    # The user's own comes first, so that a number keeps its meaning when the course grows.
    first, *others = sorted(found, key=lambda one: (shipped_notebooks() / one.path.name).exists())
    for other in others:
        progress(
            f"Note: another lesson has the number {other.number}. "
            f"To open that one, run `manasci lab {other.name}`."
        )
    return first.path


def _first_lesson(workspace: Workspace) -> Path:
    """Where to start. Notebook 0, the solution, is first only in a clone, as in the README."""
    lessons = lessons_in(workspace.notebooks)
    if workspace.is_clone:
        return lessons[0].path
    return min(lessons, key=lambda lesson: not lesson.is_for_students).path


def _homework_in(folder: Path) -> Path | None:
    """The folder's homework notebook, under its own name or one that a student gave it."""
    if (folder / HOMEWORK_NOTEBOOK).is_file():
        return folder / HOMEWORK_NOTEBOOK
    # macOS leaves a hidden twin of each file on drives and in zips.
    notebooks = sorted(folder.glob("[!.]*.ipynb"))
    for path in notebooks:
        if not is_lesson(path) and (holds_a_puzzle(folder) or "homework" in path.name.casefold()):
            return path
    return None
