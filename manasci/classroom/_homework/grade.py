"""Grading the homework: sheets for the instructor, and pages for the class and each student."""

import contextlib
import warnings
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import pandas as pd

from manasci._errors import InputError
from manasci._files import refuse_existing, refuse_inputs, write_files
from manasci._text import listed
from manasci.classroom._course.data import world_here
from manasci.classroom._homework._collecting.download import is_download, read_download
from manasci.classroom._homework._collecting.sheet import read_sheet
from manasci.classroom._homework._collecting.unpack import files_in
from manasci.classroom._homework._marking.feedback import feedback_page
from manasci.classroom._homework._marking.gradebook import MarkColumn, gradebook, mark_column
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
from manasci.classroom._homework._marking.marks import (
    MARKED,
    Mark,
    mark_class,
    original_players,
    standing,
)
from manasci.classroom._homework._students.key import Student, read_key
from manasci.classroom._homework._students.names import folder_names
from manasci.classroom._homework._students.register import Register
from manasci.classroom._homework._students.roster import labels, read_roster
from manasci.puzzle import PUBLISHED, World, read_truth
from manasci.records import csv_text, name_key

_FIGURES = ["score", "win_probability", "optimum", "gap"]
_ROLES = {
    "grades": GRADES,
    "leaderboard": LEADERBOARD,
    "gradebook": GRADEBOOK,
    "feedback": FEEDBACK,
    "passed_over_list": PASSED_OVER,
}
_PARTS = ["spellbook", "intervals", "forecasts", "forecast_loss"]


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
    if dates not in (None, "day-first", "month-first"):
        raise InputError(f"--dates must be day-first or month-first, not {dates!r:.40}.")
    day_first = None if dates is None else dates == "day-first"
    answers, folder = Path(answers).expanduser(), Path(out or "").expanduser()
    inputs = [answers, *(Path(path) for path in (roster, truth) if path)]
    if out is not None:
        refuse_inputs([folder / GRADES, folder / LEADERBOARD], inputs)
        refuse_existing([] if force else [folder / GRADES, folder / LEADERBOARD])
    world, puzzle = _the_puzzle(key, truth)
    students, off_roster = _the_class(key, roster, world, encoding)
    on_roster = [student for student in students or () if student not in off_roster]
    register = None if students is None else Register(students)
    has_hand_ins, target = is_download(answers), None
    if on_roster:
        default = "mark" if has_hand_ins else "score"
        target = mark_column(
            on_roster, column=column, default=default, points=points, is_current=bool(roster)
        )
    elif column or points is not None:
        raise InputError("--column and --points need a class list. Pass --key or --roster as well.")

    if has_hand_ins:
        if key is None or register is None:
            raise InputError(
                f"To mark the hand-ins in {answers}, pass --key DIR. Without a key, only a sheet "
                "of three spells can be marked."
            )
        files, opened = files_in(answers, None if out is None else folder)
        read, inputs = read_download(files, register, _several(use), day_first), inputs + opened
        if not read.answers:
            raise InputError(
                f"{answers} holds no hand-in. Students write one with the last cell of their "
                "notebook. To mark a sheet of spells, give the sheet itself."
            )
    elif use:
        raise InputError("--use chooses among hand-ins. In a sheet, remove the rows not to mark.")
    else:
        read = read_sheet(
            answers,
            register,
            world,
            answer=_several(answer),
            day_first=day_first,
            encoding=encoding,
        )

    players = original_players() if key is None and truth is None else []
    marks = _best_first(mark_class(read, students) + players)
    shown = public_names(marks, students)
    table = _table(marks, has_hand_ins, shown)
    texts = {
        GRADES: csv_text(table),
        LEADERBOARD: class_page(marks, shown, own_puzzles=key is not None),
    }
    if has_hand_ins:
        texts[PASSED_OVER] = csv_text(pd.DataFrame(read.passed_over, columns=PASSED_OVER_COLUMNS))
    note = ""
    if target:
        results = standing(marks)
        marked = {student: results[student].result for student in on_roster}
        texts[GRADEBOOK], note = (
            csv_text(gradebook(marked, target)),
            _gradebook_note(marked, target),
        )
        for student, mark in results.items():
            texts[f"{FEEDBACK}/{student.folder}.html"] = feedback_page(student, mark, shown[mark])
    table.attrs = {
        "columns_read": read.columns,
        "left_out": read.left_out,
        "passed_over": read.passed_over,
        "puzzle": puzzle,
        "gradebook_note": note,
        "files": {} if out is None else _write(texts, folder, inputs, force),
    }
    return table


def _write(texts: dict[str, str], folder: Path, inputs: list[Path], force: bool) -> dict[str, str]:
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


def _the_puzzle(key: str | Path | None, truth: str | Path | None) -> tuple[World, str]:
    """The world of anyone who has none in a key, and what the class is marked against."""
    if truth is None and key is None:
        # An edited puzzle may have the published spells, so no answer would show the mistake.
        if nearby := world_here()[1]:
            raise InputError(
                f'The data here is not the published puzzle. Pass --truth "{nearby}" to mark '
                "against it. To mark the published puzzle, run this in another folder."
            )
        return PUBLISHED, "the published puzzle"
    if truth is None:
        return PUBLISHED, f"the puzzles in {key}"
    if key is not None:
        raise InputError(
            "Pass --key if each student had their own puzzle, or --truth if all had the same one. "
            "Do not pass both."
        )
    return read_truth(truth), f"the puzzle in {truth}"


def _several(texts: str | Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts


def _the_class(
    key: str | Path | None, roster: str | Path | None, world: World, encoding: str | None
) -> tuple[list[Student] | None, list[Student]]:
    """Everyone in the key or on the roster, and those of them who are only in the key."""
    keyed = [] if key is None else read_key(Path(key))
    if roster is None:
        return keyed or None, []
    people = read_roster(roster, encoding).people
    owners, names = Register(keyed).pair(people), labels(people)
    if keyed and not any(owners):
        raise InputError(f"Nobody on {roster} has a puzzle in {key}. Check --roster and --key.")
    folders = folder_names(names, [student.folder for student in keyed])
    students = [
        replace(owner, ids=owner.ids | person.ids, row=person.row)
        if owner
        else Student(person.name, folders[name], world, person.ids, None, person.row, not keyed)
        for person, owner, name in zip(people, owners, names, strict=True)
    ]
    if dropped := [student for student in keyed if student not in owners]:
        who = listed(student.name for student in dropped)
        warnings.warn(f"Not on the roster, and so not in the gradebook: {who}.", stacklevel=3)
    return students + dropped, dropped


def _best_first(marks: list[Mark]) -> list[Mark]:
    """Then the answers that were not marked, in the order that they came, and then the absent."""
    scored = [mark for mark in marks if mark.pick]
    scored.sort(key=lambda mark: (-(mark.result or 0), name_key(mark.name)))
    results = [mark.result for mark in scored if mark.status == MARKED]
    for mark in scored:
        mark.place = 1 + results.index(mark.result) if mark.status == MARKED else None
    return [*scored, *(mark for mark in marks if not mark.pick)]


def _table(marks: list[Mark], has_hand_ins: bool, shown: dict[Mark, str]) -> pd.DataFrame:
    rows = [
        {
            "name": mark.name,
            "status": mark.status,
            "place": mark.place,
            **(asdict(mark.pick) if mark.pick else {}),
            "spells": ", ".join(mark.spells),
            "row": mark.answer.row if mark.answer else None,
            "reason": mark.reason,
            "note": " ".join(mark.notes),
            "check": mark.check,
            **mark.parts,
            "forecast_loss": mark.model.forecast_loss if mark.model else None,
            "file": mark.answer.file if mark.answer else "",
        }
        for mark in marks
    ]
    columns = [
        "name",
        "status",
        "place",
        *_FIGURES,
        "rank",
        "spells",
        "row",
        "reason",
        "note",
        "check",
    ]
    if has_hand_ins:  # The mark comes first, or the pick's score would be copied in its place.
        columns = [*columns[:3], "mark", *columns[3:], *_PARTS, "file"]
    table = pd.DataFrame(rows, columns=columns)
    table = table.astype({c: float for c in ("mark", *_FIGURES, *_PARTS) if c in table})
    table = table.astype(dict.fromkeys(["place", "rank", "row"], "Int64"))
    table = table.join(_ids([mark.student for mark in marks], [*table, "shown_as"]))
    return table.assign(shown_as=[shown.get(mark, "") for mark in marks])


def _ids(students: Sequence[Student | None], taken: Sequence[str]) -> pd.DataFrame:
    ids = pd.DataFrame([s.ids if s else {} for s in students], index=range(len(students)))
    return ids.fillna("").rename(columns={name: f"{name} (roster)" for name in taken})
