"""Games in the form that a mechanism reads: what each side brought, and the circumstances."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from manasci._errors import InputError
from manasci._numbers import Array
from manasci._text import quoted
from manasci.advice._tuning import MOST_INTERPLAY, MOST_INTERPLAY_CELLS
from manasci.blackbox import Games
from manasci.records import Feature, GameLog, Matchups

Matrix = Any
"""A dense array or, where most entries are 0, a sparse one. `@`, `-` and `*` work on either."""


@dataclass(frozen=True)
class Layout:
    """What the columns of `Matches` mean. It is learned once from a log."""

    names: list[str]
    """The columns of `a` and `b`: the members, and then the traits."""
    members: int
    """How many of those are members."""
    edge_names: list[str]
    """The columns of `edge`."""
    spread: float
    """If each column were worth about this much, a whole side would be worth about 1."""
    trait_centre: Array
    trait_scale: Array
    context_centre: Array
    context_scale: Array
    seated: bool
    neutral: int | None
    """The context column that is 1 where neither side has the seat, if there is one."""
    favouring: list[int]
    """The context columns that may favour one seat."""
    interplay: list[int]
    """The context columns that may change what each member is worth."""
    sizes: Array
    """A row for each game of the log, with the number of members on each side."""
    filled: float
    """How many columns of `a` and `b` are other than 0 in an average game."""
    has_teams: bool
    """Whether a side may hold several members, as against one fighter or its attributes."""
    has_scores: bool

    @property
    def member_names(self) -> list[str]:
        """The members, in the order of their indices."""
        return self.names[: self.members]

    @classmethod
    def learn(
        cls,
        log: GameLog,
        *,
        seated: bool,
        favouring: Sequence[Feature] = (),
        interplay: Sequence[Feature] = (),
    ) -> "Layout":
        """Choose the columns and their scales.

        Args:
            log: The games.
            seated: Whether one seat may have an advantage.
            favouring: Context that may add to that advantage.
            interplay: Context that may change each member's worth, the most telling first.

        Returns:
            The layout, whose `encode` makes `Matches`.
        """
        games = log.games
        names = [*log.members, *_column_names(log.traits)]
        context_names = _column_names(log.context)
        traits = np.vstack([games.a_traits, games.b_traits])
        trait_scale = _scale(traits)
        filled = (games.a.nnz + games.b.nnz) + len(log) * traits.shape[1]
        room = min(MOST_INTERPLAY // len(names), MOST_INTERPLAY_CELLS // filled)
        changing: list[int] = []
        for feature in interplay:
            if len(changing) + len(_places(feature)) <= room:
                changing += _places(feature)
        shifting = [at for feature in favouring for at in _places(feature)] if seated else []
        shifting = [at for at in shifting if at != log.neutral]
        edge_names = ["seat"] if seated else []
        edge_names += [context_names[at] for at in shifting]
        edge_names += [f"{name} when {context_names[at]}" for at in changing for name in names]
        size = (games.a.power(2).sum() + games.b.power(2).sum()) / (2 * len(log))
        size += (traits.var(axis=0, dtype=float) / trait_scale**2).sum()
        sizes = np.column_stack([games.a.sum(axis=1), games.b.sum(axis=1)]).astype(int)
        return cls(
            names=names,
            members=len(log.members),
            edge_names=edge_names,
            spread=float(max(size, 1) ** -0.5),
            trait_centre=traits.mean(axis=0, dtype=float),
            trait_scale=trait_scale,
            context_centre=games.context.mean(axis=0, dtype=float),
            context_scale=_scale(games.context),
            seated=seated,
            neutral=log.neutral,
            favouring=shifting,
            interplay=changing,
            sizes=sizes,
            filled=filled / len(log),
            has_teams=log.form != "attributes" and sizes.max() > 1,
            has_scores=log.scores is not None,
        )

    def encode(self, games: Matchups, scores: Array | None = None) -> "Matches":
        """Games as a mechanism reads them.

        Args:
            games: Games of the log that the layout was learned from, or new ones like them.
            scores: Both sides' scores in each, if they are known.

        Returns:
            The same games, in the same order.
        """
        return Matches(self, (Games(**vars(games)), scores))


class _Lazy:
    """An attribute that is worked out once for all of the games, and sliced for a part of them."""

    def __init__(self, work_out: Callable[[Any], Any]) -> None:
        self._work_out, self.__doc__ = work_out, work_out.__doc__

    def __get__(self, rows: Any, owner: type) -> Any:
        if rows is None:
            return self
        name = self._work_out.__name__
        if rows._at is None:
            value = self._work_out(rows)
        elif (value := getattr(rows._source, name)) is not None:
            value = value[rows._at]
        vars(rows)[name] = value
        return value


class Matches:
    """The rows that a model's function receives: a view of some games, one to a row.

    `Layout.encode` makes one. A simulator takes millions of rows, and pays only for the attributes
    that it reads.
    """

    def __init__(self, layout: Layout, source: Any, at: Array | None = None) -> None:
        """`source` is the games with their scores, or else other `Matches` to take rows `at`."""
        self.layout, self._source, self._at = layout, source, at

    def __len__(self) -> int:
        return len(self.games if self._at is None else self._at)

    def __getitem__(self, rows: Any) -> "Matches":
        if isinstance(rows, str):
            raise InputError(
                f"A model in advise gets Matches, which have no column {quoted(rows)}. "
                "Use rows.a_members, rows.a, the same for b, rows.edge or rows.games."
            )
        return Matches(self.layout, self, np.arange(len(self))[rows])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        """Both sides' members and traits, and the context, as a table for a simulator's search."""
        games = self.games
        parts = self.a_members, self.b_members, games.a_traits, games.b_traits, games.context
        return np.hstack(parts, dtype=dtype)

    @_Lazy
    def games(self) -> Games:
        """The games in their own units, with all of the context."""
        return self._source[0]

    @_Lazy
    def scores(self) -> Array | None:
        """Both sides' scores, for games that have been played in a log that has them."""
        return self._source[1]

    @_Lazy
    def a_members(self) -> Array:
        """Side A's members as indices into `layout.names`, sorted, and once for each copy.

        Every row is as wide as the largest side. A smaller side is padded with the number of
        members, `layout.members`. That index is no member, so give it a neutral value.
        """
        return self._indices(self.games.a)

    @_Lazy
    def b_members(self) -> Array:
        """The same for side B."""
        return self._indices(self.games.b)

    @_Lazy
    def a(self) -> Matrix:
        """Side A's copies of each member, and then its traits, centred and scaled."""
        return self._side(self.games.a, self.games.a_traits)

    @_Lazy
    def b(self) -> Matrix:
        """The same for side B."""
        return self._side(self.games.b, self.games.b_traits)

    @_Lazy
    def lead(self) -> Matrix:
        """How much more of each column side A has than side B."""
        return self.a - self.b

    @_Lazy
    def edge(self) -> Matrix:
        """1 for the seat, then the context, and members by context, where they matter."""
        layout, context = self.layout, self.games.context
        parts: list[Array] = [np.ones((len(self), int(layout.seated)))]
        for at in layout.favouring:
            centre, scale = layout.context_centre[at], layout.context_scale[at]
            # A flag is left as 0 or 1, so that a context of many categories stays sparse.
            is_flag = scale == 1 and 0 <= centre <= 1
            parts.append(context[:, [at]] if is_flag else (context[:, [at]] - centre) / scale)
        at_home = 1 if layout.neutral is None else 1 - context[:, [layout.neutral]]
        blocks = [sparse.csr_array(part * at_home) for part in parts]
        blocks += [sparse.csr_array(self.lead * setting[:, None]) for setting in self.settings.T]
        return _compact(sparse.hstack(blocks, format="csr", dtype=np.float32))

    @_Lazy
    def settings(self) -> Array:
        """The context that changes what members are worth, centred and scaled.

        `edge` ends with `lead` times each of these columns.
        """
        layout, at = self.layout, self.layout.interplay
        return (self.games.context[:, at] - layout.context_centre[at]) / layout.context_scale[at]

    def _side(self, members: sparse.csr_array, traits: Array) -> Matrix:
        scaled = sparse.csr_array((traits - self.layout.trait_centre) / self.layout.trait_scale)
        return _compact(sparse.hstack([members, scaled], format="csr", dtype=np.float32))

    def _indices(self, side: sparse.csr_array) -> Array:
        games, side = self.games, side.sorted_indices()
        largest = max(self.layout.sizes.max(), games.a.sum(axis=1).max(), games.b.sum(axis=1).max())
        found = np.full((len(self), int(largest)), self.layout.members)
        is_filled = np.arange(largest) < side.sum(axis=1)[:, None]
        found[is_filled] = np.repeat(side.indices, side.data.astype(int))
        return found


def _places(feature: Feature) -> list[int]:
    return list(range(feature.place.start, feature.place.stop))


def _column_names(features: Sequence[Feature]) -> list[str]:
    names = []
    for feature in sorted(features, key=lambda feature: feature.place.start):
        if feature.categories is None:
            names.append(feature.name)
        else:
            names += [f"{feature.name}={category}" for category in feature.categories]
    return names


def _scale(columns: Array) -> Array:
    """What to divide each column by, to give it a standard deviation of 0.5. A flag gets 1."""
    is_flag = ((columns == 0) | (columns == 1)).all(axis=0)
    return np.where(is_flag, 1, np.maximum(2 * columns.std(axis=0, dtype=float), 1e-9))


def _compact(matrix: sparse.csr_array) -> Matrix:
    """The matrix, made dense if that is the faster form."""
    rows, columns = matrix.shape
    return matrix.toarray() if columns <= 32 or matrix.nnz > 0.15 * rows * columns else matrix
