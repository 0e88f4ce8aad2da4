import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy.stats import norm

from manasci import InputError, puzzle
from manasci.classroom import grade, hand_in
from manasci.classroom._homework._marking.scores import excess_log_loss, interval_score


@pytest.fixture
def send(perfect, tmp_path):
    def write(student, name, **changes):
        return hand_in(**(perfect[student] | changes), out=tmp_path / "download" / name)

    return write


@pytest.fixture
def marks(homework, tmp_path):
    return lambda *out: grade(tmp_path / "download", *out, key=homework)


@pytest.mark.parametrize(
    "names",
    [
        ["sorenlucja_901_71_hand-in.json", "reedada_LATE_902_72_hand-in-1.json"],
        ["Łucja Søren_14_assignsubmission_file_/hand-in.json", "Ada Reed_15_file/hand-in.json"],
        [f"HW_{who}_attempt_2026-10-02-10-00-00_hand-in.json" for who in ("0011", "0012")],
        ["hand-in - Lucja Soren.json", "hand-in (1) - Ada Reed.json.txt"],
        ["anonymous_1.json", "a/b/anonymous_2.json"],
    ],
    ids=["canvas", "moodle", "blackboard", "google", "anonymous"],
)
def test_any_sites_names_and_their_zip(send, marks, homework, tmp_path, names):
    for student, name in enumerate(names):
        send(student, name)
    (tmp_path / "download" / "scenario.json").write_text("{}")
    (tmp_path / "download" / "._hand-in.json").write_bytes(b"\0")
    table = marks()
    assert table.query("mark == 100")["Student ID"].tolist() == ["0012", "0011"]
    assert table["status"].tolist() == ["marked"] * 2 + ["no answer"] * 3
    zipped = shutil.make_archive(tmp_path / "download", "zip", tmp_path / "download")
    pd.testing.assert_frame_equal(grade(zipped, key=homework), table)


def test_each_part_is_marked_exactly(send, marks, perfect, students, ranked, tmp_path):
    world, chances = students[0].world, perfect[0]["forecasts"]
    first, *others = world.book.spells
    flipped = replace(first, kind="attack" if first.kind == "defense" else "defense")
    fair = 2 * norm.isf(0.025) * students[0].task.standard_errors["health"]
    intervals = {
        "total": (world.total + 1000, world.total + 1001),
        "health": (world.rules.health - 3 * fair, world.rules.health + 3 * fair),
        "opposed": (world.rules.opposed,) * 2,
    }
    book = replace(world.book, spells=(flipped, *others))
    changes = {"book": book, "intervals": intervals, "forecasts": np.full(200, 0.5)}
    path = send(0, "hand-in.json", spells=ranked[0][5], win_probability=None, **changes)
    # The student's name for the hidden element does not matter.
    path.write_text(path.read_text().replace(f'"{world.hidden}"', '"mystery"'))

    row = marks(tmp_path / "grades").iloc[0]
    p = chances.clip(1e-6, 1 - 1e-6)
    loss = np.log(2) + np.mean(p * np.log(p) + (1 - p) * np.log(1 - p))
    parts = [row["score"], 100 * 14 / 15, (0 + 50 + 0 + 100 + 0) / 5, 100 / (1 + loss * 500 / 150)]
    assert row["forecast_loss"] == pytest.approx(loss)
    assert row[["spellbook", "intervals", "forecasts"]].tolist() == pytest.approx(
        parts[1:], abs=0.01
    )
    assert row["mark"] == pytest.approx(np.dot(parts, [0.3, 0.15, 0.2, 0.35]), abs=0.01)
    assert row["check"] and "interval for shared" in row["note"]

    html = (tmp_path / "grades" / "feedback" / f"{students[0].folder}.html").read_bytes()
    page = BeautifulSoup(html, "html.parser")
    assert [row.th.text for row in page.select("#spellbook .wrong")] == [first.name]
    assert f"{world.total}" in page.select_one("#intervals .wrong").text
    assert len(page.select("circle")) == 200


def test_both_scores_are_proper():
    chances = np.linspace(0.05, 0.95, 19)
    for distorted in (0.9 * chances + 0.05, chances.round(), chances**1.1):
        assert excess_log_loss(chances, distorted) > excess_log_loss(chances, chances) == 0
    truths, halves = norm.ppf(np.linspace(0.0005, 0.9995, 1000)), [1, 1.7, 1.96, 2.2, 3]
    means = [np.mean([interval_score(-half, half, truth) for truth in truths]) for half in halves]
    assert halves[np.argmin(means)] == 1.96


def test_a_copy_of_anothers_file_marks_only_its_owner(send, marks):
    send(1, "reedada_1_1_hand-in.json")
    send(1, "sorenlucja_2_2_hand-in.json")
    rows = marks().set_index("Student ID")
    assert (rows.loc["0012", "mark"], rows.loc["0011", "reason"]) == (
        100,
        "another student's puzzle",
    )


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:200],
        lambda text: text.replace('"forecasts": [', '"forecasts": [NaN,'),
        lambda text: text.replace('"forecasts": [', '"forecasts": [0.5,'),
        lambda text: text.replace('"attack"', "[1]"),
        lambda text: text + " " * 200_000,
        lambda text: "[" * 100_000,
        lambda text: "print('This is never run.')",
    ],
)
def test_a_damaged_later_file_is_flagged_and_withdraws_the_earlier(send, marks, damage):
    send(0, "sorenlucja_1_1_hand-in.json")
    later = send(0, "sorenlucja_1_2_hand-in.json")
    later.write_text(damage(later.read_text()))
    reasons = marks().query("name == 'Łucja Søren'")["reason"].tolist()
    assert reasons[0].startswith("withdrawn") and reasons[1] == "unreadable file"


def test_a_damaged_file_under_no_name_is_traced_by_its_puzzle(send, marks):
    file = send(0, "submission-7.json")
    file.write_text(file.read_text()[:200])
    assert marks().query("name == 'Łucja Søren'")["reason"].tolist() == ["unreadable file"]


def test_a_students_own_zip_is_opened_and_a_lone_notebook_is_not_absence(send, marks, tmp_path):
    inner = send(1, "hand-in.json")
    with zipfile.ZipFile(inner.with_name("reedada_1_1_work.zip"), "w") as archive:
        archive.write(inner, "work/hand-in.json")
    inner.rename(inner.with_name("sorenlucja_2_2_homework.ipynb")).write_text("{}")
    rows = marks().set_index("Student ID")
    assert (rows.loc["0012", "mark"], rows.loc["0011", "reason"]) == (
        100,
        "no hand-in among the files",
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"spells": ["Typo", "a", "b"]}, "Not in your log"),
        ({"book": puzzle.PUBLISHED.book}, "another puzzle"),
        ({"forecasts": [0.5] * 199}, "Give 200 forecasts"),
        ({"forecasts": [50] * 200}, "not a percentage"),
        ({"forecasts": pd.Series([0.5] * 200)[::-1]}, "out of order"),
        ({"intervals": {"health": (2, 1)}}, "low end first"),
        ({"intervals": {"health": 100}}, "as fit.intervals"),
        ({"win_probability": (70, 80)}, "not in percentages"),
    ],
)
def test_the_student_hears_of_a_mistake_at_once(send, tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        send(0, "hand-in.json", **changes)
    assert not list(tmp_path.iterdir())


def test_only_ones_own_hand_in_is_replaced(send, cli, tmp_path):
    assert send(0, "hand-in.json") == send(0, "hand-in.json")
    with pytest.raises(InputError, match="not a hand-in for this puzzle"):
        send(1, "hand-in.json")
    assert "pass --key" in cli("grade", tmp_path / "download", "--out", tmp_path).err
