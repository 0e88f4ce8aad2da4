"""Games as numbers: the one form in which every black box sees a log."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from manasci.records import Matchups

Floats = NDArray[np.floating]
Rows = NDArray[np.intp]


class Games(Matchups):
    """A log's `Matchups`, which can also be made from plain arrays, and mirrored."""

    @classmethod
    def of(cls, a: ArrayLike, b: ArrayLike, context: ArrayLike | None = None) -> "Games":
        """Make games whose sides have no traits.

        Args:
            a: A row for each game and a column for each member: the copies that side A brought.
            b: The same for side B.
            context: A row of numbers for each game, if there are any.

        Returns:
            The games.

        >>> len(Games.of([[1, 0], [0, 1]], [[0, 1], [0, 1]], context=[[24], [39]]))
        2
        """
        side_a, side_b = (sparse.csr_array(side, dtype=np.float32) for side in (a, b))
        nothing = np.zeros((side_a.shape[0], 0), dtype=np.float32)
        shared = nothing if context is None else np.asarray(context, dtype=np.float32)
        return cls(side_a, side_b, nothing, nothing, shared)

    def __getitem__(self, rows: Rows | slice) -> "Games":
        return Games(**vars(super().__getitem__(rows)))

    def mirrored(self) -> "Games":
        """Swap the sides.

        Returns:
            The same games, with side B in A's seat.
        """
        return Games(self.b, self.a, self.b_traits, self.a_traits, self.context)


class HasGames(Protocol):
    """Any other view of some games, such as the rows that a comparison hands to every model."""

    @property
    def games(self) -> Games: ...


@dataclass(frozen=True)
class Encoding:
    """Turns games into dense columns. Only the commonest members get a column of their own."""

    common: Rows
    side_centre: Floats
    side_scale: Floats
    context_centre: Floats
    context_scale: Floats

    # A step of the logistic fit costs rows times members squared.
    _WORK = 1e9
    _MOST_MEMBERS = 160
    _ALWAYS_ROOM = 40
    _MEETINGS = 5

    @classmethod
    def learn(cls, games: Games) -> "Encoding":
        # A pair of members is worth a weight only if the log holds a few meetings for each pair.
        side_size = (games.a.nnz + games.b.nnz) / (2 * len(games))
        supported = max(cls._ALWAYS_ROOM, (len(games) * side_size**2 / cls._MEETINGS) ** 0.5)
        room = int(min(cls._MOST_MEMBERS, (cls._WORK / len(games)) ** 0.5, supported))
        brought = (games.a > 0).sum(axis=0) + (games.b > 0).sum(axis=0)
        common = np.sort(np.argsort(-brought, kind="stable")[:room])
        members = sparse.vstack([games.a[:, common], games.b[:, common]]).astype(float)
        mean = members.mean(axis=0)
        spread = np.sqrt(np.maximum(members.power(2).mean(axis=0) - mean**2, 0))
        traits = np.vstack([games.a_traits, games.b_traits])
        return cls(
            common,
            np.r_[mean, traits.mean(axis=0, dtype=float)].astype(np.float32),
            np.r_[_scale(spread), _scale(traits.std(axis=0, dtype=float))],
            games.context.mean(axis=0, dtype=float).astype(np.float32),
            _scale(games.context.std(axis=0, dtype=float)),
        )

    def plain(self, games: Games) -> tuple[Floats, Floats, Floats]:
        """Side A, side B and the context, in their own units."""
        a = np.hstack([games.a[:, self.common].toarray(), games.a_traits], dtype=np.float32)
        b = np.hstack([games.b[:, self.common].toarray(), games.b_traits], dtype=np.float32)
        return a, b, games.context.astype(np.float32)

    def centred(self, games: Games) -> tuple[Floats, Floats, Floats]:
        """The same, centred, and scaled so that one penalty suits every column."""
        a, b, context = self.plain(games)
        for side in (a, b):
            side -= self.side_centre
            side /= self.side_scale
        return a, b, (context - self.context_centre) / self.context_scale


def _scale(spread: Floats) -> Floats:
    """Shrink wide columns to the spread of a fair coin. Rare flags are not blown up to match."""
    return np.maximum(2 * spread, 1).astype(np.float32)


def losses(won: Floats, log_odds: Floats) -> Floats:
    """Score forecasts.

    Args:
        won: For each game, 1 if side A won, 0 if it lost and 0.5 for a draw.
        log_odds: Side A's forecast log-odds.

    Returns:
        Each game's log-loss.
    """
    return np.logaddexp(0, log_odds) - won * log_odds
