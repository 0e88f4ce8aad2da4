"""Fitting a model whose chances are exact."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.inference._base.estimate import NOT_CONVERGED, Estimate
from manasci.inference._base.likelihood import expected_result
from manasci.inference._base.monitor import Monitor
from manasci.inference._base.predictions import Predictions
from manasci.inference._base.sample import Sample
from manasci.inference._base.specification import Specification
from manasci.inference._base.uncertainty import TIED, Uncertainty
from manasci.inference._base.units import rescaled
from manasci.inference._formula import validation
from manasci.inference._formula.information import uncertainty_at
from manasci.inference._formula.objective import Objective, State
from manasci.inference._formula.plan import Origin, Plan, Precision
from manasci.inference._formula.predictor import Predictor, scaled_rows
from manasci.inference._formula.scoring import Optimum
from manasci.inference._formula.search import Search, screening_size
from manasci.inference._tuning import MOST_WITHOUT_RIDGES, NEARLY_CERTAIN, ROUGH, SAME_OPTIMUM


def maximum_likelihood(
    model: Specification, sample: Sample, monitor: Monitor, plan: Plan
) -> "LikelihoodEstimate":
    """Fit a formula. If the search is cut short, the estimate is the best point so far."""
    point = model._space.point(plan.start or {})
    size = screening_size(model._space.size)
    part = sample if len(sample) < 2 * size else sample.part(size)
    may_restart = plan.rows_explored < size
    searches: list[Search] = []
    with monitor.watching():
        # 1. Check the function, and give each parameter a scale that suits the rows.
        if may_restart and not model._approximation:
            trial = sample if model._restarts == 0 else part
            model = _tried_out(Objective(model, trial, monitor), point)
        screening = plan.precision == Precision.SCREENING
        search = Search(Objective(model, sample, monitor, screening=screening), plan.to_beat)
        scout = search if part is sample else Search(Objective(model, part, monitor))
        searches += [search, scout]

        # 2. Find the neighbourhood of the best optimum, on a part of the rows if they are many.
        ends, cold = list[State](), not plan.start
        if may_restart and scout.may_have_several_optima():
            ends = scout.restarts(point, plan.seed)
            point, cold = ends[0].point, False
        elif cold and scout is not search and (model._approximation or _restarts(model, plan)):
            point, cold = scout.maximise(point, ROUGH, cold=True).state.point, False

        # 3. Climb to the optimum on all of the rows.
        optimum = _climb(search, point, plan, cold)
    if monitor.stopped:
        point = next((s.objective.best.point for s in searches if s.objective.best), point)
        return _restored(model, sample, point, {"unfinished": True, "is_void": True})
    return LikelihoodEstimate.at_end_of(search, optimum, plan, ends)


def _restarts(model: Specification, plan: Plan) -> bool:
    """Whether both the model and the plan allow random restarts."""
    return model._restarts != 0 and plan.rows_explored < screening_size(model._space.size)


def _climb(search: Search, point: Array, plan: Plan, cold: bool) -> Optimum:
    """The last search of a fit. `cold` says that the point may be far from the optimum."""
    model, jumps, precision = search.model, search.space.jumps, plan.precision
    tolerance = ROUGH if precision.is_rough else model._tolerance
    if model._approximation and precision != Precision.FULL:
        tolerance = max(tolerance, ROUGH / 2)  # Its Jacobian cannot lead any closer.
    # From a start that suited other rows, the approximation saves an exact pass over these.
    if plan.origin == Origin.FEWER_ROWS and precision != Precision.SCREENING and not jumps.any():
        cold = True
    # A relative has already walked the parameters that jump, and a rough fit can trust it.
    held = jumps if plan.origin == Origin.RELATIVE and precision.is_rough else None
    exact = precision == Precision.FULL
    return search.maximise(point, tolerance, held=held, exact=exact, cold=cold)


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
    """The estimate of a formula. `exact` says whether its last Jacobian was the model's own."""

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

    @classmethod
    def at_end_of(cls, search: Search, optimum: Optimum, plan: Plan, ends: list[State]) -> Self:
        """The estimate of a finished search, whose restarts ended at `ends`, best first."""
        search.to_beat = -np.inf
        found = cls(search, optimum, exact=plan.precision == Precision.FULL)
        found.methods = tuple(dict.fromkeys(search.methods))
        found.gaps = tuple(ends[0].value - end.value for end in ends)
        if search.space.discrete.any():
            least = optimum.state.value - TIED
            found.ties = [e.point for e in ends if search.objective.attempt(e.point).value > least]
        return found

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
        plan = (
            Plan() if afresh else Plan(self.model._space.values(self.point), rows_explored=np.inf)
        )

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
        return uncertainty_at(self.objective, self.state, jacobian, self.ties)

    def mean(self, rows: Any) -> Array:
        return Predictor(self.model, rows).mean(self.point)

    def mean_draws(self, rows: Any, count: int, seed: int) -> Array:
        space, likelihood, uncertainty = self.model._space, self.model._likelihood, self.uncertainty
        predictor = Predictor(self.model, rows)
        # A straight step along a curved ridge of equally good points leaves the ridge, so where
        # there may be one, the log-odds are taken to be linear in the parameters: the delta method.
        has_ridge = space.size > MOST_WITHOUT_RIDGES or np.any(
            uncertainty.undetermined & ~space.bounded
        )
        if has_ridge and not space.discrete.any():
            mean = predictor.mean(self.point)
            if self.model._approximation:  # Any given Jacobian may be only approximate too.
                jacobian = predictor.differences(
                    self.point, mean, space.continuous, approximate=False
                )
                # Where a chance is about to vanish, its log-odds are far from linear.
                damping = np.minimum(likelihood.variance(mean) / NEARLY_CERTAIN, 1)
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


_KEPT = "doubts", "unfinished", "is_void", "gaps", "ties", "methods", "_exact"


def _restored(model: Specification, sample: Sample, point: Array, kept: dict[str, Any]) -> Any:
    """An estimate at a known point, with no search. `kept` holds values for its attributes."""
    search = Search(Objective(model, sample))
    found = LikelihoodEstimate(search, Optimum(search.objective.at(point), True), True)
    vars(found).update(kept)
    return found
