"""What the tagger remembers of the words behind it."""

from dataclasses import dataclass

from ..lexicon import Form
from ..vocabulary.grammar import DEFINITE
from .tokens import NOMINAL, Tag, Token


@dataclass(slots=True)
class ClauseState:
    determiner: str = ""  # of the noun phrase under way
    last_form: Form | None = None  # of the sentence's latest verb
    is_prose: bool = False  # the sentence has had a finite verb
    has_finite_verb: bool = False
    has_plural_subject: bool = False
    in_subject: bool = True  # no verb or preposition yet
    is_subordinate: bool = False
    needs_verb: bool = False  # "The red car ..." must go on, where "a red car" is a whole caption

    def advance(self, before: Token, token: Token) -> None:
        if token.tag is Tag.DETERMINER:
            self.determiner = token.text
            self.needs_verb |= before.tag is Tag.EDGE and token.text in DEFINITE
        elif token.tag not in NOMINAL and before.tag is not Tag.ADJECTIVE:
            self.determiner = ""
        if before.tag is Tag.NOUN and (token.text == "and" or before.entry.is_plural):
            self.has_plural_subject = True
        if token.tag in (Tag.VERB, Tag.BE):
            self._note_verb(token)
        elif token.tag is Tag.PREPOSITION:
            self.in_subject = False
        elif token.tag is Tag.SUBORDINATOR or (token.tag is Tag.COMMA and before.tag is not Tag.ADJECTIVE):
            self._start_clause(is_subordinate=token.tag is Tag.SUBORDINATOR)

    def _note_verb(self, verb: Token) -> None:
        self.in_subject = False
        if verb.tag is Tag.VERB:
            self.last_form = verb.entry.form
        if verb.tag is Tag.BE or verb.entry.form in (Form.S, Form.BASE):
            self.has_finite_verb = self.is_prose = True
        if verb.entry.form is not Form.ING:
            self.needs_verb = False

    def _start_clause(self, is_subordinate: bool) -> None:
        self.has_finite_verb, self.in_subject, self.is_subordinate = False, True, is_subordinate
        self.needs_verb |= is_subordinate
