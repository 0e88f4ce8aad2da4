"""Chances for coming games, with intervals that take in the disagreement between models."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

from manasci._numbers import Array
from manasci.advice._coming_game import Circumstances
from manasci.advice._contenders import Voice, log_odds
from manasci.advice._contest import Contest
from manasci.advice._evidence import Evidence
from manasci.advice._misses import calibration, recalibrated
from manasci.blackbox import Games

LEVEL = 0.9
_Z = 1.645
# Budgets, in games to predict. They bind only where unknown context has to be averaged over.
_FINAL = 60_000
_FOR_EACH_DRAW = 6_000
_GAMES_AT_ONCE = 5_000
_LARGEST_HALF = 30_000


class Forecaster:
    def __init__(self, evidence: Evidence, contest: Contest, seed: int) -> None:
        self._evidence, self._contest, self._seed = evidence, contest, seed
        self._encode = evidence.matches.layout.encode
        self._past = Circumstances.draw(evidence.matches.games, evidence.weights(), seed)
        won = evidence.won[evidence.held_out]
        self._calibration = calibration(contest.held_out[contest.best], won)
        self.advisers = list(dict.fromkeys([contest.best, *contest.references]))
        """The models that each pick a line-up of their own."""

    def chances(self, games: Games, budget: int, voices: Sequence[Voice] | None = None) -> Array:
        """A's chances, with a column for each of `voices`, or else for each of the advisers."""
        voices = voices or [self._contest.final[name] for name in self.advisers]
        filled, average = self._past.versions(games, budget)
        rows = self._encode(filled)
        return np.column_stack([average(voice.predict(rows)) for voice in voices])

    def table(self, games: Games, side: int) -> pd.DataFrame:
        """For each game, `side`'s `win_probability`, `low` and `high`, and each model's figure."""
        starts = range(0, len(games), _GAMES_AT_ONCE)
        parts = [self._table(games[at : at + _GAMES_AT_ONCE], side) for at in starts]
        return pd.concat(parts, ignore_index=True)

    def _table(self, games: Games, side: int) -> pd.DataFrame:
        contest = self._contest
        names = list(dict.fromkeys([*self.advisers, *contest.rivals]))
        chances = self.chances(games, _FINAL, [contest.final[name] for name in names])
        own = dict(zip(names, (1 - chances if side else chances).T, strict=True))
        chance, low, high = self._own_interval(games, side, own[contest.best])
        own[contest.best] = chance
        corrected = recalibrated(1 - chance if side else chance, self._calibration)
        views = [chance, 1 - corrected if side else corrected, *(own[n] for n in contest.rivals)]
        # No model of a real game is right to a fraction of a point, so the ends round outwards.
        columns = {
            "win_probability": chance,
            "low": np.floor(100 * np.min([low, *views], axis=0)) / 100,
            "high": np.ceil(100 * np.max([high, *views], axis=0)) / 100,
        }
        return pd.DataFrame(columns | self._three_ways(games, side, chance) | own)

    def _own_interval(self, games: Games, side: int, chance: Array) -> tuple[Array, Array, Array]:
        """The best model's chance and its 90% interval, as if that model were right."""
        voice = self._contest.final[self._contest.best]
        filled, average = self._past.versions(games, _FOR_EACH_DRAW)
        rows = self._encode(filled)
        draws = voice.plausible(rows)
        if draws is not None:
            shifts = log_odds(average(draws)) - log_odds(average(voice.predict(rows)))
            plausible = expit(log_odds(chance) + (-shifts if side else shifts))
            low, high = np.quantile(plausible, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
            # The mean marks down a line-up whose lead rests on a doubtful number.
            return plausible.mean(axis=0), low, high
        # A black box has no error bars, so two halves of the log show how much it wanders.
        halves = [half[self._contest.best] for half in self._halves]
        first, second = log_odds(self.chances(games, _FOR_EACH_DRAW, halves)).T
        variance = (first - second) ** 2 / 4
        error = _Z * np.sqrt(np.maximum(variance, variance.mean()))
        return chance, expit(log_odds(chance) - error), expit(log_odds(chance) + error)

    def _three_ways(self, games: Games, side: int, chance: Array) -> dict[str, Array]:
        """Where the log has draws and `scores` is not ruled out: `win`, `draw` and `loss`."""
        fit = self._contest.menu_fit("scores")
        if fit is None or self._evidence.decided.all():
            return {}
        filled, average = self._past.versions(games, _FINAL)
        draw = average(fit.results(self._encode(filled))["draw"].to_numpy())
        return {"win": chance * (1 - draw), "draw": draw, "loss": (1 - chance) * (1 - draw)}

    def optimism(self, games: Games, side: int) -> pd.DataFrame:
        """Let half of the log pick one of the games, and ask the other half about it; then swap.

        The second half had no say in the choice, so it does not share the first half's luck. It
        does share the model's blind spots, which this cannot measure.
        """
        first, second = (
            self.chances(games, _FINAL // 2, list(half.values())) for half in self._halves
        )
        if side:
            first, second = 1 - first, 1 - second
        models = np.arange(len(self.advisers))
        promised, checked = np.mean(
            [
                [half[picker.argmax(axis=0), models] for half in (picker, judge)]
                for picker, judge in ((first, second), (second, first))
            ],
            axis=0,
        )
        table = pd.DataFrame({"promised": promised, "second_opinion": checked}, self.advisers)
        table.loc["win_probability"] = table.loc[self._contest.best]
        return table.loc[[*self._contest.references, "win_probability"]]

    @cached_property
    def _halves(self) -> list[dict[str, Voice]]:
        """The advisers, refitted on two halves of the log that share no game."""
        evidence = self._evidence
        weights = evidence.weights()
        dealt = np.random.default_rng(self._seed).permutation(np.flatnonzero(weights))
        dealt = dealt[: 2 * _LARGEST_HALF]
        # Sorted by result, they give each half its share of wins, draws and losses.
        dealt = dealt[np.argsort(evidence.won[dealt], kind="stable")]
        parts = (np.sort(dealt[0::2]), np.sort(dealt[1::2]))
        return [
            {
                name: self._contest.final[name].refit(
                    evidence.matches[rows], evidence.won[rows], weights[rows]
                )
                for name in self.advisers
            }
            for rows in parts
        ]
