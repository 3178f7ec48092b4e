"""Streams the captions of one file. Each comes with the share of the file read so far.

A row with no caption gives an empty one, so that progress and Cancel work through any number of them.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..extras import needing
from ..spreadsheets import ADDRESS, SEPARATORS, Row, Sheet, read_headerless, read_sheet
from ..storage import open_text
from . import columns
from .remarks import Remark, Remarks

IMAGE_NAME = re.compile(rf"{ADDRESS}(?:#\d+)?\s*[\t,;|]")  # before a caption. Flickr8k's is "a.jpg#0".
MOST_LINES = 30  # of one image's caption
NO_HEADER = "Set column to the captions' name or, if there is no header, to their number: 1 is the first."


class CaptionFile(NamedTuple):
    path: Path
    column: str
    remarks: Remarks

    @property
    def is_numbered(self) -> bool:
        """The column is given by its place, from 1."""
        return self.column.isdecimal() and int(self.column) > 0

    def remark(self, remark: Remark, place: str = "") -> None:
        self.remarks.add(remark, self.path, place)

    def texts(self, value: object, place: str) -> list[str]:
        """A list holds several captions of one image. Null, NaN and numbers are none."""
        if isinstance(value, list) and value:
            return [text for each in value for text in self.texts(each, place)]
        if isinstance(value, str) and value.strip():
            return [value]
        self.remark(Remark.NO_CAPTION, place)
        return [""]


type Captions = Iterator[tuple[str, float]]
type Reader = Callable[[CaptionFile], Captions]
type Record = tuple[object, str, float]  # a JSON value, its place in the file, and the share read


def read_whole(file: CaptionFile) -> Captions:
    text = file.path.read_text("utf-8-sig").strip()
    if "\n" in text:
        file.remark(Remark.MULTILINE_FILE)
    yield file.texts(text, "")[0], 1.0


def check_is_one_caption(file: Path, is_alone: bool) -> None:
    """For a text file in a folder, with no image beside it to show that it belongs to one."""
    lines = _first_lines(file, MOST_LINES + 1)
    if len(lines) > 1 and (is_alone or len(lines) > MOST_LINES or IMAGE_NAME.match(lines[1])):
        raise ValueError(
            "this looks like a list of captions, but in a folder each text file is one caption. Name the "
            "file itself to count one caption per line. If it is one caption, put its image beside it."
        )


def read_list(file: CaptionFile) -> Captions:
    """One caption per line, unless the file is a sheet under another name, as Flickr8k's captions.txt is."""
    top = _first_lines(file.path, MOST_LINES)
    if file.is_numbered or _is_sheet(top, file.column):
        yield from read_csv(file)
        return
    names_images = 2 * sum(bool(IMAGE_NAME.match(line)) for line in top) > len(top)
    for line, share in _lines(file.path):
        name = IMAGE_NAME.match(line) if names_images else None
        yield (_unquoted(line[name.end() :]) if name else line), share


def read_csv(file: CaptionFile) -> Captions:
    size = file.path.stat().st_size or 1
    with open_text(file.path) as stream:
        index, rows = (_by_number if file.is_numbered else _by_name)(file, stream)
        for row in rows:
            place = f"line {row.line}"
            if row.is_multiline:
                if len(row.cells) == 1 and file.path.suffix.lower() == ".tsv":
                    raise ValueError(
                        f"a quotation mark on {place} closes on a later line. Rename the file to .txt if "
                        "each line is one caption, or to .csv if captions run over several lines."
                    )
                file.remark(Remark.MULTILINE_ROW, place)
            yield file.texts(row.cells[index], place)[0], stream.buffer.tell() / size


def read_json_lines(file: CaptionFile) -> Captions:
    def records() -> Iterator[Record]:
        for number, (line, share) in enumerate(_lines(file.path), 1):
            try:
                if line.strip():
                    yield json.loads(line), f"line {number}", share
            except json.JSONDecodeError as error:
                raise ValueError(
                    f'line {number} is not JSON ({error.msg}). Make it like {{"caption": "a dog"}}.'
                ) from error

    return _from_records(file, records())


def read_json(file: CaptionFile) -> Captions:
    """A list of records, one record, COCO's annotations, or kohya's records by image."""
    try:
        content = json.loads(file.path.read_bytes())
    except json.JSONDecodeError as error:
        raise ValueError(
            f"this is not JSON ({error}). With a record on each line, name it .jsonl."
        ) from error
    match content:
        case list(records) | {"annotations": list(records)}:
            pass
        case dict() if not columns.matches(content, file.column) and all(map(_is_image, content.items())):
            records = list(content.values())
        case _:
            records = [content]
    return _from_records(file, ((each, f"record {n}", n / len(records)) for n, each in enumerate(records, 1)))


def read_parquet(file: CaptionFile) -> Captions:
    with needing("pyarrow", f"Reading {file.path.name}"):
        from pyarrow import ArrowException, parquet

    done = 0
    try:
        with parquet.ParquetFile(
            file.path, buffer_size=2**20, pre_buffer=False, page_checksum_verification=True
        ) as source:
            name, rows = columns.choose(source.schema_arrow.names, file.column), source.metadata.num_rows
            for batch in source.iter_batches(1000, columns=[name], use_threads=False):
                for value in batch[name].to_pylist():
                    done += 1
                    yield from ((text, done / rows) for text in file.texts(value, f"row {done}"))
    except (ArrowException, OSError, UnicodeDecodeError) as error:
        raise ValueError(
            f"it cannot be read as Parquet ({str(error).strip()}). Download or export it again."
        ) from error


def _lines(file: Path) -> Captions:
    size = file.stat().st_size or 1
    with open_text(file) as stream:
        for line in stream:
            yield line, stream.buffer.tell() / size


def _first_lines(file: Path, most: int) -> list[str]:
    with open_text(file) as stream:
        return list(islice(filter(str.strip, stream), most))


def _is_sheet(top: list[str], column: str) -> bool:
    """A tag list may hold "text" between commas, so a header must have tabs, images below or a given name."""
    rows = [[cell.strip(' "\r\n') for cell in re.split(f"[{SEPARATORS}]", line)] for line in top]
    has_image = [len(cells) > 1 and any(re.fullmatch(ADDRESS, cell) for cell in cells) for cells in rows]
    if True in has_image[1:] and not has_image[0]:
        above = rows[: has_image.index(True)]
        return all(has_image[1:]) or any(columns.matches(cells, column) for cells in above)
    return bool(top and (column or "\t" in top[0]) and columns.matches(rows[0], column))


def _unquoted(text: str) -> str:
    """The parser would take a caption in quotation marks for lettering."""
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', text.strip())
    return quoted[1].replace('""', '"') if quoted else text


def _by_name(file: CaptionFile, lines: Iterable[str]) -> tuple[int, Iterator[Row]]:
    sheet = read_sheet(
        lines,
        lambda names: bool(columns.matches(names, file.column)),
        columns.describe(file.column),
        NO_HEADER,
    )
    for line in sheet.titles:
        file.remark(Remark.TITLE, f"line {line}")
    index = sheet.columns.index(columns.choose(sheet.columns, file.column))
    return index, _without_headers(file, sheet)


def _by_number(file: CaptionFile, lines: Iterable[str]) -> tuple[int, Iterator[Row]]:
    index, (width, rows) = int(file.column) - 1, read_headerless(lines)
    if index >= width:
        raise ValueError(
            f"column is {file.column}, but its rows have only {width}. Set it to 1 for the first."
        )

    if not (first := next(rows, None)):
        return index, rows
    if columns.matches([first.cells[index]], "") and not any(re.fullmatch(ADDRESS, c) for c in first.cells):
        file.remark(Remark.HEADER, f"line {first.line}")
        return index, rows
    file.remark(Remark.NO_HEADER, f"begins with the caption {first.cells[index][:60]!r}")
    return index, chain([first], rows)


def _without_headers(file: CaptionFile, sheet: Sheet) -> Iterator[Row]:
    for row in sheet.rows:
        if sheet.repeats_header(row):
            file.remark(Remark.HEADER, f"line {row.line}")
        else:
            yield row


def _is_image(item: tuple[str, object]) -> bool:
    """Text counts as a caption only under an image's name, or any settings file would hold captions."""
    key, value = item
    return isinstance(value, dict) or bool(re.fullmatch(ADDRESS, key))


def _from_records(file: CaptionFile, records: Iterable[Record]) -> Captions:
    """Some records may lack the key. If all do, the wrong one was asked for."""
    other_keys: list[str] = []
    has_key = False
    for value, place, share in records:
        if isinstance(value, dict):
            if columns.matches(value, file.column):
                value, has_key = value[columns.choose(value, file.column)], True
            else:
                other_keys = other_keys or list(value)
        yield from ((text, share) for text in file.texts(value, place))
    if other_keys and not has_key:
        columns.choose(other_keys, file.column)
