"""Which character each LoRA belongs to, from the few words that the user typed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..concepts import Concept, Kind, Position, Side, concept_at, index_of, phrase_key
from ..parsing.lexicon import singular

BOX = "the concept input of PiCo Concept LoRA"
SIDES = {"left": Side.LEFT, "right": Side.RIGHT, "top": Side.ABOVE, "bottom": Side.BELOW}
OPPOSITE = {Side.LEFT: Side.RIGHT, Side.RIGHT: Side.LEFT, Side.ABOVE: Side.BELOW, Side.BELOW: Side.ABOVE}
JOINING = frozenset({"a", "an", "the", "on", "at", "in", "with", "wearing", "one"})


@dataclass(frozen=True)
class Character:
    """A person, an animal or anything else that has a place of its own in the picture."""

    name: str
    concepts: tuple[int, ...]  # indices: its own, then those of its parts and other names
    side: Side | None = None  # of the picture, or of another character
    number: int = 0  # among those of one concept, as in "two girls"


class Characters(NamedTuple):
    """Those with a LoRA come first, in the LoRAs' order. The prompt's other subjects follow."""

    all: list[Character]
    owners: list[int | None]  # for each name, its character's index

    @property
    def with_lora(self) -> int:
        return len(set(self.owners) - {None})


def find_characters(
    names: Sequence[str], concepts: Sequence[Concept], positions: Sequence[Position], strict: bool = True
) -> Characters:
    """Unless `strict`, a name that does not fit is no error and has no owner, as in a negative prompt."""
    choices = list(_wholes(concepts, positions))
    named: list[Character | None] = []
    for name in names:
        try:
            named.append(_named(name, choices, concepts, named))
        except ValueError:
            if strict:
                raise
            named.append(None)
    owners = list(dict.fromkeys(filter(None, named)))
    others = [
        other
        for whole in choices
        if concepts[whole.concepts[0]].kind is Kind.SUBJECT
        for other in _unnamed(whole, concepts, owners)
    ]
    return Characters(owners + others, [owners.index(each) if each else None for each in named])


def _wholes(concepts: Sequence[Concept], positions: Sequence[Position]) -> Iterator[Character]:
    """Each concept with all that it owns."""
    groups: dict[int, list[int]] = {}
    for index, concept in enumerate(concepts):
        for _ in concepts:  # A bow may belong to a hat, and the hat to a girl.
            concept = concept_at(concept.owner, concepts) or concept
        groups.setdefault(concepts.index(concept), []).append(index)
    for root, group in groups.items():
        members = (root, *(index for index in group if index != root))
        yield Character(_phrases(members, concepts), members, _stated_side(concepts[root], positions))


def _phrases(indices: Sequence[int], concepts: Sequence[Concept]) -> str:
    return ", ".join(concepts[index].phrase for index in indices)


def _stated_side(concept: Concept, positions: Sequence[Position]) -> Side | None:
    own = [position.side for position in positions if position.concept == concept]
    implied = [OPPOSITE[position.side] for position in positions if position.other == concept]
    return next(iter(own + implied), None)


def _named(
    name: str, choices: Sequence[Character], concepts: Sequence[Concept], earlier: Sequence[Character | None]
) -> Character:
    words = [word for word in phrase_key(name) if word not in JOINING]
    side = next((SIDES[word] for word in words if word in SIDES), None)
    try:
        whole = _match(name, words, choices, concepts)
        side = None if set(words) <= _words(whole, concepts) else side  # as in "top hat"
    except ValueError:
        if not (side and (fitting := _on_side(side, words, choices, concepts))):
            raise
        whole = fitting
    if (concepts[whole.concepts[0]].count or 1) == 1:
        same = [each for each in earlier if each and each.concepts == whole.concepts]
        return same[0] if same else replace(whole, side=side or whole.side)
    return _one_of(whole, words, side, concepts, earlier)


def _words(character: Character, concepts: Sequence[Concept]) -> set[str]:
    """All that it goes by. "girl" will do for "girls" and for "1girl"."""
    words = {word for i in character.concepts for word in phrase_key(concepts[i].phrase)}
    return words | {singular(word.lstrip("0123456789") or word) for word in words}


def _match(
    name: str, words: Sequence[str], choices: Sequence[Character], concepts: Sequence[Concept]
) -> Character:
    """A phrase of the prompt, or else any of one character's words."""
    phrases = [(each, part) for each in choices for i in each.concepts for part in _members(concepts[i])]
    with suppress(ValueError):
        return phrases[index_of(name, [part for _, part in phrases], BOX)][0]
    fitting = [each for each in choices if set(words) <= _words(each, concepts) | _side_words(each)]
    if words and len(fitting) == 1:
        return fitting[0]
    listed = "; ".join(map(label, choices)) or "none"
    advice = "Add a word that only one has, or left or right" if fitting else "Type a word of one of them"
    raise ValueError(
        f"{name!r} in {BOX} fits {len(fitting)} concepts, not one. They are: {listed}. {advice}."
    )


def _members(concept: Concept) -> Sequence[Concept]:
    return concept.members or [concept]


def _side_words(character: Character) -> set[str]:
    return {word for word, side in SIDES.items() if side is character.side}


def _on_side(
    side: Side, words: Sequence[str], choices: Sequence[Character], concepts: Sequence[Concept]
) -> Character | None:
    """The prompt gives no sides, so "left girl" is the first girl in it and "right girl" the last."""
    wanted = set(words) - set(SIDES)
    subjects = [each for each in choices if wanted or concepts[each.concepts[0]].kind is Kind.SUBJECT]
    fitting = [each for each in subjects if wanted <= _words(each, concepts) and each.side is None]
    return fitting[0 if side in (Side.LEFT, Side.ABOVE) else -1] if fitting else None


def _one_of(
    group: Character,
    words: Sequence[str],
    side: Side | None,
    concepts: Sequence[Concept],
    earlier: Sequence[Character | None],
) -> Character:
    """One of "two girls": the one with the named parts or side, or else the next."""
    root, *parts = group.concepts
    telling = set(words) - _words(replace(group, concepts=(root,)), concepts) - set(SIDES)
    own = (root, *(i for i in parts if telling and telling <= set(phrase_key(concepts[i].phrase))))
    taken = list(dict.fromkeys(each for each in earlier if each and each.concepts[0] == root))
    for each in taken:
        if (each.concepts, each.side) == (own, side) and (side or own[1:]):
            return each
    if len(taken) == concepts[root].count:
        raise ValueError(
            f"There are more LoRAs for {concepts[root].phrase!r} than the {len(taken)} in the prompt. To "
            f"give one of them several LoRAs, add the same side to each in {BOX}, such as 'left'."
        )
    return Character(_phrases(own, concepts), own, side, len(taken))


def _unnamed(whole: Character, concepts: Sequence[Concept], owners: Sequence[Character]) -> list[Character]:
    root = whole.concepts[0]
    named = [each for each in owners if each.concepts[0] == root]
    if not named:
        return [whole]
    left = (root, *(i for i in whole.concepts if all(i not in each.concepts for each in named)))
    numbers = range(len(named), concepts[root].count or 1)
    return [Character(_phrases(left, concepts), left, None, number) for number in numbers]


def label(character: Character) -> str:
    return f"{character.name} {character.side.of_the_picture}" if character.side else character.name
