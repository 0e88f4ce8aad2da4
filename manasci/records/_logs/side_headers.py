"""Finding two sides in headers such as `Blue 1` and `Green 1`, or `Angel_A` and `Angel_B`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import combinations, product

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.records import _tuning
from manasci.records._cells.names import CAMEL_JOINT, name_key
from manasci.records._logs.vocabulary import LEAD_INS, OPPONENT, PADDING, SEATS, SIDE_NOUNS, TEAM
from manasci.records._tables.table import Table

Words = tuple[str, ...]
Places = dict[str, tuple[int, int]]  # For each header, the words at which a label starts and ends.

_NOUN = "|".join(sorted(noun for noun in SIDE_NOUNS if len(noun) > 3))
# The first word of a header that has neither spaces nor camel case: `hometeam`, `mageaspell1`.
_UNSPACED = (
    rf"(?i:(?:home|away)(?=[a-z]{{3}})|(?:{'|'.join(sorted(SEATS))})(?={_NOUN}|score|win)"
    rf"|(?:{_NOUN})(?=[ab](?:spell|slot|\d|_|\b))|[ab](?=spell|slot))"
)
_WORD = re.compile(rf"\d+|{_UNSPACED}|[^\W\d_](?:(?!{CAMEL_JOINT.pattern})[^\W\d_])*")
_IN_ORDER = [("a", "b"), ("1", "2"), ("home", "away"), ("first", "second")]


@dataclass(frozen=True)
class Side:
    """One side of a game: its label, such as `Blue`, and its columns."""

    label: str
    columns: dict[str, str]  # Each header, and what is left of it without the label.
    listed: bool = False  # Whether the user named these columns one by one.
    sign: int = 0  # 1 or -1, if both sides share their columns and this marks the side's members.

    def only(self, columns: Sequence[str]) -> "Side":
        return replace(self, columns={c: rest for c, rest in self.columns.items() if c in columns})


@lru_cache(maxsize=8192)
def header_words(header: str) -> Words:
    return tuple(map(name_key, _WORD.findall(header)))


def cut(header: str, start: int, end: int) -> tuple[str, str]:
    """Split a header in two: its words from `start` to `end` as written, and the rest."""
    found = list(_WORD.finditer(header))
    left, right = (found[start].start(), found[end - 1].end()) if start < end else (0, 0)
    after = re.sub(r"^['’]s\b", "", header[right:])
    rest = re.sub(r"\(\s*\)|\[\s*\]", "", f"{header[:left]} {after}")
    part, rest = (" ".join(text.replace("_", " ").split()) for text in (header[left:right], rest))
    return part, rest.strip(" -–:.,/|")


def side_at(places: Places) -> Side:
    """The side whose label stands at these places."""
    header, (start, end) = next(iter(places.items()))
    label = cut(header, start, end)[0]
    is_short = len(label) == 1 or label.isdecimal()
    if is_short and start and header_words(header)[start - 1] in SIDE_NOUNS:
        label = cut(header, start - 1, end)[0]
    rests = {header: cut(header, *place)[1] for header, place in places.items()}
    return Side(label.upper() if len(label) == 1 else label or "Own", rests)


def guess_sides(headers: Sequence[str]) -> Iterator[tuple[Side, Side]]:
    """Pairs of sides whose headers differ in one word, those with the most columns first."""
    whole = {header_words(header): header for header in headers}
    guesses = []
    for (first, second, follows, fixed), count in _votes(whole).most_common(_tuning.SIDE_GUESSES):
        own, other = (_beside(headers, word, follows, fixed) for word in (first, second))
        if not first:
            bare = (header_words(cut(header, *place)[1]) for header, place in other.items())
            own = {whole[found]: (0, 0) for found in bare if found in whole}
        if not own or own.keys() & other.keys():
            continue
        header, (at, _) = next(iter(other.items()))
        count += not fixed and {(first,), (second,)} <= whole.keys()  # `Hero` beside `Hero Class`.
        familiar = at > 0 and header_words(header)[at - 1] in TEAM
        familiar |= not (SEATS | {"a", "winner"}).isdisjoint((first, second))
        other_leads = headers.index(header) < headers.index(next(iter(own)))
        if (second, first) in _IN_ORDER or (other_leads and (first, second) not in _IN_ORDER):
            own, other = other, own
        guesses.append(((count, familiar, not second.isdecimal(), bool(first), -at), own, other))
    for _, own, other in sorted(guesses, key=lambda guess: guess[0], reverse=True):
        yield side_at(own), side_at(other)


def _votes(whole: dict[Words, str]) -> Counter[tuple[str, str, bool, Words]]:
    """Count the pairs of headers that support each guess at the two labels.

    A guess has four parts: the two labels, whether they follow some fixed words or precede them,
    and those words. An empty label stands for a side whose headers have none.
    """
    alike = defaultdict(list)
    for found in whole:
        for at, word in enumerate(found[:20]):
            alike[found[:at], found[at + 1 :]].append(word)

    votes: Counter[tuple[str, str, bool, Words]] = Counter()
    for (before, after), group in alike.items():
        if before + after in whole:  # As in `Card 1` and `Opponent Card 1`.
            group.append("")
        if len(group) <= _tuning.MOST_SIDE_LABELS and before + after:
            for first, second in combinations(sorted(group), 2):
                votes.update([(first, second, True, before), (first, second, False, after)])
    return votes


def _beside(headers: Sequence[str], word: str, follows: bool, fixed: Words) -> Places:
    """Where `word` stands just after the `fixed` opening of a header, or before a fixed ending."""
    places = {}
    for header in headers:
        found = header_words(header)
        at = len(fixed) if follows else len(found) - len(fixed) - 1
        edge = found[:at] if follows else found[at + 1 :]
        if 0 <= at < len(found) and found[at] == word and edge == fixed:
            places[header] = (at, at + 1)
    return places


def side_of_columns(columns: Sequence[str], fallback: str) -> Side:
    """A side made of exactly these columns, labelled by the words that they share."""
    if len(columns) == 1:
        return Side(columns[0].replace("_", " "), {columns[0]: ""}, listed=True)
    split = [header_words(column) for column in columns]
    shortest = min(map(len, split))
    leading = next((n for n in range(shortest) if len({w[n] for w in split}) > 1), 0)
    trailing = next((n for n in range(shortest) if len({w[-1 - n] for w in split}) > 1), 0)
    if leading > 1 and all(len(w) == leading + 1 and w[-1].isdecimal() for w in split):
        leading -= split[0][leading - 2] not in SIDE_NOUNS  # `Blue Card 1` is Blue's `Card 1`.
    if not leading and not trailing:
        return Side(fallback, {column: column for column in columns}, listed=True)
    ends = [(0, leading) if leading else (len(w) - trailing, len(w)) for w in split]
    return replace(side_at(dict(zip(columns, ends, strict=True))), listed=True)


def named_side(table: Table, wanted: str | Sequence[str], fallback: str) -> Side:
    """The side that a user describes: by its columns, by a pattern with `*`, or by its label."""
    if isinstance(wanted, str):
        if column := table.find(wanted):
            return side_of_columns([column], fallback)
        if "*" not in wanted and (by_position := label_places(wanted, table.columns)):
            return side_at(max(by_position.values(), key=len))
        wanted = [part.strip() for part in wanted.split(",") if part.strip()]
    columns = []
    for part in wanted or [""]:
        pattern = name_key(part).replace("[", "[[]")
        matches = [column for column in table.columns if fnmatchcase(name_key(column), pattern)]
        if not matches and not table.find(part):
            raise InputError(
                f"{table.source} has no column that matches {quoted(part)}. "
                f"Its columns are {listed(table.columns, 14)}."
            )
        columns += matches or [table.require(part)]
    side = side_of_columns(list(dict.fromkeys(columns)), fallback)
    return replace(side, listed=len(columns) == 1 or "*" not in "".join(wanted))


def label_places(label: str, headers: Sequence[str]) -> dict[int, Places]:
    """Where a label stands in headers, grouped by position: 0 is the start, and -1 the end."""
    own = header_words(label)
    nouns = SIDE_NOUNS if len(label) == 1 and own else ()  # `A` is also `Mage A`.
    forms = {own, *((noun, *own) for noun in nouns), *((noun + own[0],) for noun in nouns)} - {()}
    by_position: dict[int, Places] = defaultdict(dict)
    for header in headers:
        found = header_words(header)
        for start, size in product(range(len(found)), sorted(set(map(len, forms)))):
            if (end := start + size) <= len(found) and found[start:end] in forms:
                by_position[start][header] = by_position[end - len(found) - 1][header] = start, end
    return by_position


def without_padding(side: Side, *, are_spells: bool = False) -> Side:
    """Remove the words, such as `deck` and `count`, that pad all of a side's headers.

    So `Angel Deck Count` and `Imp Deck Count` give the members `Angel` and `Imp`.
    """
    split = {column: header_words(rest) for column, rest in side.columns.items()}
    # `a_spell_Fog` is Fog in any log. `Spell Thief A` is Thief only if the members are spells.
    openings = {word for column in side.columns for word in header_words(column)[:1]}
    lead_ins = LEAD_INS if are_spells else LEAD_INS - openings
    for end, padding in ((0, PADDING | lead_ins), (-1, PADDING)):
        shared = {found[end] if len(found) > 1 else "" for found in split.values()}
        if len(shared) == 1 and shared <= padding:
            at = {column: end % len(found) for column, found in split.items()}
            rests = {c: cut(rest, at[c], at[c] + 1)[1] for c, rest in side.columns.items()}
            return without_padding(replace(side, columns=rests), are_spells=are_spells)
    return side


def own_words(labels: tuple[str, str]) -> tuple[str, str]:
    """What tells two labels apart: `Home Team` and `Away Team` give `home` and `away`."""
    a, b = map(header_words, labels)
    return " ".join(w for w in a if w not in b), " ".join(w for w in b if w not in a)


def find_twins(headers: Sequence[str], labels: tuple[str, str]) -> dict[tuple[str, str], str]:
    """Pairs of columns that give one thing for each side, and the name of that thing.

    They differ in the label (`Home Elo`, `Away Elo`) or in its initial (`w_ace`, `l_ace`), which
    may be part of an abbreviation (`FTHG`, `FTAG`).
    """
    a, b = own_words(labels)
    # A `Visitor` may be `away` in other headers.
    opposites = {a[:1]: [b[:1]], a: [b, "away"] if a == "home" else [b]}
    free = {header_words(header): header for header in headers}
    twins = {}
    for found, header in list(free.items()):
        rivals = []
        for at, word in enumerate(found):
            for other in opposites.get(word, ()):
                rivals += [((*found[:at], other, *found[at + 1 :]), cut(header, at, at + 1)[1])]
        initials = "[A-Za-z]" if header[1:].islower() and header.isalnum() else "[A-Z]"
        for letter in re.finditer(initials, header) if len(header) < 9 else ():
            if letter[0].lower() == a[:1]:
                before, after = header[: letter.start()], header[letter.end() :]
                initial = b[:1] if letter[0].islower() else b[:1].upper()
                rivals += [(header_words(before + initial + after), before + after)]
        if b in OPPONENT:  # `Elo` and `Opponent Elo`.
            rivals += [((word, *found), header) for word in OPPONENT]
        for rival, name in rivals:
            if rival != found and rival in free and found in free:
                twins[free.pop(found), free.pop(rival)] = name
    return twins


def repeated_twins(
    table: Table, free: Sequence[str], sides: tuple[Side, Side]
) -> dict[tuple[str, str], str]:
    """Find twins that have the same header, as in `Visitor`, `PTS`, `Home`, `PTS`.

    The first of the two belongs to the side whose columns come first.
    """
    a, b = (min(map(table.columns.index, side.columns), default=0) for side in sides)
    twins = {}
    # A second column is `PTS (2)` to `Table`, and `PTS.1` to pandas.
    for first, mark in product(free, (" (2)", ".1")):
        second = first + mark
        is_pair = a != b and second in free and table.is_numeric(first)
        if is_pair and not table.text(first).equals(table.text(second)):
            twins[(first, second) if a < b else (second, first)] = first
    return twins
