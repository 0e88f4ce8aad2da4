"""No command replaces a file that it reads, however its output is spelled."""

import contextlib
import shutil
from pathlib import Path

import pandas as pd
import pytest

from manasci import InputError
from manasci.advice import Adviser, advise
from manasci.classroom import make_workspace
from manasci.records import read_games

GAMES = pd.DataFrame(
    [("Ant", "Bee", "Bee"), ("Bee", "Cat", "Cat"), ("Cat", "Ant", "Cat")] * 30,
    columns=["Red", "Blue", "Winner"],
)
WHEEL = "git+https://example.org/manasci"

# Each command's input, and its words, which the output completes.
COMMANDS = {
    "advise": ("in/log.csv", "advise in/log.csv --force --report"),
    "advise ~": ("in/log.csv", "advise ~/in/log.csv --force --report"),
    "options": ("in/next.csv", "advise in/log.csv --options in/next.csv --force --report"),
    "hasse": ("in/cards.svg", "cost hasse --cards in/cards.svg --force --out"),
    "study": (
        "in/500-1-naive.json",
        "study --sizes 500 --seeds 1 --methods naive --parts in --force --out",
    ),
    "export": ("notebooks/01-*.ipynb", f"export 1 --install {WHEEL} --force --out"),
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    root = make_workspace(tmp_path_factory.mktemp("inputs")).workspace.root
    (root / "in").mkdir()
    GAMES.to_csv(root / "in/log.csv", index=False)
    GAMES[["Red", "Blue"]].to_csv(root / "in/next.csv", index=False)
    (root / "in/cards.svg").write_text("name,mana_cost\nBolt,{R}\n", "utf-8")
    (root / "in/500-1-naive.json").write_text('{"refused": "Too short."}', "utf-8")
    return root


@pytest.fixture
def here(files, tmp_path, monkeypatch):
    root = shutil.copytree(files, tmp_path / "copy", ignore=shutil.ignore_patterns("data"))
    monkeypatch.chdir(root)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(root))
    return root


def respelled(path, how):
    if how in ("symlink_to", "hardlink_to", "linked folder"):
        other = Path("other", path.name)
        with contextlib.suppress(OSError):
            if how == "linked folder":
                other.parent.symlink_to(path.parent.absolute(), target_is_directory=True)
            else:
                other.parent.mkdir()
                getattr(other, how)(path.absolute())
        if not other.exists():  # Wine reports success, and makes no link.
            pytest.skip("Links cannot be made here.")
        return other
    return {"same": path, "absolute": path.absolute(), "detour": "new/.." / path}[how]


@pytest.mark.parametrize(
    "how", ["same", "absolute", "detour", "symlink_to", "hardlink_to", "linked folder"]
)
@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_replaces_its_input(cli, here, command, how):
    pattern, words = COMMANDS[command]
    (path,) = Path().glob(pattern)
    before, out = path.read_bytes(), respelled(path, how)
    run = cli(*words.split(), out.parent if command == "export" else out)
    assert (run.status, path.read_bytes()) == (2, before)
    assert run.err.startswith("Error:") and "is an input" in run.err


def test_advice_remembers_its_files(here, monkeypatch):
    GAMES.to_excel("log.xlsx", index=False)
    question = {"options": "in/next.csv"}
    answers = [
        advise("log.xlsx", repeats="separate", models="strength", **question),
        Adviser(read_games("log.xlsx", repeats="separate"), models="strength").advise(**question),
    ]
    monkeypatch.chdir("in")
    for advice in answers:
        for path in (here / "log.xlsx", here / "in/next.csv"):
            with pytest.raises(InputError, match="is an input"):
                advice.write_report(path, force=True)
        advice.write_report("log.xlsx", force=True)
