"""What `solve` returns: its findings, which can be printed or turned into JSON."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from manasci._files import refuse_inputs, user_path, write_files
from manasci._text import ASSUMPTION
from manasci.analysis._solve.account import account
from manasci.analysis._solve.findings import Findings
from manasci.analysis._solve.page import body, page

_PARTS = ["damage", "attack_choice", "defense_choice", "order"]


class Solution(Findings):
    """What `solve` found. Print it for the answer and its evidence.

    Attributes:
        duels: How many duels were used.
        scenario: Today's duel, in the log's own names.
        book: The likeliest spellbook. The unrecorded element is called "hidden".
        fit: The mechanism that gave the answer: the preferred one of the list, or else the curves.
        mechanisms: The lab's ranking, as `Lab.compare` gives it.
        diagnosis: Whether that mechanism fits at all.
        loadouts: The forecast for today, as `Lab.forecast` gives it, over every mechanism and
            spellbook that is still plausible. Its intervals mean nothing if none of them fits.
        doubts: Every reason for doubt, each with its `kind`, `level`, `figures` and `sentence`.
            `warnings`, `unsettled`, `far_outside` and `row_notes` give parts of them as text.
        second_opinion: If no mechanism fits, the pick of the set network or a black box: its
            `model`, `spells`, `win_probability`, and `log_loss` beside the `mechanism_log_loss`.
            If its log-loss is the lower, its pick is the `recommendation`.
        skipped_rows: How many rows were left out.
        curves: The `Curves`, if no listed mechanism fitted or they were asked for.
        days: How many different sets of mana the log has.
    """

    def to_dict(self) -> dict[str, Any]:
        """What `manasci solve --json` prints. docs/solve.md lists its keys."""
        names = self.fit.hypothesis._names
        rules: dict[str, Any] = {**names, "choice": names["attack_choice"], **self._parameters}
        del rules["total"], rules["total_interval"]
        parts = [part for part in [*_PARTS, "power"] if part in self.mechanisms]
        return {
            "duels": self.duels,
            "days": self.days,
            "skipped_rows": self.skipped_rows,
            "hidden": self._hidden,
            "opposed_pairs": [list(pair) for pair in self._opposed_pairs],
            "spells": {
                spell.name: {"kind": spell.kind, "elements": list(spell.elements)}
                for spell in sorted(self.book.spells, key=lambda spell: spell.name)
            },
            "rules": rules,
            "converged": self.fit.converged,
            "at_limit": list(self.fit.at_limit),
            "tied_mechanisms": self.mechanisms.query("rank == 1")[parts].to_dict("records"),
            "recommendation": list(self.recommendation),
            "win_probability": self.win_probability,
            "win_probability_interval": self._interval(self.loadouts.iloc[0]),
            "runners_up": [
                {
                    "spells": list(row.spells),
                    "win_probability": row.win_probability,
                    "win_probability_interval": self._interval(row),
                }
                for row in self._runners_up.itertuples()
            ],
            "fits": self.diagnosis.fits,
            "misfit_p_values": self.diagnosis.p_values,
            "second_opinion": self.second_opinion and asdict(self.second_opinion),
            "new_rule": self.new_rule,
            "curves": self.curves and self.curves._to_dict(),
            "unsettled": list(self.unsettled),
            "far_outside": list(self.far_outside),
            "warnings": list(self.warnings),
            "assumption": ASSUMPTION,
        }

    def write_report(self, path: str | Path, *, force: bool = False) -> None:
        """Write the answer, its evidence and any curves as one offline web page.

        Args:
            path: The file to write.
            force: Whether to replace it if it exists, unless it is the log or the scenario.
        """
        refuse_inputs([user_path(path)], self._inputs, "the report")
        write_files({user_path(path): page(self)}, force=force)

    def __repr__(self) -> str:
        return account(self)

    def _repr_html_(self) -> str | None:
        return body(self) if self.curves else None

    def _interval(self, row: Any) -> list[float]:
        """The 95% interval of one row of `loadouts`. That of a guess runs from 0 to 1."""
        return [0.0, 1.0] if self._is_a_guess else [float(row.low), float(row.high)]
