import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from manasci.classroom import Lesson, catch_up, export_notebooks, kernel_for, run_async
from manasci.classroom._course import catch_up as _catch_up
from manasci.classroom._course.student import student_copy
from manasci.classroom._homework._setting.assign import _notebook
from manasci.classroom._setup import init as _init
from tests.workspaces import MARKER

WHEEL = "https://example.org/manasci-0.3.0-py3-none-any.whl"
PROMPTS = [
    ("raw", "Your answer (type below this line)\n\n"),
    ("raw", "Why? (type below this line)\n\n"),
    ("code", "total = ..."),
    ("code", "# Your answer goes here."),
]


@pytest.fixture(params=[4, 5], ids=["no ids", "ids"])
def master(request):
    """A lesson with every kind of solution, from its first cell on."""
    picture = {"a.png": {"image/png": "SECRET"}}
    cells = [
        new_markdown_cell("# SECRET ![](attachment:a.png)", attachments=picture),
        new_raw_cell("SECRET", attachments=picture, metadata={"manasci": {"prompt": "Why?"}}),
        new_code_cell(
            "total = 'SECRET'",
            outputs=[new_output("stream", text="SECRET")],
            metadata={"manasci": {"prompt": "total = ...", "alt": "SECRET"}},
        ),
        new_code_cell("other = 'SECRET'", metadata={"manasci": "SECRET"}),
        new_code_cell("unseen = 'SECRET'"),
        new_markdown_cell("Guess."),
        new_code_cell("plain = 1", outputs=[new_output("stream", text="SECRET")]),
    ]
    tags = ["reveal,solution", "Solution", "finding, SOLUTION", "solution,guess", "verify,solution"]
    for cell, names in zip(cells, [*tags, "guess", "show-code"], strict=True):
        cell.metadata.tags = names.split(",")
    notebook = new_notebook(cells=cells)
    notebook.nbformat_minor = request.param
    if request.param < 5:
        for cell in notebook.cells:
            del cell["id"]
    return notebook


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path


def workspace_with(notebook, root, *, student):
    (root / MARKER).write_text(json.dumps({"format": 1, "student": student}), encoding="utf-8")
    return save(notebook, root / "notebooks" / "16-explain.ipynb")


def prompts_in(text):
    assert "SECRET" not in text and "solution" not in text.lower()
    notebook = nbformat.reads(text, 4)
    nbformat.validate(notebook)
    return [(c.cell_type, c.source) for c in notebook.cells if c.metadata == {"tags": ["answer"]}]


def test_a_solution_leaves_no_trace_and_the_original_is_unchanged():
    lesson = new_notebook(
        cells=[
            new_markdown_cell("<details><summary>Hint</summary>Multiply.</details>"),
            new_code_cell(
                "answer = 'secret'",
                metadata={"tags": ["solution"], "manasci": {"prompt": "answer = ..."}},
                outputs=[new_output("stream", text="secret")],
            ),
            new_code_cell("check()", outputs=[new_output("stream", text="Right: secret")]),
            new_code_cell("no_prompt = 'secret'", metadata={"tags": ["solution"]}),
        ],
        metadata={"widgets": {"state": "secret"}},
    )
    before = json.dumps(lesson)
    copy = student_copy(lesson)
    assert "secret" not in json.dumps(copy)
    assert copy.cells[0] == lesson.cells[0]
    assert copy.cells[1].source == "answer = ..."
    assert json.dumps(lesson) == before


def test_tags_drop_collapse_fold_and_add_cells():
    lesson = new_notebook(
        cells=[
            new_markdown_cell("# Title"),
            new_markdown_cell("Guess.", id="stop", metadata={"tags": ["guess"]}),
            new_code_cell("assert secret", metadata={"tags": ["verify"]}),
            new_code_cell('fig.suptitle(\n    "A secret "\n    "rises"\n)\nplt.show()'),
            new_code_cell("say('It rises.')", metadata={"tags": ["finding"]}),
            new_markdown_cell("It rose.", metadata={"tags": ["reveal"]}),
        ]
    )
    copy = student_copy(lesson)
    nbformat.validate(copy)
    _, how_to, _, mine, figure, finding, reveal = copy.cells
    assert "secret" not in json.dumps(copy) and "Shift+Enter" in how_to.source
    assert (mine.id, mine.cell_type, mine.metadata.tags) == ("stop-mine", "raw", ["answer"])
    compile(figure.source, "cell", "exec")
    assert finding.metadata.jupyter.source_hidden and finding.metadata.cellView == "form"
    assert finding.source.startswith("# @title") and finding.source.endswith("\nsay('It rises.')")
    assert reveal.source.startswith("<details>") and "\n\nIt rose.\n\n" in reveal.source


def test_init_hands_out_no_solution(master, tmp_path, monkeypatch):
    shipped = save(master, tmp_path / "shipped" / "16-explain.ipynb").parent
    monkeypatch.setattr(_init, "shipped_notebooks", lambda: shipped)
    monkeypatch.setattr(_init.Workspace, "ensure_data", lambda self: None)
    folder = _init.make_workspace(tmp_path / "class", student=True).workspace.notebooks
    guess = ("raw", "Your guess (type below this line)\n\n")
    assert prompts_in((folder / "16-explain.ipynb").read_text("utf-8")) == [*PROMPTS, guess]


@pytest.mark.parametrize("homework", [None, "."])
def test_export_hands_out_no_solution(master, tmp_path, monkeypatch, homework):
    monkeypatch.chdir(tmp_path)
    workspace_with(master, tmp_path, student=False)
    save(master, tmp_path / "students" / "ann" / "homework.ipynb")
    (path,) = export_notebooks("out", WHEEL, homework=homework).notebooks
    assert prompts_in(path.read_text("utf-8"))[:4] == [
        ("code", f"%%markdown\n{text}\n" if kind == "raw" else text) for kind, text in PROMPTS
    ]


@pytest.mark.parametrize("master", [5], indirect=True)
def test_assign_hands_out_no_solution(master):
    assert prompts_in(_notebook(nbformat.writes(master).encode(), {}, None).decode()) == PROMPTS


def test_only_a_students_workspace_hides_its_lessons_solutions(master, tmp_path):
    assert Lesson(16, workspace_with(master, tmp_path, student=False)).read() == master
    hidden = Lesson(16, workspace_with(master, tmp_path, student=True)).read()
    assert prompts_in(nbformat.writes(hidden)) == PROMPTS
    # A student may have installed the package inside the workspace.
    assert Lesson(16, save(master, tmp_path / "env" / "16-explain.ipynb")).read() == master


@pytest.mark.parametrize("master", [5], indirect=True)
def test_catch_up_runs_no_solution(master, tmp_path, monkeypatch):
    master.cells.append(new_code_cell("late = 1", metadata={"tags": ["second-sitting"]}))
    save(master, tmp_path / "16-explain.ipynb")
    monkeypatch.setattr(_catch_up, "shipped_notebooks", lambda: tmp_path)
    catch_up(16, variables := {})
    assert variables.keys() == {"__builtins__", "plain"}


def test_an_exported_writing_cell_takes_any_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    guess = new_markdown_cell("Guess.", id="x" * 64, metadata={"tags": ["guess"]})
    workspace_with(new_notebook(cells=[guess]), tmp_path, student=False)
    notebook = nbformat.read(export_notebooks("out", WHEEL).notebooks[0], 4)
    magic = notebook.cells.pop().source.splitlines()[0]
    texts = ["", 'It\'s "odd"', "\"\"\"\n'''", "C:\\new\\x \\", "why?\n\n  {1/0} $x\n!ls"]
    cells = [new_code_cell(f"{magic}\n{text}") for text in texts]
    notebook.cells += cells

    async def run_all():
        async with kernel_for(notebook, tmp_path) as client:
            for index, cell in enumerate(notebook.cells):
                await client.async_execute_cell(cell, index)

    run_async(run_all())
    assert [cell.outputs[0].data["text/markdown"].strip() for cell in cells] == texts
