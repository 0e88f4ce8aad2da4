"""A model's parameters laid end to end as one vector, on the scales that the search uses."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array, is_number
from manasci.inference._base.parameter import MOST_PARAMETERS, Parameter

Values = Mapping[str, Any]

_AT_LIMIT = 1e-7  # As a share of the parameter's scale.


class Space:
    """Every array here has an entry for each parameter. A choice is held as its position."""

    def __init__(self, parameters: Mapping[str, Parameter]) -> None:
        self.parameters = dict(parameters)
        sizes = [parameter._size for parameter in parameters.values()]
        self.size = sum(sizes)
        if self.size > MOST_PARAMETERS:
            raise InputError(f"A model may fit {MOST_PARAMETERS:,} parameters, not {self.size:,}.")
        ends = np.cumsum(sizes, dtype=int).tolist()
        self.slices = {
            name: slice(end - size, end)
            for name, size, end in zip(parameters, sizes, ends, strict=True)
        }
        self.start, self.low, self.high, self.scale = np.zeros((4, self.size))
        self.precision, self.step = np.zeros((2, self.size))  # The prior's; 0 where none is given.
        self.discrete, self.ordered, self.jumps = np.zeros((3, self.size), dtype=bool)
        self.has_own_scale = np.ones(self.size, dtype=bool)  # Or else it may suit another unit.
        for name, parameter in parameters.items():
            self._lay_out(parameter, self.slices[name])
        self.continuous = ~self.discrete
        self.bounded = np.isfinite(self.low) & np.isfinite(self.high)

    def _lay_out(self, parameter: Parameter, place: slice) -> None:
        self.start[place] = parameter._encoded(parameter.start)
        if parameter.choices is not None:
            self.high[place], self.scale[place] = len(parameter._options) - 1, 1
            self.discrete[place] = True
            self.ordered[place] = all(map(is_number, parameter._options))
            return
        self.low[place] = parameter._encoded(parameter.low)
        self.high[place] = parameter._encoded(parameter.high)
        usual = 1 if parameter.log else np.maximum(np.abs(self.start[place]) / 2, 1)
        width = self.high[place] - self.low[place]
        self.scale[place] = parameter.scale or parameter.shrink or np.minimum(usual, width / 4)
        self.precision[place] = parameter.shrink**-2 if parameter.shrink else 0
        self.has_own_scale[place] = any(
            (parameter.scale, parameter.shrink, parameter.log, parameter.step)
        )
        self.step[place] = parameter.step or 0
        self.jumps[place] = parameter.jumps

    def point(self, values: Values) -> Array:
        """The point with these values, and each other parameter at its start."""
        point = self.start.copy()
        for name, place in self.slices.items():
            try:
                if name in values:
                    point[place] = self.parameters[name]._encoded(values[name])
            except (TypeError, ValueError) as error:
                raise InputError(f"The start does not suit {name}: {error}") from error
        return self.clip(point)

    def values(self, point: Any) -> dict[str, Any]:
        """What the model's function is given at this point."""
        values = {}
        for name, parameter in self.parameters.items():
            value = parameter._decoded(point[self.slices[name]])
            if parameter.choices is None and isinstance(value, np.ndarray | np.floating):
                # A log scale can overshoot a limit by a rounding error. This also makes a copy.
                if parameter.shape:
                    value = np.clip(value, parameter.low, parameter.high)
                else:
                    value = float(min(max(value, parameter.low), parameter.high))
            values[name] = value
        return values

    def flat_values(self, point: Array) -> list[Any]:
        """Each number in its own units."""
        flat: list[Any] = []
        for name, value in self.values(point).items():
            flat += value.ravel().tolist() if self.parameters[name].shape else [value]
        return flat

    def clip(self, point: Array) -> Array:
        return np.clip(point, self.low, self.high)

    def log_prior(self, point: Any) -> Any:
        return -(self.precision * (point - self.start) ** 2).sum() / 2

    def on_limit(self, point: Array) -> Array:
        """An end of a range of whole numbers counts too, unless it has only two values."""
        near = np.minimum(point - self.low, self.high - point) <= _AT_LIMIT * self.scale
        return near & (self.continuous | (self.ordered & (self.high > 1)))

    def names_of(self, mask: Array) -> tuple[str, ...]:
        return tuple(name for name, place in self.slices.items() if mask[place].any())

    def labels(self) -> list[str]:
        """A name for each parameter, such as `edge` or `skill[3]`."""
        labels = []
        for name, parameter in self.parameters.items():
            if not parameter.shape:
                labels.append(name)
                continue
            for first, *rest in np.ndindex(parameter._dimensions):
                entry = parameter.labels[first] if parameter.labels else first
                labels.append(f"{name}[{', '.join(map(str, [entry, *rest]))}]")
        return labels

    def random_point(self, random: np.random.RandomState) -> Array:
        """Anywhere between a parameter's bounds, or about a scale from its start if it has none."""
        point = self.start + self.scale * random.standard_normal(self.size) / 2
        spread = self.bounded & (self.precision == 0)
        margin = self.discrete[spread] / 2
        point[spread] = random.uniform(self.low[spread] - margin, self.high[spread] + margin)
        return self.clip(np.where(self.discrete, np.rint(point), point))
