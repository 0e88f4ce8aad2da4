"""Rows under the header that are not data: totals, and the header over again."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci.records import _tuning
from manasci.records._cells.names import header_key, name_key
from manasci.records._cells.numbers import parse_number
from manasci.records._tables.table import Table

_THINGS = r"(?:cards?|students?|rows?|records?|people|participants|entries|points|count|deck|class)"
_TOTAL = (
    r"(?:sub ?-?)?totals?|totale|totaal|totalt|gesamt(?:summe|ergebnis)?|insgesamt|summe|somme|"
    r"razem|celkem|összesen|yhteensä|toplam|итого|всего|合计|合計|总计|總計|합계"
)
_AVERAGE = r"averages?|avg|durchschnitt|mittelwert|moyenne|promedio|std\.? ?dev|standard deviation"
# The whole cell must fit, since `Total War` is a card.
_LABEL = re.compile(
    rf"(?:(?:grand|class|course|overall|group|section|deck|\d+) )?(?:{_TOTAL}|{_AVERAGE})"
    rf"(?: (?:(?:number|no\.?) of )?{_THINGS}| g[eé]n[eé]ral| geral| score| mark)?"
    rf"[ :=(]*(?:\d[\d.,]*(?: {_THINGS})?\)?)?"
    rf"|(?:class|course|overall) (?:mean|median)|\d+ {_THINGS}(?: (?:in )?total)?"
    rf"|(?:count|sum|n|number of {_THINGS}) ?[:=] ?\d*"
)
# These are also people's names, so they count only in the rows that close a table.
_DOUBTFUL_LABEL = re.compile(r"(?:sum|suma|summa|soma|count|mean|median|m(?:ax|in)(?:imum)?):?")


def extra_rows(table: Table) -> dict[int, str]:
    """Find the rows that sum up a table or repeat its header.

    A totals row has a label such as `Total` or `Class average` and otherwise only numbers. It
    may also be a last row with no label, whose numbers are the sums of those above.

    Args:
        table: Any table.

    Returns:
        For each such row, in order, its label in `table.cells.index` (its number in the file)
        and what it is: "a totals row" or "a repeated header".

    >>> from manasci.records import as_table
    >>> frame = pd.DataFrame({"name": ["Ada", "Bo", "Total"], "points": [10, 12, 22]})
    >>> extra_rows(as_table(frame))
    {2: 'a totals row'}
    """
    filled, texts, headers, labels = np.zeros((4, len(table)), dtype=np.int16)
    for column, header in table.headers.items():
        cells = table.cells[column].array
        kinds = np.array([_kind(text, header) for text in cells.categories], dtype=bool)
        for tally, kind in zip((filled, texts, headers, labels), kinds.T, strict=False):
            tally += kind[cells.codes]
    reasons = dict.fromkeys(
        np.flatnonzero((labels > 0) & (texts == labels)).tolist(), "a totals row"
    )
    for at in range(len(table) - 1, max(1, len(table) - 6), -1):
        # Just under a sure total, `Max` is no student.
        in_block = bool(labels[max(at - 3, 0) : at].any())
        if at not in reasons and not (texts[at] <= 1 and _sums_up(table, at, texts, in_block)):
            break
        reasons[at] = "a totals row"
    reasons |= dict.fromkeys(np.flatnonzero(2 * headers > filled).tolist(), "a repeated header")
    labels_of_rows = table.cells.index.tolist() if reasons else []
    return {labels_of_rows[at]: reasons[at] for at in sorted(reasons)}


def _kind(text: str, header: str) -> tuple[bool, bool, bool, bool]:
    """Whether a cell is filled, holds words, repeats its header, and labels a total."""
    has_words = any(map(str.isalpha, text))
    if not has_words or len(text) > 200:
        return bool(text), has_words, bool(text) and text == header, False
    repeats = header_key(text) == header_key(header)
    return True, True, repeats, bool(_LABEL.fullmatch(name_key(text)))


def _sums_up(table: Table, at: int, texts: NDArray[np.int16], in_block: bool) -> bool:
    """Whether the row at position `at` sums up the rows above, though it has no sure label.

    `texts` counts the cells with words in each row. `in_block` means that a sure totals row stands
    just above this one.
    """
    row = table.cells.iloc[at]
    label = next((name_key(text) for text in row if any(map(str.isalpha, text))), "")
    if label and not _DOUBTFUL_LABEL.fullmatch(label):
        return False
    usual_texts = np.median(texts[:at])
    if not usual_texts:
        return False
    for column, text in row.items():
        if np.isnan(number := parse_number(text)):
            continue
        cells = table.cells[column].array
        above = pd.Series(np.array([*map(parse_number, cells.categories)])[cells.codes[:at]])
        if above.count() > 1 and number and np.isclose(number, above.sum()):
            return True
        # A student called Max may well have the highest mark, but then has all his other cells.
        summaries = above.agg(["mean", "median", "min", "max", "count"]) if above.count() else []
        is_no_name = label and (usual_texts > 1 or in_block)
        if is_no_name and np.isclose(number, summaries, atol=_tuning.SUMMARY_ROUNDING).any():
            return True
    return False
