"""Checks for lesson 13."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from manasci.analysis import matchups
from manasci.classroom._checks import Wrong
from manasci.classroom._later_lessons.sealed import sealed_hall
from manasci.puzzle import PUBLISHED

_EAST = {("rank", "spells"), ("rank", "health")}
_EAST |= {(cause, "result") for cause in ("spells", "health", "mana")}
_SMALL_BUDGET, _SMALL_ERROR = 60, 0.27
_COINS, _PRICE_WITH_HEALER = 600, 1.5
_BUDGET, _NEAR_THE_BEST = 400, 0.04


def exercise_1(east_arrows: Any) -> str:
    arrows = {(cause, effect) for cause, effect in east_arrows}
    if ("rank", "result") in arrows:
        raise Wrong("A veteran does not win by rank alone. What does a veteran have more of?")
    if extra := sorted(arrows - _EAST):
        raise Wrong(f"In the East Hall, {extra[0][0]} has no direct effect on {extra[0][1]}.")
    if arrows != _EAST:
        raise Wrong("Those arrows are right, but there are more. Rank has two effects.")
    return (
        "The route goes from spells back to rank, and on through health to the result. It is "
        "called a back-door path. Handing out the spells removes the arrow from rank to spells."
    )


def exercise_2(my_design: Any, information: Callable[..., Any]) -> str:
    rows = np.asarray(my_design)
    if rows.shape != (_SMALL_BUDGET,) or rows.dtype.kind not in "iu":
        raise Wrong(f"Give a list of {_SMALL_BUDGET} row numbers.")
    suspects = [PUBLISHED.book.names.index(name) for name in ("Crystalline Citadel", "Lava Levee")]
    errors = np.sqrt(np.diag(np.linalg.inv(information(rows)[np.ix_(suspects, suspects)])))
    said = f"Your standard errors are {errors[0]:.2f} and {errors[1]:.2f}."
    if errors.max() >= _SMALL_ERROR:
        raise Wrong(f"{said} Use even duels, and let every duel test both spells.")
    return f"{said} A duel can test two spells at once, if their sides vary from duel to duel."


def exercise_3(bare_results: Any, worths: pd.DataFrame) -> str:
    given = bare_results.loc[worths.index]
    if not np.allclose(given["without"], _COINS):
        raise Wrong("Without the healer, each coin buys one bare result.")
    with_healer = _COINS / _PRICE_WITH_HEALER * worths["one margin is worth"]
    if not np.allclose(given["with healer"], with_healer, rtol=0.01):
        raise Wrong("With the healer a duel costs more, and is worth more than one result.")
    better = given.index[given["with healer"] > given["without"]]
    if better.empty:
        return "The healer is not worth the price for either duel."
    return f"Call the healer for the {' and the '.join(better)} duel."


def exercise_problem(north_pick: Any, my_duels: Any) -> str:
    if not isinstance(my_duels, pd.DataFrame) or "winner" not in my_duels:
        raise Wrong("`my_duels` should hold the tables that `commission` returned, joined.")
    if not 0 < len(my_duels) <= _BUDGET:
        raise Wrong(f"You may commission 1 to {_BUDGET} duels, and you have {len(my_duels):,}.")
    hall, book = sealed_hall(3), PUBLISHED.book
    spells = [spell.name for spell in book.loadout(north_pick)]
    if len(spells) != len(book.loadouts()[0]):
        raise Wrong("Give three spells.")
    own, *others = hall.true_chances(matchups(PUBLISHED.scenario, [spells, *book.loadouts()]))
    if own < max(others) - _NEAR_THE_BEST:
        raise Wrong(
            "That pick is well short of the best. Did your experiment test each suspect apart "
            "from the others? A small experiment can also be unlucky."
        )
    return (
        f"Your pick wins {own:.1%}, and the best wins {max(others):.1%}. The veterans favour "
        f"{' and '.join(hall.favoured)}. Only {' and '.join(hall.enchanted)} is enchanted."
    )
