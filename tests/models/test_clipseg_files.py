"""The first-use download, from a stand-in hub on loopback that can refuse, stall and cut off."""

import hashlib
import random
import shutil
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import comfy.utils
import pytest
from comfy.model_management import InterruptProcessingException, interrupt_current_processing
from huggingface_hub import constants, file_download

from pico.nodes import concept_parser
from pico.nodes.host.models.clipseg_files import (
    DEFAULT_FOLDER,
    DEFAULT_REPOSITORY,
    FILES,
    WEIGHTS,
    folder_names,
    installed,
    locate,
)
from pico.nodes.host.models.downloads import CHUNK_BYTES
from pico.nodes.host.models.folders import model_folders
from pico.nodes.segmenter_loader import SegmenterLoader

WHOLE = {name: name.encode() * 100 for name in FILES} | {WEIGHTS: random.Random(0).randbytes(6 * CHUNK_BYTES)}
CUT = 2 * CHUNK_BYTES


class Hub(BaseHTTPRequestHandler):
    """Each request for the weights meets the next of `server.faults`."""

    def do_HEAD(self):
        name, fault = self.path.rsplit("/", 1)[1], self.server.head_fault
        if fault == "cancel":
            return self.cancel_and_stall()
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Length", str(len(self.server.files[name])))
        if fault != "login page":
            self.send_header("ETag", hashlib.sha1(self.server.files[name]).hexdigest())
            self.send_header("X-Repo-Commit", "c" * 40)
        return self.end_headers()

    def do_GET(self):
        server, name, fault = self.server, self.path.rsplit("/", 1)[1], None
        start = int(self.headers["Range"].removeprefix("bytes=")[:-1]) if server.resumes else 0
        if name == WEIGHTS:
            server.starts.append(start)
            fault = server.faults.pop(0) if server.faults else None
        if isinstance(fault, int):
            return self.send_error(fault)
        body = server.files[name][start:] + b"!" * (fault == "too long")
        self.send_response(206 if server.resumes else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:CUT] if fault in ("cut", "stall", "cancel") else body)
        if fault == "stall":
            server.released.wait()
        return self.cancel_and_stall() if fault == "cancel" else None

    def cancel_and_stall(self):
        """A download that waits for this answer before it obeys Cancel sets `gave_up`."""
        interrupt_current_processing()
        self.server.gave_up = not self.server.released.wait(20)

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


def loopback_only(host, *args, resolve=socket.getaddrinfo, **kwargs):
    assert host == "127.0.0.1", f"the client went past the stand-in hub, to {host}"
    return resolve(host, *args, **kwargs)


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.starts, server.faults, server.head_fault = dict(WHOLE), [], [], None
        server.resumes, server.gave_up, server.released = True, False, threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}"
        files = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        # Older clients keep a copy of their own.
        monkeypatch.setattr(file_download, "HUGGINGFACE_CO_URL_TEMPLATE", files, raising=False)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 60)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
        yield server
        server.released.set()
        server.shutdown()
    shutil.rmtree(model_folders("clipseg")[0], ignore_errors=True)


def downloaded():
    folder = locate(DEFAULT_FOLDER)
    assert list(folder.parent.iterdir()) == [folder]
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def assert_fails_and_leaves_no_model(error, match=None):
    with pytest.raises(error, match=match):
        locate(DEFAULT_FOLDER)
    assert installed() == {}
    assert not (model_folders("clipseg")[0] / DEFAULT_FOLDER).exists()


def test_the_default_downloads_once_with_progress(hub, monkeypatch):
    shown = []
    monkeypatch.setattr(comfy.utils, "PROGRESS_THROTTLE_MIN_INTERVAL", 0)
    monkeypatch.setattr(comfy.utils, "PROGRESS_BAR_HOOK", lambda value, *_, **__: shown.append(value))
    assert downloaded() == downloaded() == WHOLE
    assert hub.starts == [0]
    assert shown == sorted(shown)
    assert {0, CHUNK_BYTES, CUT, sum(map(len, WHOLE.values()))} <= set(shown)


@pytest.mark.parametrize("stalled", ["before the answer", "in the body"])
def test_cancel_does_not_wait_for_a_stalled_hub_and_the_next_run_finishes(hub, stalled):
    hub.head_fault, hub.faults = ("cancel", []) if stalled == "before the answer" else (None, ["cancel"])
    assert_fails_and_leaves_no_model(InterruptProcessingException)
    assert not hub.gave_up
    hub.head_fault = None
    assert downloaded() == WHOLE


def test_cancel_does_not_wait_for_the_parsers_models(hub, rig, monkeypatch):
    def stalled(*_):
        interrupt_current_processing()
        hub.gave_up = not hub.released.wait(20)

    monkeypatch.setattr(concept_parser, "load_engine", stalled)
    with pytest.raises(InterruptProcessingException):
        concept_parser.ConceptParser.execute(rig.clip, "a cat", engine="stanza")
    assert not hub.gave_up


@pytest.mark.parametrize("fault", ["cut", "stall"])
def test_a_broken_connection_resumes_by_itself(hub, monkeypatch, fault):
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 1)
    hub.faults = [fault, 503, "cut"]
    assert downloaded() == WHOLE
    assert hub.starts == [0, CUT, CUT, 2 * CUT]


def test_a_hub_that_cannot_resume_is_started_again_but_not_for_ever(hub):
    hub.resumes, hub.faults = False, ["cut"] * 5
    assert_fails_and_leaves_no_model(ConnectionError)
    assert downloaded() == WHOLE


@pytest.mark.parametrize("replaced", [False, True])
def test_the_next_run_resumes_unless_the_hubs_file_has_changed(hub, replaced):
    hub.faults = ["cut", 503, 503, 503]
    assert_fails_and_leaves_no_model(ConnectionError, "503")
    if replaced:
        hub.files[WEIGHTS] = WHOLE[WEIGHTS][::-1]
    assert downloaded() == hub.files
    assert hub.starts[-1] == (0 if replaced else CUT)


@pytest.mark.parametrize(
    ("head_fault", "faults", "cause"),
    [
        (403, [], "403"),
        ("login page", [], "login page"),
        (None, [403] * 3, "403"),
        (None, ["too long"], "gave"),
    ],
)
def test_a_refusal_or_a_wrong_answer_is_named(hub, head_fault, faults, cause):
    hub.head_fault, hub.faults = head_fault, list(faults)
    assert_fails_and_leaves_no_model(ConnectionError, f"(?s)Cause: .*{cause}")
    hub.head_fault = None
    assert downloaded() == WHOLE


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
