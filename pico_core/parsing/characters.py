"""In a tag prompt with several characters, each one owns the tags of its BREAK section."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from ..concepts import Concept, joined
from .lexicon import look_up, singular
from .nouns import COUNT_TAG, is_animate
from .syntax import SECTION_BREAK, Prompt


def count_characters(concepts: Sequence[Concept]) -> int:
    """As the count tags have it: `2girls, 1boy` makes three."""
    return sum(int(concept.head[0]) for concept in concepts if COUNT_TAG.fullmatch(concept.head))


def group_characters(concepts: Sequence[Concept], prompt: Prompt) -> list[Concept]:
    if count_characters(concepts) < 2:
        return list(concepts)
    crowd = [concept for concept in concepts if _is_crowd(concept)]
    others = [concept for concept in concepts if not _is_crowd(concept)]
    by_section = groupby(
        others, key=lambda concept: prompt.readable.count(SECTION_BREAK, 0, concept.spans[0][0])
    )
    sections = [list(section) for _, section in by_section]
    if sum(_is_character(section[0]) for section in sections) < 2:
        return list(concepts)
    kind = singular(crowd[0].query.split()[-1]) if len(crowd) == 1 else "person"
    return [concept for section in sections for concept in _grouped(section, kind)]


def _grouped(section: list[Concept], kind: str) -> list[Concept]:
    character, *tags = section
    if not _is_character(character):
        return section
    # The segmenter knows few names, so the tags tell it who is meant.
    return [joined([character if is_animate(character.head) else replace(character, query=kind), *tags])]


def _is_crowd(concept: Concept) -> bool:
    return bool(COUNT_TAG.fullmatch(concept.head)) and not concept.head.startswith("1")


def _is_character(concept: Concept) -> bool:
    return is_animate(concept.head) or not (concept.attributes or look_up(concept.head).is_common)
