"""The games that a model is fitted to: checked once, then cut into parts and folds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._numbers import Array, seeded
from manasci._statistics import deal_folds

_MOST_GAMES = 2_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows of games, with who won each, how much each counts, and each one's group."""

    rows: Any
    won: Array
    weights: Array
    groups: Array  # Numbered from 0, in order of appearance.

    @classmethod
    def of(cls, rows: Any, won: Any, groups: Any = None, weights: Any = None) -> Self:
        rows = checked_rows(rows, "rows")
        count = len(rows)
        if weights is None:
            weights = np.ones(count)
        weights = as_numbers(column(weights, count, "weights", rows))
        if not np.all(np.isfinite(weights) & (weights >= 0)) or not weights.any():
            raise InputError("The weights must be numbers, 0 or more, and not all 0.")
        return cls(rows, outcomes(won, count, rows), weights, group_numbers(groups, count, rows))

    def __len__(self) -> int:
        return len(self.won)

    def __getitem__(self, positions: Array) -> Self:
        """The rows at these positions, or under this mask."""
        if positions.dtype == bool:
            positions = np.flatnonzero(positions)
        columns = (self.won, self.weights, self.groups)
        return type(self)(take(self.rows, positions), *(part[positions] for part in columns))

    def part(self, size: int) -> Self:
        """A fixed random part. Each part holds every smaller one."""
        if size >= len(self):
            return self
        return self[np.sort(seeded(0).permutation(len(self))[:size])]

    def single_games(self) -> tuple[Self, Array]:
        """A row for each game, if the weights count games; and the position that each came from.

        A row of a tally cannot be held out whole, since it holds all of the wins or all the losses.
        """
        weights, positions = self.weights, np.arange(len(self))
        if weights.max() <= 1 or np.any(weights % 1) or weights.sum() > _MOST_GAMES:
            return self, positions
        positions = seeded(0).permutation(positions.repeat(weights.astype(int)))
        games, has_groups = self[positions], len(np.unique(self.groups)) < len(self)
        groups = games.groups if has_groups else np.arange(len(games))
        return type(self)(games.rows, games.won, np.ones(len(games)), groups), positions

    def folds(self) -> list[Array]:
        """A mask for each fold. The groups are dealt at random, as a log may repeat itself."""
        fold = deal_folds(pd.factorize(self.groups)[0], seeded(0))
        if not fold.any():
            raise InputError("Holding rows out takes at least two groups, and there is one.")
        return [fold == number for number in range(fold.max() + 1)]


def take(rows: Any, positions: Array) -> Any:
    return rows.iloc[positions] if isinstance(rows, pd.DataFrame | pd.Series) else rows[positions]


def checked_rows(rows: Any, what: str) -> Any:
    if isinstance(rows, Mapping | list):
        try:
            rows = pd.DataFrame(rows)
        except ValueError as error:
            raise InputError(f"The {what} do not make a table: {error}.") from error
    if isinstance(rows, str) or not all(hasattr(rows, n) for n in ("__len__", "__getitem__")):
        raise InputError(f"The {what} must be a DataFrame, not {type(rows).__name__}.")
    if not len(rows):
        raise InputError(f"There are no {what}.")
    # In single precision, a small change in a parameter is lost when it is added to a column.
    if isinstance(rows, pd.DataFrame):
        return rows.astype(dict.fromkeys(rows.select_dtypes(["float16", "float32"]), float))
    is_single = isinstance(rows, np.ndarray | pd.Series) and rows.dtype.kind == "f"
    return rows.astype(float) if is_single else rows


def own_copy(rows: Any) -> Any:
    """The rows for one call of a user's function, which may change them."""
    return rows.copy() if isinstance(rows, pd.DataFrame | pd.Series | np.ndarray) else rows


def outcomes(won: Any, count: int, rows: Any = None) -> Array:
    given = column(won, count, "won", rows)
    result = as_numbers(given)
    bad = ~((result >= 0) & (result <= 1))
    if bad.any():
        raise InputError(
            "`won` must be True or 1 where A won, False or 0 where B did, or 0.5 for a draw. "
            f"At position {bad.argmax()} it is {given.tolist()[bad.argmax()]!r}."
        )
    return result


def group_numbers(groups: Any, count: int, rows: Any = None) -> Array:
    if groups is None:
        return np.arange(count)
    numbers = pd.factorize(column(groups, count, "groups", rows))[0]
    if numbers.min() < 0:
        raise InputError(f"`groups` has no value at position {numbers.argmin()}.")
    return numbers


def column(values: Any, count: int, name: str, rows: Any = None) -> Array:
    """A value for each row, given as a sequence or as the name of one of the rows' columns."""
    if isinstance(rows, pd.DataFrame) and isinstance(values, str) and values in rows:
        values = rows[values]
    require_order(values, rows, f"`{name}`")
    array = np.asarray(values)
    if array.shape != (count,):
        raise InputError(f"`{name}` needs one value for each of {count:,} rows, not {array.shape}.")
    return array


def as_numbers(values: Array) -> Array:
    """As floats, with NaN for anything that is not a number."""
    if values.dtype.kind in "biuf":
        return values.astype(float)
    numbers = pd.to_numeric(pd.Series(values, dtype=object), errors="coerce")
    return numbers.to_numpy(dtype=float, na_value=np.nan)


def require_order(values: Any, rows: Any, what: str) -> None:
    """Refuse a Series whose index is in another order, as values are matched by position."""
    if not (isinstance(values, pd.Series) and isinstance(rows, pd.DataFrame)):
        return
    one, other = values.index, rows.index
    if len(one) == len(other) and not one.equals(other) and set(one) == set(other):
        raise InputError(
            f"{what} has the same index as the rows, in another order. Put the two in one "
            "order, or use `.to_numpy()` to match them by position."
        )
