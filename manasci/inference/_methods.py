"""Which search serves which model. `Fit.methods` reports the ones that a fit used.

In each table, the first row whose condition holds gives the methods.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from manasci._numbers import Array
from manasci.inference._base.space import Space
from manasci.inference._tuning import FEW_TO_SEARCH, LONG_RANGE, MOST_FOR_GRID, MOST_FOR_SCORING


class SearchMethod(StrEnum):
    """A way to search for parameters. The comments name the file that carries each one out."""

    GRID = "grid search"  # _formula/choices.py
    COORDINATES = "coordinate search"  # _formula/choices.py
    WALK = "walk over whole values"  # _formula/jumps.py
    SCORING = "Fisher scoring"  # _formula/scoring.py
    LBFGS = "L-BFGS"  # _formula/autodiff.py
    CMA_ES = "CMA-ES"  # _simulation/evolution.py
    ANNEALING = "simulated annealing"  # _simulation/annealing.py
    AVERAGED_NEWTON = "averaged Newton steps"  # _simulation/moments.py
    NEWTON = "Newton's method"  # _simulation/moments.py
    RACE = "race of choices"  # _simulation/choices.py
    MOMENTS = "simulated moments"  # _simulation/moments.py


@dataclass(frozen=True)
class Problem:
    """What the tables may ask about a search. The last two are functions, as they are costly.

    Attributes:
        space: The model's parameters.
        free: Which of them this search may move.
        is_traceable: Whether autograd can differentiate the model's formula.
        has_little_luck: Whether a simulated game mostly ends the same way when it is played again.
    """

    space: Space
    free: Array
    is_traceable: Callable[[], bool] = lambda: False
    has_little_luck: Callable[[], bool] = lambda: False

    @property
    def fits_a_grid(self) -> bool:
        """Whether the free choices have so few combinations that all can be tried."""
        counts = self.space.high[self.free & self.space.discrete] + 1
        return math.prod(map(int, counts)) <= MOST_FOR_GRID

    @property
    def has_many_choices(self) -> bool:
        """Whether many parameters have too few values to be treated as continuous."""
        return bool((~nearly_continuous(self.space)).sum() > FEW_TO_SEARCH)

    @property
    def is_mixed(self) -> bool:
        """Whether there are many whole numbers, and continuous parameters that can offset them."""
        return bool(self.space.continuous.any() and self.space.ordered.sum() > FEW_TO_SEARCH)


Table = Sequence[tuple[Callable[[Problem], bool], list[SearchMethod]]]

# A formula's parameters that have choices.
FOR_CHOICES: Table = [
    (lambda p: p.fits_a_grid, [SearchMethod.GRID]),
    (lambda p: True, [SearchMethod.COORDINATES]),
]
# A formula's continuous parameters. A later method takes over if an earlier one does not converge.
FOR_CONTINUOUS: Table = [
    (
        lambda p: p.free.sum() > MOST_FOR_SCORING and p.is_traceable(),
        [SearchMethod.LBFGS, SearchMethod.SCORING],
    ),
    (lambda p: True, [SearchMethod.SCORING]),
]
# A simulator's global search. The methods take turns, and each turn is two starts.
FOR_SIMULATORS: Table = [
    (lambda p: p.space.size <= FEW_TO_SEARCH, [SearchMethod.CMA_ES]),
    (lambda p: not p.has_many_choices, [SearchMethod.NEWTON, SearchMethod.CMA_ES]),
    (lambda p: p.has_little_luck(), [SearchMethod.ANNEALING] * 3 + [SearchMethod.CMA_ES]),
    (lambda p: p.is_mixed, [SearchMethod.AVERAGED_NEWTON, SearchMethod.CMA_ES]),
    (lambda p: True, [SearchMethod.CMA_ES, SearchMethod.ANNEALING]),
]


def methods_for(problem: Problem, table: Table) -> list[SearchMethod]:
    """The methods in the first row of the table that suits the problem."""
    return next(methods for suits, methods in table if suits(problem))


def nearly_continuous(space: Space) -> Array:
    """Which parameters are continuous, or are whole numbers from a long range.

    In a long range, a step of one is too small to be seen through a simulator's noise.
    """
    return space.continuous | (space.ordered & (space.high >= LONG_RANGE))
