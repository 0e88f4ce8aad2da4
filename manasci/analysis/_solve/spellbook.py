"""Step 2: find the spellbook. Start from the first guesses, and maximise the likelihood."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.analysis._chart.guesses import guess_spellbooks, identity
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.hypothesis import DAMAGE_RULES, Hypothesis
from manasci.analysis._lab.model import fit_hypothesis
from manasci.analysis._log.checks import checked_log
from manasci.analysis._log.hidden import HIDDEN, recorded_elements
from manasci.analysis._solve.neighbours import kinds_swapped, neighbours, relabelled
from manasci.analysis._tuning import (
    BOOK_WORTH_REFITTING,
    CLEAR_GAIN,
    MOST_BOOK_REFITS,
    MOST_KIND_SWAPS,
    MOST_MOVES,
    PLAUSIBLE,
)
from manasci.duel import Spellbook
from manasci.inference import lead


@dataclass(frozen=True, eq=False)
class BookReading:
    """One way to read the spells, with a mechanism fitted under it."""

    book: Spellbook
    fit: HypothesisFit


class SpellReadings(NamedTuple):
    """The log as `evidence`, with the likeliest reading and any others that are not ruled out."""

    evidence: Evidence
    readings: list[BookReading]


def find_spells(duels: pd.DataFrame, hidden: str = HIDDEN) -> Spellbook:
    """Find each spell's kind and elements, and the opposed pairs, from the log alone.

    Rival readings are judged by fitting the lab's damage rules under weighted choice.

    Args:
        duels: The log.
        hidden: What to call the element that was not recorded.

    Returns:
        The likeliest `Spellbook`.
    """
    log = checked_log(duels)
    if not isinstance(hidden, str) or hidden in recorded_elements(log):
        raise InputError(f"The hidden element needs a name of its own, not {hidden!r}.")
    evidence, (first, *_) = read_spells(log)
    parts = evidence.parts
    if len(parts) > 2:
        first, *_ = local_search(_refitted(first.book, first.fit, evidence), parts)
    book = relabelled(first.book, {HIDDEN: hidden})
    return replace(book, spells=tuple(sorted(book.spells, key=lambda spell: spell.name)))


def read_spells(log: pd.DataFrame) -> SpellReadings:
    """Find the likeliest reading of the spells, and any others that the log does not rule out.

    The search starts on a part of a long log. If that leaves only one reading, its fit is to that
    part alone.
    """
    books = guess_spellbooks(log)
    kinds_in_doubt = len({book.attacks for book in books}) > 1
    evidence = Evidence.of(log, books[0])
    parts = evidence.parts

    def working(books: list[Spellbook]) -> list[BookReading]:
        return [_working_mechanism(book, parts[0]) for book in books]

    found = explore(working(books), [], parts[:2])
    # On a short log the wrong kinds can lead to the right elements, so those get a second try.
    tried = set(map(identity, books))
    for _ in range(MOST_KIND_SWAPS if kinds_in_doubt else 0):
        swapped = kinds_swapped(found[0].book)
        if identity(swapped) in tried:
            break
        tried.add(identity(swapped))
        found = explore(working([swapped]), found, parts[:2])
    if len(found) > 1 and len(parts) > 2:
        found = explore(working([reading.book for reading in found]), [], parts)
    return SpellReadings(evidence, found)


def local_search(reading: BookReading, parts: list[Evidence]) -> list[BookReading]:
    """Move to a likelier neighbouring spellbook while there is one. Returns it and its rivals."""
    rivals: list[BookReading] = []
    for _ in range(MOST_MOVES):
        rivals = []
        for book in _close_neighbours(reading, parts):
            rivals.append(_refitted(book, reading.fit, parts[-1]))
            if rivals[-1].fit.log_likelihood > reading.fit.log_likelihood + CLEAR_GAIN:
                reading = rivals.pop()
                break
        else:
            break
    return _plausible([reading, *rivals])


def explore(
    new: list[BookReading], known: list[BookReading], parts: list[Evidence]
) -> list[BookReading]:
    """Run a local search from each `new` reading, and give the plausible readings, best first.

    A new reading is skipped if it is decisively behind another, or behind the best of the `known`
    ones. The known readings are kept in the result while they stay plausible.
    """
    rivals, books = [*new, *known[:1]], [reading.book for reading in new]
    for part in parts:
        rivals = [r if _is_fitted_to(r, part) else _refitted(r.book, r.fit, part) for r in rivals]
        best = max((rival.fit for rival in rivals), key=lambda fit: fit.log_likelihood)
        terms = best.log_likelihoods
        rivals = [r for r in rivals if not lead(terms, r.fit.log_likelihoods).is_decisive]
    starts = [rival for rival in rivals if rival.book in books]
    return _plausible(
        [*known, *(reading for start in starts for reading in local_search(start, parts))]
    )


def _is_fitted_to(reading: BookReading, part: Evidence) -> bool:
    return len(reading.fit.log_likelihoods) == len(part)


def _working_mechanism(book: Spellbook, part: Evidence) -> BookReading:
    """Fit each listed damage rule under a book, and keep the likeliest.

    The choice is weighted, since that includes uniform choice and comes near choice of the best.
    """
    hypotheses = (Hypothesis(damage, "weighted", "weighted") for damage in DAMAGE_RULES)
    fits = [fit_hypothesis(hypothesis, book, part, {}) for hypothesis in hypotheses]
    return BookReading(book, max(fits, key=lambda fit: fit.log_likelihood))


def _refitted(book: Spellbook, fit: HypothesisFit, part: Evidence) -> BookReading:
    """Fit the same hypothesis under another book or to other duels, from where `fit` ended."""
    return BookReading(book, fit_hypothesis(fit.hypothesis, book, part, fit.estimates))


def _plausible(readings: list[BookReading]) -> list[BookReading]:
    """The distinct readings that are not far behind the best one, likeliest first."""
    readings = sorted(readings, key=lambda reading: -reading.fit.log_likelihood)
    distinct: dict[object, BookReading] = {}
    for reading in readings:
        if reading.fit.log_likelihood > readings[0].fit.log_likelihood - PLAUSIBLE:
            distinct.setdefault(identity(reading.book), reading)
    return list(distinct.values())


def _close_neighbours(reading: BookReading, parts: list[Evidence]) -> list[Spellbook]:
    """The neighbours that come near this reading by the approximate solver, likeliest first."""
    rules, total = reading.fit.rules, reading.fit.estimates["total"]

    def log_likelihoods(book: Spellbook, part: Evidence) -> Array:
        chance = part.rows.approximate_chances(book, rules, total)
        return np.log(np.where(part.a_won, chance, 1 - chance))

    books = neighbours(reading.book)
    behind: dict[Spellbook, float] = {}
    for part in parts:
        if not books:
            break
        own = log_likelihoods(reading.book, part)
        leads = {book: lead(own, log_likelihoods(book, part)) for book in books}
        behind = {book: found.margin for book, found in leads.items() if not found.is_decisive}
        books = sorted(behind, key=behind.__getitem__)
    return [book for book in books if behind[book] < BOOK_WORTH_REFITTING][:MOST_BOOK_REFITS]
