"""What the lab looks for in a hypothesis's residuals: spells, their order, and a varying total."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from manasci._numbers import Array
from manasci._statistics import score_and_information, score_test
from manasci.analysis._lab.evidence import Evidence, OpenDuels
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.model import QUIETLY
from manasci.analysis._tuning import CLEAR_DEPARTURE, DUELS_TO_TEST_THE_TOTAL
from manasci.duel import Duels, Rules, Spellbook, spell_powers
from manasci.inference import Diagnosis, Model, Parameter, diagnose

VARYING_TOTAL = "constant total"
_ORDER = "order of spells"


def diagnose_duels(evidence: Evidence, book: Spellbook, fit: HypothesisFit) -> Diagnosis:
    """Test a fit's held-out residuals, with the general tests and two that suit only duels."""
    duels = evidence.rows.completed(book, fit.estimates["total"])
    holds = evidence.rows.holds
    edge = holds[:, 0].astype(np.int8) - holds[:, 1]
    effects = pd.DataFrame(edge, columns=pd.Index(book.names, name="spell"))
    features = _features(duels, fit.rules, holds).set_axis(evidence.labels)
    found = diagnose(fit.held_out(), evidence.a_won, features, effects, evidence.day)
    found = replace(found, calibration=found.calibration.rename(columns={"rows": "duels"}))
    residuals = evidence.a_won - np.asarray(fit.held_out())
    p_values = found.p_values | {_ORDER: _test_order(duels, fit.rules, residuals)}
    # In most logs the order of spells means nothing, so this test is shown only if it fails.
    if _ORDER in replace(found, p_values=p_values).alarms:
        signs = {_ORDER: "the order in which a mage's spells are listed matters"}
        found = replace(found, p_values=p_values, signs=signs)
    if "total" not in fit.hypothesis._free or not uses_hidden(book, evidence.rows.hidden):
        return found
    p_value, offset = _test_total(evidence[:DUELS_TO_TEST_THE_TOTAL], book, fit)
    found = replace(found, p_values=found.p_values | {VARYING_TOTAL: p_value})
    fall = f"the hidden element falls by {offset:.2f}, not 1, for each point of the others"
    if abs(offset - 1) < CLEAR_DEPARTURE:
        reason = f"{fall}, and any slightly wrong rule could cause so small a departure"
        return replace(found, excused={VARYING_TOTAL: reason})
    sign = f"the mana's total is not constant, since {fall}"
    return replace(found, signs=found.signs | {VARYING_TOTAL: sign})


def uses_hidden(book: Spellbook, hidden: str) -> bool:
    """Whether any spell draws on the hidden element."""
    return any(hidden in spell.elements for spell in book.spells)


def _features(duels: Duels, rules: Rules, holds: Array) -> pd.DataFrame:
    """The columns in which trees look for a pattern in the residuals.

    They are the mana, the spells, and facts about each side's spells of each kind. A diagnosis
    prints their names inside its sentences, so each name must explain itself.
    """
    book = duels.book
    power = spell_powers(book, duels.mana, rules).astype(np.float32)
    columns = [duels.mana.astype(np.float32), holds[:, 0], holds[:, 1]]
    names = [
        *book.elements,
        *(f"{side}'s count of {spell}" for side in "AB" for spell in book.names),
    ]
    for word, kind in ("attack", book.attacks), ("defense", book.defenses):
        facts = (
            "the number of {word}s that {side} brings",
            "the power of {side}'s strongest {word}",
            "the power of {side}'s weakest {word}",
            "the difference in power between {side}'s strongest and weakest {word}s",
        )
        names += [fact.format(side=side, word=word) for fact in facts for side in "AB"]
        held = holds & np.isin(book.names, kind)
        strongest = np.where(held, power[:, None], 0).max(axis=2)
        weakest = np.where(held, power[:, None], strongest[..., None]).min(axis=2)
        columns += [held.sum(axis=2, dtype=np.int8), strongest, weakest, strongest - weakest]
    return pd.DataFrame(np.column_stack(columns), columns=names)


def _test_order(duels: Duels, rules: Rules, residuals: Array) -> float:
    """A score test of whether it helps to list the stronger spell of a kind first."""
    book, leads = duels.book, []
    powers = spell_powers(book, duels.mana, rules)
    listed = powers[np.arange(len(duels))[:, None, None], duels.spells]
    for kind in book.attacks, book.defenses:
        held = np.isin(duels.spells, np.flatnonzero(np.isin(book.names, kind)))
        is_first = held & (held.cumsum(axis=2) == 1)
        share = is_first - held / np.maximum(held.sum(axis=2, keepdims=True), 1)
        leads.append((share * listed).sum(axis=2) @ [1, -1])
    # The squared residuals stand for their variances, in case the fit is wrong in some other way.
    return score_test(*score_and_information(np.array(leads).T, residuals, residuals**2))


def _test_total(evidence: Evidence, book: Spellbook, fit: HypothesisFit) -> tuple[float, float]:
    """A likelihood-ratio test that the hidden element falls by 1 for each point of the others.

    It returns the p-value, and the fall that fits best. It uses the corrected approximate solver,
    which spares a second exact fit.
    """
    corrected = evidence.corrected(book, fit.rules, fit.estimates["total"]).rows

    def shifted(rows: OpenDuels, /, *, hidden_offset: float, **free: Any) -> Array:
        values = fit.estimates | free
        rules = fit.hypothesis._rules(values)
        return rows.approximate_chances(book, rules, values["total"], offset=hidden_offset)

    parameters = {n: p for n, p in fit.model.parameters.items() if p.choices is None}
    if fit.hypothesis._has_curves:  # Their many bends would slow the test, so they are held fixed.
        parameters = {n: p for n, p in parameters.items() if not n.endswith(("bends", "steps"))}
    parameters["total"] = replace(parameters["total"], low=0, jumps=False)
    start, fits = {name: fit.estimates[name] for name in parameters}, []
    for offset in (1, Parameter(1, low=-1, high=2, scale=0.5, step=0.05)):
        model = Model(shifted, restarts=0, tolerance=0.1, hidden_offset=offset, **parameters)
        fits.append(model.fit(corrected, evidence.a_won, start=start, **QUIETLY))
        start = fits[-1].estimates
    gain, offset_found = fits[1].log_likelihood - fits[0].log_likelihood, start["hidden_offset"]
    return float(chdtrc(1, 2 * max(gain, 0))), offset_found
