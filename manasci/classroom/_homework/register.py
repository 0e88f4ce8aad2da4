"""Deciding whose answer a row is: by email or id first, and then by name."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from manasci.classroom._homework.key import Student
from manasci.classroom._homework.names import (
    MAX_NAME_LENGTH,
    likeness,
    loose_keys,
    name_words,
    ungarbled,
)
from manasci.classroom._homework.people import Person, id_key, is_email
from manasci.records import header_key, name_key

_NEAR = 0.6
_SHORTLIST = 10


@dataclass(frozen=True)
class Match:
    """A student or, with none, the `reason` why not and the students who may be meant.

    Beside a student, a `note` is a doubt that the instructor should see.
    """

    student: Student | None = None
    reason: str = ""
    note: str = ""
    suspects: tuple[Student, ...] = ()


class Register:
    """The students of a key, ready to be looked up."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.students = students
        self._exact: dict[str, set[Student]] = defaultdict(set)
        self._loose: dict[str, set[Student]] = defaultdict(set)
        self._ids: dict[str, dict[str, set[Student]]] = defaultdict(lambda: defaultdict(set))
        self._pairs = {s: _letter_pairs(s.name, s.ids) for s in students}
        self._spells = {s: set(map(name_key, s.world.book.names)) for s in students}
        for student in students:
            self._exact[name_key(student.name)].add(student)
            spellings = {student.name, student.folder, *ungarbled(student.name)}
            for key in set().union(*map(loose_keys, spellings)):
                self._loose[key].add(student)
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
            if len(owners := self._ids[header].get(key, set())) == 1:
                found |= owners
        if not found and is_email(text) and not key.partition("@")[0].isalpha():
            return self.with_id(text.partition("@")[0])  # As in s1234567@example.edu.
        return found

    def match_all(self, people: Sequence[Person]) -> list[Match]:
        """Each row's student. The rows are matched together, as they show what a column holds."""
        columns = dict.fromkeys(column for person in people for column in person.ids)
        headers = {column: self._headers_for(column, people) for column in columns}
        matches = {person: self._match(person, headers) for person in set(people)}
        return [matches[person] for person in people]

    def with_hint(self, match: Match, spells: Sequence[str]) -> Match:
        """A failed match, with the student whose puzzle has these spells among its suspects."""
        typed = set(map(name_key, spells))
        if match.student or len(typed) < 2:
            return match
        owners = [student for student, known in self._spells.items() if typed <= known]
        if len(owners) != 1:
            return match
        note = f"{match.note} The spells are from the puzzle of {owners[0].folder}.".strip()
        return Match(None, match.reason, note, (owners[0],))

    def _headers_for(self, column: str, people: Sequence[Person]) -> list[str]:
        """The roster's columns that a sheet's column copies: 12 may be an ID and a SIS ID too."""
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

    def _match(self, person: Person, headers: Mapping[str, list[str]]) -> Match:
        named = self.named(person.name)
        owners = set() if named else set(self.with_id(person.name))
        for column, text in person.ids.items():
            owners |= self.with_id(text, None if is_email(text) else headers[column])
        if len(owners) > 1 or (owners and named and not owners & named):
            both = _in_order(owners | named)
            note = f"The row points to {describe(both, 'and')}. Correct its name, email or id."
            return Match(None, "the name and the id disagree", note, both)
        if len(owners or named) == 1:
            return Match(next(iter(owners or named)))
        if named:
            note = f"It could be {describe(_in_order(named), 'or')}. Add the email or the id."
            return Match(None, "several students have this name", note, _in_order(named))
        if not person.label:
            return Match(None, "blank name")
        nearest = self._nearest(person)
        note = f"The nearest name on the roster is {describe(nearest, 'or')}." if nearest else ""
        return Match(None, "unknown student", note, nearest)

    def _nearest(self, person: Person) -> tuple[Student, ...]:
        typed = set(name_words(person.name[:MAX_NAME_LENGTH]))

        def nearness(student: Student) -> float:
            scores = [likeness(person.name, student.name)] if typed else []
            known = set(name_words(student.name))
            if typed and (typed <= known or known <= typed):
                scores.append(0.9)
            for text in filter(is_email, person.ids.values()):
                spellings = (student.name, *filter(is_email, student.ids.values()))
                scores += [likeness(text.split("@")[0], s.split("@")[0]) for s in spellings]
            return max(scores, default=0)

        # A quick measure picks out a few, as a large class has too many to compare in full.
        pairs = _letter_pairs(person.name, person.ids)
        shortlist = heapq.nlargest(
            _SHORTLIST,
            self._pairs.items(),
            lambda own: len(own[1] & pairs) / len(own[1] | pairs | {""}),
        )
        scores = {student: nearness(student) for student, _ in shortlist}
        best = max(*scores.values(), _NEAR)
        return _in_order(student for student in scores if scores[student] == best)


def describe(students: Sequence[Student], joiner: str) -> str:
    """Names for the instructor, with an id where two are alike."""
    alike = Counter(name_key(student.name) for student in students)
    names = [s.folder if alike[name_key(s.name)] > 1 else s.name for s in students[:5]]
    return f" {joiner} ".join(names)


def _in_order(students: Iterable[Student]) -> tuple[Student, ...]:
    return tuple(sorted(students, key=lambda student: (student.name, student.folder)))


def _letter_pairs(name: str, ids: Mapping[str, str]) -> set[str]:
    emails = (text.partition("@")[0] for text in ids.values() if is_email(text))
    words = name_words(" ".join([name[:MAX_NAME_LENGTH], *emails]))
    return {f" {word} "[at : at + 2] for word in words for at in range(len(word) + 1)}
