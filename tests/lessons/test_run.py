"""Each lesson is run once, as a student would work it, and then its prose is checked.

Every exercise is tried unanswered, solved and with wrong answers. The lesson then goes on without
the solution's variables, so it is the same whether or not a student has solved it.
"""

import contextlib
import re
import tomllib
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from manasci.classroom import has_tag, kernel_for, lessons_in, make_workspace, run_async
from manasci.classroom._course.lessons import shipped_notebooks, without_outputs
from manasci.reporting._cells import notebook_html

HERE = Path(__file__).parent
STUCK_SECONDS = 600
START = """
import runpy as _runpy
_saved, _earlier, _old = {}, {}, {}
_saved["start"] = dict(globals())
"""
SAVE = "_saved[{name!r}] = dict(globals())"
RESTORE = """
[globals().pop(_name) for _name in list(globals().keys() - _saved[{name!r}].keys())]
globals().update(_saved[{name!r}])
"""
# The claims need the solutions' variables, and not the prompts' that are put back in their place.
KEEP_FOR_CLAIMS = """
_old = _saved.get("unanswered", {})
_earlier.update({k: v for k, v in globals().items() if k not in _old or v is not _old[k]})
"""
OTHER_FORMS = """
_name = check({label!r}, {{}}).message.split("`")[1]
_answer = globals()[_name]
if isinstance(_answer, float):
    _verdict = check({label!r}, globals() | {{_name: round(_answer, 3)}})
    assert _verdict.status == "right", _verdict
    if 0 < _answer < 1:
        _verdict = check({label!r}, globals() | {{_name: 100 * _answer}})
        assert "percentage" in _verdict.message, _verdict
"""
CLAIMS = """
_failures = _runpy.run_path({prose!r})["failures"]({lesson!r}, _earlier)
assert not _failures, "\\n".join(_failures)
"""


@pytest.fixture(scope="session")
def student_workspace(tmp_path_factory):
    return make_workspace(tmp_path_factory.mktemp("class"), student=True).workspace


@pytest.mark.parametrize("lesson", lessons_in(shipped_notebooks()), ids=lambda lesson: lesson.name)
@pytest.mark.slow
def test_lesson_runs_its_checks_judge_and_its_prose_is_true(lesson, student_workspace, request):
    # A lesson that needs other people's data has a fixture, which supplies it or skips.
    with contextlib.suppress(pytest.FixtureLookupError):
        request.getfixturevalue(f"lesson{lesson.number}_data")
    notebook = without_outputs(lesson.read())

    async def take_lesson():
        async with kernel_for(notebook, student_workspace.notebooks) as client:
            client.timeout = STUCK_SECONDS

            async def run(source):
                notebook.cells.append(new_code_cell(source))
                await client.async_execute_cell(notebook.cells[-1], len(notebook.cells) - 1)
                return notebook.cells.pop()

            await run(START)
            for index, cell in enumerate(list(notebook.cells)):
                if has_tag(cell, "second-sitting"):
                    await run(KEEP_FOR_CLAIMS + RESTORE.format(name="start"))
                if has_tag(cell, "solution"):
                    await work_exercise(run, cell, notebook.cells[index + 1].source)
                else:
                    await client.async_execute_cell(cell, index)
            await run(KEEP_FOR_CLAIMS)
            await run(CLAIMS.format(prose=str(HERE / "prose.py"), lesson=str(lesson.path)))

    run_async(take_lesson())

    for cell in notebook.cells:
        if has_tag(cell, "check"):
            assert verdict(cell).startswith("No answer yet."), cell.id
        for output in cell.get("outputs", ()):
            # A widget's callback only shows its exception, and its cell still succeeds.
            assert output.output_type != "error", f"{cell.id}: {output.ename}: {output.evalue}"
            assert "Warning" not in output.get("text", ""), f"{cell.id}: {output.text}"
    assert 'class="left-out"' not in notebook_html(
        notebook, student_workspace.notebooks, hide_code=True
    )
    assert not (student_workspace.data / "spoilers").exists()


async def work_exercise(run, solution, check):
    label = re.search(r"\d+\.\w+", check)[0]
    wrong_answers = HERE / "wrong_answers" / f"lesson{label.partition('.')[0]}.toml"
    await run(KEEP_FOR_CLAIMS + solution.metadata.manasci.prompt)
    await run(SAVE.format(name="unanswered"))
    await run(solution.source)
    assert verdict(await run(check)).startswith("Right."), label
    await run(KEEP_FOR_CLAIMS + SAVE.format(name="solved"))
    await run(OTHER_FORMS.format(label=label))
    for wrong in tomllib.loads(wrong_answers.read_text(encoding="utf-8"))[label]:
        await run(RESTORE.format(name="solved"))
        await run(wrong)
        assert verdict(await run(check)).startswith("Not yet."), wrong
    await run(RESTORE.format(name="unanswered"))


def verdict(check):
    return check.outputs[-1].data["text/plain"]
