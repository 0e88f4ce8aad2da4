"""Calibration errors: where a model's forecasts of held-out games still go wrong.

A simulator's forecasts are noisy, so its highest are too high. Games are therefore sorted by one
forecast, `predicted`, and judged by a `replay` on other draws. For other models the two are equal.
"""

import numpy as np
import pandas as pd
from scipy import stats

from manasci._numbers import Array
from manasci.advice._tuning import FALSE_ALARMS, MEMBERS_CALIBRATED
from manasci.blackbox import HELD_OUT_SHARE, Games

_MOST_GAMES = 100_000
# A residual holds the fit's own error as well as the game's luck.
_INFLATION = 1 / (1 - HELD_OUT_SHARE)
_MOST_LISTED = 3


def calibration(predicted: Array, replay: Array, won: Array) -> pd.DataFrame:
    """Side A's forecast and actual win rates, in up to ten bins of equally many games."""
    bins = np.array_split(np.argsort(predicted, kind="stable"), np.clip(len(won) // 30, 2, 10))
    rows = []
    for rank in bins:
        interval = stats.binomtest(int(won[rank].sum()), len(rank)).proportion_ci(0.9, "wilson")
        rows.append((replay[rank].mean(), won[rank].mean(), *interval, len(rank)))
    return pd.DataFrame(rows, columns=["predicted", "observed", "low", "high", "games"])


def calibration_errors(
    games: Games, members: list[str], predicted: Array, replay: Array, won: Array
) -> list[str]:
    """Sentences on the members who do clearly better or worse than forecast."""
    latest = slice(-_MOST_GAMES, None)
    games, predicted, replay, won = games[latest], predicted[latest], replay[latest], won[latest]
    residual, variance = won - replay, _INFLATION * predicted * (1 - predicted)
    brought = (games.a > 0).sum(axis=0) + (games.b > 0).sum(axis=0)
    common = np.argsort(-brought, kind="stable")[:MEMBERS_CALIBRATED]
    a, b = ((side[:, common] > 0).toarray().astype(float) for side in (games.a, games.b))
    lead = a - b
    surplus, noise, count = residual @ lead, variance @ abs(lead), abs(lead).sum(axis=0)
    z = np.where(noise > 5, abs(surplus) / np.sqrt(noise.clip(5)), 0)
    bar = stats.norm.isf(FALSE_ALARMS / 2 / (len(common) + 1))
    sentences = [
        f"A side with {members[common[at]]} wins {100 * abs(surplus[at]) / count[at]:.0f} points "
        f"{'more' if surplus[at] > 0 else 'less'} often than forecast, in {count[at]:,.0f} "
        "held-out games."
        for at in np.argsort(-z)[:_MOST_LISTED]
        if z[at] > bar
    ]
    favourite = np.sign(predicted - 0.5)
    if abs(favourite @ residual) > 3 * variance.sum() ** 0.5:
        promised = 0.5 + (favourite * (replay - 0.5)).mean()
        sentences.append(
            f"It gives favourites {promised:.1%} on average, and they win "
            f"{promised + (favourite * residual).mean():.1%}."
        )
    return sentences
