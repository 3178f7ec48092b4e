"""What is said of a noun after it: "is red", "painted blue", "a car, red and shiny"."""

from dataclasses import dataclass

from ..reading import Mention
from ..vocabulary.attributes import ATTRIBUTES, COLOUR_STYLES, COLOURS, MATERIALS
from ..vocabulary.verbs import LINKING
from ..words import Word
from .cursor import Cursor
from .tokens import Tag, Token

MOST_AFTERTHOUGHTS = 4


@dataclass
class Predicate:
    """A verb and its subjects."""

    verb: Token
    subjects: list[Mention]
    negated: bool
    is_passive: bool


def described_by(words: list[Word], at: Cursor, predicate: Predicate | None) -> list[Mention]:
    """The mentions that the adjectives at the cursor are about."""
    if at.tag(-1) is Tag.COMMA:
        return _afterthought_of(words, at)
    if predicate is None:
        return []
    if at.text(-1) == "but" and at.tag(-2) is Tag.ADJECTIVE:  # "is not pink but blue"
        return predicate.subjects
    verb = at.verb(-1)
    is_linked = verb.entry.stem in LINKING and _has_colour(words) if verb else at.tag(-1) is Tag.BE
    return predicate.subjects if is_linked and not predicate.negated else []


def _afterthought_of(words: list[Word], at: Cursor) -> list[Mention]:
    """In "a car, red, shiny" both describe the car. A lone "smooth" or "black and white" is a style."""
    texts = tuple(word.text for word in words)
    for offset in range(-2, -2 * MOST_AFTERTHOUGHTS - 1, -2):
        thing = at.item(offset)
        if at.tag(offset + 1) is not Tag.COMMA or isinstance(thing, Token):
            break
        if isinstance(thing, Mention):
            goes_on = bool(thing.predicates) and ATTRIBUTES.issuperset(texts)
            return [thing] if texts not in COLOUR_STYLES and (goes_on or _has_colour(words)) else []
    return []


def _has_colour(words: list[Word]) -> bool:
    return any(word.text in COLOURS or word.text in MATERIALS for word in words)
