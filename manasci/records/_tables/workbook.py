"""Excel workbooks: choosing the sheet, and reading its saved values."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from itertools import islice
from typing import Any

import pandas as pd

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.records import _limits, _tuning
from manasci.records._tables.bytes import damaged
from manasci.records._tables.frames import cell_text
from manasci.records._tables.grid import Grid, clean_cell, gather
from manasci.records._tables.header import Hint, find_header

_FILLED_CELL = re.compile(rb'[<:]c [^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!/)>')
_FORMULA_WITH_NO_VALUE = re.compile(rb"f>(?:<v ?/>|<v></v>|</c>)")
_ZEROS_FORMAT = re.compile(rb'formatCode="00+"')


def read_workbook(data: bytes, source: str, hint: Hint) -> tuple[Grid, str]:
    """The cells of the sheet that holds the table, and what to call it in messages."""
    try:
        may_lack_values, has_zeros_format = _inspect(data, source)
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it would lose on saving.
            warnings.filterwarnings("ignore", module="openpyxl")
            file = pd.ExcelFile(io.BytesIO(data), "openpyxl")
            titles = [s.title for s in file.book.worksheets if s.sheet_state == "visible"]
            title = _table_sheet(file, titles, source, hint)
            if len(titles) > 1:
                source = f"{source} (sheet {quoted(title)})"
            rows, sheet = _rows(file, title), file.book[title]
            sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
            if may_lack_values:
                written = pd.ExcelFile(io.BytesIO(data), "openpyxl", None, {"data_only": False})
                _check_formulas(_rows(written, title), sheet.rows, source)
            if has_zeros_format:
                _restore_zeros(rows, sheet.rows)
            return gather(rows, source), source
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can make openpyxl raise nearly anything.
        raise damaged(source, "workbook") from error


def _rows(file: pd.ExcelFile, title: str, limit: int | None = None) -> list[list[str]]:
    """A sheet as text, from cell A1."""
    frame = pd.read_excel(file, title, header=None, dtype=object, na_filter=False, nrows=limit)
    # Only an error, such as a division by zero, is missing. It must not pass for a blank.
    cells = frame.mask(frame.isna(), "#ERROR!").to_numpy().tolist()
    return [[cell_text(cell).replace("_x000D_", "\r") for cell in row] for row in cells]


def _inspect(data: bytes, source: str) -> tuple[bool, bool]:
    """Check the limits before the slow parse, and look for two things that pandas passes over.

    They are a formula that may have no saved value, and a format that shows 7 as 007.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if not any(part.filename.startswith("xl/workbook.xml") for part in parts):
            raise InputError(
                f"{source} is a zip archive or another program's file, not an .xlsx workbook. "
                "Unpack it, or save the table as CSV or .xlsx."
            )
        # zipfile never unpacks more than a part's stated size, so these sizes can be trusted.
        if sum(part.file_size for part in parts) > _limits.WORKBOOK_BYTES:
            raise _limits.too_large(source, _limits.WORKBOOK_BYTES, unpacked=True)
        may_lack_values = has_zeros_format = False
        for part in parts:
            if part.filename.startswith("xl/worksheets/"):
                _check_size(xml := archive.read(part), source)
                may_lack_values |= bool(_FORMULA_WITH_NO_VALUE.search(xml))
            elif part.filename.endswith((".xml", ".rels")) and "pivotCache" not in part.filename:
                # These are parsed whole, into many times their size in memory.
                texts = "sharedStrings" in part.filename
                limit = _limits.WORKBOOK_TEXT_BYTES if texts else _limits.WORKBOOK_STYLE_BYTES
                if part.file_size > limit and "calcChain" not in part.filename:
                    raise _limits.too_large(f"{source} ({part.filename})", limit, unpacked=True)
                if part.filename == "xl/styles.xml":
                    has_zeros_format = bool(_ZEROS_FORMAT.search(archive.read(part)))
        return may_lack_values, has_zeros_format


def _check_size(xml: bytes, source: str) -> None:
    from openpyxl.utils import column_index_from_string

    too_many = _limits.too_many(source, _limits.WORKBOOK_CELLS, "cells in a sheet")
    if xml.count(b"<c") + xml.count(b"<row") > _limits.WORKBOOK_CELLS:
        raise too_many
    # pandas fills in the whole rectangle, so one far cell costs as much as a full sheet.
    height, letters = 0, set()
    for cell in _FILLED_CELL.finditer(xml):
        height = max(height, int(cell[2]))
        letters.add(cell[1].decode())
    width = max(map(column_index_from_string, letters), default=0)
    _limits.check_shape(source, height, width)
    if height * width > _limits.WORKBOOK_CELLS:
        raise too_many


def _table_sheet(file: pd.ExcelFile, titles: list[str], source: str, hint: Hint) -> str:
    """The title of the one sheet that holds the table. If several could, it is refused."""
    if len(titles) > _limits.SHEETS:
        raise _limits.too_many(source, _limits.SHEETS, "sheets")
    if len(titles) == 1:
        return titles[0]
    samples = {}
    for title in titles:
        cleaned = (
            [*map(clean_cell, row)] for row in _rows(file, title, 3 * _tuning.HEADER_SAMPLE_ROWS)
        )
        if rows := list(islice(filter(any, cleaned), _tuning.HEADER_SAMPLE_ROWS)):
            samples[title] = rows
    if not samples:
        raise InputError(f"{source} is empty. Check that it was saved.")
    scores = {title: find_header(rows, hint)[1] for title, rows in samples.items()}
    if not any(scores.values()):
        # With no expected header to go by, only a page of notes beside a table is a clear case.
        scores = {title: _table_likeness(rows) for title, rows in samples.items()}
    best = max(scores.values())
    likely = [title for title, score in scores.items() if 2 * score >= best]
    if len(likely) > 1:
        raise InputError(
            f"{source} has several sheets that could be the table: "
            f"{listed(likely)}. Hide the others, or save one as CSV."
        )
    return likely[0]


def _table_likeness(rows: list[list[str]]) -> int:
    return min(sum(sum(map(bool, row)) > 1 for row in rows), 20)


def _check_formulas(written: list[list[str]], saved: Iterable[Any], source: str) -> None:
    """Refuse a formula with no saved value, which would otherwise be read as a blank."""
    for number, (texts, cells) in enumerate(zip(written, saved, strict=False), start=1):
        for text, cell in zip(texts, cells, strict=False):
            if text.startswith("=") and cell.value is None and cell.data_type != "str":
                raise InputError(
                    f"{source}, row {number}, column {cell.column_letter}: the formula "
                    f"{quoted(text)} has no saved value. "
                    "Open the workbook in a spreadsheet program and save it again."
                )


def _restore_zeros(rows: list[list[str]], saved: Iterable[Any]) -> None:
    """Put back the leading zeros that a cell's format shows, as in the id 007."""
    for row, cells in zip(rows, saved, strict=False):
        for at, (text, cell) in enumerate(zip(row, cells, strict=False)):
            if text.isdecimal() and not cell.number_format.strip("0"):
                row[at] = text.zfill(len(cell.number_format))
