"""Who each row of a roster or an answer sheet is about, and which rows are about nobody."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from manasci.classroom import _tuning
from manasci.classroom._homework._students.names import name_words
from manasci.classroom._homework.sites import SITES_SUFFIX, is_canvas
from manasci.records import Table, extra_rows, header_key, name_key, tidy_name, words


def _headers(text: str) -> tuple[str, ...]:
    return tuple(header.strip() for header in text.split(","))


FULL_NAME = _headers(
    "full name, student name, display name, first name / last name, first name / surname, "
    "name and surname, vollständiger name, nom complet, nombre completo, nome completo, "
    "volledige naam, imię i nazwisko, фио, 姓名, 氏名, 성명"
)
# Beside a surname's column, these hold a first name; beside a first name's, a surname.
ANY_NAME = _headers("name, names, student, nom, nombre, nome, naam, navn, namn, 名前, 이름")
FIRST_NAME = _headers(
    "first name, given name, forename, first names, given names, student first name, first, "
    "vorname, prénom, voornaam, fornavn, förnamn, imię, jméno, meno, keresztnév, имя, ім'я, 名"
)
LAST_NAME = _headers(
    "last name, family name, surname, student last name, last, nachname, familienname, "
    "nom de famille, apellido, apellidos, cognome, sobrenome, achternaam, efternavn, etternavn, "
    "efternamn, nazwisko, příjmení, priezvisko, vezetéknév, фамилия, прізвище, 姓"
)

_SECTION = re.compile(r"section|class|group|tutorial|seminar|lab|cohort|team|tutor|campus|period")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_WORDS_ALONE = re.compile(r"[^\d@ ]+ [^\d@]+")
_ID_HEADER = re.compile(
    r"\b(id|identifier|uid|sid|netid|userid|studentid|username|user name|login|e ?mail|"
    r"(student|candidate|registration|roll|matric\w*) (number|no|nr|num|code)|"
    r"matric(ul\w+|ola)?|matrikel\w*|"
    r"benutzername|anmeldename|学号|學號|学籍番号|학번)\b"
)
_NUMBERED = re.compile(
    r"(id|identifier|number|no|nr|num|code|name|login|号|號|번)$|matri(cul|col|kel)"
)
# A header with one of these words may ask for an id or an email, but not for the student's own.
_ANOTHERS = re.compile(
    r"\b(section|course|class|group|team|question|quiz|item|response|respondent|attempt|"
    r"submission|assignment|term|child|parent|guardian|advis[eo]r|tutor|teacher|instructor|"
    r"supervisor|partner|grader|points|feedback|score|spells?)\b"
)
_NO_ID = {"", "-", "anonymous", "n/a", "na", "none", "null", "nan", "unknown"}
_TEST_STUDENT = re.compile(
    r"(test|demo) student|student (test|demo)|.*\bpreview ?user\b.*|"
    r"(?=.*estudiante).*\bprueba\b.*|(?=.*etudiant).*\btest\b.*|teststudent"
)
_STAFF = re.compile(
    r"ta|teaching assistant|(non-editing )?teacher|instructor|lecturer|professor|tutor|grader|"
    r"observer|(course )?designer|course builder|manager|admin(istrator)?"
)
_HEADING = re.compile(
    r"(section|group|class|tutorial|lab) (\w|\w*\d.*)|page \d.*|"
    r"(generated|printed|exported|downloaded|created|updated|last updated) (on|at|by|\d).*"
)
_GRADEBOOK_LABEL = re.compile(
    r"points?( possible)?|(possible|max(imum)?) points|(manual|automatic) posting|muted|"
    r"read only|(due )?date|puntos posibles|points possibles|mogliche punkte|pontos possiveis"
)


@dataclass(frozen=True)
class RosterRow:
    """What is kept of a student's row in a course site's gradebook.

    Attributes:
        cells: The cells that the site needs to find the student, by their headers.
        others: Every other header, with the most points in its column if the gradebook says.
    """

    cells: dict[str, str]
    others: dict[str, float | None]


@dataclass(frozen=True)
class Person:
    """A name, with the emails and ids that stood beside it, by their headers, and its section."""

    name: str
    ids: dict[str, str] = field(default_factory=dict, hash=False)
    section: str = ""
    row: RosterRow | None = field(default=None, compare=False)

    @property
    def label(self) -> str:
        """The name, or else the first email or id."""
        return self.name or next(iter(self.ids.values()), "")


@dataclass(frozen=True)
class LeftOutRow:
    """A row that is not a student. `is_settings` means that it describes the assignments."""

    row: int
    name: str
    reason: str
    is_settings: bool = False

    def as_data(self) -> dict[str, object]:
        """The row as `assign` and `grade` report it."""
        return {"row": self.row, "name": self.name, "reason": self.reason}


def id_key(text: str) -> str:
    """Reduce an id to what its spellings share, since a spreadsheet may make 7 or 7.0 of 007."""
    key = "".join(text.casefold().split()).removeprefix("mailto:").lstrip("#")
    if number := re.fullmatch(r"0*([0-9]+)(?:[.,]0+)?", key):
        return number[1]
    return "" if key in _NO_ID else key


def is_email(text: str) -> bool:
    """Whether the text is one email address."""
    return len(text) <= 254 and _EMAIL.fullmatch(text) is not None


def is_id_header(header: str) -> bool:
    """Whether a header asks for the student's own email or id."""
    said = " ".join(words(header[:200]))
    return bool(_ID_HEADER.search(said)) and not (
        _ANOTHERS.search(said) or SITES_SUFFIX.search(header)
    )


def id_columns(table: Table) -> list[str]:
    """The columns that hold students' emails or ids."""
    found = []
    for column in table.columns:
        filled = [text for text in table.text(column) if id_key(text)]
        mostly_emails = 2 * sum(map(is_email, filled)) > len(filled)
        anothers = _ANOTHERS.search(" ".join(words(column)))
        # As under "Your name, as on your ID card".
        mostly_names = 2 * sum(bool(_WORDS_ALONE.fullmatch(text)) for text in filled) > len(filled)
        # As under "Email exercise".
        are_marks = (
            table.is_numeric(column)
            and max(map(len, filled), default=0) < _tuning.SHORTEST_NUMERIC_ID
        )
        are_marks &= not _NUMBERED.search(" ".join(words(column.partition("(")[0])))
        if mostly_names or are_marks or not filled:
            continue
        if is_id_header(column) or (mostly_emails and not anothers):
            found.append(column)
    return found


def name_columns(table: Table) -> list[str]:
    """The column of whole names, or those of first and last names, if they have usual headers."""
    if column := table.find(*FULL_NAME):
        return [column]
    name, first, last = (table.find(*headers) for headers in (ANY_NAME, FIRST_NAME, LAST_NAME))
    if name and _includes(table, name, last or first):
        return [name]
    first, last = first or name, last or name
    if first and last:
        return [first, last]
    # In several languages, the word for a first name is also the word for a name.
    only = first or last
    return [only] if only and header_key(only) not in ("first", "last") else []


def whole_names(table: Table, columns: Sequence[str]) -> pd.Series | None:
    """Each row's name, from one column or joined from two. The series is named after them."""
    if len(columns) == 2:
        return (table.text(columns[0]) + " " + table.text(columns[1])).rename(" + ".join(columns))
    return table.text(columns[0]) if columns else None


def _includes(table: Table, column: str, part: str | None) -> bool:
    """Whether the names under `column` mostly hold the words under `part` already."""
    if part is None:
        return True
    pairs = zip(table.text(column), table.text(part), strict=True)
    held = [set(name_words(b)) < set(name_words(a)) for a, b in pairs if a and b]
    return 2 * sum(held) > len(held) if held else bool(table.text(column).any())


def people_in(table: Table, names: pd.Series | None, columns: list[str]) -> dict[int, Person]:
    """Each row's person, by row number, from these names and id columns."""
    ids = {column: table.text(column).to_dict() for column in columns}
    typed = {} if names is None else names.to_dict()
    headed = [
        c
        for c in table.columns
        if len(words(c)) <= _tuning.LONGEST_SECTION_HEADER
        and any(map(_SECTION.fullmatch, words(c)))
    ]
    sections = [table.text(column).map(name_key) for column in headed]
    return {
        row: Person(
            tidy_name(typed.get(row, "")),
            {column: cells[row] for column, cells in ids.items() if id_key(cells[row])},
            "\n".join(section[row] for section in sections),
        )
        for row in table.cells.index.tolist()
    }


def rows_of_nobody(table: Table, people: dict[int, Person]) -> list[LeftOutRow]:
    """The rows that are not students, such as totals, settings and members of staff."""
    reasons = extra_rows(table)
    roles = _staff_roles(table)
    have_ids = 2 * sum(bool(person.ids) for person in people.values()) >= len(people)
    # Canvas's rows of settings come first, and have no ID. Their labels are translated.
    opening = (table.text("ID") == "").cummin() if is_canvas(table.columns) and have_ids else {}
    found = []
    for (row, person), cells in zip(people.items(), table.cells.to_numpy(), strict=True):
        name = " ".join(name_words(person.name[:200]))
        start = next(filter(None, cells), "")
        is_label = _GRADEBOOK_LABEL.fullmatch(name or name_key(start).strip("()"))
        # Date is also a surname, but a student has an id where the others do.
        has_id = any(text != start for text in person.ids.values())
        is_settings = False
        if _TEST_STUDENT.fullmatch(name):
            reasons[row] = "the course site's test student"
        elif ((is_label or opening.get(row)) and not has_id) or start.startswith('{"ImportId"'):
            reasons[row], is_settings = "a gradebook's row of settings", True
        elif _HEADING.fullmatch(name or name_key(start)) and have_ids and not has_id:
            reasons[row] = "a heading or a footer"
        elif row in roles:
            reasons[row] = f"a member of staff ({roles[row]})"
        if row in reasons:
            found.append(LeftOutRow(row, person.name or start, reasons[row], is_settings))
    return found


def _staff_roles(table: Table) -> dict[int, str]:
    """The rows whose role is not a student's, in a list of everyone on the course."""
    headed = [c for c in table.columns if header_key(c) in ("role", "roles", "courserole")]
    roles = {row: role for column in headed for row, role in table.text(column).items()}
    staff = {row: role for row, role in roles.items() if _STAFF.fullmatch(name_key(role))}
    # Other roles, such as those in a group project, are held by students.
    return staff if {"student", "learner"} & set(map(name_key, roles.values())) else {}
