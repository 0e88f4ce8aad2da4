"""What `solve` found, as data."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from manasci._doubts import Doubt, sentences
from manasci.analysis._curves.curves import Curves
from manasci.analysis._curves.splines import is_spline
from manasci.analysis._lab.diagnosis import VARYING_TOTAL, uses_hidden
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.forecast import runners_up
from manasci.analysis._log.hidden import HIDDEN
from manasci.analysis._solve.forecast import TodaysAnswer
from manasci.analysis._solve.given import Given
from manasci.analysis._solve.listed import CheckedMechanism
from manasci.analysis._solve.second_opinion import SecondOpinion
from manasci.analysis._solve.unlisted import JudgedCurves
from manasci.duel import Spellbook
from manasci.inference import Diagnosis, Lead
from manasci.records import Scenario


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """The fields that `Solution` describes, and what follows from them."""

    duels: int
    scenario: Scenario
    book: Spellbook
    fit: HypothesisFit
    mechanisms: pd.DataFrame
    diagnosis: Diagnosis
    loadouts: pd.DataFrame
    doubts: tuple[Doubt, ...]
    second_opinion: SecondOpinion | None
    curves: Curves | None
    days: int
    skipped_rows: int
    _intervals: pd.DataFrame
    _curves_lead: Lead | None  # Over the best listed mechanism, on held-out days.
    _listed_diagnosis: Diagnosis | None  # Only if the answer is the curves'.
    _inputs: tuple[Path, ...]

    @classmethod
    def _of(
        cls,
        given: Given,
        listed: CheckedMechanism,
        unlisted: JudgedCurves | None,
        answer: TodaysAnswer,
        opinion: SecondOpinion | None,
        doubts: tuple[Doubt, ...],
    ) -> Self:
        """Gather what the steps of `solve` found."""
        is_far_outside = any(doubt.kind == "far_outside" for doubt in doubts)
        return cls(
            duels=len(given.log),
            scenario=given.today,
            book=answer.book,
            fit=answer.fit,
            mechanisms=listed.ranked.table,
            diagnosis=answer.diagnosis,
            loadouts=answer.loadouts.assign(low=0.0, high=1.0)
            if is_far_outside
            else answer.loadouts,
            doubts=doubts,
            second_opinion=opinion,
            curves=unlisted.curves if unlisted else None,
            days=len(given.days),
            skipped_rows=given.skipped_rows,
            _intervals=answer.intervals,
            _curves_lead=unlisted.lead if unlisted else None,
            _listed_diagnosis=listed.diagnosis if unlisted and unlisted.give_the_answer else None,
            _inputs=given.files,
        )

    def intervals(self) -> pd.DataFrame:
        """The preferred mechanism's parameters, with their `estimate`, `low` and `high`.

        Unlike those of `fit`, these 95% intervals allow for the other plausible mechanisms and
        spellbooks. Under curves, they are those that go with the formulas.
        """
        table = self._intervals.copy()
        if self._listed_diagnosis:  # A curve's own parameters mean little, and `curves` draws it.
            return table.loc[list(self.fit.hypothesis._parameters)]
        return table

    @property
    def new_rule(self) -> bool:
        """Whether curves pass the tests, and clearly predict better than every listed mechanism."""
        is_ahead = self._curves_lead is not None and not self._curves_lead.is_tie
        return self._listed_diagnosis is not None and self.diagnosis.fits and is_ahead

    @property
    def recommendation(self) -> tuple[str, ...]:
        """The three spells with the best chance today, by the model that forecasts best."""
        return self._leading.spells if self._leading else self.loadouts["spells"][0]

    @property
    def win_probability(self) -> float:
        """The chance that the recommendation wins, by the same model."""
        if self._leading:
            return self._leading.win_probability
        return float(self.loadouts["win_probability"][0])

    @property
    def _leading(self) -> SecondOpinion | None:
        """The second opinion, if it forecasts better than the mechanism and so makes the pick."""
        return self.second_opinion if self.second_opinion and self.second_opinion.leads else None

    @property
    def warnings(self) -> tuple[str, ...]:
        """The sentences of the `doubts`. Those that undermine the whole answer come first."""
        return tuple(sentences(self.doubts))

    @property
    def unsettled(self) -> tuple[str, ...]:
        """What the log was too short to settle."""
        return next((d.figures["matters"] for d in self.doubts if d.kind == "unsettled"), ())

    @property
    def far_outside(self) -> tuple[str, ...]:
        """Each way in which today's mana is far outside the log.

        If there is any, the intervals of `loadouts` run from 0 to 1.
        """
        return next((d.figures["ways"] for d in self.doubts if d.kind == "far_outside"), ())

    @property
    def row_notes(self) -> tuple[str, ...]:
        """What looks wrong with particular rows of the log."""
        kinds = "copies", "bad_rows", "over_the_total"
        return tuple(sentences(doubt for doubt in self.doubts if doubt.kind in kinds))

    @property
    def _is_a_guess(self) -> bool:
        """Whether the forecast's intervals mean nothing, so that no loadout is ruled out."""
        return bool(self.far_outside) or not self.diagnosis.fits

    @property
    def _runners_up(self) -> pd.DataFrame:
        """The loadouts that might really be better than the pick.

        If the answer is only a guess, these are all the other loadouts.
        """
        if not self._is_a_guess:
            return runners_up(self.loadouts)
        return self.loadouts[self.loadouts["spells"].map(set) != set(self.recommendation)]

    @property
    def _answering_curves(self) -> Curves | None:
        """The curves if they gave the answer, and otherwise None."""
        return self.curves if self._listed_diagnosis else None

    @property
    def _health_has_a_scale(self) -> bool:
        """Whether the estimate of health means anything by itself.

        It does not if damage is a spline, since that is drawn only as a share of health.
        """
        curves = self._answering_curves
        return not (curves and is_spline(curves.formula_fit.hypothesis.damage))

    @property
    def _opposed_pairs(self) -> list[tuple[str, str]]:
        """The opposed pairs, without that of the hidden element if no spell uses it."""
        return [pair for pair in self.book.opposed if self._hidden["used"] or HIDDEN not in pair]

    @property
    def _parameters(self) -> dict[str, Any]:
        """Each parameter with its interval. JSON has no infinity, so an open end is None."""
        table = self.intervals().astype(object)
        table = table.where(~table.isin([np.inf, -np.inf]), None)
        rows = {name: [value] * 3 for name, value in self.fit.hypothesis._fixed.items()}
        rows |= dict(zip(table.index, table.to_numpy().tolist(), strict=True))
        parameters = {name: row[0] for name, row in rows.items()}
        return parameters | {f"{name}_interval": row[1:] for name, row in rows.items()}

    @property
    def _hidden(self) -> dict[str, Any]:
        """What is known of the hidden element, as the JSON gives it under "hidden"."""
        parameters, recorded = self._parameters, sum(self.scenario.mana.values())
        total, ends = round(parameters["total"]), parameters["total_interval"]
        found = {
            "total": total,
            "total_interval": ends,
            "constant_total": VARYING_TOTAL not in self.diagnosis.alarms,
            "opposes": self.book.opposite(HIDDEN),
            "today": max(total - recorded, 0),
            "today_interval": [max(end - recorded, 0) for end in ends],
        }
        used = uses_hidden(self.book, HIDDEN)
        return {"used": used} | (found if used else dict.fromkeys(found))
