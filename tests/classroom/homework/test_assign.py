import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest

from manasci import InputError, puzzle
from manasci.classroom import assign, grade, has_tag, lesson_data
from manasci.classroom._course.data import homework_data_cell
from manasci.classroom._course.lessons import writing_cell
from manasci.classroom._homework._setting.assign import TWISTS

NAMES = ["Student 01", "../key"]


def write_roster(folder, names):
    (folder / "roster.csv").write_text("\n".join(["name", *names]), encoding="utf-8")
    return folder / "roster.csv"


def contents(folder):
    return {p.relative_to(folder): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def test_a_students_folder_holds_their_puzzle_and_no_secret(homework, students):
    assert {path.name for path in homework.iterdir()} == {"instructor", "key", "students"}
    handouts = set()
    for student in students:
        key = json.loads((homework / "key" / f"{student.folder}.json").read_bytes())
        given = contents(homework / "students" / student.folder)
        again = puzzle.puzzle_files(student.world, duels=500, unseen=200, seed=key["seed"])
        data = {name: given.pop(Path(name)) for name in again}
        assert data == {name: text.encode() for name, text in again.items()}
        assert key["seed"] > 2**80 and b"winner" not in data["unseen.csv"]
        notebook = json.loads(given.pop(Path("homework.ipynb")))
        notebook["cells"].remove(homework_data_cell(data))
        handouts.add((json.dumps(notebook), *given.items()))
    # Apart from those three files and the notebook's copy of them, all have the same bytes.
    assert len(handouts) == 1


def test_the_same_roster_gets_new_puzzles_each_time(tmp_path):
    roster = write_roster(tmp_path, NAMES[:1])
    first, second = (assign(roster, tmp_path / out, duels=20)[NAMES[0]] for out in "ab")
    assert (first / "scenario.json").read_bytes() != (second / "scenario.json").read_bytes()


def test_the_notebook_runs_alone_and_writes_a_hand_in(
    homework, students, ranked, tmp_path, monkeypatch, capsys
):
    notebook = nbformat.read(homework / "students" / students[0].folder / "homework.ipynb", 4)
    nbformat.validate(notebook)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("manasci.classroom._course.data._homework_is_open", False)
    cells, names = [cell for cell in notebook.cells if cell.cell_type == "code"], {}
    for cell in cells:
        exec(cell.source, names)
    assert capsys.readouterr().out.endswith("Put three different spells in my_spells.\n")
    assert (len(names["duels"]), len(names["unseen"])) == (500, 200)
    with pytest.raises(InputError, match="log of its own"):
        lesson_data()
    exec(cells[-1].source, names | {"my_spells": list(ranked[0][0])})
    assert "will score 0: the spellbook" in capsys.readouterr().out
    assert grade(tmp_path, key=homework).iloc[0][["name", "mark"]].tolist() == ["Łucja Søren", 30]


def test_each_question_has_a_writing_cell_that_the_solution_fills_in(homework):
    asked, worked = (
        [cell for cell in nbformat.read(path, 4).cells if has_tag(cell, "answer")]
        for path in (next(homework.rglob("homework.ipynb")), homework / "instructor/solution.ipynb")
    )
    assert len(asked) == 7
    for cell, answered in zip(asked, worked, strict=True):
        assert cell == writing_cell(cell.source.partition(" (")[0]) | {"id": cell.id}
        question, answer = answered.source.splitlines()
        assert question == cell.source.strip() and answer


def test_twists_are_dealt_evenly_and_the_notebook_says_so(tmp_path, quick_worlds, homework):
    names = [f"Student {number}" for number in range(len(TWISTS))]
    made = assign(write_roster(tmp_path, names), tmp_path, duels=20, twist=True)
    assert sorted(quick_worlds) == sorted(TWISTS)
    assign(write_roster(tmp_path, ["Late"]), tmp_path, duels=20, add=True)
    assert quick_worlds[-1] in TWISTS
    warning = b"One rule of your land is not on"
    assert warning in (made[names[0]] / "homework.ipynb").read_bytes()
    assert warning not in next(homework.rglob("homework.ipynb")).read_bytes()


@pytest.mark.usefixtures("quick_worlds")
def test_a_second_assign_changes_nothing_unless_asked_to_add(homework, tmp_path, cli, write_sheet):
    out = shutil.copytree(homework, tmp_path / "out")
    rows = [
        ["Name", "Student ID"],
        ["Soren, Lucja", ""],
        ["Ada Reed-Lee", "12"],
        ["Ada Reed", "13"],
        ["Ada Reed", "99"],
        ["Total", ""],
    ]
    before, roster = contents(out), write_sheet(tmp_path / "roster.csv", rows)
    refused = cli("assign", roster, "--out", out, "--duels", 50)
    assert (refused.status, contents(out)) == (2, before)
    assert "--add" in refused.err

    added = cli("assign", roster, "--out", out, "--duels", 50, "--add", "--json").json
    assert [student["name"] for student in added["students"]] == ["Ada Reed (99)"]
    assert before.items() < contents(out).items()
    again = cli("assign", roster, "--out", out, "--add").out
    assert "Read the columns 'Name', 'Student ID'" in again
    assert "Left out row 6, 'Total'" in again and "Nothing was changed" in again


@pytest.mark.usefixtures("quick_worlds")
def test_a_guess_at_the_encoding_is_shown(tmp_path, cli):
    roster, out = tmp_path / "roster.csv", tmp_path / "out"
    roster.write_bytes("First name,Last name\nAnaïs,Roux\n".encode("cp1252"))
    assert "cp1252: 'Anaïs'" in cli("assign", roster, "--out", out, "--duels", 20).err
    assert (out / "key" / "Anaïs Roux.json").exists()


@pytest.mark.usefixtures("quick_worlds")
def test_abandoned_drafts_are_removed_and_nothing_else(tmp_path):
    for name in (".0000aaaa.tmp/key", ".1111bbbb.tmp/notes", ".2222cccc.tmp/key"):
        (tmp_path / name).mkdir(parents=True)
    for name in (".0000aaaa.tmp/key", ".1111bbbb.tmp/notes"):
        os.utime(tmp_path / name, (0, 0))
    assign(write_roster(tmp_path, NAMES[:1]), tmp_path, duels=20)
    assert sorted(path.name for path in tmp_path.glob(".*")) == [".1111bbbb.tmp", ".2222cccc.tmp"]


@pytest.mark.usefixtures("quick_worlds")
def test_an_interruption_leaves_nothing_behind(tmp_path):
    def interrupt(message):
        raise KeyboardInterrupt

    roster = write_roster(tmp_path, NAMES)
    with pytest.raises(KeyboardInterrupt):
        assign(roster, tmp_path / "new" / "out", duels=50, progress=interrupt)
    assert list(tmp_path.iterdir()) == [roster]


@pytest.mark.usefixtures("quick_worlds")
def test_a_failure_in_the_last_move_takes_back_the_first(tmp_path, monkeypatch):
    rename = Path.rename

    def locked(source, target):
        if source.name == "students":
            raise PermissionError(13, "Access is denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", locked)
    roster = write_roster(tmp_path, NAMES[:1])
    with pytest.raises(InputError, match="Access is denied"):
        assign(roster, tmp_path, duels=50)
    assert list(tmp_path.iterdir()) == [roster]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "out", "--duels", 0], "--duels must be from 1"),
        (["--out", "out", "--add"], "no key to add to"),
        (["--out", "roster.csv"], "is a file"),
        (["--out", "roster.csv/out"], "Cannot write"),
    ],
)
def test_bad_options_are_refused(tmp_path, monkeypatch, cli, options, message):
    monkeypatch.chdir(tmp_path)
    roster = write_roster(tmp_path, NAMES)
    run = cli("assign", roster, *options)
    assert (run.status, list(tmp_path.iterdir())) == (2, [roster])
    assert message in run.err
