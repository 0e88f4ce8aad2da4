"""The black boxes on a duel log."""

from dataclasses import dataclass

import pandas as pd

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.analysis._duel_model import DuelModel, known_holdings
from manasci.analysis._log.checks import spell_names
from manasci.analysis._log.hidden import HiddenMana
from manasci.analysis._tuning import DUELS_FOR_A_BLACK_BOX
from manasci.blackbox import Boosted, Games, Logistic, Network
from manasci.records import element_columns


def fit_black_box(
    box: Logistic | Boosted | Network, duels: pd.DataFrame, hidden: HiddenMana | None = None
) -> DuelModel:
    """Tune and fit a black box on a duel log, keeping each day's duels together while it tunes.

    Args:
        box: Which black box, from `manasci.blackbox`. It sees a flag for each side's each spell,
            and every element column of the log.
        duels: The log.
        hidden: If given, the hidden element is rebuilt from it, and shown as one more column.

    Returns:
        The fitted model.

    Raises:
        InputError: If the log has fewer than 100 duels.
    """

    def shown(rows: pd.DataFrame) -> pd.DataFrame:
        return hidden.add_to(rows) if hidden else rows

    log = shown(duels)
    columns = _DuelColumns.learn(log)
    fitted = box.fit(columns.games(log), log["winner"] == "A", groups=_days(log))
    return DuelModel(lambda rows: fitted.predict(columns.games(shown(rows))), fitted.settings)


@dataclass(frozen=True)
class _DuelColumns:
    """Turns duels into games, with the spells and the elements of one log."""

    spells: list[str]
    elements: list[str]

    @classmethod
    def learn(cls, duels: pd.DataFrame) -> "_DuelColumns":
        if len(duels) < DUELS_FOR_A_BLACK_BOX:
            raise InputError(
                f"The black boxes need {DUELS_FOR_A_BLACK_BOX} duels, and there are {len(duels)}."
            )
        return cls(sorted(spell_names(duels)), element_columns(duels))

    def games(self, duels: pd.DataFrame) -> Games:
        if missing := [element for element in self.elements if element not in duels]:
            raise InputError(f"The scenario has no strength for {', '.join(missing)}. Add it.")
        holds = known_holdings(duels, self.spells)
        return Games.of(holds[:, 0], holds[:, 1], duels[self.elements])


def _days(duels: pd.DataFrame) -> Array:
    """Number the days. In a log that has none, duels with the same mana share a day."""
    dated = "day" in duels
    days = duels.groupby(["day"] if dated else element_columns(duels), dropna=False, sort=dated)
    return days.ngroup().to_numpy()
