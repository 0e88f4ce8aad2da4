import json
from dataclasses import replace

import numpy as np
import pytest

from manasci import InputError, duel, solve
from manasci.analysis import find_spells, guess_spellbooks
from manasci.puzzle import PUBLISHED, generate, score
from manasci.records import A_SLOTS, B_SLOTS, Scenario
from manasci.study import mistakes

SLOTS = A_SLOTS + B_SLOTS
# Opposites are no more correlated here than any other two elements, and Earth is the hidden one.
WORLD = replace(
    PUBLISHED,
    rules=replace(PUBLISHED.rules, health=30, opposed=3, shared=0.25),
    process=replace(PUBLISHED.process, pairs=(6, 6, 6), splits=((3, 3),) * 3),
    total=96,
    hidden="earth",
    recorded=("fire", "water", "dark", "air", "light"),
    strengths=(15, 25, 11, 17, 12),
)


@pytest.fixture(scope="module")
def log():
    return generate(duels=6000, variant=WORLD)


@pytest.mark.slow
def test_an_unfamiliar_world_is_solved_the_same_under_any_names(log, cli, tmp_path):
    solution = solve(log, WORLD.scenario)
    answer = solution.to_dict()
    assert mistakes(solution, WORLD) == () and answer["fits"]
    assert answer["hidden"]["opposes"] == "air"
    assert answer["hidden"]["total"] == pytest.approx(96, abs=1)
    assert answer["hidden"]["today"] == answer["hidden"]["total"] - 80
    assert answer["rules"]["choice"] == "weighted"
    true_rate = score(solution.recommendation, WORLD).win_probability
    assert answer["win_probability"] == pytest.approx(true_rate, abs=0.03)
    assert str(solution).startswith(f"Bring {', '.join(solution.recommendation)}.")
    assert mistakes(solution, replace(WORLD, hidden="earth", rival=("Rainbow Rays", "Lava Levee")))

    # Every name goes to something else, so that reading meaning into one would mislead.
    spells = dict(zip(WORLD.book.names, reversed(WORLD.book.names), strict=True))
    elements = dict(zip(WORLD.recorded, ["éther", "light", "fire", "ice", "water"], strict=True))
    renamed = log.replace(spells).rename(columns=elements).drop(columns=["duel_id", "day"])
    renamed.sample(frac=1, axis=1, random_state=0).to_csv(tmp_path / "log.csv", index=False)
    today = {
        "mana": {elements[name]: value for name, value in WORLD.scenario.mana.items()},
        "rival": [spells[name] for name in WORLD.rival],
    }
    (tmp_path / "today.json").write_text(json.dumps(today), encoding="utf-8")
    again = cli("solve", tmp_path / "log.csv", "--scenario", tmp_path / "today.json", "--json").json

    assert set(again["recommendation"]) == {spells[name] for name in answer["recommendation"]}
    assert again["win_probability"] == pytest.approx(answer["win_probability"], abs=1e-4)
    assert again["hidden"]["opposes"] == elements["air"]
    for name, spell in answer["spells"].items():
        twin = again["spells"][spells[name]]
        assert twin["kind"] == spell["kind"]
        assert set(twin["elements"]) == {elements.get(e, e) for e in spell["elements"]}
    for name, value in answer["rules"].items():
        same = value if isinstance(value, str) else pytest.approx(value, rel=1e-3)
        assert again["rules"][name] == same


@pytest.mark.slow
def test_a_world_outside_the_labs_hypotheses_gets_the_warning(log):
    """Here a mage with two attacks often casts both, and wins."""
    a, b = (log[slots].isin(WORLD.book.attacks).sum(axis=1) for slots in (A_SLOTS, B_SLOTS))
    doubled = (a != b) & (np.random.default_rng(0).random(len(log)) < 0.3)
    strange = log.assign(winner=log["winner"].mask(doubled, np.where(a > b, "A", "B")))
    solution = solve(strange, WORLD.scenario)
    assert not solution.to_dict()["fits"]
    assert "WARNING: No candidate fits" in str(solution)


def test_a_short_log_says_what_it_could_not_settle(log):
    solution = solve(log[:120], WORLD.scenario)
    assert "120 duels could not settle" in solution.warnings[-1]
    assert any("elements of" in doubt for doubt in solution.unsettled)
    assert len(solution.to_dict()["runners_up"]) > 3


def test_a_short_log_does_not_trap_the_search_with_the_kinds_swapped():
    log = generate(duels=300, seed=6)
    assert set(find_spells(log).attacks) == set(PUBLISHED.book.attacks)


def test_pooling_reads_the_elements_from_a_short_log(log):
    pooled = guess_spellbooks(log[:1500])[-1]  # The pooled guess is the last.
    for spell in WORLD.book.spells:
        found = {"earth" if e == "hidden" else e for e in pooled.find(spell.name).elements}
        assert found == set(spell.elements)


def test_a_few_blank_slots_do_not_hide_the_kinds(log):
    gappy = log[:1400].copy()
    gappy.loc[::7, "a_spell_3"] = None
    assert set(find_spells(gappy).attacks) == set(WORLD.book.attacks)


def test_kinds_are_found_when_mages_bring_any_three_spells(log):
    random, names = np.random.default_rng(1), np.array(WORLD.book.names)
    free = log[:3200].assign(earth=96 - log[list(WORLD.recorded)].sum(axis=1))
    for slots in (A_SLOTS, B_SLOTS):
        free[slots] = names[random.random((len(free), 12)).argsort()[:, :3]]
    free["winner"] = duel.simulate(duel.Duels.from_frame(free, WORLD.book), WORLD.rules, seed=1)
    book = find_spells(free.query("winner != 'nobody'").drop(columns="earth"), hidden="earth")
    assert set(book.attacks) == set(WORLD.book.attacks)
    assert all(set(s.elements) == set(book.find(s.name).elements) for s in WORLD.book.spells)


def shuffled_spells(log):
    order = np.random.default_rng(0).random((len(log), 12)).argsort()[:, :6]
    return log.assign(**dict(zip(SLOTS, np.array(WORLD.book.names)[order].T, strict=True)))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda log: log[:20], "too few"),
        (lambda log: log.drop(columns="fire"), "has 4 numeric columns"),
        (lambda log: log.assign(winner="A"), "wins every duel"),
        (lambda log: log.assign(winner=log["winner"].to_numpy()[::-1]), "does not depend"),
        (lambda log: log.assign(fire=7), "fire never changes"),
        (lambda log: log.assign(fire=200 - log[list(WORLD.recorded[1:])].sum(axis=1)), "same sum"),
        (
            lambda log: log.assign(a_spell_1=["Typo", *log["a_spell_1"][1:]]),
            "'Typo', may be a miss",
        ),
        (lambda log: log.assign(earth=96 - log[list(WORLD.recorded)].sum(axis=1)), "Drop any one"),
        (shuffled_spells, "do not split"),
    ],
)
def test_another_kind_of_log_is_refused(log, spoil, message):
    with pytest.raises(InputError, match=message):
        solve(spoil(log), WORLD.scenario)


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (PUBLISHED.scenario, "it gives fire, water, earth"),
        (Scenario(WORLD.scenario.mana, ("Ice Spike",)), "'Ice Spike' is not one of its spells"),
        (Scenario(WORLD.scenario.mana, WORLD.book.names[:4]), "one to three"),
        (Scenario(WORLD.scenario.mana | {"fire": 400}, WORLD.rival), "adds up to 465"),
    ],
)
def test_a_scenario_for_another_log_is_refused(log, scenario, message):
    with pytest.raises(InputError, match=message):
        solve(log[:1000], scenario)


@pytest.mark.slow
def test_the_course_log_is_solved_by_the_documented_commands(cli, tmp_path):
    assert cli("generate", "--out", tmp_path).status == 0
    run = cli("solve", tmp_path / "duels.csv", "--scenario", tmp_path / "scenario.json", "--json")
    assert run.status == 0 and not run.json["warnings"]
    assert score(run.json["recommendation"]).rank == 1
