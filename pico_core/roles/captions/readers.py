"""Streams the captions of one file. Each comes with the share of the file read so far."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..spreadsheets import plain, read_sheet

USUAL_COLUMNS = ("caption", "captions", "text", "prompt")  # LAION's is TEXT or caption

Captions = Iterator[tuple[str, float]]
Reader = Callable[[Path, str], Captions]  # takes the name of the column, or "" for the usual ones


@contextmanager
def naming(file: Path) -> Iterator[None]:
    """Puts the file's name on whatever goes wrong while it is read."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise ValueError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error


def open_text(file: Path) -> TextIO:
    return file.open(encoding="utf-8-sig", newline="")


def read_whole(file: Path, column: str) -> Captions:
    yield file.read_text("utf-8-sig"), 1.0


def read_lines(file: Path, column: str) -> Captions:
    size = file.stat().st_size or 1
    with open_text(file) as stream:
        for line in stream:
            yield line, stream.buffer.tell() / size


def read_csv(file: Path, column: str) -> Captions:
    size = file.stat().st_size or 1
    with open_text(file) as stream:
        sheet = read_sheet(stream, lambda names: bool(_matches(names, column)), _describe(column))
        index = sheet.columns.index(_choose(sheet.columns, column))
        for _, cells in sheet.rows:
            yield cells[index], stream.buffer.tell() / size


def read_json_lines(file: Path, column: str) -> Captions:
    for number, (line, share) in enumerate(read_lines(file, column), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            captions = _texts(record[_choose(record, column)] if isinstance(record, dict) else record)
        except json.JSONDecodeError as error:
            raise ValueError(
                f'line {number} is not JSON ({error.msg}). Each line should be like {{"caption": "a dog"}}.'
            ) from error
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from error
        yield from ((caption, share) for caption in captions)


def read_parquet(file: Path, column: str) -> Captions:
    from pyarrow import parquet

    with parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False) as source:
        name, done = _choose(source.schema_arrow.names, column), 0
        for batch in source.iter_batches(1000, columns=[name], use_threads=False):
            done += len(batch)
            share = done / source.metadata.num_rows
            yield from ((text, share) for value in batch[name].to_pylist() for text in _texts(value))


def _texts(value: object) -> list[str]:
    """A list holds several captions of one image."""
    if isinstance(value, list):
        return [text for each in value for text in _texts(each)]
    if not isinstance(value, str | None):
        raise ValueError(f"a caption should be text, but one is {value!r:.80}.")
    return [value] if value else []


def _matches(names: Iterable[str], column: str) -> list[str]:
    wanted = (plain(column),) if column else USUAL_COLUMNS
    return [name for name in names if plain(name) in wanted]


def _choose(names: Iterable[str], column: str) -> str:
    match _matches(names, column):
        case [name]:
            return name
        case []:
            raise ValueError(f"expected {_describe(column)}, but found: {', '.join(names):.300}.")
        case several:
            raise ValueError(f"the captions could be in {' or '.join(several)}. Name the column to count.")


def _describe(column: str) -> str:
    if column:
        return f"a column named {column!r}"
    return f"a column named {' or '.join(USUAL_COLUMNS)} (for another, name the column)"
