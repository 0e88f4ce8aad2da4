"""Checks of the install. This module must load even when the packages that it checks do not."""

import contextlib
import pkgutil
import platform
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module, metadata
from importlib.machinery import PathFinder
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import manasci
from manasci._errors import InputError
from manasci.classroom._course.origin import is_course_log
from manasci.classroom._course.workspace import NoWorkspace, Workspace, find_workspace

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

_OLDEST_PYTHON = (3, 11)
# The module to import, where a package's name does not give it or its top level loads too little.
_MODULES = {
    "argon2-cffi-bindings": "_argon2_cffi_bindings",
    "beautifulsoup4": "bs4",
    "ipython": "IPython",
    "pyyaml": "yaml",
    "jupyterlab": "jupyterlab.labapp",
    "matplotlib": "matplotlib.figure",
    "scikit-learn": "sklearn.ensemble",
    "statsmodels": "statsmodels.api",
}
_OPENMP_FIXES = {
    "Darwin": "Run `brew install libomp`.",
    "Windows": "Install Microsoft's Visual C++ Redistributable.",
    "Linux": "Install libgomp, as with `sudo apt install libgomp1` or `sudo dnf install libgomp`.",
}


@dataclass(frozen=True)
class Finding:
    """The result of one check. A `note` leaves the course working, and a `problem` does not."""

    name: str
    status: Literal["ok", "note", "problem"]
    detail: str
    fix: str | None = None


def examine() -> Iterator[Finding]:
    """Check Python, the user's file names, the packages, the kernel and the workspace.

    Yields:
        One finding at a time, with its name, status, detail and fix.
    """
    yield check_python()
    if shadowing := list(check_file_names()):
        # The other checks might load these files, and then blame the packages that they hide.
        yield from shadowing
        return
    yield from check_packages()
    yield check_kernel()
    yield from check_workspace()


def check_python() -> Finding:
    detail = f"{platform.python_version()} at {sys.executable}"
    if sys.version_info[:2] < _OLDEST_PYTHON:
        return Finding("Python", "problem", detail, "Install Python 3.11 or later.")
    return Finding("Python", "ok", detail)


def check_file_names() -> Iterator[Finding]:
    """Find the user's files that Python would import in place of a module of the same name."""
    for folder in _working_folders():
        elsewhere = [entry for entry in sys.path if Path(entry).resolve() != folder]
        for _, name, is_package in pkgutil.iter_modules([str(folder)]):
            path = folder / (name if is_package else f"{name}.py")
            is_taken = name in sys.stdlib_module_names or PathFinder.find_spec(name, elsewhere)
            if is_taken and path != Path(manasci.__file__).resolve().parent:
                yield Finding(
                    "file names",
                    "problem",
                    f"{path} can be imported in place of the real `{name}`",
                    f"Rename it, for example to my_{path.name}. Then run `manasci doctor` again.",
                )


def _working_folders() -> list[Path]:
    """The folders that the lessons, a homework here, or this very run would import from."""
    here = Path.cwd().resolve()
    is_on_the_path = Path(sys.path[0]).resolve() == here  # As under `python -m manasci`.
    folders = {here} if is_on_the_path or any(here.glob("*.ipynb")) else set()
    with contextlib.suppress(InputError):  # `check_workspace` reports it.
        folders.add(find_workspace().notebooks.resolve())
    return sorted(folders)


def check_packages() -> Iterator[Finding]:
    """Check that each dependency is within the bounds that manasci declares, and loads."""
    try:
        needed = _declared_bounds()
    except ImportError as error:
        yield Finding("packages", "problem", _describe(error), "Install manasci again.")
        return
    yield _check_lightgbm(needed.pop("lightgbm", None))
    problems = [found for name in needed if (found := _package_problem(name, needed[name]))]
    yield from problems
    yield Finding("packages", "ok", f"{len(needed) - len(problems)} load, at supported versions")


def _declared_bounds() -> dict[str, "SpecifierSet"]:
    """The packages that this computer needs. One may be bounded twice, as on an Intel Mac."""
    from packaging.requirements import Requirement

    bounds: dict[str, SpecifierSet] = {}
    for requirement in map(Requirement, metadata.requires("manasci") or ()):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            name = requirement.name.lower()
            bounds[name] = requirement.specifier & bounds.get(name, "")
    return bounds


def _package_problem(name: str, bounds: "SpecifierSet") -> Finding | None:
    fix = _install_command(f"{name}{bounds}")
    try:
        # The version comes first, as it is the likeliest reason for a failure to load.
        version = metadata.version(name)
        if not bounds.contains(version, prereleases=True):
            return Finding(name, "problem", f"{version} is not {bounds}", fix)
        _load(name)
    except Exception as error:  # A broken binary package can raise anything.
        return Finding(name, "problem", _describe(error), fix)
    return None


def check_kernel() -> Finding:
    """Start a kernel as the lessons do, and import the package in it."""
    try:
        from nbformat.v4 import new_code_cell, new_notebook

        from manasci.classroom._setup.kernel import kernel_for, run_async

        async def trial(folder: Path) -> None:
            notebook = new_notebook(cells=[new_code_cell("import manasci")])
            async with kernel_for(notebook, folder) as client:
                await client.async_execute_cell(notebook.cells[0], 0)

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            run_async(trial(Path(folder)))
    except Exception as error:
        fix = f"{_install_command('ipykernel')} A firewall must let Python connect to 127.0.0.1."
        return Finding("kernel", "problem", _describe(error), fix)
    return Finding("kernel", "ok", "starts in this Python, and imports manasci")


def check_workspace() -> Iterator[Finding]:
    try:
        workspace = find_workspace()
    except NoWorkspace:
        if any(Path.cwd().glob("*homework*.ipynb")):
            yield Finding("workspace", "ok", "none is needed, as this is a homework's folder")
            return
        yield Finding(
            "workspace",
            "note",
            "none here, so no lessons or data to check",
            "Make one with `manasci init my-course`, then `cd my-course`.",
        )
        return
    except Exception as error:
        yield _failure("workspace", error)
        return
    yield Finding("workspace", "ok", f"{workspace.root}{' (student)' * workspace.student}")
    for name, check in (("lessons", _check_lessons), ("data", _check_data)):
        try:
            yield check(workspace)
        except Exception as error:
            yield _failure(name, error)


def _check_lessons(workspace: Workspace) -> Finding:
    from manasci.classroom._course.edition import older_lessons
    from manasci.classroom._course.lessons import lessons_in, shipped_notebooks

    if older := older_lessons(workspace.notebooks):
        raise InputError(older)
    lessons = lessons_in(workspace.notebooks)
    for lesson in lessons:
        lesson.read()
    here = {lesson.name for lesson in lessons}
    due = [x for x in lessons_in(shipped_notebooks()) if x.is_for_students or not workspace.student]
    if missing := [lesson.name for lesson in due if lesson.name not in here]:
        fix = f'Run `manasci init "{workspace.root}"`. It changes none of your files.'
        return Finding("lessons", "note", f"missing {', '.join(missing)}", fix)
    return Finding("lessons", "ok", f"{len(lessons)} notebooks")


def _check_data(workspace: Workspace) -> Finding:
    if not workspace.has_data():
        fix = "`manasci lab` or `manasci report` will make it."
        return Finding("data", "note", "not made yet", fix)
    duels, _ = workspace.read_data()
    detail = f"{len(duels):,} duels in {workspace.data}"
    if is_course_log(duels):
        return Finding("data", "ok", detail)
    return Finding(
        "data",
        "note",
        f"{detail}. This is not the course's log, so notebook 0 will stop, "
        "and the lessons' prose may not hold",
        "To get the course's log, move the data folder away and run `manasci generate`.",
    )


def _check_lightgbm(bounds: "SpecifierSet | None") -> Finding:
    """Check LightGBM, which is optional. `bounds` is None if it has no wheel for this computer."""
    fallback = "the lessons will use scikit-learn's histogram boosting"
    try:
        _load("lightgbm")
        # The lessons use any LightGBM that loads, so one that is too old is a problem.
        if bounds and (problem := _package_problem("lightgbm", bounds)):
            return problem
        return Finding("LightGBM", "ok", metadata.version("lightgbm"))
    except OSError as error:
        cause = f"cannot load its OpenMP library ({_describe(error)})"
        fix = _OPENMP_FIXES.get(platform.system(), _OPENMP_FIXES["Linux"])
    except Exception as error:
        cause, fix = f"does not load ({_describe(error)})", _install_command("lightgbm")
        if bounds is None:
            cause, fix = "has no build for this computer", "Nothing to do."
    return Finding("LightGBM", "note", f"{cause}; {fallback}", fix)


def _load(package: str) -> None:
    with warnings.catch_warnings(action="ignore"):
        import_module(_MODULES.get(package, package.replace("-", "_")))


def _install_command(requirement: str) -> str:
    # An environment made by uv has no pip.
    if shutil.which("uv"):
        return f'Run `uv pip install --python "{sys.executable}" --reinstall "{requirement}"`.'
    return f'Run `"{sys.executable}" -m pip install --force-reinstall "{requirement}"`.'


def _failure(name: str, error: Exception) -> Finding:
    """Report an error as a problem. The later sentences of an `InputError` are its fix."""
    if isinstance(error, InputError):
        cause, *fix = re.split(r"(?<=\.) (?=[A-Z])", str(error), maxsplit=1)
        return Finding(name, "problem", cause, fix[0] if fix else None)
    return Finding(name, "problem", _describe(error), "Fix the problems above, then check again.")


def _describe(error: Exception) -> str:
    if hasattr(error, "ename"):  # Raised inside the kernel.
        return f"{error.ename}: {getattr(error, 'evalue', '')}"
    return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
