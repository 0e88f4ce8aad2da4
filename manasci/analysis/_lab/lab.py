"""The lab itself: one log, one spellbook, and any number of hypotheses."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from manasci import inference
from manasci._errors import InputError
from manasci._progress import Progress, reporter
from manasci.analysis._lab.diagnosis import diagnose_duels
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fingerprint import Fingerprint
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.forecast import forecast
from manasci.analysis._lab.hypothesis import (
    Hypothesis,
    Values,
    all_hypotheses,
    hypothesis_list,
    require_hypothesis,
)
from manasci.analysis._lab.model import duel_model
from manasci.analysis._lab.ranking import ranking
from manasci.analysis._log.checks import checked_log
from manasci.analysis._log.scenario import Today, as_scenario, in_the_logs_words
from manasci.duel import Spellbook, caching
from manasci.inference import Diagnosis, FitWarning, Model

_SAME_FIT = 0.1  # In log-likelihood. Two searches from different starts end a little apart.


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
        self._set_up(Evidence.of(checked_log(duels), book), book)

    @classmethod
    def _of(cls, evidence: Evidence, book: Spellbook) -> Self:
        lab = cls.__new__(cls)
        lab._set_up(evidence, book)
        return lab

    def _set_up(self, evidence: Evidence, book: Spellbook) -> None:
        self.book, self._evidence = book, evidence
        self._models: dict[Hypothesis, Model] = {}
        # Fits whose gradients were approximate, as a ranking leaves them; and finished ones.
        self._rough: dict[Hypothesis, inference.Fit] = {}
        self._fits: dict[Model, inference.Fit] = {}
        self._diagnoses: dict[Model, Diagnosis] = {}
        # For custom rules: what each fit predicted, and the call in which that last held.
        self._fingerprints: dict[Model, Fingerprint] = {}
        self._checked_in: dict[Hypothesis, object] = {}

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
        return pd.Series(predicted, index=self._evidence.labels, name="predicted", copy=True)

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
        hidden = self._evidence.rows.hidden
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
        fit = self._fit(hypothesis)
        if (model := self._model(fit.hypothesis)) not in self._diagnoses:
            self._diagnoses[model] = diagnose_duels(self._evidence, self.book, fit)
        return self._diagnoses[model]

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
        table, _ = self._rank(
            all_hypotheses() if hypotheses is None else hypotheses, drop_early, say
        )
        diagnosis = self._describe(table)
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

    def _model(self, hypothesis: Hypothesis) -> Model:
        require_hypothesis(hypothesis)
        hypothesis = _canonical(hypothesis)
        if hypothesis._is_custom:
            self._forget_if_changed(hypothesis)
        if hypothesis not in self._models:
            self._models[hypothesis] = duel_model(hypothesis, self.book, self._evidence)
        return self._models[hypothesis]

    def _forget_if_changed(self, hypothesis: Hypothesis) -> None:
        """A user's function may read something that has changed since the last call."""
        with caching() as this_call:
            model = self._models.get(hypothesis)
            if model is not None and self._checked_in[hypothesis] is not this_call:
                fingerprint = self._fingerprints.get(model)
                if fingerprint is None or not fingerprint.still_holds():
                    del self._models[hypothesis]
                    for kept in (self._fits, self._diagnoses, self._fingerprints):
                        kept.pop(model, None)
                    self._rough = {
                        h: fit for h, fit in self._rough.items() if _canonical(h) != hypothesis
                    }
            self._checked_in[hypothesis] = this_call

    @caching()
    def _fit(self, hypothesis: Hypothesis | HypothesisFit) -> HypothesisFit:
        if isinstance(hypothesis, HypothesisFit):
            # Not by identity: running a cell again makes a new lab, and leaves the old fit.
            ours = self._fit(hypothesis.hypothesis)
            if abs(ours.log_likelihood - hypothesis.log_likelihood) > _SAME_FIT:
                raise InputError(
                    "That fit is not the one for this lab's log and spellbook, or one of its rules "
                    "has changed since. Use the lab that made it, or pass `fit.hypothesis` to fit "
                    "it here."
                )
            return ours
        model, evidence = self._model(hypothesis), self._evidence
        if model not in self._fits:
            start = self._start(hypothesis)
            rows, a_won, day = evidence.rows, evidence.a_won, evidence.day
            self._fits[model] = fit = model.fit(
                rows, a_won, day, start=start, warn=False, catch_interrupt=False
            )
            if hypothesis._is_custom:
                self._fingerprints[model] = Fingerprint(
                    hypothesis, self.book, rows, model.parameters, fit.estimates
                )
        return HypothesisFit(hypothesis, self._fits[model])

    def _adopt(self, fit: HypothesisFit) -> None:
        """Remember a fit to this log that was made elsewhere."""
        self._fits[self._model(fit.hypothesis)] = fit

    def _start(self, hypothesis: Hypothesis) -> Values | None:
        """The parameters that this very hypothesis last ended on, if it has been fitted."""
        known = self._fits.get(self._model(hypothesis)) or self._rough.get(hypothesis)
        return {name: known.estimates[name] for name in known.model.parameters} if known else None

    @caching()
    def _rank(self, given: Any, drop_early: bool, say: Any) -> tuple[pd.DataFrame, pd.Series]:
        """The table, and each row's model weight."""
        hypotheses: dict[str, Hypothesis] = {}
        for hypothesis in hypothesis_list(given):
            name = str(hypothesis)
            hypotheses[f"{name} ({len(hypotheses)})" if name in hypotheses else name] = hypothesis
        if not hypotheses:
            raise InputError("Give at least one hypothesis to compare.")

        def say_of_duels(message: str) -> None:
            for generic, own in [
                ("models", "hypotheses"),
                ("model", "hypothesis"),
                ("rows", "duels"),
            ]:
                message = message.replace(f" {generic}", f" {own}")
            say(message)

        comparison = inference.compare(
            {name: self._model(hypothesis) for name, hypothesis in hypotheses.items()},
            self._evidence.rows,
            self._evidence.a_won,
            self._evidence.day,
            starts={name: start for name, h in hypotheses.items() if (start := self._start(h))},
            drop_early=drop_early,
            progress=say_of_duels,
        )
        for name, hypothesis in hypotheses.items():
            if name in comparison.held_out:
                self._rough[hypothesis] = comparison.fits[name]
        table = ranking(comparison, hypotheses)
        # The ranking's gradients were approximate, and the preferred row should be the final fit.
        row = table["preferred"].idxmax()
        for name, value in self._fit(table.loc[row, "hypothesis"]).estimates.items():
            if not np.ndim(value) and table[name].dtype.kind == "f":
                table.loc[row, name] = value
        return table, comparison["weight"]

    def _describe(self, table: pd.DataFrame) -> Diagnosis:
        diagnosis = self.diagnose(table.loc[table["preferred"], "hypothesis"].item())
        table.attrs = {"fits": diagnosis.fits, "diagnosis": str(diagnosis)}
        return diagnosis


def _canonical(hypothesis: Hypothesis) -> Hypothesis:
    """Simultaneous blows give every duel the same odds as a coin, so the two share a model."""
    return replace(hypothesis, order="coin") if hypothesis.order == "simultaneous" else hypothesis
