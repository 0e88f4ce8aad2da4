"""Tables for damage rules that have no formula, filled in as pairs of powers turn up."""

import threading
from collections.abc import Collection
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel._rules.damage_rule import Branches, DamageRule, Moments, Payoff, Terms
from manasci.duel._rules.dice import MAX_ROLLS, whole_corners
from manasci.duel._rules.memo import Memo
from manasci.duel._tuning import HEADROOM, REMEMBERED_TABLES

BLOW = ("attack_roll", "defense_roll", "attack_power", "defense_power")


class TabulatedDamage(DamageRule):
    """A damage rule that needs only `deal`. The solvers list its damage for every pair of rolls."""

    # Set this to False if `deal` reads only the two rolls. The tables are then much smaller.
    _reads_powers: ClassVar[bool] = True

    def _terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        return self._tables.terms(attack, defense, payoff)

    def _moments(self, attack: Array, defense: Array) -> Moments:
        return self._tables.moments(attack, defense)

    @property
    def _tables(self) -> "DamageTables":
        return _tables_of(self)


@lru_cache(maxsize=REMEMBERED_TABLES)
def _tables_of(rule: TabulatedDamage) -> "DamageTables":
    return DamageTables(rule, BLOW if rule._reads_powers else BLOW[:2])


class DamageTables:
    """The tabulated damage of one rule. `uses` names the parts of `BLOW` that the rule reads."""

    def __init__(self, rule: DamageRule, uses: Collection[str]) -> None:
        self._rule = rule
        self._uses_roll = [name in uses for name in BLOW[:2]]
        self._uses_power = [name in uses for name in BLOW[2:]]
        self._distributions = Memo(self._tabulate)
        self._moment_rows = Memo(self._tabulate_moments)
        self._moment_grid = np.zeros((3, 0, 0))
        self._lock = threading.Lock()

    def terms(self, attack: Array, defense: Array, payoff: Payoff) -> Terms:
        rows, table = self._distributions.look_up(np.stack([attack, defense]))
        payoffs = payoff(np.arange(table.shape[1]))
        return [rows], [np.ones(len(rows))], table @ payoffs

    def moments(self, attack: Array, defense: Array) -> Moments:
        if not len(attack):
            return attack, attack, attack
        if any(self._uses_power):
            dice, shares = whole_corners(np.stack([attack, defense]))
            rows, table = self._moment_rows.look_up(dice.reshape(2, -1))
            rows = rows.reshape(shares.shape)
            hit, mean, square = (np.vecdot(shares, column.take(rows)) for column in table.T)
            return hit, mean, square
        row, column = attack.astype(np.intp), defense.astype(np.intp)
        grid = self._moments_up_to(row.max() + 1, column.max() + 1)
        width, flat = grid.shape[2], grid.reshape(3, -1)
        cell, right = row * width + column, defense - column
        low, high = (
            flat.take(at, axis=1) * (1 - right) + flat.take(at + 1, axis=1) * right
            for at in (cell, cell + width)
        )
        hit, mean, square = low + (high - low) * (attack - row)
        return hit, mean, square

    def _tabulate_moments(self, powers: Array) -> Array:
        rows, table = self._distributions.look_up(powers)
        damage = np.arange(table.shape[1], dtype=float)
        return (table @ np.column_stack([damage > 0, damage, damage**2]))[rows]

    def _moments_up_to(self, attack: int, defense: int) -> Array:
        """A grid of the moments at every pair of whole powers, up to at least these two.

        This is far less work than the whole distributions. It serves a rule that reads no powers.
        """
        with self._lock:
            _, height, width = self._moment_grid.shape
            if attack >= height or defense >= width:
                sizes = max(attack * HEADROOM + 1, height), max(defense * HEADROOM + 1, width)
                self._refuse_too_many(*sizes)
                sides = [self._faces(side, np.arange(int(sizes[side]))) for side in (0, 1)]
                (attack_rolls, attack_chances), (defense_rolls, defense_chances) = sides
                per_roll = np.zeros((3, len(attack_rolls), len(defense_rolls)))
                for damage, chance in self._grid(0, attack_rolls, defense_rolls, 0, 0):
                    up = damage - np.floor(damage)
                    per_roll[0] += chance * np.minimum(damage, 1)
                    per_roll[1] += chance * damage
                    per_roll[2] += chance * (damage * damage + up * (1 - up))
                self._moment_grid = attack_chances @ per_roll @ defense_chances.T
            return self._moment_grid

    def _tabulate(self, powers: Array) -> Array:
        """The distribution of damage for each column of (attack, defense) powers.

        It loops over the powers of one side, the `outer` one. For each, it handles all the powers
        of the other side at once.
        """
        outer = int(self._uses_power == [False, True])
        inner = 1 - outer
        own_powers, own_index = np.unique(powers[outer], return_inverse=True)
        other_powers, other_index = np.unique(powers[inner], return_inverse=True)
        own_rolls, own_chances = self._faces(outer, own_powers)
        other_rolls, other_chances = self._faces(inner, other_powers)
        if not any(self._uses_power):
            shared = self._grid(outer, own_rolls, other_rolls, 0, 0)

        table: Array = np.zeros((powers.shape[1], 1))
        for index, power in enumerate(own_powers.tolist()):
            pairs = np.flatnonzero(own_index == index)
            met, mine = other_chances[other_index[pairs]], _support(own_chances[index])
            weights = own_chances[index, mine, None]
            if self._uses_power[inner]:
                # Each pair has columns of its own, and they are tallied straight into its row.
                pair, roll = np.nonzero(met)
                met_powers = powers[inner, pairs[pair]]
                grid = self._grid(outer, own_rolls[mine], other_rolls[roll], power, met_powers)
                rows = _tally(grid, weights * met[pair, roll], pair, len(pairs))
            else:
                theirs = _support(met.any(axis=0))
                if self._uses_power[outer]:
                    grid = self._grid(outer, own_rolls[mine], other_rolls[theirs], power, 0)
                else:
                    grid = [(d[mine, theirs], c[mine, theirs]) for d, c in shared]
                count = theirs.stop - theirs.start
                rows = met[:, theirs] @ _tally(grid, weights, np.arange(count), count)
            if rows.shape[1] > table.shape[1]:
                table = np.pad(table, ((0, 0), (0, rows.shape[1] * 5 // 4 - table.shape[1])))
            table[pairs, : rows.shape[1]] = rows
        return table[:, : _support(table.any(axis=0)).stop]

    def _faces(self, side: int, powers: Array) -> tuple[Array, Array]:
        """The rolls that one side may make, and a row of their chances for each power."""
        if not self._uses_roll[side]:
            return np.zeros(1, dtype=np.int64), np.ones((len(powers), 1))
        self._refuse_too_many(len(powers), powers.max())
        rows = [self._rule._dice.chances(power) for power in powers.tolist()]
        chances = np.zeros((len(rows), max(map(len, rows))))
        for place, row in enumerate(rows):
            chances[place, : len(row)] = row
        possible = np.flatnonzero(chances.any(axis=0))
        return possible, chances[:, possible]

    def _grid(
        self, outer: int, own: Array, other: Array, own_power: int, other_power: Array | int
    ) -> Branches:
        """The rule's `Branches` on a grid of rolls. Side `outer` has the rows, which are `own`."""
        self._refuse_too_many(len(own), len(other))
        rolls, powers = [own[:, None], other], [np.asarray(own_power), np.asarray(other_power)]
        blow = [*rolls[::-1], *powers[::-1]] if outer else [*rolls, *powers]
        shape = len(own), len(other)
        return [
            (np.broadcast_to(damage, shape), np.broadcast_to(chance, shape))
            for damage, chance in self._rule._branches(*blow)
        ]

    def _refuse_too_many(self, rows: float, columns: float) -> None:
        if rows * columns > MAX_ROLLS:
            raise InputError(
                f"At these powers the damage rule {self._rule.name} has over {MAX_ROLLS:,} "
                "pairs of rolls to tabulate. Scale the powers down."
            )


def _support(values: Any) -> slice:
    """The slice from the first value that is not zero to the last."""
    places = np.flatnonzero(values)
    return slice(places[0], places[-1] + 1)


def _tally(grid: Branches, weights: Array, row: Array, rows: int) -> Array:
    """Add up a grid's damage into `rows` distributions. `row` says where each column goes."""
    width = int(max(damage.max() for damage, _ in grid)) + 2
    counts = np.zeros(rows * width)
    for damage, chance in grid:
        floors = damage.astype(np.intp)
        cells, mass, up = (floors + row * width).ravel(), weights * chance, damage - floors
        if up.any():
            counts += np.bincount(cells + 1, (mass * up).ravel(), len(counts))
            mass = mass * (1 - up)
        counts += np.bincount(cells, mass.ravel(), len(counts))
    return counts.reshape(rows, width)
