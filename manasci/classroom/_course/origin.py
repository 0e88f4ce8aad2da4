"""Which world the data at hand came from, so that nothing is marked or taught against another."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from manasci.puzzle import World
    from manasci.records import Scenario

TRUTH = Path("spoilers", "truth.json")
_COURSE_LOG_CHECKSUM = "b1e6baa5b56ec722"


def is_course_log(duels: pd.DataFrame) -> bool:
    """Tell whether a log is the one that the lessons' prose describes, however it was saved.

    Args:
        duels: A log, as `read_duels` gives it.

    Returns:
        True if it has exactly the rows that `manasci generate` writes by default.
    """
    text = duels.to_csv(index=False, lineterminator="\n", float_format="%g")
    return hashlib.sha256(text.encode()).hexdigest().startswith(_COURSE_LOG_CHECKSUM)


def other_world(folder: Path, duels: pd.DataFrame, scenario: Scenario) -> World | None:
    """The world in a folder's truth file, if it is not the published one and the data is its own.

    A truth file may be left over from earlier data, so it is not taken at its word.
    """
    from manasci.puzzle import PUBLISHED, mismatch, read_truth

    if not (folder / TRUTH).exists() or (is_course_log(duels) and scenario == PUBLISHED.scenario):
        return None
    world = read_truth(folder / TRUTH)
    return None if world == PUBLISHED or mismatch(duels, scenario, world) else world
