"""The class that is being graded, and the puzzle that each student had."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path

from manasci._errors import InputError
from manasci._files import user_path
from manasci._text import listed
from manasci.classroom._course.data import world_here
from manasci.classroom._homework._students.key import Student, read_key
from manasci.classroom._homework._students.names import folder_names
from manasci.classroom._homework._students.register import Register
from manasci.classroom._homework._students.roster import labels, read_roster
from manasci.puzzle import PUBLISHED, World, read_truth


@dataclass(frozen=True)
class Cohort:
    """A class and its puzzles.

    Attributes:
        students: Everyone in the key or on the roster, or None if neither was given.
        on_roster: Those of them who belong in the gradebook.
        has_own_puzzles: Whether there is a key, with a puzzle for each student.
        world: The puzzle of anyone who has none in a key.
        puzzle: What the class is marked against, in words.
    """

    students: list[Student] | None
    on_roster: list[Student]
    has_own_puzzles: bool
    world: World
    puzzle: str


def read_cohort(
    key: str | Path | None,
    truth: str | Path | None,
    roster: str | Path | None,
    encoding: str | None,
) -> Cohort:
    """Read the class from a key, a roster or both. The arguments are those of `grade`."""
    world, puzzle = _the_puzzle(key, truth)
    students, off_roster = _the_class(key, roster, world, encoding)
    on_roster = [student for student in students or () if student not in off_roster]
    return Cohort(students, on_roster, key is not None, world, puzzle)


def _the_puzzle(key: str | Path | None, truth: str | Path | None) -> tuple[World, str]:
    """The world of anyone who has none in a key, and what the class is marked against."""
    if truth is None and key is None:
        # An edited puzzle may have the published spells, so no answer would show the mistake.
        if nearby := world_here()[1]:
            raise InputError(
                f'The data here is not the published puzzle. Pass --truth "{nearby}" to mark '
                "against it. To mark the published puzzle, run this in another folder."
            )
        return PUBLISHED, "the published puzzle"
    if truth is None:
        return PUBLISHED, f"the puzzles in {key}"
    if key is not None:
        raise InputError(
            "Pass --key if each student had their own puzzle, or --truth if all had the same one. "
            "Do not pass both."
        )
    return read_truth(truth), f"the puzzle in {truth}"


def _the_class(
    key: str | Path | None, roster: str | Path | None, world: World, encoding: str | None
) -> tuple[list[Student] | None, list[Student]]:
    """Everyone in the key or on the roster, and those of them who are only in the key."""
    keyed = [] if key is None else read_key(user_path(key))
    if roster is None:
        return keyed or None, []
    people = read_roster(roster, encoding).people
    owners, names = Register(keyed).pair(people), labels(people)
    if keyed and not any(owners):
        raise InputError(f"Nobody on {roster} has a puzzle in {key}. Check --roster and --key.")
    folders = folder_names(names, [student.folder for student in keyed])
    students = [
        replace(owner, ids=owner.ids | person.ids, row=person.row)
        if owner
        else Student(person.name, folders[name], world, person.ids, None, person.row, not keyed)
        for person, owner, name in zip(people, owners, names, strict=True)
    ]
    if dropped := [student for student in keyed if student not in owners]:
        who = listed(student.name for student in dropped)
        warnings.warn(f"Not on the roster, and so not in the gradebook: {who}.", stacklevel=4)
    return students + dropped, dropped
