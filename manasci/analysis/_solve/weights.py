"""Every mechanism and spellbook that a log leaves plausible, and the weight of each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from manasci._numbers import Array
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._solve.listed import RankedMechanisms
from manasci.analysis._solve.spellbook import BookReading
from manasci.analysis._tuning import PARAMETER_DRAWS, WORTH_FINISHING
from manasci.duel import Spellbook

_TAIL = 0.025


@dataclass(frozen=True, eq=False)
class WeightedModels:
    """The models that a forecast averages over.

    `fits` holds the `tied` mechanisms, and then one fit under each of the `rival_books`. `weights`
    has a weight for each fit, and they add up to 1.
    """

    fits: list[HypothesisFit]
    weights: Array
    tied: list[HypothesisFit]
    rival_books: list[Spellbook]


def weigh(ranked: RankedMechanisms) -> WeightedModels:
    """Weigh the tied mechanisms and the rival spellbooks, each by how well it predicts the log."""
    book, preferred = ranked.book, ranked.fit
    # A coin and simultaneous blows are one model, so only one of their two rows has any weight.
    weights = ranked.weights[ranked.weights > 0]
    gaps, tied = np.log(weights / weights.max()), []
    for hypothesis, share in zip(ranked.table["hypothesis"][weights.index], weights, strict=True):
        is_finished = share >= WORTH_FINISHING or hypothesis == preferred.hypothesis
        tied.append((ranked.fits.fit if is_finished else ranked.fits.rough_fit)(hypothesis))

    # Rivals near this spellbook, and those from reading the kinds the other way round.
    rivals = [(reading, preferred) for reading in ranked.nearby if reading.book != book]
    first = ranked.first_readings[0].fit
    rivals += [(r, first) for r in ranked.first_readings if r.book.attacks != book.attacks]
    rival_gaps = [rival.fit.log_likelihood - mark.log_likelihood for rival, mark in rivals]
    fits = [*tied, *(rival.fit for rival, _ in rivals)]
    return WeightedModels(
        fits, softmax([*gaps, *rival_gaps]), tied, [rival.book for rival, _ in rivals]
    )


def with_rival_books(
    fit: HypothesisFit, rivals: list[BookReading], mark: HypothesisFit
) -> WeightedModels:
    """Weigh one fit against the readings that have other spellbooks.

    Each rival's likelihood is compared with that of `mark`. That is the fit which has the same
    rules as the rivals, but the spellbook of `fit`.
    """
    weights = softmax([0, *(rival.fit.log_likelihood - mark.log_likelihood for rival in rivals)])
    return WeightedModels([fit, *(r.fit for r in rivals)], weights, [fit], [r.book for r in rivals])


def plausible_parameters(preferred: HypothesisFit, models: WeightedModels) -> pd.DataFrame:
    """The preferred fit's 95% intervals, widened to hold 95% of the draws from all the models."""
    table = preferred.intervals()
    others = models.weights @ [fit.model is not preferred.model for fit in models.fits]
    draws = [
        fit.hypothesis._fixed | draw
        for fit, weight in zip(models.fits, models.weights, strict=True)
        if (count := round(weight * PARAMETER_DRAWS)) and others > _TAIL / 10
        for draw in fit.draws(count)
    ]
    for name, parameter in preferred.model.parameters.items():
        values = [draw[name] for draw in draws if name in draw]
        if values and not parameter.shape and parameter.choices is None:
            low, high = np.quantile(values, [_TAIL, 1 - _TAIL])
            table.loc[name, "low"] = min(low, table.loc[name, "low"])
            table.loc[name, "high"] = max(high, table.loc[name, "high"])
    return table
