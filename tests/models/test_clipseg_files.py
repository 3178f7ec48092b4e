"""The first-use download, by the real hub client from a stand-in hub on loopback."""

import hashlib
import json
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import comfy.model_management
import comfy.utils
import pytest
from huggingface_hub import constants, file_download

from pico.nodes.host.models import clipseg_files
from pico.nodes.host.models.clipseg_files import (
    DEFAULT_FOLDER,
    DEFAULT_REPOSITORY,
    FILES,
    folder_names,
    locate,
)
from pico.nodes.host.models.folders import model_folders
from pico.nodes.segmenter_loader import SegmenterLoader

COMMIT = "c" * 40
SERVED = {name: name.encode() * 1000 for name in [*FILES, "pytorch_model.bin"]}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        path = self.path.split("?")[0]
        if "/resolve/" in path:
            body = SERVED[path.rsplit("/", 1)[1]]
        elif "/tree/" in path:
            body = json.dumps(
                [{"type": "file", "path": n, "size": len(b), "oid": "0"} for n, b in SERVED.items()]
            )
        else:
            body = json.dumps(
                {"id": DEFAULT_REPOSITORY, "sha": COMMIT, "siblings": [{"rfilename": n} for n in SERVED]}
            )
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


def loopback_only(host, *args, resolve=socket.getaddrinfo, **kwargs):
    assert host == "127.0.0.1", f"the client went past the stand-in hub, to {host}"
    return resolve(host, *args, **kwargs)


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}"
        files = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        # Older clients keep a copy of their own.
        monkeypatch.setattr(file_download, "HUGGINGFACE_CO_URL_TEMPLATE", files, raising=False)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
        yield server
        server.shutdown()
    shutil.rmtree(model_folders("clipseg")[0], ignore_errors=True)


def test_the_default_downloads_once_with_progress_and_without_pickles(hub, monkeypatch):
    shown = []
    monkeypatch.setattr(comfy.utils, "PROGRESS_BAR_HOOK", lambda value, *_, **__: shown.append(value))
    folder = locate(DEFAULT_FOLDER)
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == {
        name: SERVED[name] for name in FILES
    }
    assert max(shown) == sum(len(SERVED[name]) for name in FILES)
    hub.requests.clear()
    assert locate(DEFAULT_FOLDER) == folder
    assert hub.requests == []


def test_a_cancelled_download_leaves_no_model_and_the_next_one_finishes(monkeypatch):
    def cancel(*_, **__):
        raise comfy.model_management.InterruptProcessingException

    with (
        monkeypatch.context() as cancelling,
        pytest.raises(comfy.model_management.InterruptProcessingException),
    ):
        cancelling.setattr(comfy.utils, "PROGRESS_BAR_HOOK", cancel)
        locate(DEFAULT_FOLDER)
    assert clipseg_files.installed() == {}
    assert (locate(DEFAULT_FOLDER) / "model.safetensors").read_bytes() == SERVED["model.safetensors"]


def test_offline_the_error_says_what_to_put_where(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ConnectionError) as error:
        SegmenterLoader.execute(DEFAULT_FOLDER)
    folder = model_folders("clipseg")[0] / DEFAULT_FOLDER
    for part in (*FILES, f"https://huggingface.co/{DEFAULT_REPOSITORY}", str(folder)):
        assert part in str(error.value)


@pytest.mark.parametrize("name", ["absent", "../outside", "mine/../../outside"])
def test_only_listed_folders_load(name):
    for folder in ("mine", "../outside"):
        (model_folders("clipseg")[0] / folder).mkdir(parents=True, exist_ok=True)
        (model_folders("clipseg")[0] / folder / "config.json").touch()
    assert folder_names() == [DEFAULT_FOLDER, "mine"]
    with pytest.raises(FileNotFoundError, match=f"Choose one of: {DEFAULT_FOLDER}, mine"):
        locate(name)
