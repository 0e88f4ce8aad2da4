"""A log made ready for a comparison: its split, its symmetry, and its time decay."""

from dataclasses import dataclass, replace

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.advice._asking.coming_game import blocks_of
from manasci.advice._fitting.time_decay import decay_weights, tune_half_life
from manasci.advice._matches import Layout, Matches
from manasci.advice._mechanism import Training
from manasci.advice._tuning import FEWEST_DECIDED, HOME_LEVEL, WORTH_A_TERM
from manasci.blackbox import HELD_OUT_SHARE, Games, Symmetry, check_symmetry, context_p_values
from manasci.records import GameLog, words


@dataclass(frozen=True)
class PreparedLog:
    """A log, with all that is decided about it before any models are compared.

    Attributes:
        log: The log as it was read.
        matches: Its games, in the form that a mechanism reads.
        first_held_out: The games from here on that have a winner are the held-out ones.
        symmetry: The evidence on whether the seat matters.
        p_values: For each column of context or traits, the p-value of its having no effect.
        half_life: In days. It is infinite if old games count as much as new ones.
        seed: The user's seed.
    """

    log: GameLog
    matches: Matches
    first_held_out: int
    symmetry: Symmetry
    p_values: dict[str, float]
    half_life: float
    seed: int

    @property
    def won(self) -> Array:
        return self.log.result

    @property
    def decided(self) -> Array:
        return self.won != 0.5

    @property
    def held_out(self) -> Array:
        """The rows on which the models are compared."""
        return self.first_held_out + np.flatnonzero(self.decided[self.first_held_out :])

    def weights(self, games: int | None = None) -> Array:
        """How much each of the first `games` counts, where the last of them counts 1."""
        if self.log.dates is None:
            return np.ones_like(self.won[:games])
        return decay_weights(self.log.dates[:games], self.half_life)

    def training(self) -> Training:
        """The games before the held-out ones, but for those too old to count."""
        return self._first(self.first_held_out)

    def every_game(self) -> Training:
        return self._first(len(self.won))

    def _first(self, games: int) -> Training:
        weights = self.weights(games)
        kept = np.flatnonzero(weights)
        return Training(self.matches[kept], self.won[kept], weights[kept], self.seed)


def prepare(log: GameLog, seed: int) -> PreparedLog:
    """Split the log, and test its seats and context. No held-out result is looked at."""
    early, late = _split(log)
    games, won = Games(**vars(log.games))[early], log.result[early]
    symmetry = _symmetry(log, games, won)
    columns = {
        column: getattr(games, block)[:, feature.place]
        for feature in (*log.traits, *log.context)
        for column, block in blocks_of(feature)
    }
    tests = dict(zip(columns, context_p_values(games, won, [*columns.values()]), strict=True))
    context = sorted(log.context, key=lambda feature: tests[feature.columns[0]][1])
    layout = Layout.learn(
        log,
        seated=not symmetry.holds,
        favouring=[f for f in log.context if tests[f.columns[0]][0] < WORTH_A_TERM],
        interplay=[f for f in context if tests[f.columns[0]][1] < WORTH_A_TERM],
    )
    matches = layout.encode(log.games, log.scores)
    half_life = np.inf
    if log.dates is not None:
        half_life = tune_half_life(matches[early], won, log.dates[early])
    p_values = {column: min(1.0, 2 * float(both.min())) for column, both in tests.items()}
    return PreparedLog(log, matches, int(late[0]), symmetry, p_values, half_life, seed)


def _split(log: GameLog) -> tuple[Array, Array]:
    """The rows that have a winner: those to train on, and the later ones that are held out."""
    decided = np.flatnonzero(log.result != 0.5)
    if len(decided) < FEWEST_DECIDED:
        raise InputError(
            f"{log.source} has {len(decided)} games with a winner, and advice needs at least "
            f"{FEWEST_DECIDED}."
        )
    early, late = np.split(decided, [int(len(decided) * (1 - HELD_OUT_SHARE))])
    won = log.result[early]
    if won.min() == won.max():
        raise InputError(
            f"{log.labels[int(not won[0])]} wins all of the first {len(won):,} games in "
            f"{log.source}, so there is nothing to learn. Check --winner, or unsort the rows."
        )
    return early, late


def _symmetry(log: GameLog, games: Games, won: Array) -> Symmetry:
    """Test whether the seat matters, on the games that are not on neutral ground."""
    seated = np.arange(len(won))
    if log.neutral is not None and (games.context[:, log.neutral] == 0).sum() >= 20:
        seated = seated[games.context[:, log.neutral] == 0]
    symmetry = replace(check_symmetry(games[seated], won[seated]), a_win_rate=won.mean())
    if "home" in words(log.labels[int(won.mean() < 0.5)]):
        return replace(symmetry, level=HOME_LEVEL)
    return symmetry
