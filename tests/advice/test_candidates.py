from collections import Counter
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from manasci import InputError
from manasci.advice._asking.lineups import Constraints, as_counts, search
from manasci.advice._asking.question import read_opponent
from manasci.blackbox import Games


def learn(a, b, members, opponent=(0,), slots=()):
    sides = (as_counts([tuple(sorted(row)) for row in side], members) for side in (a, b))
    return Constraints.learn(Games.of(*sides), list(slots), opponent, either_side=True)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=6), st.sets(st.integers(1, 5), min_size=1))
def test_enumeration_and_its_count_match_brute_force(copies, sizes):
    members = range(len(copies))
    rules = Constraints(sorted(sizes), copies, False, [set() for _ in copies], [], None, Counter())
    expected = [
        lineup
        for size in sizes
        for lineup in combinations_with_replacement(members, size)
        if all(lineup.count(member) <= copies[member] for member in members)
    ]
    assert sorted(rules.every_lineup()) == sorted(expected)
    assert rules.count() == len(expected)


def test_a_draft_rules_out_the_opponents_members():
    drafts = np.random.default_rng(0).random((300, 8)).argsort(axis=1)
    rules = learn(drafts[:, :2], drafts[:, 2:4], 8, opponent=(0, 1))
    assert len(rules.every_lineup()) == 15
    assert min(map(min, rules.every_lineup())) == 2


def test_each_role_is_filled_once():
    a, b = np.random.default_rng(0).integers(0, 5, (2, 40, 2)) + np.array([0, 5])
    rules = learn(a, b, 10, slots=[np.arange(5), np.arange(5, 10)])
    assert rules.every_lineup() == [(tank, healer) for tank in range(5) for healer in range(5, 10)]


@pytest.mark.parametrize(("games", "full"), [(1_500, True), (25, False)])
def test_a_gap_is_a_rule_only_in_a_full_log(make_toy, games, full):
    toy = make_toy(games)
    mixed = [side[side.max(axis=1) > 4][: games // 2] for side in (toy.a, toy.b)]
    rules = learn(*mixed, 8)
    assert rules.shows_them_all(rules.every_lineup()) == full


def test_search_finds_each_models_best_deck_within_the_copy_limits():
    random = np.random.default_rng(0)
    rules = learn(*random.integers(0, 20, (2, 200, 8)), 20)
    worth = random.normal(size=(20, 2))
    found = search(rules, lambda decks: as_counts(decks, 20) @ worth, seed=0)
    for model in (0, 1):
        cards = np.repeat(np.arange(20), rules.copies)
        best = tuple(sorted(cards[np.argsort(-worth[cards, model])[:8]]))
        assert best not in rules.seen
        assert max(found, key=lambda deck: found[deck][model]) == best


CARDS = ["Alessin, Angel", "Fire Fox", "Fire Imp", "Unit 7"]


@pytest.mark.parametrize(
    ("against", "expected"),
    [
        ("fire fox, FIRE_IMP", (1, 2)),
        ("Alessin, Angel,fox,fox", (0, 1, 1)),
        ("fox*2,2x imp,Unit 7=2", (1, 1, 2, 2, 3, 3)),
        ({"angel": 2, "imp": 0}, (0, 0)),
        (["Alessin, Angel", "Unit 7"], (0, 3)),
    ],
)
def test_the_opponent(against, expected):
    assert read_opponent(against, CARDS) == expected


@pytest.mark.parametrize(
    ("against", "message"),
    [("fire", "could be"), ("Fyre Fox", "Did you mean 'Fire Fox'"), (" , ", "from 1 to")],
)
def test_an_unknown_opponent(against, message):
    with pytest.raises(InputError, match=message):
        read_opponent(against, CARDS)
