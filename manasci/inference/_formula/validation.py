"""Cross-validation: each row's prediction from parameters fitted without its fold of groups."""

from collections.abc import Callable
from typing import Any

import numpy as np

from manasci._numbers import Array
from manasci.inference._base.likelihood import expected_result
from manasci.inference._base.sample import Sample, take
from manasci.inference._formula.objective import Objective, State
from manasci.inference._formula.predictor import Jacobian, Predictor
from manasci.inference._formula.scoring import damped_step
from manasci.inference._tuning import LINEAR_ENOUGH, WILD_CHANGE


def by_refitting(predict: Callable[[Sample, Any], Array], sample: Sample) -> Array:
    """`predict` fits to a sample, and gives the chances of other rows."""
    predicted = np.empty(len(sample))
    for held in sample.folds():
        predicted[held] = predict(sample[~held], take(sample.rows, np.flatnonzero(held)))
    return predicted


def by_one_step(
    objective: Objective, state: State, jacobian: Jacobian | None, exact: bool
) -> Array:
    """For a costly model, one scoring step on the other folds stands in for each refit.

    From the full fit, that takes a fold's influence out to second order. The whole cross-validation
    then costs one more pass over the rows, or over a few if the Jacobian may stand in for the rest.
    """
    space, likelihood, sample = objective.space, objective.likelihood, objective.sample
    if jacobian is None:  # There is nothing to fit.
        return expected_result(likelihood, state.mean)
    free, mean = space.continuous & ~space.jumps, state.mean.copy()
    for held in sample.folds():
        gradient, information = objective.quadratic(state, jacobian, ~held)
        step, _ = damped_step(objective, state.point, gradient, information, 1, free)
        step /= np.max(np.abs(step) / space.scale, initial=1)
        cells = np.tile(held, likelihood.width)
        change = (jacobian @ step)[cells]
        mean[cells] = likelihood.inverse_link(likelihood.link(state.mean[cells]) + change)
        replayed = held.copy()
        if not (exact and np.sqrt(np.mean(change**2)) > LINEAR_ENOUGH):
            replayed[held] = np.abs(change).reshape(likelihood.width, -1).max(axis=0) > WILD_CHANGE
        if replayed.any():
            predictor = Predictor(objective.model, take(sample.rows, np.flatnonzero(replayed)))
            cells = np.tile(replayed, likelihood.width)
            mean[cells] = predictor.mean(space.clip(state.point + step))
    return expected_result(likelihood, mean)
