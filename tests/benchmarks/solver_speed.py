"""The solvers' speed, beside icepool's and the simulator's.

python tests/benchmarks/solver_speed.py [DUELS]
"""

import os
import sys
import time
from dataclasses import replace

import numpy as np
from icepool import Die, d

import manasci
from manasci import duel
from manasci.duel import race
from manasci.duel._solvers.plain import attack_options, defense_options
from manasci.puzzle import PUBLISHED

BOOK, RULES = PUBLISHED.book, PUBLISHED.rules
PEER_DUELS = 30
SIMULATED_ERROR = 0.001
# Between whole numbers, as a fit's trial values are.
FITTING = replace(RULES, health=101.3, shared=0.13, opposed=1.93, attack_choice=duel.Weighted(1.1))
SLOW = replace(
    RULES,
    health=150.4,
    shared=1.02,
    opposed=2.97,
    attack_choice=duel.Best(),
    defense_choice=duel.Best(),
)
CASES = {
    "published, 1e-10": (RULES, 1e-10),
    "in a fit, 1e-7": (FITTING, 1e-7),
    "slow world, 1e-7": (SLOW, 1e-7),
}


def icepool_damage(attacker, defender, mana):
    blows, weights = [], []
    for attack, power, _ in attack_options(BOOK.loadout(attacker), mana, BOOK, RULES):
        guards = [
            g for _, g, _ in defense_options(BOOK.loadout(defender), attack, mana, BOOK, RULES)
        ]
        blows.append(Die([(d(power) - d(g)).clip(0, RULES.health) for g in guards], times=guards))
        weights.append(power)
    return Die(blows, times=weights).simplify()


def icepool_win_probability(row):
    """The same sum as ours, stopped at the same accuracy, with icepool's dice doing the work."""
    mana = {element: int(row[element]) for element in BOOK.elements}
    a, b = row.filter(like="a_spell"), row.filter(like="b_spell")
    blows = icepool_damage(a, b, mana), icepool_damage(b, a, mana)
    dealt, before, wins = [Die([0]), Die([0])], [1.0, 1.0], 0.0
    while before[0] * before[1] > 1e-10:
        dealt = [(t + blow).clip(None, RULES.health) for t, blow in zip(dealt, blows, strict=True)]
        after = [float(total.probability("<", RULES.health)) for total in dealt]
        wins += (before[0] - after[0]) * (before[1] + after[1]) / 2
        before = after
    return wins


def timed(work, repeats=3):
    """The result, and the least wall and processor times."""
    times = []
    for _ in range(repeats):
        wall, processor = time.perf_counter(), time.process_time()
        result = work()
        times.append((time.perf_counter() - wall, time.process_time() - processor))
    return result, *np.min(times, axis=0)


def full_log(count):
    log = manasci.generate(duels=count, seed=1)
    return log.assign(dark=PUBLISHED.total - log[list(PUBLISHED.recorded)].sum(axis=1))


def time_cases(log):
    """For each case and number of threads, the wall and processor times. Layouts are included."""
    duels, times = duel.Duels.from_frame(log, BOOK), {}
    for threads in (1, 2):
        os.environ["OMP_NUM_THREADS"] = str(threads)
        for name, case in CASES.items():
            times[f"{name}, threads {threads}"] = timed(lambda c=case: race(duels[:], *c))[1:]
    return times


def compare_approximation(log):
    duels = duel.Duels.from_frame(log, BOOK)
    for name, (rules, _) in CASES.items():
        exact, _, slow = timed(lambda r=rules: race(duels, r, 1e-7).a_wins("coin"), 2)
        # Each call has new rules, so that nothing is remembered but the layout.
        trials = (replace(rules, shared=rules.shared + 1e-9 * n) for n in range(5))
        rough, _, quick = timed(
            lambda t=trials: duel.approximate_race(duels, next(t)).a_wins("coin"), 5
        )
        error = np.abs(rough - exact)
        print(
            f"approximate, {name.split(',')[0]}: {slow / quick:.0f} times cheaper than exact; "
            f"error {error.mean():.4f} on average and {error.max():.3f} at most"
        )


def compare_peers(log):
    exact, seconds, _ = timed(lambda: manasci.win_probabilities(log))
    ours = len(log) / seconds
    print(f"manasci.win_probabilities: {ours:,.0f} duels a second")

    sample = log.sample(PEER_DUELS, random_state=0)
    peer, seconds, _ = timed(lambda: sample.apply(icepool_win_probability, axis=1), 1)
    rate = PEER_DUELS / seconds
    print(f"icepool: {rate:.2f} a second; the exact solver is {ours / rate:,.0f} times as fast")
    print(f"largest difference between them: {np.abs(peer - exact[sample.index]).max():.1e}")

    duels = duel.Duels.from_frame(log, BOOK)
    _, seconds, _ = timed(lambda: duel.simulate(duels, RULES, seed=0))
    rate = len(log) / seconds / (np.mean(exact * (1 - exact)) / SIMULATED_ERROR**2)
    print(
        f"simulator at a standard error of {SIMULATED_ERROR}, scaled from "
        f"{len(log) / seconds:,.0f} fights a second: {rate:.2g} a second; "
        f"the exact solver is {ours / rate:,.0f} times as fast"
    )


if __name__ == "__main__":
    log = full_log(int(sys.argv[1]) if sys.argv[1:] else 50_000)
    for name, (wall, _) in time_cases(log).items():
        print(f"{name}: {len(log) / wall:,.0f} duels a second")
    compare_approximation(log)
    compare_peers(log)
