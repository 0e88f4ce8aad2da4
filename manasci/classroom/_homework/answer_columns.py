"""Finding the column, or the three columns, that hold a sheet's answers."""

import difflib
import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import Literal

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.classroom._homework.picks import lists_in, name_pattern, spell_names, split
from manasci.duel import LOADOUT_SIZE
from manasci.puzzle import World
from manasci.records import Table, name_key, words

Holds = Literal["one", "list", "prose", "nothing"]

_SAMPLE = 300
_SPELL_WORDS = {"spell", "spells", "loadout"}
_ORDINALS = {"1", "2", "3", "4", "first", "second", "third"}
_SMALL_WORDS = {"of", "the", "s"}
# What a quiz adds of its own. Moodle's "Right answer 1" holds spells, but not the student's.
_QUIZ_COLUMN = re.compile(
    r"^(points|feedback) - |\[(score|feedback)\]$|"
    r"^((right|correct|model) (answer|response)|richtige antwort|réponse correcte)s?\b"
)
_QUESTION = re.compile(r"(?:question|frage) (\d+)")
_RIVALS = re.compile(r"^(\d+: )?(what (are|were) )?(your |the )?(rival|opponent)|rival br")
_ANOTHER_PICK = re.compile(r"black.?box|first guess|naive|runner.up|second.best|worst")
_FINAL = re.compile(r"\bfinal\b.*\b(spells|loadout|pick|answer|choice)\b")


def asks_for_spells(header: str) -> bool:
    """Whether a header speaks of spells."""
    return bool(_SPELL_WORDS & set(words(header)))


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


def find_answer_columns(table: Table, worlds: Sequence[World], skip: Collection[str]) -> list[str]:
    """The columns that hold the pick, found by their cells. Two candidates are refused."""
    contents = _Contents(worlds)
    columns = _students_own(table, skip)
    holds = {column: contents.of_column(table.text(column).tolist()) for column in columns}

    candidates = [[column] for column in columns if holds[column] == "list"]
    numbered = [
        column
        for column in columns
        if _ORDINALS & set(words(column)) and (holds[column] in ("one", "list") or _is_slot(column))
    ]
    singles = [column for column in columns if holds[column] == "one"]
    if sum(holds[column] == "list" for column in numbered[1:]):
        numbered = [column for column in numbered if holds[column] != "list"]
    if len(numbered) >= LOADOUT_SIZE:
        if sum(holds[column] == "one" for column in numbered) >= LOADOUT_SIZE:
            numbered = [column for column in numbered if holds[column] != "list"]
        candidates = [found for found in candidates if found[0] not in numbered] + [numbered]
        singles = [column for column in singles if column not in numbered]
    if len(singles) >= LOADOUT_SIZE:
        candidates.append(singles)
    for column in columns:
        is_final = _FINAL.search(name_key(column)) and table.text(column).any()
        may_be_the_pick = holds[column] == "prose" or (is_final and not table.is_numeric(column))
        # An explanation may well repeat the answer.
        if may_be_the_pick and not any(
            column in found or contents.repeats(table, column, found) for found in candidates
        ):
            candidates.append([column])
    if not candidates:  # No known spell anywhere, so each row will be listed with its fault.
        headed = singles or [column for column in columns if asks_for_spells(column)]
        candidates = [headed] if headed else []
    return _the_only(candidates, holds, table)


def other_picks(
    table: Table, worlds: Sequence[World], answer: list[str], skip: Collection[str]
) -> dict[int, str]:
    """The rows with three other spells outside the answer, each with that column's header.

    A column in which only a student or two gave spells is no candidate, yet may hold their pick.
    """
    contents = _Contents(worlds)
    found: dict[int, str] = {}
    for column in _students_own(table, (*answer, *skip)):
        agreement = contents.agreement(table, column, answer)
        found |= {row: column for row, agrees in agreement.items() if not agrees}
    return found


def _students_own(table: Table, skip: Collection[str]) -> list[str]:
    """The columns that could hold a student's pick."""
    columns = [c for c in table.columns if c not in skip and not _is_the_quizs_own(c, table)]
    # A form may also ask for the rival's spells, as a check.
    return [column for column in columns if not _RIVALS.search(name_key(column))]


def _the_only(candidates: list[list[str]], holds: dict[str, Holds], table: Table) -> list[str]:
    if not candidates:
        raise InputError(
            f"{table.source} has no column of spells. Its columns are {listed(table.columns)}. "
            "Name the right one with --answer. If `assign` set this homework, pass --key too."
        )
    found = [column for candidate in candidates for column in candidate]
    if len(candidates) > 1 or sum(holds[column] != "nothing" for column in found) > LOADOUT_SIZE:
        raise InputError(
            f"{table.source} has spells under {', '.join(map(quoted, found[:12]))}. Say which to "
            "mark with --answer and a unique part of its header, once for each column of the pick."
        )
    if any(_ANOTHER_PICK.search(name_key(c)) and not _FINAL.search(name_key(c)) for c in found):
        raise InputError(
            f"{table.source} has spells under {', '.join(map(quoted, found))}, which may not be "
            "the final pick. Say which column to mark with --answer."
        )
    return found


def _is_slot(header: str) -> bool:
    return asks_for_spells(header) and len(words(header)) <= 4


def _is_the_quizs_own(column: str, table: Table) -> bool:
    """Blackboard and Moodle put each question's text, which may name spells, beside its answer."""
    if question := _QUESTION.fullmatch(name_key(column)):
        answers = {f"{word} {question[1]}" for word in ("answer", "response", "antwort", "réponse")}
        return any(name_key(other) in answers for other in table.columns)
    return bool(_QUIZ_COLUMN.search(name_key(column)))


class _Contents:
    """Tells spells from other text, forgiving typos so that a careless column is not overlooked."""

    def __init__(self, worlds: Sequence[World]) -> None:
        spells = {name for world in worlds for name in spell_names(world.book)}
        self._rivals = {frozenset(map(name_key, world.rival)) for world in worlds}
        self._pattern = name_pattern(spells)
        self._words = {word for name in spells for word in words(name)} - _SMALL_WORDS
        self._is_spell_word = cache(self._resembles_a_spell_word)

    def of_column(self, texts: list[str]) -> Holds:
        # Sorted, so that the order of the rows decides nothing.
        texts = sorted(texts)[:: 1 + len(texts) // _SAMPLE]
        kinds = [self._of_cell(text) for text in texts if split(text)]
        one, several, prose = (kinds.count(kind) for kind in ("one", "list", "prose"))
        if one > several + prose:
            return "one" if 3 * one >= len(kinds) else "nothing"
        if not kinds or 5 * (several + prose) < len(kinds):
            return "nothing"
        return "list" if several >= prose else "prose"

    def repeats(self, table: Table, column: str, answer: list[str]) -> bool:
        """Whether every list of three in the column's prose is that row's answer over again."""
        agreement = self.agreement(table, column, answer)
        return bool(agreement) and all(agreement.values())

    def agreement(self, table: Table, column: str, answer: list[str]) -> dict[int, bool]:
        """For each row that lists three spells under `column`, whether they are its answer."""
        found = {}
        lists_of = cache(self._lists)
        rows = zip(table.cells.index, *map(table.text, (column, *answer)), strict=True)
        for row, prose, *cells in rows:
            if named := [
                n for names in lists_of(prose) if len(names) >= LOADOUT_SIZE for n in names
            ]:
                typed = [name_key(part) for cell in cells for part in split(cell)]
                found[row] = all(
                    any(part in name or name in part for part in typed) for name in named
                )
        return found

    def _of_cell(self, text: str) -> Holds:
        parts = split(text)
        spells = sum(map(self._is_spell, parts[:20]))
        longest = max(map(len, self._lists(text)), default=0)
        if len(parts) == 1 and spells:
            return "list" if len(self._pattern.findall(name_key(parts[0]))) > 1 else "one"
        if spells > 1 and spells + 1 >= len(parts):
            return "list"
        return "prose" if max(spells, longest) >= LOADOUT_SIZE else "nothing"

    def _lists(self, text: str) -> list[list[str]]:
        found = lists_in(text, self._pattern)
        return [names for names in found if frozenset(names) not in self._rivals]

    def _is_spell(self, part: str) -> bool:
        said = [word for word in words(part) if word not in _SMALL_WORDS]
        return len(said) <= 12 and 2 * sum(map(self._is_spell_word, said)) > len(said)

    def _resembles_a_spell_word(self, word: str) -> bool:
        if len(word) < 4 or any(known.startswith(word) for known in self._words):
            return len(word) >= 4 or word in self._words
        return bool(difflib.get_close_matches(word[:30], self._words, n=1, cutoff=0.85))
