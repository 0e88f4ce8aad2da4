"""The one reader of game logs: from a table of any layout to a GameLog."""

from dataclasses import replace
from functools import partial

import pandas as pd

from manasci.records import _limits
from manasci.records._games.build import build_log, seat_games
from manasci.records._games.extras import read_extras
from manasci.records._games.incomplete import reject_incomplete_rows
from manasci.records._games.log import GameLog
from manasci.records._games.members import Mentions
from manasci.records._games.named import Columns, find_named_columns, without
from manasci.records._games.notes import LogReading, doubts_about
from manasci.records._games.results import read_outcome
from manasci.records._games.rows import check_size, count_games
from manasci.records._games.sides import read_opponents
from manasci.records._games.timeline import find_timeline
from manasci.records._logs.repeats import Repeats
from manasci.records._tables.bytes import FilePath
from manasci.records._tables.read import table_from
from manasci.records._tables.table import Table


def read_games(
    source: FilePath | pd.DataFrame | Table,
    *,
    question: Mentions | None = None,
    side_a: Columns = None,
    side_b: Columns = None,
    winner: str | None = None,
    loser: str | None = None,
    yes_means: str | None = None,
    scores: Columns = None,
    lower_wins: bool = False,
    count: Columns = None,
    repeats: Repeats = None,
    date: str | None = None,
    day_first: bool | None = None,
    ignore: Columns = (),
    keep: Columns = (),
    blank_means: float | None = None,
    skip_bad_rows: bool = False,
    encoding: str | None = None,
) -> GameLog:
    """Read a log of any two-sided game, in any layout that docs/files.md lists.

    The sides, the result, dates and neutral ground are read from plain headers. Any other column
    is used only if it is named. The log's `notes` say how it was read.

    Args:
        source: A file, a DataFrame or a `Table`.
        question: The members and columns that a question names. An `Adviser` supplies it.
        side_a: The first side: its label (`Blue`), a pattern (`Blue*`), or its columns.
        side_b: The second side, likewise.
        winner: The column that says who won.
        loser: The column that says who lost, in place of `winner`.
        yes_means: The side that has won where `winner` holds yes, true or 1.
        scores: The two columns of scores that decide the game, side A's first.
        lower_wins: Whether the lower score wins.
        count: The column that says how many games a row stands for, or each side's wins.
        repeats: "once" if rows that repeat a game are copies, or "separate" if every row is a game
            of its own. It is needed only if the log looks copied and has no ids.
        date: The column that says when each game was played.
        day_first: Whether 3/4/2024 is 3 April, if the other dates do not show.
        ignore: Columns to leave out.
        keep: Columns that are known before the game. One that gives away the result still goes.
        blank_means: The value of a blank among the numbers that are kept.
        skip_bad_rows: Whether to leave out a row with a bad cell, instead of raising an error.
        encoding: As for `read_table`.

    Returns:
        The games as arrays, with what was left out and why.

    >>> games = {"Home": ["Ash", "Elm", "Oak"], "Away": ["Elm", "Oak", "Ash"], "Result": [*"HDA"]}
    >>> log = read_games(pd.concat([pd.DataFrame(games)] * 20), repeats="separate")
    >>> log.members, log.result[:3].tolist()
    (['Ash', 'Elm', 'Oak'], [1.0, 0.5, 0.0])
    """
    read_again = partial(read_games, **locals())
    question = question or Mentions()

    # 1. Read the table, and find the columns that the user named.
    table = table_from(source, skip_bad_rows=skip_bad_rows, encoding=encoding)
    if not 0 < len(table) <= _limits.GAMES:  # A few rows may be enough, if they are tallies.
        check_size(table, len(table))
    named = find_named_columns(
        table,
        ignore=ignore,
        scores=scores,
        count=count,
        date=date,
        winner=winner,
        loser=loser,
        yes_means=yes_means,
        lower_wins=lower_wins,
    )

    # 2. Find the two sides and their members.
    opponents = read_opponents(table, named, (side_a, side_b), question)

    # 3. Read who won each game.
    outcome = read_outcome(table, opponents, named)

    # 4. Put the rows in order of their dates.
    timeline = find_timeline(table, without(outcome.free, *opponents.twins), named.date, day_first)

    # 5. Check that each row has a result and two line-ups.
    reject_incomplete_rows(table, opponents, outcome.result, timeline.order)

    # 6. Read the other columns that are known before the game.
    extras = read_extras(
        table,
        opponents.twins,
        outcome,
        timeline,
        keep=keep,
        question=question,
        blank_means=blank_means,
    )

    # 7. Count each game that was played, once.
    games = count_games(
        table, opponents, outcome, timeline, extras, count=named.count, repeats=repeats
    )

    # 8. Seat the sides, and turn the games into numbers.
    seated = seat_games(table, opponents, outcome.result, extras, games, question)
    log = build_log(
        table,
        opponents,
        games,
        seated,
        result_columns=outcome.result.columns,
        ignored=named.ignored,
        read_again=partial(read_again, source=table, question=question),
    )

    # 9. Say how the log was read, and what to be wary of.
    return replace(log, doubts=doubts_about(log, LogReading(outcome.result, timeline, games)))
