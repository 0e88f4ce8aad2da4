"""A number, or an array of numbers, that a model leaves to be fitted."""

import math
import numbers
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array, is_number

MOST_PARAMETERS = 5000
_MOST_CHOICES = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Parameter:
    """A number to fit, such as `Parameter(0)`, or an array of them, `Parameter(0, shape=12)`.

    Args:
        start: Where the search begins: one value, or an array of the parameter's shape. By
            default it is the middle of the bounds or of the choices, or else 0 (1 on a log scale).
        low: The least value allowed. A fit that ends there names it in `Fit.at_limit`.
        high: The greatest value allowed, likewise.
        log: Whether to search on a log scale, which suits a positive number of unknown size.
            With `low=0` the scale is log(1 + x), so that 0 itself can be reached.
        shape: The shape of the array that the model's function receives. By default it receives
            a plain number, or an array shaped like `start` or `labels`.
        labels: Names for the entries along the first axis, for tables.
        shrink: The standard deviation of a normal prior around `start`, on the search's scale.
            The smaller it is, the more the estimates are pulled towards `start`.
        scale: The size of a large change, on the search's scale. It sets the longest first step,
            and how far apart restarts are. By default it is judged from the start and the bounds.
        step: The width of a finite difference, on that scale, for a function with small kinks.
        choices: The only values allowed, for a whole number or a category.
        jumps: Whether the likelihood may jump at whole values. The search then walks over whole
            and half values.
    """

    start: Any = None
    _: KW_ONLY
    low: float = -math.inf
    high: float = math.inf
    log: bool = False
    shape: int | tuple[int, ...] = ()
    labels: Sequence[Hashable] | None = None
    shrink: float | None = None
    scale: float | None = None
    step: float | None = None
    choices: Iterable[Any] | None = None
    jumps: bool = False

    def __post_init__(self) -> None:
        if self.labels is not None:
            object.__setattr__(self, "labels", tuple(self.labels))
        if self.choices is not None:
            object.__setattr__(self, "choices", self._listed_choices())
        object.__setattr__(self, "shape", self._checked_shape())
        if self.choices is None:
            self._check_range()
        else:
            self._check_choices()

    def __repr__(self) -> str:
        plain = Parameter(0)
        settings = ("low", "high", "log", "shape", "shrink", "scale", "step", "choices")
        given = [n for n in settings if getattr(self, n) != getattr(plain, n)]
        parts = [repr(self.start), *(f"{name}={getattr(self, name)!r}" for name in given)]
        return f"Parameter({', '.join(parts)})"

    @property
    def _dimensions(self) -> tuple[int, ...]:
        return self.shape if isinstance(self.shape, tuple) else (self.shape,)

    @property
    def _size(self) -> int:
        return math.prod(self._dimensions)

    @property
    def _options(self) -> tuple[Any, ...]:
        return tuple(self.choices or ())

    def _checked_shape(self) -> tuple[int, ...]:
        shape = tuple(self.shape) if isinstance(self.shape, tuple | list) else (self.shape,)
        if not shape and self.labels is not None:
            shape = (len(self.labels),)
        # A tuple is one value, not an array, if the choices are tuples too.
        if not shape and not any(isinstance(each, type(self.start)) for each in self._options):
            shape = np.shape(self.start)
        if not all(isinstance(length, numbers.Integral) and length >= 0 for length in shape):
            raise InputError(f"A shape is a whole number or a tuple of them, not {self.shape!r}.")
        if math.prod(shape) > MOST_PARAMETERS:
            raise InputError(
                f"A model may fit {MOST_PARAMETERS:,} parameters, not {math.prod(shape):,}."
            )
        if self.labels is not None and len(self.labels) != shape[0]:
            raise InputError(f"There are {len(self.labels)} labels for {shape[0]} entries.")
        return tuple(map(int, shape))

    def _check_range(self) -> None:
        low, high = self.low, self.high
        if not all(isinstance(end, numbers.Real) for end in (low, high)) or not low < high:
            raise InputError(f"low must be a number under high, not {low!r} and {high!r}.")
        if self.log and -math.inf < low < 0:
            raise InputError(f"A log scale cannot reach down to {low}.")
        for name in ("shrink", "scale", "step"):
            value = getattr(self, name)
            if value is not None and not (is_number(value) and value > 0):
                raise InputError(f"{name} must be a number above 0, not {value!r}.")
        if self.start is None:
            neutral = min(max(float(self.log), low), high)
            middle = (low + high) / 2 if math.isfinite(high - low) else neutral
            object.__setattr__(self, "start", middle)
        try:
            start = np.broadcast_to(np.asarray(self.start, dtype=float), self._dimensions)
        except (TypeError, ValueError):
            raise InputError(
                f"The start must be a number or an array of shape {self.shape}, not "
                f"{self.start!r:.60}. For a category, give `choices`."
            ) from None
        if not np.all(np.isfinite(start) & (start >= low) & (start <= high)):
            raise InputError(f"The start, {self.start!r:.60}, must be from {low} to {high}.")
        if self.log and low != 0 and np.any(start <= 0):
            raise InputError("On a log scale the start must be above 0.")

    def _listed_choices(self) -> tuple[Any, ...]:
        if not isinstance(self.choices, Iterable) or isinstance(self.choices, str):
            raise InputError(f"choices must be a list or a range, not {self.choices!r}.")
        options = [value for value, _ in zip(self.choices, range(_MOST_CHOICES + 1), strict=False)]
        if not 1 <= len(options) <= _MOST_CHOICES:
            raise InputError(f"Give from 1 to {_MOST_CHOICES:,} choices.")
        return tuple(options)

    def _check_choices(self) -> None:
        if self.log or self.shrink or self.scale or (self.low, self.high) != (-math.inf, math.inf):
            raise InputError("A parameter with choices takes no bounds, scale or shrinkage.")
        if self.start is None:
            object.__setattr__(self, "start", self._options[len(self._options) // 2])
        self._encoded(self.start)

    def _encoded(self, value: Any) -> Array:
        """A value as a flat vector on the search's scale. A choice becomes its position."""
        if self.choices is None:
            flat = np.broadcast_to(np.asarray(value, dtype=float), self._dimensions).ravel()
            if not self.log:
                return flat
            with np.errstate(divide="ignore"):
                return np.log1p(flat) if self.low == 0 else np.log(np.maximum(flat, 0))
        entries = [value]
        if self.shape:
            try:
                entries = [*np.broadcast_to(np.asarray(value, dtype=object), self._dimensions).flat]
            except ValueError:
                raise InputError(
                    f"The start must be one choice or an array of shape {self.shape}, not "
                    f"{value!r:.60}."
                ) from None
        if strays := [entry for entry in entries if entry not in self._options]:
            raise InputError(f"{strays[0]!r} is not one of the choices {self.choices!r:.80}.")
        return np.array([self._options.index(entry) for entry in entries], dtype=float)

    def _decoded(self, flat: Any) -> Any:
        """The reverse of `_encoded`. It uses only operations that autograd can follow."""
        if self.choices is not None:
            picked = [self._options[round(position)] for position in flat]
            return np.array(picked).reshape(self._dimensions) if self.shape else picked[0]
        if self.log:
            flat = np.expm1(flat) if self.low == 0 else np.exp(flat)
        return flat.reshape(self._dimensions) if self.shape else flat[0]
