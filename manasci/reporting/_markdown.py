"""Jupyter's Markdown as HTML that needs no script: maths becomes MathML."""

import base64
import contextlib
import html
import mimetypes
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup, Comment
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from manasci.reporting._left_out import make_static
from manasci.reporting._maths import Maths

# As in Jupyter, maths is lifted out before the Markdown is read, so a bar in it cannot split a
# table's cell. It ends at a blank line, and not at an escaped dollar or one within braces.
_IN_A_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n))"
_FORMULA = rf"(?:\\.|\{{[^{{}}\n]*\}}|(?!\$){_IN_A_PARAGRAPH})++"
_CODE_OR_MATHS = re.compile(
    rf"""
      (?P<code> ^[ ]*(?P<fence>`{{3,}}|~{{3,}})[^`\n]*\n (?s:.*?) ^[ ]*(?P=fence)
              | (?<![\\`])(?P<ticks>`++) {_IN_A_PARAGRAPH}+? (?<!`)(?P=ticks)(?!`) )
    | \$\$ (?P<block>{_FORMULA}) \$\$
    | \$ (?P<inline>{_FORMULA}) \$
    | \\\\\[ (?P<bracketed_block>{_IN_A_PARAGRAPH}+?) \\\\\]
    | \\\\\( (?P<bracketed_inline>{_IN_A_PARAGRAPH}+?) \\\\\)
    | (?P<environment> \\begin\{{(?P<name>[a-z]+\*?)\}} {_IN_A_PARAGRAPH}*? \\end\{{(?P=name)\}} )
    | \\{{0,3}}\$  # A plain dollar. Jupyter's manual escapes it twice, and most people once.
    """,
    re.MULTILINE | re.VERBOSE,
)
# Only letters and digits, which Markdown leaves alone wherever they stand.
_MARKER = re.compile(r"zqmaths(\d+)zq")


class _Renderer(IPythonRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        # nbconvert's own embedding closes a hint's <details> early, so it is done afterwards.
        return f'<img alt="{html.escape(Markup(text).striptags())}" src="{html.escape(url)}">'


class Prose:
    """Renders one notebook's Markdown, cell by cell, as later cells may use earlier TeX macros.

    Args:
        folder: Where the pictures that it names are.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._maths = Maths()

    def html(self, source: str, attachments: dict[str, Any] | None = None) -> str:
        """Well-formed HTML that holds its pictures. `attachments` are the cell's pasted ones."""
        renderer = _Renderer(escape=False, exclude_anchor_links=True)
        marked, lifted = _lift_maths(source)
        soup = BeautifulSoup(MarkdownWithMath(renderer=renderer).render(marked), "html.parser")
        _restore_maths(soup, lifted, self._maths)
        embed_pictures(soup, self.folder, attachments)
        make_static(soup)
        return str(soup)


def embed_pictures(
    soup: BeautifulSoup, folder: Path, attachments: dict[str, Any] | None = None
) -> None:
    """Put each picture that is in `folder` or in `attachments` inside the HTML."""
    for image in soup.select("img[src]"):
        target = unquote(str(image["src"]))
        kind, _ = mimetypes.guess_type(target)
        if attached := (attachments or {}).get(target.removeprefix("attachment:")):
            image["src"] = "data:{};base64,{}".format(*next(iter(attached.items())))
        elif kind and kind.startswith("image/") and ":" not in target:
            with contextlib.suppress(OSError):
                encoded = base64.b64encode((folder / target).read_bytes()).decode()
                image["src"] = f"data:{kind};base64,{encoded}"


def _lift_maths(source: str) -> tuple[str, list[re.Match[str]]]:
    """The source with a numbered marker for each formula or dollar, and what each stands for."""
    lifted: list[re.Match[str]] = []

    def mark(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        lifted.append(found)
        return f"zqmaths{len(lifted) - 1}zq"

    return _CODE_OR_MATHS.sub(mark, source.replace("\r\n", "\n")), lifted


def _restore_maths(soup: BeautifulSoup, lifted: list[re.Match[str]], maths: Maths) -> None:
    """Put MathML for each marker. In code and in attributes, put back what was typed."""

    def as_typed(marker: re.Match[str]) -> str:
        return lifted[int(marker[1])][0]

    def as_html(marker: re.Match[str]) -> str:
        return _formula_html(lifted[int(marker[1])], maths)

    for tag in soup.select("*"):
        for name, value in tag.attrs.items():
            if isinstance(value, str):
                tag[name] = _MARKER.sub(as_typed, value)
    for text in soup.find_all(string=_MARKER):
        if isinstance(text, Comment):
            text.extract()
        elif text.find_parent(["code", "pre", "style", "script"]):
            text.replace_with(_MARKER.sub(as_typed, str(text)))
        else:
            restored = _MARKER.sub(as_html, html.escape(str(text)))
            text.replace_with(BeautifulSoup(restored, "html.parser"))


def _formula_html(found: re.Match[str], maths: Maths) -> str:
    """The HTML for one match of `_CODE_OR_MATHS`: a formula, or else a plain dollar sign."""
    if latex := found["block"] or found["bracketed_block"] or found["environment"]:
        return maths.html(latex, block=True)
    if latex := found["inline"] or found["bracketed_inline"]:
        return maths.html(latex, block=False)
    return "$"
