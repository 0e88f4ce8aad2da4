"""A user's own models: simulators, and copies of the menu's."""

import runpy
import shutil
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.neural_network import MLPClassifier

from manasci import InputError
from manasci.advice import Adviser, Layout, Unsuitable, mechanisms
from manasci.advice._answering.halving import successive_halving
from manasci.inference import BlackBox, Model, Parameter
from manasci.records import read_games
from tests.made_up_games import MadeUpGame

NAMES = np.array(["Ant", "Bear", "Crow", "Deer", "Eel", "Fox"])
POWER = np.array([0.0, 0.4, 0.8, 1.2, 1.6, 2.0])


def play(a, b, rng, power):
    """Each member rolls its power plus luck, and the side whose worst roll is better wins."""
    worst_a, worst_b = ((power[side] + rng.normal(size=side.shape)).min(axis=1) for side in (a, b))
    return worst_a > worst_b


def true_chance(team, opponent):
    rolls = np.linspace(-8, 8, 4001)[:, None]
    ours, theirs = (norm.sf(rolls - POWER[list(side)]).prod(axis=1) for side in (team, opponent))
    return np.diff(-theirs) @ (ours[1:] + ours[:-1]) / 2


def log_of(games):
    rng = np.random.default_rng(0)
    a, b = rng.random((2, games, 6)).argsort(axis=2)[:, :, :2]
    log = pd.DataFrame(NAMES[np.c_[a, b]], columns=["Red 1", "Red 2", "Blue 1", "Blue 2"])
    return log.assign(Winner=np.where(play(a, b, rng, POWER), "Red", "Blue"))


def worst_roll(layout):
    """The true rules, but for one unknown scale."""
    known = pd.Series(POWER, NAMES)[layout.member_names].to_numpy()

    def fight(rows, rng, scale):
        return play(rows.a_members, rows.b_members, rng, scale * known)

    return Model.from_simulator(fight, name="worst roll", scale=Parameter(low=0, high=3))


@pytest.fixture(scope="module")
def adviser():
    return Adviser(log_of(3_000), models=["strength", worst_roll])


@pytest.mark.parametrize("side", ["Red", "Blue"])
def test_a_simulator_is_ranked_beside_the_menu_and_keeps_its_promise(adviser, side):
    advice = adviser.advise("Deer,Eel", play_as=side, top=5)
    assert advice.best_model == "worst roll"
    assert list(advice.models["kind"]) == ["mechanism"] * 2
    true = {
        tuple(NAMES[list(team)]): true_chance(team, (3, 4)) for team in combinations(range(6), 2)
    }
    found = advice.lineups.assign(true=advice.lineups["members"].map(true.get))
    assert found.loc[1, "members"] == max(true, key=true.get)
    assert found["win_probability"].to_numpy() == pytest.approx(found["true"], abs=0.02)
    assert found["true"].between(found["low"], found["high"]).all()
    assert "fresh draws" in str(advice)


def test_the_luckiest_of_many_equal_line_ups_promises_no_more_than_they_win():
    def coin(rows, rng):
        return rng.random(len(rows)) < 0.5

    game = MadeUpGame("strength", 14, 5)
    adviser = Adviser(game.log(300), models=[Model.from_simulator(coin)])
    advice = adviser.advise(game.named(game.teams(1)[0]))
    assert advice.found["lineups_scored"] > 1_000
    assert advice.lineups.loc[1, "win_probability"] == pytest.approx(0.5, abs=0.006)


def test_a_simulators_noise_is_not_called_miscalibration():
    def coin(rows, rng):
        return rng.random(len(rows)) < 0.5

    bins = Adviser(log_of(3_000), models=[Model.from_simulator(coin)]).explanation.calibration
    assert bins["predicted"].to_numpy() == pytest.approx(0.5, abs=0.012)


def test_screening_finds_the_best_of_many_close_options_cheaply():
    rng, spent = np.random.default_rng(0), []
    true = np.r_[0.72, rng.uniform(0.3, 0.7, 5_000)]

    def shares(at, plays):
        spent.append(plays * len(at))
        return rng.binomial(plays, true[at]) / plays

    assert successive_halving(shares, len(true), 500_000).argmax() == 0
    assert sum(spent) < 3_000_000


def test_a_simulator_that_runs_out_of_time_promises_nothing():
    advice = Adviser(log_of(200), models=[worst_roll], time_limit=1e-9).advise("Ant,Bear")
    assert any("worst roll: The search is unfinished" in text for text in advice.warnings)
    assert (advice.lineups[["low", "high"]] == [0, 1]).all(axis=None)
    with pytest.raises(InputError, match="number of seconds"):
        Adviser(log_of(200), time_limit=0)


def test_members_come_as_indices_with_nobody_in_an_empty_slot():
    log = log_of(60)
    log.loc[0, ["Red 1", "Red 2", "Blue 1", "Blue 2"]] = ["Fox", "", "Eel", "Eel"]
    games = read_games(log)
    layout = Layout.learn(games, seated=False)
    rows, names = layout.encode(games.games)[:5][[0, 0]], np.array([*layout.member_names, "-"])
    assert names[rows.a_members].tolist() == [["Fox", "-"]] * 2
    assert names[rows.b_members].tolist() == [["Eel", "Eel"]] * 2
    assert names[np.asarray(rows).astype(int)].tolist() == [["Fox", "-", "Eel", "Eel"]] * 2


@pytest.mark.parametrize("name", mechanisms.__all__)
def test_a_copy_of_a_mechanisms_file_gives_the_same_advice(name, tmp_path):
    original = Path(mechanisms.__file__).with_name(f"_{name}.py")
    copy = runpy.run_path(str(shutil.copy(original, tmp_path)))[name]
    game = MadeUpGame(name, 8, 2, terrain=True)
    log, against = game.log(5_000 if name == "threshold" else 800), game.named(game.teams(1)[0])
    menu, own = (
        Adviser(log, models=[model]).advise(against, given={"Map": "Marsh"})
        for model in (name, copy)
    )
    assert own.best_model == f"own {name}"
    assert repr(own.as_data()).replace(f"own {name}", name) == repr(menu.as_data())


def test_a_users_model_may_ask_to_be_skipped():
    def picky(layout):
        raise Unsuitable("needs dice")

    advice = Adviser(log_of(100), models=["strength", picky]).advise()
    assert advice.skipped == {"picky": "needs dice"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("during", ["prepare", "compare", "a user's network"])
def test_ctrl_c_stops_the_adviser(during, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(mechanisms._threshold, "jacobian", interrupt)
    monkeypatch.setattr(mechanisms._strength, "jacobian", interrupt)
    monkeypatch.setattr(MLPClassifier, "_backprop", interrupt)
    network = BlackBox(MLPClassifier(), features=lambda rows: rows.lead)
    model = {"prepare": "threshold", "compare": "strength"}.get(during, network)
    with pytest.raises(KeyboardInterrupt):
        _ = Adviser(log_of(100), models=[model]).models


def test_a_chosen_simulator_shows_its_fitted_values(adviser):
    advice = adviser.advise()
    (scale,) = advice.as_data()["fitted"]
    assert scale["parameter"] == "scale" and scale["estimate"] == pytest.approx(1, abs=0.1)
    assert f"{scale['estimate']:.4g}" in str(advice).partition("fitted values of worst roll")[2]


def test_an_interval_does_not_reach_to_a_model_that_is_far_behind():
    coin = Model(lambda rows: 0.5, name="coin")
    advice = Adviser(log_of(2_000), models=["strength", coin]).advise("Ant,Bear")
    assert advice.lineups.loc[1, "low"] > 0.75
