"""Settles which concepts go on to the other nodes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..concepts import Concept, Kind, Position, concept_at
from .edits import Edited, apply_lines
from .notes import box_notes, limit_note, parser_notes, requirement_notes, why_none
from .overrides import format_concept, read_lines
from .parser import Parse
from .syntax import markup_notes

MAX_CONCEPTS = 8  # each one costs a mask at every refresh, and takes its area from the others


@dataclass(frozen=True)
class Choice:
    concepts: tuple[Concept, ...]
    positions: tuple[Position, ...]  # of those concepts
    notes: tuple[str, ...]

    def with_notes(self, *notes: str) -> "Choice":
        return replace(self, notes=(*self.notes, *notes))

    def report(self) -> str:
        """Every note is a comment, so the whole report can be pasted into the concepts box."""
        notes = (" ".join(note.split()) for note in self.notes)
        return "\n".join([*map(format_concept, self.concepts), *(f"# {note}" for note in notes)])


def choose_concepts(parse: Parse, box: str = "", limit: int = MAX_CONCEPTS) -> Choice:
    lines = read_lines(box)
    edited = apply_lines(lines, parse)
    concepts = edited.listed + ([] if edited.replaces else edited.found)
    ranks = list(_ranks(concepts, edited, parse))
    order = sorted(range(len(concepts)), key=ranks.__getitem__)
    kept, left_out = ([concepts[index] for index in sorted(part)] for part in (order[:limit], order[limit:]))
    positions = tuple(dict.fromkeys(_positions(parse, kept)))
    notes = (
        *([] if kept else [why_none(parse, is_edited=bool(lines and parse.concepts))]),
        *box_notes(edited),
        *limit_note(left_out, limit),
        *requirement_notes(kept, positions),
        *parser_notes(parse, edited),
        *markup_notes(parse.prompt),
    )
    return Choice(tuple(kept), positions, notes)


def _ranks(concepts: list[Concept], edited: Edited, parse: Parse) -> Iterator[tuple[int, int]]:
    """The lower is kept. A line that only repeats a part or a setting does not push a subject out."""
    repeats = set() if edited.replaces or not edited.listed else set(parse.concepts)
    for index, concept in enumerate(concepts):
        if concept.kind is Kind.SETTING and concept in parse.concepts[:1]:
            yield 0, 1  # "A cozy bedroom with ..." is a picture of that bedroom.
        elif index < len(edited.listed):
            yield 2 * (concept.kind is not Kind.SUBJECT and concept in repeats), 0
        else:
            yield {Kind.SUBJECT: 1, Kind.PART: 3, Kind.SETTING: 4}[concept.kind], -concept.prominence


def _positions(parse: Parse, kept: list[Concept]) -> Iterator[Position]:
    for position in parse.positions:
        concept = concept_at(position.concept.spans[-1], kept)
        other = position.other and concept_at(position.other.spans[-1], kept)
        if concept and concept is not other and (other or not position.other):
            yield Position(concept, position.side, other)
