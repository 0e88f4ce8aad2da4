"""Lesson 13's duelling halls, in which some mages have more health and the log does not say who."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from manasci._numbers import Array, seeded
from manasci.duel import Duels, Rules, simulate, win_probabilities
from manasci.puzzle import PUBLISHED, generate
from manasci.records import A_SLOTS, B_SLOTS

_STURDY_HEALTH = 250
_STURDY_WITH_THE_SPELL, _STURDY_WITHOUT = 0.8, 0.1


@dataclass(frozen=True)
class Hall:
    """The published world, but a veteran has 250 health. So does a mage whom a spell enchants.

    In a log, a favoured spell and an enchanted one give exactly the same results.

    Args:
        favoured: Spells that veterans choose more often than other mages do.
        enchanted: Spells that usually give a veteran's health to whoever brings them.
    """

    favoured: Collection[str] = field(default=(), repr=False)
    enchanted: Collection[str] = field(default=(), repr=False)

    def log(self, duels: int, *, seed: int) -> pd.DataFrame:
        """Record duels for which the mages choose their own spells.

        Args:
            duels: How many.
            seed: The same seed gives the same log.

        Returns:
            The log, in the usual layout.
        """
        rows = generate(duels=duels, seed=seed)
        return self._fought(rows, _share_of_veterans(rows, self.favoured), seed)

    def commission(self, plan: pd.DataFrame, *, seed: int) -> pd.DataFrame:
        """Have mages who are drawn by lot fight with the spells that you give them.

        Args:
            plan: The duels, with the log's columns of mana and spells.
            seed: The same seed gives the same results.

        Returns:
            The plan, with a `winner` for each duel.
        """
        return self._fought(plan, _veterans_in_hall(frozenset(self.favoured)), seed)

    def true_chances(self, plan: pd.DataFrame) -> Array:
        """Reveal the true chances, which a player could not know.

        Args:
            plan: As for `commission`.

        Returns:
            The exact chance that A wins each duel, if it is commissioned.
        """
        sturdy = self._sturdy(plan, _veterans_in_hall(frozenset(self.favoured)))
        duels = _duels(plan)
        terms = [
            np.where(case, sturdy, 1 - sturdy).prod(axis=1) * win_probabilities(duels, _rules(case))
            for case in product((False, True), repeat=2)
        ]
        return np.sum(terms, axis=0)

    def _sturdy(self, rows: pd.DataFrame, veterans: Array | float) -> Array:
        """The chance that each side of each duel has the greater health."""
        lacks_it = np.where(
            _brings(rows, self.enchanted), (1 - _STURDY_WITH_THE_SPELL) / (1 - _STURDY_WITHOUT), 1
        )
        return 1 - (1 - veterans) * lacks_it

    def _fought(self, rows: pd.DataFrame, veterans: Array | float, seed: int) -> pd.DataFrame:
        # A stream of its own, since a log's mana and spells have used this seed's first numbers.
        random, duels = seeded(int(seeded(seed).randint(2**31, dtype=np.int64))), _duels(rows)
        is_sturdy = random.random_sample((len(rows), 2)) < self._sturdy(rows, veterans)
        winners = np.full(len(rows), "nobody")
        for case in product((False, True), repeat=2):
            chosen, dice = (is_sturdy == case).all(axis=1), random.randint(2**31, dtype=np.int64)
            winners[chosen] = simulate(duels[chosen], _rules(case), seed=int(dice))
        return rows.assign(winner=winners)


def _brings(rows: pd.DataFrame, spells: Collection[str]) -> Array:
    names = [PUBLISHED.book.find(spell).name for spell in spells]
    return np.column_stack([rows[slots].isin(names).any(axis=1) for slots in (A_SLOTS, B_SLOTS)])


def _share_of_veterans(rows: pd.DataFrame, favoured: Collection[str]) -> Array:
    """The chance that each side's mage is a veteran, given the spells that they chose."""
    return np.where(_brings(rows, favoured), _STURDY_WITH_THE_SPELL, _STURDY_WITHOUT)


@cache
def _veterans_in_hall(favoured: frozenset[str]) -> float:
    """The share of veterans among all mages, measured on the loadouts of one long log."""
    if not favoured:
        return _STURDY_WITHOUT
    return float(_share_of_veterans(generate(duels=10_000, seed=0), favoured).mean())


def _duels(rows: pd.DataFrame) -> Duels:
    hidden = PUBLISHED.total - rows[list(PUBLISHED.recorded)].sum(axis=1)
    return Duels.from_frame(rows.assign(**{PUBLISHED.hidden: hidden}), PUBLISHED.book)


def _rules(is_sturdy: tuple[bool, ...]) -> Rules:
    a, b = (_STURDY_HEALTH if side else PUBLISHED.rules.health for side in is_sturdy)
    return replace(PUBLISHED.rules, health=a, health_b=b)
