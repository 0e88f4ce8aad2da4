"""The notes and the warnings about a log of games.

To add one, write a function that takes the log and its `LogReading` and yields `Doubt`s. Then list
the function in `_CHECKS`, at the end of this file.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from manasci._doubts import Doubt, Level
from manasci._text import listed, quoted
from manasci.records._games.log import GameLog
from manasci.records._games.rows import GameRows
from manasci.records._games.timeline import Timeline
from manasci.records._logs.slips import likely_slips
from manasci.records._logs.verdicts import Result, Scoring

_FORMS = {
    "slots": "a member in each",
    "lists": "a list of members",
    "counts": "copies of a member",
    "attributes": "the attributes of one fighter",
}
_ROWS_LEFT_OUT = {
    "bad": "Skipped {} with a bad cell.",
    "unclear": "Left out {} in which both sides brought the member named as the winner.",
    "unplayed": "Left out {} with no result, such as a fixture that is yet to be played.",
    "repeated": "Left out {} that only gave a game again, {how}. "
    "If every row is a game of its own, use --repeats separate.",
}
_OTHER_WINNER: dict[Scoring | None, str] = {
    Scoring.HIGHER: "If the lower score wins, add --lower-wins.",
    Scoring.LOWER: "If the higher score wins, leave out --lower-wins.",
}


@dataclass(frozen=True)
class LogReading:
    """The choices that `read_games` made, which the finished log does not show.

    Attributes:
        result: How the winner was read.
        timeline: How the dates were read.
        games: Which rows and columns were used.
    """

    result: Result
    timeline: Timeline
    games: GameRows


def doubts_about(log: GameLog, reading: LogReading) -> list[Doubt]:
    """Every note and warning about a log, in the order in which they are shown."""
    return [doubt for check in _CHECKS for doubt in check(log, reading)]


def _note(kind: str, sentence: str, **figures: object) -> Doubt:
    return Doubt(kind, sentence, figures, Level.NOTE)


def _size(log: GameLog, reading: LogReading) -> Iterator[Doubt]:
    kinds = "values of attributes" if log.form == "attributes" else "members"
    sentence = f"{len(log):,} games, with {len(log.members):,} different {kinds}."
    yield _note("size", sentence, games=len(log), members=len(log.members))


def _sides(log: GameLog, reading: LogReading) -> Iterator[Doubt]:
    for name, label, columns in zip("AB", log.labels, log.side_columns, strict=True):
        is_signed = log.side_columns[0] == log.side_columns[1]
        form = (
            f"a member where it is {'1' if name == 'A' else '-1'}"
            if is_signed
            else _FORMS[log.form]
        )
        written = f": {listed(columns, 5)} ({form})" if columns else ""
        yield _note("side", f"Side {name} is {label}{written}.", label=label, columns=columns)
    if names := [trait.name for trait in log.traits]:
        yield _note("traits", f"Each side is described by {listed(names)}.", names=names)


def _results(log: GameLog, reading: LogReading) -> Iterator[Doubt]:
    how, scoring = reading.result.how, reading.result.scoring
    where = f"{listed(log.result_columns)}: " if log.result_columns else ""
    remedy = _OTHER_WINNER.get(scoring, "If another column says who won, name it with --winner.")
    sentence = f"The winner is read from {where}{how}. {remedy}"
    yield Doubt("winner", sentence, {"columns": log.result_columns}, Level.CHOICE)
    if counted := reading.games.count_columns:
        sentence = f"A row stands for as many games as {listed(counted)} says."
        yield _note("counted", sentence, columns=counted)
    if log.neutral is not None:
        yield _note("neutral", "On neutral ground, neither side has an advantage from its seat.")
    if draws := int((log.result == 0.5).sum()):
        yield _note("draws", f"Draws are {draws:,} of the games.", games=draws)


def _order(log: GameLog, reading: LogReading) -> Iterator[Doubt]:
    if log.dates is not None:
        first, last = np.datetime_as_string(log.dates[[0, -1]], "D")
        column = reading.timeline.column or ""
        sentence = f"The games are in order of {quoted(column)}, from {first} to {last}."
        yield _note("order", sentence, column=column)


def _rows_left_out(log: GameLog, reading: LogReading) -> Iterator[Doubt]:
    for kind, count in log.rows_left_out.items():
        if count:
            rows = f"{count:,} row{'s' if count > 1 else ''}"
            sentence = _ROWS_LEFT_OUT[kind].format(rows, how=reading.games.how_repeated)
            level = Level.CHOICE if kind == "repeated" else Level.NOTE
            yield Doubt(f"{kind}_rows", sentence, {"rows": count}, level)


def _columns_left_out(log: GameLog, reading: LogReading) -> Iterator[Doubt]:
    by_reason = defaultdict(list)
    for column, why in log.left_out.items():
        by_reason[why].append(column)
    for why, columns in by_reason.items():
        sentence = f"Left out {listed(columns, 16)}: {'each' if columns[1:] else 'it'} {why}."
        yield _note("columns_left_out", sentence, columns=columns)
    if reading.games.free:
        yield _note("keep", "To use a column that is known before the game, add --keep COLUMN.")


def _unclear_dates(log: GameLog, reading: LogReading) -> Iterator[Doubt]:
    if reading.timeline.warning:
        yield Doubt("unclear_dates", reading.timeline.warning, level=Level.SEVERE)


def _slips_of_typing(log: GameLog, reading: LogReading) -> Iterator[Doubt]:
    if slips := likely_slips(log.members, log.games.a + log.games.b):
        pairs = "; ".join(f"{quoted(rarer)} and {quoted(usual)}" for rarer, usual in slips[:8])
        sentence = (
            f"These names differ by one letter, and are never in the same game: {pairs}. They were "
            "read as different members. If one is a slip of typing, correct it in the log."
        )
        yield Doubt("slips", sentence, {"pairs": slips}, Level.SEVERE)


def _groups_that_never_meet(log: GameLog, reading: LogReading) -> Iterator[Doubt]:
    sizes = np.bincount(log.member_groups)
    if len(sizes) > 1:
        examples = [
            f"{size:,} with {quoted(log.members[np.argmax(log.member_groups == group)])}"
            for group, size in enumerate(sizes[:3])
        ]
        sentence = (
            f"The members fall into {len(sizes):,} groups that never meet, even through others "
            f"({'; '.join(examples)}). The log cannot compare members of different groups."
        )
        yield Doubt("separate_groups", sentence, {"sizes": sizes.tolist()}, Level.SEVERE)


_CHECKS = (
    # Notes on how the log was read.
    _size,
    _sides,
    _results,
    _order,
    _rows_left_out,
    _columns_left_out,
    # Warnings.
    _unclear_dates,
    _slips_of_typing,
    _groups_that_never_meet,
)
