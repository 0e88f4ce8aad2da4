"""A model: one plain function, and the parameters in it that are to be fitted."""

import numbers
from collections.abc import Callable
from typing import Any, Literal, Self

import pandas as pd

from manasci._errors import InputError
from manasci._progress import Progress, reporter
from manasci.inference._base.likelihood import Poisson
from manasci.inference._base.monitor import Monitor
from manasci.inference._base.sample import Sample
from manasci.inference._base.space import Values
from manasci.inference._base.specification import Specification
from manasci.inference._fit import Fit
from manasci.inference._formula.maximum_likelihood import maximum_likelihood
from manasci.inference._formula.plan import Plan, Precision
from manasci.inference._simulation.search import simulated_estimate


class Model(Specification):
    """A model of who wins, stated as a function and its `Parameter`s.

    >>> import numpy as np
    >>> from manasci.inference import Parameter
    >>> def predict(rows, slope):
    ...     return 1 / (1 + np.exp(-slope * rows["lead"]))
    >>> rows = pd.DataFrame({"lead": [1, 1, 1, 1]})
    >>> fit = Model(predict, slope=Parameter(0)).fit(rows, [True, True, True, False])
    >>> round(fit.estimates["slope"], 3)  # The log of 3 to 1.
    1.099

    Args:
        predict: `predict(rows, **parameters)` returns the chance that A wins each row. The rows are
            a DataFrame, or any object that has a length and can be indexed by an array.
        name: What tables call the model. By default it is the function's name.
        restarts: How many random starts to try, besides the first. By default there are none if
            the log-odds are linear in the parameters, and otherwise 3 to 10, until three searches
            agree on the best optimum.
        tolerance: The search stops when it expects to gain less log-likelihood than this.
        approximation: A cheap stand-in for `predict`, with the same arguments. It guides the
            search, and `predict` has the last word on the estimates and their Jacobian.
        jacobian: `jacobian(rows, **parameters)` returns the chances, and a dict that has each
            parameter's derivatives of them as a (rows, size) matrix. It is only for speed. With
            an `approximation`, it may give that one's chances and derivatives.
        complexity: How many parameters `compare` charges for, in choosing among tied models. By
            default it is how many are fitted.
        family: A tuple of keys. In `compare`, a model starts from the estimates of the one whose
            family begins most like its own.
        **parameters: The function's other arguments. Each `Parameter` is fitted, and anything
            else is passed on as it is. A `Parameter` may also be an argument's default.
    """

    @property
    def form(self) -> Literal["formula", "scores", "simulator"]:
        """Whether it was made by `Model`, `from_scores` or `from_simulator`."""
        if self._is_simulator:
            return "simulator"
        return "scores" if isinstance(self._likelihood, Poisson) else "formula"

    @classmethod
    def from_simulator(
        cls, fight: Callable[..., Any], /, *, plays: int | None = None, **parameters: Any
    ) -> Self:
        """A model of rules that can be played but have no formula.

        Args:
            fight: `fight(rows, rng, **parameters)` plays each row once, taking every random number
                from the NumPy generator `rng`, and returns True where A won.
            plays: How often each distinct row is played to estimate its chance. By default the
                rows share 200,000 to 1,000,000 games. Fewer plays widen the intervals, and do not
                bias the estimates.
            **parameters: As for `Model`. Of the settings that guide a search, only `restarts`
                applies.

        Returns:
            The model.
        """
        if plays is not None and not (isinstance(plays, numbers.Integral) and plays > 0):
            raise InputError(f"plays must be a whole number above 0, not {plays!r}.")
        model = cls(fight, **parameters)
        model._is_simulator, model._plays = True, plays
        return model

    @classmethod
    def from_scores(
        cls,
        means: Callable[..., Any],
        /,
        *,
        scores: Callable[[Any], Any] | tuple[str, str],
        **parameters: Any,
    ) -> Self:
        """A model in which each side's score is a Poisson count, and the higher score wins.

        Args:
            means: `means(rows, **parameters)` returns two arrays: A's mean scores, and B's.
            scores: The names of the two columns of real scores, or a function from the rows to a
                (rows, 2) array of them. Rows that are only predicted need no scores.
            **parameters: As for `Model`, with its settings. A `jacobian` has a row for each of
                A's means, and then for each of B's.

        Returns:
            The model. It is fitted to the scores, and compared with others on who won.
        """
        model = cls(means, **parameters)
        model._likelihood = Poisson(scores)
        return model

    def fit(
        self,
        rows: Any,
        won: Any,
        groups: Any = None,
        *,
        weights: Any = None,
        start: Values | None = None,
        seed: int = 0,
        rough: bool = False,
        time_limit: float | None = None,
        catch_interrupt: bool = True,
        warn: bool = True,
        progress: Progress = True,
    ) -> Fit:
        """Estimate the parameters by maximum likelihood, with any shrinkage that they ask for.

        Args:
            rows: The games, one to a row.
            won: True or 1 for each row that A won, False or 0 where B did, and 0.5 for a draw.
            groups: A label for each row, such as its day. A group is held out as a whole, and
                the intervals widen if its rows clearly err together.
            weights: How many games each row counts as.
            start: Values to begin from, in place of the parameters' own starts.
            seed: Fixes the random restarts.
            rough: Whether to stop near the optimum, and use any approximation's Jacobian.
            time_limit: The most seconds to search for. The best so far is then returned, marked
                as `unfinished`.
            catch_interrupt: Whether Ctrl-C does the same. Turn it off in a loop over many fits.
            warn: Whether to give each of `Fit.warnings` as a `FitWarning`.
            progress: Whether a slow fit says every few seconds how it is going, on standard
                error; or a function that takes each message.

        Returns:
            The `Fit`.
        """
        if unknown := set(start or ()) - set(self.parameters):
            raise InputError(f"{self.name} has no parameter {', '.join(sorted(unknown))}.")
        sample = Sample.of(rows, won, groups, weights)
        monitor = Monitor(reporter(progress), time_limit, catch_interrupt)
        plan = Plan(start, seed, Precision.ROUGH if rough else Precision.FULL)
        fit = self._fit(sample, monitor, plan)
        if warn:
            fit._warn()
        return fit

    def profile(self, rows: Any, won: Any, parameter: str, values: Any = None) -> pd.Series:
        """Fit the model to `rows` and `won`, and return `Fit.profile(parameter, values)`."""
        return self.fit(rows, won, warn=False).profile(parameter, values)

    def _fit(self, sample: Sample, monitor: Monitor, plan: Plan) -> Fit:
        self._check_arguments()
        if self._is_simulator:
            return Fit(self, simulated_estimate(self, sample, monitor, plan.start, plan.seed))
        return Fit(self, maximum_likelihood(self, sample, monitor, plan))
