"""The report: run the lessons, then write every page or none."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from manasci._errors import InputError
from manasci._files import user_path, write_files
from manasci.classroom import Workspace, choose_lessons, is_course_log, lessons_in, older_lessons
from manasci.reporting import _pages
from manasci.reporting._cells import notebook_html
from manasci.reporting._execute import run_lessons
from manasci.reporting._left_out import notices_in
from manasci.reporting._playground import playground_html


@dataclass(frozen=True)
class Report:
    """The files that `write_report` wrote.

    Attributes:
        index: The page to open first.
        pages: The page of each lesson that was asked for, in the course's order.
        playground: The page on which to test an answer.
        left_out: For each thing that these pages cannot show, where it is and why.
    """

    index: Path
    pages: list[Path]
    playground: Path
    left_out: list[str]


def write_report(
    workspace: Workspace,
    out: Path,
    *,
    wanted: Sequence[str],
    hide_code: bool,
    progress: Callable[[str], None],
) -> Report:
    """Run lessons, and write them as web pages that work offline.

    The pages of other lessons stay in `out`, and are linked in. A lesson that needs a file which
    has not been downloaded gets a page that says how to fetch it. So does notebook 0, if the
    workspace holds another log than the course's.

    Args:
        workspace: The folder that holds the notebooks. Its data is generated if it is missing.
        out: The folder for the pages.
        wanted: The lessons, by number or name. If there are none, all are run.
        hide_code: Whether to make the pages for a projector, with larger type and little code.
        progress: Called with each line of progress, and with any warning.

    Returns:
        The paths of the pages, and what they leave out.

    Raises:
        InputError: If the lessons, the data or `out` cannot be used.
        LessonFailed: If a lesson stops with an error. No page is then written or changed.
    """
    out = user_path(out).resolve()
    lessons = lessons_in(workspace.notebooks)
    chosen = choose_lessons(lessons, wanted) if wanted else lessons
    if older := older_lessons(workspace.notebooks, [lesson.path for lesson in chosen]):
        raise InputError(older)
    pages = [out / _pages.page_name(lesson) for lesson in chosen]
    targets = [out / _pages.INDEX, out / _pages.PLAYGROUND, *pages]
    _check_destination(out, targets)
    workspace.ensure_data(progress)
    # Bad data gets one plain message here, not a failed cell in each lesson.
    other_data = not is_course_log(workspace.read_data()[0])
    checksum = hashlib.sha256(b"".join(map(Path.read_bytes, workspace.data_files))).hexdigest()
    playground = _pages.sign(playground_html())
    # Taken first, so that an edit made while the lessons run is noticed.
    versions = {lesson: _pages.lesson_checksum(lesson.read()) for lesson in chosen}

    renderings = {
        lesson: _pages.Rendering(
            notebook_html(notebook, lesson.path.parent, hide_code=hide_code, other_data=other_data),
            checksum,
            versions[lesson],
            hide_code,
        )
        for lesson, notebook in run_lessons(chosen, progress).items()
    }
    _check_destination(out, targets)  # Minutes have passed.
    for lesson in set(lessons) - set(chosen):
        if earlier := _pages.earlier_rendering(out / _pages.page_name(lesson)):
            renderings[lesson] = earlier
    elsewhere = None if out == workspace.reports.resolve() else out
    site = _pages.site(
        lessons, renderings, data_checksum=checksum, student=workspace.student, out=elsewhere
    )
    site[_pages.PLAYGROUND] = playground
    write_files({out / name: html for name, html in site.items()}, force=True)

    left_out = [
        f"{lesson.name}, cell {cell}. {text}"
        for lesson in chosen
        for cell, text in notices_in(renderings[lesson].body)
    ]
    for line in left_out:
        progress(f"Warning: {line}")
    if unlike := [one for one in sorted(renderings) if renderings[one].hide_code != hide_code]:
        arguments = [_pages.argument_for(lesson, lessons) for lesson in unlike]
        progress(_mixed_styles(arguments, hide_code, elsewhere))
    return Report(out / _pages.INDEX, pages, out / _pages.PLAYGROUND, left_out)


def _mixed_styles(unlike: list[str], hide_code: bool, out: Path | None) -> str:
    command = _pages.command_for(unlike, hide_code=hide_code, out=out)
    earlier = "show their code" if hide_code else "were made for a projector, as the index still is"
    return (
        f"Note: the report now mixes two styles, because its other pages {earlier}. "
        f"To make them match this run, use `{command}`."
    )


def _check_destination(out: Path, targets: Iterable[Path]) -> None:
    """Find out before the lessons run, not after, that their pages cannot be written."""
    try:
        nearest = next(folder for folder in (out, *out.parents) if folder.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file, not a folder. Choose another --out.")
        tempfile.TemporaryFile(dir=nearest).close()
        for path in targets:
            if (path.exists() or path.is_symlink()) and not _pages.is_ours(path):
                raise InputError(
                    f"{path} was not written by `manasci report`, which will not replace it. "
                    "Move it, or choose another --out."
                )
    except OSError as error:
        raise InputError(
            f"Cannot write to {out}: {error.strerror}. Choose another --out."
        ) from error
