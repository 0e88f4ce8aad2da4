"""Context and traits: the columns beside the line-ups, and how they become numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci._errors import AmbiguousInputError, InputError
from manasci._lookup import matching
from manasci._text import listed, quoted
from manasci.records import _limits, _tuning
from manasci.records._cells.names import name_key
from manasci.records._cells.numbers import parse_number
from manasci.records._logs.lineups import copies, flags
from manasci.records._logs.vocabulary import LOST, MEMBER, WON, says, says_only
from manasci.records._logs.winner import parse_flag
from manasci.records._tables.table import NO_VALUE, Table, per_row

BLANK = "(blank)"
UNUSED = "was not named as known before the game"
LEAK = "gives away the outcome"
NEUTRAL = {"neutral"}
_GROUND = {"site", "venue", "ground", "location", "field", "court", "flag", "on", "at"}
_OTHER_GROUND = {"h": "a", "a": "h", "home": "away", "away": "home"}
_LARGEST = 1e15


@dataclass(frozen=True)
class Feature:
    """A context column, or a trait that has a column for each side.

    Attributes:
        name: The header, less the side's label if it is a trait.
        columns: The one header, or side A's and side B's.
        place: Its columns in `Matchups.context`, or in both `a_traits` and `b_traits`.
        categories: The values that have a 0/1 column each, or None if it is a number.
        blank: The number that a blank stands for, if the user has said.
        seen: Every category in the log, commonest first, including the rare ones.
    """

    name: str
    columns: tuple[str, ...]
    place: slice
    categories: list[str] | None
    blank: float | None
    seen: Sequence[str] = ()

    def parse(self, value: object) -> float | str:
        """Read a value that a user gives for a coming game.

        Args:
            value: A number, yes or no, or a category or a unique part of one.

        Returns:
            The number, or the category as the log spells it.
        """
        text = str(value).strip()
        if self.categories is None:
            number = parse_number(text) if (flag := parse_flag(text)) is None else float(flag)
            if not abs(number) < _LARGEST:
                raise InputError(f"{quoted(self.name)} needs a number, not {quoted(text)}.")
            return number
        matches = matching(name_key(text), {name: [name_key(name)] for name in self.seen})
        if len(matches) != 1:
            raise InputError(
                f"{quoted(text)} is not one of the log's values for {quoted(self.name)}. "
                f"Choose from {listed(self.seen)}."
            )
        return matches[0]

    def encode(self, values: Iterable[float | str]) -> NDArray[np.float32]:
        """Turn values into the numbers that models see.

        Args:
            values: Numbers, or categories as `parse` returns them.

        Returns:
            A row for each value, as wide as `place`.
        """
        if self.categories is None:
            return np.asarray(values, dtype=np.float32)[:, None]
        codes = pd.Index(self.categories).get_indexer(values)
        return (codes[:, None] == np.arange(len(self.categories))).astype(np.float32)


@dataclass(frozen=True)
class ExtraColumn:
    """A trait or a context column as it was read. If it can be used, it becomes a `Feature`.

    Attributes:
        name: The header, less the side's label if it is a trait.
        headers: The one header, or side A's and side B's.
        values: A row for each game, and a column for each header.
        names: If the cells are text, the different texts. `values` are then positions in this list.
        blank: The number that a blank stands for, if the user has said.
    """

    name: str
    headers: tuple[str, ...]
    values: NDArray[np.floating]
    names: list[str] | None = None
    blank: float | None = None

    @classmethod
    def read(
        cls, table: Table, name: str, headers: tuple[str, ...], used: NDArray, blank: float | None
    ) -> "ExtraColumn":
        """Read the cells under these headers.

        A blank among numbers is refused in the `used` rows, unless `blank` gives its value.
        """
        if is_neutral(table, headers[0]):
            if set(table.cells[headers[0]].cat.categories) == {"", "N"}:
                raise AmbiguousInputError(
                    f"{table.source}: 'N' under {quoted(name)} could mean no or neutral. "
                    "To use the column, write yes or no in its place.",
                    {"the ground does not matter": ["--ignore", name]},
                )
            return cls(name, headers, copies(table.cells[headers[0]])[:, None], blank=0)
        answers = [found for h in headers if (found := flags(table.cells[h])) is not None]
        # Numbers under `map_id` or `hero` are names, not amounts.
        is_code = says(name, {"id"}) or name_key(name) in MEMBER
        if len(answers) == len(headers) and np.isin([0, 1], answers).all():
            values = np.column_stack(answers)
        elif is_code or not all(map(table.is_numeric, headers)):
            names = table.names(headers)
            written = [*names[headers[0]].cat.categories, BLANK]
            codes = np.column_stack([names[header].array.codes for header in headers])
            return cls(name, headers, codes.astype(float) % len(written), written)
        else:
            values = np.column_stack([table.numbers(h, gaps=True) for h in headers]).astype(float)
        for header, found in zip(headers, values.T, strict=True):
            table.reject(header, abs(found) >= _LARGEST, "is too large. Correct it or --ignore it")
            check_blanks(table, header, used, blank)
        return cls(name, headers, np.nan_to_num(values, nan=blank or 0), blank=blank)

    @property
    def is_ground(self) -> bool:
        """Whether it says, as H, A or N, where one of the sides played."""
        keys = set(map(name_key, self.names or ())) - {BLANK, "n", "neutral"}
        return not self.headers[1:] and keys in ({"h", "a"}, {"home", "away"})

    def take(self, rows: NDArray, swap: NDArray) -> "ExtraColumn":
        """The values in some rows, as seen from the other side where `swap` is true."""
        values = self.values[rows]
        mirrored = values[:, ::-1]
        if self.is_ground:
            keys = [name_key(name) for name in self.names or ()]
            mirrored = np.array([keys.index(_OTHER_GROUND.get(k, k)) for k in keys])[
                values.astype(int)
            ]
        return replace(self, values=np.where(swap[:, None], mirrored, values))

    def fault(self, result: NDArray, shuffled: bool) -> str | None:
        """Why this column cannot be used, or None. The reason completes "it ...".

        `shuffled` means that the file's two sides were the winner and the loser.
        """
        is_lone = not self.headers[1:] and not self.is_ground
        if shuffled and is_lone and says(self.name, WON | LOST | {"w", "l"}):
            return "is given for the winner or the loser alone, who is not known before the game"
        if np.ptp(self.values) == 0 and not says(self.name, NEUTRAL):
            return "never changes"
        decided = result != 0.5
        views = [*self.values[decided].T]
        views += [np.sign(views[0] - views[1])] if self.headers[1:] and not self.names else []
        return LEAK if any(_gives_away(v, not self.names, result[decided]) for v in views) else None


def is_neutral(table: Table, column: str) -> bool:
    """Whether a column says, as yes or no, that a game was on neutral ground."""
    return says_only(column, NEUTRAL, _GROUND) and set(copies(table.cells[column])) <= {0, 1}


def check_blanks(table: Table, column: str, used: NDArray | bool, blank: float | None) -> None:
    """Ask what a blank number means, if one is in the `used` rows and `blank` does not say."""
    gaps = used & per_row(table.cells[column], lambda text: text.lower() in NO_VALUE, bool)
    if blank is None and gaps.any():
        raise AmbiguousInputError(
            f"{table.source}, row {table.cells.index[gaps.argmax()]}: {quoted(column)} has no "
            f"number ({gaps.sum():,} such rows in all). Fill it in, or say what a blank means.",
            {
                "the column is not needed": ["--ignore", column],
                "a blank means 0": ["--blank-means", "0"],
            },
        )


def _gives_away(values: NDArray, is_number: bool, won: NDArray) -> bool:
    """Whether knowing the value would remove nearly all of the errors of a blind guess."""
    if is_number and len(np.unique(values)) > _tuning.LEAK_MOST_VALUES:
        cuts = min(_tuning.LEAK_MOST_EDGES, len(won) // _tuning.LEAK_GAMES_PER_BIN + 2)
        edges = np.quantile(values, np.linspace(0, 1, cuts))
        values = np.searchsorted(np.r_[edges[edges < 0], 0, edges[edges > 0]], values)
    bins = np.unique(values, return_inverse=True)[1]
    tally = np.column_stack([np.bincount(bins, won), np.bincount(bins, 1 - won)])
    tally = tally[tally.sum(axis=1) >= _tuning.LEAK_SMALLEST_BIN]
    wrong = tally.min(axis=1).sum() + (len(won) - tally.sum()) / 2
    return bool(wrong < _tuning.LEAK_ERROR_SHARE * min(won.sum(), (1 - won).sum()))


def encode(
    columns: Sequence[ExtraColumn], games: int, source: str
) -> tuple[list[Feature], NDArray[np.float32]]:
    """Turn traits, or context, into the numbers that models see.

    The results are a `Feature` for each column, and an array of sides by games by numbers.
    """
    features = []
    width = 0
    for column in columns:
        categories, seen = None, []
        if column.names is not None:
            commonest = pd.Series(column.values.ravel().astype(int)).value_counts().index
            seen = [column.names[at] for at in commonest]
            categories = [column.names[at] for at in sorted(commonest[: _limits.CATEGORIES])]
        place = slice(width, width := width + len(categories or [0]))
        features.append(Feature(column.name, column.headers, place, categories, column.blank, seen))
    if width > _limits.CONTEXT_COLUMNS:
        raise InputError(
            f"{source} has more than {_limits.CONTEXT_COLUMNS} context columns, counting one for "
            "each category, which is the limit. Leave some out with --ignore."
        )
    sides = len(columns[0].headers) if columns else 2
    numbers = np.zeros((sides, games, width), dtype=np.float32)
    for column, feature in zip(columns, features, strict=True):
        for block, values in zip(numbers, column.values.T, strict=True):
            if column.names is not None:
                values = np.array(column.names, dtype=object)[values.astype(int)]
            block[:, feature.place] = feature.encode(values)
    return features, numbers
