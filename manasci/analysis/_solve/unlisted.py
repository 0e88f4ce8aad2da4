"""Steps 5 and 6: fit the rules as curves, and judge the curves against the listed rules."""

from dataclasses import dataclass

from manasci.analysis._curves.curves import Curves, tested
from manasci.analysis._curves.fitting import held_out_lead, settled
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._solve.listed import CheckedMechanism
from manasci.analysis._solve.rereading import read_under_curves
from manasci.analysis._solve.spellbook import BookReading, local_search
from manasci.analysis._tuning import MOST_CURVE_FITS
from manasci.duel import Spellbook
from manasci.inference import Lead


@dataclass(frozen=True, eq=False)
class SettledCurves:
    """The splines, fitted to the whole log.

    Attributes:
        book: The likeliest spellbook under the splines.
        fit: Their fit.
        evidence: The log.
        corrected: The log, with the correction that makes the approximate solver exact at `fit`.
        rivals: The other spellbooks that are plausible under the splines.
    """

    book: Spellbook
    fit: HypothesisFit
    evidence: Evidence
    corrected: Evidence
    rivals: list[BookReading]


@dataclass(frozen=True, eq=False)
class JudgedCurves:
    """The curves, once they have been tested and compared with the preferred listed mechanism.

    Attributes:
        splines: The fit from which they came.
        curves: The curves with their bands, their diagnosis and any formulas.
        lead: By how much they beat the listed mechanism on held-out days.
        give_the_answer: Whether they make the forecast, in place of the listed mechanism.
    """

    splines: SettledCurves
    curves: Curves
    lead: Lead
    give_the_answer: bool


def settle_curves(evidence: Evidence, book: Spellbook) -> SettledCurves:
    """Fit the splines, and search for the spellbook again under them, starting from `book`."""
    reading = read_under_curves(evidence, book)
    for passes_left in reversed(range(MOST_CURVE_FITS)):
        book = reading.book
        fit, corrected = settled(reading.fit, book, evidence)
        reading, *_ = nearby = local_search(BookReading(book, fit), corrected.parts)
        if reading.book == book or not passes_left:
            break
    return SettledCurves(book, fit, evidence, corrected, [r for r in nearby if r.book != book])


def find_formulas(splines: SettledCurves, listed: CheckedMechanism) -> JudgedCurves:
    """Test the splines, look for their formulas, and decide whether they give the answer.

    They do if they pass the tests. If they fail, they do only if the listed mechanism fails too,
    and they clearly predict better than it.
    """
    curves = tested(splines.fit, splines.book, splines.evidence, splines.corrected)
    lead = held_out_lead(curves._believed, listed.ranked.fit, splines.evidence)
    give_the_answer = curves.diagnosis.fits or not (lead.is_tie or listed.diagnosis.fits)
    return JudgedCurves(splines, curves, lead, give_the_answer)
