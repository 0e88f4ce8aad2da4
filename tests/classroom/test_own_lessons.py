"""An instructor's own lesson that has the same number as one of the course's."""

import json
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from manasci import InputError, generate
from manasci.classroom import catch_up
from manasci.classroom._course import catch_up as _catch_up
from manasci.classroom._course import edition as _edition
from manasci.classroom._course import lessons as _lessons
from manasci.classroom._course.edition import EDITION
from manasci.classroom._setup import export as _export
from manasci.classroom._setup import init as _init
from manasci.classroom._setup import lab as _lab
from manasci.classroom._setup.doctor import check_workspace
from tests.workspaces import MARKER

OURS = "12-let-structure-in"


def write(path, author, *, sittings=1):
    cells = [new_markdown_cell(f"# 12. By {author}"), new_code_cell(f"author = {author!r}")]
    if sittings == 2:
        cells.append(new_code_cell("author = ...", metadata={"tags": ["answer"]}))
        cells.append(new_code_cell("late = True", metadata={"tags": ["second-sitting"]}))
    metadata = {"manasci": {"edition": EDITION}} if author == "us" else {}
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    (folder := tmp_path / "shipped").mkdir()
    write(folder / f"{OURS}.ipynb", "us")
    (folder / "12-table.csv").write_text("new")
    for module in (_catch_up, _edition, _export, _init, _lab, _lessons):
        monkeypatch.setattr(module, "shipped_notebooks", lambda: folder)
    return folder


@pytest.fixture(params=["12-a-lesson", "12-my-lesson"])  # One sorts before ours, and one after.
def own(request, shipped, tmp_path, monkeypatch):
    """The instructor's lesson, in a workspace that does not have ours yet."""
    (tmp_path / "course" / "notebooks").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "course")
    Path(MARKER).write_text('{"format": 1}')
    generate("data", duels=300)
    write(path := Path("notebooks", f"{request.param}.ipynb"), "you", sittings=2)
    return path


def test_doctor_misses_ours_and_init_adds_it_beside_theirs(cli, own):
    def finding():
        return next(found for found in check_workspace() if found.name == "lessons")

    before = own.read_bytes()
    assert finding().detail == f"missing {OURS}"
    run = cli("init", ".", "--json")
    assert f"notebooks/{OURS}.ipynb" in run.json["written"] and not run.err
    assert own.read_bytes() == before
    assert (finding().status, finding().detail) == ("ok", "2 notebooks")


def test_init_says_when_a_new_lesson_gets_an_old_table(cli, own, shipped):
    for folder in (shipped, own.parent):
        write(folder / "01-first.ipynb", "us")
    (table := Path("notebooks", "12-table.csv")).write_text("old")
    assert "12-table.csv is not the file" in cli("init", ".").err
    assert not cli("init", ".").err and table.read_text() == "old"


def test_report_takes_both_by_number_and_one_by_name(cli, own, monkeypatch):
    def listed():
        index = BeautifulSoup(Path("reports/index.html").read_text("utf-8"), "html.parser")
        return index.select_one("ol.lessons")

    monkeypatch.setattr(
        "manasci.reporting._report.run_lessons", lambda lessons, _: {x: x.read() for x in lessons}
    )
    cli("init", ".")
    assert len(cli("report", own.stem, "--json").json["pages"]) == 1
    assert listed().select_one(".status code").text == f"manasci report {OURS}"
    assert f"`manasci report {own.stem} --hide-code`" in cli("report", OURS, "--hide-code").err
    for wanted in (["12"], []):
        assert len(cli("report", *wanted, "--json").json["pages"]) == 2
        links = {link.text: link["href"] for link in listed().select("a")}
        assert links == {"By us": f"{OURS}.html", "By you": f"{own.stem}.html"}


def test_export_takes_both_by_number_and_one_by_name(cli, own):
    cli("init", ".")
    options = "--install", "git+https://example.org/manasci.git", "--force", "--json"
    for wanted, names in [("12", {OURS, own.stem}), (own.stem, {own.stem})]:
        written = cli("export", wanted, *options).json["notebooks"]
        assert {Path(path).stem for path in written} == names


def test_lab_opens_theirs_by_number_and_names_ours(cli, own, monkeypatch):
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", (opened := []).append)
    cli("init", ".")
    assert f"`manasci lab {OURS}`" in cli("lab", "12").err
    assert "Note" not in cli("lab", OURS).err
    assert own.name in json.dumps(opened[0]) and OURS in json.dumps(opened[1])


def test_catch_up_finds_the_lesson_that_has_two_sittings(cli, own, shipped):
    def author(lesson):
        catch_up(lesson, variables := {})
        assert "late" not in variables
        return variables["author"]

    cli("init", ".")
    assert author(12) == author(own.stem) == "you"
    with pytest.raises(InputError, match="Found no lesson"):
        author(OURS)
    write(own.with_name("12-another.ipynb"), "you", sittings=2)
    with pytest.raises(InputError, match="More than one"):
        author(12)
    write(shipped / f"{OURS}.ipynb", "us", sittings=2)
    assert (author(12), author(own.stem)) == ("us", "you")
