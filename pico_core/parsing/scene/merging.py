"""A thing named twice is one concept. Two things with one noun are two."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...concepts import Concept, Kind, joined
from ..nouns import without_count
from ..vocabulary import words
from ..vocabulary.attributes import COLOURS, OPPOSITES
from ..vocabulary.grammar import DEFINITE
from ..vocabulary.verbs import CARRYING
from ..words import Word
from .colours import stated_colours
from .things import Thing

ANOTHER = words("another different other second third")
LOOK_BACK = 8  # earlier things of the same noun that a mention is compared with


class Merged(NamedTuple):
    concepts: list[Concept]  # in the prompt's order
    places: dict[Thing, int]  # of each thing's concept


def merge_things(things: Iterable[Thing]) -> Merged:
    groups: list[list[Thing]] = []
    places: dict[Thing, int] = {}
    by_noun: dict[str, list[int]] = defaultdict(list)
    for thing in things:
        namesakes = by_noun[without_count(thing.head.text)]
        recent = namesakes[: -LOOK_BACK - 1 : -1]
        places[thing] = next((at for at in recent if _is_same(groups[at], thing, places)), len(groups))
        if places[thing] == len(groups):
            namesakes.append(len(groups))
            groups.append([])
        groups[places[thing]].append(thing)
    main = next((group for group in groups if group[0].kind is Kind.SUBJECT), None)
    return Merged([_concept(group, is_main=group is main) for group in groups], places)


def join_characters(merged: Merged) -> list[Concept]:
    """Each subject with its further names, and each of several characters with its tags too."""
    members = {place: [concept] for place, concept in enumerate(merged.concepts)}
    firsts = {place: thing for thing, place in reversed(merged.places.items())}
    for place, concept in enumerate(merged.concepts):
        owner = firsts[place].owner
        if owner in merged.places and (concept.is_alias or owner.is_character):
            whole = merged.places[owner]
            if whole != place and whole in members:
                members[whole] += members.pop(place)
    return [joined(each) for each in members.values()]


def _is_same(group: list[Thing], later: Thing, places: Mapping[Thing, int]) -> bool:
    earlier = group[0]
    if later.kind is Kind.SUBJECT and later.itself is earlier.itself:
        return True
    if later.is_character or _have_two_owners(earlier, later, places):
        return False
    old, new = _texts(earlier.attributes), _texts(later.attributes)
    old_name, new_name = _name(earlier), _name(later)
    if old_name and new_name and old_name != new_name:  # "deck shoes and tennis shoes"
        return False
    determiner = later.mention.determiner
    if determiner in DEFINITE:
        says_more = bool(later.mention.predicates) and not later.mention.modifiers  # "the car is red"
        is_later = earlier.sentence < later.sentence and not _conflict(old, new)
        return says_more or is_later or new <= old or (not old and earlier.mention.determiner != determiner)
    if earlier.head.section != later.head.section:
        return False
    if determiner:
        return (new <= old or old <= new) and _is_retold(earlier, later)
    # "long hair, blue hair"
    return not any(_conflict(_texts(each.attributes), new) for each in group[:LOOK_BACK])


def _is_retold(earlier: Thing, later: Thing) -> bool:
    """Long prose and JSON say "a woman" again when they come back to her. A list moves straight on."""
    is_another = not ANOTHER.isdisjoint([later.mention.determiner, *_texts(later.mention.modifiers)])
    is_told_apart = earlier.is_placed or later.is_placed or earlier.count != later.count
    return later.sentence > earlier.sentence + 1 and not (is_another or is_told_apart)


def _have_two_owners(earlier: Thing, later: Thing, places: Mapping[Thing, int]) -> bool:
    if earlier.owner is None or later.owner is None or earlier.owner is later.owner:
        return False
    return places.get(earlier.owner, -1) != places.get(later.owner)


def _conflict(old: set[str], new: set[str]) -> bool:
    if old & COLOURS and new & COLOURS and old & COLOURS != new & COLOURS:
        return True
    return any((one & old and other & new) or (one & new and other & old) for one, other in OPPOSITES)


def _concept(group: list[Thing], is_main: bool) -> Concept:
    first = group[0]
    attributes = dict.fromkeys(word.text for thing in group for word in thing.attributes)
    known = _texts(first.wording)
    phrase = " ".join([*(text for text in attributes if text not in known), *(w.text for w in first.wording)])
    spans = {word.span for thing in group for word in thing.wording if word.text != "and"}
    query = phrase.removesuffix(first.head.text) + (first.called or without_count(first.head.text))
    if first.head.qualifier:
        phrase += rf" \({first.head.qualifier}\)"
    is_owned = first.owner is not None and first.owner not in group
    return Concept(
        phrase,
        query,
        tuple(sorted(spans)),
        head=first.head.text.rpartition(" ")[2],
        attributes=tuple(attributes),
        colours=stated_colours(phrase.split()[:-1], attributes, first.head.text),
        kind=first.kind,
        count=next((thing.count for thing in group if thing.count), None),
        is_plural=first.is_plural,
        owner=first.owner.head.span if first.owner and is_owned else None,
        prominence=_prominence(group, is_main),
    )


def _prominence(group: list[Thing], is_main: bool) -> int:
    """Each sign outweighs all those after it."""
    first = group[0]
    signs = (
        is_main,
        first.is_being or any(thing.verb in CARRYING for thing in group),
        first.sentence == 0,
        len(group) > 1 or bool(first.attributes) or first.count is not None,
    )
    return sum(sign << place for place, sign in enumerate(reversed(signs)))


def _name(thing: Thing) -> set[str]:
    return _texts(thing.wording[:-1]) - _texts(thing.attributes) - {"and"}


def _texts(wording: list[Word]) -> set[str]:
    return {word.text for word in wording}
