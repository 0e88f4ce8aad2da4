from dataclasses import replace

import pytest

from manasci.duel import CustomDamage
from manasci.puzzle import PUBLISHED, generate
from tests.workspaces import MARKER

BEST = ("score", "fireball", "vambrace", "wailing", "--json")


@pytest.fixture(autouse=True)
def away_from_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_score(cli):
    marked = cli("score", "fireball", "LAVA", "Vaporous Vambrace of Verditius", "--json").json
    assert marked["win_probability"] == pytest.approx(0.801283, abs=1e-6)
    assert (marked["rank"], marked["gap"]) == (5, pytest.approx(0.033472, abs=1e-6))


def test_top_and_leaderboard(cli):
    out = cli("score", "--top", 2, "--leaderboard").out
    assert "82.78%" in out and "81.52%" not in out
    assert "Yonge" in out and "55.4%" in out and "55.14%" in out


def test_another_rival_and_day(cli):
    marked = cli("score", "mud,lava", "--rival", "lava, mud", "--mana", "Fire=30", "--json").json
    assert marked["win_probability"] == pytest.approx(0.5)
    assert (marked["mana"]["fire"], marked["mana"]["dark"]) == (30, 11)


def test_nobody_wins(cli):
    assert "Nobody wins" in cli("score", "solar", "--rival", "lava").out


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "Name one to three"),
        (["firebal1"], "Did you mean Flying Fireball"),
        (["mud", "--mana", "fire"], "name=number"),
        (["mud", "--mana", "fire=nan"], "from 0"),
        (["mud", "--mana", "fire=1,FIRE=2"], "twice"),
        (["mud", "--mana", "fire=90"], "over the total"),
        (["mud", "--truth", "nowhere.json"], "nowhere.json"),
        (["--leaderboard", "--rival", "mud"], "published duel"),
    ],
)
def test_bad_input(cli, args, message):
    run = cli("score", *args)
    assert (run.status, run.out) == (2, "") and message in run.err


def test_a_variant_is_marked_by_its_truth_file(cli, tmp_path):
    assert cli("generate", "--out", tmp_path, "--variant", 3, "--duels", 20).status == 0
    assert cli("generate", "--out", tmp_path, "--duels", 20).status == 2
    truth = ["--truth", tmp_path / "spoilers/truth.json", "--json"]
    best = cli("score", "--top", 1, *truth).json["top"][0]
    assert cli("score", *best["spells"], *truth).json["rank"] == 1
    assert cli("score", "Flying Fireball", *truth).status == 2


@pytest.mark.slow
def test_check_says_when_a_log_is_too_short(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = cli("generate", "--check", "--duels", 150, "--json").json
    assert not found["solvable"] and found["obstacles"] and found["unsettled"]
    assert [pick["method"] for pick in found["picks"]] == [
        "naive",
        "logistic",
        "boosted",
        "mechanism",
    ]
    for pick in found["picks"]:
        assert pick["true"] == cli("score", *pick["spells"], "--json").json["win_probability"]
    assert not list(tmp_path.iterdir())
    assert "too few" in cli("generate", "--check", "--duels", 10).out


def test_a_twisted_log_is_marked_by_its_truth_file(cli, tmp_path):
    made = cli("generate", "--twist", "handicap", "--duels", 40, "--out", "twisted")
    assert "may not show in the residuals" in made.err
    twisted = cli("score", "--truth", "twisted/spoilers/truth.json", "--top", 1, "--json")
    plain = cli("score", "--top", 1, "--json")
    rates = [run.json["top"][0]["win_probability"] for run in (twisted, plain)]
    assert abs(rates[0] - rates[1]) > 0.05
    assert "Use base, critical" in cli("generate", "--twist", "odd", "--out", tmp_path).err


@pytest.mark.parametrize(
    "command", [["generate", "--duels", 5], ["study", "--sizes", "never read"]]
)
@pytest.mark.parametrize("place", ["a file/inside", "x" * 300])
def test_an_unwritable_place_is_refused(cli, tmp_path, command, place):
    (tmp_path / "a file").touch()
    run = cli(*command, "--out", tmp_path / place)
    assert run.status == 2 and "Cannot write" in run.err


@pytest.mark.parametrize(
    ("is_workspace", "where"),
    [(True, "."), (True, "notebooks/deep"), (False, "."), (False, "data/spoilers")],
)
def test_score_uses_the_truth_of_the_data_here(cli, tmp_path, monkeypatch, is_workspace, where):
    if is_workspace:
        (tmp_path / MARKER).write_text('{"format": 1}')
    cli("generate", "--twist", "handicap", "--duels", 40)
    (tmp_path / where).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(tmp_path / where)
    run = cli(*BEST)
    assert run.json["win_probability"] == pytest.approx(0.483, abs=0.001)
    assert run.json["truth"] in run.err
    assert cli("score", "--leaderboard").status == 2


@pytest.mark.parametrize("puzzle", [("--twist", "critical"), ("--variant", 3)])
def test_score_stops_in_a_students_workspace_with_another_puzzle(cli, tmp_path, puzzle):
    (tmp_path / MARKER).write_text('{"format": 1, "student": true}')
    cli("generate", "--duels", 500, "--seed", 5)
    assert cli(*BEST).json["win_probability"] == pytest.approx(0.835, abs=0.001)
    assert "--out" in cli("generate", "--duels", 100, "--twist", "base", "--force").err
    cli("generate", "--duels", 1000, *puzzle, "--force")
    run = cli(*BEST)
    assert (run.status, run.out) == (2, "") and "not from the published puzzle" in run.err


def test_score_stops_in_a_homework_folder_inside_a_workspace(cli, tmp_path, monkeypatch):
    (tmp_path / MARKER).write_text('{"format": 1}')
    generate(tmp_path / "ada", duels=40, variant=3, spoilers=False)
    monkeypatch.chdir(tmp_path / "ada")
    assert "No truth file there" in cli("score", "--top", 1).err


def test_a_truth_that_is_left_from_other_data_is_not_used(cli, tmp_path):
    generate(tmp_path, duels=500, twist="handicap")
    generate(tmp_path, duels=500, force=True, spoilers=False)
    run = cli(*BEST)
    assert run.json["win_probability"] == pytest.approx(0.835, abs=0.001) and not run.err
    generate(tmp_path, duels=500, twist="larger", force=True, spoilers=False)
    assert cli(*BEST).status == 2


def with_damage(function):
    return replace(PUBLISHED, rules=replace(PUBLISHED.rules, damage=CustomDamage(function)))


def test_score_stops_beside_a_custom_rule_that_no_log_could_show(cli, tmp_path):
    generate(tmp_path, duels=40, twist="critical")  # Its truth file stays behind.
    world = with_damage(lambda attack_roll, defense_roll: min(attack_roll - defense_roll, 60))
    generate(tmp_path, duels=40, variant=world, spoilers=False, force=True)
    run = cli(*BEST)
    assert (run.status, run.out) == (2, "") and "made under other rules" in run.err


def test_score_stops_beside_a_custom_rule_that_only_the_winners_show(cli, tmp_path):
    world = with_damage(lambda attack_roll, defense_roll: min(attack_roll - defense_roll, 10))
    generate(tmp_path, duels=2000, spoilers=False)
    assert cli(*BEST).json["win_probability"] == pytest.approx(0.835, abs=0.001)
    generate(duels=2000, variant=world).to_csv(tmp_path / "duels.csv", index=False)
    run = cli(*BEST)
    assert (run.status, run.out) == (2, "") and "winners follow other rules" in run.err
