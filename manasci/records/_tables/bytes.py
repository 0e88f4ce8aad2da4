"""A file's bytes, unpacked and within a limit."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from manasci._errors import InputError
from manasci._files import explain, user_path
from manasci.records._limits import too_large

FilePath = str | os.PathLike[str]

MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# A packed file is known by its first bytes, since a browser may unpack a file and keep its name.
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
# zipfile raises a RuntimeError for a password, and for a method that it does not know.
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@contextmanager
def open_unpacked(path: FilePath) -> Iterator[Any]:
    """Open a file that may be packed with gzip, bzip2 or xz, or be alone in a `.zip`.

    Args:
        path: The file.

    Returns:
        A context that gives a stream of its unpacked bytes. Damage raises an InputError.
    """
    file = user_path(path)
    try:
        if file.is_dir():
            raise InputError(f"{path} is a folder. Name a file inside it.")
        with _unzip(file) if file.suffix.lower() == ".zip" else file.open("rb") as stream:
            start = stream.peek(8)
            opener = next((_OPENERS[magic] for magic in _OPENERS if start.startswith(magic)), None)
            yield opener(stream) if opener else stream
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the name and the folder.") from None
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {path}: {explain(error, path)}") from error
        raise InputError(
            f"{path} is a damaged, incomplete or locked archive. Save or download it again."
        ) from error


def _unzip(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        # The Finder adds a folder of its own to each archive that it makes.
        names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/", name)]
        if len(names) != 1:
            raise InputError(
                f"{path} is a zip archive of {len(names):,} files. Unpack it, and name one of them."
            )
        return archive.open(names[0])


def read_bytes(path: FilePath, limit: int) -> bytes:
    """A file's unpacked bytes. An empty file is refused, and so is one of over `limit` bytes."""
    with open_unpacked(path) as stream:
        is_packed = not isinstance(stream, io.BufferedReader)
        size = limit
        if user_path(path).is_file():  # A pipe cannot be measured.
            # Seeking stores nothing, so a file that unpacks to a huge size cannot fill the memory.
            size = stream.seek(limit + 1) if is_packed else stream.seek(0, io.SEEK_END)
            stream.seek(0)
        if size > limit or len(data := stream.read(size + 1)) > limit:
            raise too_large(str(path), limit, unpacked=is_packed)
    if not data or data.isspace() or data in MARKS:
        raise InputError(f"{path} is empty. Check that it was saved.")
    return data


def damaged(source: str, kind: str) -> InputError:
    return InputError(f"{source} is a damaged or incomplete {kind}. Save or download it again.")
