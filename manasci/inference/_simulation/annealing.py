"""The global search for many whole numbers: simulated annealing, a block of parameters at a time.

Countless points give each member about the right strength, and an ordinary loss settles on one of
those. So the first stage rewards a point for the upsets: what a pilot model of plain strengths
misses. That also favours rules which leave little to chance, so a proper score follows it.
"""

from collections.abc import Callable, Iterator

import numpy as np

from manasci._numbers import Array
from manasci.inference._base.sample import take
from manasci.inference._base.space import Space
from manasci.inference._simulation.plays import Log, PlayBatch, play
from manasci.inference._simulation.sensitivity import Sensitivity
from manasci.inference._tuning import (
    ANNEALING_PATIENCE,
    ANNEALING_SWEEPS,
    BRIER_ROWS,
    FINE_SWEEPS,
    HEDGING,
    LITTLE_LUCK,
    MOVES_PER_PARAMETER,
    TEMPERATURE,
    UPSET_ROWS,
)

_SWEEPS_PER_CHECK = 4
_JUDGE_GAMES = 40_000

Loss = Callable[[Array], float]


def has_little_luck(log: Log) -> bool:
    """Whether, at random points, a game mostly ends the same way when it is played again."""
    space, batch, random = log.model._space, log.batch(3_000, 2), np.random.RandomState(0)
    shares = np.array([batch.shares(space.random_point(random), seed) for seed in range(5)])
    luck = 2 * np.mean(shares * (1 - shares)) * batch.plays / (batch.plays - 1)
    return bool(luck < LITTLE_LUCK)


class Annealing:
    """A method of search. Its starts on one log share what it has learned of the rows."""

    _losses: "_Losses | None" = None

    def __call__(self, log: Log, point: Array, seed: tuple[int, int]) -> Iterator[Array]:
        """Each point that is better than the last."""
        losses = self._losses = self._losses or _Losses(Sensitivity.of(log))
        judge, random = log.batch(_JUDGE_GAMES, 2), np.random.RandomState(seed)
        best, least, idle = point, np.inf, 0
        for _ in range(ANNEALING_SWEEPS // _SWEEPS_PER_CHECK):
            for _ in range(_SWEEPS_PER_CHECK):
                point = losses.sweep(point, losses.upsets, TEMPERATURE, random)
            idle += 1
            if (loss := _judged(judge, point, seed)) < least:
                best, least, idle = point, loss, 0
                yield best
            # The right numbers come all at once, at any time, and then they beat the pilot.
            if idle == ANNEALING_PATIENCE and losses.beats_pilot(best):
                break
        point = best
        for _ in range(FINE_SWEEPS):
            point = losses.sweep(point, losses.brier, 0, random)
            if (loss := _judged(judge, point, seed)) < least:
                least = loss
                yield point


def _judged(judge: PlayBatch, point: Array, seed: tuple[int, int]) -> float:
    loss = float(judge.losses(point, 0).sum() / judge.total.sum())
    judge.report(f"{judge.model.name}, start {seed[1] + 1}", loss)
    return loss


class _Losses:
    """Each loss is on fresh rows and draws, chosen to tell most about one block of parameters."""

    def __init__(self, sensitivity: Sensitivity) -> None:
        batch = self._batch = sensitivity.batch
        self._blocks = [(b, sensitivity.relevance(b) ** 2) for b in sensitivity.blocks()]
        self._features = np.c_[sensitivity.effects, np.ones(len(batch.won))]
        self._share, pilot = batch.observed, sensitivity.pilot
        self._residual = self._share - pilot
        self._closeness = batch.total * (pilot * (1 - pilot) + 1e-4) ** 0.6

    def sweep(
        self,
        point: Array,
        loss_on: Callable[[Array, np.random.RandomState], Loss],
        temperature: float,
        random: np.random.RandomState,
    ) -> Array:
        for at in random.permutation(len(self._blocks)):
            block, relevance = self._blocks[at]
            loss = loss_on(self._closeness * relevance, random)
            least, seen = loss(point), {point.tobytes()}
            for _ in range(MOVES_PER_PARAMETER * len(block)):
                moved = _neighbour(self._batch.model._space, point, block, random)
                if moved.tobytes() not in seen:
                    seen.add(moved.tobytes())
                    if (found := loss(moved)) - least < temperature * random.exponential():
                        point, least = moved, found
        return point

    def upsets(self, weights: Array, random: np.random.RandomState) -> Loss:
        """The error in the main effects, less twice the covariance with the pilot's residuals.

        The rows are a local case-control sample (Fithian and Hastie, 2014), weighted back.
        """
        surprise = np.abs(self._residual) + 0.05
        at = _drawn(weights * surprise, UPSET_ROWS, random)
        root = np.sqrt(1 / surprise[at] / np.sum(1 / surprise[at]))
        basis = np.linalg.qr(self._features[at] * root[:, None])[0].T
        residual, effects = root * self._residual[at], basis @ (root * self._share[at])
        spread = np.linalg.norm(root * residual) * np.sqrt(UPSET_ROWS) + 0.01
        residual -= basis.T @ (basis @ residual)
        rows, draws = take(self._batch.rows, at), random.randint(2**31)

        def loss(point: Array) -> float:
            won = root * self._play(rows, 1, point, draws)
            own = basis @ won
            error, rest = (own - effects) @ (own - effects), won @ won - own @ own
            return float((error - 2 * residual @ won + HEDGING * rest) / spread)

        return loss

    def brier(self, weights: Array, random: np.random.RandomState) -> Loss:
        at = _drawn(weights, BRIER_ROWS, random)
        rows, draws = take(self._batch.rows, at), random.randint(2**31)
        return lambda point: float(
            _brier(self._share[at], self._play(rows, 2, point, draws)).mean()
        )

    def beats_pilot(self, point: Array) -> bool:
        own = _brier(self._share, self._play(self._batch.rows, 2, point, 0))
        return bool(self._batch.total @ (own - self._residual**2) < 0)

    def _play(self, rows: object, plays: int, point: Array, draws: int) -> Array:
        return play(self._batch.model, rows, plays, point, draws, self._batch.monitor)


def _drawn(weights: Array, count: int, random: np.random.RandomState) -> Array:
    return random.choice(len(weights), count, p=weights / weights.sum())


def _brier(share: Array, wins: Array) -> Array:
    """The squared error of the chance of winning, estimated without bias from two plays."""
    return np.asarray(share**2 - share * wins + (wins == 2))


def _neighbour(space: Space, point: Array, block: Array, random: np.random.RandomState) -> Array:
    """A leap of three parameters or of one, or a step of one or of two, as in a trade."""
    leaps = random.random() < 0.5
    count = 1 if random.random() < 0.45 else 3 if leaps else 2
    moved, anywhere = point.copy(), space.random_point(random)
    for at in random.permutation(block)[:count]:
        if leaps or (space.discrete[at] and not space.ordered[at]):
            moved[at] = anywhere[at]
        elif space.discrete[at]:
            moved[at] += 1 if random.random() < 0.5 else -1
        else:
            moved[at] += random.normal(0, space.scale[at] / 4)
    return space.clip(moved)
