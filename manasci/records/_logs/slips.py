"""Names that differ by one slip of typing."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from numpy.typing import NDArray
from scipy import sparse

from manasci.records import _tuning
from manasci.records._cells.names import name_key, words


def likely_slips(
    names: Sequence[str], present: NDArray | sparse.csr_array
) -> list[tuple[str, str]]:
    """Find the names that are probably two spellings of one.

    Args:
        names: The names.
        present: A row for each game or each side, with how often it holds each name. Names that
            stand together in a row are different names.

    Returns:
        Each pair that differs by one letter, or by two that changed places. The rarer comes first.

    >>> import numpy as np
    >>> likely_slips(["Arsenal", "Arsenl", "Team A", "Team B"], np.diag([9, 1, 5, 5]))
    [('Arsenl', 'Arsenal')]
    """
    alike = defaultdict(set)
    for at, key in enumerate(map(name_key, names)):
        for cut in range(len(key) + 1):
            alike[key[:cut] + key[cut + 1 :]].add(at)
    pairs = {
        pair
        for group in alike.values()
        if len(group) <= _tuning.MOST_SPELLINGS
        for pair in combinations(sorted(group), 2)
    }
    pairs = {(i, j) for i, j in pairs if _differ_in_a_long_word(names[i], names[j])}
    if not pairs:
        return []
    present = sparse.csc_array(present, dtype=float)
    counts = present.sum(axis=0)
    apart = (
        pair for pair in sorted(pairs) if not (present[:, [pair[0]]].T @ present[:, [pair[1]]]).nnz
    )
    return [
        (names[i], names[j]) if counts[i] < counts[j] else (names[j], names[i]) for i, j in apart
    ]


def _differ_in_a_long_word(one: str, other: str) -> bool:
    differing = set(words(one)) ^ set(words(other))
    return not any(map(str.isdecimal, differing)) and (
        max(map(len, differing), default=_tuning.SHORTEST_MISTYPED_WORD)
        >= _tuning.SHORTEST_MISTYPED_WORD
    )
