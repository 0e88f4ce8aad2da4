"""Whether today's mana is like any that the log has seen."""

import pandas as pd

from manasci.analysis._tuning import RARE_SUM
from manasci.inference import far_outside
from manasci.records import Scenario


def unlike_the_log(today: Scenario, log: pd.DataFrame, *, has_hidden: bool) -> tuple[str, ...]:
    """A sentence for each way in which today is far outside the log."""
    days = log[list(today.mana)].drop_duplicates()
    found = [*far_outside([today.mana], days).sentences.values()]
    # The hidden element takes up any shortfall, so mana in a smaller unit passes for a day on which
    # it is very strong. A long log has a few such days, so only the usual ones are compared.
    recorded = sum(today.mana.values())
    rare, low, high = days.sum(axis=1).quantile([RARE_SUM, 0.25, 0.75])
    if has_hidden and recorded < rare and far_outside([recorded], [low, high]).rows.any():
        found.append(
            f"It adds up to {recorded:g}, where a usual day has {low:.0f} to {high:.0f}, so the "
            "hidden element would be far stronger than usual."
        )
    return tuple(found)
