"""Counts on several cores. Only the command does: a worker spawned from ComfyUI would run its main.py."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice

from .batches import Batch
from .counting import Counted, count_captions, in_this_process, submit_ahead

SERIAL_BATCHES = 2  # A LoRA's captions are counted sooner than workers start.
MOST_WORKERS = 32  # One reader feeds about this many.


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


def in_processes(batches: Iterator[Batch], workers: int) -> Counted:
    yield from in_this_process(islice(batches, SERIAL_BATCHES if workers > 1 else None))
    try:
        with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent) as pool:
            yield from submit_ahead(
                batches, lambda each: pool.submit(count_captions, each).result, 2 * workers
            )
    except BrokenProcessPool as error:
        raise OSError("A worker was stopped, perhaps for lack of memory. Try fewer --workers.") from error


def _follow_parent() -> None:
    """A worker leaves Ctrl+C to its parent, and ends when the parent does."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
