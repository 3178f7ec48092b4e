"""A thing named twice is one concept. Two things with one noun are two."""

from collections import defaultdict
from collections.abc import Iterable

from ..concepts import Concept
from .nouns import COUNT_TAG
from .things import Thing
from .vocabulary.attributes import COLOURS
from .vocabulary.grammar import DEFINITE
from .words import Word

LOOK_BACK = 8  # earlier things of the same noun that a mention is compared with


def merge_things(things: Iterable[Thing]) -> list[Concept]:
    groups: list[list[Thing]] = []
    by_noun: dict[str, list[list[Thing]]] = defaultdict(list)
    for thing in things:
        namesakes = by_noun[_noun(thing.head)]
        earlier = next(
            (group for group in namesakes[: -LOOK_BACK - 1 : -1] if _is_same(group[0], thing)), None
        )
        if earlier:
            earlier.append(thing)
        else:
            groups.append([thing])
            namesakes.append(groups[-1])
    return [_concept(group) for group in groups]


def _is_same(earlier: Thing, later: Thing) -> bool:
    old, new = _texts(earlier.attributes), _texts(later.attributes)
    old_name, new_name = _name(earlier), _name(later)
    if old_name and new_name and old_name != new_name:  # "deck shoes and tennis shoes"
        return False
    determiner = later.mention.determiner
    if determiner in DEFINITE:
        says_more = bool(later.mention.predicates) and not later.mention.modifiers  # "the car is red"
        return says_more or new <= old or (not old and earlier.mention.determiner != determiner)
    if determiner or earlier.head.section != later.head.section:
        return False
    return not (old & COLOURS and new & COLOURS and old & COLOURS != new & COLOURS)  # "long hair, blue hair"


def _concept(group: list[Thing]) -> Concept:
    first = group[0]
    attributes = dict.fromkeys(word.text for thing in group for word in thing.attributes)
    known = _texts(first.wording)
    phrase = " ".join([*(text for text in attributes if text not in known), *(w.text for w in first.wording)])
    spans = {word.span for thing in group for word in thing.wording if word.text != "and"}
    query = phrase.removesuffix(first.head.text) + _noun(first.head)
    if first.head.qualifier:
        phrase += rf" \({first.head.qualifier}\)"
    return Concept(phrase, query, tuple(sorted(spans)), first.head.text, tuple(attributes))


def _noun(head: Word) -> str:
    """The segmenter knows "girl" better than "1girl"."""
    return head.text.lstrip("0123456789+") if COUNT_TAG.fullmatch(head.text) else head.text


def _name(thing: Thing) -> set[str]:
    return _texts(thing.wording[:-1]) - _texts(thing.attributes) - {"and"}


def _texts(words: list[Word]) -> set[str]:
    return {word.text for word in words}
