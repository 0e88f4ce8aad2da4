"""The post's four methods, brute force, and the pricing test, behind one interface."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, combinations, combinations_with_replacement, product

import numpy as np

from manasci._errors import InputError
from manasci.costs._brute_force import every_payment_pays
from manasci.costs._cost import Cost
from manasci.costs._order import Relation, relation
from manasci.costs._parse import as_cost
from manasci.costs._pricing import Integers
from manasci.costs._symbols import (
    COLOURLESS_HYBRIDS,
    COLOURS,
    GENERIC,
    MANA_TYPES,
    PLAIN,
    SYMBOLS,
    SYMBOLS_OF_2017,
    TWOBRIDS,
)

Symbols = Mapping[str, int]

MOST_RESOLUTIONS = 20_000
MOST_RESOLUTION_PAIRS = 2_000_000
MOST_SYMBOLS_TO_RESOLVE = 200
_WITHOUT_TWOBRIDS = frozenset(SYMBOLS) - set(TWOBRIDS)
_HYBRIDS_OF_ANY_SORT = frozenset(SYMBOLS) - set(PLAIN)


@dataclass(frozen=True)
class Method:
    """One way to decide `a <= b`, and where it holds.

    Attributes:
        name: The name that `manasci cost compare --method` takes.
        holds: A sentence or two on where its answers can be trusted.
    """

    name: str
    holds: str
    _decide: Callable[[Cost, Cost], bool] = field(repr=False)
    _exact_in_a: Collection[str] = field(default=SYMBOLS, repr=False)
    _exact_in_b: Collection[str] = field(default=SYMBOLS, repr=False)

    def __call__(self, a: Cost | str, b: Cost | str) -> bool:
        """Ask this method whether one cost is no more than another.

        Args:
            a: A cost, or its text.
            b: The cost to compare it with.

        Returns:
            The method's answer to `a <= b`, right or wrong.
        """
        return self._decide(as_cost(a), as_cost(b))

    def compare(self, a: Cost | str, b: Cost | str) -> Relation:
        """Ask this method how one cost stands to another.

        Args:
            a: A cost, or its text.
            b: The cost to compare it with.

        Returns:
            The method's answer, right or wrong: "less", "equal", "greater" or "incomparable".
        """
        return relation(self(a, b), self(b, a))

    def is_exact_for(self, a: Cost | str, b: Cost | str) -> bool:
        """Say whether the method can be trusted on `a <= b`.

        Args:
            a: A cost, or its text.
            b: The cost to compare it with.

        Returns:
            True if the symbols of this pair guarantee that the method's answer is right.
        """
        return all(symbol in self._exact_in_a for symbol in as_cost(a).symbols) and all(
            symbol in self._exact_in_b for symbol in as_cost(b).symbols
        )


def _plain_counting(a: Cost, b: Cost) -> bool:
    _refuse_others(PLAIN, "Plain counting", a, b)
    return _counts_no_more(a.symbols, b.symbols)


def _counts_no_more(a: Symbols, b: Symbols) -> bool:
    """Compare two costs by counting symbols. "P" stands for two life, and is not in the total."""
    return all(a.get(part, 0) <= b.get(part, 0) for part in (*MANA_TYPES, "S", "P")) and (
        sum(a.values()) - a.get("P", 0) <= sum(b.values()) - b.get("P", 0)
    )


def _full_disambiguation(a: Cost, b: Cost) -> bool:
    of_a, of_b = _resolve_both(a, b, _HYBRIDS_OF_ANY_SORT)
    return all(any(_counts_no_more(ours, theirs) for ours in of_a) for theirs in of_b)


def _inequalities(a: Cost, b: Cost) -> bool:
    _refuse_others(_WITHOUT_TWOBRIDS, "The method of 66 inequalities", a, b)
    return bool((_hall_counts(a.symbols) <= _hall_counts(b.symbols)).all())


def _twobrid_disambiguation(a: Cost, b: Cost) -> bool:
    of_a, of_b = _resolve_both(a, b, TWOBRIDS)
    ours = np.array([_hall_counts(resolution) for resolution in of_a])
    return all((ours <= _hall_counts(theirs)).all(axis=1).any() for theirs in of_b)


def _hall_counts(symbols: Symbols) -> Integers:
    return hall_table() @ np.array([symbols.get(symbol, 0) for symbol in SYMBOLS])


@cache
def hall_table() -> Integers:
    """The post's 66 counts: a row for each, with a 1 for each of SYMBOLS that it counts."""
    parts = [set(symbol.split("/")) for symbol in SYMBOLS]
    colour_sets = [set(chosen) for n in range(1, 6) for chosen in combinations(COLOURS, n)]
    groups = [*colour_sets, *(chosen | {"P"} for chosen in colour_sets), {"C"}, {"S"}]
    rows = [[halves <= group for halves in parts] for group in groups]
    rows += [["P" not in halves for halves in parts], [True] * len(parts)]
    return np.array(rows, dtype=np.int64)


def _resolve_both(a: Cost, b: Cost, chosen: Collection[str]) -> tuple[list[Symbols], list[Symbols]]:
    sizes, hybrids = [], 0
    for cost in (a, b):
        unresolved = {symbol: n for symbol, n in cost.symbols.items() if symbol in chosen}
        sizes.append(math.prod(math.comb(n + s.count("/"), n) for s, n in unresolved.items()))
        hybrids += sum(unresolved.values())
    if (
        hybrids > MOST_SYMBOLS_TO_RESOLVE
        or max(sizes) > MOST_RESOLUTIONS
        or math.prod(sizes) > MOST_RESOLUTION_PAIRS
    ):
        raise InputError(
            f"These costs are too large to disambiguate. The limits are {MOST_SYMBOLS_TO_RESOLVE} "
            f"hybrids, {MOST_RESOLUTIONS:,} resolutions of one cost and "
            f"{MOST_RESOLUTION_PAIRS:,} pairs of resolutions. Use the pricing method."
        )
    return list(_resolutions(a.symbols, chosen)), list(_resolutions(b.symbols, chosen))


def _resolutions(symbols: Symbols, chosen: Collection[str]) -> Iterator[Symbols]:
    """Each distinct way to replace every chosen symbol by one of its halves."""
    fixed = {symbol: count for symbol, count in symbols.items() if symbol not in chosen}
    choices: list[Sequence[tuple[str, ...]]] = [
        list(combinations_with_replacement(symbol.split("/"), count))
        for symbol, count in symbols.items()
        if symbol in chosen
    ]
    for halves in product(*choices):
        resolved = Counter(fixed)
        resolved.update(chain.from_iterable(halves))
        resolved[GENERIC] += 2 * resolved.pop("2", 0)
        yield resolved


def _refuse_others(known: Collection[str], method: str, *costs: Cost) -> None:
    for symbol in chain.from_iterable(cost.symbols for cost in costs):
        if symbol not in known:
            raise InputError(f"{method} has no rule for {{{symbol}}}. Use the pricing method.")


plain_counting = Method(
    "plain-counting",
    "Exact for generic, coloured, colourless and snow symbols. Refuses hybrids of every sort.",
    _plain_counting,
    PLAIN,
    PLAIN,
)
full_disambiguation = Method(
    "full-disambiguation",
    "Exact unless A has a colourless hybrid such as {C/W}, when it can wrongly say no.",
    _full_disambiguation,
    frozenset(SYMBOLS) - set(COLOURLESS_HYBRIDS),
)
inequalities = Method(
    "inequalities",
    "Exact for the symbols of 2017 without 2-brids. Refuses 2-brids; can err on newer symbols.",
    _inequalities,
    _WITHOUT_TWOBRIDS.intersection(SYMBOLS_OF_2017),
    _WITHOUT_TWOBRIDS.intersection(SYMBOLS_OF_2017),
)
twobrid_disambiguation = Method(
    "twobrid-disambiguation",
    "Exact for the symbols of 2017 unless A has a 2-brid, when it can wrongly say no.",
    _twobrid_disambiguation,
    _WITHOUT_TWOBRIDS.intersection(SYMBOLS_OF_2017),
    SYMBOLS_OF_2017,
)
brute_force = Method(
    "brute-force",
    "The definition itself, so exact for all 44 symbols. Refuses all but small costs.",
    every_payment_pays,
)
pricing = Method("pricing", "Exact for all 44 symbols, at any size.", Cost.__le__)

BY_NAME = {
    method.name: method
    for method in (
        plain_counting,
        full_disambiguation,
        inequalities,
        twobrid_disambiguation,
        brute_force,
        pricing,
    )
}
