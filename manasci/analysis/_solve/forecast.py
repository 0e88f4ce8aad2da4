"""Step 7: rate every loadout for today, under everything that the log leaves plausible."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from manasci.analysis._curves.splines import is_rough
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.forecast import forecast, todays_duels
from manasci.analysis._log.hidden import HIDDEN
from manasci.analysis._solve.given import Given
from manasci.analysis._solve.listed import CheckedMechanism
from manasci.analysis._solve.unlisted import JudgedCurves
from manasci.analysis._solve.weights import (
    WeightedModels,
    plausible_parameters,
    weigh,
    with_rival_books,
)
from manasci.analysis._solve.widening import (
    taking_in,
    widened_chances,
    widened_parameters,
)
from manasci.analysis._tuning import SPLINE_ERROR
from manasci.duel import Spellbook
from manasci.inference import Diagnosis


@dataclass(frozen=True, eq=False)
class TodaysAnswer:
    """The forecast for today, and the model that it comes from.

    Attributes:
        book: The model's spellbook.
        fit: The model's fit, which is that of a listed mechanism or of the curves.
        diagnosis: Whether the model passes the tests.
        models: All the models that the forecast averages over.
        loadouts: The forecast, as `Lab.forecast` gives it, but with wider intervals.
        intervals: The parameters, with intervals that are widened likewise.
    """

    book: Spellbook
    fit: HypothesisFit
    diagnosis: Diagnosis
    models: WeightedModels
    loadouts: pd.DataFrame
    intervals: pd.DataFrame


def forecast_today(
    given: Given,
    listed: CheckedMechanism,
    unlisted: JudgedCurves | None,
    say: Callable[[str], None],
) -> TodaysAnswer:
    """Forecast by the curves if they give the answer, and otherwise by the listed mechanisms."""
    if unlisted and unlisted.give_the_answer:
        say("Playing out today's duel under the curves")
        return _by_curves(given, unlisted)
    say("Playing out today's duel")
    return _by_list(given, listed)


def _by_list(given: Given, listed: CheckedMechanism) -> TodaysAnswer:
    book, fit, counted = listed.ranked.book, listed.ranked.fit, int(given.days.sum())
    models = weigh(listed.ranked)
    intervals = widened_parameters(plausible_parameters(fit, models), counted)
    loadouts = forecast(models.fits, models.weights, book, HIDDEN, given.today)
    loadouts = widened_chances(loadouts, counted)
    if listed.bends:  # A slightly wrong rule can pass every test.
        duels = todays_duels(loadouts["spells"].tolist(), book, HIDDEN, given.today)
        loadouts = taking_in(loadouts, *listed.bends.effect_on(duels))
    return TodaysAnswer(book, fit, listed.diagnosis, models, loadouts, intervals)


def _by_curves(given: Given, unlisted: JudgedCurves) -> TodaysAnswer:
    splines, curves, counted = unlisted.splines, unlisted.curves, int(given.days.sum())
    book, fit = splines.book, curves._believed
    models = with_rival_books(fit, splines.rivals, splines.fit)
    loadouts = forecast(models.fits, models.weights, book, HIDDEN, given.today)
    # Steps are a sign of a jump, which they place only roughly.
    loadouts = widened_chances(loadouts, counted, SPLINE_ERROR * (1 + is_rough(fit.hypothesis)))
    # The numbers are shown beside the formulas, whose scale is not the splines'.
    intervals = curves.formula_fit.intervals()
    intervals.loc["total"] = fit.intervals().loc["total"]
    intervals = widened_parameters(intervals, counted)
    return TodaysAnswer(book, fit, curves.diagnosis, models, loadouts, intervals)
