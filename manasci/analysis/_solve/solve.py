"""The whole chain, from a log and a scenario to a recommendation."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from manasci._errors import AmbiguousInputError, InputError
from manasci._progress import Progress, reporter
from manasci.analysis._curves.bends import Bends, listed_bends
from manasci.analysis._lab.diagnosis import uses_hidden
from manasci.analysis._lab.evidence import Evidence
from manasci.analysis._lab.fitting import HypothesisFit
from manasci.analysis._lab.forecast import forecast, todays_duels
from manasci.analysis._lab.hypothesis import Hypothesis, all_hypotheses, hypothesis_list
from manasci.analysis._lab.lab import Lab
from manasci.analysis._log.bad_rows import each_duel_once, find_bad_rows, named_rows
from manasci.analysis._log.checks import FEWEST_DUELS as FEWEST_TO_START
from manasci.analysis._log.checks import spell_names, usable_log
from manasci.analysis._log.hidden import HIDDEN, recorded_elements
from manasci.analysis._log.scenario import Today, as_scenario, in_the_logs_words
from manasci.analysis._solve.days import duels_by_day, few_days, require_enough_days
from manasci.analysis._solve.second_opinion import FEWEST_DUELS, second_opinion
from manasci.analysis._solve.solution import Solution
from manasci.analysis._solve.spellbook import Reading, local_search, read_spells
from manasci.analysis._solve.today import unlike_the_log
from manasci.analysis._solve.unlisted import under_curves
from manasci.analysis._solve.unsettled import doubts
from manasci.analysis._solve.weights import plausible_parameters, weigh
from manasci.analysis._solve.widening import taking_in, widened_chances, widened_parameters
from manasci.duel import caching
from manasci.inference import Diagnosis
from manasci.records import Repeats, Scenario, read_duels, tidy_duels

_MAX_PASSES = 3
_MOST_EXCEEDING = 0.02  # If more rows than this exceed the total, they are no slips.


def solve(
    duels: pd.DataFrame | str | Path,
    scenario: Today,
    *,
    hypotheses: Iterable[Hypothesis] | Hypothesis | None = None,
    curves: bool = False,
    skip_bad_rows: bool = False,
    repeats: Repeats = None,
    encoding: str | None = None,
    progress: Progress = False,
) -> Solution:
    """Find the hidden element, the spells and the mechanism, and pick today's three spells.

    >>> from manasci import generate
    >>> from manasci.puzzle import PUBLISHED
    >>> solution = solve(generate(duels=3000), PUBLISHED.scenario)
    >>> solution.book.opposite("hidden"), "Flying Fireball" in solution.recommendation
    ('light', True)

    Args:
        duels: The log, or the path of its file.
        scenario: Today's recorded mana and the rival's spells: a `Scenario`, a dict with the keys
            "mana" and "rival", or the path of a scenario.json.
        hypotheses: Your own, to be ranked with the built-in ones.
        curves: Whether to fit the rules as curves even if a listed mechanism fits.
        skip_bad_rows: Whether to leave out rows that cannot be read, look mistyped, or look like
            copies, and say so. Otherwise such a log is refused.
        repeats: "once" if rows that repeat a duel are copies, or "separate" if every row is a duel
            of its own. It is needed only if the log looks copied and its ids do not settle that.
        encoding: The file's encoding, if it cannot be told from its bytes.
        progress: Whether to report on standard error, or a function that takes each message.

    Returns:
        The `Solution`. Print it for the answer and its evidence.

    Raises:
        InputError: For slips of typing, or rows that look like copies. It names the rows, by
            the spreadsheet's row numbers or by the DataFrame's index. Also for a log of fewer
            than six different days, or a scenario with more mana than the log's total.
    """
    say, today = reporter(progress), as_scenario(scenario)
    candidates = all_hypotheses()
    if hypotheses is not None:
        candidates += hypothesis_list(hypotheses)
    log, skipped, notes = _read(duels, skip_bad_rows, repeats, encoding)
    today = in_the_logs_words(today, recorded_elements(log), spell_names(log))

    # The matrices are too small for the libraries' own threads, which would only spin against ours.
    with threadpool_limits(1), caching():
        solution = _solve(log, today, candidates, curves, say)
    files = tuple(
        Path(f).expanduser().absolute() for f in (duels, scenario) if isinstance(f, str | PathLike)
    )
    notes += solution.row_notes
    return replace(solution, row_notes=tuple(notes), skipped_rows=skipped, _inputs=files)


def _solve(
    log: pd.DataFrame,
    today: Scenario,
    candidates: list[Hypothesis],
    curves: bool,
    say: Callable[[str], None],
) -> Solution:
    days = duels_by_day(log)
    require_enough_days(days)
    say(f"Finding the spells in {len(log):,} duels")
    evidence, readings = read_spells(log)
    _require_room_for(today, readings[0], evidence)
    found = _from_the_list(evidence, int(days.sum()), readings, today, candidates, say)
    if curves or not found.diagnosis.fits:
        found = under_curves(found, evidence, int(days.sum()), say)
    found = replace(found, days=len(days), _few_days=few_days(days))
    if far := unlike_the_log(today, log, has_hidden=uses_hidden(found.book, HIDDEN)):
        found = replace(found, far_outside=far, loadouts=found.loadouts.assign(low=0.0, high=1.0))
    if not found.diagnosis.fits and len(log) >= FEWEST_DUELS:
        say("No candidate fits, so asking the set network and the black boxes too")
        opinion = second_opinion(log, evidence, found.fit, found.book, today)
        return replace(found, second_opinion=opinion)
    if found.diagnosis.fits and uses_hidden(found.book, HIDDEN):
        return replace(found, row_notes=tuple(_rows_over_the_total(log, found.fit)))
    return found


def _from_the_list(
    evidence: Evidence,
    counted: int,
    readings: list[Reading],
    today: Scenario,
    candidates: list[Hypothesis],
    say: Callable[[str], None],
) -> Solution:
    lab, mechanisms, weights, nearby = _find_mechanism(evidence, readings[0], candidates, say)
    book, fit = lab.book, lab._fit(mechanisms.loc[mechanisms["preferred"], "hypothesis"].item())

    say("Playing out today's duel")
    models = weigh(lab, mechanisms, weights, fit, nearby, readings)
    parameters = widened_parameters(plausible_parameters(fit, models), counted)

    def look_for_misfit() -> tuple[Diagnosis, Bends | None]:
        with threadpool_limits(1, "openmp"):  # The forecast has the other core.
            # A user's own rule cannot be restated as a curve.
            bends = None if fit.hypothesis._is_custom else listed_bends(fit, book, evidence)
            return lab._describe(mechanisms), bends

    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(copy_context().run, look_for_misfit)
        loadouts = forecast(models.fits, models.weights, book, HIDDEN, today)
        diagnosis, bends = pending.result()
    loadouts = widened_chances(loadouts, counted)
    if bends:
        diagnosis = bends.added_to(diagnosis)
        duels = todays_duels(loadouts["spells"].tolist(), book, HIDDEN, today)
        loadouts = taking_in(loadouts, *bends.effect_on(duels))
    unsettled = doubts(book, models.rival_books, fit, models.tied, loadouts)
    found = len(evidence), today, book, fit, mechanisms, diagnosis, loadouts, unsettled
    return Solution(*found, _intervals=parameters)


def _read(
    duels: pd.DataFrame | str | Path, skip_bad_rows: bool, repeats: Repeats, encoding: str | None
) -> tuple[pd.DataFrame, int, list[str]]:
    """The log, how many rows were left out of it, and what there is to say of its rows."""
    if isinstance(duels, str | PathLike):
        log = read_duels(duels, skip_bad_rows=skip_bad_rows, row_numbers=True, encoding=encoding)
    elif isinstance(duels, pd.DataFrame):
        log = tidy_duels(duels, skip_bad_rows=skip_bad_rows)
    else:
        raise InputError(f"The log must be a DataFrame or a path, not {type(duels).__name__}.")
    log = usable_log(log)
    recorded_elements(log)  # Another kind of log is told so, not that its rows are odd.
    rows = len(log) + log.attrs.get("skipped_rows", 0)
    source = "The log" if isinstance(duels, pd.DataFrame) else str(duels)
    log, copies = each_duel_once(log, repeats or ("once" if skip_bad_rows else None), source)
    bad = find_bad_rows(log)
    findings, sound = " ".join(bad.findings), int((~bad.mask).sum())
    if sound < FEWEST_TO_START:
        raise InputError(
            f"{findings or copies} The other {sound} duels are too few: it takes "
            f"{FEWEST_TO_START} to start."
        )
    if findings and not skip_bad_rows:
        raise AmbiguousInputError(
            f"{findings} Correct the log, or leave such rows out (in Python, skip_bad_rows=True).",
            {"they should be left out": ["--skip-bad-rows"]},
        )
    notes = [f"{finding} Such rows were left out." for finding in bad.findings]
    return usable_log(log[~bad.mask]), rows - sound, [*filter(None, [copies]), *notes]


def _find_mechanism(
    evidence: Evidence, first: Reading, candidates: list[Hypothesis], say: Callable[[str], None]
) -> tuple[Lab, pd.DataFrame, pd.Series, list[Reading]]:
    """The spells were found under a working mechanism, so they are checked under the best one."""
    book, parts = first.book, evidence.parts
    for passes_left in reversed(range(_MAX_PASSES)):
        lab = Lab._of(evidence, book)
        lab._rough[first.fit.hypothesis] = first.fit
        mechanisms, weights = lab._rank(candidates, True, say)
        fit = lab._fit(mechanisms.loc[mechanisms["preferred"], "hypothesis"].item())
        say("Checking the spells under that mechanism")
        nearby = local_search(Reading(book, fit), parts)
        if nearby[0].fit.log_likelihood < fit.log_likelihood + 1 or not passes_left:
            break
        book = nearby[0].book
    return lab, mechanisms, weights, nearby


def _require_room_for(today: Scenario, reading: Reading, evidence: Evidence) -> None:
    if not uses_hidden(reading.book, HIDDEN):
        return
    recorded = sum(today.mana.values())
    seen = np.quantile(evidence.rows.recorded_sums, 1 - _MOST_EXCEEDING / 4)
    most = max(_highest_total(reading.fit), seen)
    if recorded > most + 1:
        raise InputError(
            f"The scenario does not match the log: its mana adds up to {recorded:g}, and the "
            f"log's total, with the hidden element, is at most {most:.0f}."
        )


def _rows_over_the_total(log: pd.DataFrame, fit: HypothesisFit) -> list[str]:
    """Slips too small to stand out before the total was known."""
    sums = log[recorded_elements(log)].sum(axis=1)
    over = sums[sums > _highest_total(fit) + 1]
    if over.empty:
        return []
    rows = named_rows([f"row {row} has {value:g}" for row, value in over[:20].items()], len(over))
    cause = "Check them for slips."
    if len(over) > _MOST_EXCEEDING * len(log):
        cause = "The total may not be constant."
    return [f"The recorded mana exceeds the total of {fit.estimates['total']:.0f}: {rows}. {cause}"]


def _highest_total(fit: HypothesisFit) -> float:
    if "total" not in fit.hypothesis._free:
        return fit.estimates["total"]
    return fit.intervals(0.999).loc["total", "high"]
