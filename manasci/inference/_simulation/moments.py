"""Continuous parameters by the method of simulated moments (McFadden, 1989).

The estimate makes the residuals uncorrelated with the gradient of each row's log-odds, as maximum
likelihood does. The gradients, the residuals and the moments' Jacobian each come from draws of
their own. So few plays cost precision, which the sandwich covariance counts, and cause no bias.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from manasci._numbers import Array
from manasci.inference._base.bounded_step import bounded_maximum
from manasci.inference._base.uncertainty import BOUNDLESS, root_of_inverse
from manasci.inference._methods import nearly_continuous
from manasci.inference._simulation.plays import Log, PlayBatch
from manasci.inference._tuning import (
    FEWEST_GROUPS,
    PLATEAU_SHARE,
    RELAXED_GAMES,
    STEP_EFFECT,
    STRAIGHT_SHARE,
    WIDEST_STEP,
)

_SMALL_BATCH = 50_000
_MOST_ROUNDS, _MOST_STEPS = 8, 6
_MORE_PLAYS = 4  # For the last residuals, which are played only once.


@dataclass(frozen=True, eq=False)
class MomentSolution:
    """The continuous parameters that solve the moment conditions.

    Attributes:
        point: The estimates.
        root: A square root of their covariance.
        flat: Which parameters have no effect that the data can see.
        converged: Whether Newton's method settled.
        kinds: The kinds of row that were played.
        influence: Turns a residual for each of those kinds into a change of the point.
        shares: For each of those kinds, the share of its plays that A won at the point.
    """

    point: Array
    root: Array
    flat: Array
    converged: bool
    kinds: Array
    influence: Array
    shares: Array


def approach(log: Log, point: Array) -> Array:
    """Newton's method on few plays, for the parameters that are nearly continuous."""
    batch = log.batch(min(log.most, _SMALL_BATCH), 8)
    free = nearly_continuous(log.model._space)
    for seed in range(_MOST_ROUNDS):
        moments = _Moments(batch, point, _widths(batch, point, free), seed)
        if moments.is_near(point := moments.solved()):
            break
    return point


def relax(log: Log, point: Array, seed: tuple[int, int]) -> Iterator[Array]:
    """A global search that treats whole numbers as continuous, for a game with much luck.

    A search that only compares losses drowns in that luck, or hedges its way down to a coin.
    Newton's steps see through it but overshoot, so they are averaged, as by Robbins and Monro.
    """
    space, random, centre = log.model._space, np.random.default_rng(seed), point
    judge, least = log.batch(RELAXED_GAMES[-1], 8), np.inf
    for turn, games in enumerate(RELAXED_GAMES):
        rounded = np.where(space.discrete, np.rint(centre), centre)
        few, batch = (log.batch(each, 8, random) for each in (RELAXED_GAMES[0], games))
        widths = _widths(few, rounded, space.continuous | space.ordered)
        target = _Moments(batch, rounded, widths, int(random.integers(2**31))).solved()
        centre = centre + (target - centre) / min(1 + turn / 3, 2.5)
        point = np.where(space.discrete, np.rint(centre), centre)
        loss = judge.losses(point, 0).sum() / judge.total.sum()
        judge.report(f"{log.model.name}, start {seed[1] + 1}", loss)
        if loss < least:
            least = loss
            yield point


def compensation(log: Log, point: Array) -> Callable[[Array], Array]:
    """A function that moves a rival's continuous parameters, to make up for its other choices."""
    space, batch = log.model._space, log.batch(min(log.most, _SMALL_BATCH), 8)
    moments = _Moments(batch, point, _widths(batch, point, space.continuous), 0)
    # On the same rows and draws, the luck of both cancels.
    here = moments._moments(point, 3)
    drift = moments._step(point, 0 * here)
    return lambda rival: space.clip(
        rival + moments._step(point, moments._moments(rival, 3) - here) - drift
    )


def solve_moments(log: Log, point: Array) -> MomentSolution:
    """Solve the moment conditions on the full number of plays, from a point near the solution."""
    small, full = log.batch(min(log.most, 2 * _SMALL_BATCH), 8), log.batch(log.most, 2)
    directions = _Moments(
        small, point, _widths(small, point, log.model._space.continuous), _MOST_ROUNDS
    ).even_directions()
    for seed in range(_MOST_ROUNDS + 1, _MOST_ROUNDS + 3):
        moments = _Moments(full, point, directions, seed)
        if moments.is_near(point := moments.solved()):
            break
    return moments.solution(point, log)


def rms_change(batch: PlayBatch, one: Array, other: Array) -> float:
    """The typical change in chance between two points. Two sets of draws cancel the noise."""
    first, second = (batch.shares(one, seed) - batch.shares(other, seed) for seed in range(2))
    return float(np.sqrt(max(np.average(first * second, weights=batch.total), 0)))


def _widths(batch: PlayBatch, point: Array, free: Array) -> Array:
    """A step for each parameter, one to a row, that has about the right effect."""
    space = batch.model._space
    few = replace(batch, plays=max(batch.plays // 4, 2))
    scale = np.where(space.discrete, space.high / 4, space.scale)
    steps = np.diag(np.where(space.step > 0, space.step, scale / 4))[free]
    widest = np.minimum(
        WIDEST_STEP * np.maximum(scale, np.abs(point) / 4), (space.high - space.low) / 2
    )
    for step in steps:
        for _ in range(4 if space.step @ step == 0 else 0):
            found = rms_change(few, space.clip(point + step), space.clip(point - step)) / 2
            factor = np.clip(STEP_EFFECT / max(found, 1e-9), 1 / 4, 4)
            step[:] = np.minimum(step * factor, widest)
            if 0.5 < factor < 2 or np.any((step > 0) & (step == widest)):
                break
    return np.where(space.discrete, np.ceil(steps), steps)


class _Moments:
    """The moment conditions, linearised at a point along some directions, one to a row."""

    def __init__(self, batch: PlayBatch, point: Array, directions: Array, seed: int) -> None:
        space = self._space = batch.model._space
        self._batch, self._centre, self._seed, self._free = (
            batch,
            point,
            seed,
            np.abs(directions).sum(axis=0) > 0,
        )
        self._directions, self._reach = directions, np.abs(directions).max(axis=0)
        above, below = space.clip(point + directions), space.clip(point - directions)
        highs, lows = (
            np.array([batch.shares(p, (seed, 0)) for p in ends]) for ends in (above, below)
        )
        chance = ((highs + lows).mean(axis=0) / 2 * batch.plays + 0.5) / (batch.plays + 1)
        instruments = (highs - lows) / (chance * (1 - chance))
        # Whitened, so that each moment is in standard errors.
        self._variance = self._variances(batch, batch.shares(point, (seed, 1)))
        values, vectors = np.linalg.eigh((instruments * self._variance) @ instruments.T)
        self._instruments = (
            vectors / np.sqrt(values.clip(values.max() * 1e-9 + 1e-12))
        ).T @ instruments
        ends = zip(above, below, strict=True)
        changes = np.array([self._moments(b, 2) - self._moments(a, 2) for a, b in ends])
        self._jacobian = np.zeros((len(directions), space.size))
        self._jacobian[:, self._free] = np.linalg.lstsq((above - below)[:, self._free], changes)[
            0
        ].T
        self._information = self._jacobian.T @ self._jacobian + np.diag(space.precision)
        self._is_settled = False

    def solved(self) -> Array:
        point, batch = self._centre, self._batch
        noise = 2 * np.average(batch.total, weights=batch.total) / batch.plays
        for steps in range(_MOST_STEPS):
            step = self._step(point, self._moments(point, 3 + steps))
            point = self._space.clip(point + step / max(self._distance(step) / 2, 1))
            point = np.where(self._space.discrete, np.rint(point), point)
            if step @ self._information @ step < (0.5 + 3 * noise) * len(self._directions):
                self._is_settled = True
                break
        return point

    def is_near(self, point: Array) -> bool:
        """Whether the linearisation still holds at a point, as far as the data can tell."""
        shift = point - self._centre
        return self._distance(shift) < 0.5 or shift @ self._information @ shift < 4 * len(
            self._directions
        )

    def even_directions(self) -> Array:
        """Directions of equal and separate effect. Along a ridge, they are longer."""
        spanned = self._directions @ self._information @ self._directions.T
        values, vectors = np.linalg.eigh(spanned)
        typical = np.median(np.diag(spanned))
        stretch = (
            np.sqrt(typical / np.maximum(values, typical / 9 + 1e-12))
            if typical
            else np.ones(len(values))
        )
        directions = (vectors * stretch) @ vectors.T @ self._directions
        reach = (
            np.abs(directions[:, self._free])
            / np.maximum(WIDEST_STEP * self._space.scale, self._reach)[self._free]
        )
        return directions / np.maximum(reach.max(axis=1, keepdims=True), 1)

    def solution(self, point: Array, log: Log) -> MomentSolution:
        space, batch = self._space, replace(self._batch, plays=_MORE_PLAYS * self._batch.plays)
        shares = batch.shares(point, (self._seed, 100))
        moments = self._instruments @ (batch.won - batch.total * shares)
        point = space.clip(point + self._step(point, moments))
        root = root_of_inverse(self._information, space.scale) * self._free[:, None]
        influence = root @ (root.T @ self._jacobian.T @ self._instruments)
        # The sandwich, as a change from the whitening, which had fewer plays.
        meat = (self._instruments * self._variances(batch, shares)) @ self._instruments.T
        meat = self._jacobian.T @ meat @ self._jacobian * self._group_factor(log, shares)
        values, vectors = np.linalg.eigh(root.T @ (meat + np.diag(space.precision)) @ root)
        root = root @ (vectors * np.sqrt(np.where(values > 1e-6, values, 1)))
        flat = self._on_plateau(point, root)
        root[flat] = 0
        root = np.hstack([root, np.diag(BOUNDLESS * space.scale)[:, flat]])
        influence[flat] = 0
        return MomentSolution(point, root, flat, self._is_settled, batch.kinds, influence, shares)

    def _on_plateau(self, point: Array, root: Array) -> Array:
        """Which parameters can move far, one way or the other, while the moments hardly notice."""
        space, flat = self._space, np.zeros(len(point), dtype=bool)
        errors = np.linalg.norm(root, axis=1)

        @cache
        def here(copies: int) -> Array:
            return np.mean([self._moments(point, 101 + copy) for copy in range(copies)], axis=0)

        def effect(shift: Array, copies: int) -> float:
            """As a share of what the linearisation expects."""
            expected = self._jacobian @ ((moved := space.clip(point + shift)) - point)
            if (size := expected @ expected) < 2:
                return 1  # A bound is in the way.
            there = np.mean([self._moments(moved, 101 + copy) for copy in range(copies)], axis=0)
            return float((here(copies) - there) @ expected / size)

        for at in np.flatnonzero(self._free & (space.precision == 0)):
            ridge = root @ root[at] / errors[at]
            flat[at] = errors[at] > 4 * self._reach[at] or any(
                # A cheap long move clears most. The rest are tried at the interval's end.
                effect(4 * step, 1) < STRAIGHT_SHARE
                and effect(2 * step, _MORE_PLAYS) < PLATEAU_SHARE
                for step in (ridge, -ridge)
            )
        return flat

    def _moments(self, point: Array, draws: int) -> Array:
        batch = self._batch
        shares = batch.shares(point, (self._seed, draws))
        return self._instruments @ (batch.won - batch.total * shares)

    def _step(self, point: Array, moments: Array) -> Array:
        space = self._space
        gradient = self._jacobian.T @ moments + space.precision * (space.start - point)
        # Noise must not carry a parameter away along a plateau.
        damping = np.diag(0.1 / np.where(self._free, self._reach, 1) ** 2)
        curvature = self._information + damping
        return bounded_maximum(
            gradient, curvature, space.low - point, space.high - point, self._free
        )

    def _distance(self, shift: Array) -> float:
        return float(np.abs(np.linalg.lstsq(self._directions.T, shift)[0]).max())

    @staticmethod
    def _variances(batch: PlayBatch, shares: Array) -> Array:
        """Of each kind's residual, from the luck of its games and that of the plays."""
        squares = batch.won * (1 - shares) ** 2 + (batch.total - batch.won) * shares**2
        return squares * (batch.plays + batch.total) / (batch.plays + 1)

    def _group_factor(self, log: Log, shares: Array) -> float:
        """How far the variance grows if the rows of a group err together."""
        sample = log.sample
        if not FEWEST_GROUPS <= len(np.unique(sample.groups)) < len(sample):
            return 1
        place = np.full(log.kind.max() + 1, -1)
        place[self._batch.kinds] = np.arange(len(shares))
        rows = place[log.kind]
        scores = self._instruments[:, rows] * (
            (rows >= 0) * sample.weights * (sample.won - shares[rows])
        )
        by_group = sum((np.bincount(sample.groups, score) ** 2).sum() for score in scores)
        return max(by_group / max((scores**2).sum(), 1e-12), 1)
