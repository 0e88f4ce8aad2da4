"""How the approximate solver's chances move when the rules or the mana change a little.

This is the adjoint method. One pass finds what each power, choice and blow is worth to each duel.
A change then costs only the rule that it touches, and not a whole race.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import pairwise

import numpy as np
from scipy.special import ndtr

from manasci._numbers import Array
from manasci.duel._caching import caching
from manasci.duel._duels import Duels
from manasci.duel._rules.choice import ChoiceRule
from manasci.duel._rules.rules import Rules, tie_share
from manasci.duel._solvers.approximate import blows_of, race_of
from manasci.duel._solvers.fast import block_edges, thread_count
from manasci.duel._solvers.pairings import layout_of, paired_powers, powers

_STEP = 1e-5
_HALF_A_SIDE = 0.5  # A difference this wide spans the kink, or the jump, at each whole power.


@caching()
def approximate_changes(
    duels: Duels, rules: Rules, others: Sequence[tuple[Duels, Rules]]
) -> tuple[Array, Array]:
    """Find many small changes in `approximate_race`'s chances, to first order, for a gradient.

    Args:
        duels: The duels.
        rules: The rules.
        others: Pairs of the same duels, perhaps with other mana, and rules that differ slightly.

    Returns:
        The chance that A wins each duel, and its changes, with a column for each of `others`.
    """
    edges = list(pairwise(block_edges(len(duels))))
    changes = [(d, r, _stages(duels, rules, d, r)) for d, r in others]

    def solve(start: int, stop: int) -> Array:
        block = _Block(duels, rules, start, stop)
        moved = np.array([block.change(*change) for change in changes])
        density = np.exp(-(block.score**2) / 2) / np.sqrt(2 * np.pi)
        return np.vstack([ndtr(block.score), moved * density])

    contexts = [copy_context() for _ in edges]
    with ThreadPoolExecutor(thread_count()) as pool:
        table = np.hstack(list(pool.map(lambda c, ends: c.run(solve, *ends), contexts, edges)))
    return table[0], table[1:].T


def _stages(duels: Duels, rules: Rules, other_duels: Duels, other: Rules) -> set[str]:
    reads = {
        "powers": ("power", "shared", "opposed"),
        "choices": ("attack_choice", "defense_choice"),
        "blows": ("damage",),
        "race": ("healths",),
    }
    stages = {
        stage
        for stage, names in reads.items()
        if any(getattr(rules, name) != getattr(other, name) for name in names)
    }
    return stages if other_duels is duels else stages | {"powers"}


class _Block:
    """Some duels. A duel's `score` is the probit of its chance, and `by_x` is its slope in x."""

    def __init__(self, duels: Duels, rules: Rules, start: int, stop: int) -> None:
        self.ends, self.count = (start, stop), stop - start
        self.layout = layout = layout_of(duels, start, stop)
        self.attack, self.defense = powers(duels, rules, start, stop)
        self.chance, self.attack_die, _ = paired_powers(layout, rules, self.attack, self.defense)
        self.duel_of_pairing = layout.side_major % self.count

        blows = self._blows(rules, self.attack_die, self.defense)
        by_stream = [np.bincount(layout.side_major, self.chance * b, layout.streams) for b in blows]
        self.moments = np.reshape(by_stream, (3, 2, -1))
        self.score = _score(self.moments, rules)
        by_moment = np.zeros(self.moments.shape)
        for place in np.ndindex(3, 2):
            moved = self.moments.astype(float)
            moved[place] *= 1 - _STEP
            step = np.maximum(_STEP * self.moments[place], 1e-300)
            by_moment[place] = (self.score - _score(moved, rules)) / step
        self.by_blow = by_moment.reshape(3, -1).take(layout.side_major, axis=1)
        self.worth = (self.by_blow * blows).sum(axis=0)
        self._find_slopes_in_powers(rules)

    def _blows(self, rules: Rules, attack_die: Array, defense: Array) -> Array:
        return np.array(rules.damage._moments(attack_die, defense * rules.damage._defense_scale))

    def _gain(self, rules: Rules, attack_die: Array, defense: Array) -> Array:
        worth = (self.by_blow * self._blows(rules, attack_die, defense)).sum(axis=0)
        return self.chance * (worth - self.worth)

    def _find_slopes_in_powers(self, rules: Rules) -> None:
        by_die = self._gain(rules, self.attack_die + 0.01, self.defense) / 0.01
        self.by_defense = self._gain(rules, self.attack_die, self.defense + 0.01) / 0.01
        self.by_attack = np.zeros(len(self.attack))
        self.duel_of_attack = np.zeros(len(self.attack), dtype=np.intp)
        for streams, shape, attacks, rows in self.layout.groups:
            options = self.attack[attacks].reshape(shape[1:])
            guards, worth = self.defense[rows].reshape(shape), self.worth[rows].reshape(shape)
            of_attack = (rules.defense_choice.choose(guards) * worth).sum(axis=0)
            of_defense = rules.attack_choice.choose(options) * worth
            directly = by_die[rows].reshape(shape).sum(axis=0)
            by_choice = _through_choice(rules.attack_choice, options, of_attack)
            self.by_attack[attacks] = (directly + by_choice).ravel()
            self.by_defense[rows] += _through_choice(
                rules.defense_choice, guards, of_defense
            ).ravel()
            self.duel_of_attack[attacks] = np.tile(streams >> 1, shape[1])

    def change(self, duels: Duels, rules: Rules, stages: set[str]) -> Array:
        total, of_pairings = np.zeros(self.count), np.zeros(self.layout.size)
        if "powers" in stages:
            attack, defense = powers(duels, rules, *self.ends)
            of_attacks = self.by_attack * (attack - self.attack)
            total += np.bincount(self.duel_of_attack, of_attacks, self.count)
            of_pairings += self.by_defense * (defense - self.defense)
        if "choices" in stages:
            chance = paired_powers(self.layout, rules, self.attack, self.defense).chance
            of_pairings += self.worth * (chance - self.chance)
        if "blows" in stages:
            of_pairings += self._gain(rules, self.attack_die, self.defense)
        if "race" in stages:
            total += _score(self.moments, rules) - self.score
        return total + np.bincount(self.duel_of_pairing, of_pairings, self.count)


def _score(moments: Array, rules: Rules) -> Array:
    lead, first_blow, _ = race_of(blows_of(*moments), rules)
    # A mage who cannot be hurt has an infinite lead, which no small change moves.
    return np.clip(lead + (2 * tie_share(rules.order) - 1) * first_blow, -40, 40)


def _through_choice(rule: ChoiceRule, options: Array, worth: Array) -> Array:
    """What each option's power adds by changing which is chosen."""
    slopes = np.zeros(options.shape)
    for place in range(len(options) if len(options) > 1 else 0):
        up, down = options.copy(), options.copy()
        up[place] += _HALF_A_SIDE
        down[place] = np.maximum(down[place] - _HALF_A_SIDE, 0)
        gain = ((rule.choose(up) - rule.choose(down)) * worth).sum(axis=0)
        slopes[place] = gain / (up[place] - down[place])
    return slopes
