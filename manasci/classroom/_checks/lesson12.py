"""Checks for lesson 12."""

from collections.abc import Callable, Mapping
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from manasci.analysis import mechanism_model
from manasci.analysis.regression import products
from manasci.classroom._checks import Wrong, number
from manasci.classroom._later_lessons.sealed import sealed_world
from manasci.duel import BasePower, Spellbook
from manasci.puzzle import generate

_CLOSE_TO_THE_TRUTH = 0.03  # In log-loss.


def exercise_1(
    teamwork_gain: object,
    held_out_loss: Callable[..., float],
    a_has: pd.DataFrame,
    b_has: pd.DataFrame,
    book: Spellbook,
) -> str:
    a, b = (products(has[list(book.attacks)], has[list(book.defenses)]) for has in (a_has, b_has))
    gain, given = held_out_loss() - held_out_loss(a - b), number(teamwork_gain)
    if abs(given) > 0.3:
        raise Wrong("That is a log-loss. Subtract it from the log-loss without the family.")
    if abs(given - gain) > 6e-4:
        raise Wrong("Pair each mage's attacks with that same mage's defenses, and take A minus B.")
    return (
        f"The gain is {gain:z.4f}. It is small beside that of attacks facing defenses, but it may "
        "be more than luck. We will test this family again later."
    )


def exercise_2(my_symmetries: Any, book: Spellbook) -> str:
    if not all(isinstance(new, Mapping) for new in my_symmetries):
        raise Wrong("Give a list of dictionaries, each from the old names to the new ones.")
    elements, opposed = book.elements, set(map(frozenset, book.opposed))
    attacks = {frozenset(spell.elements) for spell in book.spells if spell.kind == "attack"}

    def keeps(order: tuple[str, ...], pairs: set[frozenset[str]]) -> bool:
        new = dict(zip(elements, order, strict=True))
        return {frozenset(new[element] for element in pair) for pair in pairs} == pairs

    given = [tuple(new[element] for element in elements) for new in my_symmetries]
    if not all(keeps(order, opposed) for order in given):
        raise Wrong("One of those turns a pair of opposites into a pair that is not opposed.")
    if not all(keeps(order, attacks) for order in given):
        raise Wrong("One of those turns an attack into a defense.")
    right = [o for o in permutations(elements) if keeps(o, opposed) and keeps(o, attacks)]
    if sorted(given) != sorted(right):
        raise Wrong("All of those are symmetries, but the list should have every symmetry once.")
    return (
        f"There are {len(right)}. The attacks form a ring of six, which you can turn in six ways, "
        "and can also flip over before you turn it."
    )


def exercise_3(
    best_only: Any,
    read: Callable[..., Any],
    meetings: Callable[..., Any],
    averaging_weights: Mapping[str, Any],
    testing: pd.DataFrame,
) -> str:
    met = meetings(testing[:200])
    given, worth = np.asarray(best_only(averaging_weights, met)), read(averaging_weights, met)[0]
    if given.shape != worth.shape[:2]:
        raise Wrong("Return a row for each duel, with one strength for each of the two mages.")
    if not np.allclose(given, worth.min(axis=3).max(axis=2)):
        raise Wrong(
            "The defender chooses first in your code, and wants a low worth. Then the attacker "
            "chooses among what is left, and wants a high one."
        )
    return (
        "Now train it, if you have not. It forecasts better than the mean does. But its residuals "
        "go wrong the other way: it overrates most mages whose attacks are unequal."
    )


def exercise_problem(mended: Any, odd_spell: object) -> str:
    world = sealed_world(6)
    assert isinstance(world.rules.power, BasePower)
    ((spell, base),) = ((name, base) for name, base in world.rules.power.bases.items() if base)
    if odd_spell != spell:
        raise Wrong("`odd_spell` is not the one. Count a residual for A's spells, and against B's.")
    fresh = generate(duels=2000, seed=1_000_001, variant=world)
    true = mechanism_model(world.book, world.rules, world.total).predict(fresh)
    fresh[world.hidden] = world.total - fresh[list(world.recorded)].sum(axis=1)
    given = np.asarray(mended(fresh.drop(columns="winner")), dtype=float)
    if given.shape != true.shape or not ((given >= 0) & (given <= 1)).all():
        raise Wrong("`mended` should return one chance for each row, from 0 to 1.")
    given = given.clip(1e-6, 1 - 1e-6)
    lost = np.mean(rel_entr(true, given) + rel_entr(1 - true, 1 - given))
    if lost > _CLOSE_TO_THE_TRUTH:
        raise Wrong(
            f"That is the spell. But your log-loss is {lost:.3f} above the truth's, and it should "
            f"be under {_CLOSE_TO_THE_TRUTH}. Does your model let that spell differ from the rest?"
        )
    return (
        f"Your log-loss is {lost:.3f} above the truth's, and the unmended network's is over "
        f"{_CLOSE_TO_THE_TRUTH}. In this world {spell} has {base:g} points of power of its own, "
        "besides its mana."
    )
