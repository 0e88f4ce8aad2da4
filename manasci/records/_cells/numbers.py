"""Numbers as they are written in different countries."""

import math
import re
from collections.abc import Iterable

_FULL_WIDTH = str.maketrans("．，－＋", ".,-+")
_GAPS = " '’\xa0\u202f\u2009"


def _grammar(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{group}{_GAPS}])\d{{3}}(?:\1\d{{3}})*"
    body = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[-+−]?(?:{body})(?:[eE][-+]?\d+)?")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans("−", "-", "," + _GAPS),
    ",": str.maketrans("−,", "-.", "." + _GAPS),
}


def _read(text: str, mark: str) -> float:
    if not _GRAMMARS[mark].fullmatch(text):
        return math.nan
    number = float(text.translate(_TO_PYTHON[mark]))
    return number if math.isfinite(number) else math.nan


def readings(text: str) -> tuple[float, float]:
    """Read a number twice: with a decimal point, and with a decimal comma. NaN if it fails."""
    if text.isdecimal() and len(text) < 300:
        return (float(text),) * 2
    if not text.isascii():
        text = text.translate(_FULL_WIDTH)
    return _read(text, "."), _read(text, ",")


def parse_number(text: str) -> float:
    """Read one number, written with a decimal point or a decimal comma.

    Args:
        text: Such as `24`, `2,5` or `1 234.5`. Where both readings fit, the point is decimal.

    Returns:
        The number, or NaN if the text is not one.
    """
    point, comma = readings(text.strip())
    return comma if math.isnan(point) else point


def is_number(text: str) -> bool:
    return not all(map(math.isnan, readings(text)))


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """Find which marks are decimal in some texts. Only a number with one reading shows that.

    So `2,5` shows that the comma is decimal, but `1,234` shows nothing.
    """
    marks = set()
    for text in texts:
        if "." in text or "," in text:
            point, comma = map(math.isnan, readings(text))
            if point != comma:
                marks.add("." if comma else ",")
    return marks
