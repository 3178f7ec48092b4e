"""What a prompt requires of an image, in the terms that a segmenter and the pixels can answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..concepts import Concept, Kind, Position, Side, joined
from ..segmenting.colour import basic_names

COLOURLESS = re.compile(
    r"\b(black[ _-]*(and|&)[ _-]*white|b ?[&/] ?w|monochrom\w+|gr[ae]y[ _-]?scale|sepia|line[ _-]?art)\b",
    re.I,
)
INSTRUCTION = re.compile(
    r"\b(chang|convert|delet|eras|mak|mov|recolou?r|remov|replac|swap|transform|turn)(e|ing)?\b|\binstead\b",
    re.I,
)
CLAUSE = re.compile(r"\w(?:[^,;.!?\n\f]|\.(?=\d))*")


@dataclass(frozen=True, eq=False)
class Thing:
    """A concept, or one of the parts that a character's concept holds."""

    concept: int  # its index
    name: str
    noun: str  # what the segmenter looks for. Its grip on colour is weak, so the colour is left out.
    kind: Kind
    count: int | None
    colours: tuple[str, ...]
    is_plural: bool = False

    @property
    def is_subject(self) -> bool:
        return self.kind is Kind.SUBJECT

    @property
    def verb(self) -> str:
        return "are" if self.is_plural else "is"


class Placing(NamedTuple):
    thing: Thing
    side: Side
    other: Thing | None  # None for a side of the picture


@dataclass(frozen=True)
class Requirements:
    things: Sequence[Thing]
    placings: Sequence[Placing]
    colourless: bool  # The prompt asks for a picture with no colours.
    style: str  # its clauses that name no concept

    @property
    def nouns(self) -> list[str]:
        return list(dict.fromkeys(thing.noun for thing in self.things))

    @property
    def colours(self) -> set[str]:
        return {colour for thing in self.things for colour in thing.colours}

    def prompt_for(self, things: Sequence[Thing]) -> str:
        """For a picture of these things alone, in the same style and with the same LoRA triggers."""
        return ", ".join(filter(None, [" and ".join(thing.name for thing in things), self.style]))


def requirements_of(concepts: Sequence[Concept], positions: Sequence[Position], prompt: str) -> Requirements:
    """`prompt` is the text that the concepts' spans refer to."""
    wholes = {concept: _thing(index, _whole(concept)) for index, concept in enumerate(concepts)}
    things = [
        thing
        for index, concept in enumerate(concepts)
        for thing in (wholes[concept], *(_thing(index, part) for part in concept.parts))
    ]
    placings = [
        Placing(wholes[each.concept], each.side, wholes[each.other] if each.other else None)
        for each in positions
    ]
    styles = (match.span() for match in COLOURLESS.finditer(prompt))
    colourless = any(not any(concept.covers(span) for concept in concepts) for span in styles)
    clauses = (
        match for match in CLAUSE.finditer(prompt) if not any(each.covers(match.span()) for each in concepts)
    )
    return Requirements(
        things, placings, colourless, ", ".join(" ".join(match[0].split()) for match in clauses)
    )


def _whole(concept: Concept) -> Concept:
    """A character without its parts, unless the user has said what to look for."""
    return (
        concept.members[0] if concept.members and joined(concept.members).query == concept.query else concept
    )


def _thing(index: int, concept: Concept) -> Thing:
    noun = concept.query
    if concept.colours:
        described = {word for attribute in concept.attributes for word in attribute.split()}
        *modifiers, head = noun.split()
        noun = " ".join(
            [*(word for word in modifiers if word not in {*described, *concept.colours, "and"}), head]
        )
    colours = tuple(filter(basic_names, concept.colours))
    name = concept.members[0].phrase if concept.members else concept.phrase
    return Thing(index, name, noun, concept.kind, concept.count, colours, concept.is_plural)
