"""Ridge logistic regression on members, pairs of members, and members by context.

The pair columns are never built. Their weights sit in small matrices, so a fit needs memory for
the members alone, and the tests hold the result to scikit-learn's on the explicit columns.

Every term comes in two parts. The odd part changes sign when the sides swap, and is all that a
symmetric game needs. The even part does not, and holds whatever favours one seat.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from manasci.blackbox._games import Encoding, Floats, Games, losses

_Weights = dict[tuple[str, int], Floats]
_ODD, _EVEN = -1, 1
_CHUNK = 4096


@dataclass(frozen=True)
class Penalties:
    """Ridge penalties, each the inverse of scikit-learn's C."""

    members: float = 1.0
    pairs: float = 100.0
    context: float = 100.0
    seat: float | None = None
    """Multiplies the penalties on the even interactions. None says that the game is symmetric."""


@dataclass(frozen=True)
class PairLogistic:
    encoding: Encoding
    weights: _Weights

    @property
    def seated(self) -> bool:
        """Whether it matters to this model which side is which."""
        return ("seat", _EVEN) in self.weights

    def log_odds(self, games: Games) -> Floats:
        return _Terms(self.encoding, games).log_odds(self.weights)

    def worth(self, games: Games) -> Floats:
        """What one more of each member would add to side A's log-odds, by the odd terms alone."""
        a, b, context = self.encoding.centred(games)
        gradient = np.zeros_like(a)
        for (term, sign), weight in self.weights.items():
            if sign == _EVEN:
                continue
            weight = weight.astype(np.float32)
            if term == "members":
                gradient[:, : len(self.encoding.common)] += weight[self.encoding.common]
            elif term == "allies":
                gradient += a @ (weight + weight.T)
            elif term == "foes":
                gradient += b @ (weight.T - weight)
            elif term == "settings":
                gradient += context @ weight.T
        return gradient[:, : len(self.encoding.common)]


class _Terms:
    """The linear map from weights to log-odds, and its transpose."""

    def __init__(self, encoding: Encoding, games: Games) -> None:
        self.a, self.b, self.context = encoding.centred(games)
        self.games = games
        self.first_trait = len(encoding.common)
        self.chunks = [slice(at, at + _CHUNK) for at in range(0, len(games), _CHUNK)]

    def log_odds(self, weights: _Weights) -> Floats:
        def seen_from(term: str, seat: int) -> Floats:
            parts = (w * (sign if seat else 1) for (t, sign), w in weights.items() if t == term)
            return np.asarray(sum(parts), dtype=np.float32)

        total = np.zeros(len(self.games))
        if ("seat", _EVEN) in weights:
            total += weights["seat", _EVEN][0] + self.context @ weights["seat", _EVEN][1:]
        foes = seen_from("foes", 0) + seen_from("foes", 1).T
        for seat, (members, side) in enumerate([(self.games.a, self.a), (self.games.b, self.b)]):
            total += members @ seen_from("members", seat)
            total += side[:, self.first_trait :] @ seen_from("traits", seat)
            allies, settings = seen_from("allies", seat), seen_from("settings", seat)
            for rows in self.chunks:
                partners = side[rows] @ allies + self.context[rows] @ settings.T
                if seat:
                    partners += self.a[rows] @ foes
                total[rows] += np.einsum("ij,ij->i", side[rows], partners)
        return total

    def transpose(self, residual: Floats, signs: tuple[int, ...], power: int = 1) -> _Weights:
        """Each column's sum against `residual`. With `power=2`, roughly its squares' sum."""
        residual = residual.astype(np.float32)
        sums: dict[tuple[str, int], Floats] = {}

        def add(term: str, seat: int, amount: Floats) -> None:
            sums[term, seat] = sums.get((term, seat), 0) + amount.astype(float)

        for rows in self.chunks:
            a, b, context = self.a[rows], self.b[rows], self.context[rows]
            if power == 2:
                a, b, context = a * a, b * b, context * context
            for seat, side in enumerate((a, b)):
                weighted = (side * residual[rows, None]).T
                add("traits", seat, weighted[self.first_trait :].sum(axis=1))
                add("allies", seat, weighted @ side)
                add("settings", seat, weighted @ context)
                if not seat:
                    add("foes", 0, weighted @ b)
        for seat, members in enumerate((self.games.a, self.games.b)):
            add("members", seat, residual @ (members if power == 1 else members.power(2)))
        sums["foes", 1] = sums["foes", 0].T
        found = {
            (term, sign): sums[term, 0] + sign**power * sums[term, 1]
            for sign in signs
            for term in ("members", "traits", "allies", "foes", "settings")
        }
        for sign in signs:  # One weight to a pair.
            found["allies", sign] = np.triu(found["allies", sign])
            found["foes", sign] = np.triu(found["foes", sign], k=int(sign == _ODD))
        if _EVEN in signs:
            found["seat", _EVEN] = np.r_[residual.sum(), residual @ self.context**power]
        return found


class LogisticFitter:
    """Fits one set of games under any penalties, each time from where the last fit ended.

    Args:
        games: The games to fit.
        won: For each game, 1 if side A won, 0 if it lost and 0.5 for a draw.
        start: An earlier fit to start from.
        weights: How much each game counts. By default, 1.
    """

    def __init__(
        self,
        games: Games,
        won: Floats,
        start: PairLogistic | None = None,
        weights: Floats | None = None,
    ) -> None:
        self._encoding = start.encoding if start else Encoding.learn(games)
        self._terms = _Terms(self._encoding, games)
        self._won = won
        self._counts = np.ones(len(won)) if weights is None else weights
        self._last = start.weights if start else {}

    def fit(self, penalties: Penalties, tolerance: float = 0.02) -> PairLogistic:
        """Find the weights of greatest penalised likelihood.

        Args:
            penalties: How hard each family of weights is pulled towards zero.
            tolerance: Stop when a step gains less than this in total log-likelihood.

        Returns:
            The fitted model.
        """
        signs = (_ODD,) if penalties.seat is None else (_ODD, _EVEN)
        curvature = self._terms.transpose(0.2 * self._counts, signs, power=2)
        ends = np.cumsum([part.size for part in curvature.values()])

        def flat(parts: _Weights) -> Floats:
            return np.concatenate(
                [parts.get(key, 0 * like).ravel() for key, like in curvature.items()]
            )

        def shaped(values: Floats) -> _Weights:
            pieces = zip(curvature.items(), np.split(values, ends[:-1]), strict=True)
            return {key: piece.reshape(like.shape) for (key, like), piece in pieces}

        ridge = flat(
            {key: np.full(like.shape, _ridge(penalties, *key)) for key, like in curvature.items()}
        )
        # In these units every weight has about the same curvature, and L-BFGS needs few steps.
        unit = (flat(curvature) + ridge) ** -0.5

        def objective(scaled: Floats) -> tuple[float, Floats]:
            weights = scaled * unit
            log_odds = self._terms.log_odds(shaped(weights))
            gradient = flat(
                self._terms.transpose(self._counts * (expit(log_odds) - self._won), signs)
            )
            cost = (self._counts * losses(self._won, log_odds)).sum() + ridge @ weights**2 / 2
            return cost, (gradient + ridge * weights) * unit

        options = {"maxiter": 150, "ftol": tolerance / len(self._won), "gtol": 0}
        found = minimize(
            objective, flat(self._last) / unit, jac=True, method="L-BFGS-B", options=options
        )
        self._last = shaped(found.x * unit)
        return PairLogistic(self._encoding, self._last)


def _ridge(penalties: Penalties, term: str, sign: int) -> float:
    if term in ("seat", "traits"):
        return 1.0
    size = {"members": penalties.members, "settings": penalties.context}.get(term, penalties.pairs)
    return size * (penalties.seat or 1) if sign == _EVEN else size
