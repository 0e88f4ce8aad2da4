"""From rows to games: a game counts if it was played, and it counts once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci._errors import AmbiguousInputError
from manasci._text import quoted
from manasci.records import _tuning
from manasci.records._cells.names import header_key, name_key
from manasci.records._games.features import Column
from manasci.records._logs.lineups import Lineups, copies, flags
from manasci.records._logs.repeats import describe_games, hashed
from manasci.records._logs.verdicts import A_WON, B_WON, NO_GAME, Result
from manasci.records._logs.vocabulary import GAME_IDS, MEMBER, OUTCOME, OVERRULES, says, says_only
from manasci.records._logs.winner import parse_flag
from manasci.records._tables.table import NO_VALUE, Table, per_row

_STATUS = {"status", "state"}
_STATUS_FILLER = {"detailed", "abstract", "short", "long", "type", "name", "code", "text", "id"}
_PLAYED = {"played", "completed", "complete", "finished"}
_CALLED_OFF = {"postponed", "cancelled", "canceled", "abandoned", "walkover", "forfeit"}
_PARTS = {a + b for a in ("game", "map") for b in ("", "no", "num", "number")}
_WHEN = {"week", "round", "matchday", "gameweek", "day", "date", "time", "season", "year", "month"}
_COUNT = {"count", "counts", "frequency", "freq", "times", "occurrences"}
_MAYBE_COUNT = _COUNT | {"n", "games", "matches", "wins", "weight"}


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


def game_ids(free: Sequence[str], result: Result) -> list[str]:
    """The columns that are headed as a game's id. A match's is not, if the result is a map's."""
    decider = " ".join(result.columns[:1])
    is_part = says(decider, {"game", "map", "round", "set", "leg", "frame"})
    has_parts = any(header_key(column) in _PARTS for column in free)
    is_part |= has_parts and not says(decider, {"match"})
    return [c for c in free if header_key(c) in GAME_IDS and not (is_part and says(c, {"match"}))]


def overruling(columns: Sequence[str]) -> list[str]:
    """The columns whose headers, such as `Disqualified`, say that they change some results."""
    fillers = MEMBER | {"with", "by", "was", "result"}
    return [column for column in columns if says_only(column, OVERRULES, fillers)]


def check_overruling(table: Table, unused: Sequence[str]) -> None:
    """Ask about a column such as `Disqualified`, which speaks of a few games and was not read."""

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


def game_table(
    table: Table,
    lineups: Lineups,
    kept: Sequence[Column],
    result: Result,
    dates: NDArray | None,
    free: Sequence[str],
) -> pd.DataFrame:
    """Every row as `describe_games` gives it. A side's traits are part of its line-up."""
    weights = np.random.default_rng(0).integers(2**40, size=len(lineups.members)).astype(float)
    traits = [column.values for column in kept if column.headers[1:]]
    a, b = (
        hashed(pd.DataFrame(np.column_stack([side @ weights, *(t[:, at] for t in traits)])))
        for at, side in enumerate((lineups.a, lineups.b))
    )
    lead = (result.verdicts == A_WON).astype(float) - (result.verdicts == B_WON)
    if result.scores is not None:  # Two games with different scores are two games.
        lead *= 1 + np.abs(np.nan_to_num(result.scores)).sum(axis=1)
    dating = [column for column in free if says_only(column, _WHEN, {"of", "no", "number"})]
    dating += [c.headers[0] for c in kept if not c.headers[1:] and not c.is_ground]
    when = table.cells[dating].reset_index(drop=True).assign(_date=0 if dates is None else dates)
    return describe_games(a, b, lead, hashed(when))


def count_column(table: Table, free: Sequence[str], games: pd.DataFrame) -> list[str]:
    """The column that plainly says how many games each row stands for, if there is one."""
    is_distinct = not games.duplicated().any()
    # A tally has a row for each result of a pairing. A list of games would repeat some.
    is_tally = is_distinct and games.duplicated(["sides", "when"], keep=False).mean() > 0.5
    for column in sorted(free, key=lambda column: not says_only(column, _COUNT)):
        is_plain = says_only(column, _COUNT, {"of", "games", "matches"})
        is_likely = says_only(column, _MAYBE_COUNT, {"of", "num", "number", "total", "played"})
        if is_plain or is_likely or (is_tally and table.is_numeric(column)):
            counts = copies(table.cells[column])[games.index]
            unread = np.isnan(counts)
            if unread.mean() > 0.5 or not 1 < len(np.unique(counts)) < len(counts):
                continue
            if is_plain and is_distinct and not unread.any():
                return [column]
            if is_plain or is_likely or _has_both_results(games):
                raise AmbiguousInputError(
                    f"In {table.source}, a row may stand for many games.",
                    {
                        "each row is one game": ["--ignore", column],
                        f"{quoted(column)} is the number of games": ["--count", column],
                    },
                )
    return []


def _has_both_results(games: pd.DataFrame) -> bool:
    """Whether nearly every pairing is given with each result, as it is not in a round robin."""
    results = games.groupby(["sides", "when"])["result"].nunique()
    return bool((results > 1).mean() > _tuning.BOTH_RESULTS_SHARE)
