"""The columns that the user names with options such as --winner and --ignore."""

from collections.abc import Sequence
from dataclasses import dataclass

from manasci._errors import InputError
from manasci.records._cells.names import header_key
from manasci.records._logs.verdicts import Twins
from manasci.records._tables.table import Table

Columns = str | Sequence[str] | None


@dataclass(frozen=True)
class NamedColumns:
    """The user's options, with each name replaced by the table's own header.

    Attributes:
        ignored: The columns to leave out.
        scores: The one or two columns of scores, if they were named.
        count: The column of games in each row, or the two columns of each side's wins.
        date: The column of dates.
        result: The column that says who won, or who lost.
        names_the_loser: Whether `result` says who lost.
        yes_means: The side that has won where `result` holds yes, as the user typed it.
        lower_wins: Whether the lower score wins.
        free: The table's other columns.
    """

    ignored: list[str]
    scores: list[str]
    count: list[str]
    date: str | None
    result: str | None
    names_the_loser: bool
    yes_means: str | None
    lower_wins: bool
    free: list[str]


def find_named_columns(
    table: Table,
    *,
    ignore: Columns,
    scores: Columns,
    count: Columns,
    date: str | None,
    winner: str | None,
    loser: str | None,
    yes_means: str | None,
    lower_wins: bool,
) -> NamedColumns:
    """Find the columns that the options of `read_games` name, and refuse options that clash."""
    ignored, scored, counted, dated, named = (
        require_columns(table, names) for names in (ignore, scores, count, date, winner or loser)
    )
    if sum(map(bool, (winner, loser, scored, counted[1:]))) > 1 or scored[2:] or counted[2:]:
        raise InputError("Name the result once: by --winner, --loser, --scores A,B or --count A,B.")
    if yes_means and not winner:
        raise InputError("--yes-means needs --winner, to name the column that holds yes and no.")
    if lower_wins and (named or counted[1:]):
        raise InputError("--lower-wins goes with scores. For a column of losers, use --loser.")
    return NamedColumns(
        ignored=ignored,
        scores=scored,
        count=counted,
        date=dated[0] if dated else None,
        result=named[0] if named else None,
        names_the_loser=bool(loser),
        yes_means=yes_means,
        lower_wins=lower_wins,
        free=without(table.columns, ignored, scored, counted, dated, named),
    )


def require_columns(table: Table, names: Columns, twins: Twins | None = None) -> list[str]:
    """Find the columns that a user names. A trait's own name stands for both of its columns."""
    if isinstance(names, str):
        names = [names] if table.find(names) else names.split(",")
    pairs = {header_key(name): pair for pair, name in (twins or {}).items()}
    return [c for name in names or () for c in pairs.get(header_key(name)) or [table.require(name)]]


def without(columns: Sequence[str], *taken: Sequence[str]) -> list[str]:
    """The columns that are in none of the `taken` lists, in their order."""
    gone = set().union(*taken)
    return [column for column in columns if column not in gone]
