"""From raw rows of text, whatever file they came from, to a Table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci._errors import InputError
from manasci.records import _limits, _tuning
from manasci.records._cells.names import INVISIBLE, header_key, tidy_name
from manasci.records._tables.header import Hint, find_header
from manasci.records._tables.safe_csv import is_guarded
from manasci.records._tables.table import Table

_BLOCK_ROWS = 500
_PADDING = " \t\r\n\v\f\x1a\xa0\u2009\u202f\u3000" + INVISIBLE
# What pandas, R and Spark call a column that had no header.
_MADE_UP_HEADER = re.compile(r"Unnamed: ?\d+(\.\d+)?|\.\.\.\d+|__index_level_\d+__|_c\d+", re.I)
_NO_HEADER = re.compile(r"\(column [A-Z]+\)")


@dataclass
class Grid:
    """A file's raw cells. Each different text is stored once.

    Attributes:
        texts: The different texts. The first is the blank.
        codes: For each row and column, the position of its text in `texts`.
        lengths: The number of cells that each row had in the file.
        ends_mid_line: Whether the file's last line has no line ending.
    """

    texts: NDArray[np.object_]
    codes: NDArray[np.int32]
    lengths: NDArray[np.int32]
    ends_mid_line: bool = False


def clean_cell(text: str) -> str:
    """A cell's text, without padding or the guards that keep a spreadsheet from changing it."""
    if text.isalnum():
        return text
    if is_guarded(text):
        return text[1:]
    text = text.strip(_PADDING)
    # ="007" is how exports stop Excel from making a number of it.
    return text[2:-1] if text.startswith('="') and text.find('"', 2) == len(text) - 1 else text


def gather(rows: Iterable[Sequence[str]], source: str) -> Grid:
    """Gather rows of text into a `Grid`.

    A log repeats a few texts many times. In a grid, all later work is done once for each text.
    """
    positions: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
    blocks = []
    height = width = 0
    for block in _blocks(iter(rows)):
        lengths = np.fromiter(map(len, block), np.int32)
        height, width = height + len(block), max(width, int(lengths.max()))
        _limits.check_shape(source, height, width)
        codes = np.fromiter(map(positions.__getitem__, chain.from_iterable(block)), np.int32)
        if len(positions) > _limits.DISTINCT_CELLS:
            raise _limits.too_many(source, _limits.DISTINCT_CELLS, "different values")
        blocks.append((codes, lengths))

    cleaned, texts = pd.factorize(np.array([*map(clean_cell, positions)], dtype=object))
    grid = Grid(texts, np.zeros((height, width), np.int32, order="F"), np.zeros(height, np.int32))
    while blocks:
        codes, lengths = blocks.pop()
        span = slice(height - len(lengths), height)
        grid.codes[span][np.arange(width) < lengths[:, None]] = cleaned[codes]
        grid.lengths[span], height = lengths, span.start
    return grid


def _blocks(rows: Iterator[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    while block := list(islice(rows, _BLOCK_ROWS)):
        yield block


def build_table(
    grid: Grid, source: str, hint: Hint, *, skip_bad_rows: bool, delimiter: str | None = None
) -> Table:
    """Find a grid's header, and make a `Table` of the rows under it."""
    filled = np.flatnonzero(grid.codes.any(axis=1))
    if not len(filled):
        raise InputError(f"{source} is empty. Check that it was saved.")
    start, _ = find_header(
        grid.texts[grid.codes[filled[: _tuning.HEADER_SAMPLE_ROWS]]].tolist(), hint
    )
    top, body = filled[start], filled[start + 1 :]
    headers = grid.texts[grid.codes[top]].tolist()
    width = int(grid.lengths[top]) if delimiter else len(headers)
    if len(headers) == width + 1 and _has_row_names(grid, body):
        headers, width = ["", *headers[:-1]], width + 1
    columns = (categorical(grid.texts, grid.codes[body, at]) for at in range(width))
    table = Table(
        source,
        *useful_columns(headers[:width], columns),
        pd.Index(body + 1),
        skip_bad_rows=skip_bad_rows,
        # Semicolons and tabs are what spreadsheets write where the point marks thousands.
        point_is_decimal=delimiter not in (";", "\t"),
    )
    table.reject(
        None,
        np.asarray(grid.codes[:, width:].any(axis=1))[body],
        f"has more cells than the header in row {top + 1}. Give every column a header, and put "
        f"double quotes round any value that holds {delimiter!r}",
    )
    # People leave off the last cells of a row, but not in only the last of many rows.
    short = grid.lengths[body] < width
    if (
        grid.ends_mid_line
        and len(body) > _tuning.ROWS_BEFORE_A_CUT
        and body[-1] == len(grid.codes) - 1
    ):
        cut = short & (not short[:-1].any())
        table.reject(None, cut, "stops early, so the file may be cut short. Complete or remove it")
    return table


def _has_row_names(grid: Grid, body: NDArray[np.intp]) -> bool:
    """Whether the first column holds row numbers for which the header has no cell.

    R's write.table saves a table in that way.
    """
    if len(body) < 2 or not grid.codes[body, -1].all():
        return False
    if grid.texts[grid.codes[body, 0]].tolist() != [str(row + 1) for row in range(len(body))]:
        return False
    return not re.search(r"id$|^no$|num|^#", header_key(grid.texts[grid.codes[body[0] - 1, 0]]))


def categorical(texts: NDArray[np.object_], codes: NDArray[np.integer]) -> pd.Categorical:
    recoded, used = pd.factorize(codes)
    return pd.Categorical.from_codes(recoded, pd.Index(texts[used], dtype=str))


def useful_columns(
    headers: Sequence[str], columns: Iterable[pd.Categorical]
) -> tuple[list[str], list[pd.Categorical]]:
    """The headers and columns to keep. An empty column with no header goes, as does an index."""
    names: list[str] = []
    kept = []
    for at, (header, column) in enumerate(zip(map(tidy_name, headers), columns, strict=True)):
        unnamed = not header or _MADE_UP_HEADER.fullmatch(header)
        if unnamed and not any(column.categories):
            continue
        may_be_index = unnamed or header.lower() in ("index", "level_0")
        leads = not names and at + 1 < len(headers)
        if may_be_index and (leads or (header and unnamed)) and _numbers_the_rows(column):
            continue
        names.append(f"(column {column_letters(at)})" if unnamed else header)
        kept.append(column)
    return names, kept


def _numbers_the_rows(column: pd.Categorical) -> bool:
    """Whether a column is a saved index.

    It is if it holds whole numbers that are all different. In tables that were joined end to end
    the numbers repeat, so it is enough that most of them count up by one.
    """
    if not column.categories.str.fullmatch(r"[0-9]{0,15}([.,]0+)?").all():
        return False
    numbers = pd.to_numeric(column.categories.str.replace(",", "."), errors="coerce")
    steps = np.diff(numbers.to_numpy(float)[column.codes])
    return len(numbers) == len(column) or bool(2 * (steps == 1).sum() >= len(steps))


def had_no_header(column: str) -> bool:
    return _NO_HEADER.fullmatch(column) is not None


def column_letters(position: int) -> str:
    before, last = divmod(position, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
