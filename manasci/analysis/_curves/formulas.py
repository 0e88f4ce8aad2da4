"""The search for the simplest formula that ties with each curve."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from scipy.optimize import least_squares
from scipy.special import logit

from manasci._numbers import Array, seeded
from manasci.analysis._curves import grammar
from manasci.analysis._curves.fitting import held_out_lead, made_exact, penalised
from manasci.analysis._curves.formula_rules import SUBJECTS, formula_rule
from manasci.analysis._curves.grammar import GRAMMAR, Formula
from manasci.analysis._curves.splines import is_spline, log_odds_slopes, prior, varied
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.hypothesis import ROLES
from manasci.analysis._lab.model import fit_hypothesis
from manasci.analysis._tuning import (
    DUELS_TO_SCREEN_FORMULAS,
    FORMULA_WORTH_REFITTING,
    MOST_FORMULA_REFITS,
)
from manasci.duel import MAX_HEALTH, DamageCurve, PowerCurve, Rules, Spellbook


@dataclass(frozen=True)
class _Match:
    """A formula, with the constants that bring it nearest to a curve.

    `cost` is the log-likelihood that it is expected to lose, plus the price of its complexity. A
    formula has its own scale. `health` suits that scale, and the other curves' units must be
    multiplied by `rescaling`.
    """

    cost: float
    formula: Formula
    typical: float
    constants: dict[str, float]
    health: float
    rescaling: float


def with_formulas(
    curves: HypothesisFit, book: Spellbook, evidence: Evidence, corrected: Evidence
) -> HypothesisFit:
    """Replace each spline by a formula, where one predicts as well.

    The search uses the corrected approximate solver. If the exact solver then finds the formulas
    worse than the splines, the search is repeated with the exact solver.
    """
    found, _ = made_exact(_search(curves, book, evidence, corrected), book, evidence)
    if held_out_lead(curves, found, evidence).is_tie:
        return found
    return _search(curves, book, evidence, evidence)


def _search(
    fit: HypothesisFit, book: Spellbook, plain: Evidence, evidence: Evidence
) -> HypothesisFit:
    """Replace each curve in turn by its best formula, if that ties with it on held-out days."""
    sample = plain[seeded(0).permutation(len(evidence))[:DUELS_TO_SCREEN_FORMULAS]]
    for role in SUBJECTS:
        if not is_spline(getattr(fit.hypothesis, role)):
            continue
        screen = _Screen(fit, role, book, sample, len(evidence))
        matches = sorted(map(screen.match, GRAMMAR[role]), key=lambda match: match.cost)
        near = [m for m in matches if m.cost < 4 / 3 * matches[0].cost + FORMULA_WORTH_REFITTING]
        refits = [(_refitted(fit, role, m, book, evidence), m) for m in near[:MOST_FORMULA_REFITS]]
        best, _ = max(refits, key=lambda pair: penalised(pair[0]) - screen.price(pair[1].formula))
        if held_out_lead(fit, best, evidence).is_tie:
            fit = best
    return fit


def _refitted(
    fit: HypothesisFit, role: str, match: _Match, book: Spellbook, evidence: Evidence
) -> HypothesisFit:
    """Fit the whole hypothesis again, with a matched formula in place of one role's spline."""
    constants = {n: grammar.parameter(n, match.typical, v) for n, v in match.constants.items()}
    changed = {
        other: varied(other, rule, unit=rule.unit * match.rescaling)
        for other in ROLES
        if is_spline(rule := getattr(fit.hypothesis, other))
    }
    changed[role] = formula_rule(role, match.formula, match.typical, constants)
    hypothesis = replace(fit.hypothesis, **changed)
    start = fit._start_for(hypothesis) | {"health": match.health}
    return fit_hypothesis(hypothesis, book, evidence, start)


class _Screen:
    """Measures a formula by how far its log-odds are from the curve's, on a sample of the duels.

    Weighted by their information, the squares estimate the log-likelihood that the whole log
    would lose. What the other parameters could make up for is projected out.
    """

    def __init__(
        self, fit: HypothesisFit, role: str, book: Spellbook, sample: Evidence, duels: int
    ) -> None:
        self.rules, self.role, self.book, self.sample = fit.rules, role, book, sample
        self.unit = getattr(fit.rules, role).unit
        self.typical = max(round(self.unit * (DamageCurve.ANCHOR if role == "damage" else 1)), 1)
        self.duels, self.total = duels, fit.estimates["total"]
        chances = self._chances(fit.rules)
        if sample.rows.is_whole:  # Only at a whole total can two attacks tie.
            self.total = round(self.total)
        self.target = logit(chances)
        self.weights = np.sqrt(chances * (1 - chances) * duels / len(sample))

        free = {name: fit.estimates[name] for name in fit.model.parameters}
        own = {name for name, (r, *_) in fit.hypothesis._declared.items() if r == role}
        sizes = [np.size(value) for value in free.values()]
        is_other = np.repeat([name not in {*own, "health"} for name in free], sizes)
        slopes = log_odds_slopes(fit.hypothesis, book, sample.rows, free) * self.weights[:, None]
        ridge = np.diag(np.sqrt(prior(fit.hypothesis, free)[0][is_other]))
        self.basis = np.linalg.qr(np.vstack([slopes[:, is_other], ridge]))[0]

    def price(self, formula: Formula) -> float:
        """What a formula is charged for its complexity, by Schwarz's criterion.

        Without a charge, one of so many formulas would gain a little by chance.
        """
        return np.log(self.duels) / 2 * formula.complexity

    def match(self, formula: Formula) -> _Match:
        """Find the constants, and the health, that bring a formula nearest to the curve."""
        names = formula.constants
        bounds = [grammar.parameter(name, self.typical) for name in names]

        def rules_at(point: Array) -> tuple[Rules, float]:
            constants = dict(zip(names, point[1:], strict=True))
            return self._rules(formula_rule(self.role, formula, self.typical, constants), point[0])

        def misfit(point: Array) -> Array:
            errors = self.weights * (logit(self._chances(rules_at(point)[0])) - self.target)
            explained = self.basis @ (errors @ self.basis[: len(errors)])
            return np.append(errors, np.zeros(len(explained) - len(errors))) - explained

        starts = product([1.0], *(grammar.starts(name, self.typical) for name in names))
        found = least_squares(
            misfit,
            min(map(np.array, starts), key=lambda point: np.sum(misfit(point) ** 2)),
            bounds=([0.05, *(p.low for p in bounds)], [20, *(p.high for p in bounds)]),
            x_scale=[1, *(p.scale for p in bounds)],
            ftol=0.01,
            max_nfev=12,
        )
        rules, rescaling = rules_at(found.x)
        cost = found.cost + self.price(formula)
        constants = dict(zip(names, found.x[1:].tolist(), strict=True))
        return _Match(cost, formula, self.typical, constants, rules.health, rescaling)

    def _rules(self, rule: Any, health_factor: float) -> tuple[Rules, float]:
        """The fitted rules with a formula in place of the curve, and the factor on all powers.

        A formula has its own scale, so health and the other curves are rescaled to match it.
        """
        rules, rescaling, blow = self.rules, 1.0, 1.0
        changed = {self.role: rule}
        if self.role == "power":
            strengths = self.unit * np.array(PowerCurve.ANCHORS)
            blow = rescaling = max(float(rule.combine(*strengths, 0, self.book)) / self.unit, 0.05)
            for role in ROLES:
                if role != "power" and is_spline(other := getattr(rules, role)):
                    changed[role] = replace(other, unit=other.unit * rescaling)
        elif self.role == "damage":
            margins = np.arange(1.0, 2 * self.typical + 1)
            rolls = margins, 0 * margins, margins, margins
            blow = rule.deal(*rolls).sum() / rules.damage.deal(*rolls).sum()
        health = float(np.clip(rules.health * blow * health_factor, 1, MAX_HEALTH))
        return replace(rules, **changed, health=health), rescaling

    def _chances(self, rules: Rules) -> Array:
        return self.sample.rows.approximate_chances(self.book, rules, self.total)
