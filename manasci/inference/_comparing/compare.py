"""Models and black boxes, side by side on held-out rows."""

import html
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._numbers import Array
from manasci._progress import Progress, reporter, throttled
from manasci._text import listed
from manasci.inference._comparing.black_box import BlackBox
from manasci.inference._checking.diagnosis import Diagnosis, diagnose_sample
from manasci.inference._checking.leaks import hidden_columns
from manasci.inference._model import Model
from manasci.inference._base.predictions import Predictions
from manasci.inference._comparing.racing import race_models
from manasci.inference._comparing.ranking import Standing, ranked
from manasci.inference._base.sample import Sample, as_numbers, column, take
from manasci.inference._base.space import Values
from manasci.inference._formula.validation import by_refitting


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` found. Indexing it by a column's name gives that column of `table`.

    Attributes:
        table: A row for each entry, best first. Entries within two standard errors share a
            `rank`. The `verdict` is best, tied, worse or dropped, and the `preferred` entry is
            the best of those ranked first, once each is charged 2 in log-likelihood for a
            parameter. Their model `weight`s follow from the same score. `log_loss` is the mean on
            the held-out rows. `behind_per_1000` is the log-likelihood lost to the leader in each
            1,000 rows, with its `standard_error` and the number of `rows` that it rests on.
        fits: Each entry's fit, by name. One that was dropped saw only a part of the rows.
        held_out: Each entry's predictions for the held-out rows, by name.
    """

    table: pd.DataFrame
    fits: dict[str, Any]
    held_out: dict[str, Array]
    _judged: Sample = field(repr=False)
    _predictions: dict[str, Predictions] = field(repr=False)
    _positions: Array = field(repr=False)  # The held-out row that each judged game came from.
    _hidden: list[Any] = field(repr=False)

    @property
    def best(self) -> str:
        """The name of the preferred entry."""
        return self.table.loc[self.table["preferred"], "name"].item()

    def diagnose(
        self, name: str | None = None, features: Any = None, effects: pd.DataFrame | None = None
    ) -> Diagnosis:
        """Test one entry for misfit.

        Args:
            name: The entry. By default it is the preferred one.
            features: As for `diagnose`, for the held-out rows. By default, their own columns.
            effects: As for `diagnose`.

        Returns:
            The `Diagnosis`.
        """
        name, judged = name or self.best, self._judged
        if name not in self.held_out:
            raise InputError(f"{name!r} is not one of {', '.join(self.held_out)}.")
        if len(judged) != len(self.held_out[name]):
            features, effects = (
                t if t is None else take(t, self._positions) for t in (features, effects)
            )
        return diagnose_sample(self._predictions[name], judged, features, effects)

    def __getitem__(self, name: str) -> pd.Series:
        return self.table[name]

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return "\n".join([self.table.round(4).to_string(index=False), *self._warnings()])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{html.escape(text)}</p>" for text in self._warnings())
        return self.table.round(4).to_html(index=False, na_rep="") + notes

    def _warnings(self) -> list[str]:
        fit = self.fits[self.best]
        found = [f"WARNING, {self.best}: {text}" for text in getattr(fit, "warnings", ())]
        found += [
            f"WARNING: {name} did not converge, so it may deserve a better place."
            for name, fit in self.fits.items()
            if name != self.best and not getattr(fit, "converged", True)
        ]
        if self._hidden:
            found.append(
                f"Black boxes were not shown {listed(map(str, self._hidden))}, which state the "
                "result, or date or number the rows."
            )
        return found


def compare(
    entries: Iterable[Any] | Mapping[str, Any],
    rows: Any,
    won: Any,
    groups: Any = None,
    *,
    held_out: Any = None,
    weights: Any = None,
    starts: Mapping[str, Values] | None = None,
    drop_early: bool = True,
    draws: bool = True,
    time_limit: float | None = None,
    seed: int = 0,
    progress: Progress = True,
) -> Comparison:
    """Fit models and black boxes, and rank them by how well they predict rows held out.

    >>> from manasci.inference import Parameter
    >>> rows = pd.DataFrame({"at_home": [1, 0] * 100})
    >>> won = (rows["at_home"] == 1) ^ (np.arange(200) % 7 == 0)
    >>> coin = Model(lambda rows: 0.5, name="coin")
    >>> def home(rows, chance=Parameter(low=0, high=1)):
    ...     return np.where(rows["at_home"], chance, 1 - chance)
    >>> compare([coin, Model(home)], rows, won, progress=False).best
    'home'

    Args:
        entries: A list of them, or a dict by name. Each is a `Model`, a `BlackBox`, a
            scikit-learn classifier, or anything whose `fit(rows, won)` returns an object with
            `predict(rows)`. Such an object may have a `name`, a `kind` and a `complexity`.
        rows: The games, one to a row.
        won: Who won, as for `Model.fit`.
        groups: A label for each row, such as its day. A group is held out as a whole.
        held_out: A mask of the rows to judge on; the fits then see only the others. By default
            each of five folds is held out in turn.
        weights: How many games each row counts as, in fitting and in judging.
        starts: For any models, by name, the values to begin from.
        drop_early: Whether to fit the models to growing parts of the rows, and give up on those
            that are hopeless. Black boxes gain the most from data, so they are never dropped.
        draws: Whether a drawn row counts. If not, each chance is for a game that has a winner,
            and only a model of scores learns from the draws. That needs `held_out`.
        time_limit: The most seconds for each simulator's search, as for `Model.fit`.
        seed: Fixes the random restarts.
        progress: Whether to report on standard error, or a function that takes each message.

    Returns:
        The `Comparison`.
    """
    say, named = reporter(progress), _named(entries)
    training = judged = Sample.of(rows, won, groups, weights)
    if held_out is not None:
        mask = column(held_out, len(judged), "held_out", judged.rows)
        if mask.dtype != bool or mask.all() or not mask.any():
            raise InputError("`held_out` must be a mask with some rows True and some False.")
        training, judged = training[~mask], judged[mask]
    with_draws = training
    if not draws:
        if held_out is None or any(np.all(part.won == 0.5) for part in (training, judged)):
            raise InputError("draws=False needs `held_out`, with a winner in each part.")
        training, judged = (part[part.won != 0.5] for part in (training, judged))
    count = len(judged)
    judged, positions = judged.single_games()
    if held_out is None:
        training = judged
        training.folds()  # Refuses a single group before any work is done.

    models = {name: entry for name, entry in named.items() if isinstance(entry, Model)}
    fits: dict[str, Any]
    scoring = {n: model for n, model in models.items() if model.form == "scores" and not draws}
    others = {name: model for name, model in models.items() if name not in scoring}
    settings = starts or {}, drop_early, seed, say, time_limit
    fits, dropped = race_models(others, training, *settings)
    for name, model in scoring.items():
        fits |= race_models({name: model}, with_draws, *settings)[0]
    standings, predictions, say_sometimes = [], {}, throttled(say)
    shares = judged.weights / judged.weights.mean()
    for name, entry in named.items():
        if name not in models:
            say(f"Fitting {name}")
            fits[name] = _fitted(entry, training)
        if name in scoring:
            wins, _, losses = fits[name].results(judged.rows).to_numpy().T
            chances = wins / np.maximum(wins + losses, 1e-12)
            predictions[name] = Predictions.exact(chances, judged.won)
        elif name in models and held_out is not None:
            predictions[name] = (
                fits[name]._estimate.on(judged).fitted
                if entry._is_simulator
                else Predictions.exact(fits[name].predict(judged.rows), judged.won)
            )
        elif name in models and name not in dropped:
            say_sometimes(f"Cross-validating {name}")
            predictions[name] = fits[name]._estimate.held_out
        elif name not in models:
            chances = (
                _cross_validated(entry, training, say_sometimes)
                if held_out is None
                else fits[name].predict(judged.rows)
            )
            predictions[name] = Predictions.exact(
                _checked_chances(chances, len(judged), name), judged.won
            )
        terms = predictions[name].log_likelihoods * shares if name in predictions else None
        kind = "mechanism" if name in models else getattr(entry, "kind", "black box")
        numbers = models[name]._space.size if name in models else np.nan
        complexity = getattr(entry, "complexity", math.inf)
        standings.append(Standing(name, kind, complexity, numbers, terms, dropped.get(name)))
    with np.errstate(invalid="ignore"):  # A row of no games has no prediction.
        by_row = {
            name: np.bincount(positions, found.chances, count) / np.bincount(positions, None, count)
            for name, found in predictions.items()
        }
    sees_rows = any(isinstance(e, BlackBox) and not e.features for e in named.values())
    hidden = hidden_columns(training.rows, training.won) if sees_rows else []
    table = ranked(standings, judged.groups)
    return Comparison(table, fits, by_row, judged, predictions, positions, hidden)


def _named(entries: Any) -> dict[str, Any]:
    if hasattr(entries, "fit"):
        entries = [entries]
    pairs = entries.items() if isinstance(entries, Mapping) else [(None, e) for e in entries]
    named: dict[str, Any] = {}
    for label, entry in pairs:
        if hasattr(entry, "predict_proba") or hasattr(entry, "get_params"):
            entry = BlackBox(entry)
        if not hasattr(entry, "fit"):
            raise InputError(f"{entry!r:.60} cannot be fitted. Wrap a function in Model.")
        name = stem = str(label or getattr(entry, "name", None) or type(entry).__name__)
        copies = 1
        while name in named:
            copies += 1
            name = f"{stem} {copies}"
        named[name] = entry
    if not named:
        raise InputError("Give at least one model to compare.")
    return named


def _fitted(entry: Any, sample: Sample) -> Any:
    if np.all(sample.weights == 1):
        return entry.fit(sample.rows, sample.won)
    return entry.fit(sample.rows, sample.won, weights=sample.weights)


def _cross_validated(entry: Any, sample: Sample, say: Callable[[str], None]) -> Array:
    def predict(part: Sample, rows: Any) -> Array:
        say(f"Fitting {getattr(entry, 'name', 'a black box')} to a fold")
        return _fitted(entry, part).predict(rows)

    return by_refitting(predict, sample)


def _checked_chances(predicted: Any, count: int, name: str) -> Array:
    chances = as_numbers(column(predicted, count, f"{name}'s prediction"))
    if not np.all((chances >= 0) & (chances <= 1)):
        raise InputError(f"{name} must predict a chance from 0 to 1 for each row.")
    return chances
