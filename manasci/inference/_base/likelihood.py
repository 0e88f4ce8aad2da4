"""The two kinds of outcome: a win, and a pair of scores.

Both are exponential families. With the link eta(mean) and the jacobian J = d eta / d numbers, the
score is J'(observed - mean) and the Fisher information is J' diag(variance) J.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, gammaln, logit

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.inference._base.sample import Sample

_TINY = 1e-12  # No outcome is called impossible, so that every log-likelihood is finite.
_ROUNDING = 1e-6


class Bernoulli:
    """The model gives the chance that A wins each row."""

    width = 1
    wanted = "a chance from 0 to 1 for each row"

    def link(self, mean: Array) -> Array:
        return logit(mean)

    def inverse_link(self, link: Array) -> Array:
        return expit(link)

    def observed(self, sample: Sample) -> Array:
        return sample.won

    def flat(self, result: Any) -> Any:
        return result

    def allows(self, mean: Array) -> Array:
        return (mean >= -_ROUNDING) & (mean <= 1 + _ROUNDING)

    def inside(self, mean: Array) -> Array:
        return np.clip(mean, _TINY, 1 - _TINY)

    def variance(self, mean: Array) -> Array:
        return mean * (1 - mean)

    def log_likelihoods(self, observed: Array, mean: Array) -> Array:
        return observed * np.log(mean) + (1 - observed) * np.log1p(-mean)

    def results(self, mean: Array) -> tuple[Array, Array]:
        """The chances that A wins, and of a draw."""
        return mean, np.zeros_like(mean)


@dataclass(frozen=True)
class Poisson:
    """The model gives each side's mean score. Flat arrays hold all of A's, then all of B's."""

    scores: Callable[[Any], Any] | tuple[str, str]

    width = 2
    wanted = "a pair of arrays, each with a mean score of 0 or more for each row"

    def link(self, mean: Array) -> Array:
        return np.log(mean)

    def inverse_link(self, link: Array) -> Array:
        return np.exp(link)

    def observed(self, sample: Sample) -> Array:
        try:
            found = (
                self.scores(sample.rows) if callable(self.scores) else sample.rows[[*self.scores]]
            )
            scores = np.asarray(found, dtype=float)
        except (KeyError, ValueError) as error:
            raise InputError(f"The scores could not be read from the rows: {error}.") from error
        if scores.shape != (len(sample), 2) or not np.all(np.isfinite(scores) & (scores >= 0)):
            raise InputError("The scores must be two columns of numbers, 0 or more, with no gaps.")
        return scores.T.ravel()

    def flat(self, result: Any) -> Any:
        return np.concatenate([np.ravel(side) for side in result])

    def allows(self, mean: Array) -> Array:
        return (mean >= 0) & (mean < np.inf)

    def inside(self, mean: Array) -> Array:
        return np.maximum(mean, _TINY)

    def variance(self, mean: Array) -> Array:
        return mean

    def log_likelihoods(self, observed: Array, mean: Array) -> Array:
        return observed * np.log(mean) - mean - gammaln(observed + 1)

    def results(self, mean: Array) -> tuple[Array, Array]:
        """The chances that A wins, and of a draw. The last axis is the flat one."""
        from scipy.stats import skellam  # Slow to import, and only this needs it.

        a, b = np.split(np.clip(mean, 1e-9, 1e6), 2, axis=-1)
        return skellam.sf(0, a, b), skellam.pmf(0, a, b)


Likelihood = Bernoulli | Poisson


def expected_result(likelihood: Likelihood, mean: Array) -> Array:
    """A's chance of winning, with a draw counting half."""
    wins, draws = likelihood.results(mean)
    return wins + draws / 2


def win_log_likelihoods(won: Array, predicted: Array) -> Array:
    """The common measure on which every kind of model is compared."""
    likelihood = Bernoulli()
    return likelihood.log_likelihoods(won, likelihood.inside(predicted))
