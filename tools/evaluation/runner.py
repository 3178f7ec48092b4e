"""Runs trials on several processes, keeping each result on disk so that a stopped run resumes."""

import json
import multiprocessing
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from ..harness.host import enter_host
from .setting import Setting
from .summary import Record
from .trials import Trial

_setting: Setting
_worker: Any = None  # one in each process of the pool


def run_trials(
    setting: Setting, trials: Sequence[Trial], methods: Sequence[str], log: Path, workers: int
) -> list[Record]:
    done = {_key(record): record for record in _read(log)}
    missing = [(t, [m for m in methods if (t.prompt.text, t.seed, m) not in done]) for t in trials]
    threads = max(torch.get_num_threads() // workers, 1)
    with tempfile.TemporaryDirectory() as previews, log.open("a", encoding="utf-8") as kept:
        pool = ProcessPoolExecutor(
            workers, multiprocessing.get_context("spawn"), _start, (setting, threads, previews)
        )
        try:
            jobs = [pool.submit(_run, trial, names) for trial, names in missing if names]
            for job in tqdm(as_completed(jobs), "Trials", len(trials), initial=len(trials) - len(jobs)):
                done.update((_key(record), record) for record in job.result())
                # The line break comes first, to end any line that a killed run left half written.
                print("\n" + json.dumps(job.result()), end="", file=kept, flush=True)
        finally:
            pool.shutdown(cancel_futures=True)
    return [done[trial.prompt.text, trial.seed, method] for trial in trials for method in methods]


def _read(log: Path) -> list[Record]:
    records = []
    for line in log.read_text("utf-8").splitlines() if log.exists() else []:
        with suppress(json.JSONDecodeError):
            records += json.loads(line)
    return records


def _key(record: Record) -> tuple[str, int, str]:
    return record["prompt"], record["seed"], record["method"]


def _start(setting: Setting, threads: int, previews: str) -> None:
    global _setting
    _setting = setting
    torch.set_num_threads(threads)
    enter_host()
    import folder_paths

    folder_paths.set_temp_directory(previews)


def _run(trial: Trial, methods: Sequence[str]) -> list[Record]:
    """Loads here, not in `_start`, so that a loading error reaches the user with its message."""
    global _worker
    from .worker import Worker

    _worker = _worker or Worker(_setting)
    return _worker.run(trial, methods)
