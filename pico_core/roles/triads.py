"""A clause of the parser as three lemmas, so that "dogs chased balls" counts with "a dog chasing a ball"."""

import html
from functools import lru_cache
from typing import NamedTuple

import regex

from ..concepts import Relation
from ..parsing.lexicon import singular
from ..parsing.nouns import COUNT_TAG
from ..parsing.parser import parse

# No such word can start a formula in a spreadsheet, whichever character separates the cells.
WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}'.:/+-]*")
HTML_TAG = regex.compile(r"</?[a-zA-Z]\w{0,9}(?:\s[^<>]{0,300})?/?>")  # Scraped alt text has many.


class Triad(NamedTuple):
    subject: str
    verb: str
    object: str

    def __str__(self) -> str:
        return " → ".join(self)

    def reversed(self) -> "Triad":
        return Triad(self.object, self.verb, self.subject)


def triad_of(relation: Relation) -> Triad:
    return Triad(noun_lemma(relation.agent), verb_lemma(relation.verb), noun_lemma(relation.patient))


def caption_triads(caption: str) -> set[Triad]:
    triads = map(triad_of, parse(html.unescape(HTML_TAG.sub(" ", caption))).clauses)
    return {triad for triad in triads if all(map(WORD.fullmatch, triad))}


def noun_lemma(noun: str) -> str:
    return singular(noun.lstrip("0123456789+") if COUNT_TAG.fullmatch(noun) else noun)


@lru_cache(maxsize=10_000)
def verb_lemma(verb: str) -> str:
    from lemminflect import getLemma

    return next(iter(getLemma(verb, "VERB")), verb)


def gerund(verb: str) -> str:
    from lemminflect import getInflection

    return next(iter(getInflection(verb, "VBG")), verb)
