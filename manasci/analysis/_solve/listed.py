"""Steps 3 and 4: rank the listed mechanisms, and test the one that is preferred."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from manasci.analysis._curves.bends import Bends, listed_bends
from manasci.analysis._lab.cache import FitCache
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.hypothesis import Hypothesis
from manasci.analysis._lab.ranking import diagnose_preferred, preferred, rank
from manasci.analysis._solve.spellbook import BookReading, SpellReadings, local_search
from manasci.analysis._tuning import MOST_RANKINGS
from manasci.duel import Spellbook
from manasci.inference import Diagnosis


@dataclass(frozen=True, eq=False)
class RankedMechanisms:
    """The listed mechanisms, ranked under the likeliest spellbook.

    Attributes:
        book: That spellbook.
        table: The ranking, as `Lab.compare` gives it.
        weights: The weight of each row of the table in a forecast.
        fit: The fit of the preferred mechanism.
        fits: The fits of all the mechanisms.
        nearby: The plausible spellbooks that differ little from `book`, under that mechanism.
        first_readings: The plausible spellbooks of step 2, under its working mechanism.
    """

    book: Spellbook
    table: pd.DataFrame
    weights: pd.Series
    fit: HypothesisFit
    fits: FitCache
    nearby: list[BookReading]
    first_readings: list[BookReading]


@dataclass(frozen=True, eq=False)
class CheckedMechanism:
    """The ranking, with the `diagnosis` of its preferred mechanism.

    `bends` says how that fit would change if its rules could bend. It is None for a user's own
    rule, which cannot be restated as a curve.
    """

    ranked: RankedMechanisms
    diagnosis: Diagnosis
    bends: Bends | None


def rank_mechanisms(
    spells: SpellReadings, candidates: list[Hypothesis], say: Callable[[str], None]
) -> RankedMechanisms:
    """Rank the candidates, and check the spellbook under the preferred one.

    The spellbook was found under a working mechanism. If the preferred mechanism finds a clearly
    likelier spellbook, the candidates are ranked again under that one.
    """
    first = spells.readings[0]
    book = first.book
    for passes_left in reversed(range(MOST_RANKINGS)):
        fits = FitCache(spells.evidence, book)
        fits.keep_rough(first.fit.hypothesis, first.fit)
        table, weights = rank(fits, candidates, say, drop_early=True)
        fit = fits.fit(preferred(table))
        say("Checking the spells under that mechanism")
        nearby = local_search(BookReading(book, fit), spells.evidence.parts)
        if nearby[0].fit.log_likelihood < fit.log_likelihood + 1 or not passes_left:
            break
        book = nearby[0].book
    return RankedMechanisms(book, table, weights, fit, fits, nearby, spells.readings)


def check_mechanism(ranked: RankedMechanisms) -> CheckedMechanism:
    """Run the lab's tests on the preferred mechanism, and test whether its rules should bend."""
    diagnosis = diagnose_preferred(ranked.fits, ranked.table)
    if ranked.fit.hypothesis._is_custom:
        return CheckedMechanism(ranked, diagnosis, None)
    bends = listed_bends(ranked.fit, ranked.book, ranked.fits.evidence)
    return CheckedMechanism(ranked, bends.added_to(diagnosis), bends)
