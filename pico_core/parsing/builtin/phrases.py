"""Gathers tagged words into noun phrases."""

from dataclasses import dataclass

from ..lexicon import singular
from ..reading import Mention
from ..vocabulary.attributes import (
    ALSO_NOUNS,
    ATTRIBUTES,
    COLOURS,
    COMPOUNDS,
    HUES,
    MATERIALS,
    SHADE_NAMES,
    SIZES,
)
from ..words import Word
from .tokens import NOMINAL, Tag, Token


@dataclass(slots=True)
class Description:
    """Adjectives with no noun, as in "the car is bright red"."""

    words: list[Word]


Item = Token | Mention | Description


def group_phrases(tokens: list[Token]) -> list[Item]:
    items: list[Item] = []
    start = 0
    while start < len(tokens):
        if tokens[start].tag in (Tag.DETERMINER, *NOMINAL):
            end = _phrase_end(tokens, start)
            _append_phrase(items, tokens[start:end])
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
        token = tokens[end]
        if token.tag in NOMINAL and not (has_noun and _starts_another_phrase(*tokens[end - 1 : end + 2])):
            has_noun = has_noun or not _is_modifier(token)
            end += 1
        elif end > start and not has_noun and (joint := _joint_length(tokens, start, end)):
            end += joint
        else:
            return end


def _starts_another_phrase(before: Token, token: Token, after: Token) -> bool:
    """Some people type no commas: "red apple blue vase"."""
    is_shade = before.text in SHADE_NAMES and token.text in HUES
    if is_shade or _is_modifier(before) or (token.text, singular(after.text)) in COMPOUNDS:
        return False
    return (token.text in HUES or token.text in SIZES) and after.tag in NOMINAL


def _joint_length(tokens: list[Token], start: int, at: int) -> int:
    """How many tokens join two modifiers of one noun: "black and white", "red, white, and blue"."""
    end = at
    while tokens[end].tag in (Tag.COMMA, Tag.CONJUNCTION) and end < at + 2:
        end += 1
    left, right = tokens[at - 1], tokens[end]
    if end == at or right.tag not in NOMINAL or not _is_modifier(left):
        return 0
    if tokens[at].tag is Tag.COMMA and tokens[start].tag is not Tag.DETERMINER:
        opens_a_tag = tokens[start - 1].tag in (Tag.COMMA, Tag.BE)
        if opens_a_tag or left.text not in ATTRIBUTES:
            return 0
    if left.tag is Tag.NOUN:  # "an orange and a knife", but "an orange and white cat"
        alike = any(left.text in group and right.text in group for group in (COLOURS, MATERIALS))
        return end - at if alike else 0
    return end - at if _is_modifier(right) or tokens[end + 1].tag in NOMINAL else 0


def _is_modifier(token: Token) -> bool:
    return token.tag is Tag.ADJECTIVE or token.text in ATTRIBUTES


def _append_phrase(items: list[Item], tokens: list[Token]) -> None:
    determiner = tokens[0].text if tokens[0].tag is Tag.DETERMINER else ""
    body = [token for token in tokens if token.tag not in (Tag.DETERMINER, Tag.COMMA)]
    if not body:
        return
    words = [token.word for token in body]
    is_predicate = not determiner and _is_tagged(items[-1], Tag.BE) and all(map(_is_modifier_or_and, body))
    head = None if is_predicate else _head_index(body, bool(determiner))
    if head is None:
        items.append(Description(words))
        return
    mention = Mention(words[head], words[:head], determiner, predicates=words[head + 1 :])
    if _is_tagged(items[-1], Tag.POSSESSIVE) and isinstance(owner := items[-2], Mention):
        mention.owner, mention.determiner = owner, owner.determiner
        del items[-2:]
    items.append(mention)


def _head_index(body: list[Token], has_determiner: bool) -> int | None:
    last = body[-1]
    is_colour_pair = len(body) > 2 and body[-2].tag is Tag.CONJUNCTION and last.text in ALSO_NOUNS
    if is_colour_pair:  # "black and orange"
        return None
    nouns = [index for index, token in enumerate(body) if token.tag is Tag.NOUN]
    if has_determiner and last.text not in ATTRIBUTES and (not nouns or _is_modifier(body[nouns[-1]])):
        return len(body) - 1  # after "a", even a word known as an adjective is the noun
    return nouns[-1] if nouns else None


def _is_modifier_or_and(token: Token) -> bool:
    return _is_modifier(token) or token.tag is Tag.CONJUNCTION or token.text in SHADE_NAMES


def _is_tagged(item: Item, tag: Tag) -> bool:
    return isinstance(item, Token) and item.tag is tag
