"""Playing rows, and scoring the plays without bias."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import digamma

from manasci._errors import InputError
from manasci._numbers import Array, seeded
from manasci.inference._base.monitor import Monitor
from manasci.inference._base.sample import Sample, require_order, take
from manasci.inference._base.specification import Specification
from manasci.inference._tuning import (
    FEW_KINDS,
    FEWEST_GAMES_PER_LOSS,
    FIRST_RUNG,
    MOST_GAMES_PER_LOSS,
    PLAYS_PER_GAME,
    RUNG_GROWTH,
)

_GAMES_IN_A_CALL = 40_000
_TRIAL_ROWS, _TRIAL_POINTS = 10_000, 5


def play(
    model: Specification,
    rows: Any,
    plays: int,
    point: Array,
    seed: Any,
    monitor: Monitor | None = None,
) -> Array:
    """How many of each row's plays A wins. One seed gives the same draws at any point."""
    wins, total = np.zeros(len(rows)), len(rows) * plays
    for first in range(0, total, _GAMES_IN_A_CALL):
        if monitor:
            monitor.check()
        positions = np.arange(first, min(first + _GAMES_IN_A_CALL, total)) // plays
        games = take(rows, positions)  # A copy, which the simulator may use as scratch space.
        if isinstance(games, pd.DataFrame):
            games = games.reset_index(drop=True)
        random = np.random.default_rng([first, *np.ravel(seed)])
        result = model._function(games, random, **model._fixed, **model._space.values(point))
        require_order(result, games, f"The result of {model.name}")
        won = np.asarray(result)
        is_result = won.dtype.kind in "biuf" and won.shape == positions.shape
        if not is_result or not np.all((won >= 0) & (won <= 1)):
            raise InputError(
                f"{model.name} must play each row once, and return True where A won. For "
                f"{len(positions):,} rows it returned {result!r:.80}."
            )
        if won.dtype.kind == "f":  # A coin settles a draw, which then counts half on average.
            won = np.random.default_rng([first + 1, *np.ravel(seed)]).random(len(won)) < won
        wins[positions[0] : positions[-1] + 1] += np.bincount(positions - positions[0], won)
    return wins


def log_loss(matches: Array, plays: int) -> Array:
    """The loss for a result that came up in `matches` of the plays.

    The log of that share would favour the wrong parameters. The expected value of this is a
    strictly proper score for any two plays or more, and it tends to the log-loss: the harmonic
    numbers estimate the first terms of the series for -log p, and the rest restores propriety.
    """
    return np.asarray(digamma(plays + 1) - digamma(matches + 1) + (matches == plays) / plays)


def kinds_of(model: Specification, rows: Any, point: Array) -> tuple[Array, Array]:
    """Which kind each row is, by the columns that the simulator reads; and a row of each kind."""
    kind = np.arange(len(rows))
    if isinstance(rows, pd.DataFrame):
        with contextlib.suppress(TypeError):  # Cells such as lists cannot be compared.
            kind = _numbered(rows)
            if kind.max() > FEW_KINDS:
                kind = _numbered(rows.loc[:, _columns_read(model, rows, point)])
    _, first, kind = np.unique(kind, return_index=True, return_inverse=True)
    return kind, first


def _numbered(rows: pd.DataFrame) -> Array:
    """A number for each row, which equal rows share."""
    kind = np.zeros(len(rows), dtype=np.int64)
    for _, values in rows.items():
        codes = pd.factorize(values, use_na_sentinel=False)[0]
        kind = pd.factorize(kind * (codes.max() + 1) + codes)[0]
    return kind


def _columns_read(model: Specification, rows: pd.DataFrame, point: Array) -> list[bool]:
    """For each column, whether the simulator notices that it is gone, at any of several points."""
    random, space = seeded(0), model._space
    points = [point, *(space.random_point(random) for _ in range(_TRIAL_POINTS))]
    sampled = random.permutation(len(rows))[:_TRIAL_ROWS]

    def is_read(at: int) -> bool:
        # A rare value may be the only one that matters.
        rare = (
            rows.groupby(pd.factorize(rows.iloc[:, at])[0])
            .cumcount()
            .to_numpy()
            .argsort(kind="stable")
        )
        trial = rows.iloc[np.r_[sampled, rare[: _TRIAL_ROWS // 2]]]
        without = trial.drop(columns=rows.columns[at])
        try:
            return any(
                np.any(play(model, without, 1, p, 0) != play(model, trial, 1, p, 0)) for p in points
            )
        except Exception:
            return True

    return [is_read(at) for at in range(rows.shape[1])]


@dataclass(frozen=True, eq=False)
class PlayBatch:
    """Some kinds of row, each with the games that A `won` in the log, out of its `total`."""

    model: Specification
    monitor: Monitor
    rows: Any
    won: Array
    total: Array
    plays: int
    kinds: Array

    @property
    def observed(self) -> Array:
        """The share of each kind's games that A won."""
        return self.won / np.where(self.total > 0, self.total, 1)

    def shares(self, point: Array, seed: Any) -> Array:
        return play(self.model, self.rows, self.plays, point, seed, self.monitor) / self.plays

    def losses(self, point: Array, seed: Any) -> Array:
        """Each kind's loss, with its share of the prior's."""
        wins = play(self.model, self.rows, self.plays, point, seed, self.monitor)
        lost = (self.total - self.won) * log_loss(self.plays - wins, self.plays)
        prior = self.model._space.log_prior(point) / len(wins)
        return self.won * log_loss(wins, self.plays) + lost - prior

    def twice(self, point: Array, seed: int) -> Array:
        """The losses on two sets of draws, whose disagreement measures their noise."""
        return np.array([self.losses(point, (seed, copy)) for copy in range(2)])

    @property
    def coin(self) -> float:
        """A coin's expected loss in each game, which is over log 2 if the plays are few."""
        powers = np.arange(1, min(self.plays, 60) + 1)
        return float((0.5**powers / powers).sum() + 0.5**self.plays / self.plays)

    def report(self, what: str, loss: float) -> None:
        """Show a mean loss roughly as a log-loss: a sure and right forecast has 0, a coin log 2."""
        least = 1 / self.plays
        self.monitor.report(what, np.log(2) * (loss - least) / (self.coin - least))


def gap(losses: Array, reference: Array) -> tuple[float, float]:
    """How much more the first of two results of `PlayBatch.twice` loses, and the noise in that."""
    first, second = losses - reference
    return float(first.sum() + second.sum()) / 2, float(np.linalg.norm(first - second)) / 2


class Log:
    """A sample whose rows are sorted into kinds, from which batches of any cost are drawn.

    Attributes:
        kind: Each row's kind. Rows of one kind look alike to the simulator.
        most: How many games are played in one full evaluation of the loss.
    """

    def __init__(
        self, model: Specification, sample: Sample, point: Array, monitor: Monitor
    ) -> None:
        self.model, self.sample, self.monitor = model, sample, monitor
        trial = take(sample.rows, np.arange(FEW_KINDS) % len(sample))
        if np.any(play(model, trial, 1, point, 0) != play(model, trial, 1, point, 0)):
            raise InputError(
                f"{model.name} gave two different results from the same draws. Take every "
                "random number from its `rng` argument."
            )
        self.kind, self._first = kinds_of(model, sample.rows, point)
        self._won = np.bincount(self.kind, sample.weights * sample.won)
        self._total = np.bincount(self.kind, sample.weights)
        self._order = seeded(0).permutation(len(self._first))
        usual = np.clip(
            PLAYS_PER_GAME * self._total.sum(), FEWEST_GAMES_PER_LOSS, MOST_GAMES_PER_LOSS
        )
        self.most = max(model._plays or 0, 2) * len(self._first) if model._plays else int(usual)

    def batch(self, games: int, least_plays: int = 4, random: Any = None) -> PlayBatch:
        """About that many games: of the first kinds in a fixed order, or of kinds at `random`."""
        count = min(len(self._order), max(games // least_plays, 1))
        at = (
            self._order[:count]
            if random is None
            else random.choice(len(self._order), count, replace=False)
        )
        rows, plays = (
            take(self.sample.rows, self._first[at]),
            max(games // count, min(least_plays, 2)),
        )
        return PlayBatch(self.model, self.monitor, rows, self._won[at], self._total[at], plays, at)

    def ladder(self, most: int) -> Iterator[PlayBatch]:
        """Ever larger batches for `PlayBatch.twice`, up to one that costs `most` games."""
        games = FIRST_RUNG
        while 2 * games < most:
            yield self.batch(games // 2)
            games *= RUNG_GROWTH
        yield self.batch(most // 2)
