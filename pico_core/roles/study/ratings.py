"""Reads a sheet of Likert ratings: a triad a row, with one or more rating columns."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..captions.readers import naming, open_text
from ..spreadsheets import read_sheet
from ..table import Table
from ..triads import Triad, noun_lemma, verb_lemma

RATING_COLUMN = re.compile(r"rating_?\d*")
NOT_RATED = ("", "-", "na", "n/a", "#n/a", "nan", "null")


class Ratings(NamedTuple):
    scores: list[tuple[Triad, float]]  # from 1 to 5
    unrated: int  # rows


def read_ratings(file: Path, table: Table) -> Ratings:
    scores, unrated = [], 0
    with naming(file), open_text(file) as stream:
        sheet = read_sheet(
            stream, _is_header, "the columns subject, verb, object and rating (or rating_1, …)"
        )
        word_columns = [sheet.columns.index(name) for name in Triad._fields]
        rating_columns = [index for index, name in enumerate(sheet.columns) if RATING_COLUMN.fullmatch(name)]
        for line, typed in sheet.rows:
            cells = [unicodedata.normalize("NFKC", cell).lower() for cell in typed]  # as the parser does
            given = [cells[index] for index in rating_columns if cells[index] not in NOT_RATED]
            if given:
                triad = _triad([cells[index] for index in word_columns], table, line)
                scores += [(triad, _score(cell, line)) for cell in given]
            unrated += not given
        if not scores:
            raise ValueError("no row has a rating. Fill in the rating columns with scores from 1 to 5.")
    return Ratings(scores, unrated)


def _is_header(names: list[str]) -> bool:
    return set(Triad._fields) <= set(names) and any(map(RATING_COLUMN.fullmatch, names))


def _triad(words: list[str], table: Table, line: int) -> Triad:
    if any(len(word.split()) != 1 for word in words):
        raise ValueError(f"line {line}: subject, verb and object should be one word each, but are {words}.")
    typed = Triad(*words)
    if typed in table.triads or typed.reversed() in table.triads:  # The lemma of the lemma "saw" is "see".
        return typed
    return Triad(noun_lemma(typed.subject), verb_lemma(typed.verb), noun_lemma(typed.object))


def _score(cell: str, line: int) -> float:
    with suppress(ValueError):
        if 1 <= (score := float(cell.replace(",", "."))) <= 5:
            return score
    raise ValueError(f"line {line}: the rating {cell[:40]!r} is not a number from 1 to 5.")
