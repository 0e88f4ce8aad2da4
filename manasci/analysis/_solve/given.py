"""Step 1: read the log and the scenario, and refuse what cannot be answered."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pandas as pd

from manasci._doubts import Doubt
from manasci._errors import AmbiguousInputError, InputError
from manasci._files import user_path
from manasci.analysis._log.bad_rows import each_duel_once, find_bad_rows
from manasci.analysis._log.checks import spell_names, usable_log
from manasci.analysis._log.days import duels_by_day, require_enough_days
from manasci.analysis._log.hidden import recorded_elements
from manasci.analysis._log.scenario import Today, as_scenario, in_the_logs_words
from manasci.analysis._tuning import FEWEST_DUELS
from manasci.records import Repeats, Scenario, read_duels, tidy_duels


@dataclass(frozen=True, eq=False)
class Given:
    """What `solve` was given, once it has been checked.

    Attributes:
        log: The duels, in the columns of duels.csv, without copies or mistyped rows.
        today: The scenario, in the log's own names.
        days: How many duels each day counts for, as `duels_by_day` gives it.
        skipped_rows: How many rows were left out.
        doubts: Why rows were left out.
        files: The files that were read, which a report must never replace.
    """

    log: pd.DataFrame
    today: Scenario
    days: pd.Series
    skipped_rows: int
    doubts: tuple[Doubt, ...]
    files: tuple[Path, ...]


def read_given(
    duels: pd.DataFrame | str | Path,
    scenario: Today,
    skip_bad_rows: bool,
    repeats: Repeats,
    encoding: str | None,
) -> Given:
    """Read and check the arguments of `solve` that have these names."""
    today = as_scenario(scenario)
    log, skipped, doubts = _sound_log(duels, skip_bad_rows, repeats, encoding)
    today = in_the_logs_words(today, recorded_elements(log), spell_names(log))
    days = duels_by_day(log)
    require_enough_days(days)
    files = tuple(
        user_path(f).absolute() for f in (duels, scenario) if isinstance(f, str | PathLike)
    )
    return Given(log, today, days, skipped, tuple(doubts), files)


def _sound_log(
    duels: pd.DataFrame | str | Path, skip_bad_rows: bool, repeats: Repeats, encoding: str | None
) -> tuple[pd.DataFrame, int, list[Doubt]]:
    """The log, how many rows were left out of it, and the reasons for leaving them out."""
    if isinstance(duels, str | PathLike):
        log = read_duels(duels, skip_bad_rows=skip_bad_rows, row_numbers=True, encoding=encoding)
    elif isinstance(duels, pd.DataFrame):
        log = tidy_duels(duels, skip_bad_rows=skip_bad_rows)
    else:
        raise InputError(f"The log must be a DataFrame or a path, not {type(duels).__name__}.")
    log = usable_log(log)
    recorded_elements(log)  # Another kind of log is told so, not that its rows are odd.
    readable, rows = len(log), len(log) + log.attrs.get("skipped_rows", 0)
    source = "The log" if isinstance(duels, pd.DataFrame) else str(duels)
    log, copies = each_duel_once(log, repeats or ("once" if skip_bad_rows else None), source)
    bad = find_bad_rows(log)
    findings, sound = " ".join(bad.findings), int((~bad.mask).sum())
    if sound < FEWEST_DUELS:
        raise InputError(
            f"{findings or copies} The other {sound} duels are too few: it takes "
            f"{FEWEST_DUELS} to start."
        )
    if findings and not skip_bad_rows:
        raise AmbiguousInputError(
            f"{findings} Correct the log, or leave such rows out (in Python, skip_bad_rows=True).",
            {"they should be left out": ["--skip-bad-rows"]},
        )
    doubts = [Doubt("copies", copies, {"rows": readable - len(log)})] if copies else []
    doubts += [Doubt("bad_rows", f"{finding} Such rows were left out.") for finding in bad.findings]
    return usable_log(log[~bad.mask]), rows - sound, doubts
