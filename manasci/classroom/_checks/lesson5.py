"""Checks for lesson 5."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from manasci.analysis import HypothesisFit, Lab
from manasci.classroom._checks import Wrong, number
from manasci.classroom._checks._counting import ROUNDING, judge

_EXPONENTS = (0, 0.5, 1, 2, 4, 8)
_FIGHTS = 2000
_FIZZLES = (0, 0.8)


def exercise_likelihood(score_of_three: object, first_three: pd.DataFrame) -> str:
    of_a = first_three["chance that A wins"]
    of_result = of_a.where(first_three["winner"] == "A", 1 - of_a)
    right = np.log(of_result).sum()
    mistakes = {
        "That is the likelihood. Take its logarithm.": of_result.prod(),
        "Where B won, the chance of what happened is one minus A's chance.": np.log(of_a).sum(),
        "Keep the sign: the logarithm of a chance is negative.": -right,
        "That is the mean of the three. Add them up.": right / 3,
        "Use natural logarithms, not those to base 10.": right / np.log(10),
    }
    # The table shows four decimals, and the logarithm of a small chance magnifies the rounding.
    judge(number(score_of_three), right, mistakes, within=0.006 + 0.0001 / of_result.min())
    return (
        f"The dearest is the duel whose result had a chance of {of_result.min():.0%}, which costs "
        f"{-np.log(of_result.min()):.2f}. Three coin tosses would score {3 * np.log(0.5):.2f}. A "
        "model pays most for being confident and wrong."
    )


def exercise_1(
    exponent_scores: object,
    weighted: Any,
    fitted: dict[str, dict[str, float]],
    guess: Any,
    setups: list[tuple[Any, Any, Any]],
    a_won: np.ndarray,
    win_chance: Callable[..., float],
    log_likelihood: Callable[..., float],
) -> str:
    if not callable(weighted) or not callable(weighted(1)):
        raise Wrong("`weighted(exponent)` should return a function, which takes a list of powers.")
    for exponent in _EXPONENTS:
        strong, weak = weighted(exponent)([60, 30])
        if not math.isclose(strong / weak, 2**exponent):
            raise Wrong(
                f"With an exponent of {exponent}, your rule gives powers of 60 and 30 the weights "
                f"{strong:.3g} and {weak:.3g}. Raise each power to the exponent."
            )
    if not isinstance(exponent_scores, dict | pd.Series):
        raise Wrong("The rule is right. `exponent_scores` should be a dictionary of scores.")
    scores = pd.Series(exponent_scores, dtype=float)
    if sorted(scores.index) != list(_EXPONENTS):
        raise Wrong(f"The rule is right. Score exactly these exponents: {_EXPONENTS}.")
    start = fitted["at random"]
    model = replace(guess, health=round(start["health"]), shared=start["shared"])
    for exponent in (1, 4):
        model = replace(model, opposed=start["opposed"], choose=weighted(exponent))
        right = log_likelihood([win_chance(*setup, model) for setup in setups[:1000]], a_won[:1000])
        if not abs(scores[exponent] - right) <= 0.51:
            raise Wrong(
                "The rule is right, but not the scores. Add up the log-likelihood of the first "
                "1,000 duels, with the parameters that were fitted for choice at random."
            )
    return (
        f"The best of these exponents is {scores.idxmax():g}. It beats 0 by "
        f"{scores.max() - scores[0]:.0f} and 8 by {scores.max() - scores[8]:.0f}, although the "
        "other parameters were fitted to suit 0. To place the maximum well, we must refit them."
    )


def exercise_2(lost_at_fifty: object, small_lab: Lab, fit: HypothesisFit) -> str:
    free, fixed = small_lab.fit(fit.hypothesis), small_lab.fit(replace(fit.hypothesis, health=50))
    right = free.log_likelihood - fixed.log_likelihood
    mistakes = {
        "Subtract the other way round: fixing a parameter cannot improve the fit.": -right,
        "That is the chi-squared statistic, which is twice the loss.": 2 * right,
        "That is the fixed fit's whole log-likelihood. Compare it with the free fit's.": (
            fixed.log_likelihood
        ),
    }
    judge(number(lost_at_fifty), right, mistakes, within=0.6)
    where = "outside" if right > 1.92 else "inside"
    return f"It loses {right:.1f}, against a limit of 1.92, so 50 is {where} the interval."


def exercise_3(critical_hits: object) -> str:
    if not callable(critical_hits):
        raise Wrong("`critical_hits` should be a function of the two rolls. Write it with `def`.")
    for attack, defense in np.ndindex(13, 13):
        margin, dealt = attack - defense, critical_hits(attack, defense)
        if dealt is None:
            raise Wrong(f"With rolls of {attack} and {defense} it returns nothing. Add a `return`.")
        if dealt != max(margin, 0) * (1 + (attack > 2 * defense)):
            if margin <= 0:
                advice = "A blocked attack does no damage"
            elif attack == 2 * defense:
                advice = "Exactly twice is not more than twice"
            else:
                advice = "Double the margin when, and only when, the hit is critical"
            raise Wrong(f"With rolls of {attack} and {defense} it deals {dealt}. {advice}.")
    return (
        "Bigger blows need more health to give the same rate of upsets, so fitted health rises. "
        "A fitted parameter has its meaning only inside its own model."
    )


def exercise_problem(
    chance_with_fizzles: object,
    fight_with_fizzles: object,
    setups: list[tuple[Any, Any, Any]],
    elements_of: dict[str, tuple[str, str]],
    guess: Any,
    blow: Callable[..., np.ndarray],
    race: Callable[..., float],
) -> str:
    if not callable(chance_with_fizzles) or not callable(fight_with_fizzles):
        raise Wrong("Write both `fight_with_fizzles` and `chance_with_fizzles`, with `def`.")
    model = replace(guess, health=30)

    def exact(setup: tuple[Any, Any, Any], fizzle: float) -> float:
        a, b, mana = setup
        blows = [(1 - fizzle) * blow(*mages, mana, model) for mages in [(a, b), (b, a)]]
        for damage in blows:
            damage[0] += fizzle
        return race(*blows, model.health)

    for setup, fizzle in product(setups[:5], _FIZZLES):
        given, right = number(chance_with_fizzles(*setup, model, fizzle)), exact(setup, fizzle)
        if abs(given - right) > ROUNDING:
            raise Wrong(
                f"With `fizzle` at {fizzle}, `chance_with_fizzles` gives {given:.3f} for a duel "
                f"whose chance is {right:.3f}. Both mages fizzle, and the chances of each mage's "
                "blow must still add up to 1."
            )
    # Fizzles barely move an ordinary duel's odds, so the fights are tried on a freak day, on which
    # A needs one blow and B needs two or three.
    freaks = []
    for a, b, mana in setups[:40]:
        strong, middling = elements_of[a.attacks[0]][0], elements_of[b.attacks[0]][0]
        freaks.append((a, b, dict.fromkeys(mana, 1) | {middling: 30, strong: 300}))
    setup = max(freaks, key=lambda freak: exact(freak, 0) - exact(freak, _FIZZLES[1]))
    for fizzle in _FIZZLES:
        wins = [fight_with_fizzles(*setup, model, fizzle) for _ in range(_FIGHTS)]
        if not all(win in (True, False) for win in wins):
            raise Wrong("`fight_with_fizzles` should return True if A wins, and False if not.")
        rate, right = sum(wins) / _FIGHTS, exact(setup, fizzle)
        if abs(rate - right) > 5 * math.sqrt(right * (1 - right) / _FIGHTS):
            raise Wrong(
                f"With `fizzle` at {fizzle}, A wins {rate:.0%} of your fights in a duel whose "
                f"chance is {right:.0%}. Either mage may fizzle, and then the turn still passes."
            )
    return "Your fights and your formula agree. Now do steps 3 to 5."
