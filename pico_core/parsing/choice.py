"""Settles which concepts go on to the other nodes, and tells the user."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..concepts import Concept
from .characters import count_characters, group_characters
from .nouns import is_animate
from .overrides import apply_lines, format_concept, read_lines
from .parser import Parse
from .search import PhraseFinder
from .syntax import markup_notes

MAX_CONCEPTS = 8  # each one costs a mask at every refresh, and takes its area from the others
LONGEST_LIST = 800  # characters in one note


@dataclass(frozen=True)
class Choice:
    concepts: tuple[Concept, ...]
    notes: tuple[str, ...]

    def report(self, *more_notes: str) -> str:
        """Every note is a comment, so the whole report can be pasted into the concepts box."""
        notes = (" ".join(note.split()) for note in (*self.notes, *more_notes))
        return "\n".join([*map(format_concept, self.concepts), *(f"# {note}" for note in notes)])


def choose_concepts(parse: Parse, box: str = "", limit: int = MAX_CONCEPTS) -> Choice:
    lines = read_lines(box)
    concepts = group_characters(parse.concepts, parse.prompt)
    if lines:
        concepts = apply_lines(lines, PhraseFinder(parse.prompt, parse.concepts), concepts)
    asked_for = sum(line.sign != "-" for line in lines)  # these come first
    ranks = sorted(range(len(concepts)), key=lambda i: i >= asked_for and 1 + _is_plain(concepts[i]))
    kept, left_out = ([concepts[i] for i in sorted(part)] for part in (ranks[:limit], ranks[limit:]))
    notes = [] if kept else [_why_none(parse, bool(lines))]
    if left_out:
        notes.append(f"Left out, past the limit of {limit}: {_listed([c.phrase for c in left_out])}.")
    if not asked_for:
        notes += _parser_notes(parse, concepts)
    return Choice(tuple(kept), (*notes, *markup_notes(parse.prompt)))


def _is_plain(concept: Concept) -> bool:
    return not (concept.attributes or is_animate(concept.head) or ", " in concept.phrase)


def _why_none(parse: Parse, is_edited: bool) -> str:
    if is_edited:
        return "No concepts: the concepts box drops them all."
    if not parse.prompt.plain:
        return "No concepts: the prompt has no words."
    return "No concepts: the parser found no visible thing. Name one in the concepts box."


def _parser_notes(parse: Parse, concepts: list[Concept]) -> Iterator[str]:
    if parse.foreign:
        yield f"Not read, as the parser knows only English: {_listed(parse.foreign)}. Use the concepts box."
    if parse.negated:
        yield f"Negated, so never boosted: {_listed(parse.negated)}."
    if parse.backdrop:
        yield f"Not used, as a setting or body part with no attribute: {_listed(parse.backdrop)}."
    if count_characters(parse.concepts) > 1 and not any(", " in concept.phrase for concept in concepts):
        yield "To give each character its own tags, write a line such as: name + blue hair + hat = girl"


def _listed(names: Sequence[str]) -> str:
    return textwrap.shorten(", ".join(names), LONGEST_LIST, placeholder=" …")
