"""Plausible numbers for `threshold`, whose speeds the normal approximation can misjudge.

Where the step is sharp, only the few games with a near tie in speed say where it lies, and they
cannot rule out a sharper one. The best line-up often leads by a hair, so this decides the pick.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import log_expit

from manasci._numbers import Array
from manasci.advice._matches import Matches
from manasci.inference import Fit

_NEAR = 8  # Past this lead in speed the step is flat, under any plausible speeds.
_MOST_NEAR_GAMES = 8_000
_LARGEST_NEAR_SHARE = 0.4
_MOST_SPEEDS = 40  # A random walk mixes too slowly in more dimensions.
_STEPS_PER_DRAW = 40
_WARM_UP = 100  # In draws.
_SHARPNESS = (0.5, 20)  # The limits of a log-uniform prior, in multiples of the fitted sharpness.


def threshold_draws(
    fit: Fit, rows: Matches, won: Array, weights: Array, count: int, seed: int
) -> list[dict[str, Any]]:
    """As `fit.draws`. If the step is sharp, the speeds come from the likelihood itself."""
    draws = fit.draws(count, seed)
    speed, bonus = fit.estimates["speed"], fit.estimates["bonus"]
    lead = rows.lead @ speed
    near = np.flatnonzero(np.abs(lead) < _NEAR)
    is_sharp = 0 < len(near) <= min(_MOST_NEAR_GAMES, _LARGEST_NEAR_SHARE * len(won))
    if not is_sharp or len(speed) > _MOST_SPEEDS:
        return draws

    # Turns change who leads. What only stretches the speeds is left to the sharpness.
    errors = np.array([draw["speed"] for draw in draws]) - speed
    turns = errors - np.outer(errors @ (rows.lead.T @ lead) / (lead @ lead), speed)

    close, weights, sign = rows[near], weights[near], 2 * won[near] - 1
    gaps = close.lead.astype(float)
    rest = close.lead @ fit.estimates["strength"] + close.edge @ fit.estimates["edge"]

    def log_likelihood(speeds: Array) -> float:
        return weights @ log_expit(sign * (rest + bonus * np.tanh(gaps @ speeds)))

    speeds = _metropolis(log_likelihood, speed, turns, np.random.default_rng(seed))
    return [draw | {"speed": own} for draw, own in zip(draws, speeds, strict=True)]


def _metropolis(
    log_likelihood: Callable[[Array], float],
    direction: Array,
    turns: Array,
    random: np.random.Generator,
) -> list[Array]:
    """A random walk over the speeds' direction and sharpness, with a draw for each of `turns`."""
    sharpness, value = 1.0, log_likelihood(direction)
    stride = len(direction) ** -0.5
    found = []
    for _ in range(_WARM_UP + len(turns)):
        for turn in random.choice(turns, _STEPS_PER_DRAW):
            new_direction = direction + stride * random.normal() * turn
            new_sharpness = sharpness * np.exp(random.normal(0, 0.2))
            if not _SHARPNESS[0] < new_sharpness < _SHARPNESS[1]:
                continue
            new_value = log_likelihood(new_sharpness * new_direction)
            if value - new_value < random.exponential():
                direction, sharpness, value = new_direction, new_sharpness, new_value
        found.append(sharpness * direction)
    return found[_WARM_UP:]
