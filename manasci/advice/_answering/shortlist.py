"""Finding the line-ups that are worth a close look."""

from collections import Counter
from dataclasses import dataclass
from itertools import product

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.advice._answering.beam_search import Scorer, beam_search
from manasci.advice._answering.forecaster import Forecaster
from manasci.advice._asking.coming_game import facing
from manasci.advice._asking.lineups import Constraints, PackedLineups, as_lineups, times_brought
from manasci.advice._asking.question import Question
from manasci.advice._fitting.preparation import PreparedLog
from manasci.advice._tuning import (
    FINALISTS,
    GONE_AFTER,
    MOST_ENUMERATED,
    SCREENING_BUDGET,
    SEARCH_VERSIONS,
    SEMIFINALISTS,
    SHORTLIST,
)
from manasci.blackbox import Games
from manasci.records import GameLog


@dataclass(frozen=True)
class Allowed:
    """What the advised side may bring. `gone` names the members left out for a long absence."""

    rules: Constraints
    gone: list[str]


@dataclass(frozen=True)
class Shortlist:
    """Each model's favourite line-ups.

    Attributes:
        members: Each line-up, by its members' names.
        lineups: The same, by their numbers.
        games: Each line-up's game against the opponent.
        times_seen: How often the log shows each line-up, on either side.
        method: How they were found: "enumeration", "observed" or "search".
        tried: How many line-ups were scored.
        allowed: What limited the search.
    """

    members: list[tuple[str, ...]]
    lineups: PackedLineups
    games: Games
    times_seen: list[int]
    method: str
    tried: int
    allowed: Allowed


@dataclass(frozen=True)
class _Candidates:
    """The line-ups to choose from, with their `traits` where those are part of the choice.

    `chances` has a row for each, if the search has already scored them.
    """

    method: str
    lineups: PackedLineups
    traits: Array | None = None
    times_seen: list[int] | None = None
    chances: Array | None = None

    def traits_of(self, at: list[int]) -> Array | None:
        return None if self.traits is None else self.traits[at]


def what_is_allowed(prepared: PreparedLog, question: Question) -> Allowed:
    """Learn from the log what a line-up may be, and narrow that to the question."""
    log, games, symmetric = prepared.log, prepared.matches.games, prepared.symmetry.holds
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
        return Allowed(rules, [])
    recent = log.games[log.dates >= log.dates[-1] - GONE_AFTER]
    is_gone = (recent.a + recent.b).sum(axis=0) == 0
    present = rules.limited_to(
        {at: most for at, most in enumerate(rules.copies) if not is_gone[at]}
    )
    gone = [log.members[at] for at in np.flatnonzero(is_gone) if rules.copies[at]]
    return Allowed(present, gone) if present.count() else Allowed(rules, [])


def shortlist(
    log: GameLog, question: Question, allowed: Allowed, forecaster: Forecaster, top: int, seed: int
) -> Shortlist:
    """Score the allowed line-ups roughly, and keep those that any model likes best."""
    random = np.random.default_rng(seed)

    def chances(lineups: PackedLineups, budget: int, traits: Array | None = None) -> Array:
        games = facing(log, question, lineups.counts(), traits)
        return forecaster.screen(games, question.side, budget, random)

    found = _candidates(allowed.rules, lambda new: chances(new, SEARCH_VERSIONS * len(new)), seed)
    if log.form == "attributes" and log.traits and len(found.lineups):
        found = _with_traits(log, question, found)
    if not len(found.lineups):
        raise _nothing_left(question, allowed.rules)
    rough = found.chances
    if rough is None:
        rough = chances(found.lineups, SCREENING_BUDGET, found.traits)

    kept = _favourites(rough, max(top, SEMIFINALISTS if forecaster.simulates else SHORTLIST))
    if forecaster.simulates:  # The leaders so far are partly the luckiest.
        again = chances(found.lineups.take(kept), SCREENING_BUDGET, found.traits_of(kept))
        kept = [kept[at] for at in _favourites(again, max(top, FINALISTS))]
    lineups, traits = found.lineups.take(kept), found.traits_of(kept)
    members = [tuple(log.members[member] for member in lineup) for lineup in lineups]
    if traits is None or found.times_seen is None:
        brought = times_brought(log.games.a, log.games.b)
        seen = [brought[lineup] for lineup in lineups]
    else:
        members = [own + _describe(log, row) for own, row in zip(members, traits, strict=True)]
        seen = [found.times_seen[at] for at in kept]
    games = facing(log, question, lineups.counts(), traits)
    return Shortlist(members, lineups, games, seen, found.method, len(found.lineups), allowed)


def _candidates(rules: Constraints, score: Scorer, seed: int) -> _Candidates:
    """Every line-up that is allowed or, if those are too many, the ones that a search meets."""
    if rules.count() > MOST_ENUMERATED:
        lineups, chances = beam_search(rules, score, seed)
        return _Candidates("search", lineups, chances=chances)
    method, every = "enumeration", rules.every_lineup()
    if rules.shows_them_all(every):
        method, every = "observed", [lineup for lineup in every if rules.seen[lineup]]
    return _Candidates(method, PackedLineups.of(every, len(rules.copies)))


def _favourites(chances: Array, count: int) -> list[int]:
    """The rows that are among any model's best `count`."""
    by_rank = np.argsort(-chances, axis=0, kind="stable")[:count]
    return list(dict.fromkeys(by_rank.ravel().tolist()))


def _with_traits(log: GameLog, question: Question, found: _Candidates) -> _Candidates:
    """The candidates with each mix of traits, as a fighter's level or boots are part of the choice.

    A trait that is given keeps its value. If the mixes are too many, only the fighters that occur
    in the log are tried.
    """
    games, method, lineups = log.games, found.method, list(found.lineups)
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
    bare = PackedLineups.of([lineup for lineup, _ in fighters], len(log.members))
    return _Candidates(method, bare, rows, [seen[each] for each in fighters])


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
