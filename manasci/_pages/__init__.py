"""What every web page shares: one shell, one Jinja environment and one kind of section.

A template lies beside the code that fills it in, and extends `_pages/shell.html`. A page holds all
that it needs, so it opens from a file with no network.
"""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import jinja2


@dataclass(frozen=True)
class TextTable:
    """A table whose cells are ready to print. `headers` is empty if its columns have no titles."""

    headers: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Section:
    """One part of an answer, which can be shown in a terminal, in a notebook or on a page.

    Attributes:
        key: The part's job, such as "warnings". A template styles and places a part by its key.
        title: Its heading, which may be empty.
        sentences: What it says.
        table: Its figures.
        code: Python that the reader can paste.
    """

    key: str
    title: str
    sentences: list[str]
    table: TextTable | None = None
    code: str = ""


def render(template: str, **values: object) -> str:
    """Fill in a template, which is named by its path inside the package. Values stay text."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "jinja2.Environment":
    import jinja2  # Most commands write no page, and start sooner without it.

    return jinja2.Environment(
        loader=jinja2.PackageLoader("manasci", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
