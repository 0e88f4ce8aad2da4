"""What the user asks, read and checked before anything is fitted."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._lookup import matching, nearest
from manasci._text import listed, quoted
from manasci.advice._asking.lineups import Lineup
from manasci.records import LARGEST_LINEUP, GameLog, Mentions, as_table, name_key, read_table, words

Members = str | Sequence[str] | Mapping[str, int]
Given = dict[str, float | str]
"""A value for each context or trait column that is known, by its header."""

_COPIES = re.compile(
    r"(?P<before>\d{1,4})\s*(?:[x×]\s|[*×]|\s)\s*(?P<last>.+)"
    r"|(?P<first>.+?)\s*(?:\s[x×]|[*×=:])\s*(?P<after>\d{1,4})"
)


@dataclass(frozen=True)
class Question:
    """Which line-up should be brought against this opponent?"""

    side: int
    """The side that the advice is for: 0 for A, 1 for B."""
    opponent: Lineup
    given: Given
    available: dict[int, int] | None
    """The most copies that the user has of each member, if they said."""

    @classmethod
    def read(
        cls,
        log: GameLog,
        against: Members,
        given: Mapping[str, object] | None,
        play_as: str | None,
        only: Members | None,
    ) -> "Question":
        side = log.side(play_as)
        names, described = _take_out_traits(log, _items(against, log.members), 1 - side)
        opponent = read_opponent(names, log.members) if log.members else ()
        if not log.members and (names or not described):
            raise InputError(
                "This log's fighters are described by numbers, so --against takes name=value, "
                f"for {listed(feature.name for feature in log.traits)}."
            )
        _check_shape(log, opponent)
        available = None if only is None else _read_available(log, only)
        return cls(side, opponent, read_given(log, given) | described, available)


def mentions(
    against: Members | None,
    given: Mapping[str, object] | None,
    options: str | PathLike[str] | pd.DataFrame | None,
    encoding: str | None = None,
) -> Mentions:
    """What a question names, before there is a log to check it against."""
    items = _items(against or (), [])
    members = [name for item in items for name in (item, _with_copies(item)[0])]
    traits = [item.partition("=")[0] for item in items if "=" in item]
    headers = []
    if options is not None:
        is_frame = isinstance(options, pd.DataFrame)
        table = as_table(options) if is_frame else read_table(options, encoding=encoding)
        headers = [column for column in table.columns if table.cells[column].ne("").any()]
    return Mentions(members, [*traits, *(given or {})], headers)


def read_given(log: GameLog, given: Mapping[str, object] | None) -> Given:
    """The user's values, by column. A trait's own name, such as Level, sets it for both sides."""
    values: Given = {}
    for name, value in (given or {}).items():
        feature = log.feature(name)
        named = [column for column in feature.columns if _key(column) == _key(name)]
        values |= dict.fromkeys(named or feature.columns, feature.parse(value))
    return values


def read_opponent(against: Members, members: list[str]) -> Lineup:
    """Members by name, or by a unique part of one. `Angel*3` stands for three copies."""
    lineup: list[int] = []
    for member, copies in _read_members(against, members):
        lineup += [member] * (1 if copies is None else copies)
    if not 0 < len(lineup) <= LARGEST_LINEUP:
        raise InputError(f"--against needs from 1 to {LARGEST_LINEUP} members, as in A,B,C.")
    return tuple(sorted(lineup))


def _read_available(log: GameLog, only: Members) -> dict[int, int]:
    """The copies that `--only` gives of each member. A bare name sets no limit of its own."""
    available: dict[int, int] = {}
    for member, copies in _read_members(only, log.members):
        available[member] = LARGEST_LINEUP if copies is None else copies
    if not available:
        raise InputError("--only needs the members that you have, as in A,B,C.")
    for choices in log.attributes.values():  # Limiting the race leaves the class open.
        if available.keys().isdisjoint(choices.tolist()):
            available |= dict.fromkeys(choices.tolist(), 1)
    return available


def _check_shape(log: GameLog, opponent: Lineup) -> None:
    """Refuse an opponent that no side in the log could be."""
    for attribute, choices in log.attributes.items():
        if np.isin(opponent, choices).sum() != 1:
            raise InputError(
                f"--against needs exactly one {quoted(attribute)}: "
                f"{listed((log.members[at] for at in choices), 20)}."
            )
    sides = (log.games.a, log.games.b)
    sizes = np.concatenate([side.sum(axis=1) for side in sides]).astype(int)
    if not sizes.min() <= len(opponent) <= sizes.max():
        usual = " to ".join(map(str, sorted({sizes.min(), sizes.max()})))
        raise InputError(f"--against has size {len(opponent)}, and the log's sides have {usual}.")
    repeated = [log.members[at] for at in sorted(set(opponent)) if opponent.count(at) > 1]
    if repeated and max(side.max() for side in sides) == 1:
        raise InputError(f"--against repeats {listed(repeated)}, and no side in the log repeats.")
    if len(set(log.member_groups[list(opponent)])) > 1:
        raise InputError("--against mixes members from groups that never meet in the log.")


def _take_out_traits(log: GameLog, items: list[str], side: int) -> tuple[list[str], Given]:
    """Separate `Level=5`, which describes the opponent, from the names of members."""
    traits = {_key(name): trait for trait in log.traits for name in (trait.name, *trait.columns)}
    attributes = set(map(_key, log.attributes))
    names, described = [], {}
    for item in items:
        name, equals, value = item.partition("=")
        if equals and (feature := traits.get(_key(name))):
            described[feature.columns[side]] = feature.parse(value)
        elif equals and _key(name) in attributes:
            in_full = f"{name.strip()}: {value.strip()}"
            is_member = name_key(in_full) in map(name_key, log.members)
            names.append(in_full if is_member else value)
        else:
            names.append(item)
    return names, described


def _items(listing: Members, members: list[str]) -> list[str]:
    if isinstance(listing, Mapping):
        return [f"{name}={copies}" for name, copies in listing.items()]
    if isinstance(listing, str):
        return list(_split(listing, set(map(name_key, members))))
    return [str(item) for item in listing]


def _read_members(listing: Members, members: list[str]) -> Iterator[tuple[int, int | None]]:
    """Each member's number, with its copies if the user gave any."""
    exact = {name_key(name): at for at, name in enumerate(members)}
    for text in _items(listing, members):
        name, copies = (text, None) if name_key(text) in exact else _with_copies(text)
        member = exact.get(name_key(name))
        yield _closest(name, members) if member is None else member, copies


def _with_copies(text: str) -> tuple[str, int | None]:
    if parts := _COPIES.fullmatch(text.strip()):
        return parts["last"] or parts["first"], int(parts["before"] or parts["after"])
    return text, None


def _split(text: str, exact: set[str]) -> Iterator[str]:
    """Split at commas, except those within a member's name."""
    parts = [part for part in text.split(",") if part.strip()]
    while parts:
        joined = (",".join(parts[:size]) for size in (3, 2))
        whole = next((j for j in joined if name_key(_with_copies(j)[0]) in exact), parts[0])
        yield whole.strip()
        parts = parts[whole.count(",") + 1 :]


def _closest(name: str, members: list[str]) -> int:
    squashed = [_key(member) for member in members]
    key = _key(name)
    keys = {at: [member] for at, member in enumerate(squashed)}
    # A part of a number is no name for it: member 1 is not member 12.
    matches = matching(key, keys, lambda member, part: part in member and not part.isdecimal())
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(
            f"{quoted(name)} could be {listed(members[at] for at in matches)}. Say which."
        )
    if near := nearest(key, squashed):
        hint = f"Did you mean {quoted(members[squashed.index(near)])}?"
    else:
        hint = f"Its members are {listed(members, 20)}."
    raise InputError(f"The log has no member called {quoted(name)}. {hint}")


def _key(name: str) -> str:
    return "".join(words(name))
