"""Who is in the picture, and which tags are whose. Count tags such as `2girls` say how many there are."""

from ..lexicon import look_up
from ..scene.things import Standing, Thing
from .aliases import fold_into, fold_later_names
from .cast import Character, find_cast
from .people import could_be, is_count_tag, is_own_tag, is_person, noun_of

MOST_CHARACTERS = 16  # that a further noun for a person is compared with


def settle_characters(things: list[Thing], head_count: int) -> list[Thing]:
    """Sets owners and further names. A character that only a BREAK brings in joins the list."""
    if head_count == 0:
        fold_later_names([thing for thing in things if thing.is_wanted and thing.is_being])
        _mark_tag_owners(things)
    elif head_count == 1:
        fold_into(next(filter(is_count_tag, things)), list(filter(is_person, things)))
    else:
        things = _share_out(things, head_count)
    for thing in things:
        thing.owner = thing.owner and thing.owner.itself
    return things


def _mark_tag_owners(things: list[Thing]) -> None:
    """With no count tags, people in different sections still own the tags there."""
    tags = filter(is_own_tag, things)
    owners = [tag.owner.itself for tag in tags if tag.owner and tag.owner.head.section == tag.head.section]
    if len({owner.head.section for owner in owners}) > 1:
        for owner in owners:
            owner.is_character = True


def _share_out(things: list[Thing], wanted: int) -> list[Thing]:
    counted = list(filter(is_count_tag, things))
    nouns = set(map(noun_of, counted)) - {"other"}
    crowds = [thing for thing in counted if thing.is_plural]
    for tag in filter(is_own_tag, things):
        tag.owner = None
    cast = _without_surplus(find_cast(things, wanted, crowds[0] if crowds else None), wanted)
    if crowds and len(cast) < wanted:  # Too few are told apart, so the crowd stays whole.
        fold_into(crowds[0], [name for each in cast if not each.is_counted for name in each.names])
        cast = [each for each in cast if each.is_counted]
    else:
        for thing in things:
            if is_person(thing) and thing.is_plural and (thing.is_tag or is_count_tag(thing)):
                thing.standing = Standing.UNSEEN
    for character in cast:
        _settle(character, next(iter(nouns)) if len(nouns) == 1 else "person")
    leads = [*filter(is_person, crowds), *(character.names[0] for character in cast)]
    _fold_roles(things, leads[:MOST_CHARACTERS])
    return _with_unnamed(things, cast)


def _without_surplus(cast: list[Character], wanted: int) -> list[Character]:
    """The count tags that open a prompt give way to characters who are told apart later, if all are."""
    described = [each for each in cast if each.owns_tags]
    repeated = {noun_of(name) for each in described for name in each.names if is_count_tag(name)}

    def keeps_its_place(character: Character) -> tuple[bool, bool]:
        is_repeat = not character.owns_tags and noun_of(character.names[0]) in repeated
        return not is_repeat, character.owns_tags if len(described) >= wanted else character.is_counted

    spare = sorted(
        (each for each in cast if len(described) < wanted or not each.owns_tags), key=keeps_its_place
    )
    surplus = set(spare[: max(len(cast) - wanted, 0)])
    for name in (name for character in surplus for name in character.names):
        name.standing = Standing.UNSEEN if is_count_tag(name) else Standing.DOUBTFUL
    return [character for character in cast if character not in surplus]


def _settle(character: Character, noun: str) -> None:
    character.names.sort(key=lambda name: not is_count_tag(name))
    lead, *others = character.names
    lead.is_character = True
    if lead.head.naming or not look_up(noun_of(lead)).is_common:
        lead.called = noun  # The segmenter knows few names, so the tags tell it who is meant.
    for thing in (*others, *(character.tags if character.owns_tags else ())):
        thing.owner = lead


def _fold_roles(things: list[Thing], leads: list[Thing]) -> None:
    """Everybody is counted, so any further noun for a person describes one of them."""
    for thing in filter(is_person, things):
        if thing.is_character or thing.owner:
            continue
        fitting = [lead for lead in leads if could_be(lead, thing) or lead.is_plural]
        if is_count_tag(thing):
            first = next((lead for lead in fitting if noun_of(lead) == noun_of(thing)), thing)
            thing.owner = first if first is not thing else None
        elif len(fitting) == 1:
            thing.owner = fitting[0]
        else:
            thing.standing = Standing.DOUBTFUL


def _with_unnamed(things: list[Thing], cast: list[Character]) -> list[Thing]:
    listed = set(things)
    before = {
        character.tags[0]: character.names[:1] for character in cast if character.names[0] not in listed
    }
    return [each for thing in things for each in (*before.get(thing, ()), thing)]
