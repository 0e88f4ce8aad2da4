"""The uncertainty of a formula's parameters, from the Fisher information at the optimum."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import chdtrc

from manasci._numbers import Array
from manasci.inference._base.uncertainty import Uncertainty, root_of_inverse
from manasci.inference._formula.choices import choices_to_try
from manasci.inference._formula.objective import Objective, State
from manasci.inference._formula.predictor import Jacobian, dense, scaled_rows
from manasci.inference._tuning import FEWEST_GROUPS, UNDETERMINED_EFFECT


def uncertainty_at(
    objective: Objective, state: State, jacobian: Jacobian | None, ties: Sequence[Array]
) -> Uncertainty:
    """The covariance at an optimum, and which parameters the rows leave undetermined."""
    space = objective.space
    if jacobian is None:
        jacobian = np.zeros((len(state.mean), space.size))
    root = root_of_inverse(objective.quadratic(state, jacobian)[1], space.scale)
    root[space.discrete] = 0
    root = root @ _group_inflation(objective, state, jacobian, root)
    chosen = np.flatnonzero(space.discrete).tolist()
    losses = {number: _losses_by_choice(objective, state, number) for number in chosen}
    touched = dense((jacobian != 0).sum(axis=0)).ravel()
    typical_slope = np.sqrt(dense((jacobian * jacobian).sum(axis=0)).ravel() / touched.clip(1))
    flat = (np.linalg.norm(root, axis=1) * typical_slope > UNDETERMINED_EFFECT) | (touched == 0)
    flat &= space.continuous & (space.precision == 0)
    return Uncertainty(space, state.point, root, losses, flat, ties)


def _group_inflation(objective: Objective, state: State, jacobian: Jacobian, root: Array) -> Array:
    """Widens the covariance to the sandwich estimate, if a group's rows clearly err together."""
    groups = np.tile(objective.sample.groups, objective.likelihood.width)
    count, unchanged = len(np.unique(groups)), np.eye(root.shape[1])
    if not FEWEST_GROUPS <= count < len(objective.sample):
        return unchanged
    scores = scaled_rows(jacobian, objective.weights * (objective.observed - state.mean))
    membership = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    by_group = membership @ scores
    meat = root.T @ dense(by_group.T @ by_group) @ root
    rank = np.trace(root.T @ dense(scores.T @ scores) @ root)  # The same sum for independent rows.
    if rank < 0.5 or chdtrc(count * rank, count * np.trace(meat)) > 0.001:
        return unchanged
    eigenvalues, directions = np.linalg.eigh(meat)
    return directions * np.sqrt(np.maximum(eigenvalues, 1))


def _losses_by_choice(objective: Objective, state: State, number: int) -> Array:
    """The log-likelihood lost by each choice of one parameter, with the others held."""
    space = objective.space
    every = np.arange(int(space.high[number]) + 1)
    nearby = space.clip(state.point + np.arange(-3, 4)[:, None])[:, number]
    tried, values = np.union1d(choices_to_try(space, number), nearby), []
    for choice in tried:
        point = state.point.copy()
        point[number] = choice
        values.append(max(objective.attempt(point).value, state.value - 1e6))
    return max(values) - np.interp(every, tried, values)
