"""The pick that needs no model."""

import numpy as np
import pandas as pd

from manasci.analysis._log.checks import holdings, spell_names
from manasci.duel import LOADOUT_SIZE


def naive_pick(duels: pd.DataFrame) -> tuple[tuple[str, ...], float]:
    """Pick the three spells with the best overall win rates.

    Args:
        duels: The log.

    Returns:
        The spells, and how often that trio won in the log, or NaN if nobody brought it.
    """
    names = spell_names(duels)
    holds = holdings(duels, names).reshape(-1, len(names))
    won = np.column_stack([duels["winner"] == "A", duels["winner"] == "B"]).ravel()
    top = np.argsort(-holds[won].sum(axis=0) / holds.sum(axis=0), kind="stable")[:LOADOUT_SIZE]
    results = won[holds[:, top].all(axis=1)]
    return tuple(sorted(names[i] for i in top)), float(results.mean()) if len(results) else np.nan
