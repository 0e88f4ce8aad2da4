"""A scikit-learn classifier as an entry in a comparison."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.inference._base.sample import Sample, take
from manasci.inference._checking.leaks import hidden_columns


@dataclass(frozen=True, eq=False)
class BlackBox:
    """A classifier that `compare` fits afresh for each fold.

    Args:
        estimator: Anything with scikit-learn's `fit` and `predict_proba`.
        features: A function from the rows to the classifier's input. By default a pipeline gets
            the rows as they are, and any other classifier gets them with text one-hot encoded.
            Neither then sees a column that states the result, or that dates or numbers the rows.
        name: What tables call it. By default it is the classifier's class.
    """

    estimator: Any
    features: Callable[[Any], Any] | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        if not all(hasattr(self.estimator, method) for method in ("fit", "predict_proba")):
            raise InputError(f"{self.estimator!r:.60} is no classifier: it needs predict_proba.")
        if self.name is None:
            last = self.estimator.steps[-1][1] if self._is_pipeline else self.estimator
            object.__setattr__(self, "name", type(last).__name__)

    def fit(self, rows: Any, won: Any, weights: Any = None) -> "FittedBlackBox":
        """Fit a copy of the classifier.

        Args:
            rows: The games, one to a row.
            won: Who won, as for `Model.fit`. A draw is shown to the classifier both ways.
            weights: How many games each row counts as.

        Returns:
            An object whose `predict(rows)` gives the chance that A wins each row.
        """
        from sklearn.base import clone

        sample = Sample.of(rows, won, weights=weights)
        wins, losses = np.flatnonzero(sample.won > 0), np.flatnonzero(sample.won < 1)
        if not len(wins) or not len(losses):
            raise InputError(f"{self.name} cannot learn from rows that one side always won.")
        positions = np.concatenate([wins, losses])
        order = positions.argsort(kind="stable")
        positions, labels = positions[order], (order < len(wins)).astype(int)
        shares = (sample.weights * np.array([1 - sample.won, sample.won]))[labels, positions]
        extras = {}
        if np.any(shares != 1):
            step = f"{self.estimator.steps[-1][0]}__" if self._is_pipeline else ""
            extras[f"{step}sample_weight"] = shares
        features = self.features or self._default_features(sample)
        estimator = clone(self.estimator, safe=False)
        estimator.fit(features(take(sample.rows, positions)), labels, **extras)
        return FittedBlackBox(estimator, features)

    @property
    def _is_pipeline(self) -> bool:
        return hasattr(self.estimator, "steps")

    def _default_features(self, sample: Sample) -> "_Encoder":
        rows = sample.rows
        if not isinstance(rows, pd.DataFrame):
            return _Encoder(None, None)
        hidden = hidden_columns(rows, sample.won)
        if not (kept := [name for name in rows if name not in hidden]):
            raise InputError(
                f"Every column states the result or numbers the rows, so {self.name} has nothing "
                "to learn from. If they are known before the game, pass BlackBox(features=...)."
            )
        return _Encoder(kept, None if self._is_pipeline else pd.get_dummies(rows[kept]).columns)


@dataclass(frozen=True, eq=False)
class _Encoder:
    """Keeps some of the rows' columns, and one-hot encodes their text as in the fitted rows."""

    kept: list[Any] | None
    encoded: pd.Index | None

    def __call__(self, rows: Any) -> Any:
        rows = rows if self.kept is None else rows[self.kept]
        if self.encoded is None:
            return rows
        return pd.get_dummies(rows).reindex(columns=self.encoded, fill_value=0).astype(float)


@dataclass(frozen=True, eq=False)
class FittedBlackBox:
    estimator: Any
    features: Callable[[Any], Any]

    def predict(self, rows: Any) -> Array:
        return np.asarray(self.estimator.predict_proba(self.features(rows)))[:, 1]
