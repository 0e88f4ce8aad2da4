"""Permutation importance: what is lost when a context column is shuffled between games."""

from dataclasses import replace

import numpy as np
import pandas as pd

from manasci.advice._asking.coming_game import blocks_of
from manasci.advice._fitting.preparation import PreparedLog
from manasci.advice._fitting.selection import Selection, log_odds, win_chances
from manasci.advice._tuning import TRIFLING_IMPORTANCE
from manasci.blackbox import LEVEL, Floats, Games, losses

_GAMES_IN_ALL = 60_000


def permutation_importance(prepared: PreparedLog, selection: Selection) -> pd.DataFrame:
    """For each column, the best model's `log_loss_if_shuffled`, and whether it `matters`."""
    log, fitted = prepared.log, selection.trained[selection.best]
    count = np.clip(_GAMES_IN_ALL // max(len(prepared.p_values), 1), 1_000, 10_000)
    rows = prepared.held_out[:count]
    games, won = prepared.matches.games[rows], prepared.won[rows]
    order = np.random.default_rng(prepared.seed).permutation(len(rows))

    def loss(games: Games) -> Floats:
        return losses(won, log_odds(win_chances(fitted, prepared.matches.layout.encode(games))))

    # Forecast afresh, so that a simulator has the same draws as after each shuffle.
    unshuffled = loss(games) if prepared.p_values else 0
    found = {}
    for feature in (*log.traits, *log.context):
        for column, block in blocks_of(feature):
            values = getattr(games, block).copy()
            values[:, feature.place] = values[order, feature.place]
            cost = loss(replace(games, **{block: values})) - unshuffled
            clear = cost.mean() > max(3 * cost.std() / np.sqrt(len(cost)), TRIFLING_IMPORTANCE)
            found[column] = (float(cost.mean()), bool(clear or prepared.p_values[column] < LEVEL))
    index = pd.Index(list(found), name="column")
    table = pd.DataFrame(list(found.values()), index, ["log_loss_if_shuffled", "matters"])
    return table.astype({"log_loss_if_shuffled": float, "matters": bool})
