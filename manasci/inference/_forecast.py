"""The chances of games not yet played, under everything that the data leaves plausible."""

import warnings
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._numbers import Array, checked_level, seeded
from manasci.inference._base.estimate import Estimate, FitWarning
from manasci.inference._base.likelihood import expected_result
from manasci.inference._base.sample import as_numbers, checked_rows, column
from manasci.inference._checking.extrapolation import far_outside
from manasci.inference._tuning import FEWEST_FORECAST_DRAWS, FORECAST_DRAWS

_TRACE = 0.01
_MOST_CELLS = 4_000_000  # Draws times options.
_MOST_OPTIONS = 200_000
_TIE = 1e-9


class HasEstimate(Protocol):
    """Stands for `Fit`, which cannot be imported here because it imports this module."""

    _estimate: Estimate


def forecast(
    fits: Sequence[HasEstimate], options: Any, weights: Any = None, *, level: float = 0.95
) -> pd.DataFrame:
    """Each option's chance under several fits, so that the intervals hold their disagreement.

    Args:
        fits: The fitted models.
        options: Games that might be played, as rows like the fitted ones.
        weights: How far each fit is believed. By default they count alike.
        level: The intervals' confidence level.

    Returns:
        A row for each option, in order. `win_probability` is the weighted mean of the fits'
        predictions, `low` and `high` are its interval, and `chance_best` is the chance that no
        other option is better. Options that are equally good share that chance. An option
        that is `far_outside` the fitted rows gets a `FitWarning`, and an interval of 0 to 1.
    """
    options, tail = checked_rows(options, "options"), (1 - checked_level(level)) / 2
    shares = _shares(weights, len(fits))
    count = int(np.clip(_MOST_CELLS // len(options), FEWEST_FORECAST_DRAWS, FORECAST_DRAWS))
    chances = draw_chances(fits, options, shares, count=count)
    expected = sum(
        share * _expected(fit._estimate, options) for fit, share in zip(fits, shares, strict=True)
    )
    is_far = _warn_if_far([fit._estimate for fit in fits], options)
    chances[:, is_far] = seeded(0).random((len(chances), is_far.sum()))  # Any chance is possible.
    low, high = np.quantile(chances, [tail, 1 - tail], axis=0, method="median_unbiased")
    low[is_far], high[is_far] = 0, 1
    if all(fit._estimate.is_void for fit in fits):
        low, high = np.zeros(len(options)), np.ones(len(options))
        chances = np.zeros((1, len(options)))
    is_best = chances >= chances.max(axis=1, keepdims=True) - _TIE
    table = {
        "win_probability": expected,
        "low": np.minimum(low, expected),
        "high": np.maximum(high, expected),
        "chance_best": (is_best / is_best.sum(axis=1, keepdims=True)).mean(axis=0),
    }
    return pd.DataFrame(table, index=options.index if isinstance(options, pd.DataFrame) else None)


def draw_chances(
    fits: Sequence[HasEstimate],
    options: Any,
    weights: Any = None,
    *,
    count: int = 400,
    seed: int = 0,
) -> Array:
    """Each option's chance under plausible models and parameters, for summaries of your own.

    Args:
        fits: The fitted models.
        options: Games that might be played, as rows like the fitted ones.
        weights: How far each fit is believed. Each gets that share of the draws.
        count: The number of draws.
        seed: Fixes the draws.

    Returns:
        A (draws, options) array.
    """
    options = checked_rows(options, "options")
    if len(options) > _MOST_OPTIONS:
        raise InputError(f"A forecast takes {_MOST_OPTIONS:,} options, not {len(options):,}.")
    # Rounding the running total gives each fit its share of the draws, with no sampling noise.
    counts = np.diff(np.rint(_shares(weights, len(fits)).cumsum() * count).astype(int), prepend=0)
    return np.concatenate(
        [
            _chances(fit._estimate, options, own, seed + 2 * place)
            for place, (fit, own) in enumerate(zip(fits, counts, strict=True))
            if own
        ]
    )


def _warn_if_far(estimates: Sequence[Estimate], options: Any) -> Array:
    """Which options are far outside the fitted rows, in a column that a model reads."""
    is_far, sentences = np.zeros(len(options), dtype=bool), {}
    if not isinstance(options, pd.DataFrame | pd.Series | np.ndarray) or options.ndim > 2:
        return is_far
    for estimate in estimates:
        seen, table = estimate.sample.rows, pd.DataFrame(options)
        for name, sentence in far_outside(table, seen).sentences.items():
            if _reads(estimate, options, name):
                is_far |= far_outside(table[[name]], seen).rows
                sentences[name] = sentence
    for sentence in sentences.values():
        message = f"{sentence} So the interval of such an option runs from 0 to 1."
        warnings.warn(message, FitWarning, stacklevel=4)
    return is_far


def _reads(estimate: Estimate, options: Any, name: Any) -> bool:
    """Whether the model misses a column that is taken away. It will not miss a game's id."""
    try:
        without = estimate.mean(options.drop(columns=name))
    except Exception:
        return True
    return not np.allclose(without, estimate.mean(options))


def _chances(estimate: Estimate, options: Any, count: int, seed: int) -> Array:
    if not estimate.is_void:
        return expected_result(
            estimate.model._likelihood, estimate.mean_draws(options, count, seed)
        )
    # Any chance is possible. A trace of the prediction keeps the options in their order.
    anything = seeded(seed).permutation(np.linspace(0, 1, count))[:, None]
    return (1 - _TRACE) * anything + _TRACE * _expected(estimate, options)


def _expected(estimate: Estimate, options: Any) -> Array:
    return expected_result(estimate.model._likelihood, estimate.mean(options))


def _shares(weights: Any, count: int) -> Array:
    if not count:
        raise InputError("A forecast needs at least one fit.")
    shares = np.ones(count) if weights is None else as_numbers(column(weights, count, "weights"))
    if not np.all(np.isfinite(shares) & (shares >= 0)) or not shares.any():
        raise InputError("The weights must be numbers, 0 or more, and not all 0.")
    return shares / shares.sum()
