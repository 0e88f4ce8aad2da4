"""Step 9: every warning that `solve` gives.

To add one, write a function like these, list it in `_CHECKS`, and test it in
tests/analysis/test_solve_limits.py. The printed answer, the JSON and the page all show it.
A doubt at `Level.SEVERE` is shown before the answer, and any other after it.
"""

from collections.abc import Iterator

from manasci._doubts import Doubt, Level
from manasci.analysis._lab.diagnosis import uses_hidden
from manasci.analysis._log.bad_rows import named_rows
from manasci.analysis._log.days import days_in_words, effective_days
from manasci.analysis._log.hidden import HIDDEN
from manasci.analysis._solve.forecast import TodaysAnswer
from manasci.analysis._solve.given import Given
from manasci.analysis._solve.today import unlike_the_log
from manasci.analysis._solve.total import sums_over_the_total
from manasci.analysis._solve.unsettled import unsettled
from manasci.analysis._tuning import ENOUGH_DAYS, MOST_OVER_THE_TOTAL


def find_doubts(given: Given, answer: TodaysAnswer) -> tuple[Doubt, ...]:
    """Run every check. The severe doubts come first, and the others keep their order."""
    found = [doubt for check in _CHECKS for doubt in check(given, answer)]
    return tuple(sorted(found, key=lambda doubt: doubt.level is not Level.SEVERE))


def _few_days(given: Given, answer: TodaysAnswer) -> Iterator[Doubt]:
    if (days := effective_days(given.days)) < ENOUGH_DAYS:
        sentence = (
            f"{days_in_words(given.days)}, so it shows only roughly what the mana does. The "
            "intervals are wider for that. More days would help more than more duels on the same "
            "days."
        )
        yield Doubt("few_days", sentence, {"days": days}, Level.SEVERE)


def _far_outside(given: Given, answer: TodaysAnswer) -> Iterator[Doubt]:
    if ways := unlike_the_log(given.today, given.log, has_hidden=uses_hidden(answer.book, HIDDEN)):
        sentence = (
            f"Today's mana is far outside the log. {' '.join(ways)} Check that the scenario is in "
            "the log's units, and not in percentages."
        )
        yield Doubt("far_outside", sentence, {"ways": ways}, Level.SEVERE)


def _nothing_fits(given: Given, answer: TodaysAnswer) -> Iterator[Doubt]:
    if not answer.diagnosis.fits:
        sentence = (
            f"No candidate fits, not even the best, and nor do curves. {answer.diagnosis} Treat "
            "the answer as a guess, and its intervals as too narrow."
        )
        yield Doubt("nothing_fits", sentence, {"p_values": answer.diagnosis.alarms}, Level.SEVERE)


def _rows_left_out(given: Given, answer: TodaysAnswer) -> Iterator[Doubt]:
    yield from given.doubts


def _rows_over_the_total(given: Given, answer: TodaysAnswer) -> Iterator[Doubt]:
    """Finds slips of typing that were too small to stand out before the total was known."""
    if not (answer.diagnosis.fits and uses_hidden(answer.book, HIDDEN)):
        return
    over, total = sums_over_the_total(given.log, answer.fit), answer.fit.estimates["total"]
    if over.empty:
        return
    rows = named_rows([f"row {row} has {value:g}" for row, value in over[:20].items()], len(over))
    cause = "Check them for slips."
    if len(over) > MOST_OVER_THE_TOTAL * len(given.log):
        cause = "The total may not be constant."
    sentence = f"The recorded mana exceeds the total of {total:.0f}: {rows}. {cause}"
    yield Doubt("over_the_total", sentence, {"total": total, "rows": len(over)})


def _about_the_fit(given: Given, answer: TodaysAnswer) -> Iterator[Doubt]:
    # The total plays no part if no spell uses the hidden element.
    yield from answer.fit._doubts_except(None if uses_hidden(answer.book, HIDDEN) else "total")


def _unsettled(given: Given, answer: TodaysAnswer) -> Iterator[Doubt]:
    if matters := unsettled(answer):
        sentence = f"{len(given.log):,} duels could not settle: {'; '.join(matters)}."
        yield Doubt("unsettled", sentence, {"matters": matters})


_CHECKS = (
    _few_days,
    _far_outside,
    _nothing_fits,
    _rows_left_out,
    _rows_over_the_total,
    _about_the_fit,
    _unsettled,
)
