"""Reading a class's answers, from a download of hand-ins or from a sheet."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from manasci._errors import InputError
from manasci.classroom._homework._collecting.answer import Answers
from manasci.classroom._homework._collecting.download import is_download, read_download
from manasci.classroom._homework._collecting.sheet import read_sheet
from manasci.classroom._homework._collecting.unpack import files_in
from manasci.classroom._homework._students.cohort import Cohort
from manasci.classroom._homework._students.register import Register


def collect_answers(
    path: Path,
    cohort: Cohort,
    *,
    out: Path | None,
    use: str | Sequence[str],
    answer: str | Sequence[str],
    day_first: bool | None,
    encoding: str | None,
) -> Answers:
    """Read every answer at `path`, with its student and its time. The options are `grade`'s."""
    register = None if cohort.students is None else Register(cohort.students)
    if not is_download(path):
        if use:
            raise InputError(
                "--use chooses among hand-ins. In a sheet, remove the rows not to mark."
            )
        return read_sheet(
            path,
            register,
            cohort.world,
            answer=_several(answer),
            day_first=day_first,
            encoding=encoding,
        )
    if not cohort.has_own_puzzles or register is None:
        raise InputError(
            f"To mark the hand-ins in {path}, pass --key DIR. Without a key, only a sheet "
            "of three spells can be marked."
        )
    files, opened = files_in(path, out)
    collected = read_download(files, register, _several(use), day_first)
    if not collected.answers:
        raise InputError(
            f"{path} holds no hand-in. Students write one with the last cell of their "
            "notebook. To mark a sheet of spells, give the sheet itself."
        )
    return replace(collected, opened=opened)


def _several(texts: str | Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts
