"""Fitting 45 whole numbers, three for each fighter, and picking a squad against a strong one.

python -m tests.benchmarks.simulator_squads FIRST_SEED COUNT
"""

import sys
import time
from itertools import combinations

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from manasci.inference import Model, Parameter

FIGHTERS, GAMES = 15, 50_000
RANGES = {"health": range(3, 13), "damage": range(1, 7), "speed": range(1, 7)}


def battle(a, b, rng, health, damage, speed):
    """In order of speed, each living fighter strikes the healthiest foe. Dice settle ties."""
    fighters, games = np.c_[a, b], np.arange(len(a))
    order = np.argsort(rng.random(fighters.shape) - speed[fighters], axis=1)
    left = health[fighters] + rng.random(fighters.shape).astype(np.float32) * 0.9 - 0.95
    left, blows = left.astype(np.float32), damage[fighters].astype(np.float32)
    while len(games):
        for turn in order[games].T:
            foes = 3 * (turn < 3)
            target = foes + left.reshape(-1, 3)[2 * games + foes // 3].argmax(axis=1)
            left[games, target] -= blows[games, turn] * (left[games, turn] > 0)
        games = games[(left[games].reshape(-1, 2, 3) > 0).any(axis=2).all(axis=1)]
    return (left[:, :3] > 0).any(axis=1)


def fight(rows, rng, health, damage, speed):
    sides = rows.to_numpy()
    return battle(sides[:, :3], sides[:, 3:], rng, health, damage, speed)


def squads(fighters, games, seed):
    """The true numbers, a log's rows and results, and the rules with their numbers unknown."""
    rng = np.random.default_rng(seed)
    truth = {name: rng.choice(values, fighters) for name, values in RANGES.items()}
    sides = rng.random((games, 2, fighters)).argsort(axis=2)[:, :, :3]
    rows = pd.DataFrame(sides.reshape(games, 6), columns=["a1", "a2", "a3", "b1", "b2", "b3"])
    free = {name: Parameter(choices=values, shape=fighters) for name, values in RANGES.items()}
    return truth, rows, fight(rows, rng, **truth), Model.from_simulator(fight, **free)


def answers(rival, fighters, columns):
    """Every squad, against this one."""
    return pd.DataFrame([[*own, *rival] for own in combinations(range(fighters), 3)], None, columns)


def mark(seed):
    truth, rows, won, model = squads(FIGHTERS, GAMES, seed)
    began = time.process_time()
    fit = model.fit(rows, won, time_limit=540, warn=False)
    seconds = time.process_time() - began
    records = pd.Series(np.repeat(won, 3)).groupby(rows.iloc[:, :3].to_numpy().ravel()).mean()
    # Not the very best three, since the answer to those is often to copy them.
    options = answers(records.nlargest(4).index[1:], FIGHTERS, rows.columns)
    played = options.loc[options.index.repeat(2000)]
    true = fight(played, np.random.default_rng(0), **truth).reshape(len(options), -1).mean(axis=1)
    forecast = fit.forecast(options)
    pick = forecast["win_probability"].idxmax()
    row = {
        "seed": seed,
        "right numbers": sum((np.asarray(fit.estimates[n]) == truth[n]).sum() for n in truth),
        "converged": fit.converged,
        "unfinished": fit.unfinished,
        **forecast.loc[pick].round(3),
        "truly": true[pick],
        "best": true.max(),
        "error of all forecasts": np.abs(forecast["win_probability"] - true).mean().round(4),
        "processor seconds": round(seconds),
    }
    print(row, fit.warnings, file=sys.stderr, flush=True)
    return row


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    print(pd.DataFrame(Parallel(-1)(delayed(mark)(first + i) for i in range(count))).to_string())
