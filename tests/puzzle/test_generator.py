import hashlib
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import manasci
from manasci import InputError, duel
from manasci.puzzle import PUBLISHED, generate, ranking, read_truth, truth_text, variant
from manasci.records import A_SLOTS, B_SLOTS


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    generate(folder)
    return folder


@pytest.fixture(scope="module")
def log(folder):
    log = pd.read_csv(folder / "duels.csv")
    return log.assign(dark=150 - log[list(PUBLISHED.recorded)].sum(axis=1))


def checksum(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def test_a_class_shares_one_dataset(folder):
    assert checksum(folder / "duels.csv") == "b1e6baa5b56ec722"


def test_a_variant_is_the_same_everywhere(tmp_path):
    generate(tmp_path, duels=500, variant=7)
    assert checksum(tmp_path / "duels.csv") == "3a0a0e05eb6fa009"


def test_layout(folder, log):
    recorded = ["fire", "water", "earth", "air", "light"]
    assert list(log.columns[:-1]) == ["duel_id", "day", *recorded, *A_SLOTS, *B_SLOTS, "winner"]
    assert len(log) == 50_000 and set(log["day"].value_counts()) == {20}
    assert json.loads((folder / "scenario.json").read_text(encoding="utf-8")) == {
        "mana": {"fire": 24, "water": 39, "earth": 26, "air": 26, "light": 18},
        "rival": ["Flying Fireball", "Mud Missiles", "Solar Shield"],
    }


def test_mana_process(log):
    mana = log[list(PUBLISHED.book.elements)]
    assert mana.min(axis=None) >= 3
    for pair in PUBLISHED.book.opposed:
        assert mana.corr().loc[pair] == pytest.approx(-0.6, abs=0.05)


def test_loadouts(log):
    is_attack = log[A_SLOTS].isin(PUBLISHED.book.attacks)
    assert set(is_attack.sum(axis=1)) == {1, 2}
    assert list(is_attack.mean()) == pytest.approx([0.5] * 3, abs=0.01)
    counts = log[A_SLOTS + B_SLOTS].stack().value_counts()
    assert 0.5 < counts["Balefire Blast"] / counts["Flying Fireball"] < 0.56


def test_winners_follow_the_exact_odds(log):
    chance = manasci.win_probabilities(log)
    residual = (log["winner"] == "A") - chance
    for weight in (np.ones(len(log)), chance - 0.5):
        assert abs(residual @ weight) < 3.5 * np.sqrt(chance * (1 - chance) @ weight**2)


@pytest.mark.parametrize("name", ["duels.csv", "scenario.json", "spoilers/truth.json"])
def test_no_file_is_replaced_without_force(tmp_path, name):
    mine = tmp_path / name
    mine.parent.mkdir(exist_ok=True)
    mine.write_bytes(b"mine")
    with pytest.raises(InputError, match="--force"):
        generate(tmp_path, duels=5)
    assert [path.read_bytes() for path in tmp_path.rglob("*.*")] == [b"mine"]
    generate(tmp_path, duels=5, force=True)
    assert mine.read_bytes() != b"mine"


@pytest.mark.parametrize("bad", [{"duels": 0}, {"duels": 10**9}, {"seed": -1}, {"variant": -1}])
def test_bad_requests_are_refused(bad):
    with pytest.raises(InputError):
        generate(**bad)


@settings(max_examples=5)
@given(st.integers(0, 2**128))
@pytest.mark.slow
def test_a_variant_is_worth_solving_and_survives_its_truth_file(tmp_path_factory, number):
    world, folder = variant(number), tmp_path_factory.mktemp("variant")
    log = generate(folder, duels=40, variant=number)
    assert read_truth(folder / "spoilers/truth.json") == world
    assert world.hidden not in log and sum(world.today.values()) == world.total
    rates = ranking(world)["win_probability"]
    assert 0.55 <= rates[0] <= 0.95 and rates[5] <= rates[0] - 0.01


@pytest.mark.parametrize("damage", [duel.Fixed(9), duel.Armour(0.25), duel.WholeRoll()])
def test_every_built_in_rule_survives_a_truth_file(tmp_path, damage):
    rules = replace(PUBLISHED.rules, damage=damage, defense_choice=duel.Best(), order="b_first")
    world, path = replace(PUBLISHED, rules=rules), tmp_path / "truth.json"
    path.write_text(truth_text(world, seed=1, duels=1, variant=None), encoding="utf-16")
    assert read_truth(path) == world


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, "Upgrade"),
        ({"format_version": "1"}, "a whole number"),
        ({"total": 151}, "add up"),
        ({"hidden": "ice"}, "Unknown element"),
        ({"rules": {}}, "missing"),
        ({"spells": [1, 2, 3]}, "'spells' holds 1"),
        ({"rival": ["Nothing"]}, "Unknown spell"),
        ({"opposed": [["fire"]]}, "pair"),
    ],
)
def test_a_damaged_truth_file_is_explained(folder, tmp_path, change, message):
    truth = json.loads((folder / "spoilers/truth.json").read_text(encoding="utf-8"))
    (tmp_path / "t.json").write_text(json.dumps(truth | change), encoding="utf-8")
    with pytest.raises(InputError, match=rf"t\.json.*{message}"):
        read_truth(tmp_path / "t.json")


@pytest.mark.parametrize("puzzle", [{"variant": 3}, {"twist": "larger"}])
def test_leaving_out_the_truth_changes_no_other_file(puzzle, tmp_path):
    for spoilers in (True, False):
        generate(tmp_path / str(spoilers), duels=40, spoilers=spoilers, **puzzle)
    for name in ("duels.csv", "scenario.json"):
        assert (tmp_path / "True" / name).read_bytes() == (tmp_path / "False" / name).read_bytes()
