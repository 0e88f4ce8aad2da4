"""Which of a log's other columns must be left out, and why. Each reason completes "it ..."."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from manasci.records import _limits
from manasci.records import _vocabulary as said
from manasci.records._features import Column, too_much_context
from manasci.records._table import Table
from manasci.records._verdicts import DRAWN, Result, Twins
from manasci.records._vocabulary import says

LEAK = "gives away the outcome"
DATE = "is a date or a time"
BY_HEADER = "seems by its header to be known only after the game"
BY_VALUES = "looks like a statistic of the game itself"
ODDS = "holds betting odds, which already allow for who is playing"
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}(?!\d)|\d\d?:\d\d|.*\w+ \w+,? (19|20)\d\d\b")


def read_columns(
    table: Table,
    as_result: Callable[[str], Result],
    free: list[str],
    twins: Twins,
    verdicts: NDArray,
    vouched: list[str],
) -> tuple[list[Column], dict[str, str]]:
    """The columns that may be traits or context, and the reason for leaving out each other."""
    pairs = {column: pair for pair in twins if set(pair) <= set(free) for column in pair}
    columns = []
    left_out: dict[str, str] = {}
    for headers in dict.fromkeys(pairs.get(column, (column,)) for column in free):
        name = twins.get((headers[0], headers[-1])) or headers[0]
        reason = _reason_from_text(table, name, headers[0])
        if not reason and len(headers) == 1 and not table.is_numeric(name):
            reason = _names_a_side(as_result(name), verdicts)
        if reason == LEAK or (reason and set(vouched).isdisjoint(headers)):
            left_out |= dict.fromkeys(headers, reason)
        else:
            columns.append(Column.read(table, name, headers))
        if len(columns) > _limits.CONTEXT_COLUMNS:
            raise too_much_context(table.source)
    return columns, left_out


def _names_a_side(column: Result, verdicts: NDArray) -> str | None:
    """Why to leave out a column such as the half-time leader, or the winners' best player."""
    clear = (column.verdicts < DRAWN) & (verdicts < DRAWN)
    if clear.mean() < 0.3:
        return None
    named, won = column.verdicts[clear], verdicts[clear]
    if min(named.mean(), 1 - named.mean()) < 0.02:
        return "mostly repeats a side's name" if column.how == "a member's name" else None
    link = abs(np.corrcoef(named, won)[0, 1]) if np.ptp(won) else 0
    return LEAK if link > 0.88 else BY_VALUES if link > 0.4 else None


def _reason_from_text(table: Table, name: str, header: str) -> str | None:
    """Why a column is plainly not context, before its cells are read as numbers or names."""
    distinct = table.cells[header].cat.categories
    texts = [text[:40] for text in distinct[:200] if text]
    many = len(distinct) > min(_limits.CATEGORIES, len(table) / 20)
    if says(name, said.NOTE):
        return "holds notes"
    if many and says(name, said.ID - {"seed"} if name != header else said.ID):
        return "is an id"
    if 2 * sum(bool(_DATE.match(text)) for text in texts) > len(texts):
        return DATE
    if says(name, said.TIME) and len(texts) > 24 and not says(name, said.BEFOREHAND):
        return DATE
    if says(name, said.ODDS | ({"spread"} if name == header else {"prob", "probability"})):
        return ODDS
    if says(name, said.AFTERWARDS) or (says(name, {"first"}) and says(name, said.FIRST_TO)):
        return BY_HEADER
    if says(f"{name} {name.lower()}", said.STATISTIC) and not says(name, said.BEFOREHAND):
        return BY_HEADER
    if table.is_numeric(header):
        return "is an id" if many and all(t.isdecimal() and len(t) > 8 for t in texts) else None
    if len(distinct) > max(_limits.CATEGORIES, min(len(table) / 10, 2_000)):
        return "is an id or free text"
    return None


def reasons_from_values(
    columns: Sequence[Column],
    result: NDArray[np.floating],
    who: NDArray[np.integer] | None,
    *,
    scores: NDArray[np.floating] | None,
    vouched: Collection[str],
    are_attributes: bool,
    has_statistics: bool,
) -> dict[tuple[str, ...], str]:
    """The reason for leaving out each column that has one, by its headers.

    `who` is each side's member, in a log of one against one. `has_statistics` says that the
    headers have shown some statistics of the games, which makes others likely.
    """
    decided = np.flatnonzero(result != 0.5)
    rows = decided[:: -(-len(decided) // 5_000)]
    won = result[rows] == 1
    paired = [c for c in columns if len(c.headers) == 2]
    steady = {c.headers for c in paired if is_steady(c.values, who, is_text=bool(c.names))}
    # Beside kills and gold, a level is the one that was reached by the end.
    known = said.BEFOREHAND - {"level"} if has_statistics else said.BEFOREHAND
    beforehand = steady | {c.headers for c in columns if says(c.name, known | said.CONDITIONS)}
    if are_attributes and not has_statistics:
        beforehand |= {trait.headers for trait in paired}
    unknown = [c for c in columns if c.headers not in beforehand and c.names is None]
    reasons = dict.fromkeys(_statistics(unknown, result, who, has_statistics), BY_VALUES)
    ratings = [column for column in paired if column.headers in beforehand and not column.names]
    reasons |= {column.headers: BY_VALUES for column in _updated_ratings(ratings, rows, won)}
    reasons |= dict.fromkeys(_odds([c for c in columns if c.headers not in steady]), ODDS)
    for column in columns:
        if column.names is None and (reason := _only_counts(column)):
            reasons[column.headers] = reason
        if scores is not None and column.names is None and _is_made_of(scores, column.values[:, 0]):
            reasons[column.headers] = BY_VALUES
        if column.names and column.headers in steady and who is not None:
            # With few games for each member, what members have in common is worth keeping.
            is_useful = who.size < 30 * len(np.unique(who)) and len(column.names) <= 20
            if not is_useful:
                reasons[column.headers] = "only describes the member, whose own record covers it"
        elif column.names and who is not None and _goes_with_one_side(column, who):
            reasons[column.headers] = "only describes one side's member, as a home ground does"
    reasons = {headers: why for headers, why in reasons.items() if set(vouched).isdisjoint(headers)}

    for column in columns:
        if len(np.unique(column.values[~np.isnan(column.values)])) < 2:
            reasons[column.headers] = "never changes"
        elif any(_gives_away(v, column.names is None, won) for v in column.values[rows].T):
            reasons[column.headers] = LEAK
    doubtful = [column for column in unknown if reasons.get(column.headers) != LEAK]
    return reasons | dict.fromkeys(_leaking_pairs(doubtful, rows, won), LEAK)


def _is_made_of(scores: NDArray, values: NDArray) -> bool:
    a, b = scores.T
    is_format = len(np.unique(values)) < 5  # The number of boards in a match is fixed beforehand.
    return not is_format and any((values == made).mean() > 0.95 for made in (a + b, abs(a - b)))


def _correlation(first: NDArray, second: NDArray) -> float:
    known = ~np.isnan(first + second)
    if known.sum() < 20 or not (np.ptp(first[known]) and np.ptp(second[known])):
        return 0.0
    return float(np.corrcoef(first[known], second[known])[0, 1])


def is_steady(trait: NDArray, who: NDArray[np.integer] | None, *, is_text: bool) -> bool:
    """Whether a member's value carries over from game to game, as a rating does."""
    if who is None:
        return False
    order = np.argsort(who.ravel(), kind="stable")
    members, values = who.ravel()[order], trait.ravel()[order]
    again = members[1:] == members[:-1]
    before, after = values[:-1][again], values[1:][again]
    if is_text:
        return bool(again.any() and (before == after).mean() > 0.95)
    return _correlation(before, after) > 0.8


def _goes_with_one_side(column: Column, who: NDArray[np.integer]) -> bool:
    values = pd.Series(column.values[:, 0])
    if column.headers[1:] or values.value_counts().max() > 0.8 * len(values):
        return False
    usual = (values.groupby(side).value_counts().groupby(level=0).max() for side in who.T)
    return any(times.mean() > 5 and times.sum() > 0.95 * len(values) for times in usual)


def _statistics(
    columns: Sequence[Column], result: NDArray, who: NDArray | None, has_statistics: bool
) -> list[tuple[str, ...]]:
    """Numbers that are new in each game and pile up around a typical value, as shots do.

    A setting that someone chose or dealt is spread evenly instead. It takes one pair that
    follows the result, or two lone columns, to put the others under suspicion.
    """
    suspects, signs = [], 0
    for column in columns:
        values = pd.Series(column.values.ravel()).dropna()
        is_trait, is_flag = len(column.headers) == 2, values.nunique() <= 2
        lead = column.values[:, 0] - column.values[:, 1] if is_trait else column.values[:, 0]
        link = abs(_correlation(lead, result))
        is_even = not is_flag and values.kurt() < -0.95 and abs(values.skew()) < 0.3
        is_whole = (values % 1 == 0).all()
        is_tally = is_whole and 0.5 * values.mean() < values.var() < 4 * values.mean() < 400
        # In a log that one team keeps, its shots have no twin.
        is_sided = is_trait or (is_tally and not is_flag and who is not None)
        follows = link > (3 / np.sqrt(len(result)) if is_sided else 0.3)
        if not is_even and (follows or (is_trait and is_whole)):
            suspects.append(column.headers)
            if is_sided and follows and not is_flag and (is_tally or who is not None):
                signs += len(column.headers)
    return suspects if has_statistics or signs > 1 else []


def _odds(columns: Sequence[Column]) -> list[tuple[str, ...]]:
    """The first pair whose inverses add up as chances do, and the abbreviations that follow it."""
    found: list[tuple[str, ...]] = []
    for column in (column for column in columns if column.names is None):
        values = column.values[(column.values >= 1).all(axis=1)]
        if found and not re.search(r"[a-z]{4}", column.name):
            found.append(column.headers)
        elif len(column.headers) == 2 and len(values) > 20 and (values % 1).any():
            total = np.median((1 / values).sum(axis=1))
            if 0.6 < total < 1.2 and _correlation(*(1 / values).T) < -0.85:
                found.append(column.headers)
    return found


def _only_counts(column: Column) -> str | None:
    values = pd.Series(column.values[:, 0])
    in_order = values.is_monotonic_increasing or values.is_monotonic_decreasing
    if values.nunique() > 24 and (values.dropna() % 1 == 0).all():
        if values.nunique() > 0.98 * len(values) and np.ptp(values) < 3 * len(values):
            return "is an id"
        if in_order:
            return "only counts through the log"
    return DATE if in_order and says(column.name, said.TIME) else None


def _gives_away(values: NDArray, is_number: bool, won: NDArray[np.bool_]) -> bool:
    """Whether one column all but settles who won, in all games or in a clear share of them."""
    values = np.nan_to_num(values, nan=-1e18)
    if is_number and len(np.unique(values)) > 20:
        edges = np.quantile(values, np.linspace(0, 1, min(40, len(won) // 8 + 2)))
        values = np.searchsorted(np.r_[edges[edges < 0], 0, edges[edges > 0]], values)
    bins = np.unique(values, return_inverse=True)[1]
    tally = np.column_stack([np.bincount(bins, won), np.bincount(bins, ~won)])
    tally = tally[tally.sum(axis=1) >= 5]
    wrong = tally.min(axis=1).sum() + (len(won) - tally.sum()) / 2
    if wrong < 0.12 * min(won.sum(), (~won).sum()):
        return True
    # A strong number, such as a rating, also settles the games at its extremes.
    certain = tally[(tally.min(axis=1) == 0) & (tally.max(axis=1) >= 30)].sum(axis=0)
    return bool(certain.sum() > 0.8 * len(won) if is_number else certain.min() > 0.02 * len(won))


def _leaking_pairs(columns: Sequence[Column], rows: NDArray, won: NDArray) -> set[tuple[str, ...]]:
    """Columns such as two scores, of which the larger names the winner."""
    numbers = [(c.headers, values) for c in columns for values in c.values[rows].T]
    pairs = combinations(numbers, 2)
    return {h for (a, one), (b, other) in pairs if _settles(one - other, won) for h in (a, b)}


def _updated_ratings(ratings: Sequence[Column], rows: NDArray, won: NDArray) -> list[Column]:
    """Of two ratings whose gap names the winner, the one that is from after the game.

    It follows the result more closely. If the other hardly follows it, that is no guide: both go.
    """

    def link(rating: Column) -> float:
        return abs(_correlation(rating.values[rows] @ [1, -1], won.astype(float)))

    found: list[Column] = []
    for pair in combinations(ratings, 2):
        if _settles(pair[0].values[rows, 0] - pair[1].values[rows, 0], won):
            before, after = sorted(pair, key=link)
            found += [after] if link(before) > 3 / np.sqrt(len(won)) else pair
    return found


def _settles(gap: NDArray, won: NDArray) -> bool:
    """Whether the sign of a gap all but names the winner."""
    agreement = np.sign(gap) * np.where(won, 1, -1)
    right, wrong = (agreement > 0).mean(), (agreement < 0).mean()
    return right + wrong > 0.7 and min(right, wrong) < 0.12 * min(won.mean(), 1 - won.mean())
