"""The pricings that decide the order. docs/methods.md proves that they are enough.

A pricing gives each kind of unit a price, and each symbol the price of its cheapest payment.
"""

from functools import cache
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from manasci.costs._symbols import KINDS, LIFE, MANA, MANA_TYPES, SNOW, SYMBOLS, WAYS

Integers = NDArray[np.int64]


def _unit_prices() -> Integers:
    type_sets = [
        {*types, *(f"snow {mana_type}" for mana_type in types)}
        for size in range(len(MANA_TYPES) + 1)
        for types in combinations(MANA_TYPES, size)
    ]
    marked = [
        [kind in types or kind in snow or kind in life for kind in KINDS]
        for snow, life, types in product(((), SNOW), ((), (LIFE,)), type_sets)
    ]
    bases = [[kind in base for kind in KINDS] for base in ((), MANA, KINDS)]
    return np.concatenate([np.add(base, marked, dtype=np.int64) for base in bases])


def _symbol_prices(unit_prices: Integers) -> Integers:
    column = dict(zip(KINDS, unit_prices.T, strict=True))
    cheapest = [
        np.min([sum(column[kind] for kind in way) for way in WAYS[symbol]], axis=0)
        for symbol in SYMBOLS
    ]
    return np.column_stack(cheapest)


# One row for each of the 768 pricings, the simplest first. The columns are KINDS, and SYMBOLS.
UNIT_PRICES = _unit_prices()
SYMBOL_PRICES = _symbol_prices(UNIT_PRICES)


@cache
def needed_symbol_prices() -> Integers:
    """SYMBOL_PRICES without the rows that others imply: repeats, and sums of two rows."""
    # Prices are at most 4, so reading a row as base-256 digits lets one `-` subtract rows.
    rows = {int.from_bytes(bytes(row)): row for row in SYMBOL_PRICES.tolist() if any(row)}
    needed: list[int] = []
    for number in sorted(rows):
        if rows.keys().isdisjoint(number - smaller for smaller in needed):
            needed.append(number)
    return np.array([rows[number] for number in needed])
