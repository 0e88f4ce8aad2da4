"""Who is in the class."""

import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.classroom._homework._students.names import MAX_NAME_LENGTH
from manasci.classroom._homework._students.people import (
    ANY_NAME,
    FIRST_NAME,
    FULL_NAME,
    LAST_NAME,
    LeftOutRow,
    Person,
    id_columns,
    id_key,
    is_email,
    name_columns,
    people_in,
    rows_of_nobody,
    whole_names,
)
from manasci.classroom._homework._students.site_export import roster_rows
from manasci.records import Table, name_key, read_table

MAX_STUDENTS = 1000
_MAX_COLUMNS = 2000
# These words alone are no sign of the header row: they may be part of a name or a role.
_HEADERS = {*FULL_NAME, *ANY_NAME, *FIRST_NAME, *LAST_NAME} - {"student", "first", "last"}
_HEADERS |= {"email", "email address", "student id", "sis user id", "username"}


@dataclass(frozen=True)
class Roster:
    """The students, the columns that they were read from, and the rows that were left out."""

    people: list[Person]
    columns: list[str]
    left_out: list[dict[str, object]]


def read_roster(path: str | Path, encoding: str | None = None) -> Roster:
    """Read a class list or a course site's gradebook."""
    table = read_table(path, expect=_HEADERS, encoding=encoding)
    if len(table.columns) > _MAX_COLUMNS:
        raise InputError(f"{path} has over {_MAX_COLUMNS:,} columns. Keep the names and ids.")
    if len(table) > 2 * MAX_STUDENTS:
        raise _wrong_size(path, len(table))
    named_by = name_columns(table)
    names, columns = whole_names(table, named_by), id_columns(table)
    has_emails = any(table.text(column).map(is_email).any() for column in columns)
    if names is None and not has_emails:
        raise InputError(
            f"{table.source} has no column headed 'name', and none of emails. "
            f"Its columns are {listed(table.columns)}. Add or rename one."
        )
    people, left_out = _students(table, names, columns, path)
    if not 1 <= len(people) <= MAX_STUDENTS:
        raise _wrong_size(path, len(people))
    if 0 < 2 * len(bare := [p.name for p in people.values() if not p.ids]) < len(people):
        warnings.warn(
            f"Unlike the others, {listed(bare, 8)} came with no email or id. "
            "Each is taken to be a student, so check that they are.",
            stacklevel=3,
        )
    read = columns if names is None else [str(names.name), *columns]
    settings = [entry.row for entry in left_out if entry.is_settings]
    own = roster_rows(table, list(people), {*named_by, *columns}, settings)
    students = [replace(person, row=own[row]) for row, person in people.items()]
    return Roster(students, read, [entry.as_data() for entry in left_out])


def _students(
    table: Table, names: pd.Series | None, columns: list[str], path: str | Path
) -> tuple[dict[int, Person], list[LeftOutRow]]:
    """Each student once, by row number, and the other rows. `columns` hold the ids."""
    people = people_in(table, names, columns)
    left_out = rows_of_nobody(table, people)
    nobody = {entry.row for entry in left_out}
    people = {row: person for row, person in people.items() if row not in nobody}
    if names is None:
        people = {row: Person(_email(person), person.ids) for row, person in people.items()}

    rows = table.cells.index
    blank = [row for row, person in people.items() if not person.name]
    table.reject(None, rows.isin(blank), "gives no name. Fill it in or remove the row")
    long = [row for row, person in people.items() if len(person.name) > MAX_NAME_LENGTH]
    table.reject(None, rows.isin(long), f"has a name over {MAX_NAME_LENGTH} characters long")
    for row, first in _repeats(people, path).items():
        reason = f"the same student as row {first}"
        left_out.append(LeftOutRow(row, people.pop(row).name, reason))
    return people, left_out


def labels(people: list[Person]) -> list[str]:
    """Each person's name, followed by an email or id in brackets if they have a namesake."""
    names = Counter(name_key(person.name) for person in people)
    ids = Counter(text for person in people for text in set(person.ids.values()))
    found = []
    for person in people:
        own = [text for text in person.ids.values() if ids[text] == 1]
        shared = names[name_key(person.name)] > 1
        found.append(f"{person.name} ({own[0]})" if shared and own else person.name)
    return found


def _email(person: Person) -> str:
    return next(filter(is_email, person.ids.values()), "")


def _wrong_size(path: str | Path, size: int) -> InputError:
    return InputError(f"{path} lists {size:,} students. List 1 to {MAX_STUDENTS:,}.")


def _repeats(people: dict[int, Person], path: str | Path) -> dict[int, int]:
    """The rows that list a student again, as for a second section, each with the first row."""
    earlier: dict[str, list[int]] = defaultdict(list)
    repeats = {}
    for row, person in people.items():
        for first in earlier[name_key(person.name)]:
            ids = people[first].ids
            same = [id_key(ids[c]) == id_key(text) for c, text in person.ids.items() if c in ids]
            if not same:
                raise InputError(
                    f"{path}, rows {first} and {row}: {quoted(person.name)} is listed twice. "
                    "Remove one or, if they are two people, give each an email or a student id."
                )
            if all(same):
                repeats[row] = first
        if row not in repeats:
            earlier[name_key(person.name)].append(row)
    return repeats
