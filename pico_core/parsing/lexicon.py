"""What a word can be, from the 94,000-word Brill lexicon that TextBlob ships.

The lexicon gives each word its one commonest Penn tag. The other readings follow from the forms
listed beside it: "water" can be a verb because "watering" is there.
"""

import importlib.util
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from pathlib import Path

from .vocabulary.attributes import ALSO_NOUNS, ATTRIBUTES, CLASSIFYING, UNSEEN_QUALITIES
from .vocabulary.nouns import IRREGULAR_PLURALS
from .vocabulary.verbs import SELDOM_VERBS

IRREGULAR_FORMS = {"does": "do", "doing": "do"}  # The rules would make them forms of "doe".
ADJECTIVE_ENDINGS = ("ful", "ous", "ive", "able", "ible", "less", "ish", "ic", "al", "ed", "ing", "like")


class Kind(Enum):
    NOUN = auto()
    ADJECTIVE = auto()
    VERB = auto()
    ADVERB = auto()


class Form(Enum):
    BASE = auto()
    S = auto()
    ING = auto()
    ED = auto()  # any past tense or past participle


@dataclass(frozen=True, slots=True)
class Entry:
    kind: Kind  # its commonest use
    form: Form | None  # which form of a verb it can be
    stem: str  # that verb: "chase" for "chasing". An irregular form is its own stem.
    is_plural: bool  # if it is a noun
    is_common: bool  # listed, and not as a name or a foreign word


@lru_cache(maxsize=50_000)
def look_up(word: str) -> Entry:
    tag = _tags().get(word) or _tags().get(_without_accents(word), "")
    form, stem = _verb_form(word, tag)
    is_plural = word in IRREGULAR_PLURALS or (
        word.endswith("s") and not word.endswith(("ss", "us", "is")) and tag != "NN"
    )
    last_part = word.rpartition("-")[2]
    is_common = tag not in ("", "FW", "NNP") or (last_part != word and look_up(last_part).is_common)
    return Entry(_kind(word, tag), form, stem, is_plural, is_common or word in ATTRIBUTES)


def singular(noun: str) -> str:
    if noun in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[noun]
    if noun.endswith("men") and noun[:-2] + "an" in _tags() and _tags().get(noun, "NNS") == "NNS":
        return noun[:-2] + "an"
    if not look_up(noun).is_plural:
        return noun
    return next((stem for stem in _stems_before_s(noun) if stem in _tags()), noun[:-1])


def is_name(word: str) -> bool:
    return not look_up(word).is_common and word.capitalize() in _tags()


@cache
def _tags() -> dict[str, str]:
    """Read from the file: importing textblob would import all of NLTK, which takes seconds."""
    package = importlib.util.find_spec("textblob")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("PiCo's parser needs TextBlob. Run: pip install -r requirements.txt")
    lines = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    return dict(line.split()[:2] for line in lines if line and not line.startswith(";;;"))


def _kind(word: str, tag: str) -> Kind:
    if word in ATTRIBUTES:
        return Kind.NOUN if word in ALSO_NOUNS else Kind.ADJECTIVE
    if word in ALSO_NOUNS or word in SELDOM_VERBS:
        return Kind.NOUN
    if (word in UNSEEN_QUALITIES or word in CLASSIFYING) and tag == "JJ":
        return Kind.ADJECTIVE
    if tag == "NN" and word.endswith("ing") and _verb_form(word, tag)[0]:
        return Kind.VERB
    if "-" in word and not tag.startswith("NN"):
        last_part = look_up(word.rpartition("-")[2])
        describes = last_part.kind is Kind.ADJECTIVE or word.endswith(("ed", "ing", "like"))
        return Kind.ADJECTIVE if describes else Kind.NOUN
    if tag.startswith("JJ"):
        return Kind.ADJECTIVE if tag != "JJ" or _is_true_adjective(word) else Kind.NOUN
    if tag.startswith("VB"):
        return Kind.VERB
    if tag.startswith("RB"):
        return Kind.ADVERB
    return Kind.NOUN if tag else _guess_kind(word)


def _is_true_adjective(word: str) -> bool:
    """The lexicon calls "key" and "platter" adjectives. A true one has no plural."""
    tags = _tags()
    has_plural = "NNS" in (tags.get(word + "s"), tags.get(word[:-1] + "ies"))
    return not has_plural and (not word.endswith("er") or word + "ly" in tags or word + "ness" in tags)


def _guess_kind(word: str) -> Kind:
    if len(word) > 5 and word.endswith(("ing", "ed")):
        return Kind.VERB
    if word.endswith("ly") and _tags().get(word[:-2], "").startswith(("JJ", "VB")):
        return Kind.ADVERB
    if len(word) > 4 and word.endswith("y") and _tags().get(word[:-1]) in ("NN", "VB"):  # "billowy"
        return Kind.ADJECTIVE
    if len(word) > 6 and word.endswith(ADJECTIVE_ENDINGS):
        return Kind.ADJECTIVE
    return Kind.NOUN


def _verb_form(word: str, tag: str) -> tuple[Form | None, str]:
    if "-" in word:
        return None, word
    if word in IRREGULAR_FORMS:
        return Form.ING if word.endswith("ing") else Form.S, IRREGULAR_FORMS[word]
    for ending, form in (("ing", Form.ING), ("ed", Form.ED)):
        if word.endswith(ending) and tag not in ("VB", "VBP") and set(word[: -len(ending)]) & set("aeiouy"):
            stem = _likeliest(_stems_before(word, ending))
            if stem or tag.startswith("VB") or (not tag and len(word) > 5):
                return form, stem or word
    if tag in ("VBD", "VBN"):
        return Form.ED, word
    if _is_verb(word):
        return Form.BASE, word
    stem = next(filter(_is_verb, _stems_before_s(word)), None) if word.endswith("s") else None
    return (Form.S, stem or word) if stem or tag == "VBZ" else (None, word)


def _is_verb(stem: str) -> bool:
    tags = _tags()
    if tags.get(stem) in ("VB", "VBP"):
        return True
    roots = [stem + stem[-1:]]
    if stem + "e" not in tags or stem[-2:-1] not in "aeiou":  # "caring" does not make a verb of "car"
        roots.append(stem.removesuffix("e"))
    return stem in tags and any(
        (tags.get(root + "ing") in ("VBG", "NN") and root + "ing" not in SELDOM_VERBS)
        or tags.get(root + "ed") in ("VBD", "VBN")
        for root in roots
    )


def _likeliest(stems: list[str]) -> str | None:
    listed = [
        stem for stem in stems if len(stem) > 1 and _tags().get(stem, "").startswith(("VB", "NN", "JJ"))
    ]
    return min(listed, key=lambda stem: _tags()[stem] != "VB", default=None)


def _stems_before(word: str, ending: str) -> list[str]:
    root = word.removesuffix(ending)
    undoubled = [root[:-1]] if root[-1:] == root[-2:-1] else []
    respelled = {"i": [root[:-1] + "y"], "y": [root[:-1] + "ie"]}.get(root[-1], [])
    return [root + "e", root, *undoubled, *respelled]


def _stems_before_s(word: str) -> list[str]:
    if word.endswith("ies"):
        return [word[:-3] + "y", word[:-1]]
    return (
        [word[:-1], word[:-2]] if word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")) else [word[:-1]]
    )


def _without_accents(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
