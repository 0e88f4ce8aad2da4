"""How often the bands of `fit_curves` hold the true rule, with a row for each curve of each log.

python -m tests.benchmarks.curve_bands FIRST_SEED COUNT > tests/benchmarks/curve_bands.csv

Each of COUNT rounds has four logs: the published world, a variant, and two with an unlisted rule.
Lesson 11 quotes the stored table, which is from `101 4`.
"""

import sys

import numpy as np
import pandas as pd

from manasci import InputError
from manasci.analysis import Lab, fit_curves
from manasci.analysis._curves.bands import heights
from manasci.duel import PowerCurve
from manasci.puzzle import PUBLISHED, generate, variant
from tests.unlisted_worlds import unlisted_world

DUELS = 10_000


def worlds(first, count):
    for step in range(count):
        yield "listed", "published", first + step, PUBLISHED
        yield "listed", "variant", first + step, variant(first + step)
        # Every third family, so that a short run changes power, choice and damage.
        for number in first + 6 * step, first + 6 * step + 3:
            world, family, *_ = unlisted_world(number)
            yield "unlisted", family, number, world


def coverage(curves, world):
    """The share of each curve's points at which its band holds the truth."""
    unit = curves.fit.rules.power.unit
    typical = unit * np.array(PowerCurve.ANCHORS)[:, None]
    # Only the ratio of power to health shows in a log, so the truth is put on the table's scale.
    drawn, true = (
        rules.power.combine(*typical, 0, world.book).item()
        for rules in (curves.formula_fit.rules, world.rules)
    )
    for name, own in curves.table.groupby("curve", sort=False):
        truth = heights(name, own["x"].to_numpy(), unit, world.book, world.rules, drawn / true)
        lines, slack = np.array([own["low"], truth, own["high"]]), 1e-6
        if name.endswith("choice"):
            # As chances, to within a point: no finite odds equal "always the best".
            lines, slack = lines / (1 + lines), 0.01
        yield name, (np.diff(lines, axis=0) >= -slack).all(axis=0).mean()


def rows(first, count):
    for kind, name, seed, world in worlds(first, count):
        try:
            duels = generate(duels=DUELS, variant=world, seed=seed)
        except InputError as error:  # Armour can let a duel go on for ever.
            print(f"World {seed} has no log. {error}", file=sys.stderr)
            continue
        curves = fit_curves(Lab(duels, world.book))
        log = {"kind": kind, "world": name, "seed": seed, "fits": curves.diagnosis.fits}
        for curve, share in coverage(curves, world):
            yield log | {"curve": curve, "points": round(share, 3), "whole": share == 1}


if __name__ == "__main__":
    table = pd.DataFrame(rows(*map(int, sys.argv[1:])))
    print(table.to_csv(index=False), end="")
    print(table.groupby("kind")[["points", "whole"]].agg(["mean", "size"]), file=sys.stderr)
