"""spoilers/truth.json: a whole world, so that marking needs nothing else."""

import json
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from manasci._errors import InputError
from manasci._lookup import nearest
from manasci._numbers import is_number
from manasci._text import quoted
from manasci.duel import (
    DAMAGE_RULES_BY_NAME,
    Armour,
    BasePower,
    Best,
    Difference,
    Fixed,
    Larger,
    Product,
    Rule,
    Rules,
    Spell,
    Spellbook,
    Sum,
    Uniform,
    Weighted,
    WholeRoll,
    spell_powers,
)
from manasci.puzzle._published import PUBLISHED
from manasci.puzzle._world import ManaProcess, World, check_world
from manasci.records import name_key, read_json, tidy_name

FORMAT_VERSION = 2
_MAX_SPELLS = 30
_MAX_PAIRS = 10
_DAMAGE_OF_VERSION_1 = Difference, WholeRoll, Fixed, Armour
_CHOICE = {"uniform": Uniform, "best": Best, "weighted": Weighted}
_POWER = {"sum": Sum, "larger": Larger, "product": Product, "base": BasePower}
_RULES_KEYS = [field.name for field in fields(Rules)]
_NOTES = ("note", "notes", "comment", "comments")
_OWNERS = {name_key(spell.full_name): spell.name for spell in PUBLISHED.book.spells}


def truth_text(world: World, *, seed: int, duels: int, variant: int | None) -> str:
    """A world as the text of a truth file, in the oldest format that can hold it.

    Args:
        world: The world. Its rules must be ready-made ones, since a file holds no code.
        seed: The seed of the log that goes with it.
        duels: The number of duels in that log.
        variant: The world's variant number, if it has one.

    Returns:
        JSON text, which `read_truth` reads back from a file.
    """
    check_world(world)
    rules = world.rules
    written = {
        "health": rules.health,
        "shared": rules.shared,
        "opposed": rules.opposed,
        "damage": _described(rules.damage, DAMAGE_RULES_BY_NAME),
        "attack_choice": _described(rules.attack_choice, _CHOICE),
        "defense_choice": _described(rules.defense_choice, _CHOICE),
        "order": rules.order,
    }
    if rules.power != Sum():
        written["power"] = _described(rules.power, _POWER)
    if rules.healths[1] != rules.health:
        written["health_b"] = rules.health_b
    truth = {
        "format_version": _version_needed(rules),
        "seed": seed,
        "duels": duels,
        "variant": variant,
        "total": world.total,
        "hidden": world.hidden,
        "opposed": world.book.opposed,
        "today": world.today,
        "rival": world.rival,
        "spells": [asdict(spell) for spell in world.book.spells],
        "rules": written,
        "mana_process": asdict(world.process),
        "hidden_spell_weight": world.hidden_spell_weight,
    }
    return json.dumps(truth, indent=2, ensure_ascii=False, default=lambda n: n.item()) + "\n"


def read_truth(path: str | Path) -> World:
    """Read a truth file, or one student's file from a homework key.

    Args:
        path: A file that `generate` or `assign` wrote, in format version 1 or 2.

    Returns:
        The world in it. A key among the rules that this release does not know is refused.
    """
    truth = read_json(path)
    if not isinstance(truth, dict) or "format_version" not in map(_key, truth):
        raise InputError(f"{path} is not a truth file. `generate` writes one in spoilers/.")
    try:
        truth = _fields(truth)
        if not 1 <= (version := _get(truth, "format_version", int)) <= FORMAT_VERSION:
            raise InputError(
                f"It has format version {version}, and this manasci reads versions 1 to "
                f"{FORMAT_VERSION}. Upgrade manasci."
            )
        world = _world(truth)
        if version < _version_needed(world.rules):
            raise InputError(
                "Its rules need 'format_version': 2. At version 1, an older manasci could ignore "
                "them and mark against another world."
            )
        return world
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def recorded_numbers(path: str | Path) -> dict[str, int]:
    """Those of `seed`, `duels` and `variant` that a truth file gives."""
    truth = _fields(read_json(path))
    keys = [key for key in ("seed", "duels", "variant") if truth.get(key) is not None]
    for key in keys:
        if _get(truth, key, int) < 0:
            raise InputError(f"{key!r} must be 0 or more.")
    return {key: int(truth[key]) for key in keys}


def _version_needed(rules: Rules) -> int:
    """The oldest version of the file's format that can hold these rules."""
    usual = rules.power == Sum() and rules.healths[1] == rules.health
    return 1 if usual and type(rules.damage) in _DAMAGE_OF_VERSION_1 else 2


def _world(truth: dict[str, Any]) -> World:
    # Other keys may stand at the top, as a homework key's do, unless they look like stray rules.
    for key in truth:
        if key != "opposed" and nearest(key, _RULES_KEYS, likeness=0.8):
            raise InputError(f"{quoted(key)} would be ignored where it is. Put it under 'rules'.")
    spells, opposed = _get(truth, "spells", list), _get(truth, "opposed", list)
    if not 3 <= len(spells) <= _MAX_SPELLS or len(opposed) > _MAX_PAIRS:
        raise InputError(f"A world has 3 to {_MAX_SPELLS} spells and up to {_MAX_PAIRS} pairs.")
    book = _book(spells, opposed)
    today = _get(truth, "today", dict)
    hidden, total = _get(truth, "hidden", str), _get(truth, "total", int)
    rival = _get(truth, "rival", list)
    with _within("'today'"):
        mana = book.mana(today)
    with _within("'hidden'"):
        hidden = book.element(hidden)
    with _within("'rival'"):
        rival = book.loadout(rival)
    if sum(mana.values()) != total or any(strength % 1 for strength in mana.values()):
        raise InputError(
            f"'today' must hold whole strengths that add up to 'total', which is {total}. "
            f"They add up to {sum(mana.values()):g}."
        )
    recorded = tuple(element for element in map(book.element, today) if element != hidden)
    rules = _only(_get(truth, "rules", dict), _RULES_KEYS, "rules")
    process = _only(_get(truth, "mana_process", dict), ("pairs", "splits"), "mana_process")
    world = World(
        book=book,
        rules=Rules(
            health=_get(rules, "health", float),
            shared=_get(rules, "shared", float),
            opposed=_get(rules, "opposed", float),
            damage=_rule(rules, "damage", DAMAGE_RULES_BY_NAME),
            attack_choice=_rule(rules, "attack_choice", _CHOICE),
            defense_choice=_rule(rules, "defense_choice", _CHOICE),
            order=_word(rules, "order"),
            power=_rule(rules, "power", _POWER) if "power" in rules else Sum(),
            health_b=None if rules.get("health_b") is None else _get(rules, "health_b", float),
        ),
        total=total,
        hidden=hidden,
        recorded=recorded,
        process=ManaProcess(
            tuple(_checked(shape, "pairs", int) for shape in _get(process, "pairs", list)),
            tuple(_pair(split, "splits", int) for split in _get(process, "splits", list)),
        ),
        hidden_spell_weight=_get(truth, "hidden_spell_weight", float),
        strengths=tuple(int(mana[element]) for element in recorded),
        rival=tuple(spell.name for spell in rival),
    )
    with _within("'power'"):  # Refuses a base power for a spell that does not exist.
        spell_powers(book, mana, world.rules)
    return world


@contextmanager
def _within(place: str) -> Iterator[None]:
    """Say where in the file an error is."""
    try:
        yield
    except InputError as error:
        raise InputError(f"In {place}: {error}") from error


def _book(entries: list[Any], pairs: list[Any]) -> Spellbook:
    opposed = tuple(_pair(pair, "opposed", str) for pair in pairs)
    with _within("'opposed'"):
        no_spells = Spellbook((), opposed)
    spells: dict[str, Spell] = {}
    for number, entry in enumerate(entries, 1):
        with _within(f"spell {number} of 'spells'"):
            spell = _spell(entry, no_spells)
            if twin := spells.get(name_key(spell.name)):
                raise InputError(
                    f"{quoted(spell.name)} is the same name as the earlier {quoted(twin.name)}. "
                    "Rename one. Capitals do not tell names apart."
                )
            Spellbook((spell,), opposed)  # Checked alone, so that the message has its number.
        spells[name_key(spell.name)] = spell
    return Spellbook(tuple(spells.values()), opposed)


def _spell(entry: Any, book: Spellbook) -> Spell:
    spell = _only(_checked(entry, "spells", dict), [f.name for f in fields(Spell)], "spells")
    name = _get(spell, "name", str)
    full_name = _checked(spell.get("full_name") or "", "full_name", str)
    # Left on a renamed spell, it would let the published answer count as a pick of that spell.
    if _OWNERS.get(name_key(full_name), name) != name:
        full_name = ""
    first, second = map(book.element, _pair(_get(spell, "elements", list), "elements", str))
    return Spell(name, _word(spell, "kind"), (first, second), full_name)


def _described(rule: Rule, known: dict[str, Any]) -> dict[str, Any]:
    """A rule as a truth file holds it: its name in `known`, and its settings."""
    names = {kind: name for name, kind in known.items()}
    if type(rule) not in names:
        raise InputError(f"A truth file cannot hold the rule {rule.name}. Pass spoilers=False.")
    return {"rule": names[type(rule)], **rule.settings}


def _rule(rules: dict[str, Any], key: str, known: dict[str, Any]) -> Any:
    """Read one rule, which must be one of the `known` classes."""
    entry = _fields(_get(rules, key, dict))
    name = _word(entry, "rule")
    if name not in known:
        raise InputError(f"{key!r} must be one of {', '.join(known)}, not {name!r}.")
    kinds = {f.name: f.type if f.type in (int, float) else dict for f in fields(known[name])}
    _only(entry, ["rule", *kinds], key)
    with _within(f"{key!r}, whose rule is {name!r}"):
        return known[name](*(_get(entry, *setting) for setting in kinds.items()))


def _key(text: str) -> str:
    return name_key(text).replace(" ", "_")


def _fields(entry: dict[str, Any]) -> dict[str, Any]:
    """An object's fields, under keys that ignore case and spacing."""
    found: dict[str, Any] = {}
    for key, value in entry.items():
        if _key(key) in found:
            raise InputError(f"{quoted(key)} is given twice, in two spellings. Keep one.")
        found[_key(key)] = value
    return found


def _only(entry: dict[str, Any], known: Collection[str], where: str) -> dict[str, Any]:
    """An object's fields, which must all be `known` or notes.

    An unknown key is refused, since the user may have meant it to change the world.
    """
    found = _fields(entry)
    for key in found:
        if key not in known and key not in _NOTES:
            raise InputError(
                f"{where!r} holds the unknown key {quoted(key)}. It takes {', '.join(known)}."
            )
    return found


def _get(entry: dict[str, Any], key: str, kind: Any) -> Any:
    if key not in entry:
        raise InputError(f"{key!r} is missing.")
    return _checked(entry[key], key, kind)


def _word(entry: dict[str, Any], key: str) -> Any:
    return _key(_get(entry, key, str))


def _pair(value: Any, key: str, kind: type) -> tuple[Any, Any]:
    if len(_checked(value, key, list)) != 2:
        raise InputError(f"{key!r} holds {value!r:.60} where a pair should be.")
    return _checked(value[0], key, kind), _checked(value[1], key, kind)


def _checked(value: Any, key: str, kind: type) -> Any:
    """A value from the file, once it is known to be of this kind. `key` names it in an error."""
    if kind in (int, float):
        if is_number(value) and (kind is float or value == int(value)):
            return value if kind is float else int(value)
    elif isinstance(value, kind):
        if not isinstance(value, str):
            return value
        # Tidied as a log's names are, so that the two agree.
        text = tidy_name(value)
        if {"Cc", "Cs"}.isdisjoint(map(unicodedata.category, text)):
            return text
        raise InputError(f"{key!r} holds {quoted(value)}. Remove the character that is not text.")
    wanted = {int: "a whole number", float: "a number", str: "text", list: "a list"}
    raise InputError(
        f"{key!r} holds {value!r:.60} where {wanted.get(kind, 'an object')} should be."
    )
