"""Reading costs from text. Nothing is ever skipped: a character is understood or refused."""

import re
from collections import Counter
from itertools import permutations
from typing import Literal

from manasci._errors import InputError
from manasci.costs._cost import Cost
from manasci.costs._symbols import GENERIC, MOST_IN_A_COST, SYMBOLS, VARIABLES

Dialect = Literal["standard", "forge"]

_CANONICAL = {
    "/".join(parts): symbol
    for symbol in VARIABLES + SYMBOLS
    for parts in permutations(symbol.split("/"))
}
_TOKENS = {
    "standard": re.compile(
        r"\{[^{}]*\}|\([^()]*\)|(?:[0-9]+|[A-Za-z])(?:/[A-Za-z2])*|\S",
    ),
    "forge": re.compile(r"\{[^{}]*\}|[^\s{]+|\S"),
}
_FACE_SEPARATOR = "//"
_LONGEST_QUOTE = 60


def parse(text: str, dialect: Dialect = "standard") -> Cost:
    """Read one cost, such as `{2}{W}{W}`, `2WW`, `(W/U)` or `G/WG/W`.

    Args:
        text: The cost. A split card and "no cost" are not one cost: `parse_faces` reads those.
        dialect: "standard", or "forge", in which spaces separate the symbols, `2W` is {2/W} and
            `WU` is {W/U}.

    Returns:
        The cost.

    Raises:
        InputError: If the text is not exactly one cost. An unknown symbol is named.

    >>> print(parse("2ww"))
    {2}{W}{W}
    """
    faces = parse_faces(text, dialect)
    if not faces:
        raise InputError(
            "An empty cost means that the card has no mana cost. It cannot be paid, so it is "
            "outside the order. For a free spell, write {0}."
        )
    if _FACE_SEPARATOR in text:
        raise InputError(
            f"{quoted(text)} is a card with several faces, each with a cost of its own. "
            f"Give one face at a time, such as {quoted(str(faces[0]))}."
        )
    return faces[0]


def parse_faces(text: str, dialect: Dialect = "standard") -> tuple[Cost, ...]:
    """Read every cost on a card.

    Args:
        text: The costs, with `//` between those of different faces.
        dialect: "standard" or "forge", as for `parse`.

    Returns:
        Two costs for `{1}{R} // {1}{U}`, one for most cards, and none for "" or "no cost".
    """
    if dialect not in _TOKENS:
        raise InputError(f"There is no dialect {dialect!r}. Choose 'standard' or 'forge'.")
    if not isinstance(text, str):
        raise InputError(f"A cost must be text such as '{{2}}{{W}}', not {type(text).__name__}.")
    costs, start = [], 0
    for face in text.split(_FACE_SEPARATOR):
        if face.lower().split() not in ([], ["no", "cost"]):
            costs.append(_read_face(text, start, start + len(face), dialect))
        start += len(face) + len(_FACE_SEPARATOR)
    return tuple(costs)


def as_cost(cost: Cost | str) -> Cost:
    return cost if isinstance(cost, Cost) else parse(cost)


def quoted(text: str) -> str:
    """A user's text, short enough for a message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def whole_number(digits: str, most: int) -> int:
    """Read a whole number. A huge one is refused first, since `int` would fail on it."""
    digits = digits.lstrip("0") or "0"
    if len(digits) > len(str(most)):
        raise InputError(f"{quoted(digits)} is too large. The limit is {most:,}.")
    return int(digits)


def _read_face(text: str, start: int, end: int, dialect: Dialect) -> Cost:
    counts: Counter[str] = Counter()
    for token in _TOKENS[dialect].finditer(text, start, end):
        name = token[0]
        bracketed = name[0] + name[-1] in ("{}", "()")
        if bracketed:
            name = "/".join(part.strip() for part in name[1:-1].split("/"))
        if name.isascii() and name.isdigit():
            counts[GENERIC] += whole_number(name, MOST_IN_A_COST)
            continue
        if dialect == "forge" and not bracketed and "/" not in name:
            name = "/".join(name)
        if not name.isascii() or name.upper() not in _CANONICAL:
            raise InputError(
                f"Unknown symbol {quoted(token[0])} at position {token.start() + 1} of "
                f"{quoted(text)}. {_advice(name, dialect == 'forge' and not bracketed)}"
            )
        counts[_CANONICAL[name.upper()]] += 1
    return Cost(counts)


def _advice(name: str, spelt_as_forge: bool) -> str:
    if spelt_as_forge:
        return "Forge separates symbols with spaces, as in '2 W WU'."
    if name in ("{", "}", "(", ")"):
        return "This bracket has no partner."
    if meant := _CANONICAL.get("/".join(name.upper())):
        return f"Did you mean {{{meant}}}?"
    return (
        "The order covers numbers, X, Y, Z, W, U, B, R, G, C, S, and hybrids such as "
        "{W/U}, {2/W}, {C/W}, {W/P} and {G/U/P}."
    )
