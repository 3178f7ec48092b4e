"""Finds the caption files among files and folders, and streams them as batches."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from . import readers

KIND_OF_SUFFIX = {
    ".txt": "txt", ".caption": "caption", ".csv": "csv", ".tsv": "csv",
    ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet",
}  # fmt: skip
READERS: dict[str, readers.Reader] = {
    "txt": readers.read_whole,
    "caption": readers.read_whole,
    "csv": readers.read_csv,
    "jsonl": readers.read_json_lines,
    "parquet": readers.read_parquet,
}
ANY_KIND = "auto"
KINDS = (ANY_KIND, *READERS)
BATCH_CHARACTERS = 40_000  # about a quarter of a second of parsing


class Batch(NamedTuple):
    captions: list[str]
    progress: float  # the share of all bytes read


@dataclass(frozen=True)
class Sources:
    paths: Sequence[Path]
    column: str = ""
    kind: str = ANY_KIND  # which files of a folder hold its captions

    def batches(self) -> Iterator[Batch]:
        total = sum(file.stat().st_size for file, _ in self.files()) or 1
        captions: list[str] = []
        done = characters = 0
        for file, reader in self.files():
            size = file.stat().st_size
            with readers.naming(file):
                for caption, share in reader(file, self.column):
                    if caption := caption.strip():
                        captions.append(caption)
                        characters += len(caption)
                    if characters >= BATCH_CHARACTERS:
                        yield Batch(captions, (done + share * size) / total)
                        captions, characters = [], 0
            done += size
        yield Batch(captions, 1.0)

    def files(self) -> Iterator[tuple[Path, readers.Reader]]:
        for path in self.paths:
            if path.is_dir():
                yield from self._files_of_folder(path)
            elif not path.is_file():
                raise FileNotFoundError(f"There is no file or folder {path}.")
            elif not (kind := KIND_OF_SUFFIX.get(path.suffix.lower())):
                raise ValueError(f"{path} is no caption file. These are read: {', '.join(KIND_OF_SUFFIX)}.")
            else:  # A text file on its own is a list. In a folder it belongs to one image.
                yield path, readers.read_lines if READERS[kind] is readers.read_whole else READERS[kind]

    def _files_of_folder(self, folder: Path) -> Iterator[tuple[Path, readers.Reader]]:
        first: Path | None = None
        for file in _walk(folder, set()):
            kind = KIND_OF_SUFFIX.get(file.suffix.lower())
            if kind is None or self.kind not in (ANY_KIND, kind):
                continue
            first = first or file
            if (first_kind := KIND_OF_SUFFIX[first.suffix.lower()]) != kind:
                raise ValueError(
                    f"{folder} has both {first.name} and {file.name}, which may hold the same captions. "
                    f"Set kind to {first_kind} or {kind}."
                )
            yield file, READERS[kind]
        if first is None:
            suffixes = [suffix for suffix, kind in KIND_OF_SUFFIX.items() if self.kind in (ANY_KIND, kind)]
            raise ValueError(f"{folder} has no caption files ({', '.join(suffixes)}).")


def check_distinct(paths: Sequence[Path]) -> None:
    seen: set[Path] = set()
    for path in sorted(path.resolve() for path in paths):
        if not seen.isdisjoint([path, *path.parents]):
            raise ValueError(f"{path} would be counted twice: it is listed again, or so is its folder.")
        seen.add(path)


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Lazy, since a folder may hold millions of files. Hidden ones are an editor's or macOS's copies."""
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.name.startswith("."):
                yield from _walk(Path(entry), visited) if entry.is_dir() else [Path(entry)]
