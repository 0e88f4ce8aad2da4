"""The set network of lesson 12: one small network reads every meeting of an attack and a defense.

It assumes that one mage's attacks meet the other's defenses, that only those two spells' elements
matter to a meeting, and that the elements are interchangeable. It has no dice and no health.
"""

from collections.abc import Collection
from dataclasses import dataclass

import autograd.numpy as anp
import numpy as np
import pandas as pd
from autograd import grad
from autograd.extend import defvjp, primitive
from scipy.special import expit

from manasci._numbers import Array, seeded
from manasci._progress import Progress, reporter
from manasci.analysis._chart.guesses import guess_spellbooks
from manasci.analysis._duel_model import DuelModel, completed, known_holdings
from manasci.analysis._log.checks import checked_log
from manasci.analysis._log.hidden import find_hidden_mana
from manasci.analysis._tuning import (
    NETWORK_BATCH,
    NETWORK_MORE_STEPS,
    NETWORK_PENALTY,
    NETWORK_RATE,
    NETWORK_STEPS,
    NETWORK_TRIAL_STEPS,
    NETWORK_UNITS,
)
from manasci.duel import Spellbook

Weights = dict[str, Array]

_ABSENT = -30.0  # The score of an empty slot. It is so low that the slot gets no attention.
_ROWS_AT_ONCE = 20_000

# autograd's own slope of tanh calls cosh, which takes a third of the time to train.
_tanh = primitive(np.tanh)
defvjp(_tanh, lambda value, _: lambda slope: slope * (1 - value * value))


def fit_set_network(
    duels: pd.DataFrame,
    book: Spellbook | None = None,
    *,
    total: float | None = None,
    progress: Progress = None,
) -> DuelModel:
    """Fit lesson 12's network, with attention, to a log.

    Args:
        duels: The log.
        book: Each spell's kind and elements. By default they are read from the log with no
            mechanism, which can go wrong on a few hundred duels.
        total: The day's total of mana. By default `find_hidden_mana` guesses it.
        progress: Whether to report on standard error, or a function that takes each message. By
            default it reports only in a notebook.

    Returns:
        The fitted model. Its `settings` hold the `book`, the `total` and the `weights`.
    """
    log = checked_log(duels)
    books = guess_spellbooks(log) if book is None else [book]
    return SetNetwork.best_of(books, log, total, progress).model()


@dataclass(frozen=True, eq=False)
class Meetings:
    """Duels as arrays. Their first axis is the duel, and their second the mage who attacks.

    `inputs` has eight numbers for each slot of attack and each slot of defense. `attacks` and
    `defenses` give each slot's place in the book, or -1 if it is empty.
    """

    inputs: Array
    attacks: Array
    defenses: Array

    @classmethod
    def of(cls, duels: pd.DataFrame, book: Spellbook, total: float) -> "Meetings":
        mana = completed(duels, book, total)[list(book.elements)].to_numpy(np.float32)
        mana = mana / np.float32(total / len(book.elements))
        holds = known_holdings(duels, book.names)
        is_attack = np.array([spell.kind == "attack" for spell in book.spells])
        attacks, defenses = _slots(holds & is_attack), _slots(holds & ~is_attack)[:, ::-1]
        attack, defense = np.broadcast_arrays(attacks[..., :, None], defenses[..., None, :])
        own, other = _as_met(attack, defense, mana, book), _as_met(defense, attack, mana, book)
        inputs = np.concatenate([own[..., :3], other[..., :3], own[..., 3:], other[..., 3:]], -1)
        return cls(inputs, attacks, defenses)

    def __getitem__(self, rows: Array | slice) -> "Meetings":
        return Meetings(self.inputs[rows], self.attacks[rows], self.defenses[rows])


def _slots(holds: Array) -> Array:
    """The places of the spells that are held, padded with -1."""
    places = np.argsort(~holds, axis=-1, kind="stable")[..., : holds.sum(axis=-1).max(initial=1)]
    return np.where(np.take_along_axis(holds, places, -1), places, -1)


def _as_met(spell: Array, other: Array, mana: Array, book: Spellbook) -> Array:
    """A spell's mana in the elements that the other spell shares, opposes, or does neither to.

    A sum would hide two elements that are in the same group, so the weaker of those comes fourth.
    """
    pairs = [[book.elements.index(element) for element in one.elements] for one in book.spells]
    groups = np.full((len(pairs) + 1, len(book.elements)), 2)  # The last row is for no spell.
    for row, one in zip(groups, book.spells, strict=False):
        row[[book.elements.index(book.opposite(element)) for element in one.elements]] = 1
        row[[book.elements.index(element) for element in one.elements]] = 0
    elements = np.array(pairs)[spell]
    strengths = np.take_along_axis(mana[:, None, None, None], elements, -1)
    strengths[spell < 0] = 0
    group = groups[other[..., None], elements]
    sums = [(strengths * (group == which)).sum(axis=-1) for which in range(3)]
    return np.stack([*sums, strengths.min(axis=-1) * (group[..., 0] == group[..., 1])], axis=-1)


def log_odds(weights: Weights, meetings: Meetings) -> Array:
    """The log-odds that A wins each duel."""
    # The duels go last, since NumPy is slow to sum along a short last axis.
    inputs = np.ascontiguousarray(meetings.inputs.transpose(4, 2, 3, 1, 0))
    attacks, defenses = meetings.attacks.T[:, None], meetings.defenses.T[None]
    units = anp.dot(weights["first"].T, inputs.reshape(len(inputs), -1))
    units = _tanh(units + weights["bias"][:, None])
    outputs = anp.reshape(anp.dot(weights["second"].T, units), (3, *inputs.shape[1:]))
    if "spells" in weights:
        places = np.arange(weights["spells"].shape[1])
        flags = (attacks[..., None] == places) | (defenses[..., None] == places)
        outputs = outputs + anp.tensordot(weights["spells"], flags.astype(np.float32), (1, -1))
    log_worth, defense_score, attack_score = outputs[0], outputs[1], outputs[2]

    even_shares = _softmax(np.float32(0), defenses, axis=1)
    attack_score = anp.sum(attack_score * even_shares, axis=1, keepdims=True)
    shares = _softmax(defense_score, defenses, axis=1) * _softmax(attack_score, attacks, axis=0)
    strength = 3 * anp.log(anp.sum(shares * anp.exp(log_worth), axis=(0, 1)))
    return strength[0] - strength[1] + weights.get("seat", 0)


def _softmax(scores: Array | np.float32, slots: Array, axis: int) -> Array:
    """Turn scores into shares along one axis, giving no share to a spare empty slot.

    A mage who has no spell of a kind keeps one empty slot, which stands for having none.
    """
    is_spare = (slots < 0) & (np.cumsum(np.ones_like(slots), axis) > 1)
    sizes = anp.exp(scores + np.float32(_ABSENT) * is_spare)
    return sizes / anp.sum(sizes, axis=axis, keepdims=True)


@dataclass(frozen=True, eq=False)
class SetNetwork:
    """A trained network, with the spellbook and the total under which it reads a duel."""

    book: Spellbook
    total: float
    weights: Weights

    @classmethod
    def best_of(
        cls,
        books: Collection[Spellbook],
        log: pd.DataFrame,
        total: float | None = None,
        progress: Progress = False,
    ) -> "SetNetwork":
        """Train under the spellbook that fits the log best after a short trial."""
        total = total or find_hidden_mana(log).total
        say, random = reporter(progress), seeded(0)
        start = {
            "first": random.normal(0, 0.5, (8, NETWORK_UNITS)),
            "bias": random.normal(0, 0.5, NETWORK_UNITS),
            "second": random.normal(0, 0.1, (NETWORK_UNITS, 3)),
        }
        untrained = [cls(book, total, start) for book in books]
        if len(untrained) > 1:
            say(f"Trying the set network under {len(untrained)} spellbooks")
            untrained.sort(
                key=lambda one: one._trained(log, NETWORK_TRIAL_STEPS).losses(log).mean()
            )
        say(f"Training the set network on {len(log):,} duels")
        return untrained[0]._trained(log, NETWORK_STEPS)

    def refitted(self, log: pd.DataFrame, add: str | None = None) -> "SetNetwork":
        """Train further from these weights. `add` may name new terms: "seat" or "spells"."""
        new = {"seat": np.zeros(1), "spells": np.zeros((3, len(self.book.spells)))}
        weights = self.weights | ({add: new[add]} if add else {})
        return SetNetwork(self.book, self.total, weights)._trained(log, NETWORK_MORE_STEPS)

    def losses(self, log: pd.DataFrame) -> Array:
        """The log-loss of each duel."""
        return np.logaddexp(0, np.where(log["winner"] == "A", -1, 1) * self._log_odds(log))

    def model(self) -> DuelModel:
        """The network, in the form that all models of duels share."""
        settings = {"book": self.book, "total": self.total, "weights": self.weights}
        return DuelModel(lambda duels: expit(self._log_odds(duels)), settings)

    def _log_odds(self, duels: pd.DataFrame) -> Array:
        meetings = Meetings.of(duels, self.book, self.total)
        starts = range(0, len(duels), _ROWS_AT_ONCE)
        parts = [log_odds(self.weights, meetings[at : at + _ROWS_AT_ONCE]) for at in starts]
        return np.concatenate([[], *parts])

    def _trained(self, log: pd.DataFrame, steps: int) -> "SetNetwork":
        """Train by Adam. The learning rate falls to zero, so that the last steps add no noise."""
        meetings = Meetings.of(log, self.book, self.total)
        signs = np.where(log["winner"] == "A", -1, 1).astype(np.float32)

        def loss(weights: Weights, rows: Array) -> float:
            losses = anp.logaddexp(0, signs[rows] * log_odds(weights, meetings[rows]))
            size = sum(anp.sum(weights[name] ** 2) for name in weights if name != "bias")
            return anp.sum(losses) / len(rows) + NETWORK_PENALTY * size / len(log)

        slopes, random = grad(loss), seeded(1)
        weights = {name: values.astype(np.float32) for name, values in self.weights.items()}
        means, squares = ({name: 0 * w for name, w in weights.items()} for _ in range(2))
        for step in range(1, steps + 1):
            rate = NETWORK_RATE * (1 - (step - 1) / steps)
            for name, slope in slopes(
                weights, random.randint(len(log), size=NETWORK_BATCH)
            ).items():
                means[name] += 0.1 * (slope - means[name])
                squares[name] += 0.01 * (slope**2 - squares[name])
                spread = np.sqrt(squares[name] / (1 - 0.99**step)) + 1e-8
                weights[name] -= rate * means[name] / (1 - 0.9**step) / spread
        return SetNetwork(self.book, self.total, weights)
