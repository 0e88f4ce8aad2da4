"""From what a student typed to three spells."""

import html
import re
from collections.abc import Iterable

from manasci._errors import InputError
from manasci._text import quoted
from manasci.classroom import _tuning
from manasci.classroom._homework.reasons import Reason, Unreadable
from manasci.duel import LOADOUT_SIZE, Spellbook
from manasci.puzzle import World
from manasci.records import name_key, tidy_name

MAX_LENGTH = 5000
_TAG = re.compile(r"</?(?:p|br|div|span|li|ol|ul|b|i|em|strong|unanswered)\b[^<>]{0,200}>", re.I)
# As in Moodle's "part 1: ...; part 2: ..." and "First spell -> ...".
_LABEL = re.compile(
    r"\b(?:(?:part|spell|answer|blank|teil|partie|parte) ?\d|attack|defen[cs]e) ?[:=]"
    r"|(?:^|(?<=;))[^;\n]{0,60}->",
    re.I,
)
_BETWEEN_SPELLS = re.compile(r"[,;|/\\+&\r\n\t{}，、；]|\band\b|\s-\s|(?<!\w)\d[.):]", re.I)
_AROUND_A_SPELL = " '\"‘’“”[]().*•-–—?"
_NO_SPELL = {"", "none", "na", "nan", "null"}
_ONLY_A_GAP = re.compile(r"(?:[\s,;|/\\+&'\"*•-]|\band\b|\d[.):])*")
_SENTENCE = re.compile(r"\b(?:i|my|because|since|as|they|it|is|are|for|to|pick|answer|spells)\b")


def split(text: str, names: Iterable[str] = ()) -> tuple[str, ...]:
    """The items of a list, as typed, less its numbering, labels and punctuation.

    Any of these `names` is kept whole, though it holds a comma or an "and".
    """
    if awkward := sorted((n for n in names if split(n) != (n,)), key=len, reverse=True):
        parts = re.split(f"({'|'.join(map(re.escape, awkward))})", text, flags=re.I)
        return tuple(
            s for at, part in enumerate(parts) for s in ([part] if at % 2 else split(part))
        )
    parts = _BETWEEN_SPELLS.split(re.sub(r"\bn/a\b", "", _plain(text), flags=re.I))
    spells = (tidy_name(part).strip(_AROUND_A_SPELL) for part in parts)
    return tuple(spell for spell in spells if spell.lower() not in _NO_SPELL)


def lists_in(text: str, names: re.Pattern[str]) -> list[list[str]]:
    """The spells that prose names in full, as keys, grouped where they stand side by side."""
    text = name_key(_plain(text))
    lists: list[list[str]] = []
    end = None
    for found in names.finditer(text):
        if end is None or not _ONLY_A_GAP.fullmatch(text, end, found.start()):
            lists.append([])
        lists[-1].append(found[0])
        end = found.end()
    return lists


def name_pattern(names: set[str]) -> re.Pattern[str]:
    """A pattern that finds any of these names in the `name_key` of a text."""
    keys = sorted(map(name_key, names), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, keys))})\b")


def spell_names(book: Spellbook) -> set[str]:
    """The short and the full names of a book's spells."""
    return {name for spell in book.spells for name in (spell.name, spell.full_name) if name}


def read_pick(text: str, world: World) -> tuple[tuple[str, ...], bool]:
    """The three spells in an answer, and whether they had to be taken from a sentence."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(Reason.TOO_LONG, "Keep only the three spells.")
    try:
        return _listed(split(text, world.book.names), world.book), False
    except Unreadable:
        if spells := _in_prose(text, world):
            return spells, True
        raise


def _plain(text: str) -> str:
    return _LABEL.sub(";", html.unescape(_TAG.sub("\n", text[:MAX_LENGTH])))


def _listed(typed: tuple[str, ...], book: Spellbook) -> tuple[str, ...]:
    if not typed:
        raise Unreadable(Reason.BLANK)
    if len(typed) == 1:  # Perhaps three names with only spaces between.
        pattern = name_pattern(spell_names(book))
        if not pattern.sub("", name_key(typed[0])).strip():
            typed = tuple(pattern.findall(name_key(typed[0])))
    spells = tuple(_spell(text, book) for text in typed)
    if len(spells) < LOADOUT_SIZE:
        raise Unreadable(Reason.BLANK_SPELL, detail=f"only {len(spells)} of {LOADOUT_SIZE} given")
    if len(spells) > LOADOUT_SIZE:
        raise Unreadable(Reason.TOO_MANY_SPELLS, detail=f"{len(spells)}, not {LOADOUT_SIZE}")
    if len(set(spells)) < len(spells):
        raise Unreadable(Reason.DUPLICATE_SPELL, detail="one is named twice")
    return spells


def _spell(text: str, book: Spellbook) -> str:
    if len(text) < _tuning.SHORTEST_SPELL_PART and name_key(text) not in map(name_key, book.names):
        raise Unreadable(Reason.UNKNOWN_SPELL, f"{quoted(text)} is too short to name a spell.")
    try:
        return book.find(text[:200]).name
    except InputError as error:
        raise Unreadable(Reason.UNKNOWN_SPELL, str(error)) from None


def _in_prose(text: str, world: World) -> tuple[str, ...] | None:
    """Find the three spells in a sentence, or return None if that is not certain.

    The sentence must have one list of three, and any other spell that it names must be the rival's.
    """
    pattern, rival = name_pattern(spell_names(world.book)), set(world.rival)
    lists = [[world.book.find(key).name for key in keys] for keys in lists_in(text, pattern)]
    trios = [s for s in lists if len(s) == len(set(s)) == LOADOUT_SIZE and set(s) != rival]
    rest = pattern.sub(" ", name_key(_plain(text)))
    is_sentence = _SENTENCE.search(rest) or len(re.findall(r"\w+", rest)) > _tuning.MOST_STRAY_WORDS
    if not trios or not is_sentence:
        return None
    if len(set(map(frozenset, trios))) > 1 or set().union(*lists) - rival - set(trios[0]):
        return None
    return tuple(trios[0])
