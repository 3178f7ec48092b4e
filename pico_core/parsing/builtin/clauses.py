"""Links the phrases of a sentence: who does what, what is said of whom, and what is denied."""

from itertools import permutations

from ..lexicon import Form
from ..nouns import is_animate, is_medium
from ..reading import Action, Mention, Reading
from ..vocabulary.grammar import SUBJECT_PRONOUNS
from ..vocabulary.verbs import POSSESSING
from ..words import Word
from .cursor import Cursor
from .groups import LONGEST_GROUP, Group, Role, role_after_preposition
from .phrases import Description, Item
from .predicates import Predicate, described_by
from .tokens import Tag, Token

ATTACHING = ("in", "with", "on", "of", "at")  # "a girl in a coat holding" is still about the girl
KEEPS_THE_SUBJECT = (Tag.BE, Tag.VERB, Tag.CONJUNCTION, Tag.SUBORDINATOR, Tag.PREPOSITION)


def read_clauses(items: list[Item]) -> Reading:
    reader = ClauseReader(Cursor(items))
    for item in items:
        reader.take(item)
        reader.at.index += 1
    return reader.reading


class ClauseReader:
    def __init__(self, at: Cursor) -> None:
        self.at = at
        self.reading = Reading()
        self.group = Group(Role.OTHER)  # the latest
        self.predicate: Predicate | None = None  # the latest
        self.subjects: list[Mention] = []  # of the clause under way
        self.main_subjects: list[Mention] = []  # of the clause that an aside interrupts
        self.topic: list[Mention] = []  # what a participle would be about
        self.has_finite_verb = False
        self.negating = False  # a "no" or "not" is waiting for its word

    def take(self, item: Item) -> None:
        if isinstance(item, Mention):
            self._take_mention(item)
        elif isinstance(item, Description):
            _describe([] if self.negating else described_by(item.words, self.at, self.predicate), item.words)
            self.negating = False
        elif item.tag in (Tag.VERB, Tag.BE):
            self._take_verb(item)
        elif item.tag is Tag.NEGATION:
            self.negating = True
        elif item.tag in (Tag.COMMA, Tag.SUBORDINATOR) or item.text == "but":
            self.negating = False
        elif item.tag is Tag.PRONOUN and self.at.tag(1) in (Tag.VERB, Tag.BE, Tag.AUXILIARY):
            self._take_pronoun(item)

    def _take_pronoun(self, pronoun: Token) -> None:
        if self.at.tag(-1) is Tag.PREPOSITION:
            return
        if pronoun.text in SUBJECT_PRONOUNS and not self.main_subjects:  # it points to an earlier sentence
            self.main_subjects = self.topic = [Mention(pronoun.word)]
            self.reading.mentions += self.main_subjects
        self.subjects = self.main_subjects if pronoun.text in SUBJECT_PRONOUNS else []
        self.has_finite_verb = False

    def _take_mention(self, mention: Mention) -> None:
        self._choose_group(mention)
        mention.negated, self.negating = self.group.negated, False
        if self.group.role is Role.MATERIAL:
            if self.predicate and not self.predicate.negated:
                _describe(self.predicate.subjects, [*mention.modifiers, mention.head])
            return
        self.group.members.append(mention)
        self.reading.mentions += _with_owners(mention)
        if is_animate(mention.head.text):
            self.topic = self.group.members
        if self.predicate and not self.predicate.negated:
            self.reading.actions += _actions(self.predicate, mention, self.group.role)

    def _choose_group(self, mention: Mention) -> None:
        previous = self.at.item(-2)
        if self.at.text(-1) == "of" and isinstance(previous, Mention):
            previous.complement = mention
            self.group = Group(Role.OTHER, previous.negated or self.negating)
            if previous in self.subjects and is_medium(previous.head.text):  # "a photo of"
                self._start_clause(mention)
        elif self._rejoins_subjects(mention):
            self.group = Group(Role.SUBJECT, members=self.subjects)
        elif self.group.admits(mention, self.at) and not self._opens_second_clause():
            self.group.is_closed |= self.at.tag(-1) is Tag.CONJUNCTION
        else:
            self._start_group(mention)

    def _rejoins_subjects(self, mention: Mention) -> bool:
        """The woman of "a man in a suit and a woman" goes with the man, not with the suit."""
        is_open = self.predicate is None and self.group.role is Role.OTHER and self.at.text(-1) == "and"
        if not is_open or not 0 < len(self.subjects) < LONGEST_GROUP:
            return False
        return is_animate(mention.head.text) and is_animate(self.subjects[0].head.text)

    def _opens_second_clause(self) -> bool:
        return self.has_finite_verb and self.at.is_finite_verb(1)

    def _start_group(self, mention: Mention) -> None:
        self.group = Group(self._role(mention), self.negating)
        if self.group.role is Role.OBJECT and self.predicate and self.predicate.negated:
            self.group.negated = self.predicate.verb.entry.stem in POSSESSING
        if self.group.role is Role.SUBJECT:
            self._start_clause(mention)
        elif not self.topic or self._moves_topic():
            self.topic = self.group.members

    def _role(self, mention: Mention) -> Role:
        before = self.at.tag(-1)
        if before is Tag.PREPOSITION:
            return role_after_preposition(mention, self.at)
        if not self.at.verb(-2 if before is Tag.NEGATION else -1):
            return Role.OTHER if before is Tag.NEGATION and self.subjects else Role.SUBJECT
        if self.predicate and self.predicate.is_passive:  # "is handed a rose"
            return Role.OTHER
        return Role.OBJECT if self.subjects or self.topic else Role.SUBJECT

    def _start_clause(self, subject: Mention) -> None:
        self.subjects = self.group.members
        self.has_finite_verb = False
        if self.at.text(-1) != "whose":
            self.topic = self.subjects
            self.main_subjects = self.main_subjects if self._is_bare_tag(subject) else self.subjects

    def _is_bare_tag(self, mention: Mention) -> bool:
        """In "1girl, red dress, holding a cup" the dress does not take over from the girl."""
        is_tag = self.at.tag(-1) is Tag.COMMA and not self.at.is_finite_verb(1)
        return is_tag and bool(self.main_subjects) and not is_animate(mention.head.text)

    def _moves_topic(self) -> bool:
        is_elsewhere = self.at.tag(-1) is Tag.PREPOSITION and self.at.text(-1) not in ATTACHING
        return is_elsewhere and not _animate(self.topic)

    def _take_verb(self, verb: Token) -> None:
        is_passive = verb.entry.form is Form.ED and self.at.tag(-1) is Tag.BE
        self.predicate = Predicate(verb, list(self._subjects_of(verb)), self.negating, is_passive)
        self.negating = False
        self.has_finite_verb |= self.at.is_finite_verb(0)
        if not (self.predicate.negated or is_passive):
            self.reading.actions += _fronted_object(verb, self.at)

    def _subjects_of(self, verb: Token) -> list[Mention]:
        offset = -1
        while self.at.tag(offset) in (Tag.NEGATION, Tag.AUXILIARY):
            offset -= 1
        before = self.at.tag(offset)
        if before is Tag.RELATIVE:
            return self.topic if self.at.text(offset) == "who" else self.group.members[-1:]
        if self.predicate and before in KEEPS_THE_SUBJECT:
            return self.predicate.subjects
        if before is Tag.COMMA:
            return self.main_subjects
        if before is Tag.PRONOUN or self.at.is_finite_verb(0):
            return self.subjects
        if verb.entry.form is Form.ED:
            is_attached = self.at.tag(1) in (Tag.PREPOSITION, Tag.ADJECTIVE)  # "made of", "painted red"
            return self.group.members[-1:] if is_attached else self.subjects
        return _animate(self.topic) or self.topic


def _actions(predicate: Predicate, mention: Mention, role: Role) -> list[Action]:
    verb = predicate.verb.word
    if role is Role.OBJECT and (mention.determiner, mention.head.text) == ("each", "other"):
        pairs = list(permutations(predicate.subjects, 2)) or [(each, each) for each in predicate.subjects]
        return [Action(agent, verb, patient) for agent, patient in pairs]
    if role is Role.AGENT:
        return [Action(mention, verb, subject) for subject in predicate.subjects]
    return [Action(subject, verb, mention) for subject in predicate.subjects if role is Role.OBJECT]


def _fronted_object(verb: Token, at: Cursor) -> list[Action]:
    """The object comes first in "the shirt that a boy is wearing"."""
    subject_at = -2 if at.tag(-1) is Tag.BE else -1
    object_at = subject_at - (2 if at.tag(subject_at - 1) is Tag.RELATIVE else 1)
    subject, patient = at.item(subject_at), at.item(object_at)
    if not (isinstance(subject, Mention) and isinstance(patient, Mention) and subject.determiner):
        return []
    opens_clause = at.tag(object_at - 1) in (Tag.EDGE, Tag.COMMA)  # unlike "in the park a dog is running"
    has_gap = at.tag(1) in (Tag.EDGE, Tag.BE) or (at.tag(1) is not Tag.NOUN and verb.entry.stem in POSSESSING)
    return [Action(subject, verb.word, patient)] if opens_clause and has_gap else []


def _describe(mentions: list[Mention], words: list[Word]) -> None:
    for mention in mentions:
        mention.predicates += words


def _animate(mentions: list[Mention]) -> list[Mention]:
    return [mention for mention in mentions if is_animate(mention.head.text)]


def _with_owners(mention: Mention) -> list[Mention]:
    chain = [mention]
    while owner := chain[-1].owner:
        owner.negated = mention.negated
        chain.append(owner)
    return chain[::-1]
