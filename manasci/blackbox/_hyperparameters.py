"""Choosing penalties and trees on an inner split of the training games."""

from dataclasses import replace

import numpy as np

from manasci._statistics import FOLDS, deal_folds
from manasci.blackbox._boosting import TreeShape, load_lightgbm, plant
from manasci.blackbox._games import Floats, Games, Rows, losses
from manasci.blackbox._logistic import LogisticFitter, PairLogistic, Penalties
from manasci.blackbox._models import Forest, Hyperparameters, TreeView, averaged
from manasci.blackbox._tuning import (
    ENOUGH_TO_JUDGE,
    MOST_TO_TUNE_ON,
    PENALTY_FACTOR,
    SCREENING_ROUNDS,
    STRONGEST_PENALTY,
    TREE_WORK,
    TREES_PER_CHECK,
    WEAKEST_PENALTY,
    WORTHWHILE_TREES,
)

_CANDIDATES = (
    Forest(TreeShape(leaves=47, learning_rate=0.2), "worth"),
    Forest(TreeShape(leaves=31, learning_rate=0.12), "ranked"),
    Forest(TreeShape(leaves=7, learning_rate=0.06), "ranked"),
)
_SECOND_FOREST = Forest(TreeShape(leaves=63, learning_rate=0.15), "plain")


def split_groups(groups: Rows, parts: int, random: np.random.Generator) -> Rows:
    """Deal games into parts at random, with the games of one group kept together.

    Args:
        groups: A label for each game. With too few labels to deal, they are ignored.
        parts: How many parts to make.
        random: The source of the deal.

    Returns:
        Each game's part, from 0.
    """
    names, group = np.unique(groups, return_inverse=True)
    return deal_folds(group if len(names) >= 2 * parts else np.arange(len(groups)), random, parts)


class _Fold:
    def __init__(self, games: Games, won: Floats, weights: Floats, judging: np.ndarray) -> None:
        fit, judge = np.flatnonzero(~judging), np.flatnonzero(judging)
        self.games, self.won = games[fit], won[fit]
        self.new_games, self.new_won = games[judge], won[judge]
        self.weights, self.new_weights = weights[fit], weights[judge]
        self.fitter = LogisticFitter(self.games, self.won, weights=self.weights)

    def loss(self, log_odds: Floats) -> float:
        return float((self.new_weights * losses(self.new_won, log_odds)).sum())


def _mean_loss(folds: list[_Fold], log_odds: Floats) -> float:
    """The loss of `log_odds`, which holds every fold's unseen games in turn."""
    won = np.concatenate([fold.new_won for fold in folds])
    weights = np.concatenate([fold.new_weights for fold in folds])
    return float(np.average(losses(won, log_odds), weights=weights))


def _folds(
    games: Games, won: Floats, groups: Rows, weights: Floats | None, seed: int
) -> list[_Fold]:
    latest = slice(-MOST_TO_TUNE_ON, None)
    weights = np.ones(len(won)) if weights is None else weights
    games, won, weights = games[latest], won[latest], weights[latest]
    part = split_groups(groups[latest], FOLDS, np.random.default_rng(seed))
    used = min(FOLDS, -(-FOLDS * ENOUGH_TO_JUDGE // len(games)))
    return [_Fold(games, won, weights, part == fold) for fold in range(used)]


def tune_logistic(
    games: Games, won: Floats, groups: Rows, *, symmetric: bool, seed: int, weights: Floats | None
) -> Penalties:
    """The penalties alone, as `tune` would choose them."""
    folds = _folds(games, won, groups, weights, seed)
    return _tune_penalties(folds, symmetric, has_context=games.context.shape[1] > 0)


def tune(
    games: Games,
    won: Floats,
    groups: Rows,
    *,
    symmetric: bool,
    thorough: bool,
    seed: int,
    threads: int,
    weights: Floats | None = None,
) -> Hyperparameters:
    """If `thorough`, a second forest that ignores the logistic model is added where it helps."""
    share = min(1, MOST_TO_TUNE_ON / len(games))
    folds = _folds(games, won, groups, weights, seed)
    penalties = _tune_penalties(folds, symmetric, has_context=games.context.shape[1] > 0)
    fitted = [fold.fitter.fit(penalties) for fold in folds]

    def screened(forest: Forest) -> _Run:
        run = _Run(folds, fitted, forest, share * TREE_WORK, seed, threads)
        for rounds in SCREENING_ROUNDS:
            run.grow(rounds)
        return run

    first, log_odds = min(map(screened, _CANDIDATES), key=_Run.best_loss).finish()
    if thorough and load_lightgbm():  # scikit-learn's trees are too slow for two forests.
        second, other_log_odds = screened(_SECOND_FOREST).finish()
        together = _mean_loss(folds, (log_odds + other_log_odds) / 2)
        if together < _mean_loss(folds, log_odds) - WORTHWHILE_TREES:
            return Hyperparameters(penalties, (first, second))
    return Hyperparameters(penalties, (first,))


def _tune_penalties(folds: list[_Fold], symmetric: bool, has_context: bool) -> Penalties:
    """Walk each penalty up or down for as long as the loss on unseen games falls."""
    tried: dict[Penalties, float] = {}

    def loss(penalties: Penalties) -> float:
        if penalties not in tried:
            tried[penalties] = sum(
                fold.loss(fold.fitter.fit(penalties).log_odds(fold.new_games)) for fold in folds
            )
        return tried[penalties]

    best = Penalties(pairs=30, context=30, seat=None if symmetric else 3)
    for name in ["context"] * has_context + ["pairs", "members"] + ["seat"] * (not symmetric):
        for factor in (1 / PENALTY_FACTOR, PENALTY_FACTOR):
            before = best
            while WEAKEST_PENALTY <= (size := getattr(best, name) * factor) <= STRONGEST_PENALTY:
                step = replace(best, **{name: size})
                if loss(best) - loss(step) < 0.1:
                    break
                best = step
            if best != before:
                break
    return best


class _Run:
    """One forest growing on every fold, with their loss on the unseen games."""

    def __init__(
        self,
        folds: list[_Fold],
        fitted: list[PairLogistic],
        forest: Forest,
        work: float,
        seed: int,
        threads: int,
    ) -> None:
        self._folds, self._forest = folds, forest
        self._log_odds: dict[int, Floats] = {}
        self.curve: dict[int, float] = {}
        self._growing = []
        for fold, logistic in zip(folds, fitted, strict=True):
            view = TreeView(logistic, fold.games, forest)
            features, start = view.both_ways(fold.games)
            won = np.r_[fold.won, 1 - fold.won]
            trees = plant(
                features, won, np.tile(fold.weights, 2), start, forest.shape, seed, threads
            )
            self._growing.append((trees, *view.both_ways(fold.new_games)))
            self._most_rounds = min(1_000, max(100, work / features.size))

    def grow(self, rounds: int) -> None:
        found = []
        for trees, features, start in self._growing:
            trees.grow(rounds)
            found.append(averaged(start + trees.correction(features)))
        grown = max(self.curve, default=0) + rounds
        self._log_odds[grown] = np.concatenate(found)
        self.curve[grown] = _mean_loss(self._folds, self._log_odds[grown])

    def finish(self) -> tuple[Forest, Floats]:
        """The forest at its best size, and its log-odds for the unseen games."""
        while self._worth_growing():
            self.grow(TREES_PER_CHECK)
        rounds = min(self.curve, key=self.curve.__getitem__)
        return replace(self._forest, rounds=rounds), self._log_odds[rounds]

    def best_loss(self) -> float:
        return min(self.curve.values())

    def _worth_growing(self) -> bool:
        """Whether the last two strides gained enough, against all that the trees have gained."""
        rounds = max(self.curve)
        earlier = [
            loss for at, loss in self.curve.items() if at <= max(rounds - 2 * TREES_PER_CHECK, 10)
        ]
        gain = min(earlier) - self.best_loss()
        # Plain trees start from nothing, so their first gains say little about what is left.
        so_far = (
            0
            if self._forest.view == "plain"
            else self.curve[SCREENING_ROUNDS[0]] - self.best_loss()
        )
        return rounds < self._most_rounds and gain > max(
            WORTHWHILE_TREES if so_far else 2e-3, 0.08 * so_far
        )
