"""The figures that answer a request: ranked line-ups, and the chances of listed games."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from manasci._doubts import Doubt
from manasci._numbers import Array
from manasci.advice._answering.forecaster import Forecaster
from manasci.advice._answering.reach import across_groups, can_swap, far_from_the_log
from manasci.advice._answering.shortlist import Shortlist
from manasci.advice._asking.coming_game import listed_games
from manasci.advice._asking.lineups import Lineup
from manasci.advice._asking.question import Question
from manasci.advice._asking.request import Request
from manasci.advice._fitting.preparation import PreparedLog
from manasci.blackbox import Games

_MOST_TIES = 10


@dataclass(frozen=True)
class RankedLineups:
    """The shortlist in order. The *pick* is the first line-up.

    Attributes:
        question: What was asked.
        shortlist: What the search found.
        table: A row for each line-up, best first, as in `Advice.lineups`.
        picks: As in `Advice`.
        optimism: As in `Advice`.
        pick: The pick's members.
        game: The pick's game against the opponent.
        tied: The rows of the pick and of the line-ups that may be as good.
        other_seat: The pick's figures if it played from the other seat, where the seat matters.
        far: The ways in which the pick's game is far outside the log.
    """

    question: Question
    shortlist: Shortlist
    table: pd.DataFrame
    picks: pd.DataFrame
    optimism: pd.DataFrame
    pick: Lineup
    game: Games
    tied: pd.DataFrame
    other_seat: pd.Series | None
    far: list[Doubt]


@dataclass(frozen=True)
class ScoredGames:
    """The games that the user listed.

    Attributes:
        games: The games, as numbers.
        table: A row of figures for each, as in `Advice.options`.
        cells: The user's own cells for each.
        far: The ways in which some of them are far outside the log.
        across_groups: Which of them are between members of groups that never meet in the log.
    """

    games: Games
    table: pd.DataFrame
    cells: pd.DataFrame
    far: list[Doubt]
    across_groups: Array


def rank_lineups(
    found: Shortlist, question: Question, prepared: PreparedLog, forecaster: Forecaster
) -> RankedLineups:
    """Forecast each line-up of the shortlist with its interval, and put them in order."""
    log, side = prepared.log, question.side
    table = forecaster.table(found.games, side)
    table.loc[far_from_the_log(log, found.games)[0], ["low", "high"]] = 0.0, 1.0
    table.insert(0, "members", found.members)
    table["times_seen"] = found.times_seen
    table = table.sort_values("win_probability", ascending=False, kind="stable")
    leaders = table.index[:_MOST_TIES].to_numpy()
    table.index = pd.RangeIndex(1, len(table) + 1, name="rank")

    best = forecaster.advisers[0]
    advisers = list(dict.fromkeys([*forecaster.references, best]))
    ranks = [1 if name == best else table[name].idxmax() for name in advisers]
    chances = table["win_probability"].to_numpy()[:_MOST_TIES]
    game, other_seat = found.games[leaders[:1]], None
    if not prepared.symmetry.holds and can_swap(log, game):
        other_seat = forecaster.table(game.mirrored(), 1 - side).iloc[0]
    return RankedLineups(
        question,
        found,
        table,
        picks=table.loc[ranks, ["members", *advisers]].set_axis(advisers),
        optimism=forecaster.optimism(found.games, side),
        pick=found.lineups[leaders[0]],
        game=game,
        tied=table.head(_MOST_TIES)[forecaster.ties(found.games[leaders], side, chances)],
        other_seat=other_seat,
        far=far_from_the_log(log, game)[1],
    )


def score_options(request: Request, forecaster: Forecaster) -> ScoredGames:
    """Forecast each listed game. One that the log cannot speak of gets an interval of 0 to 1."""
    assert request.options is not None
    games = listed_games(request.log, request.options, request.given)
    table = forecaster.table(games, request.side)
    is_far, far = far_from_the_log(request.log, games)
    apart = across_groups(request.log, games)
    table.loc[apart] = np.nan
    table.loc[is_far | apart, ["low", "high"]] = 0.0, 1.0
    return ScoredGames(games, table, request.options.cells.reset_index(drop=True), far, apart)
