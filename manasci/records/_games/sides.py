"""Finding the two sides of a log."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from manasci._errors import AmbiguousInputError, InputError
from manasci._text import listed
from manasci.records import _tuning
from manasci.records._cells.names import name_key
from manasci.records._cells.numbers import parse_number
from manasci.records._games.long_form import refuse_long_form
from manasci.records._games.members import MemberFinder, Mentions, overlap
from manasci.records._games.named import Columns, NamedColumns, without
from manasci.records._games.status import overruling
from manasci.records._logs import vocabulary as said
from manasci.records._logs.lineups import Lineups, Sides, read_lineups
from manasci.records._logs.side_headers import (
    Side,
    find_twins,
    guess_sides,
    named_side,
    own_words,
    repeated_twins,
    side_of_columns,
    without_padding,
)
from manasci.records._logs.verdicts import Twins
from manasci.records._logs.vocabulary import says
from manasci.records._tables.table import Table, per_row

_DESCRIPTORS = said.ATTRIBUTE | {"name", "id", "country", "club", "character", "score", "rating"}


@dataclass(frozen=True)
class Opponents:
    """Who plays whom in each row.

    Attributes:
        sides: The two sides' labels and columns.
        lineups: The members that each side brings in each row.
        twins: The other columns that come in pairs, with one for each side.
        free: The columns that are neither ignored nor part of a line-up.
    """

    sides: Sides
    lineups: Lineups
    twins: Twins
    free: list[str]


def read_opponents(
    table: Table, named: NamedColumns, wanted: tuple[Columns, Columns], question: Mentions
) -> Opponents:
    """Find the two sides, and read their line-ups. `wanted` holds --side-a and --side-b."""
    sides = _find_sides(table, without(named.free, overruling(named.free)), wanted, question)
    lineups = read_lineups(table, sides)
    free = without(table.columns, named.ignored, sides.columns)
    twins = find_twins(free, sides.labels)
    twins |= repeated_twins(table, without(free, *twins), sides.both)
    return Opponents(sides, lineups, twins, free)


def _find_sides(
    table: Table, free: Sequence[str], named: tuple[Columns, Columns], question: Mentions
) -> Sides:
    """The two sides among the `free` columns: as named, by their headers, or by their cells."""
    finder = MemberFinder(table, question)
    if named != (None, None):
        return _named_sides(finder, free, *named)
    if signed := _signed_sides(table, free):
        return signed
    found: list[Sides] = []
    for a, b in (*guess_sides(free), *_sides_sharing_names(finder, free)):
        sides = _settle(finder, a, b)
        # `Left 1`, `Left 2`, `Right 1` and `Right 2` could also be read as the sides 1 and 2.
        is_across = any(set(earlier.labels) == set(a.columns.values()) for earlier in found)
        if sides and not is_across and not _is_accident(finder, sides, free, a.listed):
            found.append(sides)
    if not found:
        raise _no_sides(finder, free)

    def merit(sides: Sides) -> tuple[bool, bool]:
        headed = " ".join(map(name_key, sides.columns)) if sides.form == "counts" else ""
        is_asked = any(name in headed or finder.holds(sides.columns, name) for name in finder.asked)
        return is_asked, bool(sides.columns)

    # Numbers under `w_ace` and `l_ace` are about the `Winner` and the `Loser`.
    in_words = [s for s in found if not all(map(table.is_numeric, s.columns))]
    initials = [{label[:1] for label in own_words(s.labels)} for s in in_words]
    found = [s for s in found if s in in_words or set(own_words(s.labels)) not in initials]
    return max(found, key=merit)


def _no_sides(finder: MemberFinder, free: Sequence[str]) -> InputError:
    """The error for a log whose sides were not found. It suggests two, if it can."""
    refuse_long_form(finder)
    table, names = finder.table, finder.names
    text = [c for c in free if not table.is_numeric(c) and not says(c, said.OUTCOME)][:100]
    kin = max(
        ([c for c in text if overlap(names[c], names[one])] for one in text), key=len, default=[]
    )
    cause = f"Cannot find two sides in the headers of {table.source}: {listed(free, 14)}."
    if len(kin) < 2:
        return InputError(
            f"{cause} If each row is one attempt, with no opponent, this is a one-sided log, which "
            "advise does not read: fit a model to it with manasci.inference. Otherwise name each "
            "side's columns with --side-a and --side-b."
        )
    a, b = kin[: len(kin) // 2], kin[len(kin) // 2 :]
    flags = ["--side-a", ",".join(a), "--side-b", ",".join(b)]
    return AmbiguousInputError(cause, {f"{listed(a)} play against {listed(b)}": flags})


def _signed_sides(table: Table, free: Sequence[str]) -> Sides | None:
    """Find sides that share one column for each member, with 1 for one side and -1 for the other.

    The two sides must nearly always be of equal size.
    """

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
    if np.mean(signs.any(axis=0) & (signs.sum(axis=0) == 0)) < _tuning.FIXED_SIZE_SHARE:
        return None
    return Sides(Side("Plus", columns, sign=1), Side("Minus", columns, sign=-1), "counts")


def _named_sides(finder: MemberFinder, free: Sequence[str], a_is: Columns, b_is: Columns) -> Sides:
    if a_is is None or b_is is None:
        raise InputError("Give both --side-a and --side-b, or neither.")
    a = named_side(finder.table, a_is, "A").only(free)
    b = named_side(finder.table, b_is, "B").only(free)
    if shared := [column for column in a.columns if column in b.columns]:
        raise InputError(f"--side-a and --side-b both take in {listed(shared)}. Narrow them.")
    if a.label == b.label:
        a, b = replace(a, label="A"), replace(b, label="B")
    if not (sides := _settle(finder, a, b)):
        raise InputError(
            f"Cannot read {listed(a.columns)} and {listed(b.columns)} as two line-ups. "
            "Both sides must hold names, or both must hold counts."
        )
    return sides


def _settle(finder: MemberFinder, a: Side, b: Side) -> Sides | None:
    """Cut two guessed sides down to their line-ups, or return None if they do not hold any."""
    (form, own), (other_form, other) = finder.lineup(a), finder.lineup(b)
    shared = set(map(name_key, a.columns.values())) & set(map(name_key, b.columns.values()))
    if not own and not other:  # Fighters that are described by numbers alone.
        familiar = {*own_words((a.label, b.label))} <= said.SEATS | said.OPPONENT | {*"ab12"}
        if sum(not says(rest, said.OUTCOME | said.SCORE) for rest in shared) > (not familiar):
            return Sides(a.only([]), b.only([]), "attributes")
    if not own or not other or (form == "counts") != (other_form == "counts"):
        return None
    # The question's names may be in only one side's column, so the other side gets its twin.
    rests = {name_key(side.columns[c]) for side, some in ((a, own), (b, other)) for c in some}
    if form == "counts" or "attributes" in (form, other_form):
        own, other = ([c for c in s.columns if name_key(s.columns[c]) in rests] for s in (a, b))
    a, b = a.only(own), b.only(other)
    if form == "counts":
        return Sides(without_padding(a), without_padding(b), form)
    if len(own) == len(other) == 1 and (mark := _separator(finder, own + other)):
        return Sides(a, b, "lists", mark)
    is_fighter = "attributes" in (form, other_form) and rests <= shared
    return Sides(a, b, "attributes" if is_fighter else "slots")


def _separator(finder: MemberFinder, columns: Sequence[str]) -> str | None:
    """The mark between names, where cells hold lists. `Smith, J.` is one name, not a list."""
    cells = set().union(*(finder.names[column] for column in columns))
    for mark in (";", "|", ",", " + ", "/", "+"):
        parts = {part.strip() for cell in cells for part in cell.split(mark)}
        if 2 * sum(mark in cell for cell in cells) > len(cells) > len(parts):
            return mark
    return None


def _sides_sharing_names(finder: MemberFinder, free: Sequence[str]) -> Iterator[tuple[Side, Side]]:
    """Guess sides from their cells: `Attacker` and `Defender` hold the same names."""
    names, is_numeric = _names_by_column(finder, free), finder.table.is_numeric
    for column in sorted(names, key=is_numeric):
        kin = [other for other in names if overlap(names[column], names[other])]
        kin = _without_results(finder, kin)
        groups = defaultdict(list)
        for other in kin:
            groups[other if len(kin) == 2 else _stem(other)].append(other)
        if len(groups) == 2 and len(names[column]) > 2 * is_numeric(column):
            a, b = groups.values()
            yield side_of_columns(a, "A"), side_of_columns(b, "B")


def _names_by_column(finder: MemberFinder, free: Sequence[str]) -> dict[str, set[str]]:
    """The names in each column that could hold members. A list in a cell is split up."""
    names = {}
    for column in [c for c in free if not says(c, said.NOTE | {"date", "time"})][:100]:
        if sum(map(str.isdecimal, finder.names[column])) == finder.rows:
            continue  # It numbers the games, and reading all of it would be slow.
        if not finder.table.is_numeric(column) or says(column, said.MEMBER | said.OUTCOME):
            mark = _separator(finder, [column]) or "\0"
            names[column] = {p.strip() for cell in finder.names[column] for p in cell.split(mark)}
    return names


def _without_results(finder: MemberFinder, kin: list[str]) -> list[str]:
    """Of some columns that share their names, drop any that names the winner or the loser."""
    kin = [other for other in kin if not says(other, said.OUTCOME)] or kin
    if len(kin) != 3:
        return kin
    # The third may name one of the two in each row, as `Eliminated` does.
    cells = np.array([finder.cells[other] for other in kin])
    echoes = ((cells[:, None] == cells).sum(axis=1) > 1).mean(axis=1)
    return [other for other, share in zip(kin, echoes, strict=True) if share < _tuning.ECHO_SHARE]


def _is_accident(finder: MemberFinder, sides: Sides, free: Sequence[str], by_cells: bool) -> bool:
    """Whether two headers look like a pair of sides only by accident.

    `Game ID` and `Map ID` differ in one word, and so do `Hero 1` and `Hero 2` in a team of six.
    `by_cells` means that the sides were guessed from their cells, and not their headers.
    """
    if sides.form != "slots":
        return False
    own, other = ({n for c in side.columns for n in finder.names[c]} for side in sides.both)
    is_lone = len(sides.columns) == 2 or (len(sides.columns) == 3 and sides.a.label != "A")
    if is_lone and not by_cells:
        one_off = max(len(own), len(other)) > _tuning.ONE_OFF_SHARE * finder.rows
        if one_off or not (overlap(own, other) or {*own_words(sides.labels)} <= said.SEATS):
            return True
    if _are_descriptions(finder, sides) and not overlap(own, other):
        return True
    stems = set(map(_stem, sides.columns))
    left_over = (c for c in free if c not in sides.columns and _stem(c) in stems)
    return any(overlap(own, finder.names[column]) for column in left_over)


def _are_descriptions(finder: MemberFinder, sides: Sides) -> bool:
    """Whether the two "sides" may be two kinds of fact about the players.

    `P1 name` and `P2 name` are not a team that plays `P1 race` and `P2 race`.
    """
    is_across = "Own" in sides.labels or says(" ".join(sides.labels), _DESCRIPTORS)
    is_across |= len({finder.table.is_numeric(next(iter(s.columns))) for s in sides.both}) > 1
    return is_across and not says(sides.b.label, said.OPPONENT)


def _stem(header: str) -> str:
    """A header without its numbers, so that `Hero 1` and `Hero 2` agree."""
    return re.sub(r"\d+", "", name_key(header))
