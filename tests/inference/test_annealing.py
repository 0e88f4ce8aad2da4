import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom
from sklearn.linear_model import LogisticRegression

from manasci.inference import Model, Parameter
from manasci.inference._base.monitor import Monitor
from manasci.inference._base.sample import Sample
from manasci.inference._simulation import search
from manasci.inference._simulation.annealing import Annealing, _brier, has_little_luck
from manasci.inference._simulation.plays import Log
from manasci.inference._simulation.sensitivity import Sensitivity

FIGHTERS = 8
HEALTH, DAMAGE = np.array([3, 12, 7, 5, 9, 2, 10, 6]), np.array([4, 1, 2, 3, 3, 1, 5, 2])


def duels(sides, health, damage):
    """In each pair, whoever needs fewer blows wins, and A strikes first. Most wins decide."""
    a, b = np.split(sides, 2, axis=1)
    return (-(-health[b] // damage[a]) <= -(-health[a] // damage[b])).mean(axis=1) > 0.5


def fight(rows, rng, health, damage):
    return duels(rows, health, damage)


def model_of(game):
    health, damage = (Parameter(choices=range(1, most), shape=FIGHTERS) for most in (13, 6))
    return Model.from_simulator(game, health=health, damage=damage)


def log_of(model, rows, won):
    return Log(model, Sample.of(rows, won), model._space.start, Monitor())


@pytest.fixture(scope="module")
def sides():
    return np.random.default_rng(0).random((6000, FIGHTERS)).argsort(axis=1)[:, :6]


@pytest.fixture(scope="module")
def won(sides):
    return duels(sides, HEALTH, DAMAGE)


def test_a_fit_finds_numbers_that_explain_every_game(sides, won):
    fit = model_of(fight).fit(sides, won, warn=False)
    assert fit.converged and list(fight(sides, None, **fit.estimates)) == list(won)


def test_annealing_needs_only_a_few_kinds_of_row():
    def single(rows, rng, health, damage):
        return duels(rows.to_numpy(), health, damage)

    rows = pd.DataFrame(np.ndindex(FIGHTERS, FIGHTERS))
    won = single(rows, None, HEALTH, DAMAGE)
    log = log_of(model := model_of(single), rows, won)
    *_, last = Annealing()(log, model._space.start, (0, 0))
    assert list(single(rows, None, **model._space.values(last))) == list(won)


def test_annealing_comes_first_where_there_is_little_luck(sides, won):
    def toss(rows, rng, health, damage):
        return fight(rows, rng, health, damage) ^ (rng.random(len(rows)) < 0.3)

    assert has_little_luck(log_of(model_of(fight), sides, won))
    assert not has_little_luck(log_of(model_of(toss), sides, won))


def test_a_fighters_parameters_are_grouped_however_they_are_laid_out():
    random = np.random.default_rng(0)
    order = random.permutation(24)

    def shuffled(rows, rng, numbers):
        return duels(rows, *numbers[order].reshape(2, 12))

    model = Model.from_simulator(shuffled, numbers=Parameter(choices=range(1, 9), shape=24))
    sides = random.integers(12, size=(6000, 6))
    won = shuffled(sides, None, random.integers(1, 9, 24))
    found = Sensitivity.of(log_of(model, sides, won))
    fighters = order.reshape(2, 12).T
    assert {frozenset(block) for block in found.blocks()} == set(map(frozenset, fighters))
    relevance = found.relevance(fighters[0])
    copies = (found.batch.rows == 0).sum(axis=1)
    assert relevance[copies == 0].max() < relevance[copies == 1].min()


@pytest.mark.parametrize("extra", ["winner", "list", "gap"])
def test_the_pilot_is_plain_strengths_whatever_else_the_rows_hold(sides, won, extra):
    rows = pd.DataFrame(sides).assign(
        extra={
            "winner": np.where(won, "Red", "Blue"),
            "list": list(map(list, sides)),
            "gap": np.where(sides[:, 0] == 0, np.nan, 1),
        }[extra]
    )
    model = model_of(lambda rows, rng, **stats: duels(rows[[*range(6)]].to_numpy(), **stats))
    found = Sensitivity.of(log_of(model, rows, won))
    slots = np.eye(FIGHTERS)[sides].reshape(len(sides), -1)
    plain = LogisticRegression().fit(slots, won).predict_proba(slots)[:, 1]
    error = np.average((found.batch.observed - found.pilot) ** 2, weights=found.batch.total)
    assert error == pytest.approx(np.mean((won - plain) ** 2), abs=0.005)


def test_rows_that_are_no_table_still_get_a_pilot(sides, won):
    class Opaque:
        def __init__(self, sides):
            self.sides = sides

        def __len__(self):
            return len(self.sides)

        def __getitem__(self, at):
            return Opaque(self.sides[at])

    model = model_of(lambda rows, rng, health, damage: duels(rows.sides, health, damage))
    found = Sensitivity.of(log_of(model, Opaque(sides), won))
    assert np.mean((found.batch.observed - found.pilot) ** 2) < 0.8 * won.var()


def test_starts_that_agree_on_wrong_numbers_do_not_end_the_search(sides, won, monkeypatch):
    model = model_of(fight)
    wrong, right = (
        model._space.point({"health": health, "damage": DAMAGE}) for health in (13 - HEALTH, HEALTH)
    )
    wrong[:6] = right[:6]

    def optimise(log, method, point, seed):
        yield wrong if seed[1] < 2 else right

    monkeypatch.setattr(search, "_optimise", optimise)
    fit = model.fit(sides, won, warn=False)
    assert len(fit._estimate.gaps) == 4 and fit.converged


@given(st.integers(0, 100), st.integers(0, 100))
def test_two_plays_give_the_squared_error_without_bias(observed, true):
    wins = np.arange(3)
    expected = binom.pmf(wins, 2, true / 100) @ _brier(observed / 100, wins)
    assert expected == pytest.approx((observed - true) ** 2 / 100**2, abs=1e-12)


def test_numbers_that_matter_only_by_their_order_are_undetermined():
    def race(rows, rng, speed, stamina):
        a, b = rows.to_numpy().T
        return (speed + stamina)[a] + rng.random(len(a)) - 0.5 > (speed + stamina)[b]

    rows = pd.DataFrame([*np.ndindex(FIGHTERS, FIGHTERS)] * 50)
    won = race(rows, np.random.default_rng(0), HEALTH, DAMAGE)
    number = Parameter(choices=range(1, 13), shape=FIGHTERS)
    fit = Model.from_simulator(race, speed=number, stamina=number).fit(rows, won, warn=False)
    assert fit.converged and fit.undetermined == ("speed", "stamina")
    assert (fit.intervals()[["low", "high"]] == [1, 12]).all(axis=None)
    assert fit.forecast(pd.DataFrame([[1, 5]]))["low"].iloc[0] > 0.95
