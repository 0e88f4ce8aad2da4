"""Choosing which of a student's answers counts. It is marked only if it is surely the latest.

These functions refuse or flag the marks that they are given.
"""

from collections.abc import Mapping, Sequence

from manasci._doubts import Doubt
from manasci.classroom._homework._collecting.answer import Answer
from manasci.classroom._homework._collecting.picks import split
from manasci.classroom._homework._marking.mark import MARKED, Mark
from manasci.classroom._homework._setting.hand_in import puzzle_id
from manasci.classroom._homework.reasons import Reason
from manasci.puzzle import World
from manasci.records import name_key

# An empty answer withdraws nothing, so an earlier answer stands.
_EMPTY = (Reason.BLANK, Reason.NOT_SUBMITTED, Reason.NO_FILE, Reason.UNOPENED)
_MOST_LISTED = 10


def keep_the_latest(
    answers: list[Answer], marks: Mapping[Answer, Mark], by_position: bool
) -> Answer | None:
    """Leave at most one of a student's answers marked, and return it.

    `by_position` means that only the order of a sheet's rows shows which answer is later.
    """
    empty = [answer for answer in answers if marks[answer].has_reason(*_EMPTY)]
    if not (given := [answer for answer in answers if answer not in empty]):
        return None
    latest = given[0]
    for answer in given:
        latest = answer if answer.when.is_after(latest.when) else latest
    counted = marks[latest]
    different = {a for a in given if _content(a, marks[a]) != _content(latest, counted)}
    # Any answer that is not surely earlier may be the real latest, and matters if it differs.
    rivals = [answer for answer in given if not latest.when.is_after(answer.when)]
    if not different.isdisjoint(rivals):
        _refuse_all(given, rivals, marks)
        return None
    _refuse_the_earlier(given, latest, marks)
    if counted.status != MARKED:
        return None
    if different:
        _flag_weak_evidence(counted, given, by_position)
    _pass_over(empty, latest, marks)
    return latest


def _content(answer: Answer, mark: Mark) -> object:
    """What two answers share if it makes no difference which of them is marked."""
    return answer.hand_in or frozenset(mark.spells), mark.pick is None


def _refuse_all(given: list[Answer], rivals: list[Answer], marks: Mapping[Answer, Mark]) -> None:
    """Mark none of a student's answers, because any of the `rivals` may be the latest."""
    reason, remedy = _unclear_order(rivals)
    for answer in given:
        mark = marks[answer]
        if answer in rivals:
            if mark.status == MARKED:
                mark.refuse(reason, remedy)
        elif mark.status == MARKED:
            mark.refuse(Reason.WITHDRAWN.doubt("there is a later answer"), check=False)
        else:
            mark.check = False  # A later answer has replaced it, so there is nothing to correct.


def _unclear_order(rivals: Sequence[Answer]) -> tuple[Doubt, str]:
    remedy = "Pass --use with the one to mark" if rivals[0].file else "Remove all but the latest"
    if any(clue[0] < clue[-1] or clue[0] > clue[-1] for a in rivals for clue in a.when.firm):
        remedy += ", or pass --dates day-first or --dates month-first"
    detail = f"cannot tell which of {places(rivals)} is the latest"
    return Reason.UNCLEAR_ORDER.doubt(detail), f"{remedy}."


def _refuse_the_earlier(given: list[Answer], latest: Answer, marks: Mapping[Answer, Mark]) -> None:
    """Leave every answer but the latest unmarked, even if the latest cannot be read."""
    for answer in (answer for answer in given if answer is not latest):
        mark = marks[answer]
        if mark.status != MARKED:
            mark.check = False  # A later answer has replaced it, so there is nothing to correct.
        elif marks[latest].status == MARKED:
            reason = Reason.DUPLICATE.doubt(f"the later answer in {latest.place} is marked")
            mark.refuse(reason, check=False)
        else:
            remedy = f'pass --use "{answer.file}"' if answer.file else "remove it"
            reason = Reason.WITHDRAWN.doubt(f"the later answer in {latest.place} cannot be read")
            mark.refuse(reason, f"Correct that answer or, to have this one marked, {remedy}.")


def _flag_weak_evidence(counted: Mark, given: list[Answer], by_position: bool) -> None:
    """Flag a mark that replaced a different answer, if their order or their owner was guessed."""
    if by_position:
        counted.flag(
            "order_by_position",
            "No column is headed as a time or an attempt, so the order of this student's answers "
            "is ambiguous. The last row was taken for the latest.",
        )
    if any(answer.by_name_alone for answer in given):
        counted.flag(
            "matched_by_name_alone",
            f"No email or id shows that {places(given)} are from one student. If they are from "
            "namesakes, make the names differ.",
        )


def _pass_over(empty: list[Answer], latest: Answer, marks: Mapping[Answer, Mark]) -> None:
    """Stop asking about a student's empty answers. Flag their mark if one of those may be later."""
    for answer in empty:
        marks[answer].check = False
        if not latest.when.is_after(answer.when):
            marks[latest].flag(
                "later_empty_answer",
                f"Another entry, {answer.place}, may be later. It was passed over: "
                f"{marks[answer].reason_in_words}.",
            )


def heed_strays(latest: Answer, mark: Mark, strays: list[Answer], world: World) -> None:
    """Refuse or flag a student's mark if a stray answer may have replaced the `latest` one.

    A stray is an answer that may be this student's, but has a mistyped or doubtful name.
    """
    spells, puzzle = set(map(name_key, world.book.names)), puzzle_id(world.scenario)

    def may_replace(stray: Answer) -> bool:
        if stray.hand_in and not stray.when.is_after(latest.when):  # As from another account.
            return stray.hand_in.puzzle == puzzle and stray.hand_in != latest.hand_in
        if stray.file:
            return stray.fault is not None and stray.fault.reason != Reason.NO_FILE
        return any(name_key(part) in name for part in split(stray.text) for name in spells)

    later = [s for s in strays if not latest.when.is_after(s.when) and may_replace(s)]
    if later and all(stray.fault and stray.fault.reason == Reason.UNOPENED for stray in later):
        mark.flag(
            "later_unopened_file",
            f"{places(later)} cannot be opened, and may be this student's later answer.",
        )
    elif later:
        reason = Reason.MAYBE_WITHDRAWN.doubt(f"{places(later)} may be this student's later answer")
        remedy = (
            "Pass --use with the one to mark." if latest.file else "Correct its name, or remove it."
        )
        mark.refuse(reason, remedy)


def places(answers: Sequence[Answer]) -> str:
    """Where the instructor will find these answers, as in `row 2 and row 5`."""
    more = [f"{len(answers) - _MOST_LISTED:,} more"] * (len(answers) > _MOST_LISTED)
    return " and ".join([*(answer.place for answer in answers[:_MOST_LISTED]), *more])
