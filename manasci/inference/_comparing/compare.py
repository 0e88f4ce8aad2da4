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
from manasci.inference._base.predictions import Predictions
from manasci.inference._base.sample import Sample, as_numbers, column, take
from manasci.inference._base.space import Values
from manasci.inference._checking.diagnosis import Diagnosis, diagnose_sample
from manasci.inference._checking.leaks import hidden_columns
from manasci.inference._comparing.black_box import BlackBox
from manasci.inference._comparing.racing import race_models
from manasci.inference._comparing.ranking import Lead, Standing, ranked
from manasci.inference._fit import Fit
from manasci.inference._formula.validation import by_refitting
from manasci.inference._model import Model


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
    models = {name: entry for name, entry in named.items() if isinstance(entry, Model)}

    # 1. Decide which rows are fitted, and which are judged.
    split = _split(Sample.of(rows, won, groups, weights), held_out, draws)

    # 2. Fit the models side by side, and drop those that are hopeless.
    scoring = {n: model for n, model in models.items() if model.form == "scores" and not draws}
    others = {name: model for name, model in models.items() if name not in scoring}
    settings = starts or {}, drop_early, seed, say, time_limit
    fits: dict[str, Any]
    fits, dropped = race_models(others, split.training, *settings)
    for name, model in scoring.items():  # These learn from other rows, so they cannot race.
        fits |= race_models({name: model}, split.with_draws, *settings)[0]

    # 3. Fit the black boxes, and have every entry predict the rows that are judged.
    predictions, say_sometimes = {}, throttled(say)
    for name, entry in named.items():
        if name not in models:
            say(f"Fitting {name}")
            fits[name] = _fitted(entry, split.training)
            predictions[name] = _by_black_box(name, entry, fits[name], split, say_sometimes)
        elif not split.uses_folds:
            predictions[name] = _by_model(fits[name], split.judged, draws)
        elif name not in dropped:
            say_sometimes(f"Cross-validating {name}")
            predictions[name] = fits[name]._estimate.held_out

    # 4. Rank them.
    standings = [
        _standing(name, entry, predictions.get(name), split.judged, dropped.get(name))
        for name, entry in named.items()
    ]
    sees_rows = any(isinstance(e, BlackBox) and not e.features for e in named.values())
    return Comparison(
        table=ranked(standings, split.judged.groups),
        fits=fits,
        held_out={name: split.by_row(found.chances) for name, found in predictions.items()},
        _judged=split.judged,
        _predictions=predictions,
        _positions=split.positions,
        _hidden=hidden_columns(split.training.rows, split.training.won) if sees_rows else [],
    )


@dataclass(frozen=True)
class _Split:
    """The rows of a comparison.

    Attributes:
        training: The rows to fit.
        with_draws: The same with any draws put back, for a model of scores.
        judged: The games to judge on, one to a row.
        positions: For each judged game, the user's row that it came from.
        count: How many of the user's rows are judged.
        uses_folds: Whether every row is both fitted and judged, by cross-validation.
    """

    training: Sample
    with_draws: Sample
    judged: Sample
    positions: Array
    count: int
    uses_folds: bool

    def by_row(self, chances: Array) -> Array:
        """From a chance for each judged game to the mean chance for each of the user's rows."""
        games = np.bincount(self.positions, None, self.count)
        with np.errstate(invalid="ignore"):  # A row of no games has no prediction.
            return np.bincount(self.positions, chances, self.count) / games


def _split(sample: Sample, held_out: Any, draws: bool) -> _Split:
    training = judged = sample
    if held_out is not None:
        mask = column(held_out, len(sample), "held_out", sample.rows)
        if mask.dtype != bool or mask.all() or not mask.any():
            raise InputError("`held_out` must be a mask with some rows True and some False.")
        training, judged = sample[~mask], sample[mask]
    with_draws = training
    if not draws:
        if held_out is None or any(np.all(part.won == 0.5) for part in (training, judged)):
            raise InputError("draws=False needs `held_out`, with a winner in each part.")
        training, judged = (part[part.won != 0.5] for part in (training, judged))
    games, positions = judged.single_games()
    if held_out is None:
        training = games
        training.folds()  # Refuses a single group before any work is done.
    return _Split(training, with_draws, games, positions, len(judged), held_out is None)


def _by_model(fit: Fit, judged: Sample, draws: bool) -> Predictions:
    """A fitted model's predictions of rows that it has not seen."""
    if fit.model.form == "simulator":
        return fit._estimate.on(judged).fitted
    if fit.model.form == "scores" and not draws:
        wins, _, losses = fit.results(judged.rows).to_numpy().T
        return Predictions.exact(wins / np.maximum(wins + losses, 1e-12), judged.won)
    return Predictions.exact(fit.predict(judged.rows), judged.won)


def _by_black_box(
    name: str, entry: Any, fitted: Any, split: _Split, say: Callable[[str], None]
) -> Predictions:
    """A black box's predictions of the judged rows, each from a fit that has not seen it."""

    def predict(part: Sample, rows: Any) -> Array:
        say(f"Fitting {getattr(entry, 'name', 'a black box')} to a fold")
        return _fitted(entry, part).predict(rows)

    judged = split.judged
    predicted = by_refitting(predict, judged) if split.uses_folds else fitted.predict(judged.rows)
    chances = as_numbers(column(predicted, len(judged), f"{name}'s prediction"))
    if not np.all((chances >= 0) & (chances <= 1)):
        raise InputError(f"{name} must predict a chance from 0 to 1 for each row.")
    return Predictions.exact(chances, judged.won)


def _standing(
    name: str, entry: Any, found: Predictions | None, judged: Sample, dropped_by: Lead | None
) -> Standing:
    is_model = isinstance(entry, Model)
    return Standing(
        name,
        kind="mechanism" if is_model else getattr(entry, "kind", "black box"),
        complexity=getattr(entry, "complexity", math.inf),
        numbers=entry._space.size if is_model else np.nan,
        terms=found.log_likelihoods * (judged.weights / judged.weights.mean()) if found else None,
        dropped_by=dropped_by,
    )


def _named(entries: Any) -> dict[str, Any]:
    """The entries by name, with each classifier made a `BlackBox`."""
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
