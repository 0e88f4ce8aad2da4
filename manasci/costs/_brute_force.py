"""The order straight from its definition, with no theory at all."""

from collections.abc import Mapping

from manasci._errors import InputError
from manasci.costs._cost import Cost
from manasci.costs._symbols import SNOW, WAYS

Units = tuple[str, ...]

MOST_MANA_VALUE = 12
MOST_POOLS = 20_000
MOST_STEPS = 1_000_000


def every_payment_pays(a: Cost, b: Cost) -> bool:
    """Whether every pool that pays `b` with nothing to spare also pays `a`.

    Larger pools need no test, since each of them contains such a pool.
    """
    if max(a.mana_value, b.mana_value) > MOST_MANA_VALUE:
        raise _too_large(f"a mana value of {MOST_MANA_VALUE}")
    # Snow makes no difference unless a cost asks for it.
    unused = () if "S" in a.symbols | b.symbols else SNOW
    ways = {
        symbol: [way for way in WAYS[symbol] if not any(kind in unused for kind in way)]
        for symbol in a.symbols | b.symbols
    }
    pools: set[Units] = {()}
    for symbol in _one_by_one(b):
        pools = {tuple(sorted(pool + way)) for pool in pools for way in ways[symbol]}
        if len(pools) > MOST_POOLS:
            raise _too_large(f"{MOST_POOLS:,} pools")
    search = _Search(sorted(_one_by_one(a), key=lambda symbol: len(ways[symbol])), ways)
    return all(search.pays(pool) for pool in sorted(pools))


class _Search:
    """Tries every way to pay each symbol in turn, and remembers where it has been."""

    def __init__(self, symbols: list[str], ways: Mapping[str, list[Units]]) -> None:
        self._symbols, self._ways = symbols, ways
        self._known: dict[tuple[Units, int], bool] = {}
        self._steps = 0

    def pays(self, pool: Units, done: int = 0) -> bool:
        if done == len(self._symbols):
            return True
        if (pool, done) not in self._known:
            ways = self._ways[self._symbols[done]]
            self._steps += len(ways)
            if self._steps > MOST_STEPS:
                raise _too_large(f"{MOST_STEPS:,} steps of search")
            remainders = (_without(pool, way) for way in ways)
            self._known[pool, done] = any(
                self.pays(left, done + 1) for left in remainders if left is not None
            )
        return self._known[pool, done]


def _without(pool: Units, way: Units) -> Units | None:
    left = list(pool)
    for kind in way:
        if kind not in left:
            return None
        left.remove(kind)
    return tuple(left)


def _one_by_one(cost: Cost) -> list[str]:
    return [symbol for symbol, count in cost.symbols.items() for _ in range(count)]


def _too_large(limit: str) -> InputError:
    return InputError(
        f"These costs are too large for brute force, which stops at {limit}. "
        "Use the pricing method."
    )
