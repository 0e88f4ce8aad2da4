"""`manasci report` on a course of tiny notebooks."""

import json
import shlex
import shutil
import sys

import nbformat
import psutil
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from manasci.classroom import Lesson, Workspace
from manasci.puzzle import generate
from manasci.reporting import _execute, write_report
from tests.workspaces import MARKER

HEADLINE = """
from IPython.display import Markdown
Markdown(f"The best wins {6 * 7}%.")
"""
SURROUNDINGS = """
import os, pathlib, sys
print(sys.executable, pathlib.Path.cwd(), os.environ["OMP_NUM_THREADS"], sep="|")
"""


def write_lesson(root, name, *cells):
    number, title = name.split("-")
    opening = new_markdown_cell(
        f"# {int(number)}. {title} &lt;é&gt;\n\n**Why {title}?**\n\n"
        f"*Time: about {int(number)}0 minutes,\nand 5 more.*\n\nStory."
    )
    nbformat.write(new_notebook(cells=[opening, *cells]), root / "notebooks" / f"{name}.ipynb")


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def neighbours(path):
    return {link["rel"][0]: link["href"] for link in read(path).select(".pager a")}


def assert_no_link_dangles(folder):
    for path in folder.glob("*.html"):
        for link in read(path).select("a[href]:not([href^='#'], [href^='http'])"):
            assert (folder / link["href"]).is_file(), (path.name, link)


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    root = tmp_path_factory.mktemp("report") / "ma classe é"
    (root / "notebooks").mkdir(parents=True)
    (root / MARKER).write_text('{"format": 1}')
    generate(root / "data", duels=300)
    write_lesson(
        root,
        "01-one",
        new_code_cell(SURROUNDINGS),
        new_markdown_cell("Drag the slider.", metadata={"tags": ["widget"]}),
        new_code_cell("raise SystemError('slider')", metadata={"tags": ["widget"]}),
        new_markdown_cell("## Next\n\nSee [three](03-three.ipynb) and [a doc](../docs/a.md)."),
        new_code_cell(f"long_line = '{'x' * 300}'"),
    )
    write_lesson(root, "02-two", new_markdown_cell("$$\\frac{a}{b}$$"))
    write_lesson(root, "03-three", new_code_cell(HEADLINE, metadata={"tags": ["headline"]}))
    (root / "reports" / "figures").mkdir(parents=True)
    (root / "reports" / "figures" / "mine.png").write_text("mine")

    # The user's own `python3` kernel is some other Python.
    (foreign := root.parent / "kernels" / "python3").mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    (foreign / "kernel.json").write_text(json.dumps(spec))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(root.parent))
        patch.setenv("OMP_NUM_THREADS", "8")
        write_report(Workspace(root), root / "reports", wanted=[], hide_code=False, progress=print)
    return root


@pytest.fixture
def root(reported, tmp_path, monkeypatch):
    """A copy of the reported workspace, entered by a subfolder."""
    copy = shutil.copytree(reported, tmp_path / reported.name)
    monkeypatch.chdir(copy / "data")
    return copy


@pytest.fixture
def without_kernels(monkeypatch):
    """For tests of how pages fit together, which need no outputs."""

    def read_lessons(lessons, progress):
        return {lesson: lesson.read() for lesson in lessons}

    monkeypatch.setattr("manasci.reporting._report.run_lessons", read_lessons)


def test_lessons_run_in_this_python_in_their_folder_on_one_thread(reported):
    printed = read(reported / "reports" / "01-one.html").select_one(".stdout").text
    assert printed.split("|") == [sys.executable, str(reported / "notebooks"), "1"]


def test_a_page_that_reads_another_log_than_the_courses_says_so(root, without_kernels):
    cell = new_code_cell("open('../data/duels.csv')")
    write_lesson(root, "00-whole", cell, new_markdown_cell("Won.", metadata={"tags": ["headline"]}))
    for is_other in (True, False):
        write_report(Workspace(root), root / "reports", wanted=[], hide_code=False, progress=print)
        pages = [
            read(root / "reports" / f"{name}.html") for name in ("00-whole", "index", "02-two")
        ]
        assert [bool(page.select(".other-data")) for page in pages] == [is_other, is_other, False]
        assert pages[1].select_one("a[href]")["href"] == "00-whole.html"
        generate(root / "data", force=True)


def test_widget_cells_are_left_out(reported):
    assert "slider" not in read(reported / "reports" / "01-one.html").text


def test_index_lists_the_questions_and_states_the_computed_result(reported):
    index = read(reported / "reports" / "index.html")
    assert [link.text for link in index.select("ol a")] == ["one <é>", "two <é>", "three <é>"]
    assert [text.text for text in index.select("ol p")] == ["Why one?", "Why two?", "Why three?"]
    result = index.select_one("details[open]").extract()
    assert "Spoiler" in result.summary.text and "The best wins 42%." in result.text
    assert "42" not in index.body.text
    assert "aphyer" in index.text and index.select("a[href='playground.html']")


@pytest.mark.parametrize(("student", "hide_code"), [(True, False), (False, True)])
def test_the_result_is_folded_for_students_and_projectors(
    root, without_kernels, student, hide_code
):
    workspace, out = Workspace(root, student=student), root / "reports"
    write_report(workspace, out, wanted=["2"], hide_code=hide_code, progress=print)
    assert "42%" in read(out / "index.html").select_one("details:not([open])").text


def test_a_partial_run_in_another_style_says_so_and_keeps_the_result_folded(
    cli, root, without_kernels
):
    index = root / "reports" / "index.html"
    assert "`manasci report 1 3 --hide-code`" in cli("report", "2", "--hide-code").err
    assert "`manasci report 2`" in cli("report", "1").err
    assert "42%" in read(index).select_one(".projector details:not([open])").text
    assert read(index).body.text.count("This page shows its code") == 2
    assert "two styles" not in cli("report", "2").err
    assert "42%" in read(index).select_one("details[open]").text


def test_the_index_gives_times_and_sets_the_later_lessons_apart(cli, root, without_kernels):
    for name in ("08-eight", "09-nine", "10-ten"):
        write_lesson(root, name)
    assert cli("report", "10").status == 0
    course, further = read(root / "reports" / "index.html").select("ol")
    assert [item["value"] for item in course.select("li")] == ["1", "2", "3"]
    assert [item["value"] for item in further.select("li")] == ["8", "9", "10"]
    assert "extras" in further.find_previous("p").text
    assert further.select_one(".time").text == "About 80 minutes, and 5 more."


def test_a_lesson_without_its_download_says_how_to_get_it(cli, root):
    advice = "It needs <data>. Run `manasci fetch`."
    source = f"class DownloadNeeded(Exception): ...\nraise DownloadNeeded({advice!r})"
    write_lesson(root, "10-ten", new_code_cell(source), new_code_cell("1 / 0"))
    run = cli("report", "10")
    assert run.status == 0 and advice in run.err
    page = read(root / "reports" / "10-ten.html").article
    assert "Story." in page.text and "1 / 0" not in page.text
    assert page.select_one(".download").text == advice.replace("`", "")
    status = read(root / "reports" / "index.html").select_one("li[value='10'] .status")
    assert status.text == "It needs <data>. Run manasci fetch. Then run manasci report 10."


def test_progress_is_left_off_the_page(cli, root):
    source = """
import sys
from manasci._progress import reporter
reporter(True)("Any words at all")
"""
    warned = new_code_cell(source + "print('Careful.', file=sys.stderr)")
    write_lesson(root, "10-ten", new_code_cell(source), warned)
    assert cli("report", "10").status == 0
    shown = read(root / "reports" / "10-ten.html").select(".output")
    assert [output.text for output in shown] == ["Careful."]


def test_long_lessons_start_before_short_ones(root, monkeypatch):
    started = []

    async def note(lesson, notebook):
        started.append(lesson.number)

    monkeypatch.setattr(_execute, "_run", note)
    path = root / "notebooks" / "01-one.ipynb"
    _execute.run_lessons([Lesson(number, path) for number in range(1, 12)], print)
    assert sorted(started) == list(range(1, 12))
    assert max(map(started.index, (4, 5, 6, 9))) < min(map(started.index, (1, 2, 8)))


def test_pages_link_to_each_other_and_other_files_stay(reported):
    out = reported / "reports"
    assert neighbours(out / "01-one.html") == {"next": "02-two.html"}
    assert neighbours(out / "02-two.html") == {"prev": "01-one.html", "next": "03-three.html"}
    assert read(out / "01-one.html").select("article a[href='03-three.html']")
    assert_no_link_dangles(out)
    assert (out / "figures" / "mine.png").read_text() == "mine"


def test_in_a_browser_pages_fit_a_phone_and_fetch_nothing(reported, chromium):
    page, requests, complaints = chromium.new_page(viewport={"width": 380, "height": 700}), [], []
    page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto((reported / "reports" / "index.html").as_uri())
    assert page.get_by_text("42%").is_visible()
    page.click("summary")
    assert not page.get_by_text("42%").is_visible()
    page.click("ol a")
    assert page.locator(".code").last.evaluate("code => code.scrollWidth") < 380
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.click(".pager a[rel=next]")
    above, below = (page.locator("mfrac mi").nth(part).bounding_box() for part in (0, 1))
    assert above["y"] + above["height"] <= below["y"]
    assert (requests, complaints) == (["index.html", "01-one.html", "02-two.html"], [])


def test_single_lessons_add_up_and_links_never_dangle(cli, root, without_kernels):
    out = root / "data" / "slides"
    run = cli("report", "1", "--out", "slides", "--hide-code", "--json")
    assert run.json["pages"] == [str(out / "01-one.html")]
    assert "long_line" not in read(out / "01-one.html").text
    assert neighbours(out / "01-one.html") == {}
    assert "manasci report 3" in read(out / "index.html").text
    assert_no_link_dangles(out)

    assert cli("report", "3", "--out", "slides").status == 0
    assert neighbours(out / "01-one.html") == {"next": "03-three.html"}
    assert read(out / "01-one.html").select(".projector article a[href='03-three.html']")
    assert_no_link_dangles(out)


def test_other_pages_stay_but_not_a_result_from_other_data(cli, root, without_kernels):
    before = contents(root / "reports")
    assert cli("report", "2").status == 0
    assert contents(root / "reports") == before

    generate(root / "data", duels=300, seed=1, force=True)
    assert cli("report", "2").status == 0
    index = read(root / "reports" / "index.html").body.text
    assert "42%" not in index and index.count("Rendered from other data") == 2


def test_the_index_marks_a_lesson_that_was_edited_but_not_one_that_was_only_run(
    cli, root, without_kernels
):
    def edit(name, **changes):
        notebook = nbformat.read(path := root / "notebooks" / f"{name}.ipynb", 4)
        notebook.cells[1].update(changes)
        nbformat.write(notebook, path)

    edit("01-one", execution_count=7, metadata={"scrolled": True})
    edit("03-three", source="'The best wins 43%.'")
    cli("report", "2")
    index = read(root / "reports" / "index.html")
    (status,) = index.select(".status")
    assert "edited" in status.text and status.code.text == "manasci report 3"
    assert "42%" not in index.body.text
    cli("report", "3")
    assert not read(root / "reports" / "index.html").select(".status")


@pytest.mark.parametrize("is_at_home", [True, False])
def test_the_indexs_commands_write_to_its_own_folder(
    cli, root, without_kernels, monkeypatch, is_at_home
):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(root if is_at_home else root / "elsewhere"))
    cli("report", "1", "--hide-code", "--out", "my slides")
    slides = root / "data" / "my slides"
    command = read(slides / "index.html").select_one(".status code").text
    assert (root.name in command) != is_at_home
    monkeypatch.chdir(root)
    assert cli(*shlex.split(command)[1:]).status == 0
    assert read(slides / "02-two.html").select(".projector")


def test_a_page_of_an_earlier_release_is_kept_until_its_lesson_is_run(cli, root, without_kernels):
    old = "Mine\n<!-- Written by manasci report, format 1. The next report replaces this file. -->"
    (page := root / "reports" / "01-one.html").write_text(old)
    assert cli("report", "2").status == 0 and page.read_text() == old
    assert cli("report", "1").status == 0 and read(page).article


@pytest.mark.parametrize(
    ("source", "cause"), [("1 / 0", "ZeroDivisionError"), ("import os; os._exit(1)", "kernel died")]
)
def test_a_failing_lesson_is_named_stops_the_others_and_changes_nothing(cli, root, source, cause):
    write_lesson(root, "01-one", new_code_cell("import time; time.sleep(10_000)"))
    write_lesson(root, "02-two", new_code_cell(source, id="fragile"))
    before, children = contents(root), set(psutil.Process().children())
    run = cli("report", "1", "2")
    assert run.status == 1 and run.out == ""
    assert "Running 01-one" in run.err
    assert "02-two.ipynb, failed in cell 2 (fragile)" in run.err
    assert source in run.err and cause in run.err and "Traceback" not in run.err
    assert contents(root) == before
    assert set(psutil.Process().children()) <= children


@pytest.mark.parametrize(
    ("file", "arguments", "message"),
    [
        ("reports/index.html", [], "will not replace it"),
        ("reports/02-two.html", [], "will not replace it"),
        ("data/taken", ["--out", "taken/pages"], "is a file"),
        ("data/duels.csv", [], "duels.csv"),
        ("notebooks/02-two.ipynb", [], "not a valid notebook"),
        ("data/other", ["9"], "no lesson '9'"),
    ],
)
def test_refused_before_any_lesson_runs(cli, root, file, arguments, message):
    (root / file).write_text("mine")
    before = contents(root)
    run = cli("report", *arguments)
    assert run.status == 2 and message in run.err and "Running" not in run.err
    assert contents(root) == before
