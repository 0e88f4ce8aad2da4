"""A hypothesis as a `manasci.inference.Model`, with neutral starts and wide bounds."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from manasci._numbers import Array
from manasci.analysis._lab.evidence import Evidence, OpenDuels, with_lapses
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.hypothesis import Hypothesis, Values
from manasci.analysis._tuning import BLOWS_AT_THE_START, FIT_TOLERANCE, MOST_BLOWS, MOST_EXPONENT
from manasci.duel import (
    MAX_HEALTH,
    MAX_MANA,
    MAX_MULTIPLIER,
    TIE_SHARE,
    PowerCurve,
    Spellbook,
    approximate_changes,
    caching,
    mean_damage,
    spell_powers,
)
from manasci.inference import Model, Parameter

QUIETLY: dict[str, Any] = {"warn": False, "catch_interrupt": False, "progress": False}
_STEP = 1e-5


def duel_model(hypothesis: Hypothesis, book: Spellbook, evidence: Evidence) -> Model:
    """The hypothesis as a model of the log, under this spellbook."""
    parameters = parameters_of(hypothesis, book, evidence)
    h = hypothesis
    asymmetries = (h.attack_choice != h.defense_choice) + (TIE_SHARE[h.order] != 0.5)
    return Model(
        partial(predict, hypothesis, book, evidence.rows.hidden),
        approximation=partial(approximate, hypothesis, book, evidence.rows.hidden),
        # With curves there are too many parameters for a whole race each.
        jacobian=partial(jacobian, hypothesis, book) if h._has_curves else None,
        name=str(hypothesis),
        restarts=0,
        tolerance=FIT_TOLERANCE,
        complexity=sum(np.prod(p.shape, dtype=int) for p in parameters.values()) + asymmetries,
        family=(
            (h.damage, h.power),
            (h.attack_choice, h.defense_choice, h.health_b, *h._fixed.items()),
        ),
        **parameters,
    )


def fit_hypothesis(
    hypothesis: Hypothesis, book: Spellbook, evidence: Evidence, start: Values
) -> HypothesisFit:
    """A fit that stops near the optimum, and whose gradients are the approximate solver's."""
    model = duel_model(hypothesis, book, evidence)
    start = {name: value for name, value in start.items() if name in model.parameters}
    fit = model.fit(evidence.rows, evidence.a_won, evidence.day, start=start, rough=True, **QUIETLY)
    return HypothesisFit(hypothesis, fit)


def predict(
    hypothesis: Hypothesis, book: Spellbook, hidden: str, rows: Any, /, **free: Any
) -> Array:
    """The model's function: the chance that A wins each row, at these values of the parameters."""
    values = hypothesis._fixed | free
    duels = _opened(rows, book, hidden)
    return duels.chances_to_fit(book, hypothesis._rules(values), values["total"])


def approximate(
    hypothesis: Hypothesis, book: Spellbook, hidden: str, rows: Any, /, **free: Any
) -> Array:
    """As `predict`, but always by the approximate solver."""
    values = hypothesis._fixed | free
    duels = _opened(rows, book, hidden)
    return duels.approximate_chances(book, hypothesis._rules(values), values["total"])


def _opened(rows: pd.DataFrame | OpenDuels, book: Spellbook, hidden: str) -> OpenDuels:
    """A user may ask a fit about a table of duels, which have not been fought yet."""
    if isinstance(rows, pd.DataFrame):
        return OpenDuels.of(rows, book, hidden, were_won=False)
    return rows


def jacobian(
    hypothesis: Hypothesis, book: Spellbook, rows: OpenDuels, /, **free: Any
) -> tuple[Array, dict[str, Array]]:
    """The approximate chances, and their derivatives in each parameter.

    The last result is remembered, since a fit's next stage often starts where the last one ended.
    """
    point = tuple((name, *np.ravel(value).tolist()) for name, value in free.items())
    with caching() as cache:
        key = hypothesis, book, point, hypothesis._is_custom and cache
        return rows.recall("jacobian", key, lambda: _jacobian(hypothesis, book, rows, free), most=1)


def _jacobian(
    hypothesis: Hypothesis, book: Spellbook, rows: OpenDuels, free: dict[str, Any]
) -> tuple[Array, dict[str, Array]]:
    values, others, steps = hypothesis._fixed | free, [], []
    duels, rules = rows.completed(book, values["total"]), hypothesis._rules(values)
    for name, value in free.items():
        for place in np.ndindex(np.shape(value)):
            moved = np.array(value, dtype=float)
            # A rule refuses a value past its upper bound, so a large value steps down. A small
            # one steps up, since its lower bound may be 0 or 1.
            steps.append(-_STEP * moved[place] if moved[place] > 1.001 else _STEP)
            moved[place] += steps[-1]
            if name == "total":
                others.append((rows.completed(book, float(moved)), rules))
            else:
                others.append((duels, hypothesis._changed(rules, name, moved[()])))
    chances, changes = approximate_changes(duels, rules, others)
    changes /= steps
    blocks = np.split(changes, np.cumsum([np.size(v) for v in free.values()]), axis=1)
    return with_lapses(chances), dict(zip(free, blocks, strict=False))


def parameters_of(
    hypothesis: Hypothesis, book: Spellbook, evidence: Evidence
) -> dict[str, Parameter]:
    """The start, bounds and step of each parameter that a hypothesis leaves to be fitted.

    The starts are neutral, so that they do not hint at the truth. The multipliers are 1, mages
    choose at random, and the hidden element is as strong as a typical recorded one.
    """
    strength, least = max(evidence.typical_mana[0], 0.1), evidence.least_total
    exponent = Parameter(0, low=0, high=MOST_EXPONENT, log=True, scale=0.7, step=0.01)
    multiplier = Parameter(1, low=0, high=MAX_MULTIPLIER, log=True, scale=0.4, step=0.005)
    # With whole mana, the best attack changes at whole totals, where two attacks tie.
    jumps = hypothesis.attack_choice == "best" or getattr(hypothesis.attack_choice, "jumps", False)
    jumps = jumps and evidence.rows.is_whole and not isinstance(hypothesis.power, PowerCurve)
    # Across jumps, a difference much narrower than the interval would overstate the information.
    total_step = max(1 / 25, 4 / math.sqrt(len(evidence)) if jumps else 0)
    parameters = {
        "shared": multiplier,
        "opposed": multiplier,
        "total": Parameter(
            min(max(strength * len(book.elements), least), least + MAX_MANA),
            low=least,
            high=least + MAX_MANA,
            scale=strength / 2,
            step=strength * total_step,
            jumps=jumps,
        ),
        "attack_exponent": exponent,
        "defense_exponent": exponent,
        "armour": Parameter(0.5, low=0, high=2, scale=0.2, step=0.005),
        **{name: _with_step(p) for name, (_, _, p) in hypothesis._declared.items()},
    }
    starts = {name: p.start for name, p in parameters.items()} | {"health": 1, "health_b": 1}
    rules = hypothesis._rules(starts | hypothesis._fixed)
    die = max(round(float(np.mean(spell_powers(book, evidence.typical_mana, rules)))), 2)
    blow = max(float(mean_damage(rules.damage, die, die)), 0.4)
    most = min(MOST_BLOWS * blow, MAX_HEALTH)
    start = min(BLOWS_AT_THE_START * blow, most)
    health = Parameter(start, low=1, high=most, log=True, scale=0.7, step=0.01)
    parameters |= {"health": health, "health_b": health}
    return {name: parameters[name] for name in hypothesis._free}


def _with_step(parameter: Parameter) -> Parameter:
    """Give a declared parameter a step for its finite differences, if it has none.

    Whole dice put small kinks in the likelihood, and the step must be wide enough to span them.
    """
    if parameter.choices is not None:
        return parameter
    width = parameter.high - parameter.low
    size = 1 if parameter.log else max(float(np.max(np.abs(parameter.start))), 1)
    if math.isfinite(width) and not parameter.log:
        size = min(max(size, width / 10), width / 2)
    return replace(parameter, step=parameter.step or (parameter.scale or size) / 100)
