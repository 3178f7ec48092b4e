"""Turns mentions into the things that the image should show."""

from dataclasses import dataclass, replace

from .lexicon import Kind, look_up, singular
from .modifiers import Use, use_after, use_before
from .nouns import Standing, is_animate, is_medium, standing_of
from .reading import Mention
from .vocabulary.attributes import ATTRIBUTES, COLOURS, MATERIALS
from .vocabulary.nouns import BODY_PARTS, CONTAINERS, PORTIONS
from .words import Word

LOOKS = (
    "color",
    "colour",
    "hue",
    "texture",
    "shade",
    "surface",
    "shape",
)  # "the bold colours of the peonies"


@dataclass(slots=True, eq=False)
class Thing:
    """A mention, with its words sorted."""

    mention: Mention
    head: Word
    wording: list[Word]  # in the order of its phrase, with any "and" or "of"
    attributes: list[Word]
    standing: Standing = Standing.THING


def find_things(mentions: list[Mention]) -> dict[Mention, Thing]:
    """Both mentions of "a bar of soap" lead to the same thing."""
    things: dict[Mention, Thing] = {}
    for mention in reversed(mentions):  # a complement comes before the phrase that holds it
        thing = _described(_subject_of_picture(mention))
        contents = things.get(mention.complement) if mention.complement else None
        things[mention] = _absorb(contents, thing) if contents and _only_measures(thing) else thing
    for mention in mentions:
        thing = things[mention]
        thing.standing = standing_of(thing.mention, [word.text for word in thing.attributes])
        if mention.owner in things and _only_classifies(things[mention.owner], thing):
            things[mention.owner].standing = Standing.UNSEEN
    return {mention: things[mention] for mention in mentions}


def _subject_of_picture(mention: Mention) -> Mention:
    """A "red fox portrait" shows a red fox, but a "studio portrait" shows no studio."""
    if not is_medium(mention.head.text) or not mention.modifiers or mention.complement:
        return mention
    *before, last = mention.modifiers
    is_noun = look_up(last.text).kind is Kind.NOUN and last.text not in ATTRIBUTES
    is_shown = is_animate(last.text) or (is_noun and sum(word.text in COLOURS for word in before) == 1)
    return replace(mention, head=last, modifiers=before) if is_shown else mention


def _described(mention: Mention) -> Thing:
    uses = {word: use_after(word.text) for word in mention.predicates if word.text != "and"}
    texts = ["", *(word.text for word in mention.modifiers), mention.head.text]
    for index, word in enumerate(mention.modifiers):
        if word.text != "and":
            uses[word] = use_before(*texts[index : index + 3])
    attributes = [word for word, use in uses.items() if use is Use.ATTRIBUTE]
    wording = [*_kept(mention.predicates, uses), *_kept(mention.modifiers, uses), mention.head]
    return Thing(mention, mention.head, wording, attributes)


def _kept(words: list[Word], uses: dict[Word, Use]) -> list[Word]:
    """Without the ignored words, and with an "and" only where it still joins two."""
    is_used = [False, *(uses.get(word, Use.NONE) is not Use.NONE for word in words), False]
    return [
        word
        for index, word in enumerate(words)
        if is_used[index + 1] or (word.text == "and" and is_used[index] and is_used[index + 2])
    ]


def _only_measures(thing: Thing) -> bool:
    noun = singular(thing.head.text)
    has_own_look = any(word.text in COLOURS or word.text in MATERIALS for word in thing.attributes)
    is_vessel = noun in CONTAINERS or noun in ("bed", "ball", "field", "head", "body")
    return not has_own_look if is_vessel else noun in PORTIONS or noun in LOOKS


def _absorb(contents: Thing, measure: Thing) -> Thing:
    contents.attributes[:0] = measure.attributes
    if singular(measure.head.text) in LOOKS:
        contents.wording[:0] = measure.attributes
    else:
        contents.wording[:0] = [*measure.wording, Word("of", measure.head.span)]
    return contents


def _only_classifies(owner: Thing, owned: Thing) -> bool:
    """There is no chef in "a chef's hat", as there is a dog in "the dog's bowl" or "a dog's red collar"."""
    is_indefinite = owner.mention.determiner in ("", "a", "an")
    is_plain = not owner.attributes and not owned.attributes
    return is_indefinite and is_plain and singular(owned.head.text) not in BODY_PARTS
