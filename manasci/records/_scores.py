"""The two scores that decide a game, where a log has them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from manasci._errors import InputError
from manasci._text import listed
from manasci.records import _vocabulary as said
from manasci.records._names import words
from manasci.records._numbers import parse_number
from manasci.records._table import NO_VALUE, Table, per_row
from manasci.records._verdicts import A_WON, B_WON, BLANK, DRAWN, UNREAD, Result, Twins
from manasci.records._vocabulary import says

_SCORELINE = re.compile(r"(\d{1,3}) ?[-–:] ?(\d{1,3})")
# Where two scores disagree, one with a word from an earlier set decides the game.
_DECIDERS = [
    {"final"},
    {"sets"},
    {"games", "maps", "frames", "legs"},
    {"ft", "ftg", "full"},
    said.SCORE,
]


def score_columns(
    table: Table, free: Sequence[str], twins: Twins
) -> dict[tuple[str, ...], int | None]:
    """Pairs of columns, and lone ones that may hold `2-1`, with the likeliest score first.

    Each has its place in `_DECIDERS`, or None if its header is not that of a whole game's score.
    """
    names: dict[tuple[str, ...], str] = {
        pair: name for pair, name in twins.items() if all(map(table.is_numeric, pair))
    }
    names |= {(c,): f"score {c}" for c in free if says(c, {"score", "result", "ft"})}
    places = {
        columns: next(at for at, kind in enumerate(_DECIDERS) if says(name, kind))
        for columns, name in names.items()
        if says(name, said.SCORE)
        and not says(f"{name} {name.lower()}", said.PART | said.BEFOREHAND | {"xg"})
        and not any(map(str.isdecimal, words(name)))
    }
    return {c: places.get(c) for c in sorted(names, key=lambda c: places.get(c, len(_DECIDERS)))}


def by_scores(table: Table, columns: Sequence[str]) -> Result:
    def read(text: str) -> list[float]:
        if len(columns) == 2:
            return [parse_number(text)]
        found = _SCORELINE.match(text)
        return [float(found[1]), float(found[2])] if found else [np.nan, np.nan]

    cells = [table.cells[column] for column in columns]
    scores = np.hstack([per_row(c, read) for c in cells])
    blank = np.all([per_row(c, lambda text: text.lower() in NO_VALUE) for c in cells], axis=0)
    a, b = scores.T
    verdicts = np.select([a > b, a < b, a == b, blank], [A_WON, B_WON, DRAWN, BLANK], UNREAD)
    return Result(list(columns), "the higher score", verdicts, scores)


def by_deciding_scores(
    table: Table, candidates: Mapping[tuple[str, ...], int | None]
) -> Result | None:
    """The result by the first score, unless one of the same standing disagrees with it."""
    found = [(by_scores(table, c), place) for c, place in candidates.items() if place is not None]
    found = [(result, place) for result, place in found if result.share_read > 0.5]
    if not found:
        return None
    best, best_place = found[0]
    for other, place in found[1:]:
        both = (best.verdicts <= DRAWN) & (other.verdicts <= DRAWN)
        if differ := (both & (best.verdicts != other.verdicts)).sum():
            clash = f"{listed(other.columns)} give another result in {differ:,} games"
            if place == best_place:
                raise InputError(
                    f"{table.source} has two scores: {clash} than {listed(best.columns)} do. "
                    f"Name the one that decides, as in --scores {','.join(best.columns)!r}."
                )
            best = replace(best, how=f"{best.how} ({clash}; --scores chooses)")
    return best


def with_scores(result: Result, scored: Result) -> Result | None:
    """The result with these scores, if they are scores, and bear it out in every game."""
    known = result.verdicts <= DRAWN
    if scored.scores is None or (scored.verdicts != result.verdicts)[known].any():
        return None
    if len(np.unique(scored.scores[known].min(axis=1))) < 2:  # Flags, or the winner's health.
        return None
    verdicts = np.where(result.verdicts == BLANK, scored.verdicts, result.verdicts)
    columns = list(dict.fromkeys(result.columns + scored.columns))
    return replace(result, columns=columns, verdicts=verdicts, scores=scored.scores)
