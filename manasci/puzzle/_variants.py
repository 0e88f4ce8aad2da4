"""New puzzles of the same family. A variant's number fixes its world for ever."""

import numbers
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import TypeVar

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel import (
    Best,
    ChoiceRule,
    DamageRule,
    Difference,
    Duels,
    Rules,
    Spell,
    Spellbook,
    Uniform,
    Weighted,
    WholeRoll,
    race,
)
from manasci.puzzle._world import ManaProcess, World

_T = TypeVar("_T")

# Names are dealt at random, so none says anything of a spell's kind or an element's opposite.
_ELEMENTS = """amber ash bone brine cinder coral dew dust echo ember frost gale glass ink iron jade
    mist moss onyx pearl quartz rust salt silk smoke spark thorn tide venom wax"""
_ADJECTIVES = """Ancient Bitter Crooked Dancing Endless Fickle Gilded Hollow Idle Jagged Kindly
    Lonely Muttering Nimble Ominous Patient Quiet Restless Solemn Twisting Unruly Velvet
    Wandering Zealous"""
_NOUNS = """Anthem Bargain Cipher Decree Emblem Fable Gambit Herald Invocation Jinx Knot Lantern
    Mantra Nocturne Oath Parable Quill Riddle Sigil Token Utterance Vigil Whisper Zodiac"""
_DAMAGE: tuple[DamageRule, ...] = (Difference(), Difference(), WholeRoll())
_STREAM = 0x6D616E61  # Keeps variant K's draws apart from those of seed K.
# These three help to define every variant, so they must never change.
_DUELS_TRIED_PER_WORLD = 20
_MOST_NEAR_THE_TOP = 5
_TOLERANCE = 1e-8


def variant(number: int) -> World:
    """Make a new puzzle of the same family.

    Args:
        number: A whole number, 0 or more, which fixes the world for ever.

    Returns:
        A world with its own names, hidden element, total, rules, day and rival.
    """
    if isinstance(number, bool) or not isinstance(number, numbers.Integral) or number < 0:
        raise InputError(f"A variant is a whole number, 0 or more, not {number!r}.")
    random = np.random.RandomState(np.random.PCG64([_STREAM, int(number)]))
    worlds = worlds_like_variants(random)
    while True:
        world = next(worlds)
        for _ in range(_DUELS_TRIED_PER_WORLD):
            world = _with_new_duel(world, random)
            rates = race(every_loadout(world), world.rules, _TOLERANCE).a_wins(world.rules.order)
            if not is_dull(world, rates):
                return world


def worlds_like_variants(random: np.random.RandomState) -> Iterator[World]:
    """Endless worlds that share a choice rule, and have no duel for today yet."""
    # Drawn once, or the rules that are less often dull would crowd out the others.
    exponent = _shuffled([1, 1.5, 2], random)[0]
    choice = _shuffled([Uniform(), Best(), Weighted(exponent)], random)[0]
    while True:
        yield _world(choice, random)


def every_loadout(world: World) -> Duels:
    """Today's duel with each set of three spells, in the order of `book.loadouts()`."""
    # Laid out by hand, since matching 220 loadouts by name would cost more than solving them.
    today = Duels.against(world.rival, [world.rival], world.today, world.book)
    trios = all_trios(len(world.book.spells))
    spells = np.stack([trios, np.broadcast_to(today.spells[0, 1], trios.shape)], axis=1)
    return Duels.from_arrays(world.book, today.mana[0], spells)


def mixed_loadouts(world: World) -> Array:
    """A mask of the sets of three spells that hold both an attack and a defense."""
    is_attack = np.array([spell.kind == "attack" for spell in world.book.spells])
    return is_attack[all_trios(len(is_attack))].sum(axis=1) % 3 > 0


@cache
def all_trios(spells: int) -> Array:
    """Every set of three places in a book of this many spells."""
    return np.array(list(combinations(range(spells), 3)))


def is_dull(world: World, rates: Array) -> bool:
    """Whether today's duel is not worth analysing, given each loadout's chance of winning.

    It is dull if many loadouts tie for best, if it is too easy or too hard, or if the best loadout
    has only one kind of spell.
    """
    mixed = mixed_loadouts(world)
    best = rates.max()
    crowded_top = (rates > best - 0.01).sum() > _MOST_NEAR_THE_TOP
    hopeless_rival = best > 0.95 or rates[mixed].mean() > 0.6
    return bool(crowded_top or hopeless_rival or best < 0.55 or rates[mixed].max() < best - 1e-4)


def _world(choice: ChoiceRule, random: np.random.RandomState) -> World:
    def one_of(options: Sequence[_T]) -> _T:
        return _shuffled(options, random)[0]

    elements = _shuffled(_ELEMENTS.split(), random)[:6]
    opposed = tuple(zip(elements[::2], elements[1::2], strict=True))
    pairs = _shuffled([pair for pair in combinations(elements, 2) if pair not in opposed], random)
    adjectives, nouns = (_shuffled(words.split(), random) for words in (_ADJECTIVES, _NOUNS))
    spells = [
        Spell(f"{adjectives[i]} {nouns[i]}", "attack" if i % 2 else "defense", pair)
        for i, pair in enumerate(pairs)
    ]
    hidden, *recorded = _shuffled(elements, random)
    evenness = one_of([8, 12, 18, 30])
    return World(
        book=Spellbook(tuple(sorted(spells, key=lambda spell: spell.name)), opposed),
        rules=Rules(
            health=one_of(range(30, 251, 10)),
            shared=one_of([0, 0.25, 0.5, 0.75, 1]),
            opposed=one_of([1, 1.5, 2, 2.5, 3]),
            damage=one_of(_DAMAGE),
            attack_choice=choice,
            defense_choice=choice,
            order="coin",
        ),
        total=one_of(range(90, 241)),
        hidden=hidden,
        recorded=tuple(recorded),
        process=ManaProcess(
            pairs=tuple(evenness + one_of([-2, 0, 0, 2]) for _ in opposed),
            splits=tuple(one_of([(2, 2), (3, 3), (3, 4), (4, 3), (5, 5)]) for _ in opposed),
        ),
        hidden_spell_weight=one_of([0.5, 0.75, 1]),
        strengths=(),
        rival=(),
    )


def _with_new_duel(world: World, random: np.random.RandomState) -> World:
    """The same world, with a newly drawn day and rival for today."""
    day = world.process._days(1, world.total, random)[0]
    strengths = tuple(int(day[world.book.elements.index(element)]) for element in world.recorded)
    rival = _shuffled(world.book.loadouts(mixed_only=True), random)[0]
    return replace(world, strengths=strengths, rival=rival)


def _shuffled(options: Sequence[_T], random: np.random.RandomState) -> list[_T]:
    return [options[i] for i in np.argsort(random.random_sample(len(options)), kind="stable")]
