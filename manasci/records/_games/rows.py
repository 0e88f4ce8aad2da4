"""From rows to games: a game counts if it was played, and it counts once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci._errors import AmbiguousInputError, InputError
from manasci._text import quoted
from manasci.records import _limits, _tuning
from manasci.records._games.extras import Extras
from manasci.records._games.features import ExtraColumn
from manasci.records._games.named import without
from manasci.records._games.results import Outcome
from manasci.records._games.sides import Opponents
from manasci.records._games.status import check_overruling
from manasci.records._games.timeline import Timeline
from manasci.records._logs.lineups import Lineups, copies
from manasci.records._logs.repeats import Repeats, count_once, describe_games, hashed
from manasci.records._logs.verdicts import A_WON, B_WON, EITHER, Result
from manasci.records._logs.vocabulary import (
    OPPONENT,
    says,
    says_only,
)
from manasci.records._tables.table import Table

_WHEN = {"week", "round", "matchday", "gameweek", "day", "date", "time", "season", "year", "month"}
_COUNT = {"count", "counts", "frequency", "freq", "times", "occurrences"}
_MAYBE_COUNT = _COUNT | {"n", "games", "matches", "wins", "weight"}


@dataclass(frozen=True)
class GameRows:
    """The games that count, oldest first.

    Attributes:
        rows: The position of each game's row in the table. A row that is a tally is repeated.
        verdicts: Who won each game.
        dates: When each game was played, if the log says.
        left_out: How many rows were "bad", "unclear", "unplayed" or "repeated".
        count_columns: The columns that say how many games a row stands for.
        how_repeated: How the repeated rows were recognised, as a phrase.
        free: The columns that no step has used.
    """

    rows: NDArray
    verdicts: NDArray
    dates: NDArray | None
    left_out: dict[str, int]
    count_columns: list[str]
    how_repeated: str
    free: list[str]


def count_games(
    table: Table,
    opponents: Opponents,
    outcome: Outcome,
    timeline: Timeline,
    extras: Extras,
    *,
    count: list[str],
    repeats: Repeats,
) -> GameRows:
    """Leave out the bad, unplayed and repeated rows, and give each game of a tally its own row.

    `count` holds the columns of tallies that the user named, and `repeats` is their answer about
    repeated rows.
    """
    result, usable, ids = outcome.result, outcome.usable, extras.ids
    tallies = _tallies(table, count, usable)
    rows, left_out = _sound_rows(table, result, timeline)
    check_overruling(table, without(extras.free, outcome.statuses))

    games = _described(
        table, opponents.lineups, extras.columns, result, timeline.dates, extras.free
    )
    games = games.iloc[np.sort(rows[usable[rows]])]
    if not count and (count := _count_column(table, without(extras.free, *opponents.twins), games)):
        tallies = _tallies(table, count, usable)
    if count:
        games, ids = _with_tallies(games, tallies), []
    cells = table.cells.iloc[games.index]
    once = count_once(
        games.set_axis(cells.index),
        {column: cells[column].where(cells[column] != "") for column in ids},
        repeats,
        table.source,
        from_own_side=says(opponents.sides.b.label, OPPONENT),
    )
    left_out["repeated"] = len(games) - len(once.rows)
    rows = rows[np.isin(rows, games.index[once.rows])]

    verdicts = result.verdicts[rows]
    if count:
        rows, verdicts = _one_game_to_a_row(table, rows, verdicts, tallies[:, rows], timeline.dates)
    check_size(table, len(rows))
    dates = None if timeline.dates is None else timeline.dates[rows]
    return GameRows(rows, verdicts, dates, left_out, count, once.how, without(extras.free, count))


def check_size(table: Table, games: int) -> None:
    """Refuse a log that has too few games or too many."""
    if games < _limits.FEWEST_GAMES:
        raise InputError(
            f"{table.source} has {games} usable games, and advice needs at least "
            f"{_limits.FEWEST_GAMES}."
        )
    if games > _limits.GAMES:
        raise _limits.too_many(table.source, _limits.GAMES, "games")


def _sound_rows(table: Table, result: Result, timeline: Timeline) -> tuple[NDArray, dict[str, int]]:
    """The positions of the rows with no bad cell, oldest first, and counts of the unusable rows."""
    sound = table.drop_rejected(pd.DataFrame({"at": np.arange(len(table))}))
    rows = timeline.order[np.isin(timeline.order, sound["at"])]
    return rows, {
        "bad": sound.attrs["skipped_rows"],
        "unclear": int((result.verdicts[rows] == EITHER).sum()),
        "unplayed": int((result.verdicts[rows] > EITHER).sum()),
    }


def _tallies(table: Table, columns: Sequence[str], usable: NDArray) -> NDArray:
    """The numbers of games under these columns, as an array of columns by rows."""
    tallies = [copies(table.cells[column]) for column in columns]
    for column, tally in zip(columns, tallies, strict=True):
        table.reject(column, usable & np.isnan(tally), "is not a whole number of games. Correct it")
    return np.nan_to_num(np.array(tallies, float))


def _with_tallies(games: pd.DataFrame, tallies: NDArray) -> pd.DataFrame:
    """Make each row's tallies part of its result, so that only equal tallies look repeated."""
    ordered = np.where(games["swapped"], tallies[::-1, games.index], tallies[:, games.index])
    kind = ordered[1] if len(tallies) == 2 else games["result"]
    return games.assign(result=ordered[0] * _limits.GAMES + kind)


def _one_game_to_a_row(
    table: Table, rows: NDArray, verdicts: NDArray, times: NDArray, dates: NDArray | None
) -> tuple[NDArray, NDArray]:
    """Repeat each tally's row once for each of its games, and give each game's verdict.

    `times` holds each row's number of games, or else each side's number of wins.
    """
    check_size(table, int(times.sum(dtype=float)))
    if len(times) == 2:
        rows, verdicts = np.tile(rows, 2), np.repeat([A_WON, B_WON], len(rows))
    # Dealt at random, or the held-out games would all be of the last few pairings.
    at = np.random.default_rng(0).permutation(
        np.arange(len(rows)).repeat(times.ravel().astype(int))
    )
    if dates is not None:
        at = at[np.argsort(dates[rows[at]], kind="stable")]
    return rows[at], verdicts[at]


def _described(
    table: Table,
    lineups: Lineups,
    kept: Sequence[ExtraColumn],
    result: Result,
    dates: NDArray | None,
    free: Sequence[str],
) -> pd.DataFrame:
    """Describe every row with `describe_games`, so that repeated games can be found.

    A side's traits count as part of its line-up, and the context as part of the game's date.
    """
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


def _count_column(table: Table, free: Sequence[str], games: pd.DataFrame) -> list[str]:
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
    """Whether nearly every pairing is listed with more than one result.

    A table of tallies is like that. A round robin, which also lists each pairing, is not.
    """
    results = games.groupby(["sides", "when"])["result"].nunique()
    return bool((results > 1).mean() > _tuning.BOTH_RESULTS_SHARE)
