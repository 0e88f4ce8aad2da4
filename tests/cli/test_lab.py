"""A real JupyterLab, started by `manasci lab` under a user's own Jupyter settings."""

import json
import os
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import pytest

# In place of a browser, this prints the address that would be opened.
BROWSER = """
import types, webbrowser
webbrowser.get = lambda _: types.SimpleNamespace(open=lambda url, new: print(url, flush=True))
"""
SETTINGS = {
    "server": "c.ServerApp.root_dir = c.ServerApp.preferred_dir = {folder!r}",
    "contents": """
c.FileContentsManager.root_dir = c.ContentsManager.preferred_dir = {folder!r}
c.ServerApp.default_url = "/tree"
""",
    "older names": """
c.NotebookApp.notebook_dir = c.ServerApp.notebook_dir = c.LabApp.notebook_dir = {folder!r}
c.FileContentsManager.preferred_dir = "no/such/folder"
""",
}


def wait_until_it_listens(port):
    """Jupyter calls the browser a moment before it opens the port."""
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)


@pytest.mark.parametrize("settings", SETTINGS)
def test_lab_opens_the_notebook_by_http_whatever_folders_the_user_prefers(tmp_path, settings):
    work, config = tmp_path / "my wörk", tmp_path / "config"
    for folder in (work, config):
        folder.mkdir()
    nbformat.write(nbformat.v4.new_notebook(), work / "homework.ipynb")
    text = BROWSER + SETTINGS[settings].format(folder=str(config))
    (config / "jupyter_server_config.py").write_text(text, encoding="utf-8")
    folders = {"JUPYTER_CONFIG_DIR": str(config), "JUPYTER_RUNTIME_DIR": str(tmp_path / "run")}
    with subprocess.Popen(
        [sys.executable, "-m", "manasci", "lab", "--allow-root", "--ip=127.0.0.1", "--port=0"],
        cwd=work,
        env=os.environ | folders,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            url = urlsplit(server.stdout.readline().strip())
            assert (url.scheme, url.hostname) == ("http", "127.0.0.1")
            assert url.path == "/lab/tree/homework.ipynb"
            wait_until_it_listens(url.port)
            api, opener = f"http://{url.netloc}/api", build_opener(ProxyHandler({}))
            with opener.open(f"{api}/contents?{url.query}", timeout=60) as listing:
                assert [file["name"] for file in json.load(listing)["content"]] == [
                    "homework.ipynb"
                ]
            opener.open(Request(f"{api}/shutdown?{url.query}", method="POST"), timeout=60).close()
            assert server.wait(60) == 0
        finally:
            server.kill()
