"""A truth file, perhaps edited by hand, as the arguments of `generate`."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._numbers import seeded
from manasci._text import quoted
from manasci.analysis import HIDDEN
from manasci.duel import MAX_MANA, damage_distribution
from manasci.puzzle._generator import (
    DEFAULT_DUELS,
    DEFAULT_SEED,
    MAX_DUELS,
    log_text,
    random_duels,
    world_of,
)
from manasci.puzzle._truth import read_truth, recorded_numbers
from manasci.puzzle._tuning import MOST_MEAN_ROUNDS, TRIAL_DUELS
from manasci.puzzle._twists import TWISTS, twisted
from manasci.puzzle._world import WEAKEST, World
from manasci.records import A_SLOTS, B_SLOTS, element_columns, name_key, read_duels

_MOST_EVEN = 200  # Each day draws as many random numbers as the process's numbers add up to.


class Recipe(NamedTuple):
    """What to pass to `generate`, under the names of its arguments.

    Attributes:
        variant: The variant's number or None, if the file's world is exactly that puzzle with
            `twist`. For any other world, the `World` itself.
        twist: One of `TWISTS`, or None.
        seed: The file's seed.
        duels: The file's number of duels.
    """

    variant: int | World | None = None
    twist: str | None = None
    seed: int = DEFAULT_SEED
    duels: int = DEFAULT_DUELS


def read_recipe(path: str | Path) -> Recipe:
    """Read a truth file in order to make a log from it, and refuse a world that cannot make one.

    Args:
        path: A truth file, edited or not, or one student's file from a homework key.

    Returns:
        The arguments for `generate`. Those of an unedited file give the same bytes again.
    """
    world = read_truth(path)
    try:
        given = recorded_numbers(path)
        seed, duels = given.get("seed", DEFAULT_SEED), given.get("duels", DEFAULT_DUELS)
        if not 1 <= duels <= MAX_DUELS:
            raise InputError(f"'duels' must be from 1 to {MAX_DUELS:,}, not {duels:,}.")
        # An edit leaves the old number in the file, so the number is kept only if it is true.
        number = given.get("variant")
        named = world_of(number)
        for twist in (None, *TWISTS):
            if world == (twisted(named, twist, seed=number or 0) if twist else named):
                return Recipe(number, twist, seed, duels)
        _check_draws(world)
        _check_names(world)
        _check_pace(world)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return Recipe(world, None, seed, duels)


def _check_draws(world: World) -> None:
    """Refuse a world in which days or loadouts cannot be drawn."""
    book, process = world.book, world.process
    shapes = [*process.pairs, *(shape for split in process.splits for shape in split)]
    one_each = len(process.pairs) == len(process.splits) == len(book.opposed)
    if not one_each or not all(1 <= shape <= _MOST_EVEN for shape in shapes):
        raise InputError(
            f"'mana_process' takes numbers from 1 to {_MOST_EVEN}: one in 'pairs', and two in "
            f"'splits', for each of the {len(book.opposed)} opposed pairs."
        )
    if not (least := WEAKEST * len(book.elements)) <= world.total <= MAX_MANA:
        raise InputError(f"'total' must be from {least} to {MAX_MANA:,}, not {world.total:,}.")
    if not 0.01 <= world.hidden_spell_weight <= 100:
        raise InputError("'hidden_spell_weight' must be from 0.01 to 100.")
    if not book.attacks or not book.defenses:
        raise InputError("'spells' needs an attack and a defense, as every mage brings both.")


def _check_names(world: World) -> None:
    """Refuse a name that would be changed or misread when a log is read back."""
    for element in world.book.elements:  # The hidden one too, since marking adds its column.
        is_reserved = name_key(element) == HIDDEN and element != world.hidden
        if is_reserved or not _reads_back(element, "Bolt"):
            raise InputError(
                f"The element {quoted(element)} would be misread as the header of a log's column. "
                "Give it another name, such as one plain word."
            )
    for spell in world.book.names:
        if not _reads_back("fire", spell):
            raise InputError(
                f"The spell {quoted(spell)} would be misread in a log. "
                "Give it another name, such as a few plain words."
            )


def _reads_back(element: str, spell: str) -> bool:
    """Whether a tiny log with this element and this spell is read just as it was written."""
    others = [f"Spell {letter}" for letter in "uvwxy"]
    rows = [[1, 1, 20, spell, *others, "A"], [2, 1, 20, *others, spell, "B"]]
    log = pd.DataFrame(rows, columns=["duel_id", "day", element, *A_SLOTS, *B_SLOTS, "winner"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "duels.csv")
        path.write_bytes(log_text(log).encode())
        try:
            read = read_duels(path)
        except InputError:
            return False
    same_header = [*map(name_key, element_columns(read))] == [name_key(element)]
    return same_header and read.to_numpy().tolist() == rows


def _check_pace(world: World) -> None:
    """Refuse duels that would take the simulator too long, judging by a few of them."""
    book, rules = world.book, world.rules
    trial = random_duels(world, TRIAL_DUELS, seeded(0), per_day=1)
    rounds = 0.0
    for strengths, places in zip(trial.mana, trial.spells, strict=True):
        mana = dict(zip(book.elements, strengths.tolist(), strict=True))
        a, b = ([book.names[place] for place in side] for side in places)
        blows = [damage_distribution(*pair, mana, book, rules) for pair in ((b, a), (a, b))]
        pace = max(
            float(blow @ np.arange(len(blow))) / health
            for blow, health in zip(blows, rules.healths, strict=True)
        )
        rounds += 1 / pace if pace else np.inf
    if rounds > MOST_MEAN_ROUNDS * TRIAL_DUELS:
        raise InputError(
            f"Under these 'rules', duels last over {MOST_MEAN_ROUNDS:,} rounds on average, or "
            "never end. Lower 'health', 'shared' or 'opposed', or let 'damage' deal more."
        )
