"""What is known about each course site: how it names uploads, and how it heads its gradebook.

To add a site, add one `Site` to `SITES`. Give only the fields that apply. A site needs no entry
if it puts each student's files in a folder with their name, and has plain headers in its gradebook.

A few habits are too odd for a table, and have code of their own: Gradescope's file of metadata
(`_collecting/uploads.py`), Moodle's grading worksheet (`_students/site_export.py`), and the extra
row and column that Canvas and Brightspace want (`_marking/gradebook.py`).
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Site:
    """One course site, also called a learning management system. Patterns are regular expressions.

    A site puts a *label* in the path of each uploaded file. A pattern for a label is matched from
    the start of a file's or a folder's name, and may have any of these named groups:

    - `name`: the student's name.
    - `login`: the student's login.
    - `titled_login`: the assignment's title, an underscore and the login, as one text.
    - `email`, `sid`: the student's email, or any id of theirs that is on the roster.
    - `id`: the student's number in a roster's column headed `ID`.
    - `account`: any text that all of one student's uploads share. By default it is the folder.
    - `time`, `serial`: the time of the upload in any usual spelling, or a number that is higher
      for a later upload.

    Attributes:
        name: The site's name.
        labels: The patterns of its labels.
        doubtful_label: A pattern that ordinary file names may fit too. It is used only if it
            leads to a student for at least one file of the download.
        serial_is_of_zip: Whether `serial` dates an uploaded zip, and so not the files inside it.
        marks_prefix: The text that it puts before the title of a column of marks.
        marks_suffix: The pattern of what it puts after that title. It must end with `$`.
        maximum: A pattern that finds the most points in such a header, as its one group.
        groups_thousands: Whether a comma before three digits in that maximum marks thousands.
        needed_headers: The columns that its importer needs, beside the names and the ids.
    """

    name: str
    labels: tuple[str, ...] = ()
    doubtful_label: str = ""
    serial_is_of_zip: bool = False
    marks_prefix: str = ""
    marks_suffix: str = ""
    maximum: str = ""
    groups_thousands: bool = False
    needed_headers: tuple[str, ...] = ()


SITES = (
    Site(
        "Blackboard",
        # Homework_imarsh_attempt_2026-10-02-09-15-00_hand-in.json
        labels=(r"(?P<account>(?P<titled_login>[^/]*?))_attempt_(?P<time>\d{4}(?:-\d\d){5})",),
        # Homework [Total Pts: 1,000 Score] |12345
        marks_suffix=r" ?(\[[^\[]*\] ?)?\|\d+$",
        # It reads a number as points only in a column that is shown as a Score.
        maximum=r"\[Total Pts: ([\d.,]+)(?: Score)?\]",
        groups_thousands=True,
    ),
    Site(
        "Brightspace",
        # 71001-5501 - Ida Marsh - Oct 2, 2026 915 AM/hand-in.json
        labels=(r"(?P<account>\d+)-\d+ ?- (?P<name>[^/]+?) ?- (?P<time>[^/]*?\d[^/]*?)(?=/| ?- )",),
        # Homework Points Grade <Numeric MaxPoints:20 Weight:5>
        marks_suffix=r" (Points|Text) Grade( ?<.*>)?$",
        maximum=r"MaxPoints:([\d.,]+)[ >]",
    ),
    Site(
        "Moodle",
        # Ida Marsh_14_assignsubmission_file/hand-in.json
        labels=(r"(?P<name>[^/]*?)_(?P<account>\d+)_assignsubmission",),
        # Assignment: Homework (Real)
        marks_prefix="Assignment: ",
        marks_suffix=r" \((Real|Letter|Percentage)\)$",
        needed_headers=("Last modified (grade)",),
    ),
    Site(
        "Canvas",
        # marshida_LATE_501_9001_hand-in.json
        doubtful_label=r"(?P<name>[^\W_]*)_(?i:late_)?(?P<account>(?P<id>\d+))"
        r"(?=_(?P<serial>\d{1,15})_(?:[^/]*$|[^/]*\.zip/)|_(?:text|link)\.html$)",
        labels=(
            # From a quiz: marsh_ida501_question_88_9001_hand-in.json
            r"(?P<name>[^/\d]*)(?P<account>(?P<id>\d+))(?=_question_\d+_(?P<serial>\d{1,15})_)",
            # In blind marking: anon_Ab3dE_9001_hand-in.json
            r"(?:LATE_)?anon_(?P<account>[^\W_]+)(?=_(?P<serial>\d{1,15})_)",
        ),
        serial_is_of_zip=True,
        # Homework (12345)
        marks_suffix=r" \(\d+\)$",
        needed_headers=("Section",),
    ),
    # submission_101/hand-in.json
    Site("Gradescope", labels=(r"(?P<account>submission_\d+)(?=/)",)),
    # Ida Marsh/Homework/Version 2/hand-in.json
    Site("Teams", labels=(r"(?<=/)(?i:version) (?P<serial>\d{1,6})(?=/)",)),
)

# What any of the sites adds to the title of a column of marks.
SITES_SUFFIX = re.compile("|".join(site.marks_suffix for site in SITES if site.marks_suffix))


def assignment_title(header: str) -> str:
    """The header of a column of marks, without what a site adds to the assignment's title."""
    title = SITES_SUFFIX.sub("", header)
    for site in SITES:
        title = title.removeprefix(site.marks_prefix)
    return title.strip()


def is_canvas(headers: Sequence[str]) -> bool:
    """Whether these are the headers of Canvas's gradebook, which it does not translate."""
    return {"ID", "Section"} <= set(headers) and headers[0] in ("Student", "LastName")
