"""What plain strengths miss, and intervals that allow for it."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import manasci
from manasci.advice import Adviser, Layout
from manasci.advice._explaining.pair_effects import _pair_terms, _pairs
from manasci.advice._explaining.structure import equivalent_groups
from manasci.records import read_games
from tests.made_up_games import MadeUpGame


def played(game, count, extra):
    """A log of plain strengths, plus `extra(own, theirs)` from each side's copies."""
    a, b = game.teams(count), game.teams(count)
    home, away = game.counts(a), game.counts(b)
    odds = game.lead(a, b, 0) + extra(home, away) - extra(away, home)
    log = pd.concat([game.columns(a, "Home"), game.columns(b, "Away")], axis=1)
    return log.assign(Winner=np.where(game.random.random(count) < expit(odds), "Home", "Away"))


def test_each_kind_of_effect_is_found_with_its_size_and_shown_everywhere(tmp_path):
    game = MadeUpGame("strength", 8, 6, "counts")
    game.names, game.strength[0] = [f"{letter}x" for letter in "ABCDEFGH"], -1

    def extra(own, theirs):
        allies = 0.6 * own[:, 0] * own[:, 1] - 0.4 * own[:, 2] * own[:, 3]
        return allies + 0.3 * own[:, 5] * theirs[:, 4] - 0.5 * own[:, 6] * (own[:, 6] - 1) / 2

    advice = manasci.advise(played(game, 12_000, extra), models="strength")
    found = json.loads(json.dumps(advice.as_data()))["interactions"]
    sizes = {(each["kind"], each["member"][0] + each["other"][0]): each["effect"] for each in found}
    true = {("allies", "AB"): 0.6, ("allies", "CD"): -0.4, ("counter", "FE"): 0.3}
    assert sizes == pytest.approx(true | {("copies", "GG"): -0.5}, abs=0.12)  # 3 standard errors.
    advice.write_report(page := tmp_path / "page.html")
    for shown in (" ".join(str(advice).split()), advice._repr_html_(), page.read_text("utf-8")):
        for phrase in (
            "help each other: Ax with Bx",
            "Fx over Ex",
            "Each copy of Gx is worth less",
        ):
            assert phrase in shown
        assert "Ax is strong beside 3 copies of Bx" in shown


@pytest.mark.parametrize(
    "settings", [(10, 3), (6, 6, "counts", 0.3), (12, 1), (40, 4), (9, 3, "attributes")], ids=str
)
def test_plain_strengths_show_nothing_more(settings):
    learned = Adviser(MadeUpGame("strength", *settings).log(4_000), models="strength").explanation
    assert learned.interactions.empty and not learned.roles
    assert learned.sentences[-1].startswith("None of")


def test_a_pair_is_found_among_many_members():
    game = MadeUpGame("strength", 40, 4)
    log = played(game, 10_000, lambda own, _: 2.0 * own[:, 0] * own[:, 1])
    (found,) = Adviser(log, models="strength").explanation.interactions.itertuples()
    assert {found.member, found.other} == set(game.names[:2])
    assert found.effect == pytest.approx(2, abs=0.6)


def test_roles_show_in_who_suits_whom():
    game = MadeUpGame("roles", 9, 3)
    roles = Adviser(game.log(20_000), models="strength").explanation.roles
    true = [{game.element[game.names.index(name)] for name in role} for role in roles]
    assert sorted(map(list, true)) == [[0], [1], [2]]


def test_members_are_alike_only_with_evidence():
    random, element = np.random.default_rng(0), np.arange(15) % 3
    cycle = (element[None, :] - element[:, None] + 1) % 3 - 1.0
    noise = random.normal(size=(200, 15, 15))
    assert len(set(equivalent_groups(cycle + 0.1 * noise))) == 3
    assert len(set(equivalent_groups(cycle + 2 * noise))) == 15
    # Three members stand far from twelve that have nothing else in common.
    unlike = random.normal(size=(15, 15))
    unlike[:3, :3] = 20 * cycle[:3, :3]
    assert len(set(equivalent_groups((unlike - unlike.T)[None]))) == 15


@given(st.integers(0, 999), st.sampled_from([(5, 4, "counts"), (40, 3, "slots")]))
def test_swapping_the_sides_negates_every_pair(seed, settings):
    log = read_games(MadeUpGame("strength", *settings, seed=seed).log(60))
    rows = Layout.learn(log, seated=False).encode(log.games)
    swapped = rows.layout.encode(rows.games.mirrored())
    for own, other in zip(*(_pair_terms(r, *_pairs(rows)) for r in (rows, swapped)), strict=True):
        assert abs(own).sum() > 0 == abs(own + other).sum()


def test_intervals_allow_for_a_rule_that_a_short_log_cannot_show():
    held = []
    for seed in range(10):
        game = MadeUpGame("star", 14, 3, seed=seed)
        log, opponent = game.log(1_500), game.teams(1)[0]
        pick = manasci.advise(log, game.named(opponent), models="strength").lineups.loc[1]
        held.append(pick.low <= game.true_chances([pick.members], opponent)[0] <= pick.high)
    assert sum(held) >= 8


def test_a_long_log_of_plain_strengths_still_gives_a_narrow_interval():
    game = MadeUpGame("strength", 10, 3)
    advice = manasci.advise(game.log(40_000), game.named(game.teams(1)[0]), models="strength")
    assert (advice.lineups["high"] - advice.lineups["low"]).max() < 0.07


def test_the_decks_three_synergies(external_data):
    learned = Adviser(external_data / "decks.csv.gz", models="strength").explanation
    helping = [sentence for sentence in learned.sentences if "help each other" in sentence]
    for pair in (("Pirate", "Sword"), ("Emperor", "Lotus"), ("Battalion", "Guard")):
        assert any(all(name in sentence for name in pair) for sentence in helping)
    assert "Sword of Shadows is strong beside" in learned.sentences[1]
