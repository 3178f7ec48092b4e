"""One person often goes by several nouns: "1girl, hatsune miku, idol", "a woman ... the model"."""

from ..categories import Category
from ..lexicon import singular
from ..nouns import gender_of, without_count
from ..scene.things import Thing
from ..vocabulary.grammar import DEFINITE, PREPOSITIONS
from ..vocabulary.nouns import ANY_ANIMAL, ANYBODY
from .people import could_be


def fold_into(person: Thing, others: list[Thing]) -> None:
    """The count tags allow no second person, unless the grammar brings one in: "fighting a demon"."""
    for other in others:
        is_another = other.is_introduced and (
            other.verb or other.lead.word in PREPOSITIONS - {"of"} | {"and"}
        )
        if other is not person and (other.head.naming or (could_be(person, other) and not is_another)):
            other.owner = person
            other.called = without_count(person.head.text) if other.head.naming else ""


def fold_later_names(beings: list[Thing]) -> None:
    """Without count tags, only the grammar can show that two nouns mean one being."""
    cast: list[Thing] = []
    for being in beings:
        if cast and _renames(cast[-1], being):
            being.owner = cast[-1]
        elif _points_back(being) and (meant := [one for one in cast[-2:] if _is_meant(one, being)]):
            being.owner = meant[0]
        else:
            cast.append(being)


def _renames(earlier: Thing, later: Thing) -> bool:
    """As in "a cat dressed as a pirate", and in "portrait of a woman, goddess, elf"."""
    if earlier.head.section != later.head.section or earlier.is_plural != later.is_plural:
        return False
    if later.lead.word == "as" and later.category is Category.PERSON:
        return later.lead.following[:1] in ((), (",",), ("in",), ("with",), ("on",), ("and",))
    is_role = (
        later.is_tag and not later.head.naming and not gender_of(later.head.text) and not later.attributes
    )
    is_sitter = earlier.mention.determiner or earlier.head.naming or gender_of(earlier.head.text)
    return bool(is_role and is_sitter) and earlier.category is later.category is Category.PERSON


def _points_back(being: Thing) -> bool:
    return being.mention.determiner in DEFINITE or (being.is_tag and being.sentence > 0)


def _is_meant(earlier: Thing, later: Thing) -> bool:
    noun = singular(later.head.text)
    if (
        earlier.sentence == later.sentence
        or noun == singular(earlier.head.text)
        or not could_be(earlier, later)
    ):
        return False
    if noun in ANY_ANIMAL:
        return earlier.category is Category.ANIMAL
    is_unnamed = noun in ("man", "woman") and not gender_of(earlier.head.text)
    return noun in ANYBODY or (is_unnamed and earlier.category is Category.PERSON)
