import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from manasci import InputError
from manasci._files import require_writable, write_files


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_writes_utf8_with_line_ends_untouched_and_makes_folders(tmp_path):
    write_files({tmp_path / "a" / "b.txt": "é\r\nx\n", tmp_path / "c.bin": b"\x00\xff"})
    assert contents(tmp_path) == {"a/b.txt": b"\xc3\xa9\r\nx\n", "c.bin": b"\x00\xff"}


def test_one_existing_file_stops_them_all(tmp_path):
    (tmp_path / "old").write_text("mine")
    with pytest.raises(InputError, match=r"old already exists.*--force"):
        write_files({tmp_path / "new": "x", tmp_path / "old": "y"})
    assert contents(tmp_path) == {"old": b"mine"}


def test_force_replaces_and_leaves_no_spare_files(tmp_path):
    (tmp_path / "old").write_text("mine")
    write_files({tmp_path / "old": "y"}, force=True)
    assert contents(tmp_path) == {"old": b"y"}


def test_a_folder_is_not_replaced_even_by_force(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="it is a folder"):
        write_files({tmp_path / "new": "x", tmp_path / "folder": "y"}, force=True)
    assert contents(tmp_path) == {}


def test_a_file_in_place_of_a_folder_is_named_as_the_cause(tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="a file stands where its folder should be"):
        write_files({tmp_path / "new": "x", tmp_path / "file" / "inside": "y"})
    assert contents(tmp_path) == {"file": b"mine"}


@pytest.mark.parametrize("failing_write", range(3))
@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(28, "No space"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_nothing_is_replaced_until_every_file_is_ready(
    tmp_path, monkeypatch, failing_write, fault, raised
):
    (tmp_path / "first").write_text("one")
    (tmp_path / "last").write_text("two")
    write, writes = Path.write_bytes, iter(range(100))

    def unreliable_write(path, content):
        write(path, content)
        if next(writes) == failing_write:
            raise fault

    monkeypatch.setattr(Path, "write_bytes", unreliable_write)
    with pytest.raises(raised):
        write_files({tmp_path / name: "x" for name in ("first", "new", "last")}, force=True)
    assert contents(tmp_path) == {"first": b"one", "last": b"two"}


def test_a_file_in_use_is_kept_and_those_before_it_are_named(tmp_path, monkeypatch):
    (tmp_path / "open").write_text("mine")
    replace = Path.replace

    def as_on_windows(source, target):
        if target.name == "open":
            raise PermissionError(13, "In use")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(InputError, match=r"open: In use\. .* close it .* written: 'first'"):
        write_files({tmp_path / "first": "x", tmp_path / "open": "y"}, force=True)
    assert contents(tmp_path) == {"first": b"x", "open": b"mine"}


def test_writers_at_once_leave_one_whole_file(tmp_path):
    texts = [letter * 100_000 for letter in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(write_files, {tmp_path / "shared": t}, force=True) for t in texts]
    # Windows may refuse a writer while another is putting its file in place.
    allowed = InputError | None if os.name == "nt" else type(None)
    assert all(isinstance(run.exception(), allowed) for run in runs)
    assert contents(tmp_path) in [{"shared": text.encode()} for text in texts]


def test_a_trial_write_leaves_nothing(tmp_path):
    require_writable(tmp_path / "new", force=False)
    assert not list(tmp_path.iterdir())
