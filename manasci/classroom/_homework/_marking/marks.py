"""From answers to marks, or to the reasons why there are none."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from manasci.classroom._homework._collecting.answer import Answer, Answers
from manasci.classroom._homework._collecting.picks import read_pick, split
from manasci.classroom._homework._marking.latest import heed_strays, keep_the_latest, places
from manasci.classroom._homework._marking.mark import MARKED, NO_ANSWER, NOT_MARKED, REFERENCE, Mark
from manasci.classroom._homework._marking.scores import Scale, score_model
from manasci.classroom._homework._setting.hand_in import missing_parts
from manasci.classroom._homework._students.key import Student
from manasci.classroom._homework._students.names import are_related, loose_keys
from manasci.classroom._homework.reasons import Reason, Unreadable
from manasci.puzzle import PUBLISHED, World, leaderboard
from manasci.records import name_key


def mark_class(
    read: Answers, roster: Sequence[Student] | None, *, with_players: bool
) -> list[Mark]:
    """Mark every answer, and rank the marks.

    Args:
        read: The answers.
        roster: The class, if it is known.
        with_players: Whether to list the published puzzle's original players too.

    Returns:
        The rows of grades.csv, in order.
    """
    return _best_first(_mark_all(read, roster) + (_original_players() if with_players else []))


def _mark_all(read: Answers, roster: Sequence[Student] | None) -> list[Mark]:
    """A mark for each answer, and then one for each student who has none."""
    scale_of = cache(Scale)
    marks = {answer: _mark(answer, scale_of) for answer in read.answers}
    own: dict[Student, list[Answer]] = defaultdict(list)
    suspected: dict[Student, list[Answer]] = defaultdict(list)
    for answer in read.answers:
        if answer.match.student:
            own[answer.match.student].append(answer)
        for student in answer.match.suspects:
            suspected[student].append(answer)
    for student, answers in own.items():
        if chosen := next((answer for answer in answers if answer.is_chosen), None):
            for answer in set(answers) - {chosen}:
                marks[answer].refuse(
                    Reason.DUPLICATE.doubt(f"--use chose {chosen.place}"), check=False
                )
        elif latest := keep_the_latest(answers, marks, read.by_position):
            _flag_doubts_of_identity(marks[latest], student, answers)
            heed_strays(latest, marks[latest], suspected[student], student.world)
    if roster is None:
        _flag_namesakes([mark for mark in marks.values() if mark.status == MARKED])
    rest = [
        _without_answer(s, suspected[s], not read.are_hand_ins)
        for s in roster or ()
        if s not in own
    ]
    return [*marks.values(), *rest]


def _original_players() -> list[Mark]:
    """The published puzzle's own leaderboard."""
    scale = Scale(PUBLISHED)
    return [
        Mark(entry.entry, REFERENCE, spells=entry.spells, pick=scale.of(entry.spells, entry.exact))
        for entry in leaderboard().itertuples()
    ]


def _without_answer(student: Student, suspected: list[Answer], is_sheet: bool) -> Mark:
    """The row of a student who has no answer. `suspected` holds the answers that may be theirs."""
    if not student.has_puzzle:
        mark = Mark(student.name, NO_ANSWER, student, reason=Reason.NO_PUZZLE.doubt())
        mark.flag("remedy", "They are on the roster only. Give them a puzzle with assign --add.")
        return mark
    if suspected:
        reason = Reason.MAYBE_THEIRS.doubt(f"see {places(suspected)}")
        return Mark(student.name, NOT_MARKED, student, reason=reason, check=True)
    absent = Reason.NO_ROW if is_sheet else Reason.NO_UPLOAD
    return Mark(student.name, NO_ANSWER, student, reason=absent.doubt())


def _mark(answer: Answer, scale_of: Callable[[World], Scale]) -> Mark:
    """Mark one answer as if it were its student's only one."""
    student = answer.match.student
    mark = Mark(student.name if student else answer.name, MARKED, student, answer)
    mark.spells = split(answer.text)
    if student is None:
        mark.refuse(answer.match.reason.doubt(), answer.match.note)
        if answer.fault and answer.file:
            mark.add_note("faulty_file", answer.fault.note)
        return mark
    if name_key(answer.name) != name_key(student.name):
        mark.add_note("other_name", f"Answered as {answer.name}.")
    try:
        _score(mark, answer, student, scale_of)
    except Unreadable as fault:
        mark.refuse(fault.reason.doubt(fault.detail), fault.note)
        mark.fault = fault.note
    return mark


def _score(
    mark: Mark, answer: Answer, student: Student, scale_of: Callable[[World], Scale]
) -> None:
    """Fill in a mark's spells and scores, or raise `Unreadable`."""
    if not student.has_puzzle:
        raise Unreadable(Reason.NO_PUZZLE, "They are on the roster, but not in the key.")
    if answer.fault:
        raise answer.fault
    mark.spells, from_prose = read_pick(answer.text, student.world)
    if from_prose:
        mark.flag(
            "from_prose",
            "The spells were taken from a longer text. Check that they are the pick.",
        )
    if answer.doubt:
        mark.flag(answer.doubt.kind, answer.doubt.sentence)
    mark.pick = scale_of(student.world).of(mark.spells)
    if answer.hand_in and student.task:
        mark.model = score_model(answer.hand_in, student.world, student.task, mark.pick)
        if missing := missing_parts(answer.hand_in, student.task.standard_errors):
            mark.flag("missing_parts", f"Missing, and scored 0: {', '.join(missing)}.")


def _flag_doubts_of_identity(counted: Mark, student: Student, answers: list[Answer]) -> None:
    """Flag a mark if an answer was matched to its student by an id, but has an unrelated name.

    An email or an id outranks a name, but two people may have shared an account.
    """
    for answer in answers:
        is_an_id = "@" in answer.name or any(map(str.isdigit, answer.name))
        is_respelt = bool(loose_keys(answer.name) & loose_keys(student.name))
        is_known_by_id = student.name in student.ids.values() or answer.name in student.ids.values()
        if answer.match.note:
            counted.flag("doubtful_match", answer.match.note)
        elif not (
            is_an_id or is_respelt or is_known_by_id or are_related(answer.name, student.name)
        ):
            counted.flag(
                "name_unlike_id",
                f"The email or id is this student's, but {answer.place} has another name.",
            )


def _flag_namesakes(marked: list[Mark]) -> None:
    """Flag the marks that share a name.

    With no roster, one student who used two emails cannot be told from two students.
    """
    groups: dict[str, list[Mark]] = defaultdict(list)
    for mark in marked:
        groups[name_key(mark.name)].append(mark)
    for group in groups.values():
        for mark in group if len(group) > 1 else ():
            mark.flag(
                "namesake",
                "Another row has this name with another id or section, and is marked too.",
            )


def _best_first(marks: list[Mark]) -> list[Mark]:
    """Give the marks their places, and put them in order.

    The best comes first. The unmarked answers follow, in the order in which they came, and then the
    students who have no answer.
    """
    scored = [mark for mark in marks if mark.pick]
    scored.sort(key=lambda mark: (-(mark.result or 0), name_key(mark.name)))
    results = [mark.result for mark in scored if mark.status == MARKED]
    for mark in scored:
        mark.place = 1 + results.index(mark.result) if mark.status == MARKED else None
    return [*scored, *(mark for mark in marks if not mark.pick)]
