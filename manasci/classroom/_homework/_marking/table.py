"""The table of grades.csv, which has a row for each mark."""

from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from manasci._doubts import sentences
from manasci.classroom._homework._marking.mark import Mark
from manasci.classroom._homework._students.key import Student

_FIGURES = ["score", "win_probability", "optimum", "gap"]
_PARTS = ["spellbook", "intervals", "forecasts", "forecast_loss"]


def grades_table(marks: list[Mark], has_hand_ins: bool, shown: dict[Mark, str]) -> pd.DataFrame:
    """Make the table. `shown` holds the names that the class's page uses."""
    rows = [
        {
            "name": mark.name,
            "status": mark.status,
            "place": mark.place,
            **(asdict(mark.pick) if mark.pick else {}),
            "spells": ", ".join(mark.spells),
            "row": mark.answer.row if mark.answer else None,
            "reason": mark.reason_in_words,
            "note": " ".join(sentences(mark.notes)),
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
    """The students' emails and ids. A header that is already `taken` gets a suffix."""
    ids = pd.DataFrame([s.ids if s else {} for s in students], index=range(len(students)))
    return ids.fillna("").rename(columns={name: f"{name} (roster)" for name in taken})
