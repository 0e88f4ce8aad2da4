"""Run the lessons and store their outputs: uv run python -m tests.lessons.refresh [N]..."""

import base64
import hashlib
import json
import sys
from pathlib import Path

import nbformat

from manasci._files import write_files
from manasci.classroom import Workspace, choose_lessons, has_tag, is_course_log, lessons_in
from manasci.classroom._course.lessons import without_outputs
from manasci.reporting._execute import run_lessons

ROOT = Path(__file__).parents[2]
COMMAND = "uv run python -m tests.lessons.refresh"
README_FIGURES = {0: "answer.png", 7: "headline.png"}


def checksum(lesson, notebook):
    """Of the code, its outputs and the lesson's tables, so that a change to any one shows."""
    code = [(cell.source, cell.outputs) for cell in notebook.cells if cell.cell_type == "code"]
    tables = sorted(lesson.path.parent.glob(f"{lesson.number:02}-*.csv"))
    content = json.dumps(code, sort_keys=True).encode() + b"".join(map(Path.read_bytes, tables))
    return hashlib.sha256(content).hexdigest()[:16]


def readme_figure(lesson, notebook):
    """The path and the bytes of the figure that the README takes from this lesson."""
    (cell,) = (c for c in notebook.cells if has_tag(c, "headline") and c.cell_type == "code")
    path = ROOT / "reports" / "figures" / README_FIGURES[lesson.number]
    return path, base64.b64decode(cell.outputs[0].data["image/png"])


def describe_figures(cell):
    """Copy a cell's alt text to where viewers look: the picture's metadata, and its plain text."""
    if alt := cell.metadata.get("manasci", {}).get("alt"):
        for output in cell.outputs:
            if "image/png" in output.get("data", ()):
                output.metadata.setdefault("image/png", {})["alt"] = alt
                output.data["text/plain"] = alt


def main(wanted):
    workspace = Workspace(ROOT)
    if not is_course_log(workspace.read_data()[0]):
        sys.exit("data/ does not hold the course's log. Move it away, and it will be made again.")
    lessons = lessons_in(workspace.notebooks)
    files = {}
    for lesson, ran in run_lessons(choose_lessons(lessons, wanted) or lessons, print).items():
        if has_tag(ran.cells[-1], "download"):
            continue
        results, notebook = {cell.id: cell for cell in ran.cells}, without_outputs(lesson.read())
        for cell in notebook.cells:
            if cell.cell_type == "code" and not has_tag(cell, "widget"):
                if cell.source != results[cell.id].source:
                    sys.exit(f"{lesson.name} was edited while it ran. Nothing was stored.")
                cell.update({key: results[cell.id][key] for key in ("outputs", "execution_count")})
                describe_figures(cell)
        notebook.metadata.manasci["checksum"] = checksum(lesson, notebook)
        files[lesson.path] = nbformat.writes(notebook) + "\n"
        if lesson.number in README_FIGURES:
            files.update([readme_figure(lesson, notebook)])
    write_files(files, force=True)


if __name__ == "__main__":
    main(sys.argv[1:])
