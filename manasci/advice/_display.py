"""Sections of sentences and tables, and how they look in a terminal and in a notebook."""

import html
import io
import textwrap
from collections import Counter
from collections.abc import Sequence

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from manasci._pages import Section, TextTable


def lineup_text(members: Sequence[str]) -> str:
    counts = Counter(members).items()
    return ", ".join(name if copies == 1 else f"{name}*{copies}" for name, copies in counts)


def as_text(sections: Sequence[Section], width: int) -> str:
    parts = []
    for section in sections:
        lines = [_printable(section.title)]
        if section.table:
            lines.append(_drawn(section.table, width))
        lines += [
            textwrap.fill(f"- {sentence}", 96, subsequent_indent="  ", break_on_hyphens=False)
            for sentence in map(_printable, section.sentences)
        ]
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def as_html(sections: Sequence[Section]) -> str:
    parts = []
    for section in sections:
        parts.append(f"<h4>{html.escape(section.title)}</h4>")
        if table := section.table:
            parts.append(pd.DataFrame(table.rows, columns=table.headers).to_html(index=False))
        items = "".join(f"<li>{html.escape(sentence)}</li>" for sentence in section.sentences)
        parts.append(f"<ul>{items}</ul>")
    return "\n".join(parts)


def _drawn(table: TextTable, width: int) -> str:
    """Cells are text, never Rich markup, since they may hold users' names."""
    grid, out = Table(box=box.ASCII2, show_edge=False, pad_edge=False), io.StringIO()
    for header in table.headers:
        grid.add_column(Text(_printable(header)), overflow="fold")
    for row in table.rows:
        grid.add_row(*(Text(_printable(cell)) for cell in row))
    Console(file=out, width=width, color_system=None, force_jupyter=False).print(grid)
    return out.getvalue().rstrip("\n")


def _printable(text: str) -> str:
    """Users' names may hold control codes, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
