"""One answer, from a row of a sheet or from a file, and which of two answers is the later."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from manasci._doubts import Doubt
from manasci.classroom._homework._setting.hand_in import HandIn
from manasci.classroom._homework._students.register import StudentMatch
from manasci.classroom._homework.reasons import Unreadable
from manasci.records import parse_dates

# A clue is a number that is higher for a later answer, such as a time. It has one value for each
# way to read it, since 03/04 may be in March or in April.
Clue = tuple[float, ...]


@dataclass(frozen=True)
class When:
    """The evidence of when an answer was handed in.

    Attributes:
        firm: Clues that must agree with each other, such as the time and the attempt's number.
        weak: Clues that are tried in turn, if the firm ones settle nothing.
        account: The site's account that sent it. Answers from different accounts have no order.
    """

    firm: tuple[Clue, ...] = ()
    weak: tuple[Clue, ...] = ()
    account: object = None

    def is_after(self, other: "When") -> bool:
        """Whether this is surely the later of the two."""
        if self.account != other.account:
            return False
        firm = {_verdict(*pair) for pair in zip(self.firm, other.firm, strict=True)} - {0}
        weak = (_verdict(*pair) for pair in zip(self.weak, other.weak, strict=True))
        return firm == {1} if firm else next(filter(None, weak), 0) == 1


def _verdict(ours: Clue, theirs: Clue) -> int:
    """1 if ours is later however it is read, -1 if it is earlier, and otherwise 0."""
    gaps = [a - b for a, b in zip(ours, theirs, strict=True)]
    signs = {0 if math.isnan(gap) else (gap > 0) - (gap < 0) for gap in gaps}
    return signs.pop() if len(signs) == 1 else 0


def seconds(texts: Iterable[str], day_first: bool | None = None) -> NDArray:
    """A clue for each text: its time with the day first, and with the month first, or NaN."""
    dates = parse_dates(texts, day_first=day_first)
    other = dates.values if dates.alternative is None else dates.alternative
    since = np.column_stack([dates.values, other]) - np.datetime64(0, "s")
    return np.asarray(since / np.timedelta64(1, "s"))


@dataclass(frozen=True, eq=False)
class Answer:
    """One row of a sheet, or one file of a download.

    `name` and `text` are as the student typed them. `fault` is set if the answer is already known
    to be unreadable.
    """

    name: str
    match: StudentMatch
    when: When
    text: str = ""
    row: int | None = None
    file: str = ""
    hand_in: HandIn | None = None
    fault: Unreadable | None = None
    doubt: Doubt | None = None  # What the instructor should check, even if it can be marked.
    is_chosen: bool = False  # The instructor has said that this one counts.
    by_name_alone: bool = False  # No roster or id tells it from a namesake's.

    @property
    def place(self) -> str:
        """Where the instructor will find it."""
        return self.file or f"row {self.row}"


@dataclass(frozen=True)
class Answers:
    """All that was read from a sheet or a download.

    Attributes:
        answers: Every answer, whether or not it can be marked.
        columns: The sheet's columns that were read.
        left_out: The sheet's rows that are not students: each one's `row`, `name` and `reason`.
        passed_over: The download's other files: each one's `file`, `name` and `reason`.
        by_position: Whether only the order of the sheet's rows shows which answer is later.
        are_hand_ins: Whether the answers are files in a download, and not rows of a sheet.
        opened: The download's files on disk, which the grades must not replace.
    """

    answers: list[Answer]
    columns: list[str] = field(default_factory=list)
    left_out: list[dict[str, object]] = field(default_factory=list)
    passed_over: list[dict[str, str]] = field(default_factory=list)
    by_position: bool = False
    are_hand_ins: bool = False
    opened: list[Path] = field(default_factory=list)
