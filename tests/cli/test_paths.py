"""Paths that start with `~`, and files that are open in another program."""

import os
from pathlib import Path

import pytest

import manasci
from manasci.classroom import assign, export_notebooks, grade

SPELLS = "Flying Fireball, Vaporous Vambrace, Wall of Wailing Winds"
WHEEL = "manasci-0.4.0-py3-none-any.whl"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home folder with a roster and answers. Nothing may appear in the working folder."""
    home, work = tmp_path / "home", tmp_path / "work"
    for folder in (home, work):
        folder.mkdir()
    (home / "roster.csv").write_text("name\nIda Marsh\n")
    (home / "answers.csv").write_text(f'name,spells\nIda Marsh,"{SPELLS}"\n')
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    monkeypatch.chdir(work)
    yield home
    assert not list(work.iterdir())


def test_commands_expand_the_home_folder(cli, home):
    for words, made in {
        "init ~/class": "class/notebooks",
        "generate --duels 300 --out=~/data": "data/duels.csv",
        "score --top 1 --truth ~/data/spoilers/truth.json": "data",
        "assign ~/roster.csv --duels 2000 --out=~/homework": "homework/key",
        "grade ~/answers.csv --key ~/homework --roster ~/roster.csv --out ~/marks": "marks",
        f"export --homework ~/homework --install ~/{WHEEL} --out ~/hosted": "hosted",
        "study --sizes 200 --seeds 1 --methods naive --parts ~/parts --out ~/s.csv": "parts",
        "cost hasse W 1W --out ~/order.svg": "order.svg",
    }.items():
        run = cli(*words.split())
        assert run.status == 0 and (home / made).exists(), (words, run.err)
    assert "~" not in next(home.glob("hosted/*")).read_text("utf-8").partition(WHEEL)[0]


def test_python_calls_expand_it_too(home):
    manasci.generate("~/data", duels=300)
    assign("~/roster.csv", "~/homework", duels=2000)
    grade("~/answers.csv", "~/marks", key="~/homework")
    export_notebooks("~/hosted", "git+https://example.org/manasci", homework="~/homework")
    assert {"data", "homework", "marks", "hosted"} < {path.name for path in home.iterdir()}


def hold(monkeypatch, name, *methods):
    """Make one file fail as it does on Windows while Excel has it open."""
    for method in methods:
        real = getattr(Path, method)

        def refuse(path, *args, real=real, **options):
            if path.name == name:
                raise PermissionError(13, "Access is denied", str(path))
            return real(path, *args, **options)

        monkeypatch.setattr(Path, method, refuse)


@pytest.mark.parametrize(
    "words", ["assign ~/roster.csv --out o", "advise ~/roster.csv --against A"]
)
def test_an_open_input_says_what_to_close(cli, home, monkeypatch, words):
    hold(monkeypatch, "roster.csv", "open")
    run = cli(*words.split())
    assert run.status == 2 and "roster.csv is open in another program" in run.err


@pytest.mark.parametrize("name", ["grades.csv", "gradebook.csv", "leaderboard.html"])
def test_an_open_output_says_what_to_close_before_any_file_changes(cli, home, monkeypatch, name):
    def contents():
        return {path: path.read_bytes() for path in home.glob("marks/**/*.*")}

    words = ["grade", "~/answers.csv", "--roster", "~/roster.csv", "--out", "~/marks", "--force"]
    assert cli(*words).status == 0
    before = contents()
    (home / "answers.csv").write_text(
        f'name,spells\nIda Marsh,"{SPELLS}"\n'.replace("Flying Fireball", "Mud Missiles")
    )
    with (home / "marks" / name).open("rb"):
        if os.name != "nt":  # There, the open file itself is the lock.
            hold(monkeypatch, name, "rename")
        run = cli(*words)
    assert run.status == 2 and f"{name} is open in another program" in run.err
    assert contents() == before
