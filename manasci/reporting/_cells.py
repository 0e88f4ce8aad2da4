"""An executed notebook's cells as HTML."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from manasci.classroom import has_tag
from manasci.reporting._left_out import notice
from manasci.reporting._markdown import Prose
from manasci.reporting._outputs import OutputRenderer, message, plain
from manasci.reporting._tables import lay_out
from manasci.reporting._widgets import saved_widgets

_UNSHOWN_TAGS = ("verify", "widget")
_BOXED_TAGS = ("exercise", "guess")
_LOG = re.compile(r"lesson_data\(|duels\.csv")
_OTHER_DATA = (
    "This page was made from other data than the course's log. Its tables and figures come from "
    "that data, but its prose and titles describe the course's, and may not hold here."
)


def notebook_html(
    notebook: NotebookNode, folder: Path, *, hide_code: bool, other_data: bool = False
) -> str:
    """The body of a lesson's page. `folder` holds the pictures that its prose names."""
    outputs = OutputRenderer(Prose(folder), saved_widgets(notebook))
    shown = [
        (cell, _with_cell_number(_cell(cell, outputs, hide_code), number))
        for number, cell in enumerate(notebook.cells, 1)
        if not any(has_tag(cell, tag) for tag in _UNSHOWN_TAGS)
    ]
    parts = list(_with_answers_folded(shown, hide_code))
    if other_data and any(c.cell_type == "code" and _LOG.search(c.source) for c, _ in shown):
        parts.insert(0, message(_OTHER_DATA, "other-data"))
    return _finished("\n".join(filter(None, parts)))


def _with_cell_number(html: str, number: int) -> str:
    return html.replace('<span class="left-out">', f'<span class="left-out" data-cell="{number}">')


def _with_answers_folded(shown: list[tuple[NotebookNode, str]], hide_code: bool) -> Iterator[str]:
    """Each cell's HTML, but with a fold around the cells that would give an answer away."""
    while shown:
        (first, content), *rest = shown
        later, count = [cell for cell, _ in rest], 0
        if has_tag(first, "solution"):
            count = len(list(takewhile(lambda cell: has_tag(cell, "check"), later)))
            checks = "".join(html for _, html in rest[:count])
            # The reader has not answered anything, so there is nothing to call right.
            checks = checks.replace('<p class="verdict">Right. ', '<p class="verdict">')
            content = _folded(content + checks, "solution", "Solution")
        elif hide_code and has_tag(first, "guess"):
            # With no code between them, a class would see the result beside the question.
            count = _length_of_answer(first, later)
            answer = "".join(_with_answers_folded(rest[:count], hide_code))
            content += _folded(answer, "answer", "Show the result")
        yield content
        shown = rest[count:]


def _length_of_answer(guess: NotebookNode, cells: list[NotebookNode]) -> int:
    """How many of the cells after a guess answer it.

    The answer ends at the cell that the guess names, past any headings and exercises. If the guess
    names none, the answer ends at its section's last `reveal`.
    """
    ids = [cell.get("id") for cell in cells]
    if (last := guess.metadata.get("manasci", {}).get("answer_ends")) and last in ids:
        return ids.index(last) + 1
    section = list(takewhile(lambda cell: not _starts_afresh(cell), cells))
    reveals = [place for place, cell in enumerate(section, 1) if has_tag(cell, "reveal")]
    return max(reveals, default=len(list(takewhile(lambda c: c.cell_type == "code", section))))


def _starts_afresh(cell: NotebookNode) -> bool:
    has_heading = cell.cell_type == "markdown" and re.search("^#+ ", cell.source, re.M)
    return bool(has_heading) or any(has_tag(cell, tag) for tag in _BOXED_TAGS)


def _folded(content: str, kind: str, summary: str) -> str:
    if not content:
        return ""
    return f'<details class="{kind}"><summary>{summary}</summary>{content}</details>'


def _cell(cell: NotebookNode, outputs: OutputRenderer, hide_code: bool) -> str:
    if not cell.source.strip():
        return ""
    if has_tag(cell, "download"):
        return message(cell.source, "download")
    if cell.cell_type == "raw" and has_tag(cell, "answer"):
        return plain(cell.source, "result")
    if cell.cell_type == "raw":
        return str(notice("a raw cell", "To show its text, make it a Markdown cell."))
    headline = " headline" * has_tag(cell, "headline")
    if cell.cell_type == "markdown":
        kind = next((tag for tag in _BOXED_TAGS if has_tag(cell, tag)), "prose")
        content = outputs.prose.html(cell.source, cell.get("attachments"))
        return f'<div class="{kind}{headline}">{content}</div>'
    code = ""
    if not hide_code or has_tag(cell, "show-code"):
        code = highlight(cell.source, PythonLexer(), HtmlFormatter(cssclass="highlight code"))
    results = "".join(outputs.html(output, cell) for output in cell.outputs)
    shown = f'<div class="output{headline}">{results}</div>' if results else ""
    if code and has_tag(cell, "finding"):  # Its code would only say the same thing twice.
        return shown + _folded(code, "workings", "Workings")
    return code + shown


def _finished(html: str) -> str:
    """Prepare the page's links and tables, and give its headings anchors."""
    soup = BeautifulSoup(html, "html.parser")
    for link in soup.select("a[href]"):
        target = str(link["href"])
        if not re.match(r"#|https?:|mailto:", target):
            # Which neighbouring pages exist is known only when the report is put together.
            del link["href"]
            link["data-page"] = Path(unquote(target.partition("#")[0])).stem
    for table in soup.select("table"):
        lay_out(table)
    taken: set[str] = set()
    for heading in soup.select("h1, h2, h3"):
        # Jupyter's own anchors, so that a link within a notebook works on its page too.
        anchor = "-".join(heading.get_text().split())
        while anchor in taken:
            anchor += "-"
        taken.add(anchor)
        heading["id"] = anchor
    return str(soup)
