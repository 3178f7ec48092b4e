"""Settles which concepts go on to the other nodes, and tells the user."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..concepts import Concept
from .nouns import COUNT_TAG, is_animate
from .overrides import apply_lines, format_concept, read_lines
from .parser import Parse
from .syntax import markup_notes

MAX_CONCEPTS = 8  # each one costs a mask at every refresh, and takes its area from the others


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
    concepts = apply_lines(lines, parse.prompt, parse.concepts) if lines else list(parse.concepts)
    asked_for = sum(line.sign != "-" for line in lines)  # these come first
    ranks = sorted(range(len(concepts)), key=lambda i: i >= asked_for and 1 + _is_plain(concepts[i]))
    kept, left_out = ([concepts[i] for i in sorted(part)] for part in (ranks[:limit], ranks[limit:]))
    notes = [] if kept else [_why_none(parse, bool(lines))]
    if left_out:
        notes.append(f"Left out, past the limit of {limit}: {_listed([c.phrase for c in left_out])}.")
    if not asked_for:
        notes += _parser_notes(parse)
    return Choice(tuple(kept), (*notes, *markup_notes(parse.prompt)))


def _is_plain(concept: Concept) -> bool:
    return not concept.attributes and not is_animate(concept.head)


def _why_none(parse: Parse, is_edited: bool) -> str:
    if is_edited:
        return "No concepts: the concepts box drops them all."
    if not parse.prompt.plain:
        return "No concepts: the prompt has no words."
    return "No concepts: the parser found no visible thing. Name one in the concepts box."


def _parser_notes(parse: Parse) -> Iterator[str]:
    if parse.foreign:
        yield f"Not read, as the parser knows only English: {_listed(parse.foreign)}. Use the concepts box."
    if parse.negated:
        yield f"Negated, so never boosted: {_listed(parse.negated)}."
    if parse.backdrop:
        yield f"Not used, as a setting or body part with no attribute: {_listed(parse.backdrop)}."
    counts = [int(concept.head[0]) for concept in parse.concepts if COUNT_TAG.fullmatch(concept.head)]
    if sum(counts) > 1:
        yield "To give each character its own tags, write a line such as: name + blue hair + hat = girl"


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names)
