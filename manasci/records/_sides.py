"""Which columns hold each side's line-up, and in what form."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._text import listed
from manasci.records import _vocabulary as said
from manasci.records._lineups import Form, Sides, copies
from manasci.records._names import name_key, words
from manasci.records._numbers import parse_number
from manasci.records._side_headers import (
    Side,
    guess_sides,
    named_side,
    own_words,
    side_of_columns,
    without_padding,
)
from manasci.records._table import Table, per_row
from manasci.records._vocabulary import says

Columns = str | Sequence[str] | None

_LEAST_ID = 100_000  # Numbers this large name a member, and do not count one.
_NOT_MEMBERS = said.AFTERMATH | said.AFTERWARDS | {"size", "total"}
_MEASURES = _NOT_MEMBERS | said.STATISTIC | (said.BEFOREHAND - said.ATTRIBUTE)
_DESCRIPTORS = said.ATTRIBUTE | {"name", "id", "country", "stance", "character", "score", "rating"}


def find_sides(table: Table, free: Sequence[str], side_a: Columns, side_b: Columns) -> Sides:
    """The two sides among the `free` columns: as named, by their headers, or by their cells."""
    sample = _Sample(table)
    if side_a is not None or side_b is not None:
        return _named_sides(sample, free, side_a, side_b)
    if signed := _signed_sides(table, free):
        return signed
    in_numbers: list[Sides] = []  # Kept back in case a later guess shows them to be statistics.
    for a, b in (*guess_sides(free), *sample.sides_sharing_names(free)):
        sides = sample.settle(a, b)
        if not sides or (sides.form == "slots" and sample.is_accident(sides, free, a.listed)):
            continue
        if any(set(s.labels) == set(a.columns.values()) for s in in_numbers):
            continue  # An earlier guess, read across: `Left` and `Right` are not members.
        if sides.columns and not all(map(table.is_numeric, sides.columns)):
            # Numbers under `w_ace` and `l_ace` are about the `Winner` and the `Loser`.
            initials = {label[:1] for label in own_words(sides.labels)}
            rivals = (s for s in in_numbers if s.columns and set(own_words(s.labels)) != initials)
            return next(rivals, sides)
        if sides.columns and max(map(len, own_words(sides.labels))) > 1 and not in_numbers:
            return sides
        in_numbers.append(sides)
    if in_numbers:
        return max(in_numbers, key=lambda sides: bool(sides.columns))
    raise InputError(
        f"Cannot tell the two sides from the headers of {table.source}: {listed(free, 14)}. "
        "Name each side's columns, as in --side-a 'Hero 1,Hero 2' --side-b 'Hero 3,Hero 4'."
    )


def _signed_sides(table: Table, free: Sequence[str]) -> Sides | None:
    """Sides of equal size that share a column for each member: 1 for one side, -1 for the other."""

    def number(text: str) -> float:
        return parse_number(text or "0")

    held = {c: set(map(number, table.cells[c].cat.categories[:9])) for c in free}
    signed = [c for c in free if {0} <= held[c] <= {-1, 0, 1} and not says(c, said.OUTCOME)]
    with_minus = [at for at, column in enumerate(signed) if -1 in held[column]]
    if len(with_minus) < 3:
        return None
    # A rare member may never be on the second side, but a 0/1 setting stands apart from the rest.
    columns = {c: c.replace("_", " ") for c in signed[with_minus[0] : with_minus[-1] + 1]}
    signs = np.array([per_row(table.cells[column], number, np.float32) for column in columns])
    if np.mean(signs.any(axis=0) & (signs.sum(axis=0) == 0)) < 0.9:
        return None
    return Sides(Side("Plus", columns, sign=1), Side("Minus", columns, sign=-1), "counts")


def _named_sides(sample: "_Sample", free: Sequence[str], side_a: Columns, side_b: Columns) -> Sides:
    if side_a is None or side_b is None:
        raise InputError("Give both --side-a and --side-b, or neither.")
    a = named_side(sample.table, side_a, "A").only(free)
    b = named_side(sample.table, side_b, "B").only(free)
    if shared := [column for column in a.columns if column in b.columns]:
        raise InputError(f"--side-a and --side-b both take in {listed(shared)}. Narrow them.")
    if a.label == b.label:
        a, b = replace(a, label="A"), replace(b, label="B")
    if not (sides := sample.settle(a, b)):
        raise InputError(
            f"Cannot read {listed(a.columns)} and {listed(b.columns)} as two line-ups. "
            "Both sides must hold names, or both must hold counts."
        )
    return sides


class _Sample:
    """Judges columns by their headers and by up to 5,000 evenly spaced rows."""

    def __init__(self, table: Table) -> None:
        self.table = table
        rows = table.cells.iloc[:: -(-len(table) // 5_000)]
        self.cells = {column: rows[column].array.remove_unused_categories() for column in rows}
        self.names = {c: set(map(name_key, v.categories)) - {""} for c, v in self.cells.items()}
        self.copies = {column: copies(cells) for column, cells in self.cells.items()}
        self.rows = len(rows)

    def settle(self, a: Side, b: Side) -> Sides | None:
        """The two sides, cut down to their line-ups, or None if they do not hold any."""
        repeats = [column for side in (a, b) for column in self._descriptions(side)]
        a, b = (side.only([c for c in side.columns if c not in repeats]) for side in (a, b))
        (form, own), (other_form, other) = self._lineup(a), self._lineup(b)
        shared = set(map(name_key, a.columns.values())) & set(map(name_key, b.columns.values()))
        if not own and not other:  # Fighters that are described by numbers alone.
            familiar = {*own_words((a.label, b.label))} <= said.SEATS | said.OPPONENT | {*"ab12"}
            if sum(not says(rest, _NOT_MEMBERS | said.ID) for rest in shared) > (not familiar):
                return Sides(a.only([]), b.only([]), "attributes")
        if not own or not other or (form == "counts") != (other_form == "counts"):
            return None
        if form == "counts":  # A member of one side is a member of the other, if it has a column.
            members = {a.columns[c] for c in own} | {b.columns[c] for c in other}
            a, b = (s.only([c for c in s.columns if s.columns[c] in members]) for s in (a, b))
            return Sides(without_padding(a), without_padding(b), form)
        a, b = a.only(own), b.only(other)
        if len(own) == len(other) == 1 and (mark := self._separator(own + other)):
            return Sides(a, b, "lists", mark)
        paired = all(name_key(rest) in shared for rest in (a.columns | b.columns).values())
        return Sides(a, b, form if paired and form == other_form else "slots", repeats=repeats)

    def _lineup(self, side: Side) -> tuple[Form, list[str]]:
        about = {c: set(words(rest)) - said.PADDING for c, rest in side.columns.items()}
        columns = [c for c in about if side.listed or not about[c] or about[c] - _NOT_MEMBERS]
        whole = [c for c in columns if self._share_of_counts(c) > 0.8]
        text = [c for c in columns if c not in whole and not self.table.is_numeric(c)]
        if fixed := _fixed_total({column: self.copies[column] for column in whole}):
            return "counts", columns if side.listed else fixed

        families = defaultdict(list)
        for column in columns:
            if any(map(str.isdecimal, about[column])) and not about[column] & said.BAN:
                families[frozenset(w for w in about[column] if not w.isdecimal())].append(column)
        numbered = {stem: family for stem, family in families.items() if len(family) > 1}
        slots = [c for family in numbered.values() for c in family if c in text]
        slots = slots or [c for c in text if about[c] & said.ROLE or self._has_kin(c, text)]
        if len(slots) > 1 and not all(about[c] & (said.ATTRIBUTE | said.BAN) for c in slots):
            return "slots", columns if side.listed else slots
        # Members may be numbers, as under `champ1_id`, which `champ1_spell` only describes.
        stems = [stem for stem in numbered if stem & said.MEMBER][:1] or numbered
        codes = [c for stem in stems for c in numbered[stem] if c in whole]
        if codes and np.mean([self.copies[column] == 0 for column in codes]) < 0.25:
            return "slots", columns if side.listed else codes

        counts = [c for c in whole if np.nanmin(self.copies[c]) == 0]
        counts = [c for c in counts if np.nanmax(self.copies[c]) <= 60]
        measures = sum(says(side.columns[column], _MEASURES) for column in counts)
        if len(counts) >= (max(8, 4 * measures) if text else max(2, measures + 1)):
            return "counts", columns if side.listed else counts
        if text:
            return self._one_fighter(side, [c for c in text if not about[c] & said.BAN] or text)
        ids = [c for c in whole if side.listed or about[c] <= said.MEMBER | {"id"}]
        return "slots", ids if side.listed else ids[:1]

    def _one_fighter(self, side: Side, text: list[str]) -> tuple[Form, list[str]]:
        """The column that names a side's one member, or else those that describe it."""
        text = [c for c in text if len(self.names[c]) < self.rows / 2] or text[:1]
        text.sort(key=lambda column: (-len(self.names[column]), not says(column, {"name"})))
        rests = {column: set(words(side.columns[column])) for column in text}
        names = [c for c in text if rests[c] <= said.MEMBER | {"id"}]
        main = (names or text)[0]
        varying = [c for c in text if c == main or not self._determines(main, c)]
        if names and not side.listed:
            varying = [c for c in varying if c in names or rests[c] & said.ATTRIBUTE]
        is_kind = not names and (len(self.names[main]) <= 8 or rests[main] & said.ATTRIBUTE)
        described = len(varying) > 1 or (is_kind and any(map(self.table.is_numeric, side.columns)))
        return "attributes" if described else "slots", varying

    def _descriptions(self, side: Side) -> list[str]:
        """Columns such as `Level 3 Elf Monk`, which spell out two or more of the others."""
        text = [c for c in side.columns if not self.table.is_numeric(c) and self.names[c]]
        if side.listed or not text:
            return []
        cells = {c: [f" {' '.join(words(t))} " for t in self.cells[c][:30]] for c in side.columns}

        def is_within(part: str, column: str) -> bool:
            pairs = zip(cells[part], cells[column], strict=True)
            within = np.mean([inner in outer and inner != outer for inner, outer in pairs])
            return bool(within > 0.8) and not says(part, {"name"})

        return [c for c in text if sum(is_within(part, c) for part in side.columns) > 1]

    def _share_of_counts(self, column: str) -> float:
        filled = np.asarray(self.cells[column] != "")
        return 1 - np.isnan(self.copies[column]).sum() / max(filled.sum(), 1)

    def _determines(self, column: str, other: str) -> bool:
        pairs = pd.DataFrame({0: self.cells[column].codes, 1: self.cells[other].codes})
        return bool(pairs.value_counts().groupby(level=0).max().sum() > 0.95 * self.rows)

    def _has_kin(self, column: str, columns: Sequence[str]) -> bool:
        """Whether another of the columns draws on the same names, without copying this one."""
        kin = (c for c in columns if c != column and _overlap(self.names[column], self.names[c]))
        return len(self.names[column]) > 4 and any(not self._determines(column, c) for c in kin)

    def _separator(self, columns: Sequence[str]) -> str | None:
        """The mark between names, where cells hold lists. `Smith, J.` is one name, not a list."""
        for mark in (";", "|", ",", " + ", "/", "+"):
            cells = set().union(*(self.names[column] for column in columns))
            parts = {part.strip() for cell in cells for part in cell.split(mark)}
            if 2 * sum(mark in cell for cell in cells) > len(cells) > len(parts):
                return mark
        return None

    def sides_sharing_names(self, free: Sequence[str]) -> Iterator[tuple[Side, Side]]:
        """Columns such as `Attacker` and `Defender`: the same names under other headers."""
        names = {}
        for column in [c for c in free if not says(c, said.TIME | said.NOTE)][:100]:
            if not self.table.is_numeric(column) or says(column, said.MEMBER | said.OUTCOME):
                mark = self._separator([column]) or "\0"
                names[column] = {p.strip() for cell in self.names[column] for p in cell.split(mark)}
        for column in sorted(names, key=self.table.is_numeric):
            kin = [other for other in names if _overlap(names[column], names[other])]
            kin = [other for other in kin if not says(other, said.OUTCOME)] or kin
            groups = defaultdict(list)
            for other in kin:
                groups[other if len(kin) == 2 else _stem(other)].append(other)
            if len(groups) == 2 and len(names[column]) > 2 * self.table.is_numeric(column):
                a, b = groups.values()
                yield side_of_columns(a, "A"), side_of_columns(b, "B")

    def is_accident(self, sides: Sides, free: Sequence[str], by_cells: bool) -> bool:
        """Whether headers only look paired: `Game ID` and `Map ID`, or `Hero 1` and 2 of six."""
        own, other = ({n for c in s.columns for n in self.names[c]} for s in (sides.a, sides.b))
        is_lone = len(sides.columns) == 2 or (len(sides.columns) == 3 and sides.a.label != "A")
        if is_lone and not by_cells:
            one_off = max(len(own), len(other)) > 0.9 * self.rows
            if one_off or not (_overlap(own, other) or {*own_words(sides.labels)} <= said.SEATS):
                return True
        # `P1 name` and `P2 name` are not a team that plays `P1 race` and `P2 race`.
        is_across = "Own" in sides.labels or says(" ".join(sides.labels), _DESCRIPTORS)
        is_across |= len({self.table.is_numeric(next(iter(s.columns))) for s in sides.both}) > 1
        if is_across and not _overlap(own, other) and not says(sides.b.label, said.OPPONENT):
            return True
        stems = set(map(_stem, sides.columns))
        left_over = (c for c in free if c not in sides.columns and _stem(c) in stems)
        return any(_overlap(own, self.names[column]) for column in left_over)


def _stem(header: str) -> str:
    return re.sub(r"\d+", "", name_key(header))


def _overlap(first: set[str], second: set[str]) -> bool:
    return len(first & second) > max(1, min(len(first), len(second)) / 3)


def _fixed_total(counts: dict[str, np.ndarray]) -> list[str]:
    """The columns that nearly always add up to one size, once at most a few strays are dropped."""
    widest = sorted(counts, key=lambda column: -np.nanvar(counts[column]))
    total = np.nansum(list(counts.values()), axis=0)
    for strays in [widest[:n] for n in range(4)] + [[column] for column in widest[1:]]:
        kept = [column for column in widest if column not in strays]
        if len(kept) > 1 and np.nanvar(counts[kept[1]]) > 0:
            rest = total - np.nansum([counts[column] for column in strays], axis=0)
            if (rest == np.median(rest)).mean() > 0.9 and 0 < np.median(rest) < _LEAST_ID:
                return kept
    return []
