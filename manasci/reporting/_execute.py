"""Running lessons, two at a time."""

import asyncio
import time
from collections.abc import Callable, Sequence

from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.preprocessors import CoalesceStreamsPreprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from manasci._progress import UNWATCHED
from manasci.classroom import KernelStartError, Lesson, has_tag, kernel_for, run_async
from manasci.reporting._widgets import capture_panels

# More would be quicker on a large machine, but each kernel holds several hundred megabytes.
_AT_ONCE = 2
# Starting with the long lessons lets both kernels finish at about the same time.
_LONGEST_FIRST = (12, 0, 11, 5, 9, 4, 6, 13, 10, 7, 3, 8, 2, 1)
# A kernel reports an error by the name of its class. Notebook 0 defines the second itself.
_LACKS_ITS_DATA = ("DownloadNeeded", "OtherLog")
_SOURCE_LINES_SHOWN = 8
# Run first in each kernel, so that no progress lines reach a page.
_NO_PROGRESS = f"__import__('os').environ[{UNWATCHED!r}] = '1'"


class LessonFailed(Exception):
    """A lesson did not run to its end. The message names it and the cell."""


def run_lessons(
    lessons: Sequence[Lesson], progress: Callable[[str], None]
) -> dict[Lesson, NotebookNode]:
    """Each lesson's executed notebook. The first failure stops all.

    A lesson that lacks a download, or the one log that it is about, has not failed. It ends early,
    with a cell tagged `download` that says how to get that data. Cells tagged `widget` are not run.
    """
    order = {number: place for place, number in enumerate(_LONGEST_FIRST)}
    queue = sorted(lessons, key=lambda lesson: order.get(lesson.number, len(order)))
    waiting = [(lesson, lesson.read()) for lesson in queue]
    done: dict[Lesson, NotebookNode] = {}
    failures: list[LessonFailed] = []

    async def work() -> None:
        while waiting:
            lesson, notebook = waiting.pop(0)
            progress(f"Running {lesson.name} ...")
            start = time.monotonic()
            await _run(lesson, notebook)
            done[lesson] = notebook
            seconds = time.monotonic() - start
            count = f"({len(done)} of {len(lessons)})"
            if notebook.cells and has_tag(notebook.cells[-1], "download"):
                progress(f"Skipped {lesson.name} {count}. {notebook.cells[-1].source}")
            else:
                progress(f"Finished {lesson.name} in {seconds:.0f} s {count}")

    async def work_together() -> None:
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(_AT_ONCE):
                    workers.create_task(work())
        except* LessonFailed as group:
            failures.extend(error for error in group.exceptions if isinstance(error, LessonFailed))

    run_async(work_together())
    if failures:
        raise failures[0]
    return done


async def _run(lesson: Lesson, notebook: NotebookNode) -> None:
    try:
        async with kernel_for(notebook, lesson.path.parent) as client:
            assert client.kc
            capture_panels(client)
            client.coalesce_streams = False  # It would move later text above a figure.
            client.kc.execute(_NO_PROGRESS, silent=True)
            for index, cell in enumerate(notebook.cells):
                if cell.cell_type != "code" or has_tag(cell, "widget"):
                    continue
                cell.outputs = []
                try:
                    await client.async_execute_cell(cell, index)
                except CellExecutionError as error:
                    if error.ename in _LACKS_ITS_DATA:
                        notice = new_markdown_cell(error.evalue, metadata={"tags": ["download"]})
                        notebook.cells[index:] = [notice]
                        break
                    cause = f"{error.ename}: {error.evalue}".removesuffix(": ")
                    raise _failure(lesson, index, cell, cause) from error
                except DeadKernelError as error:
                    task = asyncio.current_task()
                    if task and task.cancelling():  # nbclient reports a cancellation as a death.
                        raise asyncio.CancelledError from None
                    cause = "The kernel died. The computer may have run out of memory."
                    raise _failure(lesson, index, cell, cause) from error
            client.set_widgets_metadata()
            CoalesceStreamsPreprocessor().preprocess(notebook, {})
    except KernelStartError as error:
        raise LessonFailed(
            f"The kernel for {lesson.path.name} did not start ({error}). Run `manasci doctor`."
        ) from error


def _failure(lesson: Lesson, index: int, cell: NotebookNode, cause: str) -> LessonFailed:
    lines = cell.source.splitlines()
    if len(lines) > _SOURCE_LINES_SHOWN:
        lines = [*lines[:_SOURCE_LINES_SHOWN], "..."]
    source = "".join(f"    {line}\n" for line in lines)
    label = f" ({cell.id})" if "id" in cell else ""
    return LessonFailed(
        f"Lesson {lesson.number}, {lesson.path.name}, failed in cell {index + 1}{label}:\n"
        f"{source}{cause}\n"
        f"Open it with `manasci lab {lesson.name}`, or try `manasci doctor`."
    )
