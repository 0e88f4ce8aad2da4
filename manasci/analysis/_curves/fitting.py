"""Fits the curves to a whole log. The exact solver corrects the approximate one as they settle."""

from dataclasses import replace
from typing import Any

import numpy as np

from manasci.analysis._curves.bends import Bends
from manasci.analysis._curves.smoothing import best_penalties
from manasci.analysis._curves.splines import MOSTLY_BEST, curve, unit_of, varied, with_jumps
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.hypothesis import ROLES, Hypothesis
from manasci.analysis._lab.model import fit_hypothesis
from manasci.analysis._tuning import HOPELESS_DAMAGE, MOST_REFINEMENTS, STEEP_TILT, WORTH_A_FIT
from manasci.duel import PowerCurve, Spellbook
from manasci.inference import PRICE_OF_COMPLEXITY, Lead, Parameter, lead

_BY_ROLLS = "roll", "armour"


def first_fit(book: Spellbook, part: Evidence) -> HypothesisFit:
    """Fit a spline for every role to a part of the log, from two starts, and keep the better.

    The second start has a power that falls with the weaker element, which is a separate optimum.
    """
    hypothesis = Hypothesis(**{role: curve(role, unit_of(part)) for role in ROLES})
    starts: list[dict[str, Any]] = [{}, {"slopes": (2, -2)}]
    return max((fit_hypothesis(hypothesis, book, part, start) for start in starts), key=penalised)


def penalised(fit: HypothesisFit) -> float:
    return fit.penalised_log_likelihood


def refitted(
    fit: HypothesisFit, book: Spellbook, evidence: Evidence, **changes: Any
) -> HypothesisFit:
    """Fit again from where `fit` ended, with any `changes` to its hypothesis."""
    hypothesis = replace(fit.hypothesis, **changes)
    return fit_hypothesis(hypothesis, book, evidence, fit._start_for(hypothesis))


def held_out_lead(ahead: HypothesisFit, behind: HypothesisFit, evidence: Evidence) -> Lead:
    """By how much the first fit predicts held-out days better than the second."""
    one, other = (fit.held_out_log_likelihoods() for fit in (ahead, behind))
    return lead(one, other, evidence.day)


def settled(
    fit: HypothesisFit, book: Spellbook, evidence: Evidence
) -> tuple[HypothesisFit, Evidence]:
    """Carry a fit from a part of the log to the whole log.

    It also settles two things that no curve can express. One is who strikes first. The other is
    whether damage follows the attacker's roll, and not the margin. It returns the fit, and the
    evidence with the correction that is exact at that fit.
    """
    part, whole = evidence.parts[:2][-1].approximate(), evidence.approximate()
    fit = _smoothed(refitted(fit, book, part), book, part)
    rival = max((refitted(fit, book, part, damage=damage) for damage in _BY_ROLLS), key=penalised)
    is_near = penalised(rival) > penalised(fit) - HOPELESS_DAMAGE
    fit = _smoothed(_in_best_order(refitted(fit, book, whole), book, whole), book, whole)
    fit = _with_jumps(_with_steps(fit, book, whole), book, whole)
    fit, corrected = made_exact(fit, book, evidence)
    if is_near:
        same = {name: getattr(fit.hypothesis, name) for name in (*ROLES[1:], "order")}
        rival, its_own = made_exact(refitted(rival, book, whole, **same), book, evidence)
        # The curve is kept unless it is clearly beaten, since it shows the rule's shape.
        if held_out_lead(rival, fit, evidence).margin > PRICE_OF_COMPLEXITY:
            return rival, its_own
    return fit, corrected


def made_exact(
    fit: HypothesisFit, book: Spellbook, evidence: Evidence
) -> tuple[HypothesisFit, Evidence]:
    """Correct the approximate solver at the fit, and refit, until that no longer moves it."""
    for _ in range(MOST_REFINEMENTS + 1):
        rules, total = fit.rules, fit.estimates["total"]
        corrected = evidence.corrected(book, rules, total)
        fit = refitted(fit, book, corrected)
        if np.allclose(fit.estimates["health"], rules.health, rtol=1e-9):
            break
    return fit, corrected


def _in_best_order(fit: HypothesisFit, book: Spellbook, evidence: Evidence) -> HypothesisFit:
    """The fit under the likeliest turn order.

    The two sides are alike in everything else, so each order can be judged without a new fit.
    """

    def score(order: Any) -> float:
        rules, total = replace(fit.rules, order=order), fit.estimates["total"]
        chances = evidence.rows.approximate_chances(book, rules, total)
        price = 2 * PRICE_OF_COMPLEXITY * (order != "coin")
        return np.log(np.where(evidence.a_won, chances, 1 - chances)).sum() - price

    order = max(["coin", "a_first", "b_first"], key=score)
    return fit if order == fit.hypothesis.order else refitted(fit, book, evidence, order=order)


def _with_steps(fit: HypothesisFit, book: Spellbook, evidence: Evidence) -> HypothesisFit:
    """Add steps to power, and then to the choices, if they clearly predict better.

    They are not added otherwise, since they make a curve harder to read.
    """
    for roles in ("power",), ("attack_choice", "defense_choice"):
        rules = {role: varied(role, getattr(fit.hypothesis, role), steps=True) for role in roles}
        wider, by_rank = replace(fit.hypothesis, **rules), {}
        for name, (role, own, _) in wider._declared.items():
            # A steep curve may imitate a choice by rank. The steps then have no slope, so they
            # start from such a choice instead.
            if role in roles and getattr(getattr(fit.rules, role), "tilt", 0) > STEEP_TILT:
                by_rank[name] = MOSTLY_BEST if own == "steps" else 0
        if by_rank or Bends(fit, wider, {}, book, evidence).p_value < WORTH_A_FIT:
            rival = fit_hypothesis(wider, book, evidence, fit._start_for(wider) | by_rank)
            fit = fit if held_out_lead(rival, fit, evidence).is_tie else rival
    return fit


def _with_jumps(fit: HypothesisFit, book: Spellbook, evidence: Evidence) -> HypothesisFit:
    """Add jumps to power, if they clearly predict better.

    They are fitted once and then held fixed, since so many parameters would slow every later fit.
    """
    rule, jumps = fit.hypothesis.power, Parameter(0, shape=PowerCurve.JUMPS, shrink=0.07, scale=0.1)
    wider = replace(fit.hypothesis, power=with_jumps(rule, jumps))

    def p_value(total: float) -> float:
        return Bends(fit, wider, {"total": total}, book, evidence).p_value

    if p_value(total := fit.estimates["total"]) >= WORTH_A_FIT:
        return fit
    # The hidden element's jumps line up with the others' only at the right whole total.
    total = min((round(total) + shift for shift in (0, -1, 1)), key=p_value)
    total = max(total, evidence.least_total)
    rival = fit_hypothesis(wider, book, evidence, fit._start_for(wider) | {"total": total})
    if held_out_lead(rival, fit, evidence).is_tie:
        return fit
    return refitted(rival, book, evidence, power=with_jumps(rule, rival.estimates["jumps"]))


def _smoothed(fit: HypothesisFit, book: Spellbook, evidence: Evidence) -> HypothesisFit:
    """Choose the penalties and fit again, until the choice no longer changes."""
    for _ in range(MOST_REFINEMENTS):
        hypothesis = best_penalties(fit, book, evidence)
        if hypothesis == fit.hypothesis:
            break
        fit = fit_hypothesis(hypothesis, book, evidence, fit._start_for(hypothesis))
    return fit
