"""Solving again with curves in place of the listed rules."""

from collections.abc import Callable
from dataclasses import replace

from manasci.analysis._curves.curves import tested
from manasci.analysis._curves.fitting import held_out_lead, settled
from manasci.analysis._curves.splines import is_rough
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.forecast import forecast
from manasci.analysis._log.hidden import HIDDEN
from manasci.analysis._solve.rereading import read_under_curves
from manasci.analysis._solve.solution import Solution
from manasci.analysis._solve.spellbook import Reading, local_search
from manasci.analysis._solve.unsettled import doubts
from manasci.analysis._solve.weights import with_rival_books
from manasci.analysis._solve.widening import SPLINE_ERROR, widened_chances, widened_parameters

_MAX_PASSES = 2


def under_curves(
    listed: Solution, evidence: Evidence, counted: int, say: Callable[[str], None]
) -> Solution:
    """The curves' answer, unless they misfit too and predict no better than the listed rules."""
    say("Fitting the rules as curves, and checking the spells under them")
    reading = read_under_curves(evidence, listed.book)
    for passes_left in reversed(range(_MAX_PASSES)):
        book = reading.book
        fit, corrected = settled(reading.fit, book, evidence)
        reading, *_ = nearby = local_search(Reading(book, fit), corrected.parts)
        if reading.book == book or not passes_left:
            break

    say("Testing the curves, and looking for formulas that tie with them")
    curves = tested(fit, book, evidence, corrected)
    believed, diagnosis = curves._believed, curves.diagnosis
    gain = held_out_lead(believed, listed.fit, evidence)
    found = replace(listed, curves=curves, _curves_lead=gain)
    if not diagnosis.fits and (gain.is_tie or listed.diagnosis.fits):
        return found

    say("Playing out today's duel under the curves")
    models = with_rival_books(believed, [r for r in nearby if r.book != book], fit)
    loadouts = forecast(models.fits, models.weights, book, HIDDEN, listed.scenario)
    # Steps are a sign of a jump, which they place only roughly.
    error = SPLINE_ERROR * (1 + is_rough(believed.hypothesis))
    loadouts = widened_chances(loadouts, counted, error)
    # The numbers are shown beside the formulas, whose scale is not the splines'.
    intervals = curves.formula_fit.intervals()
    intervals.loc["total"] = believed.intervals().loc["total"]
    return replace(
        found,
        book=book,
        fit=believed,
        diagnosis=diagnosis,
        loadouts=loadouts,
        unsettled=doubts(book, models.rival_books, believed, [believed], loadouts),
        _listed_diagnosis=listed.diagnosis,
        _intervals=widened_parameters(intervals, counted),
    )
