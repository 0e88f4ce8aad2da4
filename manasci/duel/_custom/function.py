"""A user's function, called safely and quickly on many cases."""

import pickle
import random
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np

from manasci._errors import InputError
from manasci._numbers import Array
from manasci.duel._caching import caching
from manasci.duel._custom.batch import Batch, Split
from manasci.duel._tuning import (
    CHECKS,
    FEWEST_IN_A_BATCH,
    FIRST_CHECKS,
    LATER_CHECKS,
    MOST_TRACED,
    REMEMBERED_TABLES,
)

# Calls the function on one value for each argument, and lists the numbers in its answer.
Ask = Callable[..., Sequence[Any]]


class UserFunction:
    """One function, shared by a custom rule and all its copies with other values."""

    def __init__(self, function: Any, role: str, name: str | None = None) -> None:
        if not callable(function):
            raise InputError(f"A custom {role} rule needs a function, not {function!r:.60}.")
        self.function, self.role, self.name = function, role, name or _name_of(function)
        self._is_new = True
        self._ufuncs: set[np.ufunc] = set()  # Those that it has applied to a `Batch`.
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            pickle.dumps(self.function)
        except (pickle.PicklingError, AttributeError, TypeError):  # A lambda or an inner function.
            import cloudpickle

            return _unpickled, (cloudpickle.dumps(self.function), self.role, self.name)
        return UserFunction, (self.function, self.role, self.name)

    def error(self, problem: str) -> InputError:
        return InputError(f"The {self.role} rule {self.name} {problem}")

    def remembered(self, key: Any, make: Callable[[], Any]) -> Any:
        """What `make` gives for a key. The last few are kept until the `caching` block ends."""
        with caching() as cache, self._lock:
            tables = cache.tables.setdefault(self, {})
            tables[key] = kept = tables.pop(key) if key in tables else make()
            if len(tables) > REMEMBERED_TABLES:
                del tables[next(iter(tables))]
        return kept

    def answers(self, ask: Ask, arguments: Mapping[str, Array]) -> Array:
        """Call the function on every case, and give the numbers of each answer as a column.

        The cases run along the arguments' last axis. A short answer is padded with zeros.

        The function is defined by its answer to one case at a time. So a sample of the cases is
        asked in that way, twice. The answers from batches are used only if they agree with that
        sample.
        """
        count = next(iter(arguments.values())).shape[-1]
        if not count:
            return np.zeros((1, 0))
        with np.errstate(all="ignore"), caching() as cache:
            checks = min(LATER_CHECKS if self in cache.checked else CHECKS, count)
            sample = _spread(FIRST_CHECKS if self._is_new else checks, count)
            sampled, before = _picked(arguments, sample), _generators()
            if self._is_new:
                self._note_ufuncs(ask, sampled)
            answers = self._in_batches(ask, arguments, count)
            expected, again = (self._one_at_a_time(ask, sampled) for _ in range(2))
            if _generators() != before:
                self._refuse_draws(ask, arguments, count)
            if not _agree(expected, again):
                raise self._random("gave two different answers to the same question")
            self._is_new = False
            if not _agree(expected, answers[:, sample]):
                answers = self._one_at_a_time(ask, arguments)
                if not _agree(answers, self._one_at_a_time(ask, arguments)):
                    raise self._random("gave two different answers to the same question")
            elif count >= CHECKS:
                cache.checked.add(self)
        return answers

    def _note_ufuncs(self, ask: Ask, sampled: Mapping[str, Array]) -> None:
        """Record which NumPy operations the function uses, by running it on batches of one case.

        Such a batch never splits, so it reaches code that a larger batch might not.
        """
        for row in range(CHECKS):
            with suppress(Exception):  # If the fault is the function's own, it will show again.
                ask(*(Batch(c, self._ufuncs) for c in _picked(sampled, [row]).values()))

    def _refuse_draws(self, ask: Ask, arguments: Mapping[str, Array], count: int) -> None:
        """Raise an error if it was this function that drew from a shared random generator.

        Another thread may have drawn instead. So this looks for a case that draws every time.
        """

        def draws(row: int) -> bool:
            before = _generators()
            self._one_at_a_time(ask, _picked(arguments, [row]))
            return _generators() != before

        if _another_thread_draws():
            return
        rows = _spread(min(count, MOST_TRACED), count)
        found = any(all(draws(row) for _ in range(CHECKS)) for row in rows)
        if found and not _another_thread_draws():
            raise self._random("draws random numbers")

    def _in_batches(self, ask: Ask, arguments: Mapping[str, Array], count: int) -> Array:
        """Ask about all the cases at once. Where they split, ask about each group in turn."""
        waiting, leftovers, parts = [np.arange(count)], [], []
        while waiting:
            rows = waiting.pop()
            if len(rows) < FEWEST_IN_A_BATCH:
                leftovers.append(rows)
                continue
            whole = len(rows) == count
            cases = [a if whole else a.take(rows, axis=-1) for a in arguments.values()]
            try:
                numbers = [_cases(n) for n in ask(*(Batch(c, self._ufuncs) for c in cases))]
                parts.append((slice(None) if whole else rows, numbers))
            except Split as split:
                groups = _groups(rows, split.labels)
                (waiting if len(groups) > 1 else leftovers).extend(groups)
            except Exception:  # If the fault is the function's own, it will show again below.
                leftovers.append(rows)
        if leftovers:
            rows = np.concatenate(leftovers)
            parts.append((rows, list(self._one_at_a_time(ask, _picked(arguments, rows)))))
        answers = np.zeros((max(len(numbers) for _, numbers in parts), count))
        for where, numbers in parts:
            for answer, number in zip(answers, numbers, strict=False):
                answer[where] = number
        return answers

    def _one_at_a_time(self, ask: Ask, arguments: Mapping[str, Array]) -> Array:
        """Ask about each case alone, with plain numbers."""
        # `~` means "not" to NumPy, but gives -2 for Python's own True.
        needs_numpy = np.invert in self._ufuncs
        columns = [
            cases.tolist() if cases.ndim == 1 and not needs_numpy else list(cases.T)
            for cases in arguments.values()
        ]
        answers = []
        for case in zip(*columns, strict=True):
            try:
                answers.append(ask(*case))
            except InputError:
                raise
            except Exception as error:
                answers.append(self._with_numpy_numbers(ask, arguments, case, error))
        try:
            return np.array(list(zip_longest(*answers, fillvalue=0)), dtype=float, ndmin=2)
        except (TypeError, ValueError, OverflowError) as error:
            raise self.error(f"must return a number wherever one is due: {error}") from error

    def _with_numpy_numbers(
        self, ask: Ask, names: Mapping[str, Any], case: tuple[Any, ...], error: Exception
    ) -> Sequence[Any]:
        """Ask again with NumPy's numbers, about a case that failed with Python's own.

        The function may use the methods of arrays, or may expect 1 / 0 to be infinite.
        """
        try:
            return ask(*(np.asarray(value)[()] for value in case))
        except Exception:
            given = ", ".join(f"{name}={value}" for name, value in zip(names, case, strict=True))
            raise self.error(f"failed on {given}: {type(error).__name__}: {error}") from error

    def _random(self, problem: str) -> InputError:
        remedy = {
            "damage": "Return every outcome with its chance instead, as in {10: 0.9, 20: 0.1}.",
            "choice": "Return a weight for each option instead, and the duel will draw by them.",
            "dice": "Return every roll with its chance instead, as in {1: 0.5, 6: 0.5}.",
            "power": "A power must follow from the strengths. Put chance in the damage rule.",
        }
        return self.error(f"{problem}, so it has no exact answer. {remedy[self.role]}")


def _name_of(function: Any) -> str:
    if not isinstance(function, partial):
        return getattr(function, "__name__", type(function).__name__).strip("<>")
    given = [*map(_brief, function.args)]
    given += [f"{name}={_brief(value)}" for name, value in function.keywords.items()]
    return f"{_name_of(function.func)}({', '.join(given)})"


def _brief(value: Any) -> str:
    return getattr(value, "__name__", None) or f"{value!r:.20}"


def _generators() -> tuple[Any, bytes]:
    """The states of Python's and NumPy's shared random generators."""
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))  # noqa: NPY002


def _another_thread_draws() -> bool:
    before = _generators()
    time.sleep(0.02)
    return _generators() != before


def _spread(size: int, count: int) -> Array:
    """`size` positions that are spread evenly over `count` cases.

    They are multiples of the golden ratio, so they never line up with a grid of cases.
    """
    return (np.arange(size) * 0.6180339887 % 1 * count).astype(int)


def _picked(arguments: Mapping[str, Array], rows: Any) -> dict[str, Array]:
    return {name: cases[..., rows] for name, cases in arguments.items()}


def _unpickled(pickled: bytes, role: str, name: str) -> UserFunction:
    return UserFunction(pickle.loads(pickled), role, name)


def _cases(number: Any) -> Any:
    if not isinstance(number, Batch):
        return float(number)
    if number.cases.ndim != 1:
        raise TypeError("This needs one number, and not an array.")
    return number.cases


def _groups(rows: Array, labels: Array) -> list[Array]:
    """Split the rows by their labels, unless the groups would be too small to be worth batching."""
    if labels.dtype == bool:
        return [rows[labels], rows[~labels]]
    order = np.argsort(labels, kind="stable")
    edges = np.flatnonzero(np.diff(labels[order])) + 1
    if len(edges) * FEWEST_IN_A_BATCH > len(rows):
        return [rows]
    return np.split(rows[order], edges)


def _agree(expected: Array, found: Array) -> bool:
    """Whether two sets of answers are the same but for rounding and padding."""
    height = len(expected)
    if len(found) < height or found[height:].any():
        return False
    found = found[:height]
    close = (expected == found) | (np.abs(expected - found) <= 1e-12 * np.abs(expected))
    return bool((close | (np.isnan(expected) & np.isnan(found))).all())
