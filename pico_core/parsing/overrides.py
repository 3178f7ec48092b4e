"""The concept list: the syntax in which the report shows concepts and the user corrects them.

blue apple                         one concept a line
ohwx man = man                     the segmenter looks for "man"
miku + aqua hair + dress = girl    several phrases make one concept
- table                            drop a concept that the parser found
+ moon                             add one to those that it found
# a comment
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..concepts import Concept, joined
from .search import PhraseFinder, search_key

MAX_BOX_CHARACTERS = 5_000

COMMENT = re.compile(r"(?:^|\s)#.*")
JOINER = re.compile(r"[+＋](?!(?:girl|boy|other)s)")  # not the + of "6+girls"
EQUALS = re.compile("[=＝]")
COMMA = re.compile("[,;，、]")


@dataclass(frozen=True)
class Line:
    number: int
    sign: str  # "+", "-" or ""
    phrases: tuple[str, ...]
    query: str

    def error(self, problem: str) -> ValueError:
        return ValueError(f"Line {self.number} of the concepts box: {problem}")


def format_concept(concept: Concept) -> str:
    phrases = concept.phrase.replace(", ", " + ")
    return phrases if concept.query == concept.phrase else f"{phrases} = {concept.query}"


def read_lines(box: str) -> list[Line]:
    texts = [COMMENT.sub("", text).strip() for text in box.splitlines()]
    if (length := sum(map(len, texts))) > MAX_BOX_CHARACTERS:
        raise ValueError(f"The concepts box has {length:,} characters. Shorten it to {MAX_BOX_CHARACTERS:,}.")
    return [line for number, text in enumerate(texts, 1) for line in _read_line(number, text)]


def apply_lines(lines: Sequence[Line], finder: PhraseFinder, found: Sequence[Concept]) -> list[Concept]:
    """Plain lines replace the concepts that were `found`. Lines with a sign edit them."""
    listed = _listed([line for line in lines if line.sign != "-"], finder)
    only_edits = all(line.sign for line in lines)
    taken = {span for concept in listed for span in concept.spans}
    concepts = listed + [concept for concept in found if only_edits and not taken.issuperset(concept.spans)]
    for line in lines:
        if line.sign == "-":
            concepts = _without(line, concepts)
    return concepts


def _read_line(number: int, text: str) -> Iterator[Line]:
    sign = text[0] if text.startswith(("+", "-")) else ""
    subject, *queries = (part.strip() for part in EQUALS.split(text.removeprefix(sign)))
    entries = [entry for entry in COMMA.split(subject) if entry.strip()]
    line = Line(number, sign, (), queries[0] if queries else "")
    if queries and (len(queries) > 1 or not line.query or not entries):
        raise line.error(f"{text!r} should read: phrase = what the segmenter looks for")
    if queries and len(entries) > 1:
        raise line.error(f"{text!r} has both commas and =. Join phrases with +, or give each its own line.")
    if sign and not entries:
        raise line.error(f"{text!r} names no phrase.")
    for entry in entries:
        yield replace(line, phrases=tuple(phrase.strip() for phrase in JOINER.split(entry)))


def _listed(lines: list[Line], finder: PhraseFinder) -> list[Concept]:
    concepts: list[Concept] = []
    for line in lines:
        concept = _concept(line, finder)
        if any(concept.spans == earlier.spans for earlier in concepts):
            raise line.error(f"{concept.phrase!r} has the same words as an earlier line. Delete one of them.")
        concepts.append(concept)
    return concepts


def _concept(line: Line, finder: PhraseFinder) -> Concept:
    parts: list[Concept] = []
    for phrase in line.phrases:
        part = finder.take(phrase, after=parts[0].spans[0][0] if parts else 0)
        if part is None:
            raise line.error(
                f"{phrase!r} is not in the prompt. Copy its words from there, or delete it here."
            )
        parts.append(part)
    concept = joined(parts)
    return replace(concept, query=line.query or concept.query)


def _without(line: Line, concepts: list[Concept]) -> list[Concept]:
    for phrase in line.phrases:
        key = search_key(phrase)
        named = [concept for concept in concepts if search_key(concept.phrase) == key]
        named = named or [concept for concept in concepts if search_key(concept.phrase)[-len(key) :] == key]
        if not named:
            choices = ", ".join(concept.phrase for concept in concepts) or "none"
            raise line.error(
                f"{phrase!r} is not a concept, so it cannot be dropped. The concepts: {choices}."
            )
        concepts = [concept for concept in concepts if concept not in named]
    return concepts
