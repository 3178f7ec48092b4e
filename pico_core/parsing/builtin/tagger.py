"""Decides, from left to right, which content words are verbs: "a dog bears" or "two teddy bears"."""

from collections.abc import Sequence
from itertools import pairwise

from ..lexicon import Form, Kind, singular
from ..vocabulary import grammar
from ..vocabulary.attributes import ALSO_NOUNS, ATTRIBUTES, COMPOUNDING, COMPOUNDS
from ..vocabulary.verbs import HANDLING, POSTURES
from ..words import Word
from .function_words import tag_function_words
from .tokens import NOMINAL, Tag, Token

BOUNDARY = (Tag.EDGE, Tag.COMMA, Tag.CONJUNCTION)


def tag_words(words: Sequence[Word]) -> list[Token]:
    """The words with their tags, between two edges. Adverbs are left out, since no rule needs them."""
    tokens = tag_function_words(words)
    tagger = Tagger(tokens[0])
    for token, after in pairwise(tokens[1:]):
        tagger.take(token, after)
    return tagger.tagged


class Tagger:
    def __init__(self, start: Token) -> None:
        self.tagged = [start]
        self.determiner = ""  # of the noun phrase under way
        self.last_form: Form | None = None  # of the sentence's latest verb
        self.has_finite_verb = False  # in the clause under way
        self.has_plural_subject = False

    @property
    def before(self) -> Token:
        return self.tagged[-1]

    def take(self, token: Token, after: Token) -> None:
        if token.tag is Tag.OPEN:
            token.tag = self._choose_tag(token, after)
        is_particle = token.text in ("up", "out") and self.before.tag is Tag.ADJECTIVE  # "a cut up apple"
        if token.tag is not Tag.ADVERB and not is_particle:
            self._remember(token)
            self.tagged.append(token)

    def _remember(self, token: Token) -> None:
        if token.tag is Tag.DETERMINER:
            self.determiner = token.text
        elif token.tag not in NOMINAL and self.before.tag is not Tag.ADJECTIVE:
            self.determiner = ""
        if token.tag is Tag.VERB:
            self.last_form = token.entry.form
        if token.tag is Tag.BE or (token.tag is Tag.VERB and token.entry.form in (Form.S, Form.BASE)):
            self.has_finite_verb = True
        elif token.tag in (Tag.SUBORDINATOR, Tag.COMMA):
            self.has_finite_verb = False
        if self.before.tag is Tag.NOUN and (token.text == "and" or self.before.entry.is_plural):
            self.has_plural_subject = True

    def _choose_tag(self, token: Token, after: Token) -> Tag:
        kind, form = token.entry.kind, token.entry.form
        if kind is Kind.ADVERB and (token.text.endswith("ly") or self.before.text not in grammar.DETERMINERS):
            return Tag.NOUN if token.text == "back" and self.before.tag is Tag.ADJECTIVE else Tag.ADVERB
        if form and not self._is_in_compound(token, after) and self._is_verb(token, after):
            return Tag.VERB
        is_participle = kind is Kind.VERB and form in (Form.ED, Form.ING)
        if is_participle and (
            _is_content(after) or (after.tag is not Tag.EDGE and token.text.endswith("ed"))
        ):
            return Tag.ADJECTIVE
        return Tag.ADJECTIVE if kind is Kind.ADJECTIVE else Tag.NOUN

    def _is_in_compound(self, token: Token, after: Token) -> bool:
        pairs = (self.before.text, singular(token.text)), (token.text, singular(after.text))
        return not COMPOUNDS.isdisjoint(pairs)

    def _is_verb(self, token: Token, after: Token) -> bool:
        form, is_usually_verb = token.entry.form, token.entry.kind is Kind.VERB
        match self.before.tag:
            case Tag.DETERMINER | Tag.POSSESSIVE:
                return self.before.text in ("both", "all", "each") and (is_usually_verb and form is Form.ING)
            case Tag.NOUN:
                return self._is_verb_after_noun(token, after)
            case Tag.ADJECTIVE:
                return _is_verb_after_modifier(token, after)
            case Tag.BE:
                return form is Form.ING or (form is Form.ED and token.text not in ATTRIBUTES)
            case Tag.PRONOUN | Tag.AUXILIARY:
                return token.text not in ATTRIBUTES or _opens_object(after)
            case Tag.RELATIVE:
                return self.before.text != "whose"
            case Tag.PREPOSITION if self.before.text == "to" and form is Form.BASE:
                is_place = self.tagged[-2].tag is Tag.PREPOSITION  # "next to"
                return not is_place and (is_usually_verb or _opens_object(after))
            case Tag.PREPOSITION | Tag.VERB:
                return form in (Form.ING, Form.ED) and _is_verb_on_its_own(token, after)
        return self._is_verb_after_boundary(token, after)

    def _is_verb_after_boundary(self, token: Token, after: Token) -> bool:
        form = token.entry.form
        if self.before.tag in BOUNDARY[1:] and self.tagged[-2].tag is Tag.ADJECTIVE and _is_content(after):
            return False  # "a rusty, dented car"
        if self.before.tag is Tag.NEGATION and self.tagged[-2].tag in (Tag.BE, Tag.AUXILIARY):
            return token.text not in ATTRIBUTES
        if _is_verb_on_its_own(token, after):
            return True
        continues = self.before.tag in (Tag.CONJUNCTION, Tag.SUBORDINATOR) and form is self.last_form
        if form is Form.ING:
            return continues and (token.entry.kind is Kind.VERB or after.tag is not Tag.EDGE)
        is_clear = token.entry.stem in POSTURES | HANDLING and token.entry.kind is Kind.VERB
        return is_clear and (continues or (form is Form.S and self.before.tag is not Tag.EDGE))

    def _is_verb_after_noun(self, token: Token, after: Token) -> bool:
        entry = token.entry
        if self.before.text in ALSO_NOUNS and self.before.text in ATTRIBUTES:
            return _is_verb_after_modifier(token, after)
        if entry.form is Form.ED:
            if token.text in COMPOUNDING and _is_content(after) and not self.before.entry.is_plural:
                return False
            return token.text.endswith("ed") or after.tag not in BOUNDARY
        if entry.form is Form.ING:
            return entry.kind is not Kind.NOUN or _opens_object(after) or self.before.entry.is_plural
        if token.text in ATTRIBUTES and not _opens_object(after):
            return False
        if entry.form is Form.S:
            return self._is_singular_verb(token, after)
        return self._is_plural_verb(token, after)

    def _is_singular_verb(self, token: Token, after: Token) -> bool:
        """Tells "the lamp stands" from "the lamp shades"."""
        entry = token.entry
        if after.tag is Tag.BE or after.text == "of":
            return False
        if _opens_object(after) or self.determiner in grammar.SINGULAR:
            return True
        if self.has_finite_verb or after.tag in BOUNDARY:
            return entry.kind is Kind.VERB and entry.stem in POSTURES and bool(self.determiner)
        if entry.stem in POSTURES or entry.stem in HANDLING:
            return True
        is_first_phrase = self.last_form is None and self.determiner in grammar.DEFINITE
        return is_first_phrase and (entry.kind is Kind.VERB or not _is_likely_verb(after))

    def _is_plural_verb(self, token: Token, after: Token) -> bool:
        """Tells "the cup and the plate rest" from "the cup and the foot rest"."""
        entry = token.entry
        if after.tag is Tag.BE or after.text == "of":
            return False
        if self.before.entry.is_plural:
            return entry.kind is Kind.VERB or not (self.has_finite_verb or after.tag in BOUNDARY)
        if self.has_finite_verb or not self.has_plural_subject or after.tag in BOUNDARY:
            return False
        if _is_likely_verb(after):
            return False
        return (
            _opens_object(after) or entry.stem in POSTURES or (entry.kind is Kind.VERB and _is_content(after))
        )


def _is_verb_after_modifier(token: Token, after: Token) -> bool:
    """The modifier may turn out to be a noun ("an orange sits") or to stand alone ("in red holding")."""
    entry = token.entry
    if entry.form is Form.BASE:
        return entry.kind is Kind.VERB and after.text == "the"
    if _opens_object(after):
        return entry.kind is Kind.VERB or entry.form is not Form.ING
    if entry.kind is not Kind.VERB:
        return False
    if entry.form is Form.S:
        return entry.stem in HANDLING or (entry.stem in POSTURES and after.tag is Tag.PREPOSITION)
    is_regular = token.text.endswith(("ed", "ing")) or token.text in ("sat", "stood", "lay", "hung", "made")
    return (is_regular and after.tag is Tag.PREPOSITION) or token.text in ("wearing", "holding", "carrying")


def _is_verb_on_its_own(token: Token, after: Token) -> bool:
    """With no subject before it: "holding sword" and "sitting", but not "glowing eyes" or "roses"."""
    entry = token.entry
    if _opens_object(after):
        return True
    if entry.kind is not Kind.VERB or entry.form in (Form.BASE, Form.S) or token.text == "rose":
        return False
    return entry.stem in HANDLING if _is_content(after) else token.text not in ATTRIBUTES


def _opens_object(token: Token) -> bool:
    return token.tag is Tag.DETERMINER or token.text in ("it", "them", "him", "her", "itself")


def _is_content(token: Token) -> bool:
    return token.tag is Tag.OPEN and token.entry.kind is not Kind.ADVERB


def _is_likely_verb(token: Token) -> bool:
    return token.tag is Tag.OPEN and token.entry.kind is Kind.VERB
