"""A logistic regression on five features that are built from the spellbook."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from manasci._numbers import Array
from manasci.analysis._duel_model import DuelModel, completed, known_holdings
from manasci.analysis._log.checks import checked_log
from manasci.analysis._log.hidden import find_hidden_mana
from manasci.duel import Spellbook

_FEATURES = ["mean attack", "best attack", "mean defense", "best defense", "best margin"]
_MANA_UNIT = 10


def spell_features(duels: pd.DataFrame, book: Spellbook) -> pd.DataFrame:
    """Describe each duel by five numbers, each of them mage A's value less mage B's.

    An attack's *power* is the sum of its two elements. A *net defense* against an attack is the
    defense's own mana, less what it shares with the attack, plus what opposes the attack. Both are
    in tens. These forms were chosen with the published rules in view.

    - `mean attack` and `best attack`: log(1 + power), for the mean and the largest of the mage's.
    - `mean defense`: log(1 + net defense), for the mean over the mage's defenses and the other
      mage's attacks.
    - `best defense`: the same, with only the mage's best defense against each of those attacks.
    - `best margin`: the most by which one of the mage's powers exceeds the other mage's mean net
      defense against that attack.

    Args:
        duels: Rows of a log, with a column for every element of the book.
        book: Each spell's kind and elements.

    Returns:
        The five columns, under the index of `duels`. A value for no spells at all is 0.
    """
    holds = known_holdings(duels, book.names)
    is_attack = np.array([spell.kind == "attack" for spell in book.spells], bool)
    draws_on = np.array([[e in s.elements for e in book.elements] for s in book.spells], float)
    opposes = draws_on[:, [book.elements.index(book.opposite(e)) for e in book.elements]]
    mana = duels[list(book.elements)].to_numpy(float) / _MANA_UNIT
    power = mana @ draws_on[is_attack].T
    counts = (1 - draws_on + opposes)[is_attack]
    net = np.einsum("ne,ae,de->nad", mana, counts, draws_on[~is_attack])

    def of_mage(own: Array, other: Array) -> Array:
        attacks, faced = own[:, is_attack], other[:, is_attack]
        guards, their_guards = own[:, None, ~is_attack], other[:, None, ~is_attack]
        logged = [
            _mean(power, attacks),
            _largest(power, attacks),
            _mean(_mean(net, guards), faced),
            _mean(_largest(net, guards), faced),
        ]
        margin = _largest(power - _mean(net, their_guards), attacks)
        return np.column_stack([*np.log1p(logged), margin])

    a, b = holds[:, 0], holds[:, 1]
    return pd.DataFrame(of_mage(a, b) - of_mage(b, a), duels.index, _FEATURES)


def _mean(values: Array, held: Array) -> Array:
    return (values * held).sum(axis=-1) / np.maximum(held.sum(axis=-1), 1)


def _largest(values: Array, held: Array) -> Array:
    return np.nan_to_num(values.max(axis=-1, where=held, initial=-np.inf), neginf=0)


def fit_features(duels: pd.DataFrame, book: Spellbook) -> DuelModel:
    """Fit a logistic regression, with no intercept, to the five `spell_features`.

    It keeps scikit-learn's mild default penalty, since five coefficients leave little to tune.

    Args:
        duels: The log. If it lacks an element of the book, `find_hidden_mana` rebuilds that.
        book: Each spell's kind and elements.

    Returns:
        The fitted model, whose `settings` are the coefficients.
    """
    log = checked_log(duels)
    total = 0 if set(book.elements) <= set(log) else find_hidden_mana(log).total

    def features(rows: pd.DataFrame) -> Array:
        return spell_features(completed(rows, book, total), book).to_numpy()

    model = LogisticRegression(fit_intercept=False).fit(features(log), log["winner"] == "A")
    coefficients = model.coef_[0]
    return DuelModel(
        lambda rows: expit(features(rows) @ coefficients),
        dict(zip(_FEATURES, coefficients.tolist(), strict=True)),
    )
