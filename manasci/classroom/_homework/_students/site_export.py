"""A course site's exported gradebook: the columns that its importer needs, and each maximum.

Sites translate their headers, so columns are known by their place and their cells where possible.
"""

import re
from collections.abc import Collection, Sequence

from manasci.classroom._homework._students.people import (
    FIRST_NAME,
    LAST_NAME,
    RosterRow,
    id_key,
    is_id_header,
)
from manasci.classroom._homework.sites import SITES, SITES_SUFFIX, is_canvas
from manasci.records import Table, header_key, parse_number

MAX_POINTS = 10_000
_NAMES = {header_key(header) for header in (*FIRST_NAME, *LAST_NAME)}
_NEEDED = {header_key(header) for site in SITES for header in site.needed_headers}


def roster_rows(
    table: Table, students: list[int], read: Collection[str], settings: Sequence[object]
) -> dict[int, RosterRow]:
    """Each student's row of a class list, less all marks and comments.

    Args:
        table: The class list.
        students: The numbers of the students' rows.
        read: The columns that give their names and ids.
        settings: The numbers of the rows that describe the assignments.

    Returns:
        The cells that an upload needs and each other column's maximum, by the row's number.
    """
    cells = {column: table.text(column)[students].tolist() for column in table.columns}
    needed, stated = _moodle_worksheet(cells)
    needed |= {*read, *_identifying(cells)}
    maxima = {}
    for column in cells:
        if column not in needed:
            # Canvas and Google give the maxima in a row, and Moodle and Gradescope in a column.
            texts = [*table.text(column)[settings], *cells.get(f"{column} - Max Points", ())]
            maxima[column] = _maximum([*texts, *stated.get(column, ())])
    return {
        row: RosterRow({column: cells[column][at] for column in cells if column in needed}, maxima)
        for at, row in enumerate(students)
    }


def maximum_in_header(header: str) -> float | None:
    """The points that a column's header says it is out of, or None if it does not."""
    for site in SITES:
        if site.maximum and (found := re.search(site.maximum, header)):
            text = re.sub(r",(?=\d{3})", "", found[1]) if site.groups_thousands else found[1]
            return _maximum([text])
    return None


def _maximum(texts: Sequence[str]) -> float | None:
    """The one number among these cells. `1.000` has two readings, and 0 is no scale."""
    if any(re.fullmatch(r"\d{1,3}[.,]\d{3}", text) for text in texts):
        return None
    numbers = {number for number in map(parse_number, texts) if 0 <= number <= MAX_POINTS}
    return (numbers.pop() or None) if len(numbers) == 1 else None


def _identifying(cells: dict[str, list[str]]) -> set[str]:
    """The columns by which an importer may find a student, or the end of their row."""
    headers = list(cells)
    found = set(headers[: headers.index("Section")] if is_canvas(headers) else ())
    first_marks = next((at for at, header in enumerate(headers) if SITES_SUFFIX.search(header)), 0)
    for at, (header, texts) in enumerate(cells.items()):
        is_named = header_key(header) in _NAMES | _NEEDED
        is_unused_id = is_id_header(header) and not any(map(id_key, texts))
        # Brightspace starts each id with #, and ends each row with one.
        has_hashes = all(text.startswith("#") for text in texts)
        # Canvas would write its columns of notes back, and they too stand before the marks.
        is_login = at < first_marks and not is_canvas(headers) and _are_logins(texts)
        if is_named or is_unused_id or has_hashes or is_login:
            found.add(header)
    return found


def _are_logins(texts: list[str]) -> bool:
    """Whether each student has a word of their own here, and it is too long to be a mark."""
    are_words = all(re.fullmatch(r"\S*[^\W\d_]{2}\S*|\S*\d{4}\S*", text) for text in texts)
    return are_words and len(set(texts)) == len(texts)


def _moodle_worksheet(cells: dict[str, list[str]]) -> tuple[set[str], dict[str, list[str]]]:
    """The columns that Moodle needs from a grading worksheet, and the maxima of its marks.

    Its rows start with "Participant 14". The marks are followed by their maximum, and later by
    "Last modified (grade)". The comments are left out, as Moodle would write them back.
    """
    headers = list(cells)
    starts = {re.sub(r"\d+$", "", text) for text in cells[headers[0]]}
    times = [
        header
        for header, texts in cells.items()
        if re.search(r"[(（]\D+[)）]$", header)
        and not SITES_SUFFIX.search(header)
        and all(text == "-" or re.search(r"\d{4}.*\d[:.h]\d\d", text) for text in texts)
    ]
    is_worksheet = len(starts) == 1 and starts.isdisjoint(["", *cells[headers[0]]]) and bool(times)
    if is_worksheet:
        before = headers[1 : headers.index(times[0])]
        most = [h for h in before if len(set(cells[h])) == 1 and _maximum(cells[h])]
    else:
        most = [header for header in headers[1:] if header_key(header) == "maximumgrade"]
    needed = {headers[0], *times} if is_worksheet else set()
    return needed, {headers[headers.index(header) - 1]: cells[header] for header in most[-1:]}
