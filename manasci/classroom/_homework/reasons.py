"""The reasons for which an answer gets no mark."""

from enum import StrEnum

from manasci._doubts import Doubt, Level


class Reason(StrEnum):
    """A kind of reason. Its value is how the `reason` column of grades.csv begins.

    `_marking/feedback.py` has the words in which each is explained to the student.
    """

    # It is not known whose answer this is.
    UNKNOWN_STUDENT = "unknown student"
    BLANK_NAME = "blank name"
    NAMESAKES = "several students have this name"
    NAME_AND_ID_DISAGREE = "the name and the id disagree"

    # The student has no answer.
    NO_ROW = "no row in the sheet"
    NO_UPLOAD = "no file"
    NO_PUZZLE = "no puzzle"
    MAYBE_THEIRS = "may have answered"

    # The answer is empty.
    BLANK = "blank answer"
    NOT_SUBMITTED = "begun but not submitted"
    NO_FILE = "no hand-in among the files"
    UNOPENED = "a file that cannot be opened"

    # The answer cannot be read.
    DAMAGED = "unreadable file"
    ANOTHERS = "another student's puzzle"
    UNKNOWN_PUZZLE = "unknown puzzle"
    EXTRA_CELLS = "more cells than headers"
    TOO_LONG = "answer too long"
    UNKNOWN_SPELL = "unknown spell"
    BLANK_SPELL = "blank spell"
    TOO_MANY_SPELLS = "too many spells"
    DUPLICATE_SPELL = "duplicate spell"

    # The student has another answer.
    DUPLICATE = "duplicate"
    WITHDRAWN = "withdrawn"
    MAYBE_WITHDRAWN = "may be withdrawn"
    UNCLEAR_ORDER = "ambiguous order"

    def doubt(self, detail: str = "") -> Doubt:
        """This reason as a `Doubt`. Any `detail` follows it in the sentence, after a colon."""
        return Doubt(self, f"{self.value}: {detail}" if detail else self.value, level=Level.SEVERE)


class Unreadable(Exception):
    """An answer cannot be marked.

    Args:
        reason: The kind of fault.
        note: Sentences on what is wrong, or on how to mend it.
        detail: A few words that follow the reason in grades.csv.
    """

    def __init__(self, reason: Reason, note: str = "", *, detail: str = "") -> None:
        self.reason, self.note, self.detail = reason, note, detail
