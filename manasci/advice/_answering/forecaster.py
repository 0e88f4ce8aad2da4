"""Chances for coming games, with intervals that allow for the best model being wrong."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from manasci._numbers import Array
from manasci.advice._answering.halving import successive_halving
from manasci.advice._asking.coming_game import Circumstances
from manasci.advice._explaining.pair_effects import PairEffects
from manasci.advice._explaining.review import Review
from manasci.advice._fitting.preparation import PreparedLog
from manasci.advice._fitting.selection import Selection, form, log_odds, win_chances
from manasci.advice._matches import Matches
from manasci.advice._mechanism import Mechanism, Sampler, Training
from manasci.advice._tuning import (
    BUDGET_PER_DRAW,
    FINAL_BUDGET,
    INTERVAL_DRAWS,
    LARGEST_HALF,
    PLAYS_PER_BUDGET,
)
from manasci.blackbox import Games
from manasci.inference import Fit, draw_chances

_ENDS, _Z = (0.05, 0.95), 1.645
_GAMES_AT_ONCE = 5_000


def _bounded(chance: Array) -> Array:
    """The log-odds, held within 999 to 1. No log can show that a game is surer than that."""
    return log_odds(np.clip(chance, 1e-3, 1 - 1e-3))


class Forecaster:
    """Forecasts coming games with the chosen model, and with the models that are shown beside it.

    Attributes:
        references: The black boxes whose opinion is always shown.
        advisers: The models that each pick a line-up of their own. The first is the chosen one.
        simulates: Whether the chosen model is a simulator.
    """

    def __init__(self, prepared: PreparedLog, selection: Selection, review: Review) -> None:
        self._prepared, self._selection = prepared, selection
        self._encode, self._best = prepared.matches.layout.encode, selection.final[selection.best]
        self._past = Circumstances.draw(prepared.matches.games, prepared.weights(), prepared.seed)
        self._plain, self._replay = review.plain, review.replay
        self.references = selection.references
        self.advisers = list(dict.fromkeys([selection.best, *selection.references]))
        self.simulates = form(self._best) == "simulator"

    def screen(self, games: Games, side: int, budget: int, random: np.random.Generator) -> Array:
        """Rough chances for `side`, which are good enough to choose among the games.

        There is a column for each adviser. `budget` limits the number of games that are predicted.
        """
        fits = [self._selection.final[name] for name in self.advisers]
        if not self.simulates:
            return self._chances(games, side, budget, fits)

        def shares(at: Array, plays: int) -> Array:
            filled, average = self._past.versions(games[at], min(budget, plays * len(at)))
            each, seed = plays * len(at) // len(filled), int(random.integers(2**31))
            won = average(self._best.simulate(self._encode(filled), each, seed))
            return 1 - won if side else won

        simulated = successive_halving(shares, len(games), PLAYS_PER_BUDGET * budget)
        return np.c_[simulated, self._chances(games, side, budget, fits[1:])]

    def _chances(self, games: Games, side: int, budget: int, fits: Sequence[Any]) -> Array:
        filled, average = self._past.versions(games, budget)
        rows = self._encode(filled)
        found = np.reshape([average(win_chances(fit, rows)) for fit in fits], (-1, len(games))).T
        return 1 - found if side else found

    def table(self, games: Games, side: int) -> pd.DataFrame:
        """For each game, `side`'s `win_probability`, `low` and `high`, and each model's figure."""
        starts = range(0, len(games), _GAMES_AT_ONCE)
        parts = [self._table(games[at : at + _GAMES_AT_ONCE], side) for at in starts]
        return pd.concat(parts, ignore_index=True)

    def _table(self, games: Games, side: int) -> pd.DataFrame:
        selection = self._selection
        names = list(dict.fromkeys([*self.advisers, *selection.rivals]))
        chances = self._chances(
            games, side, FINAL_BUDGET, [selection.final[name] for name in names]
        )
        own = dict(zip(names, chances.T, strict=True))
        chance, low, high = self._own_interval(games, side, own[selection.best])
        own[selection.best] = chance
        views = [chance, *(own[name] for name in selection.rivals)]
        views += list(np.quantile(self._if_wrong(games, side, chance), _ENDS, axis=0))
        # No model of a real game is right to a fraction of a point, so the ends round outwards.
        columns = {
            "win_probability": chance,
            "low": np.floor(100 * np.min([low, *views], axis=0)) / 100,
            "high": np.ceil(100 * np.max([high, *views], axis=0)) / 100,
        }
        return pd.DataFrame(columns | self._three_ways(games, side, chance) | own)

    def _own_interval(self, games: Games, side: int, chance: Array) -> tuple[Array, Array, Array]:
        """The best model's chance and its 90% interval, as if that model were right."""
        if not isinstance(self._best, Fit):
            # A black box has no error bars, so two halves of the log show how much it wanders.
            halves = [half[self._selection.best] for half in self._halves]
            first, second = log_odds(self._chances(games, side, BUDGET_PER_DRAW, halves)).T
            variance = (first - second) ** 2 / 4
            error = _Z * np.sqrt(np.maximum(variance, variance.mean()))
            return chance, expit(log_odds(chance) - error), expit(log_odds(chance) + error)
        if self.simulates and not self._best.converged:
            return chance, np.zeros(len(games)), np.ones(len(games))
        filled, average = self._past.versions(games, BUDGET_PER_DRAW)
        rows = self._encode(filled)
        shifts = log_odds(average(self._sampler(rows)))
        shifts -= log_odds(average(win_chances(self._best, rows)))
        plausible = expit(log_odds(chance) + (-shifts if side else shifts))
        low, high = np.quantile(plausible, _ENDS, axis=0)
        # The mean marks down a line-up whose lead rests on a doubtful parameter.
        return plausible.mean(axis=0), low, high

    def _if_wrong(self, games: Games, side: int, chance: Array) -> Array:
        """Plausible chances, given what the best model may have missed: a row for each draw."""
        filled, average = self._past.versions(games, BUDGET_PER_DRAW)
        rows = self._encode(filled)
        own = _bounded(win_chances(self._best, rows))
        moved = average(expit(own + self._discrepancy.shifts(rows, own)))
        shifts = log_odds(moved) - log_odds(average(expit(own)))
        return expit(_bounded(chance) + (-shifts if side else shifts))

    @cached_property
    def _discrepancy(self) -> PairEffects:
        """What the best model may have missed, judged by its residuals."""
        prepared = self._prepared
        if form(self._best) in ("formula", "scores"):
            games = prepared.every_game().decided()
            chances = win_chances(self._best, games.rows)
        else:  # A black box hides its errors on the games that it has seen.
            rows, chances = prepared.held_out, self._replay
            games = Training(
                prepared.matches[rows], prepared.won[rows], np.ones(len(rows)), prepared.seed
            )
        unknown = np.zeros(len(prepared.matches.layout.names))
        strength = self._plain.estimates["strength"] if self._plain else unknown
        return PairEffects(games, _bounded(chances), strength)

    @cached_property
    def _sampler(self) -> Sampler:
        """From games to their chances under many plausible parameters, a row for each draw."""
        fit, prepared = self._best, self._prepared
        if isinstance(fit.model, Mechanism) and (
            own := fit.model.sampler(fit, prepared.every_game(), INTERVAL_DRAWS)
        ):
            return own

        def chances(rows: Matches) -> Array:
            expected = draw_chances([fit], rows, count=INTERVAL_DRAWS, seed=prepared.seed)
            if form(fit) != "scores":
                return expected
            # These count a drawn game as half, which damps every change in the log-odds.
            shifts = log_odds(expected) - log_odds(fit.predict(rows))
            decided = 1 - fit.results(rows)["draw"].to_numpy()
            return expit(log_odds(win_chances(fit, rows)) + shifts / decided)

        return chances

    def ties(self, games: Games, side: int, chance: Array) -> Array:
        """For each game, whether its chance may well be as good as the first one's."""
        plausible = self._if_wrong(games, side, chance)
        return (plausible >= plausible[:, :1]).mean(axis=0) > _ENDS[0]

    def _three_ways(self, games: Games, side: int, chance: Array) -> dict[str, Array]:
        """With draws in the log, and a model of scores in the running: `win`, `draw` and `loss`."""
        fit = next((fit for fit in self._selection.final.values() if form(fit) == "scores"), None)
        if fit is None or self._prepared.decided.all():
            return {}
        filled, average = self._past.versions(games, FINAL_BUDGET)
        draw = average(fit.results(self._encode(filled))["draw"].to_numpy())
        return {"win": chance * (1 - draw), "draw": draw, "loss": (1 - chance) * (1 - draw)}

    def optimism(self, games: Games, side: int) -> pd.DataFrame:
        """Let half of the log pick one of the games, and ask the other half about it; then swap.

        The second half had no say in the choice, so it does not share the first half's luck. It
        does share the model's blind spots, which this cannot measure.
        """
        names = list(self._halves[0])
        if not names:
            return pd.DataFrame(columns=["promised", "second_opinion"])
        first, second = (
            self._chances(games, side, FINAL_BUDGET // 2, list(half.values()))
            for half in self._halves
        )
        models = np.arange(len(names))
        promised, checked = np.mean(
            [
                [half[picker.argmax(axis=0), models] for half in (picker, judge)]
                for picker, judge in ((first, second), (second, first))
            ],
            axis=0,
        )
        return pd.DataFrame({"promised": promised, "second_opinion": checked}, names)

    @cached_property
    def _halves(self) -> list[dict[str, Any]]:
        """The advisers, refitted on two halves of the log. A simulator is too slow for that."""
        games, names = self._prepared.every_game(), self.advisers[int(self.simulates) :]
        dealt = np.random.default_rng(games.seed).permutation(len(games.won))[: 2 * LARGEST_HALF]
        # Sorted by result, they give each half its share of wins, draws and losses.
        dealt = dealt[np.argsort(games.won[dealt], kind="stable")]
        halves = (games[np.sort(dealt[0::2])], games[np.sort(dealt[1::2])])
        return [{name: self._selection.refit(name, half) for name in names} for half in halves]
