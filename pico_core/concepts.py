"""What the parser finds in a prompt, and how a phrase that the user types is matched with it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

import regex

type Span = tuple[int, int]  # start and end, in characters of the prompt as typed
type Key = tuple[str, ...]

ARTICLES = frozenset({"a", "an", "the"})
# These scripts put no space between a noun and its neighbours, so each character stands alone.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}--\ufe0f]"
WORD = regex.compile(rf"{UNSPACED}\p{{M}}*|{LETTER}+|\p{{Extended_Pictographic}}", regex.V1)
ACCENT = regex.compile(r"(?<=\p{Latin})\p{M}+")


class Kind(Enum):
    SUBJECT = "subject"
    PART = "part"  # of an owner: a hat that is worn, the wheels of a car
    SETTING = "setting"


@dataclass(frozen=True)
class Concept:
    """One thing that the image should show, with its attributes."""

    phrase: str  # "blue apples": its name in reports, and a prompt for it alone
    query: str  # what the segmenter looks for
    spans: tuple[Span, ...]
    head: str = ""  # "apples": the bare noun
    attributes: tuple[str, ...] = ()  # ("blue",)
    colours: tuple[str, ...] = ()  # two for "black and white", and one for "navy blue"
    kind: Kind = Kind.SUBJECT
    count: int | None = None  # only if the prompt states it
    is_plural: bool = False
    owner: Span | None = None  # the noun of whoever has this part, or goes by this further name
    prominence: int = 0  # among concepts of its kind, the higher are kept first
    members: tuple["Concept", ...] = ()  # the concepts that were joined into this one

    def covers(self, span: Span) -> bool:
        return any(start < span[1] and span[0] < end for start, end in self.spans)

    @property
    def is_alias(self) -> bool:
        return self.kind is Kind.SUBJECT and self.owner is not None

    @property
    def parts(self) -> list["Concept"]:
        return [member for member in self.members[1:] if member.kind is Kind.PART]


def joined(members: Sequence[Concept]) -> Concept:
    """One concept that owns the words of all, as a character owns its tags."""
    first, *rest = members
    if not rest:
        return first
    return replace(
        first,
        phrase=", ".join(member.phrase for member in members),
        query=", ".join([first.query, *(member.query for member in rest if not member.is_alias)]),
        spans=tuple(sorted({span for member in members for span in member.spans})),
        members=tuple(members),
    )


def concept_at(span: Span | None, concepts: Sequence[Concept]) -> Concept | None:
    return next((concept for concept in concepts if span and concept.covers(span)), None)


class Side(Enum):
    LEFT = "left of"
    RIGHT = "right of"
    ABOVE = "above"
    BELOW = "below"

    @property
    def of_the_picture(self) -> str:
        places = {
            "LEFT": "on the left",
            "RIGHT": "on the right",
            "ABOVE": "at the top",
            "BELOW": "at the bottom",
        }
        return places[self.name]


@dataclass(frozen=True)
class Position:
    concept: Concept
    side: Side
    other: Concept | None  # None for a side of the picture, as in "on the left"


@dataclass(frozen=True)
class Relation:
    """Who does what to whom: two head nouns and the verb as typed. A passive is turned round."""

    agent: str
    verb: str
    patient: str
    spans: tuple[Span, Span, Span]  # of those three words


def folded(word: str) -> str:
    return ACCENT.sub("", unicodedata.normalize("NFKD", word).casefold())


def phrase_key(phrase: str) -> Key:
    """Its words, without a leading article and blind to case, accents and punctuation."""
    key = tuple(map(folded, WORD.findall(phrase)))
    return key[1:] if len(key) > 1 and key[0] in ARTICLES else key


def index_of(name: str, concepts: Sequence[Concept], box: str) -> int:
    """The one concept that has every word of `name`, which the user typed in the input called `box`."""
    wanted, phrases = set(phrase_key(name)), [set(phrase_key(concept.phrase)) for concept in concepts]
    matches = [i for i, words in enumerate(phrases) if words == wanted] or [
        i for i, words in enumerate(phrases) if wanted <= words
    ]
    if len(matches) != 1:
        listed = "; ".join(concept.phrase for concept in concepts)
        raise ValueError(f"{name!r} in {box} fits {len(matches)} concepts, not one. They are: {listed}.")
    return matches[0]
