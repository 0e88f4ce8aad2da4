"""The lessons of 0.3.0 still run, and their checks still mark the same exercises."""

import ast
import inspect
import io
import re
import tarfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from manasci.classroom import Workspace, has_tag, kernel_for, lesson_file, lessons_in, run_async
from manasci.classroom._checks import _judge
from manasci.classroom._course.lessons import shipped_notebooks
from manasci.classroom._course.workspace import MARKER
from tests.lessons.test_conventions import global_names

with tarfile.open(Path(__file__).with_name("stored") / "notebooks-0.3.0.tar.xz") as archive:
    FILES = {member.name: archive.extractfile(member).read() for member in archive}
TABLE = "07-study.csv"
NOTEBOOKS = sorted(FILES.keys() - {TABLE})


def read(name):
    return nbformat.reads(FILES[name].decode(), 4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def names_set_in(cells):
    return set().union(*(names for cell in cells for names in global_names(cell.source)[1:]))


def sittings(notebook):
    cells = code_cells(notebook)
    (start,) = (place for place, cell in enumerate(cells) if has_tag(cell, "second-sitting"))
    return cells[:start], cells[start:]


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    (tmp_path / MARKER).write_text('{"format": 1}')
    (tmp_path / "notebooks").mkdir()
    for name, content in FILES.items():
        (tmp_path / "notebooks" / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    return Workspace(tmp_path)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_import_and_every_check_still_resolves(name):
    cells = code_cells(read(name))
    for place, cell in enumerate(cells):
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.Import | ast.ImportFrom) and "manasci" in ast.unparse(node):
                exec(ast.unparse(node), {})
        if has_tag(cell, "check"):
            label = re.search(r'check\("(.+?)"', cell.source)[1]
            answer, *needed = inspect.signature(_judge(label)).parameters
            assert answer in names_set_in([cells[place - 1]]), label
            assert set(needed) <= names_set_in(cells[:place]), label


def test_catch_up_still_sets_what_lesson_5s_second_sitting_reads():
    """It runs the package's present lesson, from inside the old one."""
    old_first, old_second = sittings(read(NOTEBOOKS[5]))
    present, _ = sittings(lessons_in(shipped_notebooks())[5].read())

    def caught_up(cells):
        plain = [c for c in cells if "alt" not in c.metadata.get("manasci", {})]
        return names_set_in(c for c in plain if not has_tag(c, "solution"))

    read_later = set().union(*(global_names(cell.source)[0] for cell in old_second))
    assert (read_later - names_set_in(old_second)) & caught_up(old_first) <= caught_up(present)


def test_init_changes_no_lesson_and_lesson_7_keeps_its_table(workspace, cli):
    assert not cli("init", ".", "--json").json["older_lessons"]
    assert {name: (workspace.notebooks / name).read_bytes() for name in FILES} == FILES
    assert lesson_file(TABLE).read_bytes() == FILES[TABLE]


def test_the_packages_table_still_has_every_row_that_lesson_7_had():
    """An exported lesson has no table beside it, and so reads the package's."""
    old, new = pd.read_csv(io.BytesIO(FILES[TABLE])), pd.read_csv(shipped_notebooks() / TABLE)
    keys = ["duels", "seed", "method"]
    pd.testing.assert_frame_equal(old[keys].merge(new, how="left")[old.columns], old)


# Notebook 0 is left out, since it uses nothing of the package.
@pytest.mark.parametrize(
    ("name", "exported"), [*((name, False) for name in NOTEBOOKS[1:]), (NOTEBOOKS[7], True)]
)
@pytest.mark.slow
def test_a_lesson_runs_and_its_solutions_are_marked_right(name, exported, workspace, request):
    if (
        name.startswith("10")
        and not (request.getfixturevalue("external_data") / "football.csv").is_file()
    ):
        pytest.skip("there is no football.csv")
    if exported:
        (workspace.notebooks / TABLE).unlink()
    notebook = read(name)

    async def run_cells():
        async with kernel_for(notebook, workspace.notebooks) as client:
            client.timeout = 600
            for index, cell in enumerate(notebook.cells):
                if not has_tag(cell, "widget"):
                    await client.async_execute_cell(cell, index)

    run_async(run_cells())
    verdicts = [c.outputs[-1].data["text/plain"] for c in notebook.cells if has_tag(c, "check")]
    assert verdicts and all(verdict.startswith("Right.") for verdict in verdicts), verdicts
