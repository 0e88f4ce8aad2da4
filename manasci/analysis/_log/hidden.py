"""What the mana columns alone say of an element that was not recorded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._numbers import is_number
from manasci.analysis._log.bad_rows import odd_mana
from manasci.duel import Mana
from manasci.records import element_columns

HIDDEN = "hidden"
RECORDED_ELEMENTS = 5

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class HiddenMana:
    """A sixth element, which takes whatever the recorded ones leave of a fixed total.

    Attributes:
        recorded: The log's five elements.
        pairs: The opposed pairs among them.
        opposes: The recorded element that the hidden one opposes.
        total: The sum of all six.
    """

    recorded: tuple[str, ...]
    pairs: Pairs
    opposes: str
    total: float

    def strength(self, mana: Mana) -> float:
        """The hidden element's strength on one day.

        Args:
            mana: That day's strength of each recorded element.

        Returns:
            What they leave of the total, or 0 if they leave nothing.
        """
        self._require_recorded(mana)
        if bad := [element for element in self.recorded if not is_number(mana[element])]:
            raise InputError(f"The strength of {bad[0]} must be a number, not {mana[bad[0]]!r}.")
        return max(self.total - sum(mana[element] for element in self.recorded), 0)

    def add_to(self, duels: pd.DataFrame, name: str = HIDDEN) -> pd.DataFrame:
        """Rebuild the hidden element in a log.

        Args:
            duels: The log.
            name: What to call the new column.

        Returns:
            A copy of the log with that column after the recorded elements.
        """
        self._require_recorded(duels)
        completed = duels.drop(columns=name, errors="ignore")
        place = 1 + max(completed.columns.get_loc(element) for element in self.recorded)
        strength = self.total - duels[list(self.recorded)].sum(axis=1)
        completed.insert(place, name, strength.clip(lower=0))
        return completed

    def _require_recorded(self, given: Mana | pd.DataFrame) -> None:
        if missing := [element for element in self.recorded if element not in given]:
            raise InputError(f"No strength is given for {', '.join(missing)}.")


def find_hidden_mana(duels: pd.DataFrame) -> HiddenMana:
    """Pair the elements by correlation, and guess the total by symmetry.

    The columns give the hidden element only up to a constant. The guess is that it is as strong
    on average as the other five; only the outcomes can test that, as `Lab` and `solve` do.

    Args:
        duels: The log. Rows whose mana looks mistyped are not counted.

    Returns:
        The `HiddenMana`.
    """
    if not isinstance(duels, pd.DataFrame):
        raise InputError(f"The log must be a DataFrame, not {type(duels).__name__}.")
    recorded = recorded_elements(duels)
    if (gaps := ~np.isfinite(duels[recorded].astype(float))).any(axis=None):
        row = gaps.any(axis=1).argmax()
        element = gaps.iloc[row].idxmax()
        raise InputError(f"Row {duels.index[row]} has no strength for {element}.")
    days = duels[recorded][~odd_mana(duels, recorded)[0]].drop_duplicates()
    sums = days.sum(axis=1)
    correlation = days.assign(**{HIDDEN: -sums}).corr().fillna(0)
    *pairs, (opposes, _) = min(
        matchings(recorded), key=lambda pairs: sum(correlation.loc[pair] for pair in pairs)
    )
    total = max(sums.mean() * (len(recorded) + 1) / len(recorded), sums.max())
    return HiddenMana(tuple(recorded), tuple(pairs), opposes, round(total))


def recorded_elements(duels: pd.DataFrame) -> list[str]:
    """The log's five element columns, once it is clear that they can be this kind of puzzle's."""
    recorded = element_columns(duels)
    if len(recorded) == RECORDED_ELEMENTS + 1 and duels[recorded].sum(axis=1).std() < 1e-9:
        raise InputError(
            f"All six elements are in the log ({', '.join(recorded)}), and they have a fixed sum. "
            "Drop any one of them, here and in the scenario, and it becomes the hidden one."
        )
    if len(recorded) != RECORDED_ELEMENTS:
        raise InputError(
            f"This kind of puzzle records five elements and hides a sixth, but the log has "
            f"{len(recorded)} numeric columns of mana ({', '.join(recorded) or 'none'}). "
            "For other logs, try `manasci advise`."
        )
    if HIDDEN in recorded:
        raise InputError(f"Rename the column {HIDDEN!r}: that name is kept for the sixth element.")
    return recorded


def matchings(recorded: Sequence[str]) -> Iterator[Pairs]:
    """Every way to pair off the elements. The hidden element ends the last pair."""
    for opposite in recorded:
        first, *others = (element for element in recorded if element != opposite)
        for partner in others:
            left, right = (element for element in others if element != partner)
            yield (first, partner), (left, right), (opposite, HIDDEN)
