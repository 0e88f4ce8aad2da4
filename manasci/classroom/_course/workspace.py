"""Finding the folder that holds the lessons, and the data that they share."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from manasci._errors import InputError
from manasci.classroom._course.origin import TRUTH, other_world

if TYPE_CHECKING:
    import pandas as pd

    from manasci.records import Scenario

MARKER = "manasci-workspace.json"
FORMAT = 1


class NoWorkspace(InputError):
    """The current folder is not in a workspace."""


@dataclass(frozen=True)
class Workspace:
    """A folder made by `manasci init`, or the source checkout.

    Args:
        root: The top folder.
        student: Whether it is a student's, and so must never be given the truth.
    """

    root: Path
    student: bool = False

    @property
    def is_clone(self) -> bool:
        """Whether it is manasci's own source, and not a folder that `init` made."""
        return not (self.root / MARKER).exists()

    @property
    def notebooks(self) -> Path:
        """The folder of lessons."""
        return self.root / "notebooks"

    @property
    def data(self) -> Path:
        """The folder of data."""
        return self.root / "data"

    @property
    def reports(self) -> Path:
        """The folder of web pages."""
        return self.root / "reports"

    @property
    def data_files(self) -> tuple[Path, Path]:
        """The paths of the log and of today's scenario."""
        return self.data / "duels.csv", self.data / "scenario.json"

    @property
    def truth(self) -> Path:
        """The path of the truth file, which a student's workspace lacks."""
        return self.data / TRUTH

    def has_data(self) -> bool:
        """Whether the data is there. Half of it is an error, since that half may be a user's."""
        names = [path.name for path in self.data_files]
        if sum(path.exists() for path in self.data_files) == 1:
            time.sleep(0.5)  # Another notebook may be putting the two files in place.
        missing = [name for name in names if not (self.data / name).exists()]
        if len(missing) == 1:
            (present,) = set(names) - set(missing)
            raise InputError(
                f"{self.data} has {present} but no {missing[0]}. Put {missing[0]} back, "
                f"or move {present} away, and the course's data will be made again."
            )
        return not missing

    def ensure_data(self, progress: Callable[[str], None] = lambda message: None) -> None:
        """Make the course's data, unless it is there.

        Args:
            progress: Called with a message before the data is made.
        """
        if self.has_data():
            return
        from manasci.puzzle import generate

        if self.truth.exists() and not _is_default_truth(self.truth):
            raise InputError(
                f"{self.truth} belongs to other data, which is gone. "
                "Move it away, and the course's data will be made again."
            )
        progress(f"Making the data in {self.data} ...")
        try:
            generate(self.data, spoilers=not self.student and not self.truth.exists())
        except InputError:
            # Another notebook, started at the same moment, may have made it first.
            if not self.has_data():
                raise

    def read_data(self) -> tuple[pd.DataFrame, Scenario]:
        """Read the data, making it first if need be, and refuse that of another puzzle.

        Returns:
            The log of duels and today's scenario.
        """
        from manasci.records import read_duels, read_scenario

        self.ensure_data()
        duels_path, scenario_path = self.data_files
        remedy = "move the data folder away, and the course's data will be made again."
        try:
            duels, scenario = read_duels(duels_path), read_scenario(scenario_path)
        except InputError as error:
            raise InputError(f"{error} Or {remedy}") from None
        if difference := _unlike_published(self.data, duels, scenario):
            raise InputError(
                f"The lessons are about the published puzzle, but in {self.data} "
                f"{difference}. Use `manasci solve` on such data. For the lessons, {remedy}"
            )
        return duels, scenario


def workspace_at(folder: Path) -> Workspace | None:
    """The workspace whose top is exactly `folder`, if it is one."""
    if (folder / MARKER).is_file():
        return _read_marker(folder)
    checkout = ("pyproject.toml", "manasci/__init__.py", "notebooks")
    return Workspace(folder) if all((folder / part).exists() for part in checkout) else None


def find_workspace(start: Path | None = None) -> Workspace:
    """Find the workspace that holds a folder.

    Args:
        start: The folder from which to look upwards. By default, the working folder.

    Returns:
        The nearest workspace.

    Raises:
        NoWorkspace: If there is none.
    """
    here = (start or Path.cwd()).absolute()
    for folder in (here, *here.parents):
        if workspace := workspace_at(folder):
            return workspace
    raise NoWorkspace(
        f"{here} is not in a manasci workspace. "
        "Make one with `manasci init my-course`, then `cd my-course`."
    )


def _read_marker(folder: Path) -> Workspace:
    # manasci.records is not used, because `doctor` needs this even when pandas is broken.
    try:
        settings = json.loads((folder / MARKER).read_bytes())
    except (OSError, ValueError, RecursionError):
        settings = None
    if not isinstance(settings, dict) or not isinstance(settings.get("format"), int):
        raise InputError(
            f"{folder / MARKER} is damaged. Delete it, and run `manasci init` on that folder "
            "again, with --student if it is a student's."
        )
    if settings["format"] > FORMAT:
        raise InputError(f"{folder} was made by a newer manasci. Upgrade manasci to use it.")
    return Workspace(folder, student=bool(settings.get("student")))


def _is_default_truth(path: Path) -> bool:
    from manasci.puzzle import DEFAULT_DUELS, DEFAULT_SEED, PUBLISHED, read_truth
    from manasci.records import read_json

    truth = read_json(path)
    default = {"seed": DEFAULT_SEED, "duels": DEFAULT_DUELS, "variant": None}
    return (
        isinstance(truth, dict)
        and all(truth.get(key) == default[key] for key in default)
        and read_truth(path) == PUBLISHED
    )


def _unlike_published(folder: Path, duels: pd.DataFrame, scenario: Scenario) -> str | None:
    from manasci.puzzle import PUBLISHED, mismatch
    from manasci.records import A_SLOTS, B_SLOTS

    if difference := mismatch(duels, scenario, PUBLISHED):
        return difference
    if other_world(folder, duels, scenario):
        return f"the log was made under other rules, which {TRUTH} holds"
    spells = {name for slot in (*A_SLOTS, *B_SLOTS) for name in duels[slot].unique()}
    if unused := sorted(set(PUBLISHED.book.names) - spells):
        return f"the log has no duel with {unused[0]}"
    if absent := [column for column in ("duel_id", "day") if column not in duels]:
        return f"the log has no `{absent[0]}` column"
    return None
