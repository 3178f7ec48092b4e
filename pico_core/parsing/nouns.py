"""Whether a noun phrase names something that a segmenter could find."""

import re
from enum import Enum, auto

from .lexicon import Form, Kind, look_up, singular
from .reading import Mention
from .vocabulary import nouns
from .vocabulary.attributes import COMPOUNDS, HUES, MATERIALS, SHAPES, UNSEEN_QUALITIES
from .vocabulary.verbs import SELDOM_VERBS

COUNT_TAG = re.compile(r"\d\+?(girl|boy|other)s?")  # 1girl, 2boys, 6+girls
UNSEEN = nouns.STYLE | nouns.TIMES | nouns.ABSTRACT | nouns.POSITIONS | UNSEEN_QUALITIES | {"one", "light"}
NEVER_TANGIBLE = (nouns.STYLE - nouns.ALSO_PARTS) | nouns.TIMES | nouns.GROUNDS | UNSEEN_QUALITIES
TANGIBLE = (HUES - {"golden", "colorful"}) | MATERIALS | SHAPES


class Standing(Enum):
    THING = auto()
    BACKDROP = auto()  # a setting or a body part of which nothing is said
    UNSEEN = auto()  # style, position, time or an abstraction


def standing_of(mention: Mention, attributes: list[str]) -> Standing:
    noun = singular(mention.head.text)
    if mention.modifiers and (mention.modifiers[-1].text, noun) in COMPOUNDS:
        return Standing.THING
    if noun in nouns.PICTURES:
        return Standing.THING if _is_picture_in_scene(mention, attributes) else Standing.UNSEEN
    if _is_unseen(noun) or mention.head.text in UNSEEN:
        return Standing.THING if _is_made_tangible(mention, attributes) else Standing.UNSEEN
    if _is_code(noun):
        return Standing.UNSEEN
    has_name = any(look_up(word.text).kind is Kind.NOUN for word in mention.modifiers)  # "treasure chest"
    if not attributes and (noun in nouns.SETTINGS or (noun in nouns.BODY_PARTS and not has_name)):
        return Standing.BACKDROP
    return Standing.THING


def is_animate(noun: str) -> bool:
    return singular(noun) in nouns.ANIMATE or noun.endswith(("man", "men")) or bool(COUNT_TAG.fullmatch(noun))


def is_medium(noun: str) -> bool:
    return singular(noun) in nouns.MEDIA


def _is_picture_in_scene(mention: Mention, attributes: list[str]) -> bool:
    """A painting may hang on a wall, but "an oil painting" and "this painting" are the image itself."""
    if mention.complement or any(word.text in nouns.STYLE | nouns.PAINTS for word in mention.modifiers):
        return False
    if mention.determiner in ("the", "this"):
        return bool(attributes) or mention.head.text in ("camera", "poster")
    is_coloured = not TANGIBLE.isdisjoint(set(attributes) - {"black", "white", "sepia"})
    return bool(mention.determiner) or look_up(mention.head.text).is_plural or is_coloured


def _is_unseen(noun: str) -> bool:
    is_abstract = noun.endswith(nouns.ABSTRACT_ENDINGS) and noun not in nouns.CONCRETE_DESPITE_ENDING
    is_participle = noun.endswith("ed") and look_up(noun).form is Form.ED and noun not in SELDOM_VERBS
    return noun in UNSEEN or is_abstract or is_participle


def _is_made_tangible(mention: Mention, attributes: list[str]) -> bool:
    """A colour, material or shape shows that "a red top" or "black spots" are things after all."""
    noun = singular(mention.head.text)
    if mention.complement or noun in NEVER_TANGIBLE:
        return False
    is_lamp = mention.head.text == "lights" or (noun, mention.determiner, mention.modifiers) == (
        "light",
        "a",
        [],
    )
    return is_lamp or not TANGIBLE.isdisjoint(attributes)


def _is_code(noun: str) -> bool:
    """8k, 85mm, 1.8, y.o. and the "f" of f/1.8."""
    return len(noun) < 2 or "." in noun or (any(map(str.isdigit, noun)) and not COUNT_TAG.fullmatch(noun))
