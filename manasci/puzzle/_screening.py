"""Finds worlds for homework, in which a full analysis finds the answer and a shortcut does not."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from manasci._numbers import Array, seeded
from manasci.duel import BasePower, Best, Duels, approximate_race, race
from manasci.puzzle._expectation import Information, expected_misfit, with_total
from manasci.puzzle._generator import DEFAULT_DUELS
from manasci.puzzle._published import PUBLISHED
from manasci.puzzle._tuning import (
    COSTLY_TWIST,
    DAYS_TRIED,
    LEAD,
    LEAD_IN_ERRORS,
    LEAST_ERROR_OF_A_CHANCE,
    LOOSEST_MULTIPLIER,
    MOST_FOR_THE_SHORTCUT,
)
from manasci.puzzle._twists import twisted
from manasci.puzzle._variants import (
    all_trios,
    every_loadout,
    is_dull,
    mixed_loadouts,
    worlds_like_variants,
)
from manasci.puzzle._world import World

_TOLERANCE = 1e-8


@dataclass(frozen=True)
class ScreenedWorld:
    """A world that is fit to be set as homework.

    Attributes:
        world: The world, with its twist if it has one.
        standard_errors: The least that a log of the default size allows for `total`, `health`,
            `shared`, `opposed` and the best loadout's `win_probability`. A parameter that the log
            cannot settle is left out.
    """

    world: World
    standard_errors: dict[str, float]


def screened_world(seed: int, twist: str | None = None) -> ScreenedWorld:
    """Draw worlds like the variants until one is fit to be set as homework.

    In that world the lessons' rules, unfitted, score 80 or less, and a log of the default size
    singles out the best loadout. Its twist shows in the residuals and is costly to ignore.

    Args:
        seed: Decides the world, within one release of manasci.
        twist: One of `TWISTS`, or None.

    Returns:
        The world, and how closely its log can fix its parameters.
    """
    random = seeded(seed)
    worlds = worlds_like_variants(random)
    while True:
        world = next(worlds)
        if isinstance(world.rules.attack_choice, Best):
            # Such mages seldom cast their third spell, so the best loadouts nearly always tie.
            worlds = worlds_like_variants(random)
            continue
        if twist is not None:
            world = twisted(world, twist, seed=int(random.randint(2**31, dtype=np.int64)))
        information = None
        for today in _promising_days(world, random):
            duels = every_loadout(today)
            rates = race(duels, world.rules, _TOLERANCE).a_wins(world.rules.order)
            if is_dull(today, rates) or _shortcut(today, duels, rates) > MOST_FOR_THE_SHORTCUT:
                continue
            if information is None:
                if twist is not None and not _is_worth_finding(world):
                    break
                information = Information(world, DEFAULT_DUELS)
            covariance = information.covariance_of(duels)
            if not _is_singled_out(rates, covariance):
                continue
            best = int(rates.argmax())
            error = max(float(np.sqrt(covariance[best, best])), LEAST_ERROR_OF_A_CHANCE)
            return ScreenedWorld(today, _settled(world, information) | {"win_probability": error})


def pick_score(rate: float, random_play: float, optimum: float) -> float:
    """Put a win rate on the homework's scale.

    Args:
        rate: The pick's chance of winning.
        random_play: The mean chance of the loadouts that hold both kinds of spell.
        optimum: The best loadout's chance.

    Returns:
        100 for the optimum, 0 for random play and -100 for no chance, and linear between these.

    >>> pick_score(0.5, random_play=0.25, optimum=0.75)
    50.0
    """
    # Random play wins under 10% of some puzzles and over 50% of others, so each side of it needs
    # its own scale.
    reach = optimum - random_play if rate >= random_play else random_play
    return 100 * (rate - random_play) / reach


def _promising_days(world: World, random: np.random.RandomState) -> Iterator[World]:
    """Yield the world with new days and rivals that pass the approximate solver's check."""
    book, mixed = world.book, mixed_loadouts(world)
    trios = all_trios(len(book.spells))
    days = world.process._days(DAYS_TRIED, world.total, random)
    rivals = trios[mixed][random.randint(mixed.sum(), size=DAYS_TRIED)]
    spells = np.stack([np.tile(trios, (DAYS_TRIED, 1)), rivals.repeat(len(trios), axis=0)], axis=1)
    duels = Duels.from_arrays(book, days.repeat(len(trios), axis=0), spells)
    truth, shortcut = (
        approximate_race(duels, rules).a_wins(rules.order).reshape(DAYS_TRIED, -1)
        for rules in (world.rules, PUBLISHED.rules)
    )
    for day, rival, rates, guesses in zip(days, rivals, truth, shortcut, strict=True):
        second, best = np.sort(rates)[-2:]
        if best - second < LEAD or is_dull(world, rates):
            continue
        if pick_score(rates[guesses.argmax()], rates[mixed].mean(), best) <= MOST_FOR_THE_SHORTCUT:
            strengths = tuple(int(day[book.elements.index(name)]) for name in world.recorded)
            yield replace(world, strengths=strengths, rival=tuple(book.names[at] for at in rival))


def _shortcut(world: World, duels: Duels, rates: Array) -> float:
    """The best score of a player who knows the spellbook, but assumes the lessons' rules."""
    # Such a player may know the total, reuse the lessons', or take the hidden element for average.
    average = sum(world.strengths) + float(np.mean(world.strengths))
    best = 0.0
    for total in (world.total, PUBLISHED.total, average):
        believed = with_total(duels, world, total)
        guesses = race(believed, PUBLISHED.rules, _TOLERANCE).a_wins(PUBLISHED.rules.order)
        best = max(best, rates[guesses > guesses.max() - 1e-6].max())
    return pick_score(best, rates[mixed_loadouts(world)].mean(), rates.max())


def _is_singled_out(rates: Array, covariance: Array) -> bool:
    """Whether the best loadout leads every other by enough for a log to show it."""
    best = rates.argmax()
    variances = covariance[best, best] + np.diag(covariance) - 2 * covariance[best]
    needed = np.maximum(LEAD, LEAD_IN_ERRORS * np.sqrt(np.abs(variances)))
    return bool(np.delete(rates[best] - rates >= needed, best).all())


def _is_worth_finding(world: World) -> bool:
    """Whether a world's twist would show in the residuals, and be costly to ignore."""
    misfit = expected_misfit(world)
    return misfit.is_detectable and misfit.loss >= COSTLY_TWIST


def _settled(world: World, information: Information) -> dict[str, float]:
    """The standard errors of the parameters that a log can settle."""
    errors = information.standard_errors()
    # With base powers, a larger total looks like larger bases for the hidden element's spells.
    names = ["health"] if isinstance(world.rules.power, BasePower) else ["total", "health"]
    names += [name for name in ("shared", "opposed") if errors[name] <= LOOSEST_MULTIPLIER]
    return {name: errors[name] for name in names}
