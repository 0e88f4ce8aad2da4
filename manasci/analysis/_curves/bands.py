"""Each fitted curve with its 95% band, as a table, and which curves the log leaves open."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from manasci._numbers import Array
from manasci.analysis._curves.formula_rules import FormulaRule
from manasci.analysis._curves.splines import is_spline
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._tuning import BAND_DRAWS, DUELS_FOR_AXES, OPEN_BAND
from manasci.duel import PowerCurve, Rules, Spellbook, spell_powers

ROLE_OF = {
    "stronger": "power",
    "weaker": "power",
    "attack_choice": "attack_choice",
    "defense_choice": "defense_choice",
    "damage": "damage",
}
_POINTS = 41
_MOST_ODDS = 1e6


def curve_table(
    curves: HypothesisFit, formulas: HypothesisFit, book: Spellbook, evidence: Evidence
) -> pd.DataFrame:
    """The table of `Curves`: points along each spline, with its band and its formula.

    If power has a formula, the spline is put on that formula's scale, so the two can share a plot.
    """
    rules, unit = curves.rules, curves.rules.power.unit  # type: ignore[attr-defined]
    strengths = unit * PowerCurve.ANCHORS[0], unit * PowerCurve.ANCHORS[1]
    scale = float(formulas.rules.power.combine(*strengths, 0, book)) / unit
    mana = evidence[:DUELS_FOR_AXES].rows.completed(book, curves.estimates["total"]).mana
    against = np.array([spell_powers(book, mana, rules, against=name) for name in book.attacks])
    is_attack = np.isin(book.names, book.attacks)
    attacks, defenses = against[0][:, is_attack], against[..., ~is_attack]
    grids = {
        "stronger": np.linspace(strengths[1], 1.2 * unit, _POINTS),
        "weaker": np.linspace(0, strengths[0], _POINTS),
        "attack_choice": scale * _spanning(attacks),
        "defense_choice": scale * _spanning(defenses),
        "damage": scale * np.linspace(1, max(0.8 * np.quantile(attacks, 0.75), 2), _POINTS),
    }
    draws = [curves.hypothesis._rules(curves.estimates | d) for d in curves.draws(BAND_DRAWS)]
    tables = []
    for name, role in ROLE_OF.items():
        if not is_spline(getattr(rules, role)):
            continue
        along = partial(heights, name, grids[name], unit, book)
        low, high = envelope(np.array([along(draw, scale) for draw in draws]))
        columns: dict[str, Any] = {"curve": name, "x": grids[name]}
        columns |= {"estimate": along(rules, scale), "low": low, "high": high}
        has_formula = isinstance(getattr(formulas.rules, role), FormulaRule)
        columns["formula"] = along(formulas.rules, 1) if has_formula else np.nan
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def heights(name: str, x: Array, unit: float, book: Spellbook, rules: Rules, scale: float) -> Array:
    """The height of the named curve of these rules at each `x`.

    The rules' powers are multiplied by `scale` to put them on the figure's axes.
    """
    if name in ("stronger", "weaker"):
        other = unit * PowerCurve.ANCHORS[int(name == "stronger")]
        return scale * rules.power.combine(x, np.full_like(x, other), 0, book)
    if name == "damage":
        return rules.damage.deal(x / scale, 0 * x, x, x) / rules.health
    pair = np.array([x, np.full_like(x, np.median(x))]) / scale
    own, typical = getattr(rules, name).choose(pair)
    return (own / np.maximum(typical, 1 / _MOST_ODDS)).clip(1 / _MOST_ODDS)


def envelope(curves: Array) -> tuple[Array, Array]:
    """A simultaneous band: 95% of these curves, one to a row, stay inside it from end to end.

    A band is read as a limit on the whole shape, and far fewer curves stay inside a 95% interval
    at every point. Ranks are used because the heights are skewed, and are pinned at some points.
    """
    from_below, from_above = (rankdata(side, "max", axis=0) for side in (curves, -curves))
    most_extreme = np.minimum(from_below, from_above).min(axis=1)
    rank, ordered = int(np.quantile(most_extreme, 0.05)), np.sort(curves, axis=0)
    return ordered[rank - 1], ordered[-rank]


def left_open(table: pd.DataFrame) -> tuple[str, ...]:
    """The roles whose curves have wide bands, so that the log does not settle their shape."""
    roles = []
    for name, own in table.groupby("curve", sort=False):
        ends = own[["low", "estimate", "high"]]
        if name.endswith("choice"):
            ends = ends / (1 + ends)  # As chances: odds of 100 and of 1,000 are the same rule.
        low, estimate, high = ends.mean()
        if (high - low) / 2 > OPEN_BAND * estimate:
            roles.append(ROLE_OF[name])
    return tuple(dict.fromkeys(roles))


def _spanning(powers: Array) -> Array:
    """Points that span the middle 95% of these powers, with their median as the middle point."""
    low, middle, high = np.maximum(np.quantile(powers, [0.025, 0.5, 0.975]), 1)
    half = _POINTS // 2 + 1
    return np.append(np.geomspace(low, middle, half)[:-1], np.geomspace(middle, high, half))
