"""How often a narrow lead in speed costs `threshold` its pick, over many games and opponents.

Run with `python tests/benchmarks/advise_threshold.py [FIRST_SEED] [GAMES]`.
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np

from manasci.advice import Adviser

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.made_up_games import MadeUpGame

SETTINGS = [
    {"members": 12, "size": 3, "seat": 0.3},
    {"members": 15, "size": 3, "form": "attributes"},
    {"members": 8, "size": 6, "form": "counts"},
    {"members": 14, "size": 5},
]


def main(first_seed=100, games=15_000):
    lost, held = [], []
    for settings, seed in product(SETTINGS, range(first_seed, first_seed + 10)):
        game = MadeUpGame("threshold", seed=seed, **settings)
        adviser = Adviser(game.log(games), models="threshold")
        for opponent in game.teams(10):
            found = adviser.advise(game.named(opponent)).lineups
            true = game.true_chances(found["members"], opponent)
            lost.append(100 * (game.best_chance(opponent) - true[0]))
            held.append(((found["low"] <= true) & (true <= found["high"])).mean())
    lost = np.array(lost)
    print(f"{(lost > 1.5).sum()} of {len(lost)} picks lose over 1.5 points.")
    print(f"The mean loss is {lost.mean():.2f} points, and the worst {lost.max():.1f}.")
    print(f"{np.mean(held):.0%} of the top ten line-ups' intervals hold the truth.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
