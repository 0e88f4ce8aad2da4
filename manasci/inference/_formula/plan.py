"""What a caller asks of one fit of a formula: where to start, and how finely to search."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from manasci.inference._base.space import Values


class Precision(Enum):
    """How finely to search, from the finest to the roughest."""

    FULL = auto()
    """To the model's own tolerance, ending on its exact Jacobian, so that intervals are right."""
    FOR_RANKING = auto()
    """As finely as the approximation's Jacobian allows. That is enough to rank models."""
    ROUGH = auto()
    """Only until it is near the optimum. That is enough to see whether a model is hopeless."""
    SCREENING = auto()
    """As roughly, and with the approximation in the model's place throughout."""

    @property
    def is_rough(self) -> bool:
        return self in (Precision.ROUGH, Precision.SCREENING)


class Origin(Enum):
    """Where the starting values come from."""

    GIVEN = auto()
    """From the caller, or from the parameters' own starts."""
    RELATIVE = auto()
    """From the fit of a model of the same family to the same rows."""
    FEWER_ROWS = auto()
    """From this model's fit to a part of the rows."""


@dataclass(frozen=True)
class Plan:
    """The settings of one fit.

    Attributes:
        start: The values to start from.
        seed: Fixes the random restarts.
        precision: How finely to search.
        origin: Where `start` comes from.
        rows_explored: The number of rows on which an earlier fit looked for other optima. If those
            were enough, this fit makes no restarts.
        to_beat: The best rival's penalised log-likelihood. A search far below it stops early.
    """

    start: Values | None = None
    seed: int = 0
    precision: Precision = Precision.FULL
    origin: Origin = Origin.GIVEN
    rows_explored: float = 0
    to_beat: float = -math.inf
