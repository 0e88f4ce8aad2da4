"""Searches for the spellbook again, under curves.

The first search used listed rules. If those are wrong, it may have swapped the kinds, or given a
spell the wrong elements.
"""

from itertools import product

import numpy as np
import pandas as pd
from scipy.special import logit

from manasci.analysis._chart.guesses import identity
from manasci.analysis._curves.fitting import first_fit
from manasci.analysis._curves.splines import unit_of
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._solve.neighbours import kinds_swapped, neighbours
from manasci.analysis._solve.spellbook import BookReading, explore
from manasci.analysis._tuning import FURTHER_BOOKS
from manasci.duel import MAX_HEALTH, Difference, PowerCurve, Rules, Spellbook, Uniform
from manasci.inference import diagnose

_SLOPES = (0, 2), (2, 0), (2, -2)  # Power from the weaker element, the stronger, or their gap.
_MULTIPLIERS = (0.5, 1.5), (1.5, 0.5)


def read_under_curves(evidence: Evidence, book: Spellbook) -> BookReading:
    """The likeliest reading under curves, found on a part of the log, starting from `book`."""
    parts = [part.approximate() for part in evidence.parts[:2]]

    def searched(books: list[Spellbook]) -> BookReading:
        return explore([BookReading(b, first_fit(b, parts[0])) for b in books], [], parts)[0]

    best = searched([book, kinds_swapped(book)])
    if _explains_the_spells(best, parts[-1]):
        return best
    others = [b for b in _by_fixed_rules(best, parts[0]) if identity(b) != identity(best.book)]
    if not others:
        return best
    return max(best, searched(others), key=lambda reading: reading.fit.log_likelihood)


def _explains_the_spells(reading: BookReading, part: Evidence) -> bool:
    """Whether a reading leaves no sign that its spellbook is wrong.

    It tests the residuals of each spell, and those of each spell against each other spell.
    """
    a, b = part.rows.holds.astype(np.int8).transpose(1, 0, 2)
    meetings = (a[:, :, None] * b[:, None] - b[:, :, None] * a[:, None]).reshape(len(a), -1)
    rules, total = reading.fit.rules, reading.fit.estimates["total"]
    chances = part.rows.approximate_chances(reading.book, rules, total)
    return diagnose(chances, part.a_won, effects=pd.DataFrame(np.hstack([a - b, meetings]))).fits


def _by_fixed_rules(reading: BookReading, part: Evidence) -> list[Spellbook]:
    """Find a few more spellbooks to start from, by searching under rules that are not fitted.

    Curves that are fitted under a wrong book become flat. Every neighbour then scores alike, and
    the search cannot move. Fixed rules do not have that fault.
    """
    unit, total, found = unit_of(part), reading.fit.estimates["total"], []
    starts = reading.book, kinds_swapped(reading.book)
    for slopes, (shared, opposed), start in product(_SLOPES, _MULTIPLIERS, starts):
        rules = Rules(
            health=np.clip(unit, 1, MAX_HEALTH),
            shared=shared,
            opposed=opposed,
            damage=Difference(),
            attack_choice=Uniform(),
            defense_choice=Uniform(),
            order="coin",
            power=PowerCurve(unit, slopes, 0),
        )
        found.append(_ascend(start, rules, total, part))
    ranked = sorted(found, key=lambda pair: -pair[1])
    return list({identity(book): book for book, _ in ranked}.values())[:FURTHER_BOOKS]


def _ascend(book: Spellbook, rules: Rules, total: float, part: Evidence) -> tuple[Spellbook, float]:
    """Climb to the neighbour whose log-odds correlate best with the results, until none is better.

    It returns the last book, and its correlation.
    """

    def correlation(book: Spellbook) -> float:
        odds = logit(part.rows.approximate_chances(book, rules, total)).clip(-4, 4)
        return float(np.corrcoef(odds, part.a_won)[0, 1]) if odds.std() else -1

    height = correlation(book)
    while True:
        best, other = max(((correlation(b), b) for b in neighbours(book)), key=lambda p: p[0])
        if best <= height:
            return book, height
        book, height = other, best
