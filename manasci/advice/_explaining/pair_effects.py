"""What a model may have missed, as random effects of pairs on its log-odds.

This is a model discrepancy (Kennedy and O'Hagan, 2001), with a likelihood in the Laplace
approximation. Its terms are each member, Stukel's for the shape of the link, Tukey's for strengths
that do not add up, and every pair of allies or of foes.
"""

from functools import cached_property

import numpy as np
from scipy import linalg, sparse
from scipy.special import comb, expit, softmax

from manasci._numbers import Array
from manasci.advice._matches import Matches, Matrix
from manasci.advice._mechanism import Training
from manasci.advice._tuning import MOST_PAIRS, PAIR_PRIOR_SIZE, PAIR_WORK, SURE_LOG_ODDS
from manasci.advice.mechanisms._shared import side_by_side, times

_GAMES_AT_ONCE, _MOST_STEPS = 5_000, 4
# How much one kind of pair moves a typical game's log-odds, and the half-normal prior on that.
_SIZES = np.geomspace(0.005, 3, 60)
_STRATA, _DRAWS_EACH = 10, 100


class PairEffects:
    """The posterior of the terms, given a model's `log_odds` for games that have a winner.

    Attributes:
        kinds: For each term, "fixed", "stacking", "allies" or "foes".
        pairs: For each term, its two columns of the layout, or -1. A pair of allies that is one
            member twice stands for its further copies.
    """

    def __init__(self, games: Training, log_odds: Array, strength: Array) -> None:
        rows, self._strength, self._seed = games.rows, strength, games.seed
        totals = np.r_[rows.a @ strength, rows.b @ strength]
        self._centre, self._spread = totals.mean(), totals.std() + 1e-9
        brought = games.weights @ (abs(rows.a) + abs(rows.b))
        self._members = np.argsort(-brought, kind="stable")[:MOST_PAIRS]
        self._allies, self._foes = (found[:MOST_PAIRS] for found in _pairs(rows))
        fixed = len(self._members) + rows.edge.shape[1] + 2
        counts = [fixed, 1, len(self._allies), len(self._foes)]
        self.kinds = np.repeat(["fixed", "stacking", "allies", "foes"], counts)
        self.pairs = np.r_[np.full((fixed + 1, 2), -1), self._allies, self._foes]
        filled = rows.layout.filled**2 if sparse.issparse(rows.a) else np.inf
        most = int(PAIR_WORK / max(min(filled, len(self.kinds)), 500) ** 2)
        used = np.sort(np.argsort(games.weights, kind="stable")[-most:])
        self._fit(games[used], log_odds[used])

    def _terms(self, rows: Matches, log_odds: Array) -> Matrix:
        a, b = ((side @ self._strength - self._centre) / self._spread for side in (rows.a, rows.b))
        lead = np.clip(log_odds, -SURE_LOG_ODDS, SURE_LOG_ODDS)
        shapes = np.c_[lead, lead * abs(lead) / 4, (a**2 - b**2) / 4]
        parts = [rows.lead[:, self._members], rows.edge, shapes.astype(np.float32)]
        return side_by_side([*parts, *_pair_terms(rows, self._allies, self._foes)])

    def _fit(self, games: Training, log_odds: Array) -> None:
        """Newton's method, with the variances of the pairs estimated afresh at each step."""
        count = len(self.kinds)
        mode = np.zeros(count)
        for _ in range(_MOST_STEPS):
            self._score, self._information = np.zeros(count), np.zeros((count, count))
            squares = np.zeros(count)
            for start in range(0, len(log_odds), _GAMES_AT_ONCE):
                at = np.arange(start, min(start + _GAMES_AT_ONCE, len(log_odds)))
                part = games[at]
                terms = self._terms(part.rows, log_odds[at])
                shift = terms @ mode.astype(np.float32)
                chance = expit(log_odds[at] + shift)
                variance = part.weights * chance * (1 - chance)
                self._score += (part.weights * (part.won - chance) + variance * shift) @ terms
                scaled = times(terms, np.sqrt(variance))
                self._information += _dense(scaled.T @ scaled)
                squares += (terms * terms).sum(axis=0) / len(log_odds)
            self._deviations = {k: self._deviation(k, squares) for k in ("allies", "foes")}
            last, mode = mode, linalg.cho_solve(self._factor(_STRATA // 2), self._score)
            if (mode - last) @ self._information @ (mode - last) < 0.01 * len(log_odds):
                break

    def adjusted(self) -> tuple[Array, Array, Array]:
        """The terms that are not fixed, with their score and information net of those that are."""
        fixed = self.kinds == "fixed"
        across = self._information[np.ix_(fixed, ~fixed)]
        own = self._information[np.ix_(fixed, fixed)] + np.eye(fixed.sum())
        slopes = np.linalg.solve(own, across)
        return (
            np.flatnonzero(~fixed),
            self._score[~fixed] - self._score[fixed] @ slopes,
            self._information[np.ix_(~fixed, ~fixed)] - across.T @ slopes,
        )

    def _deviation(self, kind: str, squares: Array) -> Array:
        """Evenly spaced quantiles of the standard deviation of one kind's effects."""
        terms, score, information = self.adjusted()
        own = self.kinds[terms] == kind
        values, vectors = np.linalg.eigh(information[np.ix_(own, own)])
        grid = _SIZES / np.sqrt(max(squares[terms[own]].sum(), 1))
        ratio = 1 + np.outer(grid**2, values.clip(0))
        evidence = (np.outer(grid, score[own] @ vectors) ** 2 / ratio - np.log(ratio)).sum(axis=1)
        posterior = softmax(evidence / 2 - (_SIZES / PAIR_PRIOR_SIZE) ** 2 / 2 + np.log(_SIZES))
        levels = (np.arange(_STRATA) + 0.5) / _STRATA
        if kind == "foes":  # In another order, since the two kinds are independent.
            levels = levels[3 * np.arange(_STRATA) % _STRATA]
        return grid[np.searchsorted(posterior.cumsum(), levels)]

    def _factor(self, stratum: int) -> tuple[Array, bool]:
        prior = np.ones(len(self.kinds))
        for kind, deviations in self._deviations.items():
            prior[self.kinds == kind] = deviations[stratum]
        return linalg.cholesky(self._information + np.diag(prior**-2.0)), False

    @cached_property
    def _draws(self) -> Array:
        """Plausible values of the terms, a row for each draw."""
        random, draws = np.random.default_rng(self._seed), []
        for factor in map(self._factor, range(_STRATA)):
            noise = random.normal(size=(len(self.kinds), _DRAWS_EACH))
            mode = linalg.cho_solve(factor, self._score)
            draws.append(mode + linalg.solve_triangular(factor[0], noise).T)
        return np.vstack(draws)

    def _unseen(self, kind: str, shape: tuple[int, ...]) -> Array:
        """Draws from the prior, for pairs that have no term. The last axis is the draw."""
        random = np.random.default_rng([self._seed, len(kind)])
        deviation = np.repeat(self._deviations[kind], _DRAWS_EACH)
        return deviation * random.normal(size=(*shape, len(deviation)))

    def shifts(self, rows: Matches, log_odds: Array) -> Array:
        """Plausible errors of the model's `log_odds` for these games, a row for each draw."""
        found = self._terms(rows, log_odds) @ self._draws.T
        others = [
            pairs[~np.isin(pairs @ [1, 1j], known @ [1, 1j])]
            for pairs, known in zip(_pairs(rows), (self._allies, self._foes), strict=True)
        ]
        for kind, terms in zip(("allies", "foes"), _pair_terms(rows, *others), strict=True):
            unseen = (terms * terms).sum(axis=1)
            if kind == "allies":  # Trios are too many to fit, so each is taken to vary as pairs do.
                sizes = np.array([rows.games.a.sum(axis=1), rows.games.b.sum(axis=1)])
                unseen = unseen + np.minimum(comb(sizes, 3), comb(sizes, 2)).sum(axis=0)
            found += np.outer(np.sqrt(unseen), self._unseen(kind, ()))
        return found.T

    def ally_tables(self, members: Array) -> Array:
        """For each draw, what each of these members adds beside each other one."""
        place = np.full(len(self._strength), -1)
        place[members] = np.arange(len(members))
        tables = self._unseen("allies", (len(members), len(members))).T
        own = (self.kinds == "allies") & (place[self.pairs] >= 0).all(axis=1)
        one, other = place[self.pairs[own]].T
        tables[:, one, other] = tables[:, other, one] = self._draws[:, own]
        return tables


def _pairs(rows: Matches) -> tuple[Array, Array]:
    """The pairs of allies and of foes that occur, commonest first."""
    a, b = (abs(sparse.csr_array(side, dtype=float)) for side in (rows.a, rows.b))
    # A member that is brought once is not its own ally.
    allies = a.T @ a + b.T @ b - sparse.diags_array(a.sum(axis=0) + b.sum(axis=0))
    tables = (sparse.triu(allies).tocoo(), sparse.triu(a.T @ b + b.T @ a, 1).tocoo())
    found = [
        np.c_[t.row, t.col][np.argsort(-abs(t.data), kind="stable")[: np.count_nonzero(t.data)]]
        for t in tables
    ]
    return found[0], found[1]


def _pair_terms(rows: Matches, allies: Array, foes: Array) -> tuple[Matrix, Matrix]:
    """How many more of each pair favour side A than side B."""
    is_sparse = sparse.issparse(rows.a) or sparse.issparse(rows.b)
    a, b = (sparse.csc_array(side) if is_sparse else side for side in (rows.a, rows.b))
    one, other = allies.T
    same = (one == other).astype(np.float32)
    together = a[:, one] * a[:, other] - b[:, one] * b[:, other]
    together = (together - (a - b)[:, one] * same) * (1 - same / 2)
    one, other = foes.T
    return together, a[:, one] * b[:, other] - b[:, one] * a[:, other]


def _dense(matrix: Matrix) -> Array:
    return matrix.toarray() if sparse.issparse(matrix) else matrix
