"""One duel, blow by blow."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from manasci._errors import InputError
from manasci.duel._caching import caching
from manasci.duel._rules.dice import round_at_random
from manasci.duel._rules.rules import TIE_SHARE, Rules
from manasci.duel._solvers.plain import Option, attack_options, damage_distribution, defense_options
from manasci.duel._solvers.simulator import MAX_ROUNDS, TOO_SLOW, dice_from, strike
from manasci.duel._spells import Spellbook
from manasci.duel._types import Loadout, Mana

_Option = TypeVar("_Option", bound=Option)


@dataclass(frozen=True)
class Blow:
    """One attack in a `Replay`.

    Attributes:
        attacker: "A" or "B".
        attack: The spell cast.
        attack_power: Its power.
        attack_roll: What the attacker rolled.
        defense: The spell that answered, or None if the defender has no defense.
        defense_power: Its power against this attack.
        defense_roll: What the defender rolled.
        damage: The damage dealt.
        health_left: The defender's health afterwards.
    """

    attacker: str
    attack: str
    attack_power: float
    attack_roll: int
    defense: str | None
    defense_power: float
    defense_roll: int
    damage: int
    health_left: int

    def __str__(self) -> str:
        guard = f"{self.defense} ({self.defense_roll} of {self.defense_power:g})"
        return (
            f"{self.attacker} casts {self.attack} ({self.attack_roll} of {self.attack_power:g}) "
            f"at {guard if self.defense else 'no defense'}: {self.damage} damage, "
            f"{self.health_left} left."
        )


@dataclass(frozen=True)
class Replay:
    """One duel as it was fought. Print it to read what happened.

    Attributes:
        blows: Every attack, in order.
        winner: "A", "B" or "nobody".
    """

    blows: tuple[Blow, ...]
    winner: str

    def __str__(self) -> str:
        ending = f"{self.winner} wins." if self.blows else "Nobody wins: neither can do damage."
        return "\n".join([*map(str, self.blows), ending])


@caching()
def replay(
    a: Loadout, b: Loadout, mana: Mana, book: Spellbook, rules: Rules, *, seed: int
) -> Replay:
    """Fight one duel and keep every blow.

    Args:
        a: Mage A's spells.
        b: Mage B's spells.
        mana: Every element's strength, by name.
        book: The spells.
        rules: The rules.
        seed: A whole number, 0 or more. The same seed gives the same duel.

    Returns:
        The blows and the winner.
    """
    if all(len(damage_distribution(x, y, mana, book, rules)) == 1 for x, y in [(a, b), (b, a)]):
        return Replay((), "nobody")
    random, mana = dice_from(seed), book.mana(mana)
    spells = book.loadout(a), book.loadout(b)
    health = round_at_random(np.array(rules.healths), random)
    first = int(random.random_sample() >= TIE_SHARE[rules.order])
    blows = []
    for turn in range(first, first + 2 * MAX_ROUNDS):
        side, other = turn % 2, 1 - turn % 2
        if not (attacks := attack_options(spells[side], mana, book, rules)):
            continue
        attack, power, _ = _pick(attacks, random)
        defense, guard, _ = _pick(defense_options(spells[other], attack, mana, book, rules), random)
        dice = np.array(power), np.array(guard * rules.damage._defense_scale)
        attack_roll, defense_roll, damage = map(int, strike(*dice, rules.damage, random))
        health[other] -= damage
        blows.append(
            Blow(
                "AB"[side],
                attack.name,
                power,
                attack_roll,
                defense.name if defense else None,
                guard,
                defense_roll,
                damage,
                max(int(health[other]), 0),
            )
        )
        if health[other] <= 0:
            return Replay(tuple(blows), "AB"[side])
    raise InputError(TOO_SLOW)


def _pick(options: list[_Option], random: np.random.RandomState) -> _Option:
    return options[random.choice(len(options), p=[chance for _, _, chance in options])]
