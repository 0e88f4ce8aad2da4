"""Deciding which of a side's columns hold its members, and in what form.

A side may have many columns, such as `Blue 1`, `Blue 2`, `Blue club` and `Blue kills`. Only some of
them are its line-up. They are found in two stages:

1. Sort the columns by their headers and their cells. A *group* is some columns that hold one
   kind of name, as `Blue 1` and `Blue 2` do. A *count* holds the copies of one member.
2. Choose among them. The names in the user's question decide, and otherwise the plainest
   headers do.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from manasci.records import _tuning
from manasci.records._cells.names import header_key, name_key, words
from manasci.records._logs import vocabulary as said
from manasci.records._logs.lineups import Form, copies
from manasci.records._logs.side_headers import Side
from manasci.records._tables.table import Table

Group = list[str]


@dataclass(frozen=True)
class Mentions:
    """What a question names. That settles who the members are, and vouches for columns.

    Attributes:
        members: The names of members, in whole or in part.
        columns: The names of traits or context.
        listed: The headers of a file of coming games.
    """

    members: Sequence[str] = ()
    columns: Sequence[str] = ()
    listed: Sequence[str] = ()


@dataclass(frozen=True)
class _SideColumns:
    """One side's columns, sorted by what they hold.

    Attributes:
        rests: Each header without the side's label: `Blue Hero 1` gives `Hero 1`.
        words: The words of each rest, apart from padding such as `team` and `count`.
        possible: The columns that could hold members. A measure, such as `kills`, could not.
        text: Those of them that hold text.
        groups: The groups of columns that hold names or ids, the likeliest line-up first.
        counts: The columns that could hold the copies of a member.
        has_fixed_size: Whether those counts nearly always add up to the same size.
    """

    rests: dict[str, str]
    words: dict[str, set[str]]
    possible: list[str]
    text: list[str]
    groups: list[Group]
    counts: list[str]
    has_fixed_size: bool

    def is_attribute(self, group: Group) -> bool:
        """Whether a group is headed as an attribute of one fighter, such as `Race`."""
        return bool(self.words[group[0]] & said.ATTRIBUTE)


class MemberFinder:
    """Finds line-ups, from the user's question, the headers and a sample of the rows.

    Attributes:
        table: The whole table.
        rows: The number of rows in the sample.
        cells: Each column's cells in the sample.
        names: The keys of the different names in each column of the sample.
        asked: The keys of the members that the question names.
    """

    def __init__(self, table: Table, question: Mentions) -> None:
        rows = table.cells.iloc[:: -(-len(table) // _tuning.MEMBER_SAMPLE_ROWS)]
        self.table, self.rows = table, len(rows)
        self.cells = {column: rows[column].array.remove_unused_categories() for column in rows}
        self.names = {c: set(map(name_key, v.categories)) - {""} for c, v in self.cells.items()}
        self.asked = [key for name in question.members if (key := name_key(name))]
        self._listed = set(map(header_key, question.listed))
        self._described = set(map(header_key, question.columns))
        self._copies = {column: copies(cells) for column, cells in self.cells.items()}

    def holds(self, columns: Sequence[str], name: str) -> bool:
        """Whether the columns hold this name, or just one name of which it is a part."""
        names = set().union(*(self.names[column] for column in columns))
        is_part = not name.isdecimal() and sum(name in other for other in names) == 1
        everyone = (self.table.cells[column].cat.categories.str.casefold() for column in columns)
        return name in names or is_part or any(name in texts for texts in everyone)

    def lineup(self, side: Side) -> tuple[Form, list[str]]:
        """The form of a side's line-up, and its columns. There are none if numbers describe it."""
        columns = self._sort(side)
        return _as_listed(columns) if side.listed else self._choose(columns)

    def _sort(self, side: Side) -> _SideColumns:
        about = {c: set(words(rest)) - said.PADDING for c, rest in side.columns.items()}
        possible = [c for c in about if side.listed or not about[c] or about[c] - said.MEASURE]
        whole = [column for column in possible if self._holds_whole_numbers(column)]
        text = [c for c in possible if c not in whole and not self.table.is_numeric(c)]
        groups = self._groups(about, text, self._ids(about, whole))
        fixed = _fixed_total({column: self._copies[column] for column in whole})
        counts = fixed or self._small_counts(about, whole)
        return _SideColumns(side.columns, about, possible, text, groups, counts, bool(fixed))

    def _choose(self, columns: _SideColumns) -> tuple[Form, list[str]]:
        # In a log of counts the members are in the headers. In any other they are in the cells.
        count_headers = " ".join(name_key(columns.rests[column]) for column in columns.counts)
        in_cells = [name for name in self.asked if name not in count_headers]
        named = self._groups_holding(in_cells, columns.groups)
        favours_counts = columns.has_fixed_size or in_cells != self.asked or not columns.groups
        if columns.counts and favours_counts and not named:
            return "counts", columns.counts
        bare = [column for column in columns.text if not columns.rests[column]]
        if len(set(in_cells)) == 1 and bare and self.holds(bare, in_cells[0]):
            return "slots", bare  # `Home` is the side, whoever stands under `Home last opponent`.
        chosen = named or self._plainest_groups(columns)
        return _slots_or_attributes(columns, chosen + self._further_attributes(columns, chosen))

    def _groups_holding(self, names: Sequence[str], groups: list[Group]) -> list[Group]:
        """The groups that are the likeliest home of one of these names."""
        homes = [next((g for g in groups if self.holds(g, name)), None) for name in names]
        return [group for group in groups if group in homes]

    def _plainest_groups(self, columns: _SideColumns) -> list[Group]:
        """The line-up if the question names no member. A file of coming games has the first say."""
        listed = [g for g in columns.groups if not self._listed.isdisjoint(map(header_key, g))]
        first = (listed or columns.groups)[:1]
        if first and len(first[0]) == 1 and columns.words[first[0][0]] - said.MEMBER:
            # One column that is not headed as a member may be one of a fighter's attributes.
            return listed or [*filter(columns.is_attribute, columns.groups)] or first
        return first

    def _further_attributes(self, columns: _SideColumns, chosen: list[Group]) -> list[Group]:
        """A fighter's attributes that the question names by header, as `Elf,Class=Monk` does."""
        if not chosen or not columns.is_attribute(chosen[0]):
            return []
        named = [g for g in columns.groups if header_key(columns.rests[g[0]]) in self._described]
        return [group for group in named if group not in chosen and columns.is_attribute(group)]

    def _small_counts(self, about: dict[str, set[str]], whole: list[str]) -> list[str]:
        """The counts of a side whose size varies: several columns of small numbers that reach 0."""
        reach_zero = [
            c for c in whole if np.nanmin(self._copies[c]) == 0 and not about[c] & said.MEASURE
        ]
        if len(reach_zero) < 2:
            return []
        return [c for c in reach_zero if np.nanmax(self._copies[c]) <= _tuning.MOST_COPIES]

    def _ids(self, about: dict[str, set[str]], whole: list[str]) -> list[str]:
        """The columns of whole numbers that may be members' ids. An id is seldom 0."""
        seldom_zero = [c for c in whole if np.mean(self._copies[c] == 0) < _tuning.ZERO_ID_SHARE]
        return [
            column
            for column in seldom_zero
            if _stem(about[column]) <= said.MEMBER or np.nanmin(self._copies[column]) > 0
        ]

    def _groups(self, about: dict[str, set[str]], text: list[str], ids: list[str]) -> list[Group]:
        """Gather columns that hold one kind of name, such as players or clubs, the likeliest first.

        A series such as `Hero 1` and `Hero 2` is a group. So are all the roles, such as `Top` and
        `Mid`. Any other column is a group by itself.
        """
        stem = {column: _stem(found) for column, found in about.items()}
        series, roles = self._series_and_roles(about, text, ids)
        groups: dict[object, Group] = defaultdict(list)
        for c in text + ids:
            groups[(stem[c], c in text) if c in series else c in roles or c].append(c)

        def likelihood(group: Group) -> tuple[bool | int, ...]:
            first, several = group[0], len(group) > 1
            is_plain = stem[first] <= said.MEMBER or (several and first in roles)
            names = len(set().union(*(self.names[column] for column in group)))
            names *= is_plain or names < self.rows / 2  # Players outnumber their clubs.
            is_text, is_series = first in text, several and first in series
            return is_plain and is_text, is_plain, is_series, several, is_text, names

        # A lone column of numbers holds ids only if it is headed as a member.
        kept = (g for g in groups.values() if g[0] in text or g[1:] or stem[g[0]] <= said.MEMBER)
        return sorted(kept, key=likelihood, reverse=True)

    def _series_and_roles(
        self, about: dict[str, set[str]], text: list[str], ids: list[str]
    ) -> tuple[list[str], list[str]]:
        """The columns whose headers are numbered, and the others that are roles in a team."""
        names = [column for column in text if not about[column] & said.ATTRIBUTE]
        series = [column for column in names + ids if _stem(about[column]) != about[column]]
        others = [column for column in names if column not in series]
        return series, [c for c in others if about[c] & said.ROLE or self._has_kin(c, others)]

    def _holds_whole_numbers(self, column: str) -> bool:
        return np.isnan(self._copies[column]).sum() < _tuning.BAD_COUNT_SHARE * max(
            np.sum(self.cells[column] != ""), 1
        )

    def _has_kin(self, column: str, columns: Group) -> bool:
        """Whether another of the columns draws on the same names, without copying this one."""

        def follows(other: str) -> bool:
            pairs = pd.DataFrame({0: self.cells[column].codes, 1: self.cells[other].codes})
            return bool(
                pairs.value_counts().groupby(level=0).max().sum() > _tuning.COPIED_SHARE * self.rows
            )

        kin = (c for c in columns if c != column and overlap(self.names[column], self.names[c]))
        return len(self.names[column]) > _tuning.FEW_NAMES and not all(map(follows, kin))


def _as_listed(columns: _SideColumns) -> tuple[Form, list[str]]:
    """The form of a line-up whose columns the user named one by one."""
    has_team = any(len(group) > 1 for group in columns.groups)
    if columns.has_fixed_size or (columns.counts and not columns.text and not has_team):
        return "counts", columns.possible
    if columns.text and len(columns.possible) > 1 and not has_team:
        return "attributes", columns.text
    return "slots", columns.possible


def _slots_or_attributes(columns: _SideColumns, chosen: list[Group]) -> tuple[Form, list[str]]:
    """The form of a line-up made of these groups. A fighter has one column for each attribute."""
    found = [column for column in columns.possible if any(column in group for group in chosen)]
    is_fighter = len(chosen) > 1 or any(columns.words[column] & said.ATTRIBUTE for column in found)
    return "attributes" if is_fighter and len(found) == len(chosen) else "slots", found


def _stem(header_words: set[str]) -> frozenset[str]:
    """A header's words without its numbers."""
    return frozenset(word for word in header_words if not word.isdecimal())


def overlap(first: set[str], second: set[str]) -> bool:
    """Whether two columns share enough names to be drawn from the same list."""
    return len(first & second) > max(1, min(len(first), len(second)) / _tuning.SHARED_NAMES_ONE_IN)


def _fixed_total(counts: dict[str, np.ndarray]) -> list[str]:
    """Find the columns of counts that nearly always add up to the same size, as a deck's do.

    Other numbers, such as a score, may stand among them. So this tries leaving out the few columns
    that vary most, and then each other column alone.
    """
    widest = sorted(counts, key=lambda column: -np.nanvar(counts[column]))
    total = np.nansum(list(counts.values()), axis=0)
    for strays in [widest[:n] for n in range(_tuning.MOST_STRAY_COUNTS + 1)] + [
        [column] for column in widest[1:]
    ]:
        kept = [column for column in widest if column not in strays]
        if len(kept) > 1 and np.nanvar(counts[kept[1]]) > 0:
            rest = total - np.nansum([counts[column] for column in strays], axis=0)
            if (rest == np.median(rest)).mean() > _tuning.FIXED_SIZE_SHARE and 0 < np.median(
                rest
            ) < _tuning.LEAST_ID:
                return kept
    return []
