"""Blind `solve` on worlds with an unlisted rule, beside the set network and the mirrored one.

python -m tests.benchmarks.solve_unlisted FIRST_WORLD COUNT [DUELS]
"""

import itertools
import re
import sys
import time

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from manasci import InputError, generate, solve
from manasci.analysis import fit_black_box, fit_set_network, matchups, mechanism_model
from manasci.blackbox import Network
from manasci.duel._solvers.simulator import TOO_SLOW
from manasci.puzzle import score
from manasci.records import B_SLOTS, Scenario
from tests.unlisted_worlds import unlisted_world


def days(world, fresh):
    """Twenty usual days with their own rivals, and the six on which one element has half."""
    rows = fresh.drop_duplicates("day").head(20).to_dict("records")
    usual = [
        Scenario({e: row[e] for e in world.recorded}, tuple(row[s] for s in B_SLOTS))
        for row in rows
    ]
    weak = world.total // 10
    storms = [
        Scenario(
            {e: world.total - 5 * weak if e == storm else weak for e in world.recorded}, world.rival
        )
        for storm in world.book.elements
    ]
    return {"usual days": usual, "storms": storms}


def losses(models, world, fresh):
    """What each model loses beside the true rules: in log-loss, and in points of win rate."""
    truth = mechanism_model(world.book, world.rules, world.total)
    found, chances = {}, truth.predict(fresh).clip(1e-6, 1 - 1e-6)
    for name, model in models.items():
        own = model.predict(fresh).clip(1e-6, 1 - 1e-6)
        lost = chances * np.log(chances / own) + (1 - chances) * np.log((1 - chances) / (1 - own))
        found[f"{name}: log-loss"] = lost.mean()
    loadouts = world.book.loadouts(mixed_only=True)
    for kind, scenarios in ({"today": [world.scenario]} | days(world, fresh)).items():
        rows = pd.concat([matchups(one, loadouts) for one in scenarios], ignore_index=True)
        true = truth.predict(rows).reshape(len(scenarios), -1)
        for name, model in models.items():
            picks = model.predict(rows).reshape(true.shape).argmax(axis=1)
            gaps = true.max(axis=1) - true[np.arange(len(true)), picks]
            found[f"{name}: {kind}"] = 100 * gaps.mean()
    return found


def logs(first, duels):
    """Each world's number and log, but for worlds in which armour lets a duel go on for ever."""
    for number in itertools.count(first):
        world = unlisted_world(number)[0]
        try:
            yield number, generate(duels=duels, variant=world, seed=number)
        except InputError as error:
            if str(error) != TOO_SLOW and "never end" not in str(error):
                raise
            print(f"World {number} has no log. {error}", file=sys.stderr)


def mark(number, log):
    world, family, roles, words = unlisted_world(number)
    began = time.process_time()
    solution = solve(log, world.scenario)
    seconds = time.process_time() - began
    marked, answer = score(solution.recommendation, world), solution.to_dict()
    low, high = answer["win_probability_interval"]
    said = [solution.curves.words[role] for role in roles] if solution.curves else []
    pattern = re.escape(words or "").replace("N", "[0-9.]+") + "$"

    models = {
        "solve's mechanism": mechanism_model(
            solution.book, solution.fit.rules, solution.fit.estimates["total"]
        ),
        "set network": fit_set_network(log),
        "mirrored network": fit_black_box(Network(), log),
    }
    row = {
        "world": number,
        "family": family,
        "within 1.5 points": marked.gap <= 0.015,
        "first": opinion.model if (opinion := solution.second_opinion) and opinion.leads else "",
        "fits": answer["fits"],
        "fits and the interval holds": answer["fits"] and low <= marked.win_probability <= high,
        "went on to curves": bool(solution.curves),
        "converged": answer["converged"],
        "new rule": solution.new_rule,
        "in the grammar": bool(words),
        "in the grammar, and announced": bool(words) and solution.new_rule,
        "right formula": bool(words and said) and all(re.search(pattern, s) for s in said),
        "forecast": f"{low:.4f} to {high:.4f}, truly {marked.win_probability:.4f}",
        "gap": 100 * marked.gap,
        "width": 100 * (high - low) if answer["fits"] else np.nan,
        "processor seconds": seconds,
        **losses(models, world, generate(duels=2000, variant=world, seed=10**6)),
        "said": " ".join(said),
    }
    print(row, file=sys.stderr, flush=True)
    return row


if __name__ == "__main__":
    first, count, duels = map(int, [*sys.argv[1:], 20_000][:3])
    drawn = itertools.islice(logs(first, duels), count)
    table = pd.DataFrame(Parallel(n_jobs=-1)(delayed(mark)(*world) for world in drawn))
    print(table.to_csv(index=False))
    print(table.select_dtypes(bool).sum().to_string())
    print(table.select_dtypes(float).agg(["mean", "sem", "median", "max"]).T.round(4).to_string())
