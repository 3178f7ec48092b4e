"""Whether a noun phrase names something that a segmenter could find."""

import re
from enum import Enum, auto

from .lexicon import singular
from .reading import Mention
from .vocabulary import nouns
from .vocabulary.attributes import COMPOUNDS, HUES, MATERIALS
from .vocabulary.grammar import DEFINITE

COUNT_TAG = re.compile(r"\d\+?(girl|boy|other)s?")  # 1girl, 2boys, 6+girls
UNSEEN = nouns.STYLE | nouns.TIMES | nouns.ABSTRACT


class Standing(Enum):
    THING = auto()
    BACKDROP = auto()  # a setting or a body part of which nothing is said
    UNSEEN = auto()  # style, position, time or an abstraction


def standing_of(mention: Mention, attributes: list[str]) -> Standing:
    noun = singular(mention.head.text)
    if mention.modifiers and (mention.modifiers[-1].text, noun) in COMPOUNDS:
        return Standing.THING
    if noun in nouns.PICTURES:
        return Standing.THING if _is_picture_in_scene(mention) else Standing.UNSEEN
    if noun in ("top", "light", "accent", "pattern", "design"):  # "a red top", but not "on top"
        is_coloured = any(word in HUES or word in MATERIALS for word in attributes)
        return Standing.THING if is_coloured and not mention.complement else Standing.UNSEEN
    if noun in UNSEEN or noun in nouns.POSITIONS or _looks_abstract(noun) or _is_code(noun):
        return Standing.UNSEEN
    if not attributes and (noun in nouns.SETTINGS or noun in nouns.BODY_PARTS):
        return Standing.BACKDROP
    return Standing.THING


def is_animate(noun: str) -> bool:
    return singular(noun) in nouns.ANIMATE or noun.endswith(("man", "men")) or bool(COUNT_TAG.fullmatch(noun))


def _is_picture_in_scene(mention: Mention) -> bool:
    is_a_medium = any(word.text in UNSEEN or word.text in ("oil", "digital") for word in mention.modifiers)
    is_counted = bool(mention.determiner) and mention.determiner not in DEFINITE - {"the"}
    return is_counted and not mention.complement and not is_a_medium


def _looks_abstract(noun: str) -> bool:
    return noun.endswith(nouns.ABSTRACT_ENDINGS) and noun not in nouns.CONCRETE_DESPITE_ENDING


def _is_code(noun: str) -> bool:
    """8k, 85mm, 1.8, and the "f" of f/1.8."""
    return len(noun) < 2 or (any(map(str.isdigit, noun)) and not COUNT_TAG.fullmatch(noun))
