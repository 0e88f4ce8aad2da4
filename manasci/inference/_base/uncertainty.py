"""How well a fit knows its parameters: the normal approximation, and the odds of other choices."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import linalg, sparse
from scipy.special import chdtrc, ndtri, softmax

from manasci._numbers import Array, seeded
from manasci.inference._formula.choices import choices_to_try
from manasci.inference._formula.objective import Objective, State
from manasci.inference._formula.predictor import Jacobian, dense, scaled_rows
from manasci.inference._formula.scoring import bounded_maximum
from manasci.inference._base.space import Space

_FLAT = 1e-9  # An eigenvalue of the normalised information under which a direction has none.
BOUNDLESS = 1e3  # In scales: the spread given to a parameter that changes no prediction.
_ANYTHING_GOES = 30  # A standard error that moves the log-odds this far determines nothing.
_FEWEST_GROUPS = 20
_MOST_PROJECTED = 30
_FEW_CHOICES = 6
TIED = 1.92  # The log-likelihood that is lost at the end of a 95% interval.


class Uncertainty:
    """The covariance is `root @ root.T`. `losses` has the log-likelihood lost by each choice.

    `ties` are the ends of other starts, which fit as well with other choices.
    """

    def __init__(
        self,
        space: Space,
        point: Array,
        root: Array,
        losses: dict[int, Array],
        flat: Array,
        ties: Sequence[Array] = (),
    ) -> None:
        self._space, self._point, self.root, self.losses = space, point, root, losses
        self.errors = np.sqrt((root**2).sum(axis=1))
        self._ties: list[Array] = []
        self._loose = space.discrete & any(is_remote(space, point, tie) for tie in ties)
        low, high = self.ends(0.95)
        self.undetermined = flat | (low <= space.low) & (high >= space.high) & (low < high)
        for tie in ties:
            if (beyond := (tie < low) | (tie > high) | self._loose)[space.discrete].any():
                self._ties.append(tie)
                self.undetermined |= beyond

    @classmethod
    def of_likelihood(
        cls, objective: Objective, state: State, jacobian: Jacobian | None, ties: Sequence[Array]
    ) -> Self:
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
        flat = (np.linalg.norm(root, axis=1) * typical_slope > _ANYTHING_GOES) | (touched == 0)
        flat &= space.continuous & (space.precision == 0)
        return cls(space, state.point, root, losses, flat, ties)

    @classmethod
    def total(cls, space: Space, point: Array) -> Self:
        """That of a fit which has shown nothing about its parameters."""
        chosen = np.flatnonzero(space.discrete).tolist()
        losses = {number: np.zeros(int(space.high[number]) + 1) for number in chosen}
        root = np.diag(BOUNDLESS * space.scale * space.continuous)
        return cls(space, point, root, losses, space.low < space.high)

    def ends(self, level: float) -> tuple[Array, Array]:
        """Wald's intervals, cut off at the bounds. For choices, the first and last plausible."""
        reach = ndtri(0.5 + level / 2) * self.errors
        low, high = self._space.clip(self._point - reach), self._space.clip(self._point + reach)
        for number, losses in self.losses.items():
            plausible = np.flatnonzero(losses <= ndtri(0.5 + level / 2) ** 2 / 2)
            low[number], high[number] = plausible[0], plausible[-1]
        low[self._loose], high[self._loose] = 0, self._space.high[self._loose]
        return np.min([low, *self._ties], axis=0), np.max([high, *self._ties], axis=0)

    def shifts(self, count: int, seed: int) -> Array:
        """Normal draws of the parameters' errors, whose mean and covariance are exactly right."""
        random, size = seeded(seed), self.root.shape[1]
        noise = random.standard_normal((-(-count // 2), size))
        if len(noise) > 4 * size:
            noise = noise @ np.linalg.inv(np.linalg.cholesky(noise.T @ noise / len(noise))).T
        return random.permutation(np.concatenate([noise, -noise]))[:count] @ self.root.T

    def points(self, count: int, seed: int) -> Array:
        """Plausible points. One past a limit is brought back along the likelihood's ridge."""
        space, random = self._space, seeded(seed + 1)
        shifts = self.shifts(count, seed)
        # Bounds alone already say about this much, however little the data does.
        box = np.where(space.bounded & space.continuous, 12 / (space.high - space.low) ** 2, 0)
        if space.size <= _MOST_PROJECTED and space.continuous.any():
            free = space.continuous
            precision = np.diag(space.discrete.astype(float))
            precision[np.ix_(free, free)] = linalg.pinvh((self.root @ self.root.T)[free][:, free])
            curvature = precision + np.diag(box + (BOUNDLESS * space.scale) ** -2)
            low, high = space.low - self._point, space.high - self._point
            for shift in shifts:
                if np.any((shift < low) | (shift > high)):
                    shift[:] = bounded_maximum(precision @ shift, curvature, low, high, free)
        points = space.clip(self._point + shifts)
        for number, losses in self.losses.items():
            points[:, number] = random.choice(len(losses), count, p=softmax(-losses))
        for number, tie in enumerate(self._ties, 1):
            points[number :: len(self._ties) + 1] = tie
        return points


def is_remote(space: Space, point: Array, other: Array) -> bool:
    """Whether most of many choices differ. If such points fit alike, so do countless others."""
    changed = np.sum((point != other)[space.discrete])
    return bool(changed > max(space.discrete.sum() / 2, _FEW_CHOICES))


def root_of_inverse(information: Array, scale: Array) -> Array:
    """Normalised first, so that what counts as flat does not depend on the parameters' units."""
    diagonal = np.diag(information)
    unit = np.where(diagonal > 0, diagonal, (BOUNDLESS * scale) ** -2) ** -0.5
    normalised = information * unit[:, None] * unit
    np.fill_diagonal(normalised, 1)
    eigenvalues, directions = np.linalg.eigh(normalised)
    return unit[:, None] * directions / np.sqrt(np.maximum(eigenvalues, _FLAT))


def _group_inflation(objective: Objective, state: State, jacobian: Jacobian, root: Array) -> Array:
    """Widens the covariance to the sandwich estimate, if a group's rows clearly err together."""
    groups = np.tile(objective.sample.groups, objective.likelihood.width)
    count, unchanged = len(np.unique(groups)), np.eye(root.shape[1])
    if not _FEWEST_GROUPS <= count < len(objective.sample):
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
