"""The one reader of tables."""

import os
from collections.abc import Callable, Iterable

import pandas as pd

from manasci._errors import InputError
from manasci._files import user_path
from manasci.records import _limits
from manasci.records._tables.bytes import FilePath, read_bytes
from manasci.records._tables.delimited import read_delimited
from manasci.records._tables.frames import frame_table, read_parquet
from manasci.records._tables.grid import build_table
from manasci.records._tables.header import as_hint
from manasci.records._tables.table import Table
from manasci.records._tables.workbook import read_workbook


def read_table(
    path: FilePath,
    *,
    expect: Iterable[str] | Callable[[str], object] = (),
    skip_bad_rows: bool = False,
    encoding: str | None = None,
) -> Table:
    """Read a CSV (any common dialect, plain or packed), .xlsx or Parquet file.

    Title rows, empty rows, empty columns with no header and a saved index are left out.

    Args:
        path: The file. Its format is told from its content.
        expect: Headers that the file may have, or a test of one header. None is required: they
            help to find the header row, the delimiter and the sheet. Pass them for any table
            that may have a single column.
        skip_bad_rows: Whether `Table.reject` marks rows, instead of raising an error.
        encoding: The encoding of a text file, such as "cp1250". By default, that of a file
            which is not in UTF-8 or UTF-16 is guessed, with a warning. A byte-order mark
            outranks it.

    Returns:
        The cells as text. A header with no rows under it gives a table of length 0.
    """
    source, hint = str(path), as_hint(expect)
    data = read_bytes(path, _limits.TABLE_BYTES)
    if data.startswith(b"PAR1") and b"\0" in data:
        table = frame_table(read_parquet(data, source), source, skip_bad_rows=skip_bad_rows)
    elif data.startswith(b"PK\x03\x04"):
        grid, source = read_workbook(data, source, hint)
        table = build_table(grid, source, hint, skip_bad_rows=skip_bad_rows)
    elif data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{source} is an old .xls workbook, or one with a password. "
            "Save it as CSV, or as .xlsx with no password."
        )
    else:
        grid, delimiter = read_delimited(data, source, hint, encoding)
        del data
        table = build_table(grid, source, hint, skip_bad_rows=skip_bad_rows, delimiter=delimiter)
    table.path = user_path(path).absolute()
    return table


def as_table(
    frame: pd.DataFrame, *, source: str = "The table", skip_bad_rows: bool = False
) -> Table:
    """Wrap a DataFrame as a `Table`, so that one piece of code serves files and frames.

    Args:
        frame: Any DataFrame. It is not changed.
        source: What messages call it.
        skip_bad_rows: As for `read_table`.

    Returns:
        The cells as text. Rows keep their labels.

    >>> table = as_table(pd.DataFrame({"Final Mark": ["7,5", "9"]}))
    >>> table.numbers(table.require("final_mark")).tolist()
    [7.5, 9.0]
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a pandas DataFrame, but got a {type(frame).__name__}.")
    return frame_table(frame, source, skip_bad_rows=skip_bad_rows)


def table_from(
    source: FilePath | pd.DataFrame | Table,
    *,
    expect: Iterable[str] = (),
    skip_bad_rows: bool = False,
    encoding: str | None = None,
) -> Table:
    if isinstance(source, Table):
        return source
    if isinstance(source, str | os.PathLike):
        return read_table(source, expect=expect, skip_bad_rows=skip_bad_rows, encoding=encoding)
    return as_table(source, skip_bad_rows=skip_bad_rows)
