"""The best step under a quadratic, inside bounds."""

import numpy as np

from manasci._numbers import Array


def bounded_maximum(
    gradient: Array, curvature: Array, low: Array, high: Array, free: Array
) -> Array:
    """The d between `low` and `high` that maximises g'd - d'Cd / 2, by the active-set method."""
    step = np.zeros(len(gradient))
    moving = free & ~((low >= 0) & (gradient < 0)) & ~((high <= 0) & (gradient > 0))
    for _ in range(2 * len(gradient) + 2):
        direction = np.zeros(len(step))
        pull = gradient - curvature @ step
        direction[moving] = np.linalg.solve(curvature[np.ix_(moving, moving)], pull[moving])
        limit = np.where(direction > 0, high, low)
        room = np.divide(limit - step, direction, out=np.ones(len(step)), where=direction != 0)
        share = room.min(initial=1)
        step += share * direction
        if share < 1:
            stopped = room <= share
            step[stopped] = limit[stopped]
            moving &= ~stopped
            continue
        pull = gradient - curvature @ step
        released = free & ~moving & np.where(step <= low, pull > 0, pull < 0)
        if not released.any():
            break
        moving |= released
    return step
