"""What damage, choice and power rules have in common: a name, and parameters that may be fitted."""

from dataclasses import fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from manasci._errors import InputError
from manasci._numbers import is_number
from manasci.inference import Parameter


class Rule:
    """A damage, choice or power rule. Rules never change, and can be compared, hashed and pickled.

    Any setting of a ready-made rule may be given as a `Parameter`, which leaves it to be fitted.
    Until then the rule plays with the parameter's start.

    >>> from manasci.duel import Critical
    >>> rule = Critical(Parameter(0.1, low=0, high=1), multiplier=2)
    >>> list(rule.parameters), rule.with_values(chance=0.25)
    (['chance'], Critical(chance=0.25, multiplier=2))
    """

    __dataclass_fields__: ClassVar[dict[str, Any]]
    _is_custom: ClassVar[bool] = False

    def __post_init__(self) -> None:
        declared = {n: v for n, v in self.settings.items() if isinstance(v, Parameter)}
        self.__dict__.update({name: p.start for name, p in declared.items()}, _declared=declared)
        self._check()

    def __eq__(self, other: object) -> bool:
        return other is self or (type(other) is type(self) and self._identity == other._identity)

    def __hash__(self) -> int:
        return hash((type(self), self._identity))

    @property
    def name(self) -> str:
        """A short name for tables."""
        return type(self).__name__.lower()

    @property
    def parameters(self) -> dict[str, Parameter]:
        """The parameters that the rule leaves to be fitted, by name."""
        return dict(self.__dict__["_declared"])

    @property
    def values(self) -> dict[str, Any]:
        """The present value of each of `parameters`."""
        return {name: getattr(self, name) for name in self.parameters}

    def with_values(self, **values: Any) -> Self:
        """The same rule with other values.

        Args:
            **values: New values for any of `parameters`. The others stay as they are.

        Returns:
            A rule with the same `name` and `parameters`.
        """
        declared = self.parameters
        if unknown := [name for name in values if name not in declared]:
            raise InputError(
                f"The rule {self.name} has no parameter {unknown[0]!r}. "
                f"It has {', '.join(declared) or 'none'}."
            )
        if not values:
            return self
        checked = {name: checked_value(name, v, declared[name]) for name, v in values.items()}
        changed = self.with_settings(checked)
        changed.__dict__["_declared"] = declared
        return changed

    def with_settings(self, values: dict[str, Any]) -> Self:
        """Copy the rule for `with_values`. A subclass that is no dataclass must define this.

        Args:
            values: New values for some of the `settings`. They have been checked.

        Returns:
            A rule that holds those values fixed.
        """
        return replace(self, **values)

    def _check(self) -> None:
        """Refuse settings that make no sense."""

    @property
    def settings(self) -> dict[str, Any]:
        """What the rule was made from, by name. A subclass that is no dataclass must define it."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def _identity(self) -> tuple[Any, ...]:
        """What must be equal for two rules of one class to be equal."""
        # A parameter left to be fitted differs from the same value held fixed.
        return *self.settings.values(), repr(self.parameters)

    @property
    def _cache_key(self) -> Any:
        """A key that is equal for two rules only if they are sure to give the same answers."""
        return self


def checked_value(name: str, value: Any, parameter: Parameter) -> Any:
    """A parameter's value as a plain number, a choice, or a read-only array of its shape."""
    if parameter.choices is not None and not parameter.shape:
        return value.item() if isinstance(value, np.generic) else value
    try:
        kind = float if parameter.choices is None else None
        array = np.broadcast_to(np.array(value, dtype=kind), parameter.shape)
        if parameter.choices is not None or np.isfinite(array).all():
            return array if parameter.shape else float(array)
    except (TypeError, ValueError):
        pass
    wanted = f"numbers of shape {parameter.shape}" if parameter.shape else "a number"
    raise InputError(f"{name} must be {wanted}, not {value!r:.60}.")


def check_range(what: str, value: Any, low: float, high: float) -> None:
    if not is_number(value) or not low <= value <= high:
        raise InputError(f"{what} must be a number from {low} to {high}, not {value!r:.60}.")
