"""Setting the homework: a folder for each student, and the key beside them."""

import contextlib
import math
import numbers
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from importlib.resources import files
from itertools import cycle
from pathlib import Path

import nbformat

from manasci import puzzle
from manasci._errors import InputError
from manasci._files import user_path
from manasci.classroom import _tuning
from manasci.classroom._course.data import homework_data_cell
from manasci.classroom._course.lessons import has_tag, without_solutions
from manasci.classroom._homework._setting.hand_in import UNSEEN
from manasci.classroom._homework._students.key import (
    KEY,
    STUDENTS,
    Student,
    Task,
    key_text,
    read_key,
)
from manasci.classroom._homework._students.names import folder_names
from manasci.classroom._homework._students.people import Person
from manasci.classroom._homework._students.register import Register
from manasci.classroom._homework._students.roster import Roster, labels, read_roster
from manasci.puzzle import DEFAULT_DUELS, MAX_DUELS

# The other two twists are too easy for homework. `solve` finds `larger` unaided, and comes near
# enough to `critical` for a good mark.
TWISTS = ("base", "handicap")
INSTRUCTOR = "instructor"
MAX_DUELS_IN_ALL = 50_000_000
UNSEEN_DUELS = 200
_SECRET_BITS = 128


class Assignment(dict[str, Path]):
    """The folders that `assign` made, by name. A namesake's name has an email or id after it.

    Attributes:
        key: The folder of truths, which grading needs.
        students: The folder that holds the students' folders.
        instructor: The folder with the rubric and the worked solution.
        columns_read: The roster's columns that gave the names and ids.
        left_out: The roster's rows that are not students: each one's `row`, `name` and `reason`.
    """

    def __init__(self, folders: Mapping[str, str], out: Path, roster: Roster) -> None:
        super().__init__({name: out / STUDENTS / folder for name, folder in folders.items()})
        self.key, self.students, self.instructor = out / KEY, out / STUDENTS, out / INSTRUCTOR
        self.columns_read, self.left_out = roster.columns, roster.left_out


def assign(
    roster: str | Path,
    out: str | Path,
    *,
    duels: int = DEFAULT_DUELS,
    twist: bool = False,
    add: bool = False,
    encoding: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> Assignment:
    """Give each student on a roster a puzzle of their own.

    It writes everything or nothing, and never replaces a file.

    Args:
        roster: A table with names, and emails or student ids if you have them.
        out: The folder for `students`, `key` and `instructor`.
        duels: The size of each student's log.
        twist: Whether each world has one rule that is not on the lab's list.
        add: Whether to add the roster's new students to the class in `out`. They get twists if
            that class has them.
        encoding: The roster's encoding, such as "cp1250". By default it is detected.
        progress: Called with a line of text after each puzzle.

    Returns:
        The new students' folders, by name.
    """
    out, listed = user_path(out), read_roster(roster, encoding)
    most = min(MAX_DUELS, MAX_DUELS_IN_ALL // len(listed.people))
    if not isinstance(duels, numbers.Integral) or not 1 <= duels <= most:
        raise InputError(f"For this class, --duels must be from 1 to {most:,}, not {duels!r}.")
    try:
        _remove_abandoned_drafts(out)
        present = _present_class(out, add)
        owners = Register(present).pair(listed.people)
        everyone = zip(labels(listed.people), listed.people, owners, strict=True)
        people = {label: person for label, person, owner in everyone if owner is None}
        taken = [s.folder for s in present] + [path.name for path in (out / STUDENTS).glob("*")]
        folders = folder_names(people, taken)
        twist = twist or any(student.task and student.task.twist for student in present)
        # Dealt in turn, so that a class has about as many of each.
        twists = cycle(secrets.SystemRandom().sample(TWISTS, len(TWISTS)) if twist else [None])
        with _staging(out) as stage:
            for done, (label, folder) in enumerate(folders.items(), 1):
                _write(stage, _puzzle_files(people[label], folder, int(duels), next(twists)))
                if progress:
                    progress(f"Made puzzle {done} of {len(folders)}")
            for file in files(__package__).joinpath(INSTRUCTOR).iterdir() if folders else ():
                if file.is_file() and not (out / INSTRUCTOR / file.name).exists():
                    _write(stage, {f"{INSTRUCTOR}/{file.name}": file.read_bytes()})
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"Cannot write to {out}: {cause}. Choose another --out.") from error
    return Assignment(folders, out, listed)


def _remove_abandoned_drafts(out: Path) -> None:
    """Remove the drafts that a killed run left behind. A live run's drafts are too new to go."""
    for folder in list(out.glob(f".{'[0-9a-f]' * 8}.tmp")) if out.is_dir() else ():
        parts = list(folder.glob("*"))
        if not parts or {part.name for part in parts} - {KEY, STUDENTS, INSTRUCTOR}:
            continue
        if (
            time.time() - max(part.stat().st_mtime for part in parts)
            > _tuning.ABANDONED_AFTER_SECONDS
        ):
            shutil.rmtree(folder, ignore_errors=True)


def _present_class(out: Path, add: bool) -> list[Student]:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a folder.")
    present = [path for path in (out / KEY, out / STUDENTS) if path.exists() or path.is_symlink()]
    if add and out / KEY not in present:
        raise InputError(f"{out} holds no key to add to. Check --out, or leave out --add.")
    if present and not add:
        raise InputError(
            f"{present[0]} already exists, and homework is never overwritten. Choose another "
            "--out, or pass --add to give puzzles to the roster's new names only."
        )
    return read_key(out) if add else []


def _puzzle_files(person: Person, folder: str, duels: int, twist: str | None) -> dict[str, bytes]:
    # Two separate secrets, too large to search: a guess at either could be checked against the log.
    screened = puzzle.screened_world(secrets.randbits(_SECRET_BITS), twist)
    world, seed = screened.world, secrets.randbits(_SECRET_BITS)
    texts = puzzle.puzzle_files(world, duels=duels, unseen=UNSEEN_DUELS, seed=seed)
    widening = math.sqrt(DEFAULT_DUELS / duels)
    errors = {name: error * widening for name, error in screened.standard_errors.items()}
    key = key_text(person, world, Task(duels, texts[UNSEEN], errors, twist), seed=seed)

    data = {name: text.encode() for name, text in texts.items()}
    handout = files(__package__) / "handout"
    given = data | {"README.md": (handout / "README.md").read_bytes()}
    given["homework.ipynb"] = _notebook((handout / "homework.ipynb").read_bytes(), data, twist)
    contents = {f"{STUDENTS}/{folder}/{name}": content for name, content in given.items()}
    return contents | {f"{KEY}/{folder}.json": key.encode()}


def _notebook(template: bytes, data: Mapping[str, bytes], twist: str | None) -> bytes:
    """The student's notebook. It says whether there is a twist, but not which."""
    notebook = nbformat.reads(template.decode("utf-8"), 4)
    data_cell = nbformat.from_dict(homework_data_cell(data))
    notebook.cells = [
        data_cell if cell.id == data_cell.id else cell
        for cell in notebook.cells
        if twist or not has_tag(cell, "twist")
    ]
    return (nbformat.writes(without_solutions(notebook)) + "\n").encode("utf-8")


def _write(stage: Path, contents: Mapping[str, bytes]) -> None:
    for name, content in contents.items():
        (stage / name).parent.mkdir(parents=True, exist_ok=True)
        (stage / name).write_bytes(content)


@contextlib.contextmanager
def _staging(out: Path) -> Iterator[Path]:
    """Give a temporary folder to fill, and then move its contents into `out`.

    If anything fails, `out` is left as it was.
    """
    with contextlib.ExitStack() as tidy:
        for folder in reversed([f for f in (out, *out.parents) if not f.exists()]):
            tidy.callback(_remove_if_empty, folder)
        # On Windows, other users could not open files that were made in one of tempfile's folders.
        stage = out / f".{secrets.token_hex(4)}.tmp"
        stage.mkdir(parents=True)
        tidy.callback(shutil.rmtree, stage, ignore_errors=True)
        yield stage
        with contextlib.ExitStack() as undo:
            # The key goes first, so that no puzzle is ever there without it.
            for part in (stage / name for name in (KEY, STUDENTS, INSTRUCTOR)):
                sources = list(part.glob("*")) if (out / part.name).exists() else [part]
                for source in filter(Path.exists, sources):
                    target = out / source.relative_to(stage)
                    if target.exists():
                        raise InputError(f"{target} appeared meanwhile. Try again.")
                    undo.callback(_move_back, target, source)
                    source.rename(target)
            undo.pop_all()


def _move_back(target: Path, source: Path) -> None:
    if not source.exists():
        target.rename(source)


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()
