"""`Mechanism`: a model that can also choose its own start, and explain what it found."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.advice._matches import Layout, Matches
from manasci.inference import Fit, Model

Values = dict[str, Any]
Sampler = Callable[[Matches], Array]


class Unsuitable(InputError):
    """Raised by a model's function to be skipped, with a reason that completes "it ..."."""


@dataclass(frozen=True)
class Training:
    """Games to fit to.

    Attributes:
        rows: The games.
        won: For each, 1 if side A won, 0 if it lost and 0.5 for a draw.
        weights: How much each counts, after any time decay.
        seed: The user's seed, for any random choice.
    """

    rows: Matches
    won: Array
    weights: Array
    seed: int

    def __getitem__(self, at: Array) -> Self:
        return replace(self, rows=self.rows[at], won=self.won[at], weights=self.weights[at])

    def decided(self) -> Self:
        """Return the games that have a winner."""
        return self[self.won != 0.5] if (self.won == 0.5).any() else self

    def sample(self, most: int) -> Self:
        """Return the `most` games that count most, or a random sample if all count alike."""
        if len(self.won) <= most:
            return self
        shuffled = np.random.default_rng(self.seed).permutation(len(self.won))
        return self[np.sort(shuffled[np.argsort(-self.weights[shuffled], kind="stable")[:most]])]

    def fit(self, model: Model, start: Values | None = None, rough: bool = False) -> Fit:
        """Fit quietly. Only a model of scores sees the draws.

        Args:
            model: The model.
            start: As for `Model.fit`.
            rough: Likewise.

        Returns:
            The `Fit`.
        """
        own = self if model.form == "scores" else self.decided()
        return model.fit(
            own.rows,
            own.won,
            weights=own.weights,
            start=start,
            seed=self.seed,
            rough=rough,
            catch_interrupt=False,
            warn=False,
            progress=False,
        )


class Mechanism(Model):
    """A `Model` that can also choose its start and explain itself. Override any part, or none.

    Attributes:
        summary: What it says of the game, if it is chosen.
        legend: What its `columns` mean, for the report.
        meetings: What the chances of its `matchups` are shares of.
    """

    summary = ""
    legend = ""
    meetings = "otherwise even games"

    def prepare(self, training: Training) -> tuple[Model, Values | None]:
        """Look at the training games before the comparison.

        Args:
            training: Every game that is not held out.

        Returns:
            The model to compare, which may be a variant of this one, and the values to start from.
        """
        return self, None

    def sampler(self, fit: Fit, training: Training, count: int) -> Sampler | None:
        """Draw plausible parameters, where the normal approximation would misjudge them.

        Args:
            fit: This model's fit.
            training: The games that it was fitted to.
            count: How many draws are wanted.

        Returns:
            A function from games to their chances, with a row for each draw; or else None.
        """
        return None

    def columns(self, estimates: Values, in_units: Callable[[Array], Array]) -> dict[str, Array]:
        """Add to the table of strengths.

        Args:
            estimates: The fitted parameters.
            in_units: Measures members from their average, and traits in their own units.

        Returns:
            Columns by name, each with a value for every member and trait.
        """
        return {}

    def findings(self, estimates: Values, leaders: Callable[[str], str]) -> list[str]:
        """Add to the explanation.

        Args:
            estimates: The fitted parameters.
            leaders: From the name of one of `columns`, to those who lead in it, in words.

        Returns:
            Sentences.
        """
        return []

    def matchups(self, estimates: Values, layout: Layout) -> Array | None:
        """Say who beats whom.

        Args:
            estimates: The fitted parameters.
            layout: The log's columns.

        Returns:
            The log-odds that the row's member beats the column's, or None if it has no such table.
        """
        return None
