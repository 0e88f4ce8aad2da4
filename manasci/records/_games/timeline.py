"""Putting a log's games in the order in which they were played."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci._errors import InputError
from manasci._text import quoted
from manasci.records._cells.dates import parse_dates
from manasci.records._logs.vocabulary import says, says_only
from manasci.records._tables.table import Table

# Numbers are dates only under these words, since `time` may be a duration.
_DATE = {"date", "datetime", "timestamp", "created", "creation", "start", "datum", "fecha"}
_DATE |= {"gamedate", "matchdate"}
_TIME = _DATE | {"time", "day", "played", "kickoff", "when", "started", "gameday"}
_FILLER = {"of", "on", "at", "and", "utc", "gmt", "est", "local", "tourney", "event", "end"}


@dataclass(frozen=True)
class Timeline:
    """The order of a log's rows, with the column of dates that gives it, if there is one."""

    order: NDArray[np.intp]  # The table's rows, oldest first.
    column: str | None = None
    dates: NDArray[np.datetime64] | None = None  # In the table's own order.
    warning: str = ""


def find_timeline(
    table: Table, free: Sequence[str], named: str | None, day_first: bool | None
) -> Timeline:
    """The order given by the `named` column, or else by one that is plainly headed as dates."""
    as_written = np.arange(len(table))
    if (found := _date_column(table, free, named, day_first)) is None:
        return Timeline(as_written)
    column, readings = found
    warnings = []
    if len(readings) == 2:
        in_order = [dates for dates in readings if _in_order(dates) or _in_order(dates[::-1])]
        doubt = f"The dates under {quoted(column)} could have the day or the month first, so "
        remedy = " Settle it with --day-first or --month-first."
        if not in_order:
            return Timeline(as_written, warning=f"{doubt}they were not used.{remedy}")
        if len(in_order) == 2:
            warnings.append(f"{doubt}the day was taken to be first.{remedy}")
        readings = in_order
    if undated := np.isnat(readings[0]).sum():
        warnings.append(
            f"{quoted(column)} holds no date in {undated:,} of the rows, so each of those was "
            "given the date of the row above it."
        )
    dates = pd.Series(readings[0]).ffill().bfill().to_numpy()
    if dates.min() == dates.max():
        return Timeline(as_written)
    if _in_order(dates[::-1]):
        return Timeline(as_written[::-1], column, dates, " ".join(warnings))
    return Timeline(np.argsort(dates, kind="stable"), column, dates, " ".join(warnings))


def _date_column(
    table: Table, free: Sequence[str], named: str | None, day_first: bool | None
) -> tuple[str, list[NDArray[np.datetime64]]] | None:
    """The column of dates and its readings. It has two if the day or the month could be first."""
    headed = [c for c in free if says_only(c, _TIME, _FILLER)]
    headed = [c for c in headed if says(c, _DATE) or not table.is_numeric(c)]
    for column in [named] if named else sorted(headed, key=lambda c: not says(c, {"date"})):
        cells = table.cells[column].array
        found = parse_dates(cells.categories, day_first=day_first)
        readings = [d[cells.codes] for d in (found.values, found.alternative) if d is not None]
        if np.isnat(readings).all(axis=0).mean() <= 0.5:
            return column, readings
        if named:
            raise InputError(f"{table.source}, column {quoted(column)}: most cells are not dates.")
    return None


def _in_order(dates: NDArray[np.datetime64]) -> bool:
    return bool(pd.Series(dates).dropna().is_monotonic_increasing)
