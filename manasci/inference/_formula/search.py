"""Finding a formula's best parameters: running the methods in turn, and starting again."""

import numpy as np

from manasci._numbers import Array, seeded
from manasci.inference._formula.choices import ChoiceSearch
from manasci.inference._formula.jumps import cross_jumps
from manasci.inference._formula.objective import Objective, State
from manasci.inference._formula.predictor import Jacobian, dense
from manasci.inference._formula.scoring import (
    JacobianRule,
    Optimum,
    fisher_scoring,
)
from manasci.inference._methods import (
    FOR_CHOICES,
    FOR_CONTINUOUS,
    Problem,
    SearchMethod,
    methods_for,
)
from manasci.inference._tuning import (
    ENOUGH_SIGHTINGS,
    FAR_BEHIND,
    FEW_TO_SEARCH,
    FEWEST_RESTARTS,
    MOST_RESTARTS,
    POOR_APPROXIMATION,
    ROUGH,
    SAME_OPTIMUM,
    SHARE_OF_DEFICIT,
    STARTS_SCREENED,
)


class Search:
    """Maximises one objective. `methods` lists the methods that it has used so far."""

    def __init__(self, objective: Objective, to_beat: float = -np.inf) -> None:
        self.objective, self.space, self.model = objective, objective.space, objective.model
        self.to_beat = to_beat
        self.methods: list[SearchMethod] = []
        # Where the exact Jacobian was last taken, and what it added to the approximate one.
        self.anchor: tuple[Array, Jacobian] | None = None

    def maximise(
        self,
        point: Array,
        tolerance: float,
        *,
        held: Array | None = None,
        exact: bool = False,
        cold: bool = False,
    ) -> Optimum:
        """Climb from a point to an optimum.

        Args:
            point: Where to start.
            tolerance: Stop when a further step would gain less log-likelihood than this.
            held: Which parameters must stay as they are.
            exact: Whether to end on the model's own Jacobian, and not on its approximation's.
            cold: Whether the start may be far away. If so, any approximation is climbed first.
        """
        objective, space = self.objective, self.space
        movable = np.ones(space.size, dtype=bool) if held is None else ~held
        free = movable & space.continuous
        if cold and self.model._approximation:
            point = self._score(
                objective.at(point, approximate=True), free, ROUGH, approximate=True
            ).state.point
        state = objective.at(point)
        if (chosen := movable & space.discrete).any():
            state = self._choose(state, chosen, free)
        if (jumping := free & space.jumps).any():
            self.methods.append(SearchMethod.WALK)
            enough = max(ROUGH / 2, (self.to_beat - state.value) * SHARE_OF_DEFICIT)
            jacobian = self._jacobian_rule(free, exact=False)
            state, free = cross_jumps(objective, state, jacobian, free, enough), free & ~jumping
        return self._tune(state, free, tolerance, exact)

    def restarts(self, point: Array, seed: int) -> list[State]:
        """The ends of rough searches from `point` and from random starts, best first."""
        asked, random = self.model._restarts, seeded(seed)
        most = MOST_RESTARTS if asked is None else asked
        ends = [self.maximise(point, ROUGH / 5, cold=True).state]
        for done in range(most):
            sightings = sum(end.value > ends[0].value - SAME_OPTIMUM for end in ends)
            if asked is None and done >= FEWEST_RESTARTS and sightings >= ENOUGH_SIGHTINGS:
                break
            count = STARTS_SCREENED if self.space.size <= FEW_TO_SEARCH else 1
            starts = [self.objective.attempt(self.space.random_point(random)) for _ in range(count)]
            start = max(starts, key=lambda state: state.value)
            if start.value > -np.inf:
                ends.append(self.maximise(start.point, ROUGH / 5, cold=True).state)
                ends.sort(key=lambda state: -state.value)
        return ends

    def may_have_several_optima(self) -> bool:
        space = self.space
        if self.model._restarts is not None or not space.size:
            return bool(self.model._restarts and space.size)
        if space.discrete.all() and Problem(space, space.discrete).fits_a_grid:
            return False
        return bool(space.discrete.any()) or not self._is_linear()

    def jacobian(self, state: State, *, exact: bool) -> Jacobian:
        return self._jacobian_rule(self.space.continuous, exact)(state)

    def _is_linear(self) -> bool:
        """Whether the link is linear in the parameters, which makes the likelihood concave."""
        space, random = self.space, seeded(0)
        ends = [space.start + (space.random_point(random) - space.start) / 4 for _ in range(2)]
        states = [self.objective.attempt(point) for point in (*ends, (ends[0] + ends[1]) / 2)]
        if any(state.value == -np.inf for state in states):
            return False
        one, other, middle = (self.objective.likelihood.link(state.mean) for state in states)
        inside = np.maximum(np.abs(one), np.abs(other)) < 15  # Beyond, rounding bends the link.
        return bool(inside.any()) and np.abs((one + other) / 2 - middle)[inside].max() < 1e-6

    def _is_traceable(self) -> bool:
        model = self.model
        if model._traceable is None and not (model._jacobian or model._approximation):
            from manasci.inference._formula.autodiff import can_trace

            model._traceable = can_trace(self.objective)
        return bool(model._traceable)

    def _choose(self, state: State, chosen: Array, free: Array) -> State:
        """Maximise over the `chosen` parameters, with the `free` continuous ones following."""
        (method,) = methods_for(Problem(self.space, chosen), FOR_CHOICES)
        self.methods.append(method)
        search = ChoiceSearch(
            self.objective, state, chosen, lambda start: self._tune(start, free, ROUGH).state
        )
        return search.on_a_grid() if method == SearchMethod.GRID else search.by_coordinates()

    def _tune(self, state: State, free: Array, tolerance: float, exact: bool = False) -> Optimum:
        """Maximise over the continuous parameters alone."""
        optimum = Optimum(state, converged=not free.any())
        problem = Problem(self.space, free, is_traceable=self._is_traceable)
        for method in methods_for(problem, FOR_CONTINUOUS):
            if optimum.converged:
                break
            self.methods.append(method)
            if method == SearchMethod.LBFGS:
                from manasci.inference._formula.autodiff import lbfgs

                optimum = lbfgs(self.objective, optimum.state, free, tolerance)
            else:
                optimum = self._score_in_stages(optimum.state, free, tolerance, exact)
        return optimum

    def _score_in_stages(self, state: State, free: Array, tolerance: float, exact: bool) -> Optimum:
        """Fisher scoring on any approximation's Jacobian, and then on the exact one if need be."""
        if not self.model._approximation:
            return self._score(state, free, tolerance)
        if not (exact and self.anchor):
            optimum = self._score(state, free, max(tolerance, ROUGH) if exact else tolerance)
            is_misled = optimum.gain > POOR_APPROXIMATION and not self.objective.screening
            if not exact and not (
                is_misled and not optimum.converged and self._is_in_the_running(optimum)
            ):
                return optimum
            state = optimum.state
        return self._score(state, free, tolerance, exact=True)

    def _score(
        self,
        state: State,
        free: Array,
        tolerance: float,
        *,
        exact: bool = False,
        approximate: bool = False,
    ) -> Optimum:
        jacobian = self._jacobian_rule(free, exact)
        return fisher_scoring(
            self.objective,
            state,
            jacobian,
            free,
            tolerance,
            approximate=approximate,
            to_beat=self.to_beat,
        )

    def _jacobian_rule(self, free: Array, exact: bool) -> JacobianRule:
        predictor, space = self.objective.predictor, self.space

        def plain(state: State) -> Jacobian:
            return predictor.jacobian(state.point, state.mean, free)

        if not self.model._approximation or self.model._jacobian:
            return plain
        if not exact:
            return lambda state: predictor.approximate_jacobian(state.point, free)

        def corrected(state: State) -> Jacobian:
            """Near the anchor, the approximation only has to say how the exact Jacobian changes."""
            rough = dense(predictor.approximate_jacobian(state.point, space.continuous))
            if not self.anchor or np.any(np.abs(state.point - self.anchor[0]) > space.scale / 4):
                jacobian = predictor.jacobian(state.point, state.mean, space.continuous)
                self.anchor = state.point, (dense(jacobian) - rough).astype(np.float32)
            return rough + self.anchor[1]

        return corrected

    def _is_in_the_running(self, optimum: Optimum) -> bool:
        return optimum.state.value > self.to_beat - FAR_BEHIND


def screening_size(numbers: int) -> int:
    """Enough rows to tell one optimum from another, so that restarts need not use them all."""
    return max(5000, 100 * numbers)
