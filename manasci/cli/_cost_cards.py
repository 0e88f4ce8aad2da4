"""Card files: a table with a cost column, or the JSON or JSON Lines of Scryfall or MTGJSON."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from manasci._errors import InputError
from manasci.cli._cost_files import json_lines, kind_of
from manasci.costs import Cost, Dialect, parse_faces
from manasci.records import Table, extra_rows, read_json, read_table

MOST_WHOLE_BYTES = 1_000_000_000

_COST_HEADERS = ("mana cost", "casting cost", "cost", "mana")
_NAME_HEADERS = ("name", "card name", "card", "example card", "title")
_COST_KEYS = ("mana_cost", "manaCost", "cost")
# Where MTGJSON's sets and decks keep their cards. Their "tokens" are not cards.
_CARD_LISTS = ("cards", "commander", "mainBoard", "sideBoard")
# Scryfall lists these among its cards.
_NOT_CARDS = ("token", "double_faced_token", "emblem", "art_series")
_BETWEEN_FACES = "//"


class _Written(NamedTuple):
    """A card, or one of its faces, as the file gives it."""

    card: str
    face: str
    cost: str


class Face(NamedTuple):
    card: str
    name: str
    cost: Cost


@dataclass
class Cards:
    """The cards in a file. Each has a face whose cost was read, or else is listed in `outside`."""

    count: int = 0
    faces: list[Face] = field(default_factory=list)
    outside: list[dict[str, str]] = field(default_factory=list)
    left_out: dict[int, str] = field(default_factory=dict)  # A table's rows that are not cards.
    note: str = ""


def read_cards(path: Path, dialect: Dialect, column: str | None, encoding: str | None) -> Cards:
    kind = kind_of(path)
    if kind == "table":
        return _from_table(path, dialect, column, encoding)
    if column:
        raise InputError("--column is for tables. A JSON file's costs are found without it.")
    if encoding:
        raise InputError("--encoding is for tables. A JSON file's encoding is found without it.")
    try:
        if kind == "json lines":
            return _from_json(json_lines(path), path, dialect)
        return _from_json([read_json(path, max_bytes=MOST_WHOLE_BYTES)], path, dialect)
    except MemoryError:
        raise InputError(
            f"{path} does not fit in memory. Use Scryfall's Oracle Cards or MTGJSON's AtomicCards."
        ) from None
    except RecursionError:
        raise _not_cards(path, "lists within lists, too deep to be cards") from None


def _from_json(values: Iterable[Any], path: Path, dialect: Dialect) -> Cards:
    """The cards in a file's values: one for JSON, and one a line for JSON Lines."""
    written: dict[_Written, None] = {}
    has_costs = has_more = False
    for value in values:
        has_more = isinstance(value, dict) and value.get("has_more") is True
        for record in _card_records(value, path):
            has_costs = has_costs or any(map(_cost_key, _parts(record, path)))
            written |= dict.fromkeys(_faces(record, path))
    if not has_costs:
        raise InputError(
            f"{path} has no card with a mana_cost or manaCost field. "
            "Give a card file from Scryfall or MTGJSON, or a CSV."
        )
    cards = _sort_out(written, dialect)
    if has_more:
        cards.note = f"{path} is one page of a longer Scryfall list; only its cards were read."
    return cards


def _sort_out(written: Iterable[_Written], dialect: Dialect) -> Cards:
    """Parse the cards' costs, and set aside the cards with none. Each cost is parsed once."""
    read = cache(parse_faces)
    by_card: dict[str, dict[tuple[str, str], None]] = {}
    for card, face, text in written:
        by_card.setdefault(card, {})[face, text] = None
    cards = Cards(count=len(by_card))
    for card, faces in by_card.items():
        found: dict[tuple[str, str], Face] = {}
        refused = []
        for name, text in faces:
            try:
                costs = read(text, dialect)
            except InputError as error:
                refused.append(_outside(card, name, text, "unreadable cost", str(error)))
            else:
                found |= {(name, str(cost)): Face(card, name, cost) for cost in costs}
        cards.faces += found.values()
        cards.outside += refused
        # The blank back of a card that has a cost on its front is not worth a mention.
        if not found and not refused:
            cards.outside.append(_outside(card, card, "", "no cost", "It has no mana cost."))
    return cards


def _outside(card: str, name: str, cost: str, reason: str, detail: str) -> dict[str, str]:
    return {"name": name, "card": card, "cost": cost, "reason": reason, "detail": detail}


def _split(card: str, face: str, cost: str) -> Iterator[_Written]:
    """Pair "Fire // Ice" with "{1}{R} // {1}{U}", half by half."""
    card, face = " ".join(card.split()), " ".join(face.split())  # Pasted names hide odd spaces.
    sides = [side.strip() for side in card.split(_BETWEEN_FACES)]
    costs = cost.split(_BETWEEN_FACES)
    # A reversible printing has the same card on its back, and its name repeats the faces.
    distinct = list(dict.fromkeys(sides))
    if len(distinct) < len(sides):
        card = f" {_BETWEEN_FACES} ".join(distinct)
    if len(costs) > 1 and len(costs) in (len(sides), len(distinct)):
        names = sides if len(costs) == len(sides) else distinct
    else:
        names = [face or card] * len(costs)
    return (_Written(card, name, text.strip()) for name, text in zip(names, costs, strict=True))


def _from_table(path: Path, dialect: Dialect, column: str | None, encoding: str | None) -> Cards:
    cost_headers = (column,) if column else _COST_HEADERS
    table = read_table(path, expect=[*cost_headers, *_NAME_HEADERS], encoding=encoding)
    try:
        cost_column = table.require(*cost_headers)
    except InputError as error:
        raise InputError(f"{error} Or choose the cost column with --column.") from None
    left_out = dict(sorted((_empty_rows(table, cost_column) | extra_rows(table)).items()))
    if len(table) == len(left_out):
        raise InputError(f"{path} has a header but no cards. Check that it is the right file.")
    cards = _sort_out(_rows(table, cost_column, left_out), dialect)
    cards.left_out = left_out
    return cards


def _empty_rows(table: Table, cost_column: str) -> dict[int, str]:
    """The rows with no name and no cost, such as a row of units or a note.

    A list with no names at all has none, since a blank cost there may be a land's.
    """
    name_column = table.find(*_NAME_HEADERS)
    if not name_column or (unnamed := table.text(name_column) == "").all():
        return {}
    rows = table.cells.index[unnamed & (table.text(cost_column) == "")]
    return dict.fromkeys(rows.tolist(), "a row with no name and no cost")


def _rows(table: Table, cost_column: str, left_out: Container[int]) -> Iterator[_Written]:
    blank = [""] * len(table)
    names, faces = (
        table.text(found).tolist() if found else blank
        for found in (table.find(*_NAME_HEADERS), table.find("face name"))
    )
    for (row, cost), name, face in zip(table.text(cost_column).items(), names, faces, strict=True):
        if row not in left_out:
            yield from _split(name or f"row {row}", face, cost)


def _card_records(value: Any, path: Path) -> Iterator[dict[str, Any]]:
    """The cards in a list, a Scryfall list object, or MTGJSON's maps by name, set or id."""
    if isinstance(value, list):
        inside = value
    elif not isinstance(value, dict):
        raise _not_cards(path, f"{str(value)[:40]!r} where a card should be")
    elif value.get("object", "card") not in ("card", "list"):
        raise _not_cards(path, f"a Scryfall object of the kind {str(value['object'])[:40]!r}")
    elif "data" in value:
        inside = [value["data"]]
    elif any(key in value for key in _CARD_LISTS):
        inside = [value[key] for key in _CARD_LISTS if value.get(key)]
    elif isinstance(value.get("name"), str):
        if value.get("layout") not in _NOT_CARDS:
            yield value
        return
    elif _cost_key(value):
        raise _not_cards(path, "a card with no name")
    else:
        inside = list(value.values())
    for item in inside:
        yield from _card_records(item, path)


def _faces(record: dict[str, Any], path: Path) -> Iterator[_Written]:
    """Yield each face of a card, from either source's layout.

    Scryfall nests the faces inside the card. MTGJSON repeats the card, once for each face.
    """
    for part in _parts(record, path):
        cost = part.get(_cost_key(part))
        face = part.get("faceName") if part is record else part.get("name")
        yield from _split(record["name"], str(face or ""), "" if cost is None else str(cost))


def _parts(record: dict[str, Any], path: Path) -> list[dict[str, Any]]:
    faces = record.get("card_faces") or []
    if not isinstance(faces, list) or not all(isinstance(face, dict) for face in faces):
        raise _not_cards(path, f"card_faces of {record['name'][:40]!r} that are not faces")
    return faces if any(map(_cost_key, faces)) else [record]


def _cost_key(record: dict[str, Any]) -> str:
    return next((key for key in _COST_KEYS if key in record), "")


def _not_cards(path: Path, found: str) -> InputError:
    return InputError(f"{path} holds {found}. Give a card file from Scryfall or MTGJSON, or a CSV.")
