"""The spellbooks that a log suggests before any model of a duel is fitted."""

import pandas as pd

from manasci.analysis._chart import clues
from manasci.analysis._chart.pooled import pooled_elements
from manasci.analysis._log.bad_rows import odd_mana
from manasci.analysis._log.checks import holdings, spell_names
from manasci.analysis._log.hidden import recorded_elements
from manasci.analysis._tuning import DUELS_FOR_OWN_SLOPES
from manasci.duel import Spell, Spellbook


def guess_spellbooks(duels: pd.DataFrame) -> list[Spellbook]:
    """Guess each spell's kind and elements, with no model of what happens in a duel.

    The kinds come from the loadouts that never occur. The elements come from each spell's slopes
    on the mana and, on a short log, also from a regression that pools the spells.

    Args:
        duels: A log, as `read_duels` gives it.

    Returns:
        One to four spellbooks, since the loadouts seldom show which kind attacks. The unrecorded
        element is called "hidden".
    """
    recorded, names = recorded_elements(duels), spell_names(duels)
    log = duels[~odd_mana(duels, recorded)[0]]  # One wild number could tilt a regression.
    mana = log[recorded]
    clues.require_this_kind_of_puzzle(mana, names)
    holds, a_won = holdings(log, names), (log["winner"] == "A").to_numpy()
    attack_sets = clues.possible_attack_sets(holds, a_won)
    guesses = [clues.likely_elements(mana, holds, a_won)]
    if len(log) < DUELS_FOR_OWN_SLOPES:
        guesses.append(pooled_elements(mana, holds, a_won, attack_sets[0]))
    books = [
        Spellbook(
            tuple(
                Spell(name, "attack" if attacks else "defense", pair)
                for name, attacks, pair in zip(names, mask, elements, strict=True)
            ),
            opposed,
        )
        for opposed, elements in guesses
        for mask in attack_sets
    ]
    return list({identity(book): book for book in books}.values())


def identity(book: Spellbook) -> object:
    """A key that is equal for two books if they differ only in the order of their elements."""
    pairs = tuple(frozenset(spell.elements) for spell in book.spells)
    return book.attacks, pairs, frozenset(map(frozenset, book.opposed))
