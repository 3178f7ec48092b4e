"""Streams the captions of files and folders as batches."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..storage import naming
from ..table import FORMAT
from . import readers
from .remarks import Remark, Remarks
from .walk import KIND_OF_SUFFIX, ONE_PER_IMAGE, Found, walk

READERS: dict[str, readers.Reader] = {
    "txt": readers.read_list,
    "caption": readers.read_list,
    "csv": readers.read_csv,
    "jsonl": readers.read_json_lines,
    "parquet": readers.read_parquet,
    "json": readers.read_json,
}
ANY_KIND = "auto"
KINDS = (ANY_KIND, *READERS)
BATCH_CHARACTERS = 40_000  # about a quarter of a second of parsing


class Batch(NamedTuple):
    captions: list[str]
    progress: float  # the share of all bytes read


class Survey(NamedTuple):
    """The files of one source that will be read."""

    kind: str
    files: int
    size: int  # in bytes


@dataclass(frozen=True)
class Sources:
    paths: Sequence[Path]
    column: str = ""
    kind: str = ANY_KIND  # which files of a folder hold its captions
    within: Path | None = None  # No link in a folder may lead outside this one.
    on_file: Callable[[], None] = lambda: None  # may raise, to cancel the search of a large folder
    remarks: Remarks = field(default_factory=Remarks)  # filled as the batches are read

    def __post_init__(self) -> None:
        check_distinct(self.paths)
        for path in self.paths:
            if not path.exists():
                raise FileNotFoundError(f"There is no file or folder {path}.")
            if not path.is_dir() and path.suffix.lower() not in KIND_OF_SUFFIX:
                raise ValueError(f"{path} is no caption file. These are read: {', '.join(KIND_OF_SUFFIX)}.")

    @cached_property
    def tables(self) -> list[Path]:
        """The sources that were counted before."""
        return [path for path in self.paths if not path.is_dir() and _is_table(path)]

    def files(self) -> Iterator[Found]:
        """Every file that could change the count."""
        for path in self.paths:
            if path.is_dir():
                yield from self._walk(path)
            else:
                yield Found(path, KIND_OF_SUFFIX[path.suffix.lower()], has_image=False, is_stray=False)

    def batches(self) -> Iterator[Batch]:
        surveys = {path: self._survey(path) for path in self.paths if path not in self.tables}
        total = sum(survey.size for survey in surveys.values()) or 1
        captions: list[str] = []
        done = characters = 0
        for path, survey in surveys.items():
            for file, reader in self._readers(path, survey):
                size = file.stat().st_size
                with naming(file):
                    for caption, share in reader(readers.CaptionFile(file, self.column, self.remarks)):
                        characters += len(caption) + 1
                        if caption := caption.strip():
                            captions.append(caption)
                        if characters >= BATCH_CHARACTERS:
                            yield Batch(captions, (done + share * size) / total)
                            captions, characters = [], 0
                done += size
        yield Batch(captions, 1.0)

    def _walk(self, folder: Path) -> Iterator[Found]:
        for found in walk(folder, self.within):
            self.on_file()
            if self.kind in (ANY_KIND, found.kind):
                yield found

    def _survey(self, path: Path) -> Survey:
        if not path.is_dir():
            return Survey(KIND_OF_SUFFIX[path.suffix.lower()], 1, path.stat().st_size)
        examples: dict[str, str] = {}
        files, sizes = Counter[str](), Counter[str]()
        for found in self._walk(path):
            if not found.is_stray:
                examples.setdefault(found.kind, found.path.name)
                files[found.kind] += 1
                sizes[found.kind] += found.path.stat().st_size
        # Beside other caption files, JSON holds settings or the same captions again.
        match sorted(examples.keys() - {"json"}) or list(examples):
            case [kind]:
                return Survey(kind, files[kind], sizes[kind])
            case [first, second, *_]:
                raise ValueError(
                    f"{path} has both {examples[first]} and {examples[second]}, which may hold the same "
                    f"captions. Set kind to {first} or {second}."
                )
        suffixes = [suffix for suffix, kind in KIND_OF_SUFFIX.items() if self.kind in (ANY_KIND, kind)]
        raise ValueError(f"{path} has no caption files ({', '.join(suffixes)}).")

    def _readers(self, path: Path, survey: Survey) -> Iterator[tuple[Path, readers.Reader]]:
        """A text file on its own is a list. In a folder it belongs to one image."""
        if not path.is_dir():
            yield path, READERS[survey.kind]
            return
        for found in self._walk(path):
            if found.is_stray:
                self.remarks.add(Remark.NOT_A_CAPTION, found.path)
            elif found.kind != survey.kind or _is_table(found.path):
                self.remarks.add(Remark.OTHER_JSON, found.path)
            elif found.kind in ONE_PER_IMAGE:
                if not found.has_image:
                    with naming(found.path):
                        readers.check_is_one_caption(found.path, is_alone=survey.files == 1)
                yield found.path, readers.read_whole
            else:
                yield found.path, READERS[found.kind]


def check_distinct(paths: Sequence[Path]) -> None:
    seen: set[Path] = set()
    for path in sorted(path.resolve() for path in paths):
        if not seen.isdisjoint([path, *path.parents]):
            raise ValueError(f"{path} would be counted twice: it is listed again, or so is its folder.")
        seen.add(path)


def _is_table(file: Path) -> bool:
    return file.suffix.lower() == ".json" and f'"{FORMAT.name}"'.encode() in file.read_bytes()
