"""What can be told about the lessons without running them."""

import ast
import builtins
import json
import re
import symtable
import tomllib
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from manasci.classroom import check, has_tag, lessons_in
from manasci.classroom._course.edition import EDITION
from manasci.classroom._course.lessons import shipped_notebooks
from manasci.classroom._course.student import student_copy
from manasci.reporting._cells import notebook_html

NOTEBOOKS = lessons_in(shipped_notebooks())
SOLUTION, *LESSONS = NOTEBOOKS
WRONG_ANSWERS = Path(__file__).parent / "wrong_answers"
TAGS = {"exercise", "solution", "check", "widget", "headline", "finding"}
TAGS |= {"guess", "reveal", "problem", "show-code", "second-sitting"}
TRUTH_OPENS_IN = 6
ANSWERED_IN_A_LATER_LESSON = {(1, "guess-ladder")}
HINT = re.compile(r"<details><summary>Hint</summary>\n\n.+\n\n</details>", re.S)
TIME = re.compile(r"\*Time: about (\d+) minutes, and (\d+) more for the problem\.\*")

each_notebook = pytest.mark.parametrize("lesson", NOTEBOOKS, ids=lambda lesson: lesson.name)
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)


def code_cells(lesson):
    return [cell for cell in lesson.read().cells if cell.cell_type == "code"]


def global_names(source):
    """The global names that the code reads, assigns and imports."""
    top = symtable.symtable(source, "cell", "exec")
    assigned = {symbol.get_name() for symbol in top.get_symbols() if symbol.is_assigned()}
    imported = {symbol.get_name() for symbol in top.get_symbols() if symbol.is_imported()}
    read, scopes = set(), [top]
    for scope in scopes:
        scopes += scope.get_children()
        read |= {s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global()}
    # From Python 3.12 the variables of a comprehension are listed in the scope around it.
    loop_variables = {
        name.id
        for loop in ast.walk(ast.parse(source))
        if isinstance(loop, ast.comprehension)
        for name in ast.walk(loop.target)
        if isinstance(name, ast.Name)
    }
    return read - loop_variables, assigned - loop_variables, imported


def test_every_notebook_is_a_lesson_and_they_are_numbered_from_zero():
    assert [lesson.path for lesson in NOTEBOOKS] == sorted(shipped_notebooks().glob("*.ipynb"))
    assert [lesson.number for lesson in NOTEBOOKS] == list(range(len(NOTEBOOKS)))


def test_the_whole_solution_needs_nothing_of_ours():
    assert not any(
        re.search(r"import.*manasci|manasci.*import", c.source) for c in code_cells(SOLUTION)
    )


def test_lesson_6_ranks_the_loadouts_with_lesson_5s_own_code():
    first = {
        ast.dump(node) for cell in code_cells(LESSONS[4]) for node in ast.parse(cell.source).body
    }
    (again,) = (cell for cell in code_cells(LESSONS[5]) if cell.id == "lesson-5-code")
    assert {ast.dump(node) for node in ast.parse(again.source).body} <= first


@each_notebook
def test_stored_with_its_edition_and_readable_ids(lesson):
    stored = json.loads(lesson.path.read_text(encoding="utf-8"))
    assert stored["metadata"]["kernelspec"]["name"] == "python3"
    assert stored["metadata"]["manasci"]["edition"] == EDITION
    assert "widgets" not in stored["metadata"]
    ids = [cell["id"] for cell in stored["cells"]]
    assert len(set(ids)) == len(ids)
    for cell in stored["cells"]:
        assert not re.fullmatch(r"[0-9a-f-]{8,}", cell["id"]), "an id that Jupyter made up"
        assert set(cell["metadata"].get("tags", ())) <= TAGS, cell["id"]


@each_lesson
def test_opens_with_its_question_and_closes_with_what_is_known(lesson):
    cells = lesson.read().cells
    assert re.match(rf"# {lesson.number}\. .+\n\n\*\*(.|\n.)+\*\*(\n\n|$)", cells[0].source)
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    headings = re.findall(r"^## (?!Optional: )(.+)", prose, re.M)
    assert "**Objectives.**" in cells[0].source
    assert headings[-2:] == ["What we know, and what we don't", "Further reading"]


@each_lesson
def test_has_a_time_estimate_and_one_problem_of_20_to_30_minutes(lesson):
    cells = lesson.read().cells
    estimate = TIME.fullmatch(cells[0].source.split("\n\n")[2])
    assert estimate and 20 <= int(estimate[2]) <= 30
    (problem,) = (cell for cell in cells if has_tag(cell, "problem"))
    assert has_tag(problem, "exercise")
    assert problem.source.startswith(f"### Problem {lesson.number}: ")
    assert f"*About {estimate[2]} minutes.*" in problem.source


@each_lesson
def test_stops_for_guesses(lesson):
    cells = lesson.read().cells
    assert sum(has_tag(cell, "guess") for cell in cells) >= 2
    for cell in cells:
        assert has_tag(cell, "guess") == cell.source.startswith("**Write down your guess.** ")
        if has_tag(cell, "reveal"):
            assert cell.cell_type == "markdown" and not re.search("^#", cell.source, re.M), cell.id


@each_lesson
def test_a_projector_folds_each_guess_with_its_conclusion(lesson):
    notebook = lesson.read()
    cells = {cell.id: cell for cell in notebook.cells}
    for cell in notebook.cells:  # Each cell shows only its id, so that it can be found on the page.
        if cell.cell_type == "code":
            cell.outputs = [nbformat.v4.new_output("stream", text=f"«{cell.id}»")]
        else:
            cell.source = "## " * bool(re.search("^#+ ", cell.source, re.M)) + f"«{cell.id}»"
    page = BeautifulSoup(notebook_html(notebook, Path(), hide_code=True), "html.parser")
    boxes = page.select(".guess")
    assert len(boxes) == sum(has_tag(cell, "guess") for cell in cells.values())
    for box in boxes:
        guess, fold = cells[box.text.strip("«»\n")], box.find_next_sibling()
        if (lesson.number, guess.id) in ANSWERED_IN_A_LATER_LESSON:
            continue
        assert fold.name == "details" and not fold.has_attr("open"), guess.id
        last = cells[re.findall("«(.+?)»", fold.text)[-1]]
        named = guess.metadata.get("manasci", {}).get("answer_ends")
        assert last.id == named if named else has_tag(last, "reveal"), guess.id


@pytest.mark.parametrize("lesson", LESSONS[:6], ids=lambda lesson: lesson.name)
def test_the_core_lessons_say_model_and_not_story(lesson):
    for cell in lesson.read().cells:
        if cell.cell_type == "markdown":
            assert not re.search(r"(?<![\w-])stor(y|ies)\b", cell.source, re.I), cell.id


@each_notebook
def test_prose_suits_a_web_page_and_code_neither_checks_nor_words_a_result(lesson):
    for cell in lesson.read().cells:
        if cell.cell_type == "code":
            assert not re.search(r"^\s*(assert |say\()", cell.source, re.M), cell.id
        elif not has_tag(cell, "widget"):
            assert not re.search("Shift|[Dd]ouble-click", cell.source), cell.id


@each_lesson
def test_exercises_have_a_hint_a_prompt_a_check_and_wrong_answers(lesson):
    cells = lesson.read().cells
    starts = [index for index, cell in enumerate(cells) if has_tag(cell, "exercise")]
    assert len(starts) >= 3
    for tag in ("solution", "check"):
        assert sum(has_tag(cell, tag) for cell in cells) == len(starts)
    wrong_answers = tomllib.loads(
        (WRONG_ANSWERS / f"lesson{lesson.number}.toml").read_text(encoding="utf-8")
    )
    assert len(wrong_answers) == len(starts)
    numbers = []
    for start in starts:
        task, solution, self_check = cells[start : start + 3]
        name = re.fullmatch(rf'check\("{lesson.number}\.(\w+)", globals\(\)\)', self_check.source)[
            1
        ]
        label = f"{lesson.number}.{name}"
        assert has_tag(task, "problem") == (name == "problem")
        if name.isdecimal():
            numbers.append(int(name))
            assert task.source.startswith(f"### Exercise {label}: ")
        elif name != "problem":
            assert task.source.startswith("### Your turn: ")
        assert HINT.search(task.source), label
        assert has_tag(solution, "solution") and has_tag(self_check, "check"), label
        answer = re.search(r"`(\w+)`", check(label, {}).message)[1]
        assert f"`{answer}" in task.source, f"{label} does not say which variable to set"
        assert re.search(rf"\b{answer}\b", solution.metadata.manasci.prompt), label
        assert wrong_answers[label]
    assert numbers == sorted(set(numbers))


@each_lesson
def test_student_copy_holds_no_solution_output_or_open_finding(lesson):
    notebook = lesson.read()
    copy = student_copy(notebook)
    nbformat.validate(copy)
    everything = json.dumps(copy)
    for cell in notebook.cells:
        if has_tag(cell, "solution"):
            assert json.dumps(cell.source)[1:-1] not in everything
            assert "..." in cell.metadata.manasci.prompt
    for cell in copy.cells:
        if cell.cell_type == "code":
            assert not cell.outputs
            assert cell.source.count("suptitle(") == cell.source.count('suptitle("Your title')
            if re.search(r"^show\(", cell.source, re.M):
                assert has_tag(cell, "finding"), f"{cell.id} states a result in open code"


@each_lesson
def test_open_code_uses_nothing_that_a_student_cannot_see(lesson):
    hidden = set()
    for cell in code_cells(lesson):
        read_by_student, assigned, imported = global_names(cell.source)
        own = assigned | imported
        if has_tag(cell, "finding"):
            hidden |= own
        else:
            assert not (read_by_student - own) & hidden, f"{cell.id} uses what a finding sets"
            hidden -= own


@each_lesson
def test_solutions_stand_apart_from_the_rest(lesson):
    """So the lesson is the same with its solutions, as in a report, and without them."""
    defined, from_solutions = {*dir(builtins), "display"}, set()
    for cell in code_cells(lesson):
        read, assigned, imported = global_names(cell.source)
        borrowed = read - assigned - imported
        assert not borrowed & from_solutions, f"{cell.id} uses what a solution sets"
        if has_tag(cell, "solution"):
            assert borrowed <= defined, f"{cell.id} uses what no earlier cell sets"
            from_solutions |= assigned | (imported - defined)
        elif not has_tag(cell, "widget"):  # Reports leave those out.
            assert not borrowed - defined, f"{cell.id} uses what no earlier cell sets"
            defined |= assigned | imported
            from_solutions -= assigned | imported


@each_notebook
def test_widgets_are_tagged_and_links_stay_in_the_workspace(lesson):
    for cell in lesson.read().cells:
        if cell.cell_type == "code" and "ipywidgets" in cell.source:
            assert has_tag(cell, "widget"), cell.id
        if cell.cell_type == "markdown":
            for target in re.findall(r"\]\((?!https?:|#)([\w./-]+)[^)]*\)", cell.source):
                assert "/" not in target and (lesson.path.parent / target).exists(), cell.id


@pytest.mark.parametrize(
    "lesson", [one for one in LESSONS if one.number < TRUTH_OPENS_IN], ids=lambda one: one.name
)
def test_early_lessons_and_their_checks_never_open_the_truth(lesson):
    checks = Path(check.__code__.co_filename).with_name(f"lesson{lesson.number}.py")
    sources = [cell.source for cell in code_cells(lesson)]
    # The top-level package hands these on from manasci.puzzle.
    truth = ("puzzle", "generate", "win_probability", "win_probabilities")
    forbidden = re.compile(rf"manasci\.({'|'.join(truth)})\b")
    for source in [*sources, checks.read_text(encoding="utf-8")]:
        assert not forbidden.search(source) and "truth.json" not in source
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    assert not forbidden.match(f"{node.module}.{alias.name}")
