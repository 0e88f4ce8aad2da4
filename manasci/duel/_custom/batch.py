"""Runs a function that was written for one case on many cases at once.

A `Batch` stands in for one argument, and holds its value in every case. Arithmetic acts on all
the cases together. Where the function needs one plain answer, as `if`, `max` and `int` do, and
the cases disagree, `Split` is raised, and the caller tries each group of cases on its own.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from manasci._numbers import Array

_ELEMENTWISE = {np.where, np.clip, np.round, np.isclose, np.ones_like, np.zeros_like}
_REDUCTIONS = {np.max, np.min, np.amax, np.amin, np.sum, np.mean, np.any, np.all}
_ARITHMETIC = {np.add, np.subtract, np.negative}


class Split(BaseException):
    """Raised when the cases of a batch disagree. Cases with equal `labels` agree.

    It is not an `Exception`, so that a user's own `except Exception` does not catch it.
    """

    def __init__(self, labels: Array) -> None:
        self.labels = labels


class Batch(NDArrayOperatorsMixin):
    """A number, or a small array, for each case. Cases run along the last axis of `cases`.

    `ufuncs` gathers the operations that are applied to it, or to anything made from it.
    """

    def __init__(self, cases: Array, ufuncs: set[np.ufunc]) -> None:
        self.cases, self._ufuncs = cases, ufuncs

    def _of(self, cases: Array) -> "Batch":
        return Batch(cases, self._ufuncs)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        self._ufuncs.add(ufunc)
        target = options.pop("out", [None])[0]
        if method != "__call__" or options or ufunc.signature or ufunc.nout != 1:
            return NotImplemented
        operands = [_with_case_axis(value) for value in inputs]
        if ufunc in _ARITHMETIC and operands[0].dtype == bool and operands[0].ndim == 1:
            operands[0] = operands[0].astype(np.int64)  # In Python, True + True is 2.
        if ufunc is np.power:
            operands[0] = operands[0].astype(float)  # Python's whole numbers never overflow.
        result = ufunc(*operands)
        if target is None or (isinstance(target, Batch) and target.cases.ndim == 1):
            return self._of(result)  # `x += 1` makes a new number, and keeps the old one.
        if not isinstance(target, Batch):
            return NotImplemented
        target.cases = result
        return target

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if function in _ELEMENTWISE and not options:
            if function is np.round:
                return self._of(np.round(self.cases, *args[1:]))
            return self._of(function(*(v if v is None else _with_case_axis(v) for v in args)))
        if function in _REDUCTIONS and len(args) == 1 and not options and self.cases.ndim == 2:
            return self._of(function(self.cases, axis=0))
        return function(*_plain(args), **_plain(options))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in ("max", "min", "sum", "mean", "any", "all", "clip", "round"):
            raise AttributeError(name)
        return lambda *args, **options: getattr(np, name)(self, *args, **options)

    def astype(self, kind: Any) -> "Batch":
        return self._of(self.cases.astype(kind))

    def __round__(self, digits: int | None = None) -> "Batch":
        rounded = np.round(self.cases, digits or 0)
        return self._of(rounded.astype(np.int64) if digits is None else rounded)

    def __floor__(self) -> "Batch":
        return self._of(np.floor(self.cases).astype(np.int64))

    def __ceil__(self) -> "Batch":
        return self._of(np.ceil(self.cases).astype(np.int64))

    def __len__(self) -> int:
        if self.cases.ndim == 1:
            raise TypeError("A number has no length.")
        return len(self.cases)

    def __iter__(self) -> Iterator["Batch"]:
        return (self._of(self.cases[place]) for place in range(len(self)))

    def __getitem__(self, place: int) -> "Batch":
        return self._of(self.cases[range(len(self))[place]])

    def __bool__(self) -> bool:
        return _common(self.cases.astype(bool, copy=False))

    def __int__(self) -> int:
        return _common(self.cases.astype(np.int64))

    def __index__(self) -> int:
        return _common(self.cases).__index__()

    def __float__(self) -> float:
        return float(_common(self.cases))

    def __hash__(self) -> int:
        return hash(_common(self.cases))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.array(_common(self.cases), dtype=dtype)

    def __str__(self) -> str:
        return str(_common(self.cases))


def _common(cases: Array) -> Any:
    """The one number that all the cases hold. If they differ, this raises `Split`."""
    if cases.ndim != 1:
        raise TypeError("This needs one number, and not an array.")
    if (cases != cases[0]).any():
        raise Split(cases)
    return cases[0].item()


def _with_case_axis(value: Any) -> Array:
    return value.cases if isinstance(value, Batch) else np.asarray(value)[..., None]


def _plain(value: Any) -> Any:
    """The same arguments, with each batch replaced by the number that its cases share."""
    if isinstance(value, list | tuple):
        return type(value)(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(entry) for key, entry in value.items()}
    return _common(value.cases) if isinstance(value, Batch) else value
