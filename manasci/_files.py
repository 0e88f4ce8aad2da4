"""Users' paths, and writing files whole or not at all."""

import contextlib
import os
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path

from manasci._errors import InputError
from manasci._text import listed


def user_path(path: str | os.PathLike[str]) -> Path:
    """Read a path that a user gave. Every command and public call passes its paths through here.

    Args:
        path: It may start with `~`, which many shells leave as it is.

    Returns:
        The path, with the home folder in place of `~`.
    """
    return Path(os.path.expanduser(path))  # noqa: PTH111  # pathlib raises for an unknown user.


def explain(error: OSError, path: str | os.PathLike[str]) -> str:
    """Say why a file could not be read or written.

    Args:
        error: What the system raised.
        path: The file.

    Returns:
        The cause, to follow a colon, and what to do if another program may be holding the file.
    """
    cause = f"{error.strerror or error}".rstrip(".")
    # Windows gives the same error for a file that is open elsewhere as for a forbidden one.
    if isinstance(error, PermissionError) and os.path.isfile(user_path(path)):  # noqa: PTH113
        return (
            f"{cause}. If {Path(path).name} is open in another program, such as Excel, "
            "close it there and try again."
        )
    return f"{cause}."


def refuse_existing(paths: Iterable[Path]) -> None:
    """Stop before any work is done if it would replace a file.

    Args:
        paths: The files that the work will write.
    """
    for path in paths:
        if _is_taken(path):
            raise InputError(f"{path} already exists. Choose another --out, or pass --force.")


def refuse_inputs(
    outputs: Iterable[Path], inputs: Iterable[Path | None], flag: str = "--out"
) -> None:
    """Stop if a file that the work reads is one that it would write, under any spelling or link.

    Args:
        outputs: The files that the work will write.
        inputs: The files that it reads, with None for one that was not given.
        flag: What the user should change.
    """
    read = {_identity(path) for path in inputs if path} - {None}
    for path in outputs:
        if _identity(path) in read:
            raise InputError(
                f"{path} is an input, so even --force does not replace it. "
                f"Give {flag} a path that is not being read."
            )


def _identity(path: Path) -> object:
    try:
        # Resolved first, since `new/../log.csv` is the log once the writer has made `new`.
        path = user_path(path).resolve()
        found = path.stat()
    except (OSError, RuntimeError):
        return None
    # Some network drives give every file the number 0.
    return (found.st_dev, found.st_ino) if found.st_ino else path


def require_writable(path: Path, *, force: bool) -> None:
    """Find out before a long job, not after it, whether its result can be saved.

    Args:
        path: The file that the job will write.
        force: Whether it may replace a file.
    """
    _require_free([path], force)
    draft = _draft_name(path)
    try:
        _write_draft(draft, b"")
        draft.unlink()
        if not _is_taken(path):  # Windows objects to a bad name only when the file is made.
            path.touch(exist_ok=False)
            path.unlink()
    except OSError as error:
        raise _cannot_write(path, error) from error


def write_files(
    files: Mapping[Path, str | bytes], *, force: bool = False, remove: Iterable[Path] = ()
) -> None:
    """Write each file whole, and put none in place until all of them are ready.

    Args:
        files: The content of each path. Text is UTF-8, with its line ends left as they are.
        force: Whether to replace files that exist.
        remove: Outdated files, which are deleted once the new ones are ready.
    """
    _require_free(files, force)
    drafts = {path: _draft_name(path) for path in files}
    outdated = list(remove)
    written: list[str] = []
    try:
        for path, content in files.items():
            _write_draft(drafts[path], content.encode() if isinstance(content, str) else content)
        _require_free(files, force)  # Another run may have made one meanwhile.
        _require_free(outdated, force=True)
        for path in outdated:
            path.unlink()
        for path, draft in drafts.items():
            draft.replace(path)
            written.append(path.name)
    except OSError as error:
        done = f" Already written: {listed(written)}." if written else ""
        raise InputError(f"{_cannot_write(path, error)}{done}") from error
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


def _require_free(paths: Iterable[Path], force: bool) -> None:
    for path in paths:
        if not force:
            refuse_existing([path])
        elif _is_taken(path):
            _require_replaceable(path)


def _require_replaceable(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    try:
        path.rename(path)  # It changes nothing, but Windows refuses it while the file is open.
    except PermissionError as error:
        raise _cannot_write(path, error) from error
    except OSError:
        return  # Any other fault will show when the file is written.


def _draft_name(path: Path) -> Path:
    """Beside its target, as a rename cannot cross drives. `tempfile` would make it private."""
    return path.parent / f".manasci-{secrets.token_hex(8)}.tmp"


def _write_draft(draft: Path, content: bytes) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(content)


def _is_taken(path: Path) -> bool:
    """Not `exists`, which hides or raises these errors depending on the version of Python."""
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise _cannot_write(path, error) from error
    return True


def _cannot_write(path: Path, error: OSError) -> InputError:
    if isinstance(error, FileExistsError | NotADirectoryError):
        return InputError(f"Cannot write {path}: a file stands where its folder should be.")
    return InputError(f"Cannot write {path}: {explain(error, path)}")
