"""Searching a formula's whole numbers and categories: on a grid, or by coordinate search."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, product

import numpy as np

from manasci._numbers import Array
from manasci.inference._base.space import Space
from manasci.inference._formula.objective import Objective, State
from manasci.inference._tuning import MOST_CHOICES_TRIED, MOST_REFITTED_CHOICES

_MOST_SWEEPS = 200

Move = dict[int, float]
"""New values for some parameters, by their places in the point."""


class ChoiceSearch:
    """Changes the `chosen` parameters while that helps. `refit` tunes the continuous ones."""

    def __init__(
        self, objective: Objective, state: State, chosen: Array, refit: Callable[[State], State]
    ) -> None:
        self._objective, self._space, self._refit = objective, objective.space, refit
        self._places = np.flatnonzero(chosen).tolist()
        self._ordered = chosen & self._space.ordered
        # With few choices, each is judged at its own best continuous parameters. With many, the two
        # kinds take turns.
        self._refits_each = len(self._places) <= MOST_REFITTED_CHOICES
        self._best = refit(state)
        self._seen = {tuple(self._best.point[self._places])}

    def on_a_grid(self) -> State:
        """Try every combination of the choices."""
        grid = product(*(range(int(high) + 1) for high in self._space.high[self._places]))
        self._improves(dict(zip(self._places, corner, strict=True)) for corner in grid)
        return self._best

    def by_coordinates(self) -> State:
        """Try small moves, and larger ones only when no small one helps."""
        for _ in range(_MOST_SWEEPS):
            if not any(self._improves(kind()) for kind in (self._steps, self._ridges, self._leaps)):
                break
            self._best = self._refit(self._best)
        return self._best

    def _improves(self, moves: Iterable[Move]) -> bool:
        """Make each move that helps, and say whether any did."""
        before = self._best
        for move in moves:
            point = self._best.point.copy()
            point[list(move)] = list(move.values())
            point = self._space.clip(point)
            if (choices := tuple(point[self._places])) in self._seen:
                continue
            self._seen.add(choices)
            tried = self._objective.attempt(point)
            if self._refits_each and tried.value > -np.inf:
                tried = self._refit(tried)
            if tried.value > self._best.value:
                self._best = tried
        return self._best is not before

    def _steps(self) -> Iterator[Move]:
        """One whole number goes up or down by one."""
        for place, shift in product(np.flatnonzero(self._ordered).tolist(), (1, -1)):
            yield self._shifted([place], [shift])

    def _ridges(self) -> Iterator[Move]:
        """Several whole numbers move together, where a change of any one alone would lose."""
        space, ordered = self._space, self._ordered
        arrays = [np.arange(space.size)[place][ordered[place]] for place in space.slices.values()]
        for places, shift in product([*arrays, np.flatnonzero(ordered)], (1, -1, 2, -2)):
            yield self._shifted(places, [shift] * len(places))
            # Stats often matter by their ratios, so also stretch them all by one factor.
            factor = 1.25**shift
            yield {i: np.rint((self._best.point[i] + 1) * factor) - 1 for i in places}
        if self._refits_each:
            for pair in combinations(np.flatnonzero(ordered).tolist(), 2):
                for shifts in product((1, -1, 2, -2), repeat=2):
                    yield self._shifted(pair, shifts)

    def _leaps(self) -> Iterator[Move]:
        """One parameter takes any of its other values."""
        for place in self._places:
            yield from ({place: choice} for choice in choices_to_try(self._space, place))

    def _shifted(self, places: Iterable[int], shifts: Iterable[int]) -> Move:
        return {i: self._best.point[i] + shift for i, shift in zip(places, shifts, strict=False)}


def choices_to_try(space: Space, number: int) -> Array:
    """Every choice of one parameter, or evenly spaced ones from a long range."""
    count = int(space.high[number]) + 1
    if space.ordered[number] and count > MOST_CHOICES_TRIED:
        return np.linspace(0, count - 1, MOST_CHOICES_TRIED).round()
    return np.arange(count, dtype=float)
