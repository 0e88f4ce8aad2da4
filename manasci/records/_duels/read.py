"""Duel logs, in whatever form, as one layout."""

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.records import _limits, _tuning
from manasci.records._cells.names import element_name, header_key, words
from manasci.records._cells.numbers import is_number, parse_number, readings
from manasci.records._duels.columns import A_SLOTS, B_SLOTS
from manasci.records._duels.spells import OTHER_GAME, find_mages, is_spell_header, read_spells
from manasci.records._logs.lineups import Sides, flags
from manasci.records._logs.verdicts import B_WON, read_labels
from manasci.records._logs.vocabulary import NOTE
from manasci.records._logs.winner import is_winner_header
from manasci.records._tables.bytes import FilePath
from manasci.records._tables.grid import had_no_header
from manasci.records._tables.read import as_table, read_table
from manasci.records._tables.table import Table, per_row, whole_if_possible

_LABEL_HEADERS = {
    "duel_id": ("duel_id", "duel", "duel number", "duel no", "id"),
    "day": ("day", "day number", "date"),
}
# A column with one of these words in its header is not an element, even if it holds numbers.
_BOOKKEEPING = {"id", "index", "idx", "row", "duel", "day", "date", "timestamp", "#"} | NOTE


def read_duels(
    path: FilePath,
    *,
    skip_bad_rows: bool = False,
    row_numbers: bool = False,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a duel log, in any form that docs/files.md lists, into the layout of duels.csv.

    Args:
        path: The file.
        skip_bad_rows: Whether to leave out a row with a bad cell, instead of raising an error.
            The count is given in a warning and in `attrs["skipped_rows"]`.
        row_numbers: Whether the index is each row's number in the file, as a spreadsheet shows
            it. Otherwise it counts from 0.
        encoding: As for `read_table`.

    Returns:
        `duel_id` and `day` if the file has them, the elements in lower case, the six slots (NaN
        where a mage brought fewer spells) and `winner`, "A" or "B".
    """
    table = read_table(path, expect=_is_duel_header, skip_bad_rows=skip_bad_rows, encoding=encoding)
    duels = _duels(table)
    return duels if row_numbers else duels.reset_index(drop=True)


def tidy_duels(frame: pd.DataFrame, *, skip_bad_rows: bool = False) -> pd.DataFrame:
    """As `read_duels`, from a DataFrame.

    Args:
        frame: A duel log in any form that `read_duels` takes.
        skip_bad_rows: As for `read_duels`.

    Returns:
        The log in the layout of duels.csv. The rows keep their order and their index.

    >>> log = pd.DataFrame({"Fire": [9], "A1": ["Fog"], "B1": ["Zap"], "A wins": [0]})
    >>> tidy_duels(log).loc[0, "winner"]
    'B'
    """
    return _duels(as_table(frame, skip_bad_rows=skip_bad_rows))


def _is_duel_header(text: str) -> bool:
    # "A wins" is also a value in the winner column, but one match never outweighs the header's.
    return not is_number(text) and (
        header_key(text) in ("duelid", "day") or is_spell_header(text) or is_winner_header(text)
    )


def _duels(table: Table) -> pd.DataFrame:
    if not len(table):
        raise InputError(f"{table.source} has no duels in it. Put one in each row, under a header.")
    sides, used = find_mages(table)
    slots = read_spells(table, sides)
    winner, outcomes = _winner(table, sides)
    labels = {
        name: column for name, headers in _LABEL_HEADERS.items() if (column := table.find(*headers))
    }
    elements = _elements(table, {*used, *outcomes, *labels.values()})
    table.reject_errors(labels.values())
    columns = {name: table.text(column) for name, column in labels.items()}
    columns |= {name: _strengths(table, column) for name, column in elements.items()}
    duels = table.drop_rejected(pd.DataFrame(columns | slots | {"winner": winner}))
    # Types are settled last, so that a skipped row leaves no trace in them.
    typed = {name: _label(duels[name]) for name in labels}
    typed |= {name: whole_if_possible(duels[name]) for name in elements}
    for name, values in typed.items():
        duels[name] = values
    return duels


def _winner(table: Table, sides: Sides) -> tuple[pd.Series, list[str]]:
    """The winner of each duel, A or B, and the columns that say so."""
    headed = [column for column, header in table.headers.items() if is_winner_header(header)]
    if not headed:
        raise InputError(
            f"{table.source} has no winner column. Add one headed 'winner', with A or B in it. "
            f"Its columns are {listed(table.columns, 16)}. {OTHER_GAME}"
        )
    verdicts = {column: read_labels(table, column, sides) for column in headed}
    unread = {column: verdicts[column] > B_WON for column in headed}
    main = min(headed, key=lambda column: unread[column].sum())
    problem = "does not say who won. Write A or B"
    if flags(table.cells[main]) is not None:
        problem += ", or use 1 and 0 under a header that says whose win it is, such as 'a_wins'"
    table.reject(main, unread[main], problem)
    for column in headed:
        disagrees = verdicts[column] + verdicts[main] == 1
        table.reject(column, disagrees, f"contradicts column {quoted(main)}. Correct one of them")
    # Numbers that name no side, under a header such as `Victory`, are an element's.
    plain = ("winner", "result", "outcome")
    outcomes = [c for c in headed if c == main or unread[c].mean() < 0.5 or header_key(c) in plain]
    winner = pd.Index(["A", "B"]).take((verdicts[main] == B_WON).astype(int))
    return pd.Series(winner, table.cells.index), outcomes


def _elements(table: Table, taken: set[str]) -> dict[str, str]:
    """Find the columns of mana among those not `taken`, by the name of each one's element."""
    others = [
        column
        for column in table.columns
        if column not in taken and _BOOKKEEPING.isdisjoint(words(column) or [column])
    ]
    numeric = [column for column in others if table.is_numeric(column)]
    among_numeric = others[others.index(numeric[0]) : others.index(numeric[-1])] if numeric else []
    elements: dict[str, str] = {}
    for column in others:
        # Between two elements, a few numbers show that a column is a third with many bad cells.
        spoilt = (
            column in among_numeric
            and per_row(table.cells[column], is_number).mean() >= _tuning.DAMAGED_ELEMENT_SHARE
        )
        if not (column in numeric or spoilt) or _counts_rows(table, column):
            continue
        if had_no_header(column):
            raise InputError(
                f"{table.source}: {column.strip('()')} holds numbers but has no header. "
                "Head it with its element's name, or remove it."
            )
        name = element_name(table.headers[column])
        if name in elements or name in ("winner", *A_SLOTS, *B_SLOTS):
            raise InputError(f"{table.source} has two columns for {quoted(name)}. Remove one.")
        elements[name] = column
        if len(elements) > _limits.ELEMENTS:
            raise _limits.too_many(table.source, _limits.ELEMENTS, "columns of mana")
    if not elements:
        raise InputError(
            f"{table.source} has no mana strengths. Add a column of numbers for each element. "
            + OTHER_GAME
        )
    return elements


def _counts_rows(table: Table, column: str) -> bool:
    """Whether this is a saved index under another name, such as R's `X`."""
    texts = table.cells[column].cat.categories
    named_so = had_no_header(column) or header_key(column) in ("x", "n", "no", "nr", "number")
    if len(texts) < len(table) or not named_so:
        return False
    return any(set(texts) == set(map(str, range(first, first + len(table)))) for first in (0, 1))


def _strengths(table: Table, column: str) -> pd.Series:
    if (empty := table.cells[column] == "").mean() > 0.5:
        # Skipping would lose most of the log to what is probably a column of remarks.
        row = empty.idxmax()
        raise InputError(
            f"{table.source}, column {quoted(column)}: most cells are empty, as in row {row}. "
            "Fill it in if it is an element; if not, remove it or head it 'notes'."
        )
    strengths = table.numbers(column)
    table.reject(column, strengths < 0, "is negative. A strength is 0 or more")
    return strengths


def _label(texts: pd.Series) -> pd.Series:
    """Give a column of ids or days its type: whole numbers if all are, and otherwise text."""
    if texts.str.fullmatch(r"-?[0-9]{1,18}").all():
        return pd.Series(np.fromiter(map(int, texts.tolist()), np.int64), texts.index)
    numbers = {text: parse_number(text) for text in texts.unique().tolist()}
    for text, number in numbers.items():
        point, comma = readings(text)
        if text and (abs(point - comma) > 0 or not (number.is_integer() and abs(number) < 2**53)):
            return texts.where(texts != "")
    return whole_if_possible(texts.map(numbers))
