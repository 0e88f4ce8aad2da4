"""Reading other people's layouts. No model is fitted here."""

import numpy as np
import pandas as pd
import pytest

from manasci import InputError
from manasci.records import read_games as read

LEAK = "gives away the outcome"


def assert_reads_back(log, toy):
    assert log.members == toy.heroes
    assert (log.games.a.toarray() == toy.counts(0)).all()
    assert (log.games.b.toarray() == toy.counts(1)).all()
    assert (log.result == toy.won).all()


@pytest.mark.parametrize(
    ("a", "b", "header", "if_a", "if_b"),
    [
        ("Blue {}", "Green {}", "Result", "Blue Team Wins", "Green Team Wins"),
        ("Team 1 Player {}", "Team 2 Player {}", "Winner", 1, 2),
        ("Player {} (Team 1)", "Player {} (Team 2)", "Winning team", "Team 1", "Team 2"),
        ("home_{}", "away_{}", "FTR", "H", "A"),
        ("hero{}_radiant", "hero{}_dire", "radiant_win", True, False),
        ("P1Card{}", "P2Card{}", "winner", "P1", "P2"),
        ("t1_champ{}", "t2_champ{}", "winner", 1, 2),
        ("a{}", "b{}", "b_won", 0, 1),
        ("a_spell_{}", "b_spell_{}", "Loser", "B", "A"),
        ("Card {}", "Opponent Card {}", "Result", "Win", "Loss"),
        ("Red Dragons {}", "Blue Whales {}", "Victor", "Red Dragons", "Blue Whales"),
    ],
)
def test_slots(toy, a, b, header, if_a, if_b):
    assert_reads_back(read(toy.slots(a, b).assign(**{header: toy.say(if_a, if_b)})), toy)


@pytest.mark.parametrize(
    ("a", "b", "header", "if_a", "if_b"),
    [
        ("Deck A {}", "Deck B {}", "Winner", "A", "B"),
        ("{}_Deck_A_Count", "{}_Deck_B_Count", "Deck_A_Win?", 1, 0),
        ("Deck_A_{}_Count", "Deck_B_{}_Count", "Winner", "Deck A", "Deck B"),
        ("{} (home)", "{} (away)", "Outcome", "home win", "away win"),
        ("{}_1", "{}_2", "Winner", 1, 2),
        ("{}", "Enemy {}", "Won", "yes", "no"),
    ],
)
def test_flags(toy, a, b, header, if_a, if_b):
    assert_reads_back(read(toy.flags(a, b).assign(**{header: toy.say(if_a, if_b)})), toy)


def test_counts_keep_their_copies_and_shed_other_numbers(toy):
    decks = toy.random.multinomial(12, np.ones(8) / 8, (2, 300))
    frame = toy.flags("A {}", "B {}")
    frame[:] = np.hstack(decks)
    frame["A Life"], frame["B Life"] = toy.won * toy.random.integers(1, 20, 300), ~toy.won * 7
    frame["A Level"], frame["B Level"] = toy.random.integers(0, 5, (2, 300))
    log = read(frame.assign(**{"A Win": toy.won * 1, "B Win": ~toy.won * 1}), keep="Life,Level")
    assert (log.games.a.toarray() == decks[0]).all()
    assert log.left_out == dict.fromkeys(["A Life", "B Life"], LEAK)
    assert (log.games.b_traits[:, 0] == frame["B Level"]).all()


@pytest.mark.parametrize(
    ("header", "if_a", "if_b", "named"),
    [
        ("winner", 1, -1, {}),
        ("Won", "yes", "no", {}),
        ("dire_win", 0, 1, {"winner": "dire_win", "yes_means": "minus"}),
    ],
)
def test_one_signed_column_for_each_member(toy, header, if_a, if_b, named):
    order = toy.random.random((300, 8)).argsort(axis=1)
    signs = np.array([1, 1, 1, -1, -1, -1, 0, 0])[order]
    frame = pd.DataFrame(signs, columns=toy.heroes).assign(ranked=np.arange(300) % 2)
    frame[header] = toy.say(if_a, if_b)
    log = read(frame, keep="ranked", **named)
    assert log.members == toy.heroes and (log.result == toy.won).all()
    assert (log.games.a.toarray() == (signs == 1)).all()
    assert (log.games.b.toarray() == (signs == -1)).all()
    assert [feature.name for feature in log.context] == ["ranked"]
    assert (log.read_options(frame).games.b != log.games.b).nnz == 0
    with pytest.raises(InputError, match=r"row 0, column 'Ant': '2'"):
        log.read_options(frame.assign(Ant=2))
    with pytest.raises(InputError, match="--yes-means"):
        read(frame.rename(columns={header: "radiant_win"}))


def test_rare_signed_context_is_not_a_line_up(toy):
    rare = toy.random.choice([-1, 0, 1], (3, 300), p=[0.012, 0.976, 0.012])
    assert_reads_back(read(toy.log().assign(Wind=rare[0], Tide=rare[1], Slope=rare[2])), toy)


def test_lists_in_one_cell(toy):
    slots = toy.slots()
    home, away = (slots.filter(like=side).agg("; ".join, axis=1) for side in ("Blue", "Green"))
    frame = pd.DataFrame({"Home": home, "Away": away, "Winner": toy.say("Home", "Away")})
    assert_reads_back(read(frame), toy)


def test_numbered_members(toy):
    frame = toy.log().replace({hero: str(10 + at) for at, hero in enumerate(toy.heroes)})
    assert (read(frame).games.a.toarray() == toy.counts(0)).all()


def test_two_a_side_is_not_read_across(toy):
    frame = toy.slots("Player {} Team 1", "Player {} Team 2").filter(regex="Player [12]")
    log = read(frame.assign(Winner=toy.say(1, 2)))
    assert log.side_columns[0] == ["Player 1 Team 1", "Player 2 Team 1"]


@pytest.fixture
def fights(toy):
    slots = toy.slots()
    frame = pd.DataFrame({"Challenger": slots["Blue 1"], "Champion": slots["Green 1"]})
    return frame.assign(Victor=toy.say(frame["Challenger"], frame["Champion"]))


def test_the_winner_by_name(toy, fights):
    log = read(fights)
    clear = fights["Challenger"] != fights["Champion"]
    assert log.labels == ("Challenger", "Champion")
    assert (log.result == toy.won[clear]).all()
    assert log.rows_left_out["unclear"] == (~clear).sum()


def test_sides_headed_winner_and_loser(toy):
    better, worse = (pick(toy.a[:, :2], axis=1) for pick in (np.max, np.min))
    log = read(pd.DataFrame({"Winner": better, "Loser": worse}).map(toy.heroes.__getitem__))
    assert 0.4 < log.result.mean() < 0.6
    assert (log.result == (log.games.a.indices > log.games.b.indices)).all()


def test_the_winner_by_score_with_draws(toy):
    home, away = toy.random.integers(0, 4, (2, 300))
    log = read(toy.slots("home {}", "away {}").assign(home_goals=home, away_goals=away))
    assert (log.result == (np.sign(home - away) + 1) / 2).all()
    assert (log.scores == np.c_[home, away]).all()
    assert not log.traits and not log.context


def test_other_columns_are_used_only_if_named_and_never_if_they_give_the_result(toy):
    random = toy.random
    frame = toy.log().assign(
        Champion=toy.say("blue", "green"),
        Payout=toy.say(1, -1) * random.uniform(1, 9, 300),
        Rules="standard",
        Map=random.choice(["Desert", "desert ", "Marsh"], 300),
        Heat=random.normal(20, 5, 300).round(1),
    )
    others = list(frame.columns[-5:])
    plain = read(frame)
    assert not plain.context and list(plain.left_out) == others
    assert "--keep" in plain.notes[-1]
    log = read(frame, keep=others)
    assert [feature.name for feature in log.context] == ["Map", "Heat"]
    assert log.games.context.shape == (300, 3)
    assert log.left_out == {"Champion": LEAK, "Payout": LEAK, "Rules": "never changes"}


def test_a_strong_rating_is_not_a_leak(toy):
    blue, green = toy.random.normal(1500, 200, (2, 300))
    won = blue - green + toy.random.logistic(0, 120, 300) > 0
    frame = toy.slots().assign(**{"Blue Elo": blue, "Green Elo": green, "Blue won": won})
    assert [trait.columns for trait in read(frame, keep="elo").traits] == [
        ("Blue Elo", "Green Elo")
    ]


def test_a_bad_cell_is_placed_or_skipped(toy):
    frame = toy.log()
    frame.loc[7, "Result"], frame.loc[9, "Result"] = "Purple", "Draw"
    with pytest.raises(InputError, match="row 7, column 'Result': 'Purple'"):
        read(frame)
    with pytest.warns(UserWarning, match="Skipped 1 bad row"):
        log = read(frame, skip_bad_rows=True)
    assert log.rows_left_out == {"bad": 1, "unclear": 0, "unplayed": 0, "repeated": 0}
    assert (log.result == np.delete(np.where(frame.index == 9, 0.5, toy.won), 7)).all()


def test_unclear_sides_are_refused_until_named(toy):
    frame = toy.slots().set_axis([f"Hero {n}" for n in range(1, 7)], axis=1)
    frame["Top"] = toy.say("A", "B")
    with pytest.raises(InputError, match="--side-a"):
        read(frame)
    named = {"side_a": "Hero 1,Hero 2,Hero 3", "side_b": "hero 4, hero 5, hero 6", "winner": "top"}
    assert_reads_back(read(frame, **named), toy)


@pytest.mark.parametrize(("a", "b"), [("Green", "Blue"), ("green*", "blue*")])
def test_named_sides_override_the_order(toy, a, b):
    log = read(toy.log(), side_a=a, side_b=b)
    assert (log.games.a.toarray() == toy.counts(1)).all()
    assert (log.result != toy.won).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda log: log.assign(Result=(log["Result"] == "Blue") * 1), "'Blue wins'"),
        (lambda log: log.drop(columns="Result"), "--winner"),
        (lambda log: log.assign(Result="Blue"), "nothing to learn"),
        (lambda log: log.head(20), "at least 50"),
        (lambda log: log[["Result"]], "two sides"),
    ],
)
def test_logs_that_cannot_be_read(toy, change, message):
    with pytest.raises(InputError, match=message):
        read(change(toy.log()))


@pytest.mark.parametrize("extra", [("Challenger Guild", "Champion Guild"), ("Game ID", "Map ID")])
def test_other_paired_headers_do_not_pass_for_the_sides(toy, fights, extra):
    ids = "ID" in extra[0]
    values = (
        (np.arange(300), np.arange(300) % 9) if ids else toy.random.choice(list("xyz"), (2, 300))
    )
    log = read(fights.assign(**dict(zip(extra, values, strict=True))))
    assert log.labels == ("Challenger", "Champion")


def test_sides_that_share_no_members(toy, fights):
    monsters = "Dire " + fights["Champion"]
    frame = pd.DataFrame({"Hero": fights["Challenger"], "Monster": monsters})
    log = read(frame.assign(Winner=toy.say(frame["Hero"], monsters)))
    assert (log.result == toy.won).all()


def test_an_empty_side_is_a_mistake_only_where_sizes_are_fixed(toy):
    frame = toy.flags("North {}", "South {}").assign(Winner=toy.say("North", "South"))
    frame.iloc[4, :8] = 0
    with pytest.raises(InputError, match=r"row 4.* no line-up for North"):
        read(frame)
    frame.iloc[:, :16] *= toy.random.integers(0, 4, (300, 16))
    assert len(read(frame, keep=list(frame.columns[:16])).result) == 300
