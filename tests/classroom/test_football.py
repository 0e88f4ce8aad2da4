"""The download, against a server of our own. The matches in it are made up."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from manasci import InputError
from manasci.classroom import DownloadNeeded, fetch_football, football_results
from manasci.classroom._later_lessons import football as _football

CONTENT = (
    "date,home_team,away_team,home_score,away_score,tournament,city,country,neutral\n"
    "2001-02-03,Nordé,South,2,1,Friendly,Port,Nordé,FALSE\n"
).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path == "/hang-up":
            return
        body = {"/sign-in": b"<html>Sign in</html>", "/cut": CONTENT[:40]}.get(self.path, CONTENT)
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Length", str(len(CONTENT if self.path == "/cut" else body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Stands in for the default address too, so that no test can reach the real one."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(_football, "_URL", f"{server.url}/results.csv")
        monkeypatch.setattr(_football, "_SHA256", hashlib.sha256(CONTENT).hexdigest())
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("MANASCI_EXTERNAL_DATA", raising=False)
        monkeypatch.chdir(tmp_path)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "data" / "football.csv"


def test_the_command_fetches_once_and_gives_the_credit(server, saved, cli):
    for _ in range(2):
        run = cli("fetch")
        assert run.status == 0 and str(saved) in run.out
        assert "Mart Jürisoo" in run.err and "CC0" in run.err
    assert server.requests == ["/results.csv"]
    assert list(saved.parent.iterdir()) == [saved] and saved.read_bytes() == CONTENT
    (match,) = football_results().itertuples()
    assert (match.date.year, match.home_team, match.neutral) == (2001, "Nordé", False)


def test_loading_never_downloads_and_says_how_to(server):
    with pytest.raises(DownloadNeeded, match="`manasci fetch`"):
        football_results()
    assert not server.requests


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/missing", "status 404"),
        ("/sign-in", "did not give the expected file"),
        ("/cut", "Nothing was saved"),
        ("/hang-up", "ConnectionError"),
    ],
)
def test_a_failed_download_leaves_nothing(server, saved, cli, path, cause):
    run = cli("fetch", "--url", server.url + path)
    assert run.status == 2 and cause in run.err
    assert not list(saved.parent.iterdir())


def test_another_file_is_replaced_only_by_force_and_only_by_the_right_one(server, saved, cli):
    saved.parent.mkdir()
    saved.write_bytes(b"my own results")
    with pytest.raises(DownloadNeeded, match="fetch --force"):
        football_results()
    assert "--force" in cli("fetch").err and not server.requests
    assert cli("fetch", "--force", "--url", f"{server.url}/cut").status == 2
    assert saved.read_bytes() == b"my own results"
    assert cli("fetch", "--force").status == 0 and saved.read_bytes() == CONTENT


def test_bad_places_are_refused_before_any_download(server, saved):
    with pytest.raises(InputError, match="not a web address"):
        fetch_football(url="results.csv")
    saved.mkdir(parents=True)
    with pytest.raises(InputError, match="it is a folder"):
        fetch_football(force=True)
    assert not server.requests


def test_the_pinned_hash_is_that_of_the_real_file(external_data, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    matches = football_results()
    assert len(matches) == 49_520 and matches["date"].is_monotonic_increasing
