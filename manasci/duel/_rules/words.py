"""A duel's rules, told to someone who has never seen one."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from manasci.duel._rules.choice import Best, ChoiceRule, Uniform, Weighted
from manasci.duel._rules.damage import Armour, Difference, Fixed, WholeRoll
from manasci.duel._rules.damage_rule import DamageRule
from manasci.duel._rules.power import Larger, PowerRule, Sum
from manasci.duel._rules.rules import Rules
from manasci.duel._rules.smooth import DamageByMargin

_DICE = "Each rolls a die with as many sides as that power; no defense, or no power, rolls 0."
_FIRST = {"a_first": " Mage A strikes first.", "b_first": " Mage B strikes first."}


class RulesInWords(NamedTuple):
    """What `rules_in_words` gives.

    Attributes:
        opening: How a duel starts and ends.
        steps: The three steps of a blow.
        opposites: Which elements oppose each other.
    """

    opening: str
    steps: tuple[str, str, str]
    opposites: str


def rules_in_words(
    rules: Rules, opposed: Iterable[tuple[str, str]], own: Mapping[str, str] | None = None
) -> RulesInWords:
    """Tell the rules of a duel in plain sentences.

    Args:
        rules: The rules. One that has no words here is called by its name.
        opposed: The opposed pairs of elements.
        own: Your own sentences for any of `health`, `power`, `attack_choice`, `defense_choice`
            and `damage`.

    Returns:
        The sentences.
    """
    a, b = map(_number, rules.healths)
    told = {
        "health": f"Both mages start with {a} health."
        if a == b
        else f"Mage A starts with {a} health, and mage B with {b}.",
        "power": f"An attack’s power {_power(rules.power)}.",
        "attack_choice": f"The attacker picks {_choice(rules.attack_choice, 'attack')}.",
        "defense_choice": f"The defender picks {_choice(rules.defense_choice, 'defense')}.",
        "damage": _damage(rules.damage),
        **(own or {}),
    }
    pairs = ", ".join("/".join(pair).title() for pair in opposed)
    return RulesInWords(
        f"{told['health']} They attack in turn until one has none left."
        + _FIRST.get(rules.order, ""),
        (
            f"{told['power']} {told['attack_choice']}",
            f"In a defense’s power, an element counts ×{_number(rules.shared)} if the attack "
            f"shares it, ×{_number(rules.opposed)} if it opposes one of the attack’s, and "
            f"otherwise ×1. {told['defense_choice']}",
            _rolls(rules.damage) + told["damage"],
        ),
        f"The opposed pairs are {pairs}.",
    )


def _number(value: float) -> str:
    return f"{round(value, 0 if value >= 100 else 1 if value >= 10 else 2):g}"


def _power(rule: PowerRule) -> str:
    if isinstance(rule, Sum):
        return "is the sum of its two elements"
    if isinstance(rule, Larger):
        return "is the stronger of its two elements"
    return f"follows the rule “{rule.name}”"


def _choice(rule: ChoiceRule, kind: str) -> str:
    one = f"an {kind}" if kind == "attack" else f"a {kind}"
    if isinstance(rule, Best):
        return f"their most powerful {kind}"
    if isinstance(rule, Uniform):
        return f"{one} at random, with equal chances"
    if isinstance(rule, Weighted):
        raised = "" if rule.exponent == 1 else f" raised to {_number(rule.exponent)}"
        return f"{one} at random, in proportion to power{raised}"
    return f"{one} by the rule “{rule.name}”"


def _rolls(rule: DamageRule) -> str:
    if isinstance(rule, Armour):
        return "The attacker rolls a die with as many sides as the attack’s power. "
    if isinstance(rule, Difference | WholeRoll | Fixed):
        return f"{_DICE} "
    if isinstance(rule, DamageByMargin):
        return f"{_DICE} If the attacker’s roll is higher, the difference is the margin. "
    return ""


def _damage(rule: DamageRule) -> str:
    if isinstance(rule, Difference):
        return "The attacker deals the amount by which their roll is higher."
    if isinstance(rule, WholeRoll):
        return "If the attacker’s roll is higher, they deal that whole roll."
    if isinstance(rule, Fixed):
        return f"If the attacker’s roll is higher, they deal {rule.amount} damage."
    if isinstance(rule, Armour):
        return f"They deal that roll, minus {_number(rule.share)} times the defense’s power."
    return f"Damage follows the rule “{rule.name}”."
