"""Dice. A power of 7.25 is a 7-sided die three times in four, and otherwise an 8-sided one."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from manasci._numbers import Array

MAX_ROLLS = 50_000_000  # The most pairs of rolls that are ever listed one by one.


@dataclass(frozen=True)
class Dice:
    """A roll is the sum of `count` fair dice, each with as many sides as the power."""

    count: int = 1

    def __str__(self) -> str:
        return f"{self.count} dice"

    def chances(self, power: int) -> Array:
        """The chance of rolling 0, 1, 2, ... A power of 0 rolls 0."""
        return _sum_of_dice(self.count, power)

    def roll(self, powers: Array, random: np.random.RandomState) -> Array:
        """One roll at each whole power."""
        draws = random.random_sample((self.count, *np.shape(powers)))
        return ((draws * powers).astype(np.int64) + (powers > 0)).sum(axis=0)


def whole_corners(powers: Array) -> tuple[Array, Array]:
    """The whole neighbours of each column of `powers`, and their chances.

    From (k, n) powers come (k, n, corners) whole powers and (n, corners) chances. A row that is
    already whole adds no corners.
    """
    floors = powers.astype(np.int64)
    fractions = powers - floors
    corners = floors[:, :, None]
    chances = np.ones((powers.shape[1], 1))
    for row in np.flatnonzero(fractions.any(axis=1)):
        raised = corners.copy()
        raised[row] += 1
        corners = np.concatenate([corners, raised], axis=2)
        up = fractions[row][:, None]
        chances = np.concatenate([chances * (1 - up), chances * up], axis=1)
    return corners, chances


def round_at_random(values: Array, random: np.random.RandomState) -> Array:
    floors = np.floor(values)
    return (floors + (random.random_sample(np.shape(values)) < values - floors)).astype(np.int64)


@lru_cache(maxsize=2048)
def _sum_of_dice(count: int, sides: int) -> Array:
    die = np.append(0, np.full(sides, 1 / sides)) if sides else np.ones(1)
    total = die
    for _ in range(count - 1):
        total = np.convolve(total, die)
    return total
