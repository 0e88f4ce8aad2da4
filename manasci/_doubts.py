"""One record for everything that a reader should know before trusting an answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any


class Level(Enum):
    """How much a doubt matters. This decides where it is shown."""

    NOTE = "note"
    """How the input was read or used. Nothing seems to be wrong."""
    CHOICE = "choice"
    """A choice that was made for the user. A different choice could overturn the answer."""
    WARNING = "warning"
    """A reason to trust a part of the answer less."""
    SEVERE = "severe"
    """A reason to doubt the whole answer."""


@dataclass(frozen=True)
class Doubt:
    """A note or a warning. Code reads its `kind`, `level` and `figures`, and never its sentence.

    Attributes:
        kind: A short name for this sort of doubt, such as "at_limit".
        sentence: What the user reads.
        figures: The numbers and names that the sentence rests on.
        level: How much it matters.
    """

    kind: str
    sentence: str
    figures: Mapping[str, Any] = field(default_factory=dict, hash=False)
    level: Level = Level.WARNING


def sentences(doubts: Iterable[Doubt], *levels: Level) -> list[str]:
    """The sentences of the doubts at these levels, or of all the doubts if no level is given."""
    return [doubt.sentence for doubt in doubts if not levels or doubt.level in levels]
