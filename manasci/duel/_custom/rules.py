"""Rules made from a user's own function: what they share, and those for choice and power."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel._caching import caching
from manasci.duel._custom.batch import Batch
from manasci.duel._custom.function import UserFunction
from manasci.duel._custom.signature import SPELL, Signature
from manasci.duel._rules.choice import ChoiceRule, normalised
from manasci.duel._rules.dice import whole_corners
from manasci.duel._rules.memo import Memo
from manasci.duel._rules.power import PowerRule
from manasci.duel._rules.rule import Rule, checked_value
from manasci.duel._spells import Spellbook


class CustomRule(Rule):
    """A function, and the values of those of its arguments whose default is a `Parameter`."""

    function: Callable[..., Any]
    _is_custom = True
    _role: ClassVar[str]
    _user: UserFunction
    _signature: Signature
    _values: dict[str, Any]

    def __post_init__(self) -> None:
        self._set_up(UserFunction(self.function, self._role))
        self._check()

    def _set_up(self, user: UserFunction) -> None:
        signature = Signature(user)
        declared = signature.parameters
        starts = {name: checked_value(name, p.start, p) for name, p in declared.items()}
        self.__dict__.update(function=user.function, _user=user, _signature=signature)
        self.__dict__.update(_declared=declared, _values=starts)

    def __repr__(self) -> str:
        values = "".join(f", {name}={value}" for name, value in self._values.items())
        return f"{type(self).__name__}({self.name}{values})"

    def __getstate__(self) -> dict[str, Any]:
        return {"_user": self._user, "_values": self._values}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._set_up(state["_user"])
        self.__dict__.update(state)

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __hash__(self) -> int:
        return hash((self._role, self._frozen_values))  # The function may not be hashable.

    @property
    def name(self) -> str:
        """The function's name."""
        return self._user.name

    @property
    def values(self) -> dict[str, Any]:
        """The present value of each of `parameters`."""
        return dict(self._values)

    def with_settings(self, values: dict[str, Any]) -> Self:
        """See `Rule.with_settings`."""
        changed = object.__new__(type(self))
        changed.__dict__.update(self.__dict__, _values=self._values | values)
        return changed

    @property
    def _frozen_values(self) -> tuple[Any, ...]:
        return tuple(tuple(np.ravel(value).tolist()) for value in self._values.values())

    @property
    def _identity(self) -> tuple[Any, ...]:
        return *self.settings.values(), self._frozen_values

    @property
    def _cache_key(self) -> Any:
        with caching() as cache:
            return self._user, self._frozen_values, cache

    def _answers(self, read: Callable[[Any], Any], facts: Mapping[str, Any]) -> Array:
        """Call the function on every case of the `facts`, which are broadcast together.

        `read` turns one answer into a list of numbers. Those lie along the result's first axis.
        """
        used = self._signature.facts.values()
        arrays = np.broadcast_arrays(*(facts[name] for name in used))
        call = self._signature.bind(self._values)
        flat = {name: array.ravel() for name, array in zip(used, arrays, strict=True)}
        answers = self._user.answers(lambda *case: read(call(*case)), flat)
        return answers.reshape(len(answers), *arrays[0].shape)


@dataclass(frozen=True, eq=False, repr=False)
class CustomChoice(CustomRule, ChoiceRule):
    """A choice rule of your own.

    Args:
        function: Takes the options' powers, a small array, and returns a weight of 0 or more for
            each. It is asked about whole powers only; between them its answers are interpolated.
            It must not draw random numbers itself. An argument whose default is a `Parameter`
            is fitted.

    >>> CustomChoice(lambda powers: powers == min(powers)).chances([60, 40])
    array([0., 1.])
    """

    function: Callable[..., Any]
    _role = "choice"

    def choose(self, powers: Array) -> Array:
        """See `ChoiceRule.choose`."""
        options = len(powers)
        if options == 1 or not powers.size:
            return np.ones(powers.shape)
        corners, chances = whole_corners(powers.reshape(options, -1))
        memos = self._user.remembered(self._frozen_values, dict)
        memo = memos.setdefault(options, Memo(self._tabulate))
        rows, table = memo.look_up(corners.reshape(options, -1))
        rows = rows.reshape(chances.shape)
        mixed = [np.vecdot(chances, column.take(rows)) for column in table.T]
        return np.reshape(mixed, powers.shape)

    def _tabulate(self, powers: Array) -> Array:
        """Ask the function about each column of whole powers, and give a row of chances."""
        call = self._signature.bind(self._values)

        def ask(options: Any) -> list[Any]:
            if isinstance(options, Batch):
                weights = list(call(options))
                return weights if len(weights) == len(powers) else [np.nan] * len(powers)
            own = options.copy()
            answer = call(own)
            if (own != options).any() and sorted(own) == sorted(options):
                raise self._user.error(
                    "reorders the powers, so its weights would go to the wrong spells. "
                    "Use sorted(powers), which leaves them as they are."
                )
            if np.shape(answer) != options.shape:
                raise self._not_weights(options, answer)
            return list(answer)

        weights = self._user.answers(ask, {"powers": powers.astype(float)})
        wrong = ~((weights >= 0) & (weights < np.inf)).all(axis=0)
        if wrong.any():
            raise self._not_weights(powers[:, wrong][:, 0], weights[:, wrong][:, 0].tolist())
        # Scaled first, since huge weights could overflow when added.
        return normalised(weights / np.maximum(weights.max(axis=0), 1)).T

    def _not_weights(self, powers: Array, answer: Any) -> InputError:
        return self._user.error(
            "must return one finite weight of 0 or more for each option. "
            f"For the powers {powers.astype(int).tolist()} it returned {answer!r:.80}."
        )


@dataclass(frozen=True, eq=False, repr=False)
class CustomPower(CustomRule, PowerRule):
    """A power rule of your own.

    Args:
        function: Gives a spell's power from `first` and `second`, the strengths of its two
            elements, taken by name. A defense's have already been multiplied by `shared` or
            `opposed`. It may also take `spell`, the spell's place in the book, and `is_attack`.
            A negative power counts as 0. It must not draw random numbers. An argument whose
            default is a `Parameter` is fitted.
    """

    function: Callable[..., Any]
    _role = "power"

    def combine(self, first: Any, second: Any, spell: Any, book: Spellbook) -> Any:
        """See `PowerRule.combine`."""
        strengths = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
        is_attack = np.array([entry.kind == "attack" for entry in book.spells]).take(spell)
        facts = np.broadcast_arrays(*strengths, np.asarray(spell, dtype=np.int64), is_attack)
        powers = self._answers(lambda answer: [answer], dict(zip(SPELL, facts, strict=True)))[0]
        if np.isnan(powers).any() or np.shape(powers) != facts[0].shape:
            raise self._user.error("must return a number for every pair of strengths.")
        return np.maximum(powers, 0)
