"""From bytes to text."""

import codecs
import contextlib
import locale
import re
import warnings

from manasci._errors import InputError
from manasci._text import listed, quoted

# No detector can tell the Latin code pages apart from one accent, so it is offered few of them.
_LIKELY = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "mac-roman",
]
_LIKELY += ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "cp950"]
_ACCENTED_CELL = re.compile(r'[^,;"\t\r\n]{0,40}[^\x00-\x7f][^,;"\t\r\n]{0,40}')


def decode(data: bytes, source: str, remedy: str, named: str | None) -> str:
    """Decode a file's bytes, and warn if its encoding had to be guessed.

    `named` is the encoding that the user gave, if any. `remedy` tells them how to mend a wrong
    guess.
    """
    if b"\0" not in data[:4096]:  # UTF-16 can pass for UTF-8, but it has zeros.
        with contextlib.suppress(UnicodeError):
            return data.decode().lstrip("\ufeff")
    has_mark = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    is_guess = has_mark or not named
    encoding = _detected(data, source) if is_guess else named
    try:
        encoding = codecs.lookup(encoding or "").name
        text = data.decode(encoding).lstrip("\ufeff")
    except (LookupError, ValueError):
        if is_guess:
            raise InputError(
                f"{source} is cut short, or holds binary data, or its encoding cannot be told. "
                f"If it is the right file, {remedy}."
            ) from None
        raise InputError(
            f"{source} cannot be read with --encoding {quoted(named or '')}. Usual encodings are "
            "utf-8, cp1252, cp1250, cp1251, mac_roman, cp932, gb18030, cp949 and cp950."
        ) from None
    if is_guess and not encoding.startswith("utf"):
        start = next((found.start() for found in re.finditer(r"[^\x00-\x7f]", text)), 0)
        cells = dict.fromkeys(_ACCENTED_CELL.findall(text, max(start - 40, 0), start + 10_000))
        warnings.warn(
            f"{source} is not in UTF-8, so it was read as {encoding}: {listed(cells, 8)}. "
            f"If any of that is garbled, {remedy}.",
            stacklevel=4,
        )
    return text


def _detected(data: bytes, source: str) -> str | None:
    import chardet

    if int(chardet.__version__.partition(".")[0]) < 7:  # As on Colab, whose versions we keep.
        raise InputError(f"{source} is not in UTF-8. Save it again as UTF-8, or upgrade chardet.")
    own = locale.getencoding()  # This computer's Excel saves in it.
    likely = [*_LIKELY, own] if re.fullmatch(r"cp125\d", own) else _LIKELY
    return chardet.detect(data, prefer_superset=True, include_encodings=likely)["encoding"]
