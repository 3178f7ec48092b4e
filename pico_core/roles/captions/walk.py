"""Finds the files in a folder that may hold captions."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

from ..spreadsheets import MEDIA

KIND_OF_SUFFIX = {
    ".txt": "txt", ".caption": "caption", ".csv": "csv", ".tsv": "csv",
    ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet", ".json": "json",
}  # fmt: skip
ONE_PER_IMAGE = ("txt", "caption")
IMAGE = re.compile(rf"(.+)\.(?:{MEDIA})")
DOCUMENT = re.compile(
    r"(?:read[ _-]?me|licen[cs]e)(?:[ _.-](?!plate).*)?"
    r"|about|attribution|changelog|classes|copying|credits|info|notes|notice|requirements|sample_prompts|todo"
)


class Found(NamedTuple):
    path: Path
    kind: str
    has_image: bool
    is_stray: bool  # a text file that is no image's caption


def walk(folder: Path, within: Path | None) -> Iterator[Found]:
    """One folder's names are held at a time. Hidden files are an editor's or macOS's copies."""
    visited: set[Path] = set()
    for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
        real = _confined(Path(parent), within)
        folders[:] = [] if real in visited else sorted(name for name in folders if not name.startswith("."))
        if real not in visited:
            visited.add(real)
            for found in _classify(Path(parent), sorted(name for name in names if not name.startswith("."))):
                if found.path.is_symlink():
                    _confined(found.path, within)
                yield found


def _classify(folder: Path, names: list[str]) -> Iterator[Found]:
    """The caption of a.png is a.txt or a.png.txt."""
    images = {
        stem for name in names if (match := IMAGE.fullmatch(name.lower())) for stem in match.group(0, 1)
    }
    files = [(name, stem, kind) for name in names for stem, kind in _stem_and_kind(name)]
    paired = [stem in images for _, stem, kind in files if kind in ONE_PER_IMAGE]
    most_have_images = 2 * sum(paired) >= len(paired)
    for name, stem, kind in files:
        is_unpaired = kind in ONE_PER_IMAGE and stem not in images
        is_stray = is_unpaired and (most_have_images or bool(DOCUMENT.fullmatch(stem)))
        yield Found(folder / name, kind, stem in images, is_stray)


def _stem_and_kind(name: str) -> list[tuple[str, str]]:
    """Empty for a file that cannot hold captions."""
    stem, dot, suffix = name.lower().rpartition(".")
    return [(stem, kind)] if (kind := KIND_OF_SUFFIX.get(dot + suffix)) else []


def _confined(path: Path, within: Path | None) -> Path:
    real = Path(os.path.realpath(path))  # Path.resolve raises RuntimeError on a link to itself.
    if within and not real.is_relative_to(within):
        raise ValueError(f"{path} is a link that leads outside {within}. Copy the captions there instead.")
    return real


def _raise(error: OSError) -> NoReturn:
    raise error
