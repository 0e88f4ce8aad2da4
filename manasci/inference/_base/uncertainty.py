"""How well a fit knows its parameters: the normal approximation, and the odds of other choices."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import linalg
from scipy.special import ndtri, softmax

from manasci._numbers import Array, seeded
from manasci.inference._base.bounded_step import bounded_maximum
from manasci.inference._base.space import Space
from manasci.inference._tuning import FEW_CHOICES, MOST_PROJECTED

_FLAT = 1e-9  # An eigenvalue of the normalised information under which a direction has none.
BOUNDLESS = 1e3  # In scales: the spread given to a parameter that changes no prediction.
TIED = 1.92  # The log-likelihood that is lost at the end of a 95% interval.


class Uncertainty:
    """What the data leaves open about a fit's parameters.

    Args:
        space: The parameters.
        point: Their estimates.
        root: A square root of the continuous parameters' covariance, which is `root @ root.T`.
        losses: For each parameter that has choices, the log-likelihood that each choice loses.
        flat: Which parameters have no effect that the data can see.
        ties: The ends of other starts, which have other choices and fit as well.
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
    def total(cls, space: Space, point: Array) -> Self:
        """Total uncertainty, for a fit that has shown nothing about its parameters."""
        chosen = np.flatnonzero(space.discrete).tolist()
        losses = {number: np.zeros(int(space.high[number]) + 1) for number in chosen}
        root = np.diag(BOUNDLESS * space.scale * space.continuous)
        return cls(space, point, root, losses, space.low < space.high)

    def ends(self, level: float) -> tuple[Array, Array]:
        """The low and high ends of Wald's intervals, cut off at the bounds.

        For a parameter with choices, the ends are its first and last plausible choices.
        """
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
        if space.size <= MOST_PROJECTED and space.continuous.any():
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
    """Whether two points differ in most of their choices, where there are many choices.

    If two such points fit equally well, then so do countless points between them.
    """
    changed = np.sum((point != other)[space.discrete])
    return bool(changed > max(space.discrete.sum() / 2, FEW_CHOICES))


def root_of_inverse(information: Array, scale: Array) -> Array:
    """A square root of the inverse of the information matrix, which may be singular.

    The matrix is normalised first, so that what counts as flat does not depend on any units.
    """
    diagonal = np.diag(information)
    unit = np.where(diagonal > 0, diagonal, (BOUNDLESS * scale) ** -2) ** -0.5
    normalised = information * unit[:, None] * unit
    np.fill_diagonal(normalised, 1)
    eigenvalues, directions = np.linalg.eigh(normalised)
    return unit[:, None] * directions / np.sqrt(np.maximum(eigenvalues, _FLAT))
