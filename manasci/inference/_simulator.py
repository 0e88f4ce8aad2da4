"""Chances by simulation, for rules that have no formula."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._numbers import Array, seeded
from manasci.inference._predictor import Predictor
from manasci.inference._sample import take

if TYPE_CHECKING:
    from manasci.inference._model import Model

_PLAYS_PER_ROW = 20
_FEWEST_GAMES, _MOST_GAMES = 40_000, 200_000  # Played in one evaluation, over all the rows.
_FEWEST_PLAYS = 30
_TRIAL_ROWS = 200
_STEP = 0.2  # Of a number's scale. A narrow difference would be mostly noise.


class SimulatedPredictor(Predictor):
    """Plays each distinct row many times. The draws are the same at every point."""

    def __init__(self, model: "Model", rows: Any) -> None:
        super().__init__(model, rows)
        self._kind, first = self._distinct_rows()
        games = np.clip(_PLAYS_PER_ROW * len(rows), _FEWEST_GAMES, _MOST_GAMES)
        self._plays = model._plays or max(int(games) // len(first), _FEWEST_PLAYS)
        self._games = take(rows, first.repeat(self._plays))
        if isinstance(self._games, pd.DataFrame):
            self._games = self._games.reset_index(drop=True)

    def mean(self, point: Array, *, approximate: bool = False) -> Array:
        wins = self._play(self._games, point).reshape(-1, self._plays).sum(axis=1)
        # Half a win and half a loss also cancel the leading bias of a simulated log-likelihood.
        return ((wins + 0.5) / (self._plays + 1))[self._kind]

    def with_noise(self, means: Array, seed: int) -> Array:
        error = np.sqrt(means * (1 - means) / self._plays)
        return self.likelihood.inside(means + error * seeded(seed).standard_normal(means.shape))

    @property
    def extra_variance(self) -> float:
        """What simulation adds to the variance of an estimate, as a share of it."""
        return float(np.bincount(self._kind)[self._kind].mean()) / self._plays

    def _difference(self, point: Array, link: Array, number: int, approximate: bool) -> Array:
        shift = np.zeros(len(point))
        shift[number] = self.space.step[number] or _STEP * self.space.scale[number]
        above, below = self.space.clip(point + shift), self.space.clip(point - shift)
        change = self.likelihood.link(self.mean(above)) - self.likelihood.link(self.mean(below))
        return change / (above - below)[number]

    def _play(self, games: Any, point: Array) -> Array:
        values = self.model._fixed | self.space.values(point)
        if isinstance(games, pd.DataFrame):
            games = games.copy()  # The simulator may use its columns as scratch space.
        result = self.model._function(games, np.random.default_rng(0), **values)
        won = np.asarray(result)
        is_result = won.dtype.kind in "biuf" and won.shape == (len(games),)
        if not is_result or not np.all((won >= 0) & (won <= 1)):
            raise InputError(
                f"{self.model.name} must play each row once, and return True where A won. For "
                f"{len(games):,} rows it returned {result!r:.80}."
            )
        return won

    def _distinct_rows(self) -> tuple[Array, Array]:
        """Which kind each row is, by the columns that the simulator reads; and one of each kind."""
        trial = take(self.rows, np.arange(_TRIAL_ROWS) % len(self.rows))
        start = self.space.start
        if not np.array_equal(self._play(trial, start), self._play(trial, start)):
            raise InputError(
                f"{self.model.name} gave two different results from the same draws. Take every "
                "random number from its `rng` argument."
            )
        every_row = np.arange(len(self.rows))
        if not isinstance(self.rows, pd.DataFrame):
            return every_row, every_row
        used = [name for name in self.rows.columns if self._reads(trial, name)]
        if not used:
            return np.zeros_like(every_row), every_row[:1]
        try:
            kind = self.rows.groupby(used, sort=False, dropna=False, observed=True).ngroup()
        except TypeError:  # Cells such as lists cannot be compared.
            return every_row, every_row
        _, first, kinds = np.unique(kind.to_numpy(), return_index=True, return_inverse=True)
        return kinds, first

    def _reads(self, trial: pd.DataFrame, name: Any) -> bool:
        """Whether the simulator notices that a column is gone, under any of some numbers."""
        random = np.random.RandomState(0)
        points = [self.space.start, *(self.space.random_point(random) for _ in range(8))]
        without = trial.drop(columns=name)
        try:
            return any(np.any(self._play(without, p) != self._play(trial, p)) for p in points)
        except Exception:
            return True
