"""The names of the files that `grade` writes, and finding those that an earlier run left."""

from collections.abc import Collection
from pathlib import Path

from manasci._errors import InputError

GRADES, GRADEBOOK, PASSED_OVER = "grades.csv", "gradebook.csv", "passed-over.csv"
LEADERBOARD, FEEDBACK = "leaderboard.html", "feedback"
PASSED_OVER_COLUMNS = ["file", "name", "reason"]
_FEEDBACK_TITLE = "<title>Your homework · manasci</title>"


def leftovers(folder: Path, written: Collection[Path]) -> list[Path]:
    """Find the files that an earlier run wrote and this one does not.

    Args:
        folder: Where the grades go.
        written: The files of this run.

    Returns:
        The files to remove. Each is known by its content, so the instructor's own files are safe.
    """
    pages = [path for path in (folder / FEEDBACK).glob("*.html") if _opens(path, _FEEDBACK_TITLE)]
    found = [*pages]
    if _opens(folder / PASSED_OVER, ",".join(PASSED_OVER_COLUMNS)):
        found.append(folder / PASSED_OVER)
    # A gradebook has the site's headers and none of ours, but it always comes with feedback.
    if (book := folder / GRADEBOOK).is_file() and book not in written:
        if pages:
            found.append(book)
        elif (folder / GRADES).exists():
            raise InputError(
                f"{book} may hold the marks of an earlier run, and this run writes no gradebook. "
                "Move it or delete it, or choose another --out."
            )
    return [path for path in found if path not in written]


def _opens(path: Path, text: str) -> bool:
    """Whether the text stands near the start of the file."""
    try:
        with path.open("rb") as stream:
            return text.encode() in stream.read(1000)
    except OSError:
        return False
