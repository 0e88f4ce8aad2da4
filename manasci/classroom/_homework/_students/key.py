"""The key: for each student, a truth file that also says whose puzzle it is."""

import io
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from manasci._errors import InputError
from manasci._numbers import is_number
from manasci._text import quoted
from manasci.classroom._homework._students.people import Person, RosterRow
from manasci.puzzle import World, read_truth, truth_text
from manasci.records import name_key, read_json

KEY, STUDENTS = "key", "students"
FORMAT_VERSION = 2


@dataclass(frozen=True)
class Task:
    """What is needed to mark a hand-in, besides its world. A key in format 1 has none."""

    duels: int  # The size of the student's log.
    unseen: str  # The text of unseen.csv.
    standard_errors: dict[str, float]  # The best possible, for each number that the log settles.
    twist: str | None

    def unseen_duels(self) -> pd.DataFrame:
        """The duels to be forecast, as a table."""
        return pd.read_csv(io.StringIO(self.unseen), keep_default_na=False)


@dataclass(frozen=True, eq=False)
class Student:
    """One student, and the truth of their puzzle."""

    name: str
    folder: str
    world: World
    ids: dict[str, str] = field(default_factory=dict)
    task: Task | None = None
    row: RosterRow | None = None
    has_puzzle: bool = True  # False for one who is on the roster but not in the key.


def key_text(person: Person, world: World, task: Task, *, seed: int) -> str:
    """One student's file in the key."""
    truth = json.loads(truth_text(world, seed=seed, duels=task.duels, variant=None))
    homework = {"format_version": FORMAT_VERSION, "student": person.name, "ids": person.ids}
    homework |= {"roster": asdict(person.row)} if person.row else {}
    marking = {
        "twist": task.twist,
        "standard_errors": task.standard_errors,
        "unseen": task.unseen.splitlines(),
    }
    content = {"homework": homework, **truth, "marking": marking}
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def read_key(folder: Path) -> list[Student]:
    """The class, from the folder that `assign` wrote or from the key folder inside it."""
    try:
        home = folder / KEY if (folder / KEY).is_dir() else folder
        # macOS leaves a hidden twin of each file on drives and in zips.
        paths = sorted(path for path in home.glob("*.json") if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from error
    if not paths:
        raise InputError(f"{folder} holds no key. Give the folder that `assign --out` wrote.")
    students: dict[object, Student] = {}
    for path in paths:
        student = _student(path)
        identity = name_key(student.name), frozenset(student.ids.items())
        if (first := students.setdefault(identity, student)) is not student:
            raise InputError(
                f"{path} and {first.folder}.json are both for {quoted(student.name)}. Keep one."
            )
    return list(students.values())


def _student(path: Path) -> Student:
    content = read_json(path)
    homework = content.get("homework") if isinstance(content, dict) else None
    if not isinstance(homework, dict):
        raise InputError(
            f"{path} is not part of a key. Give the folder that `assign --out` wrote, and keep "
            "other JSON files out of its key folder."
        )
    if (version := homework.get("format_version")) not in (1, FORMAT_VERSION):
        raise InputError(
            f"{path} has key format {version!r:.20}, and this manasci reads formats up to "
            f"{FORMAT_VERSION}. Upgrade manasci."
        )
    if not isinstance(name := homework.get("student"), str) or not name_key(name):
        raise InputError(f"{path} names no student. Put the name under homework, student.")
    ids = homework.get("ids", {})
    if not isinstance(ids, dict) or not all(isinstance(text, str) for text in ids.values()):
        raise InputError(f'{path}: write the ids in quotes, as in "ids": {{"ID": "1234"}}.')
    task = None if version == 1 else _task(content, path)
    return Student(name, path.stem, read_truth(path), ids, task, _row(homework, path))


def _row(homework: dict[str, Any], path: Path) -> RosterRow | None:
    if "roster" not in homework:
        return None
    try:
        cells, others = (homework["roster"][part].items() for part in ("cells", "others"))
        maxima = {header: None if most is None else float(most) for header, most in others}
        return RosterRow({header: str(text) for header, text in cells}, maxima)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError(f"{path} is damaged under 'roster'. Remove that part.") from None


def _task(content: dict[str, Any], path: Path) -> Task:
    damaged = InputError(f"{path} is damaged under 'marking'. Restore it from your backup.")
    try:
        marking = content["marking"]
        errors, unseen = dict(marking["standard_errors"]), "\n".join(marking["unseen"]) + "\n"
        task = Task(content["duels"], unseen, errors, marking["twist"])
    except (KeyError, TypeError, ValueError):
        raise damaged from None
    if not all(is_number(number) and number > 0 for number in (task.duels, *errors.values())):
        raise damaged
    if not errors or not isinstance(task.twist, str | None):
        raise damaged
    return task
