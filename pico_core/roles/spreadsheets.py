"""Reads CSV files as spreadsheets save them: any of the usual separators, and titles above the header."""

import csv
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

SEPARATORS = ",;\t|"
HEADER_SEARCH = 30  # lines

Row = tuple[int, list[str]]  # its line number, and one cell a column


class Sheet(NamedTuple):
    columns: list[str]  # in plain form
    rows: Iterator[Row]


def plain(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())


def read_sheet(lines: Iterable[str], is_header: Callable[[list[str]], bool], needs: str) -> Sheet:
    """`is_header` is given a line's cells in plain form, and `needs` says in words what it looks for."""
    lines = iter(lines)
    top = list(islice(lines, HEADER_SEARCH))
    for index, line in enumerate(top):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            columns = _names(line, separator)
            if is_header(columns):
                return Sheet(columns, _rows(chain(top[index + 1 :], lines), separator, columns, index + 1))
    first = next((line.strip() for line in top if line.strip()), None)
    if first is None:
        raise ValueError("the file is empty.")
    raise ValueError(f"no header row has {needs}. The file begins {first[:120]!r}.")


def _names(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), [])
    return list(map(plain, cells))


def _rows(lines: Iterator[str], separator: str, columns: list[str], header_line: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for cells in reader:
            if len(columns) == 1:  # With nothing to separate, a comma is text.
                cells = [f"{separator} ".join(cells)]
            if any(cell.strip() for cell in cells[len(columns) :]):
                raise ValueError(
                    f"line {line} has {len(cells)} cells, and the header has {len(columns)}. "
                    f"Put quotation marks round text that holds {separator!r}."
                )
            cells = [cell.strip() for cell in [*cells, *[""] * len(columns)][: len(columns)]]
            if any(cells) and list(map(plain, cells)) != columns:  # Joined files repeat their header.
                yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line}: {error}. A quotation mark may be unclosed or not doubled.") from error
