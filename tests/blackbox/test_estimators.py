import numpy as np
import pytest
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from manasci import InputError
from manasci.blackbox import (
    Boosted,
    Games,
    Logistic,
    Network,
    _boosting,
    _plain_trees,
    losses,
    plain_trees,
)

each_box = pytest.mark.parametrize("box", [Logistic, Boosted, Network])


def games_of(toy):
    return Games.of(toy.counts(0), toy.counts(1))


@each_box
def test_it_learns_a_symmetric_game_and_refits_without_tuning(box, make_toy):
    toy, new = make_toy(600), make_toy(600, seed=1)
    fitted = box().fit(games_of(toy), toy.won)
    predicted = fitted.predict(games_of(new))
    assert np.abs(predicted - expit(new.log_odds)).mean() < 0.07
    assert fitted.predict(games_of(new).mirrored()) == pytest.approx(1 - predicted, abs=1e-3)

    reversed_fit = fitted.refit(games_of(toy), ~toy.won)
    assert reversed_fit.settings == fitted.settings
    assert np.abs(reversed_fit.predict(games_of(new)) - (1 - predicted)).mean() < 0.07


@each_box
def test_weights_count_and_a_draw_is_half_a_win(box):
    """One match-up, drawn half of the time. Of its other games, the wins count seven times over."""
    games = Games.of([[1, 0]] * 1200, [[0, 1]] * 1200)
    won, weights = np.tile([1, 0, 0.5, 0.5], 300), np.tile([7, 1, 4, 4], 300)
    assert box().fit(games, won, weights).predict(games[:1]) == pytest.approx(11 / 16, abs=0.06)


@each_box
def test_sides_may_have_traits_alone_and_the_seat_may_matter(box):
    random = np.random.default_rng(0)
    a, b = random.normal(1500, 100, (2, 600, 1))
    nobody = Games.of(np.zeros((600, 0)), np.zeros((600, 0)))
    games = Games(nobody.a, nobody.b, a, b, nobody.context)
    chance = expit((a - b)[:, 0] / 100 + 1)
    fitted = box(symmetric=False).fit(games, random.random(600) < chance)
    assert np.abs(fitted.predict(games) - chance).mean() < 0.06


@pytest.mark.slow
def test_the_network_finds_what_pairs_cannot_and_its_seed_fixes_it(make_toy):
    toy = make_toy(3_000)
    heat = toy.random.uniform(-1, 1, (3_000, 1))
    games = Games.of(toy.counts(0), toy.counts(1), heat)
    won = toy.random.random(3_000) < expit(toy.log_odds * np.where(abs(heat[:, 0]) < 0.5, 2, 0))
    logistic, network = (box().fit(games[:2_000], won[:2_000]) for box in (Logistic, Network))
    scores = [losses(won[2_000:], f.log_odds(games[2_000:])).mean() for f in (logistic, network)]
    assert scores[1] < scores[0] - 0.03
    first, second = (network.refit(games[:100], won[:100]).predict(games) for _ in range(2))
    assert (first == second).all()


@pytest.mark.parametrize(
    ("won", "weights", "cause"),
    [
        (np.ones(299), None, "one result"),
        (np.full(300, 2), None, "0.5 for a draw"),
        (np.full(300, np.nan), None, "0.5 for a draw"),
        (np.ones(300), np.full(300, -1), "0 or more"),
        (np.ones(300), np.arange(300) < 5, "needs 10 games"),
    ],
)
def test_bad_results_and_weights_are_refused(toy, won, weights, cause):
    with pytest.raises(InputError, match=cause):
        Logistic().fit(games_of(toy), won, weights)


def test_the_stand_in_takes_lightgbms_arguments_and_forecasts_as_it_does(monkeypatch):
    if not _boosting.load_lightgbm():
        pytest.skip("LightGBM does not load here")
    real = plain_trees()
    monkeypatch.setattr(_plain_trees, "load_lightgbm", lambda: None)
    stand_in = plain_trees()
    assert stand_in.get_params().items() <= real.get_params().items()
    random = np.random.default_rng(0)
    x = random.normal(size=(3000, 2))
    y = x[:, 0] + random.normal(size=3000) > 0
    settings = {"n_estimators": 30, "num_leaves": 4, "learning_rate": 0.2, "reg_lambda": 50}
    one, other = (m.set_params(**settings).fit(x, y).predict_proba(x) for m in (real, stand_in))
    assert np.abs(one - other).mean() < 0.01


@pytest.mark.filterwarnings("ignore")
def test_ctrl_c_stops_the_network(toy, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(MLPClassifier, "_backprop", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Network().fit(games_of(toy), toy.won)
