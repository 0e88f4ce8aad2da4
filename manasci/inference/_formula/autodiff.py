"""L-BFGS on autograd's gradients, for models with too many parameters for finite differences."""

import warnings
from collections.abc import Callable
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import make_vjp
from scipy.optimize import Bounds, minimize

from manasci._numbers import Array, seeded
from manasci.inference._formula.objective import Objective, State
from manasci.inference._formula.scoring import Optimum

_MOST_STEPS = 2000
_PATIENCE = 10  # Steps that together must gain the tolerance.


def can_trace(objective: Objective) -> bool:
    """Whether autograd can follow the model's function, and agrees with a finite difference."""
    space, random = objective.space, seeded(0)
    point = space.start + 0.1 * (space.random_point(random) - space.start)
    shift = space.clip(point + 1e-6 * space.scale * random.standard_normal(space.size)) - point
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            _, gradient = _value_and_gradient(objective, point)
        change = (objective.at(point + shift).value - objective.at(point - shift).value) / 2
    except Exception:  # Whatever autograd cannot follow, finite differences can.
        return False
    return bool(abs(gradient @ shift - change) <= 1e-3 * np.linalg.norm(gradient * shift))


def lbfgs(objective: Objective, state: State, free: Array, tolerance: float) -> Optimum:
    space, values = objective.space, [state.value]

    def loss(scaled: Array) -> tuple[float, Array]:
        value, gradient = _value_and_gradient(objective, scaled * space.scale)
        if not (np.isfinite(value) and np.isfinite(gradient).all()):
            return 2 * abs(state.value) + 1, np.zeros(space.size)
        return -value, -gradient * space.scale

    def watch(intermediate_result: Any) -> None:
        values.append(-intermediate_result.fun)
        if len(values) > _PATIENCE and values[-1] - values[-1 - _PATIENCE] < tolerance:
            raise StopIteration

    low, high = (np.where(free, end, state.point) / space.scale for end in (space.low, space.high))
    result = minimize(
        loss,
        state.point / space.scale,
        method="L-BFGS-B",
        jac=True,
        bounds=Bounds(low, high),
        callback=watch,
        options={"maxiter": _MOST_STEPS, "maxcor": 20, "ftol": 1e-14},
    )
    end = objective.attempt(space.clip(result.x * space.scale))
    if end.value < state.value:
        return Optimum(state, False)
    # A line search that fails at once has found nothing out, unless there is no slope to follow.
    return Optimum(end, result.nit < _MOST_STEPS and (result.success or result.nit > _PATIENCE))


def _value_and_gradient(objective: Objective, point: Array) -> tuple[float, Array]:
    space, likelihood = objective.space, objective.likelihood
    function: Callable[..., Any] = objective.model._function

    def means(traced: Any) -> Any:
        result = objective.predictor.call(function, traced)
        return anp.concatenate(list(result)) if likelihood.width > 1 else result

    backward, raw = make_vjp(means)(point)
    raw = np.asarray(raw, dtype=float)
    if not likelihood.allows(raw).all():
        return -np.inf, np.zeros(space.size)
    mean = likelihood.inside(raw)
    by_mean = objective.weights * (objective.observed - mean) / likelihood.variance(mean)
    with np.errstate(all="ignore"):
        gradient = backward(by_mean) - space.precision * (point - space.start)
    value = objective.log_likelihood(mean) + space.log_prior(point)
    return objective.noted(State(point, mean, value)).value, gradient
