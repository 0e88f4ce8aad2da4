"""Reading a sheet of answers, as a form, a course site or a spreadsheet exports it."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from manasci._doubts import Doubt
from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.classroom import _tuning
from manasci.classroom._homework._collecting.answer import Answer, Answers
from manasci.classroom._homework._collecting.answer_columns import (
    SpellColumns,
    asks_for_spells,
    chosen_columns,
)
from manasci.classroom._homework._collecting.no_roster import match_without_key
from manasci.classroom._homework._collecting.order import find_order, is_response_number
from manasci.classroom._homework._collecting.picks import split
from manasci.classroom._homework._students.people import (
    Person,
    id_columns,
    is_id_header,
    name_columns,
    people_in,
    rows_of_nobody,
    whole_names,
)
from manasci.classroom._homework._students.register import Register
from manasci.classroom._homework.reasons import Reason, Unreadable
from manasci.puzzle import World
from manasci.records import Table, as_table, header_key, name_key, read_table, words

MAX_ROWS = 10_000
MAX_COLUMNS = 200

_FORM_HEADERS = {"name", "timestamp", "starttime", "completiontime", "email", "emailaddress"}
_FORM_HEADERS |= {"firstname", "lastname", "surname", "username"}
_NAME_WORDS = {"name", "names", "student", "player", "who", "fullname"}
# These mark a column that mentions names, yet holds something else.
_NOT_A_NAME = re.compile(
    r"\b(id|number|e ?mail|user|file|team|group|course|section|quiz|element|spells?|loadout|"
    r"partner|with|why|how|points|feedback|score)\b"
)
_UNFINISHED = {"in progress", "never submitted", "overdue", "draft", "not submitted"}


def read_sheet(
    path: str | Path,
    register: Register | None,
    world: World,
    *,
    answer: Sequence[str] = (),
    day_first: bool | None = None,
    encoding: str | None = None,
) -> Answers:
    """Each row's student, time and answer. With no register, all have the puzzle of `world`.

    The options are those of `grade`.
    """
    table = read_table(path, expect=_may_be_header, skip_bad_rows=True, encoding=encoding)
    if not 1 <= len(table) <= MAX_ROWS or len(table.columns) > MAX_COLUMNS:
        raise InputError(
            f"{path} has {len(table):,} answers in {len(table.columns):,} columns. "
            f"Give a header and 1 to {MAX_ROWS:,} answers, in up to {MAX_COLUMNS} columns."
        )
    with warnings.catch_warnings(action="ignore"):
        overflowing = set(table.cells.index) - set(table.drop_rejected(table.cells).index)
    table = _one_row_an_attempt(table)

    people, who = _people(table, register)
    left_out = rows_of_nobody(table, people)
    if register:
        left_out = [entry for entry in left_out if not register.named(entry.name)]
    if len(left_out) == len(table):
        raise InputError(f"{table.source} has no student's row. Check that it is the right file.")
    if left_out:
        table = _table_of(table.cells.drop(index=[entry.row for entry in left_out]), table)
        people, who = _people(table, register)

    worlds = [student.world for student in register.students] if register else [world]
    columns, second_picks = chosen_columns(table, answer), {}
    if not columns:
        spells = SpellColumns(table, worlds, who)
        second_picks = spells.other_picks(columns := spells.answer())
    order, dated_by = find_order(table, [*who, *columns], day_first)
    typed = list(people.values())
    texts = list(map("\n".join, zip(*map(table.text, columns), strict=True)))
    if register:
        matches = list(map(register.with_hint, register.match_all(typed), map(split, texts)))
    else:
        matches = match_without_key(typed, world)
    faults = dict.fromkeys(_unfinished_rows(table), Unreadable(Reason.NOT_SUBMITTED))
    for row in overflowing:
        note = "Put quotes round any cell that holds a comma."
        faults[row] = Unreadable(Reason.EXTRA_CELLS, note)
    doubts = {
        row: Doubt(
            "second_pick",
            f"Other spells stand under {quoted(column)}. Check which three are the pick.",
        )
        for row, column in second_picks.items()
    }
    answers = [
        Answer(
            person.label,
            match,
            order[row],
            text,
            row,
            fault=faults.get(row),
            doubt=doubts.get(row),
            by_name_alone=not (register or person.ids),
        )
        for (row, person), match, text in zip(people.items(), matches, texts, strict=True)
    ]
    others = [entry.as_data() for entry in left_out]
    return Answers(answers, [*who, *dated_by, *columns], others, by_position=not dated_by)


def _may_be_header(text: str) -> bool:
    return header_key(text) in _FORM_HEADERS or (len(text) < 200 and asks_for_spells(text))


def _table_of(frame: pd.DataFrame, like: Table) -> Table:
    return as_table(frame.astype(object), source=like.source)


def _one_row_an_attempt(table: Table) -> Table:
    """Reshape a sheet that has a row for each question, as Blackboard's can have.

    The result has a row for each attempt, and a column for each question.
    """
    headed = {header_key(column): column for column in table.columns}
    question, answer = headed.get("question") or headed.get("questionid"), headed.get("answer")
    if not question or not answer or not 1 < table.text(question).nunique() <= MAX_COLUMNS:
        return table
    of_a_question = re.compile("question|answer|points|score|status|grade")
    kept = [column for key, column in headed.items() if not of_a_question.search(key)]
    attempts: dict[int, dict[str, str]] = {}
    current: dict[tuple[str, ...], dict[str, str]] = {}
    for row, cells in table.cells.astype(object).to_dict("index").items():
        owner, asked = tuple(cells[column] for column in kept), f"Answer to {cells[question]}"
        if owner not in current or asked in current[owner]:
            attempts[row] = current[owner] = dict(zip(kept, owner, strict=True))
        current[owner][asked] = cells[answer]
    return _table_of(pd.DataFrame(list(attempts.values()), index=list(attempts)).fillna(""), table)


def _people(table: Table, register: Register | None) -> tuple[dict[int, Person], list[str]]:
    """Each row's person, and the columns that say so."""
    ids = [column for column in id_columns(table) if not is_response_number(table, column)]
    names = _names(table, register, ids)
    if names is not None and not register:
        ids = [column for column in ids if not _counts_the_rows(table, column)]
    if names is None and not ids:
        raise InputError(
            f"{table.source} has no column of names, emails or student ids. Its columns are "
            f"{listed(table.columns)}. Head one 'name'."
        )
    return people_in(table, names, ids), ids if names is None else [str(names.name), *ids]


def _counts_the_rows(table: Table, column: str) -> bool:
    counting = {str(number + 1) for number in range(len(table))}
    return header_key(column) == "id" and set(table.text(column)) == counting


def _names(table: Table, register: Register | None, ids: list[str]) -> pd.Series | None:
    """Choose the column that best gives each row's name, or None if none does.

    Several may be headed as names. Microsoft Forms adds one of its own, which is blank if the form
    is anonymous. So the column with the most names from the roster is taken.
    """
    options = [(table.text(c), _asks_for_name(c)) for c in table.columns if c not in ids]
    parts = [_with_word(table, kind) for kind in ({"first", "given"}, {"last", "family"})]
    if all(parts) and parts[0] != parts[1]:
        options.insert(0, (whole_names(table, parts), True))
    # `find` refuses a repeated header, and a form may well have two called Name.
    is_distinct = len(set(map(header_key, table.headers.values()))) == len(table.columns)
    distinct_headers = table if is_distinct else _table_of(table.cells, table)
    usual = whole_names(distinct_headers, name_columns(distinct_headers))
    if usual is not None:
        options.insert(0, (usual, True))

    def merit(option: tuple[pd.Series, bool]) -> tuple[bool, int, bool]:
        names, is_headed = option
        distinct = {name for name in names.unique() if name.strip()}
        known = 0
        if register:
            known = sum(bool(register.named(n) or _is_an_id(n, register)) for n in distinct)
        # Where ids tell the students apart, the roster's names elsewhere may be their partners'.
        is_usable = bool(distinct) and (is_headed or (known > 0 and not _names_another(names)))
        is_full = 2 * (names.str.strip() != "").sum() > len(names)
        return is_usable, known, is_headed and is_full

    best = max(options, key=merit, default=None)
    return best[0] if best is not None and merit(best)[0] else None


def _is_an_id(text: str, register: Register) -> bool:
    """Whether a text is a student's id. A short number is not, since it may match by chance."""
    return len(text) >= _tuning.SHORTEST_SURE_ID and bool(register.with_id(text))


def _names_another(names: pd.Series) -> bool:
    return bool({"partner", "with", "tutor", "grader"} & set(words(str(names.name))))


def _asks_for_name(header: str) -> bool:
    said = words(header)
    is_other = _NOT_A_NAME.search(" ".join(said)) or is_id_header(header)
    return bool(_NAME_WORDS & set(said)) and not is_other


def _with_word(table: Table, kind: set[str]) -> str:
    """The first column that asks for this part of a name, as in "What is your first name?"."""
    for column in table.columns:
        said = set(words(column))
        is_surname = "last" in kind and "surname" in said and not _NOT_A_NAME.search(column.lower())
        if is_surname or (kind & said and _asks_for_name(column)):
            return column
    return ""


def _unfinished_rows(table: Table) -> list[int]:
    """The rows of attempts that were begun and never handed in, which Moodle lists too."""
    columns = [c for c in table.columns if header_key(c) in ("state", "status", "attemptstatus")]
    cells = (cell for column in columns for cell in table.text(column).items())
    return [row for row, text in cells if name_key(text) in _UNFINISHED]
