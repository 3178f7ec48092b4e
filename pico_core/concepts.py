"""What the parser finds in a prompt."""

from dataclasses import dataclass

Span = tuple[int, int]  # start and end, in characters of the prompt as typed


@dataclass(frozen=True)
class Concept:
    """One thing that the image should show, with its attributes."""

    phrase: str  # "blue apple": its name in reports, and a prompt for it alone
    query: str  # what the segmenter looks for
    spans: tuple[Span, ...]
