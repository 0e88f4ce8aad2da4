"""What the curves found: as fits, in words, as code and as a figure."""

import html
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from manasci._errors import InputError
from manasci._progress import Progress, reporter
from manasci.analysis._curves.bands import ROLE_OF, curve_table, left_open
from manasci.analysis._curves.fitting import first_fit, settled
from manasci.analysis._curves.formula_rules import SUBJECTS, FormulaRule
from manasci.analysis._curves.formulas import with_formulas
from manasci.analysis._curves.splines import is_spline
from manasci.analysis._lab.diagnosis import diagnose_duels
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.lab import Lab
from manasci.analysis._tuning import BEYOND_MENDING
from manasci.duel import Spellbook, caching
from manasci.inference import Diagnosis, lead

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NAMES = {
    "power": "power",
    "attack_choice": "the choice of attack",
    "defense_choice": "the choice of defense",
    "damage": "damage",
}
_BY_ROLLS = {
    "roll": "the attacker's whole roll on a hit",
    "armour": "the attacker's roll minus a share of the defense's power",
}


@dataclass(frozen=True, eq=False, repr=False)
class Curves:
    """The duel's rules as fitted curves. Print it for the words; Jupyter draws it as well.

    Attributes:
        fit: The curves' `HypothesisFit`, which the lab's `forecast`, `diagnose` and `predict` take.
        formula_fit: The same with each curve replaced by its formula, where one ties with it.
        diagnosis: Whether they fit at all. If not, they are given no formulas.
        table: Points along each `curve`: `x`, the `estimate`, its 95% band from `low` to `high`,
            and the `formula` there. The figure's axes say what they measure. A band is for the
            whole curve at once. It is too narrow if any rule has jumps or sharp corners.
    """

    fit: HypothesisFit
    formula_fit: HypothesisFit
    diagnosis: Diagnosis
    table: pd.DataFrame
    _believed: HypothesisFit  # Whichever of the two fits makes the forecast.

    @property
    def words(self) -> dict[str, str]:
        """A sentence for each of `power`, `attack_choice`, `defense_choice` and `damage`."""
        return {
            role: f"{subject} {self._rule_in_words(role)}." for role, subject in SUBJECTS.items()
        }

    @property
    def open(self) -> tuple[str, ...]:
        """The rules whose bands are so wide that quite different formulas would fit as well."""
        return left_open(self.table)

    @property
    def code(self) -> str:
        """The formulas as Python. If every rule has one, it ends with a `Hypothesis`, `found`."""
        hypothesis, rules = self.formula_fit.hypothesis, self.formula_fit.rules
        functions = [getattr(rules, role).function(role) for role in self._formulas]
        if not functions:
            return ""
        imports = "import numpy as np\n\nfrom manasci.analysis import Hypothesis\n"
        parts = [f"{imports}from manasci.inference import Parameter", *functions]
        if not any(is_spline(getattr(rules, role)) for role in SUBJECTS):
            damage = "damage" if "damage" in self._formulas else f'"{hypothesis.damage}"'
            rest = f'attack_choice, defense_choice, "{hypothesis.order}", power=power'
            parts.append(f"found = Hypothesis({damage}, {rest})")
        return "\n\n\n".join(parts)

    def figure(self, columns: int = 2) -> "Figure":
        """Draw each curve with its band and its formula, in this many `columns` of panels."""
        from manasci.analysis._curves.figure import draw  # Matplotlib is slow to import.

        return draw(self.table, self._titles, columns)

    def __repr__(self) -> str:
        return "\n".join(self._lines)

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{html.escape(line)}</li>" for line in self._lines)
        return f"<ul>{items}</ul>{self._images()}"

    def _images(self) -> str:
        """An image for each curve, so that they stand in one column on a phone."""
        from manasci.analysis._curves.figure import draw, image

        titles = self._titles.items()
        return "".join(image(draw(self.table, {name: text}, 1), text) for name, text in titles)

    @property
    def _titles(self) -> dict[str, str]:
        """The title of each curve's panel, which states what was found."""
        titles = self.words
        for role in self.open:
            titles[role] += " The log leaves this open."
        return {name: titles[ROLE_OF[name]] for name in self.table["curve"].unique()}

    @property
    def _formulas(self) -> dict[str, FormulaRule]:
        """The rule of each role that has a formula."""
        rules = {role: getattr(self.formula_fit.rules, role) for role in SUBJECTS}
        return {role: rule for role, rule in rules.items() if isinstance(rule, FormulaRule)}

    @property
    def _lines(self) -> list[str]:
        """The findings, as the lines that are printed."""
        if not self.diagnosis.fits:
            return ["The curves fail the tests, so a rule that they lack may have bent them."]
        lines = list(self.words.values())
        if names := [_NAMES[role] for role in self.open]:
            lines.append(f"The log leaves open: {', '.join(names)}. Other shapes fit as well.")
        if "power" in self._formulas and not self._formulas["power"].formula.is_listed:
            lines.append(
                "Only the ratio of power to health shows in a log, so its scale is a choice."
            )
        return lines

    def _rule_in_words(self, role: str) -> str:
        part = getattr(self.formula_fit.hypothesis, role)
        if isinstance(part, str):
            return _BY_ROLLS[part]
        if is_spline(part):
            ending = "no formula tried matches" if self.diagnosis.fits else "fails the tests"
            return f"{'by ' * role.endswith('choice')}a curve that {ending}"
        intervals, declared = self.formula_fit.intervals(), self.formula_fit.hypothesis._declared
        rows = {name: intervals.loc[key] for key, (r, name, _) in declared.items() if r == role}
        return part.words({name: _roundest(*row) for name, row in rows.items()})

    def _to_dict(self) -> dict[str, Any]:
        points = self.table.astype(object).where(self.table.notna(), None)
        return {
            "words": self.words,
            "open": list(self.open),
            "code": self.code,
            "points": {
                name: own.drop(columns="curve").to_dict("list")
                for name, own in points.groupby("curve", sort=False)
            },
        }


@caching()
def fit_curves(lab: Lab, *, progress: Progress = None) -> Curves:
    """Fit the duel's three rules as penalised splines, and look for a formula for each.

    Args:
        lab: The log and its spellbook.
        progress: Whether to report on standard error, or a function that takes each message. By
            default it reports only in a notebook.

    Returns:
        The `Curves`.
    """
    if not isinstance(lab, Lab):
        raise InputError(f"Pass a Lab, as in fit_curves(Lab(duels, book)), not {lab!r:.60}.")
    say, evidence, book = reporter(progress), lab._fits.evidence, lab.book
    say(f"Fitting the rules as curves to {len(evidence):,} duels")
    fit, corrected = settled(first_fit(book, evidence.parts[0].approximate()), book, evidence)
    say("Testing the curves, and looking for formulas that tie with them")
    curves = tested(fit, book, evidence, corrected)
    lab._fits.keep(curves.fit)
    lab._fits.keep(curves.formula_fit)
    return curves


def tested(fit: HypothesisFit, book: Spellbook, evidence: Evidence, corrected: Evidence) -> Curves:
    """Test the fitted splines, and look for their formulas.

    Curves that fail the tests get no formulas, since a formula for a wrong curve would mislead.
    """
    believed, formulas, diagnosis = fit, fit, diagnose_duels(evidence, book, fit)
    if min(diagnosis.alarms.values(), default=1) > BEYOND_MENDING:
        formulas = with_formulas(fit, book, evidence, corrected)
        # A spline cannot jump. A formula that beats it even on the fitted duels takes its place.
        if not lead(formulas.log_likelihoods, fit.log_likelihoods, evidence.day).is_tie:
            believed, diagnosis = formulas, diagnose_duels(evidence, book, formulas)
    formulas = formulas if diagnosis.fits else fit
    return Curves(fit, formulas, diagnosis, curve_table(fit, formulas, book, evidence), believed)


def _roundest(estimate: float, low: float, high: float) -> float:
    """Round an estimate to as few digits as its 95% interval allows.

    It moves by less than 1.5 standard errors.
    """
    reach = 0.75 * min(estimate - low, high - estimate)
    size = math.floor(math.log10(abs(estimate) or 1))
    steps = (step * 10.0**power for power in range(size, size - 3, -1) for step in (5, 1))
    rounded = (round(estimate / step) * step for step in steps)
    return next((r for r in rounded if r and abs(r - estimate) <= reach), float(f"{estimate:.3g}"))
