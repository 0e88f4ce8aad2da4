"""Settling whole numbers and categories, by racing rival points on ever more plays."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, product

import numpy as np

from manasci._numbers import Array
from manasci.inference._base.space import Space
from manasci.inference._base.uncertainty import TIED
from manasci.inference._methods import Problem
from manasci.inference._simulation.plays import PlayBatch, gap
from manasci.inference._tuning import HOPELESS_CHOICE, SURE_GAIN

_MOST_ROUNDS = 30


def settle_choices(
    ladder: list[PlayBatch], point: Array, compensate: Callable[[Array], Array] | None = None
) -> Iterator[tuple[Array, dict[int, Array] | None]]:
    """Change choices for as long as a change clearly helps.

    Args:
        ladder: Ever larger batches. A rival that is clearly worse on one is not tried on the next.
        point: Where to start.
        compensate: Moves a rival's continuous parameters to suit its choices.

    Yields:
        Each better point. The last comes with the log-likelihood that each choice would lose.
    """
    space, chosen = ladder[0].model._space, np.flatnonzero(ladder[0].model._space.discrete).tolist()
    for seed in range(1, _MOST_ROUNDS):
        tried: dict[tuple[float, ...], float] = {tuple(point): 0}
        rivals = _first_rivals(space, point)
        if compensate and seed == 1:  # It holds only near the point at which it was made.
            rivals += [compensate(rival) for rival in rivals if np.sum(rival != point) == 1]
        for distance in (2**power for power in count(1)):
            rivals = [np.array(r) for r in dict.fromkeys(map(tuple, rivals)) if r not in tried]
            if not rivals:
                yield point, {at: _losses(space, at, tried) for at in chosen}
                return
            gaps, noises = _race(ladder, point, rivals, seed)
            if (better := np.flatnonzero(gaps < -SURE_GAIN * noises - 0.5)).size:
                point = _combined(
                    ladder, point, [rivals[at] for at in better[gaps[better].argsort()]]
                )
                break
            # The benefit of the noise goes to the rival.
            tried |= zip(map(tuple, rivals), np.maximum(gaps - 2 * noises, 0), strict=True)
            rivals = [
                _moved(space, point, [at], sign * distance)
                for at, sign in product(chosen, (1, -1))
                if tried.get(tuple(_moved(space, point, [at], sign * distance // 2)), np.inf)
                < HOPELESS_CHOICE
            ]
        yield point, None


def ties(ladder: list[PlayBatch], point: Array, others: Sequence[Array]) -> list[Array]:
    """Those of the others that have other choices, and may fit as well."""
    chosen = ladder[0].model._space.discrete
    if not (rivals := [other for other in others if np.any((other != point)[chosen])]):
        return []
    gaps, noises = _race(ladder, point, rivals, _MOST_ROUNDS + 1)
    return [rivals[at] for at in np.flatnonzero(gaps < TIED + 2 * noises)]


def _first_rivals(space: Space, point: Array) -> list[Array]:
    """The points that differ a little from this one in their choices."""
    chosen = np.flatnonzero(space.discrete)
    rivals = []
    if Problem(space, space.discrete).fits_a_grid:
        for corner in product(*(range(int(high) + 1) for high in space.high[chosen])):
            rivals.append(_moved(space, point, chosen, np.array(corner) - point[chosen]))
    for at in chosen.tolist():
        shifts = (1, -1) if space.ordered[at] else np.arange(space.high[at] + 1) - point[at]
        rivals += [_moved(space, point, [at], shift) for shift in shifts]
    # Along these ridges, changing any one parameter loses. Stats often matter by their ratios.
    arrays = [np.arange(space.size)[place][space.ordered[place]] for place in space.slices.values()]
    for places, sign in product([*arrays, np.flatnonzero(space.ordered)], (1, -1)):
        stretch = np.rint((point[places] + 1) * (1.25**sign - 1))
        rivals += [_moved(space, point, places, shift) for shift in (sign, stretch)]
    return rivals


def _moved(
    space: Space, point: Array, places: Sequence[int] | Array, shift: Array | float
) -> Array:
    moved = point.copy()
    moved[places] += shift
    return space.clip(moved)


def _race(
    ladder: list[PlayBatch], point: Array, rivals: list[Array], seed: int
) -> tuple[Array, Array]:
    """Each rival's excess loss and its noise, on the largest batch that it reached."""
    gaps, noises = np.zeros((2, len(rivals)))
    for batch in ladder:
        reference = batch.twice(point, seed)
        batch.report(batch.model.name, reference.sum() / 2 / batch.total.sum())
        for at in np.flatnonzero(gaps < 2.5 * noises + HOPELESS_CHOICE):
            gaps[at], noises[at] = gap(batch.twice(rivals[at], seed), reference)
        if np.any(gaps < -SURE_GAIN * noises - HOPELESS_CHOICE):
            break
    return gaps, noises


def _combined(ladder: list[PlayBatch], point: Array, better: list[Array]) -> Array:
    """The best rival, with the changes of the next best too if that is better still."""
    merged = better[0]
    for rival in better[1:]:
        if np.all(merged[rival != point] == point[rival != point]):
            merged = np.where(rival != point, rival, merged)
    if np.array_equal(merged, better[0]):
        return merged
    return merged if _race(ladder, better[0], [merged], _MOST_ROUNDS)[0][0] < 0 else better[0]


def _losses(space: Space, at: int, tried: dict[tuple[float, ...], float]) -> Array:
    """The least loss of any point with each choice. Between those tried, it is interpolated."""
    least: dict[float, float] = {}
    for rival, lost in tried.items():
        least[rival[at]] = min(lost, least.get(rival[at], np.inf))
    choices, every = sorted(least), np.arange(space.high[at] + 1)
    return np.interp(every, choices, [least[choice] for choice in choices], left=1e6, right=1e6)
