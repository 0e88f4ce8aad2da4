"""The whole chain, from a log and a scenario to a recommendation.

The numbered steps are those of docs/methods.md. Each takes named values and gives the next one.
"""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from manasci._progress import Progress, reporter
from manasci.analysis._lab.hypothesis import Hypothesis, all_hypotheses, hypothesis_list
from manasci.analysis._log.scenario import Today
from manasci.analysis._solve.doubts import find_doubts
from manasci.analysis._solve.forecast import forecast_today
from manasci.analysis._solve.given import read_given
from manasci.analysis._solve.listed import check_mechanism, rank_mechanisms
from manasci.analysis._solve.second_opinion import second_opinion
from manasci.analysis._solve.solution import Solution
from manasci.analysis._solve.spellbook import read_spells
from manasci.analysis._solve.total import require_room_for
from manasci.analysis._solve.unlisted import find_formulas, settle_curves
from manasci.duel import caching
from manasci.records import Repeats


def solve(
    duels: pd.DataFrame | str | Path,
    scenario: Today,
    *,
    hypotheses: Iterable[Hypothesis] | Hypothesis | None = None,
    curves: bool = False,
    skip_bad_rows: bool = False,
    repeats: Repeats = None,
    encoding: str | None = None,
    progress: Progress = None,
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
        progress: Whether to report on standard error, or a function that takes each message. By
            default it reports only in a notebook.

    Returns:
        The `Solution`. Print it for the answer and its evidence.

    Raises:
        InputError: For slips of typing, or rows that look like copies. It names the rows, by
            the spreadsheet's row numbers or by the DataFrame's index. Also for a log of fewer
            than six different days, or a scenario with more mana than the log's total.
    """
    say = reporter(progress)
    candidates = all_hypotheses() + ([] if hypotheses is None else hypothesis_list(hypotheses))

    # 1. Read the log and the scenario.
    given = read_given(duels, scenario, skip_bad_rows, repeats, encoding)

    # The matrices are too small for the libraries' own threads, which would only spin against ours.
    with threadpool_limits(1), caching():
        # 2. Spells: find each one's kind and elements.
        say(f"Finding the spells in {len(given.log):,} duels")
        spells = read_spells(given.log)
        require_room_for(given.today, spells)

        # 3. Mechanism: rank the listed rules.
        ranked = rank_mechanisms(spells, candidates, say)

        # 4. Tests: does the preferred mechanism fit?
        listed = check_mechanism(ranked)

        unlisted = None
        if curves or not listed.diagnosis.fits:
            # 5. Curves: let the log draw the rules.
            say("Fitting the rules as curves, and checking the spells under them")
            splines = settle_curves(spells.evidence, ranked.book)

            # 6. Formulas: test the curves, and look for a formula for each.
            say("Testing the curves, and looking for formulas that tie with them")
            unlisted = find_formulas(splines, listed)

        # 7. Forecast: rate every loadout, under the curves or the listed rules.
        answer = forecast_today(given, listed, unlisted, say)

        # 8. Second opinion, if nothing fits.
        opinion = second_opinion(given, spells.evidence, answer, say)

        # 9. Doubts.
        doubts = find_doubts(given, answer)

    return Solution._of(given, listed, unlisted, answer, opinion, doubts)
