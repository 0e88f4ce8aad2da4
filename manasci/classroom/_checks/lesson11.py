"""Checks for lesson 11."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from manasci.analysis import Hypothesis, HypothesisFit, Lab
from manasci.classroom._checks import Wrong
from manasci.classroom._checks._odds import require_true_odds
from manasci.puzzle import World

_FEWEST_KNOTS, _MOST_IN_A_FORMULA = 5, 3


def exercise_1(curved_story: Any, lab: Lab, duels: pd.DataFrame, world: World) -> str:
    if (
        isinstance(curved_story, Hypothesis)
        and _size(curved_story, "attack_choice") < _FEWEST_KNOTS
    ):
        raise Wrong("Its `attack_choice` needs a `Parameter` with a height for each knot.")
    advice = "Does your function return the weights themselves, and not their logarithms?"
    require_true_odds(curved_story, lab, duels, world, advice)
    return "Your model gives almost the true odds, and you never said what the rule was."


def exercise_2(band: Any, chosen_fit: HypothesisFit, heights_of: Callable[..., Any]) -> str:
    draws = np.array([heights_of(one["slope"], one["bends"]) for one in chosen_fit.draws(2000)])
    right = np.quantile(draws, [0.025, 0.975], axis=0)
    answer = np.asarray(band, dtype=float)
    if answer.shape != right.shape:
        raise Wrong(f"It needs 2 rows, low and high, and {right.shape[1]} columns: one to a knot.")
    # Other draws move each end by a few hundredths of the band's width.
    if not np.abs(answer - right).mean() <= 0.05 * (right[1] - right[0]).mean():
        raise Wrong("Turn each draw into heights first. Then cut 2.5% from each end, knot by knot.")
    return (
        "The band is widest at the ends, where the log has few attacks to learn from. It has no "
        "width at the knot that `heights_of` pins to 0, since every height is measured from there."
    )


def exercise_3(my_story: Any, lab: Lab, duels: pd.DataFrame, world: World) -> str:
    _require_a_formula(my_story, "attack_choice")
    require_true_odds(my_story, lab, duels, world, "Does your formula rise, and then fall?")
    return (
        "Your formula gives almost the true odds. The true weight is 1 / (1 + ((power - 45) / 12) "
        "** 2). If yours is another hill, this log can hardly tell the two apart."
    )


def exercise_problem(
    last_story: Any, last_lab: Lab, last_duels: pd.DataFrame, last_world: World
) -> str:
    _require_a_formula(last_story, "power")
    advice = "Look at the curve in the stronger element again. Is it a straight line?"
    require_true_odds(last_story, last_lab, last_duels, last_world, advice)
    return (
        "Your model gives almost the true odds. In this world the stronger element counts twice, "
        "but only up to 25, and the weaker counts half. Yours may differ from that by a scale."
    )


def _require_a_formula(model: Any, role: str) -> None:
    if isinstance(model, Hypothesis) and _size(model, role) > _MOST_IN_A_FORMULA:
        raise Wrong(
            f"That is still a curve. A formula has {_MOST_IN_A_FORMULA} parameters at most."
        )


def _size(model: Hypothesis, role: str) -> int:
    parameters = getattr(getattr(model, role), "parameters", {})
    return sum(int(np.prod(parameter.shape)) for parameter in parameters.values())
