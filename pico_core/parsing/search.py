"""Finds a phrase that the user typed in the prompt, in any language and however either is marked up."""

import unicodedata
from collections.abc import Iterator, Sequence

import regex

from ..concepts import Concept, Span
from .syntax import Prompt, read_prompt
from .vocabulary.grammar import ARTICLES
from .words import LETTER, UNSPACED

UNIT = regex.compile(rf"{UNSPACED}\p{{M}}*|{LETTER}+|\p{{Extended_Pictographic}}", regex.V1)
ACCENT = regex.compile(r"(?<=\p{Latin})\p{M}+")

Key = tuple[str, ...]


def search_key(phrase: str) -> Key:
    """Its words, without a leading article and blind to case, accents, weights and punctuation."""
    key = tuple(_folded(unit) for unit in UNIT.findall(read_prompt(phrase).readable))
    return key[1:] if len(key) > 1 and key[0] in ARTICLES else key


class PhraseFinder:
    """Hands out each occurrence once, so that a phrase listed twice means its first and its second."""

    def __init__(self, prompt: Prompt, found: Sequence[Concept]) -> None:
        units = list(UNIT.finditer(prompt.readable))
        self.prompt = prompt
        self.texts = tuple(_folded(unit[0]) for unit in units)
        self.spans = tuple(unit.span() for unit in units)
        self.found = [(search_key(concept.phrase), concept) for concept in found]
        self.taken: set[tuple[Span, ...]] = set()

    def take(self, phrase: str, after: int) -> Concept | None:
        """A concept that the parser found under that name, or else those words as they stand."""
        key = search_key(phrase)
        matches = [concept for name, concept in self.found if name == key] or list(self._occurrences(key))
        best = min(
            matches, key=lambda match: (match.spans in self.taken, match.spans[0][0] < after), default=None
        )
        if best:
            self.taken.add(best.spans)
        return best

    def _occurrences(self, key: Key) -> Iterator[Concept]:
        for start, text in enumerate(self.texts):
            if key and text == key[0] and self.texts[start : start + len(key)] == key:
                yield self._concept(self.spans[start : start + len(key)])

    def _concept(self, spans: tuple[Span, ...]) -> Concept:
        text = self.prompt.readable[spans[0][0] : spans[-1][1]].lower()
        phrase = " ".join(regex.sub(r"[_,()]", " ", text).split())
        return Concept(phrase, phrase, spans, head=phrase.split()[-1])


def _folded(text: str) -> str:
    return ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
