"""Telling the user how a long job is going."""

import os
import sys
import time
from collections.abc import Callable

Progress = Callable[[str], None] | bool | None

# An environment variable. It is set where nobody watches the work, as when a report runs a lesson.
UNWATCHED = "MANASCI_UNWATCHED"


def reporter(progress: Progress) -> Callable[[str], None]:
    if callable(progress):
        return progress
    if progress and not os.environ.get(UNWATCHED):
        return lambda message: print(message, file=sys.stderr, flush=True)
    return lambda message: None


def throttled(say: Callable[[str], None], seconds: float = 5) -> Callable[[str], None]:
    """Passes on a message only after that long a silence, so that a quick job says nothing."""
    last = time.monotonic()

    def say_sometimes(message: str) -> None:
        nonlocal last
        if time.monotonic() - last >= seconds:
            last = time.monotonic()
            say(message)

    return say_sometimes
