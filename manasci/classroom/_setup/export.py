"""Student notebooks for a hosted service. Each installs the package in its first cell."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from manasci._errors import InputError
from manasci._files import refuse_inputs, user_path, write_files
from manasci.classroom._course.data import HOMEWORK_NOTEBOOK, carries_its_data
from manasci.classroom._course.edition import older_lessons
from manasci.classroom._course.lessons import (
    choose_lessons,
    has_tag,
    lessons_in,
    read_notebook,
    shipped_notebooks,
    with_cell_ids,
    without_solutions,
)
from manasci.classroom._course.student import student_copy
from manasci.classroom._course.workspace import NoWorkspace, find_workspace

# The cell avoids %pip, which passes the address through a shell and carries on after a failure.
_INSTALL = """\
# @title Run this cell first. It installs manasci, which can take a minute.
import importlib.metadata
import site
import subprocess
import sys

from IPython import get_ipython

if shell := get_ipython():  # %%markdown would refuse a writing cell that is left empty.
    shell.input_transformers_cleanup.append(
        lambda lines: [*lines, "\\n"] if lines and lines[0].startswith("%%markdown") else lines
    )

source = {source}
if {version} not in [found.version for found in importlib.metadata.distributions(name="manasci")]:
    command = [sys.executable, "-m", "pip", "install", "--quiet", source]
    pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if pip.returncode:
        raise RuntimeError(f"The install failed. Show your instructor this:\\n{{pip.stderr}}")
    if site.ENABLE_USER_SITE:  # On a shared server, pip may just have made this folder.
        site.addsitedir(site.getusersitepackages())
    importlib.invalidate_caches()
print("manasci", importlib.metadata.version("manasci"), "is ready.")"""
_LINK_TO_A_NEIGHBOUR = re.compile(r"\[([^\[\]]+)\]\([\w./-]+\.(?:ipynb|md)(?:#[^)]*)?\)")
_FORGES = ("github.com", "gitlab.com", "codeberg.org", "bitbucket.org")


@dataclass(frozen=True)
class Export:
    """The notebooks that were written, what they install, and what the instructor should know."""

    notebooks: list[Path]
    source: str
    notes: list[str]


def export_notebooks(
    out: str | Path,
    install: str,
    *,
    lessons: Sequence[str] = (),
    homework: str | Path | None = None,
    force: bool = False,
) -> Export:
    """Write student notebooks that each run alone on a service such as Colab.

    The lessons are those of the instructor's workspace, or else the package's own.

    Args:
        out: The folder to write to.
        install: Where students get manasci: a wheel's address or path, or a git repository's URL.
        lessons: The lessons to write, by number or name. By default, all of them.
        homework: A folder that `assign` wrote. Each student's notebook is then written, in place
            of the lessons.
        force: Whether to replace notebooks that are already in `out`.

    Returns:
        The paths written, the source as pip will be given it, and any notes on its use.
    """
    source, notes = _pip_source(install.strip())
    if homework is None:
        originals = _lessons(lessons)
    elif lessons:
        raise InputError("Export the lessons and the homework in two separate runs.")
    else:
        originals = _homework(user_path(homework))
    contents = {
        user_path(out) / name: nbformat.writes(_hosted(notebook, source)) + "\n"
        for name, (_, notebook) in originals.items()
    }
    refuse_inputs(contents, (path for path, _ in originals.values()))
    if homework is not None and not all(carries_its_data(one) for _, one in originals.values()):
        notes.append(
            "This homework does not carry its data, so each student must also upload the other "
            "files in their folder."
        )
    write_files(contents, force=force)
    return Export(list(contents), source, notes)


def _lessons(wanted: Sequence[str]) -> dict[str, tuple[Path, NotebookNode]]:
    try:
        workspace = find_workspace()
        folder = shipped_notebooks() if workspace.student else workspace.notebooks
    except NoWorkspace:
        folder = shipped_notebooks()
    lessons = lessons_in(folder)
    chosen = choose_lessons(lessons, wanted) if wanted else lessons
    if wanted and not chosen[0].is_for_students:
        raise InputError(f"{chosen[0].name} gives the whole puzzle away, so it is not exported.")
    chosen = [lesson for lesson in chosen if lesson.is_for_students]
    if older := older_lessons(folder, [lesson.path for lesson in chosen]):
        raise InputError(older)
    return {lesson.path.name: (lesson.path, student_copy(lesson.read())) for lesson in chosen}


def _homework(folder: Path) -> dict[str, tuple[Path, NotebookNode]]:
    paths = sorted(folder.glob(f"students/*/{HOMEWORK_NOTEBOOK}"))
    if not paths:
        raise InputError(f"{folder} holds no homework. Give the folder that `assign --out` wrote.")
    return {
        f"{path.parent.name}-{path.name}": (path, without_solutions(read_notebook(path)))
        for path in paths
    }


def _hosted(notebook: NotebookNode, source: str) -> NotebookNode:
    """Add the install cell, and undo the links to files that will not be beside the notebook."""
    notebook = with_cell_ids(notebook)
    for place, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            cell.source = _LINK_TO_A_NEIGHBOUR.sub(r"\1", cell.source)
        elif cell.cell_type == "raw" and has_tag(cell, "answer"):
            # Colab has no raw cells. Under this magic, too, text is never read as Python.
            text = f"%%markdown\n{cell.source}\n"  # A click in the middle must find an empty line.
            notebook.cells[place] = new_code_cell(text, id=cell.id, metadata=cell.metadata)
    code = _INSTALL.format(
        source=json.dumps(source, ensure_ascii=False),
        version=json.dumps(metadata.version("manasci")),
    )
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    notebook.cells.insert(0, new_code_cell(code, id="install-manasci", metadata=folded))
    return notebook


def _pip_source(text: str) -> tuple[str, list[str]]:
    """Check the address to install from, and return what to give pip, with any notes.

    Without this check, a mistake would first show when the class runs the notebook.
    """
    refusal = InputError(
        f"Cannot install from {text!r}. Give the address of a wheel, which `uv build` makes, or "
        "a git URL such as git+https://github.com/you/manasci. The name alone will not do, as "
        "manasci is not on PyPI."
    )
    try:
        url = urlsplit(text)
    except ValueError:
        raise refusal from None
    if text.startswith("-") or not text.isprintable():
        raise refusal
    is_web = url.scheme.removeprefix("git+") in ("http", "https")
    if (is_web and not url.hostname) or not (source := _installable(text, url, is_web)):
        raise refusal
    if not is_web:
        source = str(user_path(source)) if source.startswith("~") else source
        return source, [f"{text} must be within reach of the computer on which the notebooks run."]
    if "@" in url.netloc:
        return source, ["The address holds a login, which every student will be able to read."]
    return source, []


def _installable(text: str, url: SplitResult, is_web: bool) -> str | None:
    """The address as pip needs it, or None if it is not a wheel, an archive or a repository."""
    if url.scheme.startswith("git+"):
        return text
    if url.path.endswith(".whl"):
        _check_wheel_name(re.split(r"[/\\]", unquote(url.path))[-1])
        if url.hostname in _FORGES and "/blob/" in url.path:
            raise InputError(f"{text} is a page about the wheel. Give the link to the raw file.")
        return text
    if is_web and url.path.endswith((".zip", ".tar.gz")):
        return text
    repository = url.path.partition("@")[0].strip("/")
    is_on_a_forge = url.hostname in _FORGES and repository.count("/") == 1
    return f"git+{text}" if is_web and (repository.endswith(".git") or is_on_a_forge) else None


def _check_wheel_name(name: str) -> None:
    try:
        is_ours = parse_wheel_filename(name)[0] == "manasci"
    except InvalidWheelFilename:
        is_ours = False
    if not is_ours:
        raise InputError(
            f"pip would not install manasci from a file named {name}. Keep the name that "
            f"`uv build` gave it, such as manasci-{metadata.version('manasci')}-py3-none-any.whl."
        )
