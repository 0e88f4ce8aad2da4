"""A simulator's fit: search from several starts, refine, and then check that it can be trusted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from manasci._doubts import Doubt, Level
from manasci._numbers import Array, seeded
from manasci.inference._formula.choices import is_exhaustive
from manasci.inference._checking.diagnosis import diagnose_sample
from manasci.inference._base.estimate import NOT_CONVERGED, Estimate
from manasci.inference._base.monitor import Monitor
from manasci.inference._base.predictions import Predictions
from manasci.inference._base.sample import Sample, take
from manasci.inference._simulation.annealing import Annealing, suits_annealing
from manasci.inference._simulation.choices import settle_choices, ties
from manasci.inference._simulation.evolution import evolve
from manasci.inference._simulation.moments import (
    Solution,
    approach,
    compensation,
    nearly_continuous,
    relax,
    rms_change,
    solve_moments,
)
from manasci.inference._simulation.plays import Batch, Log, gap, kinds_of, log_loss, play
from manasci.inference._base.space import Space, Values
from manasci.inference._base.specification import Specification
from manasci.inference._base.uncertainty import Uncertainty, is_remote
from manasci.inference._base.units import rescaled

_JUDGE_GAMES = 20_000
_ROUGH_GAMES = 320_000
_FEWEST_STARTS, _MOST_STARTS, _FEW_PARAMETERS = 2, 8, 6
_MOST_TURNS = 4  # Of choices and continuous parameters.
_SAME_OPTIMUM = 0.05  # As a share of the best one's gain over a coin.
_SEARCH_SHARE = 0.7  # Of a time limit. The rest is for refining.
_CHECKED_ROWS, _PLAIN_MISFIT = 100_000, 1e-6
_SCORING_GAMES, _FEWEST_PLAYS, _MOST_PLAYS = 16_000_000, 32, 400
_FORECAST_GAMES, _FEWEST_FORECAST_PLAYS, _MOST_FORECAST_PLAYS = 2_000_000, 200, 100_000
_PLAUSIBLE_POINTS = 32
_FRESH = 2**31  # Seeds from here on are not used in the search, so its luck does not carry over.

Method = Callable[[Log, Array, tuple[int, int]], Iterator[Array]]


@dataclass(eq=False)
class SimulatedEstimate(Estimate):
    model: Specification
    sample: Sample
    point: Array
    doubts: tuple[Doubt, ...] = ()
    unfinished: bool = False
    gaps: tuple[float, ...] = ()
    ties: Sequence[Array] = ()
    solution: Solution | None = None
    losses: dict[int, Array] | None = None
    fold_points: Sequence[Array] = ()

    @property
    def is_void(self) -> bool:  # type: ignore[override]
        return bool(self.doubts) or self.unfinished

    @property
    def log_likelihood(self) -> float:
        return float(self.sample.weights @ self.fitted.log_likelihoods)

    @cached_property
    def fitted(self) -> Predictions:
        # The score grows as the plays get fewer, so a search that was stopped gets them all too.
        return self.predictions(self.sample, self.point, self._plays(len(self.sample)))

    @cached_property
    def held_out(self) -> Predictions:
        if not self.fold_points:
            return self.fitted
        found, plays = np.zeros((3, len(self.sample))), self._plays(len(self.sample))
        for seed, (held, point) in enumerate(
            zip(self.sample.folds(), self.fold_points, strict=True)
        ):
            own = self.predictions(self.sample[held], point, plays, seed)
            found[:, held] = own.chances, own.log_likelihoods, own.replay
        return Predictions(found[0], found[1], found[2], own.plays)

    @cached_property
    def uncertainty(self) -> Uncertainty:
        space, solution = self.model._space, self.solution
        if self.is_void:
            return Uncertainty.total(space, self.point)
        root = solution.root if solution else np.zeros((space.size, space.size))
        flat = solution.flat if solution else np.zeros(space.size, dtype=bool)
        return Uncertainty(space, self.point, root, self.losses or {}, flat, self.ties)

    def predictions(self, sample: Sample, point: Array, plays: int, seed: int = 0) -> Predictions:
        """`plays` is the number for each row. Rows of one kind pool theirs."""
        kind, first = kinds_of(self.model, sample.rows, point)
        pooled = max(plays * len(sample) // len(first), self.model._plays or 1)
        wins = play(self.model, take(sample.rows, first), pooled, point, (_FRESH, seed))[kind]
        lost = sample.won * log_loss(wins, pooled) + (1 - sample.won) * log_loss(
            pooled - wins, pooled
        )
        again = max(plays // 8, 2)
        replay = play(self.model, sample.rows, again, point, (_FRESH + 1, seed)) / again
        return Predictions((wins + 0.5) / (pooled + 1), -lost, replay, again)

    def mean(self, rows: Any) -> Array:
        kind, distinct, plays = self._distinct(rows)
        return ((play(self.model, distinct, plays, self.point, _FRESH + 2) + 0.5) / (plays + 1))[
            kind
        ]

    def shares(self, rows: Any, plays: int, seed: int) -> Array:
        return play(self.model, rows, plays, self.point, (_FRESH + 20, seed)) / plays

    def mean_draws(self, rows: Any, count: int, seed: int) -> Array:
        """The noise of the prediction, plus the effect of plausible points on common draws."""
        (kind, distinct, plays), random = self._distinct(rows), seeded(seed)
        wins = play(self.model, distinct, plays, self.point, _FRESH + 2)
        log_odds = logit(
            random.beta(wins + 0.5, plays - wins + 0.5, (count, len(wins))).clip(1e-9, 1 - 1e-9)
        )
        effects, fewer = np.zeros((_PLAUSIBLE_POINTS, len(wins))), plays // 4

        def at(point: Array, draws: int) -> Array:
            return logit(
                (play(self.model, distinct, fewer, point, (_FRESH + 3, draws)) + 0.5) / (fewer + 1)
            )

        points = self._plausible(seed)
        centres: dict[int, Array] = {}
        for number, point in enumerate(points):
            if np.any(point != self.point):
                draws = number // 8
                centres[draws] = centres[draws] if draws in centres else at(self.point, draws)
                effects[number] = at(point, draws) - centres[draws]
        mixture = random.standard_normal((count, len(points))) / np.sqrt(len(points))
        return expit(log_odds + mixture @ effects)[:, kind]

    def profile(self, held: Array, starts: Sequence[Array]) -> Array:
        """The other parameters stay where the normal approximation puts them."""
        log = Log(self.model, self.sample, self.point, Monitor())
        batch = log.batch(4 * log.most)
        losses = np.array([batch.losses(p, _FRESH + 4).sum() for p in (self.point, *starts)])
        return (losses[1:] - losses.min()) * self.sample.weights.sum() / batch.total.sum()

    def on(self, sample: Sample) -> Self:
        return replace(self, sample=sample, fold_points=())

    def _plausible(self, seed: int) -> Array:
        """A parameter on a plateau stays near its estimate, as nothing is known of it far away."""
        space, uncertainty = self.model._space, self.uncertainty
        points = uncertainty.points(_PLAUSIBLE_POINTS, seed)
        reach = np.where(uncertainty.undetermined & space.continuous, space.scale, np.inf)
        return points.clip(self.point - reach, self.point + reach)

    def _plays(self, rows: int) -> int:
        return int(
            np.clip(_SCORING_GAMES // rows, _FEWEST_PLAYS, max(_MOST_PLAYS, 200_000 // rows))
        )

    def _distinct(self, rows: Any) -> tuple[Array, Any, int]:
        kind, first = kinds_of(self.model, rows, self.point)
        plays = np.clip(_FORECAST_GAMES // len(first), _FEWEST_FORECAST_PLAYS, _MOST_FORECAST_PLAYS)
        return kind, take(rows, first), max(int(plays), self.model._plays or 0)


def simulated_estimate(
    model: Specification, sample: Sample, monitor: Monitor, start: Values | None, seed: int
) -> SimulatedEstimate:
    """Each step records its result in the estimate, so that stopping leaves the best so far."""
    space = model._space
    found = SimulatedEstimate(model, sample, space.point(start or {}))
    with monitor.watching():
        log = Log(model, sample, found.point, monitor)
        log.model = found.model = _in_units(log, found.point)
        ends = []
        if space.continuous.any() or not is_exhaustive(space, space.discrete):
            ends = _search(found, log, seed)
        _refine(found, log)
        if space.discrete.any() and not found.ties:
            found.ties = ties(list(log.ladder(log.most)), found.point, ends)
        found.doubts += _misfits(found)
    found.unfinished |= monitor.stopped
    return found


def _in_units(log: Log, point: Array) -> Specification:
    batch, space = log.batch(_JUDGE_GAMES), log.model._space

    # A chance cannot change by much more than a half, so that stands for any huge effect.
    def effect(shift: Array) -> float:
        change = rms_change(batch, space.clip(point + shift), space.clip(point - shift))
        return 0.0 if change < 0.02 else float(logit(min(0.5 + change / 2, 1 - 1e-9)) * 2)

    return rescaled(log.model, effect)


def _search(found: SimulatedEstimate, log: Log, seed: int) -> list[Array]:
    """Start afresh until two starts agree on the best optimum. Return where each start ended."""
    model, random, asked = log.model, seeded(seed), log.model._restarts
    judge = log.batch(min(log.most, _ROUGH_GAMES) // 2)
    fewest = _FEWEST_STARTS + (model._space.size <= _FEW_PARAMETERS)
    ends: list[tuple[Array, Array]] = []  # Each start's end, and its losses.
    point, is_repeated = found.point, False
    methods = _methods(log)
    for number in range(_MOST_STARTS if asked is None else asked + 1):
        is_late = False
        for reached in _optimise(log, methods[number // 2 % len(methods)], point, (seed, number)):
            found.point, point = found.point if ends else reached, reached
            if is_late := log.monitor.has_used(_SEARCH_SHARE):
                break
        ends.append((point, judge.twice(point, _FRESH - 1)))
        found.point, best = min(ends, key=lambda end: end[1].sum())
        gain = judge.coin * judge.total.sum() - best.sum() / 2
        margin = max(2, _SAME_OPTIMUM * gain)
        gaps = sorted(gap(losses, best) for _, losses in ends)
        alike = [end[0] for end in ends if _agree(judge, end, (found.point, best), margin)]
        is_repeated = len(alike) > 1
        found.ties = [end for end in alike if is_remote(model._space, found.point, end)]
        found.gaps = tuple(lost for lost, _ in gaps) if ends[1:] else ()
        # Starts can agree on a coin, or on wrong whole numbers. Then every method gets its turn.
        is_done = is_repeated and (
            len(ends) >= 2 * len(methods)
            or (gain > 0 and (model._space.continuous.any() or not _misfits(found)))
        )
        found.unfinished = is_late and not is_done
        if is_late or (asked is None and is_done and len(ends) >= fewest):
            break
        point = model._space.random_point(random)
    if ends[1:] and not is_repeated and not is_late:
        sentence = (
            f"Only one of {len(ends)} starts found this optimum, so there may be a better one. "
            "Try more restarts, or narrower bounds."
        )
        found.doubts += (Doubt("lone_optimum", sentence, {"starts": len(ends)}, Level.SEVERE),)
    return [end for end, _ in ends]


def _agree(
    judge: Batch, one: tuple[Array, Array], other: tuple[Array, Array], margin: float
) -> bool:
    """Whether two ends are one optimum. Different optima can lose alike, but not forecast alike."""
    lost, noise = gap(one[1], other[1])
    margin += 3 * noise
    # Pinsker's inequality: chances that differ by this much are at least so far apart in log-loss.
    apart = 2 * rms_change(judge, one[0], other[0]) ** 2 * judge.total.sum()
    return bool(lost < margin and apart < margin)


def _methods(log: Log) -> list[Method]:
    """The global searches to try, the likeliest first. Each has two starts in which to succeed."""
    space = log.model._space
    if space.size <= _FEW_PARAMETERS:
        return [evolve]
    if np.sum(~nearly_continuous(space)) > _FEW_PARAMETERS:
        anneal = Annealing()
        if suits_annealing(log):
            return [anneal, anneal, anneal, evolve]
        return [relax, evolve] if _is_mixed(space) else [evolve, anneal]
    return [_halfway, evolve]


def _is_mixed(space: Space) -> bool:
    """Whether there are many whole numbers, which continuous parameters could make up for."""
    return bool(space.continuous.any() and space.ordered.sum() > _FEW_PARAMETERS)


def _settled(
    log: Log, ladder: list[Batch], point: Array
) -> Iterator[tuple[Array, dict[int, Array] | None]]:
    compensate = compensation(log, point) if _is_mixed(log.model._space) else None
    return settle_choices(ladder, point, compensate)


def _halfway(log: Log, point: Array, seed: tuple[int, int]) -> Iterator[Array]:
    """No search: Newton's method reaches far, if it does not start on a distant plateau."""
    space = log.model._space
    yield np.where(space.discrete | (seed[1] == 0), point, (point + space.start) / 2)


def _optimise(log: Log, method: Method, point: Array, seed: tuple[int, int]) -> Iterator[Array]:
    """The points on one start's way to its optimum, found with few plays."""
    space, ladder = log.model._space, list(log.ladder(min(log.most, _ROUGH_GAMES // 2)))
    for reached in method(log, point, seed):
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


def _without(held: Array, solution: Solution, log: Log) -> Array:
    """The estimate without some rows, by one Newton step."""
    sample, kinds = log.sample, log.kind.max() + 1
    won, total = (
        np.bincount(log.kind, held * w, kinds)[solution.kinds]
        for w in (sample.weights * sample.won, sample.weights)
    )
    step = solution.influence @ (won - total * solution.shares) / np.mean(~held)
    return log.model._space.clip(solution.point - step)


def _misfits(found: SimulatedEstimate) -> tuple[Doubt, ...]:
    games = found.sample.single_games()[0].part(_CHECKED_ROWS)
    predictions = found.predictions(games, found.point, _FEWEST_PLAYS, seed=99)
    gains = np.log(2) + predictions.log_likelihoods
    if found.model._space.size and gains.sum() < 2 * gains.std() * np.sqrt(len(gains)):
        loss = np.log(2) - gains.mean()
        sentence = f"It is no better than a coin: its log-loss is {loss:.3f}."
        return (Doubt("no_better_than_a_coin", sentence, {"log_loss": loss}, Level.SEVERE),)
    if (p_value := min(diagnose_sample(predictions, games).p_values.values())) < _PLAIN_MISFIT:
        sentence = "It plainly misfits the log, so the rules are wrong or the search has failed."
        return (Doubt("misfit", sentence, {"p_value": p_value}, Level.SEVERE),)
    return ()
