"""A formula of the grammar as a fast rule, in words, and as a function that a user can paste."""

from collections.abc import Mapping
from functools import cache
from types import CodeType
from typing import Any, Self

import numpy as np

from manasci._numbers import Array
from manasci.analysis._curves.grammar import Formula
from manasci.duel import MAX_POWER, ChoiceByWeight, Curve, DamageByMargin, PowerRule, Spellbook

SUBJECTS = {
    "power": "Power is",
    "attack_choice": "Attacks are chosen",
    "defense_choice": "Defenses are chosen",
    "damage": "Damage is",
}


@cache
def _compiled(expression: str, typical: float) -> CodeType:
    return compile(expression.format(typical=typical), "<grammar>", "eval")


class FormulaRule(Curve):
    """A rule that evaluates one formula of the grammar.

    It runs the same text that it prints, so the two cannot disagree. That text never comes from a
    user.
    """

    name = "formula"
    ARGUMENTS: str
    BODY = "    return {}"

    def __init__(self, formula: Formula, typical: float, constants: Mapping[str, Any]) -> None:
        self.formula, self.typical = formula, typical
        self.__dict__.update(constants)
        self.__post_init__()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.words(self._constants)})"

    def words(self, constants: Mapping[str, float]) -> str:
        """The formula in words, with these values for its constants."""
        shown = {name: f"{value:g}" for name, value in constants.items()}
        return self.formula.words.format(typical=self.typical, **shown).replace("plus -", "minus ")

    def function(self, name: str) -> str:
        """The formula as the source of a Python function, whose constants can be fitted again."""
        arguments = [self.ARGUMENTS]
        for constant, own in self.parameters.items():
            value = float(np.clip(float(f"{getattr(self, constant):.3g}"), own.low, own.high))
            arguments.append(f"{constant}=Parameter({value:g}, low={own.low:g}, high={own.high:g})")
        body = self.BODY.format(self.formula.expression.format(typical=self.typical))
        return f"def {name}({', '.join(arguments)}):\n{body}"

    @property
    def _constants(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.formula.constants}

    @property
    def settings(self) -> dict[str, Any]:
        return {"formula": self.formula, "typical": self.typical, **self._constants}

    def with_settings(self, values: dict[str, Any]) -> Self:
        return type(self)(self.formula, self.typical, self._constants | values)

    def _value(self, **variables: Any) -> Array:
        code = _compiled(self.formula.expression, self.typical)
        return np.asarray(eval(code, {"np": np}, variables | self._constants), dtype=float)


class PowerFormula(FormulaRule, PowerRule):
    ARGUMENTS = "first, second"

    def combine(self, first: Any, second: Any, spell: Any, book: Spellbook) -> Any:
        return self._value(first=first, second=second).clip(0, MAX_POWER)


class ChoiceFormula(FormulaRule, ChoiceByWeight):
    ARGUMENTS = "powers"

    @property
    def jumps(self) -> bool:
        """Whether the choice changes all at once as two powers cross."""
        return "==" in self.formula.expression

    def weights(self, powers: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.minimum(self._value(powers=powers), 1e300)


class DamageFormula(FormulaRule, DamageByMargin):
    ARGUMENTS = "attack_roll, defense_roll"
    BODY = (
        "    margin = np.maximum(attack_roll - defense_roll, 1)\n"
        "    return (attack_roll > defense_roll) * ({})"
    )

    def damage(self, margin: Array) -> Array:
        return self._value(margin=margin)


def formula_rule(role: str, formula: Formula, typical: float, constants: Mapping[str, Any]) -> Any:
    """The formula as the kind of rule that this role needs."""
    kind = {"power": PowerFormula, "damage": DamageFormula}.get(role, ChoiceFormula)
    return kind(formula, typical, constants)
