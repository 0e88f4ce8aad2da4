"""Finding the column, or the three columns, that hold a sheet's answers."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.classroom import _tuning
from manasci.classroom._homework._collecting.picks import lists_in, name_pattern, spell_names, split
from manasci.duel import LOADOUT_SIZE
from manasci.puzzle import World
from manasci.records import Table, name_key, words

_ORDINALS = {"1", "2", "3", "first", "second", "third"}
# A quiz adds these itself, and a form may ask for the rival's spells as a check.
_NOT_THE_STUDENTS = re.compile(
    r"^(points|feedback) - |\[(score|feedback)\]$|"
    r"^((right|correct|model) (answer|response)|richtige antwort|réponse correcte)s?\b|"
    r"^(\d+: )?(what (are|were) )?(your |the )?(rival|opponent)|rival br"
)
_QUESTION = re.compile(r"(?:question|frage) (\d+)")
_ANOTHER_PICK = re.compile(r"black.?box|first guess|naive|runner.up|second.best|worst")
_FINAL = re.compile(r"\bfinal\b.*\b(spells|loadout|pick|answer|choice)\b")


def asks_for_spells(header: str) -> bool:
    """Whether a header speaks of spells."""
    return bool({"spell", "spells", "loadout"} & set(words(header)))


def chosen_columns(table: Table, wanted: Sequence[str]) -> list[str]:
    """The columns that the instructor named, each by its header or a unique part of it."""
    columns = []
    for text in wanted:
        key = name_key(text)
        found = [column for column in table.columns if name_key(column) == key]
        found = found or [column for column in table.columns if key in name_key(column)]
        if len(found) != 1:
            raise InputError(
                f"--answer {quoted(text)} must fit one column of {table.source}, but it fits "
                f"{len(found)}. Choose among {listed(found or table.columns, 30)}."
            )
        columns.append(found[0])
    return list(dict.fromkeys(columns))


class SpellColumns:
    """Finds the answer's columns by the spells in their cells.

    It passes over the columns in `skip`, and those that a quiz fills in itself.
    """

    def __init__(self, table: Table, worlds: Sequence[World], skip: Collection[str]) -> None:
        names = {name for world in worlds for name in spell_names(world.book)}
        self._table, self._pattern = table, name_pattern(names)
        self._words = {word for name in names for word in words(name) if len(word) > 2} - {"the"}
        self._rivals = {frozenset(map(name_key, world.rival)) for world in worlds}
        spells_in = cache(self._spells_in)
        self._spells = {
            column: {row: spells_in(text) for row, text in table.text(column).items() if text}
            for column in table.columns
            if column not in skip and not _is_the_quizs_own(column, table)
        }

    def answer(self) -> list[str]:
        """One column of lists, or three of a spell each. If there is a choice, it is refused."""
        table = self._table
        lists = [c for c in self._spells if self._share(c, 2) >= _tuning.LIST_COLUMN_SHARE]
        others = [column for column in self._spells if column not in lists]
        singles = [c for c in others if self._share(c, 1) >= _tuning.SPELL_COLUMN_SHARE]
        found = self._candidates(lists, singles, [c for c in others if _is_slot(c, singles)])
        finals = [c for c in self._spells if _FINAL.search(name_key(c)) and self._spells[c]]
        possible = set(finals).union(*found)
        columns = [c for c in self._spells if c in possible and not table.is_numeric(c)]
        # With no known spell anywhere, each row will be listed with its fault.
        columns = columns or singles or [*filter(asks_for_spells, self._spells)]
        self._refuse_unclear(columns, found, finals)
        return columns

    def _candidates(
        self, lists: list[str], singles: list[str], slots: list[str]
    ) -> list[list[str]]:
        """Each set of columns that could be the answer, the likeliest first.

        The cells of `lists` hold several spells, and those of `singles` one. `slots` are headed
        like `Spell 1`.
        """
        three = slots if len(slots) == LOADOUT_SIZE else singles
        found = [three] if len(three) >= LOADOUT_SIZE else []
        for column in sorted(lists, key=self._is_prose):
            # An explanation may well repeat the answer.
            if not (self._is_prose(column) and any(not self._differ(column, f) for f in found)):
                found.append([column])
        return found

    def _refuse_unclear(
        self, columns: list[str], found: list[list[str]], finals: list[str]
    ) -> None:
        """Stop unless `columns` are the only candidate. `finals` are headed as the final pick."""
        table = self._table
        if not columns:
            raise InputError(
                f"{table.source} has no column of spells. Its columns are {listed(table.columns)}. "
                "Name the right one with --answer. If `assign` set this homework, pass --key too."
            )
        where = f"{table.source} has spells under {', '.join(map(quoted, columns[:12]))}"
        if len(columns) > LOADOUT_SIZE or (found and columns != found[0]):
            raise InputError(
                f"{where}. Say which to mark with --answer and a unique part of its header, once "
                "for each column of the pick."
            )
        if any(_ANOTHER_PICK.search(name_key(c)) and c not in finals for c in columns):
            raise InputError(
                f"{where}, which may not be the final pick. Say which column to mark with --answer."
            )

    def other_picks(self, answer: list[str]) -> dict[int, str]:
        """The rows with three other spells outside the answer, each with that column's header."""
        others = (column for column in self._spells if column not in answer)
        return {row: column for column in others for row in self._differ(column, answer)}

    def _differ(self, column: str, answer: list[str]) -> list[int]:
        """The rows in which `column` lists three spells that are not all under `answer`."""

        def is_typed(name: str, row: int) -> bool:
            typed = (part for c in answer for part in self._spells[c].get(row, ()))
            return any(part in name or name in part for part in typed)

        return [
            row
            for row, names in self._spells[column].items()
            if len(names) >= LOADOUT_SIZE and not all(is_typed(name, row) for name in names)
        ]

    def _share(self, column: str, least: int) -> float:
        """The share of a column's filled cells that name at least so many spells."""
        cells = self._spells[column].values()
        return sum(len(names) >= least for names in cells) / max(len(cells), 1)

    def _is_prose(self, column: str) -> bool:
        parts = [part for text in self._table.text(column).unique() for part in split(text)]
        return sum(not self._is_spell(part) for part in parts) > _tuning.PROSE_SHARE * len(parts)

    def _spells_in(self, text: str) -> list[str]:
        """The keys of the spells in a cell.

        The cell may be a list of spells, of which one may be mistyped. It may also be a sentence
        with a list in it. There a list of the rival's spells is passed over.
        """
        parts = split(text)[:20]
        lists = [names for names in lists_in(text, self._pattern) if len(names) >= LOADOUT_SIZE]
        spells = sum(map(self._is_spell, parts))
        if spells and spells + (spells > 1) >= len(parts) and not lists:
            return [*map(name_key, parts)]
        is_list = spells == len(parts)
        return [
            n for names in lists if is_list or frozenset(names) not in self._rivals for n in names
        ]

    def _is_spell(self, part: str) -> bool:
        said = [word for word in words(part) if word not in ("of", "the", "s")]
        return 2 * sum(word in self._words for word in said) >= len(said) > 0


def _is_slot(header: str, singles: list[str]) -> bool:
    is_headed = asks_for_spells(header) and len(words(header)) <= _tuning.LONGEST_SLOT_HEADER
    return bool(_ORDINALS & set(words(header))) and (is_headed or header in singles)


def _is_the_quizs_own(column: str, table: Table) -> bool:
    """Whether a quiz filled in this column itself, and the students did not.

    Blackboard and Moodle put each question's text, which may name spells, beside its answer.
    """
    if question := _QUESTION.fullmatch(name_key(column)):
        answers = {f"{word} {question[1]}" for word in ("answer", "response", "antwort", "réponse")}
        return any(name_key(other) in answers for other in table.columns)
    return bool(_NOT_THE_STUDENTS.search(name_key(column)))
