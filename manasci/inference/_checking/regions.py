"""Where a model errs: ranges of one or two columns, found on some rows and confirmed on others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from manasci._numbers import Array
from manasci.inference._tuning import REGION_CUSHION, REGION_FALSE_ALARMS

COLUMNS = ["where", "columns", "rows", "predicted", "observed", "p_value"]
_MOST_REGIONS = 3
_BINS, _MOST_CATEGORIES = 40, 30
_MOST_PAIRED, _MOST_SEARCHED = 400, 25_000


@dataclass(frozen=True, eq=False)
class _Column:
    """A column in numbered bins, each with its least and greatest value. Bin -1 is a gap."""

    name: str
    bins: Array
    least: Array
    greatest: Array
    is_ordered: bool

    @classmethod
    def of(cls, name: str, values: pd.Series) -> "_Column":
        if values.dtype.kind not in "iuf" or values.nunique() <= 2:
            kinds = values.value_counts().index[:_MOST_CATEGORIES]
            return cls(name, kinds.get_indexer(values), kinds.to_numpy(), kinds.to_numpy(), False)
        ranks = values.astype(float).rank(method="min", pct=True)
        bins = pd.factorize(np.ceil(_BINS * ranks), sort=True)[0]
        seen = values[bins >= 0].groupby(bins[bins >= 0])
        return cls(name, bins, seen.min().to_numpy(), seen.max().to_numpy(), True)

    def coarse(self) -> list["_Range"]:
        count = len(self.least)
        if not self.is_ordered:
            return [_Range(self, at, at) for at in range(count)]
        cuts = sorted({count // 4, count // 2, 3 * count // 4} - {0})
        return [_Range(self, *ends) for cut in cuts for ends in ((0, cut - 1), (cut, count - 1))]

    def best(self, rows: Array, residual: Array, variance: Array) -> tuple[float, "_Range"]:
        """The range in which these rows err most, with its squared z."""
        count = len(self.least)
        first, last = np.triu_indices(count) if self.is_ordered else np.diag_indices(count)
        total, noise = (
            np.bincount(self.bins[rows] + 1, values[rows], count + 1).cumsum()
            for values in (residual, variance)
        )
        squares = (total[last + 1] - total[first]) ** 2 / (
            noise[last + 1] - noise[first] + REGION_CUSHION
        )
        # An end inside the column is one more thing fitted, so it has to earn its place.
        if self.is_ordered:
            squares -= np.log(count) * np.sum([first != 0, last != count - 1], axis=0)
        at = squares.argmax()
        return squares[at], _Range(self, first[at], last[at])


@dataclass(frozen=True)
class _Range:
    column: _Column
    first: int
    last: int

    def holds(self) -> Array:
        return (self.column.bins >= self.first) & (self.column.bins <= self.last)

    def __str__(self) -> str:
        column = self.column
        low, high = _shown(column.least[self.first]), _shown(column.greatest[self.last])
        if low == high:
            return f"{column.name} is {low}"
        from_bottom, to_top = self.first == 0, self.last == len(column.least) - 1
        if from_bottom != to_top:
            return f"{column.name} is {f'at most {high}' if from_bottom else f'at least {low}'}"
        return f"{column.name} is from {low} to {high}"


def _shown(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:.3g}" if abs(float(value)) < 100 else f"{value:.0f}"
    return str(value)


def find_regions(
    table: pd.DataFrame, expected: Array, won: Array, variance: Array, learning: Array
) -> pd.DataFrame:
    """Search the `learning` rows, and keep what the others confirm. The figures are the others'."""
    columns = [_Column.of(str(name), values) for name, values in table.items()]
    columns = [column for column in columns if len(column.least) > 1]
    searched = learning & (learning.cumsum() <= _MOST_SEARCHED)
    found, left = [], np.ones(len(won), dtype=bool)
    for _ in range(_MOST_REGIONS if columns else 0):
        ranges = _search(columns, searched & left, won - expected, variance)
        inside = np.all([each.holds() for each in ranges], axis=0)
        sign, rows = np.sign((won - expected)[inside & left & searched].sum()), inside & ~learning
        # A later region must also stand on rows of its own, or it would only repeat an earlier one.
        z = min(
            sign * (won - expected)[own].sum() / np.sqrt(variance[own].sum() + 1)
            for own in (rows, rows & left)
        )
        if (p_value := _MOST_REGIONS * ndtr(-z)) < REGION_FALSE_ALARMS:
            names = tuple(each.column.name for each in ranges)
            where = " and ".join(map(str, ranges))
            found.append(
                [where, names, rows.sum(), expected[rows].mean(), won[rows].mean(), p_value]
            )
        left &= ~inside
    return pd.DataFrame(found, columns=COLUMNS)


def _search(columns: list[_Column], rows: Array, residual: Array, variance: Array) -> list[_Range]:
    """The best range of one column, or of two if that is clearly better."""
    singles = sorted((c.best(rows, residual, variance) for c in columns), key=lambda s: -s[0])
    # Every coarse pair is tried, since two columns can matter together though neither does alone.
    coarse = [each for _, single in singles for each in single.column.coarse()][:_MOST_PAIRED]
    holds = np.array([each.holds()[rows] for each in coarse], dtype=np.float32)
    total, noise = ((holds * v[rows].astype(np.float32)) @ holds.T for v in (residual, variance))
    at = np.unravel_index((total**2 / (noise + REGION_CUSHION)).argmax(), total.shape)
    one, other = coarse[at[0]], coarse[at[1]]
    if one.column is other.column:
        return [singles[0][1]]
    for _ in range(4):
        square, refined = one.column.best(rows & other.holds(), residual, variance)
        one, other = other, refined
    return [one, other] if square > singles[0][0] + 2 * np.log(len(coarse)) else [singles[0][1]]
