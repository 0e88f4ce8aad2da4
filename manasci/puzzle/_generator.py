"""Makes a log of duels by fighting them out."""

import csv
import json
import numbers
from pathlib import Path

import numpy as np
import pandas as pd

from manasci import _files
from manasci._errors import InputError
from manasci._numbers import Array, seeded
from manasci.duel import Duels, approximate_race, simulate
from manasci.puzzle import _variants
from manasci.puzzle._published import PUBLISHED
from manasci.puzzle._truth import truth_text
from manasci.puzzle._twists import twisted
from manasci.puzzle._world import World
from manasci.records import A_SLOTS, B_SLOTS, csv_text

DEFAULT_SEED = 2022
DEFAULT_DUELS = 50_000
MAX_DUELS = 1_000_000
DUELS_PER_DAY = 20
FILES = ("duels.csv", "scenario.json", "spoilers/truth.json")
PUBLISHED_RULES = "published_rules"  # A key of scenario.json, which is either false or absent.


def generate(
    out: str | Path | None = None,
    *,
    duels: int = DEFAULT_DUELS,
    seed: int = DEFAULT_SEED,
    variant: int | World | None = None,
    twist: str | None = None,
    force: bool = False,
    spoilers: bool = True,
) -> pd.DataFrame:
    """Make a log of duels by fighting them out.

    Args:
        out: A folder for duels.csv, scenario.json and spoilers/truth.json. By default nothing
            is written.
        duels: How many duels, up to 1,000,000.
        seed: The same seed gives the same log.
        variant: A variant's number, or a `World` of your own. By default, the published puzzle.
        twist: One of `TWISTS`, to change one rule to a rule that the lab does not list.
        force: Whether to replace files that exist.
        spoilers: Whether to write the truth file. Without it, scenario.json notes if a `World`
            has the published spells and other rules, so that `score` stops beside it.

    Returns:
        The log, with a row for each duel.

    >>> generate(duels=40, seed=1).shape
    (40, 14)
    """
    if not isinstance(duels, numbers.Integral) or not 1 <= duels <= MAX_DUELS:
        raise InputError(f"The number of duels must be from 1 to {MAX_DUELS:,}, not {duels!r}.")
    if not isinstance(seed, numbers.Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
    world = world_of(variant, twist)
    if out is None:
        return _log(world, duels, seed)

    log_path, scenario_path, truth_path = (_files.user_path(out) / name for name in FILES)
    if not force:
        _files.refuse_existing([log_path, scenario_path] + ([truth_path] if spoilers else []))
    log = _log(world, duels, seed)
    # Other spells show in the data, but a rule of the user's own may not, so it is noted.
    looks_published = isinstance(variant, World) and world.book == PUBLISHED.book
    is_noted = not spoilers and looks_published and world.rules != PUBLISHED.rules
    note = {PUBLISHED_RULES: False} if is_noted else {}
    files = {log_path: log_text(log), scenario_path: _scenario_text(world, **note)}
    if spoilers:
        number = int(variant) if isinstance(variant, numbers.Integral) else None
        files[truth_path] = truth_text(world, seed=int(seed), duels=int(duels), variant=number)
    _files.write_files(files, force=force)
    return log


def world_of(variant: int | World | None = None, twist: str | None = None) -> World:
    """Find the world that `generate` would use.

    Args:
        variant: A variant's number, a `World`, or None for the published puzzle.
        twist: One of `TWISTS`, or None. Its numbers depend on the variant's number alone.

    Returns:
        The world.
    """
    if variant is None or isinstance(variant, World):
        world, seed = variant or PUBLISHED, 0
    else:
        world, seed = _variants.variant(variant), int(variant)
    return world if twist is None else twisted(world, twist, seed=seed)


def puzzle_files(world: World, *, duels: int, unseen: int, seed: int) -> dict[str, str]:
    """Make what a player is given, with further duels to forecast.

    Args:
        world: The world.
        duels: The size of the log, which is the one that `generate` makes from `seed`.
        unseen: How many further duels to set up, each on a day of its own, with no winner.
        seed: The same seed gives the same text.

    Returns:
        The text of duels.csv, scenario.json and unseen.csv, by name.
    """
    log = _log(world, duels, seed)
    further = _table(world, random_duels(world, unseen, seeded(seed + 1), per_day=1), per_day=1)
    further[["duel_id", "day"]] += log[["duel_id", "day"]].max()
    return {
        "duels.csv": log_text(log),
        "scenario.json": _scenario_text(world),
        "unseen.csv": log_text(further),
    }


def random_duels(world: World, count: int, random: np.random.RandomState, *, per_day: int) -> Duels:
    """Draw the mana and the loadouts of `count` duels, with `per_day` of them on each day."""
    day = np.arange(count) // per_day
    mana = world.process._days(day[-1] + 1, world.total, random)[day]
    spells = _loadouts(world, 2 * count, random).reshape(count, 2, -1)
    return Duels.from_arrays(world.book, mana, spells)


def _log(world: World, count: int, seed: int) -> pd.DataFrame:
    random = seeded(seed)
    fought = random_duels(world, count, random, per_day=DUELS_PER_DAY)
    # Asked first, since beside a duel that never ends there are others that take very long.
    if approximate_race(fought, world.rules).stalemate.any():
        raise InputError(
            "Under these rules some duels never end, as neither mage can hurt the other, so they "
            "cannot make a log. Choose another damage rule, or weaken the defenses."
        )
    winners = simulate(fought, world.rules, seed=int(random.randint(2**31, dtype=np.int64)))
    return _table(world, fought, per_day=DUELS_PER_DAY).assign(winner=winners)


def _table(world: World, duels: Duels, *, per_day: int) -> pd.DataFrame:
    rows, mana = np.arange(len(duels)), duels.mana.astype(np.int64)
    names = np.array(world.book.names, dtype=object)[duels.spells.reshape(len(duels), -1)]
    return pd.DataFrame(
        {
            "duel_id": rows + 1,
            "day": rows // per_day + 1,
            **{element: mana[:, world.book.elements.index(element)] for element in world.recorded},
            **dict(zip([*A_SLOTS, *B_SLOTS], names.T, strict=True)),
        }
    )


def log_text(log: pd.DataFrame) -> str:
    """A log as CSV, with names escaped so that a spreadsheet does not run them as formulas.

    `csv_text` escapes only the names here. On the whole log it would be slow, and would change the
    line ends of every seed's file.
    """
    slots = [*A_SLOTS, *B_SLOTS]
    names = [*log.columns, *{name for slot in slots for name in log[slot].unique()}]
    header = csv_text(pd.DataFrame(columns=names))
    mark = "" if header.isascii() else header[0]
    safe = dict(zip(names, next(csv.reader([header.removeprefix(mark)])), strict=True))
    log = log.assign(**{slot: log[slot].map(safe) for slot in slots}).rename(columns=safe)
    return mark + log.to_csv(index=False, lineterminator="\n")


def _scenario_text(world: World, **notes: bool) -> str:
    return json.dumps({"mana": world.scenario.mana, "rival": world.rival} | notes, indent=2) + "\n"


def _loadouts(world: World, count: int, random: np.random.RandomState) -> Array:
    """Draw loadouts of an attack, a defense and a third spell of either kind, in shuffled slots."""
    spells = world.book.spells
    weight = np.array(
        [world.hidden_spell_weight if world.hidden in s.elements else 1 for s in spells]
    )
    is_attack = np.array([spell.kind == "attack" for spell in spells])

    def draw(allowed: Array) -> Array:
        ladder = np.cumsum(weight * allowed, axis=-1)
        return (random.random_sample((count, 1)) * ladder[..., -1:] >= ladder).sum(axis=1)

    attack, defense = draw(is_attack), draw(~is_attack)
    places = np.arange(len(spells))
    third = draw((places != attack[:, None]) & (places != defense[:, None]))
    slots = np.argsort(random.random_sample((count, 3)), axis=1, kind="stable")
    return np.take_along_axis(np.column_stack([attack, defense, third]), slots, 1).astype(np.int16)
