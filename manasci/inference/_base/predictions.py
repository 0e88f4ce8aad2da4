"""Predictions for games whose results are known."""

from dataclasses import dataclass
from typing import Self

from manasci._numbers import Array
from manasci.inference._base.likelihood import win_log_likelihoods


@dataclass(frozen=True, eq=False)
class Predictions:
    """Forecasts of some rows, and how well they did.

    Attributes:
        chances: The chance that A wins each row.
        log_likelihoods: The log-likelihood of each row's result.
        replay: For a simulator, the share of further plays that A won in each row. These use other
            draws, so their noise is independent of the noise in `chances`.
        plays: How many plays each share in `replay` comes from.
    """

    chances: Array
    log_likelihoods: Array
    replay: Array | None = None
    plays: int = 0

    @classmethod
    def exact(cls, chances: Array, won: Array) -> Self:
        return cls(chances, win_log_likelihoods(won, chances))
