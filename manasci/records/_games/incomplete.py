"""Rejecting the rows that lack a result or a line-up."""

import numpy as np
from numpy.typing import NDArray

from manasci._text import listed
from manasci.records import _limits, _tuning
from manasci.records._games.sides import Opponents
from manasci.records._logs.verdicts import BLANK, EITHER, UNPLAYED, Result
from manasci.records._tables.table import Table


def reject_incomplete_rows(
    table: Table, opponents: Opponents, result: Result, order: NDArray
) -> None:
    """Pass each played game that lacks a result or a line-up to `Table.reject`.

    `order` gives the positions of the rows, oldest first.
    """
    _reject_unread_results(table, opponents.sides.labels, result, order)
    _reject_bad_lineups(table, opponents, played=result.verdicts <= EITHER)


def _reject_unread_results(
    table: Table, labels: tuple[str, str], result: Result, order: NDArray
) -> None:
    verdicts = result.verdicts
    # A blank score is a game that was not played. A blank winner could also be a draw or a slip,
    # so it is taken for an unplayed game only if no later game has a result.
    unplayed = verdicts == BLANK
    if result.scores is None and not result.is_score:
        no_result = unplayed | (verdicts == UNPLAYED)
        unplayed[order] &= np.logical_and.accumulate(no_result[order][::-1])[::-1]
    if result.columns:
        problem = "is not {} or {}, a member of one, or a draw".format(*labels)
        column: str | None = result.columns[0]
        if result.is_score:
            column = None
            problem = f"does not give both sides' scores under {listed(result.columns)}"
        unread = (verdicts >= BLANK) & ~unplayed
        table.reject(column, unread, f"{problem}. Correct it or remove the row")


def _reject_bad_lineups(table: Table, opponents: Opponents, played: NDArray) -> None:
    sides, lineups = opponents.sides, opponents.lineups
    for label, side in zip(sides.labels, (lineups.a, lineups.b), strict=True):
        size = side.sum(axis=1)
        # Where the counts' total varies, an empty side is only the smallest of armies.
        if sides.columns and (
            sides.form != "counts" or (size == np.median(size)).mean() > _tuning.FIXED_SIZE_SHARE
        ):
            empty = played & (size == 0)
            table.reject(None, empty, f"has no line-up for {label}. Fill it in or remove the row")
        too_many = f"has more than {_limits.LARGEST_LINEUP} members for {label}, which is the limit"
        table.reject(None, size > _limits.LARGEST_LINEUP, too_many)
