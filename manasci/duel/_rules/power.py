"""Power rules: how the strengths of a spell's two elements make its power."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel._rules.rule import Rule, check_range
from manasci.duel._spells import MAX_MANA, Spellbook
from manasci.inference import Parameter

MAX_POWER = 20_000


class PowerRule(Rule, ABC):
    """`Sum`, `Larger`, `Product` or `BasePower`; `CustomPower` wraps a function of your own.

    A defense's two strengths are multiplied by `shared` or `opposed` before the rule sees them.
    """

    @abstractmethod
    def combine(self, first: Any, second: Any, spell: Any, book: Spellbook) -> Any:
        """Make spells' powers from their strengths. A subclass defines its rule here.

        Args:
            first: The strength of each spell's first element, as a number or an array.
            second: The strength of each spell's second element.
            spell: Each spell's place in the book.
            book: The spellbook.

        Returns:
            The powers, in the shape of the strengths.
        """

    def _powers(self, first: Any, second: Any, spell: Any, book: Spellbook) -> Any:
        """As `combine`, but a power that is too large to solve is refused."""
        powers = self.combine(first, second, spell, book)
        if (most := np.asarray(powers).max(initial=0)) > MAX_POWER:
            raise InputError(
                f"The power rule {self.name} gives a power of {most:,.0f}, and the most that a "
                f"spell may have is {MAX_POWER:,}. Scale it down."
            )
        return powers


@dataclass(frozen=True, eq=False)
class Sum(PowerRule):
    """The sum of the two strengths."""

    def combine(self, first: Any, second: Any, spell: Any, book: Spellbook | None) -> Any:
        """See `PowerRule.combine`."""
        return first + second


@dataclass(frozen=True, eq=False)
class Larger(PowerRule):
    """The larger of the two strengths."""

    def combine(self, first: Any, second: Any, spell: Any, book: Spellbook) -> Any:
        """See `PowerRule.combine`."""
        return np.maximum(first, second)


@dataclass(frozen=True, eq=False)
class Product(PowerRule):
    """The product of the two strengths, times a scale.

    Args:
        scale: From 0 to 100. At 0.1, strengths of 20 and 30 give a power of 60.
    """

    scale: float

    def _check(self) -> None:
        check_range("The product's scale", self.scale, 0, 100)

    def combine(self, first: Any, second: Any, spell: Any, book: Spellbook) -> Any:
        """See `PowerRule.combine`."""
        return first * second * self.scale


@dataclass(frozen=True, eq=False)
class BasePower(PowerRule):
    """The sum of the two strengths, plus a base power for each spell. It never falls below 0.

    Args:
        bases: Each spell's base, by name; a spell left out has 0. To fit them, pass a
            `Parameter` whose labels are the names.
    """

    bases: Any
    name = "base"

    def __post_init__(self) -> None:
        bases, declared = self.bases, {}
        if isinstance(bases, Parameter) and bases.labels and np.size(bases.shape) == 1:
            declared["bases"] = bases
            starts = np.broadcast_to(bases.start, bases.shape).tolist()
            bases = dict(zip(bases.labels, starts, strict=True))
        if not isinstance(bases, Mapping) or not all(isinstance(name, str) for name in bases):
            raise InputError(
                "bases must map spells' names to numbers, or be a Parameter whose labels are "
                f"the names, not {bases!r:.60}."
            )
        for name, base in bases.items():
            check_range(f"The base power of {name}", base, -MAX_MANA, MAX_MANA)
        self.__dict__.update(bases=dict(bases), _declared=declared)

    @property
    def values(self) -> dict[str, Any]:
        """The present value of each of `parameters`."""
        return {name: np.array(list(self.bases.values())) for name in self.parameters}

    def with_settings(self, values: dict[str, Any]) -> Self:
        """See `Rule.with_settings`."""
        return type(self)(dict(zip(self.bases, values["bases"].tolist(), strict=True)))

    @property
    def _identity(self) -> tuple[Any, ...]:
        return frozenset(self.bases.items()), repr(self.parameters)

    def combine(self, first: Any, second: Any, spell: Any, book: Spellbook) -> Any:
        """See `PowerRule.combine`."""
        return np.maximum(first + second + self._by_place(book)[spell], 0)

    def _by_place(self, book: Spellbook) -> Array:
        places = [book.names.index(book.find(name).name) for name in self.bases]
        if len(set(places)) < len(places):
            raise InputError("A spell's base power is given twice.")
        bases = np.zeros(len(book.spells))
        bases[places] = list(self.bases.values())
        return bases
