import csv
from functools import cache
from itertools import cycle

import pandas as pd
import pytest

from manasci import duel, puzzle
from manasci.classroom import assign
from manasci.classroom._homework._students.key import read_key

ROSTER = [
    ["name", "email", "Student ID"],
    ["Łucja Søren", "ls@example.org", "0011"],
    ["Ada Reed", "ar1@example.org", "0012"],
    ["Ada Reed", "ar2@example.org", "0013"],
    ["<b>Bold</b>", "bb@example.org", "0014"],
    ["=1+1", "sum@example.org", "0015"],
]


def _write_sheet(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


@pytest.fixture(scope="session")
def write_sheet():
    return _write_sheet


@pytest.fixture(scope="session")
def screened():
    """`screened_world`, remembered, as each world takes about a second to find."""
    return cache(puzzle.screened_world)


@pytest.fixture
def quick_worlds(monkeypatch, screened):
    """Have `assign` deal worlds that were found already. Returns the twists that it asked for."""
    seeds, asked = cycle([0, 2]), []

    def deal(secret, twist):
        asked.append(twist)
        return screened(next(seeds))

    monkeypatch.setattr(puzzle, "screened_world", deal)
    return asked


@pytest.fixture(scope="session")
def homework(tmp_path_factory, screened):
    home, seeds = tmp_path_factory.mktemp("class é"), iter([0, 2, 3, 4, 5])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(puzzle, "screened_world", lambda secret, twist: screened(next(seeds)))
        assign(_write_sheet(home / "roster.csv", ROSTER), home / "out", duels=500)
    return home / "out"


@pytest.fixture(scope="session")
def students(homework):
    """The class, in the roster's order."""
    return sorted(read_key(homework), key=lambda student: student.ids["Student ID"])


@pytest.fixture(scope="session")
def ranked(students):
    """Each student's loadouts, best first."""
    return [puzzle.ranking(student.world)["spells"].tolist() for student in students]


@pytest.fixture(scope="session")
def perfect(homework, students, ranked):
    """For each student, the arguments of a hand-in that is right in every part."""
    answers = []
    for student, loadouts in zip(students, ranked, strict=True):
        world, folder = student.world, homework / "students" / student.folder
        unseen = pd.read_csv(folder / "unseen.csv")
        unseen[world.hidden] = world.total - unseen[list(world.recorded)].sum(axis=1)
        truths = {name: getattr(world.rules, name) for name in ("health", "shared", "opposed")}
        truths["total"] = world.total
        rate = puzzle.score(loadouts[0], world).win_probability
        duels = duel.Duels.from_frame(unseen, world.book)
        answers.append(
            {
                "folder": folder,
                "spells": loadouts[0],
                "book": world.book,
                "intervals": {name: (truth, truth) for name, truth in truths.items()},
                "win_probability": (rate - 1e-6, rate + 1e-6),
                "forecasts": duel.win_probabilities(duels, world.rules),
            }
        )
    return answers
