"""Finds the characters of a tag prompt that asks for several, each with the tags that follow its name."""

from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from ...concepts import Kind
from ..nouns import PERSON
from ..scene.things import Standing, Thing
from ..words import Naming
from .people import could_be, is_count_tag, is_own_tag, is_person, noun_of

MOST_NAMES = 8  # for one character: its count tag, its name and its roles


@dataclass(eq=False)
class Character:
    names: list[Thing]
    tags: list[Thing] = field(default_factory=list)
    is_lumped: bool = False  # named in one breath with another, so the tags that follow may be either's

    @property
    def is_counted(self) -> bool:
        return any(map(is_count_tag, self.names))

    @property
    def owns_tags(self) -> bool:
        return bool(self.tags) and not self.is_lumped


def find_cast(things: list[Thing], wanted: int, crowd: Thing | None) -> list[Character]:
    """`crowd` is a tag such as `2girls`. The cast may be larger than `wanted`, or smaller."""
    sections = [list(section) for _, section in groupby(things, key=lambda thing: thing.head.section)]
    cast = _named(sections, crowd)
    if crowd and _take_for_names(sections, missing=wanted - len(cast)):
        cast = _named(sections, crowd)
    unnamed = _unnamed(sections, crowd) if crowd else []
    return cast + unnamed if len(cast) + len(unnamed) == wanted else cast


def _named(sections: list[list[Thing]], crowd: Thing | None) -> list[Character]:
    return [character for section in sections for character in _characters_in(section, crowd)]


def _characters_in(section: list[Thing], crowd: Thing | None) -> list[Character]:
    cast: list[Character] = []
    follows_person = False
    for thing in section:
        if thing.is_wanted and thing.kind is Kind.PART:
            follows_person = False
            if cast and thing.is_tag:
                cast[-1].tags.append(thing)
        elif is_person(thing):
            if cast and _goes_on(cast[-1], thing):
                cast[-1].names.append(thing)
            elif _opens_character(thing, cast):
                cast.append(Character([thing], is_lumped=follows_person and _is_lumped(thing, cast, crowd)))
            follows_person = True
    return cast


def _goes_on(character: Character, thing: Thing) -> bool:
    names = character.names
    if character.is_lumped or len(names) >= MOST_NAMES or not all(could_be(name, thing) for name in names):
        return False
    if is_count_tag(thing):
        return not character.tags and (noun_of(thing) == noun_of(names[-1]) or not character.is_counted)
    if thing.head.naming:
        return not character.tags and not any(name.head.naming for name in names)
    return thing.is_tag and not (character.tags and noun_of(thing) in map(noun_of, names))


def _opens_character(thing: Thing, cast: list[Character]) -> bool:
    if thing.is_plural:
        return False
    is_told_apart = thing.head.section > 0 or noun_of(thing) in ("girl", "boy", "woman", "man")
    return bool(thing.head.naming or is_count_tag(thing)) or (
        is_told_apart and not (cast and cast[-1].is_lumped)
    )


def _is_lumped(thing: Thing, cast: list[Character], crowd: Thing | None) -> bool:
    """`2girls, 1girl, red hair` begins to tell the two apart. `2girls, 1boy, red hair` only counts."""
    if thing.lead.following[:1] in (("wears",), ("wearing",), ("with",), ("in",), ("has",)):
        return False
    is_another_kind = is_count_tag(thing) and crowd is not None and noun_of(crowd) != noun_of(thing)
    # A name after a heap of count tags starts afresh: `1girl, 1boy, miku, blue hair`.
    after_its_like = bool(cast) and (is_count_tag(thing) or not is_count_tag(cast[-1].names[-1]))
    return is_another_kind or after_its_like


def _take_for_names(sections: list[list[Thing]], missing: int) -> bool:
    """A bare word before a run of tags is a name, if there is just one for each character who lacks it."""
    runs = [
        (thing, thing is section[0] and thing.head.section > 0, tag.head.text in ("hair", "eyes"))
        for section in sections
        for thing, tag in pairwise(section)
        if is_own_tag(tag) and _could_be_a_name(thing)
    ]
    openers = [thing for thing, opens_section, _ in runs if opens_section]
    before_hair = [thing for thing, _, is_before_hair in runs if is_before_hair]
    names = next((found for found in (openers, before_hair) if len(found) == missing), [])
    for name in names:
        name.standing, name.sense, name.kind = Standing.THING, PERSON, Kind.SUBJECT
        name.head = name.wording[-1] = replace(name.head, naming=Naming.CHARACTER)
    return bool(names)


def _could_be_a_name(thing: Thing) -> bool:
    is_one_word = thing.is_wanted and thing.kind is Kind.SUBJECT and len(thing.wording) == 1
    is_spare = thing.standing is Standing.DOUBTFUL or (is_one_word and not is_person(thing))
    return is_spare and thing.is_tag and not thing.attributes


def _unnamed(sections: list[list[Thing]], crowd: Thing) -> list[Character]:
    """For each section of tags that names nobody, a character who goes by the crowd's tag."""
    return [
        Character([replace(crowd, count=None, called=noun_of(crowd))], tags)
        for section in sections
        if (tags := list(filter(is_own_tag, section))) and crowd not in section
        if not any(is_person(thing) and not thing.is_plural for thing in section)
    ]
