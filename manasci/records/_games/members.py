"""Which of a side's columns hold its members, and in what form."""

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


class MemberFinder:
    """Judges columns by the question, by their headers and by up to 5,000 evenly spaced rows."""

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
        about = {c: set(words(rest)) - said.PADDING for c, rest in side.columns.items()}
        columns = [c for c in about if side.listed or not about[c] or about[c] - said.MEASURE]
        whole = [column for column in columns if self._holds_counts(column)]
        text = [c for c in columns if c not in whole and not self.table.is_numeric(c)]
        groups = self._groups(about, text, whole)
        fixed = _fixed_total({column: self._copies[column] for column in whole})
        small = [
            c for c in whole if np.nanmin(self._copies[c]) == 0 and not about[c] & said.MEASURE
        ]
        counts = fixed or [
            c for c in small if np.nanmax(self._copies[c]) <= _tuning.MOST_COPIES and small[1:]
        ]
        if side.listed:
            if fixed or (counts and not text and not any(group[1:] for group in groups)):
                return "counts", columns
            is_fighter = bool(text and columns[1:]) and not any(group[1:] for group in groups)
            return ("attributes", text) if is_fighter else ("slots", columns)

        headed = " ".join(name_key(side.columns[column]) for column in counts)
        asked = [name for name in self.asked if name not in headed]
        named = [next((g for g in groups if self.holds(g, name)), None) for name in asked]
        chosen = [group for group in groups if group in named]
        if counts and not chosen and (fixed or asked != self.asked or not groups):
            return "counts", counts
        bare = [column for column in text if not side.columns[column]]
        if len(set(asked)) == 1 and bare and self.holds(bare, asked[0]):
            return "slots", bare  # `Home` is the side, whoever stands under `Home last opponent`.
        if not chosen:
            listed = [g for g in groups if not self._listed.isdisjoint(map(header_key, g))]
            chosen = (listed or groups)[:1]
            if chosen and not chosen[0][1:] and about[chosen[0][0]] - said.MEMBER:
                kinds = [g for g in groups if about[g[0]] & said.ATTRIBUTE]
                chosen = listed or kinds or chosen
        if chosen and about[chosen[0][0]] & said.ATTRIBUTE:  # `Elf,Class=Monk` is `Elf,Monk`.
            kinds = [g for g in groups if header_key(side.columns[g[0]]) in self._described]
            chosen += [g for g in kinds if g not in chosen and about[g[0]] & said.ATTRIBUTE]
        found = [column for column in columns if any(column in group for group in chosen)]
        is_fighter = len(chosen) > 1 or any(about[column] & said.ATTRIBUTE for column in found)
        return "attributes" if is_fighter and len(found) == len(chosen) else "slots", found

    def _groups(self, about: dict[str, set[str]], text: Group, whole: Group) -> list[Group]:
        """Columns that hold one kind of name, such as players or clubs, the likeliest first."""
        stem = {c: frozenset(word for word in about[c] if not word.isdecimal()) for c in about}
        codes = [c for c in whole if np.mean(self._copies[c] == 0) < _tuning.ZERO_ID_SHARE]
        codes = [c for c in codes if stem[c] <= said.MEMBER or np.nanmin(self._copies[c]) > 0]
        free = [c for c in text if not stem[c] & said.ATTRIBUTE]
        numbered = [c for c in free + codes if stem[c] != about[c]]
        loose = [column for column in free if column not in numbered]
        roles = [c for c in loose if stem[c] & said.ROLE or self._has_kin(c, loose)]
        families: dict[object, Group] = defaultdict(list)
        for c in text + codes:
            families[(stem[c], c in text) if c in numbered else c in roles or c].append(c)

        def likelihood(group: Group) -> tuple[bool | int, ...]:
            first, several = group[0], len(group) > 1
            is_plain = stem[first] <= said.MEMBER or (several and first in roles)
            names = len(set().union(*(self.names[column] for column in group)))
            names *= is_plain or names < self.rows / 2  # Players outnumber their clubs.
            is_text, is_series = first in text, several and first in numbered
            return is_plain and is_text, is_plain, is_series, several, is_text, names

        kept = (g for g in families.values() if g[0] in text or g[1:] or stem[g[0]] <= said.MEMBER)
        return sorted(kept, key=likelihood, reverse=True)

    def _holds_counts(self, column: str) -> bool:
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


def overlap(first: set[str], second: set[str]) -> bool:
    return len(first & second) > max(1, min(len(first), len(second)) / _tuning.SHARED_NAMES_ONE_IN)


def _fixed_total(counts: dict[str, np.ndarray]) -> list[str]:
    """The columns that nearly always add up to one size, once at most a few strays are dropped."""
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
