"""A report is a list of lines, and becomes text or a panel only at the end."""

from collections.abc import Iterable
from typing import NamedTuple


class Line(NamedTuple):
    text: str
    concept: int | None = None  # the index of the one that it is about


def as_text(lines: Iterable[Line]) -> str:
    return "\n".join(line.text for line in lines)
