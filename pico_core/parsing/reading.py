"""What an engine makes of the words: grammar alone, with no judgement of what can be seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .words import Word


@dataclass(slots=True, eq=False)
class Mention:
    """A noun phrase."""

    head: Word
    modifiers: list[Word] = field(default_factory=list)  # before the head, with any "and" among them
    determiner: str = ""  # "a", "the", "its", "three"
    predicates: list[Word] = field(default_factory=list)  # said of it later: "is red", "made of oak"
    negated: bool = False
    complement: "Mention | None" = None  # the soap of "a bar of soap"
    owner: "Mention | None" = None  # the chef of "a chef's hat"

    @property
    def first_word(self) -> Word:
        mention = self
        while mention.owner:
            mention = mention.owner
        return min([*mention.modifiers, mention.head], key=lambda word: word.span)


class Action(NamedTuple):
    agent: Mention
    verb: Word
    patient: Mention


@dataclass
class Reading:
    mentions: list[Mention] = field(default_factory=list)  # in the prompt's order
    actions: list[Action] = field(default_factory=list)


type Engine = Callable[[Sequence[Word]], Reading]  # reads one sentence
