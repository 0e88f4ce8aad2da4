"""Every attack that a mage may cast, against every defense that may answer it, for many duels.

Stream 2i is A's attacks in duel i, and stream 2i + 1 is B's.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from manasci._numbers import Array
from manasci.duel._duels import Duels
from manasci.duel._rules.rules import Rules
from manasci.duel._rules.strengths import multipliers, relation
from manasci.duel._spells import LOADOUT_SIZE, Spellbook

_ATTACK, _DEFENSE, _EMPTY = range(3)
# Three slots can hold 27 patterns of kinds. These tables have a row for each.
_PATTERNS = np.array(list(product(range(3), repeat=LOADOUT_SIZE)))
_COUNTS = np.array(
    [np.sum(kind == _PATTERNS, axis=1) for kind in (_ATTACK, _DEFENSE)], dtype=np.int8
)
_SLOTS = np.array([np.argsort(kind != _PATTERNS, kind="stable").T for kind in (_ATTACK, _DEFENSE)])
_SHAPES = LOADOUT_SIZE + 1


class Group(NamedTuple):
    """The streams with the same numbers of attacks and defenses, which make a dense array."""

    streams: Array
    shape: tuple[int, int, int]  # (defenses, attacks, streams). No defense is one of power 0.
    attacks: slice
    pairings: slice


class Casts(NamedTuple):
    """Spells as they are cast, with all that is needed to find their powers from the mana."""

    spells: Array  # Places in the book.
    cells: Array  # (2, casts): where each of the two elements is in the flattened mana.
    relations: Array | None = None  # (2, casts): for defenses, how each element meets the attack.

    def powers(self, mana: Array, rules: Rules, book: Spellbook) -> Array:
        """The power of each cast."""
        strengths = mana.take(self.cells).astype(float, copy=False)
        if self.relations is not None:
            strengths *= np.array(multipliers(rules), dtype=float).take(self.relations)
        return rules.power._powers(strengths[0], strengths[1], self.spells, book)


@dataclass(frozen=True)
class PairingLayout:
    """Which pairings a block of duels has. Only the spells decide it, so it is made once."""

    streams: int
    groups: list[Group]
    attacks: Casts
    defenses: Casts  # One for each pairing in which a defense answers. Those pairings come first.
    size: int  # The number of pairings.

    @cached_property
    def side_major(self) -> Array:
        """Each pairing's stream, renumbered so that all of A's come before all of B's."""
        places = np.empty(self.size, dtype=np.intp)
        for streams, shape, _, pairings in self.groups:
            places[pairings].reshape(shape)[:] = (streams & 1) * (self.streams // 2) + (
                streams >> 1
            )
        return places

    @cached_property
    def attack_of_pairing(self) -> Array:
        """Each pairing's place in `attacks`."""
        places = np.empty(self.size, dtype=np.intp)
        for _, shape, attacks, pairings in self.groups:
            places[pairings].reshape(shape[0], -1)[:] = np.arange(attacks.start, attacks.stop)
        return places

    @cached_property
    def by_stream(self) -> tuple[Array, Array]:
        """The order that sorts pairings by stream, attack and defense, and each stream's start."""
        counts = np.zeros(self.streams + 1, dtype=np.intp)
        for group in self.groups:
            counts[group.streams + 1] = group.shape[0] * group.shape[1]
        starts, order = counts.cumsum(), np.empty(self.size, dtype=np.intp)
        for streams, (defenses, attacks, _), _, pairings in self.groups:
            within = np.arange(attacks * defenses).reshape(attacks, defenses).T
            places = starts[streams] + within[:, :, None]
            order[places.ravel()] = np.arange(pairings.start, pairings.stop)
        return order, starts


class Pairings(NamedTuple):
    """The chance of each pairing within its stream, and its two powers."""

    chance: Array
    attack_die: Array
    defense_die: Array


def pairings(duels: Duels, rules: Rules, start: int, stop: int) -> tuple[PairingLayout, Pairings]:
    """The pairings of the duels from `start` up to `stop`, group by group."""
    layout = layout_of(duels, start, stop)
    mana = duels._mana[start:stop].ravel()
    attack = layout.attacks.powers(mana, rules, duels.book)
    defense = layout.defenses.powers(mana, rules, duels.book)
    if len(defense) < layout.size:
        defense = np.append(defense, np.zeros(layout.size - len(defense)))
    return layout, _paired(layout, rules, attack, defense)


def layout_of(duels: Duels, start: int, stop: int) -> PairingLayout:
    """The layout of the duels from `start` up to `stop`, which the duels remember."""
    if (start, stop) not in duels._cache:
        duels._cache[start, stop] = _lay_out(duels._spells[start:stop], duels.book)
    return duels._cache[start, stop]


def _paired(layout: PairingLayout, rules: Rules, attack: Array, defense: Array) -> Pairings:
    """The pairings, from the power of each attack and that of the defense in each pairing."""
    chance, attack_die = np.ones(layout.size), np.empty(layout.size)
    for _, shape, attacks, rows in layout.groups:
        options = attack[attacks].reshape(shape[1:])
        attack_die[rows].reshape(shape)[:] = options
        group_chance = chance[rows].reshape(shape)
        if shape[0] > 1:
            group_chance[:] = rules.defense_choice.choose(defense[rows].reshape(shape))
        if shape[1] > 1:
            group_chance *= rules.attack_choice.choose(options)
    scale = rules.damage._defense_scale
    return Pairings(chance, attack_die, defense if scale == 1 else defense * scale)


def sorted_pairings(duels: Duels, rules: Rules, start: int, stop: int) -> tuple[Array, Pairings]:
    """The pairings in order of stream, after an array that says where each stream starts.

    Stream s owns the pairings from starts[s] up to starts[s + 1].
    """
    layout, paired = pairings(duels, rules, start, stop)
    order, starts = layout.by_stream
    return starts, Pairings(*(column.take(order) for column in paired))


def _lay_out(spells: Array, book: Spellbook) -> PairingLayout:
    """Group the streams by their numbers of attacks and defenses, and list each group's casts."""
    kinds, elements, relations = _book_tables(book)
    loadouts = spells.reshape(-1, LOADOUT_SIZE).astype(np.intp)
    held = kinds.take(loadouts)
    pattern = (held[:, 0] * 3 + held[:, 1]) * 3 + held[:, 2]
    facing = pattern.reshape(-1, 2)[:, ::-1].ravel()
    shape_of = _COUNTS[_DEFENSE].take(facing) * _SHAPES + _COUNTS[_ATTACK].take(pattern)

    def brought(kind: int, count: int, mages: Array) -> Array:
        slots = _SLOTS[kind, :count].take(pattern.take(mages), axis=1)
        return loadouts.take(slots + mages * LOADOUT_SIZE)

    groups, attacks_so_far, size = [], 0, 0
    # Each list starts with an empty part, in case nobody has a spell of that kind.
    nothing = np.empty((2, 0), dtype=np.intp)
    attack_spells, defense_spells = [nothing[0]], [nothing[0]]
    attack_cells, defense_cells, related = [nothing], [nothing], [nothing]
    for code in np.flatnonzero(np.bincount(shape_of))[::-1].tolist():
        defenses, attacks = divmod(code, _SHAPES)
        if not attacks:
            continue
        streams = np.flatnonzero(shape_of == code)
        day = (streams >> 1) * len(book.elements)
        attack = brought(_ATTACK, attacks, streams)
        attack_spells.append(attack.ravel())
        attack_cells.append((elements.take(attack, axis=1) + day).reshape(2, -1))
        if defenses:
            defense = brought(_DEFENSE, defenses, streams ^ 1)[:, None].repeat(attacks, axis=1)
            defense_spells.append(defense.ravel())
            defense_cells.append((elements.take(defense, axis=1) + day).reshape(2, -1))
            related.append(relations.take((defense * len(book.spells) + attack).ravel(), axis=1))
        shape = max(defenses, 1), attacks, len(streams)
        own_attacks = slice(attacks_so_far, attacks_so_far + attack.size)
        own_pairings = slice(size, size + shape[0] * attack.size)
        groups.append(Group(streams, shape, own_attacks, own_pairings))
        attacks_so_far, size = own_attacks.stop, own_pairings.stop
    return PairingLayout(
        streams=len(loadouts),
        groups=groups,
        attacks=Casts(np.concatenate(attack_spells), np.hstack(attack_cells)),
        defenses=Casts(
            np.concatenate(defense_spells), np.hstack(defense_cells), np.hstack(related)
        ),
        size=size,
    )


@lru_cache(maxsize=16)
def _book_tables(book: Spellbook) -> tuple[Array, Array, Array]:
    """Each spell's kind and elements, and the elements' relations for each defense and attack."""
    kinds = [_ATTACK if spell.kind == "attack" else _DEFENSE for spell in book.spells]
    places = [[book.elements.index(element) for element in s.elements] for s in book.spells]
    elements = np.array(places, dtype=np.intp).reshape(-1, 2).T.copy()
    relations = relation(elements[:, :, None], *elements).reshape(2, -1)
    # The last kind is that of the empty slot, whose place is -1.
    return np.array([*kinds, _EMPTY]), elements, relations
