"""Fitting 45 whole numbers, three for each fighter, and picking a squad against a strong one.

python -m tests.benchmarks.simulator_squads GAME,GAME FIRST_SEED COUNT

The search was tuned on `brawl` and on games like it, and not on the other three.
"""

import sys
import time
from itertools import combinations, product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from manasci.inference import Model, Parameter

FIGHTERS, GAMES = 15, 50_000
RANGES = {"health": range(3, 13), "damage": range(1, 7), "skill": range(1, 7)}


def brawl(rows, rng, health, damage, skill):
    """In order of skill, each living fighter strikes the healthiest foe. Dice settle ties."""
    fighters, games = rows.to_numpy(), np.arange(len(rows))
    order = np.argsort(rng.random(fighters.shape) - skill[fighters], axis=1)
    left = health[fighters] + rng.random(fighters.shape).astype(np.float32) * 0.9 - 0.95
    left, blows = left.astype(np.float32), damage[fighters].astype(np.float32)
    while len(games):
        for turn in order[games].T:
            foes = 3 * (turn < 3)
            target = foes + left.reshape(-1, 3)[2 * games + foes // 3].argmax(axis=1)
            left[games, target] -= blows[games, turn] * (left[games, turn] > 0)
        games = games[(left[games].reshape(-1, 2, 3) > 0).any(axis=2).all(axis=1)]
    return (left[:, :3] > 0).any(axis=1)


def lanes(rows, rng, health, damage, skill):
    """Three duels between shuffled pairs. The more skilful strikes first, and two wins decide."""
    a, b = rows.to_numpy()[:, :3], rng.permuted(rows.to_numpy()[:, 3:], axis=1)
    a_blows, b_blows = -(-health[b] // damage[a]), -(-health[a] // damage[b])
    is_first = skill[a] + rng.random(a.shape) - 0.5 > skill[b]
    return (a_blows < b_blows + is_first).sum(axis=1) >= 2


def siege(rows, rng, health, damage, skill):
    """All shoot at once at the foe with most damage. The fallen explode, for their skill."""
    sides = rows.to_numpy().reshape(-1, 2, 3)
    sides = np.take_along_axis(sides, np.argsort(rng.random(sides.shape) - damage[sides]), axis=2)
    walls, blows, blasts = health[sides].cumsum(axis=2), damage[sides], skill[sides]
    taken, games = np.zeros((len(rows), 2), dtype=int), np.arange(len(rows))
    while len(games):
        standing = taken[games, :, None] < walls[games]
        taken[games] += (blows[games] * standing).sum(axis=2)[:, ::-1]
        fallen = standing & (taken[games, :, None] >= walls[games])
        taken[games] += (blasts[games] * fallen).sum(axis=2)[:, ::-1]
        games = games[(taken[games] < walls[games, :, 2]).all(axis=1)]
    left = (walls[:, :, 2] - taken).clip(0)
    return left[:, 0] + rng.random(len(rows)) - 0.5 > left[:, 1]


def volleys(rows, rng, health, damage, skill):
    """A game of much luck. The two in front shoot at once, and hit if a d8 is at most skill + 1."""
    sides = rows.to_numpy().reshape(-1, 2, 3)
    front, wounds = np.zeros((2, len(rows), 2), dtype=int)
    games = np.arange(len(rows))
    while len(games):
        pair = sides[games[:, None], [0, 1], front[games]]
        hits = rng.integers(1, 9, pair.shape) <= skill[pair] + 1
        wounds[games] += (damage[pair] * hits)[:, ::-1]
        fallen = wounds[games] >= health[pair]
        front[games] += fallen
        wounds[games] *= ~fallen
        games = games[(front[games] < 3).all(axis=1)]
    return front[:, 0] + rng.random(len(rows)) - 0.5 < front[:, 1]


def squads(fight, fighters, games, seed):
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


def mark(fight, seed):
    truth, rows, won, model = squads(fight, FIGHTERS, GAMES, seed)
    began = time.process_time()
    fit = model.fit(rows, won, time_limit=540, warn=False, progress=False)
    seconds = time.process_time() - began
    records = pd.Series(np.repeat(won, 3)).groupby(rows.iloc[:, :3].to_numpy().ravel()).mean()
    # Not the very best three, since the answer to those is often to copy them.
    options = answers(records.nlargest(4).index[1:], FIGHTERS, rows.columns)
    played = options.loc[options.index.repeat(2000)]
    true = fight(played, np.random.default_rng(0), **truth).reshape(len(options), -1).mean(axis=1)
    forecast = fit.forecast(options)
    pick = forecast["win_probability"].idxmax()
    table, numbers = fit.intervals(), np.concatenate(list(truth.values()))
    row = {
        "game": fight.__name__,
        "seed": seed,
        "right numbers": (table["estimate"] == numbers).sum(),
        "in their intervals": ((table["low"] <= numbers) & (numbers <= table["high"])).sum(),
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
    fights = {fight.__name__: fight for fight in (brawl, lanes, siege, volleys)}
    first, count = map(int, sys.argv[2:])
    cases = product(range(first, first + count), sys.argv[1].split(","))
    rows = Parallel(-1)(delayed(mark)(fights[name], seed) for seed, name in cases)
    print(pd.DataFrame(rows).to_string())
