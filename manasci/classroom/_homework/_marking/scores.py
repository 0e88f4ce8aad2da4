"""The score of each part of an answer, worked out exactly from the truth."""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr
from scipy.stats import norm

from manasci._numbers import Array
from manasci.classroom import _tuning
from manasci.classroom._homework._setting.hand_in import NUMBERS, WIN_PROBABILITY, HandIn
from manasci.classroom._homework._students.key import Task
from manasci.classroom._homework.reasons import Reason, Unreadable
from manasci.duel import LOADOUT_SIZE, Duels, Spellbook, win_probabilities
from manasci.puzzle import World, pick_score, ranking
from manasci.records import name_key

WEIGHTS = {"pick": 0.30, "spellbook": 0.15, "intervals": 0.20, "forecasts": 0.35}
_ALPHA = 0.05
_SUREST = 1e-6


@dataclass(frozen=True)
class PickScore:
    """How three spells do in today's duel."""

    score: float
    win_probability: float
    optimum: float
    gap: float
    rank: int | None


class Scale:
    """One puzzle's results. A score is 100 for the optimum, 0 for random play, -100 for no hope."""

    def __init__(self, world: World) -> None:
        self.table = ranking(world)
        rates = self.table["win_probability"]
        self._optimum = float(rates.max())
        self.random_play = float(rates[self.table["attacks"].between(1, LOADOUT_SIZE - 1)].mean())
        self._places = {frozenset(spells): at for at, spells in enumerate(self.table["spells"])}

    def of(self, spells: tuple[str, ...], rate: float | None = None) -> PickScore:
        """Score a pick. An entry that is not a loadout of three must come with its win `rate`."""
        rank = None
        if (place := self._places.get(frozenset(spells))) is not None:
            rank = int(self.table["rank"][place])
            rate = self._optimum if rank == 1 else float(self.table["win_probability"][place])
        assert rate is not None
        # Rounding hides the solver's noise, so that equal answers tie.
        return PickScore(
            score=round(pick_score(rate, self.random_play, self._optimum), 4) + 0.0,
            win_probability=round(rate, 9),
            optimum=round(self._optimum, 9),
            gap=round(self._optimum - rate, 9),
            rank=rank,
        )


@dataclass(frozen=True)
class Fact:
    """One line of a spellbook: a spell, or an opposed pair."""

    name: str
    truth: str
    answer: str

    @property
    def is_right(self) -> bool:
        """Whether the answer is the truth."""
        return self.answer == self.truth


@dataclass(frozen=True)
class Interval:
    """One number's truth, and the interval that was given for it, if any."""

    name: str
    truth: float
    ends: tuple[float, float] | None
    fair_width: float  # The width of a 95% interval that makes full use of the log.

    @property
    def mark(self) -> float:
        """From 100, for an interval score of the fair width or less, down to 0."""
        if self.ends is None:
            return 0.0
        ratio = interval_score(*self.ends, self.truth) / self.fair_width
        return float(np.interp(ratio, [1, _tuning.WORTHLESS_INTERVAL], [100, 0]))


@dataclass(frozen=True, eq=False)
class ModelScore:
    """The parts of a hand-in other than its pick, each beside the truth."""

    facts: list[Fact]
    intervals: list[Interval]
    chances: Array  # The true chance that A wins each unseen duel.
    forecasts: Array | None
    duels: int

    @property
    def forecast_loss(self) -> float | None:
        """The expected log loss of the forecasts, less that of the true chances."""
        return None if self.forecasts is None else excess_log_loss(self.chances, self.forecasts)

    @property
    def mean_error(self) -> float | None:
        """How far the forecasts are from the true chances, on average."""
        return None if self.forecasts is None else float(abs(self.forecasts - self.chances).mean())

    def marks(self, pick: float) -> dict[str, float]:
        """Each part's mark out of 100, and under `mark` their weighted sum."""
        loss = self.forecast_loss
        parts = {
            "pick": max(pick, 0),
            "spellbook": 100 * float(np.mean([fact.is_right for fact in self.facts])),
            "intervals": float(np.mean([interval.mark for interval in self.intervals])),
            "forecasts": 0
            if loss is None
            else 100 / (1 + loss * self.duels / _tuning.HALF_MARKS_LOSS),
        }
        parts["mark"] = sum(weight * parts[part] for part, weight in WEIGHTS.items())
        return {part: round(float(mark), 2) for part, mark in parts.items()}


def interval_score(low: float, high: float, truth: float) -> float:
    """Winkler's proper score for a 95% interval: its width, plus 40 times any miss."""
    return high - low + 2 / _ALPHA * max(low - truth, truth - high, 0)


def excess_log_loss(chances: Array, forecasts: Array) -> float:
    """The mean Kullback-Leibler divergence, which only the true chances make 0."""
    truth, said = (np.clip(p, _SUREST, 1 - _SUREST) for p in (chances, forecasts))
    return max(float(np.mean(rel_entr(truth, said) + rel_entr(1 - truth, 1 - said))), 0.0)


def score_model(answer: HandIn, world: World, task: Task, pick: PickScore) -> ModelScore:
    """Set a hand-in's spellbook, intervals and forecasts beside the truth."""
    unseen = task.unseen_duels()
    if answer.forecasts and len(answer.forecasts) != len(unseen):
        note = f"It has {len(answer.forecasts):,} forecasts for {len(unseen)} duels."
        raise Unreadable(Reason.DAMAGED, note)
    unseen[world.hidden] = world.total - unseen[list(world.recorded)].sum(axis=1)
    chances = win_probabilities(Duels.from_frame(unseen, world.book), world.rules)
    truths = {name: getattr(world if name == "total" else world.rules, name) for name in NUMBERS}
    truths[WIN_PROBABILITY] = pick.win_probability
    errors_wide = 2 * float(norm.isf(_ALPHA / 2))
    intervals = [
        Interval(name, truth, answer.intervals.get(name), errors_wide * task.standard_errors[name])
        for name, truth in truths.items()
        if name in task.standard_errors
    ]
    forecasts = np.array(answer.forecasts, dtype=float) if answer.forecasts else None
    return ModelScore(
        spellbook_facts(world, answer.book), intervals, chances, forecasts, task.duels
    )


def spellbook_facts(world: World, book: Spellbook | None) -> list[Fact]:
    """Each spell and each opposed pair, in truth and in `book`."""
    recorded = {name_key(element): element for element in world.recorded}

    def in_words(elements: tuple[str, ...]) -> str:
        # Whatever the student calls the hidden element, it is the one that the log lacks.
        return " and ".join(sorted(recorded.get(name_key(e), "hidden") for e in elements))

    def spells_of(book: Spellbook) -> dict[str, str]:
        return {name_key(s.name): f"{s.kind}: {in_words(s.elements)}" for s in book.spells}

    true_spells, spells = spells_of(world.book), spells_of(book) if book else {}
    facts = [
        Fact(name, true_spells[name_key(name)], spells.get(name_key(name), ""))
        for name in world.book.names
    ]
    pairs = {name_key(e): in_words(pair) for pair in (book.opposed if book else ()) for e in pair}
    for pair in world.book.opposed:
        known = next(element for element in pair if element != world.hidden)
        facts.append(Fact("Opposed", in_words(pair), pairs.get(name_key(known), "")))
    return facts
