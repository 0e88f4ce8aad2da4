"""The formulas that are tried against each curve: a few terms, and a few ways to change one."""

from dataclasses import dataclass
from itertools import product

from manasci.inference import Parameter


@dataclass(frozen=True)
class Formula:
    """One formula, as a NumPy `expression` and in `words`.

    Both may hold `{typical}`, which stands for a typical power or margin. The words also hold each
    constant's name in braces. `size` is the charge for its operations. `is_listed` says whether it
    is also one of the lab's built-in rules.
    """

    expression: str
    words: str
    size: float = 0
    is_listed: bool = False

    @property
    def constants(self) -> list[str]:
        return [name for name in _CONSTANTS if f"{{{name}}}" in self.words]

    @property
    def complexity(self) -> float:
        return self.size + len(self.constants)


# Each constant's bounds and starts, and whether those are multiples of the typical value.
_CONSTANTS = {
    "base": (-1.5, 10, (-0.3, 0, 0.3, 1), True),
    "cap": (0.1, 8, (0.3, 0.6, 1, 1.5, 2.5), True),
    "threshold": (0.1, 4, (0.3, 0.6, 1, 1.4, 2), True),
    "bonus": (0, 20, (0.5, 2), True),
    "favourite": (0, 5, (0.6, 1, 1.4), True),
    "width": (0.05, 5, (0.3, 0.8), True),
    "exponent": (-8, 20, (-2, 0.5, 2, 5), False),
    "share": (-1, 20, (-0.5, 0.5, 3), False),
    "factor": (0, 30, (2, 5), False),
    "rate": (-20, 20, (-2, 1, 4), False),
}

# A term's own scale is a convention, since only the ratio of power to health shows in a log.
_STRONGER, _WEAKER = "np.maximum(first, second)", "np.minimum(first, second)"
_POWERS = [
    Formula("first + second", "the sum of the two elements", is_listed=True),
    Formula(_STRONGER, "the stronger element"),
    Formula(f"2 * {_WEAKER}", "twice the weaker element"),
    Formula("abs(first - second)", "the gap between the two elements", 0.5),
    Formula(
        "4 * first * second / {typical}", "four times the elements' product over {typical}", 0.5
    ),
    Formula("2 * np.sqrt(first * second)", "twice the elements' geometric mean", 0.5),
    Formula("np.hypot(first, second)", "the root of the sum of the elements' squares", 0.5),
    Formula(
        "4 * first * second / (first + second + 1e-9)", "twice the elements' harmonic mean", 0.5
    ),
    Formula(
        f"{_STRONGER} + share * {_WEAKER}", "the stronger element, plus {share} times the weaker"
    ),
]
_CHANGES = [
    Formula("TERM", "TERM", is_listed=True),
    Formula("TERM + base", "TERM, plus {base}"),
    Formula("np.minimum(TERM, cap)", "TERM, up to {cap}", 0.5),
    Formula(
        "{typical} * (np.maximum(TERM, 0.5) / {typical}) ** exponent",
        "in proportion to TERM, raised to {exponent}",
        0.5,
    ),
]


def _changed(terms: list[Formula]) -> list[Formula]:
    """Each of these terms, with each of the `_CHANGES` applied to it."""
    return [
        Formula(
            change.expression.replace("TERM", term.expression),
            change.words.replace("TERM", term.words),
            term.size + change.size,
            term.is_listed and change.is_listed,
        )
        for term, change in product(terms, _CHANGES)
    ]


_STRONGEST = "powers == np.max(powers, axis=0)"
_CHOICES = [
    Formula("1 + 0 * powers", "at random", is_listed=True),
    Formula("powers", "in proportion to power", is_listed=True),
    Formula(_STRONGEST, "as the most powerful", is_listed=True),
    Formula("powers == np.min(powers, axis=0)", "as the least powerful", 0.5),
    Formula("1 / np.maximum(powers, 0.5)", "in inverse proportion to power", 0.5),
    Formula(
        "(np.maximum(powers, 0.5) / {typical}) ** exponent",
        "in proportion to power raised to {exponent}",
        is_listed=True,
    ),
    Formula("np.maximum(powers + base, 0)", "in proportion to power plus {base}", 0.5),
    Formula("np.minimum(powers, cap)", "in proportion to power, up to {cap}", 0.5),
    Formula("np.exp(rate * powers / {typical})", "by exp({rate} × power / {typical})", 0.5),
    Formula(
        f"np.where({_STRONGEST}, factor, 1)",
        "at random, but with {factor} times the weight on the most powerful",
        0.5,
    ),
    Formula(
        "np.exp(-(((powers - favourite) / width) ** 2)) + 1e-9",
        "by how near their power is to {favourite}, give or take {width}",
    ),
]

# This is 1 if the margin reaches the threshold, and 0 if not. It is smooth between whole margins.
_REACHED = "np.clip(margin + 1 - threshold, 0, 1)"
_DAMAGES = [
    *_changed([Formula("margin", "the margin", is_listed=True)]),
    Formula("1 + 0 * margin", "the same for every hit", is_listed=True),
    Formula(f"margin * {_REACHED}", "the margin if that is {threshold} or more, or else none", 0.5),
    Formula(f"margin + bonus * {_REACHED}", "the margin, plus {bonus} from {threshold} upwards"),
    Formula(
        f"margin * (1 + (factor - 1) * {_REACHED})",
        "the margin, times {factor} from {threshold} upwards",
    ),
    Formula(
        f"1 + (factor - 1) * {_REACHED}",
        "the same for every hit, but {factor} times as much from a margin of {threshold}",
    ),
]
GRAMMAR = {
    "power": _changed(_POWERS),
    "attack_choice": _CHOICES,
    "defense_choice": _CHOICES,
    "damage": _DAMAGES,
}


def parameter(name: str, typical: float, start: float | None = None) -> Parameter:
    """A constant of the grammar as a `Parameter`, with bounds that suit the `typical` value."""
    low, high, starts, is_scaled = _CONSTANTS[name]
    unit = typical if is_scaled else 1
    start = unit * starts[0] if start is None else start
    return Parameter(start, low=unit * low, high=unit * high, scale=unit / 2 if is_scaled else 1)


def starts(name: str, typical: float) -> list[float]:
    """The values from which a search for this constant may start."""
    *_, values, is_scaled = _CONSTANTS[name]
    return [value * (typical if is_scaled else 1) for value in values]
