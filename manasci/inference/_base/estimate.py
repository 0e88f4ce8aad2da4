"""What a fit rests on, whether its model is a formula or a simulator."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Self

from manasci._doubts import Doubt, Level
from manasci._errors import InputError
from manasci._numbers import Array
from manasci.inference._base.predictions import Predictions
from manasci.inference._base.sample import Sample
from manasci.inference._base.specification import Specification
from manasci.inference._base.uncertainty import Uncertainty

NOT_CONVERGED = Doubt(
    "not_converged",
    "The search did not converge. Try other starts, bounds or shrinkage.",
    level=Level.SEVERE,
)


class FitWarning(UserWarning):
    """A fit is in doubt, or it was asked a question far outside its log."""


class Estimate(ABC):
    """The end of a search, from which a `Fit` works out its answers.

    Attributes:
        model: What was fitted.
        sample: The rows that it was fitted to.
        point: The parameters' values, as one vector.
        doubts: The reasons to think that the search has not converged.
        unfinished: Whether the search was cut short.
        is_void: Whether it went so badly that it supports no interval at all.
        methods: The names of the methods that the search used.
        gaps: How far below the best start each start ended.
        ties: The ends of other starts, which fit as well.
    """

    model: Specification
    sample: Sample
    point: Array
    doubts: tuple[Doubt, ...] = ()
    unfinished = False
    is_void = False
    methods: tuple[str, ...] = ()
    gaps: tuple[float, ...] = ()
    ties: Sequence[Array] = ()

    @property
    @abstractmethod
    def log_likelihood(self) -> float: ...

    @property
    @abstractmethod
    def fitted(self) -> Predictions: ...

    @property
    @abstractmethod
    def held_out(self) -> Predictions: ...

    @property
    @abstractmethod
    def uncertainty(self) -> Uncertainty: ...

    @abstractmethod
    def mean(self, rows: Any) -> Array: ...

    def shares(self, rows: Any, plays: int, seed: int) -> Array:
        raise InputError(f"{self.model.name} is no simulator. Use predict.")

    @abstractmethod
    def mean_draws(self, rows: Any, count: int, seed: int) -> Array:
        """The means under `count` plausible points, one to a row."""

    @abstractmethod
    def profile(self, held: Array, starts: Sequence[Array]) -> Array:
        """The log-likelihood lost at each start, whose `held` parameter must stay as it is."""

    @abstractmethod
    def on(self, sample: Sample) -> Self:
        """The same point, on other rows."""
