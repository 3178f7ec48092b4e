"""Gathers tagged words into noun phrases."""

from dataclasses import dataclass, replace

from ..reading import Mention
from ..vocabulary.attributes import (
    ATTRIBUTES,
    COLOURS,
    MATERIALS,
    SHADE_NAMES,
)
from ..words import Word
from .run_on import split_run_on
from .tokens import NOMINAL, Tag, Token


@dataclass(slots=True)
class Description:
    """Adjectives with no noun, as in "the car is bright red"."""

    words: list[Word]


type Item = Token | Mention | Description


def group_phrases(tokens: list[Token]) -> list[Item]:
    items: list[Item] = []
    start = 0
    while start < len(tokens):
        if tokens[start].tag in (Tag.DETERMINER, *NOMINAL):
            end = _phrase_end(tokens, start)
            for phrase in split_run_on(tokens[start:end]):
                _append_phrase(items, phrase)
            start = end
        else:
            items.append(tokens[start])
            start += 1
    return items


def _phrase_end(tokens: list[Token], start: int) -> int:
    end = start
    while tokens[end].tag is Tag.DETERMINER:
        end += 1
    has_noun = False
    while True:
        if tokens[end].tag in NOMINAL:
            has_noun = has_noun or not tokens[end].is_modifier
            end += 1
        elif end > start and not has_noun and (joint := _joint_length(tokens, start, end)):
            end += joint
        else:
            return end


def _joint_length(tokens: list[Token], start: int, at: int) -> int:
    """How many tokens join two modifiers of one noun: "black and white", "red, white, and blue"."""
    end = at
    while tokens[end].tag in (Tag.COMMA, Tag.CONJUNCTION) and end < at + 2:
        end += 1
    left, right = tokens[at - 1], tokens[end]
    if end == at or right.tag not in NOMINAL or not left.is_modifier:
        return 0
    has_determiner, is_comma = tokens[start].tag is Tag.DETERMINER, tokens[at].tag is Tag.COMMA
    stands_alone = (
        tokens[start - 1].tag in (Tag.COMMA, Tag.BE) or left.text not in ATTRIBUTES
    )  # as a tag does
    if not has_determiner and (tokens[at].text == "but" or (is_comma and stands_alone)):
        return 0
    if left.tag is Tag.NOUN:  # "an orange and a knife", but "an orange and white cat"
        alike = any(left.text in group and right.text in group for group in (COLOURS, MATERIALS))
        return end - at if alike else 0
    lacks_noun = has_determiner and is_comma and left.text in ATTRIBUTES
    return end - at if lacks_noun or right.is_modifier or tokens[end + 1].tag in NOMINAL else 0


def _append_phrase(items: list[Item], tokens: list[Token]) -> None:
    determiner = tokens[0].text if tokens[0].tag is Tag.DETERMINER else ""
    body = [token for token in tokens if token.tag not in (Tag.DETERMINER, Tag.COMMA)]
    if not body:
        return
    words = [
        replace(token.word, text="and") if token.tag is Tag.CONJUNCTION else token.word for token in body
    ]
    head = (
        None if not determiner and _only_describes(body, items[-1]) else _head_index(body, bool(determiner))
    )
    if head is None:
        items.append(Description(words))
        return
    mention = Mention(words[head], words[:head], determiner, predicates=words[head + 1 :])
    if _is_tagged(items[-1], Tag.POSSESSIVE) and isinstance(owner := items[-2], Mention):
        mention.owner, mention.determiner = owner, owner.determiner
        del items[-2:]
    items.append(mention)


def _only_describes(body: list[Token], before: Item) -> bool:
    """Words that could be nouns are none in "is gold", "dressed in orange" and "orange and purple"."""
    if _is_tagged(before, Tag.BE):
        is_unlisted = len(body) == 1 and not (body[0].entry.is_common or body[0].entry.is_plural)
        return is_unlisted or all(map(_is_modifier_or_and, body))
    is_set_apart = len(body) > 2 or (isinstance(before, Token) and before.text == "in")
    return is_set_apart and all(token.text in COLOURS or token.tag is Tag.CONJUNCTION for token in body)


def _head_index(body: list[Token], has_determiner: bool) -> int | None:
    last = body[-1]
    nouns = [index for index, token in enumerate(body) if token.tag is Tag.NOUN]
    if has_determiner and last.text not in ATTRIBUTES and (not nouns or body[nouns[-1]].is_modifier):
        return len(body) - 1  # after "a", even a word known as an adjective is the noun
    return nouns[-1] if nouns else None


def _is_modifier_or_and(token: Token) -> bool:
    return token.is_modifier or token.tag is Tag.CONJUNCTION or token.text in SHADE_NAMES


def _is_tagged(item: Item, tag: Tag) -> bool:
    return isinstance(item, Token) and item.tag is tag
