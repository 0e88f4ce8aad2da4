"""The three black boxes, each ready to tune itself, fit and predict."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from manasci._errors import InputError
from manasci.blackbox._boosting import boosting_library, limited, thread_count
from manasci.blackbox._games import Encoding, Floats, Games, HasGames, Rows
from manasci.blackbox._hyperparameters import tune, tune_logistic
from manasci.blackbox._logistic import LogisticFitter, Penalties
from manasci.blackbox._models import BlackBoxes, Hyperparameters
from manasci.blackbox._network import Perceptron, View, fit_network, refit_network
from manasci.blackbox._tuning import FEWEST_RUNS, LAYERS

_FEWEST_GAMES = 10
_COMPLEX = 1e6  # In a tie, `compare` prefers any mechanism to a black box.


@dataclass(frozen=True)
class Fitted:
    """A black box that has been tuned and fitted.

    Attributes:
        name: Which black box it is.
        settings: What tuning chose.
        log_odds: A function from games to side A's log-odds in each.
    """

    name: str
    settings: dict[str, object]
    log_odds: Callable[[Games], Floats] = field(repr=False)
    _refit: Callable[[Games, Floats, Floats], "Fitted"] = field(repr=False)
    _neutral: int | None = field(default=None, repr=False)

    def predict(self, games: Games | HasGames) -> Floats:
        """Forecast games.

        Args:
            games: Games with the same columns as those that were fitted.

        Returns:
            Side A's expected result in each: its chance of winning, with a draw counting half.
        """
        games = _plain(games)
        chance = expit(self.log_odds(games))
        if self._neutral is not None and len(at := np.flatnonzero(games.context[:, self._neutral])):
            chance[at] = (chance[at] + expit(-self.log_odds(games[at].mirrored()))) / 2
        return chance

    def refit(
        self, games: Games | HasGames, won: ArrayLike, weights: ArrayLike | None = None
    ) -> "Fitted":
        """Fit afresh to other games, with the settings that tuning chose for these.

        Args:
            games: Games with the same columns as those that were fitted.
            won: For each game, 1 if side A won, 0 if it lost and 0.5 for a draw.
            weights: How much each game counts beside the others.

        Returns:
            The new fit. This one is unchanged.
        """
        with limited(thread_count(None)):
            fitted = self._refit(*_checked(_plain(games), won, weights)[1])
        return replace(fitted, _neutral=self._neutral)


@dataclass(frozen=True, kw_only=True)
class _Estimator:
    name: str
    symmetric: bool = True
    seed: int = 0
    threads: int | None = None
    neutral: int | None = None

    kind = "black box"

    def fit(
        self,
        games: Games | HasGames,
        won: ArrayLike,
        weights: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Fitted:
        """Choose the settings on an inner split of these games, and fit.

        Args:
            games: The games to learn from.
            won: For each game, 1 if side A won, 0 if it lost and 0.5 for a draw.
            weights: How much each game counts beside the others. Only their ratios matter.
            groups: A label for each game, such as its day. The inner split never parts a group.
                By default, a run of games with the same context is a group.

        Returns:
            The fitted model.

        Raises:
            InputError: If the results or weights do not suit the games, or the games are too few.
        """
        games = _plain(games)
        labels = _runs(games) if groups is None else np.unique(groups, return_inverse=True)[1]
        if labels.shape != (len(games),):
            raise InputError(f"Give one group for each of the {len(games)} games.")
        kept, checked = _checked(games, won, weights)
        with limited(thread_count(self.threads)):
            return replace(self._fit(*checked, labels[kept]), _neutral=self.neutral)

    def _fit(self, games: Games, won: Floats, weights: Floats, groups: Rows) -> Fitted:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Logistic(_Estimator):
    """Ridge logistic regression on members, pairs of members, and members by context.

    Args:
        name: Its name in a comparison.
        symmetric: Whether swapping the sides is known to swap their chances.
        seed: Fixes the inner split.
        threads: The most threads to use. By default, up to four.
        neutral: The context column, if any, that is 1 where neither side has the seat.

    >>> games = Games.of([[1, 0], [0, 1]] * 20, [[0, 1], [1, 0]] * 20)
    >>> fitted = Logistic().fit(games, [1, 0] * 20)
    >>> fitted.predict(games[:2]).round().tolist()
    [1.0, 0.0]
    """

    name: str = "logistic"

    complexity = _COMPLEX

    def _fit(self, games: Games, won: Floats, weights: Floats, groups: Rows) -> Fitted:
        penalties = tune_logistic(
            games, won, groups, symmetric=self.symmetric, seed=self.seed, weights=weights
        )
        return _fitted_logistic(self.name, penalties, games, won, weights)


@dataclass(frozen=True, kw_only=True)
class Boosted(_Estimator):
    """Boosted trees that start from the tuned logistic model, and learn what it misses.

    Args:
        name: Its name in a comparison.
        symmetric: Whether swapping the sides is known to swap their chances.
        seed: Fixes the inner split and the trees' random choices.
        threads: The most threads to use. By default, up to four.
        neutral: The context column, if any, that is 1 where neither side has the seat.
        thorough: Whether to add a second forest, which ignores the logistic model, if it helps.
    """

    name: str = "boosted"
    thorough: bool = False

    complexity = 2 * _COMPLEX

    def _fit(self, games: Games, won: Floats, weights: Floats, groups: Rows) -> Fitted:
        tuned = tune(
            games,
            won,
            groups,
            symmetric=self.symmetric,
            thorough=self.thorough,
            seed=self.seed,
            threads=thread_count(self.threads),
            weights=weights,
        )
        return self._fitted(tuned, games, won, weights)

    def _fitted(self, tuned: Hyperparameters, games: Games, won: Floats, weights: Floats) -> Fitted:
        threads = thread_count(self.threads)
        with limited(threads):
            boxes = BlackBoxes.fit(games, won, tuned, self.seed, threads, weights)
        settings = _penalty_settings(tuned.penalties) | {
            "library": boosting_library(),
            "trees": sum(forest.rounds for forest in tuned.forests),
            "leaves": tuned.forests[0].shape.leaves,
            "learning_rate": tuned.forests[0].shape.learning_rate,
        }
        refit = partial(self._fitted, tuned)
        return Fitted(self.name, settings, lambda new: boxes.log_odds(new)[:, 1], refit)


@dataclass(frozen=True, kw_only=True)
class Network(_Estimator):
    """A neural network with two hidden layers. It tunes its weight penalty and stops early.

    However long the log, its training is held to about fifteen seconds of one core.

    Args:
        name: Its name in a comparison.
        symmetric: Whether swapping the sides is known to swap their chances.
        seed: Fixes the inner split, the first weights and the order of the games.
        threads: Ignored, since matrices this small are fastest on one thread.
        neutral: The context column, if any, that is 1 where neither side has the seat.
        mirrored: Whether it also learns each game from side B's seat. If not, it is told nothing
            of any symmetry, whatever `symmetric` says.
    """

    name: str = "network"
    mirrored: bool = True

    complexity = 3 * _COMPLEX

    def _fit(self, games: Games, won: Floats, weights: Floats, groups: Rows) -> Fitted:
        view = View(Encoding.learn(games), self.mirrored, seated=not self.symmetric)
        return self._fitted(fit_network(games, won, groups, weights, view, self.seed))

    def _fitted(self, network: Perceptron) -> Fitted:
        def refit(games: Games, won: Floats, weights: Floats) -> Fitted:
            return self._fitted(refit_network(network, games, won, weights, self.seed))

        settings = {"layers": LAYERS, "penalty": network.penalty, "rounds": network.rounds}
        return Fitted(self.name, settings, network.log_odds, refit)


def _plain(games: Games | HasGames) -> Games:
    return games if isinstance(games, Games) else games.games


def _checked(
    games: Games, won: ArrayLike, weights: ArrayLike | None
) -> tuple[Rows, tuple[Games, Floats, Floats]]:
    """Which games have any weight; and those games, their results, and weights that average 1."""
    results = np.asarray(won, dtype=float)
    counts = np.ones(len(games)) if weights is None else np.asarray(weights, dtype=float)
    if not results.shape == counts.shape == (len(games),):
        raise InputError(f"Give one result and one weight for each of the {len(games)} games.")
    if not ((results >= 0) & (results <= 1)).all():
        raise InputError("A result must be 1 for a win, 0 for a loss or 0.5 for a draw.")
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise InputError("A weight must be a number, 0 or more.")
    kept = np.flatnonzero(counts)
    if len(kept) < _FEWEST_GAMES:
        raise InputError(f"A black box needs {_FEWEST_GAMES} games, and there are {len(kept)}.")
    if len(kept) < len(games):
        games, results, counts = games[kept], results[kept], counts[kept]
    return kept, (games, results, counts / counts.mean())


def _fitted_logistic(
    name: str, penalties: Penalties, games: Games, won: Floats, weights: Floats
) -> Fitted:
    model = LogisticFitter(games, won, weights=weights).fit(penalties)
    refit = partial(_fitted_logistic, name, penalties)
    return Fitted(name, _penalty_settings(penalties), model.log_odds, refit)


def _penalty_settings(penalties: Penalties) -> dict[str, object]:
    return {
        "member_penalty": penalties.members,
        "pair_penalty": penalties.pairs,
        "context_penalty": penalties.context,
    }


def _runs(games: Games) -> Rows:
    """Number the runs of games with one context, unless they are too few or too long to deal."""
    changes = (games.context[1:] != games.context[:-1]).any(axis=1)
    runs = np.r_[0, np.cumsum(changes)][: len(games)]
    if len(games) and np.bincount(runs).max() <= len(games) / FEWEST_RUNS:
        return runs
    return np.arange(len(games))
