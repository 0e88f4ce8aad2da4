import importlib.metadata
import json
import os
import subprocess
import sys
from functools import partial

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import manasci.classroom
import manasci.puzzle
from manasci.classroom._course.data import homework_data_cell
from manasci.classroom._setup import doctor as _doctor
from manasci.classroom._setup import export as _export
from manasci.classroom._setup import init as _init
from tests.workspaces import MARKER

WHEEL = "https://example.org/manasci-0.2.0-py3-none-any.whl"


@pytest.fixture(autouse=True)
def small_course(tmp_path, monkeypatch):
    shipped = tmp_path / "shipped"
    (shipped / ".ipynb_checkpoints").mkdir(parents=True)
    solution = {"tags": ["solution"], "manasci": {"prompt": "answer = ..."}}
    for name in ("01-one", "02-two"):
        links = new_markdown_cell("See [lesson 2](02-two.ipynb) and [this](https://a.org/b.md).")
        notebook = new_notebook(
            cells=[new_code_cell("answer = 'secret'", metadata=solution), links]
        )
        nbformat.write(notebook, shipped / f"{name}.ipynb")
    (shipped / "02-study.csv").write_text("a,b\n")
    (shipped / "Untitled.ipynb").write_text("{}")
    for module in (_init, _export):
        monkeypatch.setattr(module, "shipped_notebooks", lambda: shipped)
    monkeypatch.setattr(manasci.puzzle, "generate", partial(manasci.puzzle.generate, duels=300))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def launches(monkeypatch):
    launches = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launches.append)
    return launches


def homework_in(folder, name="homework.ipynb", *, packed=True):
    files = {"duels.csv": b"mine", "scenario.json": b"{}"}
    folder.mkdir(parents=True)
    for file, content in files.items():
        (folder / file).write_bytes(content)
    notebook = new_notebook()
    notebook.cells = [homework_data_cell(files) if packed else new_code_cell("import manasci")]
    (folder / name).write_text(json.dumps(notebook))
    return folder


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_init_makes_lessons_data_and_truth(cli, tmp_path):
    run = cli("init", "new/ma classe é", "--json")
    files = contents(tmp_path / "new" / "ma classe é")
    assert set(files) == {
        MARKER,
        "README.md",
        "data/README.md",
        "data/duels.csv",
        "data/scenario.json",
        "data/spoilers/truth.json",
        "notebooks/01-one.ipynb",
        "notebooks/02-two.ipynb",
        "notebooks/02-study.csv",
    }
    assert set(run.json["written"]) == set(files)
    assert b"secret" in files["notebooks/01-one.ipynb"]


def test_a_student_workspace_gives_nothing_away(cli, tmp_path):
    assert cli("init", "class", "--student").status == 0
    for name, content in contents(tmp_path / "class").items():
        for spoiler in ("secret", "truth", "spoilers/", "dark", "hidden", "sixth", "weighted"):
            assert spoiler not in f"{name} {content.decode().lower()}", name


def test_a_second_init_only_puts_back_what_is_missing(cli, tmp_path):
    folder = tmp_path / "class"
    cli("init", folder, "--student")
    (folder / "notebooks" / "01-one.ipynb").write_text("my work")
    before = contents(folder)
    for name in ("notebooks/02-two.ipynb", "data/duels.csv", "data/scenario.json"):
        (folder / name).unlink()
    run = cli("init", folder)  # Without --student, and still no solutions or truth.
    assert run.status == 0 and "02-two.ipynb" in run.out
    assert contents(folder) == before


def test_a_workspace_with_solutions_cannot_become_a_students(cli, tmp_path):
    cli("init", "class")
    run = cli("init", "class", "--student")
    assert run.status == 2 and "another folder" in run.err


def test_init_refuses_before_it_writes(cli, tmp_path):
    (tmp_path / "half" / "data").mkdir(parents=True)
    (tmp_path / "half" / "data" / "duels.csv").write_text("mine")
    (tmp_path / "file").write_text("mine")
    before = contents(tmp_path)
    for folder in ("half", "file", "file/inside", "x" * 300):
        assert cli("init", folder).status == 2
    assert contents(tmp_path) == before


@pytest.mark.parametrize("command", ["report", "lab"])
def test_outside_a_workspace_they_say_how_to_make_one(cli, command):
    run = cli(command)
    assert run.status == 2 and "manasci init" in run.err


def test_lab_does_not_pass_a_lesson_on_to_jupyter(cli):
    run = cli("lab", "--lesson", "2")
    assert run.status == 2 and "manasci lab 3" in run.err


@pytest.mark.parametrize(("arguments", "opened"), [([], "01-one"), (["2"], "02-two")])
def test_lab_makes_the_data_and_opens_a_lesson(
    cli, tmp_path, monkeypatch, launches, arguments, opened
):
    cli("init", "class", "--student")
    for name in ("duels.csv", "scenario.json"):
        (tmp_path / "class" / "data" / name).unlink()
    monkeypatch.chdir("class/data")
    assert cli("lab", *arguments, "--port", "8890").status == 0
    (options,) = launches
    assert f"--ServerApp.root_dir={tmp_path / 'class'}" in options
    assert f"--LabApp.default_url=/lab/tree/notebooks/{opened}.ipynb" in options
    assert options[-2:] == ["--port", "8890"]
    assert (tmp_path / "class" / "data" / "duels.csv").exists()


@pytest.mark.parametrize("name", ["homework.ipynb", "my work.ipynb"])
@pytest.mark.parametrize("way", ["inside", "folder", "file"])
def test_lab_opens_a_homework_folder(cli, tmp_path, monkeypatch, launches, name, way):
    folder = homework_in(tmp_path / "Zoë", name)
    before = contents(folder)
    if way == "inside":
        monkeypatch.chdir(folder)
    assert cli("lab", *{"inside": [], "folder": ["Zoë"], "file": [f"Zoë/{name}"]}[way]).status == 0
    assert f"--ServerApp.root_dir={folder}" in launches[0]
    assert f"--LabApp.default_url=/lab/tree/{name.replace(' ', '%20')}" in launches[0]
    assert contents(folder) == before


def test_lab_keeps_the_lessons_in_reach_of_homework_in_a_workspace(
    cli, tmp_path, monkeypatch, launches
):
    cli("init", "class", "--student")
    monkeypatch.chdir(homework_in(tmp_path / "class" / "mine"))
    cli("lab")
    cli("lab", "2")
    assert "--LabApp.default_url=/lab/tree/mine/homework.ipynb" in launches[0]
    assert "--LabApp.default_url=/lab/tree/notebooks/02-two.ipynb" in launches[1]


def test_lab_opens_notebook_0_only_in_a_clone(cli, tmp_path, monkeypatch, launches):
    cli("init", "class")
    monkeypatch.chdir("class")
    nbformat.write(new_notebook(), "notebooks/00-all.ipynb")
    cli("lab")
    (tmp_path / "class" / MARKER).rename("pyproject.toml")
    (tmp_path / "class" / "manasci").mkdir()
    (tmp_path / "class" / "manasci" / "__init__.py").touch()
    cli("lab")
    for options, name in zip(launches, ("01-one", "00-all"), strict=True):
        assert f"--LabApp.default_url=/lab/tree/notebooks/{name}.ipynb" in options


def test_lab_lets_the_user_replace_one_of_its_settings(cli, monkeypatch, launches):
    cli("init", "class")
    cli("lab", "class", "--ServerApp.use_redirect_file=True")
    assert [o for o in launches[0] if "redirect" in o] == ["--ServerApp.use_redirect_file=True"]


def test_export_writes_student_copies_that_stand_alone(cli, tmp_path):
    assert cli("export", "--install", WHEEL).status == 0
    files = contents(tmp_path / "hosted")
    assert set(files) == {"01-one.ipynb", "02-two.ipynb"}
    notebook = nbformat.reads(files["01-one.ipynb"].decode(), 4)
    nbformat.validate(notebook)
    install, answer, links = (cell.source for cell in notebook.cells)
    assert WHEEL in install and answer == "answer = ..."
    assert links == "See lesson 2 and [this](https://a.org/b.md)."


def test_export_replaces_nothing_unasked_and_never_a_lesson(cli, tmp_path, monkeypatch):
    cli("init", "class")
    monkeypatch.chdir("class")
    assert len(cli("export", "2", "--install", WHEEL, "--json").json["notebooks"]) == 1
    before = contents(tmp_path)
    assert cli("export", "--install", WHEEL).status == 2
    assert cli("export", "--install", WHEEL, "--out", "notebooks", "--force").status == 2
    assert contents(tmp_path) == before
    assert cli("export", "--install", WHEEL, "--force").status == 0


@pytest.mark.parametrize("packed", [True, False])
def test_export_writes_each_students_homework(cli, tmp_path, packed):
    for name in ("ann", "bo"):
        homework_in(tmp_path / "set" / "students" / name, packed=packed)
    run = cli("export", "--install", WHEEL, "--homework", "set")
    assert set(contents(tmp_path / "hosted")) == {"ann-homework.ipynb", "bo-homework.ipynb"}
    assert ("must also upload" in run.err) != packed
    assert "holds no homework" in cli("export", "--install", WHEEL, "--homework", "hosted").err


@pytest.mark.parametrize(
    ("given", "used", "note"),
    [
        (f"{WHEEL}?dl=1", None, ""),
        ("git+https://example.org/a/b@v2", None, ""),
        ("https://example.org/a/b.git", "git+https://example.org/a/b.git", ""),
        ("https://github.com/a/b", "git+https://github.com/a/b", ""),
        ("https://github.com/a/b/archive/main.zip", None, ""),
        ("git+https://me:token@example.org/b", None, "login"),
        ("/srv/my class/manasci-0.2.0-py3-none-any.whl", None, "within reach"),
        ("C:\\dist\\manasci-0.2.0-py3-none-any.whl", None, "within reach"),
    ],
)
def test_export_takes_wheels_and_repositories(cli, given, used, note):
    run = cli("export", "--install", given, "--json")
    assert run.json["install"] == (used or given)
    assert note in run.err and bool(note) == bool(run.err)


@pytest.mark.parametrize(
    "given",
    [
        "manasci",
        "",
        "git@github.com:a/b.git",
        "https://[broken",
        "https://example.org/manasci.whl",
        "https://example.org/numpy-2.0-py3-none-any.whl",
        "https://github.com/a/b/tree/main",
        "https://github.com/a/b/blob/main/manasci-0.2.0-py3-none-any.whl",
        "https://drive.google.com/file/d/123/view",
        "git+https://example.org/a\nb",
    ],
)
def test_export_refuses_what_pip_could_not_install(cli, tmp_path, given):
    assert cli("export", "--install", given).status == 2
    assert not (tmp_path / "hosted").exists()


def test_the_install_cell_runs_pip_only_when_needed_and_stops_on_failure(cli, monkeypatch):
    source = 'git+https://example.org/it\'s "{odd}" $HOME'
    cli("export", "--install", source)
    cell = nbformat.read("hosted/01-one.ipynb", 4).cells[0].source
    commands = []

    def failing_pip(command, **options):
        commands.append(command)
        return subprocess.CompletedProcess(command, 1, "", "no such repository")

    monkeypatch.setattr(subprocess, "run", failing_pip)
    exec(cell, {})
    assert not commands
    monkeypatch.setattr(importlib.metadata, "distributions", lambda name: [])
    with pytest.raises(RuntimeError, match="no such repository"):
        exec(cell, {})
    assert commands == [[sys.executable, "-m", "pip", "install", "--quiet", source]]


def test_doctor_passes_this_install(cli):
    run = cli("doctor", "--json")
    statuses = {check["name"]: check["status"] for check in run.json["checks"]}
    assert run.status == 0 and run.json["ok"]
    assert statuses["Python"] == statuses["packages"] == statuses["kernel"] == "ok"


def test_doctor_prints_the_fix_and_fails_on_a_problem(cli, monkeypatch):
    finding = _doctor.Finding("kernel", "problem", "It is broken.", "Mend it.")
    monkeypatch.setattr(manasci.classroom, "examine", lambda: [finding])
    run = cli("doctor")
    assert run.status == 1 and "Fix: Mend it." in run.out


@pytest.mark.parametrize("file", ["lightgbm.py", "pandas.py", "random.py", "numpy/__init__.py"])
@pytest.mark.parametrize("place", ["class/notebooks", "homework"])
def test_doctor_names_a_file_that_hides_a_module(cli, tmp_path, monkeypatch, place, file):
    cli("init", "class", "--student")
    homework_in(tmp_path / "homework")
    for name in (file, "my_helpers.py", "scipy/notes.txt"):
        (path := tmp_path / place / name).parent.mkdir(exist_ok=True)
        path.touch()
    monkeypatch.chdir(place.partition("/")[0])
    run = cli("doctor", "--json")
    (problem,) = (check for check in run.json["checks"] if check["status"] == "problem")
    assert run.status == 1 and str(tmp_path / place / file.partition("/")[0]) in problem["detail"]


def test_doctor_runs_on_a_broken_install_and_a_cp1252_terminal(tmp_path):
    folder = tmp_path / "łódź"
    folder.mkdir()
    (folder / MARKER).write_text(json.dumps({"format": 1}))
    for package in ("numpy", "nbformat", "zmq", "IPython"):
        (tmp_path / f"{package}.py").write_text("raise ImportError('broken on purpose')")
    run = subprocess.run(
        [sys.executable, "-m", "manasci", "doctor"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="cp1252",
    )
    assert run.returncode == 1 and "Traceback" not in run.stderr
    assert "numpy: ImportError: broken on purpose" in run.stdout
    assert "\\u0142ód" in run.stdout
