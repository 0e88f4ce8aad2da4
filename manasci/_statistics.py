"""Two pieces of statistics that several packages need: folds, and the score test."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import chdtrc

from manasci._numbers import Array

FOLDS = 5

_ROUNDING_ERROR = 1e-12  # As a share of the greatest information in any direction.


def deal_folds(
    groups: Array,
    random: np.random.RandomState | np.random.Generator | None = None,
    folds: int = FOLDS,
) -> Array:
    """Deal groups of rows into folds like cards, so that a group is always held out whole.

    Args:
        groups: Each row's group, numbered from 0.
        random: What shuffles the groups first. Without it, they are dealt in order.
        folds: How many folds to make.

    Returns:
        Each row's fold, numbered from 0.

    >>> deal_folds(np.array([0, 0, 1, 2, 2]), folds=2).tolist()
    [0, 0, 1, 0, 0]
    """
    if random is not None:
        groups = random.permutation(groups.max() + 1)[groups]
    return groups % folds


def score_and_information(columns: Any, residual: Array, variance: Array) -> tuple[Array, Array]:
    """The slope and the curvature of the log-likelihood, for terms that a model does not have.

    Args:
        columns: A dense or sparse array, with a column for each term of the log-odds.
        residual: Each row's result, less the chance that the model gave it.
        variance: The variance of each residual, if the model is right.
    """
    information = columns.T @ (columns * variance[:, None])
    return residual @ columns, sparse.csr_array(information, dtype=float).toarray()


def score_test(score: Array, information: Array, *, ridge: float = 0, least: float = 0) -> float:
    """The p-value of Rao's score test, which asks whether new terms would improve a model.

    A score is far from normal where the rows say little. Either option guards against that.

    Args:
        score: The slope of the log-likelihood in each new term.
        information: The covariance of the score.
        ridge: This is added to the information in every direction.
        least: Directions with no more information than this are not tested.
    """
    sizes, directions = np.linalg.eigh(information)
    tested = sizes > max(least, _ROUNDING_ERROR * sizes.max(initial=0))
    statistic = ((score @ directions)[tested] ** 2 / (sizes[tested] + ridge)).sum()
    return float(chdtrc(tested.sum(), statistic)) if tested.any() else 1.0
