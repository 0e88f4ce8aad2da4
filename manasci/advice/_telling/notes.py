"""Saying how the log was used, and how the models did."""

import math

import pandas as pd

from manasci._text import listed, quoted
from manasci.advice._fitting.preparation import Evidence
from manasci.advice._asking.question import Question
from manasci.advice._answering.shortlist import Shortlist
from manasci.advice._fitting.selection import Selection
from manasci.blackbox import boosting_library

# A note that names one of these flags tells of a choice that could overturn the answer.
_DECISIVE_FLAGS = ("--winner", "--lower-wins", "--repeats", "--play-as", "--only")


def decisive(notes: list[str]) -> list[str]:
    return [note for note in notes if any(f" {flag}" in note for flag in _DECISIVE_FLAGS)]


def facts(evidence: Evidence, side: int) -> dict[str, object]:
    log, symmetry = evidence.log, evidence.symmetry
    return {
        "games": int(evidence.decided.sum()),
        "held_out_games": len(evidence.held_out),
        "rows_left_out": {**log.rows_left_out, "drawn": int((~evidence.decided).sum())},
        "side_a": {"label": log.labels[0], "columns": list(log.side_columns[0])},
        "side_b": {"label": log.labels[1], "columns": list(log.side_columns[1])},
        "form": log.form,
        "winner": log.result_columns,
        "left_out": log.left_out,
        "symmetric": symmetry.holds,
        "symmetry_p_value": symmetry.p_value,
        "advice_for": "either" if symmetry.holds else log.labels[side],
        "half_life_days": evidence.half_life if math.isfinite(evidence.half_life) else None,
        "library": boosting_library(),
    }


def search_facts(evidence: Evidence, question: Question, found: Shortlist) -> dict[str, object]:
    return {
        "against": [evidence.log.members[at] for at in question.opponent],
        "lineup_sizes": found.rules.sizes,
        "most_copies": max(found.rules.copies, default=0),
        "method": found.method,
        "lineups_scored": found.tried,
    }


def on_the_log(evidence: Evidence, side: int, context: pd.DataFrame, listed: set[str]) -> list[str]:
    """`listed` names the columns for which each question brings its own value."""
    notes = list(evidence.log.notes)
    if not evidence.decided.all():
        notes.append(
            "Models are scored on the games that have a winner, and a chance to win is for such "
            "a game. Only a model of scores learns from the draws."
        )
    if evidence.log.dates is not None:
        notes.append(_time_decay(evidence.half_life))
    for column, given, cost, matters in context.itertuples():
        effect = "matters" if matters else "has no clear effect"
        if matters and cost > 0.0005:
            effect += f" (shuffling it adds {cost:.3f} to the log-loss)"
        if given is not None:
            use = f" Set to {quoted(given) if isinstance(given, str) else f'{given:g}'}."
        else:
            use = "" if column in listed else " Not given, so the advice averages over it."
        notes.append(f"Column {quoted(column)} {effect}.{use}")
    notes += _symmetry(evidence, side)
    if boosting_library() != "LightGBM":
        notes.append(f"LightGBM did not load, so the trees come from {boosting_library()}.")
    return notes


def _time_decay(half_life: float) -> str:
    if math.isinf(half_life):
        return "The latest games are held out. Time decay does not help, so all games count alike."
    length = f"{half_life / 365.25:.1f} years" if half_life > 500 else f"{half_life:.3g} days"
    return f"The latest games are held out. With time decay, a game's weight halves every {length}."


def _symmetry(evidence: Evidence, side: int) -> list[str]:
    labels, symmetry = evidence.log.labels, evidence.symmetry
    if evidence.log.shuffled and symmetry.holds:
        return ["No seat can have an advantage, since the log does not say who sat where."]
    p = "p < 0.001" if symmetry.p_value < 0.001 else f"p = {symmetry.p_value:.2g}"
    rate = f"{labels[0]} wins {symmetry.a_win_rate:.1%} of the training games; {p}"
    if symmetry.holds:
        return [
            f"The sides look symmetric ({rate}, where it takes p < {symmetry.level} to say "
            "otherwise), so the advice is for either."
        ]
    return [
        f"The sides are not symmetric: {', and '.join(symmetry.differences)} ({rate}).",
        f"The advice is for {labels[side]}; --play-as {quoted(labels[1 - side])} gives the other.",
    ]


def on_the_search(question: Question, found: Shortlist, gone: list[str]) -> list[str]:
    rules = found.rules
    limits = [f"size {' to '.join(map(str, sorted({rules.sizes[0], rules.sizes[-1]})))}"]
    if rules.sizes[-1] > 1:
        repeats = max(rules.copies) > 1
        limits.append("no more copies of a member than it shows" if repeats else "no repeats")
    if rules.exclusive:
        limits.append("none of the opponent's members")
    if rules.quotas or any(rules.apart):
        limits.append("no members or roles together that it keeps apart")
    if question.available is not None:
        limits.append("only the members that you have")
    opening = {
        "enumeration": f"Ranked all {found.tried:,} line-ups that the log allows",
        "observed": f"Ranked only the {found.tried:,} line-ups that occur in the log",
        "search": f"Too many line-ups to list, so searched {found.tried:,} that the log allows",
    }
    notes = [f"{opening[found.method]} ({', '.join(limits)})."]
    if gone:
        notes.append(
            f"Members with no game in the log's last two years are not offered: {listed(gone, 3)}. "
            "To say who may be brought, use --only."
        )
    return notes


def verdict(selection: Selection) -> str:
    """Which model gives the advice, and what that says of the game."""
    table, best = selection.table, selection.best
    mechanisms = table.index[(table["kind"] == "mechanism") & ~table["dropped"]]
    tied = [name for name in table.index[table["ties"]] if name != best]
    if len(table) == 1:
        text = f"The advice comes from {best}, the only model that was fitted."
    elif len(mechanisms) and best not in mechanisms:
        losses = table["log_loss"]
        text = (
            f"No mechanism matches the black boxes: the closest, {mechanisms[0]}, scores "
            f"{losses[mechanisms[0]]:.4f} against {losses[best]:.4f}. The game has rules that are "
            f"outside the menu, so the advice comes from {best}, which is least reliable on "
            "line-ups unlike those in the log."
        )
    elif tied:
        text = (
            f"The advice comes from {best}, the simplest of the models that tie. The held-out "
            f"games cannot tell it from {', '.join(tied)}."
        )
    else:
        text = f"The advice comes from {best}, which clearly beats every other model tried."
    if selection.lost_cross_validation:
        beaten = ", ".join(selection.lost_cross_validation)
        text += f" The held-out games were too few to rule out {beaten}, but cross-validation did."
    return text
