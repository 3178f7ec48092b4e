"""Reads a sheet of Likert ratings: a triad a row, with one or more rating columns."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..spreadsheets import read_sheet
from ..storage import naming, open_text
from ..table import Table
from ..triads import Triad, noun_lemma, verb_lemma

RATING_COLUMN = re.compile(r"(?<![a-z])rating")  # rating, rating_2, rating_anna, anna_rating
NUMBERED_COLUMN = re.compile(r"rating_?\d*")
# Numbers about the ratings, which would count them again.
SUMMARY_COLUMN = re.compile(r"(?<![a-z])(average|avg|count|id|mean|median|sd|std|stdev|sum|total)(?![a-z])")
NOT_RATED = ("", "-", "na", "n/a", "#n/a", "nan", "null")
OWN_COLUMNS = (*Triad._fields, "order", "prompt", "")


class Ratings(NamedTuple):
    scores: list[tuple[Triad, float]]  # from 1 to 5
    unrated: int  # rows
    columns: list[str]  # those that the scores came from
    unread: list[str]  # those that the user added for something else


def read_ratings(file: Path, table: Table) -> Ratings:
    scores, unrated = [], 0
    with naming(file), open_text(file) as stream:
        needs = "the columns subject, verb, object and rating (or rating_1, rating_anna, …)"
        sheet = read_sheet(stream, _is_header, needs, "Add such a row above the ratings.")
        rows = [
            (
                row.line,
                [unicodedata.normalize("NFKC", cell).lower() for cell in row.cells],
            )  # as the parser does
            for row in sheet.rows
            if not sheet.repeats_header(row)
        ]
        names = dict(enumerate(sheet.columns))
        raters = [i for i, name in names.items() if _is_rater(name, [cells[i] for _, cells in rows])]
        word_columns = [sheet.columns.index(name) for name in Triad._fields]
        for line, cells in rows:
            given = [cells[index] for index in raters if cells[index] not in NOT_RATED]
            if given:
                triad = _triad([cells[index] for index in word_columns], table, line)
                scores += [(triad, _score(cell, line)) for cell in given]
            unrated += not given
        if not scores:
            raise ValueError("no row has a rating. Fill in the rating columns with scores from 1 to 5.")
    unread = [name for index, name in names.items() if index not in raters and name not in OWN_COLUMNS]
    return Ratings(scores, unrated, [names[index] for index in raters], unread)


def _is_header(names: list[str]) -> bool:
    return set(Triad._fields) <= set(names) and any(map(RATING_COLUMN.search, names))


def _is_rater(name: str, cells: list[str]) -> bool:
    """A column such as rating_notes holds no number."""
    if NUMBERED_COLUMN.fullmatch(name):
        return True
    has_numbers = any(re.fullmatch(r"\d+([.,]\d+)?", cell) for cell in cells)
    return has_numbers and bool(RATING_COLUMN.search(name)) and not SUMMARY_COLUMN.search(name)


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
