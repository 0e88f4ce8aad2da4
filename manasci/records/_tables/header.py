"""Finding the header among the first rows of a sheet."""

from collections.abc import Callable, Iterable, Sequence
from statistics import median_low

from manasci.records._cells.names import header_key
from manasci.records._cells.numbers import is_number

Hint = Callable[[str], object]
Rows = Sequence[Sequence[str]]


def as_hint(expect: Iterable[str] | Hint) -> Hint:
    """A test of whether a text is one of the expected headers, in any case or spacing."""
    if callable(expect):
        return expect
    keys = {header_key(header) for header in ([expect] if isinstance(expect, str) else expect)}
    return lambda text: bool(keys) and header_key(text) in keys


def find_header(rows: Rows, hint: Hint) -> tuple[int, int]:
    """Find the header among some rows, which are trimmed and not blank.

    `hint` tells whether a text is an expected header. The answer is the header's position in
    `rows`, and the number of expected headers in it.
    """
    filled = [_filled(row) for row in rows]
    typical = median_low(filled[len(rows) // 2 :])
    start = _first_row_of_table(rows, filled, typical)

    expected = {text for text in {text for row in rows for text in row} if text and hint(text)}
    matches = [
        sum(text in expected and not _recurs(rows, at, column) for column, text in enumerate(row))
        for at, row in enumerate(rows)
    ]
    best = max(range(len(rows)), key=lambda at: (matches[at], filled[at], -at))
    # One match may be chance, such as a value that happens to be an expected word.
    if matches[best] == 1 and best != start and typical > 1:
        is_data = any(text and _recurs(rows, best, at) for at, text in enumerate(rows[best]))
        if is_data:
            return start, matches[start]
    return (best, matches[best]) if matches[best] else (start, 0)


def _first_row_of_table(rows: Rows, filled: list[int], typical: int) -> int:
    """The first row below any titles, judged by how many of each row's cells are filled."""
    start = next(at for at, count in enumerate(filled) if 2 * count > typical)
    # A title can be nearly as wide as a narrow table, and a band of group labels as a wide one.
    while (
        start + 2 < len(rows)
        and filled[start] < min(filled[start + 1], typical)
        and _looks_like_header(rows, start + 1)
    ):
        start += 1
    return start


def _looks_like_header(rows: Rows, at: int) -> bool:
    """Whether a row holds only labels, while some row just below it holds data.

    A label is text that is not a number, and does not recur in its column.
    """

    def all_labels(at: int) -> bool:
        return not any(
            text and (is_number(text) or _recurs(rows, at, column))
            for column, text in enumerate(rows[at])
        )

    return all_labels(at) and not all(map(all_labels, range(at + 1, min(at + 4, len(rows)))))


def _recurs(rows: Rows, at: int, column: int) -> bool:
    """Whether a cell's text is also in another, different row of its column, as data would be."""
    row = rows[at]
    # A narrower row above is a title, which may well repeat a word of the header.
    above = [other for other in rows[:at] if _filled(other) >= _filled(row)]
    return any(
        column < len(other) and other[column] == row[column] and other != row and any(other[1:])
        for other in (*above, *rows[at + 1 :])
    )


def _filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")
