"""Links the phrases of a sentence: who does what, what is said of whom, and what is denied."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from ..lexicon import Form
from ..nouns import is_animate, is_medium
from ..reading import Action, Mention, Reading
from ..vocabulary.attributes import ATTRIBUTES, COLOUR_STYLES, COLOURS, MATERIALS
from ..vocabulary.grammar import SUBJECT_PRONOUNS
from ..vocabulary.verbs import LINKING, MAKING, PHRASAL, POSSESSING
from ..words import Word
from .phrases import Description, Item
from .tokens import Tag, Token

LONGEST_LIST = 12  # of nouns that share a role, which keeps the number of actions linear
ATTACHING = ("in", "with", "on", "of", "at")  # "a girl in a coat holding" is still about the girl


class Role(Enum):
    SUBJECT = auto()
    OBJECT = auto()
    AGENT = auto()  # after the "by" of a passive
    MATERIAL = auto()  # after "made of"
    OTHER = auto()


@dataclass
class Group:
    """Noun phrases joined by "and"."""

    role: Role
    negated: bool = False
    members: list[Mention] = field(default_factory=list)
    is_closed: bool = False  # by an "and", so that a comma cannot extend it


@dataclass
class Predicate:
    verb: Token
    subjects: list[Mention]
    negated: bool
    is_passive: bool


def read_clauses(items: list[Item]) -> Reading:
    reader = ClauseReader(items)
    for index in range(1, len(items) - 1):
        reader.take(index)
    return reader.reading


class ClauseReader:
    def __init__(self, items: list[Item]) -> None:
        self.items = items
        self.index = 0
        self.reading = Reading()
        self.group = Group(Role.OTHER)  # the latest
        self.subjects: list[Mention] = []  # of the clause under way
        self.main_subjects: list[Mention] = []  # of the clause that a relative clause interrupts
        self.topic: list[Mention] = []  # what a participle would be about
        self.predicate: Predicate | None = None  # the latest
        self.has_finite_verb = False
        self.negating = False
        self.last_afterthought: int | None = None

    def take(self, index: int) -> None:
        self.index = index
        item = self.items[index]
        if isinstance(item, Mention):
            self._take_mention(item)
        elif isinstance(item, Description):
            self._take_description(item.words)
        elif item.tag in (Tag.VERB, Tag.BE):
            self._take_verb(item)
        elif item.tag is Tag.NEGATION:
            self.negating = True
        elif item.tag in (Tag.COMMA, Tag.SUBORDINATOR) or item.text == "but":
            self.negating = False
        elif item.tag is Tag.PRONOUN and self._tag(1) in (Tag.VERB, Tag.BE, Tag.AUXILIARY):
            self._take_subject_pronoun(item)

    def _item(self, offset: int) -> Item:
        return self.items[min(max(self.index + offset, 0), len(self.items) - 1)]

    def _tag(self, offset: int) -> Tag:
        item = self._item(offset)
        if isinstance(item, Token):
            return item.tag
        return Tag.NOUN if isinstance(item, Mention) else Tag.ADJECTIVE

    def _text(self, offset: int) -> str:
        item = self._item(offset)
        return item.text if isinstance(item, Token) else ""

    def _take_subject_pronoun(self, pronoun: Token) -> None:
        if self._tag(-1) is not Tag.PREPOSITION:
            if pronoun.text in SUBJECT_PRONOUNS and not self.main_subjects:  # of an earlier sentence
                self.main_subjects = self.topic = [Mention(pronoun.word)]
                self.reading.mentions += self.main_subjects
            self.subjects = self.main_subjects if pronoun.text in SUBJECT_PRONOUNS else []
            self.has_finite_verb = False

    def _take_mention(self, mention: Mention) -> None:
        previous = self._item(-2)
        if self._text(-1) == "of" and isinstance(previous, Mention):
            previous.complement = mention
            self.group = Group(Role.OTHER, previous.negated or self.negating)
            if previous in self.subjects and is_medium(previous.head.text):  # "a photo of"
                self._start_clause(mention)
        elif self._rejoins_subjects(mention):
            self.group = Group(Role.SUBJECT, members=self.subjects)
        elif not self._continues_group(mention):
            self._start_group(mention)
        elif self._tag(-1) is Tag.CONJUNCTION:
            self.group.is_closed = True
        self.group.members.append(mention)
        mention.negated, self.negating = self.group.negated, False
        if is_animate(mention.head.text):
            self.topic = self.group.members
        self._play_role(mention)

    def _rejoins_subjects(self, mention: Mention) -> bool:
        """The woman of "a man in a suit and a woman" goes with the man, not with the suit."""
        is_open = self.predicate is None and self.group.role is Role.OTHER and self._text(-1) == "and"
        if not is_open or not 0 < len(self.subjects) < LONGEST_LIST:
            return False
        return is_animate(mention.head.text) and is_animate(self.subjects[0].head.text)

    def _continues_group(self, mention: Mention) -> bool:
        joint = 2 if (self._tag(-2), self._tag(-1)) == (Tag.COMMA, Tag.CONJUNCTION) else 1
        if self._tag(-joint - 1) is not Tag.NOUN or len(self.group.members) >= LONGEST_LIST:
            return False
        if not (self._tag(-1) is Tag.CONJUNCTION or (self._tag(-1) is Tag.COMMA and self._is_inside_list())):
            return False
        if self.group.role is Role.SUBJECT:
            return not self.group.negated or self._text(-1) != "and"
        if self.group.negated and self._text(-1) in ("and", "but"):
            return not (mention.determiner or mention.modifiers)
        if self.group.role is Role.MATERIAL:
            return not mention.determiner
        if self._is_finite(1):
            return not self.has_finite_verb and not (self.predicate and is_animate(mention.head.text))
        return not (self._tag(1) is Tag.VERB and is_animate(mention.head.text))

    def _is_inside_list(self) -> bool:
        """Commas join "a hat, a scarf and boots", which an "and" closes, but not a row of tags."""
        if self.group.is_closed:
            return False
        for offset in range(1, 2 * LONGEST_LIST, 2):
            if Tag.CONJUNCTION in (self._tag(offset), self._tag(offset + 1)):
                return self._tag(offset) in (Tag.CONJUNCTION, Tag.COMMA)
            if (self._tag(offset), self._tag(offset + 1)) != (Tag.COMMA, Tag.NOUN):
                break
        return False

    def _is_finite(self, offset: int) -> bool:
        item = self._item(offset)
        if not isinstance(item, Token):
            return False
        return item.tag is Tag.BE or (item.tag is Tag.VERB and item.entry.form in (Form.S, Form.BASE))

    def _start_group(self, mention: Mention) -> None:
        self.group = Group(self._role(mention), self.negating)
        if self.group.role is Role.OBJECT and self.predicate and self.predicate.negated:
            self.group.negated = self.predicate.verb.entry.stem in POSSESSING
        if self.group.role is Role.SUBJECT:
            self._start_clause(mention)
        elif not self.topic or self._moves_topic():
            self.topic = self.group.members

    def _start_clause(self, subject: Mention) -> None:
        self.subjects = self.group.members
        self.has_finite_verb = False
        if self._text(-1) != "whose":
            self.topic = self.subjects
            self.main_subjects = self.main_subjects if self._is_bare_tag(subject) else self.subjects

    def _moves_topic(self) -> bool:
        is_elsewhere = self._tag(-1) is Tag.PREPOSITION and self._text(-1) not in ATTACHING
        return is_elsewhere and not any(is_animate(member.head.text) for member in self.topic)

    def _is_bare_tag(self, mention: Mention) -> bool:
        """In "1girl, red dress, holding a cup" the dress does not take over from the girl."""
        is_tag = self._tag(-1) is Tag.COMMA and not self._is_finite(1)
        return is_tag and bool(self.main_subjects) and not is_animate(mention.head.text)

    def _role(self, mention: Mention) -> Role:
        back = 2 if self._tag(-1) is Tag.NEGATION else 1
        if self._tag(-back) is Tag.VERB:
            if self.predicate and self.predicate.is_passive:  # "is handed a rose"
                return Role.OTHER
            return Role.OBJECT if self.subjects or self.topic else Role.SUBJECT
        if self._tag(-1) is not Tag.PREPOSITION:
            return Role.OTHER if self._tag(-1) is Tag.NEGATION and self.subjects else Role.SUBJECT
        verb = self._item(-3 if self._text(-2) == "out" else -2)
        if not isinstance(verb, Token) or verb.tag is not Tag.VERB:
            return Role.OTHER
        if self._text(-1) == "by" and verb.entry.form is Form.ED:
            return Role.AGENT
        if self._text(-1) in ("of", "from") and verb.entry.stem in MAKING and not mention.determiner:
            return Role.MATERIAL
        return Role.OBJECT if self._text(-1) in ("up", "out") and verb.entry.stem in PHRASAL else Role.OTHER

    def _play_role(self, mention: Mention) -> None:
        role, predicate = self.group.role, self.predicate
        if role is Role.MATERIAL and predicate:
            _describe(predicate, [*mention.modifiers, mention.head])
            return
        self.reading.mentions += [*_owners(mention), mention]
        if predicate and not predicate.negated and role in (Role.OBJECT, Role.AGENT):
            for subject in predicate.subjects:
                agent, patient = (subject, mention) if role is Role.OBJECT else (mention, subject)
                self.reading.actions.append(Action(agent, predicate.verb.word, patient))

    def _take_verb(self, verb: Token) -> None:
        is_passive = verb.entry.form is Form.ED and self._tag(-1) is Tag.BE
        self.predicate = Predicate(verb, self._subjects_of(verb)[:], self.negating, is_passive)
        self.negating = False
        self.has_finite_verb |= self._is_finite(0)

    def _subjects_of(self, verb: Token) -> list[Mention]:
        back = 1
        while self._tag(-back) in (Tag.NEGATION, Tag.AUXILIARY):
            back += 1
        before = self._tag(-back)
        if before is Tag.RELATIVE:
            return self.topic if self._text(-back) == "who" else self.group.members[-1:]
        if self.predicate and before in (
            Tag.BE,
            Tag.VERB,
            Tag.CONJUNCTION,
            Tag.SUBORDINATOR,
            Tag.PREPOSITION,
        ):
            return self.predicate.subjects
        if before is Tag.COMMA:
            return self.main_subjects
        if before is Tag.PRONOUN or self._is_finite(0):
            return self.subjects
        if verb.entry.form is Form.ED:
            is_attached = self._tag(1) in (Tag.PREPOSITION, Tag.ADJECTIVE)  # "a hat made of", "painted red"
            return self.group.members[-1:] if is_attached else self.subjects
        return [member for member in self.topic if is_animate(member.head.text)] or self.topic

    def _take_description(self, words: list[Word]) -> None:
        negated, self.negating = self.negating, False
        before = self._item(-1)
        if negated or not isinstance(before, Token):
            return
        if (
            self.predicate and before.text == "but" and self._tag(-2) is Tag.ADJECTIVE
        ):  # "is not pink but blue"
            _describe(replace(self.predicate, negated=False), words)
        elif self.predicate and (
            before.tag is Tag.BE or (before.entry.stem in LINKING and _has_colour(words))
        ):
            _describe(self.predicate, words)
        elif before.tag is Tag.COMMA and self._is_afterthought(words):
            self.group.members[-1].predicates += words
            self.last_afterthought = self.index

    def _is_afterthought(self, words: list[Word]) -> bool:
        """In "a car, red, shiny" both describe the car. A lone "smooth" or "black and white" is a style."""
        if self.last_afterthought == self.index - 2:
            return all(word.text in ATTRIBUTES for word in words)
        is_style = tuple(word.text for word in words) in COLOUR_STYLES
        return self._tag(-2) is Tag.NOUN and _has_colour(words) and not is_style


def _describe(predicate: Predicate, words: list[Word]) -> None:
    if not predicate.negated:
        for subject in predicate.subjects:
            subject.predicates += words


def _has_colour(words: list[Word]) -> bool:
    return any(word.text in COLOURS or word.text in MATERIALS for word in words)


def _owners(mention: Mention) -> list[Mention]:
    owners = []
    while mention.owner:
        mention.owner.negated = mention.negated
        mention = mention.owner
        owners.append(mention)
    return owners[::-1]
