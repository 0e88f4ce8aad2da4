"""Asking whether a column of counts is a member, or a statistic of the game.

If every side has the same size, the members' counts add up to that size, which shows which they
are. If sides vary in size nothing shows it, so the user must say.
"""

from collections.abc import Collection

import numpy as np

from manasci._errors import AmbiguousInputError
from manasci._lookup import matching
from manasci._text import listed
from manasci.records import _tuning
from manasci.records._cells.names import name_key
from manasci.records._logs.lineups import Lineups, Sides


def check_counts(source: str, sides: Sides, lineups: Lineups, vouched: Collection[str]) -> None:
    """Ask about each count that the user has not shown to be a member.

    `vouched` holds the keys of members' names, whole or in part, or of their columns' headers.
    """
    sizes = lineups.a.sum(axis=1), lineups.b.sum(axis=1)
    if all(np.mean(size == np.median(size)) > _tuning.FIXED_SIZE_SHARE for size in sizes):
        return
    members = {key: [key] for key in map(name_key, lineups.members)}
    written = {c: name_key(rest) for side in sides.both for c, rest in side.columns.items()}
    known = {member for column, member in written.items() if name_key(column) in vouched}
    for key in vouched:
        fits = matching(key, members)
        known |= set(fits) if len(fits) == 1 else set()
    if doubtful := [column for column, member in written.items() if member not in known]:
        raise AmbiguousInputError(
            f"In {source}, the sides vary in size, so nothing shows whether {listed(doubtful)} "
            "count members or are statistics of the game. If there are some of each, give "
            "--keep for each member's column, and --ignore for each of the others.",
            {
                reading: [word for column in doubtful for word in (flag, column)]
                for reading, flag in (
                    ("they are known only after the game", "--ignore"),
                    ("the sides bring them to the game", "--keep"),
                )
            },
        )
