"""The profile likelihood of one parameter."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from manasci._errors import InputError
from manasci._numbers import Array, is_number
from manasci._text import listed
from manasci.inference._base.estimate import Estimate
from manasci.inference._base.parameter import Parameter

_ERRORS = np.linspace(-3, 3, 5)
_WIDEST = 5  # In scales: the standard error taken for a parameter that is undetermined.


def profile(estimate: Estimate, label: str, values: Sequence[Any] | None) -> pd.Series:
    space, centre = estimate.model._space, estimate.point
    labels = space.labels()
    if label not in labels:
        raise InputError(f"{label!r} is not one of {listed(labels)}.")
    number = labels.index(label)
    held = np.arange(space.size) == number
    parameter = space.parameters[space.names_of(held)[0]]
    uncertainty = estimate.uncertainty
    if values is None:
        error = min(uncertainty.errors[number], _WIDEST * space.scale[number])
        grid = np.clip(centre[number] + error * _ERRORS, space.low[number], space.high[number])
        if space.discrete[number]:
            grid = np.arange(space.high[number] + 1)
        points = (np.where(held, place, centre) for place in np.unique(grid))
        values = [space.flat_values(point)[number] for point in points]

    # The other parameters start where the normal approximation expects them to end.
    ridge: Array = held.astype(float)
    if uncertainty.errors[number] and not uncertainty.undetermined.any():
        ridge = uncertainty.root @ uncertainty.root[number] / uncertainty.errors[number] ** 2
    places = [_place(parameter, label, value) for value in values]
    starts = [np.where(held, p, space.clip(centre + ridge * (p - centre[number]))) for p in places]
    lost = estimate.profile(held, starts)
    return pd.Series(lost, index=pd.Index(values, name=label), name="log_likelihood_lost")


def _place(parameter: Parameter, label: str, value: Any) -> float:
    is_allowed = is_number(value) and parameter.low <= value <= parameter.high
    if parameter.choices is None and not is_allowed:
        raise InputError(f"{label} runs from {parameter.low} to {parameter.high}, not {value!r}.")
    return float(parameter._encoded(value)[0])
