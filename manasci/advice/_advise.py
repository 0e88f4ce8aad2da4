"""Reading a log, fitting it and answering one question, in one call."""

from collections.abc import Mapping, Sequence
from typing import Any

from manasci._progress import Progress
from manasci.advice._adviser import Adviser
from manasci.advice._asking.question import Members, mentions
from manasci.advice._asking.request import Source
from manasci.advice._telling.advice import Advice
from manasci.records import Repeats, read_games

Columns = str | Sequence[str] | None


def advise(
    log: Source,
    against: Members | None = None,
    *,
    options: Source | None = None,
    given: Mapping[str, object] | None = None,
    only: Members | None = None,
    play_as: str | None = None,
    top: int = 10,
    models: str | Sequence[Any] | None = None,
    time_limit: float | None = None,
    side_a: Columns = None,
    side_b: Columns = None,
    winner: str | None = None,
    loser: str | None = None,
    yes_means: str | None = None,
    scores: Columns = None,
    lower_wins: bool = False,
    count: Columns = None,
    repeats: Repeats = None,
    date: str | None = None,
    day_first: bool | None = None,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    blank_means: float | None = None,
    skip_bad_rows: bool = False,
    encoding: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = None,
) -> Advice:
    """Find the model that best explains a log of two-sided games, and take its advice.

    To ask several questions of one log, use an `Adviser`, which fits only once.

    Args:
        log: A file or DataFrame of past games, one to a row.
        against: The opponent: "A,B,C", a list of names, or a mapping from names to copies.
        options: A file or DataFrame of games to score, in the log's own columns.
        given: Values of context or trait columns. The advice averages over the others.
        only: The members that may be brought, written like `against`.
        play_as: The side to advise. By default it is the first.
        top: How many line-ups to list.
        models: The models to compare, as for `Adviser`. By default, the whole menu.
        time_limit: The most seconds for each simulator's search, as for `Adviser`.
        side_a: The first side's label, a pattern or its columns, if they are not found.
        side_b: The same for the second side.
        winner: The column that says who won, if it is not found.
        loser: The column that says who lost, in place of `winner`.
        yes_means: The side whose win a Yes or 1 under `winner` stands for.
        scores: The two columns of scores that decide a game.
        lower_wins: Whether the lower score wins.
        count: The column that says how many games a row stands for, or each side's wins.
        repeats: "once" if rows that repeat a game are copies, or "separate" if they are not.
        date: The column of dates.
        day_first: Whether 03/04/2024 is in April, if the log does not settle it.
        ignore: Columns to leave out.
        keep: Columns that are known before a game, besides those that the question names.
        blank_means: The value of a blank among the numbers in use.
        skip_bad_rows: Whether to skip and count rows with a bad cell, rather than stop.
        encoding: The files' text encoding, if it is not found.
        seed: Fixes the tuning, the starts and the search.
        threads: The most threads for the trees. By default, up to four.
        progress: True to report each step on standard error, or a function to call with it. By
            default the steps are reported only in a notebook.

    Returns:
        The line-ups or scored games, the ranking of models, and the explanation.

    Raises:
        InputError: If the log cannot be read, or the question does not suit it.
    """
    games = read_games(
        log,
        question=mentions(against, given, options, encoding),
        side_a=side_a,
        side_b=side_b,
        winner=winner,
        loser=loser,
        yes_means=yes_means,
        scores=scores,
        lower_wins=lower_wins,
        count=count,
        repeats=repeats,
        date=date,
        day_first=day_first,
        ignore=[ignore] if isinstance(ignore, str) else ignore,
        keep=[keep] if isinstance(keep, str) else keep,
        blank_means=blank_means,
        skip_bad_rows=skip_bad_rows,
        encoding=encoding,
    )
    adviser = Adviser(
        games, models=models, time_limit=time_limit, seed=seed, threads=threads, progress=progress
    )
    listed = None if options is None else games.read_options(options, encoding=encoding)
    return adviser.advise(against, options=listed, given=given, only=only, play_as=play_as, top=top)
