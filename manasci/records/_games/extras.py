"""Choosing the extra columns: those beside the line-ups and the result that models may use.

Such a column might be known only after the game, and would then give the result away. So it is
used only if the user vouches for it, by naming it in --keep or in their question.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from manasci.records._cells.names import header_key
from manasci.records._games.features import ExtraColumn, is_neutral
from manasci.records._games.members import Mentions
from manasci.records._games.named import Columns, require_columns, without
from manasci.records._games.results import Outcome
from manasci.records._games.timeline import Timeline
from manasci.records._logs.verdicts import Result, Twins
from manasci.records._logs.vocabulary import GAME_IDS, NOTE, says
from manasci.records._tables.table import Table

_PARTS = {a + b for a in ("game", "map") for b in ("", "no", "num", "number")}


@dataclass(frozen=True)
class Extras:
    """What the rest of a log's columns hold.

    Attributes:
        columns: The traits and the context that were read.
        vouched: The headers that the user says are known before the game.
        ids: The columns that are headed as a game's id.
        free: The columns that are still unused.
    """

    columns: list[ExtraColumn]
    vouched: list[str]
    ids: list[str]
    free: list[str]


def read_extras(
    table: Table,
    twins: Twins,
    outcome: Outcome,
    timeline: Timeline,
    *,
    keep: Columns,
    question: Mentions,
    blank_means: float | None,
) -> Extras:
    """Read the columns that the user vouches for, and any that marks neutral ground."""
    free = without(outcome.free, [timeline.column or ""])
    ids = _game_ids(free, outcome.result)
    # A file of coming games may have ids, statuses and notes too, and they are no context.
    listable = [c for c in without(free, ids, outcome.statuses) if not says(c, NOTE)]
    vouched = require_columns(table, keep, twins) + _mentioned(question.columns, free, twins)
    vouched += _mentioned(question.listed, listable, {})
    pairs = {column: pair for pair in twins if set(pair) <= set(free) for column in pair}
    headers = (pairs.get(c, (c,)) for c in free if c in vouched or is_neutral(table, c))
    columns = [
        ExtraColumn.read(table, twins.get((h[0], h[-1])) or h[0], h, outcome.usable, blank_means)
        for h in dict.fromkeys(headers)
    ]
    return Extras(columns, vouched, ids, without(free, *(column.headers for column in columns)))


def _mentioned(names: Sequence[str], columns: Sequence[str], twins: Twins) -> list[str]:
    """The columns that have one of these names. A trait is given by its first column."""
    keys = set(map(header_key, names))
    traits = {pair[0] for pair, name in twins.items() if header_key(name) in keys}
    return [column for column in columns if header_key(column) in keys or column in traits]


def _game_ids(free: Sequence[str], result: Result) -> list[str]:
    """The columns that are headed as a game's id.

    A match may have several games or maps. If each row is one of those, the match's id is left out.
    """
    decider = " ".join(result.columns[:1])
    is_part = says(decider, {"game", "map", "round", "set", "leg", "frame"})
    has_parts = any(header_key(column) in _PARTS for column in free)
    is_part |= has_parts and not says(decider, {"match"})
    return [c for c in free if header_key(c) in GAME_IDS and not (is_part and says(c, {"match"}))]
