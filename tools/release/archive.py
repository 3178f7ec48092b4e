"""The files that a user gets. They are found without git, so that any copy of the project will do."""

import os
import shutil
import tomllib
import zipfile
from collections.abc import Iterable
from pathlib import Path

from pathspec import GitIgnoreSpec

from ..environment import ROOT


def version() -> str:
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


def source_files() -> list[Path]:
    """What a clone would hold once everything is committed, relative to the root."""
    return _files_not_in(".gitignore")


def shipped_files() -> list[Path]:
    return _files_not_in(".gitignore", ".comfyignore")


def copy_files(files: Iterable[Path], target: Path) -> None:
    for file in files:
        (target / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, target / file)


def build_archive(target: Path) -> None:
    """Laid out as the registry's: the pack's files at the top, with no folder around them."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in shipped_files():
            archive.write(ROOT / file, file.as_posix())


def _files_not_in(*ignore_files: str) -> list[Path]:
    lines = [line for name in ignore_files for line in (ROOT / name).read_text("utf-8").splitlines()]
    ignored = GitIgnoreSpec.from_lines([".git", *lines])
    files = []
    for folder, subfolders, names in os.walk(ROOT):
        here = Path(folder).relative_to(ROOT)
        subfolders[:] = [
            name for name in subfolders if not ignored.match_file(f"{(here / name).as_posix()}/")
        ]
        files += [here / name for name in names if not ignored.match_file(here / name)]
    return sorted(files)
