"""Reading each side's line-up: from slots, from a list in a cell, from counts or attributes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.records import _limits, _tuning
from manasci.records._cells.names import merge_spellings, name_key, words
from manasci.records._cells.numbers import parse_number, readings
from manasci.records._logs.side_headers import Side
from manasci.records._logs.winner import parse_flag
from manasci.records._tables.table import NO_VALUE, Table, per_row

Form = Literal["slots", "lists", "counts", "attributes"]
Codes = NDArray[np.integer]

_BLANKS = {"-", "--", "–", "—", "?", "none", "n/a", "N/A", "<NA>"}
MAYBE_BLANKS = {"none", "n/a", "na", "nan", "null", "empty"}


@dataclass(frozen=True)
class Sides:
    """Both sides of a log, and the form of their line-ups. `separator` splits a cell's list."""

    a: Side
    b: Side
    form: Form
    separator: str = ""

    @property
    def both(self) -> tuple[Side, Side]:
        return self.a, self.b

    @property
    def labels(self) -> tuple[str, str]:
        return self.a.label, self.b.label

    @property
    def columns(self) -> list[str]:
        return [*self.a.columns, *self.b.columns]

    def named(self, name: str, flag: str) -> int:
        """The side that a user means by a part of its label, or by A or B: 0 or 1."""
        for labels in (self.labels, "ab"):
            fits = [at for at, label in enumerate(labels) if set(words(name)) <= set(words(label))]
            if len(fits) == 1:
                return fits[0]
        raise InputError(f"{flag} must be one of {listed(self.labels)}, not {quoted(name)}.")


@dataclass(frozen=True)
class Lineups:
    """Every row's line-ups. `a` and `b` hold each side's copies, in a column for each member."""

    members: list[str]
    a: sparse.csr_array
    b: sparse.csr_array
    slots: dict[str, Codes] = field(default_factory=dict)  # Each slot's member; -1 is none.

    def take(self, rows: NDArray, swap: NDArray, keep_unused: bool) -> "Lineups":
        """The line-ups in some rows, with the sides swapped where `swap` is true."""
        count = self.a.shape[0]
        both = sparse.vstack([self.a, self.b], format="csr")
        a, b = both[rows + count * swap], both[rows + count * ~swap]
        used = (a.sum(axis=0) + b.sum(axis=0) > 0) | keep_unused
        number = np.r_[np.cumsum(used) - 1, -1]
        slots = {column: number[codes[rows]] for column, codes in self.slots.items()}
        members = [self.members[at] for at in np.flatnonzero(used)]
        return Lineups(members, *((a, b) if used.all() else (a[:, used], b[:, used])), slots)

    def groups(self) -> NDArray:
        """Number the groups of members who meet, directly or through others. The largest is 0."""
        present = self.a + self.b
        _, groups = connected_components(present.T @ present, directed=False)
        never_brought = present.sum(axis=0) == 0
        groups[never_brought] = np.bincount(groups, minlength=1).argmax()
        return np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups]


def read_lineups(table: Table, sides: Sides, most: int = _limits.MEMBERS) -> Lineups:
    """Every row's line-ups, of at most `most` different members. Bad cells are rejected."""
    if sides.form in ("counts", "lists"):
        lineups = (_read_counts if sides.form == "counts" else _read_lists)(table, sides)
    else:
        read = _read_slots if sides.form == "slots" else _read_attributes
        members, slots = read(table, sides, most)
        a, b = (_tally(side_codes(side, slots, len(table)), members) for side in sides.both)
        lineups = Lineups(members, a, b, slots)
    if len(lineups.members) > most:
        raise _limits.too_many(table.source, most, "different members")
    return lineups


def side_codes(side: Side, slots: dict[str, Codes], games: int) -> Codes:
    """The member in each of a side's slots, as an array of games by slots."""
    return np.array([slots[column] for column in side.columns]).reshape(-1, games).T


def flags(cells: pd.Series) -> NDArray[np.floating] | None:
    """A column of yes and no as 1 and 0, with NaN for a blank; None for any other column."""
    texts = cells.cat.categories
    if len(texts) > 8 or any(parse_flag(t) is None and t.lower() not in NO_VALUE for t in texts):
        return None
    return per_row(cells, parse_flag)


def copies(cells: pd.Series | pd.Categorical) -> NDArray[np.float32]:
    """Cells as whole numbers of copies, with NaN for any other text. A blank is none."""

    def read(text: str) -> float:
        if text.lower() in ("", "x", "✓", "✔"):
            return bool(text)
        number = next((n for n in readings(text) if 0 <= n < 1e30 and n.is_integer()), np.nan)
        flag = parse_flag(text) if len(text) < 10 else None
        return number if flag is None else flag

    return per_row(cells, read, np.float32)


def _tally(codes: Codes, members: Sequence[str]) -> sparse.csr_array:
    """Copies of each member, from a row of member numbers for each game, with -1 for none."""
    filled = codes >= 0
    ends = np.r_[0, np.cumsum(filled.sum(axis=1))].astype(np.int32)
    parts = (np.ones(ends[-1], np.float32), codes[filled].astype(np.int32), ends)
    counts = sparse.csr_array(parts, shape=(len(codes), len(members)))
    counts.sum_duplicates()
    return counts


def _read_slots(table: Table, sides: Sides, most: int) -> tuple[list[str], dict[str, Codes]]:
    """The members, and the one in each slot in each game, with -1 for none."""
    names = table.names(sides.columns, limit=most)
    written = names.iloc[:, 0].cat.categories
    codes = {column: names[column].array.codes for column in names}
    by_side = [side_codes(side, codes, len(table)) for side in sides.both]
    doubtful = [at for at, name in enumerate(written) if name.lower() in MAYBE_BLANKS]
    members = [
        name
        for at, name in enumerate(written)
        if name not in _BLANKS and not (at in doubtful and _pads(at, by_side))
    ]
    renumbered = np.r_[pd.Index(members).get_indexer(written), -1].astype(np.int16)
    return members, {column: renumbered[codes[column]] for column in codes}


def _pads(word: int, by_side: list[Codes]) -> bool:
    """Whether a word such as `None` marks an empty slot, and is not a member's name.

    It does if a side ever has it twice, or if it is common and no member ever follows it.
    """
    if any(((codes == word).sum(axis=1) > 1).any() for codes in by_side):
        return True
    early = sum(((codes[:, :-1] == word) & (codes[:, 1:] >= 0)).sum() for codes in by_side)
    return (
        not early
        and sum((codes[:, 1:] == word).sum() for codes in by_side) >= _tuning.FEWEST_EMPTY_SLOTS
    )


def _read_attributes(table: Table, sides: Sides, most: int) -> tuple[list[str], dict[str, Codes]]:
    """Read each value of an attribute as a member, such as `Race: Elf`.

    A blank becomes a member too, such as `Weapon: none`, since having no weapon is a choice.
    """
    members: list[str] = []
    slots: dict[str, Codes] = {}
    twin = {name_key(rest): column for column, rest in sides.b.columns.items()}
    for column, attribute in sides.a.columns.items():
        names = table.names([column, twin[name_key(attribute)]], limit=most)
        written = [*names[column].cat.categories, "none"]  # A blank has the code -1.
        values = ["none" if v in _BLANKS or v.lower() == "none" else v for v in written]
        codes, distinct = pd.factorize(np.array(values, dtype=object))
        slots |= {c: len(members) + codes[names[c].array.codes] for c in names}
        members += [f"{attribute or 'Name'}: {value}" for value in distinct]
    return members, slots


def _read_lists(table: Table, sides: Sides) -> Lineups:
    def split(text: str) -> list[str]:
        names = (part.strip(" '\"") for part in text.strip("[](){}").split(sides.separator))
        return [name for name in names if name and name not in _BLANKS]

    table.reject_errors(sides.columns)
    cells = [table.cells[column].array for column in sides.columns]
    lists = [[split(text) for text in column.categories] for column in cells]
    spelling = merge_spellings(Counter(name for side in lists for names in side for name in names))
    number = {name: at for at, name in enumerate(sorted(set(spelling.values())))}
    counts = []
    for column, side in zip(cells, lists, strict=True):
        width = min(max(map(len, side)), _limits.LARGEST_LINEUP + 1)
        codes = np.full((len(side), width), -1, np.int32)
        for row, names in zip(codes, side, strict=True):
            row[: len(names)] = [number[spelling[name]] for name in names[:width]]
        counts.append(_tally(codes, list(number))[column.codes])
    return Lineups(list(number), counts[0], counts[1])


def _has_sign(cells: pd.Series, sign: int) -> NDArray[np.float32]:
    """1 where a cell holds this sign, 0 for the other sign or none, and NaN for anything else."""
    copies_for: dict[float, int] = {sign: 1, 0: 0, -sign: 0}
    return per_row(cells, lambda text: copies_for.get(parse_number(text or "0")), np.float32)


def _read_counts(table: Table, sides: Sides) -> Lineups:
    spelling = merge_spellings([*sides.a.columns.values(), *sides.b.columns.values()])
    members = sorted(set(spelling.values()), key=name_key)
    none = sparse.csc_array((len(table), 1), dtype=np.float32)
    counts = []
    for side in sides.both:
        by_member = {}
        for column, written in side.columns.items():
            if (member := spelling[written]) in by_member:
                raise InputError(
                    f"{table.source} has two columns for {side.label}'s {quoted(member)}. "
                    "Remove one."
                )
            cells = table.cells[column]
            found = _has_sign(cells, side.sign) if side.sign else copies(cells)
            table.reject(column, np.isnan(found), "is not a count. Give a whole number, 0 or more")
            by_member[member] = sparse.csc_array(np.nan_to_num(found)[:, None])
        counts.append(sparse.hstack([by_member.get(m, none) for m in members]).tocsr())
    return Lineups(members, counts[0], counts[1])
