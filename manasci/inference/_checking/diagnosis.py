"""Does a model fit at all? Three tests of its held-out residuals, and where it errs."""

import html
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit, ndtr

from manasci._errors import InputError
from manasci._numbers import Array
from manasci._statistics import score_and_information, score_test
from manasci.inference._base.predictions import Predictions
from manasci.inference._base.sample import Sample, as_numbers, column, group_numbers, outcomes
from manasci.inference._checking.leaks import hidden_columns
from manasci.inference._checking.regions import COLUMNS, find_regions
from manasci.inference._tuning import ALARM, CALIBRATION_BINS, FEWEST_FOR_TREES, MOST_FOR_TREES

_MOST_CATEGORIES = 250
_WORST, _WORST_NAMED, _COLUMNS_SHOWN = 10, 3, 8


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """What a model's held-out residuals show. Print it for the verdict.

    Attributes:
        p_values: The result of each test that was run.
        calibration: A row for each tenth of the predictions, with what was `predicted` and
            `observed`, and its `standard_error`.
        residuals: A row for each effect, with its mean `residual` and `standard_error`.
        signs: For any test of your own among the `p_values`, what it means to fail it.
        excused: For any test whose p-value should raise no alarm, however small, the reason.
        regions: If a test raises an alarm, up to three places `where` the model errs, each a range
            of one or two `columns`. They are found on half of the rows. The count of `rows`, the
            `predicted` and `observed` win rates and the `p_value` come from the other half.
        worst: The ten rows whose results were given the least chance, with the `predicted` chance
            that A wins, whether it `won`, and their features. Even a right model has upsets.
    """

    p_values: dict[str, float]
    calibration: pd.DataFrame
    residuals: pd.DataFrame
    signs: dict[str, str] = field(default_factory=dict)
    excused: dict[str, str] = field(default_factory=dict)
    regions: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COLUMNS))
    worst: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def fits(self) -> bool:
        """Whether no test raises an alarm. That does not prove the model right."""
        return not self.alarms

    @property
    def alarms(self) -> dict[str, float]:
        """The p-values that are under 0.001, and not excused."""
        tests = self.p_values.items()
        return {name: p for name, p in tests if not p >= ALARM and name not in self.excused}

    def __repr__(self) -> str:
        return " ".join(self._findings())

    def _findings(self) -> list[str]:
        """The verdict, and then each sign of misfit."""
        if self.fits:
            tests = ", ".join(f"{name} {_shown(p, 2)}" for name, p in self.p_values.items())
            reasons = "".join(
                f" The {name} test raises no alarm, because {reason}."
                for name, reason in self.excused.items()
                if self.p_values[name] < ALARM
            )
            return [
                f"No sign of misfit in the held-out residuals ({tests}).{reasons} That does not "
                "prove the rules right: other rules can give the same odds."
            ]
        signs = {
            "calibration": "it is miscalibrated, so its chances do not match how often A wins",
            "trees": "its errors can be predicted from the columns, so it has missed a pattern",
            **self.signs,
        }
        sentences = ["This model does not fit the log."]
        for name, p in self.alarms.items():
            sign = signs.get(name, f"some {name} win more or less often than it predicts")
            lead = "One sign is that" if len(sentences) == 1 else "Another is that"
            sentences.append(f"{lead} {sign} ({_shown(p)}).")
        sentences += [
            f"Where {region.where}, the model expects A to win {region.predicted:.1%} of the time. "
            f"A really wins {region.observed:.1%} of {region.rows:,} such rows."
            for region in self.regions.itertuples()
        ]
        if self.regions.empty and "trees" in self.alarms:
            sentences.append("No one column, or pair of columns, shows where the errors are.")
        if len(self.worst):
            rows = ", ".join(map(str, self.worst.index[:_WORST_NAMED]))
            sentences.append(f"The rows that it gets most wrong are {rows}.")
        return sentences

    def _repr_html_(self) -> str:
        verdict, *signs = map(html.escape, self._findings())
        items = "".join(f"<li>{sign}</li>" for sign in signs)
        said = f"<p>{verdict}</p>" + (f"<ul>{items}</ul>" if items else "")
        if self.fits or self.worst.empty:
            return said
        key = (
            "<p>In this table of its worst rows, <code>predicted</code> is the chance that the "
            "model gave to A, and <code>won</code> is 1 if A won.</p>"
        )
        shown = self.worst.iloc[:, :_COLUMNS_SHOWN]
        return said + key + shown.to_html(float_format="{:.4g}".format)


def _shown(p: float, digits: int = 1) -> str:
    """Far out in the tail, the tests' approximations are good for no more than a bound."""
    return f"p = {p:.{digits}g}" if p >= 1e-10 else "p < 1e-10"


def diagnose(
    predicted: Any,
    won: Any,
    features: Any = None,
    effects: pd.DataFrame | None = None,
    groups: Any = None,
) -> Diagnosis:
    """Test any model's held-out predictions for misfit.

    Args:
        predicted: Each row's predicted chance that A wins.
        won: Who won, as for `Model.fit`.
        features: A table of what was known before each game. With 500 rows or more, boosted trees
            search it for anything that predicts the residuals. A DataFrame gives its names to the
            columns and rows that are reported. An array's are numbered from 0.
        effects: A table with a column for each thing that a side may bring: 1 where only A has
            it, -1 where only B does, and otherwise 0. Each is tested for a residual of its own.
        groups: A label for each row. The trees learn on some groups and are judged on the rest.

    Returns:
        The `Diagnosis`.
    """
    count = len(predicted)
    predicted, won = as_numbers(column(predicted, count, "predicted")), outcomes(won, count)
    if not count or not np.all((predicted >= 0) & (predicted <= 1)):
        raise InputError("`predicted` must hold a chance from 0 to 1 for each row.")
    return _diagnosis(
        Predictions.exact(predicted, won), won, features, effects, group_numbers(groups, count)
    )


def diagnose_sample(
    found: Predictions, sample: Sample, features: Any = None, effects: pd.DataFrame | None = None
) -> Diagnosis:
    """As `diagnose`. By default the features are the columns that a black box may see."""
    if features is None and isinstance(sample.rows, pd.DataFrame):
        features = sample.rows.drop(columns=hidden_columns(sample.rows, sample.won))
    return _diagnosis(found, sample.won, features, effects, pd.factorize(sample.groups)[0])


def _diagnosis(
    found: Predictions, won: Array, features: Any, effects: pd.DataFrame | None, groups: Array
) -> Diagnosis:
    count = len(won)
    for name, table in (("features", features), ("effects", effects)):
        if table is not None and len(table) != count:
            raise InputError(f"`{name}` needs {count:,} rows, not {len(table):,}.")
    expected = predicted = found.chances.clip(1e-9, 1 - 1e-9)
    variance, noise = predicted * (1 - predicted), 0.0
    if found.replay is not None:
        expected = found.replay
        variance = expected * (1 - expected) * found.plays / (found.plays - 1) + 1e-9
        noise = 1 / found.plays
    # Draws vary less.
    variance = variance * (1 - min(np.mean(won * (1 - won)) / variance.mean(), 0.9) + noise)
    residual = won - expected

    calibration, p_value = _calibration(predicted, expected, won, variance)
    p_values = {"calibration": p_value}
    residuals = pd.DataFrame({"residual": [], "standard_error": []})
    if effects is not None and effects.shape[1]:
        name = f"{effects.columns.name or 'effect'}s"
        residuals, p_values[name] = _effects(effects, residual, variance)
    table, rows = _as_table(features, count), slice(MOST_FOR_TREES)
    half = groups[rows] % 2 == 0
    can_split = (
        count >= FEWEST_FOR_TREES and min(half.sum(), (~half).sum()) >= 0.4 * FEWEST_FOR_TREES
    )
    if can_split and features is not None:
        known = np.column_stack([logit(predicted[rows]), *_as_numbers(table.iloc[rows])])
        p_values["trees"] = _trees_p_value(known, residual[rows], variance[rows], half)
    result = Diagnosis(p_values, calibration, residuals, worst=_worst(table, expected, won))
    if result.fits or not can_split:
        return result
    table = table.iloc[rows].assign(**{"the chance that the model gives to A": predicted[rows]})
    regions = find_regions(table, expected[rows], won[rows], variance[rows], half)
    return replace(result, regions=regions)


def _as_table(features: Any, count: int) -> pd.DataFrame:
    if isinstance(features, pd.DataFrame):
        return features
    values = np.empty((count, 0)) if features is None else np.asarray(features, dtype=float)
    return pd.DataFrame(values.reshape(count, -1), copy=False).rename(columns="column {}".format)


def _as_numbers(table: pd.DataFrame) -> Iterator[Array]:
    for _, values in table.items():
        if values.dtype.kind in "biuf":
            yield values.to_numpy(dtype=float, na_value=np.nan)
        elif (codes := pd.factorize(values.astype(str))[0]).max() < _MOST_CATEGORIES:
            yield codes


def _worst(table: pd.DataFrame, expected: Array, won: Array) -> pd.DataFrame:
    at = np.argsort(-abs(won - expected), kind="stable")[:_WORST]
    worst = table.iloc[at].copy()
    worst.insert(0, "predicted", expected[at], allow_duplicates=True)
    worst.insert(1, "won", won[at], allow_duplicates=True)
    return worst


def _calibration(
    predicted: Array, expected: Array, won: Array, variance: Array
) -> tuple[pd.DataFrame, float]:
    tenth = predicted.argsort(kind="stable").argsort() * CALIBRATION_BINS // len(predicted)
    # Equal predictions share a bin, or the order of the rows could pass for miscalibration.
    tenth = pd.Series(tenth).groupby(predicted).transform("min").to_numpy()
    frame = pd.DataFrame({"predicted": expected, "observed": won, "variance": variance})
    bins = frame.groupby(tenth)
    table = bins.mean().assign(rows=bins.size())
    total_variance = table.pop("variance") * table["rows"]
    table["standard_error"] = np.sqrt(total_variance) / table["rows"]
    excess = (table["observed"] - table["predicted"]) * table["rows"]
    # One upset in a bin of near-certain games is no evidence; the added 1 keeps it from counting.
    return table, score_test(excess.to_numpy(), np.diag(total_variance), ridge=1)


def _effects(effects: pd.DataFrame, residual: Array, variance: Array) -> tuple[pd.DataFrame, float]:
    """Each effect's mean residual, and the score test of them all together."""
    edge = effects.to_numpy(dtype=float)
    seen = np.maximum(np.abs(edge).sum(axis=0), 1)
    score, information = score_and_information(edge, residual, variance)
    table = pd.DataFrame(
        {"residual": score / seen, "standard_error": np.sqrt(np.diag(information)) / seen},
        index=effects.columns,
    )
    return table, score_test(score, information, ridge=1)


def _trees_p_value(features: Array, residual: Array, variance: Array, half: Array) -> float:
    """Trees learn the residuals of some groups. Do their guesses track those of the others?"""
    from sklearn.ensemble import HistGradientBoostingRegressor

    p_values = []
    for learning in (half, ~half):
        trees = HistGradientBoostingRegressor(
            max_iter=40,
            learning_rate=0.15,
            max_leaf_nodes=12,
            max_bins=63,
            min_samples_leaf=50,
            early_stopping=False,
            random_state=0,
        )
        known = features[learning]
        known[:, np.isnan(known).all(axis=0)] = 0  # The trees refuse a column of nothing but gaps.
        guess = trees.fit(known, residual[learning]).predict(features[~learning])
        spread = np.sqrt(guess**2 @ variance[~learning])
        p_values.append(ndtr(-guess @ residual[~learning] / spread) if spread else 1)
    return float(min(1, 2 * min(p_values)))
