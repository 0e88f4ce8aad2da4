"""Twists: one rule that is not on the lab's list, so that every built-in model is wrong."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from manasci._errors import InputError
from manasci._numbers import seeded
from manasci.duel import MAX_HEALTH, BasePower, Critical, Larger, Rules
from manasci.puzzle._world import World

Random = np.random.RandomState


def _critical(world: World, random: Random) -> Rules:
    rule = Critical(_between(0.05, 0.1, random, digits=2), _between(15, 25, random))
    return replace(world.rules, damage=rule)


def _larger(world: World, random: Random) -> Rules:
    return replace(world.rules, power=Larger())


def _base(world: World, random: Random) -> Rules:
    bases = {name: _between(0, _strength(world), random) for name in world.book.names}
    return replace(world.rules, power=BasePower(bases))


def _handicap(world: World, random: Random) -> Rules:
    ratio = _between(1.5, 2, random, digits=2) ** (1 if random.random_sample() < 0.5 else -1)
    health = min(max(round(world.rules.health * ratio), 1), MAX_HEALTH)
    return replace(world.rules, health_b=health)


_TWISTS: dict[str, Callable[[World, Random], Rules]] = {
    "base": _base,
    "critical": _critical,
    "handicap": _handicap,
    "larger": _larger,
}
TWISTS = tuple(_TWISTS)


def twisted(world: World, twist: str, *, seed: int = 0) -> World:
    """Change one of a world's rules to a rule that the lab does not list.

    Args:
        world: Any world, such as `PUBLISHED` or `variant(7)`.
        twist: One of `TWISTS`. docs/puzzle.md describes them.
        seed: Decides the twist's parameters, such as the size of a cap.

    Returns:
        The same world, with the same duel today, under the changed rules.

    >>> from manasci.puzzle import PUBLISHED
    >>> twisted(PUBLISHED, "larger").rules.power
    Larger()
    """
    if twist not in TWISTS:
        raise InputError(f"Unknown twist {twist!r:.60}. Use {', '.join(TWISTS)}.")
    return replace(world, rules=_TWISTS[twist](world, seeded(seed)))


def _strength(world: World) -> float:
    """The strength of an average element."""
    return world.total / len(world.book.elements)


def _between(low: float, high: float, random: Random, *, digits: int | None = None) -> float:
    return round(low + (high - low) * float(random.random_sample()), digits)
