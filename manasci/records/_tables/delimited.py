"""Text tables: commas, semicolons or tabs."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice

from manasci._errors import InputError
from manasci.records import _limits, _tuning
from manasci.records._tables.decode import decode
from manasci.records._tables.grid import Grid, clean_cell, gather
from manasci.records._tables.header import Hint, find_header

_DELIMITERS = ("\t", ";", ",", "|")
_ONE_COLUMN = "\x1f"  # A delimiter that no text holds.
_SEP_LINE = re.compile(r'"?sep ?= ?([^\w"\r\n])"?[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)
_CODE_FENCE = re.compile(r"```\w*\s*")  # Comes along when a table is copied from a chat or a wiki.


def read_delimited(data: bytes, source: str, hint: Hint, named: str | None) -> tuple[Grid, str]:
    """The file's cells, and its delimiter."""
    remedy = "save it again as UTF-8, or name its encoding, as in --encoding cp1252 or cp1250"
    text = decode(data, source, remedy, named)
    # As bytes, the text takes as little as a quarter of the memory while it is parsed.
    start, data = text[: 2 * _limits.LINE_BYTES], text.encode(errors="replace")
    del text
    _check_text(data, source)
    if re.match(r"""\s*(\{\s*"|\[\s*[\[{]|<[?!]|<html|<table|%PDF|\{\\rtf)""", start, re.I):
        raise InputError(f"{source} is not a table. Save it as CSV, .xlsx or Parquet.")
    declared = _SEP_LINE.match(start)
    delimiter = declared[1] if declared else _likeliest_delimiter(start, hint)
    if data.count(delimiter.encode()) > _limits.CELLS:
        raise _limits.too_many(source, _limits.CELLS, "cells")

    def rows(*, strict: bool) -> Iterator[list[str]]:
        lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
        if declared:
            lines.readline()
            yield []
        yield from _rows(lines, delimiter, source, strict=strict, first=2 if declared else 1)

    try:
        grid = gather(rows(strict=True), source)
    except csv.Error:
        grid = gather(rows(strict=False), source)
    grid.ends_mid_line = not data.endswith((b"\n", b"\r"))
    return grid, delimiter


def _check_text(data: bytes, source: str) -> None:
    """Refuse binary data, very long lines and too many rows, before the slower parsing begins."""
    if b"\0" in data or re.search(rb"[\x01-\x08\x0e-\x19]", data[:4096]):
        raise InputError(f"{source} holds binary data. Save it again as CSV, .xlsx or Parquet.")
    step = _limits.LINE_BYTES
    lines = 0
    for start in range(0, len(data), step):
        ends = data.count(b"\n", start, start + step) or data.count(b"\r", start, start + step)
        if not ends and start + step < len(data):
            raise _limits.too_many(source, step, "bytes on one line")
        if (lines := lines + ends) > _limits.ROWS:
            raise _limits.too_many(source, _limits.ROWS, "rows")


def _rows(
    lines: io.TextIOWrapper, delimiter: str, source: str, *, strict: bool, first: int
) -> Iterator[list[str]]:
    """Parse the lines, and make sure that no stray quote swallows the rows after it.

    Strict parsing raises csv.Error at any misplaced quote. Lenient parsing lets those through,
    but then cannot trust a cell that runs over a line end.
    """
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    number, line = first - 1, 0
    try:
        for row in reader:
            number, line = number + 1, line + 1
            if reader.line_num != line:
                line = reader.line_num
                if not strict or _holds_rows(row, delimiter):
                    raise InputError(
                        f"{source}, row {number}: a double quote opens here and is not closed "
                        "in its row. Close it or remove it."
                    )
            if len(row) > _limits.COLUMNS:
                # Formatting a whole row makes Excel save thousands of empty cells.
                if any(row[_limits.COLUMNS :]):
                    raise _limits.too_many(source, _limits.COLUMNS, "columns")
                row = row[: _limits.COLUMNS]
            yield [] if len(row) == 1 and _CODE_FENCE.fullmatch(row[0]) else row
    except csv.Error as error:
        if strict:
            raise
        raise InputError(
            f"{source}, row {number + 1}: a cell is longer than {csv.field_size_limit():,} "
            "characters. Look for a double quote that is never closed."
        ) from error


def _holds_rows(row: list[str], delimiter: str) -> bool:
    """Whether two stray quotes, such as ditto marks, have made one cell of several rows."""
    for at, cell in enumerate(row):
        counts = [line.count(delimiter) for line in re.split(r"\r\n|\r|\n", cell)]
        if len(row) > 3 and len(counts) > 1 and (counts[0], counts[-1]) == (len(row) - 1 - at, at):
            return True
    return False


def _likeliest_delimiter(start: str, hint: Hint) -> str:
    scores = {
        delimiter: _score(_sample(start, delimiter), hint)
        for delimiter in _DELIMITERS
        if delimiter in start
    }
    best = max(scores, key=scores.__getitem__, default=_ONE_COLUMN)
    return best if any(scores.get(best, ())) else _ONE_COLUMN


def _sample(start: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=delimiter, skipinitialspace=True)
    cleaned = ([*map(clean_cell, row[: _limits.COLUMNS])] for row in reader)
    rows = []
    try:
        for row in islice(filter(any, cleaned), _tuning.HEADER_SAMPLE_ROWS):
            rows.append(row)
    except csv.Error:
        pass  # The full parse reports it, with its row.
    return rows


def _score(rows: list[list[str]], hint: Hint) -> tuple[int, ...]:
    """Rate how much some rows look like a table of several columns. All zeros is not at all.

    The parts, in order of weight, are the number of expected headers, the longest run of rows with
    several cells, the number of rows of the commonest width, and that width.
    """
    if not rows:
        return (0, 1)  # Nothing but this delimiter: an empty sheet.
    start, matches = find_header(rows, hint)
    widths = [len(row) for row in rows[start:]]
    # A lone header over values that hold commas ("Doe, Jane") is a table of one column.
    if widths[0] == 1 or (start and not matches and 2 * widths.count(1) > len(widths)):
        return (0,)
    run = max(len(list(group)) for split, group in groupby(widths, lambda n: n > 1) if split)
    width, alike = Counter(widths).most_common(1)[0]
    return matches, run, alike, width
