"""One form for any fitted model of duels, so that all can be asked the same questions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.analysis._log.checks import holdings, spell_names
from manasci.duel import LOADOUT_SIZE, Duels, Rules, Spellbook, win_probabilities
from manasci.records import A_SLOTS, B_SLOTS, Scenario


@dataclass(frozen=True)
class DuelModel:
    """A fitted model of duels. Made by `fit_black_box`, `fit_features` or `mechanism_model`.

    Attributes:
        predict: A function from rows in the log's layout to the chance that A wins each.
        settings: What the fit chose, such as its penalties or its coefficients.
    """

    predict: Callable[[pd.DataFrame], Array] = field(repr=False)
    settings: Mapping[str, object] = field(default_factory=dict)

    def win_rates(self, scenario: Scenario, loadouts: Sequence[Sequence[str]]) -> pd.Series:
        """Rate loadouts against one rival on one day.

        Args:
            scenario: The day's recorded mana, and the rival's spells.
            loadouts: The loadouts to rate.

        Returns:
            Each one's predicted chance of winning, indexed by the loadout as a tuple.
        """
        index = pd.Index(list(map(tuple, loadouts)), name="loadout", tupleize_cols=False)
        return pd.Series(self.predict(matchups(scenario, loadouts)), index)


def matchups(scenario: Scenario, loadouts: Sequence[Sequence[str]]) -> pd.DataFrame:
    """Write out the duels that might be fought today, as rows of a log.

    Args:
        scenario: The day's mana, and the rival's spells.
        loadouts: What mage A might bring.

    Returns:
        A row for each loadout, with the rival as mage B, and no winner.

    Raises:
        InputError: If a mage brings more than three spells.

    >>> matchups(Scenario({"fire": 24}, ("Rays",)), [("Wall",)]).to_numpy().tolist()
    [[24, 'Wall', '', '', 'Rays', '', '']]
    """

    def slots(spells: Sequence[str]) -> list[str]:
        if len(spells) > LOADOUT_SIZE:
            raise InputError(f"A mage brings at most three spells, not {len(spells)}.")
        return [*spells, *[""] * (LOADOUT_SIZE - len(spells))]

    strengths, rival = list(scenario.mana.values()), slots(scenario.rival)
    rows = [[*strengths, *slots(loadout), *rival] for loadout in loadouts]
    return pd.DataFrame(rows, columns=[*scenario.mana, *A_SLOTS, *B_SLOTS])


def mechanism_model(book: Spellbook, rules: Rules, total: float) -> DuelModel:
    """Make a model that predicts duels by working them out exactly under given rules.

    Args:
        book: What the spells are.
        rules: How a duel goes, such as a fit's `rules`.
        total: The day's total of mana. The element that the rows lack takes what is left of it.

    Returns:
        The model.
    """

    def predict(duels: pd.DataFrame) -> Array:
        return win_probabilities(Duels.from_frame(completed(duels, book, total), book), rules)

    return DuelModel(predict, {"rules": rules, "total": total})


def completed(duels: pd.DataFrame, book: Spellbook, total: float) -> pd.DataFrame:
    """The duels with a column for the one element of the book that they lack, if they lack one."""
    missing = [element for element in book.elements if element not in duels]
    if len(missing) > 1:
        raise InputError(f"The duels have no column for {', '.join(missing)}. Only one may lack.")
    left = total - duels[[e for e in book.elements if e in duels]].sum(axis=1)
    return duels.assign(**dict.fromkeys(missing, left.clip(lower=0)))


def known_holdings(duels: pd.DataFrame, names: Sequence[str]) -> Array:
    """As `holdings`, but a spell that is not one of `names` is refused."""
    if unknown := set(spell_names(duels)) - set(names):
        raise InputError(f"No mage in the log brings {', '.join(sorted(unknown))}. Check the name.")
    return holdings(duels, list(names))
