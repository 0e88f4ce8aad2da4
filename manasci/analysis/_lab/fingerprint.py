"""Whether a user's rules still give what they gave when they were fitted."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.analysis._lab.evidence import OpenDuels
from manasci.analysis._lab.hypothesis import Hypothesis, Values
from manasci.analysis._lab.model import approximate, predict
from manasci.duel import Spellbook
from manasci.inference import Parameter

_ROUNDING = 1e-10


class Fingerprint:
    """A hypothesis's predictions for the log, at its estimates and at some other values.

    The estimates alone could miss a change. Suppose that a rule gives one spell a bonus, which is
    estimated as 0. If the user then gives the bonus to another spell, no prediction changes.
    """

    def __init__(
        self,
        hypothesis: Hypothesis,
        book: Spellbook,
        rows: OpenDuels,
        parameters: Mapping[str, Parameter],
        estimates: Values,
    ) -> None:
        self._hypothesis, self._book, self._rows = hypothesis, book, rows
        self._points = [(predict, dict(estimates))]
        for name in hypothesis._declared:
            others = _other_values(parameters[name], estimates[name])
            self._points += [(approximate, {**estimates, name: other}) for other in others]
        self._predictions = list(self._predict())

    def still_holds(self) -> bool:
        """Whether the hypothesis gives the same predictions as when this was made."""
        pairs = zip(self._predictions, self._predict(), strict=True)
        return all(np.allclose(then, now, rtol=0, atol=_ROUNDING) for then, now in pairs)

    def _predict(self) -> Iterator[Array]:
        rows = self._rows
        for function, values in self._points:
            try:
                yield function(self._hypothesis, self._book, rows.hidden, rows, **values)
            except InputError:
                yield np.array(-1.0)  # A refusal is an answer too, and unlike any chance.


def _other_values(parameter: Parameter, estimate: Any) -> list[Any]:
    """The values at which to try a parameter, besides its estimate.

    They are all its choices if it has any. Otherwise they are its start, and a value on each side
    of the estimate.
    """
    if parameter.choices is not None:
        return list(parameter.choices)
    step = 10 * (parameter.step or 0.01) * (np.abs(estimate) + 1 if parameter.log else 1)
    sides = (np.clip(estimate + move, parameter.low, parameter.high) for move in (-step, step))
    return [parameter.start, *sides]
