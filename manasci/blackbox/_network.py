"""A neural network on games: scikit-learn's multi-layer perceptron, tuned on an inner split."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from manasci.blackbox._games import Encoding, Floats, Games, Rows, losses
from manasci.blackbox._hyperparameters import split_groups
from manasci.blackbox._models import averaged
from manasci.blackbox._tuning import (
    BATCH,
    LAYERS,
    LEARNING_RATE,
    LEAST_PATIENCE,
    MEMORY,
    MOST_PATIENCE,
    MOST_TO_JUDGE,
    NETWORK_PENALTY_FACTOR,
    NETWORK_WORK,
    ROWS_IN_A_ROUND,
    WARM_UP,
    WORTHWHILE_ROUND,
)

_MOST_STEPS = 4
_MOST_ROUNDS = 300
_ROWS_AT_ONCE = 20_000
_INTERRUPTED = "Training interrupted by user"


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C end a `with` block, where scikit-learn's networks would warn and carry on."""
    # No other thread is interrupted, and all threads share the filters.
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    with warnings.catch_warnings():
        warnings.filterwarnings("error", _INTERRUPTED)
        try:
            yield
        except UserWarning as warning:
            if str(warning).startswith(_INTERRUPTED):
                raise KeyboardInterrupt from None
            raise


@dataclass(frozen=True)
class View:
    """What the network sees of a game."""

    encoding: Encoding
    mirrored: bool
    """Whether it also sees each game from side B's seat."""
    seated: bool
    """Whether it is told which of the two seats it is looking from."""

    def features(self, games: Games) -> Floats:
        """Every game from A's seat and then, if mirrored, every game from B's."""
        a, b, context = self.encoding.centred(games)
        seat = np.full((len(games), int(self.mirrored and self.seated)), 0.5, dtype=np.float32)
        views = [[a, b, context, seat], [b, a, context, -seat]]
        # Doubled, the columns have about the unit spread that the first weights are drawn for.
        return 2 * np.block(views if self.mirrored else views[:1]).astype(np.float32)


@dataclass(frozen=True)
class Perceptron:
    """A trained network: each layer's weights and biases."""

    view: View
    layers: list[tuple[Floats, Floats]]
    penalty: float
    rounds: int

    def log_odds(self, games: Games) -> Floats:
        found = np.zeros(len(games))
        for at in range(0, len(games), _ROWS_AT_ONCE):
            rows = slice(at, at + _ROWS_AT_ONCE)
            found[rows] = self.from_features(self.view.features(games[rows]))
        return found

    def from_features(self, values: Floats) -> Floats:
        for weights, biases in self.layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        weights, biases = self.layers[-1]
        log_odds = (values @ weights + biases)[:, 0].astype(float)
        return averaged(log_odds) if self.view.mirrored else log_odds


class _Rows:
    """Training rows, dealt out in rounds.

    scikit-learn before 1.7 takes no weights here, and none takes a draw. So a row is dealt as often
    as its weight says, and a draw is called a win or a loss by a fresh coin each time.
    """

    def __init__(self, view: View, games: Games, won: Floats, weights: Floats) -> None:
        self.view, self.games = view, len(games)
        self.features = view.features(games)
        self._won = np.r_[won, 1 - won] if view.mirrored else won
        self._weights = np.tile(weights, 2) if view.mirrored else weights
        self.per_round = min(len(self._won), ROWS_IN_A_ROUND)

    def shuffled(self, random: np.random.Generator) -> list[Rows]:
        """The rounds of one pass through the rows."""
        count, ends = len(self._won), np.cumsum(self._weights)
        marks = (np.arange(count) + random.random()) * ends[-1] / count
        dealt = random.permutation(np.searchsorted(ends, marks).clip(max=count - 1))
        return np.array_split(dealt, -(-count // ROWS_IN_A_ROUND))

    def outcomes(self, rows: Rows, random: np.random.Generator) -> Any:
        return random.random(len(rows)) < self._won[rows]


class _Training:
    """One network in training. It is judged by a running average of its weights, which is much
    steadier than the weights after any one step."""

    def __init__(self, rows: _Rows, penalty: float, seed: int) -> None:
        from sklearn.neural_network import MLPClassifier

        batch = min(BATCH, max(32, rows.per_round // 16), rows.per_round)
        self._model = MLPClassifier(
            LAYERS,
            # scikit-learn charges alpha once a batch. This charges `penalty` once a log.
            alpha=penalty * batch / rows.games,
            batch_size=batch,
            learning_rate_init=LEARNING_RATE,
            shuffle=False,
            random_state=seed % 2**32,
        )
        self._random = np.random.default_rng(seed)
        self._waiting: list[Rows] = []
        self.network = Perceptron(rows.view, [], penalty, 0)

    def train(self, rows: _Rows) -> Perceptron:
        """Train for one more round."""
        self._waiting = self._waiting or rows.shuffled(self._random)
        dealt = self._waiting.pop()
        outcomes = rows.outcomes(dealt, self._random)
        with interruptible():
            self._model.partial_fit(rows.features[dealt], outcomes, classes=[False, True])
        layers = deepcopy(list(zip(self._model.coefs_, self._model.intercepts_, strict=True)))
        for weights in self._model.coefs_:
            # The penalty drives unused weights to subnormal sizes, where arithmetic is very slow.
            weights[np.abs(weights) < 1e-6] = 1e-6
        last = self.network
        memory = min(MEMORY, last.rounds / (last.rounds + 4))
        for layer, earlier in zip(layers, last.layers, strict=False):
            for part, average in zip(layer, earlier, strict=True):
                part += memory * (average - part)
        self.network = Perceptron(rows.view, layers, last.penalty, last.rounds + 1)
        return self.network


class _Trials:
    """Trains networks on some games and judges them on the rest, within one budget of work."""

    def __init__(
        self, games: Games, won: Floats, weights: Floats, judging: Rows, view: View, seed: int
    ) -> None:
        fit, judge = np.flatnonzero(~judging), np.flatnonzero(judging)
        self._rows = rows = _Rows(view, games[fit], won[fit], weights[fit])
        self._unseen, self._won = view.features(games[judge]), won[judge]
        self._weights, self._seed = weights[judge], seed
        size = rows.features.shape[1] * LAYERS[0] + LAYERS[0] * LAYERS[1]
        self._rounds_left = int(NETWORK_WORK / size / rows.per_round)
        self._most_rounds = np.clip(self._rounds_left, 2 * WARM_UP, _MOST_ROUNDS)
        two_passes = 2 * len(rows.features) // rows.per_round
        self._patience = np.clip(two_passes, LEAST_PATIENCE, MOST_PATIENCE)

    def can_afford_another_like(self, network: Perceptron) -> bool:
        return self._rounds_left >= 2 * (network.rounds + self._patience)

    def stopped_early(self, penalty: float) -> tuple[Floats, Perceptron]:
        """The network at its best round, and its weighted loss on each judging game."""
        training, stale = _Training(self._rows, penalty, self._seed), 0
        for _ in range(WARM_UP):
            training.train(self._rows)
        least, best = np.full(len(self._won), np.inf), training.network
        while stale < self._patience and training.network.rounds < self._most_rounds:
            network = training.train(self._rows)
            each = self._weights * losses(self._won, network.from_features(self._unseen))
            stale = 0 if each.mean() < least.mean() - WORTHWHILE_ROUND else stale + 1
            if each.mean() < least.mean():
                least, best = each, network
        self._rounds_left -= training.network.rounds
        return least, best


def fit_network(
    games: Games, won: Floats, groups: Rows, weights: Floats, view: View, seed: int
) -> Perceptron:
    """Choose the penalty and the length of training on an inner split, within a budget of work."""
    parts = max(5, len(games) // MOST_TO_JUDGE)
    judging = split_groups(groups, parts, np.random.default_rng(seed)) == 0
    trials = _Trials(games, won, weights, judging, view, seed)
    # In trials the best penalty grew as the root of the log's length, and then levelled off.
    first_penalty = min(0.36 * len(games) ** 0.5, 15.0)
    least, best = trials.stopped_early(first_penalty)
    for factor in (1 / NETWORK_PENALTY_FACTOR, NETWORK_PENALTY_FACTOR):
        for _ in range(_MOST_STEPS):
            if not trials.can_afford_another_like(best):
                break
            each, network = trials.stopped_early(best.penalty * factor)
            # A few judging games are easily fooled, so a step must gain a standard error.
            gain = least - each
            if gain.mean() <= gain.std() / len(gain) ** 0.5:
                break
            least, best = each, network
        if best.penalty != first_penalty:
            break
    # On a long log the judging games are too small a share to be worth a second training.
    if parts > 5:
        return best
    return refit_network(best, games, won, weights, seed)


def refit_network(
    tuned: Perceptron, games: Games, won: Floats, weights: Floats, seed: int
) -> Perceptron:
    """Train afresh on these games, with the penalty and the number of rounds of `tuned`."""
    rows = _Rows(tuned.view, games, won, weights)
    training = _Training(rows, tuned.penalty, seed)
    for _ in range(tuned.rounds):
        training.train(rows)
    return training.network
