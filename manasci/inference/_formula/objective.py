"""The penalised log-likelihood of one model on one sample."""

from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from manasci._numbers import Array
from manasci.inference._base.monitor import Monitor
from manasci.inference._base.sample import Sample
from manasci.inference._base.specification import Specification
from manasci.inference._formula.predictor import Jacobian, OutOfRange, Predictor, dense, scaled_rows


@dataclass(frozen=True, eq=False)
class State:
    """A point, the means there, and the log-likelihood plus the log prior."""

    point: Array
    mean: Array
    value: float


class Objective:
    """The function that a search maximises: the log-likelihood plus the log prior.

    With `screening`, the model's approximation takes the model's place throughout.
    """

    def __init__(
        self,
        model: Specification,
        sample: Sample,
        monitor: Monitor | None = None,
        *,
        screening: bool = False,
    ) -> None:
        self.model, self.sample, self.screening = model, sample, screening
        self.space, self.likelihood = model._space, model._likelihood
        self.predictor = Predictor(model, sample.rows, monitor)
        self.observed = self.likelihood.observed(sample)
        self.weights = np.tile(sample.weights, self.likelihood.width)
        self._correction: Array | None = None
        self.best: State | None = None  # For a search that is cut short.

    def stand_in(self, state: State) -> Self:
        """A cheap objective that agrees with this one at the state, if the model has one."""
        if not self.model._approximation or self.screening:
            return self
        link, guide = self.likelihood.link, copy(self)
        rough = self.predictor.mean(state.point, approximate=True)
        guide._correction = link(state.mean) - link(rough)
        return guide

    def at(self, point: Array, *, approximate: bool = False) -> State:
        likelihood, correction = self.likelihood, self._correction
        approximate = approximate or self.screening or correction is not None
        mean = self.predictor.mean(point, approximate=approximate)
        if correction is not None:
            mean = likelihood.inside(likelihood.inverse_link(likelihood.link(mean) + correction))
        return self.noted(
            State(point, mean, self.log_likelihood(mean) + self.space.log_prior(point))
        )

    def noted(self, state: State) -> State:
        """Remember the state and report it, if it is the best so far."""
        if self.best is None or state.value > self.best.value:
            self.best = state
            if self.likelihood.width == 1:
                self.predictor.monitor.report(self.model.name, -state.value / self.weights.sum())
            else:
                self.predictor.monitor.say(f"{self.model.name}: log-likelihood {state.value:,.1f}")
        return state

    def attempt(self, point: Array, *, approximate: bool = False) -> State:
        """As `at`, but a point where the function gives no chances is just infinitely bad."""
        try:
            return self.at(point, approximate=approximate)
        except OutOfRange:
            return State(point, np.empty(0), -np.inf)

    def approximation_loss(self, state: State) -> float:
        """The log-likelihood that a row is expected to lose if the approximation stands in."""
        rough = self.predictor.mean(state.point, approximate=True)
        terms = self.likelihood.log_likelihoods
        return float(np.mean(terms(state.mean, state.mean) - terms(state.mean, rough)))

    def log_likelihood(self, mean: Array) -> float:
        return float(self.weights @ self.likelihood.log_likelihoods(self.observed, mean))

    def gradient(self, state: State, jacobian: Jacobian, weights: Array | None = None) -> Array:
        residuals = (self.weights if weights is None else weights) * (self.observed - state.mean)
        from_prior = self.space.precision * (self.space.start - state.point)
        return jacobian.T @ residuals.astype(jacobian.dtype) + from_prior

    def quadratic(
        self, state: State, jacobian: Jacobian, kept: Array | None = None
    ) -> tuple[Array, Array]:
        """The gradient and the Fisher information, with the prior's, from the `kept` rows."""
        weights = self.weights
        if kept is not None:
            weights = weights * np.tile(kept, self.likelihood.width)
        rooted = scaled_rows(jacobian, np.sqrt(weights * self.likelihood.variance(state.mean)))
        information = dense(rooted.T @ rooted) + np.diag(self.space.precision)
        return self.gradient(state, jacobian, weights), information
