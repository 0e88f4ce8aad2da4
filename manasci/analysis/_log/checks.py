"""What every analysis asks of a log before it starts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.analysis._tuning import FEWEST_DUELS
from manasci.records import A_SLOTS, B_SLOTS, tidy_duels


def checked_log(duels: pd.DataFrame) -> pd.DataFrame:
    """A user's table in the reader's layout, or an error if no analysis could use it."""
    if not isinstance(duels, pd.DataFrame):
        raise InputError(
            f"The log must be a DataFrame, not {type(duels).__name__}. `read_duels` reads a file."
        )
    return usable_log(tidy_duels(duels))


def usable_log(log: pd.DataFrame) -> pd.DataFrame:
    """As `checked_log`, for a log that is already in the reader's layout."""
    if len(log) < FEWEST_DUELS:
        raise InputError(
            f"{len(log)} duels are too few to settle the spells, the hidden element or the rules. "
            f"It takes {FEWEST_DUELS} to start, and thousands to be sure."
        )
    if log["winner"].nunique() < 2:
        raise InputError(f"{log['winner'].iloc[0]} wins every duel. Check the winner column.")
    return log


def spell_names(log: pd.DataFrame) -> list[str]:
    """The log's spells, commonest first, so that no order depends on what they are called."""
    counts = pd.concat([log[slot] for slot in (*A_SLOTS, *B_SLOTS)]).value_counts()
    return [name for name in counts.index if name]


def holdings(log: pd.DataFrame, names: Sequence[str]) -> Array:
    """Find which spells each mage brings.

    Args:
        log: Rows with the log's six columns of spells.
        names: The spells to look for.

    Returns:
        True or False for each duel, each side (A, then B) and each of `names`.
    """
    index = pd.Index(names)
    places = np.column_stack([index.get_indexer(log[slot]) for slot in (*A_SLOTS, *B_SLOTS)])
    return (places.reshape(len(log), 2, -1, 1) == np.arange(len(names))).any(axis=2)
