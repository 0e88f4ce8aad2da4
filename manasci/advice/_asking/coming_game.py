"""Games yet to be played. What is not known of them is NaN, and is averaged over."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from manasci._numbers import Array
from manasci.advice._asking.lineups import as_counts
from manasci.advice._asking.question import Given, Question
from manasci.advice._tuning import MOST_VERSIONS, PAST_CIRCUMSTANCES
from manasci.blackbox import Games
from manasci.records import Feature, GameLog, Options

_BLOCKS = ("a_traits", "b_traits", "context")


def blocks_of(feature: Feature) -> Iterable[tuple[str, str]]:
    """Each of a feature's headers, with the field of `Games` that holds it."""
    blocks = ("context",) if len(feature.columns) == 1 else ("a_traits", "b_traits")
    return zip(feature.columns, blocks, strict=True)


def facing(
    log: GameLog, question: Question, own: sparse.csr_array, own_traits: Array | None = None
) -> Games:
    """A game against the question's opponent for each row of `own`."""
    count = own.shape[0]
    sides = [own, as_counts([question.opponent], len(log.members))[np.zeros(count, dtype=int)]]
    if log.member_traits is None:
        traits = [_unknown(count, log.games.a_traits), _unknown(count, log.games.a_traits)]
    else:
        traits = [(side @ log.member_traits).astype(np.float32) for side in sides]
    if own_traits is not None:
        traits[0] = own_traits.astype(np.float32)
    games = Games(sides[0], sides[1], traits[0], traits[1], _unknown(count, log.games.context))
    return _with_given(games.mirrored() if question.side else games, log, question.given)


def listed_games(log: GameLog, options: Options, given: Given) -> Games:
    """The user's own list of games. `given` fills in the columns that the list lacks."""
    read = options.games
    games = Games(read.a, read.b, *(getattr(read, block).copy() for block in _BLOCKS))
    lacking = {column for feature in options.missing for column in feature.columns}
    return _with_given(games, log, {c: value for c, value in given.items() if c in lacking})


def _unknown(count: int, like: Array) -> Array:
    return np.full((count, like.shape[1]), np.nan, dtype=np.float32)


def _with_given(games: Games, log: GameLog, given: Given) -> Games:
    for feature in (*log.traits, *log.context):
        for column, block in blocks_of(feature):
            if column in given:
                getattr(games, block)[:, feature.place] = feature.encode(pd.Series([given[column]]))
    return games


@dataclass(frozen=True)
class Circumstances:
    """The traits and context of a sample of past games, from which gaps are filled."""

    sample: Array

    @classmethod
    def draw(cls, games: Games, weights: Array, seed: int) -> "Circumstances":
        random = np.random.default_rng(seed)
        rows = random.choice(len(games), PAST_CIRCUMSTANCES, p=weights / weights.sum())
        return cls(_values(games[rows]))

    def versions(self, games: Games, budget: int) -> tuple[Games, Callable[[Array], Array]]:
        """Every game under as many circumstances as `budget` games in all allow.

        Returns the filled games, and a function that averages the last axis of their chances
        back to one for each of `games`.
        """
        values = _values(games)
        gaps = np.isnan(values)
        if not gaps.any():
            return games, lambda chances: chances
        room = min(MOST_VERSIONS, max(1, budget // len(games)))
        drawn, weights = _typical(self.sample * gaps.any(axis=0), room)
        filled = np.where(gaps, drawn[:, None, :], values).reshape(-1, values.shape[1])
        ends = np.cumsum([getattr(games, block).shape[1] for block in _BLOCKS])
        blocks = dict(zip(_BLOCKS, np.split(filled, ends[:-1], axis=1), strict=True))
        copies = games[np.tile(np.arange(len(games)), len(drawn))]

        def average(chances: Array) -> Array:
            by_version = chances.reshape(*chances.shape[:-1], len(drawn), len(games))
            return np.average(by_version, axis=-2, weights=weights)

        return replace(copies, **blocks), average


def _values(games: Games) -> Array:
    blocks: Sequence[Array] = [getattr(games, block) for block in _BLOCKS]
    return np.hstack(blocks, dtype=np.float32)


def _typical(sample: Array, most: int) -> tuple[Array, Array]:
    """Up to `most` rows that stand for the sample, with their weights."""
    distinct, times = np.unique(sample, axis=0, return_counts=True)
    if len(distinct) <= most:
        return distinct, times
    # Evenly spaced through the sorted sample, which is steadier than a random few.
    marks = (np.arange(most) + 0.5) / most * len(sample)
    picked, repeats = np.unique(np.searchsorted(np.cumsum(times), marks), return_counts=True)
    return distinct[picked], repeats
