"""What each parameter does to each row on average, found by playing at random points."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from manasci._numbers import Array, seeded
from manasci.inference._base.sample import take
from manasci.inference._checking.leaks import hidden_columns
from manasci.inference._simulation.plays import Log, PlayBatch, play
from manasci.inference._tuning import RELATED

_MOST_ROWS, _MOST_CELLS = 50_000, 2_500_000
_PAIRS_PER_PARAMETER = 2
_ROWS_IN_A_CALL = 2_000
_MOST_LEVELS = 500


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """`effects` has a row for each of the batch's kinds, and a column for each parameter."""

    batch: PlayBatch
    effects: Array

    @classmethod
    def of(cls, log: Log) -> Self:
        rows, random = min(_MOST_ROWS, _MOST_CELLS // log.model._space.size), seeded(0)
        batch = log.batch(rows, 1)
        # Each part has its own points, so that their accidents do not look like structure.
        parts = np.array_split(np.arange(len(batch.won)), len(batch.won) // _ROWS_IN_A_CALL + 1)
        slopes = np.vstack([_slopes(batch, part, random) for part in parts])
        found = [cls(batch, effects) for effects in (_smoothed(slopes, batch), slopes)]
        return min(found, key=lambda each: batch.total @ (batch.observed - each.pilot) ** 2)

    def blocks(self) -> list[Array]:
        """The parameters that act on the same rows, such as one fighter's."""
        scaled = self.effects / (np.linalg.norm(self.effects, axis=0) + 1e-12)
        count, block = connected_components(np.abs(scaled.T @ scaled) > RELATED)
        return [np.flatnonzero(block == number) for number in range(count)]

    def relevance(self, block: Array) -> Array:
        """Near 1 for the rows that these parameters act on, and near 0 for the others."""
        squares = (self.effects[:, block] ** 2).sum(axis=1) + 1e-12
        return np.asarray(squares / (squares + squares.mean()))

    @cached_property
    def pilot(self) -> Array:
        """Each kind's chance under a logistic regression on the effects: plain strengths."""
        from sklearn.linear_model import LogisticRegression

        batch, features = self.batch, self.effects / (self.effects.std() + 1e-12)
        labels, weights = (
            np.repeat([1, 0], len(features)),
            np.r_[batch.won, batch.total - batch.won],
        )
        model = LogisticRegression(solver="newton-cholesky")
        model.fit(np.vstack([features, features]), labels, sample_weight=weights + 1e-9)
        return np.asarray(model.predict_proba(features)[:, 1])


def _slopes(batch: PlayBatch, part: Array, random: np.random.RandomState) -> Array:
    """By regression over antithetic pairs of points, each pair on common draws."""
    space, rows, steps, changes = batch.model._space, take(batch.rows, part), [], []
    centre = space.start.copy()
    centre[space.bounded] = (space.low[space.bounded] + space.high[space.bounded]) / 2
    for draws in range(_PAIRS_PER_PARAMETER * space.size):
        pair = (point := space.random_point(random)), space.clip(2 * centre - point)
        one, other = (play(batch.model, rows, 1, each, draws, batch.monitor) for each in pair)
        steps.append(pair[0] - pair[1])
        changes.append(one - other)
    return np.linalg.lstsq(steps / (np.std(steps, axis=0) + 1e-12), changes)[0].T


def _smoothed(slopes: Array, batch: PlayBatch) -> Array:
    """As a sum over the values in each row, which removes the noise if the rows are a table."""
    from sklearn.linear_model import Ridge

    if not hasattr(batch.rows, "__array__"):
        return slopes
    table = pd.DataFrame(np.asarray(batch.rows).reshape(len(slopes), -1)).infer_objects()
    levels = [sparse.csr_array(np.ones((len(slopes), 1)))]
    for _, values in table.drop(columns=hidden_columns(table, batch.observed)).items():
        codes, seen = pd.factorize(values.astype(str), use_na_sentinel=False)
        if len(seen) <= _MOST_LEVELS:
            levels.append(sparse.eye_array(len(seen), format="csr")[codes])
    design = sparse.hstack(levels, format="csr")
    return np.asarray(Ridge().fit(design, slopes).predict(design))
