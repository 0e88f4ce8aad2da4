"""Fights many duels at once, turn by turn, with real dice."""

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array, seeded
from manasci.duel._caching import caching
from manasci.duel._duels import Duels
from manasci.duel._rules.damage_rule import DamageRule
from manasci.duel._rules.dice import round_at_random
from manasci.duel._rules.rules import TIE_SHARE, Rules
from manasci.duel._solvers.fast import race
from manasci.duel._solvers.pairings import sorted_pairings
from manasci.duel._tuning import ROUNDS_BEFORE_DOUBT
from manasci.duel._types import require

_BLOCK = 20_000  # It sets the order of the random draws, so a change would alter every seed's log.
MAX_ROUNDS = 100_000
TOO_SLOW = f"A duel was still going after {MAX_ROUNDS:,} rounds. Use the exact solver for it."


def simulate(duels: Duels, rules: Rules, *, seed: int) -> Array:
    """Fight each duel once, with real dice.

    Args:
        duels: The duels.
        rules: The rules.
        seed: A whole number, 0 or more. The same seed gives the same winners.

    Returns:
        The winner of each: "A", "B", or "nobody" where neither mage can hurt the other.
    """
    return simulate_endings(duels, rules, seed=seed)[0]


@caching()
def simulate_endings(duels: Duels, rules: Rules, *, seed: int) -> tuple[Array, Array]:
    """Fight each duel once, and record how close it was.

    Args:
        duels: The duels.
        rules: The rules.
        seed: As for `simulate`, which gives the same winners.

    Returns:
        The winners, and the health that each had left. That is 0 if nobody won. If the blows are
        simultaneous, it does not count the loser's last blow.
    """
    require("duels", duels, Duels)
    require("rules", rules, Rules)
    random = dice_from(seed)
    winners, health_left = np.full(len(duels), "nobody"), np.zeros(len(duels))
    for start in range(0, len(duels), _BLOCK):
        rows = slice(start, start + _BLOCK)
        _fight(duels[rows], rules, random, winners[rows], health_left[rows])
    return winners, health_left


def dice_from(seed: int) -> np.random.RandomState:
    try:
        return seeded(seed)
    except (TypeError, ValueError):
        raise InputError(f"The seed must be a whole number, 0 or more, not {seed!r:.60}.") from None


def _fight(
    duels: Duels, rules: Rules, random: np.random.RandomState, winners: Array, health_left: Array
) -> None:
    """Fight a block of duels, and write the results into `winners` and `health_left`."""
    starts, paired = sorted_pairings(duels, rules, 0, len(duels))
    thresholds = _thresholds(starts, paired.chance)
    armed = np.diff(starts) > 0
    target_health = round_at_random(np.tile(rules.healths[::-1], len(duels)), random)
    # The side that attacks first, or that is given a double knockout.
    favoured = (random.random_sample(len(duels)) >= TIE_SHARE[rules.order]).astype(int)

    def attack(streams: Array) -> Array:
        """One attack in each stream. True where it was lethal."""
        able = streams[armed[streams]]
        draw = random.random_sample(len(able))
        pairing = starts[able] + (draw[:, None] >= thresholds[able]).sum(axis=1)
        dice = paired.attack_die[pairing], paired.defense_die[pairing]
        target_health[able] -= strike(*dice, rules.damage, random)[2]
        return target_health[streams] <= 0

    fighting = np.arange(len(duels))
    for completed in range(MAX_ROUNDS):
        if completed == ROUNDS_BEFORE_DOUBT:
            fighting = fighting[~race(duels[fighting], rules, 1e-3).stalemate]
        if not len(fighting):
            return
        first = 2 * fighting + favoured[fighting]
        first_won = attack(first)
        # A simultaneous reply cannot change who wins once the favoured side has struck home.
        second = first[~first_won] ^ 1
        second_won = attack(second)
        won = np.concatenate([first[first_won], second[second_won]])
        winners[won // 2] = np.where(won % 2, "B", "A")
        health_left[won // 2] = target_health[won ^ 1]
        fighting = second[~second_won] // 2
    raise InputError(TOO_SLOW)


def strike(
    attack_power: Array, defense_power: Array, rule: DamageRule, random: np.random.RandomState
) -> tuple[Array, Array, Array]:
    """The two rolls and the damage of each blow."""
    dice = round_at_random(attack_power, random), round_at_random(defense_power, random)
    rolls = rule._dice.roll(dice[0], random), rule._dice.roll(dice[1], random)
    (damage, passed), *others = rule._branches(*rolls, *dice)
    if others:  # Only then is a number drawn, so that other rules' seeds keep their meaning.
        draw = random.random_sample(np.shape(attack_power))
        for other, chance in others:
            damage = np.where((draw >= passed) & (chance > 0), other, damage)
            passed = passed + chance
    return *rolls, round_at_random(np.broadcast_to(damage, np.shape(attack_power)), random)


def _thresholds(starts: Array, chance: Array) -> Array:
    """Each stream's cumulative chances of its pairings, without the last.

    A uniform draw that passes k of them picks the stream's pairing k.
    """
    counts = np.diff(starts)
    places = np.arange(max(counts.max() - 1, 0))
    inside = places < counts[:, None] - 1
    chances = np.full(inside.shape, np.inf)
    chances[inside] = chance[(starts[:-1, None] + places)[inside]]
    return chances.cumsum(axis=1)
