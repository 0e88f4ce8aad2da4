"""The chance of still standing after t attacks, from the damage's generating function D(z).

The total of t attacks has generating function D(z)**t, and the target stands while that total is
under its health. Cauchy's formula, on a circle just inside the unit one, turns that sum of
coefficients into a fixed weighted sum of D(z)**t over about `health` points.
"""

import math
from functools import lru_cache

import numpy as np

from manasci._numbers import Array

# Rounding errors grow by radius ** -health; this is their size before that growth.
_ROUNDING = 1e-15
# Where Chernoff's bound is tried, as -health * log(z). The first gives the trivial bound of 1.
_TILTS = np.array([0, 3, 5.5, 9, 15, 28])


class Contour:
    """The points at which D(z) is needed, for one tolerance and the two targets' healths."""

    def __init__(self, healths: tuple[float, float], tolerance: float) -> None:
        self.levels = math.ceil(max(healths))
        self.tolerance = tolerance
        # Totals a full turn apart are confused, with weight radius ** turn = tolerance.
        stretch = max(1, math.log(1 / tolerance) / math.log(tolerance / _ROUNDING))
        self.points = math.ceil(self.levels * stretch / 2)
        inverses, self._payoffs = _tables(self.levels, self.points, tolerance)
        survives = (np.array(healths)[:, None] - np.arange(self.levels)).clip(0, 1)
        self._weights = survives @ inverses / self.points
        self._tilts = np.outer(_TILTS, np.ceil(healths) / self.levels)

    def payoff(self, damage: Array) -> Array:
        """For each whole damage, a row of the values whose means the solver needs.

        The row starts with z ** damage - 1 at each point of the circle, as pairs of real numbers.
        The same follows at each point of Chernoff's bound. The last value is 1 for a hit.
        """
        return self._payoffs[np.minimum(damage, self.levels)]

    def rounds_needed(self, bounds: Array) -> Array:
        """Rounds after which both mages stand with chance under the tolerance.

        `bounds` is D(z) - 1 at Chernoff's points, of shape (points, sides, duels). His bound is
        P(total < health) <= D(z)**t / z**health.
        """
        decay = _decay(bounds)
        needed = math.log(1 / self.tolerance) + self._tilts[:, None, 0] + self._tilts[:, 1]
        rate = (decay[:, None, 0] + decay[:, 1]) / needed[:, :, None]
        return np.ceil(1 / np.maximum(rate.max(axis=(0, 1)), 1e-300))

    def hits_needed(self, bounds: Array, hit: Array, rounds: Array) -> Array:
        """A number of hits that neither mage passes before the duel ends, within the tolerance."""
        surprise = math.log(1 / self.tolerance)
        rate = _decay(bounds / hit) / (surprise + self._tilts[:, :, None])
        to_kill = np.minimum(1 / np.maximum(rate.max(axis=0), 1e-9), self.levels)
        expected = rounds * hit  # Bernstein's inequality bounds the hits in that many rounds.
        to_land = expected + surprise / 3 + np.sqrt(surprise**2 / 9 + 2 * surprise * expected)
        return np.ceil(np.minimum(to_kill, to_land).max(axis=0))

    def survival(self, transform: Array, blows: int) -> Array:
        """From (streams, points) values of D(z), survival after 1, 2, ... at least `blows`.

        With t = i * width + j, each D**t is a long stride times a short one, so a few complex
        products and one small real matrix product give them all.
        """
        width, height = strides(blows)
        powers = np.empty((width + height, *transform.shape), dtype=complex)
        short, long = powers[:width], powers[width:]
        # Both double in length at each step: few, long operations leave the GIL to other threads.
        short[0], done = transform, 1
        while done < width:
            np.multiply(short[:done], short[done - 1], out=short[done : 2 * done])
            done *= 2
        # Conjugates make the real part of a complex dot product a real dot product.
        stride, done = short[-1].conj(), 1
        long[0].reshape(-1, 2, self.points)[:] = self._weights.conj()
        while done < height:
            if done > 1:
                stride *= stride
            np.multiply(long[: min(done, height - done)], stride, out=long[done : 2 * done])
            done *= 2
        table = long.view(float).transpose(1, 0, 2) @ short.view(float).transpose(1, 2, 0)
        return table.reshape(len(transform), -1)


def strides(blows: int) -> tuple[int, int]:
    """The numbers of short and of long strides, whose product is at least `blows`.

    Both are multiples of 4, at which BLAS multiplies small matrices twice as fast.
    """
    width = 4 if blows <= 48 else 8 if blows <= 192 else 16
    return width, 4 * math.ceil(blows / (4 * width))


def _decay(less_one: Array) -> Array:
    return -np.log1p(less_one.clip(1e-12 - 1, 0))


@lru_cache(maxsize=4)
def _tables(levels: int, points: int, tolerance: float) -> tuple[Array, Array]:
    """A table of z ** -k, and one of `Contour.payoff` for every damage.

    The points are on the upper half of the circle only, since the lower half mirrors it.
    """
    k = np.arange(levels)[:, None]
    angles = k * (2 * np.arange(points) + 1) % (4 * points) * (np.pi / (2 * points))
    powers = tolerance ** (k / (2 * points)) * np.exp(1j * angles)
    bounds = np.exp(-k * _TILTS / levels)
    # A last row of zeros is for a blow that is lethal by itself.
    circle, real = (np.pad(part, ((0, 1), (0, 0))) - 1 for part in (powers, bounds))
    return 1 / powers, np.column_stack([circle.view(float), real, np.arange(levels + 1) > 0])
