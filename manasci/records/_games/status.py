"""Columns that say that a game was not played, or that its result was overruled."""

from collections.abc import Sequence

import pandas as pd
from numpy.typing import NDArray

from manasci._errors import AmbiguousInputError
from manasci._text import quoted
from manasci.records import _tuning
from manasci.records._cells.names import name_key
from manasci.records._logs.lineups import flags
from manasci.records._logs.verdicts import NO_GAME, Result
from manasci.records._logs.vocabulary import MEMBER, OUTCOME, OVERRULES, says, says_only
from manasci.records._logs.winner import parse_flag
from manasci.records._tables.table import NO_VALUE, Table, per_row

_STATUS = {"status", "state"}
_STATUS_FILLER = {"detailed", "abstract", "short", "long", "type", "name", "code", "text", "id"}
_PLAYED = {"played", "completed", "complete", "finished"}
_CALLED_OFF = {"postponed", "cancelled", "canceled", "abandoned", "walkover", "forfeit"}


def unplayed_rows(table: Table, free: Sequence[str], members: Sequence[str]) -> dict[str, NDArray]:
    """For each column that is headed as a status or result, the rows that it marks as unplayed."""
    found, names = {}, set(map(name_key, members))

    def is_no_game(text: str) -> bool:
        return name_key(text) not in names and bool(NO_GAME.fullmatch(name_key(text[:100])))

    for column in free:
        cells = table.cells[column]
        if says_only(column, _PLAYED | _CALLED_OFF) and (answers := flags(cells)) is not None:
            found[column] = answers == says_only(column, _CALLED_OFF)
        elif says_only(column, _STATUS | OUTCOME | {"score", "comment"}, _STATUS_FILLER):
            # A comment is a status only where it has a few set values.
            is_prose = (
                says(column, {"comment"}) and len(cells.cat.categories) > _tuning.MOST_STATUSES
            )
            marked = per_row(cells, is_no_game, bool) & (not is_prose)
            if marked.any() or says_only(column, _STATUS, _STATUS_FILLER):
                found[column] = marked
    return found


def check_statuses(table: Table, columns: Sequence[str], result: Result, played: NDArray) -> None:
    """Reject an unknown status under which every game is 0-0, since it may mean unplayed."""
    if result.scores is not None:
        nil = pd.Series(played & (result.scores == 0).all(axis=1))
        for column in columns:
            table.reject(
                column,
                nil.groupby(table.cells[column].array.codes).transform("all"),
                "marks only games of 0-0. If they were not played, write 'Scheduled' there or "
                f"add --skip-bad-rows. If they were, add --ignore {quoted(column)}",
            )


def overruling(columns: Sequence[str]) -> list[str]:
    """The columns whose headers, such as `Disqualified`, say that they change some results."""
    fillers = MEMBER | {"with", "by", "was", "result"}
    return [column for column in columns if says_only(column, OVERRULES, fillers)]


def check_overruling(table: Table, unused: Sequence[str]) -> None:
    """Ask about an unused column, such as `Disqualified`, that may change a few games' results."""

    def says_yes(text: str) -> bool:
        return text.lower() not in NO_VALUE and parse_flag(text) is not False

    for column in overruling(unused):
        marked = per_row(table.cells[column], says_yes, bool)
        if 0 < marked.mean() < 0.5:
            raise AmbiguousInputError(
                f"{table.source}, row {table.cells.index[marked.argmax()]}: {quoted(column)} "
                f"holds {quoted(table.cells[column].iloc[marked.argmax()])}, which may change "
                f"the result ({marked.sum():,} such rows in all). If it does, correct the "
                "result in those rows, or remove them.",
                {"the results are right as they stand": ["--ignore", column]},
            )
