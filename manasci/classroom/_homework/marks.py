"""From answers to marks, or to the reasons why there are none."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

from manasci.classroom._homework.answer import Answer, Answers
from manasci.classroom._homework.hand_in import missing_parts
from manasci.classroom._homework.key import Student
from manasci.classroom._homework.names import are_related, loose_keys
from manasci.classroom._homework.picks import (
    BLANK,
    NO_FILE,
    NOT_SUBMITTED,
    Unreadable,
    read_pick,
    split,
)
from manasci.classroom._homework.register import Register
from manasci.classroom._homework.scores import ModelScore, PickScore, Scale, score_model
from manasci.puzzle import PUBLISHED, World, leaderboard
from manasci.records import name_key

MARKED, NOT_MARKED, NO_ANSWER, REFERENCE = "marked", "not marked", "no answer", "reference"
# These withdraw nothing, so an earlier answer stands.
_EMPTY = (BLANK, NOT_SUBMITTED, NO_FILE)


@dataclass(eq=False)
class Mark:
    """A row of grades.csv. `check` means that the instructor should read its reason or notes."""

    name: str
    status: str
    student: Student | None = None
    answer: Answer | None = None
    spells: tuple[str, ...] = ()
    pick: PickScore | None = None
    model: ModelScore | None = None
    reason: str = ""
    notes: list[str] = field(default_factory=list)
    check: bool = False
    place: int | None = None

    @property
    def parts(self) -> dict[str, float]:
        """A marked hand-in's mark for each part, and in all. A sheet of spells has none."""
        return self.model.marks(self.pick.score) if self.model and self.pick else {}

    @property
    def result(self) -> float | None:
        """What goes in the gradebook: a hand-in's mark, or else the score of the pick."""
        return self.parts.get("mark", self.pick.score) if self.pick else None

    def flag(self, note: str) -> None:
        """Ask the instructor to look at this row."""
        self.notes.append(note)
        self.check = True

    def refuse(self, reason: str, note: str = "", *, check: bool = True) -> None:
        """Leave this row unmarked."""
        self.status, self.reason, self.check = NOT_MARKED, reason, check
        self.pick = self.model = None
        self.notes += [note] if note else []


def mark_class(read: Answers, register: Register | None) -> list[Mark]:
    """A mark for each answer, then for each absent student or, with no key, the first players."""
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
        if latest := _keep_the_latest(answers, marks, read.by_position):
            _flag_doubts_of_identity(marks[latest], student, answers)
            _heed_strays(latest, marks[latest], suspected.get(student, []), student.world)
    if register is None:
        _flag_namesakes([mark for mark in marks.values() if mark.status == MARKED])
        return [*marks.values(), *_original_players(scale_of(PUBLISHED))]
    absent = [s for s in register.students if s not in own and s not in suspected]
    reason = "no row in the sheet" if read.columns else "no file"
    return [*marks.values(), *(Mark(s.name, NO_ANSWER, s, reason=reason) for s in absent)]


def standing(marks: Sequence[Mark], students: Sequence[Student]) -> dict[Student, Mark]:
    """Each student's one result: marked, no answer, or not marked until something is corrected."""
    settled = {mark.student: mark for mark in marks if mark.status in (MARKED, NO_ANSWER)}
    return {s: settled.get(s) or Mark(s.name, NOT_MARKED, s) for s in students}


def _mark(answer: Answer, scale_of: Callable[[World], Scale]) -> Mark:
    """The answer's mark, were it the student's only one."""
    student = answer.match.student
    mark = Mark(student.name if student else answer.name, MARKED, student, answer)
    mark.spells = split(answer.text)
    if student is None:
        mark.refuse(answer.match.reason, answer.match.note)
        if answer.fault and answer.file:
            mark.notes.append(answer.fault.note)
        return mark
    if name_key(answer.name) != name_key(student.name):
        mark.notes.append(f"Answered as {answer.name}.")
    try:
        if answer.fault:
            raise answer.fault
        mark.spells, from_prose = read_pick(answer.text, student.world)
        if from_prose:
            mark.flag("The spells were taken from a longer text. Check that they are the pick.")
        if answer.doubt:
            mark.flag(answer.doubt)
        mark.pick = scale_of(student.world).of(mark.spells)
        if answer.hand_in and student.task:
            mark.model = score_model(answer.hand_in, student.world, student.task, mark.pick)
            if missing := missing_parts(answer.hand_in, student.task.standard_errors):
                mark.flag(f"Missing, and scored 0: {', '.join(missing)}.")
    except Unreadable as fault:
        mark.refuse(fault.reason, fault.note)
    return mark


def _keep_the_latest(
    answers: list[Answer], marks: dict[Answer, Mark], by_position: bool
) -> Answer | None:
    """Leave at most one of a student's answers marked, and return it."""
    empty = [answer for answer in answers if marks[answer].reason in _EMPTY]
    given = [answer for answer in answers if marks[answer].reason not in _EMPTY]
    if not given:
        return None
    latest = given[0]
    for answer in given:
        latest = answer if answer.when.is_after(latest.when) else latest
    # Any answer that is not surely earlier may be the real latest, and matters if it differs.
    rivals = [a for a in given if a is latest or not latest.when.is_after(a.when)]
    is_unclear = any(_content(a, marks[a]) != _content(latest, marks[latest]) for a in rivals)
    differs = any(_content(a, marks[a]) != _content(latest, marks[latest]) for a in given)
    counted = marks[latest]
    is_readable = counted.status == MARKED

    for answer in given:
        mark = marks[answer]
        if is_unclear and answer in rivals and mark.status == MARKED:
            mark.refuse(*_unclear(rivals))
        elif answer is latest or (is_unclear and answer in rivals):
            continue
        elif mark.status != MARKED:
            mark.check = False  # A later answer has replaced it, so there is nothing to correct.
        elif is_unclear:
            mark.refuse("withdrawn: there is a later answer", check=False)
        elif is_readable:
            mark.refuse(f"duplicate: the later answer in {latest.place} is marked", check=False)
        else:
            reason = f"withdrawn: the later answer in {latest.place} cannot be read"
            mark.refuse(reason, "Correct that answer, or remove it to have this one marked.")
    if counted.status != MARKED:
        return None
    if by_position and differs:
        counted.flag(
            "The sheet has no times or attempt numbers, so the order of this student's answers "
            "is ambiguous. The last row was taken for the latest."
        )
    for answer in empty:
        marks[answer].check = False
        if not latest.when.is_after(answer.when):
            counted.flag(f"A later entry, {answer.place}, was passed over: {marks[answer].reason}.")
    return latest


def _content(answer: Answer, mark: Mark) -> object:
    return answer.hand_in or frozenset(mark.spells), mark.pick is None


def _unclear(rivals: Sequence[Answer]) -> tuple[str, str]:
    places = " and ".join(answer.place for answer in rivals[:5])
    has_two_readings = any(len(set(clue)) > 1 for a in rivals for clue in a.when.firm)
    remedy = "Remove all but the latest."
    if has_two_readings:
        remedy = "Pass --dates day-first or --dates month-first, or remove all but the latest."
    return f"ambiguous order: cannot tell which of {places} is the latest", remedy


def _flag_doubts_of_identity(counted: Mark, student: Student, answers: list[Answer]) -> None:
    """An email or an id outranks a name, but two people may have shared an account."""
    for answer in answers:
        is_an_id = "@" in answer.name or any(map(str.isdigit, answer.name))
        is_respelt = bool(loose_keys(answer.name) & loose_keys(student.name))
        is_known_by_id = student.name in student.ids.values() or answer.name in student.ids.values()
        if answer.match.note:
            counted.flag(answer.match.note)
        elif not (
            is_an_id or is_respelt or is_known_by_id or are_related(answer.name, student.name)
        ):
            counted.flag(f"The email or id is this student's, but {answer.place} has another name.")


def _heed_strays(latest: Answer, mark: Mark, strays: list[Answer], world: World) -> None:
    """An answer under a mistyped name may have replaced the one that was marked."""
    for stray in strays:
        if latest.when.is_after(stray.when):
            continue
        spells = {name_key(name) for name in world.book.names}
        is_this_puzzle = any(name_key(p) in name for p in split(stray.text) for name in spells)
        if is_this_puzzle or (stray.file and not stray.hand_in):
            reason = f"may be withdrawn: {stray.place} may be this student's later answer"
            mark.refuse(reason, "Correct its name, or remove it.")
            return


def _flag_namesakes(marked: list[Mark]) -> None:
    """With no roster, one student under two emails cannot be told from two students."""
    groups: dict[str, list[Mark]] = defaultdict(list)
    for mark in marked:
        groups[name_key(mark.name)].append(mark)
    for group in groups.values():
        for mark in group if len(group) > 1 else ():
            mark.flag("Another row has this name with another email or id, and is marked too.")


def _original_players(scale: Scale) -> list[Mark]:
    return [
        Mark(entry.entry, REFERENCE, spells=entry.spells, pick=scale.of(entry.spells, entry.exact))
        for entry in leaderboard().itertuples()
    ]
