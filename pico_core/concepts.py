"""What the parser finds in a prompt."""

from collections.abc import Sequence
from dataclasses import dataclass

Span = tuple[int, int]  # start and end, in characters of the prompt as typed


@dataclass(frozen=True)
class Concept:
    """One thing that the image should show, with its attributes."""

    phrase: str  # "blue apple": its name in reports, and a prompt for it alone
    query: str  # what the segmenter looks for
    spans: tuple[Span, ...]
    head: str = ""  # "apple": the bare noun
    attributes: tuple[str, ...] = ()  # ("blue",)


def joined(parts: Sequence[Concept]) -> Concept:
    """One concept that owns the words of all the parts, as a character owns its tags."""
    return Concept(
        phrase=", ".join(part.phrase for part in parts),
        query=", ".join(part.query for part in parts),
        spans=tuple(sorted({span for part in parts for span in part.spans})),
        head=parts[0].head,
        attributes=parts[0].attributes,
    )


@dataclass(frozen=True)
class Relation:
    """Who does what to whom: two head nouns and the verb as typed. A passive is turned round."""

    agent: str
    verb: str
    patient: str
    spans: tuple[Span, Span, Span]  # of those three words
