"""With no roster, deciding which rows of a sheet are from one student."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from manasci.classroom._homework._students.key import Student
from manasci.classroom._homework._students.names import MAX_NAME_LENGTH, are_related, loose_keys
from manasci.classroom._homework._students.people import Person, id_key, is_email
from manasci.classroom._homework._students.register import StudentMatch
from manasci.classroom._homework.reasons import Reason
from manasci.puzzle import World
from manasci.records import name_key

_Id = tuple[str, str]  # A column's header, and the key of an email or id under it.


def match_without_key(people: Sequence[Person], world: World) -> list[StudentMatch]:
    """Group the rows into students, who all have the puzzle of one world."""
    useful = _identifying_columns(people)
    by_id: dict[_Id, list[Student]] = defaultdict(list)
    by_name: dict[str, list[Student]] = defaultdict(list)
    matches = {}
    # The fullest rows go first, in an order that does not depend on the sheet's.
    for person in sorted(set(people), key=lambda p: (-len(p.ids), -len(p.name), repr(p))):
        ids = {(column, id_key(text)) for column, text in person.ids.items() if column in useful}
        names = loose_keys(person.name[:MAX_NAME_LENGTH]) or {name_key(person.name)} - {""}
        keys = {f"{name}\n{person.section}" for name in names}
        found = _known_by_id(person, ids, by_id) or _known_by_name(keys, ids, by_name)
        if not person.label:
            matches[person] = StudentMatch(None, Reason.BLANK_NAME)
        elif len(found) > 1:
            reason, note = Reason.NAMESAKES, "Add the email or the id."
            matches[person] = StudentMatch(None, reason, note, tuple(found))
        else:
            student = found.pop() if found else Student(person.label, "", world, person.ids)
            others = [other for key in sorted(ids) for other in by_id[key] if other is not student]
            note = f"{others[0].name} has the same id, and is marked too." if others else ""
            matches[person] = StudentMatch(student, note=note)
            for group in (*(by_id[key] for key in ids), *(by_name[key] for key in keys)):
                if student not in group:
                    group.append(student)
    return [matches[person] for person in people]


def _known_by_id(person: Person, ids: set[_Id], by_id: Mapping[_Id, list[Student]]) -> set[Student]:
    """The students so far who have one of these ids, and may be this person."""
    # A mistyped number may well be another student's, but a mistyped email hardly is.
    return {
        student
        for column, key in ids
        for student in by_id.get((column, key), ())
        if is_email(key)
        or student.name in student.ids.values()
        or are_related(student.name, person.name)
    }


def _known_by_name(
    keys: set[str], ids: set[_Id], by_name: Mapping[str, list[Student]]
) -> set[Student]:
    """The students so far who have this name and section, and no id that could contradict it."""
    return {
        student
        for key in keys
        for student in by_name.get(key, ())
        if not any(column in student.ids for column, _ in ids)
    }


def _identifying_columns(people: Sequence[Person]) -> set[str]:
    """The columns of ids that tell students apart.

    A column does not if it gives most of the class one value, as the course's own id does.
    """
    useful = set()
    for column in {column for person in people for column in person.ids}:
        pairs = {(id_key(p.ids[column]), name_key(p.name)) for p in people if column in p.ids}
        commonest, _ = Counter(key for key, _ in sorted(pairs)).most_common(1)[0]
        first, *others = sorted(name for key, name in pairs if key == commonest)
        strangers = sum(not are_related(first, name) for name in others)
        # One student may well give a nickname once.
        allowed = 1 if is_email(commonest) else 0
        if strangers <= allowed or 2 * (1 + strangers) <= len(pairs):
            useful.add(column)
    return useful
