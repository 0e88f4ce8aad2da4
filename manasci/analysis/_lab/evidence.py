"""A log in the form that the lab's models read."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from manasci._errors import InputError
from manasci._numbers import Array, seeded
from manasci.analysis._log.bad_rows import least_total
from manasci.analysis._tuning import (
    ENOUGH_DAYS,
    FIRST_PART,
    LAPSE_RATE,
    PART_GROWTH,
    REMEMBERED_RACES,
    SOLVER_TOLERANCE,
)
from manasci.duel import MAX_MANA, Duels, Rules, Spellbook, approximate_race, caching, race
from manasci.records import element_columns


def with_lapses(chance: Array) -> Array:
    """Move chances slightly away from 0 and 1, so that no result is impossible."""
    return LAPSE_RATE + (1 - 2 * LAPSE_RATE) * chance


@dataclass(frozen=True, eq=False)
class OpenDuels:
    """Duels in which the hidden element has no strength yet, since that depends on the total.

    These are the rows that `manasci.inference` hands to a hypothesis's model.
    """

    duels: Duels  # The hidden element's strength is 0 here.
    hidden: str
    were_won: bool  # Whether these are from a log, in which every duel had a winner.
    # Recent results for these very duels. A search asks for the same ones many times.
    _memory: dict[Any, dict[Any, Any]] = field(default_factory=dict, kw_only=True)

    @classmethod
    def of(cls, frame: pd.DataFrame, book: Spellbook, hidden: str, *, were_won: bool) -> Self:
        return cls(Duels.from_frame(frame.assign(**{hidden: 0}), book), hidden, were_won)

    def __len__(self) -> int:
        return len(self.duels)

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, duels=self.duels[rows], _memory={})

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.duels, self.hidden, self.were_won)

    @cached_property
    def recorded_sums(self) -> Array:
        return self.duels.mana.sum(axis=1)

    @property
    def holds(self) -> Array:
        """Whether each duel's two mages hold each spell."""
        return (self.duels.spells[..., None] == np.arange(len(self.duels.book.names))).any(axis=2)

    @cached_property
    def is_whole(self) -> bool:
        """Whether the mana is in whole numbers, but for the odd row."""
        return bool(np.mean(self.recorded_sums % 1 == 0) > 0.99)

    def completed(self, book: Spellbook, total: float, offset: float = 1) -> Duels:
        """The duels under a book, with the hidden element at what the others leave of the total.

        `offset` is how much it falls for each point of theirs. Under a constant total that is 1.
        """

        def complete() -> Duels:
            duels = self.recall("books", book, lambda: self.duels.with_book(book), most=2)
            sums, mana = self.recorded_sums, duels.mana.copy()
            left = total - sums + (1 - offset) * (sums - sums.mean())
            mana[:, book.elements.index(self.hidden)] = left.clip(0, MAX_MANA)
            return duels.with_mana(mana)

        return self.recall("completed", (book, total, offset), complete, most=2)

    def exact_chances(self, book: Spellbook, rules: Rules, total: float) -> Array:
        """The chance that A wins each duel, by the exact solver."""
        return self._solved(_exact_race, book, rules, total, 1)

    def approximate_chances(
        self, book: Spellbook, rules: Rules, total: float, offset: float = 1
    ) -> Array:
        """The chance that A wins each duel, by the approximate solver. See `completed`."""
        return self._solved(approximate_race, book, rules, total, offset)

    def chances_to_fit(self, book: Spellbook, rules: Rules, total: float) -> Array:
        """The chances that a fit to these duels uses. Only `CorrectedDuels` are not exact."""
        return self.exact_chances(book, rules, total)

    def with_correction(self, correction: Array) -> "CorrectedDuels":
        """The same duels, for the approximate solver with this added to each one's log-odds."""
        return CorrectedDuels(
            self.duels, self.hidden, self.were_won, correction, _memory=self._memory
        )

    def _solved(
        self, solver: Callable[..., Any], book: Spellbook, rules: Rules, total: float, offset: float
    ) -> Array:
        """The chance that A wins each duel, by this solver or from a recent race."""
        with caching() as cache:
            # One race serves every turn order.
            key = book, replace(rules, order="coin"), total, offset, rules.is_custom and cache
            result = self.recall(
                solver, key, lambda: solver(self.completed(book, total, offset), rules)
            )
        chance = result.a_wins(rules.order)
        if not self.were_won:
            return chance
        # A rule that foresees a stalemate says nothing of who won the duel after all.
        return with_lapses(np.where(result.stalemate, 0.5, chance))

    def recall(
        self, shelf: Any, key: Any, compute: Callable[[], Any], most: int = REMEMBERED_RACES
    ) -> Any:
        """What `compute` gives for a key. Each shelf remembers its `most` recently used keys."""
        known = self._memory.setdefault(shelf, {})
        value = known.pop(key, None)
        known[key] = value = compute() if value is None else value  # Now the most recently used.
        if len(known) > most:
            del known[next(iter(known))]
        return value


@dataclass(frozen=True, eq=False)
class CorrectedDuels(OpenDuels):
    """Duels that a fit solves only approximately, with a `correction` to each one's log-odds."""

    correction: Array

    def __getitem__(self, rows: Any) -> Self:
        return replace(super().__getitem__(rows), correction=self.correction[rows])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.duels, self.hidden, self.were_won, self.correction)

    def chances_to_fit(self, book: Spellbook, rules: Rules, total: float) -> Array:
        """The chances that a fit to these duels uses, which are the corrected approximate ones."""
        return self.approximate_chances(book, rules, total)

    def approximate_chances(
        self, book: Spellbook, rules: Rules, total: float, offset: float = 1
    ) -> Array:
        """The chance that A wins each duel, by the approximate solver with the correction."""
        rough = super().approximate_chances(book, rules, total, offset)
        return expit(logit(rough) + self.correction)


def _exact_race(duels: Duels, rules: Rules) -> Any:
    return race(duels, rules, SOLVER_TOLERANCE)


@dataclass(frozen=True, eq=False)
class Evidence:
    """A log as arrays, with the values that a search starts from.

    `rows` are the duels, and `labels` are their names in the log's index. `day` numbers the groups
    of duels that are held out together. `least_total` is the lower bound of the total.
    """

    rows: OpenDuels
    a_won: Array
    day: Array
    labels: pd.Index
    typical_mana: Array  # The recorded elements' mean strength, for each element of the book.
    least_total: float

    @classmethod
    def of(cls, log: pd.DataFrame, book: Spellbook) -> Self:
        if not isinstance(book, Spellbook):
            raise InputError(f"The book must be a Spellbook, not {type(book).__name__}.")
        recorded = element_columns(log)
        unrecorded = [element for element in book.elements if element not in recorded]
        if len(unrecorded) != 1:
            raise InputError(
                "The log should record every element of the spellbook but one, whose total the lab "
                f"fits. It lacks {', '.join(unrecorded) or 'none of them'}."
            )
        rows = OpenDuels.of(log, book, unrecorded[0], were_won=True)
        # Days are known by their mana, which also serves a log that has no day column.
        day = log.groupby(recorded, sort=False).ngroup().to_numpy()
        if day.max() < ENOUGH_DAYS:
            day = np.arange(len(log))
        elements = len(book.elements)
        typical = np.full(elements, np.median(rows.recorded_sums) / (elements - 1))
        a_won = (log["winner"] == "A").to_numpy()
        return cls(rows, a_won, day, log.index, typical, least_total(rows.duels.mana))

    def __len__(self) -> int:
        return len(self.a_won)

    def approximate(self) -> Self:
        """A copy whose fits use only the approximate solver.

        It is for a search that may stray to long duels, where the exact solver is slow.
        """
        return replace(self, rows=self.rows.with_correction(np.zeros(len(self))))

    def corrected(self, book: Spellbook, rules: Rules, total: float) -> Self:
        """A copy whose fits use the approximate solver, corrected to be exact at these rules."""
        exact = logit(self.rows.exact_chances(book, rules, total))
        rough = logit(self.rows.approximate_chances(book, rules, total))
        return replace(self, rows=self.rows.with_correction(exact - rough))

    @property
    def parts(self) -> list[Self]:
        """Ever larger random parts of the log, ending with the whole."""
        return [*self._smaller_parts, self]

    @cached_property
    def _smaller_parts(self) -> list[Self]:
        order, parts, size = seeded(0).permutation(len(self)), [], FIRST_PART
        while 2 * size <= len(self):
            parts.append(self[order[:size]])
            size *= PART_GROWTH
        return parts

    def __getitem__(self, rows: Any) -> Self:
        own = {name: getattr(self, name)[rows] for name in ("rows", "a_won", "day", "labels")}
        return replace(self, **own)
