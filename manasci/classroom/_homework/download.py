"""Reading a folder or a zip of hand-ins, under whatever names a course site gave them.

A hand-in says which puzzle it answers, and so whose it is. Its path is a check on that, and is the
first clue to the owner of a damaged file.
"""

import io
import math
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import permutations
from pathlib import Path, PurePosixPath

from manasci._errors import InputError
from manasci.classroom._homework.answer import Answer, Answers, When
from manasci.classroom._homework.hand_in import MARKER, MAX_BYTES, HandIn, parse_hand_in, puzzle_id
from manasci.classroom._homework.key import Student
from manasci.classroom._homework.names import name_words
from manasci.classroom._homework.picks import NO_FILE, Unreadable
from manasci.classroom._homework.register import Match, Register, describe

MAX_FILES = 20_000
MAX_BYTES_IN_ALL = 100_000_000
_LONGEST_NAME = 8  # In words.
_ZIP_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)
_BLACKBOARD_TIME = re.compile(r"_attempt_(\d{4}(?:-\d\d){5})")
_TEAMS_VERSION = re.compile(r"/version (\d{1,6})/", re.I)
_CANVAS_NUMBERS = re.compile(r"(?:^|/)[^_/]+_(?:late_)?(\d{1,18})_(\d{1,18})_[^/]*$", re.I)


def is_download(path: Path) -> bool:
    """Whether a path is a folder of hand-ins, a zip of them or a single one, and not a sheet."""
    try:
        return path.is_dir() or path.suffix.lower() in (".zip", ".json")
    except OSError:
        return False


def read_download(path: Path, register: Register) -> Answers:
    """An answer for each hand-in, and one for each student who sent only other files."""
    files, size = [], 0
    for name, data in _files(path):
        files.append((name, data))
        size += len(data)
        if len(files) > MAX_FILES or size > MAX_BYTES_IN_ALL:
            raise InputError(
                f"{path} holds over {MAX_FILES:,} files, or over {MAX_BYTES_IN_ALL // 10**6} MB "
                "of JSON. Give only the folder of hand-ins."
            )
    paths = _Paths(register)
    owners = {puzzle_id(student.world.scenario): student for student in register.students}
    answers, others = [], []
    for name, data in sorted(files, key=lambda file: file[0]):
        named = paths.students_in(name)
        try:
            hand_in = parse_hand_in(data) if _may_be_hand_in(name, data) else None
        except InputError as error:
            fault = Unreadable("unreadable file", str(error))
            named = named or [owners[puzzle] for puzzle in owners if puzzle.encode() in data]
            answers.append(_answer(name, _match_by_path(named), None, fault))
            continue
        if hand_in:
            answers.append(_whole_answer(name, hand_in, owners.get(hand_in.puzzle), named))
        elif len(named) == 1:
            others.append((name, named[0]))
    if not answers:
        raise InputError(
            f"{path} holds no hand-in. Students write one with the last cell of their notebook. "
            "To mark a sheet of spells, give the sheet itself."
        )
    heard = {s for answer in answers for s in (answer.match.student, *answer.match.suspects)}
    for name, student in others:
        if student not in heard:
            heard.add(student)
            fault = Unreadable(NO_FILE, "Ask for the hand-in.json that the notebook writes.")
            answers.append(_answer(name, Match(student), None, fault))
    return Answers(answers)


def _may_be_hand_in(name: str, data: bytes) -> bool:
    """A browser may add .txt to a hand-in's name, and a notebook may print one."""
    start = data[:100].replace(b"\0", b"")
    return name.lower().endswith(".json") or MARKER.encode() in start


def _whole_answer(
    name: str, hand_in: HandIn, owner: Student | None, named: list[Student]
) -> Answer:
    if owner and (owner in named or not named):
        return _answer(name, Match(owner), hand_in, None)
    if owner:
        note = f"The file answers the puzzle of {owner.name}."
        fault = Unreadable("another student's puzzle", note)
    else:
        fault = Unreadable("unknown puzzle", "It answers no puzzle in this key. Check --key.")
    return _answer(name, _match_by_path(named), hand_in, fault)


def _match_by_path(named: list[Student]) -> Match:
    if len(named) == 1:
        return Match(named[0])
    note = f"It could be from {describe(named, 'or')}." if named else ""
    return Match(None, "unknown student", note, tuple(named))


def _answer(name: str, match: Match, hand_in: HandIn | None, fault: Unreadable | None) -> Answer:
    """The site's record of order is firm. The student's own clock only breaks its ties."""
    site_time, version = _BLACKBOARD_TIME.search(name), _TEAMS_VERSION.search(name)
    canvas = _CANVAS_NUMBERS.search(name)
    written: datetime | None = hand_in.written if hand_in else None
    firm = (
        float(site_time[1].replace("-", "")) if site_time else math.nan,
        float(version[1]) if version else math.nan,
    )
    weak = (
        written.astimezone(UTC).timestamp() if written else math.nan,
        float(canvas[2]) if canvas else math.nan,
    )
    when = When(tuple((clue,) for clue in firm), tuple((clue,) for clue in weak))
    text = "\n".join(hand_in.spells) if hand_in else ""
    label = match.student.name if match.student else PurePosixPath(name).name
    return Answer(label, match, when, text, file=name, hand_in=hand_in, fault=fault)


class _Paths:
    """Finds students in paths such as `reedada_11_4567_hand-in.json` or `Ada Reed_12_file/`."""

    def __init__(self, register: Register) -> None:
        self._register = register
        self._by_name: dict[str, set[Student]] = defaultdict(set)
        for student in register.students:
            words = name_words(student.name)
            turns = [words[at:] + words[:at] for at in range(len(words))]
            for order in permutations(words) if len(words) <= 4 else turns:
                self._by_name["".join(order)].add(student)

    def students_in(self, path: str) -> list[Student]:
        stem = re.sub(r"hand.?in|\.json|assignsubmission_file|_attempt_[\d-]+", "_", path[-500:])
        words = name_words(stem)
        runs = {
            "".join(words[start : start + length])
            for start in range(len(words))
            for length in range(1, _LONGEST_NAME + 1)
        } & self._by_name.keys()
        # Ann Lee is not meant by Mary Ann Lee.
        runs = {run for run in runs if not any(run != other and run in other for other in runs)}
        named = {student for run in runs for student in self._by_name[run]}

        fields = [field.strip(" ()") for field in re.split(r"[/_]| - ", stem)]
        # A site adds numbers of its own, so a number counts only between namesakes.
        by_number = {s for text in fields if text.isdigit() for s in self._register.with_id(text)}
        by_login = {
            s for text in fields if not text.isdigit() for s in self._register.with_id(text)
        }
        by_folder = {s for s in named if s.folder in path}
        found = (named & by_login) or (named & by_number) or by_folder or named or by_login
        if not found and (canvas := _CANVAS_NUMBERS.search(path)):  # It drops some letters.
            found = self._register.with_id(canvas[1])
        return sorted(found, key=lambda student: student.folder)


def _files(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each file's path within the download, and as much of it as a hand-in could fill."""
    try:
        inside = path.rglob("*") if path.is_dir() else [path]
        for file in inside:
            name = file.name if file == path else file.relative_to(path).as_posix()
            if file != path and (_is_hidden(name) or not file.is_file()):
                continue
            if file.suffix.lower() == ".zip":
                yield from _zipped(file, "" if file == path else f"{name}/", is_inner=False)
                continue
            with file.open("rb") as opened:
                yield name, opened.read(_bytes_needed(name, opened.peek(100)))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or path}: {error.strerror}.") from error


def _zipped(file: Path | io.BytesIO, prefix: str, *, is_inner: bool) -> Iterator[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(file) as archive:
            for entry in archive.infolist():
                name = prefix + entry.filename.replace("\\", "/")
                if entry.is_dir() or _is_hidden(name):
                    continue
                with archive.open(entry) as opened:
                    if name.lower().endswith(".zip") and not is_inner:  # A student's own zip.
                        inner = io.BytesIO(opened.read(100 * MAX_BYTES))
                        yield from _zipped(inner, f"{name}/", is_inner=True)
                    else:
                        start = opened.read(100)
                        yield name, start + opened.read(_bytes_needed(name, start))
    except _ZIP_ERRORS as error:
        if not prefix:
            raise InputError(
                f"Cannot open {file} as a zip. Unpack it, and give the folder."
            ) from error
        yield prefix.rstrip("/"), MARKER.encode()  # Listed as an unreadable hand-in.


def _bytes_needed(name: str, start: bytes) -> int:
    return MAX_BYTES + 1 if _may_be_hand_in(name, start) else 0


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)
