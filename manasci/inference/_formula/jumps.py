"""Numbers at whose whole values the likelihood may jump, which no gradient can find."""

import numpy as np

from manasci._numbers import Array
from manasci.inference._formula.objective import Objective, State
from manasci.inference._formula.scoring import JacobianRule, damped_step, fisher_scoring

_HALF = 0.5  # One value between two whole ones stands for them all.
_MOST_WALKS = 4


def cross_jumps(
    objective: Objective, state: State, jacobian_rule: JacobianRule, free: Array, enough: float
) -> State:
    """Walk those parameters over whole and half values, for as long as that gains `enough`."""
    space = objective.space
    jumping = free & space.jumps
    for _ in range(_MOST_WALKS):
        guide, origin = objective.stand_in(state), state
        values = state.point[jumping]
        is_settled = np.all((values % _HALF == 0) | space.on_limit(state.point)[jumping])
        if not is_settled:
            origin = fisher_scoring(guide, state, jacobian_rule, free, enough).state
        end = _walk(guide, origin, jacobian_rule, free)
        if is_settled and end.value < state.value + enough:
            break
        moved = objective.attempt(end.point)
        if moved.value == -np.inf or (is_settled and moved.value <= state.value):
            break
        state = moved
    return state


def _walk(guide: Objective, best: State, jacobian_rule: JacobianRule, free: Array) -> State:
    space, jacobian = guide.space, jacobian_rule(best)
    _, information = guide.quadratic(best, jacobian)

    def at(near: State, number: int, value: float) -> State:
        """That number at that value, with the smooth ones following by one scoring step."""
        point = near.point.copy()
        point[number] = value
        moved = guide.attempt(space.clip(point))
        if moved.value == -np.inf:
            return moved
        gradient = guide.gradient(moved, jacobian)
        step, _ = damped_step(guide, moved.point, gradient, information, 1, free & ~space.jumps)
        followed = guide.attempt(space.clip(moved.point + step))
        return followed if followed.value > moved.value else moved

    for number in np.flatnonzero(free & space.jumps).tolist():
        centre = round(best.point[number])
        leap = max(round(space.step[number]), 1)  # Over any small optima nearby.
        ends: dict[int, State] = {}
        while untried := [
            value
            for value in (centre, centre - 1, centre + 1, centre - leap, centre + leap)
            if value not in ends and space.low[number] - 1 < value < space.high[number] + 1
        ]:
            ends |= {value: at(best, number, value) for value in dict.fromkeys(untried)}
            centre = max(ends, key=lambda value: ends[value].value)
            best = ends[centre]
        between = [at(best, number, centre + shift) for shift in (-_HALF, _HALF)]
        best = max([best, *between], key=lambda end: end.value)
    return best
