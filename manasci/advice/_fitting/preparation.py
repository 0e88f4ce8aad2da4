"""A log made ready for a comparison: its split, its symmetry, and its time decay."""

from dataclasses import dataclass, replace

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.advice._asking.coming_game import blocks_of
from manasci.advice._matches import Layout, Matches
from manasci.advice._mechanism import Training
from manasci.advice._fitting.time_decay import decay_weights, tune_half_life
from manasci.blackbox import HELD_OUT_SHARE, Games, Symmetry, check_symmetry, context_p_values
from manasci.records import GameLog, words

_FEWEST_DECIDED = 50
# Looser than the test that is reported, since a needless column costs a mechanism little.
_WORTH_A_TERM = 0.01
# Playing at home helps in nearly every sport, and one season seldom passes a stricter test.
_HOME_LEVEL = 0.05


@dataclass(frozen=True)
class Evidence:
    log: GameLog
    matches: Matches
    first_held_out: int
    """The games from here on that have a winner are the held-out ones."""
    symmetry: Symmetry
    p_values: dict[str, float]
    """For each context and trait column, the chance of such evidence if it had no effect."""
    half_life: float
    """In days. It is infinite if old games count as much as new ones."""
    seed: int

    @classmethod
    def gather(cls, log: GameLog, seed: int) -> "Evidence":
        """Nothing here sees the result of a held-out game."""
        decided = np.flatnonzero(log.result != 0.5)
        if len(decided) < _FEWEST_DECIDED:
            raise InputError(
                f"{log.source} has {len(decided)} games with a winner, and advice needs at least "
                f"{_FEWEST_DECIDED}."
            )
        early, late = np.split(decided, [int(len(decided) * (1 - HELD_OUT_SHARE))])
        games = Games(**vars(log.games))[early]
        won = log.result[early]
        if won.min() == won.max():
            raise InputError(
                f"{log.labels[int(not won[0])]} wins all of the first {len(won):,} games in "
                f"{log.source}, so there is nothing to learn. Check --winner, or unsort the rows."
            )
        seated = np.arange(len(won))
        if log.neutral is not None and (games.context[:, log.neutral] == 0).sum() >= 20:
            seated = seated[games.context[:, log.neutral] == 0]
        symmetry = replace(check_symmetry(games[seated], won[seated]), a_win_rate=won.mean())
        if "home" in words(log.labels[int(won.mean() < 0.5)]):
            symmetry = replace(symmetry, level=_HOME_LEVEL)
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
            favouring=[f for f in log.context if tests[f.columns[0]][0] < _WORTH_A_TERM],
            interplay=[f for f in context if tests[f.columns[0]][1] < _WORTH_A_TERM],
        )
        matches = layout.encode(log.games, log.scores)
        half_life = np.inf
        if log.dates is not None:
            half_life = tune_half_life(matches[early], won, log.dates[early])
        p_values = {column: min(1.0, 2 * float(both.min())) for column, both in tests.items()}
        return cls(log, matches, int(late[0]), symmetry, p_values, half_life, seed)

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
