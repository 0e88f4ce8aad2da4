"""Rows of a duel log that can be read but cannot be right: slips of typing, and copies."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from manasci._numbers import Array
from manasci.analysis._log.checks import holdings, spell_names
from manasci.analysis._tuning import FLOOR_QUANTILE, OUTLYING_SUM, STEADY_SHARE
from manasci.records import (
    A_SLOTS,
    B_SLOTS,
    Repeats,
    count_once,
    describe_games,
    element_columns,
    hashed,
    likely_slips,
)

_MOST_NAMED = 10


@dataclass(frozen=True)
class BadRows:
    """A `mask` of the rows that look mistyped, and a sentence for each kind of slip."""

    mask: Array
    findings: tuple[str, ...]


def find_bad_rows(log: pd.DataFrame) -> BadRows:
    """Find mistyped mana and mistyped spells. The sentences name rows by the log's index."""
    odd, slips = odd_mana(log, element_columns(log))
    findings = []
    if odd.any():
        findings.append(f"The mana looks mistyped in {named_rows(slips, int(odd.sum()))}.")
    names = spell_names(log)
    for rarer, usual in likely_slips(names, holdings(log, names).reshape(-1, len(names))):
        has_it = log[[*A_SLOTS, *B_SLOTS]].isin([rarer]).any(axis=1).to_numpy()
        findings.append(
            f"{rarer!r} differs from {usual!r} by one letter, and no mage brings both, so it looks "
            f"mistyped in {_stretches(log.index, has_it)}."
        )
        odd = odd | has_it
    return BadRows(odd, tuple(findings))


def each_duel_once(log: pd.DataFrame, repeats: Repeats, source: str) -> tuple[pd.DataFrame, str]:
    """The log less its copies, and a sentence on them if there were any."""
    names = spell_names(log)
    weights = np.random.default_rng(0).integers(2**40, size=len(names))
    a, b = (holdings(log, names) @ weights).T
    a_lead = np.where(log["winner"] == "A", 1, -1)
    games = describe_games(a, b, a_lead, hashed(log[element_columns(log)])).set_axis(log.index)
    ids = {"duel_id": log["duel_id"]} if "duel_id" in log else {}
    kept, how = count_once(games, ids, repeats, source)
    if how and len(kept) == len(log):  # The ids were taken at their word.
        # Six spells and a day's mana hardly ever recur, so new numbers do not make new duels.
        kept, how = count_once(games, {}, repeats, source)
    copies = len(log) - len(kept)
    note = f"Left out {copies:,} rows that only gave a duel again, {how}." if copies else ""
    return log.iloc[kept], note


def named_rows(descriptions: list[str], count: int) -> str:
    """Join the descriptions of the first few rows, and say how many of `count` are left out."""
    more = f"; and {count - _MOST_NAMED:,} more rows" if count > _MOST_NAMED else ""
    return "; ".join(descriptions[:_MOST_NAMED]) + more


def _stretches(rows: pd.Index, mask: Array) -> str:
    """The marked rows, as in "rows 5 to 9; row 12"."""
    places = np.flatnonzero(mask)
    runs = np.split(places, np.flatnonzero(np.diff(places) > 1) + 1)
    named = [
        f"rows {rows[run[0]]} to {rows[run[-1]]}" if len(run) > 1 else f"row {rows[run[0]]}"
        for run in runs[:_MOST_NAMED]
    ]
    return named_rows(named, _MOST_NAMED + sum(map(len, runs[_MOST_NAMED:])))


def odd_mana(log: pd.DataFrame, recorded: list[str]) -> tuple[Array, list[str]]:
    """Find the rows whose mana looks mistyped. It gives a mask, and describes the first few.

    Such a row differs from the rest of its day, or adds up to far more than the other days do.
    """
    mana = log[recorded].to_numpy(dtype=float)
    sums, usual = mana.sum(axis=1), _mana_of_the_day(log, mana)
    day_sums = _day_sums(mana)
    middle = np.median(day_sums)
    spread = np.median(np.abs(day_sums - middle)) / 0.6745
    # A few days may all be low by chance, so the fewer there are, the more a sum must stand out.
    days = len(pd.DataFrame(mana).drop_duplicates())
    highest = middle + max(OUTLYING_SUM * spread, (0.3 + 5 / days) * middle)
    differs = (mana != usual).any(axis=1)
    odd = differs | (sums > highest)
    slips = []
    for row in np.flatnonzero(odd)[:_MOST_NAMED]:
        if differs[row]:
            cell = np.abs(mana[row] - usual[row]).argmax()
            contrast = f"the other duels of that day have {usual[row, cell]:g}"
        else:
            cell = (mana[row] - np.median(mana, axis=0)).argmax()
            contrast = f"the mana adds up to {sums[row]:g}, against a usual {middle:.0f}"
        slips.append(
            f"row {log.index[row]}, where {recorded[cell]} is {mana[row, cell]:g} and {contrast}"
        )
    return odd, slips


def least_total(mana: Array) -> float:
    """A floor for the total: a sum that a tenth of the days reach, so that no one row sets it."""
    return float(np.quantile(_day_sums(mana), FLOOR_QUANTILE, method="lower"))


def _day_sums(mana: Array) -> Array:
    """The sum of each distinct set of mana, repeated once for each duel, up to 20 times.

    So a mistyped set, which occurs only once, counts for less than a real day.
    """
    counts = pd.DataFrame(mana).value_counts(sort=False)
    sums = counts.index.to_frame().to_numpy().sum(axis=1)
    return sums.repeat(np.minimum(counts.to_numpy(), 20))


def _mana_of_the_day(log: pd.DataFrame, mana: Array) -> Array:
    """For each row, the mana that most of its day's rows have; or its own, if that is unclear."""
    if "day" not in log:
        return mana
    day = pd.factorize(log["day"], use_na_sentinel=False)[0]
    usual = pd.DataFrame(mana).groupby(day).transform("median").to_numpy()
    matches = (mana == usual).all(axis=1)
    agreeing, size = np.bincount(day, matches)[day], np.bincount(day)[day]
    if matches.mean() < STEADY_SHARE:
        return mana
    is_clear = (agreeing >= 2) & (agreeing > size / 2) & log["day"].notna().to_numpy()
    return np.where(is_clear[:, None], usual, mana)
