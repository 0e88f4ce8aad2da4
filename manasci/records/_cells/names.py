"""Telling when two spellings are one name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from manasci.records._limits import NAME_LENGTH

INVISIBLE = "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff\xad"
_VISIBLE_ONLY = str.maketrans("", "", INVISIBLE)
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ`´′", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑‒–—−", "-")
    | {"_": " "}
)
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def name_key(text: str) -> str:
    """Reduce a name to what all of its spellings share.

    Args:
        text: A name.

    Returns:
        It in lower case, with single spaces and straight apostrophes. An underscore counts as a
        space. Accents are kept, as they can tell two names apart.

    >>> name_key(" IMP’S_Épée")
    "imp's épée"
    """
    plain = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS))
    return tidy_name(plain.casefold())


def tidy_name(text: str) -> str:
    """Prepare a name to be shown.

    Args:
        text: A name.

    Returns:
        It as written, less stray spaces and invisible characters.
    """
    return " ".join(unicodedata.normalize("NFC", text.translate(_VISIBLE_ONLY)).split())


def can_be_name(text: str) -> bool:
    """Whether the text is short enough for a name, and has no control codes."""
    return len(text) <= NAME_LENGTH and not _NOT_TEXT.search(text)


def merge_spellings(names: Iterable[str] | Mapping[str, int]) -> dict[str, str]:
    """Choose one spelling for each name.

    Args:
        names: Names as often as they occur, or a count for each.

    Returns:
        A map from each spelling to the commonest one of its name.
    """
    counts = Counter(names)
    shown: Counter[str] = Counter()
    for spelling, count in counts.items():
        shown[tidy_name(spelling)] += count

    def preference(name: str) -> tuple[int, bool, int, str]:
        # Ties go to ordinary capitals, so that the order of the rows decides nothing.
        return -shown[name], name.isupper(), -sum(map(str.isupper, name)), name

    commonest: dict[str, str] = {}
    for name in sorted(shown, key=preference):
        commonest.setdefault(name_key(name), name)
    return {spelling: commonest[name_key(spelling)] for spelling in counts}


def words(text: str) -> list[str]:
    """Split a header or a label into words.

    Args:
        text: Any text.

    Returns:
        Its runs of letters and of digits, in lower case.

    >>> words("MageA_spell1")
    ['mage', 'a', 'spell', '1']
    """
    return re.findall(r"[^\W\d]+|\d+", name_key(split_camel_case(text)))


def split_camel_case(text: str) -> str:
    return CAMEL_JOINT.sub(" ", text)


def header_key(text: str) -> str:
    """Reduce a header further than `name_key` does, to compare it with a known one.

    Args:
        text: A header.

    Returns:
        Its letters and digits in lower case, so that `Duel ID`, `duel_id` and `DuelId` agree.
    """
    key = name_key(text)
    return re.sub(r"\W", "", key) or key


def element_name(text: str) -> str:
    """An element's column name: `Fire` and `Fire mana` are both `fire`."""
    return re.sub(r"^mana[ _.](?=\w)|(?<=\w)[ _.]\(?mana\)?$", "", tidy_name(text).lower())
