"""Counts on a Dask cluster. Its workers are sent the captions and this copy of the parser.

What runs on the cluster is defined inside functions and exchanges only built-in types. Dask then sends it
whole, and neither the scheduler nor the workers need PiCo installed.
"""

import hashlib
import importlib
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from ..extras import needing
from ..table import Table
from ..triads import Triad
from .batches import Batch
from .counting import Counted, submit_ahead

CORE = Path(__file__).parents[2]
AHEAD = 512  # batches, or 20 MB of captions
WAIT_FOR_WORKER = 60  # seconds

# Not a `type` statement, which Dask would send as a reference to this module.
PlainTable = tuple[dict[tuple[str, ...], int], int, int]  # triads, captions and skipped


def on_cluster(batches: Iterator[Batch], address: str) -> Counted:
    with needing("distributed", "Counting on a cluster"):
        from distributed import Client, KilledWorker

    files = {
        file.relative_to(CORE).as_posix(): file.read_bytes()
        for file in sorted(CORE.rglob("*"))
        if file.suffix in (".py", ".tsv")
    }
    # Named by its content, so that a cluster which outlives an update never counts with the old parser.
    package = f"pico_core_{hashlib.sha256(repr(files).encode()).hexdigest()[:16]}"

    def count_batch(captions: list[str]) -> PlainTable:
        table = importlib.import_module(f"{package}.roles.captions.counting").count_captions(captions)
        return {tuple(triad): n for triad, n in table.triads.items()}, table.captions, table.skipped

    def submit(captions: list[str]) -> Callable[[], Table]:
        future = client.submit(count_batch, captions, pure=False)
        return lambda: _as_table(*future.result())

    with Client(address, set_as_default=False) as client:
        try:
            client.wait_for_workers(1, WAIT_FOR_WORKER)
        except Exception as error:  # Dask's versions differ in what they raise.
            raise OSError(f"No worker has joined {address}. Start one with: dask worker {address}") from error
        try:
            client.register_plugin(_installer(package, files), name=package)
            yield from submit_ahead(batches, submit, AHEAD)
        except (CancelledError, KilledWorker) as error:
            raise OSError(f"The cluster at {address} gave up, and nothing was saved: {error}") from error


def _as_table(triads: dict[tuple[str, ...], int], captions: int, skipped: int) -> Table:
    return Table(Counter({Triad(*words): n for words, n in triads.items()}), captions, skipped)


def _installer(package: str, files: dict[str, bytes]) -> Any:
    """Dask runs it on every worker, including those that join or restart later."""
    from distributed import Worker, WorkerPlugin

    class Installer(WorkerPlugin):
        idempotent = True

        def setup(self, worker: Worker) -> None:
            for name, content in files.items():
                file = Path(worker.local_directory, package, name)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            sys.path.append(worker.local_directory)
            importlib.invalidate_caches()

    return Installer()
