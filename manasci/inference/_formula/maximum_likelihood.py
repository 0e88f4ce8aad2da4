"""Fitting a model whose chances are exact."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.inference._formula import validation
from manasci.inference._base.estimate import NOT_CONVERGED, Estimate
from manasci.inference._base.likelihood import expected_result
from manasci.inference._base.monitor import Monitor
from manasci.inference._formula.objective import Objective, State
from manasci.inference._base.predictions import Predictions
from manasci.inference._formula.predictor import Predictor, scaled_rows
from manasci.inference._base.sample import Sample
from manasci.inference._formula.scoring import Optimum
from manasci.inference._formula.search import ROUGH, SAME_OPTIMUM, Search, screening_size
from manasci.inference._base.space import Values
from manasci.inference._base.specification import Specification
from manasci.inference._base.uncertainty import TIED, Uncertainty
from manasci.inference._base.units import rescaled

_FEW_PARAMETERS = 12
_NEARLY_CERTAIN = 1e-3


@dataclass(frozen=True)
class Plan:
    """How hard to search. Only `compare` and cross-validation change the later fields."""

    start: Values | None = None
    seed: int = 0
    rough: bool = False
    restart: bool = True
    exact: bool = True  # Whether the last Jacobian is the model's own, and not its approximation's.
    to_beat: float = -np.inf
    is_near: bool = True  # Whether the start already suits these rows.
    screening: bool = False  # Whether the approximation takes the model's place throughout.
    walk: bool = True  # Whether parameters that jump may leave their start.


def maximum_likelihood(
    model: Specification, sample: Sample, monitor: Monitor, plan: Plan
) -> "LikelihoodEstimate":
    """Look for the optimum on a part of the rows if the start may be far, then on them all."""
    point, size = model._space.point(plan.start or {}), screening_size(model._space.size)
    is_short, cold, ends = len(sample) < 2 * size, not plan.start, list[State]()
    exact, objectives = plan.exact and not plan.rough, []
    with monitor.watching():
        if not model._approximation and plan.restart:
            trial = sample if is_short or model._restarts == 0 else sample.part(size)
            model = _tried_out(Objective(model, trial, monitor), point)
        search = Search(Objective(model, sample, monitor, screening=plan.screening), plan.to_beat)
        objectives.append(search.objective)
        if (plan.restart and model._restarts != 0) or (cold and model._approximation):
            scout = search if is_short else Search(Objective(model, sample.part(size), monitor))
            objectives.append(scout.objective)
            if plan.restart and scout.may_have_several_optima():
                ends = scout.restarts(point, plan.seed)
                point, cold = ends[0].point, False
            elif cold and scout is not search:
                point, cold = scout.maximise(point, ROUGH, cold=True).state.point, False
        tolerance = ROUGH if plan.rough else model._tolerance
        if model._approximation and not exact:
            tolerance = max(tolerance, ROUGH / 2)  # Its Jacobian cannot lead any closer.
        # From a start that suited other rows, the approximation saves an exact pass over these.
        cold = cold or not (plan.is_near or plan.screening or model._space.jumps.any())
        held = None if plan.walk else model._space.jumps
        optimum = search.maximise(point, tolerance, held=held, exact=exact, cold=cold)
    if monitor.stopped:
        point = next((each.best.point for each in objectives if each.best), point)
        return _restored(model, sample, point, {"unfinished": True, "is_void": True})
    search.to_beat = -np.inf
    found = LikelihoodEstimate(search, optimum, exact)
    found.gaps = tuple(ends[0].value - end.value for end in ends)
    if model._space.discrete.any():
        least = optimum.state.value - TIED
        found.ties = [e.point for e in ends if search.objective.attempt(e.point).value > least]
    return found


def _tried_out(objective: Objective, point: Array) -> Specification:
    """Refuse a function that is random, and find scales that suit the rows."""
    start, link = objective.at(point), objective.likelihood.link
    if not np.allclose(start.mean, objective.at(point).mean, rtol=1e-5, atol=1e-9):
        raise InputError(
            f"{objective.model.name} gave two different chances for the same row. If it plays the "
            "game, make it a Model.from_simulator, which allows for that noise."
        )

    def effect(shift: Array) -> float:
        for signed in (shift, -shift):
            moved = objective.attempt(objective.space.clip(point + signed))
            if moved.value > -np.inf and np.any(moved.point != point):
                change = np.abs(link(moved.mean) - link(start.mean))
                return float(change.sum() / max(np.count_nonzero(change), 1))
        return np.inf

    return rescaled(objective.model, effect)


class LikelihoodEstimate(Estimate):
    def __init__(self, search: Search, optimum: Optimum, exact: bool) -> None:
        self._search, self._exact = search, exact
        self.objective, self.state = search.objective, optimum.state
        self.model, self.sample, self.point = (
            search.model,
            self.objective.sample,
            optimum.state.point,
        )
        self._jacobian = optimum.jacobian  # Those of any parameter that jumps are missing.
        if not optimum.converged:
            self.doubts = (NOT_CONVERGED,)

    @property
    def log_likelihood(self) -> float:
        return self.objective.log_likelihood(self.state.mean)

    @cached_property
    def fitted(self) -> Predictions:
        chances = expected_result(self.model._likelihood, self.state.mean)
        return Predictions.exact(chances, self.sample.won)

    @cached_property
    def held_out(self) -> Predictions:
        is_discrete = self.model._space.discrete.any()
        if self.model._approximation and not is_discrete and not self.is_void:
            chances = validation.by_one_step(
                self.objective, self.state, self._jacobian, self._exact
            )
            return Predictions.exact(chances, self.sample.won)
        # The choice among several optima must not be made with the held-out rows in view.
        afresh = max(self.gaps, default=0) > SAME_OPTIMUM and not is_discrete
        plan = Plan(None if afresh else self.model._space.values(self.point), restart=afresh)

        def predict(sample: Sample, rows: Any) -> Array:
            refitted = maximum_likelihood(self.model, sample, Monitor(), plan)
            return expected_result(self.model._likelihood, refitted.mean(rows))

        return Predictions.exact(validation.by_refitting(predict, self.sample), self.sample.won)

    @cached_property
    def uncertainty(self) -> Uncertainty:
        space, jacobian = self.model._space, self._jacobian
        if self.is_void:
            return Uncertainty.total(space, self.point)
        if (jacobian is None or space.jumps.any()) and space.continuous.any():
            jacobian = self._search.jacobian(self.state, exact=self._exact)
        return Uncertainty.of_likelihood(self.objective, self.state, jacobian, self.ties)

    def mean(self, rows: Any) -> Array:
        return Predictor(self.model, rows).mean(self.point)

    def mean_draws(self, rows: Any, count: int, seed: int) -> Array:
        space, likelihood, uncertainty = self.model._space, self.model._likelihood, self.uncertainty
        predictor = Predictor(self.model, rows)
        # A straight step along a curved ridge of equally good points leaves the ridge, so where
        # there may be one, the log-odds are taken to be linear in the parameters: the delta method.
        has_ridge = space.size > _FEW_PARAMETERS or np.any(
            uncertainty.undetermined & ~space.bounded
        )
        if has_ridge and not space.discrete.any():
            mean = predictor.mean(self.point)
            if self.model._approximation:  # Any given Jacobian may be only approximate too.
                jacobian = predictor.differences(
                    self.point, mean, space.continuous, approximate=False
                )
                # Where a chance is about to vanish, its log-odds are far from linear.
                damping = np.minimum(likelihood.variance(mean) / _NEARLY_CERTAIN, 1)
                jacobian = scaled_rows(jacobian, damping)
            else:
                jacobian = predictor.jacobian(self.point, mean, space.continuous)
            links = likelihood.link(mean) + (jacobian @ uncertainty.shifts(count, seed).T).T
            return likelihood.inverse_link(links.clip(-30, 30))
        distinct, copies = np.unique(uncertainty.points(count, seed), axis=0, return_inverse=True)
        return np.array([predictor.mean(each) for each in distinct])[copies.ravel()]

    def profile(self, held: Array, starts: Sequence[Array]) -> Array:
        values, search = [], self._search
        anchor, tolerance = search.anchor, min(2 * self.model._tolerance, ROUGH)
        for start in starts:
            if self.objective.attempt(start).value == -np.inf:
                start = np.where(held, start, self.point)
            values.append(search.maximise(start, tolerance, held=held, exact=True).state.value)
            search.anchor = anchor
        return max([self.state.value, *values]) - np.array(values)

    def on(self, sample: Sample) -> Self:
        kept = {name: getattr(self, name) for name in _KEPT}
        return _restored(self.model, sample, self.point, kept)

    def __reduce__(self) -> tuple[Any, ...]:
        """Stores the rows and the point, and none of the large arrays that follow from them."""
        kept = {name: getattr(self, name) for name in _KEPT}
        return _restored, (self.model, self.sample, self.point, kept)


_KEPT = "doubts", "unfinished", "is_void", "gaps", "ties", "_exact"


def _restored(model: Specification, sample: Sample, point: Array, kept: dict[str, Any]) -> Any:
    search = Search(Objective(model, sample))
    found = LikelihoodEstimate(search, Optimum(search.objective.at(point), True), True)
    vars(found).update(kept)
    return found
