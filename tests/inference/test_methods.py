"""A fit says which searches it used, and why it is in doubt."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from manasci import Level
from manasci.inference import Model, Parameter

RANDOM = np.random.default_rng(0)
ROWS = pd.DataFrame({"x": RANDOM.normal(size=600), "player": RANDOM.integers(0, 50, 600)})
WON = RANDOM.random(600) < expit(2 * ROWS["x"])


def formula(rows, slope):
    return expit(slope * rows["x"])


def ratings(rows, rating):
    return 1 / (1 + 2.7 ** -rating[rows["player"].to_numpy()])


def simulator(rows, rng, slope):
    return rng.logistic(size=len(rows)) < slope * rows["x"]


@pytest.mark.parametrize(
    ("model", "methods"),
    [
        (Model(formula, slope=2), ()),
        (Model(formula, slope=Parameter(0)), ("Fisher scoring",)),
        (Model(formula, slope=Parameter(choices=range(100))), ("grid search",)),
        (Model(formula, slope=Parameter(choices=range(101))), ("coordinate search",)),
        (Model(ratings, rating=Parameter(0, shape=50, shrink=1)), ("L-BFGS",)),
        (Model.from_simulator(simulator, slope=Parameter(0)), ("CMA-ES", "simulated moments")),
        (Model.from_simulator(simulator, slope=Parameter(choices=range(5))), ("race of choices",)),
    ],
)
def test_a_fit_names_its_methods(model, methods):
    fit = model.fit(ROWS, WON, warn=False, progress=False)
    assert fit.methods == methods == pickle.loads(pickle.dumps(fit)).methods


def test_a_doubt_has_its_kind_and_figures_beside_its_sentence():
    fit = Model(formula, slope=Parameter(0.5, low=0, high=1)).fit(ROWS, WON, warn=False)
    (doubt,) = fit.doubts
    assert (doubt.kind, doubt.level) == ("at_limit", Level.WARNING)
    assert doubt.figures == {"parameters": ("slope",)}
    assert fit.warnings == (doubt.sentence,)
