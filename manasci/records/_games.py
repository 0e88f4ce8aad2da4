"""The one reader of game logs: from a table of any layout to a GameLog."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci._errors import InputError
from manasci.records import _limits, _screening, _verdicts
from manasci.records._bytes import FilePath
from manasci.records._features import encode
from manasci.records._game_dates import find_timeline
from manasci.records._game_log import GameLog, Matchups
from manasci.records._game_notes import group_warnings, notes_on
from manasci.records._lineups import Lineups, Sides, read_lineups
from manasci.records._members import member_groups, member_traits, shown_members, take_games
from manasci.records._names import name_key
from manasci.records._read import table_from
from manasci.records._results import ResultFinder, winning_side
from manasci.records._side_headers import find_twins, repeated_twins
from manasci.records._sides import Columns, find_sides
from manasci.records._table import Table
from manasci.records._verdicts import Result, Twins
from manasci.records._vocabulary import says


def read_games(
    source: FilePath | pd.DataFrame | Table,
    *,
    side_a: Columns = None,
    side_b: Columns = None,
    winner: str | None = None,
    yes_means: str | None = None,
    scores: Columns = None,
    date: str | None = None,
    day_first: bool | None = None,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    skip_bad_rows: bool = False,
    encoding: str | None = None,
) -> GameLog:
    """Read a log of any two-sided game, in any layout that docs/files.md lists.

    Whatever is not named is found from the headers and the cells. The log's `notes` say how.

    Args:
        source: A file, a DataFrame or a `Table`, with a game in each row.
        side_a: The first side: its label (`Blue`), a pattern (`Blue*`), or its columns.
        side_b: The second side, likewise.
        winner: The column that says who won.
        yes_means: The side that has won where `winner` holds yes, true or 1.
        scores: The two columns of scores that decide the game, side A's first.
        date: The column that says when each game was played.
        day_first: Whether 3/4/2024 is 3 April, if the other dates do not show.
        ignore: Columns to leave out.
        keep: Columns that are known before the game, whatever they look like. One that gives
            away the result is still left out.
        skip_bad_rows: Whether to leave out a row with a bad cell, instead of raising an error.
        encoding: As for `read_table`.

    Returns:
        The games as arrays, with what was left out and why.

    >>> games = {"Home": ["Ash", "Elm", "Oak"], "Away": ["Elm", "Oak", "Ash"], "Result": [*"HDA"]}
    >>> log = read_games(pd.concat([pd.DataFrame(games)] * 20))
    >>> log.members, log.result[:3].tolist()
    (['Ash', 'Elm', 'Oak'], [1.0, 0.5, 0.0])
    """
    table = table_from(source, skip_bad_rows=skip_bad_rows, encoding=encoding)
    _check_size(table, len(table))
    ignored, score_columns = _require(table, ignore), _require(table, scores)
    winner, date = (table.require(name) if name else None for name in (winner, date))
    if len(score_columns) > 2 or (score_columns and winner):
        raise InputError("--scores takes one column for each side, in place of --winner.")
    if yes_means and not winner:
        raise InputError("--yes-means needs --winner, to name the column that holds yes and no.")
    free = [c for c in table.columns if c not in (*ignored, *score_columns, winner, date)]
    sides = find_sides(table, free, side_a, side_b)
    lineups = read_lineups(table, sides)
    free = [c for c in table.columns if c not in (*ignored, *sides.columns, *sides.repeats)]
    twins = _twins(table, free, sides)
    finder = ResultFinder(table, sides, lineups, free, twins)
    yes = None if yes_means is None else sides.named(yes_means, "--yes-means")
    found = finder.find(winner, yes, score_columns)
    free = [column for column in free if column not in found.columns]
    timeline = find_timeline(table, _unpaired(free, twins), date, day_first)
    _check_rows(table, sides, lineups, found, timeline.order)
    verdicts = found.verdicts

    vouched = _require(table, keep, twins)
    free = [column for column in free if column != timeline.column]
    columns, left_out = _screening.read_columns(table, finder.read, free, twins, verdicts, vouched)
    sound = table.drop_rejected(pd.DataFrame({"at": np.arange(len(table))}))
    rows = timeline.order[np.isin(timeline.order, sound["at"])]
    rows_left_out = {
        "bad": sound.attrs["skipped_rows"],
        "unclear": int((verdicts[rows] == _verdicts.EITHER).sum()),
        "unplayed": int((verdicts[rows] > _verdicts.EITHER).sum()),
    }
    rows = rows[verdicts[rows] <= _verdicts.DRAWN]
    _check_size(table, len(rows))

    shuffled = winning_side(sides) is not None and not winner
    swap = np.random.default_rng(0).random(len(rows)) < (0.5 if shuffled else 0)
    result = np.abs(np.array([1, 0, 0.5])[verdicts[rows]] - swap)
    _check_results(table, sides, result)
    lineups = take_games(lineups, rows, swap, keep_unused=sides.form == "counts")
    columns = [replace(c, values=_swapped(c.values[rows], swap)) for c in columns]
    points = None if found.scores is None else _swapped(found.scores[rows], swap)
    one_each = sides.form == "slots" and len(sides.columns) == 2
    who = np.column_stack([lineups.a.indices, lineups.b.indices]) if one_each else None
    reasons = _screening.reasons_from_values(
        columns,
        result,
        who,
        scores=points,
        vouched=vouched,
        are_attributes=sides.form == "attributes",
        has_statistics=any(left_out.get(a) == _screening.BY_HEADER for a, _ in twins),
    )
    left_out |= {header: why for headers, why in reasons.items() for header in headers}
    left_out |= dict.fromkeys(sides.repeats, "only repeats other columns")
    left_out |= dict.fromkeys(ignored, "is ignored, as asked")
    columns = [column for column in columns if column.headers not in reasons]
    traits, by_side = encode([c for c in columns if c.headers[1:]], len(rows), table.source)
    context, shared = encode([c for c in columns if not c.headers[1:]], len(rows), table.source)

    if not lineups.members and not traits:
        raise InputError(f"Nothing usable tells the sides of {table.source} apart. Try --keep.")
    members, attributes = shown_members(lineups.members, sides)
    neutral = [f for f in context if says(f.name, {"neutral"}) and f.categories is None]
    log = GameLog(
        source=table.source,
        games=Matchups(lineups.a, lineups.b, by_side[0], by_side[1], shared[0]),
        result=result,
        scores=points if points is not None and (points == points.round().clip(0)).all() else None,
        dates=None if timeline.dates is None else timeline.dates[rows],
        rows=table.cells.index.to_numpy()[rows],
        members=members,
        roles=[np.unique(slot[slot >= 0]) for slot in lineups.slots.values()],
        attributes=attributes,
        traits=traits,
        context=context,
        member_traits=member_traits(traits, by_side, who) if traits and who is not None else None,
        neutral=neutral[0].place.start if neutral else None,
        member_groups=member_groups(lineups),
        shuffled=shuffled,
        result_columns=found.columns,
        left_out={column: left_out[column] for column in table.columns if column in left_out},
        rows_left_out=rows_left_out,
        notes=[],
        warnings=[warning for warning in (found.warning, timeline.warning) if warning],
        _sides=sides,
        _member_keys=[name_key(member) for member in lineups.members],
    )
    return replace(
        log,
        notes=notes_on(log, found.how, timeline.column),
        warnings=log.warnings + group_warnings(log),
    )


def _twins(table: Table, free: list[str], sides: Sides) -> Twins:
    by_label = find_twins(free, sides.labels)
    return by_label | repeated_twins(table, _unpaired(free, by_label), sides.both)


def _unpaired(columns: list[str], twins: Twins) -> list[str]:
    return [column for column in columns if not any(column in pair for pair in twins)]


def _swapped(values: NDArray, swap: NDArray) -> NDArray:
    return np.where(swap[:, None], values[:, ::-1], values)


def _require(table: Table, names: Columns, twins: Twins | None = None) -> list[str]:
    """The columns that a user names. A trait's own name stands for both of its columns."""
    if isinstance(names, str):
        names = [names] if table.find(names) else names.split(",")
    pairs = {name_key(name): pair for pair, name in (twins or {}).items()}
    return [c for name in names or () for c in pairs.get(name_key(name)) or [table.require(name)]]


def _check_size(table: Table, games: int) -> None:
    if games < _limits.FEWEST_GAMES:
        raise InputError(
            f"{table.source} has {games} usable games, and advice needs at least "
            f"{_limits.FEWEST_GAMES}."
        )
    if games > _limits.GAMES:
        raise _limits.too_many(table.source, _limits.GAMES, "games")


def _check_results(table: Table, sides: Sides, result: NDArray) -> None:
    early = result[: int(0.8 * len(result))]  # The rest may be held out.
    for label, value in zip(sides.labels, (1, 0), strict=True):
        if value not in early:
            raise InputError(
                f"{label} wins none of the first {len(early):,} games in {table.source}, so there "
                "is nothing to learn. Check --winner, or unsort the rows."
            )


def _check_rows(
    table: Table, sides: Sides, lineups: Lineups, found: Result, order: NDArray
) -> None:
    """Reject the rows that lack a result or a line-up."""
    verdicts = found.verdicts
    blank = verdicts == _verdicts.BLANK
    # A blank winner could be a draw or a slip, unless no score or later result stands beside it.
    unplayed = blank.copy()
    if found.scores is None:
        unplayed[order] = np.logical_and.accumulate(blank[order][::-1])[::-1]
    if found.columns:
        problem = "is not {} or {}, a member of one, or a draw".format(*sides.labels)
        if found.how.startswith("the higher score"):
            problem = "does not give both sides' scores"
        unread = (verdicts >= _verdicts.BLANK) & ~unplayed
        table.reject(found.columns[0], unread, f"{problem}. Correct it or remove the row")
    played = verdicts <= _verdicts.EITHER
    for label, side in zip(sides.labels, (lineups.a, lineups.b), strict=True):
        size = side.sum(axis=1)
        # Where the counts' total varies, an empty side is only the smallest of armies.
        if sides.columns and (sides.form != "counts" or (size == np.median(size)).mean() > 0.9):
            empty = played & (size == 0)
            table.reject(None, empty, f"has no line-up for {label}. Fill it in or remove the row")
        too_many = f"has more than {_limits.LARGEST_LINEUP} members for {label}, which is the limit"
        table.reject(None, size > _limits.LARGEST_LINEUP, too_many)
