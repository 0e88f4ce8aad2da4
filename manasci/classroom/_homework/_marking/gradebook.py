"""The file to upload to a course site. It has a row only for each student who has a new mark."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from manasci._errors import InputError
from manasci._numbers import is_number
from manasci._text import listed, quoted
from manasci.classroom._homework._students.key import Student
from manasci.classroom._homework._students.people import RosterRow
from manasci.classroom._homework._students.site_export import MAX_POINTS, maximum_in_header
from manasci.classroom._homework.sites import SITES_SUFFIX, assignment_title, is_canvas
from manasci.records import name_key

_USUAL_POINTS = 100
_MOST_OFFERED = 8


@dataclass(frozen=True)
class MarkColumn:
    """Where the marks go, and the points that they are out of. `note` tells the instructor."""

    header: str
    points: float
    is_new: bool  # The site certainly has no such column yet.
    note: str


def mark_column(
    students: Sequence[Student],
    *,
    column: str | None,
    default: str,
    points: float | None,
    is_current: bool,
) -> MarkColumn | None:
    """Choose the gradebook's column and its scale, or stop if the scale is not certain.

    Args:
        students: Everyone on the class list.
        column: The header or title that the instructor named.
        default: The header to use if they named none.
        points: The maximum that the instructor gave.
        is_current: Whether the class list was given now, and is not the copy in the key.

    Returns:
        The column, or None if there is no class list, and so no gradebook.
    """
    if not students:
        if column or points is not None:
            raise InputError(
                "--column and --points need a class list. Pass --key or --roster as well."
            )
        return None
    if points is not None and not (is_number(points) and 0 < points <= MAX_POINTS):
        raise InputError(f"--points must be a number above 0, and at most {MAX_POINTS:,}.")
    rows = [student.row or _row_of(student) for student in students]
    maxima = _maxima(rows)
    if column is None and default in map(assignment_title, maxima):
        raise InputError(
            f"The class list already has a column {quoted(default)}. To put the marks there, pass "
            f"--column {default}. To keep it as it is, give --column another title."
        )
    if column and (header := _named(column, maxima)):
        return _own_column(header, maxima[header], points, is_current)
    return _new_column(column, default, points, rows, maxima, is_current)


def gradebook(results: Mapping[Student, float | None], column: MarkColumn) -> pd.DataFrame:
    """The table to upload.

    Args:
        results: Each student's result out of 100, or None if they have no mark.
        column: Where the marks go.

    Returns:
        A row for each student with a mark. A site clears a mark that is uploaded as a blank, and
        keeps that of a student who has no row.
    """
    rows = [student.row or _row_of(student) for student in results]
    table = pd.DataFrame([row.cells for row in rows]).fillna("")
    marks = pd.Series(results.values(), dtype=float) * column.points / 100
    at = len(table.columns) - _end_of_line(rows[0])
    table.insert(at, column.header, marks.round(2).clip(0, column.points) + 0.0)
    table = table[marks.notna()]
    # Canvas copies this row into the assignment, so only a new one gets it.
    if column.is_new and is_canvas(list(table)):
        maximum = {table.columns[0]: "    Points Possible", column.header: column.points}
        table = pd.concat([pd.DataFrame([maximum]), table], ignore_index=True)[table.columns]
    return table


def _own_column(
    header: str, stated: float | None, points: float | None, is_current: bool
) -> MarkColumn:
    """One of the class list's columns. `stated` is its maximum there, if that is certain."""
    if points is None:
        if stated is None:
            raise InputError(
                f"The class list does not show how many points {quoted(header, 80)} is out of. "
                "Pass --points N. For a column of percentages, N is 100."
            )
        source = "the class list says" if is_current else "the class list said at `assign`"
        points = stated
    elif stated and is_current and points > stated:
        raise InputError(
            f"--points is {points:g}, but the class list says that {quoted(header, 80)} is out of "
            f"{stated:g}. Leave --points out, or change the assignment and export it again."
        )
    else:
        source = "--points says"
        source += f". The class list gives {stated:g}" if stated not in (None, points) else ""
    note = f"The marks are under {quoted(header, 80)}, and are out of {points:g}, as {source}."
    return MarkColumn(header, points, False, note)


def _new_column(
    column: str | None,
    default: str,
    points: float | None,
    rows: Sequence[RosterRow],
    maxima: Mapping[str, float | None],
    is_current: bool,
) -> MarkColumn:
    """A column that the class list does not have. `maxima` holds those that it does have."""
    header = column or default
    if any(name_key(header) == name_key(kept) for row in rows for kept in row.cells):
        raise InputError(f"{quoted(header)} identifies the students. Give --column another header.")
    doubt = column and _may_exist(column, rows[0], maxima, is_current)
    if doubt and points is None:
        raise InputError(f"{doubt} Or pass --points N, with the points that the marks are out of.")
    if _end_of_line(rows[0]) and not SITES_SUFFIX.search(header):
        header += " Points Grade"
    points = points or maximum_in_header(header) or _USUAL_POINTS
    note = f"The marks are in a new column, {quoted(header)}, and are out of {points:g}."
    if own := [
        assignment_title(other) for other in maxima if maxima[other] or SITES_SUFFIX.search(other)
    ]:
        offered = " or ".join(map(quoted, own[:_MOST_OFFERED]))
        note += f" To fill one of the site's, pass --column with {offered}."
    return MarkColumn(header, points, not doubt, note)


def _may_exist(column: str, row: RosterRow, headers: Collection[str], is_current: bool) -> str:
    """Why a title that the class list lacks may be one of the site's columns after all."""
    if alike := [header for header in headers if name_key(column) in name_key(header)]:
        return f"--column {quoted(column)} is only part of {listed(alike)}. Give the whole header."
    # Canvas and Brightspace find an assignment by its title.
    if not is_current and (is_canvas(list(row.cells)) or _end_of_line(row)):
        return (
            f"The class list in the key has no column {quoted(column)}, but the site may have one "
            "by now. Export the site's gradebook again, and pass it as --roster."
        )
    return ""


def _maxima(rows: Sequence[RosterRow]) -> dict[str, float | None]:
    """The most points in each of the class list's other columns, or None if that is not certain.

    Students who were added later came with a list of their own, which may disagree.
    """
    stated: dict[str, set[float | None]] = {}
    for row in rows:
        for header, most in row.others.items():
            stated.setdefault(header, set()).add(most)
    return {
        header: (found.pop() if len(found) == 1 else None) or maximum_in_header(header)
        for header, found in stated.items()
    }


def _named(column: str, headers: Collection[str]) -> str | None:
    """The roster's column with exactly this header or title, if there is one.

    A part of a title is not accepted, since it could be part of another assignment's.
    """
    found = [header for header in headers if name_key(header) == name_key(column)]
    found = found or [
        header for header in headers if name_key(assignment_title(header)) == name_key(column)
    ]
    if len(found) > 1:
        both = " and ".join(map(repr, found))
        raise InputError(f"--column {quoted(column)} fits {both}. Give the whole header.")
    return found[0] if found else None


def _end_of_line(row: RosterRow) -> bool:
    """Whether the last column is Brightspace's, which must stay last."""
    return [*row.cells.values()][-1] == "#"


def _row_of(student: Student) -> RosterRow:
    """Make up a row of the class list for a student whose key does not hold one.

    If the ids are Canvas's, they are enough to make a table that Canvas accepts.
    """
    if "ID" in student.ids and "SIS Login ID" in student.ids:
        ids = dict.fromkeys(["ID", "SIS User ID", "SIS Login ID"], "") | student.ids
        return RosterRow({"Student": student.name, **ids, "Section": ""}, {})
    return RosterRow({"name": student.name, **student.ids}, {})
