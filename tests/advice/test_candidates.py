from collections import Counter
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from manasci.advice._answering.beam_search import beam_search
from manasci.advice._asking.lineups import Constraints, PackedLineups, as_counts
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


@given(
    st.lists(st.lists(st.integers(0, 3), max_size=5).map(sorted).map(tuple), min_size=1),
    st.lists(st.integers(0, 3), min_size=4, max_size=4),
)
def test_packed_lineups_match_plain_counting(plain, copies):
    packed, stock = PackedLineups.of(plain, 4), Counter(dict(enumerate(copies)))
    assert list(packed) == plain
    assert packed.counts().toarray().tolist() == [[*map(p.count, range(4))] for p in plain]
    assert packed.overlap(copies).tolist() == [(Counter(p) & stock).total() for p in plain]
    apart = [{1}, {0}, set(), set()]
    rules = Constraints([2, 3], copies, False, apart, [0, 0, 1, 1], {(0, 1), (0, 0, 1)}, Counter())
    assert rules.allows(packed).tolist() == [
        Counter(p) <= stock and not {0, 1} <= set(p) and tuple(m // 2 for m in p) in rules.quotas
        for p in plain
    ]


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
    decks, scores = beam_search(rules, lambda decks: decks.counts() @ worth, seed=0)
    assert len(set(decks)) == len(decks)
    for model in (0, 1):
        cards = np.repeat(np.arange(20), rules.copies)
        best = tuple(sorted(cards[np.argsort(-worth[cards, model])[:8]]))
        assert best not in rules.seen
        assert decks[scores[:, model].argmax()] == best
