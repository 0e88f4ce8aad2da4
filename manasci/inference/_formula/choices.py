"""Coordinate search over whole numbers and categories."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, product

import numpy as np

from manasci._numbers import Array
from manasci.inference._formula.objective import Objective, State
from manasci.inference._base.space import Space

_SMALL_GRID = 100
_MOST_TRIED = 25  # Of one parameter's choices in one sweep.
_FEW_CHOSEN = 4
_MOST_SWEEPS = 200


def is_exhaustive(space: Space, chosen: Array) -> bool:
    return math.prod(int(high) + 1 for high in space.high[chosen]) <= _SMALL_GRID


def search_choices(
    objective: Objective, state: State, chosen: Array, refit: Callable[[State], State]
) -> State:
    """Change the `chosen` numbers while that helps. `refit` tunes the continuous ones."""
    space = objective.space
    numbers = np.flatnonzero(chosen).tolist()
    # With few choices, each is judged at its own best continuous parameters. With many, the two
    # kinds take turns.
    each_refitted = len(numbers) <= _FEW_CHOSEN
    best = refit(state)
    seen = {tuple(best.point[numbers])}

    def improved_by(moves: Iterable[dict[int, float]]) -> bool:
        nonlocal best
        before = best
        for move in moves:
            point = best.point.copy()
            point[list(move)] = list(move.values())
            point = space.clip(point)
            if tuple(point[numbers]) in seen:
                continue
            seen.add(tuple(point[numbers]))
            tried = objective.attempt(point)
            if each_refitted and tried.value > -np.inf:
                tried = refit(tried)
            if tried.value > best.value:
                best = tried
        return best is not before

    def shifted(places: Iterable[int], shifts: Iterable[int]) -> dict[int, float]:
        return {i: best.point[i] + shift for i, shift in zip(places, shifts, strict=False)}

    def steps() -> Iterator[dict[int, float]]:
        for number, shift in product(np.flatnonzero(chosen & space.ordered).tolist(), (1, -1)):
            yield shifted([number], [shift])

    def leaps() -> Iterator[dict[int, float]]:
        for number in numbers:
            yield from ({number: choice} for choice in choices_to_try(space, number))

    def together() -> Iterator[dict[int, float]]:
        """Moves along the ridges on which changing any one parameter loses."""
        ordered = chosen & space.ordered
        arrays = [np.arange(space.size)[place][ordered[place]] for place in space.slices.values()]
        for places, shift in product([*arrays, np.flatnonzero(ordered)], (1, -1, 2, -2)):
            yield shifted(places, [shift] * len(places))
            # Stats often matter by their ratios, so also stretch them all by one factor.
            factor = 1.25**shift
            yield {i: np.rint((best.point[i] + 1) * factor) - 1 for i in places}
        if each_refitted:
            for pair in combinations(np.flatnonzero(ordered).tolist(), 2):
                yield from (shifted(pair, shifts) for shifts in product((1, -1, 2, -2), repeat=2))

    if is_exhaustive(space, chosen):
        grid = product(*(range(int(high) + 1) for high in space.high[numbers]))
        improved_by(dict(zip(numbers, corner, strict=True)) for corner in grid)
        return best
    for _ in range(_MOST_SWEEPS):
        if not (improved_by(steps()) or improved_by(together()) or improved_by(leaps())):
            break
        best = refit(best)
    return best


def choices_to_try(space: Space, number: int) -> Array:
    count = int(space.high[number]) + 1
    if space.ordered[number] and count > _MOST_TRIED:
        return np.linspace(0, count - 1, _MOST_TRIED).round()
    return np.arange(count, dtype=float)
