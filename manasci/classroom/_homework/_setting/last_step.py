"""The homework notebook's last cell: it saves a student's answer, or explains their mistake."""

import contextlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from manasci._errors import InputError
from manasci._files import user_path, write_files
from manasci._lookup import nearest
from manasci._text import listed, quoted
from manasci.classroom import _tuning
from manasci.classroom._homework._setting.hand_in import (
    FORMAT_VERSION,
    HAND_IN,
    MARKED_INTERVALS,
    MARKER,
    NUMBERS,
    UNSEEN,
    WIN_PROBABILITY,
    HandIn,
    checked,
    interval_ends,
    missing_parts,
    parse_hand_in,
    puzzle_id,
)
from manasci.duel import LOADOUT_SIZE, Spell, Spellbook
from manasci.records import A_SLOTS, B_SLOTS, Scenario, name_key, read_scenario, read_table

_VARIABLES = ("folder", "book", "intervals", "my_spells", "my_chance", "forecasts")


def ready_to_hand_in(variables: Mapping[str, Any]) -> bool:
    """Tell whether the homework notebook has an answer to save. If not, print what to do first.

    Args:
        variables: The notebook's variables, from `globals()`.

    Returns:
        True if the cells above the last one have run, and `my_spells` is filled in.
    """
    missing = [f"`{name}`" for name in _VARIABLES if name not in variables]
    if len(missing) == len(_VARIABLES):
        advice = "Run the cells above first. Then run this cell again."
    elif missing:
        names = ", ".join(missing)
        advice = f"Run the cells above first, to set {names}. Then run this cell again."
    elif isinstance(variables["my_spells"], list) and not variables["my_spells"]:
        advice = "Put three different spells in my_spells."
    else:
        return True
    print(_nothing_saved(Path(HAND_IN), variables.get("folder")))
    print(advice)
    return False


def hand_in(
    folder: str | Path,
    *,
    spells: Iterable[str],
    book: Spellbook | None = None,
    intervals: pd.DataFrame | Mapping[str, Sequence[float]] | None = None,
    win_probability: Sequence[float] | None = None,
    forecasts: ArrayLike | None = None,
    out: str | Path = HAND_IN,
) -> Path:
    """Check that a homework answer can be marked, and save it as the file to hand in.

    It does not know whether the answer is good. A part that is left out scores 0. Its messages
    use the notebook's names: `my_spells` for `spells`, and `my_chance` for `win_probability`.

    Args:
        folder: The folder that holds the puzzle's scenario.json and unseen.csv.
        spells: The three spells for today's duel: their names, one text with commas between
            them, or their row of `Lab.forecast`.
        book: What each spell is. The hidden element may have any name.
        intervals: 95% intervals for `total`, `health`, `shared` and `opposed`: a table with
            `low` and `high` columns, as `fit.intervals()` gives, or a (low, high) pair by name.
        win_probability: A 95% interval, (low, high), for the chance that `spells` win today, or
            their row of `Lab.forecast`.
        forecasts: The chance that A wins each duel of unseen.csv, in the file's order.
        out: Where to write. An earlier hand-in for the same puzzle is replaced.

    Returns:
        The file's full path.

    Raises:
        InputError: If the answer cannot be marked or saved. An earlier hand-in is then kept.
    """
    path = user_path(out).absolute()
    try:
        scenario = read_scenario(Path(folder, "scenario.json"))
        unseen = read_table(Path(folder, UNSEEN))
        known = {n for slot in (*A_SLOTS, *B_SLOTS) for n in unseen.text(unseen.require(slot))}
        content = {
            MARKER: FORMAT_VERSION,
            "puzzle": puzzle_id(scenario),
            "written": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "spells": _three_of(known, spells),
            "book": None if book is None else _book_content(book, known, scenario),
            "intervals": _interval_content(intervals, win_probability),
            "forecasts": [] if forecasts is None else _forecast_content(forecasts, len(unseen)),
        }
        answer = checked(content)
        earlier = _saved_at(path)
        if path.exists() and not (earlier and earlier.puzzle == answer.puzzle):
            raise InputError(
                f"{path} is not a hand-in for this puzzle. Move it, or pass another `out`."
            )
        write_files({path: json.dumps(content, indent=1) + "\n"}, force=True)
    except InputError as error:
        raise InputError(f"{error}\n{_nothing_saved(path, folder)}") from None
    print(f"Hand in {path}")
    print("If you are asked for your spells on a form:", ", ".join(answer.spells))
    if missing := ", ".join(missing_parts(answer)).replace(WIN_PROBABILITY, "`my_chance`"):
        print(f"These are missing, and will score 0: {missing}.")
    if answer.forecasts and set(answer.forecasts) <= {0, 1}:
        print("Every forecast is 0 or 1. Give chances, not winners, or they will score about 0.")
    return path


def _three_of(known: set[str], spells: Any) -> list[str]:
    if isinstance(spells, pd.Series | pd.DataFrame):
        spells = spells.get("spells", spells)
    typed = _names_in(spells)
    if len(typed) != LOADOUT_SIZE:
        given = f"{len(typed)}: {listed(typed, 4)}" if typed else _seen(spells)
        raise InputError(
            f"`my_spells` must be three names, each in quotes, with commas between, not {given}."
        )
    names = [_spell(known, name, "my_spells") for name in typed]
    if len(set(names)) < LOADOUT_SIZE:
        twice = max(names, key=names.count)
        raise InputError(f"`my_spells` has {twice} more than once. Give three different spells.")
    return names


def _names_in(given: Any) -> list[str]:
    """The names in any collection, or in text such as a table shows: (One, Two, Three)."""
    if isinstance(given, Spell):
        return [given.name]
    if isinstance(given, str):
        parts = (part.strip(" ()[]'\"") for part in re.split(r"[,;\n]| and ", given))
        return [part for part in parts if part]
    if np.iterable(given) and not isinstance(given, pd.DataFrame):
        return [name for part in given for name in _names_in(part)]
    return []


def _spell(known: set[str], typed: str, variable: str) -> str:
    key, names = name_key(typed), {name_key(name): name for name in sorted(known)}
    if key in names:
        return names[key]
    near = next((known for known in names if key in known.split()), None) or nearest(key, names)
    advice = f"Did you mean {names[near]!r}?" if near else f"Use {', '.join(names.values())}."
    raise InputError(f"Not in your log: {quoted(typed)}, in `{variable}`. {advice}")


def _book_content(book: Spellbook, known: set[str], scenario: Scenario) -> dict[str, Any]:
    if not isinstance(book, Spellbook):
        raise InputError(f"`book` must be a Spellbook, from manasci.duel, not {_seen(book)}.")
    if not set(map(name_key, book.names)) & set(map(name_key, known)):
        raise InputError("`book` has none of your spells. Is it the book of another puzzle?")
    others = [e for e in book.elements if name_key(e) not in map(name_key, scenario.mana)]
    if len(others) != 1:
        raise InputError(
            f"`book` must have the elements {', '.join(scenario.mana)} and one hidden one, "
            f"not {', '.join(book.elements)}. Is it the book of another puzzle?"
        )
    if lacking := known - {_spell(known, name, "book") for name in book.names}:
        raise InputError(f"`book` lacks {listed(sorted(lacking))}.")
    spells = {s.name: {"kind": s.kind, "elements": list(s.elements)} for s in book.spells}
    return {"spells": spells, "opposed": [list(pair) for pair in book.opposed]}


def _interval_content(intervals: Any, win_probability: Any) -> dict[str, list[float]]:
    given = {} if intervals is None else _by_name(intervals)
    called = {name: f'`intervals["{name}"]`' for name in MARKED_INTERVALS}
    if win_probability is not None:
        given[WIN_PROBABILITY], called[WIN_PROBABILITY] = win_probability, "`my_chance`"
    lacking, others = (
        [n for n in MARKED_INTERVALS if n not in given],
        [n for n in given if n not in MARKED_INTERVALS],
    )
    for name in others:
        near = nearest(name, lacking, likeness=_tuning.INTERVAL_NAME_LIKENESS)
        if near and name != "health_b":
            raise InputError(f"`intervals` has {quoted(name)}. Did you mean {near!r}?")
    pairs = {
        name: _pair(name, given[name], called[name]) for name in MARKED_INTERVALS if name in given
    }
    # A fit has other numbers too, so other names are a slip only in place of these.
    if others and set(lacking) & set(NUMBERS):
        advice = f"`intervals` has {listed(others)}, but only {', '.join(NUMBERS)} are marked."
        if set(lacking) >= set(NUMBERS):
            raise InputError(advice)
        print(advice)
    return pairs


def _by_name(intervals: Any) -> dict[str, Any]:
    try:
        pairs = intervals
        if isinstance(intervals, pd.DataFrame):
            table = intervals.set_index("parameter") if "parameter" in intervals else intervals
            # A fit gives no finite interval for a number that its log cannot settle.
            rows = table[["low", "high"]].astype(float).iterrows()
            pairs = {name: row for name, row in rows if np.isfinite(row).all()}
        return {name.strip().lower(): pair for name, pair in dict(pairs).items()}
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError(
            'Give `intervals` as fit.intervals() does, or as {"health": (low, high), ...}, '
            f"not as {_seen(intervals)}."
        ) from None


def _pair(name: str, given: Any, called: str) -> list[float]:
    try:
        pair = sorted(given) if isinstance(given, set) else given
        if isinstance(given, pd.DataFrame | pd.Series | Mapping) and "low" in given:
            pair = given["low"], given["high"]
        low, high = np.asarray(pair, dtype=float).reshape(2).tolist()
    except (KeyError, TypeError, ValueError):
        like = "" if name == WIN_PROBABILITY else ", as fit.intervals() gives"
        raise InputError(
            f"{called} must be two numbers, (low, high){like}, not {_seen(given)}."
        ) from None
    return list(interval_ends(name, [low, high], called))


def _forecast_content(forecasts: Any, count: int) -> list[float]:
    try:
        chances = np.asarray(forecasts, dtype=float).reshape(count)
    except (TypeError, ValueError):
        raise InputError(
            f"Give {count} forecasts, one number for each duel, as lab.predict(fit, unseen) does. "
            f"`forecasts` is {_seen(forecasts)}."
        ) from None
    is_table = isinstance(forecasts, pd.Series | pd.DataFrame)
    if is_table and not forecasts.index.is_monotonic_increasing:
        raise InputError("`forecasts` are out of order. Give them in the order of `unseen`.")
    rounded = [round(chance, 9) for chance in chances.tolist()]
    if bad := [chance for chance in rounded if not 0 <= chance <= 1]:
        raise InputError(
            f"`forecasts` holds {bad[0]:g}. Each must be a chance from 0 to 1, not a percentage "
            "or a blank."
        )
    return rounded


def _seen(value: Any) -> str:
    """What the student gave, in a few words."""
    if isinstance(value, pd.DataFrame):
        return "a table of {} rows and {} columns".format(*value.shape)
    if isinstance(value, pd.Series | np.ndarray) and value.ndim:
        return f"{' by '.join(map(str, value.shape))} values"
    text = str(value) if isinstance(value, np.number) else repr(value).replace("Ellipsis", "...")
    if len(text) <= 60 and text.isprintable():
        return f"`{text}`"
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__} of {len(value)}, starting with {_seen(value[0])}"
    return f"a {type(value).__name__}"


def _nothing_saved(path: Path, folder: object) -> str:
    """The sentence that says that nothing was saved, and whether an earlier answer is still there.

    A saved answer to another puzzle is not mentioned.
    """
    earlier = _saved_at(path)
    if earlier and isinstance(folder, str | Path):
        with contextlib.suppress(InputError):
            if earlier.puzzle != puzzle_id(read_scenario(Path(folder, "scenario.json"))):
                earlier = None
    kept = f": {path.name} still holds your earlier answer" if earlier else ""
    return f"Nothing was saved{kept}."


def _saved_at(path: Path) -> HandIn | None:
    try:
        return parse_hand_in(path.read_bytes())
    except (OSError, InputError):
        return None
