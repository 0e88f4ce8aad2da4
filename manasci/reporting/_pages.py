"""Whole pages: a lesson with its links to the others, and the index."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from pygments.formatters.html import HtmlFormatter

from manasci._errors import InputError
from manasci._pages import render
from manasci.classroom import Lesson
from manasci.reporting._markdown import Prose

INDEX = "index.html"
PLAYGROUND = "playground.html"
# The lessons from this one on do not depend on each other.
_FIRST_FURTHER_LESSON = 8

# The last line of every file that a report writes, and so of every file that it may replace.
_SIGNATURE = "<!-- Written by manasci report, format 2. The next report replaces this file. -->"
_ANY_SIGNATURE = b"<!-- Written by manasci report, format "

_STYLE = {
    "code_style": "\n".join(HtmlFormatter(style="default").get_token_style_defs(".highlight")),
    # MathML needs a font that is made for it, and many phones and Linux desktops have none.
    "maths_font": base64.b64encode(
        files("manasci.reporting").joinpath("templates/maths.woff2").read_bytes()
    ).decode(),
}


@dataclass(frozen=True)
class Rendering:
    """A lesson's cells as HTML, with checksums of the data and the lesson that made them."""

    body: str
    data_checksum: str
    lesson_checksum: str
    hide_code: bool


@dataclass(frozen=True)
class _Entry:
    lesson: Lesson
    argument: str  # What chooses this lesson alone on the command line.
    title: str
    question: str
    time: str
    href: str | None
    other_data: bool
    edited: bool
    hide_code: bool
    download: str  # As HTML, how to get the file without which the lesson stopped.


def page_name(lesson: Lesson) -> str:
    return f"{lesson.name}.html"


def argument_for(lesson: Lesson, lessons: Sequence[Lesson]) -> str:
    """The lesson's number, or its name if another of the lessons has that number too."""
    is_shared = sum(other.number == lesson.number for other in lessons) > 1
    return lesson.name if is_shared else str(lesson.number)


def lesson_checksum(notebook: NotebookNode) -> str:
    """A checksum of what the author wrote. Running a notebook and saving it does not change it."""
    written = [
        [cell.cell_type, cell.source, cell.get("attachments") or None]
        + [cell.metadata.get(key) or None for key in ("tags", "manasci", "alt")]
        for cell in notebook.cells
        if cell.source.strip()
    ]
    return hashlib.sha256(json.dumps(written, sort_keys=True).encode()).hexdigest()


def command_for(arguments: Sequence[str], *, hide_code: bool, out: Path | None) -> str:
    """The command that makes some pages again. `out` is None for the workspace's usual folder."""
    words = ["manasci report", *arguments, *["--hide-code"] * hide_code]
    if out:
        # A page may be published, and the home folder's name is often the user's.
        home = Path.home().resolve()
        folder = "~" / out.relative_to(home) if out.is_relative_to(home) else out
        words.append(f'--out "{folder.as_posix()}"')
    return " ".join(words)


def sign(html: str) -> str:
    return f"{html.rstrip()}\n{_SIGNATURE}\n"


def is_ours(path: Path) -> bool:
    """Whether a file was written by a report, and so may be replaced."""
    return path.is_file() and _ANY_SIGNATURE in path.read_bytes()[-200:]


def earlier_rendering(path: Path) -> Rendering | None:
    """The lesson in a page that an earlier report wrote, if there is one."""
    if not is_ours(path):
        return None
    page = path.read_text(encoding="utf-8", errors="replace")
    article = r'<article data-checksum="(\w+)" data-lesson="(\w+)" data-code="(\w+)">(.*)</article>'
    found = re.search(article, page, re.S)
    if not found or _SIGNATURE not in page:
        return None
    return Rendering(found[4], found[1], found[2], hide_code=found[3] == "hidden")


def site(
    lessons: Sequence[Lesson],
    renderings: Mapping[Lesson, Rendering],
    *,
    data_checksum: str,
    student: bool,
    out: Path | None = None,
) -> dict[str, str]:
    """Pages by file name: one for each rendering, and an index of all `lessons`.

    The index is made for a projector while any page is, so that running one lesson again cannot
    unfold the result before a class. `out` is the report's folder, unless that is the usual one.
    """
    entries = [
        _entry(lesson, argument_for(lesson, lessons), renderings.get(lesson), data_checksum)
        for lesson in lessons
    ]
    present = [entry for entry in entries if entry.href]
    targets = {entry.lesson.name: str(entry.href) for entry in present}
    targets |= {Path(name).stem: name for name in (INDEX, PLAYGROUND)}
    pages, headlines = {}, []
    for place, entry in enumerate(present):
        rendering = renderings[entry.lesson]
        body = _linked(rendering.body, targets)
        pages[page_name(entry.lesson)] = render(
            "reporting/templates/lesson.html",
            **_STYLE,
            entry=entry,
            body=str(body),
            sections=[(heading.get("id"), heading.get_text()) for heading in body.select("h2")],
            data_checksum=rendering.data_checksum,
            lesson_checksum=rendering.lesson_checksum,
            hide_code=rendering.hide_code,
            has_maths="<math" in rendering.body,
            previous=present[place - 1] if place else None,
            next=present[place + 1] if place + 1 < len(present) else None,
        )
        if not (entry.other_data or entry.edited) and (parts := body.select(".headline")):
            notice = body.select(".other-data")
            headlines.append((entry, "".join(map(str, [*notice, *parts]))))
    pages[INDEX] = _index(entries, headlines, student, out)
    return {name: sign(html) for name, html in pages.items()}


def _index(
    entries: Sequence[_Entry],
    headlines: Sequence[tuple[_Entry, str]],
    student: bool,
    out: Path | None,
) -> str:
    """The index page. `headlines` holds the HTML of the results that lessons show on it."""
    projector = any(entry.hide_code for entry in entries)
    return render(
        "reporting/templates/index.html",
        **_STYLE,
        solution=[entry for entry in entries if not entry.lesson.is_for_students],
        course=[entry for entry in entries if 0 < entry.lesson.number < _FIRST_FURTHER_LESSON],
        further=[entry for entry in entries if entry.lesson.number >= _FIRST_FURTHER_LESSON],
        headlines=headlines,
        hide_code=projector,
        command_for=lambda entry: command_for([entry.argument], hide_code=projector, out=out),
        has_maths=any("<math" in headline for _, headline in headlines),
        fold_result=projector or student,
    )


def _linked(body: str, targets: Mapping[str, str]) -> BeautifulSoup:
    soup = BeautifulSoup(body, "html.parser")
    for link in soup.select("a[data-page]"):
        del link["href"]
        if target := targets.get(str(link["data-page"])):
            link["href"] = target
    return soup


def _entry(
    lesson: Lesson, argument: str, rendering: Rendering | None, data_checksum: str
) -> _Entry:
    """Gather what the index says of a lesson.

    Most is read from its first cell: `# N. Title`, a question in bold, and `Time: ...`.
    """
    try:
        notebook = lesson.read()
    except InputError:  # A damaged notebook should not stop the report of another lesson.
        notebook = NotebookNode(cells=[])
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    opening = BeautifulSoup(Prose(lesson.path.parent).html("".join(prose[:1])), "html.parser")
    title, question = opening.select_one("h1"), opening.select_one("p > strong")
    paragraphs = (" ".join(paragraph.get_text().split()) for paragraph in opening.select("p"))
    time = next((text[len("Time: ") :] for text in paragraphs if text.startswith("Time: ")), "")
    download = rendering and re.search(r'<p class="download">(.*?)</p>', rendering.body, re.S)
    return _Entry(
        lesson,
        argument,
        title=re.sub(r"^\d+\.\s+", "", title.get_text()) if title else lesson.name,
        question=" ".join(question.get_text().split()) if question else "",
        time=time[:1].upper() + time[1:],
        href=quote(page_name(lesson)) if rendering else None,
        other_data=rendering is not None and rendering.data_checksum != data_checksum,
        edited=rendering is not None and rendering.lesson_checksum != lesson_checksum(notebook),
        hide_code=rendering is not None and rendering.hide_code,
        download=download[1] if download else "",
    )
