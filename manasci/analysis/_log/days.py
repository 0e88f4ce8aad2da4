"""How much a log's days can show. A day is a set of mana, whatever a `day` column says."""

import pandas as pd

from manasci._errors import InputError
from manasci.analysis._log.hidden import RECORDED_ELEMENTS, recorded_elements
from manasci.analysis._tuning import FULL_DAY

# On fewer days, some recorded element is an exact linear function of the others.
FEWEST_DAYS = RECORDED_ELEMENTS + 1


def duels_by_day(log: pd.DataFrame) -> pd.Series:
    """The number of duels on each day, up to the most that one day can count for."""
    return log[recorded_elements(log)].value_counts(sort=False).clip(upper=FULL_DAY)


def require_enough_days(days: pd.Series) -> None:
    if effective_days(days) < FEWEST_DAYS:
        raise InputError(
            f"{days_in_words(days)}, so it cannot show what the mana does. It takes {FEWEST_DAYS} "
            "days to tell the five recorded elements and the hidden one apart, and more duels on "
            "the same days do not help. Add duels from days with other mana."
        )


def effective_days(days: pd.Series) -> int:
    """How many days the log is worth, if days with few duels count for less.

    This is Kish's effective sample size. With it, a few stray duels do not pass for whole days.
    """
    return round(days.sum() ** 2 / (days**2).sum())


def days_in_words(days: pd.Series) -> str:
    """The start of a sentence that says how few days the log has."""
    if len(days) == 1:
        return "The log has only one day (one set of mana)"
    if effective_days(days) == len(days):
        return f"The log has only {len(days)} different days (sets of mana)"
    return (
        f"The log has {len(days)} different days (sets of mana), but some have so few duels that "
        f"they count as only {effective_days(days)}"
    )
