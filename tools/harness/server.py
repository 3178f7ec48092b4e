"""A real ComfyUI server on loopback, with the pack installed as a user would have it."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

from ..environment import host_folder
from ..miniature import files
from ..release.archive import copy_files, shipped_files
from ..release.templates import MINIATURE_TEMPLATE
from .client import Client
from .host import has_accelerator

START_SECONDS = 300


def install(base: Path) -> None:
    """Copy the pack and the miniature into a ComfyUI base folder. Models and outputs there stay."""
    pack = base / "custom_nodes" / "ComfyUI-PiCo"
    shutil.rmtree(pack, ignore_errors=True)
    copy_files(shipped_files(), pack)
    install_miniature(base)


def install_miniature(base: Path) -> None:
    """Its loader node, its template and its segmenter."""
    pack = base / "custom_nodes" / "PiCo-miniature"
    shutil.copytree(MINIATURE_TEMPLATE.parent, pack / "workflows", dirs_exist_ok=True)
    (pack / "__init__.py").write_text("from pico.tools.miniature.node import comfy_entrypoint\n")
    shutil.copytree(
        files.WEIGHTS / files.SEGMENTER, base / "models/clipseg" / files.SEGMENTER, dirs_exist_ok=True
    )


def command(base: Path, port: int) -> list[str]:
    return [
        *(sys.executable, str(host_folder() / "main.py")),
        *("--listen", "127.0.0.1", "--port", str(port)),
        *("--base-directory", str(base), "--database-url", "sqlite:///:memory:"),
        *("--disable-api-nodes", "--disable-auto-launch"),
        *(() if has_accelerator() else ("--cpu",)),
    ]


@contextmanager
def running(base: Path, *arguments: str) -> Iterator[Client]:
    install(base)
    with started(base, *arguments) as client:
        yield client


@contextmanager
def started(base: Path, *arguments: str) -> Iterator[Client]:
    """With whatever the base folder holds. The server's output goes to server.log there."""
    port, log = _free_port(), base / "server.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            [*command(base, port), *arguments], stdout=output, stderr=subprocess.STDOUT
        ) as process,
    ):
        try:
            client = Client(f"http://127.0.0.1:{port}")
            _wait_for(client, process, log)
            yield client
        finally:
            process.kill()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _wait_for(client: Client, process: subprocess.Popen, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            client.get("/system_stats")
            return
        time.sleep(0.2)
    raise RuntimeError(f"ComfyUI did not start:\n{log.read_text('utf-8', 'replace')[-3000:]}")
