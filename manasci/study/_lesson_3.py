"""The five features that a student builds in lesson 3's problem, with no help from hindsight."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from manasci._numbers import Array
from manasci.analysis import DuelModel, find_hidden_mana, guess_spellbooks, holdings
from manasci.duel import Spellbook


def fit_lesson_3_features(log: pd.DataFrame) -> DuelModel:
    """Fit a logistic regression to the features, under the guessed spellbook that fits best."""
    hidden, a_won = find_hidden_mana(log), log["winner"] == "A"

    def fitted(book: Spellbook) -> DuelModel:
        model = LogisticRegression(fit_intercept=False)
        slopes = model.fit(lesson_3_features(hidden.add_to(log), book), a_won).coef_[0]
        return DuelModel(lambda rows: expit(lesson_3_features(hidden.add_to(rows), book) @ slopes))

    models = map(fitted, guess_spellbooks(log))
    return min(models, key=lambda model: log_loss(a_won, model.predict(log)))


def lesson_3_features(duels: pd.DataFrame, book: Spellbook) -> Array:
    """Attack mana, defense mana, shared, opposed and attacks: A's values minus B's."""
    draws_on = np.array(
        [[e in spell.elements for e in book.elements] for spell in book.spells], int
    )
    opposes = draws_on[:, [book.elements.index(book.opposite(e)) for e in book.elements]]
    is_attack = np.array([spell.kind == "attack" for spell in book.spells])
    mana = duels[list(book.elements)].to_numpy() @ draws_on.T / 10

    def shares(holds: Array) -> Array:
        return holds / np.maximum(holds.sum(axis=1, keepdims=True), 1)

    def values(own: Array, other: Array) -> Array:
        attacks, faced = shares(own & is_attack), shares(other & ~is_attack)
        sums = [attacks * mana, shares(own & ~is_attack) * mana]
        sums += [attacks @ meets @ draws_on.T * faced for meets in (draws_on, opposes)]
        return np.column_stack([terms.sum(axis=1) for terms in (*sums, own & is_attack)])

    a, b = holdings(duels, book.names).transpose(1, 0, 2)
    return values(a, b) - values(b, a)
