"""How long a custom rule's answers are kept.

A user's function may read a global, a closure or an attribute that has changed since it was last
asked. Nothing can tell that from outside, so its answers are kept for one call or one fit only.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any


class Cache:
    """What each user's function has answered in one `caching` block.

    A cache equals only itself, so a key that includes it is valid only within that block.
    """

    def __init__(self) -> None:
        self.tables: dict[Any, dict[Any, Any]] = {}
        self.checked: set[Any] = set()  # The functions whose batches have passed a full check.


_OPEN: ContextVar[Cache | None] = ContextVar("cache", default=None)


@contextmanager
def caching() -> Iterator[Cache]:
    """Let the solvers reuse custom rules' tables until the block ends, as a fit does.

    Nothing that those rules read may change within the block. It also serves as a decorator.

    Yields:
        An object that stands for the outermost such block, for the keys of other caches.
    """
    if (outer := _OPEN.get()) is not None:
        yield outer
        return
    token = _OPEN.set(cache := Cache())
    try:
        yield cache
    finally:
        _OPEN.reset(token)
        cache.tables.clear()  # Other caches' keys may outlive the block.
        cache.checked.clear()
