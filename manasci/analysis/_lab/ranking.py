"""Ranks hypotheses, and gives the ranking as a table of their parts and parameters."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci.analysis._lab.cache import FitCache
from manasci.analysis._lab.hypothesis import PARAMETERS, ROLES, Hypothesis
from manasci.duel import caching
from manasci.inference import Comparison, Diagnosis, compare


class Ranking(pd.DataFrame):
    """A plain table, which Jupyter shows rounded and without its empty or unreadable columns."""

    @property
    def _constructor(self) -> type["Ranking"]:
        return Ranking

    def _repr_html_(self) -> str | None:
        shown = pd.DataFrame(self).dropna(axis=1, how="all") if len(self) else pd.DataFrame(self)
        if "damage" in shown.columns:
            shown = shown.drop(columns="hypothesis", errors="ignore")
        return shown.to_html(max_rows=30, na_rep="", float_format=_rounded, notebook=True)


@caching()
def rank(
    fits: FitCache, candidates: list[Hypothesis], say: Callable[[str], None], *, drop_early: bool
) -> tuple[pd.DataFrame, pd.Series]:
    """Rank hypotheses on held-out days. Gives the table of `Lab.compare`, and each row's weight."""
    hypotheses: dict[str, Hypothesis] = {}
    for hypothesis in dict.fromkeys(candidates):
        name = str(hypothesis)
        hypotheses[f"{name} ({len(hypotheses)})" if name in hypotheses else name] = hypothesis
    if not hypotheses:
        raise InputError("Give at least one hypothesis to compare.")
    comparison = compare(
        {name: fits.model(hypothesis) for name, hypothesis in hypotheses.items()},
        fits.evidence.rows,
        fits.evidence.a_won,
        fits.evidence.day,
        starts={name: start for name, h in hypotheses.items() if (start := fits.start(h))},
        drop_early=drop_early,
        progress=lambda message: say(_in_the_labs_words(message)),
    )
    for name, hypothesis in hypotheses.items():
        if name in comparison.held_out:
            fits.keep_rough(hypothesis, comparison.fits[name])
    table = _table(comparison, hypotheses)
    # The ranking's gradients were approximate, and the preferred row should be the final fit.
    row = table["preferred"].idxmax()
    for name, value in fits.fit(preferred(table)).estimates.items():
        if not np.ndim(value) and table[name].dtype.kind == "f":
            table.loc[row, name] = value
    return table, comparison["weight"]


def preferred(table: pd.DataFrame) -> Hypothesis:
    """The hypothesis that a ranking prefers."""
    return table.loc[table["preferred"], "hypothesis"].item()


def diagnose_preferred(fits: FitCache, table: pd.DataFrame) -> Diagnosis:
    """Test a ranking's preferred hypothesis, and note the result in the table's `attrs`."""
    diagnosis = fits.diagnosis(preferred(table))
    table.attrs = {"fits": diagnosis.fits, "diagnosis": str(diagnosis)}
    return diagnosis


def _in_the_labs_words(message: str) -> str:
    """Reword a progress message of `inference`, which knows only models and rows."""
    for generic, own in ("models", "hypotheses"), ("model", "hypothesis"), ("rows", "duels"):
        message = message.replace(f" {generic}", f" {own}")
    return message


def _table(comparison: Comparison, hypotheses: Mapping[str, Hypothesis]) -> Ranking:
    rows = []
    names = _distinct_names(list(hypotheses.values()))
    for entry in comparison.table.itertuples():
        hypothesis, fit = hypotheses[entry.name], comparison.fits[entry.name]
        estimates = hypothesis._fixed | fit.estimates
        rows.append(
            {
                "rank": entry.rank,
                **{role: names[role, getattr(hypothesis, role)] for role in ROLES[:3]},
                "order": hypothesis.order,
                "verdict": entry.verdict,
                "preferred": entry.preferred,
                "held_out": -entry.log_loss * entry.rows,
                "behind_per_1000": entry.behind_per_1000,
                "standard_error": entry.standard_error,
                "duels": entry.rows,
                **dict.fromkeys(PARAMETERS, np.nan),
                **{name: value for name, value in estimates.items() if not np.ndim(value)},
                "power": names["power", hypothesis.power],
            }
        )
    table = Ranking(rows)
    power = table.pop("power")
    if (power != "sum").any():
        table.insert(table.columns.get_loc("order") + 1, "power", power)
    table["hypothesis"] = [hypotheses[name] for name in comparison.table["name"]]
    return table


def _distinct_names(hypotheses: list[Hypothesis]) -> dict[tuple[str, Any], str]:
    """Each part's name, numbered where different rules share one."""
    names = {}
    for role in ROLES:
        namesakes: dict[str, list[Any]] = {}
        for hypothesis in hypotheses:
            name, part = hypothesis._names[role], getattr(hypothesis, role)
            parts = namesakes.setdefault(name, [])
            if part not in parts:
                parts.append(part)
                names[role, part] = name if len(parts) == 1 else f"{name} {len(parts)}"
    return names


def _rounded(number: float) -> str:
    return f"{number:,.1f}" if abs(number) >= 10 else f"{number:.2f}"
