"""The finite facts on which the proofs in docs/methods.md rest."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import nnls

from manasci.costs._methods import hall_table
from manasci.costs._pricing import SYMBOL_PRICES, UNIT_PRICES, needed_symbol_prices
from manasci.costs._symbols import KINDS, SYMBOLS, SYMBOLS_OF_2017, TWOBRIDS
from tests.costs.oracle import ways


def irredundant(symbols):
    """The pricings of these symbols that are not a non-negative mix of the others."""
    rows = needed_symbol_prices()[:, [SYMBOLS.index(symbol) for symbol in symbols]]
    rows = rows[rows.any(axis=1)]
    rows = np.unique(rows // np.gcd.reduce(rows, axis=1, keepdims=True), axis=0)
    return [row for i, row in enumerate(rows) if nnls(np.delete(rows, i, 0).T, row)[1] > 1e-6]


def test_each_symbol_is_priced_at_its_cheapest_payment():
    assert UNIT_PRICES.shape == (768, 13)
    price = dict(zip(KINDS, UNIT_PRICES.T, strict=True))
    price["life"] = price["life"] / 2  # The oracle counts life in points.
    for symbol, prices in zip(SYMBOLS, SYMBOL_PRICES.T, strict=True):
        payments = [sum(price[kind] for kind in way) for way in ways(symbol)]
        assert np.array_equal(prices, np.min(payments, axis=0))


def test_the_pricings_include_those_that_the_proof_uses():
    pricings = {tuple(row) for row in UNIT_PRICES}
    for *types, snow, life in product((0, 1), repeat=8):
        marked = np.array([*types, *(max(flag, snow) for flag in types), life])
        for base in ([0] * 13, [1] * 12 + [0], [1] * 13):
            assert tuple(base + marked) in pricings


def test_different_symbols_give_different_prices():
    """So `==`, which compares symbols, is the order's equality. The rank is found exactly."""
    rows = SYMBOL_PRICES.copy()
    prime = 101
    for column in range(len(SYMBOLS)):
        pivot = rows[np.flatnonzero(rows[:, column])[0]]  # An IndexError if the rank is short.
        rows = (rows * pivot[column] - np.outer(rows[:, column], pivot)) % prime
    assert not rows.any()


@pytest.mark.parametrize(("symbols", "count"), [(SYMBOLS_OF_2017, 158), (SYMBOLS, 310)])
def test_how_many_pricings_are_needed(symbols, count):
    assert len(irredundant(symbols)) == count


def test_the_matrix_drops_only_pricings_that_the_rest_imply():
    needed = needed_symbol_prices()
    assert len(needed) == 310
    assert all(nnls(needed.T, row)[1] < 1e-9 for row in np.unique(SYMBOL_PRICES, axis=0))


def test_without_twobrids_the_pricings_are_the_posts_66():
    old = [symbol for symbol in SYMBOLS_OF_2017 if symbol not in TWOBRIDS]
    posts = hall_table()[:, [SYMBOLS.index(symbol) for symbol in old]]
    assert len(posts) == 66
    assert {tuple(row) for row in irredundant(old)} == {tuple(row) for row in posts}
    assert len(irredundant([symbol for symbol in old if symbol != "S"])) == 65
