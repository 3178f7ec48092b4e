"""The counting command's processor time and peak memory, each run in a process of its own."""

import csv
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from ...pico_core.roles import command
from ...pico_core.roles.table import load_table


class Cost(NamedTuple):
    captions: int
    distinct: int
    cpu_seconds: float  # with the start of Python
    peak_megabytes: float


def measure(captions: Sequence[str], size: int) -> Cost:
    """One worker counts a CSV file of `size` rows, in which the captions repeat as needed. Linux only."""
    with tempfile.TemporaryDirectory() as scratch:
        source, table = Path(scratch, "captions.csv"), Path(scratch, "table.json")
        with source.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([text] for text in ["caption", *islice(cycle(captions), size)])
        arguments = ["count", str(source), "--out", str(table), "--workers", "1", "--progress", "lines"]
        script = str(Path(command.__file__).parent)
        with subprocess.Popen([sys.executable, script, *arguments], stdout=subprocess.PIPE) as process:
            # The exit status's own peak would include this process's memory, from before the exec.
            peak = max(_peak_kilobytes(process.pid) for _ in process.stdout or ())
            usage = os.wait4(process.pid, 0)[2]
        counted = load_table(table)
    return Cost(counted.captions, len(counted.triads), usage.ru_utime + usage.ru_stime, peak / 1024)


def _peak_kilobytes(pid: int) -> int:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith("VmHWM")), 0)
