"""Ranking by paired differences in log-likelihood. What the data cannot tell apart is tied."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

from manasci._numbers import Array
from manasci.inference._tuning import (
    DECISIVE_ERRORS,
    DECISIVE_MARGIN,
    FEWEST_GROUPS,
    PRICE_OF_COMPLEXITY,
    TIE_ERRORS,
)


class Lead(NamedTuple):
    """One model's `margin` over another in log-likelihood, its standard `error`, and the `rows`."""

    margin: float
    error: float
    rows: int

    @property
    def is_tie(self) -> bool:
        """Whether the margin is within two standard errors, or under 1."""
        return self.margin <= max(TIE_ERRORS * self.error, 1)

    @property
    def is_decisive(self) -> bool:
        """Whether it is enough to give up on the other model for good: 3.5 errors, and 8."""
        return self.margin > max(DECISIVE_ERRORS * self.error, DECISIVE_MARGIN)


def lead(ahead: Array, behind: Array, groups: Array | None = None) -> Lead:
    """Compare two models on the same rows.

    Args:
        ahead: Each row's log-likelihood under one model.
        behind: The same under the other.
        groups: A whole number for each row. The error grows if a group's rows err together.

    Returns:
        The first model's `Lead`, which is negative if it is behind.
    """
    differences = np.asarray(ahead) - np.asarray(behind)
    centred = differences - differences.mean()
    variance = centred @ centred
    if groups is not None and np.count_nonzero(np.bincount(groups)) >= FEWEST_GROUPS:
        variance = max(variance, (np.bincount(groups, centred) ** 2).sum())
    return Lead(float(differences.sum()), math.sqrt(variance), len(differences))


@dataclass(frozen=True, eq=False)
class Standing:
    """How one entry did. If it was dropped early, `dropped_by` is the leader's lead at the time."""

    name: str
    kind: str
    complexity: float
    numbers: float
    terms: Array | None  # Each held-out row's log-likelihood.
    dropped_by: Lead | None = None


def ranked(standings: Sequence[Standing], groups: Array) -> pd.DataFrame:
    """The table that `Comparison` describes."""
    terms = {s.name: s.terms for s in standings if s.terms is not None and not s.dropped_by}
    leader = max(terms, key=lambda name: terms[name].sum())
    leads = {s.name: s.dropped_by or lead(terms[leader], terms[s.name], groups) for s in standings}
    top = [s for s in standings if s.name in terms and leads[s.name].is_tie]
    costs = _costs(top, leads)
    weights = dict(zip(costs, softmax(-np.array([*costs.values()])), strict=True))
    preferred = min(costs, key=costs.__getitem__)

    def per_1000(name: str) -> tuple[float, float]:
        margin, error, count = leads[name]
        return 1000 * margin / count, 1000 * error / count

    def are_tied(ahead: str, behind: str) -> bool:
        if ahead in terms and behind in terms:
            return lead(terms[ahead], terms[behind], groups).is_tie
        return leads[ahead] == leads[behind]

    rows: list[dict[str, Any]] = []
    head, rank = leader, 1
    for standing in sorted(standings, key=lambda s: (s not in top, per_1000(s.name)[0])):
        name = standing.name
        if standing in top:
            verdict = "tied" if len(top) > 1 else "best"
        else:
            verdict = "worse" if name in terms else "dropped"
            if rank == 1 or not are_tied(head, name):
                head, rank = name, len(rows) + 1
        rows.append(
            {
                "rank": rank,
                "name": name,
                "kind": standing.kind,
                "verdict": verdict,
                "preferred": name == preferred,
                "weight": weights.get(name, 0.0),
                "log_loss": np.nan if standing.terms is None else -standing.terms.mean(),
                "behind_per_1000": per_1000(name)[0],
                "standard_error": per_1000(name)[1],
                "rows": leads[name].rows,
                "numbers": standing.numbers,
            }
        )
    return pd.DataFrame(rows)


def _costs(tied: Sequence[Standing], leads: dict[str, Lead]) -> dict[str, float]:
    """What each tied entry loses to the leader, plus the price of its complexity.

    Entries of unknown complexity count only if all are such. Their margins then tell them apart.
    """
    known = [s for s in tied if math.isfinite(s.complexity)]
    return {
        s.name: leads[s.name].margin + PRICE_OF_COMPLEXITY * (s.complexity if known else 0)
        for s in known or tied
    }
