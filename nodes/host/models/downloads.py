"""Downloads from the Hugging Face hub that show progress, obey Cancel and resume.

The hub's own download functions cannot be stopped, and what they report differs with each release.
"""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

import comfy.model_management
import comfy.utils
import requests
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.utils import build_hf_headers

CHUNK_BYTES = 256 * 1024
CANCEL_SECONDS = 0.1
ATTEMPTS = 3  # in a row that bring nothing new


class RemoteFile(NamedTuple):
    url: str
    size: int
    version: str


def download(repository: str, names: Sequence[str], folder: Path) -> None:
    """The files gather in a hidden folder. Once all are whole, they move to `folder` in the given order."""
    files = [interruptibly(_describe, hf_hub_url(repository, name)) for name in names]
    staging = folder.with_name(f".{folder.name}.partial")
    staging.mkdir(parents=True, exist_ok=True)
    parts = [staging / file.version for file in files]
    progress, done = comfy.utils.ProgressBar(sum(file.size for file in files)), 0
    for file, part in zip(files, parts, strict=True):
        for received in _fetch(file, part):
            progress.update_absolute(done + received)
        done += file.size
    folder.mkdir(exist_ok=True)
    for name, part in zip(names, parts, strict=True):
        part.replace(folder / name)
    shutil.rmtree(staging)


def interruptibly[Result](function: Callable[..., Result], *arguments: Any) -> Result:
    """Waits for a call that may block on the network. After Cancel, the call is left to end by itself."""
    future: Future[Result] = Future()

    def call() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=call, daemon=True).start()
    while True:
        comfy.model_management.throw_exception_if_processing_interrupted()
        if wait([future], CANCEL_SECONDS).done:
            return future.result()


def _describe(url: str) -> RemoteFile:
    found = get_hf_file_metadata(url)
    if not (found.commit_hash and found.etag and found.size):
        raise ConnectionError(
            f"the answer for {url} is not the hub's. A proxy or login page may be in the way"
        )
    return RemoteFile(url, found.size, hashlib.sha256(f"{url} {found.etag}".encode()).hexdigest()[:16])


def _fetch(file: RemoteFile, part: Path) -> Iterator[int]:
    """Completes `part`, and gives its length as it grows. Only this thread writes, so Cancel stops that."""
    part.touch()
    failures = 0
    while (start := part.stat().st_size) < file.size:
        yield start
        cause: Exception = ConnectionError(f"{file.url} ended early")
        body = _body(file.url, start)
        try:
            with part.open("r+b") as output:
                while piece := interruptibly(next, body, None):
                    output.seek(piece[0])
                    output.write(piece[1])
                    yield output.tell()
        except requests.RequestException as error:
            cause = error
        failures = 0 if part.stat().st_size > start else failures + 1
        if failures == ATTEMPTS:
            raise cause
    if start > file.size:
        part.unlink()
        raise ConnectionError(f"{file.url} gave {start} bytes, not {file.size}")


def _body(url: str, start: int) -> Iterator[tuple[int, bytes]]:
    """Each chunk with its place in the file. A server that cannot resume starts from 0."""
    headers = build_hf_headers() | {"Accept-Encoding": "identity", "Range": f"bytes={start}-"}
    with requests.get(url, headers=headers, stream=True, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT) as reply:
        reply.raise_for_status()
        place = start if reply.status_code == requests.codes.partial_content else 0
        for chunk in reply.iter_content(CHUNK_BYTES):
            yield place, chunk
            place += len(chunk)
