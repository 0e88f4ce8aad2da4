"""Model selection: `inference.compare` ranks the models, and those that are needed are refitted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from manasci._numbers import Array
from manasci.advice._fitting.preparation import Evidence
from manasci.advice._matches import Matches
from manasci.advice._mechanism import Mechanism, Training
from manasci.blackbox import Fitted, Logistic, Network, losses
from manasci.inference import Comparison, Fit, Lead, Model, compare, lead

Say = Callable[[str], None]

# Past these, cross-validation is too slow, and past the first it is hardly needed.
_MOST_GAMES, _MOST_COLUMNS = 25_000, 100
_CLOSE = 0.001  # In log-loss. A model that trails by less is not worth cross-validating.
_MOST_RIVALS = 3


def log_odds(chance: Array) -> Array:
    return logit(np.clip(chance, 1e-9, 1 - 1e-9))


def form(fitted: Any) -> str | None:
    return fitted.model.form if isinstance(fitted, Fit) else None


def win_chances(fitted: Any, rows: Matches) -> Array:
    """A's chance in each game, if it has a winner."""
    if form(fitted) != "scores":
        return np.asarray(fitted.predict(rows))
    a_wins, _, b_wins = fitted.results(rows).to_numpy().T
    return a_wins / np.maximum(a_wins + b_wins, 1e-12)


@dataclass(frozen=True)
class Selection:
    table: pd.DataFrame
    best: str
    rivals: list[str]
    """Those that tie with the leader, and a close runner-up. They widen the intervals."""
    lost_cross_validation: list[str]
    skipped: dict[str, str]
    baseline: float
    """The log-loss of always forecasting side A's win rate in the training games."""
    held_out: dict[str, Array]
    estimators: dict[str, Any]
    trained: dict[str, Any]
    """Fitted without the held-out games."""
    final: dict[str, Any]
    """Those that the advice or the explanation consults, refitted to every game."""

    @classmethod
    def make(
        cls,
        evidence: Evidence,
        estimators: dict[str, Any],
        skipped: dict[str, str],
        time_limit: float | None,
        say: Say,
    ) -> "Selection":
        training, estimators, starts = evidence.training(), dict(estimators), {}
        for name, model in estimators.items():
            if isinstance(model, Mechanism):
                estimators[name], starts[name] = model.prepare(training)
        weights = evidence.weights(evidence.first_held_out)
        rows = np.r_[np.flatnonzero(weights), evidence.held_out]
        result = compare(
            estimators,
            evidence.matches[rows],
            evidence.won[rows],
            held_out=rows >= evidence.first_held_out,
            weights=np.r_[weights[weights > 0], np.ones(len(evidence.held_out))],
            starts={name: start for name, start in starts.items() if start},
            draws=False,
            time_limit=time_limit,
            seed=evidence.seed,
            progress=say,
        )
        table = _table(result)
        best, lost = _cross_validate(evidence, estimators, result, table, say)
        table.loc[lost, "ties"] = False
        others = [name for name in table.index[~table["dropped"]] if name != best]
        close = [name for name in others[:1] if not _is_far_behind(result, name)]
        rivals = [n for n in others if n in close or table.loc[n, "ties"]][:_MOST_RIVALS]
        rate = log_odds(np.array(evidence.symmetry.a_win_rate))
        baseline = float(losses(evidence.won[evidence.held_out], rate).mean())
        found = cls(
            table,
            best,
            rivals,
            lost,
            skipped,
            baseline,
            result.held_out,
            estimators,
            result.fits,
            {},
        )
        say("Refitting on every game")
        found._refit_those_needed(evidence)
        return found

    @property
    def references(self) -> list[str]:
        """The black boxes whose opinion is always shown beside the best model's."""
        return [name for name in ("logistic", "boosted") if name in self.trained]

    def refit(self, name: str, training: Training) -> Any:
        """A model on other games, keeping whatever was tuned or searched for."""
        fitted = self.final.get(name, self.trained[name])
        if isinstance(fitted, Fit):
            return training.fit(fitted.model, fitted.estimates)
        own = training.decided()
        fit = fitted.refit if isinstance(fitted, Fitted) else self.estimators[name].fit
        return fit(own.rows, own.won, **({} if all(own.weights == 1) else {"weights": own.weights}))

    def matchup_source(self, evidence: Evidence) -> str | None:
        """The mechanism to read who beats whom from, if the log shows that this matters."""

        def has_table(name: str) -> bool:
            model, layout = self.estimators[name], evidence.matches.layout
            return (
                isinstance(model, Mechanism)
                and model.matchups(self.trained[name].estimates, layout) is not None
            )

        def log_likelihoods(name: str) -> Array:
            return -losses(evidence.won[evidence.held_out], log_odds(self.held_out[name]))

        models = [name for name in self.table.index if isinstance(self.estimators[name], Model)]
        if self.best in models or not models:
            return self.best if has_table(self.best) else None
        plain = log_likelihoods(min(models, key=lambda name: self.estimators[name].complexity))
        for name in filter(has_table, models):
            if not (self.table.loc[name, "dropped"] or lead(log_likelihoods(name), plain).is_tie):
                return name
        return None

    def _refit_those_needed(self, evidence: Evidence) -> None:
        needed = {self.best, *self.rivals, *self.references, self.matchup_source(evidence)}
        every_game = evidence.every_game()
        for name, fitted in self.trained.items():
            if name in needed or (form(fitted) == "scores" and self.table.loc[name, "ties"]):
                # A rival that is slow to train gains little from the last fifth of an undated log.
                is_slow = isinstance(self.estimators[name], Network) and name != self.best
                stands = form(fitted) == "simulator" or (is_slow and evidence.log.dates is None)
                self.final[name] = fitted if stands else self.refit(name, every_game)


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
    evidence: Evidence,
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
    games, columns = len(evidence.won), len(evidence.matches.layout.names)
    if games > _MOST_GAMES or columns > _MOST_COLUMNS or evidence.log.dates is not None:
        return best, []
    if best not in quick or table.loc[best, "behind"] - table.loc[quick[0], "behind"] < _CLOSE:
        return best, []
    say(f"Cross-validating {', '.join(quick)}, which tie")
    every_game = evidence.every_game().decided()
    again = compare(
        {name: estimators[name] for name in quick},
        every_game.rows,
        every_game.won,
        starts={name: fits[name].estimates for name in quick if form(fits[name])},
        drop_early=False,
        seed=evidence.seed,
        progress=False,
    )
    lost = list(again["name"][again["rank"] > 1])
    if best not in lost:
        return best, []
    left = [again.best, *(name for name in tied if name not in quick)]
    return min(left, key=lambda name: getattr(estimators[name], "complexity", np.inf)), lost
