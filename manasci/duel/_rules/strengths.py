"""Spells' powers from a day's mana, or from a whole table of days."""

from typing import Any

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel._rules.power import Sum
from manasci.duel._rules.rules import Rules
from manasci.duel._spells import Spell, Spellbook
from manasci.duel._types import Mana, require

PLAIN, SHARED, OPPOSED = range(3)


def attack_power(
    attack: Spell, mana: Mana, book: Spellbook | None = None, rules: Rules | None = None
) -> float:
    """An attack's power.

    Args:
        attack: The spell.
        mana: Each element's strength, by name. A table with a column for each also serves.
        book: The book that holds the spell, needed with `rules`.
        rules: The rules whose `power` applies. Without them it is the sum of the two strengths.

    Returns:
        The power, or one for each row of a table.
    """
    require("attack", attack, Spell)
    first, second = _strengths(attack, mana)
    if rules is None:
        return Sum().combine(first, second, None, book)
    return _power(attack, first, second, book, rules)


def defense_power(
    defense: Spell, attack: Spell, mana: Mana, book: Spellbook, rules: Rules
) -> float:
    """A defense's power against one attack.

    Args:
        defense: The defending spell.
        attack: The spell that it answers.
        mana: Each element's strength, by name. A table with a column for each also serves.
        book: The book that holds both spells.
        rules: The rules whose `shared`, `opposed` and `power` apply.

    Returns:
        The power, or one for each row of a table.
    """
    require("defense", defense, Spell)
    require("attack", attack, Spell)
    require("book", book, Spellbook)
    require("rules", rules, Rules)
    met = np.array([book.elements.index(book.element(e)) for e in attack.elements])
    first, second = (
        multipliers(rules)[relation(book.elements.index(book.element(element)), *met)] * strength
        for element, strength in zip(defense.elements, _strengths(defense, mana), strict=True)
    )
    return _power(defense, first, second, book, rules)


def spell_powers(
    book: Spellbook, mana: Any, rules: Rules | None = None, *, against: str | None = None
) -> Array:
    """The power of every spell in a book, on one day or many.

    Args:
        book: The spells.
        mana: Strengths by name, in a dict or a table; or an array whose last axis follows
            `book.elements`, such as `Duels.mana`.
        rules: The rules whose `power` applies. Without them it is the sum of the two strengths.
        against: The attack that the defenses answer, which needs `rules`. Without it, no
            strength is multiplied.

    Returns:
        An array whose last axis follows `book.spells`.

    >>> bolt = Spell("Bolt", "attack", ("fire", "air"))
    >>> book = Spellbook((bolt,), opposed=(("fire", "water"), ("earth", "air")))
    >>> spell_powers(book, [[20, 1, 1, 30], [5, 1, 1, 6]])
    array([[50.],
           [11.]])
    """
    require("book", book, Spellbook)
    if not hasattr(mana, "keys"):
        if np.shape(mana)[-1:] != (len(book.elements),):
            raise InputError(f"mana needs a strength for each of {', '.join(book.elements)}.")
        mana = dict(zip(book.elements, np.moveaxis(np.asarray(mana), -1, 0), strict=True))
    if against is not None and rules is None:
        raise InputError("A defense's power against an attack depends on the rules. Pass them.")
    columns = []
    for spell in book.spells:
        if spell.kind == "defense" and against is not None and rules is not None:
            columns.append(defense_power(spell, book.find(against), mana, book, rules))
        else:
            columns.append(attack_power(spell, mana, book, rules))
    return np.stack(columns, axis=-1).astype(float)


def relation(element: Any, first: Any, second: Any) -> Any:
    """How a defense's element stands to an attack's two, all as places in `book.elements`."""
    opposed = (element ^ 1 == first) | (element ^ 1 == second)
    return np.where((element == first) | (element == second), SHARED, OPPOSED * opposed)


def multipliers(rules: Rules) -> tuple[float, float, float]:
    """What a strength is multiplied by, for each `relation`."""
    return 1, rules.shared, rules.opposed


def _strengths(spell: Spell, mana: Mana) -> list[Any]:
    strengths = []
    for element in spell.elements:
        try:
            strengths.append(mana[element])
        except (LookupError, TypeError):
            raise InputError(f"No strength is given for {element}.") from None
        if np.asarray(strengths[-1]).dtype.kind in "SU":
            raise InputError(f"The strength of {element} must be a number.")
    return strengths


def _power(spell: Spell, first: Any, second: Any, book: Any, rules: Rules) -> Any:
    require("book", book, Spellbook)
    require("rules", rules, Rules)
    # A spell from outside the book has no place, which only some power rules need.
    known = spell.name in book.names
    if not known and rules.power != Sum():
        raise InputError(f"{spell.name} is not in the book.")
    return rules.power._powers(first, second, book.names.index(spell.name) if known else -1, book)
