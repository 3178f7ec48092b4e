"""Reads CSV files as spreadsheets save them: any of the usual separators, and titles above the header."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, tee
from statistics import mode
from typing import NamedTuple

SEPARATORS = ",;\t|"
HEADER_SEARCH = 30  # lines
LONGEST_CELL = 2**26  # characters. An unclosed quotation mark reads on until it has this many.
MEDIA = "avif|bmp|gif|heic|jfif|jpe?g|jxl|mkv|mov|mp4|png|tiff?|webm|webp"
ADDRESS = rf"(?i:https?://\S{{1,2000}}?|[^\t,;|\r\n]{{1,250}}\.(?:{MEDIA}))"  # of an image
KEY = rf"(?:\d+|{ADDRESS})"  # what tells one row from the next
LINE_BREAK = re.compile(r"[\r\n]")

type Record = tuple[list[str], int]  # its cells, and how many lines they take


class Row(NamedTuple):
    line: int
    cells: list[str]  # one for each column
    is_multiline: bool


class Sheet(NamedTuple):
    columns: list[str]  # in plain form
    rows: Iterator[Row]  # all but the blank ones
    titles: list[int]  # the lines of text above the header

    def repeats_header(self, row: Row) -> bool:
        """As files that were joined do."""
        return list(map(plain, row.cells)) == self.columns


def plain(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())


def read_sheet(
    lines: Iterable[str], is_header: Callable[[list[str]], bool], needs: str, remedy: str
) -> Sheet:
    """`is_header` is given a line's cells in plain form, and `needs` says in words what it looks for."""
    top, rest = _top(lines)
    for index, line in enumerate(top):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            columns = list(map(plain, _cells(line, separator)))
            if is_header(columns) and not _is_data(top[: index + 1], separator):
                titles = [n for n, title in enumerate(top[:index], 1) if any(_cells(title, separator))]
                rows = _rows(chain(top[index + 1 :], rest), separator, len(columns), index + 2)
                return Sheet(columns, rows, titles)
    first = next(filter(None, map(str.strip, top)))
    raise ValueError(f"no header row has {needs}. The file begins {first[:120]!r}. {remedy}")


def read_headerless(lines: Iterable[str]) -> tuple[int, Iterator[Row]]:
    """The number of columns, and the rows. Captions are full of commas, so a comma is tried last."""
    top, rest = _top(lines)
    filled = [line for line in top if line.strip()]
    for separator in "\t|;" if _is_prose(filled[0]) else "\t|;,":
        widths = [len(_cells(line, separator)) for line in filled]
        if (width := mode(widths)) > 1 and 2 * widths.count(width) > len(widths):
            return width, _rows(chain(top, rest), separator, width, 1)
    return 1, _rows(chain(top, rest), ",", 1, 1)


def _top(lines: Iterable[str]) -> tuple[list[str], Iterator[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))  # Python has only this global setting.
    rest = iter(lines)
    top = list(islice(rest, HEADER_SEARCH))
    if not any(map(str.strip, top)):
        raise ValueError("the file is empty.")
    return top, rest


def _cells(line: str, separator: str) -> list[str]:
    if separator == "\t" and line.count('"') % 2:
        return [cell.strip() for cell in line.split(separator)]
    reader = csv.reader([line[:LONGEST_CELL]], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(reader, [])]


def _is_data(lines: list[str], separator: str) -> bool:
    """Whether the last line is no header, but a row whose caption happens to be a word such as "text"."""
    *above, own = ([cell for cell in _cells(line, separator) if cell] for line in lines[-3:])
    alike = [cells for cells in above if len(cells) == len(own)]
    keys = [index for index, cell in enumerate(own) if re.fullmatch(KEY, cell)]
    return (
        len(alike) == 2
        or any(re.fullmatch(ADDRESS, cell) for cell in own)
        or any(re.fullmatch(KEY, cells[index]) for cells in alike for index in keys)
    )


def _is_prose(line: str) -> bool:
    """Whether its commas belong to one caption."""
    return not (re.search(r'^"|,[^ ]', line) or any(re.fullmatch(KEY, cell) for cell in _cells(line, ",")))


def _rows(lines: Iterator[str], separator: str, width: int, line: int) -> Iterator[Row]:
    try:
        for cells, height in _tabbed(lines, width) if separator == "\t" else _quoted(lines, separator):
            if width == 1:  # With nothing to separate, a comma is text.
                cells = [f"{separator} ".join(cells)]
            if any(cell.strip() for cell in cells[width:]):
                raise ValueError(
                    f"line {line} has {len(cells)} cells, where {width} are expected. "
                    f"Put quotation marks round text that holds {separator!r}."
                )
            if height > 1 and _holds_rows(cells, separator):
                raise ValueError(
                    f"a quotation mark on line {line} closes on line {line + height - 1}, and would merge "
                    'the rows between. Put such text in quotation marks, and write each " inside it as "".'
                )
            if any(cells := [cell.strip() for cell in [*cells, *[""] * width][:width]]):
                yield Row(line, cells, height > 1)
            line += height
    except csv.Error as error:
        raise ValueError(f"line {line}: {error}. A quotation mark may be unclosed or not doubled.") from error


def _quoted(lines: Iterable[str], separator: str) -> Iterator[Record]:
    reader, read = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 0
    for cells in reader:
        yield cells, reader.line_num - read
        read = reader.line_num


def _tabbed(lines: Iterator[str], width: int) -> Iterator[Record]:
    """Spreadsheets quote the cells of a TSV file, but in most data sets a quotation mark is only text."""
    while line := next(lines, ""):
        record = line.rstrip("\r\n").split("\t"), 1
        if '"' in line:
            lines, ahead = tee(lines)
            record = _quoted_record(line, ahead, width) or record
            del ahead  # or it would keep every later line in memory
        yield record
        for _ in range(record[1] - 1):
            next(lines)


def _quoted_record(line: str, ahead: Iterator[str], width: int) -> Record | None:
    """None if the quotation marks do not pair up, or pair up across lines that are whole rows."""
    try:
        cells, height = next(_quoted(chain([line], ahead), "\t"))
    except csv.Error:
        return None
    ends = line, LINE_BREAK.split("\t".join(cells))[-1]
    are_rows = all(end.lstrip().count("\t") >= width - 1 for end in ends)
    return None if height > 1 and are_rows else (cells, height)


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Whether a line inside a cell begins or ends with a key, as the row itself does."""
    mark = re.escape(separator)
    signs = ((cells[0], rf"[\r\n]{KEY}{mark}(?![ \d])"), (cells[-1], rf"{mark}{KEY}[\r\n]"))
    return any(re.fullmatch(KEY, key) and re.search(sign, cell) for key, sign in signs for cell in cells)
