"""The global search: CMA-ES (Hansen and Ostermeier, 2001), on fresh rows in every generation.

It ranks a whole population on the same draws and averages the best, so noise does not trap it, and
it learns the ridges along which several parameters must move together. Whole numbers are rounded.
"""

from collections.abc import Iterator

import numpy as np

from manasci._numbers import Array
from manasci.inference._simulation.plays import Log, gap
from manasci.inference._tuning import EVOLUTION_GAMES, EVOLUTION_PATIENCE, MOST_FOR_FULL_CMA

_JUDGE_GAMES = 20_000
_MOST_CHECKS = 60


def evolve(log: Log, start: Array, seed: tuple[int, int]) -> Iterator[Array]:
    """Each point that is better than the last, until no more come."""
    import cmaes

    space, random = log.model._space, np.random.default_rng(seed)
    # The first and last choices are as easy to draw as the others.
    low, high = space.low - space.discrete / 2, space.high + space.discrete / 2
    is_boxed = space.bounded & (space.precision == 0)
    spread = np.where(
        is_boxed,
        np.minimum((high - low) / 4, np.where(space.discrete, np.inf, 10 * space.scale)),
        space.scale,
    )

    def point_at(place: Array) -> Array:
        # Mirrored at the bounds, since beyond them the loss would be flat.
        point = start + spread * place
        point = np.where(
            point < low, 2 * low - point, np.where(point > high, 2 * high - point, point)
        )
        return space.clip(np.where(space.discrete, np.rint(point), point))

    method = cmaes.CMA if space.size <= MOST_FOR_FULL_CMA else cmaes.SepCMA
    population = 2 * (4 + int(3 * np.log(space.size)))
    optimiser = method(
        np.zeros(space.size), 1.0, seed=int(random.integers(2**31)), population_size=population
    )
    judge = log.batch(_JUDGE_GAMES)
    best = judge.twice(start, 0)
    # Moments finish continuous parameters with far fewer plays.
    for games in EVOLUTION_GAMES if space.discrete.any() else EVOLUTION_GAMES[:1]:
        idle = 0
        for _ in range(_MOST_CHECKS):
            for _ in range(max(4, space.size // 3)):
                batch, draws = log.batch(games, 2, random), int(random.integers(1, 2**31))
                places = [optimiser.ask() for _ in range(population)]
                optimiser.tell(
                    [(place, batch.losses(point_at(place), draws).sum()) for place in places]
                )
            point = point_at(optimiser.mean)
            excess, noise = gap(losses := judge.twice(point, 0), best)
            what = f"{log.model.name}, start {seed[1] + 1}"
            judge.report(what, losses.sum() / 2 / judge.total.sum())
            idle = 0 if excess < -noise - 1 else idle + 1
            if excess < 0:
                best = losses
                yield point
            if idle >= EVOLUTION_PATIENCE:
                break
