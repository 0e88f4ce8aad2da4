"""Model selection: `inference.compare` ranks the models, and those that are needed are refitted."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from manasci._numbers import Array
from manasci.advice._fitting.menu import choose_estimators
from manasci.advice._fitting.preparation import PreparedLog
from manasci.advice._matches import Matches
from manasci.advice._mechanism import Mechanism, Training
from manasci.advice._tuning import (
    MOST_COLUMNS_FOR_FOLDS,
    MOST_GAMES_FOR_FOLDS,
    MOST_RIVALS,
    WORTH_FOLDS,
)
from manasci.blackbox import Fitted, Logistic, Network, losses
from manasci.inference import Comparison, Fit, Lead, Model, compare, lead

Say = Callable[[str], None]


def log_odds(chance: Array) -> Array:
    return logit(np.clip(chance, 1e-9, 1 - 1e-9))


def form(fitted: Any) -> str | None:
    """The `Model.form` of a fitted mechanism, or None for a black box."""
    return fitted.model.form if isinstance(fitted, Fit) else None


def win_chances(fitted: Any, rows: Matches) -> Array:
    """A's chance in each game, if it has a winner."""
    if form(fitted) != "scores":
        return np.asarray(fitted.predict(rows))
    a_wins, _, b_wins = fitted.results(rows).to_numpy().T
    return a_wins / np.maximum(a_wins + b_wins, 1e-12)


@dataclass(frozen=True)
class Selection:
    """The models of one log, ranked and fitted.

    Attributes:
        table: The ranking, as in `Advice.models`.
        best: The name of the chosen model.
        rivals: Those that tie with the leader, and a close runner-up. They widen the intervals.
        lost_cross_validation: Those that tied on the held-out games, and then lost on five folds.
        skipped: For each model that does not suit the log, the reason.
        baseline: The log-loss of always forecasting side A's win rate in the training games.
        held_out: Each model's forecasts of the held-out games.
        estimators: Each model, unfitted.
        trained: Each model, fitted without the held-out games.
        final: The models that the advice or the explanation consults, refitted to every game.
    """

    table: pd.DataFrame
    best: str
    rivals: list[str]
    lost_cross_validation: list[str]
    skipped: dict[str, str]
    baseline: float
    held_out: dict[str, Array]
    estimators: dict[str, Any]
    trained: dict[str, Any]
    final: dict[str, Any] = field(default_factory=dict)

    @property
    def references(self) -> list[str]:
        """The black boxes whose opinion is always shown beside the best model's."""
        return [name for name in ("logistic", "boosted") if name in self.trained]

    def refit(self, name: str, training: Training) -> Any:
        """Fit a model to other games, keeping whatever was tuned or searched for."""
        fitted = self.final.get(name, self.trained[name])
        if isinstance(fitted, Fit):
            return training.fit(fitted.model, fitted.estimates)
        own = training.decided()
        fit = fitted.refit if isinstance(fitted, Fitted) else self.estimators[name].fit
        return fit(own.rows, own.won, **({} if all(own.weights == 1) else {"weights": own.weights}))

    def matchup_source(self, prepared: PreparedLog) -> str | None:
        """The mechanism to read who beats whom from, if the log shows that this matters."""

        def has_table(name: str) -> bool:
            model, layout = self.estimators[name], prepared.matches.layout
            return (
                isinstance(model, Mechanism)
                and model.matchups(self.trained[name].estimates, layout) is not None
            )

        def log_likelihoods(name: str) -> Array:
            return -losses(prepared.won[prepared.held_out], log_odds(self.held_out[name]))

        models = [name for name in self.table.index if isinstance(self.estimators[name], Model)]
        if self.best in models or not models:
            return self.best if has_table(self.best) else None
        plain = log_likelihoods(min(models, key=lambda name: self.estimators[name].complexity))
        for name in filter(has_table, models):
            if not (self.table.loc[name, "dropped"] or lead(log_likelihoods(name), plain).is_tie):
                return name
        return None


@dataclass(frozen=True)
class Settings:
    """The arguments of an `Adviser` that say how models are fitted. `say` reports progress."""

    models: list[Any]
    time_limit: float | None
    threads: int
    say: Say


def select_model(prepared: PreparedLog, settings: Settings) -> Selection:
    """Rank the models on the held-out games, choose one, and refit it to every game."""
    estimators, skipped = choose_estimators(settings.models, prepared, settings.threads)
    training, starts = prepared.training(), {}
    for name, model in estimators.items():
        if isinstance(model, Mechanism):
            estimators[name], starts[name] = model.prepare(training)
    weights = prepared.weights(prepared.first_held_out)
    rows = np.r_[np.flatnonzero(weights), prepared.held_out]
    result = compare(
        estimators,
        prepared.matches[rows],
        prepared.won[rows],
        held_out=rows >= prepared.first_held_out,
        weights=np.r_[weights[weights > 0], np.ones(len(prepared.held_out))],
        starts={name: start for name, start in starts.items() if start},
        draws=False,
        time_limit=settings.time_limit,
        seed=prepared.seed,
        progress=settings.say,
    )
    table = _table(result)
    best, lost = _cross_validate(prepared, estimators, result, table, settings.say)
    table.loc[lost, "ties"] = False
    rate = log_odds(np.array(prepared.symmetry.a_win_rate))
    selection = Selection(
        table=table,
        best=best,
        rivals=_rivals(table, best, result),
        lost_cross_validation=lost,
        skipped=skipped,
        baseline=float(losses(prepared.won[prepared.held_out], rate).mean()),
        held_out=result.held_out,
        estimators=estimators,
        trained=result.fits,
    )
    settings.say("Refitting on every game")
    return replace(selection, final=_refitted(selection, prepared))


def _rivals(table: pd.DataFrame, best: str, result: Comparison) -> list[str]:
    others = [name for name in table.index[~table["dropped"]] if name != best]
    close = [name for name in others[:1] if not _is_far_behind(result, name)]
    return [name for name in others if name in close or table.loc[name, "ties"]][:MOST_RIVALS]


def _refitted(selection: Selection, prepared: PreparedLog) -> dict[str, Any]:
    """The models that will be consulted, each fitted to every game unless that is too slow."""
    best, every_game, final = selection.best, prepared.every_game(), {}
    needed = {best, *selection.rivals, *selection.references, selection.matchup_source(prepared)}
    for name, fitted in selection.trained.items():
        if name in needed or (form(fitted) == "scores" and selection.table.loc[name, "ties"]):
            # A rival that is slow to train gains little from the last fifth of an undated log.
            is_slow = isinstance(selection.estimators[name], Network) and name != best
            stands = form(fitted) == "simulator" or (is_slow and prepared.log.dates is None)
            final[name] = fitted if stands else selection.refit(name, every_game)
    return final


def _is_far_behind(result: Comparison, name: str) -> bool:
    row = result.table.set_index("name").loc[name]
    margin, error = row[["behind_per_1000", "standard_error"]] * row["rows"] / 1000
    return Lead(margin, error, row["rows"]).is_decisive


def _table(result: Comparison) -> pd.DataFrame:
    found = result.table.set_index("name").sort_values("log_loss", kind="stable")
    return found[["kind", "log_loss"]].assign(
        behind=found["behind_per_1000"] / 1000,
        standard_error=found["standard_error"] / 1000,
        ties=found["rank"] == 1,
        dropped=found["verdict"] == "dropped",
    )


def _cross_validate(
    prepared: PreparedLog,
    estimators: dict[str, Any],
    result: Comparison,
    table: pd.DataFrame,
    say: Say,
) -> tuple[str, list[str]]:
    """The best model, and the tied ones that lose when every game is held out in turn.

    That judges on five times as many games. It is done only when the preferred model trails,
    among those that are quick to fit, and it changes nothing unless that model loses.
    """
    best, fits, tied = result.best, result.fits, list(table.index[table["ties"]])
    quick = [n for n in tied if form(fits[n]) == "formula" or isinstance(estimators[n], Logistic)]
    games, columns = len(prepared.won), len(prepared.matches.layout.names)
    if (
        games > MOST_GAMES_FOR_FOLDS
        or columns > MOST_COLUMNS_FOR_FOLDS
        or prepared.log.dates is not None
    ):
        return best, []
    if best not in quick or table.loc[best, "behind"] - table.loc[quick[0], "behind"] < WORTH_FOLDS:
        return best, []
    say(f"Cross-validating {', '.join(quick)}, which tie")
    every_game = prepared.every_game().decided()
    again = compare(
        {name: estimators[name] for name in quick},
        every_game.rows,
        every_game.won,
        starts={name: fits[name].estimates for name in quick if form(fits[name])},
        drop_early=False,
        seed=prepared.seed,
        progress=False,
    )
    lost = list(again["name"][again["rank"] > 1])
    if best not in lost:
        return best, []
    left = [again.best, *(name for name in tied if name not in quick)]
    return min(left, key=lambda name: getattr(estimators[name], "complexity", np.inf)), lost
