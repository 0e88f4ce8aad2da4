"""Boosted trees from LightGBM or, where that will not load, from scikit-learn."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Protocol

import joblib
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from threadpoolctl import threadpool_limits

from manasci.blackbox._tuning import BINS, LEAF_PENALTY, SMALLEST_LEAF

_Floats = NDArray[np.floating]
_BIN_SAMPLE = 20_000
_STAGE = 50


def load_lightgbm() -> ModuleType | None:
    """Import LightGBM, or return None on a computer where it does not load."""
    try:
        import lightgbm
    except (ImportError, OSError):  # OSError: installed, but libomp or libgomp is missing.
        return None
    return lightgbm


def boosting_library() -> str:
    """Say which library grows the trees on this computer.

    Returns:
        Its name, for use in a sentence.
    """
    return "LightGBM" if load_lightgbm() else "scikit-learn's histogram boosting"


def thread_count(threads: int | None) -> int:
    """Choose how many threads to use.

    Trees on tables of this size gain little past four threads, and lose on a busy machine.

    Args:
        threads: The user's wish, or None for no wish.

    Returns:
        The wish, or else `OMP_NUM_THREADS` or four, but no more than the computer has.
    """
    if threads:
        return threads
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(int(allowed) if allowed.isdecimal() else 4, joblib.cpu_count()))


@contextmanager
def limited(threads: int) -> Iterator[None]:
    """Limit the threads for the length of a `with` block.

    They go to the trees. The matrices are small, and one thread keeps results repeatable.

    Args:
        threads: How many the trees may use.
    """
    if not load_lightgbm():
        import sklearn.ensemble  # noqa: F401  Its OpenMP must be loaded before it can be limited.
    with threadpool_limits({"blas": 1, "openmp": threads}):
        yield


@dataclass(frozen=True)
class TreeShape:
    leaves: int
    learning_rate: float


class Trees(Protocol):
    """Trees that correct a given set of log-odds."""

    def grow(self, rounds: int) -> None:
        """Add this many trees."""

    def correction(self, features: _Floats) -> _Floats:
        """What the trees so far add to each row's log-odds."""

    def finish(self) -> None:
        """Let go of the training rows."""


def plant(
    features: _Floats,
    won: _Floats,
    weights: _Floats,
    start: _Floats,
    shape: TreeShape,
    seed: int,
    threads: int,
) -> Trees:
    """No trees yet, ready to grow from the log-odds in `start`."""
    grower = _LightGBMTrees if load_lightgbm() else _HistogramTrees
    return grower(features, won, weights, start, shape, seed, threads)


class _LightGBMTrees:
    def __init__(
        self,
        x: _Floats,
        won: _Floats,
        weights: _Floats,
        start: _Floats,
        shape: TreeShape,
        seed: int,
        threads: int,
    ) -> None:
        import lightgbm

        settings = {
            # "binary" would count a draw as a win.
            "objective": "binary" if np.isin(won, (0, 1)).all() else "cross_entropy",
            "num_leaves": shape.leaves,
            "learning_rate": shape.learning_rate,
            "min_data_in_leaf": SMALLEST_LEAF,
            "lambda_l2": LEAF_PENALTY,
            "max_bin": BINS,
            "bin_construct_sample_cnt": _BIN_SAMPLE,
            "feature_pre_filter": False,
            # Random thresholds give smoother fits, and the chance of winning is smooth.
            "extra_trees": True,
            "force_row_wise": True,
            "deterministic": True,
            "seed": seed,
            "num_threads": threads,
            "verbose": -1,
        }
        rows = lightgbm.Dataset(x, won, weight=weights, init_score=start, params=settings)
        self._booster = lightgbm.Booster(settings, rows)
        self._threads = threads
        self._last: tuple[_Floats, int, _Floats] | None = None

    def grow(self, rounds: int) -> None:
        for _ in range(rounds):
            self._booster.update()

    def correction(self, features: _Floats) -> _Floats:
        # Tuning asks about the same rows after each few trees, so only the new trees are run.
        known = 0
        total: _Floats = np.zeros(len(features))
        if self._last and self._last[0] is features:
            _, known, total = self._last
        grown = self._booster.current_iteration()
        if grown > known:
            total = total + self._booster.predict(
                features, start_iteration=known, raw_score=True, num_threads=self._threads
            )
        self._last = (features, grown, total)
        return total

    def finish(self) -> None:
        self._booster.free_dataset()


class _HistogramTrees:
    """scikit-learn's classifier cannot start from given log-odds. Its regressor can do the job a
    stage at a time: near the log-odds so far, the log-loss is a weighted squared error."""

    def __init__(
        self,
        x: _Floats,
        won: _Floats,
        weights: _Floats,
        start: _Floats,
        shape: TreeShape,
        seed: int,
        threads: int,
    ) -> None:
        # Binning once, here, spares every stage a slow search for weighted quantiles.
        levels = np.linspace(0, 1, BINS)[1:]
        sample = x[:: -(-len(x) // _BIN_SAMPLE)]
        self._edges = [np.unique(np.quantile(c, levels, method="lower")) for c in sample.T]
        self._x, self._won, self._log_odds = self._binned(x), won, start
        self._weights, self._shape, self._seed = weights, shape, seed
        self._stages: list[Any] = []

    def _binned(self, x: _Floats) -> NDArray[np.uint8]:
        columns = zip(self._edges, x.T, strict=True)
        return np.column_stack([edges.searchsorted(c).astype(np.uint8) for edges, c in columns])

    def grow(self, rounds: int) -> None:
        from sklearn.ensemble import HistGradientBoostingRegressor

        for grown in range(0, rounds, _STAGE):
            chance = expit(self._log_odds)
            curvature = np.maximum(chance * (1 - chance), 0.05)
            stage = HistGradientBoostingRegressor(
                max_iter=min(_STAGE, rounds - grown),
                max_leaf_nodes=self._shape.leaves,
                # The best thresholds overfit sooner than LightGBM's random ones.
                learning_rate=self._shape.learning_rate * 0.7,
                min_samples_leaf=SMALLEST_LEAF,
                l2_regularization=LEAF_PENALTY,
                max_features=0.3,
                max_bins=BINS + 1,
                early_stopping=False,
                random_state=self._seed // 2 + len(self._stages),
            ).fit(self._x, (self._won - chance) / curvature, curvature * self._weights)
            self._stages.append(stage)
            self._log_odds = self._log_odds + stage.predict(self._x)

    def correction(self, features: _Floats) -> _Floats:
        binned = self._binned(features)
        return np.sum([stage.predict(binned) for stage in self._stages], axis=0)

    def finish(self) -> None:
        self._x = self._x[:0].copy()
