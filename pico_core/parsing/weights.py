"""ComfyUI's `(text:1.2)` syntax, read as the host reads it but keeping each character's place."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_NESTING = 32
BARE_WEIGHT = 1.1  # of parentheses without a number

PARENTHESIS = re.compile(r"(?<!\\)[()]")


class Segment(NamedTuple):
    """A stretch that the host tokenizes in one piece."""

    start: int
    end: int
    weight: float


def weighted_segments(prompt: str) -> list[Segment]:
    return list(_segments(prompt, Segment(0, len(prompt), 1.0), depth=0))


def _segments(prompt: str, outer: Segment, depth: int) -> Iterator[Segment]:
    if depth > MAX_NESTING:
        raise ValueError(f"The prompt nests parentheses more than {MAX_NESTING} deep. Write (text:1.5).")
    for start, end in _top_level_pieces(prompt, outer):
        if (
            end - start >= 2
            and PARENTHESIS.match(prompt, end - 1)
            and prompt[start] + prompt[end - 1] == "()"
        ):
            yield from _segments(prompt, _unwrapped(prompt, Segment(start, end, outer.weight)), depth + 1)
        elif start < end:
            yield Segment(start, end, outer.weight)


def _top_level_pieces(prompt: str, outer: Segment) -> Iterator[tuple[int, int]]:
    """A stray `)` takes the level below zero, as in the host, which makes later groups plain text."""
    start, level = outer.start, 0
    for mark in PARENTHESIS.finditer(prompt, outer.start, outer.end):
        opens = mark[0] == "("
        level += 1 if opens else -1
        if level == (1 if opens else 0):
            cut = mark.start() if opens else mark.end()
            yield start, cut
            start = cut
    yield start, outer.end


def _unwrapped(prompt: str, group: Segment) -> Segment:
    start, end = group.start + 1, group.end - 1
    colon = prompt.rfind(":", start + 1, end)
    if colon >= 0 and _is_number(prompt[colon + 1 : end]):
        return Segment(start, colon, float(prompt[colon + 1 : end]))
    return Segment(start, end, group.weight * BARE_WEIGHT)


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
