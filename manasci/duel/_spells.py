"""Spells, the book that holds them, and finding one by what a person typed."""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal

from manasci._errors import InputError
from manasci._lookup import matching, nearest
from manasci._numbers import is_number
from manasci.duel._types import Loadout, Mana, require
from manasci.records import name_key

LOADOUT_SIZE = 3
MAX_MANA = 1000
Kind = Literal["attack", "defense"]
KINDS: tuple[Kind, ...] = ("attack", "defense")


@dataclass(frozen=True)
class Spell:
    """One spell.

    Args:
        name: The short name, which logs use.
        kind: "attack" or "defense".
        elements: The two elements that it draws on.
        full_name: A longer name that people may also type.
    """

    name: str
    kind: Kind
    elements: tuple[str, str]
    full_name: str = ""


@dataclass(frozen=True)
class Spellbook:
    """The spells of a world, and which of its elements oppose each other.

    Args:
        spells: The spells. A spell's place here is its number in arrays.
        opposed: Every element, in opposed pairs.

    >>> bolt = Spell("Bolt", "attack", ("fire", "air"))
    >>> ward = Spell("Ward", "defense", ("water", "air"))
    >>> print(Spellbook((bolt, ward), opposed=(("fire", "water"), ("earth", "air"))))
    Attacks: Bolt (fire, air)
    Defenses: Ward (water, air)
    Opposed: fire and water; earth and air
    """

    spells: tuple[Spell, ...]
    opposed: tuple[tuple[str, str], ...]

    def __post_init__(self) -> None:
        try:
            spells, opposed = tuple(self.spells), tuple((x, y) for x, y in self.opposed)
        except (TypeError, ValueError):
            raise InputError("A spellbook takes spells, and pairs of opposed elements.") from None
        self.__dict__.update(spells=spells, opposed=opposed)
        for spell in spells:
            require("Each spell", spell, Spell)
        if not all(isinstance(name, str) for name in (*self.names, *self.elements)):
            raise InputError("The names of spells and elements must be text.")
        if len({name_key(e) for e in self.elements}) != 2 * len(self.opposed):
            raise InputError("Each element must stand in exactly one opposed pair.")
        if len({name_key(name) for name in self.names}) != len(self.spells):
            raise InputError("Two spells have the same name.")
        if not all(map(name_key, (*self.names, *self.elements))):
            raise InputError("A spell's or an element's name is blank.")
        for spell in self.spells:
            if spell.kind not in KINDS:
                raise InputError(f"{spell.name} must be an attack or a defense: {spell.kind!r}.")
            if len(spell.elements) != 2 or len(set(spell.elements) & set(self.elements)) != 2:
                raise InputError(f"{spell.name} needs two of {', '.join(self.elements)}.")

    def __str__(self) -> str:
        lines = []
        for kind in KINDS:
            spells = (f"{s.name} ({', '.join(s.elements)})" for s in of_kind(self.spells, kind))
            lines.append(f"{kind.title()}s: {'; '.join(spells) or 'none'}")
        return "\n".join([*lines, self._opposites()])

    def _repr_html_(self) -> str:
        def row(tag: str, *cells: str) -> str:
            start = f'<{tag} style="text-align: left">'
            return f"<tr>{''.join(f'{start}{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

        spells = (spell for kind in KINDS for spell in of_kind(self.spells, kind))
        body = "".join(row("td", s.name, s.kind, ", ".join(s.elements)) for s in spells)
        return (
            f"<table><thead>{row('th', 'Spell', 'Kind', 'Elements')}</thead>"
            f"<tbody>{body}</tbody></table><p>{html.escape(self._opposites())}</p>"
        )

    def _opposites(self) -> str:
        return "Opposed: " + "; ".join(" and ".join(pair) for pair in self.opposed)

    @cached_property
    def elements(self) -> tuple[str, ...]:
        """Every element, pair by pair. Arrays of mana have their columns in this order."""
        return tuple(element for pair in self.opposed for element in pair)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The spells' short names, in the book's order."""
        return tuple(spell.name for spell in self.spells)

    @property
    def attacks(self) -> tuple[str, ...]:
        """The names of the attacks."""
        return tuple(spell.name for spell in self.spells if spell.kind == "attack")

    @property
    def defenses(self) -> tuple[str, ...]:
        """The names of the defenses."""
        return tuple(spell.name for spell in self.spells if spell.kind == "defense")

    def opposite(self, element: str) -> str:
        """The element that opposes another.

        Args:
            element: An element's name, found as by `element`.

        Returns:
            The other element of its pair.
        """
        return self.elements[self.elements.index(self.element(element)) ^ 1]

    def loadouts(self, *, mixed_only: bool = False) -> list[tuple[str, ...]]:
        """Every set of three spells.

        Args:
            mixed_only: Whether to keep only those with both an attack and a defense.

        Returns:
            Tuples of names, each in alphabetical order.
        """
        return [
            tuple(sorted(spell.name for spell in trio))
            for trio in combinations(self.spells, LOADOUT_SIZE)
            if not mixed_only or len({spell.kind for spell in trio}) == 2
        ]

    def find(self, text: str) -> Spell:
        """Look up a spell as a person might type it.

        Args:
            text: Its full name, its short name, or a part that fits no other spell.

        Returns:
            The spell.
        """
        if text in self.names:
            return self.spells[self.names.index(text)]
        key = name_key(str(text))
        if not key:
            raise InputError("A spell's name is blank.")
        matches = matching(key, self._keys)
        if len(matches) > 1:
            names = " or ".join(spell.name for spell in matches)
            raise InputError(f"{text!r} could be {names}. Type more of the name.")
        if not matches:
            raise InputError(f"Unknown spell {text!r}. {self._suggestion(key)}")
        return matches[0]

    def loadout(self, names: Loadout) -> tuple[Spell, ...]:
        """Look up the spells that a mage brings.

        Args:
            names: One to three different spells, each found as by `find`.

        Returns:
            The spells, in the order given.
        """
        if not isinstance(names, Iterable):
            raise InputError(f"A loadout is a list of spells' names, not {names!r:.60}.")
        names = [names] if isinstance(names, str) else list(names)
        if not 1 <= len(names) <= LOADOUT_SIZE:
            raise InputError(f"A mage brings one to three spells, not {len(names)}.")
        spells = tuple(self.find(name) for name in names)
        for spell in spells:
            if spells.count(spell) > 1:
                raise InputError(f"{spell.name} is named twice. A mage's spells all differ.")
        return spells

    def mana(self, strengths: Mana) -> dict[str, float]:
        """Check a day's mana.

        Args:
            strengths: A number from 0 to 1,000 for every element, by name.

        Returns:
            The same numbers, in the book's order and under its spelling of the names.
        """
        found: dict[str, float] = {}
        for name, strength in as_dict(strengths).items():
            element = self.element(name)
            if element in found:
                raise InputError(f"The strength of {element} is given twice.")
            if not is_number(strength) or not 0 <= strength <= MAX_MANA:
                raise InputError(f"{name} must be a number from 0 to {MAX_MANA}, not {strength!r}.")
            found[element] = strength
        if missing := [element for element in self.elements if element not in found]:
            raise InputError(f"No strength is given for {', '.join(missing)}.")
        return {element: found[element] for element in self.elements}

    def element(self, name: str) -> str:
        """Look up an element as a person might type it.

        Args:
            name: Its name, in any case or spacing.

        Returns:
            The book's spelling of it.
        """
        if name in self.elements:
            return name
        for element in self.elements:
            if name_key(element) == name_key(str(name)):
                return element
        raise InputError(f"Unknown element {name!r}. Use {', '.join(self.elements)}.")

    @cached_property
    def _keys(self) -> dict[Spell, tuple[str, ...]]:
        return {s: (name_key(s.name), name_key(s.full_name or s.name)) for s in self.spells}

    def _suggestion(self, key: str) -> str:
        homes = {
            part: spell.name
            for spell, keys in self._keys.items()
            for part in (*keys, *(word for known in keys for word in known.split()))
        }
        if close := nearest(key, homes):
            return f"Did you mean {homes[close]}?"
        return f"The spells are {', '.join(sorted(self.names))}."


def of_kind(spells: Iterable[Spell], kind: Kind) -> list[Spell]:
    return [spell for spell in spells if spell.kind == kind]


def as_dict(strengths: Mana) -> dict[str, float]:
    try:
        return dict(strengths)
    except (TypeError, ValueError):
        raise InputError(f"Give mana as {{element: strength}}, not {strengths!r:.60}.") from None
