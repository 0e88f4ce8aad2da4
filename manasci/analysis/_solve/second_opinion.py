"""Step 8: the pick of a model with no mechanism, for a log that no mechanism fits."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from manasci._statistics import deal_folds
from manasci.analysis._baselines.set_network import SetNetwork
from manasci.analysis._chart.guesses import guess_spellbooks, identity
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._log.checks import holdings
from manasci.analysis._solve.forecast import TodaysAnswer
from manasci.analysis._solve.given import Given
from manasci.analysis._tuning import DUELS_FOR_A_SECOND_OPINION, MOST_FOR_A_SECOND_OPINION
from manasci.duel import Spellbook
from manasci.inference import lead

_SET_NETWORK = "set network"


@dataclass(frozen=True)
class SecondOpinion:
    """A model's name, its pick, and the chance that it gives to that pick.

    `log_loss` is its own, and `mechanism_log_loss` is the closest mechanism's. Both are measured on
    the same held-out days.
    """

    model: str
    spells: tuple[str, ...]
    win_probability: float
    log_loss: float
    mechanism_log_loss: float

    @property
    def leads(self) -> bool:
        """Whether it forecasts the held-out days better than the mechanism does."""
        return self.log_loss < self.mechanism_log_loss


def second_opinion(
    given: Given, evidence: Evidence, answer: TodaysAnswer, say: Callable[[str], None]
) -> SecondOpinion | None:
    """The pick of the set network or a black box, whichever best predicts a fifth of the days.

    It is None if the answer's model passes the tests, or if the log is too short for them.
    """
    log, book, fit = given.log, answer.book, answer.fit
    if answer.diagnosis.fits or len(log) < DUELS_FOR_A_SECOND_OPINION:
        return None
    say("No candidate fits, so asking the set network and the black boxes too")
    # These are slow to import, and most logs never need them.
    from manasci.analysis._baselines.black_boxes import fit_black_box
    from manasci.blackbox import Logistic, Network

    log, judged = (
        log[:MOST_FOR_A_SECOND_OPINION],
        deal_folds(evidence.day[:MOST_FOR_A_SECOND_OPINION]) == 0,
    )
    a_won = evidence.a_won[:MOST_FOR_A_SECOND_OPINION][judged]

    def log_loss(chance: np.ndarray) -> float:
        return float(-np.log(np.where(a_won, chance, 1 - chance).clip(1e-12)).mean())

    network = _set_network(log[~judged], log[judged], [book, *guess_spellbooks(log)], fit)
    models = {box.name: fit_black_box(box, log[~judged]) for box in (Logistic(), Network())}
    models[_SET_NETWORK] = network.model()
    losses = {name: log_loss(model.predict(log[judged])) for name, model in models.items()}
    name = min(losses, key=losses.__getitem__)
    model = network.refitted(log).model() if name == _SET_NETWORK else models[name]
    # These models know nothing of a mix of kinds that no mage has brought, so those are left out.
    mixes = set(holdings(log, list(book.attacks)).sum(axis=2).ravel())
    loadouts = [trio for trio in book.loadouts() if len({*trio} & {*book.attacks}) in mixes]
    rates = model.win_rates(given.today, sorted(loadouts))
    own_loss = log_loss(fit.held_out()[:MOST_FOR_A_SECOND_OPINION][judged])
    return SecondOpinion(name, rates.idxmax(), float(rates.max()), losses[name], own_loss)


def _set_network(
    training: pd.DataFrame, held_out: pd.DataFrame, books: list[Spellbook], fit: HypothesisFit
) -> SetNetwork:
    """Train the set network, and add each further kind of term that clearly predicts better.

    It is tried under each of `books`, since a wrong mechanism may have misread the spells.
    """
    distinct = {identity(book): book for book in books}.values()
    network = SetNetwork.best_of(distinct, training, fit.estimates["total"])
    for terms in ("seat", "spells"):
        larger = network.refitted(training, add=terms)
        if not lead(-larger.losses(held_out), -network.losses(held_out)).is_tie:
            network = larger
    return network
