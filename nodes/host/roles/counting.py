"""Counts captions that lie in ComfyUI's input folder."""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import comfy.model_management
import comfy.utils
import folder_paths

from ....pico_core import roles
from ....pico_core.roles.captions.sources import Sources, check_distinct
from ....pico_core.roles.table import Table, load_table, merge
from .files import stamp

PROGRESS_STEPS = 1000


def input_paths(listed: str) -> list[Path]:
    """One path a line. Windows' "Copy as path" adds the quotation marks."""
    root = Path(folder_paths.get_input_directory()).resolve()
    names = [name for line in listed.splitlines() if (name := line.strip().strip('"'))]
    if not names:
        raise ValueError(f"Name a folder or a file of captions inside {root}.")
    paths = [(root / name.replace("\\", "/")).resolve() for name in names]
    for name, path in zip(names, paths, strict=True):
        if not path.is_relative_to(root):
            raise ValueError(
                f"{name} is outside ComfyUI's input folder. Copy the captions into {root}, or count them "
                f"where they are with: python {Path(roles.__file__).parent} count"
            )
    check_distinct(paths)
    return paths


def fingerprint(paths: list[Path], kind: str) -> str:
    """Changes when a caption file is added, removed or edited."""
    captions, tables = _split(paths)
    digest = hashlib.sha256(repr(list(map(stamp, tables))).encode())
    for file, _ in Sources(captions, kind=kind).files():
        digest.update(ascii((file, stamp(file))).encode())
    return digest.hexdigest()


def count_inputs(paths: list[Path], column: str, kind: str) -> Table:
    captions, tables = _split(paths)
    earlier = merge(map(load_table, tables))
    return merge([earlier, _run_command(captions, column, kind)]) if captions else earlier


def _split(paths: list[Path]) -> tuple[list[Path], list[Path]]:
    tables = [path for path in paths if path.suffix.lower() == ".json"]
    return [path for path in paths if path not in tables], tables


def _run_command(paths: list[Path], column: str, kind: str) -> Table:
    """In a process of its own: workers spawned from ComfyUI would each run its main.py again."""
    progress = comfy.utils.ProgressBar(PROGRESS_STEPS)
    messages = []
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "table.json")
        options = [f"--column={column}", f"--kind={kind}", f"--out={table}", "--progress=lines"]
        with subprocess.Popen(
            [sys.executable, Path(roles.__file__).parent, "count", *options, *paths],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        ) as process:
            try:
                for line in process.stdout or ():
                    comfy.model_management.throw_exception_if_processing_interrupted()
                    if line.startswith("progress "):
                        progress.update_absolute(round(float(line.split()[1]) * PROGRESS_STEPS))
                    else:
                        messages.append(line)
            except BaseException:
                process.kill()
                raise
        if process.returncode:
            raise ValueError("".join(messages).strip() or f"Counting ended with status {process.returncode}.")
        return load_table(table)
