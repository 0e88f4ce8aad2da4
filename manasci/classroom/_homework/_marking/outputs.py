"""The files that `grade` makes, and writing them in place of an earlier run's."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from manasci._files import refuse_existing, refuse_inputs, write_files
from manasci.classroom._homework._collecting.answer import Answers
from manasci.classroom._homework._marking.feedback import feedback_page
from manasci.classroom._homework._marking.gradebook import MarkColumn, gradebook
from manasci.classroom._homework._marking.leaderboard import class_page, public_names
from manasci.classroom._homework._marking.leftovers import (
    FEEDBACK,
    GRADEBOOK,
    GRADES,
    LEADERBOARD,
    PASSED_OVER,
    PASSED_OVER_COLUMNS,
    leftovers,
)
from manasci.classroom._homework._marking.mark import Mark, standing
from manasci.classroom._homework._marking.table import grades_table
from manasci.classroom._homework._students.cohort import Cohort
from manasci.classroom._homework._students.key import Student
from manasci.records import csv_text

_ROLES = {
    "grades": GRADES,
    "leaderboard": LEADERBOARD,
    "gradebook": GRADEBOOK,
    "feedback": FEEDBACK,
    "passed_over_list": PASSED_OVER,
}


@dataclass(frozen=True)
class Outputs:
    """All that `grade` makes, before any of it is written.

    Attributes:
        table: The table of grades.csv.
        texts: Each file's text, by its path within the folder of grades.
        gradebook_note: Where the gradebook's marks are, and their scale. Empty if there is none.
    """

    table: pd.DataFrame
    texts: dict[str, str]
    gradebook_note: str


def make_outputs(
    marks: list[Mark], collected: Answers, cohort: Cohort, column: MarkColumn | None
) -> Outputs:
    """Make the tables and the pages. The gradebook and the feedback need a `column`."""
    shown = public_names(marks, cohort.students)
    table = grades_table(marks, collected.are_hand_ins, shown)
    texts = {
        GRADES: csv_text(table),
        LEADERBOARD: class_page(marks, shown, own_puzzles=cohort.has_own_puzzles),
    }
    if collected.are_hand_ins:
        passed_over = pd.DataFrame(collected.passed_over, columns=PASSED_OVER_COLUMNS)
        texts[PASSED_OVER] = csv_text(passed_over)
    if column is None:
        return Outputs(table, texts, "")
    results = standing(marks)
    marked = {student: results[student].result for student in cohort.on_roster}
    texts[GRADEBOOK] = csv_text(gradebook(marked, column))
    for student, mark in results.items():
        texts[f"{FEEDBACK}/{student.folder}.html"] = feedback_page(student, mark, shown[mark])
    return Outputs(table, texts, _gradebook_note(marked, column))


def check_destination(folder: Path, inputs: list[Path], force: bool) -> None:
    """Stop before any work is done if the two files that every run makes cannot be written."""
    refuse_inputs([folder / GRADES, folder / LEADERBOARD], inputs)
    refuse_existing([] if force else [folder / GRADES, folder / LEADERBOARD])


def write_outputs(
    texts: dict[str, str], folder: Path, inputs: list[Path], force: bool
) -> dict[str, str]:
    """Put this run's files in place of an earlier run's, and say where they are."""
    contents = {folder / name: text for name, text in texts.items()}
    outdated = leftovers(folder, contents)
    refuse_inputs([*contents, *outdated], inputs)
    refuse_existing([] if force else outdated)
    write_files(contents, force=force, remove=outdated)
    with contextlib.suppress(OSError):  # Only an empty folder goes.
        (folder / FEEDBACK).rmdir()
    written = {name.partition("/")[0] for name in texts}
    return {role: str(folder / name) for role, name in _ROLES.items() if name in written}


def _gradebook_note(results: dict[Student, float | None], column: MarkColumn) -> str:
    if not (unmarked := [*results.values()].count(None)):
        return column.note
    return (
        f"{column.note} Students with no new mark: {unmarked:,}. They have no row in the "
        "gradebook, so the site keeps what it has for them."
    )
