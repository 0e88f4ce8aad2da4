"""LaTeX as MathML, in pieces that wrap on a narrow screen."""

import contextlib
import html
import re
import unicodedata

from bs4 import BeautifulSoup, Tag
from latex2mathml.converter import Converter

from manasci.reporting._left_out import notice

# About as many symbols as fit across a phone.
_SHORT = 24
_BREAK_BEFORE = frozenset("=≈≤≥<>≠∝→⇒⟹⇔⟺+−×·⋅±")
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.S)
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|def|DeclareMathOperator)\*?\s*\{?\s*\\([A-Za-z]+)"
)
# Marks a user's macros, so that one may replace a command that latex2mathml has built in.
_OWN = "UsersOwn"
# latex2mathml would misread these: a macro with an optional argument, and one before \over.
_MISREAD = re.compile(
    rf"\\newcommand\W*\w+\W*\[\d\]\s*\[|{_OWN}.*\\(?:over|choose|atop|above)\b", re.S
)


class Maths:
    """Renders one notebook's formulas. As in Jupyter, a macro lasts for the rest of the page."""

    def __init__(self) -> None:
        self._macros: dict[str, tuple[list[str], int]] = {}
        self._names: set[str] = set()

    def html(self, latex: str, *, block: bool) -> str:
        """One formula, set apart as a block or within its line. Bad maths shows as typed."""
        try:
            row = self._mathml(latex, "block" if block else "inline")
        except Exception:  # Its errors share no base class.
            return _as_typed(latex, "Its TeX could not be read.")
        if unknown := re.findall(r"\\[A-Za-z]+", row.get_text(" ").replace(_OWN, "")):
            return _as_typed(latex, f"This page does not know {', '.join(dict.fromkeys(unknown))}.")
        return _typeset(row, block) if row.contents else ""

    def _mathml(self, latex: str, display: str) -> Tag:
        # latex2mathml garbles `aligned`, but lays out `align*` properly.
        source = re.sub(r"\\(begin|end)\{aligned\}", r"\\\1{align*}", latex.strip())
        source = re.sub(r"\\(begin|end)\{equation\*?\}|\\label\{[^{}]*\}", "", source)
        self._names.update(_DEFINITION.findall(source))
        source = re.sub(r"\\(?:re)?newcommand\*?", r"\\newcommand", source)
        source = source.replace(r"\DeclareMathOperator*", r"\DeclareMathOperator")
        source = _COMMAND.sub(lambda name: name[0] + _OWN * (name[1] in self._names), source)
        if _MISREAD.search(source):
            raise ValueError(source)
        converter = Converter(display=display)
        converter.macros = self._macros
        return BeautifulSoup(converter.convert(source), "html.parser").select("mrow")[0]


def _as_typed(latex: str, why: str) -> str:
    left_out = notice("the typesetting of a formula, which is shown as it was typed", why)
    return f'<code class="bad-math">{html.escape(latex)}</code>{left_out}'


def _typeset(row: Tag, block: bool) -> str:
    display = "block" if block else "inline"
    for root in row.select("msqrt"):
        # Chromium sets the bar so close over a short letter that n reads as pi.
        root.append(Tag(name="mspace", attrs={"height": "0.7em"}))
    for letters in row.select("mi[mathvariant], mn[mathvariant]"):
        letters.string = "".join(_styled(c, str(letters["mathvariant"])) for c in letters.text)
    pieces = "".join(
        f'<math display="{display}"><mrow>{"".join(map(str, piece))}</mrow></math>'
        for piece in _pieces(row)
    )
    return f'<span class="equation">{pieces}</span>' if block else pieces


def _styled(letter: str, style: str) -> str:
    """Unicode's own bold or script form of a letter, since Chromium ignores `mathvariant`."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    for family in ("MATHEMATICAL ", ""):  # A few, such as that of the reals, have older names.
        with contextlib.suppress(KeyError):
            return unicodedata.lookup(f"{family}{style.upper().replace('BOLD-', 'BOLD ')} {name}")
    return letter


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
