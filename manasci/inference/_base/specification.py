"""What a user states about a model: its function, its parameters and its settings."""

import inspect
import numbers
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import cloudpickle

from manasci._errors import InputError
from manasci._numbers import is_number
from manasci.inference._base.likelihood import Bernoulli, Likelihood
from manasci.inference._base.parameter import Parameter
from manasci.inference._base.space import Space
from manasci.inference._tuning import MOST_FITTED_FINELY


class Specification:
    """All of `Model` but its fitting, so that the code which fits need not import that."""

    def __init__(
        self,
        predict: Callable[..., Any],
        /,
        *,
        name: str | None = None,
        restarts: int | None = None,
        tolerance: float | None = None,
        approximation: Callable[..., Any] | None = None,
        jacobian: Callable[..., Any] | None = None,
        complexity: float | None = None,
        family: Sequence[Hashable] = (),
        **parameters: Any,
    ) -> None:
        if not callable(predict):
            raise InputError(f"A model needs a function, not {predict!r:.60}.")
        settings = {"name": name, "restarts": restarts, "tolerance": tolerance}
        for setting, value in (settings | {"complexity": complexity, "family": family}).items():
            if isinstance(value, Parameter):
                raise InputError(f"{setting!r} is a setting of Model. Rename that parameter.")
        if restarts is not None and not (isinstance(restarts, numbers.Integral) and restarts >= 0):
            raise InputError(f"restarts must be a whole number, 0 or more, not {restarts!r}.")
        if tolerance is not None and not (is_number(tolerance) and tolerance > 0):
            raise InputError(f"tolerance must be a number above 0, not {tolerance!r}.")
        given = _declared_by(predict) | parameters
        self.name: str = str(name or getattr(predict, "__name__", "model")).strip("<>")
        self.parameters = {key: p for key, p in given.items() if isinstance(p, Parameter)}
        self._fixed = {key: value for key, value in given.items() if key not in self.parameters}
        self._space = Space(self.parameters)
        self.complexity: float = self._space.size if complexity is None else complexity
        self._function, self._approximation, self._jacobian = predict, approximation, jacobian
        self._restarts, self._family = restarts, tuple(family)
        self._tolerance = tolerance or (1e-9 if self._space.size <= MOST_FITTED_FINELY else 1e-3)
        self._likelihood: Likelihood = Bernoulli()
        self._is_simulator = False
        self._plays: int | None = None
        self._traceable: bool | None = None

    def __repr__(self) -> str:
        parameters = "".join(f", {name}={p!r}" for name, p in self.parameters.items())
        return f"Model({self.name}{parameters})"

    def __getstate__(self) -> dict[str, bytes]:
        # Plain pickle cannot store a lambda, or reload a notebook's function in another process.
        return {"state": cloudpickle.dumps(self.__dict__)}

    def __setstate__(self, stored: dict[str, bytes]) -> None:
        self.__dict__.update(cloudpickle.loads(stored["state"]))

    def _check_arguments(self) -> None:
        leading = ["rows", "rng"] if self._is_simulator else ["rows"]
        names = [*self.parameters, *self._fixed]
        try:
            inspect.signature(self._function).bind(*leading, **dict.fromkeys(names))
        except TypeError as error:
            wanted = ", ".join([*leading, *names])
            raise InputError(f"{self.name} must take ({wanted}): {error}.") from None
        except ValueError:
            pass  # Some compiled functions have no signature to check.


def _declared_by(function: Callable[..., Any]) -> dict[str, Any]:
    try:
        arguments = inspect.signature(function).parameters.values()
    except ValueError:
        return {}
    return {a.name: a.default for a in arguments if isinstance(a.default, Parameter)}
