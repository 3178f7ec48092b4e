"""Finds a phrase that the user typed in the prompt, in any language and however either is marked up."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import regex

from ..concepts import WORD, Concept, Key, Kind, Span, folded, phrase_key
from .categories import Category
from .lexicon import look_up, singular
from .nouns import sense_of_noun
from .scene.colours import stated_colours
from .syntax import Prompt, read_prompt

KINDS = {Category.BODY: Kind.PART, Category.PLACE: Kind.SETTING, Category.SCENERY: Kind.SETTING}


@lru_cache(maxsize=10_000)
def search_key(phrase: str) -> Key:
    """The key of a phrase that may have weights and other syntax."""
    return phrase_key(read_prompt(phrase).readable)


class PhraseFinder:
    """Hands out each occurrence once, so that a phrase listed twice means its first and its second."""

    def __init__(self, prompt: Prompt, found: Sequence[Concept]) -> None:
        units = list(WORD.finditer(prompt.readable))
        self._prompt = prompt
        self._texts = tuple(folded(unit[0]) for unit in units)
        self._spans = tuple(unit.span() for unit in units)
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, text in enumerate(self._texts):
            self._places[text].append(place)
        self._ending_at = {end: concept for concept in found for _, end in concept.spans}
        self._free: dict[Key, list[Concept]] = defaultdict(list)
        self._by_noun: dict[str, list[Concept]] = defaultdict(list)
        for concept in found:
            self._free[search_key(concept.phrase)].append(concept)
            self._by_noun[_noun(search_key(concept.head))].append(concept)
        self._last: dict[Key, Concept] = {}
        self._taken: set[Span] = set()

    def take(self, phrase: str, after: int) -> Concept | None:
        """A concept that the parser found under that name, or else those words as they stand."""
        key = search_key(phrase)
        if key not in self._free:
            self._free[key] = self._occurrences(key)
        if free := self._free[key]:
            self._last[key] = self._pop(free, after)
        return self._last.get(key)

    def take_namesake(self, phrase: str, after: int) -> Concept | None:
        """For "red apple", the "green apple" that a wildcard has put in its place."""
        free = self._by_noun[_noun(search_key(phrase))]
        while free:
            place = bisect_left(free, after, key=_start) % len(free)
            if self._taken.isdisjoint(free[place].spans):
                return self._pop(free, after)
            del free[place]
        return None

    def _pop(self, free: list[Concept], after: int) -> Concept:
        concept = free.pop(bisect_left(free, after, key=_start) % len(free))
        self._taken.update(concept.spans)
        return concept

    def _occurrences(self, key: Key) -> list[Concept]:
        starts = self._places[key[0]] if key else []
        ends = ((start, start + len(key)) for start in starts)
        return [self._concept(self._spans[start:end]) for start, end in ends if self._texts[start:end] == key]

    def _concept(self, spans: tuple[Span, ...]) -> Concept:
        text = self._prompt.readable[spans[0][0] : spans[-1][1]].lower()
        *modifiers, head = words = regex.sub(r"[_,()]", " ", text).split()
        phrase, sense = " ".join(words), sense_of_noun(head)
        colours = stated_colours(modifiers, modifiers, head)
        concept = Concept(phrase, phrase, spans, head, colours=colours, is_plural=look_up(head).is_plural)
        if (found := self._ending_at.get(spans[-1][1])) and found.head == head:
            return replace(
                concept, kind=found.kind, count=found.count, is_plural=found.is_plural, owner=found.owner
            )
        return replace(concept, kind=KINDS.get(sense.category, Kind.SUBJECT)) if sense else concept


def _start(concept: Concept) -> int:
    return concept.spans[0][0]


def _noun(key: Key) -> str:
    return singular(key[-1]) if key else ""
