"""A clause of the parser as three lemmas, so that "dogs chased balls" counts with "a dog chasing a ball"."""

import html
from functools import lru_cache
from typing import NamedTuple

import regex

from ..concepts import Relation
from ..parsing.lexicon import singular
from ..parsing.nouns import without_count
from ..parsing.parser import clauses_of

# No such word can start a formula in a spreadsheet, whichever character separates the cells.
WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}'.:/+-]*")
HTML_TAG = regex.compile(r"</?[a-zA-Z]\w{0,9}(?:\s[^<>]{0,300})?/?>")  # Scraped alt text has many.
VOWEL_SOUND = regex.compile(r"(?!uni|us[eu]|ut|uk|eu|ewe|one)[aeiou]|hour|heir")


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
    triads = map(triad_of, clauses_of(html.unescape(HTML_TAG.sub(" ", caption))))
    return {triad for triad in triads if all(map(WORD.fullmatch, triad))}


def noun_lemma(noun: str) -> str:
    return singular(without_count(noun.rpartition(" ")[2]))


def lookup_key(triad: Triad) -> Triad:
    """The same for today's lemmas and for those in stored tables, which may have "wive" and "jean"."""
    return Triad(_noun_key(triad.subject), triad.verb, _noun_key(triad.object))


@lru_cache(maxsize=50_000)
def _noun_key(noun: str) -> str:
    from lemminflect import getAllLemmas

    plurals = [noun + "s", *([noun[:-1] + "ies"] if noun.endswith("y") else [])]
    return singular(next((plural for plural in plurals if getAllLemmas(plural, "NOUN")), noun))


@lru_cache(maxsize=10_000)
def verb_lemma(verb: str) -> str:
    from lemminflect import getLemma

    return next(iter(getLemma(verb, "VERB")), verb)


def gerund(verb: str) -> str:
    from lemminflect import getInflection

    return next(iter(getInflection(verb, "VBG")), verb)


def with_article(noun: str) -> str:
    return f"an {noun}" if VOWEL_SOUND.match(noun) else f"a {noun}"
