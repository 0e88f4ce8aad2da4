"""What to be wary of before trusting the advice."""

import numpy as np
import pandas as pd

from manasci._numbers import Array
from manasci._text import ASSUMPTION, listed, quoted
from manasci.advice._asking.lineups import Lineup
from manasci.advice._asking.coming_game import blocks_of
from manasci.advice._fitting.preparation import Evidence
from manasci.advice._asking.question import Question
from manasci.advice._answering.shortlist import Shortlist
from manasci.advice._fitting.selection import Selection, form
from manasci.blackbox import Games
from manasci.inference import far_outside

_FEW_GAMES = 30
_TRIFLE = 0.002


def on_the_answer(evidence: Evidence, selection: Selection) -> list[str]:
    """The doubts that could overturn the answer, which are shown beside it."""
    found, best = list(evidence.log.warnings), selection.best
    loss = selection.table.loc[best, "log_loss"]
    if loss > selection.baseline - _TRIFLE:
        found.append(f"{best} does no better than the baseline: the advice may be noise.")
    if loss < 0.15 * selection.baseline:
        found.append("The best model is almost never wrong. Check that no column gives it away.")
    if form(fit := selection.final[best]) and not fit.converged:
        found.append(f"The fit of {best} did not converge, so its advice is doubtful.")
    return [*found, ASSUMPTION]


def on_the_fit(evidence: Evidence, selection: Selection) -> list[str]:
    found = [
        "An interval covers the best model's own uncertainty, its disagreement with its nearest "
        "rivals, and such effects of pairs as the log cannot rule out. A rare and powerful "
        "combination is not in it, so the truth can lie outside.",
    ]
    if (games := evidence.decided.sum()) < 1_000:
        found.append(
            f"With only {games} games every figure is rough, and a subtle mechanism would not show."
        )
    for name, fit in selection.trained.items():
        fit = selection.final.get(name, fit)
        if form(fit) == "simulator":
            found += [f"{name}: {' '.join(fit.warnings)}"] if fit.warnings else []
        is_rival = name != selection.best and not selection.table.loc[name, "dropped"]
        if is_rival and form(fit) and not fit.converged:
            found.append(f"The fit of {name} did not converge, so it may deserve a better place.")
    early, late = evidence.symmetry.a_win_rate, evidence.won[evidence.held_out]
    if abs(early - late.mean()) > 0.1 + 2 / np.sqrt(len(late)):
        remedy = " If the rows are sorted, shuffle them." if evidence.log.dates is None else ""
        found.append(
            f"{evidence.log.labels[0]} wins {early:.0%} of the training games but "
            f"{late.mean():.0%} of the held-out ones.{remedy}"
        )
    return found


def on_the_search(
    evidence: Evidence, question: Question, found: Shortlist, optimism: pd.Series | None
) -> list[str]:
    """`optimism` is the best model's. A simulator has none."""
    promised, checked = (0, 0) if optimism is None else optimism
    warning = (
        f"The top of {found.tried:,} predictions is optimistic, since a line-up gets there partly "
        "by the models' errors."
    )
    if optimism is None:
        warning += (
            " The finalists were replayed on fresh draws, so lucky plays are no part of that."
        )
    # Two halves that agree may share one error, so their agreement is not reported as comfort.
    if promised - checked > 0.01:
        warning += (
            f" Luck alone is worth about {100 * (promised - checked):.0f} points here: half of the "
            f"log promised {promised:.1%} for its pick, and the other half gave it {checked:.1%}."
        )
    warnings = [warning]
    log, opponent = evidence.log, question.opponent
    if opponent:
        most = _most_copies(evidence)
        extra = [log.members[at] for at in sorted(set(opponent)) if opponent.count(at) > most[at]]
        if extra:
            warnings.append(f"--against has more copies of {listed(extra)} than the log shows.")
    theirs = log.games.a if question.side else log.games.b
    if not evidence.symmetry.holds and len(opponent) not in theirs.sum(axis=1):
        warnings.append(f"No opponent in the log has size {len(opponent)}, so this is a guess.")
    return warnings


def on_the_pick(evidence: Evidence, pick: Lineup) -> list[str]:
    """The search keeps to the copies that the log shows, and the rules may allow more."""
    repeated = [at for at in sorted(set(pick)) if 1 < pick.count(at) < len(pick)]
    most = _most_copies(evidence)
    capped = [evidence.log.members[at] for at in repeated if pick.count(at) == most[at]]
    if not capped:
        return []
    return [
        f"The best line-up has as many copies of {listed(capped)} as the log ever shows. "
        "If the rules allow more, try them with --options."
    ]


def _most_copies(evidence: Evidence) -> Array:
    games = evidence.log.games
    return np.maximum(*(side.max(axis=0).toarray().ravel() for side in (games.a, games.b)))


def on_the_games(evidence: Evidence, games: Games) -> list[str]:
    """Members that the log barely shows or no longer shows, and values beyond its range."""
    log, found = evidence.log, []
    asked = np.flatnonzero((games.a + games.b).sum(axis=0))
    brought = evidence.weights() @ ((log.games.a > 0).astype(float) + (log.games.b > 0))
    if rare := [log.members[at] for at in asked if brought[at] < _FEW_GAMES]:
        kind = "games" if np.isinf(evidence.half_life) else "recent games"
        found.append(
            f"The log has under {_FEW_GAMES} {kind} with {listed(rare)}, so the advice is shaky."
        )
    if log.dates is not None:
        latest = log.games[evidence.first_held_out :]
        lately = (latest.a + latest.b).sum(axis=0)
        if absent := [log.members[at] for at in asked if not lately[at]]:
            since = np.datetime_as_string(log.dates[evidence.first_held_out], "D")
            found.append(f"The log has no game with {listed(absent)} since before {since}.")
    for feature in (*log.traits, *log.context):
        seen = np.hstack([getattr(log.games, b)[:, feature.place] for _, b in blocks_of(feature)])
        for column, block in blocks_of(feature):
            values = getattr(games, block)[:, feature.place]
            beyond = values[(values < seen.min()) | (values > seen.max())]
            if feature.categories is None and len(beyond):
                found.append(
                    f"{beyond[0]:g} is outside the log's range for {quoted(column)}, "
                    f"{seen.min():g} to {seen.max():g}."
                )
    return found


def far_from_the_log(evidence: Evidence, games: Games) -> tuple[Array, list[str]]:
    """Which games have a number, or a count of copies, far outside the log's; and why, in words."""
    log, asked, seen = evidence.log, {}, {}
    for feature in (*log.traits, *log.context):
        if feature.categories is None:
            at = feature.place.start
            past = np.concatenate([getattr(log.games, b)[:, at] for _, b in blocks_of(feature)])
            for column, block in blocks_of(feature):
                asked[column], seen[column] = getattr(games, block)[:, at], [past.min(), past.max()]
    most, copies = _most_copies(evidence), games.a.maximum(games.b)
    for at in np.unique(copies.indices[copies.data > most[copies.indices]]):
        name = f"copies of {log.members[at]}"
        asked[name], seen[name] = copies[:, [at]].toarray().ravel(), [0, most[at]]
    is_far, sentences = far_outside(pd.DataFrame(asked, range(len(games))), seen)
    advice = "The log cannot say who wins such a game. Check the number and its unit."
    return is_far, [f"{sentence} {advice}" for sentence in sentences.values()]


def across_groups(evidence: Evidence, games: Games) -> Array:
    """For each game, whether it sets members of groups that never meet against each other."""
    present = (games.a + games.b).tocoo()
    groups = pd.Series(evidence.log.member_groups[present.col]).groupby(present.row).nunique()
    return np.isin(np.arange(len(games)), groups.index[groups > 1])
