"""Time decay: old games count for less, at the rate that best forecasts those that follow."""

import numpy as np

from manasci._numbers import Array
from manasci.advice._matches import Matches
from manasci.advice._mechanism import Training, Unsuitable
from manasci.advice._tuning import (
    BLOCK_SHARE,
    DECAY_BLOCKS,
    FEWEST_IN_BLOCK,
    MOST_FOR_SEPARATE_BLOCKS,
    MOST_HALVINGS,
    NEGLIGIBLE_WEIGHT,
    WORTHWHILE_DECAY,
)
from manasci.advice.mechanisms import strength
from manasci.blackbox import Floats

_MOST_GAMES = 100_000


def decay_weights(dates: Array, half_life: float) -> Floats:
    """Each game's weight. The last counts 1, and one too old to be worth fitting counts 0."""
    weights = 0.5 ** (_days_before_last(dates) / half_life)
    return np.where(weights < NEGLIGIBLE_WEIGHT, 0, weights)


def tune_half_life(matches: Matches, won: Array, dates: Array) -> float:
    """The half-life in days, or infinity, with which plain strengths best forecast what comes next.

    Each of the last few blocks of games is forecast from all of the games before it.
    """
    matches, won, dates = matches[-_MOST_GAMES:], won[-_MOST_GAMES:], dates[-_MOST_GAMES:]
    block = max(round(BLOCK_SHARE * len(won)), FEWEST_IN_BLOCK)
    origins = [len(won) - at * block for at in range(1, DECAY_BLOCKS + 1)]
    origins = [origin for origin in origins if origin >= len(won) / 2]
    span = _days_before_last(dates)[0]
    if not origins or not span:
        return np.inf
    try:
        model = strength(matches.layout)
    except Unsuitable:
        return np.inf
    if (
        model.complexity > MOST_FOR_SEPARATE_BLOCKS
    ):  # Each fit is slow, so the blocks are forecast all at once.
        origins, block = origins[-1:], block * len(origins)
    starts: dict[int, dict] = {}

    def loss(half_life: float) -> float:
        total = 0.0
        for origin in origins:
            weights = decay_weights(dates[:origin], half_life)
            kept = np.flatnonzero(weights)
            earlier = Training(matches[kept], won[kept], weights[kept], seed=0)
            fit = earlier.fit(model, starts.get(origin))
            starts[origin] = fit.estimates
            coming = slice(origin, origin + block)
            chance = fit.predict(matches[coming])
            total -= np.log(np.where(won[coming] == 1, chance, 1 - chance).clip(1e-9)).sum()
        return total

    losses = {np.inf: loss(np.inf) - WORTHWHILE_DECAY}
    for halvings in range(1, MOST_HALVINGS + 1):
        half_life = float(span / 2**halvings)
        losses[half_life] = loss(half_life)
        if losses[half_life] > min(losses.values()) + 2 * WORTHWHILE_DECAY:
            break
    return min(losses, key=losses.__getitem__)


def _days_before_last(dates: Array) -> Floats:
    return (dates[-1] - dates) / np.timedelta64(1, "D")
