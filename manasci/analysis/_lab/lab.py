"""The lab itself: one log, one spellbook, and any number of hypotheses."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from manasci._errors import InputError
from manasci._progress import Progress, reporter
from manasci.analysis._lab.cache import FitCache
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.forecast import forecast
from manasci.analysis._lab.hypothesis import (
    Hypothesis,
    all_hypotheses,
    hypothesis_list,
)
from manasci.analysis._lab.ranking import diagnose_preferred, rank
from manasci.analysis._log.checks import checked_log
from manasci.analysis._log.scenario import Today, as_scenario, in_the_logs_words
from manasci.analysis._tuning import SAME_FIT
from manasci.duel import Spellbook, caching
from manasci.inference import Diagnosis, FitWarning


class Lab:
    """Fits duel mechanisms to a log, through `manasci.inference`.

    It remembers each hypothesis's fit and diagnosis. Before it reuses those of a hypothesis with a
    function of your own, it checks that the function's predictions for the log have not changed.

    Args:
        duels: The log.
        book: What the spells are, as `find_spells` gives it. Its one element that the log does
            not record takes what the others leave of the total.
    """

    def __init__(self, duels: pd.DataFrame, book: Spellbook) -> None:
        self.book = book
        self._fits = FitCache(Evidence.of(checked_log(duels), book), book)

    def fit(self, hypothesis: Hypothesis) -> HypothesisFit:
        """Estimate a hypothesis's free parameters from the whole log.

        Args:
            hypothesis: The rules to fit.

        Returns:
            The `HypothesisFit`. Each of its `warnings` is also given as a `FitWarning`.
        """
        fit = self._fit(hypothesis)
        for text in fit.warnings:
            warnings.warn(text, FitWarning, stacklevel=2)
        return fit

    @caching()
    def held_out(self, hypothesis: Hypothesis | HypothesisFit) -> pd.Series:
        """Predict each duel from numbers fitted without its day.

        Args:
            hypothesis: The rules to fit, or their `HypothesisFit` to this log.

        Returns:
            The chance that A wins each duel, under the log's index.
        """
        predicted = self._fit(hypothesis).held_out()
        return pd.Series(predicted, index=self._fits.evidence.labels, name="predicted", copy=True)

    @caching()
    def predict(self, hypothesis: Hypothesis | HypothesisFit, duels: pd.DataFrame) -> pd.Series:
        """Predict other duels from the fit to the whole log.

        Args:
            hypothesis: The rules to fit, or their `HypothesisFit` to this log.
            duels: Rows with the log's columns of mana and spells. They need no winner.

        Returns:
            The chance that A wins each of them, under their index.
        """
        if not isinstance(duels, pd.DataFrame):
            raise InputError(f"The duels must be a DataFrame, not {type(duels).__name__}.")
        return pd.Series(self._fit(hypothesis).predict(duels), duels.index, name="predicted")

    @caching()
    def forecast(self, hypothesis: Hypothesis | HypothesisFit, scenario: Today) -> pd.DataFrame:
        """Rate every loadout for one day and rival, taking the hypothesis's rules as given.

        Args:
            hypothesis: The rules to fit, or their `HypothesisFit` to this log.
            scenario: The day's recorded mana and the rival's spells, as for `solve`.

        Returns:
            A row for each loadout, best first: its `spells`, its mean `win_probability`, and the
            95% interval from `low` to `high`. `chance_ahead` is the chance that it matches or
            beats the first, and `could_gain` is the most that it could plausibly gain on it.
        """
        hidden = self._fits.evidence.rows.hidden
        recorded = [element for element in self.book.elements if element != hidden]
        today = in_the_logs_words(as_scenario(scenario), recorded, self.book.names)
        return forecast([self._fit(hypothesis)], None, self.book, hidden, today)

    @caching()
    def diagnose(self, hypothesis: Hypothesis | HypothesisFit) -> Diagnosis:
        """Test whether a hypothesis fits, and not only whether it beats the others.

        Args:
            hypothesis: The rules to fit, or their `HypothesisFit` to this log.

        Returns:
            The `Diagnosis` of its held-out residuals, with a residual for each spell.
        """
        return self._fits.diagnosis(self._fit(hypothesis).hypothesis)

    @caching()
    def compare(
        self,
        hypotheses: Iterable[Hypothesis] | Hypothesis | None = None,
        *,
        drop_early: bool = True,
        progress: Progress = True,
    ) -> pd.DataFrame:
        """Fit hypotheses, and rank them on held-out days.

        Args:
            hypotheses: By default, every combination of the built-in parts.
            drop_early: Whether to give up on those that are hopeless on a part of the log.
            progress: Whether to report on standard error, or a function that takes each message.

        Returns:
            A row for each hypothesis, best first, with the columns that docs/solve.md describes.
            Those that the data cannot tell apart share a rank. `attrs["diagnosis"]` says whether
            the preferred one fits at all; if it does not, `progress` is told so as well.
        """
        say = reporter(progress)
        candidates = all_hypotheses() if hypotheses is None else hypothesis_list(hypotheses)
        table, _ = rank(self._fits, candidates, say, drop_early=drop_early)
        diagnosis = diagnose_preferred(self._fits, table)
        if not diagnosis.fits:
            say(f"No candidate fits, not even the best. {diagnosis}")
        return table

    @caching()
    def profile(
        self,
        hypothesis: Hypothesis | HypothesisFit,
        parameter: str,
        values: Sequence[float] | None = None,
    ) -> pd.Series:
        """The log-likelihood lost by holding one parameter at each value, the others refitted.

        Args:
            hypothesis: The rules to fit, or their `HypothesisFit` to this log.
            parameter: The parameter's name, as in the fit's `intervals`.
            values: By default, five values that span three standard errors each way.

        Returns:
            The loss at each value. The 95% interval is where it is under 1.92.
        """
        best = self._fit(hypothesis)
        bounds = best.model.parameters.get(parameter)
        if values is None or bounds is None or parameter in best.hypothesis._declared:
            return best.profile(parameter, values)
        # A hypothesis may fix a parameter beyond the bounds of the search for it.
        outside = [value for value in values if not bounds.low <= value <= bounds.high]
        lost = best.profile(parameter, [v for v in values if v not in outside]).to_dict()
        for value in outside:
            fixed: dict[str, Any] = {parameter: value}
            held = self._fit(replace(best.hypothesis, **fixed))
            lost[value] = max(best.log_likelihood - held.log_likelihood, 0)
        index = pd.Index(values, name=parameter)
        return pd.Series([lost[value] for value in values], index, name="log_likelihood_lost")

    def _fit(self, given: Hypothesis | HypothesisFit) -> HypothesisFit:
        """This lab's fit of a hypothesis. A fit that is given in its place must agree with that."""
        if not isinstance(given, HypothesisFit):
            return self._fits.fit(given)
        # Not by identity: running a cell again makes a new lab, and leaves the old fit.
        ours = self._fits.fit(given.hypothesis)
        if abs(ours.log_likelihood - given.log_likelihood) > SAME_FIT:
            raise InputError(
                "That fit is not the one for this lab's log and spellbook, or one of its rules "
                "has changed since. Use the lab that made it, or pass `fit.hypothesis` to fit "
                "it here."
            )
        return ours
