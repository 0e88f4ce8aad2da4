"""From answers to marks, or to the reasons why there are none."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

from manasci.classroom._homework._collecting.answer import Answer, Answers
from manasci.classroom._homework._collecting.picks import (
    BLANK,
    NO_FILE,
    NOT_SUBMITTED,
    UNOPENED,
    Unreadable,
    read_pick,
    split,
)
from manasci.classroom._homework._marking.scores import ModelScore, PickScore, Scale, score_model
from manasci.classroom._homework._setting.hand_in import missing_parts, puzzle_id
from manasci.classroom._homework._students.key import Student
from manasci.classroom._homework._students.names import are_related, loose_keys
from manasci.puzzle import PUBLISHED, World, leaderboard
from manasci.records import name_key

MARKED, NOT_MARKED, NO_ANSWER, REFERENCE = "marked", "not marked", "no answer", "reference"
UNCLEAR, MAYBE_WITHDRAWN, MAYBE_THEIRS = "ambiguous order", "may be withdrawn", "may have answered"
# These withdraw nothing, so an earlier answer stands.
_EMPTY = (BLANK, NOT_SUBMITTED, NO_FILE, UNOPENED)
_MOST_LISTED = 10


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
    fault: str = ""  # What is wrong with the answer itself, without the notes on what to do.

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


def mark_class(read: Answers, roster: Sequence[Student] | None) -> list[Mark]:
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
                marks[answer].refuse(f"duplicate: --use chose {chosen.place}", check=False)
        elif latest := _keep_the_latest(answers, marks, read.by_position):
            _flag_doubts_of_identity(marks[latest], student, answers)
            _heed_strays(latest, marks[latest], suspected[student], student.world)
    if roster is None:
        _flag_namesakes([mark for mark in marks.values() if mark.status == MARKED])
    rest = [
        _without_answer(s, suspected[s], bool(read.columns)) for s in roster or () if s not in own
    ]
    return [*marks.values(), *rest]


def original_players() -> list[Mark]:
    """The published puzzle's own leaderboard."""
    scale = Scale(PUBLISHED)
    return [
        Mark(entry.entry, REFERENCE, spells=entry.spells, pick=scale.of(entry.spells, entry.exact))
        for entry in leaderboard().itertuples()
    ]


def standing(marks: Sequence[Mark]) -> dict[Student, Mark]:
    """Each student's one result: their mark, or else the row that says why they have none."""
    rising = sorted(
        marks, key=lambda m: (m.status == MARKED, m.check, not m.reason.startswith("withdrawn"))
    )
    return {mark.student: mark for mark in rising if mark.student}


def _without_answer(student: Student, suspected: list[Answer], is_sheet: bool) -> Mark:
    if not student.has_puzzle:
        note = "They are on the roster only. Give them a puzzle with assign --add."
        return Mark(student.name, NO_ANSWER, student, reason="no puzzle", notes=[note], check=True)
    if suspected:
        reason = f"{MAYBE_THEIRS}: see {_places(suspected)}"
        return Mark(student.name, NOT_MARKED, student, reason=reason, check=True)
    return Mark(
        student.name, NO_ANSWER, student, reason="no row in the sheet" if is_sheet else "no file"
    )


def _mark(answer: Answer, scale_of: Callable[[World], Scale]) -> Mark:
    """The answer's mark, were it the student's only one."""
    student = answer.match.student
    mark = Mark(student.name if student else answer.name, MARKED, student, answer)
    mark.spells = split(answer.text)
    if student is None:
        mark.refuse(answer.match.reason, answer.match.note)
        mark.notes += [answer.fault.note] if answer.fault and answer.file else []
        return mark
    if name_key(answer.name) != name_key(student.name):
        mark.notes.append(f"Answered as {answer.name}.")
    try:
        if not student.has_puzzle:
            raise Unreadable("no puzzle", "They are on the roster, but not in the key.")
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
        mark.fault = fault.note
    return mark


def _keep_the_latest(
    answers: list[Answer], marks: dict[Answer, Mark], by_position: bool
) -> Answer | None:
    """Leave at most one of a student's answers marked, and return it."""
    if not (given := [answer for answer in answers if marks[answer].reason not in _EMPTY]):
        return None
    latest = given[0]
    for answer in given:
        latest = answer if answer.when.is_after(latest.when) else latest
    counted = marks[latest]
    different = {a for a in given if _content(a, marks[a]) != _content(latest, counted)}
    # Any answer that is not surely earlier may be the real latest, and matters if it differs.
    rivals = [answer for answer in given if not latest.when.is_after(answer.when)]
    unclear = None if different.isdisjoint(rivals) else _unclear(rivals)
    for answer in given:
        mark = marks[answer]
        if unclear and not latest.when.is_after(answer.when):
            if mark.status == MARKED:
                mark.refuse(*unclear)
        elif answer is latest:
            continue
        elif mark.status != MARKED:
            mark.check = False  # A later answer has replaced it, so there is nothing to correct.
        elif unclear:
            mark.refuse("withdrawn: there is a later answer", check=False)
        elif counted.status == MARKED:
            mark.refuse(f"duplicate: the later answer in {latest.place} is marked", check=False)
        else:
            remedy = f'pass --use "{answer.file}"' if answer.file else "remove it"
            reason = f"withdrawn: the later answer in {latest.place} cannot be read"
            mark.refuse(reason, f"Correct that answer or, to have this one marked, {remedy}.")
    if counted.status != MARKED:
        return None
    if different and by_position:
        counted.flag(
            "No column is headed as a time or an attempt, so the order of this student's answers "
            "is ambiguous. The last row was taken for the latest."
        )
    if different and any(answer.by_name_alone for answer in given):
        counted.flag(
            f"No email or id shows that {_places(given)} are from one student. If they are from "
            "namesakes, make the names differ."
        )
    for answer in (answer for answer in answers if marks[answer].reason in _EMPTY):
        marks[answer].check = False
        if not latest.when.is_after(answer.when):
            counted.flag(
                f"Another entry, {answer.place}, may be later. It was passed over: "
                f"{marks[answer].reason}."
            )
    return latest


def _content(answer: Answer, mark: Mark) -> object:
    return answer.hand_in or frozenset(mark.spells), mark.pick is None


def _places(answers: Sequence[Answer]) -> str:
    more = [f"{len(answers) - _MOST_LISTED:,} more"] * (len(answers) > _MOST_LISTED)
    return " and ".join([*(answer.place for answer in answers[:_MOST_LISTED]), *more])


def _unclear(rivals: Sequence[Answer]) -> tuple[str, str]:
    remedy = "Pass --use with the one to mark" if rivals[0].file else "Remove all but the latest"
    if any(clue[0] < clue[-1] or clue[0] > clue[-1] for a in rivals for clue in a.when.firm):
        remedy += ", or pass --dates day-first or --dates month-first"
    return f"{UNCLEAR}: cannot tell which of {_places(rivals)} is the latest", f"{remedy}."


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
    """An answer under a mistyped or doubtful name may have replaced the one that was marked."""
    spells, puzzle = set(map(name_key, world.book.names)), puzzle_id(world.scenario)

    def may_replace(stray: Answer) -> bool:
        if stray.hand_in and not stray.when.is_after(latest.when):  # As from another account.
            return stray.hand_in.puzzle == puzzle and stray.hand_in != latest.hand_in
        if stray.file:
            return stray.fault is not None and stray.fault.reason != NO_FILE
        return any(name_key(part) in name for part in split(stray.text) for name in spells)

    later = [s for s in strays if not latest.when.is_after(s.when) and may_replace(s)]
    if later and all(stray.fault and stray.fault.reason == UNOPENED for stray in later):
        mark.flag(f"{_places(later)} cannot be opened, and may be this student's later answer.")
    elif later:
        reason = f"{MAYBE_WITHDRAWN}: {_places(later)} may be this student's later answer"
        remedy = (
            "Pass --use with the one to mark." if latest.file else "Correct its name, or remove it."
        )
        mark.refuse(reason, remedy)


def _flag_namesakes(marked: list[Mark]) -> None:
    """With no roster, one student under two emails cannot be told from two students."""
    groups: dict[str, list[Mark]] = defaultdict(list)
    for mark in marked:
        groups[name_key(mark.name)].append(mark)
    for group in groups.values():
        for mark in group if len(group) > 1 else ():
            mark.flag("Another row has this name with another id or section, and is marked too.")
