"""Reading who won each game.

The user may name the column that says so. Otherwise every plainly headed column is read, and they
must agree. If there is none, the reader stops and suggests the columns that could serve.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from manasci._errors import AmbiguousInputError, InputError
from manasci._text import listed, quoted
from manasci.records import _tuning
from manasci.records._cells.names import name_key, words
from manasci.records._games.named import NamedColumns, without
from manasci.records._games.scores import by_scores, headed_scores, parse_score
from manasci.records._games.sides import Opponents
from manasci.records._games.status import check_statuses, unplayed_rows
from manasci.records._logs import vocabulary as said
from manasci.records._logs.lineups import flags
from manasci.records._logs.side_headers import own_words
from manasci.records._logs.verdicts import (
    A_WON,
    B_WON,
    BLANK,
    DRAWN,
    EITHER,
    UNPLAYED,
    UNREAD,
    Result,
    Scoring,
    plain_words,
    read_labels,
    yes_in,
)
from manasci.records._logs.vocabulary import says, says_only
from manasci.records._logs.winner import is_winner_header
from manasci.records._tables.table import NO_VALUE, Table, per_row

_FILLER = {"ft", "full", "time", "final", "overall", "map", "round", "id", "model", "color"}
_FILLER |= said.MEMBER | {"colour"}


@dataclass(frozen=True)
class Outcome:
    """How each row's game ended.

    Attributes:
        result: Who won. A row that a status marks as not played has the verdict `UNPLAYED`.
        statuses: The columns that say whether a game was played.
        free: The columns that are still unused.
    """

    result: Result
    statuses: list[str]
    free: list[str]

    @property
    def usable(self) -> NDArray:
        """Which rows are a win for one side, or a draw."""
        return self.result.verdicts <= DRAWN


def read_outcome(table: Table, opponents: Opponents, named: NamedColumns) -> Outcome:
    """Read whether each game was played and who won, by the user's columns or by plain headers."""
    lone_columns = without(opponents.free, *opponents.twins)
    statuses = unplayed_rows(table, lone_columns, opponents.lineups.members)
    played = ~np.any([np.zeros(len(table), bool), *statuses.values()], axis=0)
    finder = _ResultFinder(table, opponents, played)
    if named.count[1:]:
        result = Result(named.count, "the games that each side won", np.zeros(len(table), int))
    elif named.scores:
        result = by_scores(table, named.scores, named.lower_wins)
    elif named.result is not None:
        side = named.yes_means
        yes = None if side is None else opponents.sides.named(side, "--yes-means")
        result = finder.named(named.result, yes, loses=named.names_the_loser)
    else:
        result = finder.headed(named.lower_wins)
    check_statuses(table, list(statuses), result, played)
    result = replace(result, verdicts=np.where(played, result.verdicts, UNPLAYED))
    return Outcome(result, list(statuses), without(opponents.free, result.columns, named.count))


class _ResultFinder:
    """Reads a table's free columns as results. Only the `played` rows are checked for agreement."""

    def __init__(self, table: Table, opponents: Opponents, played: NDArray) -> None:
        self._table, self._sides, self._lineups = table, opponents.sides, opponents.lineups
        self._free, self._twins, self._played = opponents.free, opponents.twins, played

    def named(self, column: str, yes: int | None, loses: bool) -> Result:
        """Read the column that the user named, with any plainly headed scores that agree with it.

        `yes` is the side that has won where the column says yes, if the user gave one. `loses`
        means that the column names the loser.
        """
        label = self._sides.labels[yes or 0]
        if yes is None:
            result = self._read(column, loses or says(column, said.LOST))
        else:
            verdicts = read_labels(self._table, column, self._sides, f"{label} wins")
            how = f"{yes_in(self._table, column)} means that {label} wins"
            result = Result([column], how, verdicts, is_flag=True)
        if result.share_read <= 0.5:
            raise self._unclear([column])
        result = self._with_one_hot_columns(result)
        for scores in headed_scores(self._table, self._free, self._twins):
            if (scores.verdicts == result.verdicts)[
                self._played & (result.verdicts <= DRAWN)
            ].all():
                return _joined([result, scores])
        return result

    def headed(self, lower_wins: bool) -> Result:
        """The result by every plainly headed column, which must agree."""
        found = self._headed_winners()
        rest = [c for c in self._free if not any(c in result.columns for result in found)]
        for scores in headed_scores(self._table, rest, self._twins):
            # A player who retires may have won the most sets.
            if not found or scores.scoring is not Scoring.SETS:
                found.append(by_scores(self._table, scores.columns, True) if lower_wins else scores)
        if lower_wins and not any(result.scoring is Scoring.LOWER for result in found):
            raise InputError("--lower-wins needs scores. Name their columns with --scores.")
        if not found:
            raise self._unclear(self._free)
        for pair in combinations(found, 2):
            self._check_agreement(*pair)
        return _joined(found)

    def _headed_winners(self) -> list[Result]:
        """Each result that plain headers give by naming the winner, and not by scores."""
        labels = self._sides.labels
        found = [
            Result([], "the sides' own headers", np.full(len(self._table), side))
            for side, (own, other) in enumerate([labels, labels[::-1]])
            if says(own, said.WON | {"w"}) and says(other, said.LOST | {"l"})
        ]
        for column in filter(self._is_plain, self._free):
            if not any(column in result.columns for result in found):
                result = self._read(column, says(column, said.LOST))
                found += [self._with_one_hot_columns(result)] if result.share_read > 0.5 else []
        if self._tie_flags():  # As in `home`, `draw` and `away`.
            bare = (column for (column, _), name in self._twins.items() if not name)
            found += [
                self._with_one_hot_columns(self._as_wins(c)) for c in bare if self._is_flag(c)
            ]
        return found

    def _is_plain(self, column: str) -> bool:
        header = plain_words(column, self._sides)
        return is_winner_header(header, own_words(self._sides.labels)) or says_only(
            header, said.OUTCOME | {"ftr", "res"}, _FILLER
        )

    def _check_agreement(self, one: Result, other: Result) -> None:
        """Ask the user which result decides, if the two differ about any game."""
        differ = self._played & (one.verdicts != other.verdicts)
        differ &= (one.verdicts <= DRAWN) & (other.verdicts <= DRAWN)
        for drawn, rest in ((one, other), (other, one)):
            # Equal scores are a draw, and a draw is no win for the side in a flag's header.
            if rest.is_flag or (drawn.is_score and not rest.is_score):
                differ &= drawn.verdicts != DRAWN
        if not differ.any():
            return
        names = [listed(result.columns) or result.how for result in (one, other)]
        choices = {}
        for name, result, rival in zip(names, (one, other), (other, one), strict=True):
            if result.is_score:
                choices[f"{name} decide"] = ["--scores", ",".join(result.columns)]
            elif result.columns:
                choices[f"{name} decides"] = ["--winner", result.columns[0]]
            else:
                choices[f"{name} decide"] = [w for c in rival.columns for w in ("--ignore", c)]
        raise AmbiguousInputError(
            f"In {self._table.source}, the result by {names[0]} contradicts that by {names[1]} in "
            f"row {self._table.cells.index[differ.argmax()]} ({differ.sum():,} in all).",
            dict(reversed(choices.items())),
        )

    def _unclear(self, columns: Sequence[str]) -> InputError:
        """The refusal, with each way in which one of these columns could give the result."""
        table, labels = self._table, self._sides.labels
        choices = self._choices_of_winner(columns) | self._choices_of_scores(columns)
        cause = f"Nothing in {table.source} plainly says whether {' or '.join(labels)} won."
        for column in [column for column in columns if self._is_plain(column)][:1]:
            cause += (
                f" {quoted(column)} holds {listed(table.cells[column].value_counts().index, 3)}."
            )
        if choices:
            return AmbiguousInputError(cause, dict(list(choices.items())[:8]))
        return InputError(
            f"{cause} It takes a column of the winners' labels or names, as --winner, or two "
            f"columns of scores, as --scores. Those tried were {listed(columns, 14) or 'none'}."
        )

    def _choices_of_winner(self, columns: Sequence[str]) -> dict[str, list[str]]:
        """Each way in which one column could say who won, with the flags that choose it."""
        table, labels, choices = self._table, self._sides.labels, {}
        for column in sorted(columns, key=lambda column: not says(column, said.OUTCOME))[:100]:
            if says(column, {"neutral"}):
                continue
            name = quoted(column)
            as_flag = read_labels(table, column, self._sides, f"{labels[0]} wins")
            if self._read(column, False).share_read > _tuning.SUGGESTED_READ_SHARE:
                choices[f"{name} names the winner"] = ["--winner", column]
                choices[f"{name} names the loser"] = ["--loser", column]
            elif {A_WON, B_WON} <= set(as_flag) and np.mean(
                as_flag == UNREAD
            ) < _tuning.SUGGESTED_UNREAD_SHARE:
                for side in labels[::-1]:
                    meaning = f"{yes_in(table, column)} under {name} means {quoted(f'{side} wins')}"
                    choices[meaning] = ["--winner", column, "--yes-means", side]
        return choices

    def _choices_of_scores(self, columns: Sequence[str]) -> dict[str, list[str]]:
        """Each way in which two columns of numbers could decide, with the flags that choose it."""
        table, choices = self._table, {}
        for pair, name in self._twins.items():
            if not set(pair).isdisjoint(columns) and all(map(self._holds_scores, pair)):
                both = ",".join(pair)
                choices[f"the higher of {listed(pair)} wins"] = ["--scores", both]
                if says(name, said.WON):
                    choices[f"{listed(pair)} count the games that each won"] = ["--count", both]
                else:
                    choices[f"the lower of {listed(pair)} wins"] = [
                        "--scores",
                        both,
                        "--lower-wins",
                    ]
        lone = [
            c for c in columns if table.is_numeric(c) and says_only(c, said.OUTCOME | {"losses"})
        ]
        if len(lone) == 2:
            choices[f"{listed(lone)} count the games that each won"] = ["--count", ",".join(lone)]
        return choices

    def _read(self, column: str, loses: bool) -> Result:
        """A column as the sides' labels or as names, whichever reads more rows."""
        table = self._table
        by_label = read_labels(table, column, self._sides)
        if loses and not says(column, said.LOST):
            by_label = np.where(by_label < DRAWN, 1 - by_label, by_label)
        is_flag = says(plain_words(column, self._sides), {*own_words(self._sides.labels)})
        found = [Result([column], "a side's result", by_label, is_flag=is_flag)]

        def number_in(column: str, numbers: dict[str, int]) -> NDArray:
            return per_row(table.cells[column], lambda t: numbers.get(name_key(t), -1), int)

        def by_name(how: str, in_a: NDArray, in_b: NDArray) -> None:
            others = np.where(by_label < DRAWN, UNREAD, by_label)
            meanings = [EITHER, B_WON, A_WON] if loses else [EITHER, A_WON, B_WON]
            found.append(
                Result([column], how, np.select([in_a & in_b, in_a, in_b], meanings, others))
            )

        number = {name_key(m): at for at, m in enumerate(self._lineups.members)}
        if self._sides.form == "attributes":
            number = {key.partition(": ")[2]: at for key, at in number.items()}
        member = number_in(column, number | {"": -1})
        if (member >= 0).any():
            rows, both = np.arange(len(member)), (self._lineups.a, self._lineups.b)
            by_name("a member's name", *((s[rows, member] > 0) & (member >= 0) for s in both))
        for pair, name in self._twins.items():  # As where members are players, and a club wins.
            if column not in pair and (says(name, said.MEMBER) or not table.is_numeric(pair[0])):
                keys = set(map(name_key, table.cells[column].cat.categories)) - {""}
                number = {key: at for at, key in enumerate(keys)}
                named = number_in(column, number)
                same = ((number_in(twin, number) == named) & (named >= 0) for twin in pair)
                by_name(f"a name from {listed(pair)}", *same)
        return max(found, key=lambda result: (result.verdicts < BLANK).sum())

    def _as_wins(self, column: str) -> Result:
        """A column in which yes is a win for the side in its header."""
        header = column if says(column, said.OUTCOME) else f"{column} wins"
        verdicts = read_labels(self._table, column, self._sides, header)
        return Result([column], "a side's result", verdicts, is_flag=True)

    def _holds_scores(self, column: str) -> bool:
        is_read = ~np.isnan(per_row(self._table.cells[column], parse_score))
        return self._table.is_numeric(column) or bool(is_read.mean() > 0.5)

    def _is_flag(self, column: str) -> bool:
        return flags(self._table.cells[column]) is not None

    def _tie_flags(self) -> list[str]:
        """The columns of yes and no that are headed as draws."""
        headed = (c for c in self._free if says(c, said.TIE) or words(c)[1:] == ["d"])
        about = said.TIE | said.OUTCOME | {"is", "d", "ftr"}
        return [c for c in headed if about.issuperset(words(c)) and self._is_flag(c)]

    def _tie_names(self) -> dict[str, NDArray]:
        """Find the draws in any `Tie` column that names the team which the winner tied with.

        The answer gives the drawn rows for each such column.
        """
        number = {name_key(member): at for at, member in enumerate(self._lineups.members)}
        found = {}
        for column in (c for c in self._free if says_only(c, said.TIE, said.MEMBER | {"with"})):
            member = per_row(self._table.cells[column], lambda t: number.get(name_key(t), -1), int)
            filled = per_row(self._table.cells[column], lambda t: t.lower() not in NO_VALUE, bool)
            if filled.any() and (member[filled] >= 0).all():
                plays = (self._lineups.a + self._lineups.b)[np.flatnonzero(filled), member[filled]]
                if (plays > 0).all():
                    found[column] = filled
        return found

    def _with_one_hot_columns(self, result: Result) -> Result:
        """Add the draws that other columns show.

        A game is drawn if a `Tie` column says so. It is also drawn if each side has a column for
        its wins, and both or neither say yes.
        """
        columns, verdicts = list(result.columns), result.verdicts.copy()
        for pair in self._twins:
            if columns[0] in pair:
                columns.append(pair[columns[0] == pair[0]])
                other = self._as_wins(columns[1]).verdicts
                verdicts[(verdicts < DRAWN) & (other == 1 - verdicts)] = DRAWN
        ties = {column: flags(self._table.cells[column]) == 1 for column in self._tie_flags()}
        for column, is_tie in (ties | self._tie_names()).items():
            verdicts[is_tie] = DRAWN
            columns.append(column)
        return replace(result, columns=columns, verdicts=verdicts)


def _joined(results: Sequence[Result]) -> Result:
    """One result from several that agree. Each fills the blanks of those before it."""
    verdicts, scores = results[0].verdicts, None
    for result in results:
        is_drawn = (result.verdicts == DRAWN) & (verdicts <= EITHER)
        verdicts = np.where((verdicts == BLANK) | is_drawn, result.verdicts, verdicts)
        if scores is None and result.scores is not None:
            # Where the loser's number never varies, it is a flag or the health that is left.
            losing = result.scores[result.verdicts < DRAWN].min(axis=1)
            scores = result.scores if len(np.unique(losing)) > 1 else None
    columns = list(dict.fromkeys(column for result in results for column in result.columns))
    return Result(columns, results[0].how, verdicts, scores, scoring=results[0].scoring)
