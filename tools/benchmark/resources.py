"""The time and the peak memory of one piece of work."""

import gc
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import comfy.model_management
import psutil
import torch


class Usage(NamedTuple):
    seconds: float
    peak_gib: float  # with the weights: of the GPU on CUDA, otherwise of the process


def measure(work: Callable[[], object]) -> Usage:
    on_cuda = comfy.model_management.get_torch_device().type == "cuda"
    gc.collect()
    if on_cuda:
        torch.cuda.reset_peak_memory_stats()
    process, finished, peak = psutil.Process(), threading.Event(), 0

    def watch() -> None:
        nonlocal peak
        while not finished.wait(0.02):
            peak = max(peak, process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    try:
        work()  # It ends by bringing its result to the CPU, which waits for the GPU.
    finally:
        finished.set()
    return Usage(
        time.perf_counter() - start, (torch.cuda.max_memory_allocated() if on_cuda else peak) / 2**30
    )
