"""What the study asks of every fit, beyond today's duel, with the true answers."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from manasci._numbers import Array
from manasci.analysis import DuelModel, matchups, mechanism_model
from manasci.puzzle import PUBLISHED, generate
from manasci.records import B_SLOTS, Scenario

_TEST_DUELS = 4_000
_TEST_SEED = 1_000_000  # No log of the study has this seed.
_USUAL_DAYS = 40
_SUREST = 1e-6

_TRUTH = mechanism_model(PUBLISHED.book, PUBLISHED.rules, PUBLISHED.total)
_LOADOUTS = PUBLISHED.book.loadouts(mixed_only=True)


def storms() -> dict[str, Scenario]:
    """List the six storms, which are out-of-distribution days, against today's rival.

    Each element in turn takes half of the day's mana, and the other five share the rest equally.

    Returns:
        For each element, the scenario of its storm.

    >>> storms()["fire"].mana
    {'fire': 75, 'water': 15, 'earth': 15, 'air': 15, 'light': 15}
    """
    elements, strong = PUBLISHED.book.elements, PUBLISHED.total // 2
    weak = strong // (len(elements) - 1)
    return {
        storm: Scenario(
            {e: strong if e == storm else weak for e in PUBLISHED.recorded}, PUBLISHED.rival
        )
        for storm in elements
    }


def best_possible() -> dict[str, float]:
    """Mark the true rules themselves, as the study marks a method.

    Returns:
        The best value that any method could get in each of the study's columns `true`,
        `usual_true`, `storm_true` and `log_loss`.
    """
    today = _TRUTH.win_rates(PUBLISHED.scenario, _LOADOUTS).max()
    found = marks(_TRUTH)
    del found["storm_predicted"]
    return {"true": float(today), **found}


def marks(model: DuelModel) -> dict[str, float]:
    """The model's picks on usual days and in storms, and its expected log-loss on new duels."""
    duels, truth = _test_duels()
    predicted = model.predict(duels).clip(_SUREST, 1 - _SUREST)
    log_loss = -np.mean(truth * np.log(predicted) + (1 - truth) * np.log(1 - predicted))
    storm_predicted, storm_true = _storms().answer(model)
    return {
        "usual_true": _usual_days().answer(model)[1],
        "storm_predicted": storm_predicted,
        "storm_true": storm_true,
        "log_loss": float(log_loss),
    }


def fixed_pick_marks(spells: tuple[str, ...]) -> dict[str, float]:
    """As `marks`, for a method that brings these spells whatever the day."""

    def mean_rate(questions: _Questions) -> float:
        rows = pd.concat([matchups(scenario, [spells]) for scenario in questions.scenarios])
        return float(_TRUTH.predict(rows).mean())

    return {"usual_true": mean_rate(_usual_days()), "storm_true": mean_rate(_storms())}


@dataclass(frozen=True)
class _Questions:
    scenarios: list[Scenario]
    rows: pd.DataFrame
    true: Array  # (scenarios, loadouts)

    @classmethod
    def of(cls, scenarios: list[Scenario]) -> "_Questions":
        rows = pd.concat([matchups(one, _LOADOUTS) for one in scenarios], ignore_index=True)
        return cls(scenarios, rows, _TRUTH.predict(rows).reshape(len(scenarios), -1))

    def answer(self, model: DuelModel) -> tuple[float, float]:
        """The mean predicted and true win rates of the model's picks."""
        predicted = model.predict(self.rows).reshape(self.true.shape)
        picked = np.arange(len(predicted)), predicted.argmax(axis=1)
        return float(predicted[picked].mean()), float(self.true[picked].mean())


@cache
def _test_duels() -> tuple[pd.DataFrame, Array]:
    duels = generate(duels=_TEST_DUELS, seed=_TEST_SEED)
    return duels, _TRUTH.predict(duels)


@cache
def _storms() -> _Questions:
    return _Questions.of(list(storms().values()))


@cache
def _usual_days() -> _Questions:
    """The mana and mage B of the first duel on each of the first test days."""
    firsts = _test_duels()[0].drop_duplicates("day").head(_USUAL_DAYS).to_dict("records")
    return _Questions.of(
        [
            Scenario({e: row[e] for e in PUBLISHED.recorded}, tuple(row[s] for s in B_SLOTS))
            for row in firsts
        ]
    )
