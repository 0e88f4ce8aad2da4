"""A course that began with an older release: its lessons are left alone, and its homework runs."""

import shutil
import tarfile
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp

from manasci.classroom import kernel_for, lessons_in, older_lessons, run_async
from manasci.classroom._setup.doctor import check_workspace

STORED = Path(__file__).with_name("stored")

with tarfile.open(STORED / "notebooks-0.1.0.tar.xz") as archive:
    FILES = {member.name: archive.extractfile(member).read() for member in archive}


def contents(folder):
    return {path: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def notebooks(tmp_path, monkeypatch):
    """Those of a student's workspace from the first release, who has moved lesson 2 away."""
    shutil.copy(STORED / "student-workspace.json", tmp_path / "manasci-workspace.json")
    (folder := tmp_path / "notebooks").mkdir()
    for name in FILES.keys() - {"homework.ipynb", "02-hidden-mana.ipynb"}:
        (folder / name).write_bytes(FILES[name])
    monkeypatch.chdir(tmp_path)
    return folder


def test_every_command_says_that_the_lessons_are_older_and_changes_none(
    notebooks, cli, monkeypatch
):
    before, opened = contents(notebooks), []
    monkeypatch.setattr(LabApp, "launch_instance", opened.append)
    for command, status in [(["init", "."], 0), (["lab"], 0), (["report", "1"], 2)]:
        run = cli(*command)
        assert (run.status, "older than this manasci" in run.err) == (status, True), command
    (finding,) = (finding for finding in check_workspace() if finding.name == "lessons")
    assert "older than this manasci" in finding.detail and "new folder" in finding.fix
    assert opened and contents(notebooks) == before
    assert all(lesson.read().cells for lesson in lessons_in(notebooks))


def test_older_lessons_are_not_exported(notebooks, cli):
    Path("manasci-workspace.json").write_text('{"format": 1, "student": false}', encoding="utf-8")
    run = cli("export", "--install", "git+https://example.org/manasci.git")
    assert run.status == 2 and "older than this manasci" in run.err


def test_an_old_table_alone_gets_no_new_lesson_but_an_empty_folder_does(notebooks, cli):
    for path in notebooks.glob("*.ipynb"):
        path.unlink()
    assert cli("init", ".", "--json").json["older_lessons"] and len(contents(notebooks)) == 1
    (notebooks / "07-study.csv").unlink()
    assert not cli("init", ".", "--json").json["older_lessons"]
    assert len(lessons_in(notebooks)) == 13 and older_lessons(notebooks) is None


def run(notebook, folder):
    async def run_cells():
        async with kernel_for(notebook, folder) as client:
            client.timeout = 600
            for index, cell in enumerate(notebook.cells):
                await client.async_execute_cell(cell, index)

    run_async(run_cells())
    return [cell for cell in notebook.cells if cell.cell_type == "code"][-1].outputs


def test_homework_from_the_first_release_runs(tmp_path):
    for name in ("duels.csv", "scenario.json"):
        shutil.copy(STORED / "homework" / name, tmp_path)
    last = run(nbformat.reads(FILES["homework.ipynb"].decode(), 4), tmp_path)
    assert "Put three different spells" in last[0].text


def test_homework_from_the_second_release_runs_alone(tmp_path):
    notebook = nbformat.read(STORED / "homework-0.2.0.ipynb", 4)
    last = run(notebook, tmp_path)
    assert last and all(output.output_type != "error" for output in last)
