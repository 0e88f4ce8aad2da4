"""`generate --truth`, on truth files edited as an instructor would."""

import json
from pathlib import Path

import pytest

from manasci import InputError
from manasci.classroom import Workspace
from manasci.puzzle import FILES, PUBLISHED, generate, read_truth, truth_text, variant
from manasci.records import read_duels
from tests.workspaces import MARKER

STORED = Path(__file__).parents[1] / "released/stored"
MAKE = ("generate", "--truth", "ours.json", "--out", "data")
DAMAGE = '"rule": "difference"'


@pytest.fixture(autouse=True)
def away_from_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edit(changes, world=PUBLISHED, *, number=None, duels=200, seed=1):
    text = json.dumps(json.loads(truth_text(world, seed=seed, duels=duels, variant=number)))
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    Path("ours.json").write_text(text, encoding="utf-8")


def written():
    return json.loads(Path("data/spoilers/truth.json").read_bytes())


@pytest.mark.parametrize("number", [None, 0, 7])
@pytest.mark.parametrize("twist", [None, "base"])
def test_an_unedited_file_gives_the_same_bytes(cli, number, twist):
    generate("first", duels=60, seed=5, variant=number, twist=twist)
    assert cli("generate", "--truth", "first/spoilers/truth.json", "--out", "again").status == 0
    for name in FILES:
        assert Path("again", name).read_bytes() == Path("first", name).read_bytes()


def test_an_edited_variant_loses_its_number_and_options_override(cli):
    edit({'"coin"': '"a_first"'}, variant(7), number=7)
    assert cli(*MAKE, "--seed", 0, "--duels", 30, "--json").json["variant"] is None
    assert [written()[key] for key in ("variant", "seed", "duels")] == [None, 0, 30]
    assert written()["rules"]["order"] == "a_first"


@pytest.mark.parametrize(
    "name", ["Fire, Then Ice", 'The "Comet"', "Épée", "=1+1", "'Tis", "می\u200cسوزد"]
)
def test_names_read_back_and_score_uses_them(cli, name):
    edit({'"Flying Fireball"': json.dumps(name), '"water"': '"Écume"', '"air"': '"+Air"'})
    assert cli(*MAKE).status == 0
    text = Path("data/duels.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeffduel_id,day,fire,Écume,earth,'+Air,") and ",=" not in text
    assert name in set(read_duels("data/duels.csv")["a_spell_1"])
    marked = cli("score", f"{name},vambrace", "wailing", "--json").json
    assert (marked["spells"][0], marked["rank"]) == (name, 1)
    assert "Unknown spell" in cli("score", "Flying Fireball").err
    with pytest.raises(InputError, match="published puzzle"):
        Workspace(Path.cwd()).read_data()


def test_score_uses_another_rival_beside_the_courses_own_log(cli):
    edit({'"rival": ["Flying Fireball"': '"rival": ["Rainbow Rays"'}, duels=50_000, seed=2022)
    cli(*MAKE)
    assert cli("score", "--top", 1, "--json").json["rival"][0] == "Rainbow Rays"


def test_a_small_change_brings_a_warning_and_is_scored_by_its_truth(cli):
    edit({'"health": 100': '"health": 90'})
    assert "looks like the published" in cli(*MAKE).err
    assert cli("score", "--top", 1, "--json").json["truth"].endswith("truth.json")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({'"name": "Solar Shield"': '"name": "Aegis"'}, "In 'rival': Unknown spell 'Solar Shield'"),
        ({'["fire", "water"]': '["heat", "water"]'}, "spell 1 of 'spells': Unknown element 'fire'"),
        ({'"fire": 24': '"heat": 24'}, "In 'today': Unknown element 'heat'"),
        ({'"fire": 24': '"fire": 30'}, "which is 150. They add up to 156"),
        ({'"Lava Levee"': '"mud missiles"'}, "same name as the earlier 'Mud Missiles'"),
        ({'"Lava Levee"': '"\\ud800"'}, "not text"),
        ({'"Lava Levee"': '"N/A"'}, "The spell 'N/A' would be misread"),
        ({'"fire"': '"day"'}, "The element 'day' would be misread"),
        ({'"dark"': '"winner"'}, "The element 'winner' would be misread"),
        ({'"fire"': '"fire mana"'}, "The element 'fire mana' would be misread"),
        ({DAMAGE: '"rule": "fixed"'}, "In 'damage', whose rule is 'fixed': 'amount' is missing"),
        ({DAMAGE: '"rule": "fixed", "amount": 1', ": 100": ": 2000"}, "over 1,000 rounds"),
        ({DAMAGE: '"rule": "armour", "share": 1', '"shared": 0': '"shared": 10'}, "never end"),
        ({'"defense"': '"attack"'}, "needs an attack and a defense"),
        ({"[18, 18, 18]": "[18, 18]"}, "each of the 3 opposed pairs"),
        ({"[18, 18, 18]": "[9000, 9000, 9000]"}, "from 1 to 200"),
        ({": 0.5": ": -1"}, "'hidden_spell_weight' must be"),
        ({'"seed": 1': '"seed": -1'}, "'seed' must be 0 or more"),
        ({'"duels": 200': '"duels": 0'}, "'duels' must be from 1"),
    ],
)
def test_a_bad_edit_is_explained(cli, changes, message):
    edit(changes)
    run = cli(*MAKE)
    assert run.status == 2 and "ours.json" in run.err and message in run.err
    assert not Path("data").exists()


def test_a_few_duels_that_never_end_are_refused(cli):
    edit({DAMAGE: '"rule": "armour", "share": 0.5'}, duels=50_000)
    assert "some duels never end" in cli(*MAKE).err and not Path("data").exists()


def test_the_file_that_is_read_is_kept(cli):
    generate("data", duels=20)
    run = cli("generate", "--truth", "data/spoilers/truth.json", "--seed", 1, "--force")
    assert "is an input" in run.err and written()["seed"] == 2022


def test_what_does_not_go_with_a_truth_file(cli):
    edit({})
    assert "Drop --variant" in cli(*MAKE, "--variant", 0).err
    assert "Drop --variant" in cli(*MAKE, "--twist", "base").err
    Path(MARKER).write_text('{"format": 1, "student": true}', encoding="utf-8")
    assert "with --out" in cli(*MAKE[:3]).err


@pytest.mark.parametrize("key", ["homework/key/ada.json", "homework-0.2.0/key/Ada.json"])
def test_a_students_key_gives_only_its_world(cli, key):
    assert cli("generate", "--truth", STORED / key, "--out", "data").status == 0
    assert read_truth("data/spoilers/truth.json") == read_truth(STORED / key)
    assert set(written()) == set(json.loads((STORED / "truth-v1.json").read_bytes()))


@pytest.mark.slow
def test_check_marks_against_the_edited_world_and_writes_nothing(cli):
    edit({'"Flying Fireball"': '"Comet"', '"water"': '"Ice"'}, duels=10_000)
    found = cli(*MAKE[:3], "--check", "--json").json
    assert found["solvable"] and "Comet" in found["picks"][-1]["spells"]
    assert [path.name for path in Path().iterdir()] == ["ours.json"]
