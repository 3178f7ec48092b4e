"""Sorts the words around a noun into attributes, parts of its name, and words to ignore."""

from enum import Enum, auto

from .lexicon import Form, Kind, look_up, singular
from .vocabulary import attributes as known
from .vocabulary.nouns import STYLE


class Use(Enum):
    ATTRIBUTE = auto()  # the "brown" of "cute brown teddy bear"
    NAME = auto()  # the "teddy"
    NONE = auto()  # the "cute"


def use_before(word: str, following: str) -> Use:
    """The use of a word that stands somewhere before the noun, with `following` next after it."""
    if (word, singular(following)) in known.COMPOUNDS:
        return Use.NAME
    if word in known.ATTRIBUTES:
        return Use.ATTRIBUTE
    if (word in known.SHADE_NAMES and following in known.HUES) or following in (
        "colored",
        "coloured",
        "shaped",
    ):
        return Use.ATTRIBUTE
    if (
        word in known.UNSEEN
        or word in STYLE
        or word[0].isdigit()
        or word.rpartition("-")[2] in known.UNSEEN - SUFFIXES
    ):
        return Use.NONE
    return Use.ATTRIBUTE if _describes(word) else Use.NAME


def use_after(word: str) -> Use:
    """The use of a word that is said of the noun later. A noun here is what it is made of."""
    use = use_before(word, "")
    if use is Use.NAME:
        return Use.ATTRIBUTE if look_up(word).kind is Kind.NOUN else Use.NONE
    return use


SUFFIXES = frozenset({"colored", "coloured", "shaped", "sized", "toned"})  # "heart-shaped" is an attribute


def _describes(word: str) -> bool:
    entry = look_up(word)
    if "-" in word and not known.ATTRIBUTES.isdisjoint(word.split("-")):
        return True
    if word in known.CLASSIFYING or word.endswith(known.CLASSIFYING_ENDINGS):
        return False
    return entry.kind is Kind.ADJECTIVE or (
        entry.kind is Kind.VERB and entry.form is Form.ED and word != "rose"
    )
