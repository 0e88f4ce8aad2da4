"""Today's duel: the recorded mana and the rival's spells."""

import json
import math
from dataclasses import dataclass
from typing import Any

from manasci._errors import InputError
from manasci._text import quoted
from manasci.records import _limits
from manasci.records._cells.names import can_be_name, element_name, name_key, tidy_name
from manasci.records._cells.numbers import readings
from manasci.records._tables.bytes import FilePath
from manasci.records._tables.json import read_json

_EXAMPLE = '{"mana": {"fire": 24, ...}, "rival": ["Flying Fireball", ...]}'


@dataclass(frozen=True)
class Scenario:
    """Today's duel, as far as the player knows it.

    Attributes:
        mana: Each recorded element's strength, keyed as a log's element columns are.
        rival: The rival's spells. Match them to a log's by `name_key`.
    """

    mana: dict[str, float]
    rival: tuple[str, ...]


def read_scenario(path: FilePath) -> Scenario:
    """Read a scenario.json.

    Args:
        path: The file. Its keys may be in any case or spacing, and others are ignored.

    Returns:
        The mana and the rival's spells.
    """
    document = read_json(path)
    if not isinstance(document, dict):
        raise InputError(f"{path} is not a scenario. It should look like {_EXAMPLE}.")
    return Scenario(
        _mana(_entry(document, "mana", path), path), _rival(_entry(document, "rival", path), path)
    )


def _entry(document: dict[str, Any], name: str, path: FilePath) -> Any:
    found = [value for key, value in document.items() if name_key(key) == name]
    if len(found) > 1:
        raise InputError(f"{path} gives the key {quoted(name)} twice. Keep one.")
    if not found:
        raise InputError(f"{path} has no {quoted(name)}. It should look like {_EXAMPLE}.")
    return found[0]


def _mana(entry: Any, path: FilePath) -> dict[str, float]:
    if not isinstance(entry, dict) or not entry:
        raise InputError(f"{path}: 'mana' must give each element's strength, as in {_EXAMPLE}.")
    if len(entry) > _limits.ELEMENTS:
        raise _limits.too_many(str(path), _limits.ELEMENTS, "elements")
    mana: dict[str, float] = {}
    for key, value in entry.items():
        element = element_name(key)
        if not element or not can_be_name(element):
            raise InputError(f"{path}: {quoted(key)} in 'mana' is not an element's name.")
        if name_key(element) in map(name_key, mana):
            raise InputError(f"{path} gives the strength of {quoted(element)} twice. Keep one.")
        mana[element] = _strength(value, f"{path}, mana {quoted(key)}")
    return mana


def _strength(value: Any, place: str) -> float:
    text = value.strip() if isinstance(value, str) else json.dumps(value)
    point, comma = readings(text)
    if isinstance(value, str) and abs(point - comma) > 0:
        raise InputError(
            f"{place}: {quoted(text)} is ambiguous: the mark could be a decimal or a thousands "
            "separator. Write a plain number, without quotes."
        )
    number = comma if math.isnan(point) else point
    if not number >= 0:
        raise InputError(f"{place}: {quoted(text)} is not a strength. Give a number, 0 or more.")
    return int(number) if number.is_integer() else number


def _rival(entry: Any, path: FilePath) -> tuple[str, ...]:
    names = entry.split(",") if isinstance(entry, str) else entry
    if not isinstance(names, list) or not all(isinstance(name, str | None) for name in names):
        raise InputError(f"{path}: 'rival' must be a list of spell names, as in {_EXAMPLE}.")
    if len(names) > _limits.SPELLS:
        raise _limits.too_many(str(path), _limits.SPELLS, "spells")
    spells: dict[str, str] = {}
    for name in filter(None, (tidy_name(name or "") for name in names)):
        if not can_be_name(name):
            raise InputError(f"{path}: {quoted(name)} in 'rival' is not a spell's name.")
        if name_key(name) in spells:
            raise InputError(f"{path}: 'rival' has {quoted(name)} twice. List each spell once.")
        spells[name_key(name)] = name
    if not spells:
        raise InputError(f"{path}: 'rival' is empty. List the rival's spells.")
    return tuple(spells.values())
