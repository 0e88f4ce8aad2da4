"""Today's duel, checked, and put in the words that the log uses."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from manasci._errors import InputError
from manasci._lookup import matching
from manasci._numbers import is_number
from manasci.duel import LOADOUT_SIZE, MAX_MANA
from manasci.records import Scenario, name_key, read_scenario

Today = Scenario | Mapping[str, Any] | str | Path

_EXAMPLE = '{"mana": {"fire": 24, ...}, "rival": ["Flying Fireball", ...]}'


def as_scenario(given: Today) -> Scenario:
    """A checked `Scenario`, from any of the forms that `solve` takes."""
    if isinstance(given, str | PathLike):
        return read_scenario(given)
    parts = vars(given) if isinstance(given, Scenario) else given
    if not isinstance(parts, Mapping) or not {"mana", "rival"} <= set(parts):
        raise InputError(f"A scenario is a Scenario, a file's path, or a dict like {_EXAMPLE}.")
    mana, rival = parts["mana"], parts["rival"]
    if not hasattr(mana, "items") or not all(isinstance(name, str) for name, _ in mana.items()):
        raise InputError(f"The scenario's mana must give each element's strength: {_EXAMPLE}.")
    if not all(is_number(value) and 0 <= value <= MAX_MANA for _, value in mana.items()):
        raise InputError(f"The scenario's strengths must be numbers from 0 to {MAX_MANA}.")
    rival = rival.split(",") if isinstance(rival, str) else rival
    if not hasattr(rival, "__iter__") or not all(isinstance(name, str) for name in rival):
        raise InputError(f"The scenario's rival must be a list of spells' names: {_EXAMPLE}.")
    return Scenario(dict(mana.items()), tuple(rival))


def in_the_logs_words(
    scenario: Scenario, recorded: Sequence[str], spells: Sequence[str]
) -> Scenario:
    """The same scenario, with its elements and spells spelt as the log spells them."""
    given = {name_key(element): strength for element, strength in scenario.mana.items()}
    if sorted(map(name_key, scenario.mana)) != sorted(map(name_key, recorded)):
        raise InputError(
            f"The scenario does not match the log: it gives {', '.join(scenario.mana)}, "
            f"and the log records {', '.join(recorded)}."
        )
    rival = tuple(_spell_in_log(name, spells) for name in scenario.rival)
    if not 1 <= len(set(rival)) == len(rival) <= LOADOUT_SIZE:
        raise InputError("The scenario's rival must bring one to three different spells.")
    return Scenario({element: given[name_key(element)] for element in recorded}, rival)


def _spell_in_log(name: str, spells: Sequence[str]) -> str:
    """The log's name for a spell. Either name may be a longer form of the other."""
    found = matching(name_key(name), {spell: [name_key(spell)] for spell in spells}, _share_words)
    if len(found) != 1:
        raise InputError(
            f"The scenario does not match the log: the rival's {name!r} is not one of its spells "
            f"({', '.join(sorted(spells)[:20])})."
        )
    return found[0]


def _share_words(one: str, other: str) -> bool:
    """Whether either name is some whole words of the other."""
    return f" {one} " in f" {other} " or f" {other} " in f" {one} "
