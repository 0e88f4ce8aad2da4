"""The three rules as linear splines, which can take nearly any shape. See docs/methods.md.

Each is stated in a `unit`, the power of a typical spell, so the same knots serve every world.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from manasci._numbers import Array
from manasci.duel._rules.choice import normalised
from manasci.duel._rules.power import MAX_POWER, PowerRule
from manasci.duel._rules.rule import Rule
from manasci.duel._rules.smooth import ChoiceByWeight, DamageByMargin
from manasci.duel._spells import Spellbook

_FAR = 1e5  # Beyond any strength or logarithm, so that the end pieces go on straight.
_MOST_UNITS = 20  # The exact solver's work grows with the largest die.
_LEAST_POWER = 0.5  # A power of 0 has no logarithm.


class Spline:
    """A broken line through 0 at the anchor, which turns upwards by a bend at each knot."""

    def __init__(self, knots: Array, anchor: float, slope: float, bends: Array) -> None:
        x = np.concatenate([[-_FAR], knots, [_FAR]])
        outwards = np.where(knots > anchor, 1, -1) * (x[:, None] - knots)
        y = slope * (x - anchor) + np.maximum(outwards, 0) @ bends
        self._x, self._y, self._slopes = x, y, (y[1:] - y[:-1]) / (x[1:] - x[:-1])

    def __call__(self, x: Any) -> Array:
        # This is np.interp. With so few knots, counting them is quicker than its binary search.
        is_passed = np.less_equal.outer(self._x[1:-1], np.asarray(x))
        piece = is_passed.view(np.uint8).sum(axis=0, dtype=np.uint8).astype(np.intp)
        return self._slopes.take(piece) * (x - self._x.take(piece)) + self._y.take(piece)


def stairs(x: Any, knots: Array, steps: Any) -> Array:
    """A line that climbs by a step between each knot and the next, and is flat beyond them."""
    return np.interp(x, knots, np.cumsum(np.append(0, np.broadcast_to(steps, len(knots) - 1))))


class Curve(Rule):
    """A rule whose shape comes from the data, and is fitted through `approximate_changes`."""

    name = "curve"
    unit: float

    @cached_property
    def _identity(self) -> tuple[Any, ...]:
        priors = tuple((name, parameter.shrink) for name, parameter in self.parameters.items())
        return *(tuple(np.ravel(value).tolist()) for value in self.settings.values()), priors


@dataclass(frozen=True, eq=False)
class PowerCurve(Curve, PowerRule):
    """A curve in the stronger element, plus one in the weaker, plus two ways for them to interact.

    Args:
        unit: The power of a spell whose strengths are `ANCHORS` times this.
        slopes: The slope there in the stronger element, and in the weaker.
        bends: The changes of slope: six in the stronger element, and five in the weaker. The last
            two entries are the weights of their geometric mean and of their product.
        steps: For what no curve in one element can say: seven steps in the elements' sum, and
            seven in their gap.
        jumps: For rules that round or count: the log of a factor for each whole value, modulo 36,
            of the stronger element, of the weaker, and of their sum.
    """

    ANCHORS: ClassVar[tuple[float, float]] = 0.62, 0.38
    KNOTS = np.array([0.4, 0.55, 0.7, 0.9, 1.2, 1.6, 0.08, 0.2, 0.32, 0.45, 0.6])
    SUMS = np.array([0.4, 0.6, 0.8, 1, 1.2, 1.45, 1.8, 2.4])
    GAPS = np.array([0, 0.06, 0.12, 0.18, 0.28, 0.42, 0.65, 1])
    STEPS: ClassVar[int] = 14
    JUMPS: ClassVar[tuple[int, int]] = 3, 36
    unit: float
    slopes: Any
    bends: Any
    steps: Any = 0
    jumps: Any = 0

    @cached_property
    def _splines(self) -> list[Spline]:
        slopes, bends = np.broadcast_to(self.slopes, 2), np.broadcast_to(self.bends, 13)
        parts = zip([slice(6), slice(6, 11)], self.ANCHORS, slopes, strict=True)
        return [Spline(self.KNOTS[own], anchor, slope, bends[own]) for own, anchor, slope in parts]

    def combine(self, first: Any, second: Any, spell: Any, book: Spellbook) -> Any:
        """See `PowerRule.combine`."""
        strong, weak = np.maximum(first, second) / self.unit, np.minimum(first, second) / self.unit
        (high, low), (geometric, product) = self.ANCHORS, np.broadcast_to(self.bends, 13)[11:]
        power = 1 + self._splines[0](strong) + self._splines[1](weak)
        # Each interaction has its tangent plane taken off, so that `slopes` keep their meaning.
        tilt = (low / high) ** 0.5
        power += geometric * (np.sqrt(strong * weak) - tilt / 2 * strong - weak / (2 * tilt))
        power += product * (strong - high) * (weak - low)
        if np.any(self.steps):
            in_sum, in_gap = np.broadcast_to(self.steps, self.STEPS).reshape(2, -1)
            power += stairs(strong + weak, self.SUMS, in_sum) - stairs(1, self.SUMS, in_sum)
            power += stairs(strong - weak, self.GAPS, in_gap)
            power -= stairs(high - low, self.GAPS, in_gap)
        if np.any(self.jumps):
            for x, logs in zip([strong, weak, strong + weak], self.jumps, strict=True):
                power *= np.exp(logs).take(np.rint(x * self.unit).astype(int) % len(logs))
        return np.clip(power * self.unit, 0, min(_MOST_UNITS * self.unit, MAX_POWER))


@dataclass(frozen=True, eq=False)
class ChoiceCurve(Curve, ChoiceByWeight):
    """The log of a spell's weight is a curve in the log of its power.

    Args:
        unit: The power whose weight is 1.
        tilt: The slope there is its hyperbolic sine, since steep slopes all choose alike. With no
            bends, that slope is the exponent of `Weighted`.
        bends: The changes of slope.
        steps: For a choice that looks at the other spells: six steps in the share by which a
            spell falls short of the most powerful.
    """

    KNOTS = np.log([0.25, 0.45, 0.7, 0.9, 1.1, 1.4, 1.9])
    SHORTFALLS = np.array([0, 0.03, 0.12, 0.2, 0.28, 0.38, 0.55])
    STEPS: ClassVar[int] = 6
    unit: float
    tilt: float
    bends: Any
    steps: Any = 0

    @cached_property
    def _spline(self) -> Spline:
        bends = np.broadcast_to(self.bends, len(self.KNOTS))
        return Spline(self.KNOTS, 0, np.sinh(self.tilt), bends)

    def weights(self, powers: Array) -> Array:
        """The weight of each of `powers`."""
        powers = np.maximum(powers, _LEAST_POWER)
        logs = self._spline(np.log(powers / self.unit))
        if np.any(self.steps):
            logs += stairs(1 - powers / powers.max(axis=0), self.SHORTFALLS, self.steps)
        return np.exp(logs.clip(-300, 300))

    def _chooser(self, powers: Array) -> Callable[[Array], Array]:
        if np.any(self.steps):  # Then a spell's weight depends on the other options too.
            return super()._chooser(powers)
        weights = self.weights(powers)
        return lambda places: normalised(weights.take(places))


@dataclass(frozen=True, eq=False)
class DamageCurve(Curve, DamageByMargin):
    """The log of a blow's damage is a curve in the log of its margin.

    Args:
        unit: A margin of `ANCHOR` times this deals itself, which sets the scale of health.
        slope: The slope there. With no bends, 1 is `Difference`, and 0 is the same for every hit.
        bends: The changes of slope.
    """

    ANCHOR: ClassVar[float] = 0.4
    KNOTS = np.log([0.1, 0.2, 0.33, 0.48, 0.7, 1])
    unit: float
    slope: float
    bends: Any

    @cached_property
    def _spline(self) -> Spline:
        bends = np.broadcast_to(self.bends, len(self.KNOTS))
        return Spline(self.KNOTS, np.log(self.ANCHOR), self.slope, bends)

    def damage(self, margin: Array) -> Array:
        """The damage of a blow that wins by each `margin`."""
        logs = self._spline(np.log(margin / self.unit))
        return self.ANCHOR * self.unit * np.exp(np.minimum(logs, 50))
