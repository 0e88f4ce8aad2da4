"""Telling how a file's text is encoded, and refusing to guess where a guess could garble names.

Almost any bytes are valid Windows-1252, and a short roster is too little for a statistical
detector: one letter may be all that tells `Dvořák` from `Dvoøák`. So Windows-1252 is taken only
if no other encoding makes better words of the file, and no other is taken unless it is named.
"""

import codecs
import re
import unicodedata

from manasci._errors import InputError
from manasci._text import quoted

_BLOCK = 1 << 20
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CONTROL_CODES = frozenset(map(chr, range(32))) - set("\t\n\v\f\r\x1a\x1b")
_OTHERS = {
    "cp1250": "Central European",
    "mac_roman": "Mac",
    "cp1251": "Cyrillic",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "iso8859_2": "Central European",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp949": "Korean",
    "cp950": "Traditional Chinese",
    "euc_jp": "Japanese",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "koi8_r": "Cyrillic",
    "cp866": "DOS Cyrillic",
    "mac_cyrillic": "Mac Cyrillic",
    "mac_latin2": "Mac Central European",
    "cp850": "DOS",
    "cp852": "DOS Central European",
}
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
# The second byte of an East Asian character may be any from `@` up.
_WORD_START, _WORD_END = re.compile(rb"[A-Za-z]*\Z"), re.compile(rb"[@-~\x80-\xff]{1,200}")
_WESTERN_SIGNS = re.compile(
    r"^[¿¡«„“‘‚…—–•·]+(?=[^a-z]|$)|^[«„“‘]|[»”“’…®™—–]+$|^°[CF]?$|^µ[a-zA-Z]{1,2}$|^£(m|k|bn)?$"
    r"|^[kcdm]?m[²³]$|^[A-Z]?[NnMR][ºª°²]$|^[€$]|€$|^x?[¼½¾×±§©]$|^.$"
)
_JOINTS = re.compile(r"[\[-`{-~@\s’´–—…·×\xad]")
_VOWEL = "aeiouyáéíóúý"
# Spellings that Western languages avoid, but that other alphabets fall into when misread.
_NOT_WESTERN = re.compile(
    "|".join(
        [
            r"[à-öø-ÿšžœ]{4}|^[à-öø-ÿšžœ]{2,3}$(?<!^[çþ].)(?<!^þ..)",  # Other scripts.
            rf"[{_VOWEL}]ø|ø[aáéíoóuúý]|ø.*[áíýšž]|[áíýšž].*ø|[ptbd]øe[mbcjtz]",  # ř
            rf"è[{_VOWEL}kí]|[aeoáíý]è|^è.|iè$|[nrl]èk",  # č
            rf"ì.|ù.|[{_VOWEL}]ò|ò[{_VOWEL}k]|^ï|[^{_VOWEL}]ï|ï(?:ka|ov|[aá]r|$)",  # ě ů ň ď
            r"õ(?!e)|û(?![tlrm]|ch|ne|e?$)|[zšð]û",  # ő ű ū
            rf"[aeiou]æ|^æ[wi]|ñ(?![{_VOWEL}])|ê(?:[bdgkwz]|c[^h]|se)|[izj]ê(?!n)",  # ć ń ę
            r"ã[^oeis]|cã$|[þð]|ý(?<![nkv]ý)|ý.",  # ă ţ ş ğ ı đ
            r"[^aeiou]ë(?<!ontë)$|î[^tnlm]|[^aeiou]ç[^aeiouâãõàéêëöüáíóú]|^ç[^aeiouâàöü]",  # ė ē
            r"[âû].*(?:is|[^aeiou]as|[dlnrv]s|[^âû]ts)$|[^aeo][îû].[aio]|^kæst",  # ā ī ū ę
            r"äes$|eiá$",  # A DOS file's õ and ß
            r"œ(?![uid])|ÿ(?<![aeiou]ÿ)",  # ś ź
            rf"[^{_VOWEL}äõöü]š[^{_VOWEL}äõöüt]",  # A Mac's ö
            rf"^[^{_VOWEL}]ž[^{_VOWEL}]|[bdmntv]ž[^{_VOWEL}]",  # A Mac's ě
        ]
    )
)
# Where a file shows signs of Icelandic, Estonian or Czech, their own letters are not odd in it.
_OWN_LETTERS = {
    r"[þð]\w*[áéíóú]|[áéíóú]\w*[þð]|(?:gu|ei|[flr]i)ð|\w\wður|dóttir": str.maketrans(
        "þðýÞÐÝ", "tdyTDY"
    ),
    r"^(?!.*[áéó]).*(?:ä|üü|õ[ieu])": str.maketrans("õÕ", "oO"),
    r"[áíšž]\w*ý|ý\w*[áíšž]|ová\b": str.maketrans("ý", "y"),
}
# A Mac's í, ñ and ó are an apostrophe and dashes in Windows-1252: `Garc’a`, `Mu–oz`, `L—pez`.
# A DOS file's á is a no-break space.
_MAC_LETTER = re.compile(
    r"^[A-Z][a-z]*(?:(?<=[A-Za-z][b-df-hj-np-tv-z])(?<!ll)’(?!h|(?:s|t|d|m|ll|re|ve)$)|"
    r"(?<=[aeiouI])–(?=[aeiou])|—(?![aeiou])|(?<=u)’(?=s[a-z]))[a-z]|^[A-Z][a-z]+—$"
    r"|^[A-Z][a-z]*\xa0(?!(?:v[ao]n|d[aeiou]|de[lnr]|of|the|and)$)[a-z]"
)
# Two East Asian characters can pass for a few letters and signs: `—é–Ø`, `“c’†`.
_EAST_ASIAN = re.compile(r"(?!.*[A-Za-z]{2})(?:.*[—–].*[À-Þ]$|..+[†‡])")


def text_encoding(data: bytes, source: str, wanted: str, named: str | None = None) -> str:
    """An encoding that reads all of `data` rightly. `wanted` names formats to suggest instead."""
    marked = next((name for mark, name in MARKS.items() if data.startswith(mark)), None)
    if named and not marked:
        return _checked(data, source, named)
    start = data[:4096]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if not marked and max(even, odd) > len(start) / 4:
        marked = "utf-16-le" if odd > even else "utf-16-be"
    if not _CONTROL_CODES.isdisjoint(start.decode(marked or "utf-8", errors="ignore")):
        raise InputError(f"{source} holds binary data, not text. Save it as {wanted}.")
    if _decodes(data, marked or "utf-8"):
        # This older Japanese encoding is all ASCII, and announces itself with an escape code.
        is_jis = not marked and b"\x1b$B" in data and _decodes(data, "iso2022_jp")
        return "iso2022_jp" if is_jis else marked or "utf-8"

    words = [] if marked else _accented_words(data)
    rivals = _better_than_western(words)
    # Other encodings are almost never valid UTF-8, word after word. Such a file is a mixture.
    in_utf8 = [w for w in words if _decodes(w, "utf-8") and not _is_odd(w.decode(), western=False)]
    is_mixed = 10 * len(in_utf8) > len(words) or (in_utf8 and not rivals)
    if not (marked or is_mixed or rivals) and _decodes(data, "cp1252"):
        return "cp1252"
    guesses = _guesses(words, rivals)
    if marked or is_mixed or not rivals:
        problem = "is cut short, or is not all in one of UTF-8, UTF-16 and Windows-1252"
    else:
        problem = "is not in UTF-8, and its encoding cannot be told for certain"
    remedy = "Save it again as UTF-8"
    if wanted != "JSON":
        remedy += f", or name its encoding, as in --encoding {next(iter(guesses), 'cp1250')}"
    raise InputError(" ".join([f"{source} {problem}.", *guesses.values(), f"{remedy}."]))


def _checked(data: bytes, source: str, named: str) -> str:
    try:
        b"text".decode(named, errors="ignore")  # Refuses codecs that are not for text, as zlib.
        encoding = codecs.lookup(named).name
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding {quoted(named)} is not an encoding. Usual ones are utf-8, cp1252, "
            "cp1250, cp1251, mac_roman, cp932, gb18030, cp949 and cp950."
        ) from None
    # One flag may serve a file that has since been saved as UTF-8, which is never an accident.
    has_one_byte_letters = len(bytes(range(192, 256)).decode(encoding, errors="replace")) == 64
    if has_one_byte_letters and not data.isascii() and _decodes(data, "utf-8"):
        return "utf-8"
    if not _decodes(data, encoding):
        raise InputError(f"{source} is not in the encoding {quoted(named)}. Check --encoding.")
    return encoding


def _decodes(data: bytes, encoding: str) -> bool:
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for start in range(0, len(data), _BLOCK):
            decoder.decode(data[start : start + _BLOCK])
        decoder.decode(b"", final=True)
    except UnicodeError:
        return False
    return True


def _accented_words(data: bytes) -> list[bytes]:
    """The first few hundred different words that have a byte beyond ASCII."""
    words: dict[bytes, None] = {}
    at = 0
    for _ in range(50_000):
        if len(words) == 500 or not (high := _HIGH_BYTE.search(data, at)):
            break
        start = _WORD_START.search(data, max(at, high.start() - 30), high.start())
        end = _WORD_END.match(data, high.start())
        assert start and end
        words[start[0] + end[0]], at = None, end.end()
    return list(words)


def _better_than_western(words: list[bytes]) -> dict[str, int]:
    """The encodings that mend a fair share of the words they change, and their odd words."""
    western = [word.decode("cp1252", errors="replace") for word in words]
    usual: dict[int, int] = {}
    for signs, letters in _OWN_LETTERS.items():
        if re.search(signs, " ".join(western).lower()):
            usual |= letters
    odd = [_is_odd(word.translate(usual), western=True) for word in western]
    rivals = {}
    for encoding in _OTHERS if any(odd) else ():
        read = [word.decode(encoding, errors="replace") for word in words]
        changed = [at for at, word in enumerate(read) if word != western[at]]
        is_western = encoding in ("mac_roman", "cp850")
        still_odd = [_is_odd(word, western=is_western) for word in read]
        mended = sum(odd[at] - still_odd[at] for at in changed)
        if mended > 0.1 * len(changed):
            rivals[encoding] = sum(still_odd)
    if not rivals and sum(odd) > max(2, len(words) / 2):  # An encoding that is not on the list.
        rivals = dict.fromkeys(list(_OTHERS)[:3], len(words))
    return rivals


def _is_odd(word: str, *, western: bool) -> bool:
    """Whether a word has a sign among its letters, mixed scripts or a capital out of place."""
    if "\ufffd" in word or (western and (_MAC_LETTER.match(word) or _EAST_ASIAN.match(word))):
        return True
    for part in _JOINTS.split(word):
        part = _WESTERN_SIGNS.sub("", re.sub("^Ma?c(?=[À-Ö])", "", part))
        if part.isascii():
            continue
        if any(unicodedata.category(c)[0] not in "LM" or c in "ªºµƒˆˇ" for c in part):
            return True
        is_latin = {"LATIN" in unicodedata.name(letter, "") for letter in part}
        if len(is_latin) > 1 or (True in is_latin and re.fullmatch("[^A-Za-z]{3,}", part)):
            return True
        for before, letter, after in zip(part, part[1:], part[2:] + " ", strict=False):
            is_inside = before.islower() or after.islower()
            if letter.isupper() and is_inside and not (letter.isascii() and before.isascii()):
                return True
        if western and _NOT_WESTERN.search(part.lower()):
            return True
    return False


def _guesses(words: list[bytes], rivals: dict[str, int]) -> dict[str, str]:
    """The likeliest encodings, each with a sentence that shows how it reads the file."""
    from charset_normalizer import from_bytes

    matches = from_bytes(b" ".join(words), cp_isolation=list(rivals))
    fluency = {name: m.coherence for m in matches for name in m.could_be_from_charset}
    samples: dict[str, str] = {}
    for encoding in sorted(rivals, key=lambda name: (rivals[name], -fluency.get(name, 0))):
        odd_first = sorted(
            words, key=lambda w: not _is_odd(w.decode("cp1252", "replace"), western=True)
        )
        sample = b" ".join(odd_first[:3])
        samples.setdefault(sample.decode(encoding, errors="replace"), encoding)
    return {
        encoding: f"As {encoding} ({_OTHERS[encoding]}) it has {quoted(text, 30)}."
        for text, encoding in list(samples.items())[:4]
    }
