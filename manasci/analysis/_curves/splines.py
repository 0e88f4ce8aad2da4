"""Rules that are penalised splines: their priors, and their gradients."""

from dataclasses import replace
from typing import Any

import numpy as np

from manasci._numbers import Array
from manasci.analysis._lab.evidence import Evidence, OpenDuels
from manasci.analysis._lab.hypothesis import Hypothesis
from manasci.analysis._lab.model import jacobian
from manasci.analysis._tuning import BENDS
from manasci.duel import ChoiceCurve, DamageCurve, PowerCurve, Spellbook
from manasci.inference import Parameter

# Steps by which a mage casts the most powerful spell, but for a slip one time in thirteen.
MOSTLY_BEST = -2.5 * np.eye(ChoiceCurve.STEPS)[0]


def unit_of(evidence: Evidence) -> float:
    """The power of a typical spell, which sets the scale of the splines.

    A log shows only the ratio of power to health, so the scale is a choice. It is taken as the sum
    of two typical strengths.
    """
    return 2 * max(float(evidence.typical_mana[0]), 0.5)


def curve(role: str, unit: float, bend: float | None = None, *, steps: bool = False) -> Any:
    """A spline for one role, with neutral starts and a prior that pulls it straight.

    `bend` is the prior standard deviation of each bend. `steps` says whether it has steps too.
    """
    kind: Any = {"power": PowerCurve, "damage": DamageCurve}.get(role, ChoiceCurve)
    count, bend = len(kind.KNOTS) + 2 * (role == "power"), bend or BENDS[role][1]
    if role == "damage":
        slope = Parameter(0.5, shrink=1.5, scale=0.7)
        return kind(unit, slope, Parameter(0, shape=count, shrink=bend, scale=1))
    size = 0.25 if role == "power" else 2
    stairs = Parameter(0, shape=kind.STEPS, shrink=size, scale=size) if steps else 0
    if role == "power":
        slopes = Parameter(0.5, shape=2, shrink=5, scale=1)
        return kind(unit, slopes, Parameter(0, shape=count, shrink=bend, scale=1), stairs)
    tilt = Parameter(0, low=-5, high=5, shrink=2.5, scale=1)
    return kind(unit, tilt, Parameter(0, shape=count, shrink=bend, scale=3), stairs)


def varied(role: str, rule: Any, **changes: Any) -> Any:
    """A spline like this one, but for the given arguments of `curve`."""
    own = {"unit": rule.unit, "bend": rule.parameters["bends"].shrink}
    found = curve(role, **own | {"steps": "steps" in rule.parameters} | changes)
    return with_jumps(found, rule.jumps) if role == "power" else found


def with_jumps(rule: Any, jumps: Any) -> Any:
    """A power curve with these jumps, which may be a `Parameter` or fixed values."""
    return replace(rule, **rule.parameters | {"jumps": jumps})


def is_rough(hypothesis: Hypothesis) -> bool:
    """Whether any of a hypothesis's curves has steps or jumps."""
    has_steps = any(name == "steps" for _, name, _ in hypothesis._declared.values())
    return has_steps or bool(np.any(getattr(hypothesis.power, "jumps", 0)))


def is_spline(rule: Any) -> bool:
    return isinstance(rule, PowerCurve | ChoiceCurve | DamageCurve)


def log_odds_slopes(
    hypothesis: Hypothesis, book: Spellbook, duels: OpenDuels, free: dict[str, Any]
) -> Array:
    """The slope of each duel's log-odds in each of the `free` values, as a matrix."""
    rough, derivatives = jacobian(hypothesis, book, duels, **free)
    return np.hstack(list(derivatives.values())) / (rough * (1 - rough))[:, None]


def prior(hypothesis: Hypothesis, free: dict[str, Any]) -> tuple[Array, Array]:
    """Each parameter's prior precision, and how far it is from its prior's mean."""
    precisions, offsets = [], []
    for name, value in free.items():
        parameter = hypothesis._declared.get(name, (None, None, Parameter(0)))[2]
        # Even a parameter with no prior stays within a few times its size, in a linear model.
        spread = parameter.shrink or 3 * (abs(value) + 1)
        precisions.append(np.full(np.size(value), spread**-2))
        offsets.append(np.ravel(value - parameter.start) * bool(parameter.shrink))
    return np.concatenate(precisions), np.concatenate(offsets)
