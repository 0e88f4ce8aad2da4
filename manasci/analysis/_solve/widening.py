"""Widens intervals, to allow for what a fit's own intervals leave out.

On a short log, the choice among many models looks surer than it is. A spline also only comes near
the true rule. docs/results.md gives the studies that test the allowances for both.

Here `duels` is the number of duels that count, which `duels_by_day` limits for each day.
"""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from manasci._numbers import Array
from manasci.analysis._tuning import DUELS_THAT_DOUBLE
from manasci.duel import MAX_MULTIPLIER

_BOUNDS = {"shared": (0, MAX_MULTIPLIER), "opposed": (0, MAX_MULTIPLIER), "total": (0, np.inf)}
_BOUNDS |= dict.fromkeys(["attack_exponent", "defense_exponent", "armour"], (0, np.inf))


def widened_chances(loadouts: pd.DataFrame, duels: int, error: float = 0) -> pd.DataFrame:
    """The forecast, with `low` and `high` moved outwards.

    `error` is the standard deviation of the model's own error, in log-odds.
    """
    odds = logit(loadouts[["win_probability", "low", "high"]].clip(1e-9, 1 - 1e-9))
    if error:
        for end, sign in ("low", -1), ("high", 1):
            reach = np.hypot(odds[end] - odds["win_probability"], 1.96 * error)
            odds[end] = odds["win_probability"] + sign * reach
    ends = expit(_widened(odds, "win_probability", duels))
    low, high = np.minimum(ends["low"], loadouts["low"]), np.maximum(ends["high"], loadouts["high"])
    return loadouts.assign(low=low, high=high)


def taking_in(loadouts: pd.DataFrame, change: Array, error: Array) -> pd.DataFrame:
    """The forecast, with each interval stretched to include that of a second forecast.

    The second forecast's log-odds are larger by `change`, and have the standard error `error`.
    """
    centre = logit(loadouts["win_probability"]) + change
    low, high = expit(centre - 1.96 * error), expit(centre + 1.96 * error)
    return loadouts.assign(low=np.fmin(low, loadouts["low"]), high=np.fmax(high, loadouts["high"]))


def widened_parameters(intervals: pd.DataFrame, duels: int) -> pd.DataFrame:
    """The built-in parameters' intervals, moved outwards. Health is widened on a log scale."""
    table = intervals.copy()
    for name in table.index:
        if name in _BOUNDS:
            ends = _widened(table.loc[[name]].astype(float), "estimate", duels).clip(*_BOUNDS[name])
        elif name in ("health", "health_b"):
            ends = np.exp(_widened(np.log(table.loc[[name]].astype(float)), "estimate", duels))
        else:
            continue
        table.loc[name, ["low", "high"]] = ends.iloc[0].to_numpy()
    return table


def _widened(table: pd.DataFrame, centre: str, duels: int) -> pd.DataFrame:
    """Move `low` and `high` away from the column `centre`. A shorter log moves them further."""
    factor = 1 + min(DUELS_THAT_DOUBLE / duels, 1)
    reach = table[["low", "high"]].sub(table[centre], axis=0)
    return (factor * reach).add(table[centre], axis=0)
