"""Successive halving, which finds a simulator's best options without playing them all often."""

from collections.abc import Callable

import numpy as np

from manasci._numbers import Array
from manasci.advice._tuning import FIRST_PLAYS, LAST_ROUND


def successive_halving(shares: Callable[[Array, int], Array], count: int, least: int) -> Array:
    """Noisy chances for `count` options, with most of the plays spent on the best of them.

    `shares` plays some of the options a number of times each. Every round keeps the best quarter,
    and plays them at least twice as often, and at `least` that many games in all.
    """
    wins, played, left = np.zeros(count), np.zeros(count), np.arange(count)
    plays = FIRST_PLAYS
    while True:
        plays = max(plays, least // max(len(left), LAST_ROUND))
        wins[left] += plays * shares(left, plays)
        played[left] += plays
        if len(left) <= LAST_ROUND:
            return wins / played
        left = left[np.argsort(-wins[left], kind="stable")[: max(len(left) // 4, LAST_ROUND)]]
        plays *= 2
