"""Counts captions that lie in ComfyUI's input folder."""

import hashlib
from dataclasses import replace
from pathlib import Path

import comfy.model_management
import comfy.utils
import folder_paths

from ....pico_core import roles
from ....pico_core.roles.captions.batches import Sources
from ....pico_core.roles.captions.counting import count_sources, in_this_process
from ....pico_core.roles.table import Table
from .files import stamp

PROGRESS_STEPS = 1000


def open_sources(listed: str, column: str, kind: str) -> Sources:
    """One path per line. Windows' "Copy as path" adds the quotation marks."""
    root = _input_folder()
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
    return Sources(paths, column, kind, within=root)


def names_of(sources: Sources) -> frozenset[str]:
    return frozenset(path.relative_to(_input_folder()).as_posix() for path in sources.paths)


def fingerprint(sources: Sources) -> str:
    """Changes when a caption file is added, removed or edited, or gains or loses its image."""
    digest = hashlib.sha256()
    for found in sources.files():
        digest.update(ascii((found, stamp(found.path))).encode())
    return digest.hexdigest()


def count(sources: Sources) -> Table:
    check_cancelled = comfy.model_management.throw_exception_if_processing_interrupted
    bar = comfy.utils.ProgressBar(PROGRESS_STEPS)

    def show(captions: int, share: float) -> None:
        check_cancelled()
        bar.update_absolute(round(share * PROGRESS_STEPS))

    table = count_sources(replace(sources, on_file=check_cancelled), in_this_process, show)
    return replace(table, sources=names_of(sources))


def _input_folder() -> Path:
    return Path(folder_paths.get_input_directory()).resolve()
