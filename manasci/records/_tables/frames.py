"""DataFrames and Parquet files, whose cells have types, as tables of text."""

import datetime
import io

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci.records import _limits
from manasci.records._tables.bytes import damaged
from manasci.records._tables.grid import categorical, clean_cell, useful_columns
from manasci.records._tables.table import Table


def cell_text(value: object) -> str:
    """The text that a clean CSV file would have for a value of any type."""
    if isinstance(value, str):
        return value
    if isinstance(value, float | np.floating):
        number = float(value)
        return str(int(number) if number.is_integer() and abs(number) < 2**53 else value)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def frame_table(frame: pd.DataFrame, source: str, *, skip_bad_rows: bool) -> Table:
    _limits.check_shape(source, *frame.shape)
    headers = [cell_text(header) for header in frame.columns]
    columns = (_as_text(frame.iloc[:, at]) for at in range(len(headers)))
    return Table(
        source, *useful_columns(headers, columns), frame.index, skip_bad_rows=skip_bad_rows
    )


def _as_text(column: pd.Series) -> pd.Categorical:
    try:
        codes, values = pd.factorize(column)
    except TypeError:  # Lists and the like cannot be hashed.
        codes, values = pd.factorize(column.map(str, na_action="ignore"))
    # As a Python float, a float32's 0.1 would be 0.10000000149.
    distinct = values.to_numpy() if values.dtype == np.float32 else values.tolist()
    texts = [*(clean_cell(cell_text(value)) for value in distinct), ""]  # Code -1 is a blank.
    merged, unique_texts = pd.factorize(np.array(texts, dtype=object))
    return categorical(unique_texts, merged[codes])


def read_parquet(data: bytes, source: str) -> pd.DataFrame:
    """The file's rows that are not empty, numbered from 1."""
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise InputError(
            f"Reading {source} needs pyarrow, which is not installed. Save it as CSV instead."
        ) from None
    try:
        about = parquet.read_metadata(io.BytesIO(data))
        _limits.check_shape(source, about.num_rows, about.num_columns)
        groups = [about.row_group(at) for at in range(about.num_row_groups)]
        chunks = [group.column(at) for group in groups for at in range(about.num_columns)]
        leaves = [about.schema.column(at) for at in range(about.num_columns)]
        fixed_width = about.num_rows * sum(max(leaf.length, 0) for leaf in leaves)
        unpacked = sum(chunk.total_uncompressed_size for chunk in chunks)
        if max(unpacked, fixed_width) > _limits.TABLE_BYTES:
            raise _limits.too_large(source, _limits.TABLE_BYTES, unpacked=True)
        if sum(chunk.num_values for chunk in chunks) > _limits.CELLS:
            raise _limits.too_many(source, _limits.CELLS, "cells")
        # Text stays dictionary-coded, or one long value in a million rows would fill the memory.
        paths = [leaf.path for leaf in leaves]
        arrow = parquet.ParquetFile(io.BytesIO(data), read_dictionary=paths).read(use_threads=False)
        frame = arrow.to_pandas(ignore_metadata=True, integer_object_nulls=True)
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise damaged(source, "Parquet file") from error
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    saved_index = frame.columns.astype(str).str.startswith("__index_level_")
    return frame.loc[:, ~saved_index].dropna(how="all")
