"""LaTeX as MathML, in pieces that wrap on a narrow screen."""

import html
import re

from bs4 import BeautifulSoup, Tag
from latex2mathml.converter import convert

# About as many symbols as fit across a phone.
_SHORT = 24
_BREAK_BEFORE = frozenset("=≈≤≥<>≠∝→⇒⟹⇔⟺+−×·⋅±")
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")


def maths_html(latex: str, *, block: bool) -> str:
    """One formula, set apart as a block or within its line."""
    # latex2mathml garbles `aligned`, but lays out `align*` properly.
    source = re.sub(r"\\(begin|end)\{aligned\}", r"\\\1{align*}", latex.strip())
    source = re.sub(r"\\(begin|end)\{equation\*?\}", "", source)
    display = "block" if block else "inline"
    try:
        row = BeautifulSoup(convert(source, display=display), "html.parser").select("mrow")[0]
    except Exception:  # Its errors share no base class. As in Jupyter, bad maths shows as typed.
        return f'<code class="bad-math">{html.escape(latex)}</code>'
    for root in row.select("msqrt"):
        # Chromium sets the bar so close over a short letter that n reads as pi.
        root.append(Tag(name="mspace", attrs={"height": "0.7em"}))
    pieces = "".join(
        f'<math display="{display}"><mrow>{"".join(map(str, piece))}</mrow></math>'
        for piece in _pieces(row)
    )
    return f'<span class="equation">{pieces}</span>' if block else pieces


def _pieces(row: Tag) -> list[list[Tag]]:
    """Cut a long formula where a typesetter would, since no browser breaks a line of MathML."""
    terms = [term for term in row.children if isinstance(term, Tag)]
    if _length(terms) <= _SHORT:
        return [terms]
    pieces: list[list[Tag]] = [[]]
    depth = 0
    for term in terms:
        piece = pieces[-1]
        if piece and _may_break(piece[-1], term) and (depth <= 0 or _length(piece) > _SHORT / 2):
            # An operator with nothing before it would be spaced as a sign.
            pieces.append([Tag(name="mi")] if term.name == "mo" else [])
        pieces[-1].append(term)
        # A bracket may carry a power, as in (a + b)^2.
        depth += (term.get_text() in _OPENING) - (term.get_text()[:1] in _CLOSING)
    return pieces


def _may_break(before: Tag, after: Tag) -> bool:
    if before.name == "mspace" and re.fullmatch(r"[1-9][\d.]*em", str(before.get("width"))):
        return True
    if before.name == "mo" and before.get_text() not in _CLOSING:
        return False
    if after.name == "mfrac":
        return before.name in ("mo", "mrow")
    return after.name == "mo" and after.get_text() in _BREAK_BEFORE


def _length(terms: list[Tag]) -> int:
    return sum(len(term.get_text()) for term in terms)
