"""The hand-in: one small JSON file, which the notebook writes and `grade` reads as data."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from manasci._errors import InputError
from manasci._numbers import is_number
from manasci.duel import Spell, Spellbook
from manasci.records import Scenario, name_key

HAND_IN, UNSEEN = "hand-in.json", "unseen.csv"
MARKER, FORMAT_VERSION = "manasci_hand_in", 1
MAX_BYTES = 200_000
NUMBERS = ("total", "health", "shared", "opposed")
WIN_PROBABILITY = "win_probability"
MARKED_INTERVALS = (*NUMBERS, WIN_PROBABILITY)
_MOST_SPELLS = 100


@dataclass(frozen=True)
class HandIn:
    """A student's answer in full. Any part but the spells may be missing."""

    puzzle: str
    spells: tuple[str, ...]
    book: Spellbook | None = None
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    forecasts: tuple[float, ...] = ()
    written: datetime | None = field(default=None, compare=False)


def puzzle_id(scenario: Scenario) -> str:
    """A fingerprint of today's duel, which says whose puzzle a hand-in answers."""
    mana = sorted((name_key(name), float(value)) for name, value in scenario.mana.items())
    text = json.dumps([mana, sorted(map(name_key, scenario.rival))])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def missing_parts(answer: HandIn, names: Iterable[str] = MARKED_INTERVALS) -> list[str]:
    """What a hand-in leaves out, in words. `names` are the intervals that count."""
    missing = [] if answer.book else ["the spellbook"]
    missing += [f"the interval for {name}" for name in names if name not in answer.intervals]
    return missing if answer.forecasts else [*missing, "the forecasts"]


def parse_hand_in(data: bytes) -> HandIn | None:
    """The hand-in in a file's bytes, or None if they are some other JSON."""
    if len(data) > MAX_BYTES:
        raise InputError(f"It is over {MAX_BYTES // 1000} KB, and a hand-in is far smaller.")
    try:
        content = json.loads(data)
    except (ValueError, RecursionError):
        raise InputError("It is not valid JSON.") from None
    if not isinstance(content, dict) or MARKER not in content:
        return None
    if content[MARKER] != FORMAT_VERSION:
        raise InputError("It was written by a newer manasci than the one that marks it.")
    return checked(content)


def checked(content: dict[str, Any]) -> HandIn:
    """Make a `HandIn` from its JSON, and refuse any part that is not in the right form."""
    puzzle, spells = content.get("puzzle"), content.get("spells")
    if not isinstance(puzzle, str) or not _are_texts(spells):
        raise InputError("It must hold a 'puzzle' and a list of 'spells'.")
    intervals, forecasts = content.get("intervals") or {}, content.get("forecasts") or []
    if not isinstance(intervals, dict):
        raise InputError("The intervals must be (low, high) pairs, by name.")
    ends = {
        n: interval_ends(n, intervals[n], f"The interval for {n}")
        for n in MARKED_INTERVALS
        if n in intervals
    }
    if not isinstance(forecasts, list) or not all(is_number(p) and 0 <= p <= 1 for p in forecasts):
        raise InputError("Each forecast must be a chance from 0 to 1, not a percentage or a blank.")
    try:
        written = datetime.fromisoformat(content["written"]).astimezone(UTC)
    except (KeyError, TypeError, ValueError, OverflowError, OSError):
        written = None
    book = _book(content["book"]) if content.get("book") else None
    return HandIn(puzzle, tuple(spells or ()), book, ends, tuple(forecasts), written)


def _are_texts(values: Any) -> bool:
    return isinstance(values, list) and all(
        isinstance(text, str) and len(text) <= 200 and text.isprintable() for text in values
    )


def interval_ends(name: str, pair: Any, called: str) -> tuple[float, float]:
    """Check one interval, and return its two ends. `called` is its name in messages."""
    is_pair = isinstance(pair, list) and len(pair) == 2
    if not is_pair or not all(is_number(end) and abs(end) < 1e9 for end in pair):
        raise InputError(f"{called} must be two finite numbers, (low, high).")
    if pair[0] > pair[1]:
        raise InputError(f"{called} must give its low end first.")
    if name == WIN_PROBABILITY and pair[1] > 1.5:
        raise InputError(f"{called} must be from 0 to 1, not in percentages.")
    return float(pair[0]), float(pair[1])


def _book(content: Any) -> Spellbook:
    try:
        spells, opposed = content["spells"], content["opposed"]
        rows = [[name, spell["kind"], *spell["elements"]] for name, spell in spells.items()]
        if len(rows) > _MOST_SPELLS or not all(map(_are_texts, (*rows, *opposed))):
            raise TypeError
        pairs = tuple((first, second) for first, second in opposed)
        found = tuple(Spell(name, kind, (one, other)) for name, kind, one, other in rows)
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError("Its spellbook is not laid out as the notebook writes it.") from None
    return Spellbook(found, pairs)
