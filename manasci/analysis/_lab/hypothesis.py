"""A hypothesis: a duel mechanism made of parts, with its parameters fixed or left to be fitted."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, Literal

from manasci._errors import InputError
from manasci._numbers import is_number
from manasci.duel import (
    TIE_SHARE,
    Armour,
    Best,
    ChoiceRule,
    Curve,
    CustomChoice,
    CustomDamage,
    CustomPower,
    DamageRule,
    Difference,
    Fixed,
    Larger,
    Order,
    PowerRule,
    Rule,
    Rules,
    Sum,
    Uniform,
    Weighted,
    WholeRoll,
)
from manasci.inference import Parameter

DAMAGE_RULES = ("armour", "difference", "fixed", "roll")
CHOICE_RULES = ("best", "uniform", "weighted")
TURN_ORDERS: tuple[Order, ...] = tuple(TIE_SHARE)
PARAMETERS = (
    "health",
    "shared",
    "opposed",
    "total",
    "attack_exponent",
    "defense_exponent",
    "armour",
)

# Under fixed damage only health / amount can be known, so health counts hits.
_PLAIN_DAMAGE = {"difference": Difference(), "fixed": Fixed(1), "roll": WholeRoll()}
_PLAIN_CHOICE = {"best": Best(), "uniform": Uniform()}
_PLAIN_POWER = {"larger": Larger(), "sum": Sum()}
ROLES = ("damage", "attack_choice", "defense_choice", "power")
_ROLE_OF = {
    "attack_exponent": "attack_choice",
    "defense_exponent": "defense_choice",
    "armour": "damage",
}
# A rule's own parameter needs another name if the lab, its table or `Model` already uses this one.
_TAKEN = {*PARAMETERS, *ROLES, "health_b", "order", "choice", "rank", "verdict", "duels"}
_TAKEN |= {"name", "restarts", "tolerance", "approximation", "jacobian", "complexity", "family"}

Part = str | Callable[..., Any]
Values = Mapping[str, Any]


@dataclass(frozen=True)
class Hypothesis:
    """A guess at the duel's rules. A parameter left as None is fitted.

    Each part is the name of a built-in rule, a rule from `manasci.duel`, or a plain function. Any
    `Parameter` that a rule declares is fitted too. Vary a hypothesis with `dataclasses.replace`.

    >>> print(Hypothesis("difference", "best", "uniform", health=40))
    difference damage, best attack, uniform defense, coin order, health 40

    Args:
        damage: What a blow deals: "armour", "difference", "fixed" or "roll".
        attack_choice: How the attacker picks: "best", "uniform" or "weighted".
        defense_choice: How the defender picks, likewise.
        order: Who strikes first: "coin", "a_first", "b_first" or "simultaneous".
        health: Each mage's health. Under "fixed" damage it counts hits.
        shared: What a defense's element is multiplied by if the attack shares it.
        opposed: What it is multiplied by if it opposes one of the attack's.
        total: The sum of all the elements, of which the hidden one takes what is left.
        attack_exponent: Under "weighted" choice, an attack's weight is its power to this exponent.
        defense_exponent: The same for a defense.
        armour: Under "armour" damage, the share of the defense's power that is taken off the roll.
        power: How two strengths make a spell's power: "sum" or "larger".
        health_b: Mage B's own health, or "fit" to fit it. None gives B the same as A.
    """

    damage: Part | DamageRule
    attack_choice: Part | ChoiceRule
    defense_choice: Part | ChoiceRule
    order: Order = "coin"  # The order that favours neither side.
    health: float | None = None
    shared: float | None = None
    opposed: float | None = None
    total: float | None = None
    attack_exponent: float | None = None
    defense_exponent: float | None = None
    armour: float | None = None
    power: Part | PowerRule = "sum"
    health_b: float | Literal["fit"] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "damage", _damage_part(self.damage))
        object.__setattr__(self, "attack_choice", _choice_part(self.attack_choice))
        object.__setattr__(self, "defense_choice", _choice_part(self.defense_choice))
        object.__setattr__(self, "power", _power_part(self.power))
        if self.health_b not in (None, "fit") and not is_number(self.health_b):
            raise InputError(f'health_b must be a number, "fit" or None, not {self.health_b!r}.')
        if self.order not in TURN_ORDERS:
            raise InputError(f"Unknown turn order {self.order!r}. Use {', '.join(TURN_ORDERS)}.")
        for name in PARAMETERS:
            value = getattr(self, name)
            if value is not None and name not in self._parameters:
                raise InputError(f"{name} means nothing under these rules. Leave it out.")
            if value is not None and not (is_number(value) and value >= 0):
                raise InputError(f"{name} must be a number, 0 or more, or None to fit it.")

    def __str__(self) -> str:
        text = "{damage} damage, {attack_choice} attack, {defense_choice} defense, {order} order"
        parts = [text.format(**self._names)]
        if self.power != "sum":
            parts.append(f"{self._names['power']} power")
        if self.health_b == "fit":
            parts.append("unequal health")
        return ", ".join([*parts, *(f"{name} {value:g}" for name, value in self._fixed.items())])

    @property
    def _names(self) -> dict[str, str]:
        """The name of the rule in each role, and the turn order."""
        parts = {role: getattr(self, role) for role in ROLES}
        names = {role: part if isinstance(part, str) else part.name for role, part in parts.items()}
        return names | {"order": self.order}

    @property
    def _is_custom(self) -> bool:
        """Whether any part is a user's own function."""
        kinds = CustomChoice | CustomDamage | CustomPower
        return any(isinstance(getattr(self, role), kinds) for role in ROLES)

    @property
    def _has_curves(self) -> bool:
        """Whether any part is a spline, or a formula that has replaced one."""
        return any(isinstance(getattr(self, role), Curve) for role in ROLES)

    @property
    def _parameters(self) -> tuple[str, ...]:
        """The built-in parameters that mean something under these rules."""
        applies = {
            "attack_exponent": self.attack_choice == "weighted",
            "defense_exponent": self.defense_choice == "weighted",
            "armour": self.damage == "armour",
            "health_b": self.health_b is not None,
        }
        return tuple(name for name in (*PARAMETERS, "health_b") if applies.get(name, True))

    @cached_property
    def _fixed(self) -> dict[str, float]:
        """The built-in parameters that were given a number, and so are not fitted."""
        values = {name: getattr(self, name) for name in self._parameters}
        return {name: value for name, value in values.items() if is_number(value)}

    @cached_property
    def _declared(self) -> dict[str, tuple[str, str, Parameter]]:
        """The parameters that the rules declare, by the names that a fit gives them.

        Each entry holds the rule's role, the rule's own name for the parameter, and the
        `Parameter`.
        """
        found = [
            (role, name, parameter)
            for role in ROLES
            if isinstance(rule := getattr(self, role), Rule)
            for name, parameter in rule.parameters.items()
        ]
        names = [name for _, name, _ in found]
        declared = {}
        for role, name, parameter in found:
            is_clear = name not in _TAKEN and names.count(name) == 1
            declared[name if is_clear else f"{role}_{name}"] = role, name, parameter
        return declared

    @property
    def _free(self) -> tuple[str, ...]:
        """The names of all the parameters that are fitted."""
        return *(name for name in self._parameters if name not in self._fixed), *self._declared

    def _rules(self, values: Values) -> Rules:
        """The rules of a duel, with the parameters at these values."""
        parts = {role: self._rule(role, values) for role in ROLES}
        common = {name: values[name] for name in ("health", "shared", "opposed")}
        health_b = None if self.health_b is None else values["health_b"]
        return Rules(**parts, **common, order=self.order, health_b=health_b)

    def _changed(self, rules: Rules, name: str, value: Any) -> Rules:
        """This hypothesis's rules with one parameter changed, and the other parts untouched."""
        if name in self._declared:
            role, own, _ = self._declared[name]
            return replace(rules, **{role: getattr(rules, role).with_values(**{own: value})})
        if name in _ROLE_OF:
            role = _ROLE_OF[name]
            return replace(rules, **{role: self._rule(role, {name: value})})
        return replace(rules, **{name: value})

    def _rule(self, role: str, values: Values) -> Any:
        """The rule for one role, with its parameters at these values."""
        part = getattr(self, role)
        if isinstance(part, Rule):
            own = self._declared.items()
            return part.with_values(**{n: values[key] for key, (r, n, _) in own if r == role})
        if part == "weighted":
            return Weighted(values[role.replace("choice", "exponent")])
        if part == "armour":
            return Armour(values["armour"])
        return (_PLAIN_DAMAGE | _PLAIN_CHOICE | _PLAIN_POWER)[part]


def hypothesis_list(given: Any) -> list[Hypothesis]:
    """One hypothesis or several, checked, and without repeats."""
    hypotheses = _listed(list(given.values()) if isinstance(given, Mapping) else given)
    for hypothesis in hypotheses:
        require_hypothesis(hypothesis)
    return list(dict.fromkeys(hypotheses))


def require_hypothesis(given: Any) -> None:
    if not isinstance(given, Hypothesis):
        seen = "A table" if hasattr(given, "columns") else f"{given!r:.60}"
        raise InputError(
            f"{seen} is not a Hypothesis. Make one as in "
            "Hypothesis(damage, attack_choice, defense_choice)."
        )


def all_hypotheses(
    damage: Iterable[Part] = DAMAGE_RULES,
    choice: Iterable[Part] = CHOICE_RULES,
    order: Iterable[Order] = TURN_ORDERS,
    **fixed: Any,
) -> list[Hypothesis]:
    """Every combination of these parts, with attack and defense choosing separately.

    >>> len(all_hypotheses(choice="best", order="coin"))
    4

    Args:
        damage: The damage rules to try, or one of them.
        choice: The choice rules to try, or one of them.
        order: The turn orders to try, or one of them.
        **fixed: What all the hypotheses share, as in `total=120` or `power="larger"`.

    Returns:
        The hypotheses.
    """
    # Wrapped once, so that the hypotheses share what is remembered of a custom rule.
    damages = [_damage_part(part) for part in _listed(damage)]
    choices = [_choice_part(part) for part in _listed(choice)]
    if "power" in fixed:
        fixed["power"] = _power_part(fixed["power"])
    return [
        Hypothesis(*parts, **fixed) for parts in product(damages, choices, choices, _listed(order))
    ]


def _listed(parts: Any) -> list[Any]:
    return list(parts) if isinstance(parts, Iterable) and not isinstance(parts, str) else [parts]


def _damage_part(part: Any) -> Any:
    return _part(part, "damage", DAMAGE_RULES, DamageRule, CustomDamage)


def _choice_part(part: Any) -> Any:
    return _part(part, "choice", CHOICE_RULES, ChoiceRule, CustomChoice)


def _power_part(part: Any) -> Any:
    if isinstance(part, Sum):
        return "sum"
    return _part(part, "power", tuple(_PLAIN_POWER), PowerRule, CustomPower)


def _part(part: Any, role: str, names: tuple[str, ...], kind: type, wrap: type) -> Any:
    """Check one part of a hypothesis. A name or a rule is kept, and a function is wrapped."""
    if part in names or isinstance(part, kind):
        return part
    if isinstance(part, type) and issubclass(part, kind):
        raise InputError(f"Make the {role} rule first, as in {part.__name__}(...).")
    if callable(part):
        return wrap(part)
    raise InputError(f"Unknown {role} rule {part!r}. Use {', '.join(names)} or a function.")
