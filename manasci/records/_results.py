"""Finding the columns that say who won each game."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.records import _vocabulary as said
from manasci.records._lineups import Lineups, Sides, flags
from manasci.records._names import name_key, words
from manasci.records._scores import by_deciding_scores, by_scores, score_columns, with_scores
from manasci.records._side_headers import own_words
from manasci.records._table import Table, per_row
from manasci.records._verdicts import (
    A_WON,
    B_WON,
    BLANK,
    DRAWN,
    EITHER,
    UNREAD,
    Result,
    Twins,
    plain_words,
    read_labels,
)
from manasci.records._vocabulary import says
from manasci.records._winner import is_winner_header


def winning_side(sides: Sides) -> int | None:
    """Which side always wins, in a log whose sides are headed `Winner` and `Loser`, or W and L."""
    for side, (own, other) in enumerate([sides.labels, sides.labels[::-1]]):
        if says(own, said.WON | {"w"}) and says(other, said.LOST | {"l"}):
            return side
    return None


class ResultFinder:
    """Tries the `free` columns of a table as the result of its games."""

    def __init__(
        self, table: Table, sides: Sides, lineups: Lineups, free: Sequence[str], twins: Twins
    ) -> None:
        self._table, self._sides, self._lineups = table, sides, lineups
        self._free, self._twins = free, twins

    def find(self, winner: str | None, yes: int | None, scores: Sequence[str]) -> Result:
        """The result as the user names it, or else under the likeliest headers."""
        candidates = score_columns(self._table, self._free, self._twins)
        if winner and yes is None and self.read(winner).share_read < 0.9:
            scores = next((pair for pair in candidates if winner in pair and pair[1:]), ())
        if scores:
            return by_scores(self._table, scores)
        if winner:
            result = self._with_one_hot_columns(self._named(winner, yes))
        elif (side := winning_side(self._sides)) is not None:
            result = Result([], "the sides' own headers", np.full(len(self._table), side))
        elif headed := self._headed():
            result = self._with_one_hot_columns(headed)
        else:
            return by_deciding_scores(self._table, candidates) or self._unheaded()
        joined = (with_scores(result, by_scores(self._table, columns)) for columns in candidates)
        return next(filter(None, joined), result)

    def read(self, column: str) -> Result:
        """A column as a result, in whichever way reads the most rows."""
        by_label = read_labels(self._table, column, self._sides)
        found = [Result([column], "a side's result", by_label)]
        keys = sorted(set(map(name_key, self._table.cells[column].cat.categories)) - {""})

        def number_in(column: str, numbers: dict[str, int]) -> NDArray:
            return per_row(self._table.cells[column], lambda t: numbers.get(name_key(t), -1), int)

        def by_name(how: str, in_a: NDArray, in_b: NDArray) -> None:
            if says(column, said.LOST):
                in_a, in_b = in_b, in_a
            others = np.where(by_label < DRAWN, UNREAD, by_label)
            verdicts = np.select([in_a & in_b, in_a, in_b], [EITHER, A_WON, B_WON], others)
            found.append(Result([column], how, verdicts))

        number = {name_key(m): at for at, m in enumerate(self._lineups.members)}
        if self._sides.form == "attributes":
            number = {key.partition(": ")[2]: at for key, at in number.items()}
        member = number_in(column, number | {"": -1})
        if (member >= 0).any():
            rows, both = np.arange(len(member)), (self._lineups.a, self._lineups.b)
            by_name("a member's name", *((s[rows, member] > 0) & (member >= 0) for s in both))
        number = {key: at for at, key in enumerate(keys)}
        named = number_in(column, number)
        for pair in self._twins:
            is_amount = all(map(self._table.is_numeric, pair))
            if column not in pair and (says(pair[0], said.ID | said.MEMBER) or not is_amount):
                same = ((number_in(twin, number) == named) & (named >= 0) for twin in pair)
                by_name(f"a name from {listed(pair)}", *same)
        return max(found, key=lambda result: (result.verdicts < BLANK).sum())

    def _as_wins(self, column: str) -> Result:
        """A column in which yes is a win for the side in its header."""
        header = column if says(column, said.OUTCOME) else f"{column} wins"
        verdicts = read_labels(self._table, column, self._sides, header)
        return Result([column], "a side's result", verdicts)

    def _is_flag(self, column: str) -> bool:
        return flags(self._table.cells[column]) is not None

    def _named(self, column: str, yes: int | None) -> Result:
        result = self.read(column)
        if yes is None and result.share_read > 0.9:
            return result
        label = self._sides.labels[yes or 0]
        header = f"{label} {'lost' if yes is None and says(column, said.LOST) else 'wins'}"
        verdicts = read_labels(self._table, column, self._sides, header)
        answers = Result([column], f"yes or 1 means {quoted(header)}", verdicts)
        if answers.share_read > max(0.9, result.share_read) or yes is not None:
            doubt = (
                f"{quoted(column)} does not say whose result it is, so yes or 1 was taken to mean "
                f"{quoted(header)}. If that is wrong, so is all the advice: use --yes-means."
            )
            return replace(answers, warning=doubt if yes is None else "")
        if result.share_read > 0.5:
            return result
        if (scored := by_scores(self._table, [column])).share_read > 0.5:
            return scored
        raise self._unreadable(column)

    def _headed(self) -> Result | None:
        def merit(result: Result) -> tuple[bool, float, bool]:
            # `Winner` is better than `Toss winner`, and than `Loser`.
            header = plain_words(result.columns[0], self._sides)
            is_plain = is_winner_header(header, own_words(self._sides.labels))
            is_whole = is_plain or not says(header, said.PART | {"toss", "first", "set"})
            settled = round(np.mean(result.verdicts <= DRAWN), 1)
            return is_whole, settled + is_plain / 4, not says(header, said.LOST)

        found = [
            self.read(column)
            for column in self._free
            if says(column, said.OUTCOME | {"ftr", "res"})
        ]
        if self._tie_flags():  # As in `home`, `draw` and `away`.
            bare = (column for (column, _), name in self._twins.items() if not name)
            found += [self._as_wins(column) for column in bare if self._is_flag(column)]
        best = max((r for r in found if r.share_read > 0.5), key=merit, default=None)
        return self._with_contradiction(best, found) if best else None

    def _with_contradiction(self, best: Result, found: Sequence[Result]) -> Result:
        """The result, with a warning if another column names the other side in a few games."""
        # One-hot twins both hold 0 in a draw.
        twins = [column for pair in self._twins if best.columns[0] in pair for column in pair]
        for other in (result for result in found if result.columns[0] not in twins):
            # A column that differs in many games is about something else, such as the toss.
            differ = np.flatnonzero(other.verdicts + best.verdicts == A_WON + B_WON)
            if 0 < len(differ) < 0.05 * (other.verdicts < DRAWN).sum():
                doubt = (
                    f"{listed(other.columns)} contradicts {listed(best.columns)} in row "
                    f"{self._table.cells.index[differ[0]]} ({len(differ):,} in all). "
                    "The second was believed; --winner chooses."
                )
                return replace(best, warning=doubt)
        return best

    def _unheaded(self) -> Result:
        if headed := [column for column in self._free if says(column, said.OUTCOME)]:
            raise self._unreadable(headed[0])
        found = [self.read(c) for c in self._free if not self._table.is_numeric(c)]
        found = [r for r in found if r.share_read > 0.95 and (r.verdicts < DRAWN).mean() > 0.2]
        if len(found) != 1:
            raise InputError(
                f"Cannot tell which column of {self._table.source} says whether "
                f"{' or '.join(self._sides.labels)} won. Name it with --winner, or use --scores."
            )
        return self.find(found[0].columns[0], None, ())

    def _unreadable(self, column: str) -> InputError:
        a, b = self._sides.labels
        values = listed(self._table.cells[column].value_counts().index, 3)
        return InputError(
            f"{self._table.source}, column {quoted(column)}: {values} do not say whether {a} or "
            f"{b} won. Use a side's label or a member's name. If 1 or yes means "
            f"{quoted(a + ' wins')}, add --winner {quoted(column)} --yes-means {quoted(a)}."
        )

    def _tie_flags(self) -> list[str]:
        headed = (c for c in self._free if says(c, said.TIE) or words(c)[1:] == ["d"])
        about = said.TIE | said.OUTCOME | {"is", "d", "ftr"}
        return [c for c in headed if about.issuperset(words(c)) and self._is_flag(c)]

    def _with_one_hot_columns(self, result: Result) -> Result:
        """A game is drawn if a `Tie` column says so, or if both or neither of the sides won."""
        columns, verdicts = list(result.columns), result.verdicts.copy()
        for pair in self._twins:
            if columns[0] in pair:
                columns.append(pair[columns[0] == pair[0]])
                other = self._as_wins(columns[1]).verdicts
                verdicts[(verdicts < DRAWN) & (other == 1 - verdicts)] = DRAWN
        for column in self._tie_flags():
            verdicts[flags(self._table.cells[column]) == 1] = DRAWN
            columns.append(column)
        return replace(result, columns=columns, verdicts=verdicts)
