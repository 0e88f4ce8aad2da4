"""Who uploaded a file and when, by what a course site put in its path or its metadata.

The site writes the start of a path, and the student chooses the end. So if a path has two labels,
only the first is believed. The sites' patterns are in `sites.py`, in the folder above.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, permutations
from typing import Any

import yaml

from manasci.classroom import _tuning
from manasci.classroom._homework._collecting.answer import When, seconds
from manasci.classroom._homework._students.key import Student
from manasci.classroom._homework._students.names import are_related, name_words
from manasci.classroom._homework._students.people import is_email
from manasci.classroom._homework._students.register import Register, in_order
from manasci.classroom._homework.sites import SITES

METADATA = "submission_metadata.yml"  # Gradescope's, beside its folders.
_LABELS = [
    (site, re.compile(f"(?:^|(?<=/)){pattern}"), pattern == site.doubtful_label)
    for site in SITES
    for pattern in (site.doubtful_label, *site.labels)
    if pattern
]


def site_label(path: str, *, try_doubtful: bool = True) -> dict[str, Any]:
    """Read the label that a course site wrote in a path.

    Args:
        path: A file's path in a download.
        try_doubtful: Whether to try each site's `doubtful_label` too.

    Returns:
        Nothing if there is no label. Otherwise the named groups that `Site` lists, with the
        `folder` that holds the label, the path up to the `label`'s end, which all of one upload's
        files share, and whether the label `is_doubtful`.
    """
    found = [
        (match, site, is_doubtful)
        for site, pattern, is_doubtful in _LABELS
        if (try_doubtful or not is_doubtful) and (match := pattern.search(path))
    ]
    if not found:
        return {}
    first, site, is_doubtful = min(found, key=lambda label: label[0].end())
    fields = {name: text for name, text in first.groupdict().items() if text}
    if site.serial_is_of_zip and "/" in path[first.end() :]:
        fields.pop("serial", None)  # It dates the zip, which may hold old work.
    folder = path[: first.start()]
    return {
        "is_doubtful": is_doubtful,
        "label": path[: first.end()],
        "folder": folder,
        "account": folder,
    } | fields


@dataclass(frozen=True)
class Upload:
    """Where a file came from.

    Attributes:
        label: The start of its path, which it shares with the other files of its upload.
        students: Who may have sent it.
        is_sure: Whether the site or a student's own folder shows that. If not, the students are
            only named somewhere in the path.
        when: The evidence of when it was sent.
        name: The sender's name as the site gives it.
        mentioned: If the site's label fits no student, those whom the rest of the path names.
    """

    label: str
    students: tuple[Student, ...]
    is_sure: bool = False
    when: When = field(default_factory=When)
    name: str = ""
    mentioned: tuple[Student, ...] = ()

    def is_by_a_stranger(self, owner: Student) -> bool:
        """Whether the site names someone who is not on the roster, and is not like `owner`."""
        squashed = "".join(name_words(self.name))
        shared = sum(word in squashed for word in name_words(owner.name) if len(word) > 1)
        return not (self.students or shared > 1 or are_related(self.name, owner.name))


class Uploads:
    """Works out each path's `Upload`. `metadata` holds Gradescope's listings, by their paths."""

    def __init__(self, register: Register, metadata: Mapping[str, Mapping[str, Any]]) -> None:
        self._register, self._metadata = register, metadata
        self._folders = {student.folder: student for student in register.students}
        self._by_name: dict[str, set[Student]] = defaultdict(set)
        self._by_mailbox: dict[str, set[Student]] = defaultdict(set)
        self._by_login: dict[tuple[str, ...], set[Student]] = defaultdict(set)
        self._by_word: dict[str, set[Student]] = defaultdict(set)
        for student in register.students:
            for text in student.ids.values():
                for login in map(name_words, (text, text.partition("@")[0])):
                    if len("".join(login)) > 2 and not "".join(login).isdigit():
                        self._by_login[tuple(login)].add(student)
            for word in name_words(student.name):
                if len(word) > 2 and word.isalpha():
                    self._by_word[word].add(student)
            for email in filter(is_email, student.ids.values()):
                self._by_mailbox[email.partition("@")[0].casefold()].add(student)
            words = name_words(student.name)
            turns = [words[at:] + words[:at] for at in range(len(words))]
            for order in (
                permutations(words) if len(words) <= _tuning.MOST_SHUFFLED_WORDS else turns
            ):
                self._by_name["".join(order)].add(student)

    def of(self, paths: Iterable[str], day_first: bool | None) -> dict[str, Upload]:
        """Each path's upload. Their times are read together, to tell the day from the month."""
        entries = self._labels(paths)
        folders = {path: e.get("folder", path.rpartition("/")[0]) for path, e in entries.items()}
        owned = self._owned_folders(set(folders.values()))
        times = sorted({entry.get("time", "") for entry in entries.values()})
        clues = dict(zip(times, seconds(map(_plain_time, times), day_first).tolist(), strict=True))
        # A word in every path, such as the month, may be a name only by chance.
        shared = set.intersection(*map(set, map(_words, entries))) if len(entries) > 1 else set()
        uploads = {}
        for path, entry in entries.items():
            label, students = owned[folders[path]]
            name = label.rpartition("/")[2]
            if not entry:
                named = students if label else self._mentioned_in(path, shared)
                uploads[path] = Upload(label or path, in_order(named), bool(label), name=name)
                continue
            students = students or self._sender(entry)
            firm = (tuple(clues[entry.get("time", "")]), (float(entry.get("serial", math.nan)),))
            # Times can be compared across a student's folders, and serial numbers cannot.
            is_dated = "time" in entry and len(students) == 1
            account = in_order(students) if is_dated else entry["account"]
            name = entry.get("name") or ["", *_logins(entry)][-1] or name
            when = When(firm, account=account)
            rest = () if students else self._mentioned_in(path[len(entry["label"]) :], shared)
            uploads[path] = Upload(
                entry["label"], in_order(students), True, when, name, in_order(rest)
            )
        return uploads

    def _labels(self, paths: Iterable[str]) -> dict[str, dict[str, Any]]:
        """Each path's `site_label`, with whatever the site's metadata adds to it."""
        entries = {path: site_label(path) for path in paths}
        if not any(self._sender(e) for e in entries.values() if e.get("is_doubtful")):
            entries = {path: site_label(path, try_doubtful=False) for path in entries}
        return {path: entry and self._with_metadata(entry) for path, entry in entries.items()}

    def _with_metadata(self, fields: dict[str, Any]) -> dict[str, Any]:
        entry = self._metadata.get(fields["folder"] + METADATA, {}).get(fields["account"])
        return fields | (entry or {})

    def _owned_folders(self, folders: set[str]) -> dict[str, tuple[str, set[Student]]]:
        """Find the student who owns each folder, and the enclosing folder that shows it.

        That is the outermost folder whose whole name is a student's name or id. A folder that
        stands beside such folders is someone's too, even if their name is not on the roster.
        """
        chains = {f: list(accumulate(f.split("/"), "{}/{}".format)) for f in folders}
        owners = {p: self._called(p.rpartition("/")[2]) for chain in chains.values() for p in chain}
        first = {f: next(filter(owners.get, chain), "") for f, chain in chains.items()}
        parents = {path.rpartition("/")[0] for path in first.values() if path}
        for folder, chain in chains.items():
            beside = (path for path in chain if path.rpartition("/")[0] in parents)
            first[folder] = first[folder] or next(beside, "").rstrip("/")
        return {f: (path, owners.get(path) or self._named_in(path)) for f, path in first.items()}

    def _called(self, text: str) -> set[Student]:
        """The students whose name, folder, id or email is exactly this text."""
        own = {self._folders[text]} if text in self._folders else set()
        by_id = self._register.with_id(text) or self._by_mailbox.get(text.casefold(), set())
        return self._register.named(text) or own or by_id

    def _sender(self, entry: Mapping[str, Any]) -> set[Student]:
        """The students whom a label or an entry of metadata gives as the sender."""
        register = self._register
        if "people" in entry:
            return {student for person in entry["people"] for student in self._sender(person)}
        for text in (entry.get("email"), entry.get("sid")):
            if text and (found := register.with_id(text)):
                return found
        if logins := _logins(entry):
            keys = [login.casefold() for login in logins]
            owners = (register.with_id(key) or self._by_mailbox.get(key) for key in keys)
            return next(filter(None, owners), None) or self._named_in(logins[-1])
        named = self._named_in(entry.get("name") or entry["folder"])
        # Canvas's number is the `ID` of its own gradebook, and may be anyone's id in another list.
        by_id = register.with_id(entry["id"], ["ID"]) if "id" in entry else set()
        return (named & by_id) or named or by_id

    def _mentioned_in(self, path: str, shared: set[str]) -> set[Student]:
        """Anyone whom a path may name: in full, by an id or, failing those, by part of a name."""
        named, ids = self._with_name_in(path), self._with_id_in(path)
        # An id settles which of two namesakes is meant.
        settled = {student.name for student in named & ids}
        if found := ids | {student for student in named if student.name not in settled}:
            return found
        parts = Counter(
            s for word in set(_words(path)) - shared for s in self._by_word.get(word, ())
        )
        return {student for student, count in parts.items() if count == max(parts.values())}

    def _named_in(self, text: str) -> set[Student]:
        """The students whose whole name, or whose email or login, a site wrote in a text."""
        named, ids = self._with_name_in(text), self._with_id_in(text)
        return (named & ids) or named or ids

    def _with_name_in(self, text: str) -> set[Student]:
        words = _words(text)
        runs = self._by_name.keys() & {
            "".join(words[start : start + length])
            for start in range(len(words))
            for length in range(1, _tuning.LONGEST_NAME + 1)
        }
        # A path that says Mary Ann Lee does not also name Ann Lee.
        runs = {run for run in runs if not any(run != other and run in other for other in runs)}
        return {student for run in runs for student in self._by_name[run]}

    def _with_id_in(self, text: str) -> set[Student]:
        text = _without_hand_in(text)
        fields = [part.strip(" ()-") for part in re.split(r"[/_]| - ", text)]
        words = name_words(text)
        # A short number is as likely to count the files, and four digits may be a year.
        texts = [f for f in fields if len(f) > 3 or not f.isdigit()]
        texts += [
            word for word in words if word.isdigit() and len(word) >= _tuning.SHORTEST_SURE_ID
        ]
        found = {student for text in texts for student in self._register.with_id(text)}
        for start in range(len(words)):
            for end in range(start + 1, start + _tuning.LONGEST_NAME):
                # A login that is a first name may stand in anyone's name.
                if "".join(login := tuple(words[start:end])) not in self._by_word:
                    found |= self._by_login.get(login, set())
        return found


def _without_hand_in(path: str) -> str:
    return re.sub(r"\bhand.?in\b|\.json", "_", path[-500:].replace("_", "/"), flags=re.I)


def _logins(entry: Mapping[str, Any]) -> list[str]:
    """The logins that a label may hold, longest first. A login may have an underscore in it too."""
    if "titled_login" not in entry:
        return [entry["login"]] if "login" in entry else []
    parts = entry["titled_login"].split("_")
    return ["_".join(parts[at:]) for at in range(1, len(parts))] or parts


def _words(path: str) -> list[str]:
    """The words and numbers in a path. They are split even if joined, as in `marsh_ida501`."""
    words = name_words(_without_hand_in(path))
    return [part for word in words for part in re.findall(r"\d+|\D+", word)]


def read_metadata(data: bytes) -> dict[str, dict[str, Any]] | None:
    """The people and the time of each of Gradescope's submissions, or None if it is damaged."""
    try:
        # Gradescope writes `...` between some entries, where YAML would end the document.
        content = yaml.load(re.sub(rb"(?m)^\.\.\.\r?$", b"", data), yaml.BaseLoader)
        entries = {}
        for folder, entry in content.items():
            people = [
                {key: str(person.get(f":{key}", "")) for key in ("name", "email", "sid")}
                | {"folder": ""}
                for person in entry.get(":submitters") or ()
            ]
            entries[folder] = {"people": people, "name": ", ".join(p["name"] for p in people)}
            entries[folder]["time"] = str(entry.get(":created_at", ""))
    except (yaml.YAMLError, AttributeError, TypeError, RecursionError):
        return None
    return entries


def _plain_time(text: str) -> str:
    """Respell a time from a path so that it can be parsed. A file's name cannot hold colons."""
    text = re.sub(r"^(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)$", r"\1 \2:\3:\4", text)
    text = re.sub(r"(:\d\d)(?:\.\d+)? (Z|[-+]\d\d:?\d\d)$", r"\1\2", text)
    return re.sub(r"(\d{4}.*?\s)(\d\d?)[ _h.]?(\d\d)(\s?[APap]\.?[Mm]\.?)?$", r"\1\2:\3\4", text)
