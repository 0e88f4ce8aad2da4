"""One row of grades.csv: an answer's mark, or the reason why it has none."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from manasci._doubts import Doubt, Level
from manasci.classroom._homework._collecting.answer import Answer
from manasci.classroom._homework._marking.scores import ModelScore, PickScore
from manasci.classroom._homework._students.key import Student
from manasci.classroom._homework.reasons import Reason

MARKED, NOT_MARKED, NO_ANSWER, REFERENCE = "marked", "not marked", "no answer", "reference"


@dataclass(eq=False)
class Mark:
    """A row of grades.csv.

    Attributes:
        name: The student's name, or the name that was typed if the student is not known.
        status: `MARKED`, `NOT_MARKED`, `NO_ANSWER`, or `REFERENCE` for an original player.
        student: The student, if they are known.
        answer: The answer, if there is one.
        spells: The spells in the answer.
        pick: The score of those spells, if the answer is marked.
        model: The scores of a hand-in's other parts.
        reason: Why there is no mark. Its kind is a `Reason`.
        notes: What else the instructor should know.
        check: Whether the instructor should read the reason and the notes.
        place: The mark's rank in the class.
        fault: What is wrong with the answer itself, which the student may be shown.
    """

    name: str
    status: str
    student: Student | None = None
    answer: Answer | None = None
    spells: tuple[str, ...] = ()
    pick: PickScore | None = None
    model: ModelScore | None = None
    reason: Doubt | None = None
    notes: list[Doubt] = field(default_factory=list)
    check: bool = False
    place: int | None = None
    fault: str = ""

    @property
    def parts(self) -> dict[str, float]:
        """A marked hand-in's mark for each part, and in all. A sheet of spells has none."""
        return self.model.marks(self.pick.score) if self.model and self.pick else {}

    @property
    def result(self) -> float | None:
        """What goes in the gradebook: a hand-in's mark, or else the score of the pick."""
        return self.parts.get("mark", self.pick.score) if self.pick else None

    @property
    def reason_in_words(self) -> str:
        """The reason as grades.csv gives it."""
        return self.reason.sentence if self.reason else ""

    def has_reason(self, *kinds: Reason) -> bool:
        """Whether this row is unmarked for one of these reasons."""
        return self.reason is not None and self.reason.kind in kinds

    def add_note(self, kind: str, sentence: str) -> None:
        """Add a note that needs no action."""
        self.notes.append(Doubt(kind, sentence, level=Level.NOTE))

    def flag(self, kind: str, sentence: str) -> None:
        """Add a warning, and ask the instructor to look at this row."""
        self.notes.append(Doubt(kind, sentence))
        self.check = True

    def refuse(self, reason: Doubt, remedy: str = "", *, check: bool = True) -> None:
        """Leave this row unmarked."""
        self.status, self.reason, self.check = NOT_MARKED, reason, check
        self.pick = self.model = None
        if remedy:
            self.add_note("remedy", remedy)


def standing(marks: Sequence[Mark]) -> dict[Student, Mark]:
    """Each student's one result: their mark, or else the row that says why they have none."""
    rising = sorted(
        marks, key=lambda m: (m.status == MARKED, m.check, not m.has_reason(Reason.WITHDRAWN))
    )
    return {mark.student: mark for mark in rising if mark.student}
