"""From the files of a download to each student's answers, with every other file accounted for."""

import re
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from manasci._errors import InputError
from manasci._text import listed, quoted
from manasci.classroom._homework._collecting.answer import Answer, Answers
from manasci.classroom._homework._collecting.picks import (
    ANOTHERS,
    DAMAGED,
    NO_FILE,
    UNKNOWN_PUZZLE,
    UNOPENED,
    Unreadable,
)
from manasci.classroom._homework._collecting.unpack import File, is_hidden
from manasci.classroom._homework._collecting.uploads import METADATA, Upload, Uploads, read_metadata
from manasci.classroom._homework._setting.hand_in import MARKER, HandIn, parse_hand_in, puzzle_id
from manasci.classroom._homework._students.key import Student
from manasci.classroom._homework._students.people import Person
from manasci.classroom._homework._students.register import Match, Register, describe, in_order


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
    metadata = {name: entries for name, entries in listings.items() if entries}
    uploads = Uploads(register, metadata).of((file.name for file in files), day_first)
    # In blind marking, or with a roster of emails, the site's names match nobody.
    if not any(upload.students and upload.name for upload in uploads.values()):
        uploads = {name: replace(upload, name="") for name, upload in uploads.items()}

    contents = {file.name: _read(file) for file in files if file.name not in listings}
    hand_ins = {name: read for name, read in contents.items() if isinstance(read, HandIn)}
    uploads = _with_senders(uploads, hand_ins, owners)

    answers, reasons = [], {}
    others: dict[str, tuple[str, Unreadable | None]] = {}
    for file in files:
        upload = uploads[file.name]
        if file.name in listings:
            reasons[file.name] = "the site's metadata" + " (damaged)" * (file.name not in metadata)
        elif is_hidden(file.name):
            reasons[file.name] = "a hidden file"
        elif isinstance(read := contents[file.name], HandIn):
            answers.append(_whole(file.name, read, owners.get(read.puzzle), upload))
        elif _is_meant_as_hand_in(file):
            traced = tuple(s for key, s in owners.items() if key.encode() in (file.data or b""))
            fault = read or Unreadable(DAMAGED, "It is not the file that the notebook writes.")
            answers.append(_answer(file.name, upload.students or traced, upload, None, fault))
        else:
            kind = "a notebook, which is not marked" if file.name.endswith(".ipynb") else ""
            reasons[file.name] = (
                f"not read: {read.note.split('. ')[0]}" if read else kind or "not a hand-in"
            )
            kept, is_faulty = others.setdefault(upload.label, (file.name, read))
            if read and not (is_faulty and uploads[kept].when.is_after(upload.when)):
                others[upload.label] = file.name, read
    answers += _without_a_hand_in(others, answers, uploads, register)
    if untold := sum(not (uploads[name].students or uploads[name].name) for name in hand_ins):
        warnings.warn(
            f"For {untold:,} of the {len(hand_ins):,} hand-ins, the path does not show who "
            "uploaded the file. Each counts for the student whose puzzle it answers, so a "
            "classmate's copy would not be noticed.",
            stacklevel=3,
        )
    for answer in answers:
        reasons.pop(answer.file, None)
    passed_over = [
        {"file": name, "name": describe(uploads[name].students, "or"), "reason": reason}
        for name, reason in reasons.items()
    ]
    return Answers(_with_choices(answers, use, owners), passed_over=passed_over)


def _read(file: File) -> HandIn | Unreadable | None:
    if file.problem or file.data is None:
        return Unreadable(DAMAGED, file.problem) if file.problem else None
    try:
        return parse_hand_in(file.data)
    except InputError as error:
        return Unreadable(DAMAGED, str(error))


def _is_meant_as_hand_in(file: File) -> bool:
    is_named = re.search(r"(?<![a-z])hand.?in[^/]*\.json[^/]*$", file.name, re.I)
    return bool(is_named) or MARKER.encode() in (file.data or b"").replace(b"\0", b"")


def _with_senders(
    uploads: Mapping[str, Upload], hand_ins: Mapping[str, HandIn], owners: Mapping[str, Student]
) -> dict[str, Upload]:
    """Where a path names nobody, a file that came with only one student's hand-ins is theirs."""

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
    others: Mapping[str, tuple[str, Unreadable | None]],
    answers: Sequence[Answer],
    uploads: Mapping[str, Upload],
    register: Register,
) -> list[Answer]:
    """An answer for each upload that has only other files, or has one that cannot be opened.

    `others` has one file of each upload: its latest that cannot be opened, if it has any.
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
        if is_extra and (not fault or any(a.when.is_after(upload.when) for a in beside)):
            continue
        if (
            fault
            and is_extra
            and not (beside and all(upload.when.is_after(a.when) for a in beside))
        ):
            fault = Unreadable(UNOPENED, fault.note)  # It may be later, so it flags the hand-in.
        heard.update(upload.students)
        fault = fault or Unreadable(NO_FILE, "Ask for the hand-in.json that the notebook writes.")
        students = in_order({a.match.student for a in beside if a.match.student}) or upload.students
        answer = _answer(name, students, upload, None, fault)
        if upload.name and not students:
            (nearest,) = register.match_all([Person(upload.name)])
            found.append(replace(answer, name=upload.name, match=nearest))
        elif students or fault.reason != NO_FILE:
            found.append(answer)
    return found


def _whole(name: str, hand_in: HandIn, owner: Student | None, upload: Upload) -> Answer:
    if owner is None:
        fault = Unreadable(UNKNOWN_PUZZLE, "It answers no puzzle in this key. Check --key.")
        return _answer(name, upload.students, upload, hand_in, fault)
    settle = f'If it is theirs, pass --use "{name}".'
    if upload.name and upload.is_by_a_stranger(owner):
        note = f"{upload.name} uploaded it, and it answers the puzzle of {owner.name}. {settle}"
        match = Match(None, "unknown student", note, (owner,))
        return Answer(upload.name, match, upload.when, file=name, hand_in=hand_in)
    # Only the site's own word outranks a classmate's name in the path. A namesake's is no sign.
    named = upload.students or upload.mentioned
    others = tuple(s for s in named if s.name != owner.name or owner not in named)
    if not others or (upload.is_sure and owner in upload.students):
        doubt = f"The site shows only that it is from {describe(upload.students, 'or')}."
        answer = _answer(name, (owner,), upload, hand_in, None)
        return replace(answer, doubt=doubt) if upload.students[1:] else answer
    fault = Unreadable(ANOTHERS, f"The file answers the puzzle of {owner.name}. {settle}")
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
        Match(*students) if len(students) == 1 else Match(None, "unknown student", note, students)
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
        a: Answer(s.name, Match(s), a.when, "\n".join(a.hand_in.spells), None, a.file, a.hand_in)
        for s, a in chosen.items()
        if a.hand_in
    }
    return [replace(settled[a], is_chosen=True) if a in settled else a for a in answers]
