"""From the files of a download to each student's answers, with every other file accounted for."""

import re
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from manasci._doubts import Doubt
from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.classroom._homework._collecting.answer import Answer, Answers
from manasci.classroom._homework._collecting.unpack import File, is_hidden
from manasci.classroom._homework._collecting.uploads import METADATA, Upload, Uploads, read_metadata
from manasci.classroom._homework._setting.hand_in import MARKER, HandIn, parse_hand_in, puzzle_id
from manasci.classroom._homework._students.key import Student
from manasci.classroom._homework._students.people import Person
from manasci.classroom._homework._students.register import (
    Register,
    StudentMatch,
    describe,
    in_order,
)
from manasci.classroom._homework.reasons import Reason, Unreadable

# A file that is not a hand-in: its name, and its fault if it cannot be opened.
_OtherFile = tuple[str, Unreadable | None]


def is_download(path: Path) -> bool:
    """Whether a path is a folder of hand-ins, a zip of them or a single one, and not a sheet."""
    try:
        return path.is_dir() or path.suffix.lower() in (".zip", ".json")
    except OSError:
        return False


def read_download(
    files: Sequence[File], register: Register, use: Sequence[str], day_first: bool | None
) -> Answers:
    """An answer for each hand-in, and one for each student who sent only other files."""
    owners = {puzzle_id(s.world.scenario): s for s in register.students if s.has_puzzle}
    listings = {
        f.name: read_metadata(f.data) for f in files if f.data and f.name.endswith(METADATA)
    }
    contents = {file.name: _read(file) for file in files if file.name not in listings}
    hand_ins = {name: read for name, read in contents.items() if isinstance(read, HandIn)}
    uploads = _with_senders(_uploads(files, listings, register, day_first), hand_ins, owners)

    answers, reasons = [], {}
    others: list[_OtherFile] = []
    for file in files:
        upload = uploads[file.name]
        if file.name in listings:
            reasons[file.name] = "the site's metadata" + " (damaged)" * (not listings[file.name])
        elif is_hidden(file.name):
            reasons[file.name] = "a hidden file"
        elif isinstance(read := contents[file.name], HandIn):
            answers.append(_whole(file.name, read, owners.get(read.puzzle), upload))
        elif _is_meant_as_hand_in(file):
            answers.append(_damaged(file, read, owners, upload))
        else:
            reasons[file.name] = _why_passed_over(file.name, read)
            others.append((file.name, read))
    answers += _without_a_hand_in(_one_for_each_upload(others, uploads), answers, uploads, register)
    _warn_of_unknown_senders([uploads[name] for name in hand_ins])

    answered = {answer.file for answer in answers}
    passed_over = [
        {"file": name, "name": describe(uploads[name].students, "or"), "reason": reason}
        for name, reason in reasons.items()
        if name not in answered
    ]
    return Answers(_with_choices(answers, use, owners), passed_over=passed_over, are_hand_ins=True)


def _uploads(
    files: Sequence[File],
    listings: Mapping[str, Mapping[str, Any] | None],
    register: Register,
    day_first: bool | None,
) -> dict[str, Upload]:
    """Who sent each file and when, by its path and by the site's `listings` of metadata."""
    metadata = {name: entries for name, entries in listings.items() if entries}
    uploads = Uploads(register, metadata).of((file.name for file in files), day_first)
    if any(upload.students and upload.name for upload in uploads.values()):
        return uploads
    # In blind marking, or with a roster of emails, the site's names match nobody.
    return {name: replace(upload, name="") for name, upload in uploads.items()}


def _why_passed_over(name: str, fault: Unreadable | None) -> str:
    if fault:
        return f"not read: {fault.note.split('. ')[0]}"
    return "a notebook, which is not marked" if name.endswith(".ipynb") else "not a hand-in"


def _one_for_each_upload(
    others: Sequence[_OtherFile], uploads: Mapping[str, Upload]
) -> dict[str, _OtherFile]:
    """Choose a file to stand for each upload: its latest that cannot be opened, or its first."""
    chosen: dict[str, _OtherFile] = {}
    for name, fault in others:
        upload = uploads[name]
        kept, is_faulty = chosen.setdefault(upload.label, (name, fault))
        if fault and not (is_faulty and uploads[kept].when.is_after(upload.when)):
            chosen[upload.label] = name, fault
    return chosen


def _warn_of_unknown_senders(uploads: Sequence[Upload]) -> None:
    if untold := sum(not (upload.students or upload.name) for upload in uploads):
        warnings.warn(
            f"For {untold:,} of the {len(uploads):,} hand-ins, the path does not show who "
            "uploaded the file. Each counts for the student whose puzzle it answers, so a "
            "classmate's copy would not be noticed.",
            stacklevel=5,
        )


def _read(file: File) -> HandIn | Unreadable | None:
    """A file's hand-in, or the fault that kept it from being read, or None for any other file."""
    if file.problem or file.data is None:
        return Unreadable(Reason.DAMAGED, file.problem) if file.problem else None
    try:
        return parse_hand_in(file.data)
    except InputError as error:
        return Unreadable(Reason.DAMAGED, str(error))


def _is_meant_as_hand_in(file: File) -> bool:
    is_named = re.search(r"(?<![a-z])hand.?in[^/]*\.json[^/]*$", file.name, re.I)
    return bool(is_named) or MARKER.encode() in (file.data or b"").replace(b"\0", b"")


def _with_senders(
    uploads: Mapping[str, Upload], hand_ins: Mapping[str, HandIn], owners: Mapping[str, Student]
) -> dict[str, Upload]:
    """Find a sender for the other files whose paths name nobody.

    If such a file came with hand-ins for only one student's puzzle, it is that student's.
    """

    def source(name: str) -> object:
        return uploads[name].when.account or name.rpartition("/")[0] or name

    senders: dict[object, set[Student]] = defaultdict(set)
    for name, hand_in in hand_ins.items():
        senders[source(name)] |= {owners[hand_in.puzzle]} if hand_in.puzzle in owners else set()
    return {
        name: replace(upload, students=tuple(senders[source(name)]))
        if len(senders[source(name)]) == 1
        and not (name in hand_ins or upload.students or upload.name)
        else upload
        for name, upload in uploads.items()
    }


def _without_a_hand_in(
    others: Mapping[str, _OtherFile],
    answers: Sequence[Answer],
    uploads: Mapping[str, Upload],
    register: Register,
) -> list[Answer]:
    """An answer for each upload that has only other files, or has one that cannot be opened.

    `others` has one file for each upload, and `answers` are the hand-ins.
    """
    by_label: dict[str, list[Answer]] = defaultdict(list)
    for answer in answers:
        by_label[uploads[answer.file].label].append(answer)
    heard = {s for answer in answers for s in (answer.match.student, *answer.match.suspects)}
    found = []
    for label, (name, fault) in others.items():
        upload, beside = uploads[name], by_label[label]
        # With no site to go by, a stray file beside a hand-in is taken to be only that.
        is_extra = bool(beside) or (heard.issuperset(upload.students) and not upload.is_sure)
        if is_extra and not (fault := _fault_beside_hand_ins(fault, upload, beside)):
            continue
        heard.update(upload.students)
        fault = fault or Unreadable(
            Reason.NO_FILE, "Ask for the hand-in.json that the notebook writes."
        )
        students = in_order({a.match.student for a in beside if a.match.student}) or upload.students
        answer = _answer(name, students, upload, None, fault)
        if upload.name and not students:
            (nearest,) = register.match_all([Person(upload.name)])
            found.append(replace(answer, name=upload.name, match=nearest))
        elif students or fault.reason != Reason.NO_FILE:
            found.append(answer)
    return found


def _fault_beside_hand_ins(
    fault: Unreadable | None, upload: Upload, hand_ins: Sequence[Answer]
) -> Unreadable | None:
    """What an extra file means for a student who also has hand-ins. None if it means nothing.

    A file that cannot be opened withdraws them if it is surely later. If it only may be later, it
    becomes `UNOPENED`, which flags them.
    """
    if not fault or any(answer.when.is_after(upload.when) for answer in hand_ins):
        return None
    if hand_ins and all(upload.when.is_after(answer.when) for answer in hand_ins):
        return fault
    return Unreadable(Reason.UNOPENED, fault.note)


def _damaged(
    file: File, fault: Unreadable | None, owners: Mapping[str, Student], upload: Upload
) -> Answer:
    """The answer for a hand-in that cannot be read. Its puzzle's id may still be in its bytes."""
    traced = tuple(s for key, s in owners.items() if key.encode() in (file.data or b""))
    fault = fault or Unreadable(Reason.DAMAGED, "It is not the file that the notebook writes.")
    return _answer(file.name, upload.students or traced, upload, None, fault)


def _whole(name: str, hand_in: HandIn, owner: Student | None, upload: Upload) -> Answer:
    """The answer for a readable hand-in. It counts only if the puzzle's owner may have sent it."""
    if owner is None:
        fault = Unreadable(Reason.UNKNOWN_PUZZLE, "It answers no puzzle in this key. Check --key.")
        return _answer(name, upload.students, upload, hand_in, fault)
    settle = f'If it is theirs, pass --use "{name}".'
    if upload.name and upload.is_by_a_stranger(owner):
        note = f"{upload.name} uploaded it, and it answers the puzzle of {owner.name}. {settle}"
        match = StudentMatch(None, Reason.UNKNOWN_STUDENT, note, (owner,))
        return Answer(upload.name, match, upload.when, file=name, hand_in=hand_in)
    # Only the site's own word outranks a classmate's name in the path. A namesake's is no sign.
    named = upload.students or upload.mentioned
    others = tuple(s for s in named if s.name != owner.name or owner not in named)
    if not others or (upload.is_sure and owner in upload.students):
        senders = describe(upload.students, "or")
        doubt = Doubt("several_senders", f"The site shows only that it is from {senders}.")
        answer = _answer(name, (owner,), upload, hand_in, None)
        return replace(answer, doubt=doubt) if upload.students[1:] else answer
    fault = Unreadable(Reason.ANOTHERS, f"The file answers the puzzle of {owner.name}. {settle}")
    answer = _answer(name, others, upload, hand_in, fault)
    if upload.is_sure and upload.students:
        return answer
    # A name in a file's name may be a partner's, so this may be the owner's latest after all.
    return replace(answer, match=replace(answer.match, suspects=(*answer.match.suspects, owner)))


def _answer(
    name: str,
    students: tuple[Student, ...],
    upload: Upload,
    hand_in: HandIn | None,
    fault: Unreadable | None,
) -> Answer:
    note = f"It could be from {describe(students, 'or')}." if students else ""
    match = (
        StudentMatch(*students)
        if len(students) == 1
        else StudentMatch(None, Reason.UNKNOWN_STUDENT, note, students)
    )
    text = "\n".join(hand_in.spells) if hand_in else ""
    label = match.student.name if match.student else name.rpartition("/")[2]
    return Answer(label, match, upload.when, text, file=name, hand_in=hand_in, fault=fault)


def _with_choices(
    answers: list[Answer], use: Sequence[str], owners: Mapping[str, Student]
) -> list[Answer]:
    """Make each file that the instructor names the answer of its puzzle's owner."""
    chosen: dict[Student, Answer] = {}
    for text in use:
        text = text.replace("\\", "/")
        found = [a for a in answers if a.file == text] or [a for a in answers if text in a.file]
        puzzles = [answer.hand_in.puzzle for answer in found if answer.hand_in]
        if len(found) != 1 or not puzzles or puzzles[0] not in owners:
            fits = listed(answer.file for answer in found) or "none"
            raise InputError(
                f"--use {quoted(text)} must be the path of one readable hand-in for this key, or a "
                f"unique part of it. It fits {fits}."
            )
        if chosen.setdefault(owner := owners[puzzles[0]], found[0]) is not found[0]:
            raise InputError(f"--use names two files for {owner.name}. Choose one.")
    settled = {
        a: Answer(
            s.name, StudentMatch(s), a.when, "\n".join(a.hand_in.spells), None, a.file, a.hand_in
        )
        for s, a in chosen.items()
        if a.hand_in
    }
    return [replace(settled[a], is_chosen=True) if a in settled else a for a in answers]
