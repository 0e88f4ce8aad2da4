"""The files in a folder or a zip. What is wrong with one upload affects no other."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from manasci._errors import InputError
from manasci._files import explain
from manasci.classroom._homework._collecting.uploads import METADATA, site_label
from manasci.classroom._homework._setting.hand_in import MARKER, MAX_BYTES

MAX_ZIP_BYTES = 100_000_000
MAX_ZIP_FILES = 1_000
MAX_UPLOAD_BYTES = 20_000_000  # Of files that may be hand-ins.
_USUAL_BYTES = 20_000  # A file of this size is always read, as a whole class may share a folder.
_DEEPEST = 2  # A site's zip may be in a folder, and a student's zip in that.
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".zipx")


@dataclass(frozen=True)
class File:
    """One file of a download.

    Attributes:
        name: Its path within the download.
        data: Its bytes, if it may be a hand-in or a site's metadata.
        problem: Why it was not read, if it may hold a hand-in.
    """

    name: str
    data: bytes | None = None
    problem: str = ""


def files_in(path: Path, out: Path | None) -> tuple[list[File], list[Path]]:
    """List the files in a download, and the paths on disk that were read.

    If the folder of grades, `out`, is inside the download, its tables and pages are left out.
    """
    reader = _Reader()
    if path.is_dir():
        found = sorted(file for file in path.rglob("*") if file.is_symlink() or not file.is_dir())
        if out and path.resolve() in out.resolve().parents:
            own = path / out.resolve().relative_to(path.resolve())
            found = [f for f in found if own not in f.parents or f.suffix not in (".csv", ".html")]
        files = [
            file
            for one in found
            for file in reader.read(one.relative_to(path).as_posix(), partial(_open, one), 0)
        ]
        return files, found
    try:
        if path.suffix.lower() != ".zip":
            with path.open("rb") as stream:
                return [File(path.name, stream.read(MAX_BYTES + 1))], [path]
        with zipfile.ZipFile(path) as archive:
            return sorted(reader.unzip(archive, "", 1), key=lambda file: file.name), [path]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {explain(error, path)}") from error
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(f"Cannot open {path} as a zip. Download it again.") from error


def is_hidden(name: str) -> bool:
    """Whether a path is that of a checkpoint, or of what a system adds to a folder."""
    return any(re.match(r"\.\w|__MACOSX", part) for part in name.split("/"))


def _open(path: Path) -> IO[bytes]:
    if path.exists() and not path.is_file():
        raise OSError("it is not a plain file")
    return path.open("rb")


class _Reader:
    def __init__(self) -> None:
        self._spent: Counter[str] = Counter()

    def unzip(self, archive: zipfile.ZipFile, prefix: str, depth: int) -> Iterator[File]:
        for entry in archive.infolist():
            if not (name := entry.filename.replace("\\", "/")).endswith("/"):
                yield from self.read(prefix + name, partial(archive.open, entry), depth)

    def read(self, name: str, opener: Callable[[], IO[bytes]], depth: int) -> list[File]:
        name = name.encode(errors="replace").decode()
        if is_hidden(name):
            return [File(name)]
        if name.lower().endswith(_OTHER_ARCHIVES):
            return [File(name, problem="It is an archive, but not a zip.")]
        try:
            with opener() as stream:
                if name.lower().endswith(".zip"):
                    return self._read_zip(name, stream, depth)
                return [self._read_file(name, stream)]
        # A damaged archive can make zipfile and its codecs raise nearly anything.
        except Exception as error:
            may_be_answer = name.lower().endswith((".zip", ".json", ".json.txt"))
            problem = "It is damaged or locked."
            if isinstance(error, PermissionError):
                problem = "It is locked. If it is open in another program, close it there."
            return [File(name, problem=problem if may_be_answer else "")]

    def _read_zip(self, name: str, stream: IO[bytes], depth: int) -> list[File]:
        if depth >= _DEEPEST:
            return [File(name, problem="It is a zip inside a zip.")]
        # Only an upload is limited: with no site's label, this may be the whole class's download.
        is_upload = depth > 0 or bool(site_label(name))
        if depth and len(data := stream.read(MAX_ZIP_BYTES + 1)) > MAX_ZIP_BYTES:
            return [File(name, problem=f"It is a zip of over {MAX_ZIP_BYTES // 10**6} MB.")]
        with zipfile.ZipFile(io.BytesIO(data) if depth else stream) as archive:
            if is_upload and len(archive.infolist()) > MAX_ZIP_FILES:
                return [File(name, problem=f"It is a zip of over {MAX_ZIP_FILES:,} files.")]
            return [*self.unzip(archive, f"{name}/", depth + 1)] or [File(name)]

    def _read_file(self, name: str, stream: IO[bytes]) -> File:
        label = site_label(name)
        if not label and name.rpartition("/")[2] == METADATA:
            return File(name, stream.read(MAX_UPLOAD_BYTES))
        # A browser may add .txt to a hand-in's name, and an editor may save it as UTF-16.
        start = stream.read(100)
        if not name.lower().endswith(
            (".json", ".json.txt")
        ) and MARKER.encode() not in start.replace(b"\0", b""):
            return File(name)
        upload = label.get("label", name.rpartition("/")[0])
        data = start + stream.read(_USUAL_BYTES)
        if len(data) > _USUAL_BYTES:
            if self._spent[upload] > MAX_UPLOAD_BYTES:
                limit = MAX_UPLOAD_BYTES // 10**6
                return File(name, problem=f"Its upload has over {limit} MB of JSON.")
            data += stream.read(MAX_BYTES)
            self._spent[upload] += len(data)
        return File(name, data)
