"""All that one call of `advise` asks for, checked against the log."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from manasci._errors import InputError
from manasci.advice._asking.question import Given, Members, Question, mentions, read_given
from manasci.records import GameLog, Options

Source: TypeAlias = str | PathLike[str] | pd.DataFrame

_LONGEST_LIST = 1_000
_MOST_OPTIONS = 100_000


@dataclass(frozen=True)
class Request:
    """What the user wants to know.

    Attributes:
        log: The log as this request needs it, which is with any column that the request names.
        side: The side to advise: 0 for A, 1 for B.
        given: The values of context and traits that the user knows.
        question: The line-up to find, if an opponent was named.
        options: The games to score, if any were listed.
        top: How many line-ups to list.
        files: The files that were read, which a report must never replace.
    """

    log: GameLog
    side: int
    given: Given
    question: Question | None
    options: Options | None
    top: int
    files: list[Path | None]


def read_request(
    log: GameLog,
    against: Members | None,
    options: Source | Options | None,
    given: Mapping[str, object] | None,
    only: Members | None,
    play_as: str | None,
    top: int,
) -> Request:
    """Check the arguments of `Adviser.advise`, and put them in the log's own terms."""
    if not 1 <= top <= _LONGEST_LIST:
        raise InputError(f"--top must be from 1 to {_LONGEST_LIST:,}, not {top}.")
    if against is None and only is not None:
        raise InputError("--only limits the search for a line-up, so it needs --against.")
    files = [log.path, options.path if isinstance(options, Options) else None]
    unread = None if isinstance(options, Options) else options
    needed = log.for_question(mentions(against, given, unread))
    if isinstance(options, Options) and needed is not log:
        unread = options.cells  # Its members and columns are numbered for the other reading.
    side, values = needed.side(play_as), read_given(needed, given)
    question = None if against is None else Question.read(needed, against, given, play_as, only)
    listed = options if isinstance(options, Options) else None
    if unread is not None:
        listed = needed.read_options(unread)
        files.append(listed.path)
    if listed is not None and not 0 < len(listed.games) <= _MOST_OPTIONS:
        raise InputError(f"--options needs from 1 to {_MOST_OPTIONS:,} games.")
    values = question.given if question else values
    return Request(needed, side, values, question, listed, top, files)
