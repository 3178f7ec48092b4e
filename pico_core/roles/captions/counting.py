"""Counts the triads of any number of captions, on several cores, with a few batches in memory."""

import multiprocessing
import os
import signal
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import islice

from ..table import Table, merge
from ..triads import Triad, caption_triads
from .sources import Batch

SERIAL_BATCHES = 2  # A LoRA's captions are counted sooner than workers start.
MOST_WORKERS = 32  # One reader feeds about this many.

Progress = Callable[[int, float], None]  # captions counted, and the share of the input


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


def count_captions(captions: Iterable[str]) -> Table:
    triads: Counter[Triad] = Counter()
    counted = skipped = 0
    for caption in captions:
        try:
            triads.update(caption_triads(caption))
            counted += 1
        except ValueError:  # past a limit of the parser
            skipped += 1
    return Table(triads, counted, skipped)


def count_batches(batches: Iterator[Batch], workers: int, on_progress: Progress = lambda *_: None) -> Table:
    def reported() -> Iterator[Table]:
        captions = 0
        for table, progress in _count_each(batches, workers):
            captions += table.captions
            on_progress(captions, progress)
            yield table

    return merge(reported())


def _count_each(batches: Iterator[Batch], workers: int) -> Iterator[tuple[Table, float]]:
    for batch in islice(batches, SERIAL_BATCHES if workers > 1 else None):
        yield count_captions(batch.captions), batch.progress
    pending: deque[tuple[Future[Table], float]] = deque()
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent) as pool:
        for batch in batches:  # pool.map() would read them all first.
            pending.append((pool.submit(count_captions, batch.captions), batch.progress))
            if len(pending) > 2 * workers:
                future, progress = pending.popleft()
                yield future.result(), progress
        yield from ((future.result(), progress) for future, progress in pending)


def _follow_parent() -> None:
    """A worker leaves Ctrl+C to its parent, and ends when the parent does."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
