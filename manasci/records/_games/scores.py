"""The two scores that decide a game, where a log has them."""

import re
from collections.abc import Sequence

import numpy as np

from manasci.records._cells.names import words
from manasci.records._cells.numbers import parse_number
from manasci.records._logs.verdicts import (
    A_WON,
    B_WON,
    BLANK,
    DRAWN,
    UNREAD,
    Result,
    Scoring,
    Twins,
)
from manasci.records._logs.vocabulary import SCORE, says, says_only
from manasci.records._tables.table import NO_VALUE, Table, per_row

_SCORELINE = re.compile(r"(?<![\d:./–-])(\d{1,3}) ?[-–:] ?(\d{1,3})(?![\d:/–-])")
_CLOCK = re.compile(r"\d{1,3}(:[0-5]\d){1,2}([.,]\d+)?")
_FILLER = {"final", "ft", "full", "time", "fulltime", "total", "scored", "team", "player"}
_NO_SCORE = NO_VALUE | {"p", "p-p", "v", "vs", "vs."}
# Points add up to games, and games to sets, so the earlier word decides.
_LEVELS = [{"final"}, {"sets"}, {"games", "maps", "frames", "legs"}, {"ft", "ftg", "full"}]


def headed_scores(table: Table, free: Sequence[str], twins: Twins) -> list[Result]:
    """Read the plainly headed scores, from pairs of columns or from cells such as `2-1`.

    If there are several levels, such as sets and points, only the deciding level is returned.
    """
    names: dict[Sequence[str], str] = {(column,): column for column in free}
    names |= {pair: name for pair, name in twins.items() if all(map(table.is_numeric, pair))}
    found = []
    for columns, name in names.items():
        name = "".join(words(name)) if len(name) < 4 else name  # `FtG` is `ftg`.
        # Two results may be places or times, and the games won may be a tally of many.
        headed = SCORE if columns[1:] else SCORE | {"result", "ft"}
        if says_only(name, headed, _FILLER if says(name, {"games"}) else _FILLER | {"won"}):
            result = by_scores(table, columns)
            level = next((at for at, kind in enumerate(_LEVELS) if says(name, kind)), len(_LEVELS))
            if result.share_read > 0.5:
                found.append((level, result))
    return [result for level, result in found if level == min(level for level, _ in found)]


def parse_score(text: str) -> float:
    """A number, or a time such as `1:02:30.5` in seconds. NaN for anything else."""
    if not _CLOCK.fullmatch(text):
        return parse_number(text)
    return sum(parse_number(part) * 60**at for at, part in enumerate(text.split(":")[::-1]))


def by_scores(table: Table, columns: Sequence[str], lower_wins: bool = False) -> Result:
    """The result by two columns of scores, or by one of `2-1` or of sets, as in `21-8 21-19`."""
    cells = [table.cells[column] for column in columns]

    def lines(text: str) -> list[tuple[str, str]]:
        if text[:1].isalpha():
            return []  # In `L 5-2`, the winner's score comes first.
        return _SCORELINE.findall(re.sub(r"\(.*?\)", " ", text[:200]))  # Less any tie-break.

    def read(text: str) -> list[float]:
        found = np.array(lines(text), dtype=float)
        if in_sets and len(found):
            return (found > found[:, ::-1]).sum(axis=0).tolist()
        return found[0].tolist() if len(found) == 1 else [np.nan, np.nan]

    in_sets = not columns[1:] and per_row(cells[0], lambda text: len(lines(text)) > 1).mean() > 0.5
    scores = np.column_stack([per_row(c, parse_score if columns[1:] else read) for c in cells])
    blank = np.all([per_row(c, lambda text: text.lower() in _NO_SCORE) for c in cells], axis=0)
    a, b = -scores.T if lower_wins else scores.T
    verdicts = np.select([a > b, a < b, a == b, blank], [A_WON, B_WON, DRAWN, BLANK], UNREAD)
    scoring = Scoring.SETS if in_sets else Scoring.LOWER if lower_wins else Scoring.HIGHER
    is_flag = bool(np.isin(scores[verdicts <= DRAWN], [0, 0.5, 1]).all())
    kept = None if lower_wins else scores
    return Result(list(columns), scoring.value, verdicts, kept, is_flag, scoring)
