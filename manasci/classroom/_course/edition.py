"""Telling the course's lessons from those that an older manasci wrote."""

import json
from collections.abc import Iterable
from pathlib import Path

from manasci.classroom._course.lessons import shipped_notebooks

# Each lesson has this in its metadata. It goes up when older lessons stop running.
EDITION = 3


def older_lessons(folder: Path, among: Iterable[Path] | None = None) -> str | None:
    """Say whether a folder holds lessons from an older edition of the course.

    A notebook with a name of the user's own is never counted.

    Args:
        folder: A workspace's folder of notebooks.
        among: The notebooks that matter. By default, all of them.

    Returns:
        A message that names them and says what to do, or None if there are none.
    """
    shipped = {folder / path.name: path for path in shipped_notebooks().glob("[0-9]*")}
    present = sorted(path for path in among or shipped if path in shipped and path.is_file())
    if notebooks := [path for path in present if path.suffix == ".ipynb"]:
        older = [path for path in notebooks if _is_older(path)]
    else:  # Only a table is left, and a new lesson must not be paired with an old one.
        older = [path for path in present if path.read_bytes() != shipped[path].read_bytes()]
    if not older:
        return None
    names = older[0].name + (f" and {len(older) - 1} more" if older[1:] else "")
    return (
        f"The lessons in {folder} are older than this manasci, and do not run with it ({names}). "
        "For the new lessons, run `manasci init` on a new folder. To finish the old ones, install "
        "the manasci that made them, as its CHANGELOG.md explains. Your files are not changed."
    )


def _is_older(path: Path) -> bool:
    try:
        metadata = json.loads(path.read_bytes())["metadata"]
        return metadata.get("manasci", {}).get("edition", 0) < EDITION
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False  # A damaged notebook gets its own message, when it is read.
