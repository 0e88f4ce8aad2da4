"""An executed notebook's cells as HTML."""

import re
from collections.abc import Iterator
from html import escape
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag
from nbconvert.filters.ansi import strip_ansi
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from manasci.classroom import has_tag
from manasci.reporting._figures import figure_html
from manasci.reporting._markdown import markdown_html

_WIDGET = "application/vnd.jupyter.widget-view+json"
_BOXED_TAGS = ("exercise", "guess")
_LOG = re.compile(r"lesson_data\(|duels\.csv")
_OTHER_DATA = (
    "This page was made from other data than the course's log. Its tables and figures come from "
    "that data, but its prose and titles describe the course's, and may not hold here."
)
_NUMBER = re.compile(r"[-+−]?[\d.,]+(e[-+]?\d+)?%?|nan|-?inf|[-–—]|\.\.\.|", re.I)


def notebook_html(
    notebook: NotebookNode, folder: Path, *, hide_code: bool, other_data: bool = False
) -> str:
    """The body of a lesson's page. `folder` holds the pictures that its prose names."""
    parts = []
    cells = [cell for cell in notebook.cells if not has_tag(cell, "verify")]
    if other_data and any(cell.cell_type == "code" and _LOG.search(cell.source) for cell in cells):
        parts.append(_message(_OTHER_DATA, "other-data"))
    parts += _with_answers_folded(cells, folder, hide_code)
    return _self_contained("\n".join(filter(None, parts)))


def _with_answers_folded(cells: list[NotebookNode], folder: Path, hide_code: bool) -> Iterator[str]:
    """Each cell's HTML, but with a fold around the cells that would give an answer away."""
    while cells:
        first, *rest = cells
        content, count = _cell(first, folder, hide_code), 0
        if has_tag(first, "solution"):
            count = len(list(takewhile(lambda cell: has_tag(cell, "check"), rest)))
            checks = "".join(_cell(cell, folder, hide_code) for cell in rest[:count])
            # The reader has not answered anything, so there is nothing to call right.
            checks = checks.replace('<p class="verdict">Right. ', '<p class="verdict">')
            content = _folded(content + checks, "solution", "Solution")
        elif hide_code and has_tag(first, "guess"):
            # With no code between them, a class would see the result beside the question.
            count = _length_of_answer(first, rest)
            answer = "".join(_with_answers_folded(rest[:count], folder, hide_code))
            content += _folded(answer, "answer", "Show the result")
        yield content
        cells = rest[count:]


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


def _cell(cell: NotebookNode, folder: Path, hide_code: bool) -> str:
    if has_tag(cell, "download"):
        return _message(cell.source, "download")
    if cell.cell_type == "raw" and has_tag(cell, "answer"):
        return _plain(cell.source, "result")
    if cell.cell_type == "raw" or not cell.source.strip():
        return ""
    headline = " headline" * has_tag(cell, "headline")
    if cell.cell_type == "markdown":
        kind = next((tag for tag in _BOXED_TAGS if has_tag(cell, tag)), "prose")
        content = markdown_html(cell.source, folder, cell.get("attachments"))
        return f'<div class="{kind}{headline}">{content}</div>'
    code = ""
    if not hide_code or has_tag(cell, "show-code"):
        code = highlight(cell.source, PythonLexer(), HtmlFormatter(cssclass="highlight code"))
    outputs = "".join(_output(output, cell, folder) for output in cell.outputs)
    shown = f'<div class="output{headline}">{outputs}</div>' if outputs else ""
    if code and has_tag(cell, "finding"):  # Its code would only say the same thing twice.
        return shown + _folded(code, "workings", "Workings")
    return code + shown


def _output(output: NotebookNode, cell: NotebookNode, folder: Path) -> str:
    if output.output_type == "stream":
        return _plain(output.text, output.name)
    if output.output_type == "error":
        return _plain(f"{output.ename}: {output.evalue}", "stderr")
    data = output.data
    if _WIDGET in data:
        return ""
    for kind in ("image/png", "image/jpeg", "image/svg+xml"):
        if kind in data:
            return figure_html(output, kind, cell.metadata.get("manasci", {}).get("alt"))
    if "text/html" in data:
        # Parsed alone, so that an unclosed tag cannot swallow the rest of the page.
        return str(BeautifulSoup(data["text/html"], "html.parser"))
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return f'<div class="said">{markdown_html(data[kind], folder)}</div>'
    text = data.get("text/plain", "")
    if has_tag(cell, "check"):
        return _message(text, "verdict")
    return _plain(text, "result") if text else ""


def _message(text: str, kind: str) -> str:
    """A message as a paragraph. It stays plain text, but for code between backticks."""
    marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
    return f'<p class="{kind}">{marked}</p>'


def _plain(text: str, kind: str) -> str:
    return f'<pre class="{kind}">{escape(strip_ansi(text).rstrip())}</pre>'


def _self_contained(html: str) -> str:
    """Remove anything that a page would fetch, and add anchors and scrolling tables."""
    soup = BeautifulSoup(html, "html.parser")
    for tag in soup.select("script, link, iframe, object, embed, base, meta, style[scoped]"):
        tag.extract()
    for image in soup.select("img:not([src^='data:'])"):
        image.replace_with(f"[Picture left out: {image.get('alt') or image.get('src')}]")
    for link in soup.select("a[href]"):
        target = str(link["href"])
        if not re.match(r"#|https?:|mailto:", target):
            # Which neighbouring pages exist is known only when the report is put together.
            del link["href"]
            link["data-page"] = Path(unquote(target.partition("#")[0])).stem
    for table in soup.select("table"):
        del table["border"]
        _align_numbers(table)
        table.wrap(soup.new_tag("div", attrs={"class": "table", "tabindex": "0"}))
    taken: set[str] = set()
    for heading in soup.select("h1, h2, h3"):
        # Jupyter's own anchors, so that a link within a notebook works on its page too.
        anchor = "-".join(heading.get_text().split())
        while anchor in taken:
            anchor += "-"
        taken.add(anchor)
        heading["id"] = anchor
    return str(soup)


def _align_numbers(table: Tag) -> None:
    """Give the class `number` to the table's columns that hold only numbers.

    Columns are counted from the right, because merged labels on the left make rows differ in
    length.
    """
    rows = [row.select("td, th")[::-1] for row in table.select("tr")]
    for place in range(max(map(len, rows), default=0)):
        column = [row[place] for row in rows if place < len(row)]
        values = [cell.get_text().strip() for cell in column if cell.name == "td"]
        if any(values) and all(_NUMBER.fullmatch(value) for value in values):
            for cell in column:
                cell["class"] = " ".join([*cell.get_attribute_list("class"), "number"])
