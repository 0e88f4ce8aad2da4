"""Finding what a person means by a name that they typed loosely.

Each caller first reduces the spellings to keys in its own way, such as `records.name_key`.
"""

import difflib
import operator
from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

T = TypeVar("T")

_LONGEST_COMPARED = 100  # difflib takes time in proportion to the square of the length.


def matching(
    typed: str,
    keys: Mapping[T, Collection[str]],
    resembles: Callable[[str, str], bool] = operator.contains,
) -> list[T]:
    """The things that have `typed` as a key. If none has, those with a key that resembles it.

    Args:
        typed: The key of what was typed.
        keys: Each thing that might be meant, with the keys of its names.
        resembles: Takes a key and `typed`. By default, a key resembles any part of itself.

    >>> matching("imp", {"Imp": ["imp"], "Chimp": ["chimp"]})
    ['Imp']
    >>> matching("mp", {"Imp": ["imp"], "Chimp": ["chimp"]})
    ['Imp', 'Chimp']
    """
    exact = [thing for thing, own in keys.items() if typed in own]
    if exact or not typed:
        return exact
    return [thing for thing, own in keys.items() if any(resembles(key, typed) for key in own)]


def nearest(typed: str, known: Collection[str], likeness: float = 0.6) -> str | None:
    """The known spelling that `typed` is most likely a slip for, to offer in a message.

    Args:
        typed: What was typed.
        known: The right spellings.
        likeness: How alike the two must be, from 0 to 1.

    Returns:
        One of `known`, or None if none is so alike.
    """
    close = difflib.get_close_matches(typed[:_LONGEST_COMPARED], known, 1, likeness)
    return close[0] if close else None
