"""The two black boxes: a logistic model, and boosted trees that start where it ends."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from manasci.blackbox._boosting import Trees, TreeShape, plant
from manasci.blackbox._games import Floats, Games
from manasci.blackbox._logistic import LogisticFitter, PairLogistic, Penalties
from manasci.blackbox._tuning import MOST_RANKS

MODELS = ("logistic", "boosted")
_ABSENT = -99.0
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Forest:
    """How to grow one set of trees."""

    shape: TreeShape
    view: Literal["worth", "ranked", "plain"]
    """`worth`: the trees start from the logistic model, and see what it thinks of each member.
    `ranked`: they also see the worth of each side's best member, second best, and so on.
    `plain`: they start from nothing, and see only who is there."""
    rounds: int = 0


@dataclass(frozen=True)
class Hyperparameters:
    """Everything that tuning chooses. The forests' log-odds are averaged."""

    penalties: Penalties
    forests: tuple[Forest, ...]


class TreeView:
    """What one forest sees of a game."""

    def __init__(self, logistic: PairLogistic, games: Games, forest: Forest) -> None:
        self._logistic = logistic
        self._plain = forest.view == "plain"
        self._copies = any((side.data > 1).any() for side in (games.a, games.b))
        kinds = max(np.diff(side.indptr).max() for side in (games.a, games.b))
        self._ranks = min(kinds, MOST_RANKS) if forest.view == "ranked" else 0

    def both_ways(self, games: Games) -> tuple[Floats, Floats]:
        """Features and starting log-odds: every game from A's seat, then every game from B's."""
        count = len(games)
        start = np.zeros(count) if self._plain else self._logistic.log_odds(games)
        features = np.empty((0, 0), dtype=np.float32)
        for at in range(0, count, _ROWS_AT_ONCE):
            rows = slice(at, at + _ROWS_AT_ONCE)
            pair = self._features(games[rows], start[rows])
            if not at:
                features = np.empty((2, count, pair.shape[2]), dtype=np.float32)
            features[:, rows] = pair
        return features.reshape(2 * count, -1), np.r_[start, -start]

    def _features(self, games: Games, start: Floats) -> Floats:
        a, b, context = self._logistic.encoding.plain(games)
        members = len(self._logistic.encoding.common)
        sides = [a, b]
        for at, facing in enumerate([] if self._plain else [games, games.mirrored()]):
            side = sides[at]
            worth = np.where(side[:, :members] > 0, self._logistic.worth(facing), _ABSENT)
            ranked = -np.sort(-worth, axis=1)[:, : self._ranks]
            sides[at] = np.hstack([worth, ranked, side if self._copies else side[:, members:]])
        lead = a[:, members:] - b[:, members:]
        # Rounding error must not tip an even game to one side of a split at zero.
        start = np.round(start, 4)
        views = []
        for sign in (1, -1):
            seat = np.full((len(games), int(self._logistic.seated)), sign)
            views.append(
                np.column_stack([*sides[::sign], sign * lead, context, sign * start, seat])
            )
        return np.stack(views)


def averaged(both_ways: Floats) -> Floats:
    """A's log-odds as seen from A's seat, averaged with the negative of B's as seen from B's."""
    from_a, from_b = np.split(both_ways, 2)
    return (from_a - from_b) / 2


@dataclass(frozen=True)
class BlackBoxes:
    """The logistic model and the trees that correct it, fitted to the same games."""

    logistic: PairLogistic
    forests: list[tuple[TreeView, Trees]]

    @classmethod
    def fit(
        cls,
        games: Games,
        won: Floats,
        settings: Hyperparameters,
        seed: int,
        threads: int,
        weights: Floats | None = None,
    ) -> "BlackBoxes":
        """Fit both models with settings that are already chosen.

        Args:
            games: The games to fit.
            won: For each game, 1 if side A won, 0 if it lost and 0.5 for a draw.
            settings: The penalties and the forests.
            seed: Fixes the trees' random choices.
            threads: How many threads the trees may use.
            weights: How much each game counts. By default, 1.

        Returns:
            The fitted models.
        """
        weights = np.ones(len(won)) if weights is None else weights
        logistic = LogisticFitter(games, won, weights=weights).fit(settings.penalties)
        forests = []
        for forest in settings.forests:
            view = TreeView(logistic, games, forest)
            features, start = view.both_ways(games)
            outcomes = np.r_[won, 1 - won]
            trees = plant(
                features, outcomes, np.tile(weights, 2), start, forest.shape, seed, threads
            )
            del features
            trees.grow(forest.rounds)
            trees.finish()
            forests.append((view, trees))
        return cls(logistic, forests)

    def log_odds(self, games: Games) -> Floats:
        """Side A's log-odds: a row for each game, and a column for each of MODELS."""
        found = np.zeros((len(games), len(MODELS)))
        for at in range(0, len(games), _ROWS_AT_ONCE):
            rows = slice(at, at + _ROWS_AT_ONCE)
            found[rows, 0] = self.logistic.log_odds(games[rows])
            for view, trees in self.forests:
                features, start = view.both_ways(games[rows])
                found[rows, 1] += averaged(start + trees.correction(features)) / len(self.forests)
        return found
