"""Estimates what would change if a fit's rules could bend, without making a new fit.

The estimate is to first order: it regresses the fit's residuals on the slopes of the new terms.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import chdtrc

from manasci._numbers import Array
from manasci.analysis._curves.splines import MOSTLY_BEST, curve, log_odds_slopes, prior, unit_of
from manasci.analysis._lab.evidence import Evidence, OpenDuels
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.hypothesis import Hypothesis, Values
from manasci.analysis._tuning import DUELS_FOR_BENDS
from manasci.duel import MAX_HEALTH, DamageCurve, Spellbook
from manasci.inference import Diagnosis


class Bends:
    """A fit's residuals, regressed on the parameters of a wider hypothesis that contains it."""

    def __init__(
        self,
        fit: HypothesisFit,
        wider: Hypothesis,
        same: Values,
        book: Spellbook,
        evidence: Evidence,
    ) -> None:
        """Set up the regression, at the point where `wider` predicts just as `fit` does.

        At that point, the parameters that they share have the fit's estimates. Those in `same` have
        the values given there, and all the others are 0.
        """
        known, declared = fit._start_for(wider), wider._declared
        free = known | {n: np.zeros(p.shape) for n, (*_, p) in declared.items() if n not in known}
        self._wider, self._book, self._free = wider, book, free | dict(same)
        # A tilt is not new, but the exponent of weighted choice under another name.
        old = {
            *known,
            *(n for n, (role, own, _) in declared.items() if _is_exponent(fit, role, own)),
        }
        sizes = [np.size(value) for value in self._free.values()]
        self._is_new = np.repeat([name not in old for name in self._free], sizes)

        likelihood, evidence = (
            np.exp(fit.log_likelihoods[:DUELS_FOR_BENDS]),
            evidence[:DUELS_FOR_BENDS],
        )
        spread = np.sqrt(likelihood * (1 - likelihood))
        self._residual = np.where(evidence.a_won, 1, -1) * (1 - likelihood) / spread
        self._design = self._slopes(evidence.rows) * spread[:, None]

    @property
    def p_value(self) -> float:
        """The p-value of a score test, whose null hypothesis is that no rule bends."""
        fitted, bends = self._design[:, ~self._is_new], self._design[:, self._is_new]
        bends = bends - fitted @ np.linalg.lstsq(fitted, bends)[0]
        # Each direction counts as far as the log can see it. Satterthwaite's rule gives the tail.
        information, directions = np.linalg.eigh(bends.T @ bends)
        weights = information / (1 + information)
        statistic = (self._residual @ bends @ directions) ** 2 @ (1 / (1 + information))
        scale = weights @ weights / weights.sum()
        return float(chdtrc(weights.sum() / scale, statistic / scale))

    def added_to(self, found: Diagnosis) -> Diagnosis:
        """A diagnosis with this test added, under the name "curves"."""
        signs = found.signs | {"curves": "curves would fit better than its rules"}
        return replace(found, p_values=found.p_values | {"curves": self.p_value}, signs=signs)

    def effect_on(self, duels: OpenDuels) -> tuple[Array, Array]:
        """The posterior mean and standard deviation of the change in each duel's log-odds."""
        design, slopes = self._design, self._slopes(duels)
        covariance = np.linalg.inv(design.T @ design + np.eye(design.shape[1]))
        change = slopes @ covariance @ (self._residual @ design)
        return change, np.sqrt(np.sum(slopes @ covariance * slopes, axis=1))

    def _slopes(self, duels: OpenDuels) -> Array:
        """The slopes of each duel's log-odds, per prior standard deviation of each parameter."""
        slopes = log_odds_slopes(self._wider, self._book, duels, self._free)
        return slopes / np.sqrt(prior(self._wider, self._free)[0])


def listed_bends(fit: HypothesisFit, book: Spellbook, evidence: Evidence) -> Bends:
    """The bends of a listed mechanism, whose rules are restated as straight curves."""
    listed, unit, slopes = fit.hypothesis, unit_of(evidence), dict[str, Any]()
    if listed.power == "sum":
        slopes["power"] = np.ones(2)
    if listed.damage in ("difference", "fixed"):
        slopes["damage"] = float(listed.damage == "difference")
    for role in "attack_choice", "defense_choice":
        if isinstance(getattr(listed, role), str):
            slopes[role] = np.arcsinh(fit.estimates.get(role.replace("choice", "exponent"), 0.0))
    rules = {role: curve(role, unit, steps=role.endswith("choice")) for role in slopes}
    wider, same = replace(listed, **rules, attack_exponent=None, defense_exponent=None), {}
    for name, (role, own, _) in wider._declared.items():
        if role in slopes and own not in ("bends", "steps"):
            same[name] = slopes[role]
        elif own == "steps" and getattr(listed, role) == "best":
            same[name] = MOSTLY_BEST  # A choice that is certain would have no slopes.
    if listed.damage == "fixed" and "health" in wider._free:  # Health counted hits.
        same["health"] = min(fit.estimates["health"] * DamageCurve.ANCHOR * unit, MAX_HEALTH)
    return Bends(fit, wider, same, book, evidence)


def _is_exponent(fit: HypothesisFit, role: str, name: str) -> bool:
    """Whether a curve's parameter only restates the exponent of the fit's weighted choice."""
    return name == "tilt" and getattr(fit.hypothesis, role) == "weighted"
