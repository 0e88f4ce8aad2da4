import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import manasci
from manasci import InputError
from manasci.advice import Adviser, Layout
from manasci.advice._explaining.structure import ordered_table
from manasci.inference import Model, Parameter
from tests.made_up_games import MadeUpGame

QUICK = "strength,counters,threshold,knockout,scores,logistic"


@pytest.mark.parametrize(
    ("kind", "games", "settings"),
    [
        ("strength", 3_000, {"members": 7, "size": 5, "form": "counts", "seat": 0.3}),
        ("counters", 5_000, {"members": 9, "size": 3, "terrain": True}),
        ("threshold", 15_000, {"members": 12, "size": 3, "form": "attributes"}),
        ("knockout", 8_000, {"members": 8, "size": 3, "seat": 0.2}),
        ("scores", 2_000, {"members": 12, "size": 1, "seat": 0.5}),
    ],
)
def test_each_mechanism_is_named_and_picks_well(kind, games, settings):
    game = MadeUpGame(kind, **settings)
    log, opponent = game.log(games), game.teams(1)[0]
    marsh = int("Map" in log)
    given = {"Map": "Marsh"} if marsh else {}
    advice = manasci.advise(log, game.named(opponent), given=given, models=QUICK)
    lineups = advice.lineups
    true = game.true_chances(lineups["members"], opponent, marsh)
    assert advice.best_model == kind
    assert true[0] > game.best_chance(opponent, marsh) - 0.015
    assert ((lineups["low"] - 0.01 < true) & (true < lineups["high"] + 0.01)).mean() >= 0.7
    assert ("draw" in lineups) == (kind == "scores")
    assert (advice.explanation.counters is not None) == (kind in ("counters", "knockout"))


def test_a_narrow_lead_in_speed_earns_the_whole_bonus():
    game = MadeUpGame("threshold", 12, 3)
    adviser = Adviser(game.log(15_000), models="threshold")
    a, b = game.teams(20_000), game.teams(20_000)
    lead = (game.counts(a) - game.counts(b)) @ game.second
    narrow = (abs(lead) > 0.01 * lead.std()) & (abs(lead) < 0.03 * lead.std())
    a, b = a[narrow], b[narrow]
    listed = pd.concat([game.columns(a, "Home"), game.columns(b, "Away")], axis=1)
    found, true = adviser.advise(options=listed).options, game.chance(a, b)
    rows = adviser.log.read_options(listed).games
    at_the_optimum = adviser.fit.predict(Layout.learn(adviser.log, seated=False).encode(rows))
    assert abs(found["win_probability"] - true).mean() < 0.8 * abs(at_the_optimum - true).mean()
    assert ((found["low"] <= true) & (true <= found["high"])).mean() > 0.85


def test_a_game_outside_the_menu_is_called_so_and_its_combination_is_found():
    game = MadeUpGame("combos", 8, 3)
    log = game.log(5_000)
    advice = manasci.advise(log, models=QUICK)
    assert advice.best_model == "logistic"
    assert advice.verdict.startswith("No mechanism matches the black boxes")
    found = advice.explanation.interactions.iloc[0]
    assert {found["member"], found["other"]} in [set(game.named(pair)) for pair in game.combos]


def test_the_groups_of_a_cycle_are_found_in_order():
    game = MadeUpGame("counters", 9, 2)
    table = Adviser(game.log(3_000), models="counters").explanation.counters
    elements = [{game.element[game.names.index(name)] for name in group} for group in table.groups]
    assert sorted(map(list, elements)) == [[0], [1], [2]]
    assert all(table.between_groups()[at, (at + 1) % 3] > 0.6 for at in range(3))


def test_one_upset_does_not_scramble_a_pecking_order():
    element, rank = np.divmod(np.arange(15), 5)
    cycle = (element[None, :] - element[:, None] + 1) % 3 - 1
    ladder = np.sign(rank[None, :] - rank[:, None])
    ladder[np.abs(rank[None, :] - rank[:, None]) == 4] *= -1  # The last beats the first.
    table = 5.0 * np.where(cycle == 0, ladder, cycle)
    dealt = np.random.default_rng(0).permutation(15)
    table = table[np.ix_(dealt, dealt)]
    found = ordered_table("knockout", "duels", table, table[None], list(map(str, dealt)))
    assert [[int(name) % 5 for name in group] for group in found.groups] == [[0, 1, 2, 3, 4]] * 3


def test_one_season_is_enough_to_show_a_home_advantage():
    log = MadeUpGame("strength", 12, 1).log(380)
    log["Winner"] = np.where(np.arange(380) % 5 < 3, "Home", "Away")
    assert manasci.advise(log, models="strength").found["advice_for"] == "Home"
    neutral = log.replace("Home", "Red").rename(columns={"Home 1": "Red 1"})
    assert manasci.advise(neutral, models="strength").found["advice_for"] == "either"


def test_a_pick_at_the_logs_limit_of_copies_says_so():
    game = MadeUpGame("strength", 8, 8, "counts", seed=3)
    game.strength[0] = 1
    adviser, strongest = Adviser(game.log(2_000), models="strength"), game.names[0]
    warnings = " ".join(adviser.advise(game.named(range(8))).warnings)
    assert f"as many copies of '{strongest}' as the log" in warnings
    held_back = adviser.advise(game.named(range(8)), only=dict.fromkeys(game.names, 2))
    assert "as many copies" not in " ".join(held_back.warnings)


def test_a_hopeless_mechanism_is_dropped_early_and_a_slow_one_skipped():
    log = MadeUpGame("threshold", 6, 7, "counts").log(15_000)
    advice = manasci.advise(log, models="strength,counters,threshold,knockout")
    assert advice.models["dropped"].to_dict() == {
        "threshold": False,
        "strength": True,
        "counters": True,
    }
    assert "too slow for sides of 7" in advice.skipped["knockout"]


def test_one_fit_answers_many_questions_with_a_users_own_model():
    game = MadeUpGame("weakest link", 8, 3)

    def weakest_link(layout):
        def predict(rows, strength, floor):
            a, b = (np.where(side > 0, floor, np.inf).min(axis=1) for side in (rows.a, rows.b))
            return expit(rows.lead @ strength + a - b)

        each = Parameter(0, labels=layout.names, shrink=2)
        return Model(predict, name="weakest link", restarts=2, strength=each, floor=each)

    steps = []
    adviser = Adviser(game.log(4_000), models=["strength", weakest_link], progress=steps.append)
    assert adviser.best_model == "weakest link"
    assert set(adviser.fit.estimates) == {"strength", "floor"}
    steps.clear()
    for opponent in game.teams(2):
        pick = adviser.advise(game.named(opponent), top=1).lineups["members"]
        assert game.true_chances(pick, opponent)[0] > game.best_chance(opponent) - 0.03
    assert steps == ["Ranking line-ups"] * 2


def test_the_search_keeps_to_the_members_that_the_user_has():
    game = MadeUpGame("strength", 30, 8, "counts")
    have = game.names[:20]
    best = have[game.strength[:20].argmax()]
    only = [f"{name}*1" if name == best else name for name in have]
    adviser = Adviser(game.log(3_000), models="strength")
    advice = adviser.advise(game.named(game.teams(1)[0]), only=only, top=50)
    assert advice.found["method"] == "search"
    assert all(set(deck) <= set(have) for deck in advice.lineups["members"])
    assert max(deck.count(best) for deck in advice.lineups["members"]) == 1


def test_an_interval_takes_in_the_rivals_and_a_black_box_has_one_too(make_toy):
    log = make_toy(500).log()
    for models in ("strength,logistic", "logistic"):
        found = manasci.advise(log, "Eel,Fox,Goat", models=models, top=56).lineups
        assert found["logistic"].between(found["low"], found["high"]).all()
        assert (found["high"] - found["low"]).head(10).median() > 0.05


def league(games, strength, names, seed=0):
    """One against one, a game a day. `strength` has a row for each game."""
    random = np.random.default_rng(seed)
    home, away = random.random((games, len(names))).argsort(axis=1)[:, :2].T
    gap = strength[np.arange(games), home] - strength[np.arange(games), away]
    return pd.DataFrame(
        {
            "Date": pd.date_range("2010-01-01", periods=games).astype(str),
            "Home": np.array(names)[home],
            "Away": np.array(names)[away],
            "Winner": np.where(random.random(games) < expit(gap), "Home", "Away"),
        }
    )


@pytest.mark.parametrize("changes", [True, False])
def test_time_decay_is_used_only_if_it_helps(changes):
    rising = np.linspace(-1, 1, 6)
    strength = np.where((np.arange(2_000) < 1_200)[:, None] & changes, -rising, rising)
    log = league(2_000, 2 * strength, ["Ash", "Box", "Elm", "Fir", "Oak", "Yew"])
    advice = manasci.advise(log.sample(frac=1, random_state=0), "Elm", models="strength")
    assert advice.lineups.loc[1, "members"] == ("Yew",)
    assert (advice.found["half_life_days"] is not None) == changes
    assert advice.models.loc["strength", "log_loss"] < 0.55


def test_groups_that_never_meet_are_not_ranked_together():
    strength = np.tile([0.0, 1, 2], (150, 1))
    parts = [
        league(150, strength, names) for names in (["Ash", "Box", "Elm"], ["Cod", "Eel", "Ray"])
    ]
    adviser = Adviser(pd.concat(parts, ignore_index=True), models="strength")
    options = pd.DataFrame({"Home": ["Elm", "Elm"], "Away": ["Cod", "Ash"]})
    advice = adviser.advise("Ash", options=options)
    assert list(advice.lineups["members"]) == [("Elm",), ("Box",)]
    assert any("never meet" in warning for warning in advice.warnings)
    assert [game["win_probability"] is None for game in advice.as_data()["options"]] == [
        True,
        False,
    ]


@pytest.fixture(scope="module")
def fighters():
    game = MadeUpGame("strength", 6, 2, "attributes")
    log = game.log(1_500)
    levels = game.random.integers(1, 6, (2, 1_500))
    log["Home Level"], log["Away Level"] = levels
    won = game.random.random(1_500) < expit(0.5 * (levels[0] - levels[1]))
    return game, log.assign(Winner=np.where(won, "Home", "Away"))


def test_a_fighters_traits_are_part_of_the_choice(fighters):
    game, log = fighters
    adviser = Adviser(log, models="strength")
    against = f"Race={game.names[0]},{game.names[3]},Level=5"
    advice = adviser.advise(against)
    best = advice.lineups.loc[1]
    assert best["members"][-1] == "Level=5"
    assert best["win_probability"] == pytest.approx(0.5, abs=0.12)
    assert advice.explanation.traits.loc["Level", "strength"] == pytest.approx(0.5, abs=0.1)
    held = adviser.advise(against, given={"Home Level": 1}).lineups
    assert {members[-1] for members in held["members"]} == {"Level=1"}
    with pytest.raises(InputError, match="exactly one 'Class'"):
        adviser.advise(game.names[0])


def test_fighters_who_are_only_numbers(fighters):
    game, log = fighters
    log = log[["Home Level", "Away Level", "Winner"]].copy()
    log["Home Luck"], log["Away Luck"] = game.random.random((2, 1_500)).round(2)
    advice = manasci.advise(log, "Level=3", models=QUICK + ",boosted")
    assert advice.best_model == "strength"
    assert "Level=5" in advice.lineups.loc[1, "members"]
