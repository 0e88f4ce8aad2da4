"""Notebook 0 is about the course's log, and stops on any other."""

import json
import shutil

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat import write
from nbformat.v4 import new_code_cell, new_notebook

from manasci import generate
from manasci.classroom import lessons_in
from manasci.classroom._course.lessons import shipped_notebooks
from manasci.classroom._course.workspace import MARKER

SOLUTION = lessons_in(shipped_notebooks())[0]
LOG, SCENARIO = "duels.csv", "scenario.json"


@pytest.fixture(scope="module")
def course_data(tmp_path_factory):
    generate(folder := tmp_path_factory.mktemp("data"))
    return folder


@pytest.fixture
def data(course_data, tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    return shutil.copytree(course_data, tmp_path / "data")


def read_the_log():
    code = {cell.id: cell.source for cell in SOLUTION.read().cells}
    imports = code["imports"].partition("plt.style")[0]  # Its styles would outlast the test.
    exec(imports + code["read"], variables := {})
    return variables


def assert_it_stops():
    with pytest.raises(Exception, match="only about the course's own log") as stop:
        read_the_log()
    assert stop.value._render_traceback_() == [str(stop.value)]


@pytest.mark.parametrize(
    "form",
    [
        {"lineterminator": "\r\n"},
        {"sep": ";", "encoding": "utf-8-sig"},
        {"sep": "\t", "quoting": 1},
    ],
    ids=["windows", "spreadsheet", "tabs-and-quotes"],
)
def test_the_courses_data_passes_however_it_was_saved(data, form):
    log = pd.read_csv(data / LOG)
    log.to_csv(data / LOG, index=False, **form)
    scenario = json.loads((data / SCENARIO).read_bytes())
    (data / SCENARIO).write_text(json.dumps(scenario, sort_keys=True), encoding="utf-8-sig")
    found = read_the_log()
    assert found["duels"].equals(log)
    assert list(found["today"].index) == list(scenario["mana"])


@pytest.mark.parametrize("options", [["--duels", 5000], ["--duels", 300, "--twist", "handicap"]])
def test_another_log_stops_it(cli, data, options):
    assert cli("generate", "--out", data, "--force", *options).status == 0
    assert_it_stops()


@pytest.mark.parametrize(
    ("name", "old", "new"), [(LOG, b",A\n", b",B\n"), (SCENARIO, b"39", b"38")]
)
def test_one_changed_value_stops_it(data, name, old, new):
    (data / name).write_bytes((data / name).read_bytes().replace(old, new, 1))
    assert_it_stops()


def test_the_report_says_why_it_stopped_and_goes_on(cli, data, tmp_path):
    (tmp_path / MARKER).write_text('{"format": 1}')
    generate(data, duels=300, force=True)
    shutil.copy(SOLUTION.path, ".")
    write(new_notebook(cells=[new_code_cell("6 * 7")]), "01-one.ipynb")
    run = cli("report")
    assert run.status == 0 and f"Skipped {SOLUTION.name}" in run.err
    index, solution, lesson = (
        BeautifulSoup((tmp_path / "reports" / f"{name}.html").read_bytes(), "html.parser").main.text
        for name in ("index", SOLUTION.name, "01-one")
    )
    for page in (index, solution):
        assert "only about the course's own log" in page and "83.5" not in page
    assert "42" in lesson
