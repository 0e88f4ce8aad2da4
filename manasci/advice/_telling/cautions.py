"""The warnings that go with a piece of advice.

To add one, write a function that takes the `Results` and yields `Doubt`s, and list it in `_CHECKS`
at the end of this file. A doubt whose level is `Level.SEVERE` is shown beside the pick.
"""

from collections.abc import Iterator

import numpy as np

from manasci._doubts import Doubt, Level
from manasci._text import ASSUMPTION, listed, quoted
from manasci.advice._answering.reach import most_copies
from manasci.advice._asking.coming_game import blocks_of
from manasci.advice._fitting.preparation import PreparedLog
from manasci.advice._fitting.selection import form
from manasci.advice._telling.results import Results
from manasci.advice._tuning import (
    ALMOST_NEVER_WRONG,
    FEW_GAMES_OF_A_MEMBER,
    LUCK_WORTH_TELLING,
    NO_BETTER_THAN_BASELINE,
    SHIFT_IN_WIN_RATE,
    SHORT_LOG,
)
from manasci.blackbox import Games


def cautions_on(results: Results) -> list[Doubt]:
    """Every warning, in the order in which they are shown."""
    return [doubt for check in _CHECKS for doubt in check(results)]


def _from_the_reader(results: Results) -> Iterator[Doubt]:
    yield from (d for d in results.request.log.doubts if d.level in (Level.WARNING, Level.SEVERE))


def _the_best_model(results: Results) -> Iterator[Doubt]:
    selection, best = results.selection, results.selection.best
    loss = selection.table.loc[best, "log_loss"]
    figures = {"model": best, "log_loss": loss, "baseline": selection.baseline}
    if loss > selection.baseline - NO_BETTER_THAN_BASELINE:
        sentence = f"{best} does no better than the baseline: the advice may be noise."
        yield Doubt("no_better_than_baseline", sentence, figures, Level.SEVERE)
    if loss < ALMOST_NEVER_WRONG * selection.baseline:
        sentence = "The best model is almost never wrong. Check that no column gives it away."
        yield Doubt("almost_never_wrong", sentence, figures, Level.SEVERE)
    if form(fit := selection.final[best]) and not fit.converged:
        sentence = f"The fit of {best} did not converge, so its advice is doubtful."
        yield Doubt("not_converged", sentence, {"model": best}, Level.SEVERE)


def _confounding(results: Results) -> Iterator[Doubt]:
    yield Doubt("confounding", ASSUMPTION, level=Level.SEVERE)


def _far_outside(results: Results) -> Iterator[Doubt]:
    for part in (results.scored, results.ranked):
        yield from part.far if part else ()


def _optimism(results: Results) -> Iterator[Doubt]:
    if not (ranked := results.ranked):
        return
    tried, best = ranked.shortlist.tried, results.selection.best
    figures: dict[str, float] = {"lineups": tried}
    sentence = (
        f"The top of {tried:,} predictions is optimistic, since a line-up gets there partly "
        "by the models' errors."
    )
    if form(results.selection.final[best]) == "simulator":
        sentence += (
            " The finalists were replayed on fresh draws, so lucky plays are no part of that."
        )
    else:
        promised, checked = ranked.optimism.loc[best]
        figures |= {"promised": promised, "second_opinion": checked}
        # Two halves that agree may share one error, so their agreement is not reported as comfort.
        if (luck := promised - checked) > LUCK_WORTH_TELLING:
            sentence += (
                f" Luck alone is worth about {100 * luck:.0f} points here: half of the log "
                f"promised {promised:.1%} for its pick, and the other half gave it {checked:.1%}."
            )
    yield Doubt("optimism", sentence, figures)


def _an_unusual_opponent(results: Results) -> Iterator[Doubt]:
    if not (question := results.request.question):
        return
    log, opponent = results.request.log, question.opponent
    most = most_copies(log)
    if extra := [log.members[at] for at in sorted(set(opponent)) if opponent.count(at) > most[at]]:
        sentence = f"--against has more copies of {listed(extra)} than the log shows."
        yield Doubt("more_copies", sentence, {"members": extra})
    theirs = log.games.a if question.side else log.games.b
    if not results.prepared.symmetry.holds and len(opponent) not in theirs.sum(axis=1):
        sentence = f"No opponent in the log has size {len(opponent)}, so this is a guess."
        yield Doubt("unseen_size", sentence, {"size": len(opponent)})


def _copies_at_their_limit(results: Results) -> Iterator[Doubt]:
    """The search keeps to the copies that the log shows, though the rules may allow more."""
    log, pick = results.request.log, results.ranked.pick if results.ranked else ()
    repeated = [at for at in sorted(set(pick)) if 1 < pick.count(at) < len(pick)]
    most = most_copies(log)
    if capped := [log.members[at] for at in repeated if pick.count(at) == most[at]]:
        sentence = (
            f"The best line-up has as many copies of {listed(capped)} as the log ever shows. "
            "If the rules allow more, try them with --options."
        )
        yield Doubt("copies_at_limit", sentence, {"members": capped})


def _the_intervals(results: Results) -> Iterator[Doubt]:
    yield Doubt(
        "intervals",
        "An interval covers the best model's own uncertainty, its disagreement with its nearest "
        "rivals, and such effects of pairs as the log cannot rule out. A rare and powerful "
        "combination is not in it, so the truth can lie outside.",
    )
    if (games := int(results.prepared.decided.sum())) < SHORT_LOG:
        sentence = (
            f"With only {games} games every figure is rough, and a subtle mechanism would not show."
        )
        yield Doubt("short_log", sentence, {"games": games})


def _the_other_fits(results: Results) -> Iterator[Doubt]:
    selection = results.selection
    for name, fit in (selection.trained | selection.final).items():
        if form(fit) == "simulator" and fit.doubts:
            sentence = f"{name}: {' '.join(fit.warnings)}"
            yield Doubt("simulator", sentence, {"model": name, "doubts": fit.doubts})
        is_rival = name != selection.best and not selection.table.loc[name, "dropped"]
        if is_rival and form(fit) and not fit.converged:
            sentence = f"The fit of {name} did not converge, so it may deserve a better place."
            yield Doubt("rival_not_converged", sentence, {"model": name})


def _a_shift_in_the_win_rate(results: Results) -> Iterator[Doubt]:
    prepared, log = results.prepared, results.request.log
    early, late = prepared.symmetry.a_win_rate, prepared.won[prepared.held_out]
    if abs(early - late.mean()) > SHIFT_IN_WIN_RATE + 2 / np.sqrt(len(late)):
        remedy = " If the rows are sorted, shuffle them." if log.dates is None else ""
        sentence = (
            f"{log.labels[0]} wins {early:.0%} of the training games but "
            f"{late.mean():.0%} of the held-out ones.{remedy}"
        )
        yield Doubt("shift", sentence, {"training": early, "held_out": late.mean()})


def _the_games_asked_about(results: Results) -> Iterator[Doubt]:
    asked = [results.ranked.game] if results.ranked else []
    for games in asked + ([results.scored.games] if results.scored else []):
        yield from _unfamiliar_members(results.prepared, games)
        yield from _values_out_of_range(results.prepared, games)


def _unfamiliar_members(prepared: PreparedLog, games: Games) -> Iterator[Doubt]:
    """Members that the log barely shows, or that it no longer shows."""
    log = prepared.log
    asked = np.flatnonzero((games.a + games.b).sum(axis=0))
    brought = prepared.weights() @ ((log.games.a > 0).astype(float) + (log.games.b > 0))
    if rare := [log.members[at] for at in asked if brought[at] < FEW_GAMES_OF_A_MEMBER]:
        kind = "games" if np.isinf(prepared.half_life) else "recent games"
        sentence = (
            f"The log has under {FEW_GAMES_OF_A_MEMBER} {kind} with {listed(rare)}, so the advice "
            "is shaky."
        )
        yield Doubt("rare_members", sentence, {"members": rare})
    if log.dates is not None:
        latest = log.games[prepared.first_held_out :]
        lately = (latest.a + latest.b).sum(axis=0)
        if absent := [log.members[at] for at in asked if not lately[at]]:
            since = np.datetime_as_string(log.dates[prepared.first_held_out], "D")
            sentence = f"The log has no game with {listed(absent)} since before {since}."
            yield Doubt("absent_members", sentence, {"members": absent})


def _values_out_of_range(prepared: PreparedLog, games: Games) -> Iterator[Doubt]:
    log = prepared.log
    for feature in (*log.traits, *log.context):
        seen = np.hstack([getattr(log.games, b)[:, feature.place] for _, b in blocks_of(feature)])
        for column, block in blocks_of(feature):
            values = getattr(games, block)[:, feature.place]
            beyond = values[(values < seen.min()) | (values > seen.max())]
            if feature.categories is None and len(beyond):
                sentence = (
                    f"{beyond[0]:g} is outside the log's range for {quoted(column)}, "
                    f"{seen.min():g} to {seen.max():g}."
                )
                yield Doubt("out_of_range", sentence, {"column": column, "value": beyond[0]})


def _games_across_groups(results: Results) -> Iterator[Doubt]:
    if results.scored and (count := int(results.scored.across_groups.sum())):
        sentence = (
            f"No chance is given for {count:,} of the listed games, whose sides come from groups "
            "that never meet in the log."
        )
        yield Doubt("across_groups", sentence, {"games": count})


_CHECKS = (
    _from_the_reader,
    _the_best_model,
    _confounding,
    _far_outside,
    _optimism,
    _an_unusual_opponent,
    _copies_at_their_limit,
    _the_intervals,
    _the_other_fits,
    _a_shift_in_the_win_rate,
    _the_games_asked_about,
    _games_across_groups,
)
