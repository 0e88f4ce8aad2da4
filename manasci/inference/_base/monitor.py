"""What watches a search: its progress, its time limit and Ctrl-C."""

import contextlib
import math
from collections.abc import Callable, Iterator
from time import monotonic

from manasci._errors import InputError
from manasci._numbers import is_number
from manasci._progress import throttled


class _OutOfTime(BaseException):
    """Stops a search. It is no Exception, lest code that tries out a user's function catch it."""


class Monitor:
    """A search tells this how it is going, and asks it whether to stop."""

    def __init__(
        self,
        say: Callable[[str], None] | None = None,
        time_limit: float | None = None,
        catches_interrupt: bool = False,
    ) -> None:
        if time_limit is not None and not (is_number(time_limit) and time_limit > 0):
            raise InputError(f"time_limit must be a number of seconds, not {time_limit!r:.40}.")
        self.say = throttled(say) if say else lambda message: None
        self.stopped = False
        self._began, self._limit = monotonic(), time_limit or math.inf
        self._catches_interrupt, self._is_watching = catches_interrupt, False

    def has_used(self, share: float) -> bool:
        return monotonic() - self._began > share * self._limit

    def check(self) -> None:
        if self._is_watching and self.has_used(1):
            raise _OutOfTime

    def report(self, what: str, log_loss: float) -> None:
        self.say(f"{what}: log-loss {log_loss:.4f}, where a coin has {math.log(2):.4f}")

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """A block that may be cut short, after which `stopped` is true."""
        self._is_watching = True
        try:
            yield
        except (_OutOfTime, KeyboardInterrupt) as error:
            if isinstance(error, KeyboardInterrupt) and not self._catches_interrupt:
                raise
            self.stopped = True
        finally:
            self._is_watching, self.say = False, lambda message: None
