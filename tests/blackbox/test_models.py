import builtins
from itertools import combinations, combinations_with_replacement, product

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from manasci.blackbox import Games, boosting_library, check_symmetry, losses
from manasci.blackbox._boosting import TreeShape
from manasci.blackbox._logistic import LogisticFitter, Penalties
from manasci.blackbox._models import BlackBoxes, Forest, Hyperparameters


def games_of(toy, context=None):
    return Games.of(toy.counts(0), toy.counts(1), context)


@pytest.mark.parametrize("seat", [None, 1])
def test_the_logistic_fit_matches_scikit_learn_on_explicit_columns(toy, seat):
    games = games_of(toy, toy.random.normal(size=(300, 2)))
    fitted = LogisticFitter(games, toy.won * 1.0).fit(Penalties(1, 1, 1, seat), tolerance=1e-7)
    a, b, context = (part.T for part in fitted.encoding.centred(games))

    def columns(sign):
        foes = combinations(range(8), 2) if sign < 0 else combinations_with_replacement(range(8), 2)
        return [
            *(toy.counts(0) + sign * toy.counts(1)).T,
            *(
                a[i] * a[j] + sign * b[i] * b[j]
                for i, j in combinations_with_replacement(range(8), 2)
            ),
            *(a[i] * b[j] + sign * a[j] * b[i] for i, j in foes),
            *((a[i] + sign * b[i]) * c for i, c in product(range(8), context)),
        ]

    x = np.column_stack(columns(-1) + ([*columns(1), np.ones(300), *context] if seat else []))
    reference = LogisticRegression(C=1, fit_intercept=False, tol=1e-9, max_iter=1000).fit(
        x, toy.won
    )
    assert fitted.log_odds(games) == pytest.approx(reference.decision_function(x), abs=0.01)


@pytest.mark.parametrize("failure", [None, ImportError, OSError])
def test_trees_find_what_pairs_cannot_with_either_library(make_toy, monkeypatch, failure):
    real_import = builtins.__import__

    def failing_import(name, *args, **kwargs):
        if name == "lightgbm":
            raise failure("libomp is missing")
        return real_import(name, *args, **kwargs)

    if failure:
        monkeypatch.setattr(builtins, "__import__", failing_import)
        assert "scikit-learn" in boosting_library()
    toy = make_toy(3_000)
    heat = toy.random.uniform(-1, 1, (3_000, 1))
    games = games_of(toy, heat)
    won = 1.0 * (
        toy.random.random(3_000) < expit(toy.log_odds * np.where(abs(heat[:, 0]) < 0.5, 2, 0))
    )
    recipe = Hyperparameters(Penalties(), (Forest(TreeShape(15, 0.2), "ranked", 40),))
    boxes = BlackBoxes.fit(games[:2_000], won[:2_000], recipe, seed=0, threads=1)
    log_odds = boxes.log_odds(games[2_000:])
    logistic, boosted = losses(won[2_000:, None], log_odds).mean(axis=0)
    assert boosted < logistic - 0.03
    assert boxes.log_odds(games[2_000:].mirrored()) == pytest.approx(-log_odds, abs=0.05)


def test_the_symmetry_test_passes_fair_games(make_toy):
    toys = [make_toy(600, seed) for seed in range(15)]
    found = [check_symmetry(games_of(toy), toy.won * 1.0) for toy in toys]
    assert all(symmetry.holds for symmetry in found)
    assert np.median([symmetry.p_value for symmetry in found]) > 0.2


def test_the_symmetry_test_sees_an_edge_that_cancels_overall(make_toy):
    toy = make_toy(2_000)
    uphill = toy.random.choice([-1, 1], (2_000, 1))
    won = 1.0 * (toy.random.random(2_000) < expit(toy.log_odds + uphill[:, 0] / 2))
    symmetry = check_symmetry(games_of(toy, uphill), won)
    assert not symmetry.holds
    assert symmetry.differences == ["the context favours one side"]
