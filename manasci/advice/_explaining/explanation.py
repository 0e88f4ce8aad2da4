"""What the models learned about the game, as tables and in words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from manasci._numbers import Array
from manasci.advice._display import Section, as_text
from manasci.advice._explaining.calibration import calibration, calibration_errors
from manasci.advice._explaining.interactions import (
    COLUMNS,
    describe,
    find_interactions,
    find_roles,
    when_strong,
)
from manasci.advice._explaining.pair_effects import PairEffects
from manasci.advice._explaining.structure import CounterTable, in_sentences, in_words, ordered_table
from manasci.advice._fitting.preparation import PreparedLog
from manasci.advice._fitting.selection import Selection, log_odds
from manasci.advice._mechanism import Mechanism
from manasci.inference import Fit

_DRAWS = 400
_LARGEST_TABLE = 40
_NAMED = 3


@dataclass(frozen=True, repr=False)
class Explanation:
    """What was learned about a game.

    Attributes:
        sentences: The findings, in words.
        strengths: Strongest first, what each member adds to the log-odds beside an average one:
            its `strength`, and a 90% interval from `low` to `high`. The best model's own
            columns follow, such as `power` and `speed`, or `attack` and `defence`.
        traits: The same for one more unit of each numeric trait, or for each category.
        legend: What the best model's own columns mean.
        counters: Who beats whom, if the log shows that this matters.
        interactions: What plain strengths miss, clearest first. Each has a `kind` ("allies",
            "counter", "copies" or "stacking"), a `member` and an `other`, the `effect` of each
            such pair on the log-odds, a 90% interval from `low` to `high`, and its `z`.
        roles: Groups of members who are shown to suit the same allies.
        unconnected: The members of each group that never meets the others, largest first.
        calibration: The best model's `predicted` and `observed` win rates on held-out games.
        calibration_errors: Sentences on where it still goes wrong there.
    """

    sentences: list[str]
    strengths: pd.DataFrame
    traits: pd.DataFrame
    legend: str
    counters: CounterTable | None
    interactions: pd.DataFrame
    roles: list[list[str]]
    unconnected: list[list[str]]
    calibration: pd.DataFrame
    calibration_errors: list[str]

    def __repr__(self) -> str:
        return as_text(
            [Section("learned", "What was learned", self.sentences + self.calibration_errors)], 200
        )


def explain(
    prepared: PreparedLog, selection: Selection, plain: Fit | None, replay: Array
) -> Explanation:
    """`plain` is the fit of plain strengths, and `replay` the best model's held-out chances."""
    log, best = prepared.log, selection.best
    fit, model = selection.final[best], selection.estimators[best]
    worth, findings, legend = _plain_strengths(prepared, plain), [], ""
    if isinstance(model, Mechanism) and len(worth):
        worth = worth.assign(**model.columns(fit.estimates, _in_own_units(prepared)))
        count = min(_NAMED, len(worth) // 2 or 1)
        findings = model.findings(
            fit.estimates, lambda by: in_words(worth[by].nlargest(count).index)
        )
        legend = model.legend
    strengths = worth.iloc[: len(log.members)].sort_values("strength", ascending=False)
    traits = worth.iloc[len(log.members) :]
    sentences = [model.summary] if isinstance(model, Mechanism) and model.summary else []
    games = prepared.every_game().decided()
    found, tests = pd.DataFrame(columns=COLUMNS), 0
    roles: list[list[str]] = []
    missed: list[str] = []
    if plain and log.members:
        effects = PairEffects(
            games, log_odds(plain.predict(games.rows)), plain.estimates["strength"]
        )
        found, tests = find_interactions(effects, games.rows.layout)
        roles, missed = find_roles(effects, games.rows)
        missed = describe(found, tests, games.rows, worth["strength"]) + missed
    excuse = partial(when_strong, found, games.rows, worth["strength"])
    sentences += _strongest(prepared, strengths, traits, excuse) + findings
    if isinstance(fit, Fit):
        sentences += _circumstances(prepared, fit)
    if table := _who_beats_whom(prepared, selection):
        sentences += in_sentences(table, best)
    sentences += missed
    rows = prepared.held_out
    predicted, won = selection.held_out[best], prepared.won[rows]
    errors = calibration_errors(prepared.matches.games[rows], log.members, predicted, replay, won)
    bins = calibration(predicted, replay, won)
    apart = [np.flatnonzero(log.member_groups == group) for group in np.unique(log.member_groups)]
    unconnected = [[log.members[at] for at in group] for group in apart]
    return Explanation(
        sentences, strengths, traits, legend, table, found, roles, unconnected, bins, errors
    )


def _plain_strengths(prepared: PreparedLog, plain: Fit | None) -> pd.DataFrame:
    layout, in_units = prepared.matches.layout, _in_own_units(prepared)
    if plain is None:
        return pd.DataFrame(columns=["strength", "low", "high"], dtype=float)
    draws = np.array([in_units(draw["strength"]) for draw in plain.draws(_DRAWS, 0)])
    middle, error = in_units(plain.estimates["strength"]), 1.645 * draws.std(axis=0)
    columns = {"strength": middle, "low": middle - error, "high": middle + error}
    return pd.DataFrame(columns, index=pd.Index(layout.names, name="name"))


def _in_own_units(prepared: PreparedLog) -> Callable[[Array], Array]:
    """A function that restates a value for each column of the layout in the user's own units.

    A member is measured from the average of those that it can replace, and a trait by the unit.
    """
    log, layout = prepared.log, prepared.matches.layout
    groups = [np.flatnonzero(log.member_groups == group) for group in np.unique(log.member_groups)]
    peers: list[Array] = [*(log.attributes.values() or groups)]

    def convert(values: Array) -> Array:
        found = np.array(values, dtype=float)
        for group in peers:
            found[group] -= found[group].mean()
        found[layout.members :] /= layout.trait_scale
        return found

    return convert


def _who_beats_whom(prepared: PreparedLog, selection: Selection) -> CounterTable | None:
    if (name := selection.matchup_source(prepared)) is None:
        return None
    fit, matches = selection.final[name], prepared.matches
    table = fit.model.matchups(fit.estimates, matches.layout)
    brought = prepared.weights() @ (abs(matches.a) + abs(matches.b))
    shown = np.argsort(-brought[: len(table)], kind="stable")
    # Only the largest group is shown, since no game says how two groups would match up.
    shown = shown[~np.isin(shown, np.flatnonzero(prepared.log.member_groups))][:_LARGEST_TABLE]
    names = [matches.layout.names[at] for at in shown]
    cells = np.ix_(shown, shown)
    draws = [fit.model.matchups(draw, matches.layout)[cells] for draw in fit.draws(_DRAWS // 2, 0)]
    return ordered_table(name, fit.model.meetings, table[cells], np.array(draws), names)


def _strongest(
    prepared: PreparedLog,
    strengths: pd.DataFrame,
    traits: pd.DataFrame,
    excuse: Callable[[str], str],
) -> list[str]:
    """Sentences on the strongest and weakest. `excuse` says when a weak member is worth more."""
    log, sentences = prepared.log, []
    if log.attributes:
        families = {f"For {name}": members for name, members in log.attributes.items()}
    else:
        groups = np.unique(log.member_groups)[:_NAMED]
        families = {
            f"In group {group + 1}" if len(groups) > 1 else "Overall": (
                np.flatnonzero(log.member_groups == group)
            )
            for group in groups
        }
    for opening, members in families.items():
        own = strengths[strengths.index.isin([log.members[at] for at in members])]
        if len(own) < 2:
            continue
        if own["low"].iloc[0] < own["high"].iloc[-1]:
            sentences.append(f"{opening}, none is clearly stronger than another on average.")
            continue
        count = min(_NAMED, max(1, len(own) // 3))
        verb = "are" if count > 1 else "is"
        top, bottom = in_words(own.index[:count]), own.index[::-1][:count]
        sentences.append(
            f"{opening}, the strongest {verb} {top}, and the weakest {verb} {in_words(bottom)}."
            + "".join(map(excuse, bottom))
        )
    clear = traits[(traits["low"] > 0) | (traits["high"] < 0)]["strength"]
    if effects := [f"{value:+.2g} for {name}" for name, value in clear.head(6).items()]:
        sentences.append(f"One more unit of a trait changes the log-odds by {in_words(effects)}.")
    return sentences


def _circumstances(prepared: PreparedLog, fit: Fit) -> list[str]:
    """The largest effects of context on what a member is worth."""
    layout = prepared.matches.layout
    count = len(layout.interplay) * len(layout.names)
    edges = [n for n, p in fit.model.parameters.items() if p.labels == tuple(layout.edge_names)]
    if not (count and edges):
        return []
    effects = pd.Series(fit.estimates[edges[0]], layout.edge_names).iloc[-count:]
    return [f"Context changes what members are worth. It most helps {in_words(_largest(effects))}."]


def _largest(effects: pd.Series) -> list[str]:
    return [name if "=" in name else f"{name} is high" for name in effects.nlargest(_NAMED).index]
