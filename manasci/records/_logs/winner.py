"""The many ways to say who won."""

import re
from collections.abc import Sequence

from manasci.records._cells.names import name_key, words
from manasci.records._cells.numbers import readings
from manasci.records._logs.vocabulary import LOST, OUTCOME, WON

_FILLER = {"mage", "wizard", "team", "player", "side", "the", "is", "was", "did", "has", "s"}
_FILLER |= {"for", "of", "by", "who", "duel", "game", "match", "flag", "name", "label"}
_YES_NO = dict.fromkeys(["true", "t", "yes", "y", "wahr", "vrai", "verdadero"], True)
_YES_NO |= dict.fromkeys(["false", "f", "no", "n", "falsch", "faux", "falso"], False)


def parse_winner(label: str, sides: Sequence[str] = ("A", "B"), header: str = "") -> int | None:
    """Tell which side a cell says has won. Call it once for each distinct label, not each row.

    Args:
        label: The cell. It may name a side, as `A`, `Mage A`, `Blue Team Wins` and `B lost` do.
        sides: The two sides' names.
        header: The cell's header. If that says whose result it is (`a_wins`, `Blue result`), the
            label may be 1/0, yes/no, true/false or win/loss.

    Returns:
        0 or 1 for the side that won, or None if the label does not say.

    >>> parse_winner("no", ["Blue", "Green"], header="Blue wins")
    1
    """
    header_words, label_words = _header_words(header), words(label)
    header_says_lost = not LOST.isdisjoint(header_words) and WON.isdisjoint(header_words)
    subject = _side_named(header_words, sides)
    if subject is not None:
        if (answer := parse_flag(label)) is not None:
            return subject if answer != header_says_lost else 1 - subject
        if len(label_words) == 1 and label_words[0] in WON | {"w"}:
            return subject
        if len(label_words) == 1 and label_words[0] in LOST | {"l", "defeat"}:
            return 1 - subject
    number = max(readings(label), key=lambda reading: reading.is_integer())
    named = _side_named([str(int(number))] if number.is_integer() else label_words, sides)
    if named is None or number < 0:
        return None
    own_words = set(label_words) - set(words(sides[named]))
    lost = bool(own_words & LOST) or (header_says_lost and not own_words & WON)
    return 1 - named if lost else named


def parse_flag(text: str) -> bool | None:
    """1/0, yes/no or true/false; None for anything else."""
    for number in readings(text):
        if number in (0, 1):
            return bool(number)
    return _YES_NO.get(name_key(text))


def is_winner_header(header: str, sides: Sequence[str] = ("A", "B")) -> bool:
    """Whether a header plainly says who won, or gives the result of one of the sides."""
    found = _header_words(header)
    if OUTCOME.isdisjoint(found):
        return False
    return OUTCOME.union(_FILLER).issuperset(found) or _side_named(found, sides) is not None


def _header_words(header: str) -> list[str]:
    """A header's words, with any legend in brackets dealt with.

    So `Winner (A/B)` gives `winner`, and `Winner (1 = A)` gives `winner a`.
    """
    title, _, legend = header.replace("[", "(").partition("(")
    if one := re.search(r"\b1 ?(?:=|:|if\b)([^,;/)\]]+)", legend):
        says_whose = not (OUTCOME | _FILLER).issuperset(words(title))
        return words(title if says_whose else f"{title} {one[1]}")
    return words(title if re.search(r"/|\bor\b", legend) else header)


def _side_named(found: list[str], sides: Sequence[str]) -> int | None:
    """The position of the one side that some words name, or None."""
    named = []
    for index, side in enumerate(sides):
        own = words(side)
        core = [word for word in own if word not in _FILLER] or own
        rest = [word for word in found if word in core or word not in _FILLER | OUTCOME]
        if rest and "".join(rest) in ("".join(core), "".join(own), "mage" + "".join(core)):
            named.append(index)
    return named[0] if len(named) == 1 else None
