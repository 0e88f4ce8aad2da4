"""Today's duel, played out under everything that the log leaves plausible."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import pandas as pd

from manasci.analysis._lab.evidence import OpenDuels
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._tuning import FORECAST_DRAWS
from manasci.duel import Duels, Spellbook
from manasci.inference import draw_chances
from manasci.records import Scenario

_TAIL = 0.025


def _readably() -> AbstractContextManager[None]:
    """A context in which pandas prints whole names, and three decimals by default."""
    decimals = pd.get_option("display.float_format") or "{:.3f}".format
    whole = "display.max_colwidth", None, "display.max_columns", None
    return pd.option_context(*whole, "display.width", 200, "display.float_format", decimals)


class Forecast(pd.DataFrame):
    """A plain table, which is shown with whole names and rounded chances."""

    @property
    def _constructor(self) -> type["Forecast"]:
        return Forecast

    @property
    def _constructor_sliced(self) -> type["ForecastSeries"]:
        return ForecastSeries

    def __repr__(self) -> str:
        with _readably():
            return super().__repr__()

    def _repr_html_(self) -> str | None:
        with _readably():
            return pd.DataFrame(self)._repr_html_()


class ForecastSeries(pd.Series):
    """A row or a column of a `Forecast`, which is shown likewise."""

    @property
    def _constructor(self) -> type["ForecastSeries"]:
        return ForecastSeries

    def __repr__(self) -> str:
        with _readably():
            return super().__repr__()


def todays_duels(
    loadouts: Sequence[tuple[str, ...]], book: Spellbook, hidden: str, scenario: Scenario
) -> OpenDuels:
    """A duel for each loadout, against today's rival on today's mana."""
    duels = Duels.against(scenario.rival, loadouts, {**scenario.mana, hidden: 0}, book)
    return OpenDuels(duels, hidden, were_won=False)


def forecast(
    fits: Sequence[HypothesisFit], weights: Any, book: Spellbook, hidden: str, scenario: Scenario
) -> pd.DataFrame:
    """Every loadout, best first, with the columns that `Lab.forecast` describes."""
    loadouts = sorted(book.loadouts())
    rates = draw_chances(
        fits, todays_duels(loadouts, book, hidden, scenario), weights, count=FORECAST_DRAWS
    )
    gain = rates - rates[:, [rates.mean(axis=0).argmax()]]
    low, high = np.quantile(rates, [_TAIL, 1 - _TAIL], axis=0, method="median_unbiased")
    table = Forecast(
        {
            "spells": loadouts,
            "win_probability": rates.mean(axis=0),
            "low": low,
            "high": high,
            "chance_ahead": (gain >= -1e-6).mean(axis=0),
            "could_gain": np.quantile(gain, 1 - _TAIL, axis=0),
        }
    )
    return table.sort_values("win_probability", ascending=False, kind="stable", ignore_index=True)


def runners_up(table: pd.DataFrame) -> pd.DataFrame:
    """The loadouts that might really be better than the first."""
    return table[1:][table["chance_ahead"][1:] >= _TAIL]
