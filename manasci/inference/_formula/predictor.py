"""A model's function, tied to some rows: its means and their Jacobian at any point."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.inference._base.monitor import Monitor
from manasci.inference._base.sample import own_copy, require_order
from manasci.inference._base.specification import Specification

Jacobian = Any  # (means, numbers), dense or sparse: how each mean's link moves with each parameter.

_FINE_STEP, _SINGLE_PRECISION_STEP = 1e-6, 2e-3
_FEW_PARAMETERS = 30
_MOST_DENSE_CELLS = 2e7  # Beyond this, the Jacobian is kept in single precision.


class OutOfRange(InputError):
    """The function gave something that is no chance. Mid-search, that only rules a point out."""


class Predictor:
    """Calls a model's function on fixed rows, and checks what it returns."""

    def __init__(self, model: Specification, rows: Any, monitor: Monitor | None = None) -> None:
        self.model, self.rows, self.monitor = model, rows, monitor or Monitor()
        self._step = _FINE_STEP
        self.space, self.likelihood = model._space, model._likelihood
        self.size = len(rows) * self.likelihood.width

    def call(self, function: Callable[..., Any], point: Any) -> Any:
        self.monitor.check()
        with np.errstate(all="ignore"):
            return function(own_copy(self.rows), **self.model._fixed, **self.space.values(point))

    def mean(self, point: Array, *, approximate: bool = False) -> Array:
        function = self.model._approximation if approximate else None
        return self._checked(self.call(function or self.model._function, point), point)

    def jacobian(self, point: Array, mean: Array, free: Array) -> Jacobian:
        """The Jacobian at a point whose `mean` is known. Only its `free` columns need be right."""
        if self.model._jacobian:
            return self._given_jacobian(self.model._jacobian, point, mean)
        return self.differences(point, mean, free, approximate=False)

    def approximate_jacobian(self, point: Array, free: Array) -> Jacobian:
        mean = self.mean(point, approximate=True)
        return self.differences(point, mean, free, approximate=True)

    def differences(self, point: Array, mean: Array, free: Array, *, approximate: bool) -> Jacobian:
        link = self.likelihood.link(mean)
        kind = float if self.size * len(point) < _MOST_DENSE_CELLS else np.float32
        # In a large model most parameters touch few rows, as a team's rating does.
        worth_packing = len(point) > _FEW_PARAMETERS
        columns: list[Any] = []
        for number in range(len(point)):
            slope = np.zeros(self.size, dtype=kind)
            if free[number]:
                slope[:] = self._difference(point, link, number, approximate)
            packs = worth_packing and np.count_nonzero(slope) < self.size / 5
            columns.append(sparse.csr_array(slope[None]) if packs else slope[None])
        if sum(map(sparse.issparse, columns)) > 0.9 * len(columns):
            return sparse.vstack([sparse.csr_array(c) for c in columns], format="csr").T.tocsr()
        dense = np.empty((len(point), self.size), dtype=kind)
        for number, slope in enumerate(columns):
            dense[number] = slope.toarray() if sparse.issparse(slope) else slope
        return dense.T

    def _difference(self, point: Array, link: Array, number: int, approximate: bool) -> Array:
        """A forward difference, or a backward one where going forward is not allowed."""
        space = self.space
        step = space.step[number] or self._step * max(space.scale[number], abs(point[number]))
        for signed in (step, -step):
            moved = point.copy()
            moved[number] += signed
            if space.low[number] <= moved[number] <= space.high[number]:
                try:
                    mean = self.mean(moved, approximate=approximate)
                except OutOfRange:
                    continue
                return (self.likelihood.link(mean) - link) / signed
        return np.zeros(self.size)

    def _given_jacobian(self, function: Callable[..., Any], point: Array, mean: Array) -> Jacobian:
        its_mean, given = self.call(function, point)
        if self.model._approximation:  # The derivatives may be that one's.
            mean = self._checked(its_mean, point)
        blocks = []
        for name, place in self.space.slices.items():
            shape = (self.size, place.stop - place.start)
            block = given.get(name, sparse.csr_array(shape))
            if not sparse.issparse(block):
                block = np.asarray(block).reshape(self.size, -1)
            if block.shape != shape:
                raise InputError(f"The jacobian for {name} must be {shape}, not {block.shape}.")
            if self.space.parameters[name].log:
                block = block @ sparse.diags_array(np.exp(point[place]))
            blocks.append(block)
        by_link = 1 / self.likelihood.variance(mean)
        if any(map(sparse.issparse, blocks)):
            return scaled_rows(sparse.hstack([sparse.csr_array(b) for b in blocks]), by_link)
        return scaled_rows(np.hstack(blocks), by_link)

    def _checked(self, result: Any, point: Array) -> Array:
        for part in result if isinstance(result, tuple) else [result]:
            require_order(part, self.rows, f"The result of {self.model.name}")
            if getattr(part, "dtype", None) == np.float32:
                self._step = _SINGLE_PRECISION_STEP
        try:
            mean = np.asarray(self.likelihood.flat(result), dtype=float)
        except (TypeError, ValueError):
            mean = np.empty(0)
        if mean.ndim == 0 and result is not None:
            mean = np.full(self.size, mean)
        if mean.shape != (self.size,):
            raise InputError(
                f"{self.model.name} must return {self.likelihood.wanted}. For "
                f"{len(self.rows):,} rows it returned {result!r:.80}."
            )
        allowed = self.likelihood.allows(mean)
        if not allowed.all():
            place = int(allowed.argmin())
            raise OutOfRange(
                f"{self.model.name} must return {self.likelihood.wanted}, but gave {mean[place]} "
                f"at position {place % len(self.rows)}, with {self.space.values(point)!r:.120}. "
                "Look for a gap in that row, or give the parameters bounds."
            )
        return self.likelihood.inside(mean)


def scaled_rows(jacobian: Jacobian, factors: Array) -> Jacobian:
    if sparse.issparse(jacobian):
        return sparse.csr_array(sparse.diags_array(factors) @ jacobian)
    return jacobian * factors[:, None].astype(jacobian.dtype)


def dense(matrix: Any) -> Array:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=float)
