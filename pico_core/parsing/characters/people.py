"""What the rules on characters ask of a noun for a person."""

from collections import Counter

from ...concepts import Kind
from ..categories import Category
from ..lexicon import singular
from ..nouns import COUNT_TAG, gender_of, without_count
from ..scene.things import Thing


def head_count(things: list[Thing]) -> int:
    """As the count tags have it. Those after a BREAK repeat the first ones, or add to them."""
    counted = list(filter(is_count_tag, things))
    most: Counter[str] = Counter()
    for tag in counted:
        most[noun_of(tag)] = max(most[noun_of(tag)], tag.count or 2)
    if any(thing.head.text == "solo" for thing in things):
        return most.total()
    described = {thing.head.section for thing in things if thing.kind is Kind.PART}
    return max(most.total(), len(described.intersection(tag.head.section for tag in counted)))


def is_person(thing: Thing) -> bool:
    return thing.is_wanted and thing.category is Category.PERSON


def is_count_tag(thing: Thing) -> bool:
    """As "2girls" is, and "2 girls" too."""
    if not is_person(thing):
        return False
    is_spaced = thing.lead.opens_tag and "".join(thing.lead.opening).isdigit() and not thing.mention.modifiers
    return bool(COUNT_TAG.fullmatch(thing.head.text)) or (is_spaced and noun_of(thing) in ("girl", "boy"))


def is_own_tag(thing: Thing) -> bool:
    """As "blue hair" is, between commas."""
    return thing.is_wanted and thing.kind is Kind.PART and thing.is_tag


def could_be(one: Thing, other: Thing) -> bool:
    genders = {gender_of(noun_of(one)), gender_of(noun_of(other))} - {""}
    return len(genders) < 2 and one.is_plural == other.is_plural


def noun_of(thing: Thing) -> str:
    return singular(without_count(thing.head.text))
