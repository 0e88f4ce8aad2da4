"""Deciding whose answer a row is: by email or id first, and then by name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from manasci._errors import InputError
from manasci._lookup import nearest
from manasci._text import quoted
from manasci.classroom import _tuning
from manasci.classroom._homework._students.key import Student
from manasci.classroom._homework._students.names import (
    MAX_NAME_LENGTH,
    loose_keys,
    name_words,
)
from manasci.classroom._homework._students.people import Person, id_key, is_email
from manasci.classroom._homework.reasons import Reason
from manasci.records import header_key, name_key


@dataclass(frozen=True)
class StudentMatch:
    """Whose answer a row or a file is.

    Attributes:
        student: The student, or None if that is not certain.
        reason: Why there is no student. It is not used if there is one.
        note: What the instructor should know, or should do to settle it.
        suspects: If there is no student, those who may be meant.
    """

    student: Student | None = None
    reason: Reason = Reason.UNKNOWN_STUDENT
    note: str = ""
    suspects: tuple[Student, ...] = ()


class Register:
    """The students of a key, ready to be looked up."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.students = students
        self._exact: dict[str, set[Student]] = defaultdict(set)
        self._loose: dict[str, set[Student]] = defaultdict(set)
        self._ids: dict[str, dict[str, set[Student]]] = defaultdict(lambda: defaultdict(set))
        self._plain: dict[str, set[Student]] = defaultdict(set)
        self._words = {student: set(name_words(student.name)) for student in students}
        self._spells = {s: set(map(name_key, s.world.book.names)) for s in students}
        for student in students:
            self._exact[name_key(student.name)].add(student)
            spellings = {student.name, student.folder}
            for key in set().union(*map(loose_keys, spellings)):
                self._loose[key].add(student)
            for key in _plain_spellings(student.name, student.ids):
                self._plain[key].add(student)
            for header, text in student.ids.items():
                self._ids[header][id_key(text)].add(student)

    def named(self, name: str) -> set[Student]:
        """Those with this name or, failing that, with it in other accents or another order."""
        if len(name) > 2 * MAX_NAME_LENGTH:
            return set()
        if exact := self._exact.get(name_key(name)):
            return exact
        return {student for key in loose_keys(name) for student in self._loose.get(key, ())}

    def with_id(self, text: str, headers: Iterable[str] | None = None) -> set[Student]:
        """Those who have this email or id, under these of the roster's headers or under any."""
        key = id_key(text)
        found = set()
        for header in self._ids if headers is None else headers:
            # An id that several students share identifies none of them.
            if len(owners := self._ids.get(header, {}).get(key, set())) == 1:
                found |= owners
        if not found and is_email(text) and not key.partition("@")[0].isalpha():
            return self.with_id(text.partition("@")[0])  # As in s1234567@example.edu.
        return found

    def match_all(self, people: Sequence[Person]) -> list[StudentMatch]:
        """Each row's student. The rows are matched together, as they show what a column holds."""
        columns = dict.fromkeys(column for person in people for column in person.ids)
        headers = {column: self._headers_for(column, people) for column in columns}
        matches = {person: self._match(person, headers) for person in set(people)}
        return [matches[person] for person in people]

    def pair(self, people: Sequence[Person]) -> list[Student | None]:
        """Find each person of a roster in the key, or give None. The surest evidence goes first."""

        def by_id(person: Person, match: StudentMatch) -> set[Student]:
            return {s for s in [match.student] if s and _shares_an_id(person, s)}

        def by_spelling(person: Person, _: StudentMatch) -> set[Student]:
            named = self.named(person.name)
            return {s for s in named if _shares_an_id(person, s) or not person.ids.keys() & s.ids}

        def by_name(person: Person, match: StudentMatch) -> set[Student]:
            return {
                s for s in by_spelling(person, match) if name_key(s.name) == name_key(person.name)
            }

        owners: dict[int, Student] = {}
        matches = self.match_all(people) if self.students else []
        for evidence in (by_id, by_name, by_spelling):
            claimed = set(owners.values())
            for at, match in enumerate(matches):
                if at in owners or not (found := evidence(people[at], match) - claimed):
                    continue
                if len(found) > 1 or not found.isdisjoint(owners.values()):
                    raise InputError(
                        f"The key cannot tell which {quoted(people[at].name)} has a puzzle "
                        'already. Add that student\'s id to their key file, as "ids": '
                        '{"ID": "1234"} under "homework".'
                    )
                owners[at] = found.pop()
        return [owners.get(at) for at in range(len(people))]

    def with_hint(self, match: StudentMatch, spells: Sequence[str]) -> StudentMatch:
        """Add a clue to a failed match: the student whose puzzle has the spells that were typed."""
        typed = set(map(name_key, spells))
        if match.student or len(typed) < 2:
            return match
        owners = [student for student, known in self._spells.items() if typed <= known]
        if len(owners) != 1:
            return match
        note = f"{match.note} The spells are from the puzzle of {owners[0].folder}.".strip()
        return StudentMatch(None, match.reason, note, (owners[0],))

    def _headers_for(self, column: str, people: Sequence[Person]) -> list[str]:
        """Find which of the roster's id columns a sheet's id column corresponds to.

        It matters because the same number may be one student's ID and another's SIS ID.
        """
        rows = [(self.named(p.name), p.ids[column]) for p in people if column in p.ids]
        merit = {}
        for header in self._ids:
            pairs = [(named, self.with_id(text, [header])) for named, text in rows]
            hits = sum(bool(owners) for _, owners in pairs)
            clashes = sum(bool(named and owners and not named & owners) for named, owners in pairs)
            merit[header] = hits - 2 * clashes
        same = [header for header in merit if header_key(header) == header_key(column)]
        if same and header_key(column) != "id":
            return same
        best = max(merit.values(), default=0)
        return [header for header in merit if merit[header] == best and best > 0]

    def _match(self, person: Person, headers: Mapping[str, list[str]]) -> StudentMatch:
        named = self.named(person.name)
        owners = set() if named else set(self.with_id(person.name))
        for column, text in person.ids.items():
            owners |= self.with_id(text, None if is_email(text) else headers[column])
        if len(owners) > 1 or (owners and named and not owners & named):
            both = in_order(owners | named)
            note = f"The row points to {describe(both, 'and')}. Correct its name, email or id."
            return StudentMatch(None, Reason.NAME_AND_ID_DISAGREE, note, both)
        if len(owners or named) == 1:
            return StudentMatch(next(iter(owners or named)))
        if named:
            note = f"It could be {describe(in_order(named), 'or')}. Add the email or the id."
            return StudentMatch(None, Reason.NAMESAKES, note, in_order(named))
        if not person.label:
            return StudentMatch(None, Reason.BLANK_NAME)
        nearest = self._nearest(person)
        note = f"The nearest name on the roster is {describe(nearest, 'or')}." if nearest else ""
        return StudentMatch(None, Reason.UNKNOWN_STUDENT, note, nearest)

    def _nearest(self, person: Person) -> tuple[Student, ...]:
        """Those whose name or email is most like the one typed, or holds all of its words."""
        typed = set(name_words(person.name[:MAX_NAME_LENGTH]))
        if partial := [
            s for s, own in self._words.items() if typed and (typed < own or own < typed)
        ]:
            return in_order(partial)
        texts = _plain_spellings(person.name, person.ids)
        near = [
            key
            for text in texts
            if (key := nearest(text, self._plain, _tuning.NEAREST_NAME_LIKENESS))
        ]
        return in_order({student for key in near for student in self._plain[key]})


def describe(students: Sequence[Student], joiner: str) -> str:
    """Names for the instructor, with an id where two are alike."""
    alike = Counter(name_key(student.name) for student in students)
    names = [s.folder if alike[name_key(s.name)] > 1 else s.name for s in students[:5]]
    return f" {joiner} ".join(names)


def in_order(students: Iterable[Student]) -> tuple[Student, ...]:
    """The students by name, so that nothing depends on the order of a set."""
    return tuple(sorted(students, key=lambda student: (student.name, student.folder)))


def _plain_spellings(name: str, ids: Mapping[str, str]) -> set[str]:
    texts = [name[:MAX_NAME_LENGTH], *filter(is_email, ids.values())]
    return {" ".join(sorted(name_words(text.partition("@")[0]))) for text in texts} - {""}


def _shares_an_id(person: Person, student: Student) -> bool:
    return bool(set(map(id_key, person.ids.values())) & set(map(id_key, student.ids.values())))
