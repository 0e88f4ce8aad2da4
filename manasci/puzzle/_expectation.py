"""What a log of a world can be expected to show, worked out without fighting or fitting one.

Both calculations use a small sample of the world's duels with their true chances in place of
winners, and scale the result to the size of the log.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr, rel_entr

from manasci._numbers import Array, seeded
from manasci.duel import (
    MAX_HEALTH,
    Armour,
    BasePower,
    Best,
    Critical,
    Difference,
    Duels,
    Fixed,
    Rules,
    Weighted,
    WholeRoll,
    approximate_race,
    race,
)
from manasci.puzzle._generator import DEFAULT_DUELS, random_duels
from manasci.puzzle._tuning import DETECTABLE, GROSS_MISFIT, SAMPLE_DUELS
from manasci.puzzle._world import World

Values = Mapping[str, float]

_TOLERANCE = 1e-6
_STEP = 0.01  # Of a finite difference, as a share of the value or of 1.
_BINS = 10
# The lab's own ranges. `edge` runs from B striking first, through a coin, to A striking first.
_BOUNDS = {
    "health": (1, MAX_HEALTH / 1.1),
    "shared": (0, 4),
    "opposed": (0, 6),
    "attack_exponent": (0, 20),
    "defense_exponent": (0, 20),
    "armour": (0, 1.5),
    "edge": (-1, 1),
}


def with_total(duels: Duels, world: World, total: float) -> Duels:
    """The same duels, with the hidden element as a player would find it from another total."""
    mana = duels.mana.copy()
    hidden = world.book.elements.index(world.hidden)
    mana[:, hidden] = np.maximum(mana[:, hidden] + total - world.total, 0)
    return duels.with_mana(mana)


class Information:
    """The Fisher information of a log, for a player who knows the rules but not their numbers."""

    def __init__(self, world: World, duels: int) -> None:
        self._world, self._truth = world, _true_values(world)
        sample = random_duels(world, SAMPLE_DUELS, seeded(0), per_day=1)
        # On the arcsine scale, the result of every duel has a variance of 1.
        jacobian = self._jacobian(sample, _arcsine)
        information = jacobian.T @ jacobian * duels / SAMPLE_DUELS
        # A very weak prior, so that a parameter which the log cannot settle gets a huge error.
        prior = np.diag([(10 * max(value, 1)) ** -2.0 for value in self._truth.values()])
        self._covariance = np.linalg.inv(information + prior)

    def standard_errors(self) -> dict[str, float]:
        """The least standard error of each parameter."""
        return dict(zip(self._truth, np.sqrt(np.diag(self._covariance)).tolist(), strict=True))

    def covariance_of(self, duels: Duels) -> Array:
        """The covariance of the estimated chances that A wins these duels."""
        jacobian = self._jacobian(duels, lambda chances: chances)
        return jacobian @ self._covariance @ jacobian.T

    def _jacobian(self, duels: Duels, scale: Callable[[Array], Array]) -> Array:
        def at(values: Values) -> Array:
            rules = _true_rules(self._world.rules, values)
            fought = race(with_total(duels, self._world, values["total"]), rules, _TOLERANCE)
            return scale(fought.a_wins(rules.order))

        base, columns = at(self._truth), []
        for name, value in self._truth.items():
            # Under `Best`, a small step would measure the breaking of ties and not the gradient.
            step = 2 * _STEP * max(value, 1)
            columns.append((at({**self._truth, name: value + step}) - base) / step)
        return np.column_stack(columns)


def _true_values(world: World) -> dict[str, float]:
    """The true value of each parameter that a player would have to fit."""
    rules = world.rules
    values = {name: getattr(rules, name) for name in ("health", "shared", "opposed")}
    values["total"] = world.total
    for role in ("attack", "defense"):
        if isinstance(choice := getattr(rules, f"{role}_choice"), Weighted):
            values[f"{role}_exponent"] = choice.exponent
    if rules.health_b is not None:
        values["health_b"] = rules.health_b
    if isinstance(rules.damage, Critical):
        values |= {"chance": rules.damage.chance, "multiplier": rules.damage.multiplier}
    if isinstance(rules.power, BasePower):
        values |= rules.power.bases
    return values


def _true_rules(rules: Rules, values: Values) -> Rules:
    """The world's rules, with those parameters at other values."""
    names = {"health", "shared", "opposed", "health_b"} & set(values)
    changes: dict[str, Any] = {name: values[name] for name in names}
    for role in ("attack", "defense"):
        if f"{role}_exponent" in values:
            changes[f"{role}_choice"] = Weighted(values[f"{role}_exponent"])
    if "chance" in values:
        changes["damage"] = Critical(values["chance"], values["multiplier"])
    if isinstance(rules.power, BasePower):
        changes["power"] = BasePower({name: values[name] for name in rules.power.bases})
    return replace(rules, **changes)


@dataclass(frozen=True)
class Misfit:
    """How the nearest of the lab's built-in mechanisms would fare on a world's log.

    Attributes:
        loss: Its log loss for one duel, less that of the true chances.
        noncentrality: The larger of those of two tests of its residuals: by tenths of the
            predictions, and by spell.
    """

    loss: float
    noncentrality: float

    @property
    def is_detectable(self) -> bool:
        """Whether one of those tests would almost surely raise the lab's alarm."""
        return self.noncentrality >= DETECTABLE


def expected_misfit(world: World, duels: int = DEFAULT_DUELS) -> Misfit:
    """Work out how badly the best of the lab's built-in mechanisms would fit a world.

    Args:
        world: Any world, though only a twisted one has a misfit to speak of.
        duels: The size of its log.

    Returns:
        The expected cost of the misfit, and whether the residuals would show it.
    """
    sample = random_duels(world, SAMPLE_DUELS, seeded(0), per_day=1)
    truth = race(sample, world.rules, _TOLERANCE).a_wins(world.rules.order)
    fits = [
        _PlainFit(world, sample, truth, damage, picks_best)
        for damage in ("difference", "roll", "armour", "fixed")
        for picks_best in sorted({False, isinstance(world.rules.attack_choice, Best)})
    ]
    least = min(fit.cost for fit in fits)
    # The approximate solver ranks the families well enough to choose those worth finishing.
    found = [fit.finish().clip(1e-6, 1 - 1e-6) for fit in fits if fit.cost <= 1.2 * least]
    losses = [float(np.mean(rel_entr(truth, p) + rel_entr(1 - truth, 1 - p))) for p in found]
    predicted = found[int(np.argmin(losses))]

    tenths = predicted.argsort().argsort() * _BINS // SAMPLE_DUELS
    holds = (sample.spells[..., None] == np.arange(len(world.book.spells))).any(axis=2)
    designs = np.eye(_BINS)[tenths], holds[:, 0].astype(float) - holds[:, 1]
    tests = []
    for design in designs:
        score = (truth - predicted) @ design
        information = (design.T * predicted * (1 - predicted)) @ design
        ridge = np.eye(len(score)) * SAMPLE_DUELS / duels  # The lab's tests add 1 at full size.
        tests.append(score @ np.linalg.solve(information + ridge, score) * duels / SAMPLE_DUELS)
    return Misfit(min(losses), float(max(tests)))


class _PlainFit:
    """The parameters that bring one family of built-in mechanisms nearest to the true chances."""

    def __init__(
        self, world: World, sample: Duels, truth: Array, damage: str, picks_best: bool
    ) -> None:
        self._world, self._sample, self._target = world, sample, _arcsine(truth)
        self._damage, self._picks_best = damage, picks_best
        rules = world.rules
        start = {"health": 8 if damage == "fixed" else rules.health, "total": world.total}
        start |= {"shared": rules.shared + 0.05, "opposed": rules.opposed, "edge": 0}
        start |= {} if picks_best else {"attack_exponent": 1, "defense_exponent": 1}
        start |= {"armour": 0.5} if damage == "armour" else {}
        bounds = _BOUNDS | {"total": (world.total / 2, 2 * world.total)}
        self._names = list(start)
        self._scales = np.maximum(list(start.values()), 1)
        self._bounds = np.array([bounds[name] for name in start]).T / self._scales
        first = np.clip(np.array(list(start.values())) / self._scales, *self._bounds)
        self._point, self.cost = self._optimise(first, exact=False, most=15)

    def finish(self) -> Array:
        """The chances under this fit. A close fit is first improved by the exact solver."""
        if self.cost > GROSS_MISFIT * len(self._sample):
            return self._chances(self._point, exact=False)
        point, _ = self._optimise(self._point, exact=True, most=4)
        return self._chances(point, exact=True)

    def _optimise(self, point: Array, *, exact: bool, most: int) -> tuple[Array, float]:
        def gaps(point: Array, exact: bool) -> Array:
            return _arcsine(self._chances(point, exact=exact)) - self._target

        def jacobian(point: Array) -> Array:
            base = gaps(point, False)
            steps = _STEP * np.eye(len(point))
            return np.column_stack([(gaps(point + step, False) - base) / _STEP for step in steps])

        from scipy.optimize import least_squares  # Slow to load, and `score` has no use for it.

        objective = partial(gaps, exact=exact)
        found = least_squares(objective, point, jacobian, self._bounds, ftol=0.01, max_nfev=most)
        return found.x, float(found.cost)

    def _chances(self, point: Array, *, exact: bool) -> Array:
        values = dict(zip(self._names, (point * self._scales).tolist(), strict=True))
        attack, defense = (
            Best() if self._picks_best else Weighted(values[f"{role}_exponent"])
            for role in ("attack", "defense")
        )
        plain = {"difference": Difference(), "roll": WholeRoll(), "fixed": Fixed(1)}
        rules = Rules(
            health=max(values["health"], 1),
            shared=values["shared"],
            opposed=values["opposed"],
            damage=plain.get(self._damage) or Armour(values["armour"]),
            attack_choice=attack,
            defense_choice=defense,
            order="coin",
        )
        duels = with_total(self._sample, self._world, values["total"])
        if exact:
            fought = race(duels, rules, _TOLERANCE)
            return fought.a_earlier + fought.tied * (1 + values["edge"]) / 2
        rough = approximate_race(duels, rules)
        return ndtr(rough.lead + values["edge"] * rough.first_blow)


def _arcsine(chances: Array) -> Array:
    return 2 * np.arcsin(np.sqrt(np.clip(chances, 0, 1)))
