"""Calls a user's function with the facts that it asks for by name."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from manasci.duel._custom.function import UserFunction
from manasci.duel._rules.tables import BLOW
from manasci.inference import Parameter

SPELL = ("first", "second", "spell", "is_attack")

_SHORT_ROLLS = {"attack": "attack_roll", "defense": "defense_roll"}
_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_DEFAULTS = "Any other argument needs a default: a number, or a Parameter to fit it."


class Signature:
    """How to call a function: `facts` maps its arguments' names to what each is given."""

    def __init__(self, user: UserFunction) -> None:
        self._function = user.function
        try:
            listed = list(inspect.signature(user.function).parameters.values())
        except (TypeError, ValueError):  # Some built-in functions do not say what they take.
            listed = [inspect.Parameter("unnamed", inspect.Parameter.POSITIONAL_ONLY)]
        listed = [p for p in listed if p.kind not in _VARIADIC]
        self._positional = [p for p in listed if p.kind is p.POSITIONAL_ONLY]
        self.parameters = {p.name: p.default for p in listed if isinstance(p.default, Parameter)}
        given = [p for p in listed if p.name not in self.parameters]
        required = [p.name for p in given if p.default is p.empty]
        optional = [p.name for p in given if p.default is not p.empty]
        read = {"damage": _blow_facts, "power": _spell_facts}.get(user.role, _one_fact)
        self.facts = read(user, required, optional)

    def bind(self, values: Mapping[str, Any]) -> Callable[..., Any]:
        """The function, taking only the facts, in their order."""
        function, names, positional = self._function, tuple(self.facts), self._positional

        def call(*facts: Any) -> Any:
            given = dict(zip(names, facts, strict=True), **values)
            if not positional:
                return function(**given)
            return function(*[given.pop(p.name, p.default) for p in positional], **given)

        return call


def _blow_facts(user: UserFunction, required: list[str], optional: list[str]) -> dict[str, str]:
    """Match a damage function's arguments to the facts of a blow."""
    spelt = {name: name.replace("defence", "defense") for name in required + optional}
    facts = {n: f for n, f in spelt.items() if n in required or f in BLOW or f in _SHORT_ROLLS}
    # Only as a pair: beside `defense_power`, `attack` could as well be a power as a roll.
    if set(facts.values()) == set(_SHORT_ROLLS):
        facts = {name: _SHORT_ROLLS[fact] for name, fact in facts.items()}
    if not facts or not set(facts.values()) <= set(BLOW):
        raise user.error(
            f"must take some of {', '.join(BLOW)}, by those names, and it takes "
            f"{', '.join(facts) or 'nothing'}. {_DEFAULTS}"
        )
    return facts


def _spell_facts(user: UserFunction, required: list[str], optional: list[str]) -> dict[str, str]:
    """Match a power function's arguments to the facts of a spell."""
    names = required + [name for name in optional if name in SPELL]
    if not names or not set(names) <= set(SPELL):
        raise user.error(
            "must take first and second, the strengths of one spell's two elements, by those "
            f"names, and may take spell and is_attack. It takes {', '.join(names) or 'nothing'}. "
            f"{_DEFAULTS}"
        )
    return {name: name for name in names}


def _one_fact(user: UserFunction, required: list[str], optional: list[str]) -> dict[str, str]:
    """Find the one argument of a choice function, or of a function for dice."""
    fact = "powers" if user.role == "choice" else "power"
    names = required or optional[:1]
    if len(names) != 1:
        raise user.error(
            f"must take one argument, the {fact}, and it takes {', '.join(names) or 'nothing'}. "
            "Any other argument needs a default."
        )
    return {names[0]: fact}
