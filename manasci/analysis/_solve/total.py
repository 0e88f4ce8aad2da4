"""Checks of the recorded mana against the total that was fitted."""

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci.analysis._lab.diagnosis import uses_hidden
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._log.hidden import HIDDEN, recorded_elements
from manasci.analysis._solve.spellbook import SpellReadings
from manasci.analysis._tuning import MOST_OVER_THE_TOTAL
from manasci.records import Scenario


def require_room_for(today: Scenario, spells: SpellReadings) -> None:
    """Refuse a scenario whose mana would leave the hidden element clearly below zero."""
    reading = spells.readings[0]
    if not uses_hidden(reading.book, HIDDEN):
        return
    recorded = sum(today.mana.values())
    seen = np.quantile(spells.evidence.rows.recorded_sums, 1 - MOST_OVER_THE_TOTAL / 4)
    most = max(_highest_total(reading.fit), seen)
    if recorded > most + 1:
        raise InputError(
            f"The scenario does not match the log: its mana adds up to {recorded:g}, and the "
            f"log's total, with the hidden element, is at most {most:.0f}."
        )


def sums_over_the_total(log: pd.DataFrame, fit: HypothesisFit) -> pd.Series:
    """The sum of the recorded mana, for each row in which it is clearly more than the total."""
    sums = log[recorded_elements(log)].sum(axis=1)
    return sums[sums > _highest_total(fit) + 1]


def _highest_total(fit: HypothesisFit) -> float:
    """The upper end of the total's 99.9% interval, or the total itself if it was fixed."""
    if "total" not in fit.hypothesis._free:
        return fit.estimates["total"]
    return fit.intervals(0.999).loc["total", "high"]
