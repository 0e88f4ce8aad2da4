"""Where sides vary in size, no total shows which counts are members and which are statistics."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from manasci._errors import AmbiguousInputError
from manasci._text import listed
from manasci.records._lineups import Lineups, Sides
from manasci.records._names import name_key

_MOST_ROWS = 5_000
_CLEAR = 4  # In standard errors.


def check_counts(
    source: str, sides: Sides, lineups: Lineups, result: NDArray, vouched: Collection[str]
) -> None:
    """Ask about counts that look like an effect of the game, unless they are `vouched` for.

    Two sides choose their members apart. But a statistic, such as towers taken, is high for one
    side when it is low for the other, because both follow the result. `vouched` holds the keys of
    members' names or of their columns' headers.
    """
    rows = slice(None, None, -(-len(result) // _MOST_ROWS))
    a, b, won = lineups.a[rows].toarray(), lineups.b[rows].toarray(), result[rows, None]
    if all(np.mean(size == np.median(size)) > 0.9 for size in (a.sum(axis=1), b.sum(axis=1))):
        return
    # A large battle has more of everything on both sides, which would hide the opposition.
    others = (a + b).sum(axis=1, keepdims=True) - a - b
    ab, a_others, b_others = _correlation(a, b), _correlation(a, others), _correlation(b, others)
    chance = _CLEAR / np.sqrt(len(won))
    is_opposed = ab - a_others * b_others < -chance * np.sqrt((1 - a_others**2) * (1 - b_others**2))
    if np.mean((a * b).any(axis=0)) < 0.5:  # In a draft, one side's pick is denied to the other.
        is_opposed &= (a + b).max(axis=0) > 1
    follows = np.abs(_correlation(a - b, won)) > max(chance, 0.2)
    written = [*sides.a.columns.items(), *sides.b.columns.items()]
    doubtful = []
    for member in (name_key(lineups.members[at]) for at in np.flatnonzero(is_opposed & follows)):
        columns = [column for column, rest in written if name_key(rest) == member]
        if not any(key in vouched for key in (member, *map(name_key, columns))):
            doubtful += columns
    if doubtful:
        raise AmbiguousInputError(
            f"In {source}, {listed(doubtful)} may count members, but they follow the result as a "
            "statistic of the game would.",
            {
                reading: [word for column in doubtful for word in (flag, column)]
                for reading, flag in (
                    ("they are known only after the game", "--ignore"),
                    ("the sides bring them to the game", "--keep"),
                )
            },
        )


def _correlation(x: NDArray, y: NDArray) -> NDArray:
    """Pearson's, column by column, and 0 for a constant."""
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    spread = np.maximum(x.std(axis=0) * y.std(axis=0), 1e-9)
    return np.clip((x * y).mean(axis=0) / spread, -1, 1)
