"""The spellbooks that are one small change away from a given one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations

from manasci.analysis._chart.guesses import identity
from manasci.duel import Spell, Spellbook


def neighbours(book: Spellbook) -> list[Spellbook]:
    """The distinct spellbooks that differ from this one by one small change."""
    return list({identity(other): other for other in _changes(book)}.values())


def kinds_swapped(book: Spellbook) -> Spellbook:
    """The same book with its attacks as defenses, and its defenses as attacks."""
    spells = (replace(s, kind="defense" if s.kind == "attack" else "attack") for s in book.spells)
    return replace(book, spells=tuple(spells))


def _changes(book: Spellbook) -> Iterator[Spellbook]:
    """Yield each neighbour, perhaps more than once.

    Two spells may swap their elements, a spell may move to an unused pair of elements, or two
    elements may trade places.
    """

    def with_elements(changes: dict[Spell, tuple[str, str]]) -> Spellbook:
        spells = (
            replace(spell, elements=changes.get(spell, spell.elements)) for spell in book.spells
        )
        return replace(book, spells=tuple(spells))

    for one, other in combinations(book.spells, 2):
        yield with_elements({one: other.elements, other: one.elements})
    taken = {frozenset(pair) for pair in (*book.opposed, *(s.elements for s in book.spells))}
    for pair in combinations(book.elements, 2):
        if frozenset(pair) not in taken:
            yield from (with_elements({spell: pair}) for spell in book.spells)
        if book.opposite(pair[0]) == pair[1]:
            yield relabelled(book, {pair[0]: pair[1], pair[1]: pair[0]})
            continue
        # Two elements trade places: everywhere, or only in what they oppose.
        traded = relabelled(book, {pair[0]: pair[1], pair[1]: pair[0]})
        yield traded
        now_opposed = {frozenset(new) for new in traded.opposed}
        displaced = [spell for spell in book.spells if frozenset(spell.elements) in now_opposed]
        freed = [old for old in book.opposed if frozenset(old) not in now_opposed]
        for homes in permutations(freed, len(displaced)):
            moved = with_elements(dict(zip(displaced, homes, strict=True)))
            yield replace(moved, opposed=traded.opposed)


def relabelled(book: Spellbook, names: dict[str, str]) -> Spellbook:
    """The same book with some elements renamed. `names` maps each old name to its new one."""

    def renamed(pair: tuple[str, str]) -> tuple[str, str]:
        return names.get(pair[0], pair[0]), names.get(pair[1], pair[1])

    spells = tuple(replace(spell, elements=renamed(spell.elements)) for spell in book.spells)
    return Spellbook(spells, tuple(map(renamed, book.opposed)))
