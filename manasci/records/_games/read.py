"""The one reader of game logs: from a table of any layout to a GameLog."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci._errors import AmbiguousInputError, InputError
from manasci._text import listed
from manasci.records import _limits, _tuning
from manasci.records._cells.names import header_key, name_key
from manasci.records._games import rows as _game_rows
from manasci.records._games.counts import check_counts
from manasci.records._games.features import NEUTRAL, UNUSED, Column, encode, is_neutral
from manasci.records._games.log import GameLog, Matchups, member_traits, shown_members
from manasci.records._games.members import Mentions
from manasci.records._games.notes import Reading, doubts_about
from manasci.records._games.results import ResultFinder
from manasci.records._games.scores import by_scores
from manasci.records._games.sides import Columns, find_sides
from manasci.records._games.timeline import find_timeline
from manasci.records._logs import verdicts as _verdicts
from manasci.records._logs.lineups import Lineups, Sides, copies, read_lineups
from manasci.records._logs.repeats import Repeats, count_once
from manasci.records._logs.side_headers import find_twins, own_words, repeated_twins
from manasci.records._logs.verdicts import Result, Twins
from manasci.records._logs.vocabulary import NOTE, OPPONENT, SEATS, says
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
    table = table_from(source, skip_bad_rows=skip_bad_rows, encoding=encoding)
    if not 0 < len(table) <= _limits.GAMES:
        _check_size(table, len(table))
    ignored, scored, counted, dated, named = (
        _require(table, names) for names in (ignore, scores, count, date, winner or loser)
    )
    if sum(map(bool, (winner, loser, scored, counted[1:]))) > 1 or scored[2:] or counted[2:]:
        raise InputError("Name the result once: by --winner, --loser, --scores A,B or --count A,B.")
    if yes_means and not winner:
        raise InputError("--yes-means needs --winner, to name the column that holds yes and no.")
    if lower_wins and (named or counted[1:]):
        raise InputError("--lower-wins goes with scores. For a column of losers, use --loser.")
    free = _without(table.columns, ignored, scored, counted, dated, named)
    sides = find_sides(
        table, _without(free, _game_rows.overruling(free)), (side_a, side_b), question
    )
    lineups = read_lineups(table, sides)
    free = _without(table.columns, ignored, sides.columns)
    twins = find_twins(free, sides.labels)
    twins |= repeated_twins(table, _without(free, *twins), sides.both)

    statuses = _game_rows.unplayed_rows(table, _without(free, *twins), lineups.members)
    played = ~np.any([np.zeros(len(table), bool), *statuses.values()], axis=0)
    finder = ResultFinder(table, sides, lineups, free, twins, played)
    if counted[1:]:
        found = Result(counted, "the games that each side won", np.zeros(len(table), int))
    elif scored:
        found = by_scores(table, scored, lower_wins)
    elif named:
        yes = None if yes_means is None else sides.named(yes_means, "--yes-means")
        found = finder.named(named[0], yes, loses=bool(loser))
    else:
        found = finder.headed(lower_wins)
    _game_rows.check_statuses(table, list(statuses), found, played)
    found = replace(found, verdicts=np.where(played, found.verdicts, _verdicts.UNPLAYED))
    free = _without(free, found.columns, counted)
    timeline = find_timeline(table, _without(free, *twins), dated[0] if dated else None, day_first)
    _check_rows(table, sides, lineups, found, timeline.order)
    free = _without(free, [timeline.column or ""])

    ids = _game_rows.game_ids(free, found)
    # A file of coming games may have these too, and they are no context.
    listable = [c for c in free if c not in (*ids, *statuses) and not says(c, NOTE)]
    vouched = _require(table, keep, twins) + _mentioned(question.columns, free, twins)
    vouched += _mentioned(question.listed, listable, {})
    pairs = {column: pair for pair in twins if set(pair) <= set(free) for column in pair}
    headers = (pairs.get(c, (c,)) for c in free if c in vouched or is_neutral(table, c))
    usable = found.verdicts <= _verdicts.DRAWN
    columns = [
        Column.read(table, twins.get((h[0], h[-1])) or h[0], h, usable, blank_means)
        for h in dict.fromkeys(headers)
    ]
    free = _without(free, *(column.headers for column in columns))
    times = np.nan_to_num(np.array([_counts(table, column, usable) for column in counted], float))

    sound = table.drop_rejected(pd.DataFrame({"at": np.arange(len(table))}))
    rows = timeline.order[np.isin(timeline.order, sound["at"])]
    rows_left_out = {
        "bad": sound.attrs["skipped_rows"],
        "unclear": int((found.verdicts[rows] == _verdicts.EITHER).sum()),
        "unplayed": int((found.verdicts[rows] > _verdicts.EITHER).sum()),
    }
    _game_rows.check_overruling(table, _without(free, list(statuses)))
    games = _game_rows.game_table(table, lineups, columns, found, timeline.dates, free)
    games = games.iloc[np.sort(rows[usable[rows]])]
    if not counted and (counted := _game_rows.count_column(table, _without(free, *twins), games)):
        times = np.array([_counts(table, counted[0], usable)], float)
    if counted:  # Two tallies are the same only if their numbers are.
        ordered = np.where(games["swapped"], times[::-1, games.index], times[:, games.index])
        kind = ordered[1] if counted[1:] else games["result"]
        games, ids = games.assign(result=ordered[0] * _limits.GAMES + kind), []
    cells = table.cells.iloc[games.index]
    once = count_once(
        games.set_axis(cells.index),
        {column: cells[column].where(cells[column] != "") for column in ids},
        repeats,
        table.source,
        from_own_side=says(sides.b.label, OPPONENT),
    )
    rows_left_out["repeated"] = len(games) - len(once.rows)
    rows = rows[np.isin(rows, games.index[once.rows])]
    verdicts = found.verdicts[rows]
    if counted:
        rows, verdicts = _one_game_to_a_row(table, rows, verdicts, times[:, rows], timeline.dates)
    _check_size(table, len(rows))

    shuffled = _is_winner_first(table, sides, verdicts)
    swap = np.random.default_rng(0).random(len(rows)) < (0.5 if shuffled else 0)
    result = np.abs(np.array([1, 0, 0.5])[verdicts] - swap)
    lineups = lineups.take(rows, swap, keep_unused=sides.form == "counts")
    if sides.form == "counts" and not (sides.a.listed and sides.b.listed):
        known = {*map(name_key, (*vouched, *question.members, *question.listed))}
        check_counts(table.source, sides, lineups, known)
    points = found.scores
    if points is not None:
        points = np.where(swap[:, None], points[rows, ::-1], points[rows])
        points = points if (points == points.round().clip(0)).all() else None
    columns = [column.take(rows, swap) for column in columns]
    left_out = {h: why for c in columns if (why := c.fault(result, shuffled)) for h in c.headers}
    columns = [column for column in columns if column.headers[0] not in left_out]
    left_out |= dict.fromkeys(_without(free, counted), UNUSED)
    left_out |= dict.fromkeys(ignored, "is ignored, as asked")
    traits, by_side = encode([c for c in columns if c.headers[1:]], len(rows), table.source)
    context, shared = encode([c for c in columns if not c.headers[1:]], len(rows), table.source)
    if not lineups.members and not traits:
        names = [name for pair, name in twins.items() if pair[0] in free]
        raise AmbiguousInputError(
            f"The sides of {table.source} have no members, and no numbers were named.",
            {f"{listed(names)} are known beforehand": [w for n in names for w in ("--keep", n)]},
        )

    members, attributes = shown_members(lineups.members, sides)
    has_latest = traits and sides.form == "slots" and len(sides.columns) == 2
    log = GameLog(
        source=table.source,
        path=table.path,
        games=Matchups(lineups.a, lineups.b, by_side[0], by_side[1], shared[0]),
        result=result,
        scores=points,
        dates=None if timeline.dates is None else timeline.dates[rows],
        rows=table.cells.index.to_numpy()[rows],
        members=members,
        roles=[np.unique(slot[slot >= 0]) for slot in lineups.slots.values()],
        attributes=attributes,
        traits=traits,
        context=context,
        member_traits=member_traits(traits, by_side, lineups) if has_latest else None,
        neutral=next(
            (f.place.start for f in context if says(f.name, NEUTRAL) and not f.seen), None
        ),
        member_groups=lineups.groups(),
        shuffled=shuffled,
        result_columns=found.columns,
        left_out={column: left_out[column] for column in table.columns if column in left_out},
        rows_left_out=rows_left_out,
        doubts=[],
        _sides=sides,
        _member_keys=[name_key(member) for member in lineups.members],
        _read_again=partial(read_again, source=table, question=question),
    )
    return replace(log, doubts=doubts_about(log, Reading(found, timeline, counted, once.how)))


def _without(columns: Sequence[str], *taken: Sequence[str]) -> list[str]:
    gone = set().union(*taken)
    return [column for column in columns if column not in gone]


def _require(table: Table, names: Columns, twins: Twins | None = None) -> list[str]:
    """The columns that a user names. A trait's own name stands for both of its columns."""
    if isinstance(names, str):
        names = [names] if table.find(names) else names.split(",")
    pairs = {header_key(name): pair for pair, name in (twins or {}).items()}
    return [c for name in names or () for c in pairs.get(header_key(name)) or [table.require(name)]]


def _mentioned(names: Sequence[str], columns: Sequence[str], twins: Twins) -> list[str]:
    keys = set(map(header_key, names))
    traits = {pair[0] for pair, name in twins.items() if header_key(name) in keys}
    return [column for column in columns if header_key(column) in keys or column in traits]


def _counts(table: Table, column: str, usable: NDArray) -> NDArray:
    counts = copies(table.cells[column])
    table.reject(column, usable & np.isnan(counts), "is not a whole number of games. Correct it")
    return counts


def _one_game_to_a_row(
    table: Table, rows: NDArray, verdicts: NDArray, times: NDArray, dates: NDArray | None
) -> tuple[NDArray, NDArray]:
    """Repeat each row. `times` holds its number of games, or else each side's number of wins."""
    _check_size(table, int(times.sum(dtype=float)))
    if len(times) == 2:
        rows, verdicts = np.tile(rows, 2), np.repeat([_verdicts.A_WON, _verdicts.B_WON], len(rows))
    # Dealt at random, or the held-out games would all be of the last few pairings.
    at = np.random.default_rng(0).permutation(
        np.arange(len(rows)).repeat(times.ravel().astype(int))
    )
    if dates is not None:
        at = at[np.argsort(dates[rows[at]], kind="stable")]
    return rows[at], verdicts[at]


def _check_size(table: Table, games: int) -> None:
    if games < _limits.FEWEST_GAMES:
        raise InputError(
            f"{table.source} has {games} usable games, and advice needs at least "
            f"{_limits.FEWEST_GAMES}."
        )
    if games > _limits.GAMES:
        raise _limits.too_many(table.source, _limits.GAMES, "games")


def _is_winner_first(table: Table, sides: Sides, verdicts: NDArray) -> bool:
    """Whether the same side is always the winner, so that the log does not say who sat where."""
    winners = set(verdicts[verdicts < _verdicts.DRAWN])
    is_seated = SEATS.issuperset(own_words(sides.labels)) or says(sides.b.label, OPPONENT)
    if len(winners) == 1 and is_seated:
        raise InputError(
            f"{sides.labels[winners.pop()]} wins every game in {table.source}, so there is nothing "
            "to learn. If the winner is always written there, head the sides Winner and Loser."
        )
    return len(winners) == 1


def _check_rows(
    table: Table, sides: Sides, lineups: Lineups, found: Result, order: NDArray
) -> None:
    """Reject the rows that lack a result or a line-up."""
    verdicts = found.verdicts
    # A blank winner could be a draw or a slip, unless no score or later result stands beside it.
    unplayed = verdicts == _verdicts.BLANK
    if found.scores is None and not found.is_score:
        no_result = unplayed | (verdicts == _verdicts.UNPLAYED)
        unplayed[order] &= np.logical_and.accumulate(no_result[order][::-1])[::-1]
    if found.columns:
        problem = "is not {} or {}, a member of one, or a draw".format(*sides.labels)
        column: str | None = found.columns[0]
        if found.is_score:
            column, problem = (
                None,
                f"does not give both sides' scores under {listed(found.columns)}",
            )
        unread = (verdicts >= _verdicts.BLANK) & ~unplayed
        table.reject(column, unread, f"{problem}. Correct it or remove the row")
    played = verdicts <= _verdicts.EITHER
    for label, side in zip(sides.labels, (lineups.a, lineups.b), strict=True):
        size = side.sum(axis=1)
        # Where the counts' total varies, an empty side is only the smallest of armies.
        if sides.columns and (
            sides.form != "counts" or (size == np.median(size)).mean() > _tuning.FIXED_SIZE_SHARE
        ):
            empty = played & (size == 0)
            table.reject(None, empty, f"has no line-up for {label}. Fill it in or remove the row")
        too_many = f"has more than {_limits.LARGEST_LINEUP} members for {label}, which is the limit"
        table.reject(None, size > _limits.LARGEST_LINEUP, too_many)
