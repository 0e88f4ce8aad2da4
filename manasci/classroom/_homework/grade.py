"""Grading the homework: sheets for the instructor, and pages for the class and each student."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from manasci._errors import InputError
from manasci._files import user_path
from manasci.classroom._homework._collecting.collect import collect_answers
from manasci.classroom._homework._collecting.download import is_download
from manasci.classroom._homework._marking.gradebook import mark_column
from manasci.classroom._homework._marking.marks import mark_class
from manasci.classroom._homework._marking.outputs import (
    check_destination,
    make_outputs,
    write_outputs,
)
from manasci.classroom._homework._students.cohort import read_cohort


def grade(
    answers: str | Path,
    out: str | Path | None = None,
    *,
    key: str | Path | None = None,
    truth: str | Path | None = None,
    roster: str | Path | None = None,
    column: str | None = None,
    points: float | None = None,
    use: str | Sequence[str] = (),
    force: bool = False,
    answer: str | Sequence[str] = (),
    dates: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Mark a class's answers against the truth. No student's code is ever run.

    Args:
        answers: A folder or a zip of hand-ins, or a sheet with each student's three spells.
        out: A folder for grades.csv and leaderboard.html and, with a key or a roster, for
            gradebook.csv and each student's feedback. By default nothing is written.
        key: The folder that `assign` wrote, which has a puzzle for each student.
        truth: The truth file of one puzzle that the whole class had. Without it or a key, a sheet
            is marked against the published puzzle.
        roster: The class list for the gradebook. By default it is the one given to `assign`.
        column: The gradebook's column for the marks: one of the roster's, by its header or its
            assignment's title, or else a new one.
        points: What the gradebook's marks are out of. By default it is the maximum that the roster
            states for one of its own columns, and 100 for a new column.
        use: Hand-ins that count whatever else was uploaded, each by a unique part of its path.
        force: Whether to replace or remove the files of an earlier run. An input is always kept.
        answer: The sheet's column of answers, or its three columns, each by a unique part of the
            header. By default they are found by what they hold.
        dates: "day-first" or "month-first", if dates could be either.
        encoding: The tables' encoding, such as "cp1250". By default it is detected.

    Returns:
        The table of grades.csv, which docs/homework.md describes. Its `attrs` hold
        `columns_read`, the rows `left_out` as not being students, the files `passed_over`, the
        `puzzle` that was marked against, a `gradebook_note` on where the marks went and their
        scale, and the `files` written.
    """
    # 1. Check the options, and that the grades will replace nothing.
    if dates not in (None, "day-first", "month-first"):
        raise InputError(f"--dates must be day-first or month-first, not {dates!r:.40}.")
    day_first = None if dates is None else dates == "day-first"
    source = user_path(answers)
    folder = None if out is None else user_path(out)
    inputs = [source, *(user_path(path) for path in (roster, truth) if path)]
    if folder:
        check_destination(folder, inputs, force)

    # 2. Read who is in the class, and which puzzle each student had.
    cohort = read_cohort(key, truth, roster, encoding)

    # 3. Choose the gradebook's column and its scale.
    gradebook_column = mark_column(
        cohort.on_roster,
        column=column,
        default="mark" if is_download(source) else "score",
        points=points,
        is_current=bool(roster),
    )

    # 4. Collect the answers, and find whose each one is and when it came.
    collected = collect_answers(
        source, cohort, out=folder, use=use, answer=answer, day_first=day_first, encoding=encoding
    )

    # 5. Mark each student's latest answer.
    marks = mark_class(collected, cohort.students, with_players=key is None and truth is None)

    # 6. Make the tables and the pages.
    outputs = make_outputs(marks, collected, cohort, gradebook_column)

    # 7. Write them all, in place of an earlier run's.
    files = write_outputs(outputs.texts, folder, inputs + collected.opened, force) if folder else {}

    table = outputs.table.copy()
    table.attrs = {
        "columns_read": collected.columns,
        "left_out": collected.left_out,
        "passed_over": collected.passed_over,
        "puzzle": cohort.puzzle,
        "gradebook_note": outputs.gradebook_note,
        "files": files,
    }
    return table
