"""A simulator's estimate, which answers each question by playing games."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from manasci._doubts import Doubt
from manasci._numbers import Array, seeded
from manasci.inference._base.estimate import Estimate
from manasci.inference._base.monitor import Monitor
from manasci.inference._base.predictions import Predictions
from manasci.inference._base.sample import Sample, take
from manasci.inference._base.specification import Specification
from manasci.inference._base.uncertainty import Uncertainty
from manasci.inference._simulation.moments import (
    MomentSolution,
)
from manasci.inference._simulation.plays import Log, kinds_of, log_loss, play
from manasci.inference._tuning import (
    FEWEST_PLAYS,
    FORECAST_GAMES,
    MOST_PLAYS,
    PLAUSIBLE_POINTS,
    SCORING_GAMES,
)

_FEWEST_FORECAST_PLAYS, _MOST_FORECAST_PLAYS = 200, 100_000
FRESH = 2**31  # Seeds from here on are not used in the search, so its luck does not carry over.


@dataclass(eq=False)
class SimulatedEstimate(Estimate):
    """An `Estimate` that the search fills in as it goes.

    Attributes:
        solution: What the method of moments found for the continuous parameters.
        losses: For each parameter that has choices, the log-likelihood that each choice loses.
        fold_points: For each fold, the estimates without it.
    """

    model: Specification
    sample: Sample
    point: Array
    doubts: tuple[Doubt, ...] = ()
    unfinished: bool = False
    methods: tuple[str, ...] = ()
    gaps: tuple[float, ...] = ()
    ties: Sequence[Array] = ()
    solution: MomentSolution | None = None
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
        """Predict a sample from `plays` games for each row. Rows of one kind pool their games."""
        kind, first = kinds_of(self.model, sample.rows, point)
        pooled = max(plays * len(sample) // len(first), self.model._plays or 1)
        wins = play(self.model, take(sample.rows, first), pooled, point, (FRESH, seed))[kind]
        lost = sample.won * log_loss(wins, pooled) + (1 - sample.won) * log_loss(
            pooled - wins, pooled
        )
        again = max(plays // 8, 2)
        replay = play(self.model, sample.rows, again, point, (FRESH + 1, seed)) / again
        return Predictions((wins + 0.5) / (pooled + 1), -lost, replay, again)

    def mean(self, rows: Any) -> Array:
        kind, distinct, plays = self._distinct(rows)
        return ((play(self.model, distinct, plays, self.point, FRESH + 2) + 0.5) / (plays + 1))[
            kind
        ]

    def shares(self, rows: Any, plays: int, seed: int) -> Array:
        return play(self.model, rows, plays, self.point, (FRESH + 20, seed)) / plays

    def mean_draws(self, rows: Any, count: int, seed: int) -> Array:
        """The noise of the prediction, plus the effect of plausible points on common draws."""
        (kind, distinct, plays), random = self._distinct(rows), seeded(seed)
        wins = play(self.model, distinct, plays, self.point, FRESH + 2)
        log_odds = logit(
            random.beta(wins + 0.5, plays - wins + 0.5, (count, len(wins))).clip(1e-9, 1 - 1e-9)
        )
        effects, fewer = np.zeros((PLAUSIBLE_POINTS, len(wins))), plays // 4

        def at(point: Array, draws: int) -> Array:
            return logit(
                (play(self.model, distinct, fewer, point, (FRESH + 3, draws)) + 0.5) / (fewer + 1)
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
        """The loss at each start, with no search: that would cost a whole fit for each."""
        log = Log(self.model, self.sample, self.point, Monitor())
        batch = log.batch(4 * log.most)
        losses = np.array([batch.losses(p, FRESH + 4).sum() for p in (self.point, *starts)])
        return (losses[1:] - losses.min()) * self.sample.weights.sum() / batch.total.sum()

    def on(self, sample: Sample) -> Self:
        return replace(self, sample=sample, fold_points=())

    def _plausible(self, seed: int) -> Array:
        """Plausible points. An undetermined parameter is kept near its estimate."""
        space, uncertainty = self.model._space, self.uncertainty
        points = uncertainty.points(PLAUSIBLE_POINTS, seed)
        reach = np.where(uncertainty.undetermined & space.continuous, space.scale, np.inf)
        return points.clip(self.point - reach, self.point + reach)

    def _plays(self, rows: int) -> int:
        return int(np.clip(SCORING_GAMES // rows, FEWEST_PLAYS, max(MOST_PLAYS, 200_000 // rows)))

    def _distinct(self, rows: Any) -> tuple[Array, Any, int]:
        """Each row's kind, one row of each kind, and how often to play each for a forecast."""
        kind, first = kinds_of(self.model, rows, self.point)
        plays = np.clip(FORECAST_GAMES // len(first), _FEWEST_FORECAST_PLAYS, _MOST_FORECAST_PLAYS)
        return kind, take(rows, first), max(int(plays), self.model._plays or 0)
