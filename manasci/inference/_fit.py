"""A fitted model, and all that can be asked of it."""

import html
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from manasci._doubts import Doubt, sentences
from manasci._errors import InputError
from manasci._numbers import Array, checked_level
from manasci.inference._base.estimate import Estimate, FitWarning
from manasci.inference._base.likelihood import expected_result
from manasci.inference._base.sample import checked_rows, take
from manasci.inference._checking.diagnosis import Diagnosis, diagnose_sample
from manasci.inference._checking.doubts import doubts_about
from manasci.inference._checking.profile import profile
from manasci.inference._forecast import forecast

_MOST_SHOWN, _ENDS_SHOWN = 60, 5  # Of one array's entries.


class Fit:
    """A model with its parameters estimated. `Model.fit` makes one, and it can be pickled.

    Attributes:
        model: The `Model`.
        estimates: Each parameter's value, as the model's function receives it.
        converged: Whether the search reached an optimum. A simulator must also beat a coin, show
            no plain misfit, and reach that optimum from two starts.
        unfinished: Whether the time limit or an interrupt stopped the search.
        methods: The names of the searches that led to the estimates, such as "Fisher scoring".
        at_limit: The names of the parameters that ended on a limit.
    """

    def __init__(self, model: Any, estimate: Estimate) -> None:
        self.model, self._estimate, self._space = model, estimate, estimate.model._space
        self.estimates: dict[str, Any] = self._space.values(estimate.point)
        self.unfinished = estimate.unfinished
        self.methods = tuple(map(str, estimate.methods))
        self.converged = not (estimate.doubts or estimate.unfinished)
        self.at_limit = self._space.names_of(self._space.on_limit(estimate.point))

    def copy_from(self, other: "Fit") -> None:
        """Take on the results of `other`. A subclass calls this to add to a finished fit."""
        Fit.__init__(self, other.model, other._estimate)

    @property
    def peaks(self) -> tuple[float, ...]:
        """How far below the best each start ended, in log-likelihood, if there were restarts."""
        return self._estimate.gaps

    @property
    def log_likelihood(self) -> float:
        """The log-likelihood of the fitted rows, without the penalty of any shrinkage."""
        return self._estimate.log_likelihood

    @property
    def penalised_log_likelihood(self) -> float:
        """The log-likelihood less the shrinkage's penalty, which is what the search maximised."""
        return self.log_likelihood + self._space.log_prior(self._estimate.point)

    @property
    def undetermined(self) -> tuple[str, ...]:
        """The parameters that the data does not pin down, alone or in combination."""
        return self._space.names_of(self._estimate.uncertainty.undetermined)

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """Every reason to doubt the fit."""
        return doubts_about(self._estimate)

    @property
    def warnings(self) -> tuple[str, ...]:
        """The sentences of the `doubts`."""
        return tuple(sentences(self.doubts))

    @property
    def covariance(self) -> pd.DataFrame:
        """The estimates' covariance. Where `log` is set, it is that of the logarithm."""
        root, labels = self._estimate.uncertainty.root, self._space.labels()
        return pd.DataFrame(root @ root.T, index=labels, columns=labels)

    @property
    def log_likelihoods(self) -> Array:
        """The log-likelihood of who won each fitted row."""
        return self._estimate.fitted.log_likelihoods

    @property
    def chances(self) -> Array:
        """The chance that A wins each fitted row."""
        return self._estimate.fitted.chances

    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Wald's intervals from the Fisher information, cut off at each parameter's bounds.

        For a parameter with choices they span those that a likelihood-ratio test allows, with the
        other parameters held.

        Args:
            level: The confidence level, between 0 and 1.

        Returns:
            A row for each parameter, with `estimate`, `low` and `high`.
        """
        low, high = self._estimate.uncertainty.ends(checked_level(level))
        points = {"estimate": self._estimate.point, "low": low, "high": high}
        with np.errstate(over="ignore"):
            columns = {name: self._space.flat_values(point) for name, point in points.items()}
        return pd.DataFrame(columns, index=pd.Index(self._space.labels(), name="parameter"))

    def predict(self, rows: Any) -> Array:
        """For each of `rows`, the chance that A wins. In a model of scores a draw counts half."""
        return expected_result(self.model._likelihood, self._mean(rows))

    def simulate(self, rows: Any, plays: int, seed: int = 0) -> Array:
        """Play a simulator's games at a cost of your choosing, as when screening many options.

        Args:
            rows: Games like the fitted ones.
            plays: How often each is played.
            seed: Fixes the draws, which `predict` never uses.

        Returns:
            For each row, the share of its plays that A won.
        """
        if not (isinstance(plays, int | np.integer) and plays > 0):
            raise InputError(f"plays must be a whole number above 0, not {plays!r}.")
        return self._estimate.shares(checked_rows(rows, "rows"), plays, seed)

    def results(self, rows: Any) -> pd.DataFrame:
        """For each of `rows`, the chances `a_wins`, `draw` and `b_wins`."""
        wins, draws = self.model._likelihood.results(self._mean(rows))
        table = {"a_wins": wins, "draw": draws, "b_wins": np.maximum(1 - wins - draws, 0)}
        return pd.DataFrame(table, index=rows.index if isinstance(rows, pd.DataFrame) else None)

    def draws(self, count: int, seed: int = 0) -> list[dict[str, Any]]:
        """`count` plausible sets of parameters, each like `estimates`. `seed` fixes them."""
        return [
            self._space.values(point) for point in self._estimate.uncertainty.points(count, seed)
        ]

    def forecast(self, options: Any, level: float = 0.95) -> pd.DataFrame:
        """Each option's chance, allowing for what is not known about the parameters.

        Args:
            options: Games that might be played, as rows like the fitted ones.
            level: The intervals' confidence level.

        Returns:
            A row for each option, in order: `win_probability`, `low`, `high` and `chance_best`.
            An option far outside the fitted rows gets a `FitWarning`, and an interval of 0 to 1.
        """
        return forecast([self], options, level=level)

    def held_out(self) -> Array:
        """Each fitted row's prediction, from parameters fitted without its fold of groups."""
        return self._estimate.held_out.chances

    def held_out_log_likelihoods(self) -> Array:
        """The log-likelihood of who won each fitted row, under its `held_out` prediction."""
        return self._estimate.held_out.log_likelihoods

    def diagnose(self, features: Any = None, effects: pd.DataFrame | None = None) -> Diagnosis:
        """Test the held-out predictions for misfit.

        Args:
            features: As for `diagnose`. By default they are the rows' own columns.
            effects: As for `diagnose`.

        Returns:
            The `Diagnosis`.
        """
        estimate = self._estimate
        games, positions = estimate.sample.single_games()
        if games is not estimate.sample:
            estimate = estimate.on(games)
            features, effects = (
                t if t is None else take(t, positions) for t in (features, effects)
            )
        return diagnose_sample(estimate.held_out, games, features, effects)

    def profile(self, parameter: str, values: Sequence[Any] | None = None) -> pd.Series:
        """The log-likelihood lost by holding one parameter at each value, with the others refitted.

        Args:
            parameter: The number's name, as `intervals` gives it.
            values: By default, every choice, or five values over three standard errors each way.

        Returns:
            The loss at each value. The 95% interval is where it is under 1.92.
        """
        return profile(self._estimate, parameter, values)

    def __repr__(self) -> str:
        table = self._shown().to_string(float_format="{:.4g}".format)
        lines = [self.heading, table] if self._space.size else [self.heading]
        return "\n".join([*lines, *(f"WARNING: {warning}" for warning in self.warnings)])

    def _repr_html_(self) -> str:
        table = self._shown().to_html(float_format="{:.4g}".format)
        notes = "".join(f"<p><b>Warning:</b> {html.escape(text)}</p>" for text in self.warnings)
        return f"<p>{html.escape(self.heading)}</p>{table}{notes}"

    @property
    def heading(self) -> str:
        """The line that is printed above the estimates."""
        # A simulator's score takes many plays, and whoever stopped its search should not wait.
        is_slow = self.unfinished and self.model._is_simulator
        score = "unfinished" if is_slow else f"log-likelihood {self.log_likelihood:,.1f}"
        rows = len(self._estimate.sample)
        return f"{self.model.name}, fitted to {rows:,} rows: {score}, with 95% intervals"

    def _shown(self) -> pd.DataFrame:
        """Every parameter, with only the ends of a long array."""
        table, parts = self.intervals(), []
        for name, place in self._space.slices.items():
            if len(own := table.iloc[place]) > _MOST_SHOWN:
                gap = pd.DataFrame(
                    "", [f"{name}: {len(own) - 2 * _ENDS_SHOWN:,} more"], own.columns
                )
                own = pd.concat([own.head(_ENDS_SHOWN), gap, own.tail(_ENDS_SHOWN)])
            parts.append(own)
        return pd.concat(parts or [table]).rename_axis("parameter")

    def _mean(self, rows: Any) -> Array:
        return self._estimate.mean(checked_rows(rows, "rows"))

    def _warn(self) -> None:
        for text in self.warnings:
            warnings.warn(f"{self.model.name}: {text}", FitWarning, stacklevel=3)
