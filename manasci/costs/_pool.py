"""A pool: the mana and life that a player has to spend."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from manasci._errors import InputError
from manasci.costs._cost import checked_count
from manasci.costs._parse import quoted, whole_number
from manasci.costs._symbols import KINDS, LIFE, LIFE_PER_UNIT, MOST_IN_A_POOL

_EMPTY = "nothing"
_NAMES = {
    "white": "W",
    "blue": "U",
    "black": "B",
    "red": "R",
    "green": "G",
    "colourless": "C",
    "colorless": "C",
}
_SEPARATORS = re.compile(r"[\s,+]*")
_ITEM = re.compile(
    rf"""(?: (?P<before>[0-9]+) (?:\s+|(?=life)) )?
    (?: life | (?P<snow>snow[\s_-]*)?
        (?: (?P<name>{"|".join(_NAMES)}) | (?P<letters>(?:\{{[WUBRGC]\}}|[WUBRGC])+) ) )
    (?: \s*=\s*(?P<after>[0-9]+) )?
    (?![^\s,+])""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


class Pool(Mapping[str, int]):
    """Mana and life to spend, as an immutable mapping such as {"W": 2, "snow G": 1, "life": 4}.

    Args:
        contents: Such a mapping, or text: "WW, snow G, 4 life", "{W}{W}", "2 W" or "W=2". Life is
            in points, and a Phyrexian symbol takes two.
    """

    __slots__ = ("_amounts",)

    def __init__(self, contents: str | Mapping[str, int] = "") -> None:
        if isinstance(contents, str):
            contents = _read(contents)
        if not isinstance(contents, Mapping):
            raise InputError("A pool must be text such as 'WWU', or a mapping such as {'W': 2}.")
        for kind in contents:
            if kind not in KINDS:
                raise InputError(f"A pool cannot hold {kind!r}. Choose from {', '.join(KINDS)}.")
        amounts = {k: checked_count(contents.get(k, 0), k, MOST_IN_A_POOL) for k in KINDS}
        self._amounts = {kind: amount for kind, amount in amounts.items() if amount}

    def __getitem__(self, kind: str) -> int:
        return self._amounts[kind]

    def __iter__(self) -> Iterator[str]:
        return iter(self._amounts)

    def __len__(self) -> int:
        return len(self._amounts)

    def __hash__(self) -> int:
        return hash(tuple(self._amounts.items()))

    def __str__(self) -> str:
        return ", ".join(f"{amount} {kind}" for kind, amount in self.items()) or _EMPTY

    def __repr__(self) -> str:
        return f"Pool({str(self)!r})"


def pool_of_units(units: Mapping[str, int]) -> Pool:
    """The pool that holds these units, one unit of life being enough for one symbol."""
    return Pool({**units, LIFE: units.get(LIFE, 0) * LIFE_PER_UNIT})


def _read(text: str) -> Counter[str]:
    amounts: Counter[str] = Counter()
    if text.strip().lower() in (_EMPTY, "0"):
        return amounts
    position = 0
    while (gap := _SEPARATORS.match(text, position)) and gap.end() < len(text):
        item = _ITEM.match(text, gap.end())
        found = _amounts_in(item) if item else None
        if item is None or found is None:
            raise InputError(
                f"Cannot read the pool at position {gap.end() + 1}, {quoted(text[gap.end() :])}. "
                "Every unit of mana has a type (W, U, B, R, G or C), snow mana too. "
                "Write 'CCW', or '2 C, 1 W, 1 snow G, 4 life'."
            )
        amounts.update(found)
        position = item.end()
    return amounts


def _amounts_in(item: re.Match[str]) -> Mapping[str, int] | None:
    """The amounts in one item of a pool's text, or None if it is ambiguous, as "2 WW" is."""
    numbers = [whole_number(n, MOST_IN_A_POOL) for n in item.group("before", "after") if n]
    letters = _NAMES[item["name"].lower()] if item["name"] else (item["letters"] or "").upper()
    prefix = "snow " if item["snow"] else ""
    kinds = [prefix + letter for letter in letters if letter.isalpha()]
    if not numbers:
        return Counter(kinds) or None
    if len(numbers) > 1 or len(kinds) > 1:
        return None
    return {kinds[0] if kinds else LIFE: numbers[0]}
