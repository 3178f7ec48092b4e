"""Splits readable text into words and a few kinds of punctuation."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

import regex

from ..concepts import LETTER, UNSPACED, Span
from .syntax import SECTION_BREAK
from .vocabulary.grammar import OPENS_A_PHRASE

COMMA, STOP, QUOTE = ",", ".", '"'
PUNCTUATION = frozenset({COMMA, STOP, QUOTE})

CLITIC = r"(?:n['’]t|['’](?:s|re|ve|ll|m|d))(?![\p{L}\p{N}])"
JOINER = rf"(?<={LETTER})[-‐‑'’](?={LETTER})|(?<=\d)(?:[.:/](?=\d)|\+(?=\w))"  # t-shirt, 1.8, 6+girls
INITIALS = r"(?:[a-z]\.){2,}"
PIECE = regex.compile(
    rf"""
      (?P<credit>(?<!{LETTER})(?:artists?[ ]?:|@(?=\w)))
    | (?P<initial>(?<=\p{{L}}{{3}}[ ])[b-z]\.(?=[ ]\p{{L}}{{3}}))
    | (?P<word>{CLITIC} | {INITIALS} | (?:(?!{CLITIC})(?:{LETTER}|{JOINER}))+)
      (?:(?:[\s_]*\([\s_]*(?P<qualifier>[^(),\n]{{1,60}})\)){{1,3}}(?=[ \t]*(?:[,.\n\f]|$)))?
    | (?P<word>{UNSPACED}\p{{M}}* | \p{{Extended_Pictographic}})
    | (?P<conjunction>[&/+])
    | (?P<stop>[.!?;。\f])
    | (?P<comma>[,:|()\n—–，、•]|\s-+\s)
    | (?P<quote>["“”„«»]|(?<!{LETTER})['‘]|(?<!s)['’])
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.V1,
)
MARKS = {"conjunction": "and", "stop": STOP, "comma": COMMA, "quote": QUOTE}
STRAIGHT = str.maketrans("’‐‑", "'--")


class Naming(Enum):
    CHARACTER = auto()
    PERSON = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    text: str  # in lower case
    span: Span
    section: int = 0  # how many BREAKs come before it
    qualifier: str = ""  # "genshin impact" in the tag `ganyu \(genshin impact\)`
    naming: Naming | None = None  # for a whole name, which is one word here


def split_words(readable: str) -> list[Word]:
    words: list[Word] = []
    section = 0
    for piece in PIECE.finditer(readable):
        section += piece[0] == SECTION_BREAK
        if piece["word"]:
            qualifier = " ".join(_normalised(piece["qualifier"] or "").replace("_", " ").split())
            words.append(Word(_normalised(piece["word"]).lstrip("-"), piece.span(), section, qualifier))
        elif piece["credit"]:
            words += [Word(text, piece.span(), section) for text in (COMMA, "by")]
        elif not (piece["initial"] or (piece[0] == "\n" and words and words[-1].text in OPENS_A_PHRASE)):
            words.append(Word(MARKS[piece.lastgroup], piece.span(), section))
    return words


def _normalised(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).lower().translate(STRAIGHT)


def text_of(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)


def spelling(tag: str) -> str:
    """A tag as the tables hold it: its words alone, however they are joined."""
    return text_of(word for word in split_words(tag) if word.text not in PUNCTUATION)
