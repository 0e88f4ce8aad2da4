"""Fitting a simulator: search from several starts, refine the best, and check the result."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from manasci._doubts import Doubt, Level
from manasci._numbers import Array, seeded
from manasci.inference._base.estimate import NOT_CONVERGED
from manasci.inference._base.monitor import Monitor
from manasci.inference._base.sample import Sample
from manasci.inference._base.space import Values
from manasci.inference._base.specification import Specification
from manasci.inference._base.uncertainty import is_remote
from manasci.inference._base.units import rescaled
from manasci.inference._checking.diagnosis import diagnose_sample
from manasci.inference._methods import (
    FOR_SIMULATORS,
    Problem,
    SearchMethod,
    methods_for,
    nearly_continuous,
)
from manasci.inference._simulation.annealing import Annealing, has_little_luck
from manasci.inference._simulation.choices import settle_choices, ties
from manasci.inference._simulation.estimate import FRESH, SimulatedEstimate
from manasci.inference._simulation.evolution import evolve
from manasci.inference._simulation.moments import (
    MomentSolution,
    approach,
    compensation,
    relax,
    rms_change,
    solve_moments,
)
from manasci.inference._simulation.plays import Log, PlayBatch, gap
from manasci.inference._tuning import (
    FEW_TO_SEARCH,
    FEWEST_PLAYS,
    FEWEST_STARTS,
    MOST_STARTS,
    PLAIN_MISFIT,
    ROUGH_GAMES,
    SAME_SIMULATED_OPTIMUM,
    SEARCH_SHARE,
)

_JUDGE_GAMES = 20_000
_MOST_TURNS = 4  # Of choices and continuous parameters.
_CHECKED_ROWS = 100_000

GlobalSearch = Callable[[Log, Array, tuple[int, int]], Iterator[Array]]
"""From a log, a start and a seed, to each better point that the search reaches."""


def simulated_estimate(
    model: Specification, sample: Sample, monitor: Monitor, start: Values | None, seed: int
) -> SimulatedEstimate:
    """Fit a simulator. Each step records its result at once, so a stop leaves the best so far."""
    space = model._space
    found = SimulatedEstimate(model, sample, space.point(start or {}))
    with monitor.watching():
        log = Log(model, sample, found.point, monitor)
        log.model = found.model = _in_units(log, found.point)
        ends = []
        if space.continuous.any() or not Problem(space, space.discrete).fits_a_grid:
            ends = _search(found, log, seed)
        _refine(found, log)
        if space.discrete.any() and not found.ties:
            found.ties = ties(list(log.ladder(log.most)), found.point, ends)
        found.doubts += _misfits(found)
    found.unfinished |= monitor.stopped
    return found


def _in_units(log: Log, point: Array) -> Specification:
    """The model, with a scale for each parameter that suits the rows."""
    batch, space = log.batch(_JUDGE_GAMES), log.model._space

    # A chance cannot change by much more than a half, so that stands for any huge effect.
    def effect(shift: Array) -> float:
        change = rms_change(batch, space.clip(point + shift), space.clip(point - shift))
        return 0.0 if change < 0.02 else float(logit(min(0.5 + change / 2, 1 - 1e-9)) * 2)

    return rescaled(log.model, effect)


def _search(found: SimulatedEstimate, log: Log, seed: int) -> list[Array]:
    """Start afresh until two starts agree on the best optimum. Return where each start ended."""
    space, random, asked = log.model._space, seeded(seed), log.model._restarts
    problem = Problem(space, space.low < space.high, has_little_luck=lambda: has_little_luck(log))
    methods, searches = methods_for(problem, FOR_SIMULATORS), _searches()
    starts, point = _Starts(log.batch(min(log.most, ROUGH_GAMES) // 2)), found.point
    fewest = FEWEST_STARTS + (space.size <= FEW_TO_SEARCH)
    for number in range(MOST_STARTS if asked is None else asked + 1):
        method, is_late = methods[number // 2 % len(methods)], False
        for reached in _optimise(log, searches[method], point, (seed, number)):
            point = reached
            if not starts.ends:  # If the search is stopped, this is the best that it has.
                found.point, found.methods = point, (method,)
            if is_late := log.monitor.has_used(SEARCH_SHARE):
                break
        starts.add(point, method)
        starts.record_in(found)
        is_done = starts.is_repeated and (
            len(starts.ends) >= 2 * len(methods) or _is_convincing(found, starts)
        )
        found.unfinished = is_late and not is_done
        if is_late or (asked is None and is_done and len(starts.ends) >= fewest):
            break
        point = space.random_point(random)
    if (count := len(starts.ends)) > 1 and not starts.is_repeated and not is_late:
        sentence = (
            f"Only one of {count} starts found this optimum, so there may be a better one. "
            "Try more restarts, or narrower bounds."
        )
        found.doubts += (Doubt("lone_optimum", sentence, {"starts": count}, Level.SEVERE),)
    return [end.point for end in starts.ends]


class End(NamedTuple):
    """Where one start ended, its losses on two sets of draws, and the method that led there."""

    point: Array
    losses: Array
    method: SearchMethod


class _Starts:
    """The ends of the starts so far, all judged on the same rows and draws."""

    def __init__(self, judge: PlayBatch) -> None:
        self._judge = judge
        self.ends: list[End] = []

    def add(self, point: Array, method: SearchMethod) -> None:
        judge = self._judge
        self.ends.append(End(point, judge.twice(point, FRESH - 1), method))
        self._best = min(self.ends, key=lambda end: end.losses.sum())
        self.gain_over_a_coin = judge.coin * judge.total.sum() - self._best.losses.sum() / 2
        margin = max(2, SAME_SIMULATED_OPTIMUM * self.gain_over_a_coin)
        self._alike = [end.point for end in self.ends if agree(judge, end, self._best, margin)]

    @property
    def is_repeated(self) -> bool:
        """Whether more than one start reached the best optimum."""
        return len(self._alike) > 1

    def record_in(self, found: SimulatedEstimate) -> None:
        best, space = self._best, self._judge.model._space
        found.point, found.methods = best.point, (best.method,)
        found.ties = [point for point in self._alike if is_remote(space, best.point, point)]
        gaps = sorted(gap(end.losses, best.losses)[0] for end in self.ends)
        found.gaps = tuple(gaps) if len(gaps) > 1 else ()


def _is_convincing(found: SimulatedEstimate, starts: _Starts) -> bool:
    """Whether an optimum on which starts agree is good enough to spare the other methods.

    Starts can also agree on a model that is no better than a coin, or on wrong whole numbers.
    """
    has_continuous = found.model._space.continuous.any()
    return bool(starts.gain_over_a_coin > 0 and (has_continuous or not _misfits(found)))


def agree(judge: PlayBatch, one: End, other: End, margin: float) -> bool:
    """Whether two ends are one optimum. Different optima can lose alike, but not forecast alike."""
    lost, noise = gap(one.losses, other.losses)
    margin += 3 * noise
    # Pinsker's inequality: chances that differ by this much are at least so far apart in log-loss.
    apart = 2 * rms_change(judge, one.point, other.point) ** 2 * judge.total.sum()
    return bool(lost < margin and apart < margin)


def _searches() -> dict[SearchMethod, GlobalSearch]:
    """The code for each method. It is made afresh for a fit, as annealing learns about its log."""
    return {
        SearchMethod.CMA_ES: evolve,
        SearchMethod.ANNEALING: Annealing(),
        SearchMethod.AVERAGED_NEWTON: relax,
        SearchMethod.NEWTON: _halfway,
    }


def _settled(
    log: Log, ladder: list[PlayBatch], point: Array
) -> Iterator[tuple[Array, dict[int, Array] | None]]:
    """Each better point of a race among the choices, as `settle_choices` gives them."""
    space = log.model._space
    compensate = compensation(log, point) if Problem(space, space.discrete).is_mixed else None
    return settle_choices(ladder, point, compensate)


def _halfway(log: Log, point: Array, seed: tuple[int, int]) -> Iterator[Array]:
    """A start for Newton's method, which `_optimise` runs after every global search.

    A random start is moved halfway to the model's own, lest it lie on a distant plateau.
    """
    space = log.model._space
    yield np.where(space.discrete | (seed[1] == 0), point, (point + space.start) / 2)


def _optimise(
    log: Log, search: GlobalSearch, point: Array, seed: tuple[int, int]
) -> Iterator[Array]:
    """The points on one start's way to its optimum, found with few plays."""
    space, ladder = log.model._space, list(log.ladder(min(log.most, ROUGH_GAMES // 2)))
    for reached in search(log, point, seed):
        yield (point := reached)
    for _ in range(_MOST_TURNS):
        if nearly_continuous(space).any():
            moved = approach(log, point)
            lost, noise = gap(*(ladder[-1].twice(each, 0) for each in (moved, point)))
            yield (point := moved if lost < 2 * noise + 2 else point)
        before = point
        for reached, _ in _settled(log, ladder, point) if space.discrete.any() else ():
            yield (point := reached)
        if np.array_equal(before, point) or not nearly_continuous(space).any():
            return


def _refine(found: SimulatedEstimate, log: Log) -> None:
    """Choices and continuous parameters take turns, until the choices stand."""
    space = log.model._space
    found.methods += (SearchMethod.RACE,) * bool(space.discrete.any())
    found.methods += (SearchMethod.MOMENTS,) * bool(space.continuous.any())
    for turn in range(_MOST_TURNS):
        before = found.point
        if space.discrete.any():
            for reached in _settled(log, list(log.ladder(log.most)), before):
                found.point, found.losses = reached
        if not space.continuous.any() or (turn and np.array_equal(before, found.point)):
            break
        found.solution = solve_moments(log, found.point)
        found.point = found.solution.point
        if not space.discrete.any():
            break
    if (space.discrete.any() and not found.losses) or (
        found.solution and not found.solution.converged
    ):
        found.doubts += (NOT_CONVERGED,)
    if found.solution and len(np.unique(log.sample.groups)) > 1:
        found.fold_points = [_without(held, found.solution, log) for held in log.sample.folds()]


def _without(held: Array, solution: MomentSolution, log: Log) -> Array:
    """The estimate without some rows, by one Newton step."""
    sample, kinds = log.sample, log.kind.max() + 1
    won, total = (
        np.bincount(log.kind, held * w, kinds)[solution.kinds]
        for w in (sample.weights * sample.won, sample.weights)
    )
    step = solution.influence @ (won - total * solution.shares) / np.mean(~held)
    return log.model._space.clip(solution.point - step)


def _misfits(found: SimulatedEstimate) -> tuple[Doubt, ...]:
    """A doubt if the estimate is no better than a coin, or plainly fails the diagnosis."""
    games = found.sample.single_games()[0].part(_CHECKED_ROWS)
    predictions = found.predictions(games, found.point, FEWEST_PLAYS, seed=99)
    gains = np.log(2) + predictions.log_likelihoods
    if found.model._space.size and gains.sum() < 2 * gains.std() * np.sqrt(len(gains)):
        loss = np.log(2) - gains.mean()
        sentence = f"It is no better than a coin: its log-loss is {loss:.3f}."
        return (Doubt("no_better_than_a_coin", sentence, {"log_loss": loss}, Level.SEVERE),)
    if (p_value := min(diagnose_sample(predictions, games).p_values.values())) < PLAIN_MISFIT:
        sentence = "It plainly misfits the log, so the rules are wrong or the search has failed."
        return (Doubt("misfit", sentence, {"p_value": p_value}, Level.SEVERE),)
    return ()
