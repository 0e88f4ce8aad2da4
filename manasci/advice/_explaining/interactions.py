"""What plain strengths miss: allies, counters, copies and roles, each tested and put in words."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from manasci._numbers import Array
from manasci.advice._explaining.pair_effects import PairEffects
from manasci.advice._explaining.structure import equivalent_groups, in_words
from manasci.advice._matches import Layout, Matches
from manasci.advice._tuning import FALSE_ALARMS, LEAST_INFORMATION

COLUMNS = ["kind", "member", "other", "effect", "low", "high", "z"]
_MOST_FOUND, _MOST_MEMBERS, _NAMED = 60, 40, 4
_MANY = 0.99  # The quantile of a member's copies that counts as a good many.


def find_interactions(effects: PairEffects, layout: Layout) -> tuple[pd.DataFrame, int]:
    """The clear effects, clearest first, and the number of tests that Bonferroni's bar allows for.

    Selection is stepwise, since one true pair makes every pair that shares a member look wrong.
    """
    terms, score, information = effects.adjusted()
    testable = np.diag(information) > LEAST_INFORMATION
    bar = stats.norm.isf(FALSE_ALARMS / 2 / max(testable.sum(), 1))
    chosen: list[int] = []
    for _ in range(2 * _MOST_FOUND):
        covariance = np.linalg.inv(information[np.ix_(chosen, chosen)])
        size, error = covariance @ score[chosen], np.sqrt(np.diag(covariance))
        found = list(zip(terms[chosen], size, error, strict=True))
        left = np.diag(information) - (
            information[chosen] * (covariance @ information[chosen])
        ).sum(0)
        z = abs(score - size @ information[chosen]) / np.sqrt(left.clip(LEAST_INFORMATION))
        if chosen and abs(size / error).min() < bar:
            chosen.pop(abs(size / error).argmin())
        elif len(chosen) < _MOST_FOUND and (z * testable).max() > bar:
            chosen.append((z * testable).argmax())
        else:
            break
    rows = []
    for term, size, error in sorted(found, key=lambda each: -abs(each[1] / each[2])):
        kind, (one, other) = effects.kinds[term], effects.pairs[term]
        if max(one, other) >= layout.members:
            continue  # A trait's terms are there only to keep its effects off the members.
        if kind == "foes" and size < 0:
            one, other, size = other, one, -size
        who = [None, None] if kind == "stacking" else [layout.names[one], layout.names[other]]
        kind = "counter" if kind == "foes" else "copies" if one == other >= 0 else str(kind)
        rows.append([kind, *who, size, size - 1.645 * error, size + 1.645 * error, size / error])
    return pd.DataFrame(rows, columns=COLUMNS), int(testable.sum())


def find_roles(effects: PairEffects, rows: Matches) -> tuple[list[list[str]], list[str]]:
    """Groups of members who gain and lose beside the same allies, and a sentence on each."""
    layout = rows.layout
    brought = (rows.a + rows.b).sum(axis=0)[: layout.members]
    members = np.sort(np.argsort(-brought, kind="stable")[:_MOST_MEMBERS])
    if not layout.has_teams or len(members) < 4:
        return [], []
    tables, names = _beside_others(effects.ally_tables(members)), np.array(layout.names)[members]
    labels, table = equivalent_groups(tables, outsiders_only=False), tables.mean(axis=0)
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    roles, sentences = [], []
    for group in (group for group in groups if len(group) > 1):
        gains = [table[np.ix_(group, other)].mean() for other in groups]
        gains_with_own = table[np.ix_(group, group)][np.triu_indices(len(group), 1)].mean()
        best = max(
            (at for at, other in enumerate(groups) if other is not group), key=gains.__getitem__
        )
        roles.append(names[group].tolist())
        sentences.append(
            f"{in_words(names[group])} fill one role, as they suit the same allies. Each adds "
            f"{gains_with_own:+.2f} beside another of them, and {gains[best]:+.2f} beside "
            f"{in_words(names[groups[best]], 'or')}."
        )
    return roles, sentences


def _beside_others(tables: Array) -> Array:
    """Tables of what allies add beside each other, made ready for clustering.

    What a member adds beside anyone is taken out. A member is not its own ally, so its cell on the
    diagonal takes the value that it has beside the member who is most like it.
    """
    count, at = tables.shape[1], np.arange(tables.shape[1])
    off = 1 - np.eye(count)
    sums = (tables * off).sum(axis=2, keepdims=True)
    own = (sums - sums.sum(axis=1, keepdims=True) / (2 * count - 2)) / (count - 2)
    tables = (tables - own - own.transpose(0, 2, 1)) * off
    mean = tables.mean(axis=0)
    apart = ((mean[:, None] - mean[None]) ** 2 * off[:, None] * off[None]).sum(axis=2)
    tables[:, at, at] = tables[:, at, np.where(off, apart, np.inf).argmin(axis=1)]
    return tables


def describe(found: pd.DataFrame, tests: int, rows: Matches, worth: pd.Series) -> list[str]:
    """Sentences on the clearest findings. `worth` holds the members' plain strengths."""
    if found.empty and tests <= 1:  # The first test is of stacking, which needs no pair.
        return ["No pair of members is seen often enough to test what plain strengths miss."]
    if found.empty:
        return [
            f"None of {tests:,} tests of allies, counters and copies shows anything beyond plain "
            "strengths. Small or rare effects would not show."
        ]
    sentences = [
        f"Plain strengths miss {len(found)}{' or more' if len(found) == _MOST_FOUND else ''} "
        f"{'effects' if len(found) > 1 else 'effect'}, allowing for {tests:,} tests. Sizes are "
        "in log-odds for each pair, with 90% margins, and +0.1 turns an even game into 52.5%."
    ]
    allies = found[found["kind"] == "allies"]
    sentences += _by_member(
        allies[allies["effect"] > 0], "Allies that help each other: {} with {}."
    )
    sentences += _by_member(
        allies[allies["effect"] < 0], "Allies that hinder each other: {} with {}."
    )
    if len(counters := found[found["kind"] == "counter"].head(2 * _NAMED)):
        pairs = [f"{p.member} over {p.other} ({_size(p)})" for p in counters.itertuples()]
        sentences.append(f"Counters: {in_words(pairs)}.")
    for each in found[found["kind"] == "copies"].head(_NAMED).itertuples():
        held = _copies(rows, each.member)
        # The plain strength is that of this copy, counted from 0.
        typical = np.polyfit(held, held * (held - 1) / 2, 1)[0]
        last = max(int(np.quantile(held, _MANY)), 2)
        first, final = worth[each.member] + each.effect * (np.array([0, last - 1]) - typical)
        sentences.append(
            f"Each copy of {each.member} is worth {'more' if each.effect > 0 else 'less'} than the "
            f"one before ({_size(each)}). In place of an average member, the first adds "
            f"{first:+.2f}, and copy {last} adds {final:+.2f}."
        )
    for each in found[found["kind"] == "stacking"].itertuples():
        sentences.append(
            f"Strong members add {'more' if each.effect > 0 else 'less'} to a side that is already "
            f"strong ({_size(each)} for a side two standard deviations above the average)."
        )
    return sentences


def when_strong(found: pd.DataFrame, rows: Matches, worth: pd.Series, member: str) -> str:
    """A sentence on the ally or foe that most raises a member's worth, if one clearly does."""
    cases = []
    for pair in found[
        found["kind"].isin(["allies", "counter"]) & (found["effect"] > 0)
    ].itertuples():
        if member == pair.member or (member == pair.other and pair.kind == "allies"):
            other = pair.other if member == pair.member else pair.member
            held = _copies(rows, other)
            many = max(int(np.quantile(held, _MANY)), 1)
            place = "beside" if pair.kind == "allies" else "against"
            who = f"{many} copies of {other}" if many > 1 else other
            cases.append((worth[member] + pair.effect * (many - held.mean()), f"{place} {who}"))
    if not cases:
        return ""
    value, when = max(cases)
    return (
        f" {member} is {'strong' if value > 0 else 'less weak'} {when}, where it adds "
        f"{value:+.2f}, not its usual {worth[member]:+.2f}."
    )


def _by_member(pairs: pd.DataFrame, wording: str) -> list[str]:
    """A sentence for the clearest pair and for those that share its busier member, and so on."""
    sentences: list[str] = []
    while len(pairs) and len(sentences) < _NAMED:
        ends = {
            name: (pairs["member"] == name) | (pairs["other"] == name)
            for name in pairs[["member", "other"]].iloc[0]
        }
        hub = max(ends, key=lambda name: (pairs["z"][ends[name]] ** 2).sum())
        partners = [
            f"{pair.other if pair.member == hub else pair.member} ({_size(pair)})"
            for pair in pairs[ends[hub]].head(_NAMED).itertuples()
        ]
        sentences.append(wording.format(hub, in_words(partners)))
        pairs = pairs[~ends[hub]]
    return sentences


def _size(finding: Any) -> str:
    error = finding.high - finding.effect
    digits = 2 if error >= 0.01 else 3
    return f"{finding.effect:+.{digits}f} +/- {error:.{digits}f}"


def _copies(rows: Matches, member: str) -> Array:
    """How many copies each side of each game brought."""
    only = np.array(rows.layout.names) == member
    return np.r_[rows.a @ only, rows.b @ only]
