"""Chooses each curve's penalty by how well it predicts held-out days."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.special import expit, logit

from manasci._statistics import FOLDS, deal_folds
from manasci.analysis._curves.splines import is_spline, log_odds_slopes, prior, varied
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.hypothesis import ROLES, Hypothesis
from manasci.analysis._tuning import BENDS
from manasci.duel import Spellbook


def best_penalties(fit: HypothesisFit, book: Spellbook, evidence: Evidence) -> Hypothesis:
    """The fit's hypothesis, with the penalties that predict held-out days best.

    Each fold's fit is estimated by one scoring step from `fit`, so no trial has to solve a duel.
    """
    free = {name: fit.estimates[name] for name in fit.model.parameters}
    chances = fit.chances
    slopes = log_odds_slopes(fit.hypothesis, book, evidence.rows, free)
    folds = [deal_folds(evidence.day) == fold for fold in range(FOLDS)]
    residual, variance = evidence.a_won - chances, chances * (1 - chances)
    gradients = np.array([residual[held] @ slopes[held] for held in folds])
    information = np.array([(slopes[held].T * variance[held]) @ slopes[held] for held in folds])
    parts = [(logit(chances[held]), slopes[held], 2.0 * evidence.a_won[held] - 1) for held in folds]

    def held_out(hypothesis: Hypothesis) -> float:
        precision, offset = prior(hypothesis, free)
        curvature = information.sum(axis=0) - information + np.diag(precision)
        pull = gradients.sum(axis=0) - gradients - precision * offset
        steps = np.linalg.solve(curvature, pull[..., None])[..., 0]
        return sum(
            float(np.log(expit(sign * (odds + own @ step)).clip(1e-5)).sum())
            for (odds, own, sign), step in zip(parts, steps, strict=True)
        )

    best = fit.hypothesis
    for _, role in product(range(2), ROLES[::-1]):
        if is_spline(rule := getattr(best, role)):
            trials = [replace(best, **{role: varied(role, rule, bend=b)}) for b in BENDS[role]]
            # The present penalty stays unless another is clearly better, or a refit would follow.
            best = max(trials, key=lambda trial: held_out(trial) + 0.5 * (trial == best))
    return best
