"""First guesses at the spells, from counting and one logistic regression. No mechanism yet."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.stats import chi2
from sklearn.linear_model import LogisticRegression

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.analysis._log.hidden import HIDDEN, Pairs, matchings
from manasci.analysis._tuning import DUELS_FOR_SLOPES, DUELS_TO_SEE_AN_EFFECT, STRAY_SHARE
from manasci.duel import LOADOUT_SIZE

_TRY_ADVISE = "For other logs, try `manasci advise`."


def possible_attack_sets(holds: Array, a_won: Array) -> list[Array]:
    """The sets of spells that might be the attacks, each as a mask over the spells.

    If every mage brings both kinds, the loadouts that never occur split the spells in two. Either
    half might then be the attacks. Otherwise, the defenses are the set of spells that never wins
    alone.
    """
    count = holds.shape[2]
    loadouts = holds @ (1 << np.arange(count))
    sets = np.arange(1 << count)
    members = (sets[:, None] >> np.arange(count)) & 1 == 1

    def inside(masks: Array) -> Array:
        kinds, times = np.unique(masks, return_counts=True)
        return (sets[:, None] & kinds == kinds) @ times

    # A short loadout may be a full one with a slot left blank, so it is not held against a split.
    full = holds.sum(axis=2) == LOADOUT_SIZE
    telling = loadouts[full] if full.mean() > 0.5 else loadouts
    one_kind = inside(telling)
    one_kind = one_kind + one_kind[::-1]
    if one_kind.min() <= STRAY_SHARE * telling.size:
        # Where a short log allows several splits, the most even one forbids the least.
        split = np.lexsort((np.abs(2 * members.sum(axis=1) - count), one_kind))[0]
        return [members[split], ~members[split]]
    winners, losers = (np.where(won, loadouts[:, 0], loadouts[:, 1]) for won in (a_won, ~a_won))
    futile = np.where(inside(winners) == 0, inside(losers), 0)
    if futile.max() < 25:
        raise InputError(
            "The spells do not split into attacks and defenses: mages bring every mix of them, and "
            "any mix can win. Either this is another kind of puzzle or the log is too short. "
            + _TRY_ADVISE
        )
    return [~members[futile.argmax()]]


def likely_elements(
    mana: pd.DataFrame, holds: Array, a_won: Array
) -> tuple[Pairs, list[tuple[str, str]]]:
    """The opposed pairs and each spell's elements that best match its slopes on the mana.

    Correlation among the elements is not used, as opposites need not move against each other.
    """
    rows = slice(None, None, -(-len(mana) // DUELS_FOR_SLOPES))
    centred = mana[rows] - mana.mean()
    centred /= centred.to_numpy().std()
    centred[HIDDEN] = -centred.sum(axis=1)
    edge = holds[rows, 0].astype(float) - holds[rows, 1]
    context = np.column_stack([np.ones(len(edge)), centred])
    design = (edge[:, :, None] * context[:, None, :]).reshape(len(edge), -1)
    # The penalty also picks, of the equivalent slopes, those centred on every element and spell.
    # Shrinking the columns strengthens it, whatever this scikit-learn calls its setting.
    design *= 0.2**0.5
    model = LogisticRegression(max_iter=300).fit(design, a_won[rows])
    _require_an_effect(model.predict_proba(design)[:, 1], a_won[rows], design.shape[1])
    effects = centred.to_numpy() @ model.coef_.reshape(edge.shape[1], -1)[:, 1:].T

    def match(pair: tuple[str, str]) -> Array:
        power = (centred[pair[0]] + centred[pair[1]]).to_numpy()
        return power @ effects / max(power.std(), 1e-9)

    matches = {pair: match(pair) for pair in combinations(centred.columns, 2)}
    options = []
    for opposed in matchings(list(mana.columns)):
        pairs = [pair for pair in matches if pair not in opposed]
        table = np.column_stack([matches[pair] for pair in pairs])
        spells, given = linear_sum_assignment(table, maximize=True)
        options.append((table[spells, given].sum(), opposed, [pairs[i] for i in given]))
    return max(options, key=lambda option: option[0])[1:]


def _require_an_effect(predicted: Array, a_won: Array, terms: int) -> None:
    """Refuse a long log in which a regression predicts no better than the overall win rate."""
    rate = a_won.mean()
    gain = np.log(np.where(a_won, predicted / rate, (1 - predicted) / (1 - rate))).sum()
    if len(a_won) >= DUELS_TO_SEE_AN_EFFECT and chi2.sf(2 * gain, terms) > 0.001:
        raise InputError(
            "Who wins does not depend on the spells or the mana, so there is no mechanism to find. "
            "Check that the winner column belongs to these rows."
        )


def require_this_kind_of_puzzle(mana: pd.DataFrame, names: list[str]) -> None:
    """Refuse a log whose spells or mana cannot be those of a duel with a hidden element."""
    if not 4 <= len(names) <= 12:
        rarest = f" The rarest, {names[-1]!r}, may be a misspelling." if len(names) > 12 else ""
        raise InputError(
            f"The log has {len(names)} spells, and this kind of puzzle has 4 to 12: at most one "
            f"for each pair of elements that are not opposed.{rarest} {_TRY_ADVISE}"
        )
    if steady := [element for element in mana if mana[element].nunique() == 1]:
        raise InputError(f"{', '.join(steady)} never changes, so its spells cannot be found.")
    if mana.sum(axis=1).std() < 1e-9:
        raise InputError(
            f"The recorded mana always has the same sum, so no element is hidden. {_TRY_ADVISE}"
        )
