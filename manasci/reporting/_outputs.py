"""One output of a code cell as HTML. It is shown, or a notice says that it was left out."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from bs4 import BeautifulSoup
from nbconvert.filters.ansi import strip_ansi
from nbformat import NotebookNode, from_dict

from manasci.classroom import has_tag
from manasci.reporting import _widgets
from manasci.reporting._figures import PICTURES, alt_text, figure_html
from manasci.reporting._left_out import make_static, needs_a_script, notice
from manasci.reporting._markdown import Prose, embed_pictures


@dataclass(frozen=True)
class OutputRenderer:
    """Renders the outputs of one notebook.

    Attributes:
        prose: Renders the notebook's Markdown, and remembers its TeX macros.
        widgets: The notebook's widgets, by their ids.
    """

    prose: Prose
    widgets: Mapping[str, Any]

    def html(self, output: NotebookNode, cell: NotebookNode) -> str:
        """An output of `cell`, in the best of its forms that a page can show."""
        if output.output_type == "stream":
            return plain(output.text, output.name)
        if output.output_type == "error":
            return plain(f"{output.ename}: {output.evalue}", "stderr")
        data = output.data
        if _widgets.VIEW in data:
            return self._widget(data[_widgets.VIEW]["model_id"], cell)
        if kind := next((kind for kind in PICTURES if kind in data), None):
            return figure_html(output, kind, alt_text(cell))
        if "text/html" in data:
            # Parsed alone, so that an unclosed tag cannot swallow the rest of the page.
            soup = BeautifulSoup(data["text/html"], "html.parser")
            embed_pictures(soup, self.prose.folder)
            make_static(soup)
            return str(soup)
        if text := data.get("text/markdown") or data.get("text/latex"):
            return f'<div class="said">{self.prose.html(text)}</div>'
        return _as_text(data, cell)

    def _widget(self, widget_id: str, cell: NotebookNode) -> str:
        parts = list(_widgets.parts_of(widget_id, self.widgets))
        shown = [self.html(from_dict(one), cell) for p in parts for one in p.get("outputs", ())]
        controls = [p.get("_model_name", "Widget") for p in parts if "outputs" not in p]
        if controls:
            names = ", ".join(dict.fromkeys(name.removesuffix("Model") for name in controls))
            why = "It works only in a running notebook."
            shown.insert(0, str(notice(f"a widget ({names})", why)))
        return "".join(shown)


def _as_text(data: Mapping[str, Any], cell: NotebookNode) -> str:
    """An output that has no picture and no markup. Its text stands for it only if it is all."""
    if "application/json" in data:
        return plain(json.dumps(data["application/json"], indent=2, ensure_ascii=False), "result")
    text = data.get("text/plain", "")
    shown = message(text, "verdict") if has_tag(cell, "check") else plain(text, "result")
    if kinds := ", ".join(sorted(set(data) - {"text/plain"})):
        return f"{needs_a_script(f'an output of the type {kinds}')}{shown if text else ''}"
    return shown if text else ""


def message(text: str, kind: str) -> str:
    """A message as a paragraph. It stays plain text, but for code between backticks."""
    marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
    return f'<p class="{kind}">{marked}</p>'


def plain(text: str, kind: str) -> str:
    """Text as a terminal shows it, without its colours."""
    return f'<pre class="{kind}">{escape(strip_ansi(text).rstrip())}</pre>'
