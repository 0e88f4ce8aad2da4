"""Turning the games that count into the arrays of a `GameLog`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci._errors import AmbiguousInputError, InputError
from manasci._text import listed
from manasci.records import _tuning
from manasci.records._cells.names import name_key
from manasci.records._games.counts import check_counts
from manasci.records._games.extras import Extras
from manasci.records._games.features import NEUTRAL, UNUSED, ExtraColumn, Feature, encode
from manasci.records._games.log import GameLog, Matchups
from manasci.records._games.members import Mentions
from manasci.records._games.rows import GameRows
from manasci.records._games.sides import Opponents
from manasci.records._logs.lineups import Lineups, Sides
from manasci.records._logs.side_headers import own_words
from manasci.records._logs.verdicts import DRAWN, Result, Twins
from manasci.records._logs.vocabulary import OPPONENT, SEATS, says
from manasci.records._tables.table import Table


@dataclass(frozen=True)
class SeatedGames:
    """The games that count, each with its two sides in their final seats.

    Attributes:
        shuffled: Whether the seats were dealt at random, as the file always has the winner first.
        result: 1 where side A won, 0 where side B won, and 0.5 for a draw.
        scores: Both sides' scores, if they are all whole and none is negative.
        lineups: Both sides' line-ups.
        columns: The traits and the context.
    """

    shuffled: bool
    result: NDArray
    scores: NDArray | None
    lineups: Lineups
    columns: list[ExtraColumn]


def seat_games(
    table: Table,
    opponents: Opponents,
    result: Result,
    extras: Extras,
    games: GameRows,
    question: Mentions,
) -> SeatedGames:
    """Take the rows that count. If the winner is always first, swap the sides of a random half."""
    sides, rows = opponents.sides, games.rows
    shuffled = _is_winner_first(table, sides, games.verdicts)
    swap = np.random.default_rng(0).random(len(rows)) < (0.5 if shuffled else 0)
    lineups = opponents.lineups.take(rows, swap, keep_unused=sides.form == "counts")
    if sides.form == "counts" and not (sides.a.listed and sides.b.listed):
        known = {*map(name_key, (*extras.vouched, *question.members, *question.listed))}
        check_counts(table.source, sides, lineups, known)
    scores = result.scores
    if scores is not None:
        scores = np.where(swap[:, None], scores[rows, ::-1], scores[rows])
        scores = scores if (scores == scores.round().clip(0)).all() else None
    a_won = np.abs(np.array([1, 0, 0.5])[games.verdicts] - swap)
    columns = [column.take(rows, swap) for column in extras.columns]
    return SeatedGames(shuffled, a_won, scores, lineups, columns)


def build_log(
    table: Table,
    opponents: Opponents,
    games: GameRows,
    seated: SeatedGames,
    *,
    result_columns: list[str],
    ignored: list[str],
    read_again: "partial[GameLog]",
) -> GameLog:
    """Make the log, without the extra columns that cannot be used. It has no doubts yet."""
    sides, lineups, size = opponents.sides, seated.lineups, len(games.rows)
    columns, left_out = _usable_columns(seated)
    left_out |= dict.fromkeys(games.free, UNUSED)
    left_out |= dict.fromkeys(ignored, "is ignored, as asked")
    traits, by_side = encode([c for c in columns if c.headers[1:]], size, table.source)
    context, shared = encode([c for c in columns if not c.headers[1:]], size, table.source)
    if not lineups.members and not traits:
        raise _nothing_to_learn_from(table, opponents.twins, games.free)

    members, attributes = _shown_members(lineups.members, sides)
    has_latest = traits and sides.form == "slots" and len(sides.columns) == 2
    return GameLog(
        source=table.source,
        path=table.path,
        games=Matchups(lineups.a, lineups.b, by_side[0], by_side[1], shared[0]),
        result=seated.result,
        scores=seated.scores,
        dates=games.dates,
        rows=table.cells.index.to_numpy()[games.rows],
        members=members,
        roles=[np.unique(slot[slot >= 0]) for slot in lineups.slots.values()],
        attributes=attributes,
        traits=traits,
        context=context,
        member_traits=_member_traits(traits, by_side, lineups) if has_latest else None,
        neutral=_neutral_column(context),
        member_groups=lineups.groups(),
        shuffled=seated.shuffled,
        result_columns=result_columns,
        left_out={column: left_out[column] for column in table.columns if column in left_out},
        rows_left_out=games.left_out,
        doubts=[],
        _sides=sides,
        _member_keys=[name_key(member) for member in lineups.members],
        _read_again=read_again,
    )


def _usable_columns(seated: SeatedGames) -> tuple[list[ExtraColumn], dict[str, str]]:
    """The extra columns that models may use, and the reason against each other header."""
    faults = {
        header: why
        for column in seated.columns
        if (why := column.fault(seated.result, seated.shuffled))
        for header in column.headers
    }
    return [column for column in seated.columns if column.headers[0] not in faults], faults


def _nothing_to_learn_from(table: Table, twins: Twins, unused: list[str]) -> InputError:
    names = [name for pair, name in twins.items() if pair[0] in unused]
    return AmbiguousInputError(
        f"The sides of {table.source} have no members, and no numbers were named.",
        {f"{listed(names)} are known beforehand": [w for n in names for w in ("--keep", n)]},
    )


def _neutral_column(context: Sequence[Feature]) -> int | None:
    return next((f.place.start for f in context if says(f.name, NEUTRAL) and not f.seen), None)


def _is_winner_first(table: Table, sides: Sides, verdicts: NDArray) -> bool:
    """Whether the same side is always the winner, so that the log does not say who sat where."""
    winners = set(verdicts[verdicts < DRAWN])
    is_seated = SEATS.issuperset(own_words(sides.labels)) or says(sides.b.label, OPPONENT)
    if len(winners) == 1 and is_seated:
        raise InputError(
            f"{sides.labels[winners.pop()]} wins every game in {table.source}, so there is nothing "
            "to learn. If the winner is always written there, head the sides Winner and Loser."
        )
    return len(winners) == 1


def _shown_members(members: list[str], sides: Sides) -> tuple[list[str], dict[str, NDArray]]:
    """The members' names as they are shown, and the members of each attribute.

    A member such as `Race: Elf` is shown as `Elf`, unless another attribute has that value too.
    """
    if sides.form != "attributes":
        return members, {}
    parts = [member.split(": ", 1) for member in members]
    uses = Counter(name_key(value) for _, value in parts) + Counter(["none"])
    shown = [value if uses[name_key(value)] == 1 else f"{name}: {value}" for name, value in parts]
    names = np.array([name for name, _ in parts])
    return shown, {name: np.flatnonzero(names == name) for name in dict.fromkeys(names.tolist())}


def _member_traits(traits: Sequence[Feature], by_side: NDArray, lineups: Lineups) -> NDArray:
    """Each member's latest traits, or its mean for those that do not carry over between games."""
    who = np.column_stack([lineups.a.indices, lineups.b.indices]).ravel()
    values = pd.DataFrame(by_side.transpose(1, 0, 2).reshape(len(who), -1))
    by_member = values.groupby(who)
    found, before = by_member.mean().to_numpy(np.float32, copy=True), by_member.shift()
    for trait in traits:
        at = trait.place.start
        if (values[at] - before[at]).var() < _tuning.CARRY_OVER_VARIANCE * values[at].var():
            found[:, trait.place] = by_member.last().to_numpy()[:, trait.place]
    return found
