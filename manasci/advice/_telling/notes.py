"""Saying how the log was used, and how the models did."""

import math
from collections.abc import Iterator

import pandas as pd

from manasci._doubts import Doubt, Level
from manasci._text import listed, quoted
from manasci.advice._answering.figures import RankedLineups
from manasci.advice._asking.coming_game import blocks_of
from manasci.advice._asking.request import Request
from manasci.advice._fitting.preparation import PreparedLog
from manasci.advice._fitting.selection import Selection
from manasci.advice._telling.results import Results
from manasci.advice._tuning import TRIFLING_IMPORTANCE
from manasci.blackbox import boosting_library, load_lightgbm


def facts(results: Results) -> dict[str, object]:
    """How the log was used, as plain data."""
    prepared, log, side = results.prepared, results.request.log, results.request.side
    symmetry = prepared.symmetry
    found: dict[str, object] = {
        "games": int(prepared.decided.sum()),
        "held_out_games": len(prepared.held_out),
        "rows_left_out": {**log.rows_left_out, "drawn": int((~prepared.decided).sum())},
        "side_a": {"label": log.labels[0], "columns": list(log.side_columns[0])},
        "side_b": {"label": log.labels[1], "columns": list(log.side_columns[1])},
        "form": log.form,
        "winner": log.result_columns,
        "left_out": log.left_out,
        "symmetric": symmetry.holds,
        "symmetry_p_value": symmetry.p_value,
        "advice_for": "either" if symmetry.holds else log.labels[side],
        "half_life_days": prepared.half_life if math.isfinite(prepared.half_life) else None,
        "library": boosting_library(),
    }
    if ranked := results.ranked:
        rules = ranked.shortlist.allowed.rules
        found |= {
            "against": [log.members[at] for at in ranked.question.opponent],
            "lineup_sizes": rules.sizes,
            "most_copies": max(rules.copies, default=0),
            "method": ranked.shortlist.method,
            "lineups_scored": ranked.shortlist.tried,
        }
    return found | ({"options_for": log.labels[side]} if results.scored else {})


def notes_on(results: Results) -> list[Doubt]:
    """How the log was used, in sentences."""
    prepared, log = results.prepared, results.request.log
    notes = [doubt for doubt in log.doubts if doubt.level in (Level.NOTE, Level.CHOICE)]
    if not prepared.decided.all():
        sentence = (
            "Models are scored on the games that have a winner, and a chance to win is for such "
            "a game. Only a model of scores learns from the draws."
        )
        notes.append(_note("draws_not_scored", sentence))
    if log.dates is not None:
        half_life = prepared.half_life
        notes.append(_note("time_decay", _time_decay(half_life), half_life=half_life))
    notes += _context(results.review.importance, results.request)
    notes += _symmetry(prepared, results.request.side)
    if not load_lightgbm():
        sentence = f"LightGBM did not load, so the trees come from {boosting_library()}."
        notes.append(_note("no_lightgbm", sentence))
    return notes + (list(_the_search(results.ranked)) if results.ranked else [])


def _note(kind: str, sentence: str, **figures: object) -> Doubt:
    return Doubt(kind, sentence, figures, Level.NOTE)


def _context(importance: pd.DataFrame, request: Request) -> Iterator[Doubt]:
    supplied = _columns_supplied(request)
    for column, cost, matters in importance.itertuples():
        effect = "matters" if matters else "has no clear effect"
        if matters and cost > TRIFLING_IMPORTANCE:
            effect += f" (shuffling it adds {cost:.3f} to the log-loss)"
        if (given := request.given.get(column)) is not None:
            use = f" Set to {quoted(given) if isinstance(given, str) else f'{given:g}'}."
        else:
            use = "" if column in supplied else " Not given, so the advice averages over it."
        sentence = f"Column {quoted(column)} {effect}.{use}"
        yield _note("context", sentence, column=column, matters=matters, given=given)


def _columns_supplied(request: Request) -> set[str]:
    """The columns that need no averaging, since each line-up or listed game has its own."""
    log, options = request.log, request.options
    if request.question is None:
        missing = {feature.name for feature in options.missing} if options else set()
        features = (f for f in (*log.traits, *log.context) if f.name not in missing)
        return {column for feature in features for column, _ in blocks_of(feature)}
    if log.member_traits is not None:
        return {column for feature in log.traits for column in feature.columns}
    if log.form == "attributes":
        return {feature.columns[request.side] for feature in log.traits}
    return set()


def _time_decay(half_life: float) -> str:
    if math.isinf(half_life):
        return "The latest games are held out. Time decay does not help, so all games count alike."
    length = f"{half_life / 365.25:.1f} years" if half_life > 500 else f"{half_life:.3g} days"
    return f"The latest games are held out. With time decay, a game's weight halves every {length}."


def _symmetry(prepared: PreparedLog, side: int) -> Iterator[Doubt]:
    labels, symmetry = prepared.log.labels, prepared.symmetry
    p = "p < 0.001" if symmetry.p_value < 0.001 else f"p = {symmetry.p_value:.2g}"
    rate = f"{labels[0]} wins {symmetry.a_win_rate:.1%} of the training games; {p}"
    if not symmetry.holds:
        sentence = f"The sides are not symmetric: {', and '.join(symmetry.differences)} ({rate})."
    elif prepared.log.shuffled:
        sentence = "No seat can have an advantage, since the log does not say who sat where."
    else:
        sentence = (
            f"The sides look symmetric ({rate}, where it takes p < {symmetry.level} to say "
            "otherwise), so the advice is for either."
        )
    yield _note("symmetry", sentence, holds=symmetry.holds, p_value=symmetry.p_value)
    if not symmetry.holds:
        other = quoted(labels[1 - side])
        sentence = f"The advice is for {labels[side]}; --play-as {other} gives the other."
        yield Doubt("seat", sentence, {"side": labels[side]}, Level.CHOICE)


def _the_search(ranked: RankedLineups) -> Iterator[Doubt]:
    question, found = ranked.question, ranked.shortlist
    rules = found.allowed.rules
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
    sentence = f"{opening[found.method]} ({', '.join(limits)})."
    yield _note("search", sentence, method=found.method, lineups=found.tried)
    if gone := found.allowed.gone:
        sentence = (
            f"Members with no game in the log's last two years are not offered: {listed(gone, 3)}. "
            "To say who may be brought, use --only."
        )
        yield Doubt("gone", sentence, {"members": gone}, Level.CHOICE)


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
