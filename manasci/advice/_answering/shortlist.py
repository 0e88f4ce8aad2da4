"""Finding the line-ups that are worth a close look."""

from collections import Counter
from dataclasses import dataclass
from itertools import product

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.advice._asking.lineups import (
    MOST_ENUMERATED,
    Constraints,
    Lineup,
    as_counts,
    as_lineups,
    search,
    times_brought,
)
from manasci.advice._asking.coming_game import facing
from manasci.advice._answering.forecaster import Forecaster
from manasci.advice._asking.question import Question
from manasci.blackbox import Games
from manasci.records import GameLog

# The budgets bind only where unknown context has to be averaged over.
_SCREENING = 100_000
_SEARCH_CONTEXTS = 6
_SHORTLIST = 200
# A simulator's finalists share its plays, so they are few.
_SEMIFINALISTS, _FINALISTS = 500, 10
_GONE = np.timedelta64(730, "D")  # A member with no game for this long can no longer be brought.


@dataclass(frozen=True)
class Shortlist:
    """Each model's favourite line-ups."""

    members: list[tuple[str, ...]]
    lineups: list[Lineup]
    games: Games
    """Each line-up's game against the opponent."""
    times_seen: list[int]
    """On either side."""
    method: str
    tried: int
    rules: Constraints


def allowed(
    log: GameLog, games: Games, question: Question, symmetric: bool
) -> tuple[Constraints, list[str]]:
    """What the advised side may bring, and the members who are left out because they have gone."""
    own = games.mirrored() if question.side else games
    rules = Constraints.learn(own, log.roles, question.opponent, either_side=symmetric)
    if question.opponent:  # There is no evidence on those who never meet the opponent's group.
        group = log.member_groups == log.member_groups[question.opponent[0]]
        rules = rules.limited_to({at: rules.copies[at] for at in np.flatnonzero(group).tolist()})
    if question.available is not None:
        rules = rules.limited_to(question.available)
    if not rules.count():
        raise _nothing_left(question, rules)
    if log.dates is None or question.available is not None:
        return rules, []
    recent = log.games[log.dates >= log.dates[-1] - _GONE]
    is_gone = (recent.a + recent.b).sum(axis=0) == 0
    present = rules.limited_to(
        {at: most for at, most in enumerate(rules.copies) if not is_gone[at]}
    )
    gone = [log.members[at] for at in np.flatnonzero(is_gone) if rules.copies[at]]
    return (present, gone) if present.count() else (rules, [])


def shortlist(
    log: GameLog,
    question: Question,
    rules: Constraints,
    forecaster: Forecaster,
    top: int,
    seed: int,
) -> Shortlist:
    random = np.random.default_rng(seed)

    def own_chances(lineups: list[Lineup], budget: int, traits: Array | None = None) -> Array:
        games = facing(log, question, as_counts(lineups, len(log.members)), traits)
        return forecaster.screen(games, question.side, budget, random)

    if rules.count() <= MOST_ENUMERATED:
        method, tried = "enumeration", rules.every_lineup()
        if rules.shows_them_all(tried):
            method, tried = "observed", [lineup for lineup in tried if rules.seen[lineup]]
    else:
        found = search(rules, lambda new: own_chances(list(new), _SEARCH_CONTEXTS * len(new)), seed)
        method, tried = "search", list(found)
    brought = times_brought(log.games.a, log.games.b)
    seen = [brought[lineup] for lineup in tried]
    traits = None
    if log.form == "attributes" and log.traits and tried:
        method, tried, traits, seen = _with_traits(log, question, tried, method)
    if not tried:
        raise _nothing_left(question, rules)
    if method == "search" and traits is None:
        rough = np.array(list(found.values()))
    else:
        rough = own_chances(tried, _SCREENING, traits)

    kept = _favourites(rough, max(top, _SEMIFINALISTS if forecaster.simulates else _SHORTLIST))
    if forecaster.simulates:  # The leaders so far are partly the luckiest.
        own_traits = None if traits is None else traits[kept]
        again = own_chances([tried[at] for at in kept], _SCREENING, own_traits)
        kept = [kept[at] for at in _favourites(again, max(top, _FINALISTS))]
    lineups = [tried[at] for at in kept]
    members = [tuple(log.members[member] for member in lineup) for lineup in lineups]
    if traits is not None:
        traits = traits[kept]
        members = [own + _describe(log, row) for own, row in zip(members, traits, strict=True)]
    games = facing(log, question, as_counts(lineups, len(log.members)), traits)
    return Shortlist(members, lineups, games, [seen[at] for at in kept], method, len(tried), rules)


def _favourites(chances: Array, count: int) -> list[int]:
    """The rows that are among any model's best `count`."""
    by_rank = np.argsort(-chances, axis=0, kind="stable")[:count]
    return list(dict.fromkeys(by_rank.ravel().tolist()))


def _with_traits(
    log: GameLog, question: Question, lineups: list[Lineup], method: str
) -> tuple[str, list[Lineup], Array, list[int]]:
    """A fighter's level or boots are part of the choice, unless they are given.

    Every mix of the values that occur is tried. If those are too many, the log's own fighters are.
    """
    games = log.games
    traits = np.vstack([games.a_traits, games.b_traits])
    for feature in log.traits:
        if (value := question.given.get(feature.columns[question.side])) is not None:
            traits[:, feature.place] = feature.encode([value])
    brought = [*as_lineups(games.a), *as_lineups(games.b)]
    seen = Counter(zip(brought, map(tuple, traits.tolist()), strict=True))
    values = [np.unique(column).tolist() for column in traits.T]
    numeric = all(feature.categories is None for feature in log.traits)
    if numeric and len(lineups) * np.prod([len(v) for v in values], dtype=float) <= MOST_ENUMERATED:
        fighters = list(product(lineups, product(*values)))
    else:
        permitted = set(lineups)
        method = "observed"
        fighters = [each for each, _ in seen.most_common() if each[0] in permitted]
        fighters = fighters[:MOST_ENUMERATED]
    rows = np.array([own for _, own in fighters])
    return method, [lineup for lineup, _ in fighters], rows, [seen[each] for each in fighters]


def _describe(log: GameLog, traits: Array) -> tuple[str, ...]:
    described = []
    for feature in log.traits:
        values = traits[feature.place]
        value = feature.categories[values.argmax()] if feature.categories else f"{values[0]:g}"
        described.append(f"{feature.name}={value}")
    return tuple(described)


def _nothing_left(question: Question, rules: Constraints) -> InputError:
    if question.available is not None:
        return InputError(
            f"The members in --only make no line-up of size {rules.sizes[0]} that the log allows "
            "against this opponent. List more of them."
        )
    return InputError(
        "No line-up is left to bring against this one: in this log the two sides never share "
        "a member. Check --against."
    )
