"""How the approximate solver's chances move when the rules or the mana change a little.

This is the adjoint method. One pass finds what each power, choice and blow is worth to each duel.
A change then costs only the rule that it touches, and not a whole race. The same strengths recur
in many duels, so a changed rule is evaluated only once for each distinct input.

Here a duel's *score* is the probit of A's chance, and `by_x` is the slope of the score in x.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr

from manasci._numbers import Array
from manasci.duel._caching import caching
from manasci.duel._duels import Duels
from manasci.duel._rules.choice import ChoiceRule
from manasci.duel._rules.rules import Rules, tie_share
from manasci.duel._solvers.approximate import blows_of, race_of
from manasci.duel._solvers.fast import block_edges, thread_count
from manasci.duel._solvers.pairings import Casts, layout_of
from manasci.duel._tuning import GRADIENT_BLOCK

_MOMENT_STEP = 1e-5  # Of a finite difference, as a share of the moment.
_DIE_STEP = 0.01  # Of a finite difference in a die's number of sides.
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
    edges = list(pairwise(block_edges(len(duels), GRADIENT_BLOCK)))
    other_duels = [each for each, _ in others if each is not duels]
    chances, changes = np.empty(len(duels)), np.empty((len(others), len(duels)))

    def solve(start: int, stop: int) -> None:
        base = _ForwardPass(duels, rules, other_duels, slice(start, stop))
        slopes = _BackwardPass(base)
        chances[start:stop] = ndtr(base.score)
        density = np.exp(-(base.score**2) / 2) / np.sqrt(2 * np.pi)
        for row, other in zip(changes, others, strict=True):
            row[start:stop] = slopes.change(*other) * density

    contexts = [copy_context() for _ in edges]
    with ThreadPoolExecutor(thread_count()) as pool:
        list(pool.map(lambda c, ends: c.run(solve, *ends), contexts, edges))
    return chances, changes.T


class _ForwardPass:
    """The approximate solver on a block of duels, keeping all that it finds on the way.

    An array named `x_place` gives places among the distinct values of x.
    """

    def __init__(self, duels: Duels, rules: Rules, other_duels: list[Duels], rows: slice) -> None:
        self.duels, self.rules, self.rows = duels, rules, rows
        self.layout = layout = layout_of(duels, rows.start, rows.stop)

        # The powers. Two strengths count as equal only if the other duels' are equal too.
        strengths = _numbered(each._mana[rows].ravel() for each in [duels, *other_duels])
        self.attacks, self.attack_place = _distinct_casts(layout.attacks, strengths)
        self.defenses, answered = _distinct_casts(layout.defenses, strengths)
        unanswered = np.full(layout.size - len(answered), len(self.defenses.spells))
        self.defense_place = np.append(answered, unanswered)
        self.attack, self.defense = self.powers(duels, rules)

        # The choices, which give the chance of each pairing.
        runs = [(group.attacks, group.shape[1]) for group in layout.groups]
        self.attacker = _Choices(rules.attack_choice, self.attack, self.attack_place, runs)
        runs = [(group.pairings, group.shape[0]) for group in layout.groups]
        self.defender = _Choices(rules.defense_choice, self.defense, self.defense_place, runs)
        self.attack_chance = self.attacker.chances.take(layout.attack_of_pairing)
        self.chance = self.attack_chance * self.defender.chances

        # The blows, of which there is one for each distinct pair of an attack and a defense.
        attack_place = self.attack_place.take(layout.attack_of_pairing)
        self.blow_place = _numbered([attack_place * len(self.defense) + self.defense_place])
        kept = _examples(self.blow_place)
        self.die, self.guard = (
            self.attack[attack_place[kept]],
            self.defense[self.defense_place[kept]],
        )
        self.blows = _blows(rules, self.die, self.guard)

        # The race.
        mixture = _matrix(
            self.chance, layout.side_major, self.blow_place, layout.streams, len(kept)
        )
        moments = [mixture @ moment for moment in self.blows]
        self.moments = np.reshape(moments, (3, 2, layout.streams // 2))
        self.score = _score(self.moments, rules)

    def powers(self, duels: Duels, rules: Rules) -> tuple[Array, Array]:
        """The power of each distinct attack and defense. A last 0 stands for no defense."""
        mana = duels._mana[self.rows].ravel()
        attack = self.attacks.powers(mana, rules, duels.book)
        return attack, np.append(self.defenses.powers(mana, rules, duels.book), 0)


class _BackwardPass:
    """The slopes of the scores in the blows, the choices and the powers.

    A pairing's *worth* is the slope of its duel's score in the chance of that pairing.
    """

    def __init__(self, base: _ForwardPass) -> None:
        self.base, layout, count = base, base.layout, len(base.score)
        attack, attacks = layout.attack_of_pairing, len(base.attack_place)
        self.duel = duel = layout.side_major % max(count, 1)
        self.by_blow = _slopes_in_moments(base).take(layout.side_major, axis=1)
        self.worth = self._worth(base.blows)
        self.by_chance = _matrix(self.worth, duel, np.arange(layout.size), count, layout.size)

        # A power changes both the size of a die and the chance of being chosen.
        by_die = self._gain(base.rules, base.die + _DIE_STEP, base.guard) / _DIE_STEP
        attack_worth = np.bincount(attack, base.defender.chances * self.worth, attacks)
        slopes: Array = np.bincount(attack, by_die, attacks) + base.attacker.slopes(attack_worth)
        owner = duel.take(_examples(attack))
        self.by_attack = _matrix(slopes, owner, base.attack_place, count, len(base.attack))

        by_guard = self._gain(base.rules, base.die, base.guard + _DIE_STEP) / _DIE_STEP
        slopes = by_guard + base.defender.slopes(base.attack_chance * self.worth)
        self.by_defense = _matrix(slopes, duel, base.defense_place, count, len(base.defense))

    def change(self, duels: Duels, rules: Rules) -> Array:
        """How far each score moves under slightly different mana or rules."""
        base, total = self.base, np.zeros(len(self.base.score))

        def differs(*names: str) -> bool:
            return any(getattr(rules, name) != getattr(base.rules, name) for name in names)

        if duels is not base.duels or differs("power", "shared", "opposed"):
            attack, defense = base.powers(duels, rules)
            total += self.by_attack @ (attack - base.attack)
            total += self.by_defense @ (defense - base.defense)
        if differs("attack_choice"):
            cast = base.attacker.chances_under(rules.attack_choice)
            chance = cast.take(base.layout.attack_of_pairing) * base.defender.chances
            total += self.by_chance @ (chance - base.chance)
        if differs("defense_choice"):
            chance = base.attack_chance * base.defender.chances_under(rules.defense_choice)
            total += self.by_chance @ (chance - base.chance)
        if differs("damage"):
            total += np.bincount(self.duel, self._gain(rules, base.die, base.guard), len(total))
        if differs("healths"):
            total += _score(base.moments, rules) - base.score
        return total

    def _worth(self, blows: Array) -> Array:
        """Each pairing's worth, if the distinct blows have these moments."""
        terms = blows.take(self.base.blow_place, axis=1)
        terms *= self.by_blow
        return terms.sum(axis=0)

    def _gain(self, rules: Rules, die: Array, guard: Array) -> Array:
        """What each pairing adds to its duel's score, under other damage or other powers."""
        return self.base.chance * (self._worth(_blows(rules, die, guard)) - self.worth)


def _slopes_in_moments(base: _ForwardPass) -> Array:
    """The slope of the score in each of the three moments of each stream."""
    slopes = np.zeros(base.moments.shape)
    for place in np.ndindex(3, 2):
        moved = base.moments.astype(float)
        moved[place] *= 1 - _MOMENT_STEP
        step = np.maximum(_MOMENT_STEP * base.moments[place], 1e-300)
        slopes[place] = (base.score - _score(moved, base.rules)) / step
    return slopes.reshape(3, -1)


class _Choices:
    """Every choice that the attackers make in a block, or every choice that the defenders make.

    Args:
        rule: How they choose.
        powers: The distinct powers.
        places: Each option's place in `powers`.
        sets: Runs of those options, each with the number of options in one of its choices.
    """

    def __init__(
        self, rule: ChoiceRule, powers: Array, places: Array, sets: list[tuple[slice, int]]
    ) -> None:
        self._rule, self._powers, self._size = rule, powers, len(places)
        self._sets = [(run, places[run].reshape(count, -1)) for run, count in sets if count > 1]
        self.chances = self.chances_under(rule)

    def slopes(self, worth: Array) -> Array:
        """What each option's power adds by changing the choice, given each option's `worth`."""
        raised, lowered = self._powers + _HALF_A_SIDE, np.maximum(self._powers - _HALF_A_SIDE, 0)
        choose = self._rule._chooser(np.concatenate([self._powers, raised, lowered]))
        slopes, width = np.zeros(self._size), raised - lowered
        for run, places in self._sets:
            own_worth, own_slopes = (each[run].reshape(places.shape) for each in (worth, slopes))
            for option, shift in enumerate(len(raised) * np.eye(len(places), dtype=int)[..., None]):
                gain = (choose(places + shift) - choose(places + 2 * shift)) * own_worth
                own_slopes[option] = gain.sum(axis=0) / width.take(places[option])
        return slopes

    def chances_under(self, rule: ChoiceRule) -> Array:
        """The chance that each option is chosen under a rule."""
        chances, choose = np.ones(self._size), rule._chooser(self._powers)
        for run, places in self._sets:
            chances[run] = choose(places).ravel()
        return chances


def _blows(rules: Rules, attack: Array, defense: Array) -> Array:
    """The three moments of a blow at each pair of powers."""
    return np.array(rules.damage._moments(attack, defense * rules.damage._defense_scale))


def _score(moments: Array, rules: Rules) -> Array:
    lead, first_blow, _ = race_of(blows_of(*moments), rules)
    # A mage who cannot be hurt has an infinite lead, which no small change moves.
    return np.clip(lead + (2 * tie_share(rules.order) - 1) * first_blow, -40, 40)


def _matrix(values: Array, rows: Array, columns: Array, *shape: int) -> Any:
    """A sparse matrix. Values that are given for the same cell add up."""
    return sparse.coo_array((values, (rows, columns)), shape=shape)


def _distinct_casts(casts: Casts, strengths: Array) -> tuple[Casts, Array]:
    """The casts that differ in spell, strength or relation, and each cast's place among them."""
    first, second = strengths.take(casts.cells)
    key = (casts.spells * len(strengths) + first) * len(strengths) + second
    if casts.relations is not None:
        key = (key * 3 + casts.relations[0]) * 3 + casts.relations[1]
    places = _numbered([key])
    kept = _examples(places)
    relations = None if casts.relations is None else casts.relations[:, kept]
    return Casts(casts.spells[kept], casts.cells[:, kept], relations), places


def _numbered(columns: Iterable[Array]) -> Array:
    """Number the rows from 0, so that rows which are equal in every column share a number."""
    numbers, *others = (pd.factorize(column)[0] for column in columns)
    for other in others:
        numbers = pd.factorize(numbers * len(other) + other)[0]
    return numbers


def _examples(numbers: Array) -> Array:
    """For each of 0, 1, 2, ..., one position at which `numbers` holds it."""
    positions = np.empty(numbers.max(initial=-1) + 1, dtype=np.intp)
    positions[numbers] = np.arange(len(numbers))
    return positions
