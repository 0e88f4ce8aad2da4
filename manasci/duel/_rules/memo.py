"""Remembers what a rule gave for each tuple of whole powers."""

import threading
from collections.abc import Callable

import numpy as np

from manasci._numbers import Array
from manasci.duel._tuning import MOST_MARKED_CELLS

_BASE = 1 << 20


class Memo:
    """A table that grows as new powers are looked up.

    `compute` takes columns of whole powers, and gives a row for each. Short rows are padded with
    zeros.
    """

    def __init__(self, compute: Callable[[Array], Array]) -> None:
        self._compute = compute
        self._keys = np.array([np.iinfo(np.int64).max])  # Sorted; the sentinel ends every search.
        self._rows = np.array([-1])
        self._table = np.zeros((0, 1))
        self._lock = threading.Lock()

    def look_up(self, powers: Array) -> tuple[Array, Array]:
        """Find the result for each column of `powers`, computing any that are new.

        It returns each column's row number, and a table that holds only the rows that are needed.
        """
        distinct, index = _distinct_columns(powers)
        keys = _BASE ** np.arange(len(powers), dtype=np.int64)[::-1] @ distinct
        with self._lock:
            unseen = self._keys[np.searchsorted(self._keys, keys)] != keys
            if unseen.any():
                self._add(keys[unseen], self._compute(distinct[:, unseen]))
            return index, self._table[self._rows[np.searchsorted(self._keys, keys)]]

    def _add(self, keys: Array, results: Array) -> None:
        used = len(self._keys) - 1
        height, width = self._table.shape
        needed = used + len(keys)
        more_rows = needed * 3 // 2 - height if needed > height else 0
        more_columns = max(0, results.shape[1] - width)
        if more_rows or more_columns:
            self._table = np.pad(self._table, ((0, more_rows), (0, more_columns)))
        self._table[used:needed, : results.shape[1]] = results
        places = np.searchsorted(self._keys, keys)
        self._keys = np.insert(self._keys, places, keys)
        self._rows = np.insert(self._rows, places, np.arange(used, needed))


def _distinct_columns(powers: Array) -> tuple[Array, Array]:
    """The distinct columns in sorted order, and each column's place among them."""
    shape = powers.max(axis=1, initial=0) + 1
    cells = np.ravel_multi_index(tuple(powers), shape)
    if shape.prod() > MOST_MARKED_CELLS:
        distinct, index = np.unique(cells, return_inverse=True)
    else:  # Marking cells is much quicker than sorting.
        places = np.zeros(shape.prod(), dtype=np.intp)
        places[cells] = 1
        distinct = np.flatnonzero(places)
        places[distinct] = np.arange(len(distinct))
        index = places[cells]
    return np.array(np.unravel_index(distinct, shape)), index
