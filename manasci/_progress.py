"""Telling the user how a long job is going."""

import os
import sys
import time
from collections.abc import Callable

Progress = Callable[[str], None] | bool | None
"""A function that takes each message, True for standard error, or None for only in a notebook."""

# An environment variable. It is set where nobody watches the work, as when a report runs a lesson.
UNWATCHED = "MANASCI_UNWATCHED"


def reporter(progress: Progress) -> Callable[[str], None]:
    """The function to call with each message."""
    if callable(progress):
        return progress
    if progress is None:
        progress = _is_in_a_notebook()
    if progress and not os.environ.get(UNWATCHED):
        return lambda message: print(message, file=sys.stderr, flush=True)
    return lambda message: None


def _is_in_a_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def throttled(say: Callable[[str], None], seconds: float = 5) -> Callable[[str], None]:
    """Passes on a message only after that long a silence, so that a quick job says nothing."""
    last = time.monotonic()

    def say_sometimes(message: str) -> None:
        nonlocal last
        if time.monotonic() - last >= seconds:
            last = time.monotonic()
            say(message)

    return say_sometimes
