import json
import sys
from functools import partial

import nbformat
import pytest

import manasci.puzzle
from manasci import InputError
from manasci.classroom import data_folder, homework_folder, lesson_data, lesson_file
from manasci.classroom._course import data as _data
from manasci.classroom._course.lessons import shipped_notebooks
from manasci.puzzle import generate
from tests.workspaces import MARKER

FILES = {"duels.csv": b"the,log\n", "scenario.json": b"{}", "unseen.csv": "é".encode()}


@pytest.fixture(autouse=True)
def alone(tmp_path, monkeypatch):
    folder = tmp_path / "empty"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(manasci.puzzle, "generate", partial(generate, duels=300))
    monkeypatch.setattr(_data, "_homework_is_open", False)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    return folder


@pytest.fixture
def course(tmp_path):
    root = tmp_path / "course"
    (root / "notebooks").mkdir(parents=True)
    (root / MARKER).write_text('{"format": 1}')
    return root


def put(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def run_data_cell(files, edit=lambda source: source):
    cell = json.loads(json.dumps(_data.homework_data_cell(files)))
    nbformat.validate({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
    names = {}
    exec(edit("".join(cell["source"])), names)
    return names["folder"]


def test_a_lesson_alone_gets_a_workspaces_data_and_leaves_no_file(
    alone, course, monkeypatch, capsys
):
    duels, scenario = lesson_data()
    assert "course's log" in capsys.readouterr().out
    assert not list(alone.iterdir())
    monkeypatch.chdir(course)
    stored_duels, stored_scenario = lesson_data()
    assert duels.equals(stored_duels) and scenario == stored_scenario


@pytest.mark.parametrize("editor", ["JupyterLab", "VS Code"])
def test_a_lesson_finds_its_workspace_from_another_working_folder(course, monkeypatch, editor):
    generate(course / "data", duels=400)
    notebook = str(course / "notebooks" / "01-first-look.ipynb")
    if editor == "JupyterLab":
        monkeypatch.setenv("JPY_SESSION_NAME", notebook)
    else:
        monkeypatch.setattr(sys.modules["__main__"], "__vsc_ipynb_file__", notebook, raising=False)
    assert len(lesson_data()[0]) == 400
    assert data_folder() == course / "data"


def test_a_lessons_file_is_the_nearest_copy(alone, course, monkeypatch):
    name = "07-study.csv"
    assert lesson_file(name) == shipped_notebooks() / name
    assert data_folder() == alone / "data"
    put(course / "notebooks", {name: b"remade"})
    monkeypatch.chdir(course)
    assert lesson_file(name).read_bytes() == b"remade"
    with pytest.raises(InputError, match=r"99-none\.csv"):
        lesson_file("99-none.csv")


def test_homework_alone_unpacks_its_own_data(alone):
    folder = run_data_cell(FILES)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == FILES
    assert not list(alone.iterdir())


def test_homework_uses_the_files_beside_it_only_if_they_are_its_own(alone):
    put(alone, FILES)
    assert run_data_cell(FILES) == alone
    put(alone, {"duels.csv": b"a friend's log"})
    assert (run_data_cell(FILES) / "duels.csv").read_bytes() == FILES["duels.csv"]
    assert (alone / "duels.csv").read_bytes() == b"a friend's log"


def test_a_log_too_long_to_carry_is_asked_for(alone, monkeypatch):
    monkeypatch.setattr(_data, "MAX_PACKED_CHARACTERS", 10)
    with pytest.raises(InputError, match="no copy of its data"):
        run_data_cell(FILES)
    put(alone, FILES)
    assert run_data_cell(FILES) == homework_folder() == alone


@pytest.mark.parametrize("cut", [1, 4, 60])
def test_an_edited_data_cell_is_refused(cut):
    with pytest.raises(InputError, match="has been changed"):
        run_data_cell(FILES, lambda source: source[:200] + source[200 + cut :])


def test_lesson_data_is_refused_once_homework_has_found_its_data():
    run_data_cell(FILES)
    with pytest.raises(InputError, match="log of its own"):
        lesson_data()


@pytest.mark.parametrize(
    ("name", "cells"), [("homework.ipynb", []), ("mine.ipynb", [_data.homework_data_cell(FILES)])]
)
def test_lesson_data_is_refused_in_homework_before_any_cell_has_run(
    alone, monkeypatch, name, cells
):
    (alone / name).write_text(json.dumps({"cells": cells}))
    monkeypatch.setenv("JPY_SESSION_NAME", str(alone / name))
    with pytest.raises(InputError, match="log of its own"):
        lesson_data()


def test_a_lesson_that_a_student_has_saved_as_homework_still_runs(alone, monkeypatch):
    (alone / "homework 2.ipynb").write_text('{"cells": []}')
    monkeypatch.setenv("JPY_SESSION_NAME", str(alone / "homework 2.ipynb"))
    assert len(lesson_data()[0]) == 300


@pytest.mark.parametrize("in_workspace", [True, False])
def test_lesson_data_is_refused_in_a_homework_folder(alone, course, monkeypatch, in_workspace):
    monkeypatch.chdir(put(course / "mine" if in_workspace else alone, FILES))
    with pytest.raises(InputError, match="log of its own"):
        lesson_data()


def test_homework_files_among_the_lessons_do_not_stop_a_lesson(course, monkeypatch):
    folder = put(course / "notebooks", FILES | {"01-first-look.ipynb": b"{}"})
    monkeypatch.chdir(folder)
    with pytest.warns(UserWarning, match="Do not use it in your homework"):
        assert len(lesson_data()[0]) == 300
    monkeypatch.setenv("JPY_SESSION_NAME", str(folder / "01-first-look.ipynb"))
    assert len(lesson_data()[0]) == 300
