"""Predictions for games whose results are known."""

from dataclasses import dataclass
from typing import Self

from manasci._numbers import Array
from manasci.inference._base.likelihood import win_log_likelihoods


@dataclass(frozen=True, eq=False)
class Predictions:
    """A simulator's `chances` are noisy, so they come with a `replay` on independent draws.

    That is each row's share of `plays` of its own. Residuals from it owe nothing to the chances.
    """

    chances: Array
    log_likelihoods: Array
    replay: Array | None = None
    plays: int = 0

    @classmethod
    def exact(cls, chances: Array, won: Array) -> Self:
        return cls(chances, win_log_likelihoods(won, chances))
