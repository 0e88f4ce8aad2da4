from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manasci import generate, solve
from manasci.analysis import fit_set_network, matchups, mechanism_model
from manasci.analysis._baselines.set_network import SetNetwork
from manasci.puzzle import PUBLISHED, score, twisted, variant
from manasci.records import Scenario


def untrained(world, seed):
    random = np.random.default_rng(seed)
    shapes = {"first": (8, 24), "bias": 24, "second": (24, 3)}
    weights = {name: random.normal(0, 0.5, shape) for name, shape in shapes.items()}
    return SetNetwork(world.book, world.total, weights)


def plain_log_odds(network, mana, a, b):
    """One duel, spell by spell. None stands for the lack of any spell of a kind."""
    book, weights = network.book, network.weights

    def numbers(spell, other):
        theirs = other.elements if other else ()
        groups = [[], [], []]
        for element in spell.elements if spell else ():
            group = 0 if element in theirs else 1 if book.opposite(element) in theirs else 2
            groups[group].append(6 * mana[element] / network.total)
        return [*map(sum, groups)], max(min(group) if len(group) > 1 else 0 for group in groups)

    def outputs(attack, defense):
        (ours, weaker), (theirs, their_weaker) = numbers(attack, defense), numbers(defense, attack)
        inputs = np.array([*ours, *theirs, weaker, their_weaker])
        return np.tanh(inputs @ weights["first"] + weights["bias"]) @ weights["second"]

    def strength(own, other):
        attacks = [s for s in map(book.find, own) if s.kind == "attack"] or [None]
        defenses = [s for s in map(book.find, other) if s.kind == "defense"] or [None]
        table = np.array([[outputs(x, y) for y in defenses] for x in attacks])
        worths = [np.average(np.exp(row[:, 0]), weights=np.exp(row[:, 1])) for row in table]
        return np.log(np.average(worths, weights=np.exp(table[:, :, 2].mean(axis=1))))

    return 3 * (strength(a, b) - strength(b, a))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.sampled_from([PUBLISHED, variant(3)]), st.integers(0, 99), st.data())
def test_any_loadouts_give_the_plain_references_odds(world, seed, data):
    loadout = st.lists(st.sampled_from(world.book.names), min_size=1, max_size=3, unique=True)
    rival, loadouts = data.draw(loadout), data.draw(st.lists(loadout, min_size=1, max_size=4))
    network = untrained(world, seed)
    rows = matchups(Scenario(world.scenario.mana, tuple(rival)), loadouts)
    odds = np.array([plain_log_odds(network, world.today, own, rival) for own in loadouts])
    assert network.model().predict(rows) == pytest.approx(1 / (1 + np.exp(-odds)), abs=1e-5)


def test_the_seats_and_the_charts_twelve_symmetries_change_nothing():
    book, model = PUBLISHED.book, untrained(PUBLISHED, 0).model()
    log = generate(duels=50, seed=1)
    log["dark"] = PUBLISHED.total - log[list(PUBLISHED.recorded)].sum(axis=1)
    chances, slots = model.predict(log), [*log.filter(like="_spell")]
    swapped = log.rename(columns=dict(zip(slots, slots[3:] + slots[:3], strict=True)))
    assert model.predict(swapped) == pytest.approx(1 - chances)

    spells, found = {frozenset(spell.elements): spell for spell in book.spells}, 0
    for new in (dict(zip(book.elements, o, strict=True)) for o in permutations(book.elements)):
        images = {s: spells.get(frozenset(map(new.get, s.elements))) for s in book.spells}
        if all(image and image.kind == spell.kind for spell, image in images.items()):
            names = {spell.name: image.name for spell, image in images.items()}
            renamed = log.rename(columns=new).assign(**{s: log[s].map(names) for s in slots})
            assert model.predict(renamed) == pytest.approx(chances, abs=1e-6)
            found += 1
    assert found == 12


@pytest.mark.slow
def test_it_reads_the_chart_and_finds_good_spells_in_a_world_with_other_names():
    world = variant(7)
    said = []
    model = fit_set_network(generate(duels=10_000, seed=3, variant=world), progress=said.append)
    assert said[-1] == "Training the set network on 10,000 duels"
    pick = model.win_rates(world.scenario, world.book.loadouts(mixed_only=True)).idxmax()
    assert score(pick, world).gap < 0.015
    fresh = generate(duels=500, seed=4, variant=world)
    true = mechanism_model(world.book, world.rules, world.total).predict(fresh)
    assert pd.Series(model.predict(fresh) - true).abs().mean() < 0.05


@pytest.mark.slow
def test_solve_puts_it_first_with_a_term_for_the_seat_when_one_side_has_more_health():
    world = twisted(PUBLISHED, "handicap")
    solution = solve(generate(duels=6000, seed=1, variant=world), world.scenario)
    opinion, text = solution.second_opinion, str(solution)
    assert opinion.model == "set network" and opinion.log_loss < opinion.mechanism_log_loss
    assert solution.to_dict()["recommendation"] == list(opinion.spells)
    assert text.index("The best guess is") < text.index("The closest mechanism's guess")
    true = score(opinion.spells, world)
    assert true.gap < 0.05 and abs(opinion.win_probability - true.win_probability) < 0.1
