"""Lesson 10's football results, which are other people's work and are downloaded on request."""

from __future__ import annotations

import hashlib
import io
import logging
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from manasci._errors import InputError
from manasci._files import require_writable, user_path, write_files
from manasci._progress import Progress, reporter
from manasci.classroom._course.data import data_folder

if TYPE_CHECKING:
    import pandas as pd

_FILE_NAME = "football.csv"
_COMMIT = "65d212aac5deec5157071dcf6e9b05fce0223c84"
_URL = f"https://raw.githubusercontent.com/martj42/international_results/{_COMMIT}/results.csv"
_SHA256 = "100afa17b2258ffcc0e9ef9612e374c5349e2b9390ec450b72147d4643c42070"
_CREDIT = (
    "The football results were compiled by Mart Jürisoo, and are in the public domain (CC0): "
    "https://github.com/martj42/international_results"
)
_TIMEOUT_SECONDS = 30


class DownloadNeeded(InputError):
    """A lesson lacks a file that must be downloaded. The message says how to fetch it."""


def football_results() -> pd.DataFrame:
    """Load the results of men's international football matches. It never uses the network.

    The file is `football.csv` in `data_folder()`, or else in the folder that the environment
    variable MANASCI_EXTERNAL_DATA names.

    Returns:
        A row for each match, oldest first, with its `date`, `home_team`, `away_team`, `home_score`,
        `away_score`, `tournament`, `city` and `country`, and whether the ground was `neutral`.

    Raises:
        DownloadNeeded: The file is missing, or is not the version that the lesson was written for.
    """
    import pandas as pd

    paths = [data_folder() / _FILE_NAME]
    if shared := os.environ.get("MANASCI_EXTERNAL_DATA"):
        paths.append(user_path(shared) / _FILE_NAME)
    for path in paths:
        if content := _pinned_content(path):
            return pd.read_csv(io.BytesIO(content), encoding="utf-8", parse_dates=["date"])
    if paths[0].exists():
        raise DownloadNeeded(
            f"The {_FILE_NAME} in the data folder is not the version that this lesson needs. "
            "Replace it with `manasci fetch --force`, or with `fetch_football(force=True)` in the "
            "notebook."
        )
    raise DownloadNeeded(
        "This lesson needs the football results (3.7 MB). Fetch them with `manasci fetch`, or "
        "with `fetch_football()` in the notebook."
    )


def fetch_football(
    *, url: str | None = None, force: bool = False, progress: Progress = True
) -> Path:
    """Download lesson 10's football results into `data_folder()`, unless they are already there.

    The file is saved only once it is whole and has the expected SHA-256 hash.

    Args:
        url: The web address of another copy, such as your school's. By default the file comes from
            one fixed commit of its author's repository on GitHub.
        force: Whether to replace a different file of the same name.
        progress: Whether to report the steps and the data's credit on standard error, or a function
            that takes each message.

    Returns:
        The file's path.

    Raises:
        InputError: The download failed or gave another file, or the file cannot be saved.
    """
    say, path = reporter(progress), data_folder() / _FILE_NAME
    url = _URL if url is None else url
    if not url.lower().startswith(("http://", "https://")):
        raise InputError(
            f"{url!r} is not a web address. If you have the file already, copy it to {path}."
        )
    if _pinned_content(path):
        say("The football results are already here.")
    else:
        if path.is_file() and not force:
            raise InputError(
                f"{path} is not the version that lesson 10 needs. Move it, or replace it by "
                "passing --force (in Python, force=True)."
            )
        require_writable(path, force=True)
        say(f"Downloading 3.7 MB from {url}")
        write_files({path: _download(url, path)}, force=force)
    say(_CREDIT)
    return path


def _pinned_content(path: Path) -> bytes | None:
    """The file's bytes, if it can be read and is the pinned version."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    return content if hashlib.sha256(content).hexdigest() == _SHA256 else None


def _download(url: str, target: Path) -> bytes:
    import pooch

    by_hand = f"Nothing was saved. You can also download {_URL} elsewhere, and save it as {target}."
    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel(logging.WARNING)  # Pooch would announce the name of our scratch folder.
    try:
        with tempfile.TemporaryDirectory() as scratch:
            downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
            draft = pooch.retrieve(url, f"sha256:{_SHA256}", target.name, scratch, None, downloader)
            return Path(draft).read_bytes()
    except OSError as error:  # Every error of the requests library is one.
        response = getattr(error, "response", None)
        cause = type(error).__name__ if response is None else f"status {response.status_code}"
        raise InputError(f"Could not download {url} ({cause}). {by_hand}") from error
    except ValueError as error:
        raise InputError(
            f"{url} did not give the expected file. A network's sign-in page can cause that. "
            f"{by_hand}"
        ) from error
    finally:
        logger.setLevel(level)
