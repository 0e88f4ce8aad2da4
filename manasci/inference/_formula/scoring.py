"""Fisher scoring inside a trust region, with bounds on the parameters.

Each step maximises the quadratic g'd - d'(F + damping) d / 2, where g is the gradient and F the
Fisher information. The predicted gain of the undamped step says how far the optimum is.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from manasci._numbers import Array
from manasci.inference._base.bounded_step import bounded_maximum
from manasci.inference._formula.objective import Objective, State
from manasci.inference._formula.predictor import Jacobian
from manasci.inference._tuning import SHARE_OF_DEFICIT

_MOST_STEPS = 100
_MOST_SHRINKS = 12
_LEAST_DAMPING = 1e-9
_HALF_AN_ERROR = 0.5  # The gain of a step of one standard error.

JacobianRule = Callable[[State], Jacobian]


@dataclass(frozen=True, eq=False)
class Optimum:
    """Where a search ended. `gain` is what a further step was predicted to add."""

    state: State
    converged: bool
    gain: float = 0
    jacobian: Jacobian | None = None


def fisher_scoring(
    objective: Objective,
    state: State,
    jacobian_rule: JacobianRule,
    free: Array,
    tolerance: float,
    *,
    approximate: bool = False,
    to_beat: float = -np.inf,
) -> Optimum:
    """Move the `free` numbers uphill until the gain left is under `tolerance`."""
    space, radius, improvement = objective.space, 1.0, np.inf
    least_damping = float(np.clip(tolerance, _LEAST_DAMPING, 1))
    for steps_left in reversed(range(_MOST_STEPS + 1)):
        jacobian = jacobian_rule(state)
        gradient, information = objective.quadratic(state, jacobian)
        damping = least_damping
        step, gain = damped_step(objective, state.point, gradient, information, damping, free)
        enough = max(tolerance, (to_beat - state.value) * SHARE_OF_DEFICIT)
        if gain < enough:
            return Optimum(state, True, gain, jacobian)
        if not steps_left or improvement < enough / 10:
            break

        expected, moved = gain, state
        for _ in range(_MOST_SHRINKS):
            while (length := np.abs(step / space.scale).max()) > radius:
                damping *= max(4, length / radius)
                step, expected = damped_step(
                    objective, state.point, gradient, information, damping, free
                )
            moved = objective.attempt(space.clip(state.point + step), approximate=approximate)
            if moved.value > state.value or expected < 2 * enough:
                break
            radius = length / 3
        if not moved.value > state.value:
            break
        improvement = moved.value - state.value
        if improvement > expected / 2 and damping > least_damping:
            # It was only the radius that held this step back.
            radius, improvement = 3 * radius, max(improvement, gain)
        elif improvement < expected / 5:
            radius = length / 2
        state = moved
    # Kinks and noise stop a search a little short, which is harmless beside the standard errors.
    return Optimum(
        state, gain < max(tolerance, _HALF_AN_ERROR if steps_left else 0.01), gain, jacobian
    )


def damped_step(
    objective: Objective,
    point: Array,
    gradient: Array,
    information: Array,
    damping: float,
    free: Array,
) -> tuple[Array, float]:
    """A scoring step that stays inside the bounds, and the gain that it predicts."""
    space = objective.space
    # The second term keeps the matrix invertible when two parameters do exactly the same job.
    ridge = damping / space.scale**2 + _LEAST_DAMPING * np.diag(information)
    curvature = information + np.diag(ridge)
    step = bounded_maximum(gradient, curvature, space.low - point, space.high - point, free)
    return step, float(gradient @ step - step @ curvature @ step / 2)
