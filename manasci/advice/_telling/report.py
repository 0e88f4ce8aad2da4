"""The advice as one web page, which needs no network and no scripts."""

from typing import Any

import numpy as np
import pandas as pd

from manasci._pages import Section, render
from manasci.advice._explaining.explanation import Explanation
from manasci.advice._explaining.structure import CounterTable, group_letters

_MOST_BARS, _MOST_CHARTS = 40, 12
# Okabe and Ito's blue and vermilion, which colour-blind readers can tell apart.
_WINS, _LOSES = np.array([0, 114, 178]), np.array([213, 94, 0])
_DEEPEST = 0.65  # Pale enough for black text.


def page(
    sections: list[Section],
    learned: Explanation,
    found: dict[str, object],
    best_model: str,
    verdict: str,
) -> str:
    table = learned.counters
    return render(
        "advice/_telling/report.html",
        found=found,
        best_model=best_model,
        verdict=verdict,
        sections={section.key: section for section in sections},
        strengths=[
            _bars(learned.strengths[learned.strengths.index.isin(group)])
            for group in learned.unconnected[:_MOST_CHARTS]
            if len(learned.strengths)
        ],
        groups=len(learned.unconnected),
        legend=learned.legend,
        traits=_bars(learned.traits),
        counters=_heat_map(table) if table else None,
        calibration=learned.calibration.to_dict("records"),
    )


def _bars(worth: pd.DataFrame) -> dict[str, Any] | None:
    """Each estimate and interval as percentages of an axis that includes zero."""
    if worth.empty:
        return None
    left_out = max(len(worth) - _MOST_BARS, 0)
    if left_out:
        worth = pd.concat([worth.head(_MOST_BARS - 10), worth.tail(10)])
    least, most = min(worth["low"].min(), 0), max(worth["high"].max(), 0)

    def place(value: float) -> float:
        return round(3 + 94 * (value - least) / max(most - least, 1e-9), 1)

    extras = list(worth.columns[3:])
    rows = [
        {
            "name": name,
            **{key: f"{row[key]:+.2f}" for key in ("strength", "low", "high")},
            "places": [place(row[key]) for key in ("low", "strength", "high")],
            "extras": [f"{row[key]:+.2f}" for key in extras],
        }
        for name, row in worth.iterrows()
    ]
    return {"rows": rows, "zero": place(0), "extras": extras, "left_out": left_out}


def _heat_map(table: CounterTable) -> dict[str, Any]:
    letters = group_letters(table)
    starts = {group[0]: letter for group, letter in zip(table.groups, letters, strict=True)}
    reach = max(float((table.chances - 0.5).abs().to_numpy().max()), 0.05)

    def cell(chance: float) -> dict[str, Any]:
        depth = _DEEPEST * min(abs(chance - 0.5) / reach, 1)
        colour = 255 + depth * ((_WINS if chance > 0.5 else _LOSES) - 255)
        code = "#{:02x}{:02x}{:02x}".format(*colour.round().astype(int))
        return {"text": f"{100 * chance:.0f}", "colour": code}

    return {
        "meetings": table.meetings,
        "names": list(table.chances.index),
        "starts": starts,
        "groups": list(zip(letters, table.groups, strict=True)),
        "cells": [[cell(chance) for chance in row] for row in table.chances.to_numpy()],
        "between": [[cell(chance) for chance in row] for row in table.between_groups()],
    }
