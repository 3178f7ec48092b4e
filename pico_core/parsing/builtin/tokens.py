"""A word with the part that it plays in its sentence."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

from ..lexicon import Entry, Form, WordClass, look_up
from ..vocabulary.attributes import ATTRIBUTES
from ..words import STOP, Word


class Tag(Enum):
    NOUN = auto()
    ADJECTIVE = auto()
    VERB = auto()
    ADVERB = auto()
    DETERMINER = auto()  # numerals too
    POSSESSIVE = auto()  # 's
    PRONOUN = auto()
    PREPOSITION = auto()
    CONJUNCTION = auto()
    SUBORDINATOR = auto()
    RELATIVE = auto()
    NEGATION = auto()
    BE = auto()
    AUXILIARY = auto()
    COMMA = auto()
    EDGE = auto()  # before the first word and after the last
    OPEN = auto()  # a content word whose turn has not come yet


NOMINAL = (Tag.NOUN, Tag.ADJECTIVE)
BOUNDARY = (Tag.EDGE, Tag.COMMA, Tag.CONJUNCTION)


@dataclass(slots=True, eq=False)
class Token:
    word: Word
    text: str
    entry: Entry
    tag: Tag

    @classmethod
    def of(cls, word: Word, tag: Tag) -> Self:
        return cls(word, word.text, look_up(word.text), tag)

    @property
    def opens_object(self) -> bool:
        return self.tag is Tag.DETERMINER or self.text in ("it", "them", "him", "her", "itself")

    @property
    def is_modifier(self) -> bool:
        return self.tag is Tag.ADJECTIVE or self.text in ATTRIBUTES

    @property
    def is_content(self) -> bool:
        return self.tag is Tag.OPEN and self.entry.word_class is not WordClass.ADVERB

    @property
    def is_likely_verb(self) -> bool:
        return self.tag is Tag.OPEN and self.entry.word_class is WordClass.VERB

    @property
    def is_likely_finite(self) -> bool:
        return self.is_likely_verb and self.entry.form is not Form.ING


def edge() -> Token:
    return Token.of(Word(STOP, (0, 0)), Tag.EDGE)
