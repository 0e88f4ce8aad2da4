"""The spells in a duel log: line-ups whose sides are A and B, with one to three members each."""

import re
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy import sparse

from manasci._errors import InputError
from manasci._text import listed
from manasci.records import _limits
from manasci.records._cells.names import can_be_name, header_key, split_camel_case, words
from manasci.records._duels.columns import A_SLOTS, B_SLOTS
from manasci.records._logs.lineups import Codes, Lineups, Sides, copies, read_lineups, side_codes
from manasci.records._logs.side_headers import Side, label_places, side_at, without_padding
from manasci.records._logs.vocabulary import SIDE_NOUNS
from manasci.records._logs.winner import is_winner_header
from manasci.records._tables.table import Table

OTHER_GAME = "If this is a log of some other game, use `manasci advise`."
_SLOT_WORDS = sorted(SIDE_NOUNS | {"spell", "slot", "no", "of", "s"}, key=len, reverse=True)


def is_spell_header(header: str) -> bool:
    """Whether a header could be that of a slot, or of a 0/1 column for a spell."""
    return can_be_name(header) and bool(
        _slot_of(header) or any(_labelled(mage, [header]).columns for mage in "AB")
    )


def find_mages(table: Table) -> tuple[Sides, list[str]]:
    """Find the two mages' columns of spells.

    The second result lists every column that gives spells. It can be longer, since a log may have
    both slots and 0/1 columns.
    """
    slots = _slot_columns(table)
    flags = [_flag_columns(table, mage) for mage in "AB"]
    a, b = slots or flags
    if not a.columns or not b.columns:
        raise InputError(
            f"{table.source} does not give both mages' spells. Head them a_spell_1 to b_spell_3, "
            "or give a 0/1 column for each side and spell, such as 'Mage A Flying Fireball'. "
            f"Its columns are {listed(table.columns)}. {OTHER_GAME}"
        )
    used = [column for side in (*slots, *flags) for column in side.columns]
    return Sides(a, b, "slots" if slots else "counts"), used


def _slot_of(header: str) -> tuple[str, int] | None:
    """The mage and the number of the slot that a header names: `Mage A Spell 1` gives A and 1."""
    match sorted(words(re.sub("|".join(_SLOT_WORDS), "", header_key(header)))):
        case [number, "a" | "b" as mage] if number.isdecimal() and len(number) < 4:
            return mage.upper(), int(number)
    return None


def _slot_columns(table: Table) -> list[Side]:
    """Both mages' slots, in order, or nothing if the log has none."""
    slots: dict[tuple[str, int], str] = {}
    for column, header in table.headers.items():
        # Numbers under a bare `A1` are an element's, not a slot's.
        if not (slot := _slot_of(header)) or (len(header) < 4 and table.is_numeric(column)):
            continue
        if slots.setdefault(slot, column) != column:
            raise InputError(
                f"{table.source} has two columns for one slot: {listed([slots[slot], column])}. "
                "Remove one."
            )
    if not slots:
        return []
    numbers = [number for _, number in slots]
    numbers = [*range(min(*numbers, 1), max(numbers) + 1)]
    for mage, number in product("AB", numbers):
        if (mage, number) not in slots:
            raise InputError(
                f"{table.source} has no column for mage {mage}'s spell {number}. "
                f"Add one headed '{mage.lower()}_spell_{number}'. {OTHER_GAME}"
            )
    return [Side(f"mage {m}", {slots[m, n]: str(n) for n in numbers}) for m in "AB"]


def _labelled(mage: str, headers: list[str]) -> Side:
    """A mage's columns: those whose headers start with the label, or end with it if more do."""
    by_position = label_places(mage, headers)
    places = max(by_position.get(0, {}), by_position.get(-1, {}), key=len)
    rests = side_at(places).columns if places else {}
    return Side(f"mage {mage}", {header: rest for header, rest in rests.items() if rest})


def _flag_columns(table: Table, mage: str) -> Side:
    """A mage's 0/1 columns, and the spell of each."""
    headers = [h for h in table.headers.values() if can_be_name(h) and not _slot_of(h)]
    side = _labelled(mage, [header for header in headers if not is_winner_header(header)])
    spells = {
        column: split_camel_case(side.columns[header]) if header.isalnum() else side.columns[header]
        for column, header in table.headers.items()
        if header in side.columns and np.mean(copies(table.cells[column]) <= 1) >= 0.5
    }
    return without_padding(replace(side, columns=spells), are_spells=True)


def read_spells(table: Table, sides: Sides) -> dict[str, pd.Series]:
    """The six slot columns, with NaN for an empty slot."""
    for column in sides.columns if sides.form == "counts" else ():
        is_flag = copies(table.cells[column]) <= 1
        table.reject(column, ~is_flag, f"is not 0 or 1. Put 1 for a spell brought. {OTHER_GAME}")
    lineups = read_lineups(table, sides, _limits.SPELLS)
    spells = pd.Index([*lineups.members, np.nan], dtype=pd.Index([""], dtype=str).dtype)
    loadouts = {}
    for side, counts, slots in zip(
        sides.both, (lineups.a, lineups.b), (A_SLOTS, B_SLOTS), strict=True
    ):
        twice = f"is among {side.label}'s spells twice. Correct it, or leave the slot empty"
        for earlier, later in combinations(side.columns if lineups.slots else (), 2):
            spell = lineups.slots[later]
            table.reject(later, (spell == lineups.slots[earlier]) & (spell >= 0), twice)
        size = np.diff(counts.indptr)
        table.reject(None, size == 0, f"gives {side.label} no spells. Add them or remove the row")
        table.reject(None, size > 3, f"gives {side.label} more than three spells. {OTHER_GAME}")
        for slot, codes in zip(slots, _three_slots(side, lineups, counts).T, strict=True):
            loadouts[slot] = pd.Series(spells.take(codes), table.cells.index)
    return loadouts


def _three_slots(side: Side, lineups: Lineups, counts: sparse.csr_array) -> Codes:
    """Each row's spells in the order of their slots, or else of their names. -1 is no spell."""
    if not lineups.slots:
        at = counts.indptr[:-1, None] + np.arange(3)
        return np.r_[counts.indices, -1][np.where(at < counts.indptr[1:, None], at, -1)]
    codes = side_codes(side, lineups.slots, counts.shape[0])
    if codes.shape[1] > 3:  # The spare slots must be empty ones.
        codes = np.take_along_axis(codes, np.argsort(codes < 0, axis=1, kind="stable"), axis=1)
    return np.pad(codes, ((0, 0), (0, 3)), constant_values=-1)[:, :3]
