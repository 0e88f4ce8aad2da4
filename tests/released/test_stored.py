"""Files that earlier releases stored still open, and a seed keeps its bytes.

The first release gave every checksum here, and wrote the files that have no version in their name.
"""

import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import manasci
from manasci import classroom, duel
from manasci.cli._homework import _print_marks
from manasci.puzzle import PUBLISHED, generate, read_truth, truth_text

STORED = Path(__file__).with_name("stored")
HOMEWORK = STORED / "homework"


def checksum(content):
    return hashlib.sha256(content).hexdigest()[:16]


def world_with(**changes):
    return replace(PUBLISHED, rules=replace(PUBLISHED.rules, **changes))


ARMOUR = world_with(
    damage=duel.Armour(0.4), health=60.5, attack_choice=duel.Best(), order="b_first"
)
FIXED = world_with(
    damage=duel.Fixed(9), shared=0.3, defense_choice=duel.Weighted(2.5), order="simultaneous"
)


@pytest.mark.parametrize(
    ("seed", "variant", "expected"),
    [
        (2022, None, "138bc822109925ef"),
        (1, 0, "63f2c9e80db0b7cf"),
        (2, 1, "79712512520ad63b"),
        (3, 12, "445a411f23609aee"),
        (2**100 + 1, 2**127 + 5, "82252938b56904ce"),
        (4, ARMOUR, "baf1a12d80b4f85e"),
        (5, FIXED, "9fc559232f49a7b8"),
    ],
)
def test_a_seed_keeps_its_files(tmp_path, seed, variant, expected):
    generate(tmp_path, duels=600, seed=seed, variant=variant)
    names = ("duels.csv", "scenario.json", "spoilers/truth.json")
    assert checksum(b"".join((tmp_path / name).read_bytes() for name in names)) == expected


def test_a_seed_keeps_its_log_under_custom_rules():
    world = world_with(
        damage=duel.CustomDamage(
            lambda attack_roll, defense_roll: (attack_roll - defense_roll) / 2
        ),
        attack_choice=duel.CustomChoice(lambda powers: powers + 5),
    )
    log = generate(duels=600, seed=6, variant=world)
    assert checksum(log.to_csv(lineterminator="\n").encode()) == "3471181289e7b3f6"


def test_a_seed_keeps_its_replay():
    spells, world = ["Fireball", "Mud", "Vambrace"], PUBLISHED
    story = duel.replay(spells, world.rival, world.today, world.book, world.rules, seed=1)
    assert checksum(str(story).encode()) == "2972395adbd0387a"


def test_a_truth_file_opens_and_is_written_as_it_was():
    path = STORED / "truth-v1.json"
    assert read_truth(path) == PUBLISHED
    assert (
        truth_text(PUBLISHED, seed=2022, duels=50_000, variant=None).encode() == path.read_bytes()
    )


def test_a_homework_log_and_scenario_open_whole():
    world = read_truth(HOMEWORK / "key/ada.json")
    assert manasci.read_scenario(HOMEWORK / "scenario.json") == world.scenario
    log, plain = manasci.read_duels(HOMEWORK / "duels.csv"), pd.read_csv(HOMEWORK / "duels.csv")
    assert log.to_dict("list") == plain.to_dict("list")


def test_a_homework_key_gives_the_same_grades(tmp_path):
    classroom.grade(HOMEWORK / "answers.csv", tmp_path, key=HOMEWORK)
    before, now = (pd.read_csv(folder / "grades.csv") for folder in (HOMEWORK, tmp_path))
    pd.testing.assert_frame_equal(now[before.columns], before)


def test_a_hand_in_from_the_second_release_gets_the_same_grades(tmp_path):
    stored = STORED / "homework-0.2.0"
    classroom.grade(stored / "submissions", tmp_path, key=stored)
    before, now = (pd.read_csv(folder / "grades.csv") for folder in (stored, tmp_path))
    pd.testing.assert_frame_equal(now[before.columns], before)


def test_a_key_from_the_third_release_still_holds_its_roster(tmp_path):
    stored = STORED / "homework-0.3.0"
    classroom.grade(stored / "submissions", tmp_path, key=stored, column="Duel homework (101)")
    for name in ("grades.csv", "gradebook.csv"):
        before, now = (pd.read_csv(folder / name) for folder in (stored, tmp_path))
        # The student's row alone: that release also wrote a row of "Points Possible".
        pd.testing.assert_series_equal(
            now[before.columns].iloc[-1], before.iloc[-1], check_names=False
        )


def test_marks_with_and_without_their_parts_print_in_one_table(capsys):
    """A class may mix keys of both releases, and the first release's have nothing but the pick."""
    parts = dict.fromkeys(["mark", "spellbook", "intervals", "forecasts"])
    old = {"place": 2, "name": "Old", "score": 12.0} | parts
    _print_marks([old, old | dict.fromkeys(parts, 87.0) | {"name": "New"}])
    printed = capsys.readouterr().out
    assert (printed.count("12.0"), printed.count("87.0")) == (2, 4)


def test_a_workspace_marker_opens(tmp_path):
    shutil.copy(STORED / "student-workspace.json", tmp_path / "manasci-workspace.json")
    assert classroom.find_workspace(tmp_path).student
