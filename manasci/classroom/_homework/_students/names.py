"""Comparing people's names, and making folder names from them."""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count

from manasci.classroom import _tuning
from manasci.records import name_key, tidy_name

MAX_NAME_LENGTH = 200
_FOLDER_LENGTH = 40  # Leaves room under Windows' 260 characters for a path.
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³])(?= *(\.|$))", re.I)

# Unicode does not count these as a plain letter with an accent.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øłđðħŧŋə", "olddhtne", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)
# How these are typed on a keyboard that lacks them.
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})


def folded(text: str) -> str:
    """The text without case or accents. Names that any disk would confuse give the same result."""
    parts = unicodedata.normalize("NFKD", text.upper().casefold())
    plain = "".join(part for part in parts if not unicodedata.combining(part))
    return plain.translate(_PLAIN_LETTERS)


def name_words(name: str) -> list[str]:
    """The folded words of a name, less its punctuation."""
    plain = folded(name_key(name)).replace("'", "")
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain).split()


def loose_keys(name: str) -> set[str]:
    """Keys for a name. Spellings share one if they differ in accents, punctuation or word order."""
    keys = set()
    for spelling in (name, name_key(name).translate(_SPELT_OUT)):
        words = name_words(spelling)
        keys |= {" ".join(sorted(words)), "".join(words)}
    return keys - {""}


def are_related(first: str, second: str) -> bool:
    """Whether one person might have typed both names, as with `Ada` and `Ada Reed`."""
    ours, theirs = (set(name_words(name[:MAX_NAME_LENGTH])) for name in (first, second))
    likeness = difflib.SequenceMatcher(None, " ".join(sorted(ours)), " ".join(sorted(theirs)))
    return ours <= theirs or theirs <= ours or likeness.ratio() >= _tuning.SAME_PERSON_LIKENESS


def folder_names(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    """For each name, a folder that differs from the others by more than case or accents."""
    used = set(map(folded, taken))
    folders = {}
    for name in names:
        stem = _safe(name)
        options = chain([stem], (f"{stem} ({copy})" for copy in count(2)))
        folders[name] = next(option for option in options if folded(option) not in used)
        used.add(folded(folders[name]))
    return folders


def _safe(name: str) -> str:
    try:
        os.fsencode(name)
    except UnicodeEncodeError:  # Under a legacy locale, file names cannot hold every letter.
        name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in "-.,'’_@" else " " for c in name)
    stem = tidy_name("".join(kept)).lstrip(" .-@")[:_FOLDER_LENGTH].rstrip(" .") or "student"
    return f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem
