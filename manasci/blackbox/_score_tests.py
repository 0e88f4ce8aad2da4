"""Testing whether the seat matters, and whether a context column does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse, stats
from scipy.special import expit

from manasci._statistics import score_and_information, score_test
from manasci.blackbox._games import Encoding, Floats, Games
from manasci.blackbox._logistic import LogisticFitter, Penalties
from manasci.blackbox._tuning import LEAST_INFORMATION, LEVEL, MOST_PRODUCTS, MOST_TO_TEST


@dataclass(frozen=True)
class Symmetry:
    """The evidence on whether it matters which side is which."""

    a_win_rate: float
    p_values: dict[str, float]
    """For each way in which the sides might differ, the chance of such evidence if they do not."""
    level: float = LEVEL
    """The p-value below which the seats are taken to differ."""

    @property
    def p_value(self) -> float:
        """The least p-value, corrected for the number of tests."""
        return min(1.0, min(self.p_values.values()) * len(self.p_values))

    @property
    def holds(self) -> bool:
        """Whether the seats may be treated as alike."""
        return self.p_value >= self.level

    @property
    def differences(self) -> list[str]:
        """The ways in which the seats clearly differ, in words."""
        return [way for way, p in self.p_values.items() if p * len(self.p_values) < self.level]


def check_symmetry(games: Games, won: Floats) -> Symmetry:
    """Score tests of a symmetric model against ones in which the seat matters.

    The raw win rate is tested too: where one side brings the stronger members, a symmetric model
    can explain a seat's edge away, and doubting symmetry costs far less than wrongly trusting it.

    Args:
        games: The games.
        won: For each, 1 if side A won and 0 if it lost.

    Returns:
        The tests' results.
    """
    model = LogisticFitter(games, won).fit(Penalties())
    chance = expit(model.log_odds(games))
    p_value = partial(_p_value, won, chance)
    p_values = {
        "one side wins more often": stats.binomtest(int(won.sum()), len(won)).pvalue,
        "one side does better than its line-ups explain": p_value(np.ones((len(won), 1)), False),
        "some members do better on one side": p_value(
            (games.a + games.b)[:, model.encoding.common]
        ),
    }
    if games.context.shape[1]:
        context = (games.context - model.encoding.context_centre) / model.encoding.context_scale
        p_values["the context favours one side"] = p_value(context)
    # A model cannot tell that the seats are alike if no member ever sits in both.
    on_a, on_b = ((side > 0).sum(axis=0) for side in (games.a, games.b))
    one_sided = np.maximum(on_a, on_b)[np.minimum(on_a, on_b) == 0].max(initial=0)
    if one_sided >= 30:
        p_values["some members only ever play on one side"] = (
            len(on_a) * 2 * 0.5 ** float(one_sided)
        )
    return Symmetry(float(won.mean()), {way: float(p) for way, p in p_values.items()})


def context_p_values(games: Games, won: Floats, features: Sequence[Floats]) -> Floats:
    """Score tests of whether each feature adds anything to a model of the members alone.

    Args:
        games: The games.
        won: For each, 1 if side A won and 0 if it lost.
        features: For each feature, its columns, with a row for each game.

    Returns:
        A row for each feature, with two p-values: for its favouring one seat, and for its
        changing what members and traits are worth.
    """
    found = np.ones((len(features), 2))
    if not features:
        return found
    rows = slice(None, None, -(-len(won) // MOST_TO_TEST))
    games, won = games[rows], won[rows]
    nothing = games.context[:, :0]
    bare = replace(games, a_traits=nothing, b_traits=nothing, context=nothing)
    chance = np.full(len(won), won.mean())
    if games.a.shape[1]:
        chance = expit(LogisticFitter(bare, won).fit(Penalties(pairs=10, seat=1)).log_odds(bare))
    a, b, _ = Encoding.learn(games).centred(games)
    lead = (a - b)[:, np.argsort(-(a - b).var(axis=0))]
    for at, feature in enumerate(features):
        values = feature[rows].astype(float)
        values = (values - values.mean(axis=0)) / np.maximum(2 * values.std(axis=0), 1e-9)
        partners = lead[:, : max(1, MOST_PRODUCTS // values.shape[1])]
        products = (values[:, :, None] * partners[:, None, :]).reshape(len(won), -1)
        found[at] = _p_value(won, chance, values), _p_value(won, chance, products)
    return found


def _p_value(
    won: Floats, chance: Floats, columns: sparse.csr_array | Floats, centre: bool = True
) -> float:
    """The p-value for adding these columns to the model that gave `chance`."""
    residual, variance = won - chance, chance * (1 - chance)
    score, information = score_and_information(columns, residual, variance)
    if centre:  # A plain edge for one seat has its own test.
        total = variance @ columns
        score = score - total * residual.sum() / variance.sum()
        information -= np.outer(total, total) / variance.sum()
    return score_test(score, information, least=LEAST_INFORMATION)
